//! Runs that start from an earlier one, and the difference between two.

use researchx_core::text::{one_line, shortened};
use researchx_core::{Error, Fate, Plan, Proposal, Result, Run, RunId};
use researchx_research::{Amendments, Diff, RoleModels, Ruled, Sequel};
use researchx_sources::canonical;
use researchx_workspace::bounds::line;
use researchx_workspace::versions::{self, VersionChange};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::create::{new_id, tidy_question};
use super::versions::section_in;
use crate::providers::Material;
use crate::{Access, Action, Context, Effects, Route};

const LONGEST_INSTRUCTION: usize = 2_000;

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
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.reaches_out().reads_paths();
    const ROUTE: Route = Route::post("/runs/{id}/continue");

    async fn run(self, context: Context<'_>) -> Result<Run> {
        let (question, role_models) =
            (tidy_question(&self.question)?, models_after(context, &self.id, self.model.as_deref()).await?);
        let new = Sequel { id: new_id(), intake: &context.intake().await?, role_models, approved: self.approve };
        context.runtime.engine().follow_up(&self.id, question, new).await
    }
}

/// Queues a new run whose report is this one, changed as you say. It researches more if it must, and keeps the other
/// sections word for word.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReviseRun {
    pub id: RunId,
    /// What to change, such as "expand section 2" or "add a table of prices".
    pub instruction: String,
    /// The id of a section, such as `f2`. Only that section and the summary may then change.
    pub section: Option<String>,
    /// Revises the report's newest version, in case there is a later one than `id`.
    #[serde(default)]
    pub newest: bool,
    /// A model for every role.
    pub model: Option<String>,
}

impl Action for ReviseRun {
    type Output = Run;
    const NAME: &'static str = "runs.revise";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.reaches_out().reads_paths();
    const ROUTE: Route = Route::post("/runs/{id}/revise");
    const TOOL: Option<&'static str> = Some("research_revise");

    async fn run(self, context: Context<'_>) -> Result<Run> {
        let instruction = line("instruction", &self.instruction, LONGEST_INSTRUCTION)?;
        let (workspace, engine) = (context.workspace(), context.runtime.engine());
        let (_turn, newest) = versions::take_turn(workspace, &self.id).await?;
        let parent = if self.newest { context.newest_version(&newest).await? } else { engine.get(&self.id).await? };
        let section = match &self.section {
            Some(section) => Some(section_in(&parent, &context.ended(&self.id).await?, section)?),
            None => None,
        };
        let role_models = models_after(context, &parent.id, self.model.as_deref()).await?;
        let new = Sequel { id: new_id(), intake: &context.intake().await?, role_models, approved: true };
        let run = engine.revise(&parent.id, instruction.clone(), section.as_deref(), new).await?;
        let change = VersionChange::Revision { instruction };
        versions::record(workspace, context.actor.user(), &parent.id, &run.id, change).await?;
        Ok(run)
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
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.reaches_out().reads_paths();
    const ROUTE: Route = Route::post("/runs/{id}/rerun");

    async fn run(self, context: Context<'_>) -> Result<Run> {
        let role_models = models_after(context, &self.id, self.model.as_deref()).await?;
        context
            .runtime
            .engine()
            .repeat(&self.id, Sequel { id: new_id(), intake: &context.intake().await?, role_models, approved: true })
            .await
    }
}

/// Queues the next attempt at a run that failed, timed out, was cancelled or is partial. Nothing that it paid for is done again.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RetryRun {
    pub id: RunId,
}

impl Action for RetryRun {
    type Output = Run;
    const NAME: &'static str = "runs.retry";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.reaches_out().reads_paths();
    const ROUTE: Route = Route::post("/runs/{id}/retry");

    async fn run(self, context: Context<'_>) -> Result<Run> {
        context.runtime.check_research_is_on()?;
        let workspace = context.workspace();
        let last = versions::list(workspace, &self.id).await?.versions.pop().filter(|last| last.run == self.id);
        let run = context.runtime.engine().retry(&self.id, new_id(), context.intake().await?).await?;
        // Another attempt at a revision is a version of the same report.
        if let Some(change @ VersionChange::Revision { .. }) = last.and_then(|last| last.change) {
            versions::record(workspace, context.actor.user(), &self.id, &run.id, change).await?;
        }
        Ok(run)
    }
}

