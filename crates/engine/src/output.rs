//! What comes back from a step. All of it is stored in journals, so it may gain fields with defaults but lose none.

use std::ops::Range;

use jiff::Timestamp;
use researchx_core::{
    Citation, Document, Error, Format, Liveness, Metadata, Plan, Quality, Retraction, Standing, SubQuestion, Unread,
    Usage,
};
use researchx_store::Snapshot;
use serde::{Deserialize, Serialize};

use crate::earlier::Earlier;
use crate::ruling::{Opinion, Ruling};
use crate::step::Target;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lead {
    pub(crate) target: Target,
    pub(crate) title: String,
    /// A paper's abstract, or a provider's excerpt.
    pub(crate) summary: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Found {
    pub(crate) leads: Vec<Lead>,
    /// How many each provider gave, before repeats were merged or a limit applied.
    pub(crate) counts: Vec<(String, usize)>,
    /// How many of those were no repeats, and fell below the limit.
    pub(crate) cut: usize,
    /// The failures of providers when another still answered.
    pub(crate) failures: Vec<Error>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Screened {
    /// The place of an earlier record of the same work.
    pub(crate) repeats: Option<usize>,
    /// The number of the criterion that rules it out.
    pub(crate) objection: Option<usize>,
    /// Higher for a record that is likelier to be included.
    pub(crate) promise: f32,
    /// Its title and abstract, for a model to read.
    pub(crate) text: String,
}

/// A step's result with what it cost. A step fails only when the machine it runs on does, so all else is an output.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Done {
    pub(crate) output: Output,
    pub(crate) usage: Usage,
    pub(crate) warnings: Vec<String>,
}

impl From<Output> for Done {
    fn from(output: Output) -> Self {
        Self { output, usage: Usage::default(), warnings: Vec::new() }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Output {
    Proposed(Vec<SubQuestion>),
    /// One for each clarification, blank where the person gave none.
    Answered(Vec<String>),
    Approved(Plan),
    /// The follow-ups that a person approved for a round, each with the branch that it continues.
    Steered(Vec<(String, SubQuestion)>),
    Recalled(Vec<Earlier>),
    Indexed {
        documents: usize,
        unread: Vec<Unread>,
    },
    Searched(Found),
    SearchFailed(Error),
    /// Pages reserved from the budget. `cut` says that it did not stretch to all that were wanted.
    Picked {
        urls: Vec<String>,
        cut: bool,
    },
    Read(Box<Page>),
    Unread(Unread),
    Lingered,
    Selected(Evidence),
    /// Names, each with a query for it.
    Hopped(Vec<(String, String)>),
    Chained {
        evidence: Evidence,
        is_complete: bool,
    },
    /// For each aspect, best first.
    Sifted(Vec<Vec<Excerpt>>),
    Screened(Vec<Screened>),
    /// A model's word on records, each as its place and the number of the criterion that rules it out.
    Decided(Vec<(usize, Option<usize>)>),
    Listed {
        players: Vec<String>,
        columns: Vec<String>,
    },
    /// Tokens and money reserved from the budget for `step`.
    Reserved {
        step: String,
        attempts: u32,
        tokens: u64,
        money: f64,
    },
    /// A model call that will not be made.
    Refused(Refusal),
    /// A model call that came to nothing.
    Abandoned {
        model: String,
        unavailable: bool,
    },
    Drafted(Draft),
    /// Each statement has the place of its column.
    Tabulated {
        shown: usize,
        cells: Vec<(usize, Statement)>,
    },
    Checked(Box<Checked>),
    Judged(Opinion),
    Rewritten(String),
    Inspected(Standing),
    /// `copies` has, for each source, the place of the one that it copies.
    Compared {
        copies: Vec<Option<usize>>,
        conflicts: Vec<(Excerpt, Excerpt, String)>,
    },
    Halted(Halt),
    /// Every failure before this entry is void, as is a halt with all that followed it.
    Retried,
    Amended(Amendments),
}

impl Output {
    /// Whether a later attempt may fare better. The wait for slow pages counts, since it gave up on them.
    pub(crate) fn is_setback(&self) -> bool {
        match self {
            Self::SearchFailed(_) | Self::Abandoned { .. } | Self::Refused(_) | Self::Lingered => true,
            Self::Searched(found) => found.leads.is_empty() && !found.failures.is_empty(),
            Self::Unread(page) => page.liveness == Liveness::Unknown,
            _ => false,
        }
    }
}

/// The sources that a person has added to a run or ruled out of it, by their URLs.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Amendments {
    pub added: Vec<String>,
    pub excluded: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Refusal {
    Tokens,
    Money,
    ModelDown,
}

/// Why a run stops gathering and reports what it has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Halt {
    /// The run's own `budget.seconds` is spent.
    OutOfTime,
    /// It has met the queue's time limit.
    TimedOut,
    Cancelled,
}

/// A source that was read, as little of it as is needed to find its text again.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Origin {
    pub(crate) url: String,
    pub(crate) title: String,
    pub(crate) snapshot: Snapshot,
    /// It is one of the user's files or in their library, so nothing of it may reach a search provider.
    pub(crate) is_own: bool,
}

pub(crate) fn is_local(url: &str) -> bool {
    url.starts_with("file:")
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Page {
    pub(crate) origin: Origin,
    pub(crate) format: Format,
    pub(crate) metadata: Metadata,
    pub(crate) retrieved_at: Timestamp,
    /// Set when the page itself is gone and this copy was read in its place.
    pub(crate) archive_url: Option<String>,
    pub(crate) abstract_only: bool,
    /// What of it could not be read.
    pub(crate) warnings: Vec<String>,
}

impl Page {
    /// As far as the page itself shows, before any registry is asked.
    pub(crate) fn quality(&self) -> Quality {
        researchx_sources::quality(&self.origin.url, &self.origin.title, &self.metadata, &Retraction::default())
    }
}

/// A range of a snapshot with its text. It starts as a cut of that snapshot, so the two always agree.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Excerpt {
    pub(crate) origin: Origin,
    pub(crate) range: Range<usize>,
    pub(crate) text: String,
    pub(crate) page: Option<u32>,
}

impl Excerpt {
    pub(crate) fn cut(origin: &Origin, document: &Document, range: Range<usize>) -> Option<Self> {
        let text = document.text.get(range.clone()).filter(|text| !text.is_empty())?.to_owned();
        Some(Self { origin: origin.clone(), page: document.page_at(range.start), range, text })
    }

    /// This excerpt made longer by `more`, which must be the text of its snapshot that comes next.
    pub(crate) fn followed_by(&self, more: &str) -> Self {
        Self { range: self.range.start..self.range.end + more.len(), text: self.text.clone() + more, ..self.clone() }
    }

    pub(crate) fn cited(&self, source: String) -> Citation {
        Citation { source, quote: self.text.clone(), start: self.range.start, end: self.range.end, page: self.page }
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.origin == other.origin && self.range.start < other.range.end && other.range.start < self.range.end
    }
}

/// What a pool of sources holds on one question, best first.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Evidence {
    pub(crate) passages: Vec<Excerpt>,
    pub(crate) sentences: Vec<Excerpt>,
    pub(crate) leads: Vec<String>,
    /// Names in the question that no source mentions.
    pub(crate) missing: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Draft {
    /// How many of the offered passages fitted the prompt.
    pub(crate) shown: usize,
    pub(crate) sentences: Vec<Statement>,
    pub(crate) conclusion: Option<Statement>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Statement {
    pub(crate) text: String,
    /// The places of the shown passages that it cites or, for a conclusion, of the sentences that it follows from.
    pub(crate) basis: Vec<usize>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Checked {
    pub(crate) ruling: Ruling,
    pub(crate) quotes: Vec<Excerpt>,
    /// The source's own sentence on the same point, which can stand in for a claim that fails.
    pub(crate) own_words: Option<Excerpt>,
}
