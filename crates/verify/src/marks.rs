//! The links in a text, and the words that it puts in quotation marks.

use std::sync::LazyLock;

use regex::Regex;

use crate::fold::Folded;

/// Only endings that are no common file extension, so that "main.rs" and "setup.py" are not links.
const ENDINGS: &str = "com|org|net|gov|edu|int|info|biz|io|ai|dev|app|xyz|co|uk|de|fr|eu|ru|cn|jp|au|ca|ly|tv|example";

static LINK: LazyLock<Regex> = LazyLock::new(|| {
    let rest = r#"[^\s<>"\])]+"#;
    let markdown = format!(r"\]\(\s*<?(?<target>{rest})");
    let absolute = format!(r"(?:[a-z][a-z0-9+]*://|\bwww\.|\b(?:mailto|javascript):|\b10\.\d{{4,9}}/){rest}");
    // The labels are counted, or a long run of dotted digits would be rescanned for every address in it.
    let host = format!(r"\b(?:(?:[a-z0-9][a-z0-9-]*\.){{1,6}}(?-i:{ENDINGS})|\d{{1,3}}(?:\.\d{{1,3}}){{3}})\b");
    pattern(&format!("(?i){markdown}|{absolute}|(?<domain>{host})(?<path>[/:]{rest})?"))
});

static QUOTATION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r#"(?:^|[^\d])"([^"“”]+)["”]|“([^“”"]+)[”"]|„([^“”]+)[“”]"#,
        "|«([^»]+)»|「([^」]+)」|``([^`]+?)''",
        // A single mark is also an apostrophe, so it counts only at the outer edge of a word.
        r"|(?:^|[\s(])['‘](\w(?:[^'‘’]|\b['’]\b)+)['’](?:$|\W)",
    ))
});

/// What a quoter may leave out or put in: an ellipsis, or words in square brackets.
static OMISSION: LazyLock<Regex> = LazyLock::new(|| pattern(r"…|\.\s?\.\s?\.|\[[^\]]*\]"));

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

pub(crate) struct Link<'a> {
    pub(crate) address: &'a str,
    /// Such as "Booking.com", which may be a name.
    pub(crate) is_bare_domain: bool,
}

/// URLs, Markdown link targets, DOIs and domains.
pub(crate) fn links(text: &str) -> impl Iterator<Item = Link<'_>> {
    LINK.captures_iter(text).map(|found| Link {
        address: found
            .name("target")
            .unwrap_or(found.get_match())
            .as_str()
            .trim_end_matches(['.', ',', ';', ':', '!', '?']),
        is_bare_domain: found.name("domain").is_some() && found.name("path").is_none(),
    })
}

/// Whether `text` has this very link: not a longer one that starts or ends like it.
pub(crate) fn has_link(text: &str, link: &Link<'_>) -> bool {
    let wanted = essence(link.address);
    links(text).any(|found| {
        let found = essence(found.address);
        found == wanted || (link.is_bare_domain && found.split('/').next() == Some(&wanted))
    })
}

fn essence(address: &str) -> String {
    let address = address.to_lowercase();
    let prefixes = ["https://", "http://", "www.", "dx.", "doi.org/"];
    prefixes.iter().fold(address.trim_end_matches('/'), |rest, prefix| rest.trim_start_matches(prefix)).to_owned()
}

pub(crate) fn quotations(text: &str) -> impl Iterator<Item = &str> {
    let inner = QUOTATION.captures_iter(text).filter_map(|found| found.iter().skip(1).flatten().next());
    inner.map(|words| words.as_str().trim()).filter(|words| words.contains(char::is_alphanumeric))
}

/// Whether `text` has the pieces of `quotation`, in order and near each other.
pub(crate) fn has_quotation(text: &Folded<'_>, quotation: &str) -> bool {
    const LONGEST_OMISSION: usize = 500;
    let pieces =
        OMISSION.split(quotation).map(|piece| piece.trim_matches(|c: char| c.is_whitespace() || ".,;:!?".contains(c)));
    let mut ends: Option<Vec<usize>> = None;
    for piece in pieces.filter(|piece| !piece.is_empty()) {
        let follows = |start: usize| {
            ends.as_ref().is_none_or(|ends| {
                ends[..ends.partition_point(|&end| end <= start)]
                    .last()
                    .is_some_and(|end| start - end <= LONGEST_OMISSION)
            })
        };
        ends = Some(text.matches(piece).filter(|found| follows(found.start)).map(|found| found.end).collect());
    }
    ends.is_none_or(|ends| !ends.is_empty())
}
