//! What the best passages name that the question did not: the model-free way to find follow-up questions.

use std::collections::HashMap;

use crate::Indexed;
use crate::lexicon::{self, Rarity};
use crate::query::Weighed;
use crate::question::capitalised;
use crate::ranking::Scored;
use crate::terms::{Term, fold, terms, words};

/// Headings that say where a reader is, not what about.
const SIGNPOSTS: &str = "abstract appendix background chapter conclusion contents description discussion example faq \
    introduction method note overview parameter reference result see summary synopsis tip usage warning caution";

const PASSAGES_READ: usize = 14;

/// Short phrases worth a search of their own, best first.
pub(crate) fn leads(weighed: &Weighed, pool: &[&Indexed], passages: &[Scored], limit: usize) -> Vec<String> {
    let passages = &passages[..passages.len().min(PASSAGES_READ)];
    let signposts = terms(SIGNPOSTS);
    let is_new = |word: &str| {
        let term = Term::of(word);
        !lexicon::is_stop_word(word)
            && !signposts.contains(&term)
            && weighed.terms.iter().all(|asked| asked.term != term)
    };
    let mut found: Vec<Lead> = Vec::new();
    let mut places: HashMap<Vec<Term>, usize> = HashMap::new();
    for (number, scored) in passages.iter().enumerate() {
        let indexed = pool[scored.document];
        let heading = scored.passage.heading.as_ref().and_then(|range| topic_of(indexed.text(range)));
        // An author's own heading names a subject better than any phrase that merely recurs.
        let phrases = phrases(indexed.text(&scored.passage.range)).into_iter().map(|phrase| (phrase, false));
        for (text, is_heading) in heading.map(|heading| (heading.to_owned(), true)).into_iter().chain(phrases) {
            let new: Vec<_> = words(&text).into_iter().filter(|word| is_new(word)).collect();
            if new.iter().all(|word| word.len() < 3 || lexicon::rarity(word) == Rarity::Frame) {
                continue;
            }
            let new: Vec<_> = new.into_iter().map(Term::of).collect();
            let place = *places.entry(terms(&text)).or_insert(found.len());
            if place == found.len() {
                found.push(Lead { text, new, worth: 0.0, passages: Vec::new(), is_heading });
            }
            let lead = &mut found[place];
            if lead.passages.last() != Some(&number) {
                lead.passages.push(number);
                lead.worth += scored.score().powi(2) * if is_heading { 3.0 } else { 0.5 };
                lead.is_heading |= is_heading;
            }
        }
    }
    found.retain(|lead| lead.is_heading || lead.passages.len() >= 2);
    found.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    let mut chosen: Vec<Lead> = Vec::new();
    for lead in found {
        if chosen.len() < limit && !chosen.iter().any(|earlier| lead.new.iter().all(|term| earlier.new.contains(term)))
        {
            chosen.push(lead);
        }
    }
    chosen.iter().map(|lead| capitalised(&lead.text)).collect()
}

struct Lead {
    text: String,
    /// Its terms that the question lacks.
    new: Vec<Term>,
    worth: f32,
    passages: Vec<usize>,
    is_heading: bool,
}

/// A short heading without its number.
fn topic_of(heading: &str) -> Option<&str> {
    let is_number =
        |token: &str| token.contains(|c: char| c.is_ascii_digit()) && (token.contains('.') || token.len() <= 2);
    let topic =
        heading.split_once(char::is_whitespace).filter(|(first, _)| is_number(first)).map_or(heading, |(_, rest)| rest);
    let topic = topic.trim().trim_end_matches([':', '.', '#', '¶', ' ']);
    (topic.len() <= 60 && words(topic).len() <= 6 && !topic.contains(['(', '=', ':', '?'])).then_some(topic)
}

/// Pairs of content words that stand side by side and could name a thing.
fn phrases(text: &str) -> Vec<String> {
    let tokens: Vec<&str> = text.split_whitespace().collect();
    let is_content = |word: &str| {
        let folded = fold(word);
        word.len() > 2
            && word.chars().all(|c| c.is_alphabetic() || c == '-')
            && !lexicon::is_stop_word(word)
            && lexicon::rarity(word) > Rarity::Frame
            && !folded.ends_with("ed")
            && !folded.ends_with("ly")
    };
    let pairs = tokens.windows(2).map(|pair| [pair[0], pair[1].trim_end_matches(['.', ',', ';', ':', ')'])]);
    let names_a_thing = |pair: &[&str; 2]| {
        pair.iter().all(|word| is_content(word)) && pair.iter().any(|word| lexicon::rarity(word) > Rarity::Everyday)
    };
    pairs.filter(names_a_thing).map(|pair| pair.join(" ")).collect()
}
