//! Where runs stand, one or many, without their journals or reports.

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;
use researchx_core::{Cursor, Error, Filing, Labels, Paging, Result, RunId, RunSummary, Status};
use sqlx::Row;
use sqlx::any::AnyRow;

use crate::database::{decode, failure};
use crate::run_search::{Patterns, has_words, may_have_words};
use crate::runs::{no_such_run, optional, request_in, text};
use crate::{Request, Workspace};

/// Which runs to list. Whatever is empty lets all through.
#[derive(Debug, Clone, Default)]
pub struct RunFilter {
    pub statuses: Vec<Status>,
    pub tag: String,
    pub method: String,
    /// Words of the question, topic or tags, or of one claim.
    pub text: String,
    pub archived: bool,
    /// Lets runs through whether or not they are archived.
    pub with_archived: bool,
}

macro_rules! select_summaries {
    ($($rest:expr),+) => {
        concat!(
            "SELECT runs.id, question, method, status, phase, outcome, usage, created_at, request, elapsed_ms, gist,
                 labels, detached, attempt, root, retry_at, name, fence
             FROM runs JOIN users ON users.id = created_by WHERE workspace_id = $1 ",
            $($rest),+
        )
    };
}

impl Workspace {
    pub async fn run(&self, id: &RunId) -> Result<RunSummary> {
        let row = self.row(select_summaries!("AND runs.id = $2"), id).await?;
        self.summaries(vec![row]).await?.pop().ok_or_else(|| no_such_run(id))
    }

