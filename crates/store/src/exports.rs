//! The record of each export of a run. The file itself is a blob.

use jiff::Timestamp;
use researchx_core::{Cursor, Error, Paging, Result, RunId};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::database::{decode, encode, failure};
use crate::{Workspace, new_id, now};

/// A record, with who made it and when.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[schemars(rename = "Stored{T}")]
pub struct Stored<T> {
    pub id: String,
    pub owner: String,
    #[schemars(with = "String")]
    pub created_at: Timestamp,
    #[serde(flatten)]
    pub body: T,
}

macro_rules! select_exports {
    ($rest:literal) => {
        concat!(
            "SELECT exports.id, name, created_at, body FROM exports JOIN users ON users.id = created_by
             WHERE workspace_id = $1 AND run_id = $2 ",
            $rest
        )
    };
}

impl Workspace {
    /// Gives the record's id.
    pub async fn record_export(&self, run: &RunId, user: &str, body: &impl Serialize) -> Result<String> {
        let id = new_id();
        let query = sqlx::query(
            "INSERT INTO exports (id, run_id, workspace_id, created_by, created_at, body)
             VALUES ($1, $2, $3, $4, $5, $6)",
        );
        let query = query.bind(&id).bind(run.as_str()).bind(&self.id).bind(user).bind(now().as_microsecond());
        query.bind(encode(body)?).execute(&self.pool).await.map_err(failure)?;
        Ok(id)
    }

    pub async fn export<T: DeserializeOwned>(&self, run: &RunId, id: &str) -> Result<Stored<T>> {
        let query = sqlx::query_as(select_exports!("AND exports.id = $3")).bind(&self.id).bind(run.as_str()).bind(id);
        stored(query.fetch_optional(&self.pool).await.map_err(failure)?.ok_or_else(|| {
            Error::not_found(
                format!("run {run} has no export `{id}`"),
                format!("`researchx runs exports {run}` lists them."),
            )
        })?)
    }

    pub async fn exports<T: DeserializeOwned>(
        &self,
        run: &RunId,
        page: &Paging,
    ) -> Result<(Vec<Stored<T>>, Option<Cursor>)> {
        let query = sqlx::query_as(select_exports!(
            "AND (created_at, exports.id) < ($3, $4) ORDER BY created_at DESC, exports.id DESC LIMIT $5"
        ));
        let query = query.bind(&self.id).bind(run.as_str()).bind(page.before.at).bind(&page.before.id);
        let rows = query.bind(page.rows()).fetch_all(&self.pool).await.map_err(failure)?;
        let exports = rows.into_iter().map(stored).collect::<Result<_>>()?;
        Ok(page.cut(exports, |export| Cursor::new(export.created_at, &export.id)))
    }
}

fn stored<T: DeserializeOwned>((id, owner, at, body): (String, String, i64, String)) -> Result<Stored<T>> {
    Ok(Stored {
        id,
        owner,
        created_at: Timestamp::from_microsecond(at).map_err(Error::internal)?,
        body: decode(&body)?,
    })
}
