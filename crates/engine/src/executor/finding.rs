//! Finding sources, and finding the evidence within them.

use std::sync::Arc;

use futures::future::OptionFuture;
use researchx_core::{Error, Result, SourceClass, Usage};
use researchx_neural::{Embedder, Reranker, Role};
use researchx_retrieve::{Aids, Query, Span, rank, select};

use super::{Executor, compute};
use crate::step::{Done, Evidence, Excerpt, Origin, Output, Place};

const MOST_DOCUMENT_HITS: usize = 30;

impl Executor {
    pub(super) async fn search(&self, place: Place, query: &str) -> Result<Done> {
        let found = match place {
            Place::Web => self.services.search.search(query).await.map(|searched| Output::Searched {
                urls: searched.hits.into_iter().map(|hit| hit.url).collect(),
                provider: searched.providers.join(" and "),
                degraded: searched.failures.into_iter().next(),
            }),
            Place::Documents => self.search_documents(query).await,
        };
        let usage = Usage { searches: 1, ..Usage::default() };
        Ok(Done { usage, ..found.unwrap_or_else(Output::SearchFailed).into() })
    }

    async fn search_documents(&self, words: &str) -> Result<Output> {
        let (corpus, query) =
            (self.corpus().await?, Query { focus: words.into(), ..Query::plain(&self.spec.question) });
        let urls = compute(move || {
            let places = rank(&query, &corpus.documents.iter().collect::<Vec<_>>(), MOST_DOCUMENT_HITS);
            places.into_iter().map(|place| corpus.urls[place].clone()).collect()
        });
        Ok(Output::Searched { urls: urls.await?, provider: "the documents".into(), degraded: None })
    }

    pub(super) async fn select(&self, query: &Query, pool: &[Origin], hurried: bool) -> Result<Done> {
        let sources = self.load(pool).await?;
        let (rankers, mut warnings) = if pool.is_empty() { Default::default() } else { self.rankers(hurried).await };
        let (query, pool) = (query.clone(), pool.to_vec());
        compute(move || {
            let indexed: Vec<_> = sources.iter().map(Arc::as_ref).collect();
            let selection = select(&query, &indexed, rankers.aids()).or_else(|error| {
                warnings.push(by_keywords_alone(&error));
                select(&query, &indexed, Aids::default())
            })?;
            let cut = |spans: Vec<Span>| {
                let cut =
                    |span: Span| Excerpt::cut(&pool[span.document], sources[span.document].document(), span.range);
                spans.into_iter().filter_map(cut).collect()
            };
            let (passages, sentences) = (cut(selection.passages), cut(selection.sentences));
            let evidence = Evidence { passages, sentences, leads: selection.leads, missing: selection.missing };
            Ok(Done { warnings, ..Output::Selected(evidence).into() })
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
            OptionFuture::from((may_use(Role::Reranker) && !self.has_paraphrases()).then(|| embedded.reranker())),
        );
        let (embedder, reranker) = (embedder.transpose(), reranker.transpose());
        let warning = embedder.as_ref().err().or(reranker.as_ref().err()).map(by_keywords_alone);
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
