//! The page behind a report's read-only link.
//!
//! It is outside `/api`, which refuses a visitor who comes from another site, as whoever follows a link in their mail does.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::response::{Html, IntoResponse, Response};
use researchx_app::actions::shares::OpenShare;
use researchx_app::{Actor, Via};
use researchx_core::ErrorCode;

use crate::reply::Failure;
use crate::server::Site;

/// The page can run nothing and load nothing. A report has a policy of its own too, which narrows the styles to its one
/// sheet. The address is the secret, so it is given neither to the sources that the page links to nor to search engines.
const HEADERS: [(&str, &str); 3] = [
    (
        "content-security-policy",
        "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'; \
         frame-ancestors 'none'",
    ),
    ("referrer-policy", "no-referrer"),
    ("x-robots-tag", "noindex, nofollow"),
];

const ENDED: &str = "<h1>This link leads to no report</h1>\
    <p>It may have been revoked, or cut short when it was copied. Ask whoever sent it for a new one.";
const FAILED: &str = "<h1>The report cannot be shown just now</h1><p>Try again in a moment.";

pub(crate) async fn serve(State(site): State<Arc<Site>>, Path(secret): Path<String>) -> Response {
    let (visitor, open) = (Actor::stranger(Via::Http), OpenShare { secret: secret.into() });
    match site.app.call(&visitor, open).await {
        Ok(file) => (HEADERS, Html(file.content.0)).into_response(),
        Err(error) => {
            let words = if error.code == ErrorCode::NotFound { ENDED } else { FAILED };
            // The error is logged as any other, but a visitor is told nothing of it.
            let status = Failure::from(error).into_response().status();
            (status, HEADERS, Html(notice(words))).into_response()
        }
    }
}

fn notice(words: &str) -> String {
    format!(
        "<!doctype html><html lang=en><meta name=viewport content='width=device-width'><title>ResearchX</title>\
         <link rel=icon href='data:,'><style>:root {{ color-scheme: light dark; font: 1.1rem/1.5 system-ui }} \
         main {{ max-width: 36rem; margin: 20vh auto; padding: 0 1rem }}</style><main>{words}</main>"
    )
}
