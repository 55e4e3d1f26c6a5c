//! What the things of a workspace are called, for lists that have only their ids.

use std::collections::HashSet;

use researchx_core::Result;
use serde_json::Value;

use crate::Workspace;
use crate::database::{decode, failure};

/// The fields of a task or a record that may name it, the best first.
const NAMING_FIELDS: [&str; 4] = ["title", "name", "question", "text"];

impl Workspace {
    /// That of a run, a task or a record of any kind. What is in the trash has none.
    pub async fn title_of(&self, id: &str) -> Result<Option<String>> {
        let run = sqlx::query_scalar("SELECT question FROM runs WHERE workspace_id = $1 AND id = $2");
        let question: Option<String> = run.bind(&self.id).bind(id).fetch_optional(&self.pool).await.map_err(failure)?;
        if question.is_some() {
            return Ok(question);
        }
        let other = sqlx::query_scalar(
            "SELECT body FROM tasks WHERE workspace_id = $1 AND id = $2
             UNION ALL SELECT body FROM records WHERE workspace_id = $1 AND id = $2",
        );
        let body: Option<String> = other.bind(&self.id).bind(id).fetch_optional(&self.pool).await.map_err(failure)?;
        let Some(body) = body else { return Ok(None) };
        let body: Value = decode(&body)?;
        Ok(NAMING_FIELDS.into_iter().find_map(|field| body[field].as_str()).map(String::from))
    }

    /// Those of the runs that are not in the trash.
    pub async fn run_ids(&self) -> Result<HashSet<String>> {
        let query = sqlx::query_scalar("SELECT id FROM runs WHERE workspace_id = $1").bind(&self.id);
        let ids: Vec<String> = query.fetch_all(&self.pool).await.map_err(failure)?;
        Ok(ids.into_iter().collect())
    }
}
