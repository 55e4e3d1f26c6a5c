//! Turning a question and its options into a stored run.

use std::collections::BTreeSet;

use researchx_core::text::{one_line, shortened};
use researchx_core::{
    Dials, Digest, Error, ErrorCode, Labels, Plan, ReportFormat, Result, Run, RunId, RunOptions, SourceClass,
};
use researchx_research::{Job, Methodology, Research, Spec};
use researchx_screen::Criteria;
use researchx_sources::Filters;
use researchx_store::Intake;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::DialChanges;
use super::records::places_warning;
use crate::providers::Material;
use crate::{Access, Action, Context, Effects, FileRef, Policy, Route};

const MOST_RECORDS: usize = 10_000;
const LONGEST_KEY: usize = 255;

/// Starts research on a question. It ends in a report in which each claim has a checked quote from a source.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CreateRun {
    pub question: String,
    /// `rapid-answer` (the default), `deep-report`, `sota-survey`, `systematic-review`, `fact-check`,
    /// `multi-perspective`, `competitive-landscape`, `corpus-interrogation`, or one of your own.
    pub method: Option<String>,
    #[serde(default)]
    pub dials: DialChanges,
    /// Files and folders. With any, nothing else is searched unless the `sources` dial adds it.
    #[serde(default)]
    pub documents: Vec<FileRef>,
    /// Collections of the library, which limit the search as documents do.
    #[serde(default)]
    pub collections: Vec<String>,
    /// Puts the question to each document in turn, and gives a table.
    #[serde(default)]
    pub each: bool,
    /// RIS, BibTeX, CSV or JSON Lines files of records, for a systematic review to screen.
    #[serde(default)]
    pub records: Vec<FileRef>,
    /// A systematic review's criteria, as a sentence or line for each.
    pub criteria: Option<String>,
    /// A person's decisions on `records`, as lines of `{id, included}`.
    pub decisions: Option<FileRef>,
    #[serde(default)]
    pub options: RunOptions,
    /// Your own plan or outline, in place of the planner's. A part with no `queries` is searched by its heading.
    pub plan: Option<Plan>,
    /// About how long the report should be, if the evidence bears it. A Deep Report's default is 2,500.
    #[schemars(range(min = Research::LEAST_WORDS, max = Research::MOST_WORDS))]
    pub words: Option<usize>,
    /// A model for every role, or `none`.
    pub model: Option<String>,
    /// Approves the plan without showing it.
    #[serde(default)]
    pub approve: bool,
    /// A name for the run in lists.
    pub topic: Option<String>,
    #[serde(default)]
    pub tags: Vec<String>,
    /// The same request with the same key gives the same run, so it is safe to send again.
    pub idempotency_key: Option<String>,
}

impl Action for CreateRun {
    type Output = Run;
    const NAME: &'static str = "runs.create";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.reaches_out().reads_paths();
    const ROUTE: Route = Route::post("/runs");
    const POLICY: Policy = Policy::USUAL.open_to_models().needs_approval();
    const TOOL: Option<&'static str> = Some("research_run");

    async fn run(self, context: Context<'_>) -> Result<Run> {
        let (question, key) = (tidy_question(&self.question)?, self.key(context)?);
        if let Some(earlier) = context.workspace().run_of(&Intake { key: key.clone(), ..Intake::default() }).await? {
            return context.runtime.engine().get(&earlier).await;
        }
        let labels = Labels { topic: self.topic.clone(), tags: self.tags.clone(), ..Labels::default() }.tidied()?;
        let intake = Intake { key, labels, ..context.intake().await? };
        let default = if self.each { Methodology::FOR_EACH } else { Methodology::DEFAULT };
        let methodology = context.catalogue().await?.named(self.method.as_deref().unwrap_or(default))?;
        let mut dials = methodology.dials.clone();
        let has_own = !self.documents.is_empty() || !self.collections.is_empty();
        if has_own {
            dials.sources.clear();
        }
        let mut dials = self.dials.applied_to(dials)?;
        if has_own && !dials.sources.contains(&SourceClass::Library) {
            dials.sources.push(SourceClass::Library);
        }
        self.check_against(&dials)?;
        self.narrow_to_providers(context, &mut dials)?;

        let mut research = Research::new(methodology.in_format(dials.format)?);
        let warnings = self.prepare_review(context, &mut research).await?;
        research.collections = self.chosen_collections(context, &dials).await?;
        (research.documents, research.options) = (context.existing(&self.documents)?, self.options);
        (research.each, research.approved) = (self.each, self.approve);
        research.is_plan_by_model = context.actor.model.is_some();
        self.plan.map(|plan| research.start_from(plan, &question)).transpose()?;
        self.words.map(|words| research.set_length(words)).transpose()?;
        let is_private = dials.sources.contains(&SourceClass::Library) || !self.records.is_empty();
        let material = if is_private { Material::Private } else { Material::Public };
        let mut role_models = context.research_models(self.model.as_deref(), &dials, material).await?;
        role_models.warnings.extend(warnings);
        let spec = Spec::new(new_id(), question, dials, role_models, Job::Research(research.into()));
        context.runtime.engine().create(&spec, &intake).await
    }
}

