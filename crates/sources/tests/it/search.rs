//! Choosing and combining providers.

use std::collections::BTreeSet;

use researchx_core::ErrorCode;
use researchx_core::SourceClass::{self, Code, Library, Scholarly, Web};
use researchx_sources::{Query, Search, SearchSettings};
use researchx_testkit::web::{DUCKDUCKGO, FakeWeb, Fault, KEY, SEARXNG, TAVILY, WIKIPEDIA};

use crate::{assert_says, config, keyed, listing, on_web, urls};

const ENGINES_BLOCKED: &str = r#"{"results": [], "unresponsive_engines": [["google", "Suspended: CAPTCHA"]]}"#;

pub(crate) fn herons() -> FakeWeb {
    let web = FakeWeb::start();
    web.page("/birds", "Wading birds", &["The grey heron is one."]);
    web.page("/wiki/Heron", "Heron", &["It wades."]);
    web
}

fn keyless(web: &FakeWeb) -> Search {
    Search::new(&SearchSettings { providers: None, searxng: <_>::default(), ..config(web).search }).expect("defaults")
}

#[tokio::test]
async fn without_a_list_a_configured_searxng_is_the_one_provider() {
    let web = herons();
    let search = Search::new(&SearchSettings { providers: None, ..config(&web).search }).unwrap();
    assert_eq!(search.find(&on_web("heron")).await.unwrap().providers, ["searxng"]);
    assert_eq!(web.requests().len(), 1);
}

#[tokio::test]
async fn with_no_settings_the_keyless_providers_are_fused() {
    let web = herons();
    let searched = keyless(&web).find(&on_web("grey heron")).await.unwrap();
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
            let searched = search.find(&on_web("heron")).await.unwrap();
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
    assert_eq!(search.find(&on_web("heron")).await.unwrap().providers, ["searxng"]);
    assert_eq!(web.requests().len(), 1);

    web.fault(SEARXNG, Fault::Body(ENGINES_BLOCKED.to_owned()));
    let searched = search.find(&on_web("birds")).await.unwrap();
    assert_eq!(urls(&searched), [web.url("/birds")]);
    assert_eq!(searched.providers, ["wikipedia", "duckduckgo"]);
    assert_says(&searched.failures[0].message, "blocked or down (google: Suspended: CAPTCHA)");
}

#[tokio::test]
async fn no_hits_is_an_answer_only_if_every_provider_looked() {
    let web = herons();
    let search = listing(&web, &["wikipedia", "searxng"]);
    assert!(search.find(&on_web("zebra")).await.unwrap().hits.is_empty());
    web.fault(SEARXNG, Fault::Body(ENGINES_BLOCKED.to_owned()));
    let error = search.find(&on_web("zebra")).await.unwrap_err();
    assert_eq!(error.code, ErrorCode::ProviderUnavailable);
    assert!(error.message.starts_with("searxng") && error.message.ends_with("wikipedia found nothing"), "{error}");
}

