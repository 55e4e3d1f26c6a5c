//! The searches of OpenAlex, arXiv, PubMed and Crossref over the fake web's papers, in the shape of their real replies.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::ranking::{Found, found};
use super::{ARXIV, CROSSREF, FakePaper, KEY, OPENALEX, PUBMED, Request, World, escaped, json};

/// The answer to `request`, if it is for one of them.
pub(super) fn answer(world: &World, request: &Request) -> Option<Response> {
    let has_bad_key = request.param("api_key").is_some_and(|key| key != KEY);
    if let Some(route) = request.under(OPENALEX) {
        if has_bad_key {
            return Some(json(401, json!({ "error": "Invalid or missing API key", "message": "API key not found" })));
        }
        return if route == "/works" { openalex(world, request) } else { openalex_id(world, request, route) };
    }
    match request.under(PUBMED) {
        Some(_) if has_bad_key => Some(json(
            400,
            json!({ "error": "API key invalid", "api-key": request.param("api_key"), "type": "invalid" }),
        )),
        Some("/esearch.fcgi") => pubmed_ids(world, request),
        Some("/efetch.fcgi") => pubmed_records(world, request),
        _ if request.path == ARXIV => arxiv(world, request),
        _ if request.under(CROSSREF) == Some("/works") => crossref(world, request),
        _ => None,
    }
}

impl World {
    fn openalex_id(&self, paper: &FakePaper) -> String {
        format!("W{}", 100 + self.papers.iter().take_while(|other| other.doi != paper.doi).count())
    }

    fn citing(&self, paper: &FakePaper) -> Vec<&FakePaper> {
        self.papers.iter().filter(|other| other.references.contains(&paper.doi)).collect()
    }

    fn is_retracted(&self, paper: &FakePaper) -> bool {
        self.retracted.contains(&paper.doi)
    }
}

fn openalex(world: &World, request: &Request) -> Option<Response> {
    let size = request.number("per_page").unwrap_or(25);
    let skip = (request.number("page").unwrap_or(1) - 1) * size;
    let linked = |relation: &str| {
        let id = request.param("filter")?.split(',').find_map(|condition| condition.strip_prefix(relation))?;
        world.papers.iter().find(|paper| world.openalex_id(paper) == id)
    };
    let found = match request.searched() {
        Some(query) if query.contains(['?', '*']) || size > 100 => {
            return Some(json(400, json!({ "error": "Invalid query parameters error.", "message": "Refused." })));
        }
        Some(query) => found(&world.papers, query, skip, size),
        None => {
            let cited =
                |paper: &FakePaper| world.papers.iter().filter(|one| paper.references.contains(&one.doi)).collect();
            let mut papers = linked("cites:").map(|paper| world.citing(paper)).or(linked("cited_by:").map(cited))?;
            papers.sort_by_key(|paper| Reverse(world.citing(paper).len()));
            Found::among(papers, skip, size)
        }
    };
    let results = found.map(|paper| openalex_work(world, paper));
    Some(json(200, json!({ "meta": { "count": found.total, "per_page": size }, "results": results })))
}

/// A look-up of a work's id alone. The registry answers all other look-ups.
fn openalex_id(world: &World, request: &Request, route: &str) -> Option<Response> {
    let name = route.strip_prefix("/works/").filter(|_| request.param("select") == Some("id"))?;
    let is_named = |paper: &&FakePaper| {
        name.strip_prefix("doi:") == Some(&paper.doi)
            || paper.pmid.as_ref().is_some_and(|id| name == format!("pmid:{id}"))
    };
    Some(match world.papers.iter().find(is_named) {
        Some(paper) => json(200, json!({ "id": format!("https://openalex.org/{}", world.openalex_id(paper)) })),
        None => json(404, json!({ "error": "Not Found" })),
    })
}

fn openalex_work(world: &World, paper: &FakePaper) -> Value {
    let mut index = BTreeMap::<_, Vec<_>>::new();
    for (place, word) in paper.summary.split_whitespace().enumerate() {
        index.entry(word).or_default().push(place);
    }
    let journal = json!({ "display_name": paper.venue, "type": "journal" });
    let primary = json!({ "is_oa": false, "landing_page_url": paper.link, "pdf_url": null, "source": journal });
    let open = paper.open_copy.as_ref().map(|url| {
        let page = paper.arxiv.as_ref().map(|id| format!("http://arxiv.org/abs/{id}"));
        json!({ "is_oa": true, "landing_page_url": page, "pdf_url": url, "version": "submittedVersion", "source": null })
    });
    let authors = paper.authors.iter().map(|name| json!({ "author": { "display_name": name } }));
    json!({
        "id": format!("https://openalex.org/{}", world.openalex_id(paper)),
        "doi": format!("https://doi.org/{}", paper.doi),
        "ids": { "pmid": paper.pmid.as_ref().map(|id| format!("https://pubmed.ncbi.nlm.nih.gov/{id}")) },
        "title": paper.title,
        "type": if paper.is_preprint { "preprint" } else { "article" },
        "publication_date": paper.published,
        "authorships": Vec::from_iter(authors),
        "primary_location": primary,
        "locations": Vec::from_iter([primary.clone()].into_iter().chain(open)),
        "abstract_inverted_index": (!index.is_empty()).then_some(index),
        "cited_by_count": world.citing(paper).len(),
        "is_retracted": world.is_retracted(paper),
    })
}

