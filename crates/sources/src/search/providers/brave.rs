//! Brave Search, which has an index of its own.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use reqwest::Client;
use reqwest::header::ACCEPT;
use researchx_core::{Result, SourceClass};
use serde::Deserialize;

use super::{Offer, manners};
use crate::key::{Carrier, Key, Keys};
use crate::search::{Batch, Hit, Query, SearchProvider, SearchSettings, markup, words};
use crate::service::{Failure, Manners, Reply, Service};

pub(super) const OFFER: Offer = Offer { name: "brave", class: SourceClass::Web, key: Some(&KEY), build };

const KEY: Key = Key {
    secret: "BRAVE_API_KEY",
    carrier: Carrier::Header("x-subscription-token"),
    is_required: true,
    issuer: "brave.com/search/api",
};

const MAX_QUERY_CHARS: usize = 400;
/// It takes 50, and `site:` operators count.
const MAX_QUERY_WORDS: usize = 40;
const MAX_PAGE_SIZE: usize = 20;
const PAGES: usize = 10;
/// The languages that it lists. It refuses any other code.
const LANGUAGES: &str = "ar bg bn ca cs da de en es et eu fi fr gl gu he hi hr hu is it jp kn ko lt lv ml mr ms nb nl \
                         pa pl pt-br ro ru sk sl sr sv ta te th tr uk vi zh-hans";

/// Paid plans allow 50 requests a second. The older free ones allow one, and say so when it is exceeded.
const MANNERS: Manners = manners(4, 20, 1);

#[derive(Debug)]
struct Brave(Service);

fn build(settings: &SearchSettings, keys: &Keys) -> Result<Arc<dyn SearchProvider>> {
    let service = Service::new(OFFER.name, "search.brave.url", settings.brave.url.clone(), None, MANNERS);
    Ok(Arc::new(Brave(service.keyed(&KEY, keys))))
}

#[async_trait]
impl SearchProvider for Brave {
    fn name(&self) -> &'static str {
        OFFER.name
    }

    fn endpoint(&self) -> String {
        self.0.endpoint().to_string()
    }

    async fn page(&self, query: &Query, number: usize) -> Result<Batch> {
        let text = words::plain(&query.text, MAX_QUERY_CHARS)?;
        let text = text.split(' ').take(MAX_QUERY_WORDS).collect::<Vec<_>>().join(" ");
        let mut params = vec![
            ("q", words::on_sites(&Query { text, ..query.clone() }, MAX_QUERY_CHARS)?),
            ("count", query.limit.min(MAX_PAGE_SIZE).to_string()),
            ("offset", number.to_string()),
            ("text_decorations", "false".into()),
            // It would turn a rare name into a common word.
            ("spellcheck", "false".into()),
        ];
        params.extend(query.filters.window().map(|(from, to)| ("freshness", format!("{from}to{to}"))));
        params.extend(query.filters.language_code().and_then(language).map(|code| ("search_lang", code.into())));
        let url = self.0.endpoint().url();
        let request = |client: &Client| client.get(url.clone()).query(&params).header(ACCEPT, "application/json");
        let batch = self.0.call(request, read).await?;
        Ok(Batch { has_more: batch.has_more && number + 1 < PAGES, ..batch })
    }
}

fn language(code: String) -> Option<&'static str> {
    let code = if code == "ja" { "jp" } else { &code };
    LANGUAGES.split(' ').find(|known| known.starts_with(code))
}

#[derive(Deserialize)]
struct Answer {
    query: Echo,
    /// Missing when nothing matches.
    web: Option<Results>,
}

#[derive(Deserialize)]
struct Echo {
    more_results_available: Option<bool>,
}

#[derive(Deserialize)]
struct Results {
    results: Vec<Found>,
}

#[derive(Deserialize)]
struct Found {
    url: Option<String>,
    title: Option<String>,
    /// HTML.
    description: Option<String>,
    page_age: Option<String>,
}

fn read(reply: &Reply) -> Result<Batch, Failure> {
    if reply.refuses_with(&["SUBSCRIPTION_TOKEN_INVALID"]) {
        return Err(reply.bad_key());
    }
    if reply.refuses_with(&["QUOTA_LIMITED"]) {
        return Err(reply.out_of_quota());
    }
    if reply.status.as_u16() == 429 && reply.retry_after().is_none() {
        // The first of the list is for the limit by the second.
        let seconds = reply.header("x-ratelimit-reset").and_then(|list| list.split(',').next()?.trim().parse().ok());
        return Err(Failure::rate_limited("answered HTTP 429 Too Many Requests", seconds.map(Duration::from_secs)));
    }
    let answer: Answer = reply.json()?;
    let hits = answer.web.into_iter().flat_map(|web| web.results).filter_map(|found| {
        let snippet = markup::text(&found.description.unwrap_or_default());
        Some(Hit::new(&found.url?, &found.title.unwrap_or_default(), &snippet)?.dated(found.page_age))
    });
    Ok(Batch { hits: hits.collect(), has_more: answer.query.more_results_available.unwrap_or_default() })
}
