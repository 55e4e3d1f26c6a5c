//! Looking at runs, and moving them from one state to another.

use researchx_core::{Event, Plan, Result, Role, Run, RunId, RunSummary};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Action, Context, Effects};

/// Lists runs, newest first.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListRuns {
    /// The default is all of them.
    pub limit: Option<u32>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct RunList {
    pub runs: Vec<RunSummary>,
}

impl Action for ListRuns {
    type Output = RunList;
    const NAME: &'static str = "runs.list";
    const LEAST_ROLE: Role = Role::Viewer;
    const EFFECTS: Effects = Effects::NONE;

    async fn run(self, context: Context<'_>) -> Result<RunList> {
        Ok(RunList { runs: context.app.services.workspace.runs(self.limit.unwrap_or(u32::MAX)).await? })
    }
}

/// Gives a run as it stands.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetRun {
    pub id: RunId,
}

impl Action for GetRun {
    type Output = Run;
    const NAME: &'static str = "runs.get";
    const LEAST_ROLE: Role = Role::Viewer;
    const EFFECTS: Effects = Effects::NONE;

    async fn run(self, context: Context<'_>) -> Result<Run> {
        context.app.engine.get(&self.id).await
    }
}

/// Gives a run's events, oldest first.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListEvents {
    pub id: RunId,
    /// Only events numbered above this.
    #[serde(default)]
    pub after: u64,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct EventList {
    pub events: Vec<Event>,
}

impl Action for ListEvents {
    type Output = EventList;
    const NAME: &'static str = "runs.events";
    const LEAST_ROLE: Role = Role::Viewer;
    const EFFECTS: Effects = Effects::NONE;

    async fn run(self, context: Context<'_>) -> Result<EventList> {
        let workspace = &context.app.services.workspace;
        workspace.run(&self.id).await?;
        Ok(EventList { events: workspace.events(&self.id, self.after).await? })
    }
}

/// Answers a run's clarifying questions and queues it.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AnswerRun {
    pub id: RunId,
    /// In the order of the questions. For one that is blank or missing, the run goes by its assumption.
    #[serde(default)]
    pub answers: Vec<String>,
}

impl Action for AnswerRun {
    type Output = Run;
    const NAME: &'static str = "runs.answer";
    const LEAST_ROLE: Role = Role::Editor;
    const EFFECTS: Effects = Effects::NONE.writes();

    async fn run(self, context: Context<'_>) -> Result<Run> {
        context.app.engine.answer(&self.id, self.answers).await
    }
}

/// Approves a run's plan, or its next round, and queues it.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ApproveRun {
    pub id: RunId,
    /// An edited plan, to take the place of the proposed one.
    pub plan: Option<Plan>,
}

impl Action for ApproveRun {
    type Output = Run;
    const NAME: &'static str = "runs.approve";
    const LEAST_ROLE: Role = Role::Editor;
    // Approval is what lets the plan's queries leave the machine.
    const EFFECTS: Effects = Effects::NONE.writes().reaches_out();

    async fn run(self, context: Context<'_>) -> Result<Run> {
        context.app.engine.approve(&self.id, self.plan).await
    }
}

/// Stops a run where it is, in whichever process executes it.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PauseRun {
    pub id: RunId,
}

impl Action for PauseRun {
    type Output = Run;
    const NAME: &'static str = "runs.pause";
    const LEAST_ROLE: Role = Role::Editor;
    const EFFECTS: Effects = Effects::NONE.writes();
    const INVERSE: Option<&'static str> = Some(ResumeRun::NAME);

    async fn run(self, context: Context<'_>) -> Result<Run> {
        context.app.engine.pause(&self.id).await
    }
}

/// Executes a run from where it stands until it ends, is paused or awaits approval.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ResumeRun {
    pub id: RunId,
}

impl Action for ResumeRun {
    type Output = Run;
    const NAME: &'static str = "runs.resume";
    const LEAST_ROLE: Role = Role::Editor;
    const EFFECTS: Effects = Effects::NONE.writes().reaches_out();
    const INVERSE: Option<&'static str> = Some(PauseRun::NAME);

    async fn run(self, context: Context<'_>) -> Result<Run> {
        context.app.engine.resume(&self.id).await
    }
}

/// Ends a run with a report of what it has found.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CancelRun {
    pub id: RunId,
}

impl Action for CancelRun {
    type Output = Run;
    const NAME: &'static str = "runs.cancel";
    const LEAST_ROLE: Role = Role::Editor;
    const EFFECTS: Effects = Effects::NONE.writes();

    async fn run(self, context: Context<'_>) -> Result<Run> {
        context.app.engine.cancel(&self.id).await
    }
}

/// Deletes a run with its journal and events. Its snapshots stay.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DeleteRun {
    pub id: RunId,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Deleted {
    pub deleted: RunId,
}

impl Action for DeleteRun {
    type Output = Deleted;
    const NAME: &'static str = "runs.delete";
    const LEAST_ROLE: Role = Role::Editor;
    const EFFECTS: Effects = Effects::NONE.writes();

    async fn run(self, context: Context<'_>) -> Result<Deleted> {
        context.app.engine.delete(&self.id).await.map(|()| Deleted { deleted: self.id })
    }
}
