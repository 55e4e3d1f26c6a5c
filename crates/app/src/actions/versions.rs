//! Editing a sentence of a report, and the versions that edits and revisions make.

use researchx_core::text::shortened;
use researchx_core::{Claim, Error, Finding, Labels, Result, Run, RunId};
use researchx_research::Sequel;
use researchx_store::Intake;
use researchx_workspace::bounds::prose;
use researchx_workspace::versions;
pub use researchx_workspace::versions::{ReportVersion, VersionChange, VersionList};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::create::new_id;
use crate::action::describe;
use crate::{Access, Action, Context, Descriptor, Effects, Route};

const LONGEST_SENTENCE: usize = 5_000;

pub(super) fn descriptors() -> Vec<Descriptor> {
    vec![describe::<RewordClaim>(), describe::<ListVersions>()]
}

/// Puts a sentence of a report in your own words, and checks it. This gives a new run: the report's newest version with
/// that one change. The sentence stays whatever its verdict, and says who edited it.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RewordClaim {
    /// The version that you have read. If a later one has changed this sentence, the request fails with CONFLICT.
    pub id: RunId,
    /// Such as `c4`.
    pub claim: String,
    pub text: String,
    /// The judge model, or `none`.
    pub model: Option<String>,
}

impl Action for RewordClaim {
    type Output = Run;
    const NAME: &'static str = "runs.reword";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.reaches_out();
    const ROUTE: Route = Route::post("/runs/{id}/reword");

    async fn run(self, context: Context<'_>) -> Result<Run> {
        prose("sentence", &self.text, LONGEST_SENTENCE)?;
        let (workspace, user) = (context.workspace(), context.actor.user());
        let seen = context.ended(&self.id).await?;
        let seen_claim = claim_of(&seen, &self.claim)?;
        // Someone who may not use a model can still edit, with the embedded checker alone.
        let may_use_model = context.runtime.balance().await?.allowance.may_research;
        let model = if may_use_model { self.model.as_deref() } else { Some("none") };
        let role_models = context.judge_only(model, &seen.dials).await?;
        let by = context.actor.account(&context.app.database).await?.name;

        let (_turn, newest) = versions::take_turn(workspace, &self.id).await?;
        let parent = context.newest_version(&newest).await?;
        // Of two claims with one wording, the one that is left must not stand in for the one that has been edited.
        let has_twin = seen.claims.iter().any(|other| other.id != seen_claim.id && other.text == seen_claim.text);
        let claim = versions::counterpart(&parent, &seen_claim.id, &seen_claim.text)
            .filter(|claim| claim.id == seen_claim.id || !has_twin)
            .ok_or_else(|| changed_since("sentence", &newest))?;
        let intake = Intake { labels: Labels { archived: false, ..parent.filing.labels.clone() }, ..Intake::by(user) };
        let new = Sequel { id: new_id(), intake: &intake, role_models, approved: true };
        let run = context.runtime.engine().reword(&newest, &claim.id, &self.text, by, new).await?;
        versions::record(workspace, user, &newest, &run.id, VersionChange::Edit { claim: claim.id.clone() }).await?;
        workspace.copy_ticks(&newest, &run.id, &claim.id).await?;
        Ok(run)
    }
}

/// Lists the versions of a run's report, oldest first.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListVersions {
    pub id: RunId,
}

impl Action for ListVersions {
    type Output = VersionList;
    const NAME: &'static str = "versions.list";
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/runs/{id}/versions");

    async fn run(self, context: Context<'_>) -> Result<VersionList> {
        versions::list(context.workspace(), &self.id).await
    }
}

impl Context<'_> {
    /// The run `id`, unless it is a revision that has not ended. That would lack whatever was changed meanwhile.
    pub(super) async fn newest_version(self, id: &RunId) -> Result<Run> {
        if !self.workspace().run(id).await?.status.has_ended() {
            let message = format!("the report is being revised, in run {id}");
            return Err(Error::conflict(message, "Nothing was saved. Wait for that run to end, or cancel it."));
        }
        self.runtime.engine().get(id).await
    }
}

pub(super) fn claim_of<'r>(run: &'r Run, id: &str) -> Result<&'r Claim> {
    run.claim(id).ok_or_else(|| {
        let message = format!("run {} has no claim `{}`", run.id, shortened(id, 40));
        Error::not_found(message, "Give the id of one of its claims, such as c4.")
    })
}

/// The id in `newest` of the section that has the id `id` in the version `seen`.
pub(super) fn section_in(newest: &Run, seen: &Run, id: &str) -> Result<String> {
    let Some(section) = seen.findings.iter().find(|finding| finding.id == id) else {
        let message = format!("run {} has no section `{}`", seen.id, shortened(id, 40));
        return Err(Error::not_found(message, "Give the id of one of its findings, such as f2."));
    };
    let alike: Vec<&Finding> = newest.findings.iter().filter(|finding| finding.heading == section.heading).collect();
    let same = alike.iter().find(|finding| finding.id == id || alike.len() == 1);
    same.map(|finding| finding.id.clone()).ok_or_else(|| changed_since("section", &newest.id))
}

fn changed_since(what: &str, newest: &RunId) -> Error {
    Error::conflict(
        format!("the {what} has been changed in a later version of the report"),
        format!("Nothing was saved. Look at the newest version, run {newest}, and make your change there."),
    )
}
