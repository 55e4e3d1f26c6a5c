//! A run's journal: every result and decision, in the order in which they were committed.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use researchx_core::{Digest, Error, Plan, Result, SubQuestion, Usage};
use serde::{Deserialize, Serialize};

use crate::output::{Amendments, Done, Halt, Output};
use crate::step::fingerprint;

/// The format of an entry. It is raised when an older engine could misread a newer entry.
const FORMAT: u32 = 1;
const AMENDMENTS: &str = "amendments";
const RETRY: &str = "retry";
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

    pub(crate) fn retry() -> Self {
        Self::new(RETRY, &(), Output::Retried.into())
    }

    pub(crate) fn amendments(amendments: Amendments) -> Self {
        Self::new(AMENDMENTS, &(), Output::Amended(amendments).into())
    }

    /// This entry for another run, which has not spent anything on it.
    pub(crate) fn inherited(&self) -> Self {
        Self { elapsed_ms: 0, done: Done { usage: Usage::default(), ..self.done.clone() }, ..self.clone() }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Journal {
    entries: Vec<Entry>,
    /// The places of the entries that a retry has struck out.
    void: HashSet<usize>,
    /// The latest entry of each step, and whether it answers the input that this engine computes for that step.
    latest: HashMap<String, (usize, OnceLock<bool>)>,
    usage: Usage,
}

impl Journal {
    pub(crate) fn load(entries: Vec<Entry>) -> Result<Self> {
        if let Some(newer) = entries.iter().find(|entry| entry.format > FORMAT) {
            return Err(Error::invalid(
                format!("the run was started by ResearchX {}", newer.engine),
                "Upgrade ResearchX.",
            ));
        }
        let mut journal = Self::default();
        entries.into_iter().for_each(|entry| journal.push(entry, OnceLock::new()));
        Ok(journal)
    }

    pub(crate) fn append(&mut self, mut entry: Entry) {
        entry.elapsed_ms = entry.elapsed_ms.max(self.elapsed_ms());
        self.push(entry, OnceLock::from(true));
    }

    fn push(&mut self, entry: Entry, is_current: OnceLock<bool>) {
        if entry.done.output == Output::Retried {
            let is_halt = |place: &usize| self.entries[*place].step == HALT && !self.void.contains(place);
            let halt = (0..self.entries.len()).find(is_halt).unwrap_or(usize::MAX);
            let struck = self.entries.iter().enumerate().filter(|(place, entry)| {
                (*place >= halt && entry.step != AMENDMENTS) || entry.done.output.is_setback()
            });
            self.void.extend(struck.map(|(place, _)| place));
            self.latest.retain(|_, (place, _)| !self.void.contains(place));
        }
        // The inputs of steps may be different from here on.
        if matches!(entry.done.output, Output::Retried | Output::Amended(_)) {
            self.latest.values_mut().for_each(|(_, is_current)| *is_current = OnceLock::new());
        }
        self.latest.insert(entry.step.clone(), (self.entries.len(), is_current));
        self.usage += entry.done.usage;
        self.entries.push(entry);
    }

    pub(crate) fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The entry of `step` with its place, unless it answers another input.
    ///
    /// That happens after a retry or an amendment, or when a newer engine resumes a run, and the step is then done again.
    /// Otherwise a step's input never changes, so `input` is computed and compared at most once.
    pub(crate) fn find<T: Serialize>(&self, step: &str, input: impl FnOnce() -> T) -> Option<(usize, &Entry)> {
        let (place, is_current) = self.latest.get(step)?;
        let entry = &self.entries[*place];
        is_current.get_or_init(|| fingerprint(&input()) == entry.input).then_some((*place, entry))
    }

    pub(crate) fn has(&self, step: &str) -> bool {
        self.latest.contains_key(step)
    }

    pub(crate) fn outputs(&self) -> impl Iterator<Item = &Output> {
        let standing = self.entries.iter().enumerate().filter(|(place, _)| !self.void.contains(place));
        standing.map(|(_, entry)| &entry.done.output)
    }

    pub(crate) fn amendments(&self) -> &Amendments {
        static NONE: Amendments = Amendments { added: Vec::new(), excluded: Vec::new() };
        match self.find(AMENDMENTS, || ()).map(|(_, entry)| &entry.done.output) {
            Some(Output::Amended(amendments)) => amendments,
            _ => &NONE,
        }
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
        self.usage
    }

    pub(crate) fn elapsed_ms(&self) -> u64 {
        self.entries.last().map_or(0, |entry| entry.elapsed_ms)
    }
}
