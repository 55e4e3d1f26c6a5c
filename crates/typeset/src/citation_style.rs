//! References in a Citation Style Language style, from the archive that hayagriva embeds.

use std::str::FromStr;
use std::sync::LazyLock;

use hayagriva::archive::{self, ArchivedStyle};
use hayagriva::citationberg::json::Item;
use hayagriva::citationberg::{FontStyle, FontWeight, IndependentStyle, Locale, LocaleCode, Style};
use hayagriva::{
    BibliographyDriver, BibliographyRequest, CitationItem, CitationRequest, ElemChild, ElemMeta, Formatted,
};
use researchx_core::text::shortened;
use researchx_core::{Error, Language, Result, Source};
use researchx_report::bibliography::{Name, Work, WorkKind};
use researchx_report::model::{Inline, Line};
use serde_json::{Value, json};

static LOCALES: LazyLock<Vec<Locale>> = LazyLock::new(archive::locales);
const MOST_SUGGESTED: usize = 5;

/// How references are written. It is parsed from a name, such as `ieee`, and the default is `apa`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CitationStyle(ArchivedStyle);

impl Default for CitationStyle {
    fn default() -> Self {
        Self(ArchivedStyle::AmericanPsychologicalAssociation)
    }
}

impl CitationStyle {
    /// The shortest name of each style, in alphabetical order.
    pub fn names() -> Vec<&'static str> {
        let mut names: Vec<_> = Self::all().map(Self::name).collect();
        names.sort_unstable();
        names
    }

    pub fn name(self) -> &'static str {
        self.0.names().iter().copied().min_by_key(|name| name.len()).unwrap_or_default()
    }

    /// The archive's `alphanumeric` only makes labels, and has no form for a reference.
    fn all() -> impl Iterator<Item = Self> {
        ArchivedStyle::all().iter().copied().filter(|&style| style != ArchivedStyle::Alphanumeric).map(Self)
    }

    /// With the style's own words, such as months, in `language` if one was asked for.
    pub(crate) fn formatter(self, language: Option<&Language>) -> Option<Formatter> {
        let Style::Independent(style) = self.0.get() else { return None };
        Some(Formatter { style, locale: language.map(|language| LocaleCode(language.code().into())) })
    }
}

impl FromStr for CitationStyle {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let wanted = name.trim().to_lowercase().replace([' ', '_'], "-");
        Self::all().find(|style| style.0.names().contains(&wanted.as_str())).ok_or_else(|| {
            let wanted = shortened(&wanted, 80);
            let is_near = |known: &&str| {
                let first_word = known.split('-').next().unwrap_or_default();
                (wanted.len() > 2 && known.contains(&wanted)) || strsim::jaro_winkler(first_word, &wanted) > 0.85
            };
            let near: Vec<_> = Self::names().into_iter().filter(is_near).take(MOST_SUGGESTED).collect();
            let guess = if near.is_empty() { String::new() } else { format!("Did you mean {}? ", near.join(" or ")) };
            let common = "apa, chicago-author-date, harvard-cite-them-right, ieee, mla, nature and vancouver";
            let hint = format!("{guess}Common styles are {common}; docs/exports.md lists all.");
            Error::invalid(format!("there is no citation style `{wanted}`"), hint)
        })
    }
}

pub(crate) struct Formatter {
    style: IndependentStyle,
    locale: Option<LocaleCode>,
}

impl Formatter {
    /// Each source is formatted alone and without the style's number, for the report has its own order and numbers.
    pub(crate) fn entry<'a>(&self, source: &Source) -> Option<Line<'a>> {
        let item = item(&Work::of(source))?;
        let (style, locale) = (&self.style, self.locale.clone());
        let mut driver = BibliographyDriver::new();
        let cited = vec![CitationItem::with_entry(&item)];
        driver.citation(CitationRequest::new(cited, style, locale.clone(), &LOCALES, None));
        let entry = driver.finish(BibliographyRequest::new(style, locale, &LOCALES)).bibliography?.items.pop()?;
        let mut line = Vec::new();
        flatten(entry.first_field.iter().filter(|field| !is_number(field)).chain(&entry.content.0), &mut line);
        (!line.is_empty()).then_some(line)
    }
}

/// `work` as CSL-JSON.
fn item(work: &Work) -> Option<Item> {
    let (kind, container) = match work.kind {
        WorkKind::Article => ("article-journal", "container-title"),
        WorkKind::Preprint => ("article", "publisher"),
        WorkKind::WebPage => ("webpage", "container-title"),
        WorkKind::Document => ("document", "publisher"),
    };
    let author = |name: &Name| match name {
        Name::Person { family, given } => json!({ "family": family, "given": given }),
        Name::Whole(name) => json!({ "literal": name }),
    };
    let date = |parts: &[u16]| (!parts.is_empty()).then(|| json!({ "date-parts": [parts] }));
    let mut item = json!({
        "id": "source",
        "type": kind,
        "title": work.title,
        "author": (!work.authors.is_empty()).then(|| work.authors.iter().map(author).collect::<Value>()),
        container: work.container,
        "issued": date(&work.issued),
        "accessed": work.url.as_ref().and(date(&work.accessed)),
        "DOI": work.doi,
        "URL": work.url,
        "language": work.language,
    });
    item.as_object_mut()?.retain(|_, value| !value.is_null());
    serde_json::from_value(item).ok()
}

fn is_number(child: &ElemChild) -> bool {
    let ElemChild::Elem(element) = child else { return false };
    element.meta == Some(ElemMeta::CitationNumber) || element.children.find_meta(&ElemMeta::CitationNumber).is_some()
}

fn flatten<'c>(children: impl Iterator<Item = &'c ElemChild>, line: &mut Line) {
    for child in children {
        match child {
            ElemChild::Text(text) => line.push(formatted(text)),
            ElemChild::Markup(text) => line.push(Inline::text(text)),
            ElemChild::Link { text, url } => line.push(Inline::Link { label: text.text.clone(), url: url.clone() }),
            ElemChild::Elem(element) if element.meta != Some(ElemMeta::CitationNumber) => {
                // The style would start a new line or column here.
                line.extend((element.display.is_some() && !line.is_empty()).then(|| Inline::own(" ")));
                flatten(element.children.0.iter(), line);
            }
            ElemChild::Elem(_) | ElemChild::Transparent { .. } => {}
        }
    }
}

fn formatted<'a>(Formatted { text, formatting }: &Formatted) -> Inline<'a> {
    let mut inline = Inline::text(text);
    if formatting.font_style == FontStyle::Italic {
        inline = Inline::Emphasis(vec![inline]);
    }
    if formatting.font_weight == FontWeight::Bold {
        inline = Inline::Strong(vec![inline]);
    }
    inline
}
