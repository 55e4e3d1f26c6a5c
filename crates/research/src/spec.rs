//! All that is set when a run is created. With the journal, it is the state machine's only input.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use researchx_core::report::{ManuscriptHeading, ManuscriptSentence};
use researchx_core::{
    Budget, Dials, Error, Fate, Language, Oversight, Plan, Provenance, Result, Run, RunId, RunOptions, Verification,
};
use researchx_screen::{Criteria, Record};
use researchx_sources::Filters;
use serde::{Deserialize, Serialize};

use crate::earlier::Earlier;
use crate::fallback::plan::aspect;
use crate::lead::Lead;
use crate::machine::{Procedure, Revision, procedure};
use crate::methodology::Guidance;
use crate::{Agent, Dossier, Methodology, RoleModels};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Spec {
    pub(crate) id: RunId,
    pub(crate) created_at: Timestamp,
    pub(crate) question: String,
    pub(crate) dials: Dials,
    #[serde(rename = "cast")]
    pub(crate) role_models: RoleModels,
    pub(crate) job: Job,
    pub(crate) provenance: Provenance,
    /// The budget that was asked for, if `dials` has a lower one because its owner's monthly cap leaves less.
    #[serde(default)]
    pub(crate) asked_budget: Option<Budget>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Job {
    Research(Box<Research>),
    /// Checking someone else's report.
    Audit {
        sentences: Vec<CitedSentence>,
        uncited: Vec<String>,
        #[serde(default)]
        manuscript: Vec<ManuscriptLine>,
        /// The entries of its reference lists.
        #[serde(default)]
        references: Vec<String>,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Research {
    pub methodology: Methodology,
    pub options: RunOptions,
    /// Absolute paths of files and folders.
    pub documents: Vec<PathBuf>,
    pub collections: Vec<String>,
    /// Whether the question is put to each document in turn.
    pub each: bool,
    /// Whether the person approved the plan without asking to see it, and so is not there to be asked anything.
    pub approved: bool,
    /// Records for a systematic review, by the name of the file that they came from.
    pub(crate) imports: Vec<(String, Vec<Lead>)>,
    /// The review's own, in place of its methodology's.
    #[serde(default)]
    pub criteria: Option<Criteria>,
    /// Those that came with the records.
    #[serde(default)]
    pub(crate) decisions: Vec<Overrule>,
    /// Those that were made later, on a run's report.
    pub(crate) overrules: Vec<Overrule>,
    /// The stored review that this run only writes up.
    #[serde(default)]
    pub dossier: Option<Dossier>,
    /// When the searches were made, if that was in the run that this one overrules.
    pub(crate) searched_at: Option<Timestamp>,
    pub(crate) parent: Option<RunId>,
    /// The run that this one continues.
    pub(crate) earlier: Option<Earlier>,
    /// The plan of the run that this one repeats, and what its person answered.
    pub(crate) repeated: Option<(Plan, Vec<String>)>,
    /// The person's own plan, which takes the place of the planner's.
    #[serde(default)]
    pub(crate) plan: Option<Plan>,
    /// Whether `plan` is not a person's after all, but comes from the model of a chat.
    #[serde(default)]
    pub is_plan_by_model: bool,
    /// Whether a person had edited the plan that this run repeats, and whether that plan was made from private text.
    #[serde(default)]
    pub(crate) was_edited: bool,
    #[serde(default)]
    pub(crate) is_plan_private: bool,
    /// About how long a long report should be, if not as its methodology says.
    #[serde(default)]
    pub(crate) words: Option<usize>,
    /// The report that this run changes.
    #[serde(default)]
    pub(crate) revision: Option<Revision>,
}

/// A person's decision on a record of a systematic review.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Overrule {
    /// Its key, or else its id in a run whose searches this one shares.
    pub(crate) record: String,
    #[serde(default)]
    pub(crate) is_by_key: bool,
    pub(crate) fate: Fate,
    pub(crate) reason: String,
    /// Whether it had been taken for a duplicate, and is a work of its own after all.
    #[serde(default)]
    pub(crate) is_parted: bool,
}

impl Research {
    pub const LEAST_WORDS: usize = 200;
    pub const MOST_WORDS: usize = 10_000;

    pub fn new(methodology: Methodology) -> Self {
        Self {
            methodology,
            options: RunOptions::default(),
            documents: Vec::new(),
            collections: Vec::new(),
            each: false,
            approved: false,
            imports: Vec::new(),
            criteria: None,
            decisions: Vec::new(),
            overrules: Vec::new(),
            dossier: None,
            searched_at: None,
            parent: None,
            earlier: None,
            repeated: None,
            plan: None,
            is_plan_by_model: false,
            was_edited: false,
            is_plan_private: false,
            words: None,
            revision: None,
        }
    }

    /// Takes the person's own `plan` for `question`. A part that has no query gets one from its heading.
    pub fn start_from(&mut self, mut plan: Plan, question: &str) -> Result<()> {
        for part in plan.sub_questions.iter_mut().filter(|part| part.queries.is_empty()) {
            part.queries = aspect(question, &part.heading, &part.heading).queries;
        }
        plan.validate(false)?;
        self.plan = Some(plan);
        Ok(())
    }

    pub fn set_length(&mut self, words: usize) -> Result<()> {
        let (least, most) = (Self::LEAST_WORDS, Self::MOST_WORDS);
        if !(least..=most).contains(&words) {
            let message = format!("a report's length is limited to {least} to {most} words, not {words}");
            return Err(Error::limit(message, "Ask for a length in that range."));
        }
        self.words = Some(words);
        Ok(())
    }

    /// Adds the records of the file at `path` to those that a systematic review screens.
    pub fn import(&mut self, path: &Path, records: &[Record]) -> Result<()> {
        let file = url::Url::from_file_path(path).map_err(|()| Error::internal("a file's path is not absolute"))?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into();
        self.imports.push((name, records.iter().map(|record| Lead::imported(record.clone(), &file)).collect()));
        Ok(())
    }

    /// Takes a person's decision on the title and abstract of an imported record.
    pub fn decide(&mut self, record: &Record, included: bool, reason: String) {
        let fate = if included { Fate::Included } else { Fate::ExcludedOnAbstract };
        self.decisions.push(Overrule { record: record.id.clone(), is_by_key: true, fate, reason, is_parted: false });
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CitedSentence {
    pub text: String,
    pub heading: String,
    /// Canonical `http`, `https` and `file` URLs. The caller has made sure that the files may be read.
    pub urls: Vec<String>,
    /// Citations that lead nowhere, each with the reason.
    pub broken: Vec<String>,
    /// Likewise for those that lead somewhere that cannot be read, which says nothing against the sentence.
    pub out_of_reach: Vec<String>,
}

/// A sentence of an audited report, with its headings and what it cites.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct ManuscriptLine {
    #[serde(flatten)]
    pub sentence: ManuscriptSentence,
    /// The nearest heading above it.
    pub heading: String,
    /// The headings between the sentence before and this one.
    #[serde(default)]
    pub headings: Vec<ManuscriptHeading>,
    pub urls: Vec<String>,
}

impl Spec {
    /// Empty unless it is an audit.
    pub fn into_manuscript(self) -> Vec<ManuscriptLine> {
        match self.job {
            Job::Audit { manuscript, .. } => manuscript,
            Job::Research(_) => Vec::new(),
        }
    }

    pub fn new(id: RunId, question: String, dials: Dials, role_models: RoleModels, job: Job) -> Self {
        let provenance = provenance(&role_models, &job);
        Self {
            id,
            created_at: researchx_store::now(),
            question,
            dials,
            role_models,
            job,
            provenance,
            asked_budget: None,
        }
    }

    /// This spec with the budget that was asked for.
    pub(crate) fn uncapped(mut self) -> Self {
        self.dials.budget = self.asked_budget.take().unwrap_or(self.dials.budget);
        self
    }

    pub(crate) fn research(&self) -> Option<&Research> {
        match &self.job {
            Job::Research(research) => Some(research),
            Job::Audit { .. } => None,
        }
    }

    pub(crate) fn procedure(&self) -> &'static dyn Procedure {
        procedure(self)
    }

    /// The model that checks claims, unless the dial `verification` has no use for it.
    pub(crate) fn judge(&self) -> Option<&Agent> {
        self.role_models.judge.as_ref().filter(|_| self.dials.verification != Verification::Anchor)
    }

    /// Whether a model has made the plan with private text in view: a chat, or a report on the user's own documents.
    pub(crate) fn is_plan_private(&self) -> bool {
        self.research().is_some_and(|research| {
            let saw_report = research.earlier.as_ref().is_some_and(Earlier::has_private_outline) && self.is_attended();
            research.is_plan_private || saw_report || (research.is_plan_by_model && research.plan.is_some())
        })
    }

    /// Whether a person is there to answer questions and approve the plan.
    pub(crate) fn is_attended(&self) -> bool {
        self.research().is_some_and(|research| !research.approved) && self.dials.oversight != Oversight::Auto
    }

    /// What the methodology adds to the common prompts. An audit has none.
    pub(crate) fn guidance(&self) -> Guidance {
        self.research().map(|research| research.methodology.prompts.clone()).unwrap_or_default()
    }

    /// The language of the report, if it was chosen or is plain from the question.
    pub(crate) fn language(&self) -> Option<Language> {
        self.research()?
            .options
            .language
            .clone()
            .or_else(|| researchx_text::detect_language(&self.question)?.parse().ok())
    }

    /// The language of the report's own words. A question that is too short to be sure of gets its likeliest language,
    /// which a model is not told to write in.
    pub(crate) fn report_language(&self) -> Option<Language> {
        self.research()?;
        let likeliest = || researchx_text::guess_language(&self.question).filter(|guess| guess.is_foreign);
        self.language().or_else(|| likeliest()?.language.parse().ok())
    }

    pub(crate) fn filters(&self) -> Filters {
        let options = self.research().map(|research| research.options.clone()).unwrap_or_default();
        let language = options.search_language.map(|language| language.code().into());
        Filters { recency: self.dials.recency, language, allow: options.allow_domains, deny: options.deny_domains }
    }

    /// The run before it has done anything.
    pub(crate) fn blank_run(&self) -> Run {
        let method = self.research().map_or("audit".into(), |research| research.methodology.id.clone());
        let run = Run::queued(self.id.clone(), self.question.clone(), method, self.dials.clone(), self.created_at);
        let options = self.research().map(|research| research.options.clone()).unwrap_or_default();
        Run {
            options: RunOptions { language: self.language(), ..options },
            parent: self.research().and_then(|research| research.parent.clone()),
            provenance: self.provenance.clone(),
            ..run
        }
    }
}

pub(crate) fn provenance(role_models: &RoleModels, job: &Job) -> Provenance {
    let mut provenance = Provenance { version: env!("CARGO_PKG_VERSION").into(), ..Provenance::default() };
    for (role, agent) in role_models.agents() {
        provenance.models.insert(role.into(), agent.model.clone());
        if !agent.server_title.is_empty() {
            provenance.providers.insert(role.into(), agent.server_title.clone());
        }
    }
    if let Job::Research(research) = job {
        let files = research.documents.iter().filter_map(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
        let records = research.imports.iter().map(|(name, _)| name.clone());
        provenance.documents = files.chain(records).chain(research.collections.iter().cloned()).collect();
    }
    provenance
}
