//! One replay of a run: the workflow's own, with what has been learned of the run on the way.

use std::collections::BTreeMap;

use researchx_core::{
    Clarification, Error, EventKind, Messages, Need, Phase, Plan, Rejected, Review, Unread, Usage, Worker, WorkerState,
};
use researchx_models::MAX_ATTEMPTS;
use researchx_workflow::{Cost, Journal, Output, Refusal, Replayed, Skipped, Step};

use super::Awaited;
use crate::calls::{AskModel, ModelCall};
use crate::earlier::Earlier;
use crate::evidence::{Excerpt, Page};
use crate::executor::Executor;
use crate::lead::Target;
use crate::spec::Spec;

pub(crate) struct Replay<'a> {
    pub(super) spec: &'a Spec,
    pub(super) journal: &'a Journal,
    pub(super) steps: researchx_workflow::Replay<'a, Executor>,
    pub(super) notes: Notes<'a>,
    /// The question with what the person added to it, and with its subject if it is a follow-up.
    pub(super) topic: String,
    /// The runs whose work is at hand.
    pub(super) earlier: Vec<&'a Earlier>,
    /// What a person must settle once nothing else can be done.
    pub(super) awaited: Option<Awaited>,
    /// The place of the worker to whose account steps go.
    worker: Option<usize>,
}

/// What the replay has come across, in the order of rank. The lists may hold repeats.
#[derive(Default)]
pub(super) struct Notes<'a> {
    pub(super) clarifications: Vec<Clarification>,
    pub(super) plan: Option<Plan>,
    pub(super) workers: Vec<Worker>,
    /// For those who watch the run. None of it goes into the report.
    pub(super) news: Vec<EventKind>,
    pub(super) queries: Vec<String>,
    /// Every failure of a provider, whether or not another made up for it.
    pub(super) search_failures: Vec<&'a Error>,
    /// Why the first search that had no answer at all had none.
    pub(super) search_error: Option<&'a Error>,
    /// The ids of the searches that came to nothing because of such a failure.
    pub(super) lost_searches: Vec<String>,
    pub(super) pages: Vec<&'a Page>,
    /// All that was not read, or was read and left out.
    pub(super) unread: Vec<Unread>,
    /// The part of `unread` that was tried, and failed.
    pub(super) failed_reads: Vec<&'a Unread>,
    /// Pages that some worker went on without. Another may have read them.
    pub(super) skipped: Vec<Target>,
    /// Good evidence that may not be cited, among which to look for disagreement.
    pub(super) evidence: Vec<&'a Excerpt>,
    /// Quotes in the report, each with another source's that conflicts with it, and how.
    pub(super) disputes: Vec<(Excerpt, Excerpt, String)>,
    pub(super) open_questions: Vec<String>,
    pub(super) review: Option<Review>,
    /// The run's summary, where that is not the text of its first section.
    pub(super) summary: Option<String>,
    /// The report's title, where that is not the question.
    pub(super) title: Option<String>,
    /// Their `claims` are texts, since claims have no ids yet.
    pub(super) needs: Vec<Need>,
    pub(super) rejected: Vec<Rejected>,
    pub(super) remarks: Vec<String>,
    /// The template of each kind of call that a model was given.
    pub(super) templates: BTreeMap<&'static str, &'static str>,
    /// Whether the report holds less than was asked for.
    pub(super) is_partial: bool,
}

/// Why a call to a model has no reply.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum NoReply {
    /// No model has the role, or the model failed, so the model-free fallback takes over.
    UseFallback,
    /// The budget has run out or the run was halted.
    Stopped,
}

/// The output of the step `S`, as it is read from the journal.
type Read<'a, S> = <<S as Step<Executor>>::Output as Output>::Ref<'a>;

impl<'a> Replay<'a> {
    pub(super) fn new(spec: &'a Spec, journal: &'a Journal) -> Self {
        let mut steps = researchx_workflow::Replay::new(journal);
        steps.warnings.clone_from(&spec.role_models.warnings);
        let (notes, earlier, awaited, worker) = Default::default();
        Self { spec, journal, steps, notes, topic: spec.question.clone(), earlier, awaited, worker }
    }

    pub(super) fn is_halted(&self) -> bool {
        self.steps.is_halted()
    }

