//! Europe PMC, an index of the life sciences that also has their preprints. It needs no key.

use std::sync::Arc;

use async_trait::async_trait;
use reqwest::Client;
use researchx_core::{ErrorCode, Result, SourceClass};
use serde::Deserialize;

use super::{Offer, manners};
use crate::key::Keys;
use crate::search::{Batch, Paper, Query, SearchProvider, SearchSettings, markup, words};
use crate::service::{Failure, Reply, Service};
use crate::{Endpoint, identifiers};

pub(super) const OFFER: Offer = Offer { name: "europepmc", class: SourceClass::Scholarly, key: None, build };

const MAX_QUERY_CHARS: usize = 300;
const MAX_KEYWORDS: usize = 8;
/// A fifth of what it allows, so that a page of full records fits in a reply.
const MAX_PAGE_SIZE: usize = 200;

#[derive(Debug)]
struct EuropePmc {
    service: Service,
    resolver: Endpoint,
}

fn build(settings: &SearchSettings, _: &Keys) -> Result<Arc<dyn SearchProvider>> {
    let (endpoint, contact) = (settings.europepmc.url.clone(), settings.contact.as_deref());
    let service = Service::new(OFFER.name, "search.europepmc.url", endpoint, contact, manners(2, 5, 1));
    Ok(Arc::new(EuropePmc { service, resolver: settings.doi_resolver.clone() }))
}

#[async_trait]
impl SearchProvider for EuropePmc {
    fn name(&self) -> &'static str {
        OFFER.name
    }

    fn endpoint(&self) -> String {
        self.service.endpoint().to_string()
    }

    fn demands_every_word(&self) -> bool {
        true
    }

    /// Only the first page is read, since the others have no numbers.
    async fn page(&self, query: &Query, _: usize) -> Result<Batch> {
        let mut terms = words::keywords(&query.text, MAX_QUERY_CHARS, MAX_KEYWORDS)?;
        terms.extend(query.filters.window().map(|(from, to)| format!("AND FIRST_PDATE:[{from} TO {to}]")));
        let params = [
            ("query", terms.join(" ")),
            ("format", "json".into()),
            ("resultType", "core".into()),
            ("pageSize", query.limit.min(MAX_PAGE_SIZE).to_string()),
        ];
        let search = self.service.endpoint().join("search");
        let works = self.service.call(|client: &Client| client.get(search.url().clone()).query(&params), read).await?;
        let hits = works.into_iter().filter_map(|work| work.into_paper().into_hit(&self.resolver));
        Ok(Batch { hits: hits.collect(), has_more: false })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Answer {
    result_list: Option<List<Work>>,
    /// Errors may arrive under status 200.
    err_msg: Option<String>,
}

/// Each list is wrapped in an object, under the name of its items.
#[derive(Deserialize)]
struct List<T> {
    #[serde(default = "Vec::new", alias = "result", alias = "author", alias = "pubType", alias = "commentCorrection")]
    items: Vec<T>,
}

fn items<T>(list: Option<List<T>>) -> impl Iterator<Item = T> {
    list.into_iter().flat_map(|list| list.items)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Work {
    /// `PPR` for a preprint.
    source: Option<String>,
    doi: Option<String>,
    pmid: Option<String>,
    pmcid: Option<String>,
    /// HTML, as is the abstract.
    title: Option<String>,
    abstract_text: Option<String>,
    author_list: Option<List<Author>>,
    first_publication_date: Option<String>,
    pub_year: Option<String>,
    journal_info: Option<Issue>,
    page_info: Option<String>,
    cited_by_count: Option<u64>,
    pub_type_list: Option<List<String>>,
    comment_correction_list: Option<List<Notice>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Author {
    first_name: Option<String>,
    last_name: Option<String>,
    collective_name: Option<String>,
}

#[derive(Deserialize)]
struct Issue {
    journal: Option<Journal>,
    volume: Option<String>,
    issue: Option<String>,
}

#[derive(Deserialize)]
struct Journal {
    title: Option<String>,
}

#[derive(Deserialize)]
struct Notice {
    #[serde(default, rename = "type")]
    kind: String,
}

fn read(reply: &Reply) -> Result<Vec<Work>, Failure> {
    match reply.json()? {
        Answer { err_msg: Some(why), .. } => {
            Err(Failure::new(ErrorCode::NonRetryableProviderError, format!("refused the search: {why}")))
        }
        Answer { result_list: Some(list), .. } => Ok(list.items),
        Answer { .. } => Err(Failure::malformed("it has no list of results")),
    }
}

impl Work {
    fn into_paper(self) -> Paper {
        let name = |Author { first_name, last_name, collective_name }| {
            [first_name, last_name, collective_name].into_iter().flatten().collect::<Vec<_>>().join(" ")
        };
        let mut labels = items(self.pub_type_list).chain(items(self.comment_correction_list).map(|notice| notice.kind));
        Paper {
            doi: self.doi,
            pmid: self.pmid,
            title: markup::text(&self.title.unwrap_or_default()),
            authors: items(self.author_list).map(name).collect(),
            published: self.first_publication_date.or(self.pub_year),
            volume: self.journal_info.as_ref().and_then(|info| info.volume.clone()),
            issue: self.journal_info.as_ref().and_then(|info| info.issue.clone()),
            pages: self.page_info,
            venue: self.journal_info.and_then(|issue| issue.journal?.title),
            abstract_text: self.abstract_text.as_deref().map(markup::text),
            full_text: Vec::from_iter(self.pmcid.as_deref().and_then(identifiers::pubmed_central_link)),
            cited_by: self.cited_by_count,
            is_preprint: self.source.as_deref() == Some("PPR"),
            is_retracted: labels
                .any(|label| matches!(&*label.to_lowercase(), "retracted publication" | "retraction in")),
            ..Paper::default()
        }
    }
}
