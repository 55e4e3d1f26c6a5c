//! Exact matching of quotes, blind only to typography: Unicode form, white space, quotation marks, dashes, ligatures
//! and hyphenation. Letters and digits always count, so "12%" never matches "72%".

use std::ops::Range;

use researchx_core::text::is_unspaced;
use unicode_normalization::char::{decompose_compatible, is_combining_mark};

/// The first place where `text` has the words of `quote`. A match never starts or ends inside a word or a number.
pub fn find_quote(quote: &str, text: &str) -> Option<Range<usize>> {
    Folded::new(text, Case::Keep).matches(quote).next()
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Case {
    Keep,
    Ignore,
}

/// A text without its typography, and the way back to the original.
pub(crate) struct Folded<'a> {
    original: &'a str,
    case: Case,
    text: String,
    /// For each byte of `text`, where its character starts in the original.
    origins: Vec<usize>,
}

impl<'a> Folded<'a> {
    pub(crate) fn new(original: &'a str, case: Case) -> Self {
        let mut folded = Self { original, case, text: String::with_capacity(original.len()), origins: Vec::new() };
        let mut after_space = false;
        for (at, c) in original.char_indices() {
            decompose_compatible(c, |part| match plain(part) {
                None => {}
                Some(' ') => after_space = true,
                Some(part) => folded.push(part, at, std::mem::take(&mut after_space)),
            });
        }
        folded
    }

    fn push(&mut self, c: char, origin: usize, after_space: bool) {
        let mut before = self.text.chars().rev();
        match (before.next(), before.next()) {
            // A hyphen at the end of a line may or may not belong to the word, so none between letters counts.
            (Some('-'), Some(letter)) if is_letter(letter) && c.is_alphabetic() => drop(self.text.pop()),
            (Some('"'), _) if c == '"' => return,
            (Some(last), _) if after_space && is_wordy(last) && is_wordy(c) => self.text.push(' '),
            _ => {}
        }
        self.origins.truncate(self.text.len());
        match self.case {
            Case::Keep => self.text.push(c),
            Case::Ignore => self.text.extend(c.to_lowercase()),
        }
        self.origins.resize(self.text.len(), origin);
    }

    /// Where the original has `quote`, in order.
    pub(crate) fn matches(&self, quote: &str) -> impl Iterator<Item = Range<usize>> {
        let (wanted, mut from) = (Folded::new(quote, self.case).text, 0);
        let found = std::iter::from_fn(move || {
            let start = from + self.text[from..].find(&wanted).filter(|_| !wanted.is_empty())?;
            from = start + wanted.len();
            Some(start..from)
        });
        // One character may fold to several, as "é" does, and half of it is no match.
        let is_whole = |found: &Range<usize>| self.origins.get(found.end) != Some(&self.origins[found.end - 1]);
        let original = |found: Range<usize>| {
            self.origins[found.start]..self.original.ceil_char_boundary(self.origins[found.end - 1] + 1)
        };
        found.filter(is_whole).map(original).filter(|range| self.is_edge(range.start) && self.is_edge(range.end))
    }

    fn is_edge(&self, at: usize) -> bool {
        let (mut before, mut after) = (self.original[..at].chars().rev(), self.original[at..].chars());
        let (Some(left), Some(right)) = (before.next(), after.next()) else { return true };
        let is_digit = |c: Option<char>| c.is_some_and(|c| c.is_ascii_digit());
        let in_number = (is_digit(Some(left)) && matches!(right, '.' | ',') && is_digit(after.next()))
            || (is_digit(Some(right)) && matches!(left, '.' | ',') && is_digit(before.next()));
        !(in_number || (is_wordy(left) && is_wordy(right)))
    }
}

fn is_letter(c: char) -> bool {
    c.is_alphabetic() || is_combining_mark(c)
}

fn is_wordy(c: char) -> bool {
    c.is_ascii_alphanumeric() || (!c.is_ascii() && (is_letter(c) || c.is_numeric()) && !is_unspaced(c))
}

/// The one character that stands for all the variants of `c`, or none if it is invisible.
fn plain(c: char) -> Option<char> {
    match c {
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => None,
        '\'' | '`' | '‘'..='‟' | '′' | '«' | '»' | '‹' | '›' | '「' | '」' => Some('"'),
        '‐'..='―' | '−' => Some('-'),
        _ if c.is_whitespace() => Some(' '),
        _ => Some(c),
    }
}
