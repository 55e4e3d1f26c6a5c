//! The default database: one file in the data folder.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use researchx_core::Result;
use sqlx::any::AnyPoolOptions;
use sqlx::{AnyPool, Executor};

use super::migrations::{self, DATABASE_VERSION};
use super::{Dialect, failure};
use crate::locks::{Locks, wait_for_file};
use crate::storage::Claim;

const LONGEST_QUEUE: Duration = Duration::from_secs(60);

pub(super) async fn open(home: &Path, locks: PathBuf) -> Result<(AnyPool, Claim, Locks)> {
    // SQLite does not wait its turn when it first switches to WAL, so processes take turns to open it.
    let _turn = wait_for_file(locks.join("migrations.lock")).await?;
    let pool = options().max_connections(4).connect(&url(home)).await.map_err(failure)?;
    let mut connection = pool.acquire().await.map_err(failure)?;
    let version = migrations::version(&mut connection).await?;
    connection.execute("PRAGMA journal_mode = WAL").await.map_err(failure)?;
    migrations::apply(&mut connection, Dialect::Sqlite, version..DATABASE_VERSION).await?;
    Ok((pool, Claim::of(&mut connection).await?, Locks::Files(locks)))
}

/// One connection, opened on first use, for which writers queue in order. SQLite's own waiting is by sleep and retry.
pub(super) fn writer(home: &Path) -> Result<AnyPool> {
    options().max_connections(1).acquire_timeout(LONGEST_QUEUE).connect_lazy(&url(home)).map_err(failure)
}

fn options() -> AnyPoolOptions {
    AnyPoolOptions::new().test_before_acquire(false).after_connect(|connection, _| {
        Box::pin(async { connection.execute("PRAGMA busy_timeout = 15000; PRAGMA foreign_keys = ON").await.map(drop) })
    })
}

fn url(home: &Path) -> String {
    let url = home.join("researchx.db").to_string_lossy().bytes().fold(String::from("sqlite:"), |mut url, byte| {
        let _ = write!(url, "%{byte:02x}");
        url
    });
    url + "?mode=rwc"
}
