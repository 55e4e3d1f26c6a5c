//! The names in some statements that are worth keeping as entities.
//!
//! A capital letter does not always mark a name. A word also has one for opening a sentence, a symbol such as the "P" of
//! "P<0.05" has one, and so has the "Table" of "Table 2". Each is told by where it stands, since no list could hold them.

use std::collections::HashSet;

use researchx_text::{is_function_word, sentences, words};

use crate::lexicon;
use crate::names::proper_names;

/// What has one of these is a formula or a measurement.
const SIGNS: [char; 9] = ['<', '>', '=', '≤', '≥', '±', '≈', '~', '%'];
/// The word after one of these may have its capital for that reason alone.
const BREAKS: [char; 10] = ['.', '!', '?', ':', '…', '—', '•', '|', '\n', '\t'];
/// Those of the adverbs and participles with which an English sentence may open.
const ENDINGS: [&str; 3] = ["ly", "ed", "ing"];
const LONGEST_SYMBOL: usize = 4;

/// In order of mention, and as often as they are mentioned.
pub fn entity_names(statements: &[String]) -> Vec<&str> {
    let written: HashSet<&str> = statements.iter().flat_map(|statement| words(statement)).collect();
    let mut found = Vec::new();
    for statement in statements {
        for sentence in sentences(statement).into_iter().map(|range| &statement[range]) {
            for name in proper_names(sentence) {
                let start = name.as_ptr().addr() - sentence.as_ptr().addr();
                let mention = Mention { before: &sentence[..start], name, after: &sentence[start + name.len()..] };
                found.extend(mention.named(&written));
            }
        }
    }
    found
}

/// Whether these words could name anything, wherever they stand.
pub fn could_be_a_name(name: &str) -> bool {
    !name.contains(SIGNS) && words(name).iter().any(|word| word.contains(char::is_alphabetic) && !is_grammar(word))
}

/// Capitalised words, and the rest of their sentence.
struct Mention<'a> {
    before: &'a str,
    name: &'a str,
    after: &'a str,
}

impl<'a> Mention<'a> {
    /// The part of it that is a name, if any is. `written` has the words of all the statements, in their own case.
    fn named(&self, written: &HashSet<&str>) -> Option<&'a str> {
        let mut name = self.name;
        if let Some(sign) = name.find(SIGNS) {
            name = name[..sign].rsplit_once(' ')?.0;
        }
        if self.opens() {
            let (first, rest) = name.split_once(' ').unwrap_or((name, ""));
            let is_plain = first.chars().skip(1).all(char::is_lowercase);
            let is_inflected = ENDINGS.iter().any(|ending| first.ends_with(ending));
            let is_ordinary = if rest.is_empty() {
                let is_a_word = lexicon::is_listed(first) || written.contains(first.to_lowercase().as_str());
                is_a_word || is_inflected || self.after.starts_with([',', ':'])
            } else {
                is_grammar(first) || (is_inflected && lexicon::is_listed(first))
            };
            if is_plain && is_ordinary {
                // What follows it may start with a joint, as in "Based on Orla".
                name = &rest[rest.find(char::is_uppercase)?..];
            }
        }
        (name.chars().count() > 1 && could_be_a_name(name) && !self.goes_with_a_figure(name)).then_some(name)
    }

    /// A bracket, a quotation mark or the number of a footnote may stand between it and the break.
    fn opens(&self) -> bool {
        let before = self.before.trim_end_matches(|c: char| !c.is_alphabetic() && !BREAKS.contains(&c));
        before.is_empty() || before.ends_with(BREAKS)
    }

    /// As in "HR 0.82", "95% CI", "OR = 2" and "Table 2", but not in "WHO 2019" or "Apollo 11".
    fn goes_with_a_figure(&self, name: &str) -> bool {
        let after = self.after.trim_start();
        let next = after.trim_start_matches([',', ':', ' ']).split(' ').next().unwrap_or_default();
        let is_figure = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
        if name.contains(char::is_lowercase) {
            let is_numbered = is_figure(after) && !is_year(next);
            return is_numbered && !name.contains(' ') && lexicon::is_listed(name);
        }
        let last = self.before.trim_end().rsplit(' ').next().unwrap_or_default();
        let is_unit = is_figure(last.trim_start_matches('(')) && !is_year(last) && !last.ends_with([',', ';']);
        let is_decimal = is_figure(next) && next.trim_end_matches('.').contains('.');
        name.chars().count() <= LONGEST_SYMBOL && (after.starts_with(SIGNS) || is_unit || is_decimal)
    }
}

fn is_year(word: &str) -> bool {
    let digits = word.trim_matches(|c: char| !c.is_ascii_digit());
    digits.len() == 4 && (digits.starts_with("19") || digits.starts_with("20"))
}

/// A conjunction, a pronoun or the like. In capitals it is an abbreviation, such as "WHO".
fn is_grammar(word: &str) -> bool {
    word.contains(char::is_lowercase) && is_function_word(&word.to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_capital_that_is_owed_to_its_place_or_to_a_formula_makes_no_entity() {
        let cases: [(&str, &[&str]); 6] = [
            ("It works in Oslo. Although costly, it sells. Thus Tessel grew.", &["Oslo", "Tessel"]),
            ("Results: Nevertheless it failed. Serendipitously, it held.", &[]),
            ("Deaths fell (HR 0.82, 95% CI 0.7 to 0.9; P<0.05), as Table 2 shows.", &[]),
            ("The risk rose with Orlan (OR = 2).", &["Orlan"]),
            ("In 2019 WHO praised Apollo 11.", &["WHO", "Apollo"]),
            ("Calvitrol is sold in New York.", &["Calvitrol", "New York"]),
        ];
        for (statement, names) in cases {
            assert_eq!(entity_names(&[statement.to_owned()]), names, "{statement}");
        }
        assert_eq!(["However", "n=310", "ceramic cartridge"].map(could_be_a_name), [false, false, true]);
    }
}
