//! Choosing and combining providers, and the quirks of each.

use researchx_core::ErrorCode;
use researchx_sources::{Search, SearchSettings, Searched};
use researchx_testkit::web::{DUCKDUCKGO, FakeWeb, Fault, SEARXNG, WIKIPEDIA};

use crate::{assert_says, config};

const ENGINES_BLOCKED: &str = r#"{"results": [], "unresponsive_engines": [["google", "Suspended: CAPTCHA"]]}"#;

fn herons() -> FakeWeb {
    let web = FakeWeb::start();
    web.page("/birds", "Wading birds", &["The grey heron is one."]);
    web.page("/wiki/Heron", "Heron", &["It wades."]);
    web
}

fn listing(web: &FakeWeb, names: &[&str]) -> Search {
    let providers = Some(names.iter().map(ToString::to_string).collect());
    Search::new(&SearchSettings { providers, ..config(web).search }).expect("known providers")
}

fn keyless(web: &FakeWeb) -> Search {
    Search::new(&SearchSettings { providers: None, searxng: <_>::default(), ..config(web).search }).expect("defaults")
}

fn urls(searched: &Searched) -> Vec<&str> {
    searched.hits.iter().map(|hit| hit.url.as_str()).collect()
}

#[tokio::test]
async fn without_a_list_a_configured_searxng_is_the_one_provider() {
    let web = herons();
    let search = Search::new(&SearchSettings { providers: None, ..config(&web).search }).unwrap();
    assert_eq!(search.search("heron").await.unwrap().providers, ["searxng"]);
    assert_eq!(web.requests().len(), 1);
}

#[tokio::test]
async fn with_no_settings_the_keyless_providers_are_fused() {
    let web = herons();
    let searched = keyless(&web).search("grey heron").await.unwrap();
    assert_eq!(searched.providers, ["duckduckgo", "wikipedia"]);
    assert_eq!(urls(&searched), [web.url("/wiki/Heron"), web.url("/birds")]);
}

