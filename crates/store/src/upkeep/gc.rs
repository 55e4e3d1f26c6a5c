//! Removing the blobs that no row mentions.

use std::time::Duration;

use jiff::Timestamp;
use researchx_core::{Error, ErrorCode, Result};
use schemars::JsonSchema;
use serde::Serialize;
use sqlx::Executor;

use super::rows::{Mentions, Moment};
use crate::Database;
use crate::database::failure;
use crate::database::migrations::{DATABASE_VERSION, tables};

#[derive(Debug, Clone, Copy)]
pub struct Sweep {
    /// A blob is put before the row that names it, so one that is younger than this stays.
    pub older_than: Duration,
    /// Empties the cache first, which frees the pages that only it still holds.
    pub with_cache: bool,
    /// Only counts.
    pub is_dry_run: bool,
    /// The caller vouches that no other database needs what is in the storage.
    pub is_forced: bool,
}

/// Counts of stored blobs. A snapshot has up to three: the original, its text and its outline.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Collected {
    pub removed: u64,
    pub removed_bytes: u64,
    pub kept: u64,
    pub kept_bytes: u64,
    /// Of those kept, the ones that nothing refers to, but that are too new to remove.
    pub too_new: u64,
}

impl Database {
    pub async fn collect_garbage(
        &self,
        Sweep { older_than, with_cache, is_dry_run, is_forced }: Sweep,
    ) -> Result<Collected> {
        let _sole = self.upkeep_lock().await?;
        if !is_forced && self.claim.is_contested(&*self.storage).await? {
            return Err(self.not_ours("another database has used"));
        }
        let put_by = Timestamp::now().checked_sub(older_than).unwrap_or(Timestamp::MIN);
        if with_cache && !is_dry_run {
            self.empty_cache().await?;
        }
        let (mut moment, mut mentions) = (Moment::of(self).await?, Mentions::default());
        for table in
            tables(DATABASE_VERSION).into_iter().filter(|&table| table != "cache" || !with_cache || !is_dry_run)
        {
            let note = |_: &[String], cells: Vec<_>| {
                mentions.note(table, &cells);
                Ok(())
            };
            moment.scan(table, note).await?;
        }
        drop(moment);
        let mut stored = Vec::new();
        for workspace in self.workspace_ids().await? {
            stored.push((self.storage.list(&workspace).await?, workspace));
        }
        let all = || stored.iter().flat_map(|(blobs, _)| blobs);
        if !is_forced && all().any(|blob| blob.put_at <= put_by) && !all().any(|blob| mentions.contains(&blob.digest)) {
            return Err(self.not_ours("this database refers to nothing in"));
        }
        if is_forced && !is_dry_run {
            self.claim.oust_others(&*self.storage).await?;
        }
        let mut collected = Collected::default();
        for (blobs, workspace) in stored {
            for blob in blobs {
                let is_garbage = !mentions.contains(&blob.digest);
                let is_due = is_garbage && blob.put_at <= put_by;
                if is_due && (is_dry_run || self.storage.remove(&workspace, &blob.digest, put_by).await?) {
                    collected.removed += 1;
                    collected.removed_bytes += blob.bytes;
                } else {
                    collected.kept += 1;
                    collected.kept_bytes += blob.bytes;
                    collected.too_new += u64::from(is_garbage);
                }
            }
        }
        Ok(collected)
    }

    fn not_ours(&self, sign: &str) -> Error {
        Error::new(
            ErrorCode::InvalidTransition,
            format!("{sign} the storage at {}, so nothing was removed", self.storage.place()),
            "Check `database.url` and `[storage]`. If no other database needs those snapshots, add --force.",
        )
    }

    /// A run under way may have taken a page from the cache and not yet have said so in its journal.
    async fn empty_cache(&self) -> Result<()> {
        if self.is_executing().await? {
            let message = "the cache cannot be emptied while a run is under way";
            return Err(Error::new(ErrorCode::InvalidTransition, message, "Wait for it to end, or leave the cache."));
        }
        self.pool.execute("DELETE FROM cache").await.map(drop).map_err(failure)
    }
}
