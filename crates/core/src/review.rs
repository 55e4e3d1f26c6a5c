//! The record of a systematic review: what was searched, and what became of every record.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::named_enum;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Review {
    #[schemars(with = "String")]
    pub searched_at: Timestamp,
    pub searches: Vec<LoggedSearch>,
    pub records: Vec<Screening>,
    pub flow: Flow,
    /// The id of the stored review whose decisions these are, if they were not made on a run.
    #[serde(default)]
    pub stored_as: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct LoggedSearch {
    /// A search provider, the user's documents, or an imported file.
    pub database: String,
    /// Exactly as it was sent. An import has none.
    pub query: Option<String>,
    pub records: usize,
    /// Why the search gave nothing, if it failed.
    pub failure: Option<String>,
    /// Whether every hit was taken, and not only the best.
    #[serde(default)]
    pub is_whole: bool,
}

/// One record, and the decision on it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Screening {
    /// `r1`, `r2` and so on, in the order of the log.
    pub id: String,
    /// The record's own id, or one made from its content. A file of decisions names it by this.
    #[serde(default)]
    pub key: String,
    pub title: String,
    pub url: String,
    pub fate: Fate,
    pub reason: String,
    pub decided_by: Decider,
    /// What a model would decide. It counts for nothing until a person accepts it.
    #[serde(default)]
    pub proposal: Option<Proposal>,
    /// Whether more than its abstract was read.
    #[serde(default)]
    pub has_full_text: bool,
}

impl Screening {
    /// The record at `number` in the log, from 1.
    pub fn undecided(number: usize, key: &str, title: &str, url: &str) -> Self {
        Self {
            id: format!("r{number}"),
            key: key.into(),
            title: title.into(),
            url: url.into(),
            fate: Fate::Undecided,
            reason: String::new(),
            decided_by: Decider::Rule,
            proposal: None,
            has_full_text: false,
        }
    }
}

/// A model's opinion on a title and abstract. The model picks a criterion and a sentence, and writes neither.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Proposal {
    pub included: bool,
    pub reason: String,
    /// The sentence of the record that shows it.
    pub quote: String,
}

named_enum! {
    /// From the earliest stage at which a record can drop out to the last.
    pub enum Fate {
        Duplicate = "duplicate",
        Undecided = "undecided",
        ExcludedOnAbstract = "excluded_on_abstract",
        /// It has passed on its abstract, and its full text has not been ruled on.
        AwaitingFullText = "awaiting_full_text",
        NotRetrieved = "not_retrieved",
        ExcludedOnFullText = "excluded_on_full_text",
        Included = "included",
    }
}

named_enum! {
    pub enum Decider {
        Rule = "rule",
        Model = "model",
        Person = "person",
    }
}

/// The boxes of a PRISMA 2020 flow diagram.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Flow {
    pub identified: usize,
    pub duplicates: usize,
    /// Ranked too low among all the hits of their search to be kept.
    pub beyond_limit: usize,
    #[serde(default)]
    pub undecided: usize,
    pub screened: usize,
    pub excluded_on_abstract: usize,
    pub sought: usize,
    #[serde(default)]
    pub awaiting_full_text: usize,
    pub not_retrieved: usize,
    pub assessed: usize,
    pub excluded_on_full_text: usize,
    pub included: usize,
}

impl Review {
    /// `records` may be fewer than `searches` logs: a work that one search found in several databases is one record,
    /// and the others count as duplicates, but for those that were `beyond_limit`.
    pub fn new(
        searched_at: Timestamp,
        searches: Vec<LoggedSearch>,
        records: Vec<Screening>,
        beyond_limit: usize,
    ) -> Self {
        let identified: usize = searches.iter().map(|search| search.records).sum();
        let with = |fate| records.iter().filter(|record| record.fate == fate).count();
        let reaching = |fate| records.iter().filter(|record| record.fate >= fate).count();
        let flow = Flow {
            identified,
            duplicates: with(Fate::Duplicate) + identified.saturating_sub(records.len() + beyond_limit),
            beyond_limit,
            undecided: with(Fate::Undecided),
            screened: reaching(Fate::ExcludedOnAbstract),
            excluded_on_abstract: with(Fate::ExcludedOnAbstract),
            sought: reaching(Fate::AwaitingFullText),
            awaiting_full_text: with(Fate::AwaitingFullText),
            not_retrieved: with(Fate::NotRetrieved),
            assessed: reaching(Fate::ExcludedOnFullText),
            excluded_on_full_text: with(Fate::ExcludedOnFullText),
            included: with(Fate::Included),
        };
        Self { searched_at, searches, records, flow, stored_as: None }
    }
}
