//! The one workflow and its one activity. Their names are stored by Temporal, and never change.
#![allow(unreachable_pub, missing_debug_implementations, reason = "the macros make public types")]

use std::sync::Arc;
use std::time::Duration;

use temporalio_common::RetryPolicy;
use temporalio_macros::{activities, workflow, workflow_methods};
use temporalio_sdk::activities::{ActivityContext, ActivityError};
use temporalio_sdk::{ActivityOptions, ApplicationFailure, WorkflowContext, WorkflowResult};

use crate::{Executor, Job};

pub(crate) const HEARTBEAT: Duration = Duration::from_secs(2);
/// A worker that is silent for this long has its runs given to another.
const SILENCE: Duration = Duration::from_secs(10);
/// Temporal wants a limit. The queue's own is on a run's working time.
const LONGEST_TURN: Duration = Duration::from_secs(7 * 24 * 60 * 60);
const LONGEST_RETRY_WAIT: Duration = Duration::from_secs(10);

#[workflow]
#[derive(Default)]
pub struct ResearchRun;

#[workflow_methods]
impl ResearchRun {
    #[run]
    pub async fn run(context: &mut WorkflowContext<Self>, job: Job) -> WorkflowResult<()> {
        let options = ActivityOptions::with_start_to_close_timeout(LONGEST_TURN)
            .heartbeat_timeout(SILENCE)
            .retry_policy(RetryPolicy::builder().maximum_interval(LONGEST_RETRY_WAIT).build());
        context.execute_activity(Runs::execute, job, options.build()).await?;
        Ok(())
    }
}

pub struct Runs(pub(crate) Arc<dyn Executor>);

#[activities]
impl Runs {
    #[activity]
    pub async fn execute(self: Arc<Self>, context: ActivityContext, job: Job) -> Result<(), ActivityError> {
        let heartbeats = async {
            while context.record_heartbeat(()).await.is_ok() {
                tokio::time::sleep(HEARTBEAT).await;
            }
        };
        let cause = tokio::select! {
            done = self.0.execute(job) => match done {
                Ok(()) => return Ok(()),
                // Its message may quote a source or name a path, and the worker has told it already.
                Err(error) => error.code.to_string(),
            },
            () = context.cancelled() => "the worker let go of the run".into(),
            () = heartbeats => "the worker could not show that it lives".into(),
        };
        Err(ActivityError::Application(Box::new(ApplicationFailure::new(cause))))
    }
}
