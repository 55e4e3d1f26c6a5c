//! Finds a report's reference list and footnotes, and indexes them by number, anchor, and author and year.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use researchx_core::BlockKind;

use crate::flow::{Mark, Piece};
use crate::metadata::without_trailing_punctuation;

const MAX_LINKS_OF_ENTRY: usize = 4;
const MAX_LINK_BYTES: usize = 2048;

/// A few bytes such as `[1-30]` stand for many links, so look-ups have a limit of their own.
pub(super) const MAX_LOOK_UPS: usize = 50_000;

const HEADINGS: &[&str] = &[
    "references",
    "reference list",
    "sources",
    "source list",
    "sources cited",
    "cited sources",
    "bibliography",
    "works cited",
    "literature cited",
    "citations",
    "notes",
    "footnotes",
    "endnotes",
    "notes and references",
    "references and notes",
    "sources and references",
    "further reading",
    "quellen",
    "literatur",
    "références",
    "bibliographie",
    "referencias",
    "fuentes",
    "参考文献",
];

static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?i)https?://[^\s<>"，。）]+|(?-u:\b)(?:doi:? ?|doi\.org/)?10\.[0-9]{4,9}/[^\s<>"，。）]+"#)
});
static LABEL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^| )\[([0-9]{1,3}|\^[^\]\s]{1,40})\]"));
static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([0-9]{1,3})(?:[): ]|\.(?:[^0-9]|$))"));
static IBID: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[^A-Za-z]*(?i-u:ibid|id\.|ebd\.)"));
pub(super) static YEAR: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u:\b)(?:1[6-9]|20)[0-9]{2}[a-z]?(?-u:\b)"));

pub(super) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

/// The ways in which a citation can name an entry.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) enum Key {
    /// `3`, or `^a` for a footnote.
    Label(String),
    Anchor(String),
    /// A surname in lower case, and a year.
    Work(String, String),
}

#[derive(Debug, Default)]
pub(super) struct References {
    /// The links of each entry.
    entries: Vec<Vec<String>>,
    index: HashMap<Key, usize>,
    look_ups: Cell<usize>,
    /// The last entry is only a number so far, set in a block of its own.
    is_open: bool,
}

impl References {
    /// Separates the references from the pieces that are the report's own words.
    pub(super) fn split_off(pieces: &[Piece], definitions: Vec<(String, String)>) -> (Self, Vec<&Piece>) {
        let mut references = Self::default();
        for (label, target) in definitions {
            references.add([Key::Label(label)], source(&target).into_iter().collect());
        }
        let noted: HashSet<_> = pieces.iter().flat_map(note_targets).collect();
        let closing_list = closing_list(pieces);
        let (mut body, mut section) = (Vec::new(), None);
        for (index, piece) in pieces.iter().enumerate() {
            let level = if let BlockKind::Heading(level) = piece.kind { level } else { u8::MAX };
            if is_section_name(&piece.text) {
                section = Some(level.min(6));
                continue;
            }
            section = section.filter(|&opened_at| level > opened_at);
            // With no blank line after it, the list's heading is in the same paragraph as its entries.
            let before_label = LABEL.find(&piece.text).map(|label| &piece.text[..label.start()]);
            let has_label = before_label.is_some_and(|before| before.is_empty() || is_section_name(before));
            let is_entry = if section.is_some() {
                piece.kind != BlockKind::Paragraph
                    || has_label
                    || piece.label.is_some()
                    || YEAR.is_match(&piece.text)
                    || has_source(piece)
            } else {
                (has_label && (has_source(piece) || !references.is_empty()))
                    || index >= closing_list
                    || piece.label.as_ref().is_some_and(|label| label.starts_with('^'))
                    || (!piece.is_heading() && piece.anchors.iter().any(|anchor| noted.contains(anchor.as_str())))
            };
            if is_entry {
                references.add_entries(piece, has_label);
            } else {
                body.push(piece);
            }
        }
        (references, body)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The links of the entry that `key` names. An entry may have none.
    pub(super) fn get(&self, key: &Key) -> Option<&[String]> {
        self.look_ups.update(|count| count + 1);
        self.index.get(key).filter(|_| !self.is_exhausted()).map(|&entry| self.entries[entry].as_slice())
    }

    /// Whether look-ups have passed their limit, after which their answers are void.
    pub(super) fn is_exhausted(&self) -> bool {
        self.look_ups.get() > MAX_LOOK_UPS
    }

    fn add(&mut self, keys: impl IntoIterator<Item = Key>, links: Vec<String>) {
        for key in keys {
            self.index.entry(key).or_insert(self.entries.len());
        }
        self.entries.push(links);
    }

    /// Entries on consecutive lines of Markdown are one paragraph, which is cut at each label.
    fn add_entries(&mut self, piece: &Piece, has_label: bool) {
        let labels = LABEL.find_iter(&piece.text).filter(|label| has_label && label.start() > 0);
        let starts: Vec<_> =
            [0].into_iter().chain(labels.map(|label| label.start())).chain([piece.text.len()]).collect();
        let addresses = addresses(piece);
        let is_number = !piece.text.contains(char::is_alphabetic) && !has_source(piece);
        let is_numbered = is_number || has_label || piece.label.is_some() || NUMBER.is_match(&piece.text);
        if std::mem::replace(&mut self.is_open, is_number) && !is_numbered {
            // Its keys then lead to the entry that takes its place.
            self.entries.pop();
        }
        let mut addresses = addresses.iter().peekable();
        for bounds in starts.windows(2) {
            let text = &piece.text[bounds[0]..bounds[1]];
            let own = std::iter::from_fn(|| addresses.next_if(|(range, _)| range.start < bounds[1]));
            let mut links: Vec<_> = own.filter_map(|(_, target)| source(target)).collect();
            links.dedup();
            links.truncate(MAX_LINKS_OF_ENTRY);
            if links.is_empty() && IBID.is_match(text) {
                links = self.entries.last().cloned().unwrap_or_default();
            }

            let typed = if has_label { LABEL.captures(text) } else { NUMBER.captures(text) };
            let label = piece.label.clone().filter(|_| !has_label).or(typed.map(|typed| typed[1].to_owned()));
            let mut keys: Vec<_> = label.into_iter().map(Key::Label).collect();
            if bounds[0] == 0 {
                keys.extend(piece.anchors.iter().cloned().map(Key::Anchor));
            }
            if let Some(year) = YEAR.find(text) {
                // The first author's surname is among the first words, in every style.
                let names = names(&text[..year.start()]).take(2);
                keys.extend(names.map(|name| Key::Work(name, year.as_str().to_owned())));
            }
            self.add(keys, links);
        }
    }
}

/// The capitalised words of `text` that are not initials, in lower case.
pub(super) fn names(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c: char| !c.is_alphabetic());
    words.filter(|word| word.starts_with(char::is_uppercase) && word.chars().nth(1).is_some()).map(str::to_lowercase)
}

