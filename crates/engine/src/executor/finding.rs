//! Finding the evidence within sources.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use futures::future::OptionFuture;
use researchx_core::{Error, Result, SourceClass};
use researchx_neural::{Embedder, Reranker, Role};
use researchx_retrieve::{Aids, Indexed, Query, Span, chain, named, select};
use tokio::sync::Semaphore;

use super::{Executor, compute, cores};
use crate::Reading;
use crate::machine::by_rank;
use crate::output::{Done, Evidence, Excerpt, Origin, Output};
use crate::twins::rivals;
use crate::twins::sift::Sieve;

const MOST_HOPS: usize = 16;
const FOR_A_RIVAL: usize = 2;

/// Sources with their texts.
struct Pool {
    origins: Vec<Origin>,
    texts: Vec<Arc<Indexed>>,
}

impl Pool {
    fn indexed(&self) -> Vec<&Indexed> {
        self.texts.iter().map(Arc::as_ref).collect()
    }

    fn cut(&self, spans: impl IntoIterator<Item = Span>) -> Vec<Excerpt> {
        let cut =
            |span: Span| Excerpt::cut(&self.origins[span.document], self.texts[span.document].document(), span.range);
        spans.into_iter().filter_map(cut).collect()
    }
}

impl Executor {
    pub(super) async fn select(&self, query: &Query, pool: &[Origin], hurried: bool) -> Result<Done> {
        let query = query.clone();
        self.ranking(pool, hurried, move |pool, aids| {
            let found = select(&query, &pool.indexed(), aids)?;
            let (mut passages, mut sentences) = (vec![found.passages], vec![found.sentences]);
            // Of the things that a question compares, the one with most pages must not crowd out the others.
            for rival in rivals::unsought(&query.focus, &[]) {
                let own = select(&Query::plain(&rival), &pool.indexed(), Aids::default())?;
                passages.push(own.passages.into_iter().take(FOR_A_RIVAL).collect());
                sentences.push(own.sentences.into_iter().take(FOR_A_RIVAL).collect());
            }
            let (passages, sentences) = (pool.cut(by_rank(&passages)), pool.cut(by_rank(&sentences)));
            Ok(Output::Selected(Evidence { passages, sentences, leads: found.leads, missing: found.missing }))
        })
        .await
    }

    /// What `readings` hold on `query`, by keywords alone.
    pub(crate) async fn evidence(&self, query: &Query, readings: &[Reading]) -> Result<Evidence> {
        let pool: Vec<_> = readings.iter().map(|reading| reading.0.origin.clone()).collect();
        match self.select(query, &pool, true).await?.output {
            Output::Selected(evidence) => Ok(evidence),
            _ => Ok(Evidence::default()),
        }
    }

    pub(super) async fn chain(&self, question: &str, pool: &[Origin], hurried: bool) -> Result<Done> {
        let question = question.to_owned();
        self.ranking(pool, hurried, move |pool, aids| {
            let found = chain(&question, &pool.indexed(), aids)?;
            let evidence = Evidence {
                passages: pool.cut(found.passages),
                sentences: pool.cut(found.sentences),
                ..Evidence::default()
            };
            Ok(Output::Chained { evidence, is_complete: found.is_complete })
        })
        .await
    }

    pub(super) async fn hop(&self, question: &str, pool: &[Origin]) -> Result<Done> {
        let (question, pool) = (question.to_owned(), self.pool(pool.to_vec()).await?);
        let hops = compute(move || named(&question, &pool.indexed(), MOST_HOPS)).await?;
        Ok(Output::Hopped(hops.into_iter().map(|hop| (hop.name, hop.query)).collect()).into())
    }

    pub(super) async fn sift(&self, sieve: &Sieve, scope: &[(Origin, Option<Range<usize>>)]) -> Result<Done> {
        let (origins, ranges): (_, Vec<_>) = scope.iter().cloned().unzip();
        let (sieve, pool) = (sieve.clone(), self.pool(origins).await?);
        compute(move || {
            let documents = pool.texts.iter().map(|text| text.document().as_ref());
            let texts: Vec<_> = documents
                .zip(ranges)
                .map(|(document, range)| (document, range.unwrap_or(0..document.text.len())))
                .collect();
            let cut = |found: Vec<_>| pool.cut(found.into_iter().map(|(document, range)| Span { document, range }));
            Output::Sifted(sieve.sift(&texts).into_iter().map(cut).collect()).into()
        })
        .await
    }

    async fn pool(&self, origins: Vec<Origin>) -> Result<Pool> {
        Ok(Pool { texts: self.load(&origins).await?, origins })
    }

    /// Does `work` with the embedded models at hand, and again without them if they fail.
    async fn ranking(
        &self,
        pool: &[Origin],
        hurried: bool,
        work: impl Fn(&Pool, Aids) -> Result<Output> + Send + 'static,
    ) -> Result<Done> {
        let (rankers, mut warnings) = if pool.is_empty() { Default::default() } else { self.rankers(hurried).await };
        // Otherwise many runs would all load their sources, a page each in turn, before any of them could finish.
        static TURNS: LazyLock<Semaphore> = LazyLock::new(|| Semaphore::new(2 * cores()));
        let _turn = TURNS.acquire().await.map_err(Error::internal)?;
        let pool = self.pool(pool.to_vec()).await?;
        compute(move || {
            let output = work(&pool, rankers.aids()).or_else(|error| {
                warnings.push(by_keywords_alone(&error));
                work(&pool, Aids::default())
            })?;
            Ok(Done { warnings, ..output.into() })
        })
        .await?
    }

    /// The embedder, and the reranker if sentences will stand in the report as they are.
    pub(super) async fn rankers(&self, hurried: bool) -> (Rankers, Vec<String>) {
        let embedded = &self.services.embedded;
        // Reading one's own files without a chat model uses no network at all, not even for a download.
        let is_offline = self.spec.dials.sources == [SourceClass::Library] && !self.has_paraphrases();
        let may_use = |role| !hurried && (!is_offline || embedded.is_present(role));
        let (embedder, reranker) = tokio::join!(
            OptionFuture::from(may_use(Role::Embedder).then(|| embedded.embedder())),
            OptionFuture::from(
                (may_use(Role::Reranker) && self.spec.cast.writer.is_none()).then(|| embedded.reranker())
            ),
        );
        let (embedder, reranker) = (embedder.transpose(), reranker.transpose());
        let warning = embedder.as_ref().err().or(reranker.as_ref().err()).map(by_keywords_alone);
        let hint = "Evidence was ranked by keywords alone. `researchx models pull` fetches models that choose better sentences.";
        let warning = warning.or((!hurried && !may_use(Role::Embedder)).then(|| hint.into()));
        (
            Rankers { embedder: embedder.unwrap_or_default(), reranker: reranker.unwrap_or_default() },
            Vec::from_iter(warning),
        )
    }
}

#[derive(Default)]
pub(super) struct Rankers {
    embedder: Option<Arc<Embedder>>,
    reranker: Option<Arc<Reranker>>,
}

impl Rankers {
    fn aids(&self) -> Aids<'_> {
        Aids { embedder: self.embedder.as_deref(), reranker: self.reranker.as_deref() }
    }
}

fn by_keywords_alone(error: &Error) -> String {
    format!("Evidence was ranked without an embedded model: {error}. {}", error.hint)
}
