//! A source that a run read, and what is known of its standing.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::named_enum;
use crate::{Digest, Format, Metadata};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Source {
    /// `s1`, `s2` and so on, by rank.
    pub id: String,
    /// `http`, `https` or, for the user's own documents, `file`.
    pub url: String,
    pub title: String,
    /// Names the snapshot: the extracted text that citations point into.
    pub sha256: Digest,
    /// Names the bytes from which that text was extracted.
    pub raw_sha256: Digest,
    pub format: Format,
    #[schemars(with = "String")]
    pub retrieved_at: Timestamp,
    #[serde(flatten)]
    pub metadata: Metadata,
    #[serde(flatten)]
    pub standing: Standing,
    /// The source of which this is a near copy. The two count as one.
    pub duplicate_of: Option<String>,
    /// The paper's full text could not be had, so the snapshot is its abstract.
    #[serde(default)]
    pub abstract_only: bool,
}

impl Source {
    /// The address of the image that stands for a web page. A file of the user's own never causes a request.
    pub fn picture(&self) -> Option<&str> {
        self.metadata.image.as_deref().filter(|_| !self.url.starts_with("file:"))
    }
}

/// How far a source can be relied on, as last checked.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Standing {
    pub liveness: Liveness,
    /// Why the source is not `live`.
    pub liveness_reason: Option<String>,
    pub archive_url: Option<String>,
    pub retraction: Retraction,
    pub quality: Quality,
}

named_enum! {
    #[derive(Default)]
    pub enum Liveness {
        Live = "live",
        /// A quote is gone from the page, or only an archive has the page.
        Stale = "stale",
        Dead = "dead",
        /// Blocked or timed out.
        #[default]
        Unknown = "unknown",
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Retraction {
    pub status: RetractionStatus,
    /// Who says so, or why nobody could be asked.
    pub detail: Option<String>,
}

named_enum! {
    #[derive(Default)]
    pub enum RetractionStatus {
        /// The source has no DOI or PMID, look-ups are off, or no service answered.
        #[default]
        Unchecked = "unchecked",
        Clear = "clear",
        Corrected = "corrected",
        /// The publisher has issued an expression of concern.
        Concern = "concern",
        Retracted = "retracted",
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Quality {
    pub kind: SourceKind,
    pub level: QualityLevel,
    pub reasons: Vec<String>,
}

named_enum! {
    #[derive(Default)]
    pub enum SourceKind {
        Journal = "journal",
        Preprint = "preprint",
        /// Governments, standards bodies and universities.
        Institution = "institution",
        Documentation = "documentation",
        Reference = "reference",
        News = "news",
        Blog = "blog",
        Forum = "forum",
        /// One of the user's own files.
        Document = "document",
        #[default]
        Web = "web",
    }
}

named_enum! {
    #[derive(Default)]
    pub enum QualityLevel {
        Low = "low",
        /// Nothing speaks for or against it.
        #[default]
        Unrated = "unrated",
        Medium = "medium",
        High = "high",
    }
}

/// A page or file that was wanted but could not be read.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Unread {
    pub url: String,
    pub reason: String,
    /// `dead` when the page is gone, otherwise `unknown`.
    pub liveness: Liveness,
}

impl Unread {
    pub fn new(url: impl Into<String>, reason: impl Into<String>) -> Self {
        Self { url: url.into(), reason: reason.into(), liveness: Liveness::Unknown }
    }
}
