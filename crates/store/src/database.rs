//! Opening and migrating the database, and turning its failures into errors that a user can act on.

use std::fmt::Write;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use researchx_core::{Error, ErrorCode, Result, RunId};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::any::AnyPoolOptions;
use sqlx::{AnyPool, Executor};

use crate::{FolderStorage, Storage, Workspace};

/// Applied in order; a database's version is the number applied. A released migration is never edited.
const MIGRATIONS: &[&str] = &[
    include_str!("../migrations/0001_runs.sql"),
    include_str!("../migrations/0002_library.sql"),
    include_str!("../migrations/0003_server.sql"),
    include_str!("../migrations/0004_records.sql"),
];

/// The whole data folder: its people, its queue, and the way to each [`Workspace`]. Clones share a connection pool.
#[derive(Debug, Clone)]
pub struct Database {
    pub(crate) pool: AnyPool,
    pub(crate) storage: Arc<dyn Storage>,
    pub(crate) locks: PathBuf,
}

impl Database {
    /// Opens the data folder `home`, creating it if need be.
    pub async fn open(home: &Path) -> Result<Self> {
        let locks = home.join("locks");
        create_private_folder(&locks).map_err(|cause| Error::io("create the data folder", home, &cause))?;
        // SQLite does not wait its turn when it first switches to WAL, so processes take turns to open it.
        let path = locks.join("migrations.lock");
        let turn = tokio::task::spawn_blocking(move || {
            let file = File::create(&path).and_then(|file| file.lock().map(|()| file));
            file.map_err(|cause| Error::io("lock", &path, &cause))
        });
        let _turn = turn.await.map_err(Error::internal)??;
        let pool = connect(&home.join("researchx.db")).await?;
        Ok(Self { pool, storage: Arc::new(FolderStorage::new(home.join("snapshots"))), locks })
    }

    pub fn workspace(&self, id: &str) -> Workspace {
        let Self { pool, storage, locks } = self.clone();
        Workspace { id: id.into(), pool, storage, locks }
    }

    /// Fails unless the database answers.
    pub async fn ping(&self) -> Result<()> {
        self.pool.execute("SELECT 1 FROM migrations").await.map(drop).map_err(failure)
    }
}

/// The folder holds copies of the user's documents, so nobody else may read it.
fn create_private_folder(path: &Path) -> std::io::Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Opens the SQLite file at `path` and brings it up to date. The caller keeps other processes from doing the same.
async fn connect(path: &Path) -> Result<AnyPool> {
    sqlx::any::install_default_drivers();
    let url = path.to_string_lossy().bytes().fold(String::from("sqlite:"), |mut url, byte| {
        let _ = write!(url, "%{byte:02x}");
        url
    });
    let pool = AnyPoolOptions::new()
        .max_connections(4)
        .test_before_acquire(false)
        .after_connect(|connection, _| {
            Box::pin(async {
                connection.execute("PRAGMA busy_timeout = 15000; PRAGMA foreign_keys = ON").await.map(drop)
            })
        })
        .connect(&format!("{url}?mode=rwc"))
        .await
        .map_err(failure)?;
    migrate(&pool).await?;
    Ok(pool)
}

async fn migrate(pool: &AnyPool) -> Result<()> {
    pool.execute("CREATE TABLE IF NOT EXISTS migrations (version BIGINT PRIMARY KEY)").await.map_err(failure)?;
    let applied: Vec<i64> =
        sqlx::query_scalar("SELECT version FROM migrations").fetch_all(pool).await.map_err(failure)?;
    if applied.len() > MIGRATIONS.len() {
        let (found, known) = (applied.len(), MIGRATIONS.len());
        let message = format!("the database is of version {found}, and this ResearchX knows versions up to {known}");
        return Err(Error::invalid(message, "Upgrade ResearchX. The database has not been changed."));
    }
    pool.execute("PRAGMA journal_mode = WAL").await.map_err(failure)?;
    for (migration, version) in MIGRATIONS.iter().zip(1_i64..).skip(applied.len()) {
        let mut transaction = pool.begin().await.map_err(failure)?;
        transaction.execute(*migration).await.map_err(failure)?;
        let record = sqlx::query("INSERT INTO migrations (version) VALUES ($1)").bind(version);
        record.execute(&mut *transaction).await.map_err(failure)?;
        transaction.commit().await.map_err(failure)?;
    }
    Ok(())
}

pub(crate) fn failure(cause: sqlx::Error) -> Error {
    let database = cause.as_database_error();
    let code = database.and_then(|error| error.code()?.parse::<u32>().ok());
    // The low byte of an extended SQLite result code is its primary code.
    let (code, hint) = match code.map(|code| code & 0xff) {
        Some(5 | 6) => (ErrorCode::ProviderTimeout, "Close the other program that has it locked, then try again."),
        Some(3 | 8 | 14) => (ErrorCode::Forbidden, "Check the permissions of the data folder (RESEARCHX_HOME)."),
        Some(13) => (ErrorCode::LimitExceeded, "Free some disk space, then try again. Committed work is kept."),
        Some(11 | 26) => (ErrorCode::Internal, "Restore researchx.db from a backup, or move it away to start afresh."),
        _ => (ErrorCode::Internal, "Check the disk that holds the data folder, then try again."),
    };
    let cause = database.map_or_else(|| cause.to_string(), |error| error.message().to_owned());
    Error::new(code, format!("the database failed: {cause}"), hint)
}

/// Whether a statement failed because a unique value was taken.
pub(crate) fn is_taken(cause: &sqlx::Error) -> bool {
    cause.as_database_error().is_some_and(sqlx::error::DatabaseError::is_unique_violation)
}

/// An id for a new row, in lower-case letters and digits.
pub fn new_id() -> String {
    let [first, second] = [(); 2].map(|()| RunId::from_random(fastrand::u64(..)));
    format!("{first}{}", &second.as_str()[..4])
}

/// The present, as exactly as the database keeps it.
pub fn now() -> Timestamp {
    Timestamp::now().round(jiff::Unit::Microsecond).unwrap_or_default()
}

pub(crate) fn encode(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(Error::internal)
}

pub(crate) fn decode<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(|cause| {
        let hint = "A newer ResearchX may have written it: upgrade. Otherwise the data folder is damaged.";
        Error::new(ErrorCode::Internal, format!("a stored record cannot be read: {cause}"), hint)
    })
}
