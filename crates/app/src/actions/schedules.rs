//! Questions that are asked again at set times, through the ordinary queue.

use jiff::Timestamp;
use researchx_core::{Error, Result, Run, RunId};
use researchx_store::{Filed, Record};
use researchx_workspace::bounds::{at_most, prose};
pub use researchx_workspace::cadence::Cadence;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::create::tidy_question;
use super::{CreateRun, Gone};
use crate::action::describe;
use crate::{Access, Action, Context, Descriptor, Effects, Policy, Route};

const RUNS_LISTED: usize = 20;

pub(super) fn descriptors() -> Vec<Descriptor> {
    vec![
        describe::<CreateSchedule>(),
        describe::<ListSchedules>(),
        describe::<UpdateSchedule>(),
        describe::<RunSchedule>(),
        describe::<DeleteSchedule>(),
    ]
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Schedule {
    pub question: String,
    pub method: Option<String>,
    pub model: Option<String>,
    pub collections: Vec<String>,
    #[serde(flatten)]
    pub cadence: Cadence,
    /// The latest 20, newest first.
    pub runs: Vec<RunId>,
    /// Why no run was started at the last time.
    pub error: Option<Error>,
    /// The id of the API token that made it, if one did. It works only as long as that does.
    pub token: Option<String>,
}

impl Record for Schedule {
    const KIND: &'static str = "schedule";
    const MOST: u32 = 200;

    fn due_at(&self) -> Option<Timestamp> {
        self.cadence.next_at
    }
}

impl Schedule {
    pub(crate) fn request(&self, idempotency_key: Option<String>) -> CreateRun {
        let Self { question, method, model, collections, .. } = self.clone();
        let tags = vec!["scheduled".into()];
        CreateRun { question, method, model, collections, tags, idempotency_key, approve: true, ..CreateRun::default() }
    }

    pub(crate) fn note(&mut self, started: Result<RunId>) {
        self.error = started.as_ref().err().cloned();
        self.runs.splice(0..0, started.ok());
        self.runs.truncate(RUNS_LISTED);
    }
}

/// Has a server research a question at set times, with its maker's rights and keys. No plan waits for approval.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CreateSchedule {
    pub question: String,
    /// Such as `0 7 * * MON`, or `@daily`. The default is every day at 07:00.
    pub cron: Option<String>,
    /// An IANA name. The default is the server's.
    pub time_zone: Option<String>,
    pub method: Option<String>,
    pub model: Option<String>,
    /// With any, nothing else is searched.
    #[serde(default)]
    pub collections: Vec<String>,
}

impl Action for CreateSchedule {
    type Output = Filed<Schedule>;
    const NAME: &'static str = "schedules.create";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.reaches_out().undoable();
    const ROUTE: Route = Route::post("/schedules");
    const POLICY: Policy = Policy::USUAL.leads_to_research();

    async fn run(self, context: Context<'_>) -> Result<Filed<Schedule>> {
        let Self { question, cron, time_zone, method, model, collections } = self;
        let (question, cadence) =
            (tidy_question(&question)?, Cadence::new(cron.as_deref(), time_zone, context.app.now())?);
        check_method(context, method.as_deref()).await?;
        prose("model's name", model.as_deref().unwrap_or_default(), 200)?;
        at_most("collections", collections.len(), 50)?;
        for collection in &collections {
            context.runtime.services.library.require(collection).await?;
        }
        let schedule = Schedule {
            question,
            method,
            model,
            collections,
            cadence,
            runs: Vec::new(),
            error: None,
            token: context.actor.token().map(|token| token.id.clone()),
        };
        let schedule = context.workspace().add(context.actor.user(), None, &schedule).await?;
        context.undone_unless_changed(&DeleteSchedule { schedule: schedule.id.clone() }, &schedule)?;
        Ok(schedule)
    }
}

