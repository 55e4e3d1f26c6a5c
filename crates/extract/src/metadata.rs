//! Puts what a source says of itself into the forms that [`Metadata`] promises, whatever the format.

use std::sync::LazyLock;

use regex::Regex;
use researchx_core::text::{one_line, shortened};
use researchx_core::{BlockKind, Document, Metadata};
use researchx_text::language_code;
use url::Url;

use crate::flow::{Piece, is_invisible};

const MAX_FIELD_CHARS: usize = 500;
pub(crate) const MAX_ADDRESS_BYTES: usize = 2048;
pub(crate) const MAX_AUTHORS: usize = 100;
const LANGUAGE_SAMPLE_CHARS: usize = 600;

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

pub(crate) static DOI: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?-u:\b)10\.[0-9]{4,9}/[^\s"<>]+"#).expect("the pattern is valid"));

/// Fills in metadata from `values`, which gives all the values that a source has for a lower-case key. The keys are
/// those of Highwire, Dublin Core, PRISM, Open Graph, schema.org and front matter, the most exact first.
pub(crate) fn from_keys<'a>(values: impl Fn(&str) -> Vec<&'a str>) -> Metadata {
    let first = |keys: &str, parse: fn(&str) -> Option<String>| keys.split(' ').flat_map(&values).find_map(parse);
    let author_keys = "citation_author citation_authors dc.creator dcterms.creator ld.author author authors byl";
    Metadata {
        authors: author_keys.split(' ').map(|key| authors(&values(key))).find(|a| !a.is_empty()).unwrap_or_default(),
        published: first(
            "citation_publication_date citation_date prism.publicationdate article:published_time ld.datepublished \
             datepublished dc.date.issued dcterms.issued dc.date dcterms.date date pubdate published year",
            date,
        ),
        publisher: first(
            "citation_journal_title citation_conference_title prism.publicationname journal og:site_name \
             ld.publisher dc.publisher publisher",
            field,
        ),
        volume: first("citation_volume prism.volume volume", field),
        issue: first("citation_issue prism.number issue", field),
        page_range: first("pages prism.pagerange", pages).or_else(|| {
            let start = first("citation_firstpage prism.startingpage firstpage", pages)?;
            let end = first("citation_lastpage prism.endingpage lastpage", pages).filter(|end| *end != start);
            Some(end.map_or_else(|| start.clone(), |end| format!("{start}-{end}")))
        }),
        doi: first("citation_doi prism.doi bepress_citation_doi dc.identifier.doi dc.identifier doi ld.doi", doi),
        pmid: first("citation_pmid ncbi_uid pmid", pmid),
        language: first("lang citation_language dc.language content-language language og:locale", language_code),
        image: first(
            "og:image:secure_url og:image og:image:url twitter:image twitter:image:src ld.image image img",
            image,
        ),
    }
}

/// The title of a word processor's file. `styled` is the index of the piece in the Title style, which outranks the
/// `stated` title: that is often the template's, or that of the file that this one was copied from.
pub(crate) fn office_title(pieces: &[Piece], styled: Option<usize>, stated: &str) -> String {
    let opening = pieces.first().filter(|piece| piece.is_heading() && stated.trim().is_empty());
    styled.and_then(|index| pieces.get(index)).or(opening).map_or(stated, |piece| &piece.text).to_owned()
}

/// A page, or two with a hyphen between them.
fn pages(text: &str) -> Option<String> {
    let ends: Vec<_> = text.split(['-', '–', '—']).map(str::trim).filter(|end| !end.is_empty()).collect();
    field(&ends.join("-"))
}

/// `text` as one short, clean line, unless it is blank.
pub(crate) fn field(text: &str) -> Option<String> {
    let line = one_line(&one_line(text).replace(is_invisible, ""));
    (!line.is_empty()).then(|| shortened(&line, MAX_FIELD_CHARS))
}

fn authors(values: &[&str]) -> Vec<String> {
    let mut names = Vec::new();
    for value in values.iter().take(MAX_AUTHORS).filter(|value| !value.contains("://")) {
        let value = value.strip_prefix("By ").or(value.strip_prefix("by ")).unwrap_or(value);
        // A lone value may be a list. "Curie, Marie" is one name, but "Marie Curie, Paul Langevin" is two.
        let listed = value.replace(", and ", ",").replace(" and ", ",");
        let parts: Vec<_> = match values.len() {
            1 if value.contains(';') => value.split(';').collect(),
            1 if listed.split(',').all(|name| name.trim().contains(' ')) => listed.split(',').collect(),
            _ => vec![value],
        };
        for name in parts.into_iter().take(MAX_AUTHORS).filter_map(field) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
    }
    names
}

