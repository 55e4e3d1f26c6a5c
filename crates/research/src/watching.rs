//! What a watch needs of the outside world: new results, a source as it is today, and what a source says of a subject.

use researchx_core::{AttachedQuote, Document, Result, SourceClass, Unread};
use researchx_retrieve::Query;

use crate::evidence::Excerpt;
use crate::executor::Cache;
use crate::fallback::subjects::is_about;
use crate::lead::Target;
use crate::steps::search::{Place, Search, SearchFailed};
use crate::{Engine, ReadSource, RoleModels};

/// For each kind of source.
const RESULTS: usize = 10;
const QUOTES: usize = 2;

/// A search result that has not been read.
#[derive(Debug, Clone)]
pub struct SearchResult(Target);

impl SearchResult {
    pub fn url(&self) -> &str {
        &self.0.url
    }
}

impl Engine {
    /// The best results on the web and in the literature, and why any search failed.
    pub async fn search_for_watch(&self, query: &str) -> Result<(Vec<SearchResult>, Vec<researchx_core::Error>)> {
        let (executor, search) =
            (self.services.standalone_executor(query, RoleModels::default(), "")?, &self.services.search);
        let (mut results, mut failures) = (Vec::<SearchResult>::new(), Vec::new());
        let mut classes = vec![SourceClass::Web, SourceClass::Scholarly];
        classes.retain(|&class| search.check_enabled(class).is_ok() && !search.providers_for(class).is_empty());
        for class in if classes.is_empty() { vec![SourceClass::Web] } else { classes } {
            let words = Search::Words { place: Place::Online(class), query: query.into(), limit: RESULTS };
            match executor.perform(words).await?.output {
                Ok(found) => {
                    failures.extend(found.failures);
                    for lead in found.leads {
                        if results.iter().all(|known| known.url() != lead.target.url) {
                            results.push(SearchResult(lead.target));
                        }
                    }
                }
                Err(SearchFailed { error, .. }) => failures.push(error),
            }
        }
        Ok((results, failures))
    }

    pub async fn read(&self, SearchResult(target): &SearchResult) -> Result<Result<ReadSource, Unread>> {
        Ok(self.services.standalone_executor("", RoleModels::default(), "")?.page(target).await?.map(ReadSource))
    }

    /// Whatever the cache holds.
    pub async fn read_afresh(&self, url: &str) -> Result<Result<ReadSource, Unread>> {
        Ok(self
            .services
            .standalone_executor("", RoleModels::default(), "")?
            .attempt(url, Cache::Bypass)
            .await?
            .map(ReadSource))
    }

    /// The best of what `reading` says on `subject`. There is none unless some passage has the subject's key words.
    /// What stands in the text `known` is passed over.
    pub async fn on_subject(&self, subject: &str, reading: &ReadSource, known: &str) -> Result<Vec<AttachedQuote>> {
        let readings = std::slice::from_ref(reading);
        let evidence = self
            .services
            .standalone_executor(subject, RoleModels::default(), "")?
            .evidence(&Query::plain(subject), readings)
            .await?;
        let is_apt = |passage: &&Excerpt| {
            let (title, text) = (passage.origin.title.clone(), passage.text.clone());
            is_about(subject, &Document { title, text, ..Document::default() })
        };
        let is_new = |excerpt: &&Excerpt| !known.contains(&excerpt.text);
        let apt: Vec<_> = evidence.passages.iter().filter(is_apt).filter(is_new).collect();
        let within = evidence.sentences.iter().filter(|sentence| apt.iter().any(|passage| passage.overlaps(sentence)));
        let mut quotes: Vec<_> = within.clone().filter(is_new).take(QUOTES).collect();
        if within.count() == 0 && known.is_empty() {
            quotes.extend(apt.first());
        }
        Ok(quotes.into_iter().map(|quote| quote.attached(readings)).collect())
    }

    /// The sentence of `reading` that is nearest to `wording`, if any is near. What stands in the text `known` is passed
    /// over.
    pub async fn nearest(&self, wording: &str, reading: &ReadSource, known: &str) -> Result<Option<AttachedQuote>> {
        let readings = std::slice::from_ref(reading);
        let evidence = self
            .services
            .standalone_executor(wording, RoleModels::default(), "")?
            .evidence(&Query::plain(wording), readings)
            .await?;
        let mut near = evidence.sentences.iter().chain(&evidence.passages);
        Ok(near.find(|excerpt| !known.contains(&excerpt.text)).map(|quote| quote.attached(readings)))
    }
}
