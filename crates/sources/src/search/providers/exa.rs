//! Exa, which searches by meaning.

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

pub(super) const OFFER: Offer = Offer { name: "exa", class: SourceClass::Web, key: Some(&KEY), build };

const KEY: Key =
    Key { secret: "EXA_API_KEY", carrier: Carrier::Header("x-api-key"), is_required: true, issuer: "dashboard.exa.ai" };

/// It states no limit, and does well with whole sentences.
const MAX_QUERY_CHARS: usize = 1000;
const MAX_RESULTS: usize = 100;
const MAX_DOMAINS: usize = 100;

const MANNERS: Manners = manners(4, 10, 1);

#[derive(Debug)]
struct Exa(Service);

fn build(settings: &SearchSettings, keys: &Keys) -> Result<Arc<dyn SearchProvider>> {
    let service = Service::new(OFFER.name, "search.exa.url", settings.exa.url.clone(), None, MANNERS);
    Ok(Arc::new(Exa(service.keyed(&KEY, keys))))
}

#[async_trait]
impl SearchProvider for Exa {
    fn name(&self) -> &'static str {
        OFFER.name
    }

    fn endpoint(&self) -> String {
        self.0.endpoint().to_string()
    }

    async fn page(&self, query: &Query, _: usize) -> Result<Batch> {
        let (filters, allowed) = (&query.filters, query.filters.allowed_domains(MAX_DOMAINS));
        let body = without_blanks(json!({
            "query": words::plain(&query.text, MAX_QUERY_CHARS)?,
            "numResults": query.limit.min(MAX_RESULTS),
            "contents": { "highlights": true },
            "category": (query.class == SourceClass::Scholarly).then_some("publication"),
            "startPublishedDate": filters.recency.from.map(|date| format!("{date}T00:00:00.000Z")),
            "endPublishedDate": filters.recency.to.map(|date| format!("{date}T23:59:59.999Z")),
            "includeDomains": allowed,
            "excludeDomains": allowed.is_empty().then(|| filters.denied_domains(MAX_DOMAINS)),
        }));
        self.0.call(|client: &Client| client.post(self.0.endpoint().url().clone()).json(&body), read).await
    }
}

#[derive(Deserialize)]
struct Answer {
    results: Vec<Found>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Found {
    url: Option<String>,
    title: Option<String>,
    highlights: Option<Vec<String>>,
    published_date: Option<String>,
}

fn read(reply: &Reply) -> Result<Batch, Failure> {
    if reply.refuses_with(&["NO_MORE_CREDITS", "API_KEY_BUDGET_EXCEEDED"]) {
        return Err(reply.out_of_quota());
    }
    let hits = reply.json::<Answer>()?.results.into_iter().filter_map(|found| {
        let snippet = found.highlights.unwrap_or_default().join(" … ");
        Some(Hit::new(&found.url?, &found.title.unwrap_or_default(), &snippet)?.dated(found.published_date))
    });
    Ok(Batch { hits: hits.collect(), has_more: false })
}
