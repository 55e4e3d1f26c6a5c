//! What the fetcher and the services share of HTTP: building a client, reading a bounded body, wording a failure.

use std::error::Error;
use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use reqwest::header::{AsHeaderName, HeaderMap, RETRY_AFTER};
use reqwest::{Client, ClientBuilder, Response, StatusCode};
use researchx_core::text::one_line;

/// The name by which robots.txt files can address us.
pub(crate) const PRODUCT: &str = "ResearchX";

/// Builds a client off the async threads, since it reads the system's certificates from disk.
pub(crate) async fn build(builder: ClientBuilder, contact: Option<&str>) -> Result<Client, String> {
    // This fails only if a provider is installed already, which serves as well.
    #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but builds in a fraction of the time")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let builder = builder.user_agent(user_agent(contact));
    let built = tokio::task::spawn_blocking(|| builder.build()).await.map_err(|error| error.to_string())?;
    built.map_err(|error| format!("cannot set up HTTPS: {}", root_cause(error)))
}

/// For an address that an administrator chose. It follows no redirect.
pub async fn plain_client() -> researchx_core::Result<Client> {
    build(Client::builder().redirect(reqwest::redirect::Policy::none()), None)
        .await
        .map_err(researchx_core::Error::internal)
}

fn user_agent(contact: Option<&str>) -> String {
    let about = contact.map_or_else(|| "research assistant".to_owned(), one_line);
    format!("{PRODUCT}/{} ({about})", env!("CARGO_PKG_VERSION"))
}

#[derive(Debug)]
pub(crate) struct Body {
    pub bytes: Vec<u8>,
    /// There was more than the limit, and the rest was not read.
    pub is_cut: bool,
}

/// Reads up to `limit` bytes, counted after decompression.
pub(crate) async fn read_body(response: &mut Response, limit: u64) -> reqwest::Result<Body> {
    let limit = usize::try_from(limit).unwrap_or(usize::MAX);
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        let room = limit - bytes.len();
        bytes.extend_from_slice(&chunk[..chunk.len().min(room)]);
        if chunk.len() > room {
            return Ok(Body { bytes, is_cut: true });
        }
    }
    Ok(Body { bytes, is_cut: false })
}

pub(crate) fn header(headers: &HeaderMap, name: impl AsHeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

/// How long the server asks to be left alone, which it may give in seconds or as a date.
pub(crate) fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let value = header(headers, RETRY_AFTER)?.trim();
    if let Ok(seconds) = value.parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let date = DateTimeParser::new().parse_timestamp(value).ok()?;
    Some(date.duration_since(Timestamp::now()).try_into().unwrap_or_default())
}

/// "HTTP 404 Not Found".
pub(crate) fn status_line(status: StatusCode) -> String {
    format!("HTTP {} {}", status.as_u16(), status.canonical_reason().unwrap_or_default()).trim_end().to_owned()
}

/// `error` and all that led to it.
pub(crate) fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    std::iter::successors(Some(error), |&error| error.source())
}

/// What went wrong on the wire, without the URL, which may hold credentials.
pub(crate) fn describe(error: reqwest::Error) -> String {
    let what = if error.is_connect() {
        "cannot connect"
    } else if error.is_body() || error.is_decode() {
        "the reply was cut short or garbled"
    } else {
        "the request failed"
    };
    format!("{what}: {}", root_cause(error))
}

fn root_cause(error: reqwest::Error) -> String {
    causes(&error.without_url()).last().map(ToString::to_string).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let read = |value: &str| retry_after(&HeaderMap::from_iter([(RETRY_AFTER, value.parse().unwrap())]));
        assert_eq!(read("1.5"), Some(Duration::from_millis(1500)));
        assert_eq!(read("Wed, 21 Oct 2015 07:28:00 GMT"), Some(Duration::ZERO));
        assert!(read("Fri, 01 Jan 2100 00:00:00 GMT") > Some(Duration::from_secs(3600)));
        assert_eq!(["-1", "NaN", "soon"].map(read), [None; 3]);
    }
}
