//! The trace of a run: one vocabulary for every surface that shows progress.

use std::fmt;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::counted;
use crate::{Phase, RunId, Status, Usage, Verdict, Worker};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Event {
    /// Counts from 1 within a run, with no gaps.
    pub seq: u64,
    #[schemars(with = "String")]
    pub at: Timestamp,
    #[serde(flatten)]
    pub kind: EventKind,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum EventKind {
    Status {
        status: Status,
    },
    Phase {
        phase: Phase,
    },
    /// New sub-questions, from the plan or from reflection.
    Planned {
        questions: Vec<String>,
    },
    /// A worker has changed its state.
    Worker {
        worker: Worker,
    },
    /// Sources and claims of an earlier run are at hand.
    Recalled {
        run: RunId,
        question: String,
    },
    Indexed {
        documents: usize,
        unreadable: usize,
    },
    Searched {
        query: String,
        provider: String,
        hits: usize,
    },
    Read {
        url: String,
        title: String,
    },
    Unread {
        url: String,
        reason: String,
    },
    /// A worker has begun to read a page.
    Opened {
        worker: String,
        url: String,
    },
    /// The start of one of the best passages that a worker has come upon.
    Found {
        worker: String,
        url: String,
        quote: String,
    },
    /// A model is to write a section. Its heading has not been checked yet.
    Outlined {
        section: String,
        heading: String,
    },
    Drafted {
        heading: String,
        claims: usize,
    },
    /// A section has been checked and mended, and `claims` are what is left of it.
    Written {
        section: String,
        heading: String,
        claims: Vec<WrittenClaim>,
    },
    Checked {
        text: String,
        verdict: Verdict,
    },
    Rejected {
        text: String,
        reason: String,
    },
    /// The run's total so far.
    Spent {
        usage: Usage,
    },
    Warning {
        message: String,
    },
    /// The finished run was checked again.
    Verified {
        live: usize,
        not_live: usize,
    },
    /// What failed will be tried again, and the rest is kept.
    Retrying {
        attempt: u32,
        reason: String,
    },
    /// The sources that a person has added and excluded so far.
    Amended {
        added: Vec<String>,
        excluded: Vec<String>,
    },
    /// A person's or a program's remark.
    Note {
        author: String,
        text: String,
    },
}

/// A claim of a section whose report is not finished, so that it has no id yet.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct WrittenClaim {
    pub text: String,
    pub verdict: Verdict,
}

impl fmt::Display for EventKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Status { status } => write!(f, "status: {status}"),
            Self::Phase { phase } => write!(f, "phase: {phase}"),
            Self::Planned { questions } => write!(f, "planned: {}", questions.join("; ")),
            Self::Worker { worker: Worker { id, question, state, queries, finds, usage } } => {
                let (queries, finds, tokens) = (queries.len(), finds.len(), usage.tokens());
                write!(f, "worker {id} {state} ({queries} searched, {finds} read, {tokens} tokens): {question}")
            }
            Self::Recalled { run, question } => write!(f, "recalled run {run}: {question}"),
            Self::Indexed { documents, unreadable } => {
                write!(f, "indexed {}, {unreadable} unreadable", counted(*documents, "document"))
            }
            Self::Searched { query, provider, hits } => {
                write!(f, "searched {provider} for \"{query}\": {}", counted(*hits, "hit"))
            }
            Self::Read { url, .. } => write!(f, "read {url}"),
            Self::Unread { url, reason } => write!(f, "could not read {url}: {reason}"),
            Self::Opened { worker, url } => write!(f, "worker {worker} opened {url}"),
            Self::Found { worker, url, quote } => write!(f, "worker {worker} found in {url}: {quote}"),
            Self::Outlined { heading, .. } => write!(f, "outlined \"{heading}\""),
            Self::Drafted { heading, claims } => write!(f, "drafted \"{heading}\": {}", counted(*claims, "claim")),
            Self::Written { heading, claims, .. } => {
                write!(f, "wrote \"{heading}\": {}", counted(claims.len(), "claim"))
            }
            Self::Checked { text, verdict } => write!(f, "{verdict}: {text}"),
            Self::Rejected { text, reason } => write!(f, "rejected \"{text}\": {reason}"),
            Self::Spent { usage } => write!(f, "spent {} tokens in {} calls so far", usage.tokens(), usage.model_calls),
            Self::Warning { message } => write!(f, "warning: {message}"),
            Self::Verified { live, not_live } => write!(f, "checked again: {live} live, {not_live} not"),
            Self::Retrying { attempt, reason } => write!(f, "attempt {attempt}, since {reason}"),
            Self::Amended { added, excluded } => {
                write!(f, "sources: {} added, {} excluded", added.len(), excluded.len())
            }
            Self::Note { author, text } => write!(f, "note by {author}: {text}"),
        }
    }
}
