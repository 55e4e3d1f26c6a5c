//! A review's criteria, parted into those that let a study in and those that keep one out.

use researchx_core::text::one_line;
use researchx_core::{Error, Plan, Result};
use researchx_text::{Kind, sentences, tokens};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How the words for excluding start, in the languages that have their own messages and use spaces.
const EXCLUDING: [&str; 9] =
    ["exclu", "esclu", "ausschl", "ausgeschl", "ineligib", "uitgesl", "исключ", "dışla", "omit"];
const INCLUDING: [&str; 6] = ["inclu", "einschl", "eingeschl", "eligib", "включ", "dahil"];
/// What follows one of these is unwanted, and what comes before it may still be wanted.
const EXCEPTING: &str = "excluding except without but unless";
const NEGATING: &str = "no not never neither nor";
/// The one criterion of a review that has given none.
const RELEVANCE: &str = "Addresses the review question";
const LONGEST_HEADING: usize = 40;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Criteria {
    pub include: Vec<String>,
    pub exclude: Vec<String>,
}

impl Criteria {
    /// A criterion for each sentence or line. One is for excluding if it says so, or stands under a heading that does.
    pub fn parse(text: &str) -> Self {
        let (mut criteria, mut is_under_exclusion) = (Self::default(), false);
        for line in text.lines().map(|line| one_line(line.trim_start_matches([' ', '\t', '-', '*', '•', '#']))) {
            // A heading with criteria after it on its line holds for that line alone.
            let mut is_excluding = is_under_exclusion;
            for mut sentence in sentences(&line).into_iter().map(|range| &line[range]) {
                let (heading, rest) = sentence.split_once(':').unwrap_or((sentence, ""));
                let is_heading = heading.len() <= LONGEST_HEADING
                    && (heading.len() < sentence.len() || heading.split(' ').count() <= 2)
                    && has(heading, &EXCLUDING) != has(heading, &INCLUDING);
                if is_heading || sentence.ends_with(':') {
                    is_excluding = excludes(heading);
                    is_under_exclusion = is_excluding && rest.trim().is_empty();
                    sentence = if is_heading { rest.trim() } else { sentence };
                }
                let list =
                    if is_excluding || excludes(sentence) { &mut criteria.exclude } else { &mut criteria.include };
                list.extend(sentence.contains(char::is_alphabetic).then(|| sentence.to_owned()));
            }
        }
        criteria
    }

    pub fn check(&self) -> Result<()> {
        let (most, chars) = Plan::MAX_CRITERIA;
        let fits = |list: &Vec<String>| list.len() <= most && list.iter().all(|one| one.chars().count() <= chars);
        if fits(&self.include) && fits(&self.exclude) {
            return Ok(());
        }
        let message = format!("the criteria are over the limit of {most} of each kind, of {chars} characters each");
        Err(Error::limit(message, "Give each as a short sentence or line."))
    }

    /// The words that count in a record's favour: those of the criteria to include, up to any exception.
    pub(crate) fn wanted(&self) -> String {
        let before_exception = |criterion: &String| {
            let end = tokens(criterion)
                .into_iter()
                .find(|token| token.is_in(EXCEPTING) || token.is_in(NEGATING) || has(token.text, &EXCLUDING));
            criterion[..end.map_or(criterion.len(), |token| token.start)].to_owned()
        };
        self.include.iter().map(before_exception).collect::<Vec<_>>().join(" ")
    }

    /// Each criterion as a reason to exclude a record.
    pub fn reasons(&self) -> Vec<String> {
        let unmet = self.include.iter().map(String::as_str).chain(self.include.is_empty().then_some(RELEVANCE));
        let unmet = unmet.map(|one| format!("Does not meet: {one}"));
        unmet.chain(self.exclude.iter().map(|one| format!("Excluded as: {one}"))).collect()
    }
}

fn has(text: &str, starts: &[&str]) -> bool {
    let words = tokens(text).into_iter().filter(|token| token.kind == Kind::Word && !token.is_in(EXCEPTING));
    // "Exclusive" starts like a word for excluding, in many languages, and is none.
    words
        .map(|word| word.text.to_lowercase())
        .filter(|word| !word.contains("clusiv"))
        .any(|word| starts.iter().any(|start| word.starts_with(start)))
}

/// True of "Animal studies were excluded" and "Letters are not eligible", but not of "Adults, excluding smokers".
fn excludes(sentence: &str) -> bool {
    let words = tokens(sentence);
    let denies = |at: usize| {
        let is_verb = at > 0 && words[at - 1].is_in("do does did will would are is were was");
        words[at].is_in(NEGATING)
            && (at == 0 || is_verb && has(&sentence[words[at].start..], &["inclu", "eligib", "consider", "review"]))
    };
    // One that first says what to include keeps that, and the rest is an exception.
    let first = words.iter().find(|word| has(word.text, &EXCLUDING) || has(word.text, &INCLUDING));
    let ends_so = words.iter().rfind(|word| word.kind == Kind::Word).is_some_and(|word| has(word.text, &EXCLUDING));
    first.is_some_and(|word| has(word.text, &EXCLUDING)) || ends_so || (0..words.len()).any(denies)
}
