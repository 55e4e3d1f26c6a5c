//! Finding sources, and finding the evidence within them.

use std::sync::Arc;

use researchx_core::{Result, SourceClass, Usage};
use researchx_neural::{Reranker, Role};
use researchx_retrieve::{Query, Span, rank, select};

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
        let (reranker, mut warnings) = if pool.is_empty() { Default::default() } else { self.reranker(hurried).await };
        let (query, pool) = (query.clone(), pool.to_vec());
        compute(move || {
            let indexed: Vec<_> = sources.iter().map(Arc::as_ref).collect();
            let selection = select(&query, &indexed, reranker.as_deref()).or_else(|error| {
                warnings.push(format!("Sentences were ranked by keywords alone: {error}."));
                select(&query, &indexed, None)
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

    /// The reranker, when sentences will stand in the report as they are. A model writer reads whole passages instead.
    pub(super) async fn reranker(&self, hurried: bool) -> (Option<Arc<Reranker>>, Vec<String>) {
        let embedded = &self.services.embedded;
        // Reading one's own files without a model uses no network at all, not even for a download.
        let is_offline = self.spec.dials.sources == [SourceClass::Library];
        if hurried || self.has_paraphrases() || (is_offline && !embedded.is_present(Role::Reranker)) {
            return Default::default();
        }
        match embedded.reranker().await {
            Ok(reranker) => (Some(reranker), Vec::new()),
            Err(error) => (None, vec![format!("Sentences were ranked by keywords alone: {error}. {}", error.hint)]),
        }
    }
}