/// Adds sources to a run, or rules some out. For a run that has ended it queues a new one, which redoes only what changes.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AmendRun {
    pub id: RunId,
    /// Web addresses, uploads or paths.
    #[serde(default)]
    pub add: Vec<String>,
    /// Sources by their id, such as `s3`, or their address.
    #[serde(default)]
    pub exclude: Vec<String>,
}

impl Action for AmendRun {
    type Output = Run;
    const NAME: &'static str = "runs.amend";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.reaches_out().reads_paths();
    const ROUTE: Route = Route::post("/runs/{id}/sources");

    async fn run(self, context: Context<'_>) -> Result<Run> {
        let (engine, mut change) = (context.runtime.engine(), Amendments::default());
        let run = engine.get(&self.id).await?;
        for source in &self.add {
            change.added.push(canonical(source).map_or_else(|| file_url(context, source), Ok)?);
        }
        for source in &self.exclude {
            let known = run.sources.iter().find(|known| known.id == *source || known.url == *source);
            change.excluded.push(known.map(|known| known.url.clone()).or_else(|| canonical(source)).ok_or_else(
                || {
                    let message = format!("run {} has no source `{}`", self.id, shortened(source, 200));
                    Error::not_found(message, "Give the id of one of its sources, or a web address.")
                },
            )?);
        }
        if change == Amendments::default() || change.added.iter().any(|url| change.excluded.contains(url)) {
            return Err(Error::invalid("no source is given, or one is both added and excluded", "Name each once."));
        }
        context.runtime.check_research_is_on()?;
        let amended = engine.amend(&self.id, change, new_id(), &context.intake().await?).await?;
        // A plan that awaits approval must name the model that will read the file.
        context.runtime.keep_private(&amended.id).await?;
        engine.get(&amended.id).await
    }
}

fn file_url(context: Context<'_>, source: &str) -> Result<String> {
    let path = context.existing(&[source.into()])?.remove(0);
    let url = url::Url::from_file_path(&path).ok().filter(|_| path.is_file());
    url.map(String::from).ok_or_else(|| Error::invalid(format!("{source} is not a file"), "Add its files one by one."))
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
    /// Also accepts the model's proposal on every other record that is undecided.
    #[serde(default)]
    pub accept: bool,
    /// It stands in the report beside each decision.
    #[serde(default)]
    pub reason: String,
}

impl Action for OverruleRun {
    type Output = Run;
    const NAME: &'static str = "runs.overrule";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.reaches_out().reads_paths();
    const ROUTE: Route = Route::post("/runs/{id}/overrule");

    async fn run(self, context: Context<'_>) -> Result<Run> {
        let reason = shortened(&one_line(&self.reason), Plan::MAX_QUERY_CHARS);
        let has_records = self.include.len() + self.exclude.len() > 0;
        if if has_records { reason.is_empty() } else { !self.accept } {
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
        let decisions = decisions.map(|(record, include)| Ruled { record, include, reason: reason.clone() });
        let engine = context.runtime.engine();
        let records = engine.get(&self.id).await?.review.into_iter().flat_map(|review| review.records);
        let accepted = records.filter(|record| self.accept && record.fate == Fate::Undecided).filter_map(|record| {
            let Proposal { included: include, reason, .. } = record.proposal?;
            Some(Ruled { record: record.id, include, reason })
        });
        let decisions: Vec<_> = accepted.chain(decisions).collect();
        if decisions.is_empty() {
            return Err(Error::invalid(
                format!("run {} has no proposals to accept", self.id),
                "A judge model makes them.",
            ));
        }
        engine.overrule(&self.id, decisions, new_id(), &context.intake().await?).await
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
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/diff");

    async fn run(self, context: Context<'_>) -> Result<Diff> {
        Ok(Diff::between(&context.ended(&self.before).await?, &context.ended(&self.after).await?))
    }
}

/// The models for a run with the dials of `parent`.
async fn models_after(context: Context<'_>, parent: &RunId, model: Option<&str>) -> Result<RoleModels> {
    let engine = context.runtime.engine();
    let material = if engine.is_private(parent).await? { Material::Private } else { Material::Public };
    context.research_models(model, &engine.get(parent).await?.dials, material).await
}
