//! Executing the runs that were left to a server.
//!
//! The database is the queue, so it holds across restarts and any process can add to it. A run that waits for a person
//! or for its next attempt has stopped executing, and holds no slot.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use researchx_core::{Error, ErrorCode, EventKind, Result, Role, RunId};
use researchx_store::Waiting;
use tokio::task::{Id, JoinSet};

use crate::App;

/// How often to look for what other processes have queued, and for retries that are due.
const POLL: Duration = Duration::from_millis(500);
/// How long a run is left alone after this machine failed it and could not even pause it.
const HOLD_OFF: Duration = Duration::from_secs(60);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Duty {
    Server,
    /// It takes runs only while there is no server.
    StandIn,
}

#[derive(Debug)]
pub struct Queue {
    app: Arc<App>,
    duty: Duty,
    tasks: JoinSet<Result<()>>,
    running: HashMap<Id, Waiting>,
    /// When each user last had a run started.
    served: HashMap<String, Instant>,
    held_off: HashMap<RunId, Instant>,
    _announcement: Option<std::fs::File>,
}

impl Queue {
    pub fn new(app: Arc<App>, duty: Duty) -> Result<Self> {
        let _announcement = (duty == Duty::Server).then(|| app.database.announce_server()).transpose()?;
        let (tasks, running, served, held_off) = Default::default();
        Ok(Self { app, duty, tasks, running, served, held_off, _announcement })
    }

    /// Executes runs until it is dropped. Failures of this machine go to `complain`, and stop nothing else.
    pub async fn work(&mut self, complain: impl Fn(&Error)) -> std::convert::Infallible {
        let mut changes = self.app.changes();
        loop {
            self.fill().await.unwrap_or_else(|error| complain(&error));
            tokio::select! {
                _ = changes.recv() => changes = changes.resubscribe(),
                () = tokio::time::sleep(POLL) => {}
                Some(joined) = self.tasks.join_next_with_id() => {
                    let (task, result) = joined.unwrap_or_else(|panic| (panic.id(), Err(Error::internal(panic))));
                    if let (Some(waiting), Err(error)) = (self.running.remove(&task), result) {
                        complain(&error);
                        self.set_aside(waiting, &error).await;
                    }
                }
            }
        }
    }

    pub fn running(&self) -> usize {
        self.tasks.len()
    }

    /// Starts nothing more, and waits for the runs under way. If this is dropped, they are cut off where they stand,
    /// and the next server goes on with them.
    pub async fn drain(mut self) {
        while self.tasks.join_next().await.is_some() {}
    }

    async fn fill(&mut self) -> Result<()> {
        let slots = self.app.desks.main().await.settings.queue.runs_at_once.get();
        if self.running.len() >= slots || (self.duty == Duty::StandIn && self.app.database.has_server()) {
            return Ok(());
        }
        self.held_off.retain(|_, since| since.elapsed() < HOLD_OFF);
        let mut waiting = self.app.database.waiting().await?;
        waiting.retain(|one| !self.held_off.contains_key(&one.run) && self.running.values().all(|own| own != one));
        while self.running.len() < slots {
            // Whoever has fewest runs going is next, then whoever has waited longest for a turn.
            let claim = |one: &Waiting| {
                (self.running.values().filter(|own| own.user == one.user).count(), self.served.get(&one.user))
            };
            let Some(place) = (0..waiting.len()).min_by_key(|&place| claim(&waiting[place])) else { break };
            let next = waiting.remove(place);
            self.served.insert(next.user.clone(), Instant::now());
            self.running.insert(self.tasks.spawn(execute(Arc::clone(&self.app), next.clone())).id(), next);
        }
        Ok(())
    }

    /// Pauses a run that this machine could not execute, and says why in its log.
    async fn set_aside(&mut self, Waiting { run, workspace, .. }: Waiting, cause: &Error) {
        let paused = async {
            let desk = self.app.desks.get(Some(&workspace), None).await?;
            let message = format!("The run was paused, since {cause}. {}", cause.hint);
            desk.services.workspace.append_event(&run, EventKind::Warning { message }).await?;
            desk.engine().pause(&run).await
        };
        if !paused.await.is_ok_and(|run| !run.status.is_under_way()) {
            self.held_off.insert(run, Instant::now());
        }
    }
}

/// A run has its owner's keys, and goes on only while its owner could have started it.
async fn execute(app: Arc<App>, Waiting { run, workspace, user }: Waiting) -> Result<()> {
    let is_active = app.database.user(&user).await?.is_some_and(|user| !user.is_disabled);
    let memberships = app.database.memberships(&user).await?;
    if !is_active || !memberships.iter().any(|one| one.id == workspace && one.role >= Role::Editor) {
        let hint = "Cancel it to get what it has found, then rerun it.";
        return Err(Error::new(ErrorCode::Forbidden, format!("the owner of run {run} may no longer start runs"), hint));
    }
    let desk = app.desks.get(Some(&workspace), Some(&user)).await?;
    desk.check_may_go_on(&run).await?;
    desk.engine().execute(&run).await
}