    pub async fn runs(&self, filter: &RunFilter, page: &Paging) -> Result<(Vec<RunSummary>, Option<Cursor>)> {
        // A run that has not ended may show another status than the stored one, so those are sifted here.
        let wants_open = filter.statuses.iter().any(|status| !status.has_ended());
        let is_wanted = |status: &Status| filter.statuses.is_empty() || filter.statuses.contains(status);
        let stored = Status::ALL.iter().filter(|status| is_wanted(status) || (wants_open && !status.has_ended()));
        let stored: String = stored.flat_map(|status| [",", status.as_str(), ","]).collect();
        let patterns = Patterns::of(&filter.text)?;
        let (mut runs, mut before) = (Vec::new(), page.before.clone());
        loop {
            let query = sqlx::query(select_summaries!(
                "AND (archived = $18 OR $26 = 1) AND (created_at, runs.id) < ($19, $20)
                 AND $21 LIKE '%,' || status || ',%' AND ($22 = '' OR method = $22)
                 AND ($23 = '' OR EXISTS (SELECT 1 FROM run_tags WHERE run_id = runs.id AND tag = $23))
                 AND ($24 = '' OR ",
                may_have_words!(),
                " AND EXISTS (SELECT 1 FROM run_texts WHERE run_id = runs.id AND ",
                has_words!(),
                ")) ORDER BY created_at DESC, runs.id DESC LIMIT $25"
            ));
            let query = patterns.bound(query.bind(&self.id)).bind(i64::from(filter.archived));
            let query = query.bind(before.at).bind(before.id).bind(&stored).bind(&filter.method);
            let query = query.bind(Labels::tag(&filter.tag)).bind(filter.text.trim()).bind(page.rows());
            let rows = query.bind(i64::from(filter.with_archived)).fetch_all(&self.pool).await.map_err(failure)?;
            let read = self.summaries(rows).await?;
            let last = read.last().filter(|_| read.len() > page.limit).map(cursor);
            runs.extend(read.into_iter().filter(|run| is_wanted(&run.status)));
            match last {
                Some(last) if runs.len() <= page.limit => before = last,
                _ => return Ok(page.cut(runs, cursor)),
            }
        }
    }

    /// How many runs have each status, leaving out those that are archived.
    pub async fn run_counts(&self) -> Result<BTreeMap<Status, u64>> {
        let mut counts: BTreeMap<Status, u64> = Status::ALL.iter().map(|&status| (status, 0)).collect();
        let sql = "SELECT status, COUNT(*) FROM runs WHERE workspace_id = $1 AND archived = 0 GROUP BY status";
        let stored: Vec<(String, i64)> =
            sqlx::query_as(sql).bind(&self.id).fetch_all(&self.pool).await.map_err(failure)?;
        for (status, count) in stored {
            counts.extend(Some(status.parse::<Status>()?).filter(|it| it.has_ended()).zip(Some(count.unsigned_abs())));
        }
        let open = sqlx::query(select_summaries!("AND archived = 0 AND phase <> 'done'")).bind(&self.id);
        for run in self.summaries(open.fetch_all(&self.pool).await.map_err(failure)?).await? {
            *counts.entry(run.status).or_default() += 1;
        }
        Ok(counts)
    }

    /// When each run was started, by its id.
    pub async fn run_dates(&self) -> Result<HashMap<String, Timestamp>> {
        let sql = "SELECT id, created_at FROM runs WHERE workspace_id = $1";
        let rows: Vec<(String, i64)> =
            sqlx::query_as(sql).bind(&self.id).fetch_all(&self.pool).await.map_err(failure)?;
        Ok(rows.into_iter().map(|(id, at)| (id, Timestamp::from_microsecond(at).unwrap_or_default())).collect())
    }

    /// The latest retry in the chain that starts at `root`.
    pub async fn last_retry(&self, root: &RunId) -> Result<Option<RunId>> {
        let sql = "SELECT id FROM runs WHERE workspace_id = $1 AND root = $2 ORDER BY attempt DESC LIMIT 1";
        let query = sqlx::query_scalar(sql).bind(&self.id).bind(root.as_str());
        let id: Option<String> = query.fetch_optional(&self.pool).await.map_err(failure)?;
        id.map(RunId::try_from).transpose()
    }

    async fn summaries(&self, rows: Vec<AnyRow>) -> Result<Vec<RunSummary>> {
        let is_running = |row: &AnyRow| text(row, "status").is_ok_and(|status| status == Status::Running.as_str());
        let running = rows.iter().filter(|row| is_running(row)).map(|row| text(row, "id"));
        let leased = self.locks.leased(running.collect::<Result<_>>()?).await?;
        let mut summaries = Vec::new();
        for mut row in rows {
            let (id, mut is_leased) = (text(&row, "id")?, true);
            // Its process may have ended it and let go since the row was read, or another may have taken it up.
            if is_running(&row) && !leased.contains(&id) {
                let query = sqlx::query(select_summaries!("AND runs.id = $2")).bind(&self.id).bind(&id);
                if let Some(again) = query.fetch_optional(&self.pool).await.map_err(failure)? {
                    let fence = |row: &AnyRow| row.try_get::<i64, _>("fence").ok();
                    (is_leased, row) = (fence(&again) != fence(&row), again);
                }
            }
            summaries.push(self.summary(&row, is_leased)?);
        }
        Ok(summaries)
    }

    fn summary(&self, row: &AnyRow, is_leased: bool) -> Result<RunSummary> {
        let number = |column| row.try_get::<i64, _>(column).map_err(failure);
        let time = |microseconds| Timestamp::from_microsecond(microseconds).map_err(Error::internal);
        let (id, request, detached) = (RunId::try_from(text(row, "id")?)?, request_in(row)?, number("detached")? != 0);
        let status = match text(row, "status")?.parse::<Status>()? {
            status if !status.has_ended() && request == Some(Request::Cancel) => Status::Cancelling,
            // Its process was killed, so it stands still until the queue or a person resumes it.
            Status::Running if !is_leased => {
                if detached && request.is_none() {
                    Status::Queued
                } else {
                    Status::Paused
                }
            }
            status => status,
        };
        Ok(RunSummary {
            id,
            question: text(row, "question")?,
            method: text(row, "method")?,
            status,
            phase: text(row, "phase")?.parse()?,
            outcome: optional(row, "outcome")?.map(|outcome| outcome.parse()).transpose()?,
            created_at: time(number("created_at")?)?,
            usage: decode(&text(row, "usage")?)?,
            filing: Filing {
                workspace: self.id.clone(),
                owner: text(row, "name")?,
                labels: decode(&text(row, "labels")?)?,
                detached,
                attempt: number("attempt")?.try_into().map_err(Error::internal)?,
                root: optional(row, "root")?.map(RunId::try_from).transpose()?,
                retry_at: row.try_get::<Option<i64>, _>("retry_at").map_err(failure)?.map(time).transpose()?,
                elapsed_ms: number("elapsed_ms")?.unsigned_abs(),
            },
            gist: decode(&text(row, "gist")?)?,
        })
    }
}

fn cursor(run: &RunSummary) -> Cursor {
    Cursor::new(run.created_at, run.id.as_str())
}
