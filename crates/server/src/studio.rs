//! The web studio: its files, and its one page at every other path, since each screen has a URL.

use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use researchx_web::Asset;

use crate::gate::text;

/// Nothing inline, and nothing from another origin. The PDF reader decodes some images with WebAssembly.
const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; \
    font-src 'self'; connect-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

/// Every name under it changes with the file's content.
const VERSIONED: &str = "/assets/";

const NOT_BUILT: &str = "<!doctype html><html lang=en><meta name=viewport content='width=device-width'>\
    <title>ResearchX</title><h1>This build has no web studio</h1>\
    <p>Install Node.js 20.19 or later with npm, run <code>cargo clean -p researchx-web</code> (with \
    <code>--release</code> for a release build), and build ResearchX again while npm can reach its registry.\
    <p>The command line and the <a href=/api/openapi.json>HTTP API</a> work without it.";

/// Whether `path` is the studio's, and not that of a surface for programs.
pub(crate) fn owns(path: &str) -> bool {
    !matches!(path.split('/').nth(1), Some("api" | "mcp"))
}

pub(crate) fn serve(path: &str, request: &HeaderMap) -> Response {
    let is_versioned = path.starts_with(VERSIONED);
    let asset = match (Asset::at(path), Asset::at("/index.html")) {
        (Some(asset), _) => asset,
        (None, _) if is_versioned => return StatusCode::NOT_FOUND.into_response(),
        (None, Some(page)) => page,
        (None, None) => return Html(NOT_BUILT).into_response(),
    };
    let headers = [
        (header::CONTENT_TYPE, asset.media_type()),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::CACHE_CONTROL, if is_versioned { "public, max-age=31536000, immutable" } else { "no-cache" }),
        (header::VARY, "accept-encoding"),
    ];
    let gzipped = asset.gzipped.filter(|_| text(request, "accept-encoding").is_some_and(accepts_gzip));
    let mut response = (headers, gzipped.unwrap_or(asset.bytes)).into_response();
    if gzipped.is_some() {
        response.headers_mut().insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"));
    }
    response
}

fn accepts_gzip(codings: &str) -> bool {
    codings.split(',').any(|coding| {
        let (name, weight) = coding.split_once(';').unwrap_or((coding, "q=1"));
        name.trim() == "gzip" && weight.trim().trim_start_matches("q=").parse().is_ok_and(|weight: f32| weight > 0.0)
    })
}
