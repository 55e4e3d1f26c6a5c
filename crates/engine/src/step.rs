//! The vocabulary between the state machine and the executor: what can be asked for, and what comes back.
//!
//! [`Output`] and all that it holds are stored in journals, so they may gain fields with defaults but lose none.

use std::ops::Range;

use jiff::Timestamp;
use researchx_core::{Digest, Document, Error, Format, Metadata, Phase, Plan, Standing, SubQuestion, Unread, Usage};
use researchx_retrieve::Query;
use researchx_store::Snapshot;
use serde::{Deserialize, Serialize};

use crate::ruling::{Opinion, Ruling};

/// A piece of work that is ready. Its id depends only on its place in the run, never on when it became ready.
#[derive(Debug, Clone)]
pub(crate) struct Step {
    pub(crate) id: String,
    pub(crate) task: Task,
    /// The model calls that its reservation pays for.
    pub(crate) attempts: u32,
    /// The run is winding up, so the step must not start anything slow, such as a download.
    pub(crate) hurried: bool,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) enum Task {
    /// Reads the user's documents, so that they can be searched.
    Index,
    Search {
        place: Place,
        query: String,
    },
    Read {
        url: String,
    },
    /// Waits a little longer for pages of low rank.
    Linger,
    Select {
        query: Query,
        pool: Vec<Origin>,
    },
    Consult(Consultation),
    /// Checks a claim against the passages that it cites, then against the others that its writer was shown.
    Check {
        claim: String,
        shown: Vec<Excerpt>,
        cited: Vec<usize>,
    },
    /// Checks a claim against whole sources.
    Audit {
        claim: String,
        sources: Vec<Origin>,
    },
    Infer {
        claim: String,
        premises: Vec<String>,
        evidence: Vec<String>,
    },
    Inspect {
        page: Page,
        quotes: Vec<String>,
    },
    /// Finds the copies among `sources`, and conflicts between what is `cited` and the rest of the evidence.
    Compare {
        sources: Vec<Origin>,
        cited: Vec<Excerpt>,
        others: Vec<Excerpt>,
    },
}

/// A call to a chat model.
#[derive(Debug, Clone, Serialize)]
pub(crate) enum Consultation {
    Plan { breadth: usize },
    Reflect { focus: String, asked: Vec<String>, breadth: usize, passages: Vec<Excerpt> },
    Write { focus: String, claims: usize, passages: Vec<Excerpt> },
    Judge { claim: String, quotes: Vec<String> },
    Rewrite { claim: String, reason: String, passages: Vec<Excerpt> },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub(crate) enum Place {
    Web,
    Documents,
}

impl Task {
    pub(crate) fn phase(&self) -> Phase {
        match self {
            Self::Consult(Consultation::Plan { .. }) => Phase::Planning,
            Self::Index | Self::Search { .. } => Phase::Searching,
            Self::Read { .. } | Self::Linger | Self::Select { .. } => Phase::Extracting,
            Self::Consult(Consultation::Reflect { .. }) => Phase::Reflecting,
            Self::Consult(Consultation::Write { .. }) => Phase::Synthesizing,
            _ => Phase::Verifying,
        }
    }
}

/// The hash by which a journal entry is tied to the input that it answers.
pub(crate) fn fingerprint(input: &impl Serialize) -> Digest {
    // These types hold nothing that JSON cannot express.
    Digest::of(serde_json::to_vec(input).unwrap_or_default())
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
    Approved(Plan),
    Indexed {
        documents: usize,
        unread: Vec<Unread>,
    },
    /// `degraded` is the failure of a provider when another still answered.
    Searched {
        urls: Vec<String>,
        provider: String,
        degraded: Option<Error>,
    },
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
    OutOfTime,
    Cancelled,
}

/// A source that was read, as little of it as is needed to find its text again.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Origin {
    pub(crate) url: String,
    pub(crate) title: String,
    pub(crate) snapshot: Snapshot,
}

impl Origin {
    pub(crate) fn is_local(&self) -> bool {
        is_local(&self.url)
    }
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
    /// What of it could not be read.
    pub(crate) warnings: Vec<String>,
}

/// A range of a snapshot with its text. Only [`Excerpt::cut`] makes one, so the two always agree.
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
