//! Checking that what is stored is whole.

use std::collections::{BTreeSet, HashMap, HashSet};

use futures::TryStreamExt;
use researchx_core::{Digest, ErrorCode, Result, Run};
use serde::Deserialize;
use serde_json::Value;

use super::rows::Moment;
use crate::database::{Dialect, decode, failure};
use crate::{Database, Snapshot};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Examination {
    pub runs: u64,
    pub blobs: u64,
    /// How many were found at their offsets. Only a deep examination looks.
    pub quotes: u64,
    pub problems: Vec<String>,
}

impl Database {
    /// Checks the database's structure, that no journal or log has a gap, and that each cited snapshot is there. A deep
    /// one also wants those of every journal and library, hashes every blob, and finds every quote.
    pub async fn examine(&self, is_deep: bool) -> Result<Examination> {
        let mut found = Examination::default();
        let mut moment = Moment::of(self).await?;
        if self.dialect() == Dialect::Sqlite {
            let sql = "SELECT quick_check FROM pragma_quick_check WHERE quick_check <> 'ok' UNION
                       SELECT 'a row of ' || \"table\" || ' has lost its row of ' || parent FROM pragma_foreign_key_check";
            found.problems = sqlx::query_scalar(sql).fetch_all(&mut *moment.0).await.map_err(failure)?;
        }
        gaps(&mut moment, &mut found).await?;
        let mut needed = needed(&mut moment, is_deep, &mut found.problems).await?;
        drop(moment);
        for id in self.workspace_ids().await? {
            let stored: HashSet<_> = self.storage.list(&id).await?.into_iter().map(|blob| blob.digest).collect();
            found.blobs += stored.len() as u64;
            let missing = needed.remove(&id).unwrap_or_default().into_iter().filter(|digest| !stored.contains(digest));
            found.problems.extend(missing.map(|digest| format!("snapshot {digest} is missing")));
            if is_deep {
                self.read_through(&id, &stored, &mut found).await?;
            }
        }
        Ok(found)
    }

    async fn read_through(&self, id: &str, stored: &HashSet<Digest>, found: &mut Examination) -> Result<()> {
        for digest in stored {
            if self.storage.get(id, digest).await?.is_some_and(|bytes| Digest::of(bytes) != *digest) {
                found.problems.push(format!("snapshot {digest} has changed since it was stored"));
            }
        }
        let ended = sqlx::query_scalar("SELECT id FROM runs WHERE workspace_id = $1 AND phase = 'done'").bind(id);
        for run in ended.fetch_all(&self.pool).await.map_err(failure)? {
            match self.workspace(id).result(&String::try_into(run)?).await {
                Ok(Some(run)) => self.find_quotes(id, &run, found).await?,
                Err(error) if error.code == ErrorCode::Internal => found.problems.push(error.message),
                Err(error) if error.code != ErrorCode::NotFound => return Err(error),
                _ => {}
            }
        }
        Ok(())
    }

    async fn find_quotes(&self, workspace: &str, run: &Run, found: &mut Examination) -> Result<()> {
        for source in run.cited_sources() {
            let text = self.storage.get(workspace, &source.sha256).await?.unwrap_or_default();
            for citation in run.citations().filter(|citation| citation.source == source.id) {
                if text.get(citation.start..citation.end) == Some(citation.quote.as_bytes()) {
                    found.quotes += 1;
                } else {
                    found.problems.push(format!("a quote of run {} is not in its snapshot", run.id));
                }
            }
        }
        Ok(())
    }
}

async fn gaps(moment: &mut Moment, found: &mut Examination) -> Result<()> {
    let runs = sqlx::query_scalar("SELECT COUNT(*) FROM runs").fetch_one(&mut *moment.0);
    found.runs = runs.await.map(i64::unsigned_abs).map_err(failure)?;
    let broken = sqlx::query_scalar(
        "SELECT id FROM runs WHERE entry_count <> (SELECT COUNT(*) FROM journal WHERE run_id = id)
             OR event_count <> (SELECT COUNT(*) FROM events WHERE run_id = id)
             OR NOT EXISTS (SELECT 1 FROM run_bodies WHERE run_id = id)",
    );
    let broken: Vec<String> = broken.fetch_all(&mut *moment.0).await.map_err(failure)?;
    found.problems.extend(broken.iter().map(|id| format!("part of run {id} is missing")));
    Ok(())
}

/// By workspace, the blobs that must be there.
pub(super) async fn needed(
    moment: &mut Moment,
    is_deep: bool,
    problems: &mut Vec<String>,
) -> Result<HashMap<String, BTreeSet<Digest>>> {
    let mut needed: HashMap<String, BTreeSet<Digest>> = HashMap::new();
    let cited = sqlx::query_as("SELECT DISTINCT workspace_id, snapshot FROM citations").fetch_all(&mut *moment.0);
    for (workspace, digest) in cited.await.map_err(failure)? {
        needed.entry(workspace).or_default().insert(String::try_into(digest)?);
    }
    if is_deep {
        let sql = "SELECT workspace_id, body FROM journal UNION ALL SELECT workspace_id, body FROM documents";
        let mut rows = sqlx::query_as::<_, (String, String)>(sql).fetch(&mut *moment.0);
        while let Some((workspace, body)) = rows.try_next().await.map_err(failure)? {
            match decode(&body) {
                Ok(value) => snapshots(&value, needed.entry(workspace).or_default()),
                Err(error) => problems.push(error.message),
            }
        }
    }
    Ok(needed)
}

fn snapshots(value: &Value, digests: &mut BTreeSet<Digest>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| snapshots(item, digests)),
        Value::Object(fields) => match Snapshot::deserialize(value) {
            Ok(Snapshot { text, raw, outline }) => digests.extend([text, raw, outline]),
            Err(_) => fields.values().for_each(|field| snapshots(field, digests)),
        },
        _ => {}
    }
}
