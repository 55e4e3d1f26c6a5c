//! What it takes for a text to have the words of a query.
//!
//! A text is compared folded: in lower case, without accents, and with a space before each word. A query word matches
//! the start of a word, or anywhere in a script that has no spaces. A number matches with or without separators between
//! its thousands. Only letters and digits are kept of a query, so nothing that a person types is syntax.

use researchx_core::text::is_unspaced;
use researchx_core::{Error, Result};
use researchx_text::{Analyser, Marks, fold};

pub(crate) const MOST_WORDS: usize = 8;
/// No folded text holds it.
pub(crate) const NOWHERE: &str = "!";
const LONGEST_QUERY: usize = 500;
/// Between thousands, in one language or another. A plain space is not among them, since it also parts two numbers.
const SEPARATORS: [char; 7] = [',', '.', '\'', '’', '\u{a0}', '\u{2009}', '\u{202f}'];

/// For each word of a query its one or two spellings, of which a folded text must contain either.
#[derive(Debug, Clone)]
pub struct QueryWords(pub(crate) Vec<Vec<String>>);

impl QueryWords {
    /// Of a long query, the longest words count. A blank one matches everything, and punctuation alone nothing.
    pub fn of(query: &str) -> Result<Self> {
        if query.chars().count() > LONGEST_QUERY {
            return Err(Error::limit(
                format!("the query is over the limit of {LONGEST_QUERY} characters"),
                "Shorten it.",
            ));
        }
        let mut words: Vec<String> = Vec::new();
        for piece in query.split_ascii_whitespace() {
            match digits(piece) {
                Some(number) => words.push(number),
                None => words.extend(folded(piece).split_whitespace().map(String::from)),
            }
        }
        if words.is_empty() && !query.trim().is_empty() {
            return Ok(Self(vec![vec![NOWHERE.into()]]));
        }
        words.sort_by_key(|word| std::cmp::Reverse(word.len()));
        Ok(Self(words.iter().take(MOST_WORDS).map(|word| spellings(word)).collect()))
    }

    pub fn are_in(&self, text: &str) -> bool {
        if self.0.is_empty() {
            return true;
        }
        let text = folded(text);
        self.0.iter().all(|spellings| spellings.iter().any(|spelling| text.contains(spelling.as_str())))
    }
}

/// `query` with "1240" for "1,240" and the reverse, if it has such a number. It is for an index that tells them apart.
pub fn with_numbers_respelled(query: &str) -> Option<String> {
    let pieces: Vec<&str> = query.split_ascii_whitespace().collect();
    let respelled = |piece: &str| match digits(piece) {
        Some(number) if number.len() <= 3 => piece.to_owned(),
        Some(number) if piece.contains(number.as_str()) => in_thousands(&number, ','),
        Some(number) => number,
        None => piece.to_owned(),
    };
    let other = pieces.iter().copied().map(respelled).collect::<Vec<_>>().join(" ");
    (other != pieces.join(" ")).then_some(other)
}

fn spellings(word: &str) -> Vec<String> {
    if word.starts_with(is_unspaced) {
        return vec![word.into()];
    }
    if word.len() > 3 && word.bytes().all(|byte| byte.is_ascii_digit()) {
        return vec![format!(" {word}"), format!(" {}", in_thousands(word, ' '))];
    }
    // "Studies" and "study" have the stem "studi", and share only "stud".
    let stem = Analyser::ENGLISH.stem(word);
    let stem = stem.strip_suffix('i').filter(|stem| stem.len() > 3).unwrap_or(&stem);
    vec![format!(" {}", if word.starts_with(stem) { stem } else { word })]
}

/// The digits of a piece that is one number, such as "1240" or "$1,240".
fn digits(piece: &str) -> Option<String> {
    let groups: Vec<&str> = piece.trim_matches(|c: char| !c.is_alphanumeric()).split(SEPARATORS).collect();
    let (first, rest) = groups.split_first()?;
    let are_thousands = rest.is_empty() || (first.len() <= 3 && rest.iter().all(|group| group.len() == 3));
    let digits = groups.concat();
    (are_thousands && !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some(digits)
}

fn in_thousands(digits: &str, separator: char) -> String {
    let mut grouped = String::new();
    for (place, digit) in digits.chars().enumerate() {
        if place > 0 && place % 3 == digits.len() % 3 {
            grouped.push(separator);
        }
        grouped.push(digit);
    }
    grouped
}

pub(crate) fn folded(text: &str) -> String {
    let (mut folded, mut last) = (String::new(), None);
    for c in fold(text, Marks::All).chars() {
        let kind = c.is_alphanumeric().then(|| is_unspaced(c));
        if kind.is_some() {
            folded.extend((kind != last).then_some(' '));
            folded.push(c);
        }
        last = kind;
    }
    folded
}
