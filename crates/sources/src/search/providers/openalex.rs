//! OpenAlex, an open index of papers in every field, with their open copies and their citations.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use reqwest::{Client, StatusCode};
use researchx_core::{Result, SourceClass};
use serde::Deserialize;

use super::{Offer, manners};
use crate::key::{Carrier, Key, Keys};
use crate::search::{Batch, CitationIndex, Direction, Filters, Paper, Query, SearchProvider, SearchSettings};
use crate::search::{markup, words};
use crate::service::{Failure, Manners, Reply, Service};
use crate::{Endpoint, identifiers};

pub(super) const OFFER: Offer = Offer { name: "openalex", class: SourceClass::Scholarly, key: Some(&KEY), build };

const KEY: Key = Key {
    secret: "OPENALEX_API_KEY",
    carrier: Carrier::Parameter("api_key"),
    is_required: false,
    issuer: "openalex.org",
};

const MAX_QUERY_CHARS: usize = 400;
/// Half of what it allows, so that a page of papers with long lists of authors still fits in a reply.
const MAX_PAGE_SIZE: usize = 50;
const SEARCH_PRICE_USD: f64 = 0.001;
const FIELDS: &str = "id,doi,ids,title,type,publication_date,publication_year,authorships,primary_location,locations,\
                      abstract_inverted_index,cited_by_count,is_retracted,biblio";

const REST_WHEN_BUSY: Duration = Duration::from_secs(30);

const MANNERS: Manners = manners(4, 10, 1);

#[derive(Debug)]
struct OpenAlex {
    service: Service,
    resolver: Endpoint,
}

fn build(settings: &SearchSettings, keys: &Keys) -> Result<Arc<dyn SearchProvider>> {
    let (endpoint, contact) = (settings.openalex.url.clone(), settings.contact.as_deref());
    let service = Service::new(OFFER.name, "search.openalex.url", endpoint, contact, MANNERS).keyed(&KEY, keys);
    Ok(Arc::new(OpenAlex { service, resolver: settings.doi_resolver.clone() }))
}

#[async_trait]
impl SearchProvider for OpenAlex {
    fn name(&self) -> &'static str {
        OFFER.name
    }

    fn endpoint(&self) -> String {
        self.service.endpoint().to_string()
    }

    async fn page(&self, query: &Query, number: usize) -> Result<Batch> {
        // It takes a question mark for a wildcard, and refuses it.
        let text = words::plain(&query.text.replace('?', " "), MAX_QUERY_CHARS)?;
        self.list(("search", &text), conditions(&query.filters), query.limit, number).await
    }

    fn citations(&self) -> Option<&dyn CitationIndex> {
        Some(self)
    }
}

#[async_trait]
impl CitationIndex for OpenAlex {
    async fn identify(&self, paper: &Paper) -> Result<Option<String>> {
        if let Some(id) = paper.openalex.as_deref().and_then(identifiers::openalex) {
            return Ok(Some(id));
        }
        let names = [
            paper.doi.as_deref().and_then(identifiers::doi).map(|doi| format!("doi:{doi}")),
            paper.pmid.as_deref().and_then(identifiers::pmid).map(|pmid| format!("pmid:{pmid}")),
            paper.arxiv.as_deref().and_then(identifiers::arxiv).map(|id| format!("doi:{}{id}", identifiers::ARXIV_DOI)),
        ];
        for name in names.into_iter().flatten() {
            let work = self.service.endpoint().join(&format!("works/{name}"));
            let request = |client: &Client| client.get(work.url().clone()).query(&[("select", "id")]);
            if let Some(id) = self.service.call(request, read_id).await? {
                return Ok(Some(id));
            }
        }
        Ok(None)
    }

    async fn linked(&self, id: &str, way: Direction, filters: &Filters, limit: usize, number: usize) -> Result<Batch> {
        let mut conditions = conditions(filters);
        conditions.push(match way {
            Direction::References => format!("cited_by:{id}"),
            Direction::Citations => format!("cites:{id}"),
        });
        self.list(("sort", "cited_by_count:desc"), conditions, limit, number).await
    }
}

impl OpenAlex {
    async fn list(&self, order: (&str, &str), conditions: Vec<String>, limit: usize, number: usize) -> Result<Batch> {
        let size = limit.min(MAX_PAGE_SIZE);
        let (filter, per_page, page) = (conditions.join(","), size.to_string(), (number + 1).to_string());
        let mut params = vec![order, ("select", FIELDS), ("per_page", &per_page), ("page", &page)];
        params.extend((!filter.is_empty()).then_some(("filter", &*filter)));
        let works = self.service.endpoint().join("works");
        let request = |client: &Client| client.get(works.url().clone()).query(&params);
        let answer: Answer = self.service.call(request, |reply| check(reply)?.json()).await?;
        let hits = answer.results.into_iter().filter_map(|work| work.into_paper().into_hit(&self.resolver));
        Ok(Batch { hits: hits.collect(), has_more: (number + 1) * size < answer.meta.count })
    }
}

fn conditions(filters: &Filters) -> Vec<String> {
    let all = [
        filters.recency.from.map(|date| format!("from_publication_date:{date}")),
        filters.recency.to.map(|date| format!("to_publication_date:{date}")),
        filters.language_code().map(|code| format!("language:{code}")),
    ];
    all.into_iter().flatten().collect()
}

