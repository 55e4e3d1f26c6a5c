//! A run's procedure: from its spec and journal, what is ready to be done?
//!
//! This is the replayed half of a run, so it does no I/O and reads no clock. `researchx_workflow` explains replay with
//! an example. Steps are visited by rank, so the report does not depend on the order in which they finished.

mod angles;
mod answer;
mod assemble;
mod audit;
mod awaited;
mod claims;
mod estimate;
mod evidence;
mod gather;
mod judging;
mod layout;
mod longform;
mod needs;
mod news;
mod outcome;
mod planning;
mod procedures;
mod replay;
mod response;
mod rewording;
mod rows;
mod scrutiny;
mod sections;
#[cfg(test)]
mod tests;
pub(crate) mod tool_loop;
mod weigh;
mod worker;
mod writing;

use std::collections::HashMap;

use researchx_core::{EventKind, Run, Worker};
use researchx_workflow::{Journal, Replayed};

pub(crate) use self::awaited::Awaited;
pub(crate) use self::gather::by_rank;
pub(crate) use self::longform::Revision;
pub(crate) use self::procedures::{Procedure, procedure, procedure_names};
use self::replay::Replay;
pub(crate) use self::response::respond;
pub(crate) use self::rewording::Rewording;
use crate::Dossier;
use crate::evidence::Page;
use crate::executor::Executor;
use crate::spec::{Job, Spec};
use crate::steps::recall::Recalled;

pub(crate) type Next<T = Stop> = researchx_workflow::Next<Executor, T>;

#[derive(Debug)]
pub(crate) enum Stop {
    /// Nothing can be done until a person has spoken.
    Await(Awaited),
    Finish(Box<Run>),
}

pub(crate) fn next(spec: &Spec, journal: &Journal) -> Next {
    advance(spec, journal).0
}

/// What is next, where each worker stands, and all the news so far.
pub(crate) fn advance(spec: &Spec, journal: &Journal) -> (Next, Vec<Worker>, Vec<EventKind>) {
    let mut replay = Replay::new(spec, journal);
    let finished = run(&mut replay).map(|run| Stop::Finish(run.into()));
    (replay.steps.next(finished, replay.awaited.map(Stop::Await)), replay.notes.workers, replay.notes.news)
}

/// What is known of a run that has not ended: its plan, what it has searched and read, and its warnings.
pub(crate) fn progress(spec: &Spec, journal: &Journal) -> Run {
    let mut replay = Replay::new(spec, journal);
    let _ = run(&mut replay);
    assemble::gathered(&replay)
}

/// The sources of `run`, in its order. They are looked up and not replayed, since a newer engine may not retrace an old run.
pub(crate) fn pages(run: &Run, spec: &Spec, journal: &Journal) -> Vec<Page> {
    let recalled = journal.records::<Recalled>().flat_map(|Recalled(earlier)| earlier);
    let earlier = spec.research().and_then(|research| research.earlier.as_ref()).into_iter().chain(recalled);
    let filed = spec.research().and_then(|research| research.dossier.as_ref()).into_iter().flat_map(Dossier::pages);
    let all = earlier.flat_map(|earlier| &earlier.pages).chain(filed).chain(journal.records::<Page>());
    let known: HashMap<_, _> = all.map(|page| ((&page.origin.url, &page.origin.snapshot.text), page)).collect();
    run.sources.iter().filter_map(|source| known.get(&(&source.url, &source.sha256)).copied().cloned()).collect()
}

/// Whether a person chose or changed the parts of the run's plan.
pub(crate) fn is_edited(spec: &Spec, journal: &Journal) -> bool {
    let study = spec.research().map(|research| planning::approved(&mut Replay::new(spec, journal), research));
    matches!(study, Some(Ok(Some(study))) if study.is_edited)
}

fn run(replay: &mut Replay) -> Replayed<Run> {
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
