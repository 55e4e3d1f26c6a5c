//! What the engine does for a stored review, outside any run: ranking and reading its records, and proposing decisions.

mod bias;
mod numbers;

use std::path::Path;
use std::sync::Arc;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use researchx_core::{Digest, Error, Proposal, Result, Review, RunId, SourceClass};
use researchx_neural::Role;
use researchx_screen::{Criteria, Ranker, Record, Trial, TrialOutcome};
use researchx_workflow::{Done, Journal};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::calls::screen::{Proposals, ScreenRecords};
use crate::calls::{AskModel, ModelCall, defused};
use crate::evidence::Page;
use crate::executor::{Executor, compute, with_record};
use crate::lead::{Lead, Target, Via};
use crate::steps::screen::Screenings;
use crate::{Engine, ReadSource, RoleModels, Services};

/// How many titles are embedded before other work gets a turn at the core.
const TITLES_A_TURN: usize = 256;
/// More titles than this would keep a reviewer waiting for minutes, for a slightly better order.
const MOST_EMBEDDED: usize = 5_000;

/// All of a stored review that its report needs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Dossier {
    pub review: Review,
    /// How the screening was done, in a few sentences.
    pub method: String,
    /// The included ones, each with its text.
    pub trials: Vec<(Trial, Option<ReadSource>)>,
    pub outcomes: Vec<TrialOutcome>,
    /// The texts of the likeliest records that are still undecided.
    pub candidates: Vec<ReadSource>,
}

impl Dossier {
    /// How many undecided records a report quotes.
    pub const CANDIDATES: usize = 12;

    pub(crate) fn pages(&self) -> impl Iterator<Item = &Page> {
        self.trials.iter().filter_map(|(_, text)| text.as_ref()).chain(&self.candidates).map(|text| &text.0)
    }
}

/// What a run of a systematic review has found.
#[derive(Debug)]
pub struct RunRecords {
    pub review: Review,
    /// In the order of the review's own.
    pub records: Vec<Record>,
}

impl Engine {
    pub async fn records_of(&self, id: &RunId) -> Result<RunRecords> {
        let (review, journal) =
            (self.get(id).await?.review, Journal::load(self.services.workspace.journal(id).await?)?);
        let all = journal.records::<Screenings>().last().map_or(&[][..], |Screenings(all)| all);
        let records: Vec<_> = all.iter().map(|one| one.record.clone()).filter(|record| !record.id.is_empty()).collect();
        let review =
            review.filter(|review| !records.is_empty() && review.records.len() == records.len()).ok_or_else(|| {
                let hint =
                    "Give a finished run of `--method systematic-review`. `researchx runs rerun` makes one afresh.";
                Error::invalid(format!("run {id} holds no records to screen"), hint)
            })?;
        Ok(RunRecords { review, records })
    }
}

impl Services {
    /// The embedder helps if it is on this machine. Screening never waits for a download.
    pub async fn ranker(
        &self,
        question: &str,
        criteria: &Criteria,
        records: &Arc<[Record]>,
    ) -> Result<(Ranker, Vec<String>)> {
        let (mut meanings, mut warnings) = (Vec::new(), Vec::new());
        if records.len() <= MOST_EMBEDDED && self.embedded.is_present(Role::Embedder) {
            // A title ranks as well as a whole abstract, in a tenth of the time.
            let title =
                |record: &Record| if record.title.is_empty() { &record.abstract_ } else { &record.title }.clone();
            match self.meanings(records.iter().map(title).collect()).await {
                Ok(embedded) => meanings = embedded,
                Err(error) => {
                    warnings.push(format!("Records were ranked by their words alone: {error}. {}", error.hint));
                }
            }
        }
        let (question, criteria, records) = (question.to_owned(), criteria.clone(), Arc::clone(records));
        Ok((compute(move || Ranker::new(&question, &criteria, &records, meanings)).await?, warnings))
    }

    /// They are cached at a byte a dimension, since a list is ranked again after every few decisions.
    async fn meanings(&self, texts: Vec<String>) -> Result<Vec<Vec<f32>>> {
        let mut vectors = Vec::new();
        for some in texts.chunks(TITLES_A_TURN) {
            let key = format!("titles/{}", Digest::of(some.join("\n")));
            let bytes = if let Some(cached) = self.workspace.cached::<String>(&key).await? {
                BASE64_STANDARD.decode(cached).map_err(Error::internal)?
            } else {
                let (embedder, some) = (self.embedded.embedder().await?, some.to_vec());
                let embedded =
                    compute(move || embedder.embed(&some.iter().map(String::as_str).collect::<Vec<_>>())).await??;
                let bytes: Vec<_> =
                    embedded.concat().iter().map(|value| ((value * 256.0).round() as i8).cast_unsigned()).collect();
                // A folder that is full or read-only only makes it slower.
                let _ = self.workspace.cache(&[(key, &BASE64_STANDARD.encode(&bytes))]).await;
                bytes
            };
            let vector = |bytes: &[u8]| bytes.iter().map(|byte| f32::from(byte.cast_signed()) / 256.0).collect();
            vectors.extend(bytes.chunks((bytes.len() / some.len()).max(1)).map(vector));
        }
        Ok(vectors)
    }

