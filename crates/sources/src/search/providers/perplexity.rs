//! Perplexity's Search API, which gives pages. Its API that writes answers is not used.

use std::sync::Arc;

use async_trait::async_trait;
use jiff::civil::Date;
use reqwest::Client;
use researchx_core::{Result, SourceClass};
use serde::Deserialize;
use serde_json::json;

use super::{Offer, manners, without_blanks};
use crate::key::{Carrier, Key, Keys};
use crate::search::{Batch, Hit, Query, SearchProvider, SearchSettings, words};
use crate::service::{Failure, Manners, Reply, Service};

pub(super) const OFFER: Offer = Offer { name: "perplexity", class: SourceClass::Web, key: Some(&KEY), build };

const KEY: Key =
    Key { secret: "PERPLEXITY_API_KEY", carrier: Carrier::Bearer, is_required: true, issuer: "perplexity.ai" };

/// It states no limit.
const MAX_QUERY_CHARS: usize = 1000;
const MAX_RESULTS: usize = 20;
const MAX_DOMAINS: usize = 20;

/// The lower of the two rates that its pages give.
const MANNERS: Manners = manners(3, 3, 1);

#[derive(Debug)]
struct Perplexity(Service);

fn build(settings: &SearchSettings, keys: &Keys) -> Result<Arc<dyn SearchProvider>> {
    let service = Service::new(OFFER.name, "search.perplexity.url", settings.perplexity.url.clone(), None, MANNERS);
    Ok(Arc::new(Perplexity(service.keyed(&KEY, keys))))
}

#[async_trait]
impl SearchProvider for Perplexity {
    fn name(&self) -> &'static str {
        OFFER.name
    }

    fn endpoint(&self) -> String {
        self.0.endpoint().to_string()
    }

    async fn page(&self, query: &Query, _: usize) -> Result<Batch> {
        // One list holds either allowed domains or denied ones, never both.
        let mut domains = query.filters.allowed_domains(MAX_DOMAINS);
        if domains.is_empty() {
            domains.extend(query.filters.denied_domains(MAX_DOMAINS).iter().map(|domain| format!("-{domain}")));
        }
        let american = |date: Date| date.strftime("%m/%d/%Y").to_string();
        let body = without_blanks(json!({
            "query": words::plain(&query.text, MAX_QUERY_CHARS)?,
            "max_results": query.limit.min(MAX_RESULTS),
            "search_context_size": "low",
            "search_mode": (query.class == SourceClass::Scholarly).then_some("academic"),
            "search_after_date_filter": query.filters.recency.from.map(american),
            "search_before_date_filter": query.filters.recency.to.map(american),
            "search_language_filter": query.filters.language_code().map(|code| [code]),
            "search_domain_filter": domains,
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
    snippet: Option<String>,
    date: Option<String>,
}

fn read(reply: &Reply) -> Result<Batch, Failure> {
    if reply.refuses_with(&["insufficient_quota"]) {
        return Err(reply.out_of_quota());
    }
    let hits = reply.json::<Answer>()?.results.into_iter().filter_map(|found| {
        let hit = Hit::new(&found.url?, &found.title.unwrap_or_default(), &found.snippet.unwrap_or_default())?;
        Some(hit.dated(found.date))
    });
    Ok(Batch { hits: hits.collect(), has_more: false })
}
