//! The ticks that people have put on the claims of a run.

use jiff::Timestamp;
use researchx_core::{Error, Result, RunId, Tick};

use crate::database::failure;
use crate::{Workspace, now};

impl Workspace {
    /// Oldest first.
    pub async fn ticks(&self, run: &RunId) -> Result<Vec<Tick>> {
        let sql = "SELECT claim, user_id, name, at FROM ticks JOIN users ON users.id = user_id
                   WHERE workspace_id = $1 AND run_id = $2 ORDER BY at, claim, name";
        let rows: Vec<(String, String, String, i64)> =
            sqlx::query_as(sql).bind(&self.id).bind(run.as_str()).fetch_all(&self.pool).await.map_err(failure)?;
        let tick = |(claim, user, by, at): (String, String, String, i64)| {
            Ok(Tick { claim, user, by, at: Timestamp::from_microsecond(at).map_err(Error::internal)? })
        };
        rows.into_iter().map(tick).collect()
    }

    /// Removes and then adds ticks of `user`, all or none. A tick that is already there keeps its time.
    pub async fn change_ticks(&self, run: &RunId, user: &str, added: &[String], removed: &[String]) -> Result<()> {
        let mut transaction = self.pool.begin().await.map_err(failure)?;
        for claim in removed {
            let sql = "DELETE FROM ticks WHERE workspace_id = $1 AND run_id = $2 AND claim = $3 AND user_id = $4";
            let query = sqlx::query(sql).bind(&self.id).bind(run.as_str()).bind(claim).bind(user);
            query.execute(&mut *transaction).await.map_err(failure)?;
        }
        for claim in added {
            let sql = "INSERT INTO ticks (workspace_id, run_id, claim, user_id, at) VALUES ($1, $2, $3, $4, $5)
                       ON CONFLICT DO NOTHING";
            let query = sqlx::query(sql).bind(&self.id).bind(run.as_str()).bind(claim).bind(user);
            query.bind(now().as_microsecond()).execute(&mut *transaction).await.map_err(failure)?;
        }
        transaction.commit().await.map_err(failure)
    }

    /// Gives the new run `to` everyone's ticks on the run `from`, but for those on the claim `except`.
    pub async fn copy_ticks(&self, from: &RunId, to: &RunId, except: &str) -> Result<()> {
        let sql = "INSERT INTO ticks (workspace_id, run_id, claim, user_id, at)
                   SELECT workspace_id, $3, claim, user_id, at FROM ticks
                   WHERE workspace_id = $1 AND run_id = $2 AND claim <> $4";
        let query = sqlx::query(sql).bind(&self.id).bind(from.as_str()).bind(to.as_str()).bind(except);
        query.execute(&self.pool).await.map(drop).map_err(failure)
    }
}