    /// A file as the full text of a study, and the record that its own title and identifiers make.
    pub async fn read_report(&self, path: &Path) -> Result<(ReadSource, Record)> {
        let url = Url::from_file_path(path).map_err(|()| Error::internal("a file's path is not absolute"))?;
        let page = self.executor_with(RoleModels::default(), "")?.page(&Target::address(url.as_str())).await?;
        let page = page.map_err(|unread| {
            Error::invalid(unread.reason, "Give the study's report as PDF, DOCX, HTML, JATS or text.")
        })?;
        let record = Record::new(page.origin.title.clone(), String::new(), page.metadata.clone());
        Ok((ReadSource(page), record))
    }

    /// The abstract of `record` as a source, if it has one.
    pub async fn read_abstract(&self, record: &Record) -> Result<Option<ReadSource>> {
        let Some(target) = lead(record)?.target.abstract_alone() else { return Ok(None) };
        Ok(self.executor_with(RoleModels::default(), "")?.page(&target).await?.ok().map(ReadSource))
    }

    /// The copy that the link or DOI of `record` leads to, if that is open.
    pub async fn fetch_report(&self, record: &Record) -> Result<Option<ReadSource>> {
        let (mut executor, mut target) = (self.executor_with(RoleModels::default(), "")?, lead(record)?.target);
        Arc::make_mut(&mut executor.spec).dials.sources = vec![SourceClass::Scholarly];
        if let Via::Paper(paper) = &mut target.via {
            paper.full_text.extend(researchx_sources::canonical(&target.url));
            paper.full_text.dedup();
        }
        Ok(executor.page(&target).await?.ok().filter(|page| !page.abstract_only).map(ReadSource))
    }

    /// The judge's proposal for each of `records`, where it gave one.
    pub async fn propose(
        &self,
        role_models: &RoleModels,
        question: &str,
        criteria: &Criteria,
        records: &[&Record],
    ) -> Result<Done<Vec<Option<Proposal>>>> {
        let executor = self.executor_with(role_models.clone(), question)?;
        let asked = records.chunks(ScreenRecords::BATCH).map(async |batch| {
            let mut done = Done::from(vec![None; batch.len()]);
            let call = ScreenRecords::new(criteria.reasons(), batch.iter().map(|one| (&*one.title, &*one.abstract_)));
            if let Some(Proposals(proposals)) = executor.consult(call, &mut done).await? {
                done.output = proposals;
            }
            Ok::<_, Error>(done)
        });
        let mut all = Done::from(Vec::new());
        for done in futures::future::try_join_all(asked.collect::<Vec<_>>()).await? {
            all.output.extend(done.output);
            all.warnings.extend(done.warnings);
            all.usage += done.usage;
        }
        all.warnings.dedup();
        Ok(all)
    }

    pub(crate) fn executor_with(&self, role_models: RoleModels, question: &str) -> Result<Executor> {
        self.standalone_executor(&defused(question), role_models, "")
    }
}

impl Executor {
    /// The reply, unless no model has the role or it fails. What the call cost and warned of is added to `account`.
    async fn consult<C: ModelCall, T>(&self, call: C, account: &mut Done<T>) -> Result<Option<C::Output>> {
        if self.spec.role_models.agent(C::ROLE).is_none() {
            return Ok(None);
        }
        let done = self.perform(AskModel { call, request: None }).await?;
        account.usage += done.usage;
        account.warnings.extend(done.warnings);
        Ok(done.output.ok())
    }
}

impl ReadSource {
    /// With the title, authors and journal of `record`, which are surer than a file's own.
    pub fn described_by(self, record: &Record) -> Result<Self> {
        let Via::Paper(paper) = lead(record)?.target.via else { return Ok(self) };
        Ok(Self(with_record(self.0, &paper)))
    }
}

fn lead(record: &Record) -> Result<Lead> {
    Ok(Lead::imported(record.clone(), &Url::parse("file:///records").map_err(Error::internal)?))
}
