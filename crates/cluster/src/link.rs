//! A connection to Temporal, over which a server offers runs and a worker takes them.

use std::fmt::{self, Display};
use std::sync::Arc;
use std::time::Duration;

use researchx_core::text::{one_line, shortened};
use researchx_core::{Error, ErrorCode, Result};
use temporalio_client::{
    Client, ClientOptions, Connection, ConnectionOptions, TlsOptions, WorkflowIdConflictPolicy, WorkflowStartOptions,
};
use temporalio_common::Priority;
use temporalio_common::worker::WorkerDeploymentOptions;
use temporalio_sdk::runtime::worker_tuner::{FixedSizeSlotSupplier, TunerHolder};
use temporalio_sdk::{Runtime, Worker, WorkerOptions};
use url::Url;

use crate::workflow::{HEARTBEAT, ResearchRun, Runs};
use crate::{Executor, Job, Shift};

const DEADLINE: Duration = Duration::from_secs(10);
/// For the tasks that are not runs. Each takes a moment.
const OTHER_SLOTS: usize = 16;

#[derive(Clone)]
pub struct Address {
    /// With `https`, the connection is over TLS.
    pub url: Url,
    pub namespace: String,
    pub task_queue: String,
    pub api_key: Option<String>,
}

pub struct Link {
    client: Client,
    address: Address,
}

impl Link {
    pub async fn connect(address: Address) -> Result<Self> {
        let options = ConnectionOptions::new(address.url.clone())
            .identity(format!("researchx-{}", std::process::id()))
            .maybe_tls_options((address.url.scheme() == "https").then(TlsOptions::default))
            .maybe_api_key(address.api_key.clone());
        let connection = address.in_time(Connection::connect(options.build())).await?;
        let client = Client::new(connection, ClientOptions::new(&address.namespace).build());
        Ok(Self { client: client.map_err(|cause| address.failure(cause))?, address })
    }

    /// Has a worker execute the run. While its workflow is open, offering it again does nothing.
    pub async fn offer(&self, job: Job) -> Result<()> {
        let options = WorkflowStartOptions::new(&self.address.task_queue, format!("researchx-run-{}", job.run))
            .id_conflict_policy(WorkflowIdConflictPolicy::UseExisting)
            .priority(Priority::builder().fairness_key(&job.user).build());
        self.address.in_time(self.client.start_workflow(ResearchRun::run, job, options.build())).await.map(drop)
    }

    /// Executes runs until `stop` resolves, and then for as long as `shift` lets those under way go on.
    pub async fn work(self, executor: Arc<dyn Executor>, shift: Shift, stop: impl Future<Output = ()>) -> Result<()> {
        let Self { client, address } = self;
        let slots = TunerHolder::builder()
            .activity_task_slot_supplier(FixedSizeSlotSupplier::new(shift.runs_at_once))
            .workflow_task_slot_supplier(FixedSizeSlotSupplier::new(OTHER_SLOTS))
            .local_activity_task_slot_supplier(FixedSizeSlotSupplier::new(1))
            .nexus_task_slot_supplier(FixedSizeSlotSupplier::new(1));
        let options = WorkerOptions::new(&address.task_queue)
            // The default is a hash of the whole binary.
            .deployment_options(WorkerDeploymentOptions::from_build_id(env!("CARGO_PKG_VERSION").into()))
            .tuner(slots.build())
            // A workflow has two events to replay, so it need not wait for the worker that saw it last.
            .max_cached_workflows(0)
            .max_heartbeat_throttle_interval(HEARTBEAT)
            .graceful_shutdown_period(shift.drain)
            .register_activities(Runs(executor))
            .register_workflow::<ResearchRun>()
            .map_err(Error::internal)?;
        let runtime = Runtime::from_current_tokio(Default::default()).map_err(Error::internal)?;
        let mut worker = Worker::new(&runtime, client, options.build()).map_err(Error::internal)?;
        let shut_down = worker.shutdown_handle();
        let stopping = async {
            stop.await;
            shut_down();
            // Shutting down talks to Temporal, which may be gone.
            tokio::time::sleep(shift.drain + DEADLINE).await;
        };
        tokio::select! {
            ended = worker.run() => ended.map_err(|cause| address.failure(cause)),
            () = stopping => Ok(()),
        }
    }
}

impl Address {
    async fn in_time<T>(&self, request: impl Future<Output = Result<T, impl Display>>) -> Result<T> {
        match tokio::time::timeout(DEADLINE, request).await {
            Ok(answer) => answer.map_err(|cause| self.failure(cause)),
            Err(_) => Err(self.failure(format!("it did not answer within the {} s limit", DEADLINE.as_secs()))),
        }
    }

    fn failure(&self, cause: impl Display) -> Error {
        Error::new(
            ErrorCode::ProviderUnavailable,
            format!("Temporal at {self:?} failed: {}", shortened(&one_line(&format!("{cause:#}")), 300)),
            "Check that it is running, and `cluster.temporal` and `cluster.namespace`. Runs stay queued meanwhile.",
        )
    }
}

/// Without the key, or any credentials in the URL.
impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.url.origin().ascii_serialization())
    }
}

impl fmt::Debug for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Link").field(&self.address).finish()
    }
}
