//! Providers' limits, kept by all the processes that share a database.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use async_trait::async_trait;
use jiff::Timestamp;
use researchx_core::{Digest, Result, SharedLimits, Slot};
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, sleep, sleep_until};

use crate::database::{Dialect, decode, encode, failure};
use crate::locks::Mode;
use crate::{Database, Lock};

const POLL: Duration = Duration::from_millis(20);

#[derive(Debug)]
struct DatabaseLimits {
    database: Database,
    /// For each provider, this process's callers in order of arrival, and when the next may step forward.
    lines: Mutex<HashMap<String, Arc<tokio::sync::Mutex<Instant>>>>,
}

/// In microseconds since 1970.
#[derive(Default, Serialize, Deserialize)]
struct Pace {
    /// Newest first.
    started: VecDeque<i64>,
    rests_until: i64,
}

impl Database {
    /// None beside SQLite, where one server does the work and keeps the limits itself.
    pub fn shared_limits(&self) -> Option<Arc<dyn SharedLimits>> {
        let limits = DatabaseLimits { database: self.clone(), lines: Mutex::default() };
        (self.dialect() == Dialect::Postgres).then(|| Arc::new(limits) as _)
    }
}

#[async_trait]
impl SharedLimits for DatabaseLimits {
    async fn slot(&self, provider: &str, concurrency: usize) -> Result<Slot> {
        let name = Digest::of(provider).short().to_owned();
        let line = {
            let mut lines = self.lines.lock().unwrap_or_else(PoisonError::into_inner);
            Arc::clone(lines.entry(name.clone()).or_insert_with(|| Arc::new(Instant::now().into())))
        };
        let mut not_before = line.lock().await;
        sleep_until(*not_before).await;
        // Only whoever is at the front may take a slot, so a process cannot keep one by handing it to itself.
        let (_front, _) = self.first_free(&[format!("front-{name}")]).await?;
        let slots: Vec<_> = (0..concurrency).map(|place| format!("slot-{name}-{place}")).collect();
        let (slot, has_waited) = self.first_free(&slots).await?;
        if has_waited {
            *not_before = Instant::now() + POLL * 2;
        }
        Ok(Box::new(slot))
    }

    async fn try_start(&self, provider: &str, starts: usize, per: Duration) -> Result<Option<Duration>> {
        self.change(provider, |pace, now| {
            let oldest = pace.started.get(starts.saturating_sub(1)).map_or(0, |oldest| oldest + microseconds(per));
            let wait = oldest.max(pace.rests_until) - now;
            if wait > 0 {
                return Some(Duration::from_micros(wait.unsigned_abs()));
            }
            pace.started.push_front(now);
            pace.started.truncate(starts);
            None
        })
        .await
    }

    async fn rest(&self, provider: &str, time: Duration) -> Result<()> {
        self.change(provider, |pace, now| pace.rests_until = pace.rests_until.max(now + microseconds(time))).await
    }
}

impl DatabaseLimits {
    /// Waits for any one of the locks, and says whether all were busy at first.
    async fn first_free(&self, names: &[String]) -> Result<(Lock, bool)> {
        let mut has_waited = false;
        loop {
            for name in names {
                if let Some(lock) = self.database.locks.try_take(name, Mode::Sole).await? {
                    return Ok((lock, has_waited));
                }
            }
            has_waited = true;
            sleep(POLL.mul_f64(0.5 + fastrand::f64())).await;
        }
    }

    /// Changes a provider's pace while nobody else can.
    async fn change<R>(&self, provider: &str, change: impl FnOnce(&mut Pace, i64) -> R) -> Result<R> {
        let name = Digest::of(provider).to_string();
        let mut transaction = self.database.pool.begin().await.map_err(failure)?;
        let lock = sqlx::query_scalar(
            "INSERT INTO paces (name, body) VALUES ($1, '') ON CONFLICT (name) DO UPDATE SET body = paces.body
             RETURNING body",
        );
        let body: String = lock.bind(&name).fetch_one(&mut *transaction).await.map_err(failure)?;
        let mut pace = decode(&body).unwrap_or_default();
        let result = change(&mut pace, Timestamp::now().as_microsecond());
        let update = sqlx::query("UPDATE paces SET body = $2 WHERE name = $1").bind(&name).bind(encode(&pace)?);
        update.execute(&mut *transaction).await.map_err(failure)?;
        transaction.commit().await.map(|()| result).map_err(failure)
    }
}

fn microseconds(time: Duration) -> i64 {
    time.as_micros().min(1 << 60) as i64
}
