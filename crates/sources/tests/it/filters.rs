//! What each provider is told of the filters. The contract shows that they hold even if it pays no heed.

use jiff::{SignedDuration, Timestamp};
use researchx_core::ErrorCode;
use researchx_sources::{Filters, Query};
use researchx_testkit::web::FakeWeb;
use serde_json::{Value, json};

use crate::{listing, on_web};

/// The last request that `name` sends under `filters` has each of the `expected` fields. Null is for one it must lack.
async fn check(name: &str, filters: &Filters, expected: Value) {
    let web = FakeWeb::start();
    listing(&web, &[name]).find(&Query { filters: filters.clone(), ..on_web("heron") }).await.unwrap();
    let request = web.requests().pop().unwrap();
    let sent = if request.json.is_null() { json!(request.params) } else { request.json };
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&sent[field], value, "{field} of {name}");
    }
}

#[tokio::test]
async fn dates_and_language_are_sent_in_each_providers_spelling() {
    let recency = "2020-02-03..2021-04-05".parse().unwrap();
    let filters = Filters { recency, language: Some("de-AT".into()), ..Filters::default() };
    for (name, expected) in [
        ("searxng", json!({ "language": "de", "time_range": null })),
        ("tavily", json!({ "start_date": "2020-02-03", "end_date": "2021-04-05", "include_domains": null })),
        ("brave", json!({ "freshness": "2020-02-03to2021-04-05", "search_lang": "de" })),
        (
            "exa",
            json!({ "startPublishedDate": "2020-02-03T00:00:00.000Z", "endPublishedDate": "2021-04-05T23:59:59.999Z" }),
        ),
        ("perplexity", json!({ "search_after_date_filter": "02/03/2020", "search_before_date_filter": "04/05/2021" })),
        ("perplexity", json!({ "search_language_filter": ["de"] })),
        ("github", json!({ "q": "heron is:public is:issue created:2020-02-03..2021-04-05" })),
        (
            "openalex",
            json!({ "filter": "from_publication_date:2020-02-03,to_publication_date:2021-04-05,language:de" }),
        ),
        ("arxiv", json!({ "search_query": "all:heron AND submittedDate:[202002030000 TO 202104052359]" })),
        ("pubmed", json!({ "term": "heron AND german[la]", "mindate": "2020/02/03", "maxdate": "2021/04/05" })),
    ] {
        check(name, &filters, expected).await;
    }
}

#[tokio::test]
async fn a_recent_window_becomes_the_period_that_covers_it() {
    let from = (Timestamp::now() - SignedDuration::from_hours(14 * 24)).strftime("%F..").to_string();
    let filters = Filters { recency: from.parse().unwrap(), ..Filters::default() };
    check("searxng", &filters, json!({ "time_range": "month" })).await;
    check("duckduckgo", &filters, json!({ "df": "m" })).await;
}

#[tokio::test]
async fn domains_are_sent_as_lists_or_as_operators() {
    let denying = Filters { deny: vec!["c.example".into()], ..Filters::default() };
    let both = Filters { allow: vec!["a.example".into(), "https://www.b.example/docs".into()], ..denying.clone() };
    for name in ["searxng", "duckduckgo", "brave", "google"] {
        check(name, &both, json!({ "q": "heron site:a.example OR site:b.example" })).await;
    }
    let allowed = ["a.example", "b.example"];
    check("tavily", &both, json!({ "include_domains": allowed, "exclude_domains": ["c.example"] })).await;
    check("exa", &both, json!({ "includeDomains": allowed, "excludeDomains": null })).await;
    check("perplexity", &both, json!({ "search_domain_filter": allowed })).await;
    check("perplexity", &denying, json!({ "search_domain_filter": ["-c.example"] })).await;
}

#[tokio::test]
async fn up_to_five_domains_are_sent_as_operators() {
    let five = "heron site:a.example OR site:b.example OR site:c.example OR site:d.example OR site:e.example";
    for (count, sent) in [(5, five), (6, "heron")] {
        let allow = ('a'..='z').take(count).map(|letter| format!("{letter}.example")).collect();
        let filters = Filters { allow, ..Filters::default() };
        for name in ["searxng", "duckduckgo", "brave", "google"] {
            check(name, &filters, json!({ "q": sent })).await;
        }
    }
}

#[tokio::test]
async fn a_mistaken_filter_is_refused_before_any_request() {
    let (web, mut query) = (FakeWeb::start(), on_web("heron"));
    query.filters.deny.push("a.example, b.example".into());
    assert_eq!(listing(&web, &["searxng"]).find(&query).await.unwrap_err().code, ErrorCode::InvalidInput);
    assert!(web.requests().is_empty());
}
