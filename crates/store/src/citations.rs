//! Which parts of which sources the reports of a workspace cite.

use std::ops::Range;

use researchx_core::{Digest, Result, Run};

use crate::database::{failure, indexable};
use crate::{Collection, Workspace};

/// One citation of a source.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Cited {
    /// The version of the source's text that `range` points into.
    pub snapshot: Digest,
    pub range: Range<usize>,
}

impl Workspace {
    /// Replaces the citations on record for a stored run. They go when the run is deleted.
    pub async fn save_citations(&self, run: &Run) -> Result<()> {
        let mut transaction = self.writer.begin().await.map_err(failure)?;
        let clear = sqlx::query("DELETE FROM citations WHERE workspace_id = $1 AND run_id = $2");
        clear.bind(&self.id).bind(run.id.as_str()).execute(&mut *transaction).await.map_err(failure)?;
        let cited: Vec<_> = run.citations().zip(1_i64..).collect();
        for (citation, seq) in cited {
            let Some(source) = run.source(&citation.source) else { continue };
            let query = sqlx::query(
                "INSERT INTO citations (run_id, workspace_id, seq, url, snapshot, start_byte, end_byte)
                 SELECT id, workspace_id, $3, $4, $5, $6, $7 FROM runs WHERE workspace_id = $1 AND id = $2",
            );
            let query = query.bind(&self.id).bind(run.id.as_str()).bind(seq).bind(&*indexable(&source.url));
            let query = query.bind(source.sha256.as_str()).bind(citation.start as i64).bind(citation.end as i64);
            query.execute(&mut *transaction).await.map_err(failure)?;
        }
        transaction.commit().await.map_err(failure)
    }

    pub async fn citations_of(&self, url: &str) -> Result<Vec<Cited>> {
        let sql = "SELECT snapshot, start_byte, end_byte FROM citations WHERE workspace_id = $1 AND url = $2";
        let rows: Vec<(String, i64, i64)> =
            sqlx::query_as(sql).bind(&self.id).bind(&*indexable(url)).fetch_all(&self.pool).await.map_err(failure)?;
        let cited = |(snapshot, start, end): (String, i64, i64)| {
            Ok(Cited { snapshot: snapshot.try_into()?, range: start as usize..end as usize })
        };
        rows.into_iter().map(cited).collect()
    }
}

impl Collection {
    /// How often its documents have been cited, in any version.
    pub async fn citations(&self) -> Result<usize> {
        let query = sqlx::query_scalar(
            "SELECT COUNT(*) FROM citations WHERE workspace_id = $1
             AND EXISTS (SELECT 1 FROM documents WHERE collection_id = $2 AND documents.url = citations.url)",
        );
        let query = query.bind(&self.workspace.id).bind(&self.id);
        query.fetch_one(&self.workspace.pool).await.map(|count: i64| count as usize).map_err(failure)
    }
}