impl Context<'_> {
    /// The terms for a run that the actor starts now.
    pub(super) async fn intake(self) -> Result<Intake> {
        self.runtime.balance().await?.check_may_research()?;
        let (user, most) = (self.actor.user(), self.runtime.settings.queue.most_queued);
        if self.actor.detaches && self.app.database.queued_by(user).await? >= most {
            let message = format!("you have reached the limit of {most} queued runs (queue.most_queued)");
            return Err(Error::new(ErrorCode::RateLimited, message, "Wait for some to start, or cancel some."));
        }
        Ok(Intake { detached: self.actor.detaches, ..Intake::by(user) })
    }
}

impl CreateRun {
    /// Each user has keys of their own.
    fn key(&self, context: Context<'_>) -> Result<Option<(String, Digest)>> {
        let Some(key) = &self.idempotency_key else { return Ok(None) };
        if !(1..=LONGEST_KEY).contains(&key.len()) {
            return Err(Error::invalid(format!("an idempotency key has 1 to {LONGEST_KEY} bytes"), "Use a UUID."));
        }
        let request = Digest::of(crate::app::as_json(self)?.to_string());
        Ok(Some((format!("{}/{}", context.actor.user(), Digest::of(key)), request)))
    }

    /// Gives `research` its criteria, records and decisions, and says what was amiss in their files.
    async fn prepare_review(&self, context: Context<'_>, research: &mut Research) -> Result<Vec<String>> {
        research.criteria = self.criteria.as_deref().map(Criteria::parse);
        research.criteria.iter().try_for_each(Criteria::check)?;
        let (mut all, mut warnings) = (Vec::new(), Vec::new());
        for (file, path) in self.records.iter().zip(context.existing(&self.records)?) {
            let records = context.records_in(file, &all, &mut warnings).await?;
            if all.len() + records.len() > MOST_RECORDS {
                let hint = "`researchx reviews create` takes ten times as many.";
                return Err(Error::limit(format!("the files are over the limit of {MOST_RECORDS} records"), hint));
            }
            research.import(&path, &records)?;
            all.extend(records);
        }
        let (decisions, converted) = context.decisions_on(&all, self.decisions.as_ref(), []).await?;
        decisions
            .into_iter()
            .for_each(|(place, decision)| research.decide(&all[place], decision.included, decision.reason));
        Ok(warnings.into_iter().chain(places_warning(&converted)).collect())
    }

    /// Refuses now what would fail, or be passed over, half way through.
    fn check_against(&self, dials: &Dials) -> Result<()> {
        if self.each && (dials.format != ReportFormat::Answer || !dials.sources.contains(&SourceClass::Library)) {
            return Err(Error::invalid(
                "only your own documents can be asked one by one",
                "Add --method corpus-interrogation.",
            ));
        }
        let is_for_review = !self.records.is_empty() || self.criteria.is_some() || self.options.whole_searches;
        if self.decisions.is_some() && self.records.is_empty() {
            return Err(Error::invalid(
                "there are decisions, but no records",
                "Add the file that they were made on, with --records.",
            ));
        }
        if is_for_review && dials.format != ReportFormat::Review {
            return Err(Error::invalid(
                "only a systematic review screens records",
                "Add --method systematic-review, or use --docs.",
            ));
        }
        let RunOptions { allow_domains, deny_domains, .. } = self.options.clone();
        Filters { allow: allow_domains, deny: deny_domains, ..Filters::default() }.check()
    }

    /// Drops each kind of online source that none of the chosen providers serves.
    fn narrow_to_providers(&self, context: Context<'_>, dials: &mut Dials) -> Result<()> {
        let (search, chosen) = (&context.runtime.services.search, &self.options.providers);
        let names = |class: SourceClass| search.providers_for(class).into_iter().map(|provider| provider.name());
        let offered: BTreeSet<_> = dials.sources.iter().copied().flat_map(names).collect();
        if let Some(unknown) = chosen.iter().find(|name| !offered.contains(name.as_str())) {
            let message = format!("`{}` is no provider of this run's sources", shortened(unknown, 40));
            let offered = Vec::from_iter(offered).join(", ");
            return Err(Error::invalid(
                message,
                format!("Choose among those configured for them ({offered}), or turn the dial `sources`."),
            ));
        }
        let is_served = |class: SourceClass| names(class).any(|name| chosen.iter().any(|one| one == name));
        dials.sources.retain(|&class| chosen.is_empty() || class == SourceClass::Library || is_served(class));
        Ok(())
    }

    /// Those that were named, or the whole library if it is a source and nothing of the user's own was given.
    async fn chosen_collections(&self, context: Context<'_>, dials: &Dials) -> Result<Vec<String>> {
        let services = &context.runtime.services;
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

pub(super) fn tidy_question(question: &str) -> Result<String> {
    let question = one_line(question);
    if !question.contains(char::is_alphanumeric) {
        return Err(Error::invalid("the question has no words", "Ask one, such as \"How does WAL work?\""));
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
