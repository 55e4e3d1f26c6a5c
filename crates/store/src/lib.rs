//! Everything that outlives a process: the database, the snapshot store and secrets.
//!
//! All research is reached through a [`Workspace`], and people and the queue through the [`Database`].
//! Several processes may share one data folder. Queries go through
//! sqlx's `Any` driver and keep to the SQL that SQLite and PostgreSQL share.

mod accounts;
mod audit_log;
mod cache;
mod citations;
mod collections;
mod credentials;
mod database;
mod documents;
mod exports;
mod lease;
mod listing;
mod locks;
mod memories;
mod queue;
mod records;
mod run_search;
mod runs;
mod secrets;
mod snapshots;
mod storage;
mod tasks;
mod workspace;

pub use accounts::{LOCAL_USER, UserChange};
pub use audit_log::{AuditRecord, Call};
pub use citations::Cited;
pub use collections::{Collection, Rule};
pub use credentials::Credential;
pub use database::{Database, new_id, now};
pub use documents::{By, Changed, FileChange, NewDocument, Totals};
pub use exports::Stored;
pub use lease::{Commit, Lease};
pub use listing::RunFilter;
pub use locks::Lock;
pub use memories::{Reach, StoredMemory};
pub use queue::Waiting;
pub use records::{Filed, Record, missing};
pub use run_search::RunMatch;
pub use runs::{Intake, Request, no_such_run};
pub use secrets::{EnvFile, EnvSecrets, Keyring, Layered, OpenBao, OpenBaoSettings, Secrets};
pub use snapshots::{Snapshot, SnapshotBatch};
pub use storage::{FolderStorage, Storage};
pub use tasks::TaskFilter;
pub use workspace::{PERSONAL, Workspace};