async fn check_method(context: Context<'_>, method: Option<&str>) -> Result<()> {
    let Some(method) = method else { return Ok(()) };
    context.catalogue().await?.named(method).map(drop)
}

/// Lists the schedules, oldest first, without their runs that were deleted.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListSchedules {}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ScheduleList {
    pub schedules: Vec<Filed<Schedule>>,
}

impl Action for ListSchedules {
    type Output = ScheduleList;
    const NAME: &'static str = "schedules.list";
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/schedules");

    async fn run(self, context: Context<'_>) -> Result<ScheduleList> {
        let mut schedules = context.workspace().all::<Schedule>().await?;
        // A schedule keeps the id of a deleted run, so that it is listed again if it is restored.
        let present = context.workspace().run_ids().await?;
        for schedule in &mut schedules {
            schedule.body.runs.retain(|run| present.contains(run.as_str()));
        }
        Ok(ScheduleList { schedules })
    }
}

/// Changes, pauses or resumes a schedule. Any editor may pause it, and only its maker may do more.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UpdateSchedule {
    pub schedule: String,
    pub question: Option<String>,
    pub method: Option<String>,
    pub cron: Option<String>,
    pub time_zone: Option<String>,
    pub is_paused: Option<bool>,
}

impl Action for UpdateSchedule {
    type Output = Filed<Schedule>;
    const NAME: &'static str = "schedules.update";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.reaches_out().checks_revision();
    const ROUTE: Route = Route::patch("/schedules/{schedule}");

    async fn run(self, context: Context<'_>) -> Result<Filed<Schedule>> {
        let Self { schedule, question, method, cron, time_zone, is_paused } = self;
        if is_paused != Some(true) || [&question, &method, &cron, &time_zone].iter().any(|field| field.is_some()) {
            context.check_is_maker(&context.workspace().record::<Schedule>(&schedule).await?)?;
        }
        check_method(context, method.as_deref()).await?;
        let change = |schedule: &mut Schedule| {
            schedule.question = tidy_question(question.as_ref().unwrap_or(&schedule.question))?;
            schedule.method = method.or(schedule.method.take());
            schedule.cadence.change(cron.as_deref(), time_zone, is_paused, context.app.now())
        };
        Ok(context.editing().change(&schedule, change).await?.0)
    }
}

/// Starts a schedule's run now. Its next time stays as it is.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RunSchedule {
    pub schedule: String,
}

impl Action for RunSchedule {
    type Output = Run;
    const NAME: &'static str = "schedules.run";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.reaches_out();
    const ROUTE: Route = Route::post("/schedules/{schedule}/run");

    async fn run(self, context: Context<'_>) -> Result<Run> {
        let run = context.call(context.workspace().record::<Schedule>(&self.schedule).await?.request(None)).await?;
        let note = |schedule: &mut Schedule| {
            schedule.note(Ok(run.id.clone()));
            Ok(())
        };
        context.workspace().change(&self.schedule, note).await?;
        Ok(run)
    }
}

/// Deletes a schedule. Its runs stay.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DeleteSchedule {
    pub schedule: String,
}

impl Action for DeleteSchedule {
    type Output = Gone;
    const NAME: &'static str = "schedules.delete";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.undoable().checks_revision();
    const ROUTE: Route = Route::delete("/schedules/{schedule}");

    async fn run(self, context: Context<'_>) -> Result<Gone> {
        context.delete(&self.schedule, |schedule: &Schedule| &schedule.question).await
    }
}

impl Context<'_> {
    /// What runs in someone's name, and on their keys, is theirs alone to change.
    pub(super) fn check_is_maker<T: Record>(self, record: &Filed<T>) -> Result<()> {
        if record.user == self.actor.user() {
            return Ok(());
        }
        let message = format!("this {} runs in the name of {}", T::KIND, record.owner);
        Err(Error::new(researchx_core::ErrorCode::Forbidden, message, "Pause or delete it, and make one of your own."))
    }
}
