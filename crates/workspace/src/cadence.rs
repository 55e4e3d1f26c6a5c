//! When a schedule or a watch is next due.

use std::fmt;
use std::sync::Arc;

use croner::errors::CronError;
use croner::parser::{CronParser, Seconds, Year};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use researchx_core::text::{one_line, shortened};
use researchx_core::{Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const USUAL_CRON: &str = "0 7 * * *";
const HOW_TO_WRITE: &str = "Write minute (0-59), hour (0-23), day (1-31), month (1-12) and weekday: `0 7 * * MON` is \
    Mondays at 07:00.";

/// What schedules and watches go by.
#[derive(Clone)]
pub struct Clock(pub Arc<dyn Fn() -> Timestamp + Send + Sync>);

impl Clock {
    pub fn now(&self) -> Timestamp {
        self.0()
    }
}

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
    pub fn new(cron: Option<&str>, time_zone: Option<String>, now: Timestamp) -> Result<Self> {
        let time_zone = time_zone.unwrap_or_else(|| TimeZone::system().iana_name().unwrap_or("UTC").into());
        let mut cadence = Self { cron: one_line(cron.unwrap_or(USUAL_CRON)), time_zone, next_at: None };
        cadence.advance(now).map(|()| cadence)
    }

    /// What is left out stays as it is.
    pub fn change(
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
    pub fn advance(&mut self, now: Timestamp) -> Result<()> {
        let zone = TimeZone::get(&self.time_zone).map_err(|cause| {
            let message = format!("there is no time zone `{}`", shortened(&self.time_zone, 60));
            Error::invalid(message, "Give an IANA name, such as Europe/Paris or UTC.").caused_by(cause)
        })?;
        let unusable = |cause: CronError| {
            let (problem, hint) = match cause {
                CronError::InvalidDate | CronError::InvalidTime | CronError::TimeSearchLimitExceeded => {
                    ("names a date that never comes", "Choose a day that its month has.")
                }
                _ => ("is not a cron pattern", HOW_TO_WRITE),
            };
            Error::invalid(format!("`{}` {problem}", shortened(&self.cron, 60)), hint).caused_by(cause.to_string())
        };
        crate::bounds::prose("cron pattern", &self.cron, 200)?;
        let parser = CronParser::builder().seconds(Seconds::Disallowed).year(Year::Disallowed).build();
        let next =
            parser.parse(&self.cron).and_then(|cron| cron.find_next_occurrence(&now.to_zoned_datetime(zone), false));
        self.next_at = Some(next.map_err(unusable)?.timestamp());
        Ok(())
    }
}
