//! Crossref, where publishers register their DOIs. It needs no key.

use std::sync::Arc;

use async_trait::async_trait;
use reqwest::Client;
use researchx_core::{Result, SourceClass};
use serde::Deserialize;

use super::{Offer, manners};
use crate::Endpoint;
use crate::key::Keys;
use crate::registries::crossref::{Notice, is_retracted};
use crate::search::{Batch, Paper, Query, SearchProvider, SearchSettings, dates, markup, words};
use crate::service::{Manners, Reply, Service};

pub(super) const OFFER: Offer = Offer { name: "crossref", class: SourceClass::Scholarly, key: None, build };

const MAX_QUERY_CHARS: usize = 400;
/// A record comes with its whole bibliography.
const MAX_PAGE_SIZE: usize = 50;
/// DOIs are also given to figures, data sets, grants and whole issues.
const KINDS: [&str; 5] = ["journal-article", "proceedings-article", "posted-content", "book-chapter", "report"];

const ANONYMOUS: Manners = Manners {
    when_limited: "Set search.contact to your email address: Crossref then allows three searches a second.",
    ..manners(1, 1, 1)
};
const POLITE: Manners = manners(3, 3, 1);

#[derive(Debug)]
struct Crossref {
    service: Service,
    resolver: Endpoint,
}

fn build(settings: &SearchSettings, _: &Keys) -> Result<Arc<dyn SearchProvider>> {
    let (endpoint, contact) = (settings.crossref.url.clone(), settings.contact.as_deref());
    let manners = if contact.is_some_and(|contact| contact.contains('@')) { POLITE } else { ANONYMOUS };
    let service = Service::new(OFFER.name, "search.crossref.url", endpoint, contact, manners);
    Ok(Arc::new(Crossref { service, resolver: settings.doi_resolver.clone() }))
}

#[async_trait]
impl SearchProvider for Crossref {
    fn name(&self) -> &'static str {
        OFFER.name
    }

    fn endpoint(&self) -> String {
        self.service.endpoint().to_string()
    }

    async fn page(&self, query: &Query, number: usize) -> Result<Batch> {
        let (size, recency) = (query.limit.min(MAX_PAGE_SIZE), query.filters.recency);
        let mut conditions = KINDS.map(|kind| format!("type:{kind}")).to_vec();
        conditions.extend(recency.from.map(|date| format!("from-pub-date:{date}")));
        conditions.extend(recency.to.map(|date| format!("until-pub-date:{date}")));
        let params = [
            ("query.bibliographic", words::plain(&query.text, MAX_QUERY_CHARS)?),
            ("filter", conditions.join(",")),
            ("rows", size.to_string()),
            ("offset", (number * size).to_string()),
        ];
        let works = self.service.endpoint().join("works");
        let request = |client: &Client| client.get(works.url().clone()).query(&params);
        let list = self.service.call(request, Reply::json::<Answer>).await?.message;
        let hits = list.items.into_iter().filter_map(|work| work.into_paper().into_hit(&self.resolver));
        Ok(Batch { hits: hits.collect(), has_more: (number + 1) * size < list.total_results })
    }
}

#[derive(Deserialize)]
struct Answer {
    message: List,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct List {
    #[serde(default)]
    total_results: usize,
    items: Vec<Work>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Work {
    #[serde(rename = "DOI")]
    doi: Option<String>,
    #[serde(rename = "type")]
    kind: Option<String>,
    title: Option<Vec<String>>,
    container_title: Option<Vec<String>>,
    volume: Option<String>,
    issue: Option<String>,
    page: Option<String>,
    author: Option<Vec<Author>>,
    issued: Option<Issued>,
    /// JATS.
    #[serde(rename = "abstract")]
    summary: Option<String>,
    is_referenced_by_count: Option<u64>,
    updated_by: Option<Vec<Notice>>,
    license: Option<Vec<Link>>,
    link: Option<Vec<Link>>,
}

/// A person, or an organisation with only a name.
#[derive(Deserialize)]
struct Author {
    given: Option<String>,
    family: Option<String>,
    name: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Issued {
    date_parts: Option<Vec<Vec<Option<u32>>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Link {
    #[serde(rename = "URL")]
    url: Option<String>,
    content_type: Option<String>,
}

impl Work {
    fn into_paper(self) -> Paper {
        let first = |titles: Option<Vec<String>>| titles?.first().map(|title| markup::text(title));
        let name =
            |Author { given, family, name }| [given, family, name].into_iter().flatten().collect::<Vec<_>>().join(" ");
        let summary = self.summary.as_deref().map(markup::text);
        // Publishers link their files whether or not these are behind a paywall. Only the licence tells.
        let is_open = self
            .license
            .into_iter()
            .flatten()
            .filter_map(|link| link.url)
            .any(|url| url.contains("creativecommons.org"));
        let files = self
            .link
            .into_iter()
            .flatten()
            .filter(|link| is_open && link.content_type.as_deref() == Some("application/pdf"));
        Paper {
            doi: self.doi,
            title: first(self.title).unwrap_or_default(),
            authors: self.author.into_iter().flatten().map(name).collect(),
            published: self.issued.and_then(|issued| dates::from_parts(issued.date_parts?.into_iter().next()?)),
            venue: first(self.container_title),
            volume: self.volume,
            issue: self.issue,
            pages: self.page,
            abstract_text: summary.map(|text| text.trim_start_matches("Abstract\n\n").to_owned()),
            full_text: files.filter_map(|link| link.url).collect(),
            cited_by: self.is_referenced_by_count,
            is_preprint: self.kind.as_deref() == Some("posted-content"),
            is_retracted: is_retracted(&self.updated_by.unwrap_or_default()),
            ..Paper::default()
        }
    }
}
