//! Doing things at set times. The next time of each is stored, so it holds across restarts, and however many times
//! were missed, it is due just once.

use std::convert::Infallible;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use croner::parser::{CronParser, Seconds, Year};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use researchx_core::text::{one_line, shortened};
use researchx_core::{Error, ErrorCode, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::actions::schedules::Schedule;
use crate::actions::watches::{CheckWatch, Watch};
use crate::{Action, Actor, App};

const USUAL_CRON: &str = "0 7 * * *";
const POLL: Duration = Duration::from_secs(2);

/// What schedules and watches go by.
#[derive(Clone)]
pub struct Clock(pub Arc<dyn Fn() -> Timestamp + Send + Sync>);

impl Default for Clock {
    fn default() -> Self {
        Self(Arc::new(researchx_store::now))
    }
}

impl fmt::Debug for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Clock").field(&self.0()).finish()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Cadence {
    /// Minute, hour, day of the month, month and day of the week.
    pub cron: String,
    pub time_zone: String,
    /// Null while it is paused.
    #[schemars(with = "Option<String>")]
    pub next_at: Option<Timestamp>,
}

impl Cadence {
    /// The default zone is this machine's.
    pub(crate) fn new(cron: Option<&str>, time_zone: Option<String>, now: Timestamp) -> Result<Self> {
        let time_zone = time_zone.unwrap_or_else(|| TimeZone::system().iana_name().unwrap_or("UTC").into());
        let mut cadence = Self { cron: one_line(cron.unwrap_or(USUAL_CRON)), time_zone, next_at: None };
        cadence.advance(now).map(|()| cadence)
    }

    /// What is left out stays as it is.
    pub(crate) fn change(
        &mut self,
        cron: Option<&str>,
        zone: Option<String>,
        is_paused: Option<bool>,
        now: Timestamp,
    ) -> Result<()> {
        let is_paused = is_paused.unwrap_or(self.next_at.is_none());
        if cron.is_some() || zone.is_some() || self.next_at.is_none() {
            *self = Self::new(cron.or(Some(&self.cron)), zone.or(Some(self.time_zone.clone())), now)?;
        }
        self.next_at = self.next_at.filter(|_| !is_paused);
        Ok(())
    }

    /// Moves on to the first time after `now`.
    pub(crate) fn advance(&mut self, now: Timestamp) -> Result<()> {
        let zone = TimeZone::get(&self.time_zone).map_err(|_| {
            let message = format!("there is no time zone `{}`", shortened(&self.time_zone, 60));
            Error::invalid(message, "Give an IANA name, such as Europe/Paris or UTC.")
        })?;
        let unusable = |cause: croner::errors::CronError| {
            let message =
                format!("`{}` gives no time: {}", shortened(&self.cron, 60), shortened(&cause.to_string(), 200));
            Error::invalid(message, "Write minute, hour, day, month and weekday: `0 7 * * MON` is Mondays at 07:00.")
        };
        crate::bounds::prose("cron pattern", &self.cron, 200)?;
        let parser = CronParser::builder().seconds(Seconds::Disallowed).year(Year::Disallowed).build();
        let next =
            parser.parse(&self.cron).and_then(|cron| cron.find_next_occurrence(&now.to_zoned_datetime(zone), false));
        self.next_at = Some(next.map_err(unusable)?.timestamp());
        Ok(())
    }
}

impl App {
    pub fn with_clock(self, clock: Clock) -> Self {
        Self { clock, ..self }
    }

    pub(crate) fn now(&self) -> Timestamp {
        self.clock.0()
    }

    /// Starts schedules' runs and checks watches as they fall due, until it is dropped. A slow watch holds up no schedule.
    pub async fn keep_time(&self, complain: impl Fn(&Error)) -> Infallible {
        let schedules = async {
            loop {
                self.start_due_runs().await.unwrap_or_else(|error| complain(&error));
                tokio::time::sleep(POLL).await;
            }
        };
        let watches = async {
            loop {
                self.check_due_watches().await.unwrap_or_else(|error| complain(&error));
                tokio::time::sleep(POLL).await;
            }
        };
        tokio::select! { never = schedules => never, never = watches => never }
    }

    /// A run's idempotency key is its schedule and time, so neither a crash nor a second server makes two of it.
    pub async fn start_due_runs(&self) -> Result<()> {
        let now = self.now();
        for (place, id) in self.database.due::<Schedule>(now).await? {
            let workspace = self.database.workspace(&place);
            let Some(schedule) = still_there(workspace.record::<Schedule>(&id).await)? else { continue };
            let Some(due) = schedule.cadence.next_at.filter(|&due| due <= now) else { continue };
            let start = async || {
                let request = schedule.request(Some(format!("schedule/{id}/{due}")));
                self.deputise(&schedule.user, schedule.token.as_deref(), &place, request).await.map(|run| run.id)
            };
            let mut started = start().await;
            // If it was the database that failed, the schedule stays due until that answers.
            if started.as_ref().is_err_and(|error| error.code.is_transient()) {
                self.database.ping().await?;
                started = start().await;
            }
            let conclude = |schedule: &mut Schedule| {
                if schedule.cadence.next_at == Some(due) {
                    schedule.note(started);
                    schedule.error = move_on(&mut schedule.cadence, now).or(schedule.error.take());
                }
                Ok(())
            };
            still_there(workspace.change(&id, conclude).await)?;
        }
        Ok(())
    }

    async fn deputise<A: Action>(
        &self,
        user: &str,
        token: Option<&str>,
        workspace: &str,
        action: A,
    ) -> Result<A::Output> {
        if let Some(token) = token
            && self.database.tokens(user).await?.iter().all(|live| live.id != token)
        {
            let message = "the token that made it has been revoked or has expired";
            return Err(Error::new(ErrorCode::Unauthorized, message, "Delete it, and make it again."));
        }
        self.call(&Actor::deputy(user).within(workspace), action).await
    }

    /// A check that is cut off is not repeated, since the next one finds all that it would have.
    pub async fn check_due_watches(&self) -> Result<()> {
        let now = self.now();
        for (place, id) in self.database.due::<Watch>(now).await? {
            let workspace = self.database.workspace(&place);
            let take_turn = |watch: &mut Watch| {
                let is_due = watch.cadence.next_at.is_some_and(|due| due <= now);
                if is_due {
                    watch.error = move_on(&mut watch.cadence, now);
                }
                Ok(is_due && watch.error.is_none())
            };
            let Some((watch, true)) = still_there(workspace.change(&id, take_turn).await)? else { continue };
            let checked =
                self.deputise(&watch.user, watch.token.as_deref(), &place, CheckWatch { watch: id.clone() }).await;
            if let Err(error) = checked {
                still_there(workspace.change(&id, |watch: &mut Watch| Ok(watch.error.replace(error))).await)?;
            }
        }
        Ok(())
    }
}

/// A cadence that has no next time is paused, and this is why.
fn move_on(cadence: &mut Cadence, now: Timestamp) -> Option<Error> {
    cadence.next_at = None;
    cadence.advance(now).err()
}

fn still_there<T>(found: Result<T>) -> Result<Option<T>> {
    match found {
        Err(error) if error.code == ErrorCode::NotFound => Ok(None),
        found => found.map(Some),
    }
}
