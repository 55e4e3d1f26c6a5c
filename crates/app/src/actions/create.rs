//! Turning a question and its options into a stored run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use researchx_core::text::one_line;
use researchx_core::{Dials, Error, Plan, Result, Role, Run, RunId, SourceClass};
use researchx_engine::{Job, Methodology, Research, Spec};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Action, Context, Effects};

/// Queues research on a question. `runs.resume` executes it.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CreateRun {
    pub question: String,
    /// A methodology's id. The default is `rapid-answer`.
    pub method: Option<String>,
    /// Changes to the methodology's dials, such as `"budget.pages": "20"`.
    #[serde(default)]
    pub dials: BTreeMap<String, String>,
    /// Files and folders. With any, nothing else is searched unless the `sources` dial adds it.
    #[serde(default)]
    pub documents: Vec<PathBuf>,
    /// A model for every role, or `none`.
    pub model: Option<String>,
    /// Approves the plan without showing it.
    #[serde(default)]
    pub approve: bool,
}

impl Action for CreateRun {
    type Output = Run;
    const NAME: &'static str = "runs.create";
    const LEAST_ROLE: Role = Role::Editor;
    const EFFECTS: Effects = Effects::NONE.writes().reads_paths();

    async fn run(self, context: Context<'_>) -> Result<Run> {
        let question = one_line(&self.question);
        if !question.contains(char::is_alphanumeric) {
            return Err(Error::invalid(
                "the question has no words",
                "Ask it in quotes: researchx ask \"How does WAL work?\"",
            ));
        }
        if question.chars().count() > Plan::MAX_QUESTION_CHARS {
            let message = format!("the question is over the limit of {} characters", Plan::MAX_QUESTION_CHARS);
            return Err(Error::limit(message, "Shorten it, and pass any background as a file with --docs."));
        }
        let methodology = Methodology::named(self.method.as_deref().unwrap_or(Methodology::DEFAULT))?;
        let documents = existing(&self.documents)?;
        let mut dials = methodology.dials.clone();
        if !documents.is_empty() {
            dials.sources.clear();
        }
        let mut dials = turned(dials, &self.dials)?;
        match (documents.is_empty(), dials.sources.contains(&SourceClass::Library)) {
            (false, false) => dials.sources.push(SourceClass::Library),
            (true, true) => {
                return Err(Error::invalid(
                    "`sources` includes library, but no documents were given",
                    "Add --docs PATH.",
                ));
            }
            _ => {}
        }
        let job = Job::Research(Research { methodology, documents, approved: self.approve }.into());
        let cast = context.research_cast(self.model.as_deref(), &dials).await?;
        let spec = Spec::new(new_id(), question, dials, cast, job);
        context.app.engine.create(&spec, &context.actor.user).await
    }
}

pub(super) fn new_id() -> RunId {
    RunId::from_random(fastrand::u64(..))
}

pub(super) fn turned(mut dials: Dials, changes: &BTreeMap<String, String>) -> Result<Dials> {
    changes.iter().try_for_each(|(name, value)| dials.set(name, value))?;
    Ok(dials)
}

/// The real, absolute form of each path, so that a run can be resumed from any folder.
pub(super) fn existing(paths: &[impl AsRef<Path>]) -> Result<Vec<PathBuf>> {
    paths
        .iter()
        .map(AsRef::as_ref)
        .map(|path| path.canonicalize().map_err(|cause| Error::io("read", path, &cause)))
        .collect()
}
