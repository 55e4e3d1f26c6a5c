//! The actions, a file for each subject. Each must also be listed in [`descriptors`].

pub mod accounts;
mod audit;
mod audit_log;
mod browsing;
mod changes;
pub mod chats;
mod check;
pub mod comments;
pub mod comparisons;
mod control;
pub(crate) mod conversation;
mod create;
mod dials;
mod events;
mod export;
pub mod items;
pub mod knowledge;
pub mod library;
pub mod memory;
mod methods;
pub mod notes;
pub mod outside;
pub mod plan;
mod pool;
pub mod reader;
mod reading;
mod records;
pub mod reviews;
pub mod schedules;
mod screen;
mod search;
mod sequels;
pub mod setup;
pub mod shares;
mod sources;
pub mod tasks;
pub mod ticks;
pub mod tools;
pub mod trash;
pub mod uploads;
pub mod versions;
pub mod watches;
mod whereabouts;

pub use audit::{CreateAudit, GetManuscript, Manuscript};
pub use audit_log::{AuditLog, LogEntry, ReadAuditLog, ReadInstallationLog, Undo, Undone};
pub use browsing::{GetRun, GetStats, ListRuns, RunList, Stats, Typical, UpdateRun};
pub use changes::{ChangeEvent, ChangeEvents, FollowChanges};
pub use check::{BundleProof, CheckClaims, VerifyBundle, VerifyRun};
pub use control::{AnswerRun, ApproveRun, CancelRun, DeleteRun, PauseRun, ResumeRun};
pub use create::CreateRun;
pub use dials::DialChanges;
pub use events::{AddNote, EventList, ListEvents};
pub use export::{Export, ExportFormat, ExportList, ExportRun, GetExport, ListExports};
pub use methods::{GetMethod, ListMethods, Method, MethodDetail, MethodList, SuggestMethod, Suggestion};
pub use pool::PoolStudies;
pub use reading::{ExtractFile, Extracted, GetSnapshot};
pub use researchx_research::{Diff, Pair, PairVerdict};
pub use researchx_screen::{Converted, Decision, Estimate, Measure, Pooled, Stopping, StudyEffect, forest};
pub use researchx_store::{AuditRecord, Filed, Revised, RunMatch, Stored};
pub use screen::{ScreenRecords, ScreenedRecord, Screening};
pub use search::{AliasMatch, Matches, SearchAll, TextMatch};
pub use sequels::{AmendRun, ContinueRun, DiffRuns, OverruleRun, RepeatRun, RetryRun, ReviseRun};
pub use sources::{GetOriginal, GetPicture, GetSource, SourceText};
pub use trash::Gone;
pub use whereabouts::{Locate, Whereabouts};

use crate::Descriptor;
use crate::action::describe;

pub(crate) fn descriptors() -> Vec<Descriptor> {
    let own = vec![
        describe::<CreateRun>(),
        describe::<ListRuns>(),
        describe::<GetRun>(),
        describe::<UpdateRun>(),
        describe::<GetStats>(),
        describe::<ListEvents>(),
        describe::<AddNote>(),
        describe::<AnswerRun>(),
        describe::<ApproveRun>(),
        describe::<PauseRun>(),
        describe::<ResumeRun>(),
        describe::<CancelRun>(),
        describe::<DeleteRun>(),
        describe::<RetryRun>(),
        describe::<AmendRun>(),
        describe::<ContinueRun>(),
        describe::<ReviseRun>(),
        describe::<RepeatRun>(),
        describe::<OverruleRun>(),
        describe::<DiffRuns>(),
        describe::<VerifyRun>(),
        describe::<GetSource>(),
        describe::<GetOriginal>(),
        describe::<GetPicture>(),
        describe::<ExportRun>(),
        describe::<ListExports>(),
        describe::<GetExport>(),
        describe::<CreateAudit>(),
        describe::<GetManuscript>(),
        describe::<VerifyBundle>(),
        describe::<CheckClaims>(),
        describe::<GetSnapshot>(),
        describe::<ExtractFile>(),
        describe::<ScreenRecords>(),
        describe::<PoolStudies>(),
        describe::<SearchAll>(),
        describe::<Locate>(),
        describe::<ListMethods>(),
        describe::<GetMethod>(),
        describe::<SuggestMethod>(),
        describe::<FollowChanges>(),
        describe::<ReadAuditLog>(),
        describe::<ReadInstallationLog>(),
        describe::<Undo>(),
    ];
    let groups = [
        library::descriptors,
        memory::descriptors,
        tasks::descriptors,
        ticks::descriptors,
        versions::descriptors,
        comments::descriptors,
        shares::descriptors,
        chats::descriptors,
        tools::descriptors,
        outside::descriptors,
        items::descriptors,
        reader::descriptors,
        notes::descriptors,
        plan::descriptors,
        knowledge::descriptors,
        comparisons::descriptors,
        reviews::descriptors,
        schedules::descriptors,
        watches::descriptors,
        trash::descriptors,
        uploads::descriptors,
        accounts::descriptors,
        setup::descriptors,
    ];
    own.into_iter().chain(groups.into_iter().flat_map(|group| group())).collect()
}
