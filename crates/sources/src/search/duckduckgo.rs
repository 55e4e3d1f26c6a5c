//! DuckDuckGo, through the page that it serves to browsers without JavaScript. It needs no key, and promises nothing.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use reqwest::Client;
use researchx_core::Result;
use scraper::{ElementRef, Html, Selector};
use serde::{Deserialize, Serialize};
use url::Url;

use super::{Hit, SearchProvider, SearchSettings, hits, query};
use crate::Endpoint;
use crate::pace::Rate;
use crate::service::{Failure, Manners, Reply, Service};

pub(super) const NAME: &str = "duckduckgo";

const MAX_QUERY_CHARS: usize = 499;
/// Blocks go by IP address, and asking again only prolongs them.
const REST_WHEN_BLOCKED: Duration = Duration::from_secs(60);

const MANNERS: Manners = Manners {
    concurrency: 1,
    rate: Rate { starts: 2, per: Duration::from_secs(3) },
    patience: Duration::from_secs(45),
    deadline: Duration::from_secs(10),
    attempts: 2,
    rest_when_silent: Some(Duration::from_secs(30)),
    when_limited: "Wait a few minutes, or run your own SearXNG and set search.searxng.url.",
};

/// The `[search.duckduckgo]` table of `config.toml`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DuckDuckGoSettings {
    pub url: Endpoint,
}

impl Default for DuckDuckGoSettings {
    fn default() -> Self {
        Self { url: Endpoint::built_in("https://html.duckduckgo.com/html/") }
    }
}

#[derive(Debug)]
struct DuckDuckGo(Service);

pub(super) fn build(settings: &SearchSettings) -> Result<Arc<dyn SearchProvider>> {
    let endpoint = settings.duckduckgo.url.clone();
    Ok(Arc::new(DuckDuckGo(Service::new(NAME, "search.duckduckgo.url", endpoint, None, MANNERS))))
}

#[async_trait]
impl SearchProvider for DuckDuckGo {
    fn name(&self) -> &'static str {
        NAME
    }

    fn endpoint(&self) -> String {
        self.0.endpoint().to_string()
    }

    async fn search(&self, query: &str) -> Result<Vec<Hit>> {
        let query = query::plain(query, MAX_QUERY_CHARS)?;
        let form = [("q", &*query), ("b", ""), ("kl", "wt-wt")];
        self.0.call(|client: &Client| client.post(self.0.endpoint().url().clone()).form(&form), read).await
    }
}

fn read(reply: &Reply) -> Result<Vec<Hit>, Failure> {
    let page = Html::parse_document(&String::from_utf8_lossy(&reply.body));
    let has = |css| page.select(&selector(css)).next().is_some();
    if matches!(reply.status.as_u16(), 202 | 403) || has("#challenge-form, .anomaly-modal__title") {
        return Err(Failure::rate_limited("blocked the search with a bot check", Some(REST_WHEN_BLOCKED)));
    }
    reply.check()?;
    let (link, snippet) = (selector("a.result__a"), selector(".result__snippet"));
    let text = |element: ElementRef<'_>| element.text().collect::<String>();
    let hits = hits::ranking(page.select(&selector(".web-result:not(.result--ad)")).filter_map(|result| {
        let link = result.select(&link).next()?;
        let snippet = result.select(&snippet).next().map(text).unwrap_or_default();
        Hit::new(&target(link.attr("href")?)?, &text(link), &snippet)
    }));
    if hits.is_empty() && !has(".no-results") {
        return Err(Failure::malformed("it has neither results nor the notice that there are none"));
    }
    Ok(hits)
}

/// Where a result's link leads in the end, unless that is an advert or another of DuckDuckGo's own pages.
fn target(href: &str) -> Option<String> {
    let is_own = |url: &Url| url.domain() == Some("duckduckgo.com");
    let mut url = Url::parse("https://duckduckgo.com").ok()?.join(href).ok()?;
    if is_own(&url) {
        url = url.query_pairs().find(|(name, _)| name == "uddg")?.1.parse().ok()?;
    }
    (!is_own(&url)).then(|| url.into())
}

fn selector(css: &'static str) -> Selector {
    Selector::parse(css).expect("a built-in selector is valid")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_are_unwrapped_once_and_adverts_dropped() {
        let wrapped = "//duckduckgo.com/l/?uddg=https%3A%2F%2Fa.example%2Fx%2520y%3Fq%3D1%26r%3D2&rut=9";
        assert_eq!(target(wrapped).unwrap(), "https://a.example/x%20y?q=1&r=2");
        assert_eq!(target("https://a.example/?uddg=x").unwrap(), "https://a.example/?uddg=x");
        assert_eq!(target("//duckduckgo.com/l/?uddg=https%3A%2F%2Fduckduckgo.com%2Fy.js%3Fad%3D1"), None);
        assert_eq!(target("/html/?q=more"), None);
    }
}
