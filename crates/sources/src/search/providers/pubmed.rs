//! PubMed, the index of medicine and the life sciences, through NCBI's E-utilities: one request for ids, one for records.

use std::sync::Arc;

use async_trait::async_trait;
use reqwest::Client;
use researchx_core::{ErrorCode, Result, SourceClass};
use serde::Deserialize;

use super::{Offer, manners};
use crate::client::PRODUCT;
use crate::key::{Carrier, Key, Keys};
use crate::search::xml::{self, Element, Walk};
use crate::search::{Batch, Paper, Query, SearchProvider, SearchSettings, dates, words};
use crate::service::{Failure, Manners, Reply, Service};
use crate::{Endpoint, identifiers};

pub(super) const OFFER: Offer = Offer { name: "pubmed", class: SourceClass::Scholarly, key: Some(&KEY), build };

const KEY: Key = Key {
    secret: "NCBI_API_KEY",
    carrier: Carrier::Parameter("api_key"),
    is_required: false,
    issuer: "account.ncbi.nlm.nih.gov",
};

const MAX_QUERY_CHARS: usize = 300;
const MAX_KEYWORDS: usize = 8;
/// A record comes with its whole bibliography.
const MAX_PAGE_SIZE: usize = 50;
/// ISO 639-1 codes, each followed by PubMed's name for the language.
const LANGUAGES: &str = "cs czech da danish de german en english es spanish fr french hu hungarian it italian \
                         ja japanese ko korean nl dutch no norwegian pl polish pt portuguese ru russian sv swedish \
                         tr turkish zh chinese";
const RETRACTED_PUBLICATION: &str = "D016441";
const PREPRINT: &str = "D000076942";

const ANONYMOUS: Manners = Manners {
    when_limited: "Wait a minute. With a key in NCBI_API_KEY, PubMed allows 10 requests a second.",
    ..manners(2, 3, 1)
};
const SIGNED_IN: Manners = manners(4, 10, 1);

#[derive(Debug)]
struct PubMed {
    service: Service,
    resolver: Endpoint,
}

fn build(settings: &SearchSettings, keys: &Keys) -> Result<Arc<dyn SearchProvider>> {
    Ok(Arc::new(PubMed { service: ncbi(settings, keys), resolver: settings.doi_resolver.clone() }))
}

/// NCBI's E-utilities, which serve both PubMed and PubMed Central.
pub(crate) fn ncbi(settings: &SearchSettings, keys: &Keys) -> Service {
    let (endpoint, contact) = (settings.pubmed.url.clone(), settings.contact.as_deref());
    let manners = if KEY.is_among(keys) { SIGNED_IN } else { ANONYMOUS };
    Service::new(OFFER.name, "search.pubmed.url", endpoint, contact, manners).keyed(&KEY, keys)
}

#[async_trait]
impl SearchProvider for PubMed {
    fn name(&self) -> &'static str {
        OFFER.name
    }

    fn endpoint(&self) -> String {
        self.service.endpoint().to_string()
    }

    fn demands_every_word(&self) -> bool {
        true
    }

    async fn page(&self, query: &Query, number: usize) -> Result<Batch> {
        let (size, mut terms) =
            (query.limit.min(MAX_PAGE_SIZE), words::keywords(&query.text, MAX_QUERY_CHARS, MAX_KEYWORDS)?);
        terms.extend(query.filters.language_code().and_then(|code| {
            Some(format!("AND {}[la]", LANGUAGES.split(' ').skip_while(|word| *word != code).nth(1)?))
        }));
        let mut params = vec![
            ("term", terms.join(" ")),
            ("retmode", "json".into()),
            ("sort", "relevance".into()),
            ("retstart", (number * size).to_string()),
            ("retmax", size.to_string()),
        ];
        if let Some((from, to)) = query.filters.window() {
            let [from, to] = [from, to].map(|date| date.strftime("%Y/%m/%d").to_string());
            params.extend([("datetype", "pdat".into()), ("mindate", from), ("maxdate", to)]);
        }
        let (ids, total) = self.ask("esearch.fcgi", &params, read_ids).await?;
        if ids.is_empty() {
            return Ok(Batch::default());
        }
        let mut papers =
            self.ask("efetch.fcgi", &[("id", ids.join(",")), ("retmode", "xml".into())], read_records).await?;
        papers.sort_by_key(|paper| ids.iter().position(|id| Some(id) == paper.pmid.as_ref()));
        let hits = papers.into_iter().filter_map(|paper| paper.into_hit(&self.resolver));
        Ok(Batch { hits: hits.collect(), has_more: (number + 1) * size < total })
    }
}

impl PubMed {
    async fn ask<T>(
        &self,
        utility: &str,
        params: &[(&str, String)],
        read: fn(&Reply) -> Result<T, Failure>,
    ) -> Result<T> {
        let utility = self.service.endpoint().join(utility);
        let request = |client: &Client| {
            client.get(utility.url().clone()).query(&[("db", "pubmed"), ("tool", PRODUCT)]).query(params)
        };
        let checked =
            |reply: &Reply| if reply.refuses_with(&["API key invalid"]) { Err(reply.bad_key()) } else { read(reply) };
        self.service.call(request, checked).await
    }
}

#[derive(Deserialize)]
struct Answer {
    esearchresult: Found,
}