#[tokio::test]
async fn a_provider_that_demands_every_word_is_asked_again_with_fewer() {
    let (web, text) = (herons(), "Where does the Heron roost during winter storms?");
    let nothing = || Fault::Body(r#"{"query": {"search": []}}"#.to_owned());
    web.fault(DUCKDUCKGO, Fault::Status(202));
    web.fault(WIKIPEDIA, nothing().times(2));
    let search = listing(&web, &["duckduckgo", "wikipedia"]);
    let searched = search.find(&on_web(text)).await.unwrap();
    assert_eq!((urls(&searched), searched.failures.len()), (vec![web.url("/wiki/Heron").as_str()], 1));
    assert_eq!(searched.counts, [("wikipedia".to_owned(), 1)]);
    let sizes: Vec<_> = web.queries().iter().map(|query| query.split(' ').count()).collect();
    assert_eq!(sizes, [8, 8, 3, 2]);

    web.fault(WIKIPEDIA, nothing());
    assert!(search.find(&Query { limit: 100, ..on_web(text) }).await.is_err());
    assert_eq!(web.hits(WIKIPEDIA), 4, "a deep search keeps its words");
}

#[tokio::test]
async fn each_provider_that_fails_gets_one_warning_with_its_cure() {
    let web = herons();
    web.fault(DUCKDUCKGO, Fault::Status(202));
    web.fault(WIKIPEDIA, Fault::reply(429, &[("retry-after", "60")], ""));
    let (search, mut failures) = (listing(&web, &["duckduckgo", "wikipedia"]), Vec::new());
    for _ in 0..3 {
        failures.extend(search.ask(&on_web("heron")).await.unwrap().failures);
    }
    let [first, second] = &researchx_sources::warnings(&failures)[..] else { panic!("not two warnings") };
    assert_says(first, "TAVILY_API_KEY");
    assert_says(second, "config set contact");
    let hint = search.find(&on_web("heron")).await.unwrap_err().hint;
    assert!(hint.contains("TAVILY_API_KEY") && hint.contains("config set contact"), "{hint}");
}

#[tokio::test]
async fn an_empty_list_turns_search_off() {
    let error = listing(&herons(), &[]).find(&on_web("heron")).await.unwrap_err();
    assert_eq!(error.code, ErrorCode::FeatureDisabled);
    assert_says(&error.hint, "search.providers");
}

#[test]
fn mistaken_settings_are_refused_with_their_remedy() {
    let parse = |text| toml::from_str::<SearchSettings>(text);
    let refusal = |text| Search::new(&parse(text).unwrap()).unwrap_err();
    assert_says(&refusal(r#"providers = ["searx"]"#).hint, "searxng, duckduckgo, wikipedia");
    assert_says(&refusal(r#"providers = ["searxng"]"#).message, "search.searxng.url");
    assert_says(&refusal(r#"providers = ["google"]"#).message, "search.google.engine");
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

#[test]
fn no_provider_takes_its_key_from_the_configuration() {
    let defaults = toml::Table::try_from(SearchSettings::default()).unwrap();
    let tables: Vec<_> = defaults.iter().filter(|(_, value)| value.is_table()).collect();
    assert_eq!(tables.len(), 16);
    for (name, _) in tables {
        let refusal = toml::from_str::<SearchSettings>(&format!("{name}.api_key = '{KEY}'")).unwrap_err();
        assert!(refusal.message().starts_with("unknown field `api_key`") && !refusal.message().contains(KEY));
    }
}

fn lineup(search: &Search, class: SourceClass) -> String {
    search.providers_for(class).iter().map(|provider| provider.name()).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_class_has_its_providers() {
    let lineups = |text: &str, key| {
        [Web, Scholarly, Code].map(|class| lineup(&keyed(&toml::from_str(text).unwrap(), key), class))
    };
    let papers = "openalex arxiv pubmed europepmc semanticscholar crossref";
    assert_eq!(
        lineups("", ""),
        ["duckduckgo wikipedia stackexchange", papers, "github stackexchange duckduckgo wikipedia"]
    );
    assert_eq!(lineups("", KEY)[0], "tavily duckduckgo wikipedia stackexchange");
    assert_eq!(lineups("searxng.url = 'http://localhost'", KEY), ["searxng", papers, "github stackexchange searxng"]);
    assert_eq!(lineups("web = false", KEY), ["", papers, "github stackexchange"]);
    assert_eq!(lineups("providers = ['brave']", KEY), ["brave"; 3]);
    assert_eq!(lineups("providers = ['pubmed', 'arxiv', 'pubmed']", ""), ["pubmed arxiv"; 3]);
    assert_eq!(lineups("providers = ['exa', 'arxiv', 'github']", ""), ["exa", "arxiv exa", "github exa"]);
    let secrets = SearchSettings::default().secret_names();
    let expected =
        "GITHUB_TOKEN NCBI_API_KEY OPENALEX_API_KEY SEMANTIC_SCHOLAR_API_KEY STACKEXCHANGE_API_KEY TAVILY_API_KEY";
    assert_eq!(secrets.join(" "), expected);
}

#[tokio::test]
async fn each_class_can_be_switched_off_alone() {
    let web = herons();
    for &off in SourceClass::ALL {
        let text = web.config().replace("[search]", &format!("[search]\n{off} = false"));
        let search = Search::new(&toml::from_str::<crate::Config>(&text).unwrap().search).unwrap();
        let error = search.find(&Query::new("heron", off)).await.unwrap_err();
        assert_eq!(error.code, ErrorCode::FeatureDisabled);
        assert_says(&error.hint, &format!("search.{off} = true"));
        assert!(SourceClass::ALL.iter().all(|&class| search.check_enabled(class).is_ok() == (class != off)));
    }
    assert!(web.requests().is_empty() && listing(&web, &[]).check_enabled(Library).is_ok());
}

#[tokio::test]
async fn a_default_tavily_that_is_out_of_quota_gives_way_and_says_so() {
    let web = herons();
    let search = keyed(&SearchSettings { providers: None, searxng: <_>::default(), ..config(&web).search }, KEY);
    assert_eq!(search.find(&on_web("heron")).await.unwrap().providers, ["tavily"]);
    web.fault(TAVILY, Fault::Status(433));
    let searched = search.find(&on_web("heron")).await.unwrap();
    assert_eq!(searched.counts, [("duckduckgo".to_owned(), 2), ("wikipedia".to_owned(), 1)]);
    assert_eq!((searched.hits.len(), searched.duplicates), (2, 1));
    assert_says(&searched.failures[0].message, "out of quota");
}

fn egrets(count: usize) -> FakeWeb {
    let web = FakeWeb::start();
    (0..count).for_each(|number| _ = web.page(&format!("/{}/{number}", number / 10), "Egret", &[]));
    web
}

#[tokio::test]
async fn an_ordinary_search_reads_a_second_page_only_if_the_filters_empty_the_first() {
    let (web, mut query) = (egrets(40), Query { limit: 30, ..on_web("egret") });
    let search = listing(&web, &["searxng"]);
    assert_eq!((search.find(&query).await.unwrap().hits.len(), web.hits(SEARXNG)), (10, 1));
    query.filters.deny.push(web.url("/0"));
    assert_eq!(urls(&search.find(&query).await.unwrap())[0], web.url("/1/10"));
    assert_eq!(web.hits(SEARXNG), 3);
}

#[tokio::test]
async fn a_search_for_up_to_thirty_hits_is_content_with_five_or_three_pages() {
    for (limit, denied, hits, pages) in
        [(30, 0, 10, 1), (31, 0, 31, 4), (30, 5, 5, 1), (30, 6, 14, 2), (30, 29, 1, 3), (30, 30, 0, 3)]
    {
        let (web, mut query) = (egrets(40), Query { limit, ..on_web("egret") });
        query.filters.deny = (0..denied).map(|number| web.url(&format!("/{}/{number}", number / 10))).collect();
        let searched = listing(&web, &["searxng"]).find(&query).await.unwrap();
        assert_eq!((searched.hits.len(), web.hits(SEARXNG)), (hits, pages), "{limit} wanted, {denied} denied");
    }
}

#[tokio::test]
async fn a_page_that_repeats_or_fails_ends_a_deep_search_with_what_it_has() {
    let (web, query) = (egrets(0), Query { limit: 100, ..on_web("egret") });
    let results: Vec<_> = (0..10).map(|number| format!(r#"{{"url": "https://a.example/{number}"}}"#)).collect();
    let page = Fault::Body(format!(r#"{{"results": [{}]}}"#, results.join(",")));
    web.fault(SEARXNG, page.clone());
    let search = listing(&web, &["searxng"]);
    assert_eq!((search.find(&query).await.unwrap().hits.len(), web.hits(SEARXNG)), (10, 2));

    web.fault(SEARXNG, page.times(1));
    web.raw(SEARXNG, "text/plain", "Down for repairs.", "");
    let searched = search.find(&query).await.unwrap();
    assert_eq!((searched.hits.len(), searched.failures.len()), (10, 1));
}

#[tokio::test]
async fn a_limit_is_kept_and_one_past_the_most_is_refused() {
    let web = egrets(10);
    let search = listing(&web, &["searxng"]);
    let find = async |limit| search.find(&Query { limit, ..on_web("egret") }).await.map(|found| found.hits.len());
    assert_eq!((find(0).await, find(3).await), (Ok(0), Ok(3)));
    assert_says(&find(10_001).await.unwrap_err().message, "limit of 10000");
    assert_eq!(web.hits(SEARXNG), 1);
    assert_eq!(find(10_000).await, Ok(10));
}

#[tokio::test]
async fn a_reply_is_read_up_to_its_size() {
    let (web, reply) = (FakeWeb::start(), r#"{"results": [{"url": "https://a.example"}]}"#);
    let find = async |bytes: usize| {
        web.fault(SEARXNG, Fault::Body(" ".repeat(bytes - reply.len()) + reply));
        listing(&web, &["searxng"]).find(&on_web("egret")).await
    };
    assert_eq!(urls(&find(8 << 20).await.unwrap()), ["https://a.example/"]);
    assert_says(&find((8 << 20) + 1).await.unwrap_err().message, "8 MiB limit");
}

#[test]
fn every_configuration_in_the_manual_loads_and_every_provider_has_one() {
    let blocks = include_str!("../../../../docs/search.md").split("```toml").skip(1);
    let load = |block: &str| {
        let table: toml::Table = block.split("```").next().unwrap().parse().unwrap();
        let settings: SearchSettings = table["search"].clone().try_into().unwrap();
        Search::new(&settings).unwrap();
        settings.providers.unwrap_or_default()
    };
    assert_eq!(BTreeSet::from_iter(blocks.flat_map(load)).len(), 16);
}
