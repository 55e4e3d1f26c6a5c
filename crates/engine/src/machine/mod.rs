//! The state machine: from a run's spec and journal, what is ready to be done?
//!
//! It does no I/O and reads no clock. Each call replays the run's procedure from the top as ordinary code, in which a
//! step gives its result if the journal has one, and otherwise `None`, having been noted as ready. Independent
//! branches are all visited before any `?`, so nothing waits on work that it does not use.
//!
//! The replay visits steps by rank, so the report does not depend on the order in which they finished. The choices that
//! must depend on it (shares of the budget, giving up on slow pages, halting) are journal entries themselves.

mod assemble;
mod audit;
mod budget;
mod claims;
mod explore;
mod layout;
mod planning;
mod replay;
mod sections;
#[cfg(test)]
mod tests;

use researchx_core::{Phase, Plan, Run};

use self::replay::Replay;
use crate::journal::{Entry, Journal};
use crate::spec::{Job, Spec};
use crate::step::Step;

#[derive(Debug)]
pub(crate) enum Next {
    /// Append this to the journal before anything else, and ask again.
    Decide(Box<Entry>),
    /// Every step that is wanted and has no result, whether or not it has been started.
    Perform(Vec<Step>),
    /// A person must approve this plan or an edited one.
    Approve(Plan),
    Finish(Box<Run>),
}

impl Next {
    pub(crate) fn phase(&self) -> Phase {
        match self {
            Self::Decide(_) => Phase::Planning,
            Self::Perform(steps) => steps.iter().map(|step| step.task.phase()).min().unwrap_or(Phase::Verifying),
            Self::Approve(_) => Phase::AwaitingApproval,
            Self::Finish(_) => Phase::Done,
        }
    }
}

pub(crate) fn next(spec: &Spec, journal: &Journal) -> Next {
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

fn run(replay: &mut Replay) -> Option<Run> {
    let sections = match &replay.spec.job {
        Job::Research(research) => {
            let branches = match planning::approved(replay, research)? {
                Some(plan) => explore::explore(replay, research, plan),
                None => Vec::new(),
            };
            sections::write(replay, &research.methodology, &branches)?
        }
        Job::Audit { sentences, .. } => audit::check(replay, sentences)?,
    };
    assemble::report(replay, sections)
}
