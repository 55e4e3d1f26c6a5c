//! The state machine: from a run's spec and journal, what is ready to be done?
//!
//! It does no I/O and reads no clock. Each call replays the run's procedure from the top as ordinary code, in which a
//! step gives its result if the journal has one, and otherwise `None`, having been noted as ready. Independent
//! branches are all visited before any `?`, so nothing waits on work that it does not use.
//!
//! The replay visits steps by rank, so the report does not depend on the order in which they finished. The choices that
//! must depend on it (shares of the budget, giving up on slow pages, halting) are journal entries themselves.

mod angles;
mod assemble;
mod audit;
mod awaited;
mod budget;
mod claims;
mod estimate;
mod explore;
mod gather;
mod layout;
mod planning;
mod procedures;
mod replay;
mod response;
mod rows;
mod scrutiny;
mod sections;
#[cfg(test)]
mod tests;
mod weigh;

use researchx_core::{Phase, Run, Worker};

pub(crate) use self::awaited::Awaited;
pub(crate) use self::gather::by_rank;
use self::replay::Replay;
pub(crate) use self::response::respond;
use crate::journal::{Entry, Journal};
use crate::output::Page;
use crate::spec::{Job, Spec};
use crate::step::Step;

#[derive(Debug)]
pub(crate) enum Next {
    /// Append these to the journal before anything else, and ask again.
    Decide(Vec<Entry>),
    /// Every step that is wanted and has no result, whether or not it has been started.
    Perform(Vec<Step>),
    /// Nothing can be done until a person has spoken.
    Await(Awaited),
    Finish(Box<Run>),
}

impl Next {
    pub(crate) fn phase(&self) -> Phase {
        match self {
            Self::Decide(_) | Self::Await(Awaited::Answers(_)) => Phase::Planning,
            Self::Perform(steps) => steps.iter().map(|step| step.task.phase()).min().unwrap_or(Phase::Verifying),
            Self::Await(_) => Phase::AwaitingApproval,
            Self::Finish(_) => Phase::Done,
        }
    }
}

pub(crate) fn next(spec: &Spec, journal: &Journal) -> Next {
    advance(spec, journal).0
}

/// What is next, and where each worker stands.
pub(crate) fn advance(spec: &Spec, journal: &Journal) -> (Next, Vec<Worker>) {
    let mut replay = Replay::new(spec, journal);
    let run = run(&mut replay);
    replay.conclude(run)
}

/// What is known of a run that has not ended: its plan, what it has searched and read, and its warnings.
pub(crate) fn progress(spec: &Spec, journal: &Journal) -> Run {
    let mut replay = Replay::new(spec, journal);
    run(&mut replay);
    assemble::gathered(&replay)
}

/// The sources that a run has used.
pub(crate) fn pages(spec: &Spec, journal: &Journal) -> Vec<Page> {
    let mut replay = Replay::new(spec, journal);
    run(&mut replay);
    assemble::pages(&replay).into_iter().cloned().collect()
}

fn run(replay: &mut Replay) -> Option<Run> {
    let spec = replay.spec;
    let sections = match &spec.job {
        Job::Research(research) => match planning::approved(replay, research)? {
            Some(study) => procedures::conduct(replay, &study)?,
            None => Vec::new(),
        },
        Job::Audit { sentences, .. } => audit::check(replay, sentences)?,
    };
    assemble::report(replay, sections)
}
