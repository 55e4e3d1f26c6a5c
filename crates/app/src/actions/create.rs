//! Turning a question and its options into a stored run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use researchx_core::text::one_line;
use researchx_core::{Dials, Error, Plan, ReportFormat, Result, Role, Run, RunId, RunOptions, SourceClass};
use researchx_engine::{Job, Methodology, Research, Spec, read_file};
use researchx_extract::MAX_BYTES;
use researchx_screen::Record;
use researchx_sources::Filters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Action, Context, Effects};

const MOST_RECORDS: usize = 10_000;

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
    /// Collections of the library, which limit the search as documents do.
    #[serde(default)]
    pub collections: Vec<String>,
    /// Puts the question to each document in turn, and gives a table.
    #[serde(default)]
    pub each: bool,
    /// RIS, BibTeX, CSV or JSON Lines files of records, for a systematic review to screen.
    #[serde(default)]
    pub records: Vec<PathBuf>,
    #[serde(default)]
    pub options: RunOptions,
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
        let question = tidy_question(&self.question)?;
        let default = if self.each { Methodology::FOR_EACH } else { Methodology::DEFAULT };
        let methodology = context.catalogue().await?.named(self.method.as_deref().unwrap_or(default))?;
        let mut dials = methodology.dials.clone();
        let has_own = !self.documents.is_empty() || !self.collections.is_empty();
        if has_own {
            dials.sources.clear();
        }
        let mut dials = turned(dials, &self.dials)?;
        if has_own && !dials.sources.contains(&SourceClass::Library) {
            dials.sources.push(SourceClass::Library);
        }
        self.check_against(&dials)?;

        let mut research = Research::new(methodology.in_format(dials.format)?);
        research.collections = self.chosen_collections(context, &dials).await?;
        (research.documents, research.options) = (existing(&self.documents)?, self.options);
        (research.each, research.approved) = (self.each, self.approve);
        let mut imported = 0;
        for path in existing(&self.records)? {
            let records = read_records(path.clone()).await?;
            imported += records.len();
            if imported > MOST_RECORDS {
                let hint = "Rank them with `researchx screen`, and import the most promising.";
                return Err(Error::limit(format!("the files are over the limit of {MOST_RECORDS} records"), hint));
            }
            research.import(&path, records);
        }
        let cast = context.research_cast(self.model.as_deref(), &dials).await?;
        let spec = Spec::new(new_id(), question, dials, cast, Job::Research(research.into()));
        context.app.engine.create(&spec, &context.actor.user).await
    }
}

impl CreateRun {
    /// Refuses now what would fail, or be passed over, half way through.
    fn check_against(&self, dials: &Dials) -> Result<()> {
        if self.each && (dials.format != ReportFormat::Answer || !dials.sources.contains(&SourceClass::Library)) {
            return Err(Error::invalid(
                "only your own documents can be asked one by one",
                "Add --method corpus-interrogation.",
            ));
        }
        if !self.records.is_empty() && dials.format != ReportFormat::Review {
            return Err(Error::invalid(
                "only a systematic review screens records",
                "Add --method systematic-review, or use --docs.",
            ));
        }
        let RunOptions { allow_domains, deny_domains, .. } = self.options.clone();
        Filters { allow: allow_domains, deny: deny_domains, ..Filters::default() }.check()
    }

    /// Those that were named, or the whole library if it is a source and nothing of the user's own was given.
    async fn chosen_collections(&self, context: Context<'_>, dials: &Dials) -> Result<Vec<String>> {
        let services = &context.app.services;
        for name in &self.collections {
            services.library.require(name).await?;
        }
        let is_given = !(self.collections.is_empty() && self.documents.is_empty() && self.records.is_empty());
        if is_given || !dials.sources.contains(&SourceClass::Library) {
            return Ok(self.collections.clone());
        }
        let all: Vec<_> =
            services.workspace.collections().await?.into_iter().map(|collection| collection.name).collect();
        if all.is_empty() {
            let hint = "Add --docs PATH, or fill the library with `researchx library add PATH --collection NAME`.";
            return Err(Error::invalid("`sources` includes library, but there are no documents", hint));
        }
        Ok(all)
    }
}

async fn read_records(path: PathBuf) -> Result<Vec<Record>> {
    let bytes = read_file(&path, MAX_BYTES).await?;
    let read = move || {
        let name = path.to_string_lossy();
        Record::read(&bytes, &name).map_err(|error| Error { message: format!("{name}: {error}"), ..error })
    };
    tokio::task::spawn_blocking(read).await.map_err(Error::internal)?
}

pub(super) fn tidy_question(question: &str) -> Result<String> {
    let question = one_line(question);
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
    Ok(question)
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
