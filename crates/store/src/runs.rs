//! Runs, their journals and events: all that can be done without holding a run's [`Lease`](crate::Lease).

use jiff::Timestamp;
use researchx_core::{Error, Event, Result, Run, RunId, RunSummary, Status};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::Row;
use sqlx::any::AnyRow;

use crate::Workspace;
use crate::database::{decode, encode, failure};

/// What someone has asked of the process that executes a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Request {
    Pause,
    Cancel,
}

impl Request {
    fn as_str(self) -> &'static str {
        match self {
            Self::Pause => "pause",
            Self::Cancel => "cancel",
        }
    }
}

macro_rules! select_summaries {
    ($rest:literal) => {
        concat!("SELECT id, question, method, status, phase, outcome, usage, created_at, request FROM runs ", $rest)
    };
}

impl Workspace {
    /// Stores a new run with the `spec` from which the engine will execute it.
    pub async fn create_run(&self, run: &Run, spec: &impl Serialize, user: &str) -> Result<()> {
        let mut transaction = self.pool.begin().await.map_err(failure)?;
        sqlx::query(
            "INSERT INTO runs (id, workspace_id, created_by, created_at, question, method, status, phase, usage)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)",
        )
        .bind(run.id.as_str())
        .bind(&self.id)
        .bind(user)
        .bind(run.created_at.as_microsecond())
        .bind(&run.question)
        .bind(&run.method)
        .bind(run.status.as_str())
        .bind(run.phase.as_str())
        .bind(encode(&run.usage)?)
        .execute(&mut *transaction)
        .await
        .map_err(failure)?;
        sqlx::query("INSERT INTO run_bodies (run_id, workspace_id, spec) VALUES ($1, $2, $3)")
            .bind(run.id.as_str())
            .bind(&self.id)
            .bind(encode(spec)?)
            .execute(&mut *transaction)
            .await
            .map_err(failure)?;
        transaction.commit().await.map_err(failure)
    }

    /// The newest runs first.
    pub async fn runs(&self, limit: u32) -> Result<Vec<RunSummary>> {
        let query = sqlx::query(select_summaries!("WHERE workspace_id = $1 ORDER BY created_at DESC LIMIT $2"));
        let rows = query.bind(&self.id).bind(i64::from(limit)).fetch_all(&self.pool).await.map_err(failure)?;
        rows.iter().map(|row| self.summary(row)).collect()
    }

    pub async fn run(&self, id: &RunId) -> Result<RunSummary> {
        self.summary(&self.row(select_summaries!("WHERE workspace_id = $1 AND id = $2"), id).await?)
    }

    pub async fn spec<T: DeserializeOwned>(&self, id: &RunId) -> Result<T> {
        let row = self.row("SELECT spec FROM run_bodies WHERE workspace_id = $1 AND run_id = $2", id).await?;
        decode(&text(&row, "spec")?)
    }

    /// The whole run, once it has ended.
    pub async fn result(&self, id: &RunId) -> Result<Option<Run>> {
        let row = self.row("SELECT result FROM run_bodies WHERE workspace_id = $1 AND run_id = $2", id).await?;
        optional(&row, "result")?.as_deref().map(decode).transpose()
    }

    /// The journal, oldest entry first.
    pub async fn journal<T: DeserializeOwned>(&self, id: &RunId) -> Result<Vec<T>> {
        self.bodies("SELECT body FROM journal WHERE workspace_id = $1 AND run_id = $2 AND seq > $3 ORDER BY seq", id, 0)
            .await
    }

    /// The events numbered above `after`, oldest first.
    pub async fn events(&self, id: &RunId, after: u64) -> Result<Vec<Event>> {
        let sql = "SELECT body FROM events WHERE workspace_id = $1 AND run_id = $2 AND seq > $3 ORDER BY seq";
        self.bodies(sql, id, i64::try_from(after).unwrap_or(i64::MAX)).await
    }

    /// Leaves a request for whichever process executes the run. A cancel is never replaced by a pause.
    pub async fn request(&self, id: &RunId, request: Request) -> Result<()> {
        let sql =
            "UPDATE runs SET request = $3 WHERE workspace_id = $1 AND id = $2 AND COALESCE(request, '') <> 'cancel'";
        let query = sqlx::query(sql).bind(&self.id).bind(id.as_str()).bind(request.as_str());
        query.execute(&self.pool).await.map(drop).map_err(failure)
    }

    pub async fn requested(&self, id: &RunId) -> Result<Option<Request>> {
        request_in(&self.row("SELECT request FROM runs WHERE workspace_id = $1 AND id = $2", id).await?)
    }

    async fn row(&self, sql: &'static str, id: &RunId) -> Result<AnyRow> {
        let query = sqlx::query(sql).bind(&self.id).bind(id.as_str());
        query.fetch_optional(&self.pool).await.map_err(failure)?.ok_or_else(|| no_such_run(id))
    }

    async fn bodies<T: DeserializeOwned>(&self, sql: &'static str, id: &RunId, after: i64) -> Result<Vec<T>> {
        let query = sqlx::query_scalar(sql).bind(&self.id).bind(id.as_str()).bind(after);
        let bodies: Vec<String> = query.fetch_all(&self.pool).await.map_err(failure)?;
        bodies.iter().map(|body| decode(body)).collect()
    }

    fn summary(&self, row: &AnyRow) -> Result<RunSummary> {
        let id = RunId::try_from(text(row, "id")?)?;
        let status = match text(row, "status")?.parse::<Status>()? {
            status if !status.has_ended() && request_in(row)? == Some(Request::Cancel) => Status::Cancelling,
            // Its process was killed, so it stands still until someone resumes it.
            Status::Running if !self.is_leased(&id) => Status::Paused,
            status => status,
        };
        let created_at = row.try_get("created_at").map_err(failure)?;
        Ok(RunSummary {
            id,
            question: text(row, "question")?,
            method: text(row, "method")?,
            status,
            phase: text(row, "phase")?.parse()?,
            outcome: optional(row, "outcome")?.map(|outcome| outcome.parse()).transpose()?,
            created_at: Timestamp::from_microsecond(created_at).map_err(Error::internal)?,
            usage: decode(&text(row, "usage")?)?,
        })
    }
}

pub(crate) fn no_such_run(id: &RunId) -> Error {
    Error::not_found(format!("there is no run `{id}`"), "`researchx runs list` shows the ids.")
}

fn request_in(row: &AnyRow) -> Result<Option<Request>> {
    let stored = optional(row, "request")?;
    Ok([Request::Pause, Request::Cancel].into_iter().find(|request| Some(request.as_str()) == stored.as_deref()))
}

fn text(row: &AnyRow, column: &str) -> Result<String> {
    row.try_get(column).map_err(failure)
}

fn optional(row: &AnyRow, column: &str) -> Result<Option<String>> {
    row.try_get(column).map_err(failure)
}
