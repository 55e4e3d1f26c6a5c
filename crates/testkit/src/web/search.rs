//! SearXNG, DuckDuckGo and Wikipedia over the fake web's pages, each in the shape of its real replies.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::json;
use url::form_urlencoded::byte_serialize;

use super::{Page, Request, World, escaped, html};

const PAGE_SIZE: usize = 10;

pub(super) fn searxng(world: &World, request: &Request) -> Response {
    let query = request.searched().unwrap_or_default();
    if query.trim().is_empty() {
        return (StatusCode::BAD_REQUEST, Json(json!({ "error": "No query" }))).into_response();
    }
    if request.param("format") != Some("json") {
        return html("<title>SearXNG</title>".to_owned());
    }
    let result =
        |page: &Page| json!({ "url": page.url, "title": page.title, "content": snippet(page), "engine": "fake" });
    let results: Vec<_> = ranked(&world.pages, query).map(result).collect();
    Json(json!({ "query": query, "results": results, "answers": [], "infoboxes": [], "unresponsive_engines": [] }))
        .into_response()
}

/// An advert comes first, and the links go through DuckDuckGo's redirector.
pub(super) fn duckduckgo(world: &World, request: &Request) -> Response {
    const ADVERT: &str = r#"<div class="result results_links result--ad web-result"><h2 class="result__title">
        <a class="result__a" href="https://duckduckgo.com/y.js?ad_domain=shop.example">Buy now</a></h2></div>"#;
    let result = |page: &Page| {
        let target: String = byte_serialize(page.url.as_bytes()).collect();
        format!(
            r#"<div class="result results_links web-result"><h2 class="result__title">
            <a class="result__a" href="//duckduckgo.com/l/?uddg={target}&amp;rut=5f2c">{}</a></h2>
            <a class="result__snippet"><b>{}</b></a></div>"#,
            escaped(&page.title),
            escaped(&snippet(page)),
        )
    };
    let results: String = ranked(&world.pages, request.searched().unwrap_or_default()).map(result).collect();
    let list = if results.is_empty() {
        r#"<div class="no-results">No results.</div>"#.to_owned()
    } else {
        [ADVERT, &results].concat()
    };
    html(format!(r#"<!DOCTYPE html><html><body><div id="links" class="results">{list}</div></body></html>"#))
}

/// As on Wikipedia, a hit has no URL, and its title is the last part of its path.
pub(super) fn wikipedia(world: &World, request: &Request) -> Response {
    let query = request.searched().unwrap_or_default();
    if query.is_empty() || query.chars().count() > 300 {
        let code = if query.is_empty() { "missingparam" } else { "cirrussearch-query-too-long" };
        return Json(json!({ "error": { "code": code, "info": "The search cannot be run." } })).into_response();
    }
    let hit = |page: &Page| {
        let snippet = format!(r#"<span class="searchmatch">{}</span>"#, escaped(&snippet(page)));
        json!({ "ns": 0, "title": page.path["/wiki/".len()..].replace('_', " "), "snippet": snippet })
    };
    let articles = world.pages.iter().filter(|page| page.path.starts_with("/wiki/"));
    let hits: Vec<_> = ranked(articles, query).map(hit).collect();
    Json(json!({ "batchcomplete": true, "query": { "searchinfo": { "totalhits": hits.len() }, "search": hits } }))
        .into_response()
}

/// The pages that share a word with `query`, those that share most first.
fn ranked<'a>(pages: impl IntoIterator<Item = &'a Page>, query: &str) -> impl Iterator<Item = &'a Page> {
    let wanted = words(query);
    let overlap = |page: &Page| words(&format!("{} {}", page.title, page.text)).intersection(&wanted).count();
    let mut scored: Vec<_> = pages.into_iter().map(|page| (overlap(page), page)).filter(|(n, _)| *n > 0).collect();
    scored.sort_by_key(|&(shared, _)| Reverse(shared));
    scored.into_iter().take(PAGE_SIZE).map(|(_, page)| page)
}

/// Each Chinese character counts as a word.
fn words(text: &str) -> BTreeSet<String> {
    let is_han = |c: &char| ('\u{3400}'..='\u{9fff}').contains(c);
    let spaced = text.split(|c: char| !c.is_alphanumeric() || is_han(&c)).filter(|word| !word.is_empty());
    spaced.map(str::to_lowercase).chain(text.chars().filter(is_han).map(String::from)).collect()
}

fn snippet(page: &Page) -> String {
    page.text.chars().take(240).collect()
}
