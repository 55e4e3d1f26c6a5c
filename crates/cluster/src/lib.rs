//! Runs executed by Temporal workers.
//!
//! Temporal decides which worker executes a run, and notices when one dies. It knows nothing of research: each run is
//! one workflow of one activity, which drives the same state machine and journal as any other process would. So an
//! activity that is tried again goes on from the last committed step, and Temporal's history holds only ids.

mod link;
mod workflow;

use std::time::Duration;

use async_trait::async_trait;
use researchx_core::{Result, RunId};
use serde::{Deserialize, Serialize};

pub use link::{Address, Link};

/// A run that waits for a worker. Temporal stores it, so it may gain fields with defaults and lose none.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Job {
    pub run: RunId,
    pub workspace: String,
    pub user: String,
}

/// What a worker does with a job.
#[async_trait]
pub trait Executor: Send + Sync + 'static {
    /// Executes the run until it ends or has to wait. After an error it is given to a worker again, so an executor
    /// deals with any failure that trying again cannot mend. The future may be dropped at any time.
    async fn execute(&self, job: Job) -> Result<()>;
}

/// How much a worker takes on.
#[derive(Debug, Clone, Copy)]
pub struct Shift {
    pub runs_at_once: usize,
    /// How long its runs may go on once it is told to stop. Other workers go on with the rest.
    pub drain: Duration,
}
