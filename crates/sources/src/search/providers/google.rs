//! Google's Custom Search JSON API. It is reported to be closed to new customers and to end on 1 January 2027.

use std::sync::Arc;

use async_trait::async_trait;
use reqwest::Client;
use researchx_core::{Error, ErrorCode, Result, SourceClass};
use serde::Deserialize;

use super::{Offer, manners};
use crate::key::{Carrier, Key, Keys};
use crate::search::{Batch, Hit, Query, SearchProvider, SearchSettings, words};
use crate::service::{Failure, Manners, Reply, Service};

pub(super) const OFFER: Offer = Offer { name: "google", class: SourceClass::Web, key: Some(&KEY), build };

const KEY: Key = Key {
    secret: "GOOGLE_SEARCH_API_KEY",
    carrier: Carrier::Parameter("key"),
    is_required: true,
    issuer: "console.cloud.google.com",
};

const MAX_QUERY_CHARS: usize = 400;
const PAGE_SIZE: usize = 10;
/// To ask for a later result is an error.
const LAST_RESULT: usize = 100;

const MANNERS: Manners = manners(4, 100, 60);

#[derive(Debug)]
struct Google {
    service: Service,
    engine: String,
}

fn build(settings: &SearchSettings, keys: &Keys) -> Result<Arc<dyn SearchProvider>> {
    let engine = settings.google.engine.clone().ok_or_else(|| {
        let hint = "Set it to the id of your Programmable Search Engine, which Google calls cx.";
        Error::invalid("search.providers lists google, but search.google.engine is not set", hint)
    })?;
    let service = Service::new(OFFER.name, "search.google.url", settings.google.url.clone(), None, MANNERS);
    Ok(Arc::new(Google { service: service.keyed(&KEY, keys), engine }))
}

#[async_trait]
impl SearchProvider for Google {
    fn name(&self) -> &'static str {
        OFFER.name
    }

    fn endpoint(&self) -> String {
        self.service.endpoint().to_string()
    }

    async fn page(&self, query: &Query, number: usize) -> Result<Batch> {
        let mut params = vec![
            ("cx", self.engine.clone()),
            ("q", words::on_sites(query, MAX_QUERY_CHARS)?),
            ("start", (number * PAGE_SIZE + 1).to_string()),
        ];
        params.extend(query.filters.days().map(|days| ("dateRestrict", format!("d{days}"))));
        let request = |client: &Client| client.get(self.service.endpoint().url().clone()).query(&params);
        let answer = self.service.call(request, read).await?;
        let total = answer.search_information.total_results.and_then(|total| total.parse().ok()).unwrap_or(0);
        let hits = answer.items.into_iter().flatten().filter_map(|item| {
            Hit::new(&item.link?, &item.title.unwrap_or_default(), &item.snippet.unwrap_or_default())
        });
        Ok(Batch { hits: hits.collect(), has_more: (number + 1) * PAGE_SIZE < LAST_RESULT.min(total) })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Answer {
    search_information: Information,
    /// Missing when nothing matches.
    items: Option<Vec<Item>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Information {
    total_results: Option<String>,
}

#[derive(Deserialize)]
struct Item {
    link: Option<String>,
    title: Option<String>,
    snippet: Option<String>,
}

fn read(reply: &Reply) -> Result<Answer, Failure> {
    match reply.status.as_u16() {
        _ if reply.refuses_with(&["API_KEY_INVALID", "keyInvalid"]) => Err(reply.bad_key()),
        _ if reply.refuses_with(&["per day", "dailyLimitExceeded"]) => Err(reply.out_of_quota()),
        status @ (403 | 404 | 410) => {
            Err(Failure::new(ErrorCode::NonRetryableProviderError, format!("refused the search with HTTP {status}"))
                .hint("Check search.google.engine. This API is reported to be closing, so choose another provider."))
        }
        _ => reply.json(),
    }
}
