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
}

/// One record, and the decision on it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Screening {
    /// `r1`, `r2` and so on, in the order of the log.
    pub id: String,
    pub title: String,
    pub url: String,
    pub fate: Fate,
    pub reason: String,
    pub decided_by: Decider,
}

named_enum! {
    /// From the earliest stage at which a record can drop out to the last.
    pub enum Fate {
        Duplicate = "duplicate",
        ExcludedOnAbstract = "excluded_on_abstract",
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
    pub screened: usize,
    pub excluded_on_abstract: usize,
    pub sought: usize,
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
            screened: reaching(Fate::ExcludedOnAbstract),
            excluded_on_abstract: with(Fate::ExcludedOnAbstract),
            sought: reaching(Fate::NotRetrieved),
            not_retrieved: with(Fate::NotRetrieved),
            assessed: reaching(Fate::ExcludedOnFullText),
            excluded_on_full_text: with(Fate::ExcludedOnFullText),
            included: with(Fate::Included),
        };
        Self { searched_at, searches, records, flow }
    }
}
