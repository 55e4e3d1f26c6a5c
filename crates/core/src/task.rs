//! Something to be done because of what was found.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Citation, Claim, Digest, Run, RunId, Source, Verdict, named_enum};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Task {
    pub id: String,
    pub title: String,
    pub description: String,
    pub priority: Priority,
    pub status: TaskStatus,
    /// The name of the person who made it.
    pub owner: String,
    #[schemars(with = "String")]
    pub created_at: Timestamp,
    #[schemars(with = "String")]
    pub updated_at: Timestamp,
    /// It rises with each change.
    #[serde(default)]
    pub revision: u64,
    pub evidence: Vec<Attachment>,
}

named_enum! {
    #[derive(Default)]
    pub enum Priority {
        Low = "low",
        #[default]
        Medium = "medium",
        High = "high",
        Urgent = "urgent",
    }
}

named_enum! {
    pub enum TaskStatus {
        Open = "open",
        Closed = "closed",
    }
}

/// A copy of part of a report, which outlives its run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Attachment {
    pub run: RunId,
    pub question: String,
    /// The id of the finding, if the claims are those of one.
    pub finding: Option<String>,
    pub heading: String,
    pub claims: Vec<AttachedClaim>,
    /// The whole report as Markdown, if it was asked for.
    pub report: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AttachedClaim {
    pub id: String,
    pub text: String,
    pub verdict: Verdict,
    /// Why it has that verdict.
    #[serde(default)]
    pub reason: String,
    /// Whether the text is a source's own wording.
    #[serde(default)]
    pub verbatim: bool,
    pub quotes: Vec<AttachedQuote>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AttachedQuote {
    #[serde(flatten)]
    pub citation: Citation,
    pub title: String,
    pub url: String,
    /// Names the snapshot that the quote points into.
    pub sha256: Digest,
    /// Whether the source is one of the user's files, or in their library.
    #[serde(default)]
    pub is_own: bool,
    pub doi: Option<String>,
    pub pmid: Option<String>,
}

impl Run {
    /// A copy of one of its claims, which outlives it.
    pub fn attached(&self, claim: &Claim) -> AttachedClaim {
        let Claim { id, text, verdict, mut reason, citations, verbatim, edit, .. } = claim.clone();
        reason.extend(edit.map(|edit| format!(" ({})", self.messages().say("remark.edited", &[("name", &edit.by)]))));
        let quotes = citations.iter().filter_map(|citation| self.attached_quote(citation)).collect();
        AttachedClaim { id, text, verdict, reason, verbatim, quotes }
    }

    pub fn attached_quote(&self, citation: &Citation) -> Option<AttachedQuote> {
        let Source { title, url, sha256, metadata, .. } = self.source(&citation.source)?.clone();
        let (citation, is_own) = (citation.clone(), url.starts_with("file:"));
        Some(AttachedQuote { citation, title, url, sha256, is_own, doi: metadata.doi, pmid: metadata.pmid })
    }
}
