//! The search slot: its contract, the providers that fill it, and how several of them make one answer.
//!
//! A new provider is one file beside this one, a table in [`SearchSettings`] and a row in [`PROVIDERS`].

mod duckduckgo;
mod hits;
mod query;
mod searxng;
mod wikipedia;

use std::fmt::Debug;
use std::sync::Arc;

use async_trait::async_trait;
use futures::future::join_all;
use researchx_core::{Error, ErrorCode, Result};
use serde::{Deserialize, Serialize};

pub use self::duckduckgo::DuckDuckGoSettings;
pub use self::hits::Hit;
pub use self::searxng::SearxngSettings;
pub use self::wikipedia::WikipediaSettings;

type Build = fn(&SearchSettings) -> Result<Arc<dyn SearchProvider>>;

const PROVIDERS: &[(&str, Build)] =
    &[(searxng::NAME, searxng::build), (duckduckgo::NAME, duckduckgo::build), (wikipedia::NAME, wikipedia::build)];

/// A service that finds pages.
///
/// - Hits come best first: at most 30, each with a canonical HTTP(S) URL, none twice, in plain text on one line.
/// - An empty list means that the service looked and found nothing. One that is down, blocked or unintelligible is
///   an error whose message holds [`name`](Self::name).
/// - The query is text. Nothing in it acts as a command or an operator, and a long one is cut to the service's limit.
///   One without a word is refused with `INVALID_INPUT`, unsent.
/// - Calls may be concurrent: the provider paces and retries them itself, and each ends in bounded time. Dropping the
///   future cancels the call.
/// - Credentials show in no error, nor in [`endpoint`](Self::endpoint) or `Debug`.
///
/// It is not promised that a hit can be fetched, or that its snippet is on the page.
#[async_trait]
pub trait SearchProvider: Debug + Send + Sync {
    /// As in `search.providers`.
    fn name(&self) -> &'static str;

    /// Where queries go.
    fn endpoint(&self) -> String;

    async fn search(&self, query: &str) -> Result<Vec<Hit>>;
}

/// The `[search]` table of `config.toml`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SearchSettings {
    /// The only providers to use, each a fallback for those before it. An empty list turns search off.
    pub providers: Option<Vec<String>>,
    pub searxng: SearxngSettings,
    pub duckduckgo: DuckDuckGoSettings,
    pub wikipedia: WikipediaSettings,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Searched {
    pub hits: Vec<Hit>,
    /// The providers that answered.
    pub providers: Vec<String>,
    /// Why the others that were asked did not.
    pub failures: Vec<Error>,
}

/// The configured providers, as one. Clones share their pacing.
#[derive(Debug, Clone)]
pub struct Search {
    providers: Arc<[Arc<dyn SearchProvider>]>,
    /// How many are asked together. The next ones are asked only if those bring no hit.
    together: usize,
}

impl Search {
    pub fn new(settings: &SearchSettings) -> Result<Self> {
        let (names, together) = match &settings.providers {
            Some(names) => (names.iter().map(String::as_str).collect(), 1),
            None if settings.searxng.url.is_some() => (vec![searxng::NAME], 1),
            None => (vec![duckduckgo::NAME, wikipedia::NAME], 2),
        };
        let mut providers: Vec<Arc<dyn SearchProvider>> = Vec::new();
        for name in names {
            let (_, build) = PROVIDERS.iter().find(|(known, _)| *known == name).ok_or_else(|| unknown(name))?;
            if providers.iter().all(|provider| provider.name() != name) {
                providers.push(build(settings)?);
            }
        }
        Ok(Self { providers: providers.into(), together })
    }

    pub fn providers(&self) -> &[Arc<dyn SearchProvider>] {
        &self.providers
    }

    /// Succeeds with no hits only if every provider looked and found nothing.
    pub async fn search(&self, query: &str) -> Result<Searched> {
        if self.providers.is_empty() {
            return Err(Error::new(
                ErrorCode::FeatureDisabled,
                "web search is off: search.providers is empty",
                "Remove search.providers from config.toml to use DuckDuckGo and Wikipedia, list the providers that \
                 you want there, or research your own files with --docs.",
            ));
        }
        let mut searched = Searched::default();
        for group in self.providers.chunks(self.together) {
            let answers = join_all(group.iter().map(|provider| provider.search(query))).await;
            let mut rankings = Vec::new();
            for (provider, answer) in group.iter().zip(answers) {
                match answer {
                    Ok(hits) => {
                        searched.providers.push(provider.name().to_owned());
                        rankings.push(hits);
                    }
                    Err(error) if searched.failures.contains(&error) => {}
                    Err(error) => searched.failures.push(error),
                }
            }
            searched.hits = hits::fuse(rankings);
            if !searched.hits.is_empty() {
                return Ok(searched);
            }
        }
        let Some(first) = searched.failures.first() else { return Ok(searched) };
        let failed = searched.failures.iter().map(|error| error.message.clone());
        let empty = searched.providers.iter().map(|name| format!("{name} found nothing"));
        Err(Error::new(first.code, failed.chain(empty).collect::<Vec<_>>().join("; "), &first.hint))
    }
}

fn unknown(name: &str) -> Error {
    let known: Vec<_> = PROVIDERS.iter().map(|(name, _)| *name).collect();
    Error::invalid(
        format!("search.providers has an unknown provider, `{name}`"),
        format!("Use any of: {}.", known.join(", ")),
    )
}
