//! What every HTTP client of the product shares: its set-up, reading a bounded body, and wording a failure.

use std::error::Error;
use std::net::IpAddr;
use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use reqwest::header::{AsHeaderName, HeaderMap, RETRY_AFTER};
use reqwest::{Client, ClientBuilder, Response, StatusCode, Url, redirect};

/// The start of any client.
pub fn builder() -> ClientBuilder {
    prepare_tls();
    Client::builder().user_agent(concat!("ResearchX/", env!("CARGO_PKG_VERSION")))
}

/// For a client that sends a key to `url`. It follows no redirect, and goes through no proxy to reach this machine.
pub fn builder_for(url: &Url) -> ClientBuilder {
    let builder = builder().redirect(redirect::Policy::none());
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    let is_loopback = host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback());
    if is_loopback { direct(builder, url) } else { builder }
}

/// For an address that no proxy can reach.
pub fn direct(builder: ClientBuilder, url: &Url) -> ClientBuilder {
    // Loading the system's roots takes time, and fails in a bare container.
    if url.scheme() == "http" { builder.no_proxy().tls_certs_only([]) } else { builder.no_proxy() }
}

/// Must come before a library builds a client of its own.
pub fn prepare_tls() {
    // This fails only if a provider is installed already, which serves as well.
    #[expect(deprecated, reason = "`ring` lacks post-quantum key exchange, but builds far faster")]
    let _ = rustls::crypto::ring::default_provider().install_default();
}

#[derive(Debug)]
pub struct Body {
    pub bytes: Vec<u8>,
    /// There was more than the limit, and the rest was not read.
    pub is_cut: bool,
}

/// Reads up to `limit` bytes, counted after decompression.
pub async fn read_body(response: &mut Response, limit: u64) -> reqwest::Result<Body> {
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

pub fn header(headers: &HeaderMap, name: impl AsHeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

/// How long the server asks to be left alone, which it may give in seconds or as a date.
pub fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let value = header(headers, RETRY_AFTER)?.trim();
    if let Ok(seconds) = value.parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let date = DateTimeParser::new().parse_timestamp(value).ok()?;
    Some(date.duration_since(Timestamp::now()).try_into().unwrap_or_default())
}

/// "HTTP 404 Not Found".
pub fn status_line(status: StatusCode) -> String {
    format!("HTTP {} {}", status.as_u16(), status.canonical_reason().unwrap_or_default()).trim_end().to_owned()
}

/// `error` and all that led to it.
pub fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    std::iter::successors(Some(error), |&error| error.source())
}

/// What went wrong on the wire, without the URL, which may hold credentials.
pub fn describe(error: reqwest::Error) -> String {
    let what = if error.is_connect() {
        "cannot connect"
    } else if error.is_body() || error.is_decode() {
        "the reply was cut short or garbled"
    } else {
        "the request failed"
    };
    format!("{what}: {}", root_cause(error))
}

/// The innermost cause, such as "Connection refused". The outer ones add only the URL, whose query may be secret.
pub fn root_cause(error: reqwest::Error) -> String {
    explained(error).0
}

/// The [`root_cause`], and the whole error for the log. Neither has the URL, which may hold a key.
pub fn explained(error: reqwest::Error) -> (String, reqwest::Error) {
    let error = error.without_url();
    let root = causes(&error).last().map(ToString::to_string).unwrap_or_default();
    (root, error)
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
        assert_eq!(["-1", "NaN", "1e400", "soon"].map(read), [None; 4]);
    }
}
