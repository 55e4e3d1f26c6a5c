//! Answering from sources that are stored already, as a chat does. It is the trust loop of a report with no run around
//! it: nothing is searched for, fetched or journalled.

use std::collections::HashSet;
use std::sync::Arc;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use researchx_core::{
    AttachedClaim, AttachedQuote, Error, Rejected, Result, RunId, SourceClass, Usage, Verdict, Verification,
};
use researchx_library::Holding;
use researchx_retrieve::Query;
use researchx_store::Snapshot;
use tokio::sync::watch;

use crate::executor::Executor;
use crate::journal::{Entry, Journal};
use crate::machine::{self, Next};
use crate::output::{Excerpt, Output, Page};
use crate::step::{Step, Task};
use crate::{Cast, Engine, Job, Methodology, Research, Spec};

/// A source with its snapshot, ready to be quoted.
#[derive(Debug, Clone, PartialEq)]
pub struct Reading(pub(crate) Page);

impl Reading {
    pub fn url(&self) -> &str {
        &self.0.origin.url
    }

    pub fn title(&self) -> &str {
        &self.0.origin.title
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.0.origin.snapshot
    }

    /// Whether it is one of the user's files, or in their library.
    pub fn is_own(&self) -> bool {
        self.0.origin.is_own
    }
}

impl From<Holding> for Reading {
    fn from(holding: Holding) -> Self {
        Self(holding.into())
    }
}

#[derive(Debug, Clone)]
pub struct Inquiry {
    /// Its `topic` is the question as it would be put to a stranger, and its `focus` as it was asked.
    pub query: Query,
    /// Their snapshots must be in the engine's workspace. The earlier wins a tie.
    pub readings: Vec<Reading>,
    pub cast: Cast,
    /// What the writer is to do, in a sentence or two.
    pub guidance: String,
    /// The most that the writer is shown.
    pub passages: usize,
    pub sentences: usize,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Response {
    pub claims: Vec<AttachedClaim>,
    pub rejected: Vec<Rejected>,
    pub warnings: Vec<String>,
    pub usage: Usage,
}

impl Engine {
    /// All that a run has read so far.
    pub async fn readings(&self, run: &RunId) -> Result<Vec<Reading>> {
        let workspace = &self.services.workspace;
        let pages = machine::pages(&workspace.spec(run).await?, &Journal::load(workspace.journal(run).await?)?);
        Ok(pages.into_iter().map(Reading).collect())
    }

    /// `progress` has the opening claims as soon as each has passed its check.
    pub async fn respond(&self, inquiry: &Inquiry, progress: &watch::Sender<Vec<AttachedClaim>>) -> Result<Response> {
        let executor = self.errand(&inquiry.query.topic, inquiry.cast.clone(), &inquiry.guidance)?;
        let (mut journal, mut started, mut flying) = (Journal::default(), HashSet::new(), FuturesUnordered::new());
        let perform = async |step: Step| Ok(Entry::new(&step.id, &step.task, executor.perform(&step).await?));
        loop {
            match machine::respond(executor.spec(), &journal, inquiry) {
                (response, None) => return Ok(response),
                (_, Some(Next::Decide(entries))) => entries.into_iter().for_each(|entry| journal.append(entry)),
                (response, Some(Next::Perform(steps))) => {
                    progress.send_if_modified(|shown| std::mem::replace(shown, response.claims).len() != shown.len());
                    flying.extend(steps.into_iter().filter(|step| started.insert(step.id.clone())).map(&perform));
                    journal.append(flying.next().await.unwrap_or_else(|| Err(Error::internal("an answer is stuck")))?);
                }
                _ => return Err(Error::internal("an answer waits for a person")),
            }
        }
    }

    /// The embedded checker's verdict on `claim`, by the passages of `readings` that bear on it.
    pub async fn weigh(&self, claim: &str, readings: &[Reading]) -> Result<(AttachedClaim, Vec<String>)> {
        let executor = self.errand(claim, Cast::default(), "")?;
        let mut weighed = AttachedClaim {
            id: String::new(),
            text: claim.into(),
            verdict: Verdict::Unsupported,
            reason: "No source at hand bears on it.".into(),
            quotes: Vec::new(),
        };
        let shown = executor.evidence(&Query::plain(claim), readings).await?.passages;
        if shown.is_empty() {
            return Ok((weighed, Vec::new()));
        }
        let done =
            executor.at_once(Task::Check { claim: claim.into(), cited: (0..shown.len()).collect(), shown }).await?;
        if let Output::Checked(checked) = done.output {
            weighed.quotes = checked.quotes.iter().map(|quote| quote.attached(readings)).collect();
            (weighed.verdict, weighed.reason) = (checked.ruling.verdict, checked.ruling.reason);
        }
        Ok((weighed, done.warnings))
    }

    /// An executor for a few steps on `question` that belong to no run.
    pub(crate) fn errand(&self, question: &str, cast: Cast, guidance: &str) -> Result<Executor> {
        let usual = Methodology::built_in()?.into_iter().find(|one| one.id == Methodology::DEFAULT);
        let mut methodology = usual.ok_or_else(|| Error::internal("the default methodology is missing"))?;
        methodology.prompts.write = guidance.into();
        let mut dials = methodology.dials.clone();
        (dials.sources, dials.verification, dials.budget) =
            (vec![SourceClass::Library], Verification::Entail, Default::default());
        let job = Job::Research(Research::new(methodology).into());
        let spec = Spec::new(RunId::from_random(0), question.into(), dials, cast, job);
        Ok(Executor::new(self.services.clone(), Arc::new(spec)))
    }
}

impl Excerpt {
    /// This quote with all that a reader needs of its source, which is among `readings`.
    pub(crate) fn attached(&self, readings: &[Reading]) -> AttachedQuote {
        let place = readings.iter().position(|reading| reading.0.origin == self.origin);
        let metadata = place.map(|place| readings[place].0.metadata.clone()).unwrap_or_default();
        AttachedQuote {
            citation: self.cited(format!("s{}", place.unwrap_or_default() + 1)),
            title: self.origin.title.clone(),
            url: self.origin.url.clone(),
            sha256: self.origin.snapshot.text.clone(),
            is_own: self.origin.is_own,
            doi: metadata.doi,
            pmid: metadata.pmid,
        }
    }
}