/// The links of a piece and the URLs and DOIs spelled out in its text, in order and not overlapping.
pub(super) fn addresses(piece: &Piece) -> Vec<(Range<usize>, &str)> {
    let in_code = coverage(piece, &Mark::Code);
    let spelled = ADDRESS.find_iter(&piece.text).filter(|found| !in_code[found.start()]).map(|found| {
        let address = without_trailing_punctuation(found.as_str());
        (found.start()..found.start() + address.len(), address)
    });
    let mut all: Vec<_> = piece.links().map(|(target, range)| (range, target)).chain(spelled).collect();
    all.sort_by_key(|(range, _)| range.start);
    all.dedup_by(|later, earlier| later.0.start < earlier.0.end);
    all
}

/// For each byte of a piece, whether it lies under `mark`.
pub(super) fn coverage(piece: &Piece, mark: &Mark) -> Vec<bool> {
    let mut covered = vec![false; piece.text.len()];
    piece.marks.iter().filter(|(other, _)| other == mark).for_each(|(_, range)| covered[range.clone()].fill(true));
    covered
}

/// A link's target as the address of a source, unless it points into the report itself or is no document.
pub(super) fn source(target: &str) -> Option<String> {
    let scheme = target.split_once(':').map(|(scheme, _)| scheme.to_ascii_lowercase()).unwrap_or_default();
    let is_doi = target.starts_with("10.")
        || target.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("doi"))
        || target.contains("doi.org/doi:");
    match crate::metadata::DOI.find(target) {
        _ if target.is_empty() || target.len() > MAX_LINK_BYTES || target.starts_with('#') => None,
        _ if matches!(scheme.as_str(), "mailto" | "tel" | "javascript" | "data") => None,
        Some(doi) if is_doi => Some(format!("https://doi.org/{}", doi.as_str())),
        _ => Some(target.to_owned()),
    }
}

fn has_source(piece: &Piece) -> bool {
    addresses(piece).iter().any(|(_, target)| source(target).is_some())
}

pub(crate) fn is_section_name(text: &str) -> bool {
    text.len() <= 40 && HEADINGS.contains(&text.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase().as_str())
}

/// The anchors that a piece's note numbers point to. A number that opens a piece is a note's link back.
fn note_targets(piece: &Piece) -> impl Iterator<Item = &str> {
    let is_note = |range: &Range<usize>| {
        let before = &piece.text[..range.start];
        let text = &piece.text[range.clone()];
        before.len() > 4 && (text.starts_with('[') || before.ends_with('[')) && !text.contains(char::is_alphabetic)
    };
    piece.links().filter(move |(_, range)| is_note(range)).filter_map(|(target, _)| target.strip_prefix('#'))
}

/// Where a numbered list of sources starts that ends the report with no heading, or else the report's end.
fn closing_list(pieces: &[Piece]) -> usize {
    let start = pieces.len() - pieces.iter().rev().take_while(|piece| piece.label.is_some()).count();
    let (body, list) = pieces.split_at(start);
    let is_cited = body.iter().any(|piece| piece.text.contains("[1"));
    if is_cited && list.iter().filter(|piece| has_source(piece)).count() * 2 >= list.len() {
        start
    } else {
        pieces.len()
    }
}
