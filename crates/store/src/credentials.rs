//! Login sessions and API tokens, each known by the hash of its secret.

use jiff::Timestamp;
use researchx_core::{Digest, Result, Token};

use crate::Database;
use crate::database::{decode, encode, failure};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Credential {
    pub id: String,
    pub user: String,
    /// None for a session.
    pub token: Option<Token>,
}

impl Database {
    /// Also drops all that have expired.
    pub async fn issue(&self, credential: &Credential, hash: &Digest, expires_at: Option<Timestamp>) -> Result<()> {
        let prune = sqlx::query("DELETE FROM credentials WHERE expires_at < $1");
        prune.bind(Timestamp::now().as_microsecond()).execute(&self.pool).await.map_err(failure)?;
        sqlx::query("INSERT INTO credentials (id, user_id, hash, expires_at, token) VALUES ($1, $2, $3, $4, $5)")
            .bind(&credential.id)
            .bind(&credential.user)
            .bind(hash.as_str())
            .bind(expires_at.map_or(i64::MAX, Timestamp::as_microsecond))
            .bind(credential.token.as_ref().map(encode).transpose()?)
            .execute(&self.pool)
            .await
            .map(drop)
            .map_err(failure)
    }

    /// The credential whose secret has this hash, unless it has expired.
    pub async fn credential(&self, hash: &Digest) -> Result<Option<Credential>> {
        let query = sqlx::query_as("SELECT id, user_id, token FROM credentials WHERE hash = $1 AND expires_at > $2");
        let query = query.bind(hash.as_str()).bind(Timestamp::now().as_microsecond());
        let row: Option<(String, String, Option<String>)> = query.fetch_optional(&self.pool).await.map_err(failure)?;
        row.map(|(id, user, token)| Ok(Credential { id, user, token: token.as_deref().map(decode).transpose()? }))
            .transpose()
    }

    /// The user's tokens that have not expired, newest first.
    pub async fn tokens(&self, user: &str) -> Result<Vec<Token>> {
        let sql = "SELECT token FROM credentials WHERE user_id = $1 AND token IS NOT NULL AND expires_at > $2";
        let query = sqlx::query_scalar(sql).bind(user).bind(Timestamp::now().as_microsecond());
        let bodies: Vec<String> = query.fetch_all(&self.pool).await.map_err(failure)?;
        let mut tokens = bodies.iter().map(|body| decode(body)).collect::<Result<Vec<Token>>>()?;
        tokens.sort_by_key(|token| std::cmp::Reverse(token.created_at));
        Ok(tokens)
    }

    /// Whether the user had such a credential.
    pub async fn revoke(&self, user: &str, id: &str) -> Result<bool> {
        let query = sqlx::query("DELETE FROM credentials WHERE user_id = $1 AND id = $2").bind(user).bind(id);
        Ok(query.execute(&self.pool).await.map_err(failure)?.rows_affected() > 0)
    }

    /// Logs the user out everywhere, but for the session `kept`.
    pub async fn end_sessions(&self, user: &str, kept: Option<&str>) -> Result<()> {
        let query = sqlx::query("DELETE FROM credentials WHERE user_id = $1 AND token IS NULL AND id <> $2");
        query.bind(user).bind(kept.unwrap_or_default()).execute(&self.pool).await.map(drop).map_err(failure)
    }
}
