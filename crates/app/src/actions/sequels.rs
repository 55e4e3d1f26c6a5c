//! Runs that start from an earlier one, and the difference between two.

use researchx_core::text::{one_line, shortened};
use researchx_core::{Error, Plan, Result, Role, Run, RunId};
use researchx_engine::{Cast, Diff, Ruled, Sequel};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::create::{new_id, tidy_question};
use crate::{Action, Context, Effects};

/// Queues a follow-up question that builds on a finished run's evidence, with its methodology and dials.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ContinueRun {
    pub id: RunId,
    pub question: String,
    /// A model for every role, or `none`.
    pub model: Option<String>,
    /// Approves the plan without showing it.
    #[serde(default)]
    pub approve: bool,
}

impl Action for ContinueRun {
    type Output = Run;
    const NAME: &'static str = "runs.continue";
    const LEAST_ROLE: Role = Role::Editor;
    const EFFECTS: Effects = Effects::NONE.writes().reads_paths();

    async fn run(self, context: Context<'_>) -> Result<Run> {
        let (question, cast) =
            (tidy_question(&self.question)?, cast_after(context, &self.id, self.model.as_deref()).await?);
        let new = Sequel { id: new_id(), user: &context.actor.user, cast, approved: self.approve };
        context.app.engine.follow_up(&self.id, question, new).await
    }
}

/// Queues a finished run again, with its stored dials and its approved plan.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RepeatRun {
    pub id: RunId,
    /// A model for every role, or `none`. The default is the one configured now.
    pub model: Option<String>,
}

impl Action for RepeatRun {
    type Output = Run;
    const NAME: &'static str = "runs.rerun";
    const LEAST_ROLE: Role = Role::Editor;
    const EFFECTS: Effects = Effects::NONE.writes().reads_paths();

    async fn run(self, context: Context<'_>) -> Result<Run> {
        let cast = cast_after(context, &self.id, self.model.as_deref()).await?;
        context
            .app
            .engine
            .repeat(&self.id, Sequel { id: new_id(), user: &context.actor.user, cast, approved: true })
            .await
    }
}

/// Queues a systematic review again from the same records, with a person's decisions on some of them.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OverruleRun {
    pub id: RunId,
    /// Ids of records, such as `r7`.
    #[serde(default)]
    pub include: Vec<String>,
    #[serde(default)]
    pub exclude: Vec<String>,
    /// It stands in the report beside each decision.
    pub reason: String,
}

impl Action for OverruleRun {
    type Output = Run;
    const NAME: &'static str = "runs.overrule";
    const LEAST_ROLE: Role = Role::Editor;
    const EFFECTS: Effects = Effects::NONE.writes().reads_paths();

    async fn run(self, context: Context<'_>) -> Result<Run> {
        let reason = shortened(&one_line(&self.reason), Plan::MAX_QUERY_CHARS);
        if reason.is_empty() || self.include.len() + self.exclude.len() == 0 {
            return Err(Error::invalid(
                "a decision needs a record and a reason",
                "Give --include or --exclude, and --reason.",
            ));
        }
        if let Some(both) =
            self.include.iter().find(|one| self.exclude.iter().any(|other| other.eq_ignore_ascii_case(one)))
        {
            return Err(Error::invalid(format!("{both} is both included and excluded"), "Name it once."));
        }
        let ruled = |records: Vec<String>, include| records.into_iter().map(move |record| (record, include));
        let decisions = ruled(self.include, true).chain(ruled(self.exclude, false));
        let decisions = decisions.map(|(record, include)| Ruled { record, include, reason: reason.clone() }).collect();
        context.app.engine.overrule(&self.id, decisions, new_id(), &context.actor.user).await
    }
}

/// Gives the claims that were added, dropped and changed from one finished run to another.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DiffRuns {
    pub before: RunId,
    pub after: RunId,
}

impl Action for DiffRuns {
    type Output = Diff;
    const NAME: &'static str = "runs.diff";
    const LEAST_ROLE: Role = Role::Viewer;
    const EFFECTS: Effects = Effects::NONE;

    async fn run(self, context: Context<'_>) -> Result<Diff> {
        Ok(Diff::between(&context.ended(&self.before).await?, &context.ended(&self.after).await?))
    }
}

/// The cast for a run with the dials of `parent`.
async fn cast_after(context: Context<'_>, parent: &RunId, model: Option<&str>) -> Result<Cast> {
    context.research_cast(model, &context.app.engine.get(parent).await?.dials).await
}
