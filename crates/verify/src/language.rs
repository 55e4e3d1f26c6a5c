//! Tells English, which the entailment model reads, from other languages.

use whatlang::{Lang, Script};

use crate::lexicon;
use crate::words::{Kind, Token, tokens};

/// English function words that are also common in its neighbours.
const SHARED: &str = "a i e g s in an on as so do me was also her am is of for die per via us may will";
/// Those of them that are at least likelier to be English.
const LIKELY: &str = "of in is for was";
/// The commonest words of those neighbours. A single sentence is often too short for statistics on letters.
const FOREIGN: &str = "der das und ist nicht mit von zu den dem ein eine wurde auf bei um im sich aus nach wird sind \
    als oder le la les des une du est et dans pour qui que sur aux el los las del por con una para se y es en de il \
    di che della gli sono uma não com dos het een van zijn och att är og på się nie jest";

/// The language of `text`, if there is good reason to think that it is not English.
pub(crate) fn foreign(text: &str) -> Option<Lang> {
    let guess = whatlang::detect(text).filter(|guess| guess.lang() != Lang::Eng)?;
    let words: Vec<_> = tokens(text).into_iter().filter(|token| token.kind == Kind::Word).collect();
    let lower_case = || words.iter().filter(|word| !word.is_capitalised());
    let english = words.iter().filter(|word| is_english(word)).count();
    let is_accented = |word: &Token<'_>| word.text.chars().any(|c| !c.is_ascii() && c.is_alphabetic());
    let other = lower_case().filter(|word| word.is_in(FOREIGN) || is_accented(word)).count();
    let is_foreign = (guess.script() != Script::Latin && english * 5 < words.len())
        || (other > (2 * english).max(usize::from(guess.confidence() < 0.5)) && other * 6 >= words.len())
        || (english == 0
            && guess.is_reliable()
            && lower_case().count() >= 6
            && !words.iter().any(|word| word.is_in(LIKELY)));
    is_foreign.then(|| guess.lang())
}

/// The language of a quote. One that is too short to tell by is taken to be in that of its `surroundings`.
pub(crate) fn foreign_quote(quote: &str, surroundings: &str) -> Option<Lang> {
    foreign(quote).or_else(|| foreign(surroundings).filter(|_| !tokens(quote).iter().any(is_english)))
}

/// Whether a capital letter is no sign of a name in this language.
pub(crate) fn capitalises_nouns(language: Option<Lang>) -> bool {
    language == Some(Lang::Deu)
}

fn is_english(word: &Token<'_>) -> bool {
    !word.is_in(SHARED) && lexicon::is_function_word(&word.text.to_lowercase())
}

/// The language of a claim. A short one gives the detector little to go on, so its guess is taken only if the claim
/// has no English function word and `is_strange` to its source too.
pub(crate) fn foreign_claim(claim: &str, is_strange: bool) -> Option<Lang> {
    let words = tokens(claim);
    let is_telling = words.iter().filter(|word| word.kind == Kind::Word && !word.is_capitalised()).count() >= 5;
    let is_plausible = is_strange && is_telling && !words.iter().any(|word| is_english(word) || word.is_in(LIKELY));
    foreign(claim).or_else(|| whatlang::detect_lang(claim).filter(|&guess| is_plausible && guess != Lang::Eng))
}
