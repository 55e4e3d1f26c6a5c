//! Values that are worth keeping between runs but can always be made again.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use researchx_core::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Workspace;
use crate::database::{decode, encode, failure, indexable};

const KEPT_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);

impl Workspace {
    /// The value stored under `key`. One of another shape, left by another version, counts as absent.
    pub async fn cached<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        let query = sqlx::query_scalar("SELECT body FROM cache WHERE workspace_id = $1 AND key = $2");
        let body: Option<String> =
            query.bind(&self.id).bind(&*indexable(key)).fetch_optional(&self.pool).await.map_err(failure)?;
        Ok(body.and_then(|body| decode(&body).ok()))
    }

    /// Stores values under their keys in one transaction, and drops all that are more than 30 days old.
    pub async fn cache<T: Serialize>(&self, values: &[(String, T)]) -> Result<()> {
        let now = Timestamp::now();
        let prune = sqlx::query("DELETE FROM cache WHERE stored_at < $1").bind((now - KEPT_FOR).as_microsecond());
        prune.execute(&self.writer).await.map_err(failure)?;
        // Transactions that write in the same order cannot deadlock.
        let values: BTreeMap<_, _> = values.iter().map(|(key, value)| (indexable(key), value)).collect();
        let mut transaction = self.writer.begin().await.map_err(failure)?;
        for (key, value) in values {
            sqlx::query(
                "INSERT INTO cache (workspace_id, key, stored_at, body) VALUES ($1, $2, $3, $4)
                 ON CONFLICT (workspace_id, key) DO UPDATE SET stored_at = excluded.stored_at, body = excluded.body",
            )
            .bind(&self.id)
            .bind(&*key)
            .bind(now.as_microsecond())
            .bind(encode(value)?)
            .execute(&mut *transaction)
            .await
            .map_err(failure)?;
        }
        transaction.commit().await.map_err(failure)
    }
}
