//! The runs of every workspace that wait for a server.

use std::fs::File;

use jiff::Timestamp;
use researchx_core::{Error, Result, RunId};

use crate::Database;
use crate::database::failure;

/// A run that a server could execute now.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Waiting {
    pub run: RunId,
    pub workspace: String,
    pub user: String,
}

impl Database {
    /// Oldest first: runs that are queued, due for a retry, or were cut off while running or cancelling.
    pub async fn waiting(&self) -> Result<Vec<Waiting>> {
        let query = sqlx::query_as(
            "SELECT id, workspace_id, created_by, status FROM runs
             WHERE status IN ('queued', 'running', 'retry_waiting', 'paused', 'awaiting_input', 'awaiting_approval')
                 AND detached = 1
                 AND (request = 'cancel' OR status = 'queued' OR (status = 'running' AND request IS NULL)
                     OR retry_at <= $1)
             ORDER BY created_at, id",
        );
        let rows: Vec<(String, String, String, String)> =
            query.bind(Timestamp::now().as_microsecond()).fetch_all(&self.pool).await.map_err(failure)?;
        let mut waiting = Vec::new();
        for (id, workspace, user, status) in rows {
            let run = id.try_into()?;
            if status != "running" || !self.workspace(&workspace).is_leased(&run) {
                waiting.push(Waiting { run, workspace, user });
            }
        }
        Ok(waiting)
    }

    /// How many of the user's runs are queued for a server.
    pub async fn queued_by(&self, user: &str) -> Result<u64> {
        let sql = "SELECT COUNT(*) FROM runs WHERE status = 'queued' AND detached = 1 AND created_by = $1";
        let count: i64 = sqlx::query_scalar(sql).bind(user).fetch_one(&self.pool).await.map_err(failure)?;
        Ok(count.unsigned_abs())
    }

    /// How many runs of all workspaces are stored with each status.
    pub async fn run_counts(&self) -> Result<Vec<(String, i64)>> {
        let query = sqlx::query_as("SELECT status, COUNT(*) FROM runs GROUP BY status");
        query.fetch_all(&self.pool).await.map_err(failure)
    }

    /// Shows other processes that a server is running, for as long as the file is held.
    pub fn announce_server(&self) -> Result<File> {
        let path = self.locks.join("server.lock");
        let lock = File::create(&path).and_then(|file| file.lock_shared().map(|()| file));
        lock.map_err(|cause| Error::io("lock", &path, &cause))
    }

    pub fn has_server(&self) -> bool {
        File::open(self.locks.join("server.lock")).is_ok_and(|lock| lock.try_lock().is_err())
    }
}
