//! SearXNG, a metasearch engine that you host yourself, through its JSON API.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use reqwest::header::{ACCEPT, ACCEPT_LANGUAGE};
use reqwest::{Client, StatusCode};
use researchx_core::{Error, ErrorCode, Result, SourceClass};
use serde::Deserialize;

use super::Offer;
use crate::key::Keys;
use crate::pace::Rate;
use crate::search::{Batch, Hit, Query, SearchProvider, SearchSettings, words};
use crate::service::{Failure, Manners, Reply, Service};

pub(super) const OFFER: Offer = Offer { name: "searxng", class: SourceClass::Web, key: None, build };

/// SearXNG has no limit of its own, but the engines behind it do.
const MAX_QUERY_CHARS: usize = 400;
/// It does not say whether there are more results, but a page with fewer than this is surely the last.
const FULL_PAGE: usize = 10;

const MANNERS: Manners = Manners {
    concurrency: 8,
    rate: Rate { starts: 20, per: Duration::from_secs(1) },
    patience: Duration::from_secs(60),
    deadline: Duration::from_secs(15),
    attempts: 3,
    rest_when_silent: None,
    when_limited: "In SearXNG's settings.yml, turn off server.limiter or put this machine on its pass list.",
};

#[derive(Debug)]
struct Searxng(Service);

fn build(settings: &SearchSettings, _: &Keys) -> Result<Arc<dyn SearchProvider>> {
    let base = settings.searxng.url.as_ref().ok_or_else(|| {
        Error::invalid(
            "search.providers lists searxng, but search.searxng.url is not set",
            "Set it to the address of your instance, such as http://127.0.0.1:8888.",
        )
    })?;
    let endpoint = if base.url().path().ends_with("/search") { base.clone() } else { base.join("search") };
    Ok(Arc::new(Searxng(Service::new(OFFER.name, "search.searxng.url", endpoint, None, MANNERS))))
}

#[async_trait]
impl SearchProvider for Searxng {
    fn name(&self) -> &'static str {
        OFFER.name
    }

    fn endpoint(&self) -> String {
        self.0.endpoint().to_string()
    }

    async fn page(&self, query: &Query, number: usize) -> Result<Batch> {
        let mut params = vec![("q", words::on_sites(query, MAX_QUERY_CHARS)?), ("format", "json".into())];
        params.extend((number > 0).then(|| ("pageno", (number + 1).to_string())));
        params.extend(query.filters.language_code().map(|code| ("language", code)));
        params.extend(query.filters.period().map(|period| ("time_range", period.into())));
        params.extend((query.class == SourceClass::Scholarly).then(|| ("categories", "science,general".into())));
        let request = |client: &Client| {
            let request = client.get(self.0.endpoint().url().clone()).query(&params);
            // SearXNG's limiter turns away any request that does not accept HTML, or names no language.
            request.header(ACCEPT, "application/json, text/html;q=0.5").header(ACCEPT_LANGUAGE, "en, *;q=0.5")
        };
        self.0.call(request, read).await
    }
}

#[derive(Deserialize)]
struct Answer {
    results: Vec<Found>,
    /// Pairs of an engine and a reason.
    #[serde(default)]
    unresponsive_engines: Vec<Vec<Option<String>>>,
}

#[derive(Deserialize)]
struct Found {
    url: Option<String>,
    title: Option<String>,
    content: Option<String>,
    #[serde(rename = "publishedDate")]
    published: Option<String>,
}

fn read(reply: &Reply) -> Result<Batch, Failure> {
    if reply.status == StatusCode::FORBIDDEN {
        let what = "answered HTTP 403 Forbidden, as it does when json is missing from its search.formats setting";
        return Err(Failure::new(ErrorCode::NonRetryableProviderError, what)
            .hint("Add json to search.formats in SearXNG's settings.yml, then restart it."));
    }
    let answer: Answer = reply.json()?;
    let has_more = answer.results.len() >= FULL_PAGE;
    let hits = Vec::from_iter(answer.results.into_iter().filter_map(|found| {
        let hit = Hit::new(&found.url?, &found.title.unwrap_or_default(), &found.content.unwrap_or_default())?;
        Some(hit.dated(found.published))
    }));
    if hits.is_empty() && !answer.unresponsive_engines.is_empty() {
        let said = |pair: Vec<Option<String>>| pair.into_iter().flatten().collect::<Vec<_>>().join(": ");
        let engines: Vec<_> = answer.unresponsive_engines.into_iter().map(said).collect();
        let what = format!("has no results because its engines are blocked or down ({})", engines.join(", "));
        return Err(Failure::new(ErrorCode::ProviderUnavailable, what)
            .hint("Wait a few minutes, enable more engines in SearXNG, or add a fallback to search.providers."));
    }
    Ok(Batch { hits, has_more })
}
