//! Papers: one hit however many providers find them, and the citations between them.

use researchx_core::SourceClass::Scholarly;
use researchx_core::{Metadata, RetractionStatus};
use researchx_sources::Direction::{Citations, References};
use researchx_sources::{Filters, Paper, Query, Registries, SearchSettings, Searched};
use researchx_testkit::web::{ARXIV, CROSSREF, FakePaper, FakeWeb, Fault, OPENALEX, SEARXNG};

use crate::{assert_says, config, keyed, listing, urls};

const INDEXES: [&str; 4] = ["arxiv", "pubmed", "crossref", "openalex"];

/// A survey cites a study and a note, and the study cites the note.
fn literature() -> (FakeWeb, [String; 3]) {
    let web = FakeWeb::start();
    let study = FakePaper::new("10.1234/Study", "Heron counts", "We count herons.").full_text(&["There were 41."]);
    let papers = [
        FakePaper::new("10.1234/survey", "A survey", "Of waders.").cites(&["10.1234/study", "10.1234/note"]),
        study.on_arxiv("2401.00001").on_pubmed("77").cites(&["10.1234/note"]),
        FakePaper::new("10.1234/note", "A note", "On nests.").published("1999-05-01").preprint(),
    ];
    let links = papers.map(|paper| web.paper(paper));
    (web, links)
}

#[tokio::test]
async fn a_paper_found_by_doi_arxiv_id_and_pmid_is_one_hit() {
    let (web, [_, study, _]) = literature();
    web.retract("10.1234/study");
    let searched = listing(&web, &INDEXES).find(&Query::new("heron", Scholarly)).await.unwrap();
    assert_eq!(searched.counts, INDEXES.map(|name| (name.to_owned(), 1)));
    assert_eq!((urls(&searched), searched.duplicates), (vec![&*study], 3));
    let some = |text: &str| Some(text.to_owned());
    let expected = Paper {
        doi: some("10.1234/study"),
        arxiv: some("2401.00001"),
        pmid: some("77"),
        openalex: some("W101"),
        title: "Heron counts".into(),
        authors: vec!["First Author".into(), "Second Writer".into()],
        published: some("2024-01-15"),
        venue: some("Journal of Tests"),
        abstract_text: some("We count herons."),
        full_text: vec![web.url("/open/10.1234/study")],
        cited_by: Some(1),
        is_preprint: false,
        is_retracted: true,
        ..Paper::default()
    };
    assert_eq!(searched.hits[0].paper, Some(expected));
    assert_eq!(serde_json::from_str::<Searched>(&serde_json::to_string(&searched).unwrap()).unwrap(), searched);
}

#[tokio::test]
async fn an_index_that_is_blocked_leaves_the_others_and_the_web_is_the_last_resort() {
    let (web, [_, study, _]) = literature();
    let page = web.page("/egret", "Egret", &[]);
    web.fault(ARXIV, Fault::reply(429, &[], "Rate exceeded."));
    let search = listing(&web, &["searxng", "arxiv", "openalex"]);
    let searched = search.find(&Query::new("heron", Scholarly)).await.unwrap();
    assert_eq!((urls(&searched), web.hits(SEARXNG)), (vec![&*study], 0));
    assert_says(&searched.failures[0].message, "rate is exceeded");
    assert_eq!(urls(&search.find(&Query::new("egret", Scholarly)).await.unwrap()), [page]);
    assert_eq!(web.hits(ARXIV), 1);
}

#[tokio::test]
async fn a_paper_keeps_only_the_addresses_that_the_filters_admit() {
    let (web, [_, study, _]) = literature();
    let search = listing(&web, &["openalex"]);
    let found =
        async |filters| search.find(&Query { filters, ..Query::new("heron", Scholarly) }).await.unwrap().hits.remove(0);
    let closed = found(Filters { deny: vec![web.url("/open")], ..Filters::default() }).await;
    assert_eq!((closed.url, closed.paper.unwrap().full_text), (study, vec![]));
    let open = found(Filters { allow: vec![web.url("/open")], ..Filters::default() }).await;
    assert_eq!(open.url, web.url("/open/10.1234/study"));
}

#[tokio::test]
async fn citations_are_followed_both_ways_from_any_identifier() {
    let (web, [survey, study, note]) = literature();
    let (search, any) = (listing(&web, &["openalex"]), Filters::default());
    let by_doi = Paper { doi: Some("10.1234/survey".into()), ..Paper::default() };
    let references = search.related(&by_doi, References, &any, 10).await.unwrap();
    assert_eq!(urls(&references), [&note, &study]);
    let cited = references.hits[0].paper.as_ref().unwrap();
    assert!(cited.is_preprint);
    assert_eq!(urls(&search.related(cited, Citations, &any, 1).await.unwrap()), [&study]);
    let by_pmid = Paper { doi: Some("10.1234/unknown".into()), pmid: Some("77".into()), ..Paper::default() };
    assert_eq!(urls(&search.related(&by_pmid, Citations, &any, 10).await.unwrap()), [&survey]);
    let recent = Filters { recency: "2020-01-01..".parse().unwrap(), ..any };
    assert_eq!(urls(&search.related(&by_doi, References, &recent, 10).await.unwrap()), [&study]);
}

#[tokio::test]
async fn nothing_is_asked_about_citations_without_openalex_or_an_identifier() {
    let (web, _) = literature();
    let known = Paper { doi: Some("10.1234/survey".into()), ..Paper::default() };
    let garbled = Paper { openalex: Some("W1,cites:W2".into()), ..Paper::default() };
    for (name, paper) in [("crossref", known), ("openalex", garbled)] {
        assert!(listing(&web, &[name]).related(&paper, References, &<_>::default(), 10).await.unwrap().hits.is_empty());
    }
    assert!(web.requests().is_empty());
}

#[tokio::test]
async fn retractions_are_still_looked_up_when_the_budget_for_searches_is_spent() {
    let (web, _) = literature();
    web.retract("10.1234/study");
    web.fault(CROSSREF, Fault::Status(404));
    web.fault(OPENALEX, Fault::reply(429, &[("x-ratelimit-remaining-usd", "0.0004")], "").times(1));
    let search = keyed(&SearchSettings { providers: Some(vec!["openalex".into()]), ..config(&web).search }, "");
    assert_says(&search.find(&Query::new("heron", Scholarly)).await.unwrap_err().message, "out of quota");
    let metadata = Metadata { doi: Some("10.1234/study".into()), ..Metadata::default() };
    assert_eq!(Registries::new(config(&web).liveness).retraction(&metadata).await.status, RetractionStatus::Retracted);
}
