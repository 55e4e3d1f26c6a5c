//! Who changed what, and when.

use jiff::Timestamp;
use researchx_core::{ErrorCode, Result};
use serde::{Deserialize, Serialize};

use crate::Workspace;
use crate::database::{decode, encode, failure};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AuditRecord {
    pub at: Timestamp,
    pub actor: String,
    pub action: String,
    pub input: serde_json::Value,
    /// Why the action was refused or failed.
    pub error: Option<ErrorCode>,
}

impl Workspace {
    pub async fn record(&self, record: &AuditRecord) -> Result<()> {
        let query = sqlx::query("INSERT INTO audit_log (workspace_id, at, body) VALUES ($1, $2, $3)");
        let query = query.bind(&self.id).bind(record.at.as_microsecond()).bind(encode(record)?);
        query.execute(&self.pool).await.map(drop).map_err(failure)
    }

    /// The newest records first.
    pub async fn audit_log(&self, limit: u32) -> Result<Vec<AuditRecord>> {
        let query = sqlx::query_scalar("SELECT body FROM audit_log WHERE workspace_id = $1 ORDER BY at DESC LIMIT $2");
        let bodies: Vec<String> =
            query.bind(&self.id).bind(i64::from(limit)).fetch_all(&self.pool).await.map_err(failure)?;
        bodies.iter().map(|body| decode(body)).collect()
    }
}