    /// For what the report itself says, such as a warning or a remark.
    pub(super) fn messages(&self) -> Messages {
        Messages::of(self.spec.report_language().as_ref())
    }

    pub(super) fn has_planner(&self) -> bool {
        self.spec.role_models.planner.is_some()
    }

    /// The output of a step, which is noted as ready if it has none.
    pub(super) fn step<S: Step<Executor>>(&mut self, id: &str, step: impl Fn() -> S) -> Replayed<Read<'a, S>> {
        self.steps.step(id, step)
    }

    /// Asks the model that has the call's role, once the budget has room for it.
    pub(super) fn ask<C: ModelCall>(&mut self, id: &str, call: C) -> Replayed<Result<&'a C::Output, NoReply>> {
        let spec = self.spec;
        let Some(agent) = spec.role_models.agent(C::ROLE) else { return Ok(Err(NoReply::UseFallback)) };
        self.notes.templates.insert(C::NAME, C::TEMPLATE);
        let cost = |step: &AskModel<C>| {
            let prompt = step.prompt(spec, agent.context_tokens);
            let (sent, allowed) = (u64::from(prompt.prompt_tokens()), u64::from(prompt.max_tokens));
            let money = agent.prices.of(sent, allowed);
            Cost { model: &agent.model, tokens: sent + allowed, money, most_attempts: MAX_ATTEMPTS }
        };
        // A planner is given the request in its own input.
        let request = Some(self.topic.clone()).filter(|topic| *topic != spec.question && C::PHASE != Phase::Planning);
        Ok(self.steps.paid_step(id, AskModel { call, request }, &spec.dials.budget, cost)?.map_err(|skipped| {
            match skipped {
                Skipped::Abandoned | Skipped::Refused(Refusal::ModelDown) => NoReply::UseFallback,
                Skipped::Refused(refusal) => {
                    self.falls_short(out_of_budget(self.messages(), spec, refusal));
                    NoReply::Stopped
                }
                Skipped::Halted => NoReply::Stopped,
            }
        }))
    }

    pub(super) fn warn(&mut self, warning: impl Into<String>) {
        self.steps.warnings.push(warning.into());
    }

    /// Says why the report holds less than was asked for, which makes its outcome `partial`.
    pub(super) fn falls_short(&mut self, warning: impl Into<String>) {
        self.notes.is_partial = true;
        self.warn(warning);
    }

    /// Does `work` on the account of the worker `id`, who is in `state` while that is pending.
    pub(super) fn working<T>(
        &mut self,
        id: &str,
        question: &str,
        state: WorkerState,
        work: impl FnOnce(&mut Self) -> Replayed<T>,
    ) -> Replayed<T> {
        let workers = &mut self.notes.workers;
        let place = workers.iter().position(|worker| worker.id == id).unwrap_or_else(|| {
            let (queries, finds, usage) = Default::default();
            let (id, question) = (id.into(), question.into());
            workers.push(Worker { id, question, state: WorkerState::Done, queries, finds, usage });
            workers.len() - 1
        });
        let (outer, outer_usage) = (self.worker.replace(place), std::mem::take(&mut self.steps.usage));
        let result = work(self);
        let spent: Usage = std::mem::replace(&mut self.steps.usage, outer_usage);
        let worker = &mut self.notes.workers[place];
        worker.usage += spent;
        if result.is_err() {
            worker.state = worker.state.min(state);
        }
        self.worker = outer;
        result
    }

    pub(super) fn worker(&mut self) -> Option<&mut Worker> {
        self.notes.workers.get_mut(self.worker?)
    }
}

fn out_of_budget(messages: Messages, spec: &Spec, refusal: Refusal) -> String {
    let (budget, asked) = (spec.dials.budget, spec.asked_budget.unwrap_or(spec.dials.budget));
    let (limit, is_capped) = match refusal {
        Refusal::Money => (format!("budget.money = {}", budget.money.unwrap_or_default()), budget.money != asked.money),
        _ => (format!("budget.tokens = {}", budget.tokens.unwrap_or_default()), budget.tokens != asked.tokens),
    };
    let limit = if is_capped { messages.say("outcome.capped", &[("limit", &limit)]) } else { limit };
    messages.say("outcome.no_room", &[("limit", &limit)])
}
