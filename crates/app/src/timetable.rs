//! Doing things at set times. The next time of each is stored, so it holds across restarts, and however many times
//! were missed, it is due just once.

use std::convert::Infallible;
use std::time::Duration;

use jiff::Timestamp;
use researchx_core::{Error, ErrorCode, Result, Role};
use researchx_workspace::cadence::Cadence;

use crate::actions::schedules::Schedule;
use crate::actions::watches::{CheckWatch, Watch};
use crate::{Action, Actor, App};

const POLL: Duration = Duration::from_secs(2);

impl App {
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
            if self.pause_if_gone(&schedule.user, &place).await? {
                continue;
            }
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

    /// Pauses a user's schedules and watches in a workspace if they can no longer edit there, and says whether that is so.
    /// They would otherwise fail at each of their times, with an error that nobody else can mend.
    pub(crate) async fn pause_if_gone(&self, user: &str, place: &str) -> Result<bool> {
        if self.database.holds_role(user, place, Role::Editor).await? {
            return Ok(false);
        }
        let workspace = self.database.workspace(place);
        for schedule in workspace.all::<Schedule>().await? {
            if schedule.user == user {
                let pause = |schedule: &mut Schedule| {
                    (schedule.cadence.next_at, schedule.error) = (None, None);
                    Ok(())
                };
                still_there(workspace.change(&schedule.id, pause).await)?;
            }
        }
        for watch in workspace.all::<Watch>().await? {
            if watch.user == user {
                let pause = |watch: &mut Watch| {
                    (watch.cadence.next_at, watch.error) = (None, None);
                    Ok(())
                };
                still_there(workspace.change(&watch.id, pause).await)?;
            }
        }
        Ok(true)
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
        self.call(&Actor::on_behalf_of(user).within(workspace), action).await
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
            if self.pause_if_gone(&watch.user, &place).await? {
                continue;
            }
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