fn check(reply: &Reply) -> Result<&Reply, Failure> {
    let credit = reply.header("x-ratelimit-remaining-usd").and_then(|left| left.parse::<f64>().ok());
    match reply.status.as_u16() {
        429 if credit.is_some_and(|left| left < SEARCH_PRICE_USD) || reply.refuses_with(&["budget", "credits"]) => {
            Err(reply
                .out_of_quota()
                .hint("It is renewed at midnight UTC. A free key in OPENALEX_API_KEY raises the daily allowance."))
        }
        // Under load it turns away the searches of those who have no key.
        503 if reply.mentions(&["anonymous", "api key", "api_key"]) => Err(reply
            .throttled(REST_WHEN_BUSY)
            .hint("Get a free key from openalex.org, and store it with `researchx secrets set OPENALEX_API_KEY`.")),
        403 if !reply.refuses_with(&["invalid"]) => Err(Failure::rate_limited(
            "answered HTTP 403, as it does to requests that come too fast",
            reply.retry_after(),
        )),
        _ => Ok(reply),
    }
}

fn read_id(reply: &Reply) -> Result<Option<String>, Failure> {
    if reply.status == StatusCode::NOT_FOUND {
        return Ok(None);
    }
    let id = check(reply)?.json::<Work>()?.id.as_deref().and_then(identifiers::openalex);
    id.map(Some).ok_or_else(|| Failure::malformed("the work has no id"))
}

#[derive(Deserialize)]
struct Answer {
    #[serde(default)]
    meta: Meta,
    results: Vec<Work>,
}

#[derive(Default, Deserialize)]
struct Meta {
    count: usize,
}

#[derive(Deserialize)]
struct Work {
    id: Option<String>,
    doi: Option<String>,
    ids: Option<Ids>,
    title: Option<String>,
    #[serde(rename = "type")]
    kind: Option<String>,
    publication_date: Option<String>,
    publication_year: Option<i32>,
    authorships: Option<Vec<Authorship>>,
    primary_location: Option<Location>,
    locations: Option<Vec<Location>>,
    /// The places of each word.
    abstract_inverted_index: Option<BTreeMap<String, Vec<u32>>>,
    cited_by_count: Option<u64>,
    is_retracted: Option<bool>,
    biblio: Option<Biblio>,
}

#[derive(Default, Deserialize)]
struct Biblio {
    volume: Option<String>,
    issue: Option<String>,
    first_page: Option<String>,
    last_page: Option<String>,
}

#[derive(Deserialize)]
struct Ids {
    pmid: Option<String>,
}

#[derive(Deserialize)]
struct Authorship {
    author: Option<Named>,
}

#[derive(Deserialize)]
struct Named {
    display_name: Option<String>,
    #[serde(rename = "type")]
    kind: Option<String>,
}

#[derive(Deserialize)]
struct Location {
    is_oa: Option<bool>,
    landing_page_url: Option<String>,
    pdf_url: Option<String>,
    version: Option<String>,
    source: Option<Named>,
}

impl Work {
    fn into_paper(self) -> Paper {
        let mut places = self.locations.unwrap_or_default();
        places.sort_by_key(|place| match place.version.as_deref() {
            Some("publishedVersion") => 0,
            Some("acceptedVersion") => 1,
            _ => 2,
        });
        let open = || places.iter().filter(|place| place.is_oa == Some(true));
        let authors = self.authorships.into_iter().flatten().filter_map(|entry| entry.author?.display_name);
        let Biblio { volume, issue, first_page, last_page } = self.biblio.unwrap_or_default();
        let last_page = last_page.filter(|last| Some(last) != first_page.as_ref()).map(|last| format!("-{last}"));
        Paper {
            doi: self.doi,
            arxiv: places.iter().find_map(|place| identifiers::arxiv(place.landing_page_url.as_ref()?)),
            pmid: self.ids.and_then(|ids| ids.pmid),
            openalex: self.id,
            title: markup::text(&self.title.unwrap_or_default()),
            authors: authors.collect(),
            published: self.publication_date.or(self.publication_year.map(|year| year.to_string())),
            venue: self.primary_location.and_then(|place| place.source?.display_name),
            volume,
            issue,
            pages: first_page.map(|first| first + &last_page.unwrap_or_default()),
            abstract_text: self.abstract_inverted_index.as_ref().map(in_order),
            full_text: open().filter_map(Location::file).chain(open().filter_map(Location::page)).collect(),
            cited_by: self.cited_by_count,
            is_preprint: self.kind.as_deref() == Some("preprint"),
            is_retracted: self.is_retracted.unwrap_or_default(),
        }
    }
}

impl Location {
    fn file(&self) -> Option<String> {
        let on_arxiv = || identifiers::arxiv(self.landing_page_url.as_ref()?);
        self.pdf_url.clone().or_else(|| Some(format!("https://arxiv.org/pdf/{}", on_arxiv()?)))
    }

    /// The page of an open journal or of PubMed Central holds the paper. That of another repository only describes it.
    fn page(&self) -> Option<String> {
        let is_journal = self.source.as_ref().is_some_and(|source| source.kind.as_deref() == Some("journal"));
        let is_central = |url: &str| url.contains("ncbi.nlm.nih.gov/pmc/") || url.contains("//pmc.ncbi.nlm.nih.gov/");
        self.landing_page_url.clone().filter(|url| is_journal || is_central(url))
    }
}

fn in_order(index: &BTreeMap<String, Vec<u32>>) -> String {
    /// No abstract has a word so long, and one that is repeated must not multiply the size of the reply.
    const MAX_WORD_BYTES: usize = 2000;
    const MAX_WORDS: usize = 5000;
    let words = index.iter().filter(|(word, _)| word.len() <= MAX_WORD_BYTES);
    let placed: BTreeMap<_, _> =
        words.flat_map(|(word, places)| places.iter().map(|at| (*at, word.as_str()))).collect();
    placed.into_values().take(MAX_WORDS).collect::<Vec<_>>().join(" ")
}
