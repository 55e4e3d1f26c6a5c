//! PostgreSQL's advisory locks, all of a process's held by one connection.
//!
//! One task owns that connection and obeys orders in turn, so a lock that has been dropped is free for the next order.
//! When the connection breaks, the server lets the locks go and the task takes them again as soon as it can. Another
//! process may get one in between, which is why a run's commits are also fenced.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use researchx_core::{Digest, Error, Result};
use secrecy::SecretString;
use sqlx::{AnyConnection, Executor};
use tokio::sync::{mpsc, oneshot};

use super::Mode;
use crate::database::postgres::{connect, in_time};

const PING_EVERY: Duration = Duration::from_secs(1);
/// The server ends a session that has missed its pings, so a machine that vanishes keeps its locks no longer than this.
const SET_UP: &str = "SET idle_session_timeout = '30s'";

#[derive(Debug, Clone)]
pub(crate) struct Advisory(mpsc::UnboundedSender<Order>);

#[derive(Debug)]
pub(super) struct Held {
    key: i64,
    session: Advisory,
}

#[derive(Debug)]
enum Order {
    Take { key: i64, mode: Mode, session: Advisory, reply: oneshot::Sender<Result<Option<Held>>> },
    Release { key: i64 },
    List { reply: oneshot::Sender<Result<HashSet<i64>>> },
}

impl Advisory {
    /// It connects when it is first needed.
    pub(crate) fn start(url: SecretString) -> Self {
        let (orders, received) = mpsc::unbounded_channel();
        tokio::spawn(Session { url, connection: None, claims: HashMap::new() }.obey(received));
        Self(orders)
    }

    pub(super) async fn try_take(&self, name: &str, mode: Mode) -> Result<Option<Held>> {
        self.ask(|reply| Order::Take { key: key(name), mode, session: self.clone(), reply }).await
    }

    pub(super) async fn are_held(&self, names: &[String]) -> Result<Vec<bool>> {
        let held = if names.is_empty() { HashSet::new() } else { self.ask(|reply| Order::List { reply }).await? };
        Ok(names.iter().map(|name| held.contains(&key(name))).collect())
    }

    async fn ask<T>(&self, order: impl FnOnce(oneshot::Sender<Result<T>>) -> Order) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        self.0.send(order(reply)).map_err(Error::internal)?;
        answer.await.map_err(Error::internal)?
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        // If the task has ended, so has its connection.
        let _ = self.session.0.send(Order::Release { key: self.key });
    }
}

/// 60 bits of the name's hash.
fn key(name: &str) -> i64 {
    i64::from_str_radix(&Digest::of(name).as_str()[..15], 16).unwrap_or_default()
}

struct Session {
    url: SecretString,
    connection: Option<AnyConnection>,
    claims: HashMap<i64, Claim>,
}

/// A lock that this process believes it holds.
struct Claim {
    mode: Mode,
    holders: usize,
    /// Whether the present connection has it.
    is_granted: bool,
}

impl Session {
    async fn obey(mut self, mut orders: mpsc::UnboundedReceiver<Order>) {
        let mut pings = tokio::time::interval(PING_EVERY);
        pings.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        loop {
            let order = tokio::select! {
                order = orders.recv() => order,
                _ = pings.tick() => {
                    // The next ping tries again.
                    let _ = self.keep_up().await;
                    continue;
                }
            };
            match order {
                // If the caller has gone, the lock is dropped with the reply.
                Some(Order::Take { key, mode, session, reply }) if !reply.is_closed() => {
                    let taken = self.take(key, mode).await;
                    drop(reply.send(taken.map(|is_taken| is_taken.then(|| Held { key, session }))));
                }
                Some(Order::List { reply }) if !reply.is_closed() => drop(reply.send(self.list().await)),
                Some(Order::Release { key }) => self.release(key).await,
                Some(_) => {}
                None => return,
            }
        }
    }

    async fn take(&mut self, key: i64, mode: Mode) -> Result<bool> {
        // The server would grant a session its own lock again.
        if let Some(claim) = self.claims.get_mut(&key) {
            let is_shared = claim.mode == Mode::Shared && mode == Mode::Shared;
            claim.holders += usize::from(is_shared);
            return Ok(is_shared);
        }
        let is_granted = self.lock(key, mode).await?;
        self.claims.extend(is_granted.then_some((key, Claim { mode, holders: 1, is_granted })));
        Ok(is_granted)
    }

    async fn lock(&mut self, key: i64, mode: Mode) -> Result<bool> {
        let sql = match mode {
            Mode::Sole => "SELECT $1 WHERE pg_try_advisory_lock($1)",
            Mode::Shared => "SELECT $1 WHERE pg_try_advisory_lock_shared($1)",
        };
        Ok(!self.keys(sql, key).await?.is_empty())
    }

    async fn release(&mut self, key: i64) {
        let Some(claim) = self.claims.get_mut(&key) else { return };
        claim.holders -= 1;
        if claim.holders == 0
            && let Some(Claim { mode, is_granted: true, .. }) = self.claims.remove(&key)
        {
            let sql = match mode {
                Mode::Sole => "SELECT $1 WHERE pg_advisory_unlock($1)",
                Mode::Shared => "SELECT $1 WHERE pg_advisory_unlock_shared($1)",
            };
            // A failure closes the connection, and that frees the lock too.
            let _ = self.send(sql, key).await;
        }
    }

    async fn list(&mut self) -> Result<HashSet<i64>> {
        let sql = "SELECT (CAST(classid AS BIGINT) << 32) | CAST(objid AS BIGINT) FROM pg_locks
                   WHERE locktype = 'advisory' AND granted AND objsubid = $1
                       AND database = (SELECT oid FROM pg_database WHERE datname = current_database())";
        Ok(self.keys(sql, 1).await?.into_iter().chain(self.claims.keys().copied()).collect())
    }

    /// Shows the server that this process lives, and takes again whatever a broken connection lost.
    async fn keep_up(&mut self) -> Result<()> {
        if self.connection.is_some() || !self.claims.is_empty() {
            self.keys("SELECT $1", 0).await?;
        }
        let lost = self.claims.iter().filter(|(_, claim)| !claim.is_granted);
        for (key, mode) in lost.map(|(&key, claim)| (key, claim.mode)).collect::<Vec<_>>() {
            let is_granted = self.lock(key, mode).await?;
            self.claims.entry(key).and_modify(|claim| claim.is_granted = is_granted);
        }
        Ok(())
    }

    /// A connection that broke unnoticed is given a second chance as a new one.
    async fn keys(&mut self, sql: &'static str, argument: i64) -> Result<Vec<i64>> {
        let was_connected = self.connection.is_some();
        match self.send(sql, argument).await {
            Err(_) if was_connected => self.send(sql, argument).await,
            answer => answer,
        }
    }

    async fn send(&mut self, sql: &'static str, argument: i64) -> Result<Vec<i64>> {
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            None => {
                let mut connection = connect(&self.url).await?;
                in_time(connection.execute(SET_UP)).await?;
                connection
            }
        };
        let answer = in_time(sqlx::query_scalar(sql).bind(argument).fetch_all(&mut connection)).await;
        match answer {
            Ok(_) => self.connection = Some(connection),
            Err(_) => self.claims.values_mut().for_each(|claim| claim.is_granted = false),
        }
        answer
    }
}
