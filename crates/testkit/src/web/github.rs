//! GitHub's search of repositories and of issues, over the fake web's pages.

use axum::response::Response;
use serde_json::json;

use super::ranking::found;
use super::{GITHUB, KEY, Request, World, json};

pub(super) fn answer(world: &World, request: &Request) -> Option<Response> {
    let wants_issues = match request.under(GITHUB)? {
        "/search/repositories" => false,
        "/search/issues" => true,
        _ => return None,
    };
    let refusal = |status, message: &str| Some(json(status, json!({ "message": message })));
    let (qualifiers, words): (Vec<_>, Vec<_>) = request.searched()?.split(' ').partition(|word| word.contains(':'));
    let (query, size) = (words.join(" "), request.number("per_page").unwrap_or(30));
    if request.bearer().is_some_and(|token| token != KEY) {
        return refusal(401, "Bad credentials");
    }
    if query.chars().count() > 256 || size > 100 || wants_issues && !qualifiers.contains(&"is:issue") {
        return refusal(422, "Validation Failed");
    }
    let pages = world.pages.iter().filter(|page| page.path.contains("/issues/") == wants_issues);
    let found = found(pages, &query, (request.number("page").unwrap_or(1) - 1) * size, size);
    let items = found.map(|page| {
        let time = page.published.as_ref().map(|date| format!("{date}T12:00:00Z"));
        if wants_issues {
            json!({ "title": page.title, "html_url": page.url, "body": page.text, "state": "open", "created_at": time })
        } else {
            json!({ "full_name": page.title, "html_url": page.url, "description": page.snippet(), "pushed_at": time })
        }
    });
    Some(json(200, json!({ "total_count": found.total, "incomplete_results": false, "items": items })))
}
