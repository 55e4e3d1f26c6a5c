//! New runs that start from a finished one: a follow-up, a repeat, a retry, or the same review with a person's decisions.

use researchx_core::{CounterEvidence, Digest, Error, ErrorCode, Fate, Labels, Outcome, Result, Run, RunId, Status};
use researchx_store::Intake;
use researchx_workflow::{Entry, Journal};

use crate::calls::plan::Proposed;
use crate::calls::screen::Proposals;
use crate::decisions::{Amendments, Answered, Approved};
use crate::earlier::Earlier;
use crate::engine::refusal;
use crate::evidence::Page;
use crate::machine::Revision;
use crate::spec::{Job, Overrule, Research, Spec};
use crate::steps::index::Indexed;
use crate::steps::screen::Screenings;
use crate::steps::search::{Found, SearchFailed};
use crate::{Engine, RoleModels, machine};

/// Who makes the new run, and under which id.
#[derive(Debug)]
pub struct Sequel<'a> {
    pub id: RunId,
    pub intake: &'a Intake,
    pub role_models: RoleModels,
    /// Whether its plan is approved unseen.
    pub approved: bool,
}

/// A person's decision on one record of a review.
#[derive(Debug, Clone)]
pub struct Ruled {
    pub record: String,
    pub include: bool,
    pub reason: String,
}

impl Engine {
    /// Queues research on `question` that starts with the sources and checked claims of the run `parent`.
    pub async fn follow_up(&self, parent: &RunId, question: String, new: Sequel<'_>) -> Result<Run> {
        let (run, spec, research, journal) = self.finished(parent, "continued").await?;
        check_stands_alone(&research)?;
        let earlier = Some(Earlier::of(&run, machine::pages(&run, &spec, &journal)).with_outline_of(&run));
        let research = Research {
            earlier,
            repeated: None,
            was_edited: false,
            plan: None,
            revision: None,
            searched_at: None,
            overrules: Vec::new(),
            ..research
        };
        self.queue(question, &spec, research, new, &amendments_of(&journal)).await
    }

    /// Queues a run whose report is that of `parent`, changed as `instruction` says. With the id of a `section`, only that
    /// one and the summary may change.
    pub async fn revise(
        &self,
        parent: &RunId,
        instruction: String,
        section: Option<&str>,
        new: Sequel<'_>,
    ) -> Result<Run> {
        let (run, mut spec, research, journal) = self.finished(parent, "revised").await?;
        check_can_be_reworded(&spec)?;
        if run.claims.is_empty() {
            let hint = format!("Ask again, or use `researchx runs continue {parent} QUESTION`.");
            return Err(Error::invalid(format!("run {parent} has no report to revise"), hint));
        }
        if new.role_models.writer.is_none() {
            let hint = "Choose one with `researchx init`, or name one with --model.";
            return Err(Error::new(ErrorCode::FeatureDisabled, "revising a report needs a chat model", hint));
        }
        let pages = machine::pages(&run, &spec, &journal);
        let revision = Some(Revision::of(&run, &pages, instruction, section));
        let earlier = Some(Earlier { claims: Vec::new(), ..Earlier::of(&run, pages) });
        let answers = run.clarifications.into_iter().map(|point| point.answer.unwrap_or_default()).collect();
        let research = Research {
            revision,
            earlier,
            is_plan_private: spec.is_plan_private(),
            repeated: run.plan.map(|plan| (plan, answers)),
            plan: None,
            ..research
        };
        // The sections that these dials add are in the report already.
        let dials = &mut spec.dials;
        (dials.perspectives, dials.counter_evidence, dials.corroboration) = (0, CounterEvidence::Off, 1);
        self.queue(run.question, &spec, research, Sequel { approved: true, ..new }, &amendments_of(&journal)).await
    }

