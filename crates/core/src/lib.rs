//! The domain types that every other crate speaks, and the one error type.
//!
//! Nothing here does I/O. The serialised form of [`Run`], [`Event`] and [`Error`] is the public JSON contract:
//! fields may be added, but never renamed or removed.

mod access;
mod dials;
mod digest;
mod document;
mod error;
mod event;
mod evidence;
mod names;
mod plan;
mod run;
mod source;
pub mod text;

pub use access::Role;
pub use dials::{
    Budget, CounterEvidence, Dials, Oversight, QualityFloor, Recency, ReportFormat, SourceClass, Verification,
};
pub use digest::Digest;
pub use document::{Block, BlockKind, Document, Format, Metadata};
pub use error::{Error, ErrorCode, Result};
pub use event::{Event, EventKind};
pub use evidence::{Citation, Claim, Disagreement, Finding, Rejected, Tally, Verdict};
pub use plan::{Plan, SubQuestion};
pub use run::{Outcome, Phase, Provenance, Run, RunId, RunSummary, Status, Usage, Writer};
pub use source::{Liveness, Quality, QualityLevel, Retraction, RetractionStatus, Source, SourceKind, Standing, Unread};
