//! Everything that outlives a process: the database, the snapshot store and secrets.
//!
//! All data is reached through a [`Workspace`]. Several processes may share one data folder. Queries go through
//! sqlx's `Any` driver and keep to the SQL that SQLite and PostgreSQL share.

mod audit_log;
mod cache;
mod citations;
mod collections;
mod database;
mod documents;
mod lease;
mod memories;
mod runs;
mod secrets;
mod snapshots;
mod storage;
mod workspace;

pub use audit_log::AuditRecord;
pub use citations::Cited;
pub use collections::{Collection, Rule};
pub use documents::{By, Changed, FileChange, NewDocument, Totals};
pub use lease::{Commit, Lease};
pub use memories::{Reach, StoredMemory};
pub use runs::Request;
pub use secrets::{EnvFile, EnvSecrets, Keyring, Layered, OpenBao, OpenBaoSettings, Secrets};
pub use snapshots::{Snapshot, SnapshotBatch};
pub use storage::{FolderStorage, Storage};
pub use workspace::{LOCAL_USER, Workspace};