    /// Queues the run again with its dials, options and approved plan. Everything is searched and read afresh.
    pub async fn repeat(&self, parent: &RunId, new: Sequel<'_>) -> Result<Run> {
        let (run, spec, research, journal) = self.finished(parent, "repeated").await?;
        let answers = run.clarifications.into_iter().map(|point| point.answer.unwrap_or_default()).collect();
        let repeated = Approved::of(&journal).map(|plan| (plan.clone(), answers));
        // Of a run that this one continued, only the question is kept, since it gives a follow-up its subject.
        let earlier = research.earlier.clone().map(|earlier| Earlier {
            pages: Vec::new(),
            claims: Vec::new(),
            outline: Vec::new(),
            ..earlier
        });
        let (was_edited, is_plan_private) = (machine::is_edited(&spec, &journal), spec.is_plan_private());
        self.queue(
            run.question,
            &spec,
            Research {
                repeated,
                earlier,
                was_edited,
                is_plan_private,
                revision: None,
                searched_at: None,
                overrules: Vec::new(),
                ..research
            },
            new,
            &amendments_of(&journal),
        )
        .await
    }

    /// Queues the next attempt at a run that did not complete, or only in part. It starts with all that the run had paid for.
    pub async fn retry(&self, parent: &RunId, id: RunId, mut intake: Intake) -> Result<Run> {
        let workspace = &self.services.workspace;
        let stored = workspace.run(parent).await?;
        if !stored.status.has_ended()
            || (stored.status == Status::Completed && stored.outcome != Some(Outcome::Partial))
        {
            return Err(refusal(&stored, "retried"));
        }
        let (root, attempt) = (stored.filing.root.unwrap_or(stored.id), stored.filing.attempt + 1);
        if attempt > self.run_limits.attempts {
            let message =
                format!("run {parent} has had all of its {} attempts (queue.attempts)", self.run_limits.attempts);
            let hint = format!("`researchx runs rerun {parent}` starts afresh.");
            return Err(Error::new(ErrorCode::RetryExhausted, message, hint));
        }
        if let Some(later) = workspace.last_retry(&root).await?.filter(|last| last != parent) {
            let message = format!("run {parent} has been retried already, as run {later}");
            return Err(Error::new(ErrorCode::InvalidTransition, message, format!("Go on with run {later}.")));
        }
        // Of two retries at the same moment, the key makes one run.
        intake.key = Some((format!("retry/{parent}"), Digest::of("retry")));
        (intake.retry, intake.labels) = (Some((attempt, root)), Labels { archived: false, ..stored.filing.labels });
        self.redo(parent, id, &intake, None).await
    }

    /// Queues a copy of the ended run `parent`, which does again only what failed or what `change` bears on.
    pub(crate) async fn redo(&self, parent: &RunId, id: RunId, intake: &Intake, change: Option<Entry>) -> Result<Run> {
        let workspace = &self.services.workspace;
        let Spec { question, dials, role_models, mut job, .. } = workspace.spec::<Spec>(parent).await?.uncapped();
        if let Job::Research(research) = &mut job {
            research.parent = Some(parent.clone());
        }
        let journal = Journal::load(workspace.journal(parent).await?)?;
        let entries: Vec<_> =
            journal.entries().iter().map(Entry::inherited).chain([Entry::retry()]).chain(change).collect();
        self.create_from(&Spec::new(id, question, dials, role_models, job), &entries, intake).await
    }

