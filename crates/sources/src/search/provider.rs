//! The contract of the search slot.

use std::fmt::Debug;

use async_trait::async_trait;
use researchx_core::{Result, SourceClass};
use serde::{Deserialize, Serialize};

use super::{Direction, Filters, Hit, Paper};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Query {
    pub text: String,
    pub class: SourceClass,
    pub filters: Filters,
    /// The most hits that are wanted, up to 10,000. Only a limit above 30 is worth many pages of results.
    pub limit: usize,
}

impl Query {
    /// An ordinary search, with no filters.
    pub fn new(text: impl Into<String>, class: SourceClass) -> Self {
        Self { text: text.into(), class, filters: Filters::default(), limit: 20 }
    }
}

/// One page of results.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Batch {
    pub hits: Vec<Hit>,
    pub has_more: bool,
}

/// A service that finds pages or papers.
///
/// - Hits come best first, each with a canonical HTTP(S) URL, in plain text on one line.
/// - An empty list means that the service looked and found nothing. One that is down, blocked, out of quota or
///   unintelligible is an error whose message holds [`name`](Self::name).
/// - The query is text. Nothing in it acts as a command or an operator, and a long one is cut to the service's limit.
///   One without a word is refused with `INVALID_INPUT`, unsent.
/// - Calls may be concurrent: the provider paces and retries them itself, and each ends in bounded time. Dropping the
///   future cancels the call.
/// - Credentials show in no error, nor in [`endpoint`](Self::endpoint) or `Debug`.
///
/// It is not promised that a hit can be fetched or that its snippet is on the page. Nor that hits are distinct, pass
/// the filters or keep to the limit: [`Search`](super::Search) sees to those.
#[async_trait]
pub trait SearchProvider: Debug + Send + Sync {
    /// As in `search.providers`.
    fn name(&self) -> &'static str;

    /// Where queries go.
    fn endpoint(&self) -> String;

    /// Whether it finds only what has all the words of a query, so that fewer words may find more.
    fn demands_every_word(&self) -> bool {
        false
    }

    /// Pages count from 0. One is asked for only after the one before it has said that there are more.
    async fn page(&self, query: &Query, number: usize) -> Result<Batch>;

    /// The first hits for `text`, with no filters.
    async fn search(&self, text: &str) -> Result<Vec<Hit>> {
        Ok(self.page(&Query::new(text, SourceClass::Web), 0).await?.hits)
    }

    fn citations(&self) -> Option<&dyn CitationIndex> {
        None
    }
}

/// A provider that knows which papers cite which.
#[async_trait]
pub trait CitationIndex: Send + Sync {
    /// Its own id for `paper`, if it knows the paper.
    async fn identify(&self, paper: &Paper) -> Result<Option<String>>;

    /// One page of the papers that lie `way` from the one with that id, the most cited first.
    async fn linked(&self, id: &str, way: Direction, filters: &Filters, limit: usize, number: usize) -> Result<Batch>;
}
