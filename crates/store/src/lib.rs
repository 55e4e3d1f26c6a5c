//! Everything that outlives a process: the database, the snapshot store and secrets.
//!
//! All research is reached through a [`Workspace`], and people and the queue through the [`Database`].
//! Several processes may share one installation. Queries go through sqlx's `Any` driver and keep to the SQL that
//! SQLite and PostgreSQL share.

mod accounts;
mod allowances;
mod audit_log;
mod cache;
mod citations;
mod collections;
mod credentials;
mod database;
pub mod disk;
mod documents;
mod exports;
mod identities;
mod lease;
mod limits;
mod listing;
mod locks;
mod memories;
mod orphans;
mod query_words;
mod queue;
mod records;
mod revisions;
mod run_search;
mod runs;
mod secrets;
mod snapshots;
mod storage;
mod tasks;
mod ticks;
mod titles;
mod trash;
mod upkeep;
mod workspace;

pub use accounts::{LOCAL_USER, UserChange};
pub use allowances::{Allowance, AllowanceChange, Spending};
pub use audit_log::{AuditRecord, Call};
pub use citations::Cited;
pub use collections::{Collection, Rule};
pub use credentials::Credential;
pub use database::migrations::DATABASE_VERSION;
pub use database::{Database, DatabaseSettings, PostgresUrl, new_id, now};
pub use documents::{By, Changed, FileChange, NewDocument, Totals};
pub use exports::Stored;
pub use identities::{LoginEmail, LoginIdentity};
pub use lease::{Commit, Lease};
pub use listing::RunFilter;
pub use locks::{Lock, wait_for_file};
pub use memories::{Reach, StoredMemory};
pub use query_words::{QueryWords, with_numbers_respelled};
pub use queue::Waiting;
pub use records::{Filed, Record, companion_id, missing};
pub use revisions::{Editable, Expected, Revisable, Revised};
pub use run_search::RunMatch;
pub use runs::{Intake, Request, no_such_run};
pub use secrets::{EnvFile, EnvSecrets, Keyring, Layered, OpenBao, OpenBaoSettings, Secrets};
pub use snapshots::{Snapshot, SnapshotBatch};
pub use storage::{Blob, FolderStorage, GitSettings, Ledger, S3Settings, Storage, StorageKind, StorageSettings};
pub use tasks::TaskFilter;
pub use trash::{Content, Deletion, NewDeletion, TRASH_KEPT_FOR, not_in_trash};
pub use upkeep::{Collected, Collector, Contents, Examination, Sweep};
pub use workspace::{PERSONAL, Workspace};
