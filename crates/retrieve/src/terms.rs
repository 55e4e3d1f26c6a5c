//! Text as search terms: folded, stemmed words, and pairs of characters for scripts without spaces.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use researchx_core::text::is_unspaced;
use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::lexicon;

/// The hash of a stem. It is only ever compared, and never stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Term(u64);

impl Term {
    /// Longer runs of letters are data, not words, and are not worth stemming.
    const LONGEST_WORD: usize = 48;

    pub(crate) fn of(word: &str) -> Self {
        let folded = fold(word);
        let mut hasher = DefaultHasher::new();
        if folded.len() <= Self::LONGEST_WORD {
            Stemmer::create(Algorithm::English).stem(&folded).hash(&mut hasher);
        } else {
            folded.hash(&mut hasher);
        }
        Self(hasher.finish())
    }
}

/// In lower case, without accents or ligatures.
pub(crate) fn fold(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    word.nfkd().filter(|c| !matches!(c, '\u{300}'..='\u{36f}')).flat_map(char::to_lowercase).collect()
}

/// The words of `text` as they are written. `wal_checkpoint` is two words, and `3.7` is one.
pub(crate) fn words(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut characters = text.char_indices().peekable();
    while let Some((start, first)) = characters.next() {
        let mut end = start + first.len_utf8();
        if is_unspaced(first) {
            match characters.peek() {
                Some(&(_, next)) if is_unspaced(next) => found.push(&text[start..end + next.len_utf8()]),
                _ if !text[..start].ends_with(is_unspaced) => found.push(&text[start..end]),
                _ => {}
            }
        } else if first.is_alphanumeric() {
            let joins_digits = |at: usize| {
                text[..at].ends_with(|c: char| c.is_ascii_digit())
                    && text[at + 1..].starts_with(|c: char| c.is_ascii_digit())
            };
            let continues = |&(at, c): &(usize, char)| {
                (c.is_alphanumeric() && !is_unspaced(c)) || is_combining_mark(c) || (c == '.' && joins_digits(at))
            };
            while let Some((at, c)) = characters.next_if(continues) {
                end = at + c.len_utf8();
            }
            found.push(&text[start..end]);
        }
    }
    found
}

pub(crate) fn terms(text: &str) -> Vec<Term> {
    words(text).into_iter().map(Term::of).collect()
}

/// Remembers the terms of the words of one text, since stemming costs far more than looking up.
#[derive(Debug, Default)]
pub(crate) struct Stems<'a>(HashMap<&'a str, Term>);

impl<'a> Stems<'a> {
    pub(crate) fn terms(&mut self, text: &'a str) -> Vec<Term> {
        words(text).into_iter().map(|word| *self.0.entry(word).or_insert_with(|| Term::of(word))).collect()
    }
}

/// How often each term occurs in a text.
#[derive(Debug, Clone, Default)]
pub(crate) struct Bag {
    counts: Vec<(Term, u32)>,
    pub(crate) length: usize,
}

impl Bag {
    pub(crate) fn new(mut terms: Vec<Term>) -> Self {
        terms.sort_unstable();
        let counts = terms.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as u32)).collect();
        Self { counts, length: terms.len() }
    }

    pub(crate) fn count(&self, term: Term) -> u32 {
        self.counts.binary_search_by_key(&term, |&(known, _)| known).map_or(0, |at| self.counts[at].1)
    }

    pub(crate) fn has(&self, term: Term) -> bool {
        self.count(term) > 0
    }
}

/// What a sentence is about, for telling whether another says the same.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Gist {
    terms: BTreeSet<Term>,
    /// Figures and negations: sentences that differ in these never repeat each other, however alike.
    pivots: BTreeSet<Term>,
}

impl Gist {
    pub fn of(text: &str) -> Self {
        let words = words(text);
        let is_pivot = |word: &&str| {
            word.starts_with(|c: char| c.is_ascii_digit())
                || matches!(fold(word).as_str(), "not" | "no" | "never" | "cannot")
        };
        Self {
            terms: words.iter().copied().filter(|word| !lexicon::is_stop_word(word)).map(Term::of).collect(),
            pivots: words.iter().copied().filter(is_pivot).map(Term::of).collect(),
        }
    }

    /// The share of this gist's terms that `other` has too.
    pub fn share_in(&self, other: &Self) -> f32 {
        self.terms.intersection(&other.terms).count() as f32 / self.terms.len().max(1) as f32
    }

    /// Whether a reader who has seen `earlier` learns next to nothing from this.
    pub fn repeats(&self, earlier: &Self) -> bool {
        self.share_in(earlier) >= 0.8 && self.pivots.is_subset(&earlier.pivots)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_keep_versions_and_pair_unspaced_characters() {
        assert_eq!(words("SQLite's wal_checkpoint, 3.7.0."), ["SQLite", "s", "wal", "checkpoint", "3.7.0"]);
        assert_eq!(words("K7泵每年 水"), ["K7", "泵每", "每年", "水"]);
    }

    #[test]
    fn spellings_of_one_word_share_a_term() {
        assert_eq!(terms("Cafés ﬁled SERVICING"), terms("cafe file serviced"));
    }

    #[test]
    fn a_new_figure_or_negation_is_no_repeat() {
        let earlier = Gist::of("Daily supplements reduced the risk of hip fractures in older adults by 23%.");
        assert!(Gist::of("In older adults, daily supplements reduce hip fracture risk.").repeats(&earlier));
        assert!(
            !Gist::of("Daily supplements reduced the risk of hip fractures in older adults by 14%.").repeats(&earlier)
        );
        assert!(
            !Gist::of("Daily supplements did not reduce the risk of hip fractures in older adults.").repeats(&earlier)
        );
    }
}
