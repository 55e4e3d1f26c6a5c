//! Text as index terms: words stemmed for their language, and characters and their pairs for scripts without spaces.
//!
//! A term is marked with the language that stemmed it, so one language's stem never meets another's by accident.

use std::collections::HashMap;

use researchx_core::text::{is_unspaced, sentences};
use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Longer runs of letters are data, not words.
const LONGEST_WORD: usize = 64;
const MOST_QUERY_WORDS: usize = 128;

/// The first serves for every language that has no stemmer.
const STEMMERS: &[(&str, Algorithm)] = &[
    ("en", Algorithm::English),
    ("ar", Algorithm::Arabic),
    ("da", Algorithm::Danish),
    ("de", Algorithm::German),
    ("el", Algorithm::Greek),
    ("es", Algorithm::Spanish),
    ("fi", Algorithm::Finnish),
    ("fr", Algorithm::French),
    ("hu", Algorithm::Hungarian),
    ("it", Algorithm::Italian),
    ("nb", Algorithm::Norwegian),
    ("nl", Algorithm::Dutch),
    ("no", Algorithm::Norwegian),
    ("pt", Algorithm::Portuguese),
    ("ro", Algorithm::Romanian),
    ("ru", Algorithm::Russian),
    ("sv", Algorithm::Swedish),
    ("ta", Algorithm::Tamil),
    ("tr", Algorithm::Turkish),
];

/// Makes the terms of one language.
pub(crate) struct Analyser {
    pub(crate) language: &'static str,
    stemmer: Stemmer,
    /// Stemming costs far more than looking up.
    known: HashMap<String, String>,
}

impl Analyser {
    pub(crate) fn new(language: Option<&str>) -> Self {
        let (language, algorithm) = *STEMMERS.iter().find(|(code, _)| Some(*code) == language).unwrap_or(&STEMMERS[0]);
        Self { language, stemmer: Stemmer::create(algorithm), known: HashMap::new() }
    }

    /// The term that a query's `word` looks for.
    pub(crate) fn term(&self, word: &str) -> String {
        // Other stemmers know their endings by their accents, as in "-ción". In English, accents are optional.
        if self.language == STEMMERS[0].0 {
            return self.stem(&fold(word));
        }
        self.stem(&word.nfkc().flat_map(char::to_lowercase).collect::<String>())
    }

    fn stem(&self, word: &str) -> String {
        format!("{}:{}", self.language, fold(&self.stemmer.stem(word)).replace(char::is_whitespace, ""))
    }

    /// The terms of `text`, each followed by a space. A word has a second one if it would be stemmed otherwise when
    /// typed without its accents.
    pub(crate) fn terms(&mut self, text: &str) -> String {
        let mut terms = String::new();
        for word in words(text) {
            if let Some(term) = self.known.get(word) {
                terms += term;
            } else {
                let mut term = self.term(word) + " ";
                if !word.is_ascii() {
                    let bare = self.stem(&fold(word)) + " ";
                    term += if bare == term { "" } else { &bare };
                }
                terms += &term;
                self.known.insert(word.into(), term);
            }
        }
        terms
    }
}

/// In lower case, without ligatures or the accents of Latin letters.
pub(crate) fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut is_latin = false;
    let keeps = move |c: &char| {
        is_latin = c.is_ascii() || (is_latin && is_combining_mark(*c));
        !(is_latin && is_combining_mark(*c))
    };
    text.nfkd().filter(keeps).flat_map(char::to_lowercase).nfc().collect()
}

/// Korean has spaces, but joins its particles to their words, so pairs of syllables serve it best too.
fn is_paired(c: char) -> bool {
    is_unspaced(c) || matches!(c, '\u{ac00}'..='\u{d7a3}')
}

/// The words of `text` as they are written. `wal_checkpoint` is two words, and `3.7` is one.
pub(crate) fn words(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut characters = text.char_indices().peekable();
    while let Some((start, first)) = characters.next() {
        let mut end = start + first.len_utf8();
        if is_paired(first) {
            found.push(&text[start..end]);
            let next = characters.peek().filter(|(_, next)| is_paired(*next));
            found.extend(next.map(|(_, next)| &text[start..end + next.len_utf8()]));
        } else if first.is_alphanumeric() {
            let is_digit = |c: char| c.is_ascii_digit();
            let continues = |&(at, c): &(usize, char)| match c {
                '.' => text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit),
                _ => (c.is_alphanumeric() || (!c.is_ascii() && is_combining_mark(c))) && !is_paired(c),
            };
            while let Some((at, c)) = characters.next_if(continues) {
                end = at + c.len_utf8();
            }
            found.push(&text[start..text.floor_char_boundary(end.min(start + LONGEST_WORD))]);
        }
    }
    found
}

/// The distinct words of a query that are worth searching for.
pub(crate) fn query_words(query: &str) -> Vec<String> {
    let mut found: Vec<String> = Vec::new();
    for sentence in sentences(query) {
        let sentence = &query[sentence];
        let telling = if sentence.contains(is_paired) {
            sentence.to_owned()
        } else {
            researchx_retrieve::telling_words(sentence, MOST_QUERY_WORDS)
        };
        for word in words(&telling) {
            if found.len() < MOST_QUERY_WORDS && !found.iter().any(|known| known.eq_ignore_ascii_case(word)) {
                found.push(word.into());
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_word_is_found_by_its_inflections_with_or_without_accents() {
        let cases = [
            ("en", "Résumés", "resume"),
            ("en", "ﬁled", "filing"),
            ("de", "Häusern", "haus"),
            ("ru", "Книгами", "книга"),
            ("es", "informaciones", "información"),
            ("es", "información", "informaciones"),
            ("es", "información", "informacion"),
            ("fr", "générées", "générer"),
        ];
        for (language, written, asked) in cases {
            let mut analyser = Analyser::new(Some(language));
            let terms = analyser.terms(written);
            assert!(terms.split(' ').any(|term| term == analyser.term(asked)), "{asked} is not in {terms}");
        }
    }

    #[test]
    fn a_query_counts_up_to_128_distinct_words_in_one_sentence_or_many() {
        let made_up = |count: usize| (0..count).map(|number| format!("Heron{number}")).collect::<Vec<_>>();
        for (count, joint) in [(128, " "), (129, " "), (128, "? "), (129, "? ")] {
            assert_eq!(query_words(&made_up(count).join(joint)), made_up(128), "{count} joined by {joint:?}");
        }
    }

    #[test]
    fn unspaced_text_gives_characters_and_pairs() {
        assert_eq!(words("K7泵每年, v3.7."), ["K7", "泵", "泵每", "每", "每年", "年", "v3.7"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), ..ProptestConfig::default() })]

        #[test]
        fn each_word_finds_its_text(text in "([a1. é研ﷺ]|\\PC){0,60}", language in 0..STEMMERS.len()) {
            let mut analyser = Analyser::new(Some(STEMMERS[language].0));
            let terms = analyser.terms(&text);
            for word in words(&text) {
                prop_assert!(terms.split_whitespace().any(|term| term == analyser.term(word)));
            }
        }
    }
}
