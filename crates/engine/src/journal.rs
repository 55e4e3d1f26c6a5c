//! A run's journal: every result and decision, in the order in which they were committed.

use std::collections::HashMap;
use std::sync::OnceLock;

use researchx_core::{Digest, Error, Plan, Result, SubQuestion, Usage};
use serde::{Deserialize, Serialize};

use crate::step::{Done, Halt, Output, fingerprint};

/// The format of an entry. It is raised when an older engine could misread a newer entry.
const FORMAT: u32 = 1;
const ANSWERS: &str = "answers";
const APPROVAL: &str = "approval";
const HALT: &str = "halt";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    format: u32,
    /// The version of ResearchX that wrote it.
    engine: String,
    pub(crate) step: String,
    /// The hash of the input that it answers.
    pub(crate) input: Digest,
    /// The run's working time so far.
    pub(crate) elapsed_ms: u64,
    #[serde(flatten)]
    pub(crate) done: Done,
}

impl Entry {
    pub(crate) fn new(step: impl Into<String>, input: &impl Serialize, done: Done) -> Self {
        let engine = env!("CARGO_PKG_VERSION").into();
        Self { format: FORMAT, engine, step: step.into(), input: fingerprint(input), elapsed_ms: 0, done }
    }

    pub(crate) fn approval(plan: Plan) -> Self {
        Self::new(APPROVAL, &(), Output::Approved(plan).into())
    }

    pub(crate) fn answers(answers: Vec<String>) -> Self {
        Self::new(ANSWERS, &(), Output::Answered(answers).into())
    }

    pub(crate) fn steering(round: usize, follow_ups: Vec<(String, SubQuestion)>) -> Self {
        Self::new(format!("{APPROVAL}/{round}"), &(), Output::Steered(follow_ups).into())
    }

    pub(crate) fn halt(why: Halt) -> Self {
        Self::new(HALT, &(), Output::Halted(why).into())
    }
}

#[derive(Debug, Default)]
pub(crate) struct Journal {
    entries: Vec<Entry>,
    /// The latest entry of each step, and whether it answers the input that this engine computes for that step.
    latest: HashMap<String, (usize, OnceLock<bool>)>,
}

impl Journal {
    pub(crate) fn load(entries: Vec<Entry>) -> Result<Self> {
        if let Some(newer) = entries.iter().find(|entry| entry.format > FORMAT) {
            return Err(Error::invalid(
                format!("the run was started by ResearchX {}", newer.engine),
                "Upgrade ResearchX.",
            ));
        }
        let latest = entries.iter().enumerate().map(|(place, entry)| (entry.step.clone(), (place, OnceLock::new())));
        Ok(Self { latest: latest.collect(), entries })
    }

    pub(crate) fn append(&mut self, mut entry: Entry) {
        entry.elapsed_ms = entry.elapsed_ms.max(self.elapsed_ms());
        self.latest.insert(entry.step.clone(), (self.entries.len(), OnceLock::from(true)));
        self.entries.push(entry);
    }

    pub(crate) fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The entry of `step` with its place, unless it answers another input.
    ///
    /// That happens only when a newer engine resumes a run, and the step is then done again. A step's input never
    /// changes within a process, so `input` is computed and compared at most once.
    pub(crate) fn find<T: Serialize>(&self, step: &str, input: impl FnOnce() -> T) -> Option<(usize, &Entry)> {
        let (place, is_current) = self.latest.get(step)?;
        let entry = &self.entries[*place];
        is_current.get_or_init(|| fingerprint(&input()) == entry.input).then_some((*place, entry))
    }

    pub(crate) fn has(&self, step: &str) -> bool {
        self.latest.contains_key(step)
    }

    pub(crate) fn outputs(&self) -> impl Iterator<Item = &Output> {
        self.entries.iter().map(|entry| &entry.done.output)
    }

    pub(crate) fn approved(&self) -> Option<&Plan> {
        match &self.find(APPROVAL, || ())?.1.done.output {
            Output::Approved(plan) => Some(plan),
            _ => None,
        }
    }

    pub(crate) fn answers(&self) -> Option<&[String]> {
        match &self.find(ANSWERS, || ())?.1.done.output {
            Output::Answered(answers) => Some(answers),
            _ => None,
        }
    }

    pub(crate) fn steered(&self, round: usize) -> Option<&[(String, SubQuestion)]> {
        match &self.find(&format!("{APPROVAL}/{round}"), || ())?.1.done.output {
            Output::Steered(follow_ups) => Some(follow_ups),
            _ => None,
        }
    }

    pub(crate) fn halted(&self) -> Option<Halt> {
        match self.find(HALT, || ())?.1.done.output {
            Output::Halted(why) => Some(why),
            _ => None,
        }
    }

    pub(crate) fn usage(&self) -> Usage {
        self.entries.iter().fold(Usage::default(), |mut total, entry| {
            total += entry.done.usage;
            total
        })
    }

    pub(crate) fn elapsed_ms(&self) -> u64 {
        self.entries.last().map_or(0, |entry| entry.elapsed_ms)
    }
}
