//! The actions, a file for each subject. Each must also be listed in [`registry`](crate::registry).

mod audit;
mod check;
mod create;
mod export;
pub mod library;
pub mod memory;
mod methods;
mod reading;
mod runs;
mod screen;
mod sequels;
pub mod setup;

pub use audit::CreateAudit;
pub use check::{BundleProof, CheckClaims, VerifyBundle, VerifyRun};
pub use create::CreateRun;
pub use export::{Export, ExportFormat, ExportRun};
pub use methods::{GetMethod, ListMethods, Method, MethodDetail, MethodList, SuggestMethod, Suggestion};
pub use reading::{ExtractFile, Extracted, GetSnapshot};
pub use researchx_engine::{Diff, PairVerdict};
pub use runs::{
    AnswerRun, ApproveRun, CancelRun, DeleteRun, Deleted, EventList, GetRun, ListEvents, ListRuns, PauseRun, ResumeRun,
    RunList,
};
pub use screen::{ScreenRecords, ScreenedRecord, Screening};
pub use sequels::{ContinueRun, DiffRuns, OverruleRun, RepeatRun};
