//! XML as a tree within limits, whose elements are known by their local names. It is shallow enough to walk by
//! recursion. XML with a document type is refused, so no entity of its own is ever expanded.

use std::collections::HashSet;
use std::str::FromStr;
use std::sync::LazyLock;

use html5ever::data::NAMED_ENTITIES;
use regex::{Captures, Regex};
use researchx_core::Result;
use roxmltree::{Document, Error, Node, ParsingOptions};

use crate::package::{damaged, too_large};

const MAX_DEPTH: usize = 256;
const MAX_ELEMENTS: usize = 4_000_000;
const MAX_ATTRIBUTES: usize = 8_000_000;
/// The parser's time grows with the square of an element's attributes, and its memory with the prefixes in scope.
const MAX_ATTRIBUTES_OF_ONE: usize = 500;
const MAX_PREFIXES: usize = 200;

/// Character data, what comes before the root element, and each ampersand with the reference that it opens.
static TO_MEND: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?s)<!\[CDATA\[.*?(?:\]\]>|$)|<\?xml\s[^<>]*>|<!DOCTYPE[^<>\[]*(?:\[[^\[\]]*\]\s*)?>|&(?:#?[0-9A-Za-z]+;)?",
    )
    .expect("the pattern is valid")
});

pub(crate) type Element<'x> = Node<'x, 'x>;

/// An empty text gives an empty root element.
pub(crate) fn parse(text: &str) -> Result<Document<'_>> {
    let check = |count: usize, most: usize, what: &str| {
        if count > most { Err(too_large(&format!("has more {what} than the limit of {most}"))) } else { Ok(()) }
    };
    // Each attribute has an equals sign and two quotation marks, and no tag holds a second `<`.
    let attributes = |text: &str| text.matches('=').count().min(text.matches(['"', '\'']).count() / 2);
    check(attributes(text), MAX_ATTRIBUTES, "attributes")?;
    let most = text.split('<').filter(|tag| tag.len() > MAX_ATTRIBUTES_OF_ONE).map(attributes).max();
    check(most.unwrap_or(0), MAX_ATTRIBUTES_OF_ONE, "attributes in one element")?;
    let prefixes: HashSet<_> = text.split("xmlns:").skip(1).filter_map(|rest| Some(rest.split_once('=')?.0)).collect();
    check(prefixes.len(), MAX_PREFIXES, "namespaces")?;

    // Texts are nodes too.
    let options = ParsingOptions { nodes_limit: 2 * MAX_ELEMENTS as u32, ..ParsingOptions::default() };
    let text = Some(text.trim_start()).filter(|text| !text.is_empty()).unwrap_or("<empty/>");
    let document = Document::parse_with_options(text, options).map_err(|cause| match cause {
        Error::NodesLimitReached => too_large(&format!("has more elements than the limit of {MAX_ELEMENTS}")),
        cause => damaged(&cause).caused_by(cause),
    })?;
    let (mut level, mut count) = (vec![document.root_element()], 0);
    for _ in 0..MAX_DEPTH {
        count += level.len();
        level = level.into_iter().flat_map(Walk::elements).collect();
    }
    if !level.is_empty() {
        return Err(too_large(&format!("nests elements deeper than the limit of {MAX_DEPTH}")));
    }
    check(count, MAX_ELEMENTS, "elements")?;
    Ok(document)
}

/// Mends XML that leans on a document type, which is never read, for its `prefixes` or for the entities of HTML.
/// The result has a new root element around the old one.
pub(crate) fn well_formed(text: &str, prefixes: &[&str]) -> String {
    let declared: String = prefixes.iter().map(|prefix| format!(r#" xmlns:{prefix}="{prefix}""#)).collect();
    let mended = TO_MEND.replace_all(text, |found: &Captures<'_>| match &found[0] {
        kept if kept.starts_with("&#") || kept.starts_with("<![") => kept.to_owned(),
        prolog if prolog.starts_with('<') => String::new(),
        entity => match NAMED_ENTITIES.get(&entity[1..]) {
            Some(&(first @ 1.., 0)) => format!("&#{first};"),
            Some(&(first @ 1.., second)) => format!("&#{first};&#{second};"),
            _ => format!("&amp;{}", &entity[1..]),
        },
    });
    format!("<part{declared}>{mended}</part>")
}

pub(crate) trait Walk<'x>: Copy {
    fn name(self) -> &'x str;

    /// The children that are elements.
    fn elements(self) -> impl Iterator<Item = Element<'x>>;

    /// The attribute `name`, if it is a number.
    fn number<N: FromStr>(self, name: &str) -> Option<N>;

    /// The children called `name`.
    fn all(self, name: &str) -> impl Iterator<Item = Element<'x>> {
        self.elements().filter(move |child| child.name() == name)
    }

    /// The first element along a path of names such as `pPr/numPr`.
    fn at(self, path: &str) -> Option<Element<'x>> {
        let mut names = path.split('/');
        let first = self.all(names.next()?).next()?;
        names.try_fold(first, |element, name| element.all(name).next())
    }

    /// The `val` attribute of the element at `path`, which is how Word states nearly everything.
    fn value(self, path: &str) -> Option<&'x str> {
        self.at(path)?.attribute("val")
    }
}

impl<'x> Walk<'x> for Element<'x> {
    fn name(self) -> &'x str {
        self.tag_name().name()
    }

    fn elements(self) -> impl Iterator<Item = Element<'x>> {
        self.children().filter(Node::is_element)
    }

    fn number<N: FromStr>(self, name: &str) -> Option<N> {
        self.attribute(name)?.trim().parse().ok()
    }
}