/// As most real entries do, these lack the DOI of the published version.
fn arxiv(world: &World, request: &Request) -> Option<Response> {
    let terms: Vec<_> = request.searched()?.split(" AND ").filter_map(|term| term.strip_prefix("all:")).collect();
    let (skip, size) = (request.number("start").unwrap_or(0), request.number("max_results").unwrap_or(10));
    let found = found(world.papers.iter().filter(|paper| paper.arxiv.is_some()), &terms.join(" "), skip, size);
    let entries = found.map(|paper| {
        let authors: String =
            paper.authors.iter().map(|name| format!("<author><name>{name}</name></author>")).collect();
        format!(
            r#"<entry><id>http://arxiv.org/abs/{id}v2</id><title>{}</title><summary>  {}
            </summary><published>{}T18:00:00Z</published>{authors}
            <link href="https://arxiv.org/abs/{id}v2" rel="alternate" type="text/html"/>
            <link href="{}" rel="related" type="application/pdf" title="pdf"/></entry>"#,
            escaped(&paper.title).replacen(' ', "\n  ", 1),
            escaped(&paper.summary),
            paper.published,
            paper.open_copy.as_deref().unwrap_or_default(),
            id = paper.arxiv.as_deref().unwrap_or_default(),
        )
    });
    Some(xml(format!(
        r#"<feed xmlns="http://www.w3.org/2005/Atom" xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/">
        <title>arXiv Query</title><opensearch:totalResults>{}</opensearch:totalResults>{}</feed>"#,
        found.total,
        entries.concat(),
    )))
}

/// All its numbers are strings.
fn pubmed_ids(world: &World, request: &Request) -> Option<Response> {
    let (skip, size) = (request.number("retstart").unwrap_or(0), request.number("retmax").unwrap_or(20));
    let found = found(world.papers.iter().filter(|paper| paper.pmid.is_some()), request.searched()?, skip, size);
    let result = json!({ "count": found.total.to_string(), "idlist": found.map(|paper| paper.pmid.clone()) });
    Some(json(200, json!({ "header": { "type": "esearch", "version": "0.3" }, "esearchresult": result })))
}

/// Records do not come in the order asked for, and each ends in a reference with identifiers of its own.
fn pubmed_records(world: &World, request: &Request) -> Option<Response> {
    let ids: Vec<_> = request.param("id")?.split(',').collect();
    let record = |paper: &FakePaper| {
        let pmid = paper.pmid.as_deref().filter(|pmid| ids.contains(pmid))?;
        let author = |name: &String| {
            let (given, family) = name.rsplit_once(' ').unwrap_or(("", name));
            format!("<Author><LastName>{family}</LastName><ForeName>{given}</ForeName></Author>")
        };
        let [year, month, day] = paper.published.split('-').collect::<Vec<_>>().try_into().ok()?;
        let month = "JanFebMarAprMayJunJulAugSepOctNovDec".get((month.parse::<usize>().ok()? - 1) * 3..)?.get(..3)?;
        let kind = if world.is_retracted(paper) { "D016441" } else { "D016428" };
        Some(format!(
            r#"<PubmedArticle><MedlineCitation><PMID Version="1">{pmid}</PMID><Article><Journal><JournalIssue>
            <PubDate><Year>{year}</Year><Month>{month}</Month><Day>{day}</Day></PubDate></JournalIssue>
            <Title>{}</Title></Journal><ArticleTitle>{}</ArticleTitle>
            <Abstract><AbstractText>{}</AbstractText></Abstract><AuthorList>{}</AuthorList>
            <PublicationTypeList><PublicationType UI="{kind}"/></PublicationTypeList></Article></MedlineCitation>
            <PubmedData><ArticleIdList><ArticleId IdType="doi">{}</ArticleId></ArticleIdList><ReferenceList><Reference>
            <ArticleIdList><ArticleId IdType="doi">10.9999/cited</ArticleId><ArticleId IdType="pmc">PMC1</ArticleId>
            </ArticleIdList></Reference></ReferenceList></PubmedData></PubmedArticle>"#,
            paper.venue,
            escaped(&paper.title),
            escaped(&paper.summary),
            paper.authors.iter().map(author).collect::<String>(),
            paper.doi,
        ))
    };
    let records: String = world.papers.iter().rev().filter_map(record).collect();
    Some(xml(format!("<!DOCTYPE PubmedArticleSet>\n<PubmedArticleSet>{records}</PubmedArticleSet>")))
}

fn crossref(world: &World, request: &Request) -> Option<Response> {
    let (skip, size) = (request.number("offset").unwrap_or(0), request.number("rows").unwrap_or(20));
    let found = found(&world.papers, request.searched()?, skip, size);
    let items = found.map(|paper| {
        let author = |name: &String| {
            let (given, family) = name.rsplit_once(' ').unwrap_or(("", name));
            json!({ "given": given, "family": family })
        };
        let date: Vec<u32> = paper.published.split('-').filter_map(|part| part.parse().ok()).collect();
        let notices = Vec::from_iter(world.is_retracted(paper).then(|| json!({ "type": "retraction" })));
        json!({
            "DOI": paper.doi,
            "type": if paper.is_preprint { "posted-content" } else { "journal-article" },
            "title": [paper.title],
            "container-title": [paper.venue],
            "author": Vec::from_iter(paper.authors.iter().map(author)),
            "issued": { "date-parts": [date] },
            "abstract": format!("<jats:title>Abstract</jats:title><jats:p>{}</jats:p>", escaped(&paper.summary)),
            "is-referenced-by-count": world.citing(paper).len(),
            "updated-by": notices,
        })
    });
    let message = json!({ "total-results": found.total, "items": items });
    Some(json(200, json!({ "status": "ok", "message-type": "work-list", "message": message })))
}

fn xml(body: String) -> Response {
    ([(header::CONTENT_TYPE, "text/xml")], format!("<?xml version=\"1.0\"?>\n{body}")).into_response()
}
