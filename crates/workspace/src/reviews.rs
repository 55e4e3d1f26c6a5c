//! A systematic review that a team works on, as it is stored.
//!
//! The [`Protocol`] is the parent record. Each decision is a [`Ballot`] under it that is never changed, so two reviewers
//! cannot overwrite each other, and where things stand is worked out from all of them: see [`Tally`] and [`Standing`].

mod standing;
mod tally;

use std::collections::BTreeSet;

use jiff::Timestamp;
use researchx_core::{Digest, Error, LoggedSearch, Plan, Proposal, Result, RunId, named_enum};
use researchx_research::ReadSource;
use researchx_screen::{Criteria, Measure, Trial, TrialOutcome};
use researchx_store::Record;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::standing::{Progress, Standing};
pub use self::tally::{Poll, Records, Tally, Vote};
use crate::bounds::{LONGEST_TITLE, at_most, line};

const MOST_OUTCOMES: usize = 50;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Protocol {
    pub question: String,
    pub criteria: Criteria,
    /// How many people decide each record: 1, or 2 who do not see each other's decisions.
    pub reviewers: u8,
    pub imports: Vec<Import>,
    /// The ids of records that were taken for duplicates, and are works of their own.
    pub parted: BTreeSet<String>,
    /// Whether the records that nobody has read are set aside. That holds only while the stopping rule is met.
    pub has_stopped: bool,
    pub outcomes: Vec<TrialOutcome>,
    /// How many outcomes there have ever been, so that no id is used twice.
    pub outcomes_made: usize,
    /// The latest.
    pub report: Option<RunId>,
}

impl Record for Protocol {
    const KIND: &'static str = "review";
}

impl Protocol {
    pub const MOST_RECORDS: usize = 100_000;

    pub fn tidy(&mut self) -> Result<()> {
        self.question = line("question", &self.question, Plan::MAX_QUESTION_CHARS)?;
        if !(1..=2).contains(&self.reviewers) {
            return Err(Error::invalid(
                format!("a review has 1 or 2 reviewers, not {}", self.reviewers),
                "Give 2 for blind screening.",
            ));
        }
        self.criteria.check()
    }

    pub fn add_outcome(&mut self, name: &str, arms: [&str; 2], measure: Measure) -> Result<()> {
        at_most("outcomes", self.outcomes.len() + 1, MOST_OUTCOMES)?;
        let [treated, control] = arms.map(|arm| line("arm's name", arm, LONGEST_TITLE));
        let (name, treated, control) = (line("outcome's name", name, LONGEST_TITLE)?, treated?, control?);
        if treated.eq_ignore_ascii_case(&control) {
            return Err(Error::invalid("the two arms have the same name", "Name the treatment and its comparator."));
        }
        self.outcomes_made += 1;
        self.outcomes.push(TrialOutcome { id: format!("o{}", self.outcomes_made), name, treated, control, measure });
        Ok(())
    }

    pub fn outcome(&self, id: &str) -> Result<&TrialOutcome> {
        let missing = || {
            Error::not_found(
                format!("the review has no outcome `{}`", line("id", id, 40).unwrap_or_default()),
                "`researchx reviews show` lists their ids.",
            )
        };
        self.outcomes.iter().find(|outcome| outcome.id.eq_ignore_ascii_case(id)).ok_or_else(missing)
    }
}

/// The records of one file, or of one run's searches.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ReviewImport")]
pub struct Import {
    pub searches: Vec<LoggedSearch>,
    /// Hits that the searches counted and did not keep.
    pub beyond_limit: usize,
    /// The blob that holds them as a JSON list.
    pub records: Digest,
    /// The hash of what was imported, by which the same file is known again.
    pub origin: Digest,
    #[schemars(with = "String")]
    pub at: Timestamp,
}

named_enum! {
    pub enum ScreeningStage {
        Abstract = "abstract",
        FullText = "full_text",
    }
}

named_enum! {
    pub enum Choice {
        Include = "include",
        Exclude = "exclude",
        /// Its full text cannot be had.
        NotRetrieved = "not_retrieved",
    }
}

impl Choice {
    pub fn of(included: bool) -> Self {
        if included { Self::Include } else { Self::Exclude }
    }
}

named_enum! {
    pub enum Casting {
        Vote = "vote",
        /// A vote that follows a model's proposal.
        Acceptance = "acceptance",
        /// It ends a conflict, whatever the votes.
        Settlement = "settlement",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Mark {
    /// The id of the record.
    pub record: String,
    /// Null takes an earlier decision back.
    pub choice: Option<Choice>,
    #[serde(default)]
    pub reason: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ballot {
    Person { stage: ScreeningStage, casting: Casting, marks: Vec<Mark> },
    Model { proposals: Vec<(String, Proposal)> },
}

impl Record for Ballot {
    const KIND: &'static str = "ballot";
    const MOST: u32 = 1_000_000;
}

/// What is known of one record's work beyond the record.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StudyFile {
    pub review: String,
    /// Its full text, or else its abstract once something has been quoted from that.
    pub text: Option<ReadSource>,
    pub trial: Trial,
}

impl Record for StudyFile {
    const KIND: &'static str = "study";

    fn key(&self) -> Option<String> {
        Some(Self::key_of(&self.review, &self.trial.record))
    }
}

impl StudyFile {
    pub fn key_of(review: &str, record: &str) -> String {
        format!("{review}/{}", Digest::of(record))
    }

    pub fn has_full_text(&self) -> bool {
        self.text.as_ref().is_some_and(|text| !text.is_abstract())
    }

    /// Quotes point into the old text, so they go with it. What people have entered and judged stays.
    pub fn replace_text(&mut self, text: ReadSource) {
        if self.text.as_ref().is_some_and(|old| old.snapshot().text != text.snapshot().text) {
            for numbers in self.trial.numbers.values_mut() {
                numbers.retain(|_, number| number.confirmed_by.is_some());
                numbers.values_mut().for_each(|number| *number = number.unquoted());
            }
            self.trial.bias.values_mut().for_each(|domain| (domain.quotes, domain.proposed) = Default::default());
        }
        self.text = Some(text);
    }
}
