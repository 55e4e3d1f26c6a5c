//! Tavily, a search API made for agents.

use std::sync::Arc;

use async_trait::async_trait;
use reqwest::Client;
use researchx_core::{Result, SourceClass};
use serde::Deserialize;
use serde_json::json;

use super::{Offer, manners, without_blanks};
use crate::key::{Carrier, Key, Keys};
use crate::search::{Batch, Hit, Query, SearchProvider, SearchSettings, words};
use crate::service::{Failure, Manners, Reply, Service};

pub(super) const OFFER: Offer = Offer { name: "tavily", class: SourceClass::Web, key: Some(&KEY), build };

const KEY: Key =
    Key { secret: "TAVILY_API_KEY", carrier: Carrier::Bearer, is_required: true, issuer: "app.tavily.com" };

/// It must stay below 400.
const MAX_QUERY_CHARS: usize = 399;
const MAX_RESULTS: usize = 20;
const MAX_ALLOWED: usize = 300;
const MAX_DENIED: usize = 150;

/// The allowance of a development key.
const MANNERS: Manners = manners(4, 100, 60);

#[derive(Debug)]
struct Tavily(Service);

fn build(settings: &SearchSettings, keys: &Keys) -> Result<Arc<dyn SearchProvider>> {
    let service = Service::new(OFFER.name, "search.tavily.url", settings.tavily.url.clone(), None, MANNERS);
    Ok(Arc::new(Tavily(service.keyed(&KEY, keys))))
}

#[async_trait]
impl SearchProvider for Tavily {
    fn name(&self) -> &'static str {
        OFFER.name
    }

    fn endpoint(&self) -> String {
        self.0.endpoint().to_string()
    }

    async fn page(&self, query: &Query, _: usize) -> Result<Batch> {
        let body = without_blanks(json!({
            "query": words::plain(&query.text, MAX_QUERY_CHARS)?,
            "max_results": query.limit.min(MAX_RESULTS),
            // Pages are read at their source, so the dearer depths would buy nothing.
            "search_depth": "basic",
            "start_date": query.filters.recency.from,
            "end_date": query.filters.recency.to,
            "include_domains": query.filters.allowed_domains(MAX_ALLOWED),
            "exclude_domains": query.filters.denied_domains(MAX_DENIED),
        }));
        self.0.call(|client: &Client| client.post(self.0.endpoint().url().clone()).json(&body), read).await
    }
}

#[derive(Deserialize)]
struct Answer {
    results: Vec<Found>,
}

#[derive(Deserialize)]
struct Found {
    url: Option<String>,
    title: Option<String>,
    content: Option<String>,
    published_date: Option<String>,
}

fn read(reply: &Reply) -> Result<Batch, Failure> {
    // The plan's allowance, and the cap on paying as you go.
    if matches!(reply.status.as_u16(), 432 | 433) {
        return Err(reply.out_of_quota());
    }
    let hits = reply.json::<Answer>()?.results.into_iter().filter_map(|found| {
        let hit = Hit::new(&found.url?, &found.title.unwrap_or_default(), &found.content.unwrap_or_default())?;
        Some(hit.dated(found.published_date))
    });
    Ok(Batch { hits: hits.collect(), has_more: false })
}
