//! Executing a stored run: it hosts the workflow's driver, obeys requests and limits of time, and ends the run.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use researchx_core::{Error, ErrorCode, EventKind, Phase, Result, Run, Status};
use researchx_store::Request;
use researchx_workflow::{Ending, Entry, Halt, Host, Interruption, Journal};
use tokio::task::JoinSet;

use crate::earlier::Earlier;
use crate::executor::{Executor, RECENT, Services};
use crate::machine::{self, Next, Stop};
use crate::recorder::Recorder;
use crate::spec::Spec;

/// How long a run may take, and how often it is tried.
#[derive(Debug, Clone, Copy)]
pub struct RunLimits {
    pub time_limit: Option<Duration>,
    pub attempts: u32,
    /// The wait before the second attempt, which doubles each time. Without one, only a person retries.
    pub retry_wait: Option<Duration>,
}

/// Executes the run until it ends, is paused, or has to wait.
pub(crate) async fn drive(services: &Services, spec: Spec, recorder: Recorder, run_limits: RunLimits) -> Result<()> {
    let spec = Arc::new(spec);
    let executor = Arc::new(Executor::new(services.clone(), Arc::clone(&spec)));
    let mut host =
        RunHost { services, spec, executor: Arc::clone(&executor), recorder, run_limits, warm_up: JoinSet::new() };
    match researchx_workflow::drive(executor, &mut host).await {
        Ok(Ending::Stopped(Stop::Finish(run))) => host.conclude(*run).await,
        Ok(Ending::Stopped(Stop::Await(awaited))) => {
            host.recorder.commit(awaited.status(), awaited.phase(), None).await
        }
        Ok(Ending::Paused(phase)) => host.recorder.commit(Status::Paused, phase, None).await,
        Err(cause) => host.recorder.abandon(cause).await,
    }
}

struct RunHost<'a> {
    services: &'a Services,
    spec: Arc<Spec>,
    executor: Arc<Executor>,
    recorder: Recorder,
    run_limits: RunLimits,
    /// The task that loads the embedded models, once it has been started.
    warm_up: JoinSet<()>,
}

impl Host<Executor> for RunHost<'_> {
    type Stop = Stop;

    fn journal(&self) -> &Journal {
        &self.recorder.journal
    }

    fn replay(&mut self) -> Next {
        let (next, workers, news) = machine::advance(&self.spec, &self.recorder.journal);
        if !matches!(next, Next::Decide(_)) {
            self.recorder.observe(workers, news);
        }
        next
    }

    fn append(&mut self, entry: Option<Entry>, events: Vec<EventKind>) {
        events.into_iter().for_each(|event| self.recorder.tell(event));
        entry.into_iter().for_each(|entry| self.recorder.append(entry));
    }

    async fn commit(&mut self, phase: Phase) -> Result<()> {
        self.recorder.commit(Status::Running, phase, None).await?;
        let is_sure_to_go_on =
            phase > Phase::AwaitingApproval || self.spec.research().is_some_and(|research| research.approved);
        if is_sure_to_go_on && self.warm_up.is_empty() && self.recorder.journal.halted().is_none() {
            let executor = Arc::clone(&self.executor);
            self.warm_up.spawn(async move { executor.warm_up().await });
        }
        Ok(())
    }

    /// A run that is already winding up is left to do so, unless it is cancelled.
    async fn interruption(&mut self, elapsed: Duration) -> Result<Option<Interruption>> {
        let halted = self.recorder.journal.halted();
        let is_late = self.spec.dials.budget.seconds.is_some_and(|most| elapsed.as_secs() >= most);
        let is_over_limit = self.run_limits.time_limit.is_some_and(|most| elapsed >= most);
        Ok(match self.services.workspace.requested(&self.spec.id).await? {
            Some(Request::Pause) => Some(Interruption::Pause),
            Some(Request::Cancel) if halted != Some(Halt::Cancelled) => Some(Interruption::Halt(Halt::Cancelled)),
            None if is_late && halted.is_none() => Some(Interruption::Halt(Halt::OutOfTime)),
            None if is_over_limit && halted.is_none() => Some(Interruption::Halt(Halt::TimedOut)),
            _ => None,
        })
    }
}

impl RunHost<'_> {
    /// A run that has failed is tried again if that may help and it has an attempt left.
    async fn conclude(mut self, mut run: Run) -> Result<()> {
        let (attempt, RunLimits { attempts, retry_wait, .. }) = (self.recorder.attempt, self.run_limits);
        match run.error.clone().filter(|_| run.status == Status::Failed) {
            Some(cause) if attempt >= attempts && attempt > 1 => {
                let message = format!("all {attempt} attempts failed, the last since {cause}");
                let hint = format!("{} Then `researchx runs rerun {}` starts afresh.", cause.hint, run.id);
                (run.status, run.error) =
                    (Status::RetryExhausted, Some(Error::new(ErrorCode::RetryExhausted, message, hint)));
                researchx_export::refresh_report(&mut run);
            }
            Some(cause) if attempt < attempts && cause.code.is_transient() => {
                if let Some(wait) = retry_wait {
                    let at = Timestamp::now().saturating_add(wait.saturating_mul(1 << (attempt - 1).min(10)));
                    return self.recorder.retry(at.map_err(Error::internal)?, cause.message).await;
                }
            }
            _ => {}
        }
        self.finish(&run).await
    }

    /// What is derived from the run is stored first: doing that twice does no harm, should the process die in between.
    async fn finish(&mut self, run: &Run) -> Result<()> {
        self.services.library.record_citations(run).await?;
        match self.services.workspace.publish(run, &researchx_export::ledger).await {
            // It must always be possible to end a run.
            Err(Error { message, .. }) if run.status == Status::Cancelled => {
                self.services.workspace.append_event(&run.id, EventKind::Warning { message }).await?;
            }
            published => published?,
        }
        if run.status == Status::Completed && self.spec.research().is_some() {
            let mut pages = machine::pages(run, &self.spec, &self.recorder.journal);
            // A page that was itself reused grows no fresher by it.
            pages.retain(|page| !page.origin.is_own && page.retrieved_at + RECENT >= self.spec.created_at);
            if !pages.is_empty() && !run.claims.is_empty() {
                let earlier = serde_json::to_value(Earlier::of(run, pages)).map_err(Error::internal)?;
                self.services.memory.remember(&run.id, &run.question, earlier).await?;
            }
        }
        self.recorder.commit(run.status, Phase::Done, Some(run)).await
    }
}
