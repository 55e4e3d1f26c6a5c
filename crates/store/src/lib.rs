//! Everything that outlives a process: the database, the snapshot store and secrets.
//!
//! All data is reached through a [`Workspace`]. Several processes may share one data folder. Queries go through
//! sqlx's `Any` driver and keep to the SQL that SQLite and PostgreSQL share.

mod audit_log;
mod cache;
mod database;
mod lease;
mod runs;
mod secrets;
mod snapshots;
mod storage;
mod workspace;

pub use audit_log::AuditRecord;
pub use lease::{Commit, Lease};
pub use runs::Request;
pub use secrets::{EnvSecrets, Secrets};
pub use snapshots::Snapshot;
pub use storage::{FolderStorage, Storage};
pub use workspace::{LOCAL_USER, Workspace};
