//! What the state machine can ask the executor for. What comes back is in [`crate::output`].

use std::ops::Range;

use researchx_core::{Digest, Phase, SourceClass};
use researchx_retrieve::Query;
use researchx_sources::{Direction, Paper};
use serde::{Deserialize, Serialize};

use crate::output::{Excerpt, Lead, Origin, Page, is_local};
use crate::twins::screening::Criteria;
use crate::twins::sift::Sieve;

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
    /// Asks memory for close earlier runs.
    Recall,
    Search(Lookup),
    Read(Target),
    /// Waits a little longer for pages of low rank.
    Linger,
    Select {
        query: Query,
        pool: Vec<Origin>,
    },
    /// Finds the names in `pool` that lead on towards the answer.
    Hop {
        question: String,
        pool: Vec<Origin>,
    },
    /// Finds the sentences of `pool` that together answer.
    Chain {
        question: String,
        pool: Vec<Origin>,
    },
    /// Looks in passages, or in whole sources where there is no range.
    Sift {
        sieve: Sieve,
        scope: Vec<(Origin, Option<Range<usize>>)>,
    },
    /// Finds the repeats among records, and applies the criteria to their titles and abstracts.
    Screen {
        query: Query,
        criteria: Criteria,
        records: Vec<Lead>,
    },
    /// Applies the criteria to a full text.
    Assess {
        query: Query,
        criteria: Criteria,
        source: Origin,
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
        page: Box<Page>,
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
    Plan {
        brief: String,
        breadth: usize,
    },
    /// Splits the question into checkable statements.
    Split {
        breadth: usize,
    },
    Viewpoints {
        breadth: usize,
        passages: Vec<Excerpt>,
    },
    Players {
        passages: Vec<Excerpt>,
    },
    /// Fills one row of a table.
    Tabulate {
        subject: String,
        columns: Vec<String>,
        passages: Vec<Excerpt>,
    },
    Screen {
        reasons: Vec<String>,
        records: Vec<String>,
    },
    Reflect {
        focus: String,
        asked: Vec<String>,
        breadth: usize,
        passages: Vec<Excerpt>,
    },
    Write {
        focus: String,
        claims: usize,
        passages: Vec<Excerpt>,
    },
    Judge {
        claim: String,
        quotes: Vec<String>,
    },
    Rewrite {
        claim: String,
        reason: String,
        passages: Vec<Excerpt>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub(crate) enum Place {
    Online(SourceClass),
    /// The files and folders that were given for this run.
    Files,
    Collections,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) enum Lookup {
    Words {
        place: Place,
        query: String,
        limit: usize,
    },
    /// The user's documents of these titles.
    Titled {
        place: Place,
        titles: Vec<String>,
    },
    /// All of the user's documents.
    Everything {
        place: Place,
        limit: usize,
    },
    /// The papers that one cites, or that cite it.
    Related {
        paper: Box<Paper>,
        direction: Direction,
        limit: usize,
    },
}

/// Something to read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Target {
    pub(crate) url: String,
    pub(crate) via: Via,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Via {
    Address,
    /// The library has a snapshot of it.
    Collection,
    /// Its record leads to open copies, and has its abstract.
    Paper(Box<Paper>),
}

impl Target {
    pub(crate) fn address(url: &str) -> Self {
        Self { url: url.into(), via: Via::Address }
    }

    pub(crate) fn step_id(&self) -> String {
        format!("read/{}", fingerprint(self).short())
    }

    pub(crate) fn is_own(&self) -> bool {
        self.via == Via::Collection || is_local(&self.url)
    }
}

/// What a search says of something that could be read. Its words are never evidence.
impl Task {
    pub(crate) fn phase(&self) -> Phase {
        match self {
            Self::Consult(Consultation::Plan { .. } | Consultation::Split { .. }) => Phase::Planning,
            Self::Index | Self::Recall | Self::Search(_) => Phase::Searching,
            Self::Read(_) | Self::Linger | Self::Select { .. } | Self::Chain { .. } | Self::Sift { .. } => {
                Phase::Extracting
            }
            Self::Screen { .. } | Self::Assess { .. } | Self::Consult(Consultation::Screen { .. }) => Phase::Extracting,
            Self::Hop { .. }
            | Self::Consult(
                Consultation::Reflect { .. } | Consultation::Viewpoints { .. } | Consultation::Players { .. },
            ) => Phase::Reflecting,
            Self::Consult(Consultation::Write { .. } | Consultation::Tabulate { .. }) => Phase::Synthesizing,
            _ => Phase::Verifying,
        }
    }
}

/// The hash by which a journal entry is tied to the input that it answers.
pub(crate) fn fingerprint(input: &impl Serialize) -> Digest {
    // These types hold nothing that JSON cannot express.
    Digest::of(serde_json::to_vec(input).unwrap_or_default())
}
