//! Wikipedia, through the search of the MediaWiki API. It needs no key.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use reqwest::Client;
use researchx_core::{ErrorCode, Result};
use scraper::Html;
use serde::{Deserialize, Serialize};

use super::{Hit, SearchProvider, SearchSettings, hits, query};
use crate::Endpoint;
use crate::pace::Rate;
use crate::service::{Failure, Manners, Reply, Service};

pub(super) const NAME: &str = "wikipedia";

const MAX_QUERY_CHARS: usize = 300;

/// Wikimedia's allowance for a client that does not say who runs it.
const ANONYMOUS: Manners = Manners {
    concurrency: 1,
    rate: Rate { starts: 10, per: Duration::from_secs(60) },
    patience: Duration::from_secs(15),
    deadline: Duration::from_secs(10),
    attempts: 3,
    rest_when_silent: Some(Duration::from_secs(30)),
    when_limited: "Set search.wikipedia.contact to your email address: Wikipedia then allows 200 requests a minute.",
};
const IDENTIFIED: Manners = Manners {
    rate: Rate { starts: 200, ..ANONYMOUS.rate },
    when_limited: "Wait a minute, then try again.",
    ..ANONYMOUS
};

/// The `[search.wikipedia]` table of `config.toml`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WikipediaSettings {
    /// The wiki, with or without `/w/api.php`. Its articles must be under `/wiki/`.
    pub url: Endpoint,
    /// Your email address or URL, for the User-Agent.
    pub contact: Option<String>,
}

impl Default for WikipediaSettings {
    fn default() -> Self {
        Self { url: Endpoint::built_in("https://en.wikipedia.org/w/api.php"), contact: None }
    }
}

#[derive(Debug)]
struct Wikipedia(Service);

pub(super) fn build(settings: &SearchSettings) -> Result<Arc<dyn SearchProvider>> {
    let WikipediaSettings { url, contact } = &settings.wikipedia;
    let endpoint = if url.url().path().ends_with("/api.php") { url.clone() } else { url.join("w/api.php") };
    let manners = if contact.is_some() { IDENTIFIED } else { ANONYMOUS };
    Ok(Arc::new(Wikipedia(Service::new(NAME, "search.wikipedia.url", endpoint, contact.as_deref(), manners))))
}

#[async_trait]
impl SearchProvider for Wikipedia {
    fn name(&self) -> &'static str {
        NAME
    }

    fn endpoint(&self) -> String {
        self.0.endpoint().to_string()
    }

    async fn search(&self, query: &str) -> Result<Vec<Hit>> {
        let query = query::plain(query, MAX_QUERY_CHARS)?;
        let params = [
            ("action", "query"),
            ("list", "search"),
            ("srsearch", &query),
            ("srlimit", "10"),
            ("srprop", "snippet"),
            ("format", "json"),
            ("formatversion", "2"),
        ];
        let api = self.0.endpoint();
        self.0.call(|client: &Client| client.get(api.url().clone()).query(&params), |reply| read(reply, api)).await
    }
}

#[derive(Deserialize)]
struct Answer {
    query: Option<Results>,
    /// Errors arrive under status 200.
    error: Option<Refusal>,
}

#[derive(Deserialize)]
struct Results {
    search: Vec<Article>,
}

#[derive(Deserialize)]
struct Article {
    title: Option<String>,
    /// HTML.
    snippet: Option<String>,
}

#[derive(Deserialize)]
struct Refusal {
    code: String,
    #[serde(default)]
    info: String,
}

fn read(reply: &Reply, api: &Endpoint) -> Result<Vec<Hit>, Failure> {
    let answer: Answer = reply.json()?;
    if let Some(Refusal { code, info }) = answer.error {
        let what = format!("refused the search with `{code}`: {}", info.trim_end_matches('.'));
        return Err(match code.as_str() {
            "ratelimited" => Failure::rate_limited(what, None),
            "maxlag" | "cirrussearch-too-busy-error" => Failure::transient(what),
            _ => Failure::new(ErrorCode::NonRetryableProviderError, what),
        });
    }
    let results = answer.query.ok_or_else(|| Failure::malformed("it has no list of results"))?;
    Ok(hits::ranking(results.search.into_iter().filter_map(|article| {
        let title = article.title?;
        let page = api.root().join(&format!("wiki/{}", title.replace(' ', "_")));
        let snippet = Html::parse_fragment(&article.snippet.unwrap_or_default());
        Hit::new(page.url().as_str(), &title, &snippet.root_element().text().collect::<String>())
    })))
}