/// The first DOI in `text`, bare and in lower case.
pub(crate) fn doi(text: &str) -> Option<String> {
    field(&without_trailing_punctuation(DOI.find(text)?.as_str()).to_lowercase())
}

/// A URL or DOI without the punctuation of the sentence around it. Brackets that it opened itself stay.
pub(crate) fn without_trailing_punctuation(mut link: &str) -> &str {
    let mut unopened = link.matches([')', ']']).count().saturating_sub(link.matches(['(', '[']).count());
    loop {
        link = link.trim_end_matches(['.', ',', ';', ':', '!', '?', '\'', '’', '”', '*', '。']);
        match link.strip_suffix([')', ']']) {
            Some(shorter) if unopened > 0 => (link, unopened) = (shorter, unopened - 1),
            _ => return link,
        }
    }
}

/// An address as written: [`absolute_image`] settles it once the source's own address is known.
pub(crate) fn image(text: &str) -> Option<String> {
    let text = text.trim();
    (!text.is_empty() && text.len() <= MAX_ADDRESS_BYTES).then(|| text.to_owned())
}

/// The HTTP address of a picture that the source at `base` names as `image`.
pub(crate) fn absolute_image(image: &str, base: Option<&str>) -> Option<String> {
    let base = base.and_then(|base| Url::parse(base).ok());
    let url = Url::options().base_url(base.as_ref()).parse(image).ok()?;
    matches!(url.scheme(), "http" | "https").then(|| url.into())
}

/// Some tools write 0 where a record has none.
fn pmid(text: &str) -> Option<String> {
    text.trim().parse::<std::num::NonZeroU32>().ok().map(|id| id.to_string())
}

/// As much of a date as is beyond doubt: `01/02/2024` gives only its year.
fn date(text: &str) -> Option<String> {
    let words: Vec<_> = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(5).collect();
    let number = |word: &str| word.split(|c: char| !c.is_ascii_digit()).next()?.parse::<usize>().ok();
    let numbers: Vec<_> = words.iter().filter_map(|word| number(word)).collect();
    let is_year = |year: &usize| (1000..=2200).contains(year);
    let named = words.iter().find_map(|word| MONTHS.iter().position(|month| word.to_lowercase().starts_with(month)));
    let (year, month, day) = match (named, numbers.as_slice()) {
        (Some(month), all) => (*all.iter().find(|n| is_year(n))?, month + 1, all.iter().copied().find(|&n| n <= 31)),
        (None, &[packed, ..]) if is_year(&(packed / 10_000)) => {
            (packed / 10_000, packed / 100 % 100, Some(packed % 100))
        }
        (None, [year, month, rest @ ..]) if is_year(year) => (*year, *month, rest.first().copied()),
        (None, all) => (*all.iter().find(|n| is_year(n))?, 0, None),
    };
    Some(match (month, day) {
        (1..=12, Some(day @ 1..=31)) => format!("{year}-{month:02}-{day:02}"),
        (1..=12, _) => format!("{year}-{month:02}"),
        _ => year.to_string(),
    })
}

/// The language of a document's prose, when it is clear. It outranks a declared one, which is often a template's.
pub(crate) fn detect_language(document: &Document) -> Option<String> {
    let prose = document.blocks.iter().filter(|block| block.kind == BlockKind::Paragraph && block.range.len() >= 80);
    // The opening is often names and addresses, so the sample starts a third of the way in.
    let skipped = prose.clone().count() / 3;
    let chars = prose.skip(skipped).flat_map(|block| document.text[block.range.clone()].chars().chain([' ']));
    let sample: String = chars.take(LANGUAGE_SAMPLE_CHARS).collect();
    researchx_text::detect_language(&sample).map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_keep_only_what_is_certain() {
        for (written, expected) in [
            ("2021-03-04T10:00:00Z", Some("2021-03-04")),
            ("2021/3", Some("2021-03")),
            ("20210304", Some("2021-03-04")),
            ("Thu, 4 Mar 2021 10:00", Some("2021-03-04")),
            ("March 4th, 2021", Some("2021-03-04")),
            ("2021 Mar", Some("2021-03")),
            ("01/02/2024", Some("2024")),
            ("yesterday", None),
        ] {
            assert_eq!(date(written).as_deref(), expected, "{written}");
        }
    }

    #[test]
    fn dois_lose_the_punctuation_around_them() {
        assert_eq!(doi("(doi:10.1016/S0140-6736(97)11096-0).").unwrap(), "10.1016/s0140-6736(97)11096-0");
    }

    #[test]
    fn lists_of_authors_are_split_but_names_are_not() {
        assert_eq!(authors(&["Curie, Marie"]), ["Curie, Marie"]);
        assert_eq!(authors(&["By Marie Curie and Paul Langevin"]), ["Marie Curie", "Paul Langevin"]);
    }
}