#[derive(Deserialize)]
struct Found {
    count: Option<String>,
    idlist: Option<Vec<String>>,
    /// Errors arrive under status 200.
    #[serde(rename = "ERROR")]
    error: Option<String>,
}

/// One page of PMIDs, and how many there are in all.
fn read_ids(reply: &Reply) -> Result<(Vec<String>, usize), Failure> {
    let found = reply.json::<Answer>()?.esearchresult;
    if let Some(error) = found.error {
        return Err(Failure::transient(format!("could not run the search: {error}")));
    }
    let ids = found.idlist.ok_or_else(|| Failure::malformed("it has no list of ids"))?;
    let total = found.count.and_then(|count| count.parse().ok()).unwrap_or(0);
    Ok((ids.into_iter().filter(|id| identifiers::is_pmid(id)).take(MAX_PAGE_SIZE).collect(), total))
}

fn read_records(reply: &Reply) -> Result<Vec<Paper>, Failure> {
    reply.check()?;
    let text = String::from_utf8_lossy(&reply.body);
    let tree = xml::parse(&text).map_err(|why| Failure::malformed(&why))?;
    let set = tree.root_element();
    if let Some(error) = set.text_at("ERROR") {
        return Err(Failure::new(ErrorCode::ProviderUnavailable, format!("could not send the records: {error}")));
    }
    let papers: Vec<_> = set.children().filter_map(|record| article(record).or_else(|| chapter(record))).collect();
    if papers.is_empty() {
        return Err(Failure::malformed("it has no record for the ids that it found"));
    }
    Ok(papers)
}

/// Paths are given in full, since the works that a record cites have ids under the same names.
fn article(record: Element<'_>) -> Option<Paper> {
    let (citation, article) = (record.first("MedlineCitation")?, record.first("MedlineCitation/Article")?);
    let id = |kind| marked(record, "PubmedData/ArticleIdList/ArticleId", "IdType", kind);
    let is = |kind| marked(article, "PublicationTypeList/PublicationType", "UI", kind).is_some();
    let notice = marked(citation, "CommentsCorrectionsList/CommentsCorrections", "RefType", "RetractionIn");
    Some(Paper {
        doi: id("doi").or_else(|| marked(article, "ELocationID", "EIdType", "doi")),
        pmid: citation.text_at("PMID"),
        title: article.text_at("ArticleTitle").or_else(|| article.text_at("VernacularTitle")).unwrap_or_default(),
        published: article.first("Journal/JournalIssue/PubDate").and_then(date),
        venue: article.text_at("Journal/Title"),
        volume: article.text_at("Journal/JournalIssue/Volume"),
        issue: article.text_at("Journal/JournalIssue/Issue"),
        pages: article.text_at("Pagination/MedlinePgn"),
        full_text: Vec::from_iter(id("pmc").as_deref().and_then(identifiers::pubmed_central_link)),
        is_preprint: is(PREPRINT),
        is_retracted: is(RETRACTED_PUBLICATION) || notice.is_some(),
        ..described(article)
    })
}

/// A book, or a chapter of one.
fn chapter(record: Element<'_>) -> Option<Paper> {
    let document = record.first("BookDocument")?;
    let book = document.text_at("Book/BookTitle");
    Some(Paper {
        doi: marked(document, "ArticleIdList/ArticleId", "IdType", "doi"),
        pmid: document.text_at("PMID"),
        title: document.text_at("ArticleTitle").or(book.clone()).unwrap_or_default(),
        published: document.first("Book/PubDate").and_then(date),
        venue: book,
        ..described(document)
    })
}

/// The authors and the abstract, which both kinds of record give alike.
fn described(work: Element<'_>) -> Paper {
    let name = |author: Element<'_>| {
        let parts = ["ForeName", "LastName", "CollectiveName"].into_iter().filter_map(|part| author.text_at(part));
        parts.collect::<Vec<_>>().join(" ")
    };
    let section = |part: Element<'_>| {
        part.attribute("Label").map_or_else(|| part.whole_text(), |label| format!("{label}: {}", part.whole_text()))
    };
    let sections: Vec<_> = work.all("Abstract/AbstractText").into_iter().map(section).collect();
    Paper {
        authors: work.all("AuthorList/Author").into_iter().map(name).collect(),
        abstract_text: Some(sections.join("\n\n")),
        ..Paper::default()
    }
}

/// The text of the first element at `path` whose `attribute` has this `value`.
fn marked(parent: Element<'_>, path: &str, attribute: &str, value: &str) -> Option<String> {
    parent.all(path).into_iter().find(|element| element.attribute(attribute) == Some(value)).map(Walk::whole_text)
}

/// The month may be a name or a number, and the whole date may be prose such as "1998 Dec-1999 Jan".
fn date(parts: Element<'_>) -> Option<String> {
    const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
    let text = parts.text_at("Year").or_else(|| parts.text_at("MedlineDate"))?;
    let year = text.split(|c: char| !c.is_ascii_digit()).find(|digits| digits.len() == 4)?.parse().ok();
    let named = |month: &str| MONTHS.into_iter().zip(1..).find(|(name, _)| *name == month).map(|(_, number)| number);
    let month = parts.text_at("Month").and_then(|month| named(&month).or(month.parse().ok()));
    dates::from_parts([year, month, parts.text_at("Day").and_then(|day| day.parse().ok())])
}