#[tokio::test]
async fn a_bot_check_leaves_duckduckgo_alone_while_wikipedia_answers() {
    for status in [200, 202] {
        let web = herons();
        web.fault(DUCKDUCKGO, Fault::reply(status, &[], r#"<form id="challenge-form"></form>"#));
        let search = keyless(&web);
        for _ in 0..2 {
            let searched = search.search("heron").await.unwrap();
            assert_eq!(urls(&searched), [web.url("/wiki/Heron")]);
            assert_says(&searched.failures[0].message, "bot check");
        }
        assert_eq!(web.hits(DUCKDUCKGO), 1);
    }
}

#[tokio::test]
async fn listed_providers_are_asked_in_order_until_one_has_hits() {
    let web = herons();
    let search = listing(&web, &["searxng", "wikipedia", "duckduckgo"]);
    assert_eq!(search.search("heron").await.unwrap().providers, ["searxng"]);
    assert_eq!(web.requests().len(), 1);

    web.fault(SEARXNG, Fault::Body(ENGINES_BLOCKED.to_owned()));
    let searched = search.search("birds").await.unwrap();
    assert_eq!(urls(&searched), [web.url("/birds")]);
    assert_eq!(searched.providers, ["wikipedia", "duckduckgo"]);
    assert_says(&searched.failures[0].message, "blocked or down (google: Suspended: CAPTCHA)");
}

#[tokio::test]
async fn no_hits_is_an_answer_only_if_every_provider_looked() {
    let web = herons();
    let search = listing(&web, &["wikipedia", "searxng"]);
    assert!(search.search("zebra").await.unwrap().hits.is_empty());
    web.fault(SEARXNG, Fault::Body(ENGINES_BLOCKED.to_owned()));
    let error = search.search("zebra").await.unwrap_err();
    assert_eq!(error.code, ErrorCode::ProviderUnavailable);
    assert!(error.message.starts_with("searxng") && error.message.ends_with("wikipedia found nothing"), "{error}");
}

#[tokio::test]
async fn an_empty_list_turns_search_off() {
    let error = listing(&herons(), &[]).search("heron").await.unwrap_err();
    assert_eq!(error.code, ErrorCode::FeatureDisabled);
    assert_says(&error.hint, "search.providers");
}

#[test]
fn mistaken_settings_are_refused_with_their_remedy() {
    let parse = |text| toml::from_str::<SearchSettings>(text);
    let refusal = |text| Search::new(&parse(text).unwrap()).unwrap_err();
    assert_says(&refusal(r#"providers = ["searx"]"#).hint, "searxng, duckduckgo, wikipedia");
    assert_says(&refusal(r#"providers = ["searxng"]"#).message, "search.searxng.url");
    assert_says(parse(r#"searxng.url = "localhost:8888""#).unwrap_err().message(), "must start with http://");
    assert_says(parse(r#"searxng.uri = "http://localhost""#).unwrap_err().message(), "unknown field");
}

#[test]
fn printed_settings_hold_no_credentials() {
    let settings: SearchSettings = toml::from_str(r#"searxng.url = "https://me:pw@searx.example/a?key=pw""#).unwrap();
    for printed in [format!("{settings:?}"), toml::to_string(&settings).unwrap()] {
        assert!(printed.contains("https://searx.example/a") && !printed.contains("pw"), "{printed}");
    }
}

#[tokio::test]
async fn searxng_without_json_names_the_setting_at_once() {
    let web = herons();
    web.fault(SEARXNG, Fault::Status(403));
    let error = listing(&web, &["searxng"]).search("heron").await.unwrap_err();
    assert_says(&error.message, "search.formats");
    assert_eq!(web.requests().len(), 1);
}

#[tokio::test]
async fn searxng_results_may_be_incomplete_repeated_or_not_of_the_web() {
    let web = herons();
    let reply = r#"{"results": [{"title": "No URL"}, {"url": "magnet:?xt=1"}, {"url": null},
        {"url": "https://a.example/?utm_source=x", "title": null}, {"url": "https://a.example/#again"}],
        "unresponsive_engines": [["bing", "timeout"]]}"#;
    web.fault(SEARXNG, Fault::Body(reply.to_owned()));
    assert_eq!(urls(&listing(&web, &["searxng"]).search("heron").await.unwrap()), ["https://a.example/"]);
}

#[tokio::test]
async fn wikipedia_titles_become_addresses() {
    let web = herons();
    let reply = r#"{"query": {"search": [{"title": "AC/DC"}, {"title": "100% Wolf? (Æ)"}, {"ns": 0}]}}"#;
    web.fault(WIKIPEDIA, Fault::Body(reply.to_owned()));
    let searched = listing(&web, &["wikipedia"]).search("band").await.unwrap();
    assert_eq!(urls(&searched), [web.url("/wiki/AC/DC"), web.url("/wiki/100%25_Wolf%3F_(%C3%86)")]);
}

#[tokio::test]
async fn wikipedia_errors_under_status_200_are_errors() {
    let web = herons();
    let refusal = |code| Fault::Body(format!(r#"{{"error": {{"code": "{code}", "info": "No."}}}}"#));
    let search = listing(&web, &["wikipedia"]);
    web.fault(WIKIPEDIA, refusal("cirrussearch-too-busy-error").times(1));
    assert_eq!(search.search("heron").await.unwrap().hits.len(), 1);
    web.fault(WIKIPEDIA, refusal("search-text-disabled"));
    assert_says(&search.search("heron").await.unwrap_err().message, "search-text-disabled");
}

#[tokio::test]
async fn wikipedia_allows_more_to_those_who_give_a_contact() {
    let web = herons();
    let mut settings = SearchSettings { providers: Some(vec!["wikipedia".to_owned()]), ..config(&web).search };
    let eleventh = async |settings: &SearchSettings| {
        let search = Search::new(settings).unwrap();
        for _ in 0..10 {
            search.clone().search("heron").await.unwrap();
        }
        search.search("heron").await
    };
    assert_says(&eleventh(&settings).await.unwrap_err().hint, "search.contact");
    settings.contact = Some("me@example.org".to_owned());
    assert!(eleventh(&settings).await.is_ok());
    assert_says(web.requests().last().unwrap().header("user-agent").unwrap(), "(me@example.org)");
}
