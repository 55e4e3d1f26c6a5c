//! Answering from sources that are stored already, as a chat does. It is a report's writing and checking with no run
//! around it: nothing is searched for or fetched, and its journal lives only in memory.

use std::sync::Arc;

use researchx_core::report::Block;
use researchx_core::{
    AttachedClaim, AttachedQuote, Error, Rejected, Result, RunId, SourceClass, Usage, Verdict, Verification,
};
use researchx_library::StoredDocument;
use researchx_retrieve::Query;
use researchx_store::Snapshot;
use researchx_workflow::{Journal, Step, drive_in_memory};
use serde::{Deserialize, Serialize};

use crate::evidence::{Evidence, Excerpt, Page};
use crate::executor::{Context, Executor, Ranking};
use crate::machine;
use crate::steps::check::Check;
use crate::steps::select::Select;
use crate::{Engine, Job, Methodology, Research, RoleModels, Services, Spec};

/// A source with its snapshot, ready to be quoted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ReadSource(pub(crate) Page);

impl ReadSource {
    pub fn url(&self) -> &str {
        &self.0.origin.url
    }

    pub fn title(&self) -> &str {
        &self.0.origin.title
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.0.origin.snapshot
    }

    pub fn is_abstract(&self) -> bool {
        self.0.abstract_only
    }

    /// Whether it is one of the user's files, or in their library.
    pub fn is_own(&self) -> bool {
        self.0.origin.is_own
    }
}

impl From<StoredDocument> for ReadSource {
    fn from(document: StoredDocument) -> Self {
        Self(document.into())
    }
}

#[derive(Debug, Clone)]
pub struct Inquiry {
    /// Its `topic` is the question as it would be put to a stranger, and its `focus` as it was asked.
    pub query: Query,
    /// Their snapshots must be in the engine's workspace. The earlier wins a tie.
    pub readings: Vec<ReadSource>,
    pub role_models: RoleModels,
    /// What the writer is to do, in a sentence or two.
    pub guidance: String,
    /// What is to be answered, in its own words.
    pub message: String,
    /// The conversation before it, oldest first.
    pub earlier: Vec<Exchange>,
    /// The most passages that the writer is shown.
    pub cards: usize,
    /// The most that it may write.
    pub words: usize,
}

/// A message and its answer.
#[derive(Debug, Clone)]
pub struct Exchange {
    pub message: String,
    pub claims: Vec<AttachedClaim>,
    pub blocks: Vec<Block>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Response {
    pub claims: Vec<AttachedClaim>,
    /// How a writer has arranged them.
    pub blocks: Vec<Block>,
    pub rejected: Vec<Rejected>,
    pub warnings: Vec<String>,
    pub usage: Usage,
}

impl Engine {
    /// All that a run has read so far.
    pub async fn readings(&self, run: &RunId) -> Result<Vec<ReadSource>> {
        let workspace = &self.services.workspace;
        let (spec, journal) = (workspace.spec(run).await?, Journal::load(workspace.journal(run).await?)?);
        Ok(machine::pages(&self.get(run).await?, &spec, &journal).into_iter().map(ReadSource).collect())
    }

    pub async fn respond(&self, inquiry: &Inquiry) -> Result<Response> {
        let executor = Arc::new(self.services.standalone_executor(
            &inquiry.query.topic,
            inquiry.role_models.clone(),
            &inquiry.guidance,
        )?);
        let replay = |journal: &Journal| machine::respond(&executor.spec, journal, inquiry);
        drive_in_memory(Arc::clone(&executor), &mut Journal::default(), replay).await
    }

    /// The embedded checker's verdict on `claim`, by the passages of `readings` that bear on it.
    pub async fn weigh(&self, claim: &str, readings: &[ReadSource]) -> Result<(AttachedClaim, Vec<String>)> {
        let executor = self.services.standalone_executor(claim, RoleModels::default(), "")?;
        let mut weighed = AttachedClaim {
            verbatim: false,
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
        let done = executor.perform(Check { claim: claim.into(), passages: shown }).await?;
        weighed.quotes = done.output.quotes.iter().map(|quote| quote.attached(readings)).collect();
        (weighed.verdict, weighed.reason) = (done.output.ruling.verdict, done.output.ruling.reason);
        Ok((weighed, done.warnings))
    }
}

impl Services {
    /// An executor for a few steps on `question` that belong to no run.
    pub(crate) fn standalone_executor(
        &self,
        question: &str,
        role_models: RoleModels,
        guidance: &str,
    ) -> Result<Executor> {
        let usual = Methodology::built_in()?.into_iter().find(|one| one.id == Methodology::DEFAULT);
        let mut methodology = usual.ok_or_else(|| Error::internal("the default methodology is missing"))?;
        methodology.prompts.write = guidance.into();
        let mut dials = methodology.dials.clone();
        (dials.sources, dials.verification, dials.budget) =
            (vec![SourceClass::Library], Verification::Entail, Default::default());
        let job = Job::Research(Research::new(methodology).into());
        let spec = Spec::new(RunId::from_random(0), question.into(), dials, role_models, job);
        Ok(Executor::new(self.clone(), Arc::new(spec)))
    }
}

impl Executor {
    /// What `readings` hold on `query`, by keywords alone.
    pub(crate) async fn evidence(&self, query: &Query, readings: &[ReadSource]) -> Result<Evidence> {
        let pool = readings.iter().map(|reading| reading.0.origin.clone()).collect();
        let select = Select { query: query.clone(), pool, ranking: Ranking::Keywords };
        Ok(select.perform(self, &Context::standalone(1)).await?.output)
    }
}

impl Excerpt {
    /// This quote with all that a reader needs of its source, which is among `readings`.
    pub(crate) fn attached(&self, readings: &[ReadSource]) -> AttachedQuote {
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