    /// Queues a review with the searches, reading and proposals of `parent`, and with `decisions` besides its own.
    pub async fn overrule(&self, parent: &RunId, decisions: Vec<Ruled>, id: RunId, intake: &Intake) -> Result<Run> {
        let (run, spec, mut research, journal) = self.finished(parent, "overruled").await?;
        check_stands_alone(&research)?;
        let Some(review) = &run.review else {
            let hint = "Only a run with `--method systematic-review` has decisions to overrule.";
            return Err(Error::invalid(format!("run {parent} screened no records"), hint));
        };
        for Ruled { record, include, reason } in decisions {
            let by_key = || review.records.iter().find(|known| known.key == record);
            let Some(known) =
                review.records.iter().find(|known| known.id.eq_ignore_ascii_case(&record)).or_else(by_key)
            else {
                let hint = format!("`researchx export {parent} --format screening` lists the records with their ids.");
                return Err(Error::not_found(format!("run {parent} has no record `{record}`"), hint));
            };
            let fate = match known.fate {
                _ if include => Fate::Included,
                Fate::Included | Fate::ExcludedOnFullText if known.has_full_text => Fate::ExcludedOnFullText,
                _ => Fate::ExcludedOnAbstract,
            };
            let is_parted = known.fate == Fate::Duplicate && include;
            research.overrules.push(Overrule { record: known.id.clone(), is_by_key: false, fate, reason, is_parted });
        }
        research.searched_at = Some(review.searched_at);
        let new = Sequel { id, intake, role_models: spec.role_models.clone(), approved: true };
        let groundwork = journal.entries().iter().filter(|entry| is_groundwork(entry)).map(Entry::inherited);
        self.queue(run.question, &spec, research, new, &groundwork.collect::<Vec<_>>()).await
    }

    async fn queue(
        &self,
        question: String,
        parent: &Spec,
        research: Research,
        new: Sequel<'_>,
        journal: &[Entry],
    ) -> Result<Run> {
        let research = Research { parent: Some(parent.id.clone()), approved: new.approved, ..research };
        let spec = Spec::new(new.id, question, parent.dials.clone(), new.role_models, Job::Research(research.into()));
        self.create_from(&spec, journal, new.intake).await
    }

    pub(crate) async fn finished(&self, id: &RunId, done: &str) -> Result<(Run, Spec, Research, Journal)> {
        let (run, spec) = (self.get(id).await?, self.services.workspace.spec::<Spec>(id).await?.uncapped());
        let (problem, hint) = match spec.research() {
            Some(research) if run.status.has_ended() => {
                let (research, journal) =
                    (research.clone(), Journal::load(self.services.workspace.journal(id).await?)?);
                return Ok((run, spec, research, journal));
            }
            Some(_) => (run.status.as_str(), format!("`researchx runs resume {id}` takes it to its end first.")),
            None => ("an audit", "Run `researchx audit` again.".into()),
        };
        Err(Error::new(ErrorCode::InvalidTransition, format!("run {id} is {problem}, so it cannot be {done}"), hint))
    }
}

pub(crate) fn check_can_be_reworded(spec: &Spec) -> Result<()> {
    let flags = spec.procedure().flags();
    if flags.weighs_statements || flags.follows_protocol {
        let hint =
            format!("Its rulings follow from its searches. `researchx runs rerun {}` makes those afresh.", spec.id);
        return Err(Error::invalid("a fact-check or a systematic review cannot be reworded", hint));
    }
    Ok(())
}

fn check_stands_alone(research: &Research) -> Result<()> {
    let Some(id) = research.dossier.as_ref().and_then(|dossier| dossier.review.stored_as.as_ref()) else {
        return Ok(());
    };
    let hint = format!("Go on in that review, and then use `researchx reviews report {id}` again.");
    Err(Error::invalid(format!("this run is only the report of review {id}"), hint))
}

/// The sources that a person added or excluded stay so in a run that follows.
fn amendments_of(journal: &Journal) -> Vec<Entry> {
    let amendments = Some(Amendments::of(journal).clone()).filter(|amendments| *amendments != Amendments::default());
    amendments.map(Amendments::entry).into_iter().collect()
}

/// Whether the entry fixes which records there are, or what was made of them before a person's word.
pub(crate) fn is_groundwork(entry: &Entry) -> bool {
    let is_plan = entry.is::<Proposed>() || entry.is::<Answered>() || entry.is::<Approved>();
    let is_search = entry.is::<Indexed>() || entry.is::<Found>() || entry.is::<SearchFailed>();
    is_plan || is_search || entry.is::<Page>() || entry.is::<Screenings>() || entry.is::<Proposals>()
}
