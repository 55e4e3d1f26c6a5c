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
mod filing;
mod language;
mod limits;
mod messages;
mod names;
mod paging;
mod plan;
pub mod report;
mod review;
mod run;
mod source;
mod table;
mod task;
pub mod text;
mod worker;

pub use access::{Member, Membership, Role, Scope, Token, User};
pub use dials::{
    Budget, CounterEvidence, Dials, Oversight, QualityFloor, Recency, ReportFormat, SourceClass, Verification,
};
pub use digest::Digest;
pub use document::{
    Block, BlockKind, Document, Format, Metadata, SourceTable, TABLE_BREAK, TableBlocks, is_amount, is_figure,
};
pub use error::{Error, ErrorCode, Result};
pub use event::{Event, EventKind, WrittenClaim};
pub use evidence::{Citation, Claim, ClaimEdit, Disagreement, FactRuling, Finding, Rejected, Tally, Verdict};
pub use filing::{Filing, Labels, Tick};
pub use language::Language;
pub use limits::{SharedLimits, Slot};
pub use messages::{Messages, Part as MessagePart};
pub use paging::{Cursor, Paging};
pub use plan::{Clarification, Need, NeedStatus, Plan, SubQuestion};
pub use review::{Decider, Fate, Flow, LoggedSearch, Proposal, Review, Screening};
pub use run::{Gist, Outcome, Phase, Provenance, Reuse, Run, RunId, RunOptions, RunSummary, Status, Usage, Writer};
pub use source::{Liveness, Quality, QualityLevel, Retraction, RetractionStatus, Source, SourceKind, Standing, Unread};
pub use table::{Cell, Table};
pub use task::{AttachedClaim, AttachedQuote, Attachment, Priority, Task, TaskStatus};
pub use worker::{Worker, WorkerState};
