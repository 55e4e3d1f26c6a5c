//! Where a model is served, and the care of its key: never printed, never repeated from a reply, never redirected.

use std::fmt;
use std::net::IpAddr;
use std::time::Duration;

use reqwest::{Client, RequestBuilder, Url, redirect};
use researchx_core::{Error, ErrorCode, Result};
use secrecy::{ExposeSecret, SecretString};

use super::fault::root_cause;

const CHAT_PATH: &str = "/chat/completions";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// A shorter key is a placeholder such as `ollama`, which an answer may well use as a word.
const SHORTEST_REAL_KEY: usize = 16;

#[derive(Debug, Clone)]
pub struct Endpoint {
    /// Such as `http://localhost:11434/v1`.
    pub base_url: String,
    pub model: String,
    pub api_key: Option<SecretString>,
    /// For one whole call, its waits on a busy server included.
    pub timeout: Duration,
    /// The most calls in flight. Waiting for a turn is not charged to the timeout.
    pub concurrency: usize,
}

/// An endpoint that has been checked. It prints as its model and address, without the address's query.
pub(super) struct Target {
    pub(super) model: String,
    pub(super) timeout: Duration,
    url: Url,
    key: Option<SecretString>,
}

impl Target {
    pub(super) fn new(endpoint: Endpoint) -> Result<Self> {
        let Endpoint { base_url, model, api_key, timeout, concurrency } = endpoint;
        let url = chat_url(base_url.trim())?;
        if model.trim().is_empty() {
            return Err(Error::invalid("the model has no name", "Set `model.name` to a model that the server offers."));
        }
        if timeout.is_zero() {
            return Err(Error::invalid("the model's timeout is 0", "Set `model.timeout_seconds` to 1 or more."));
        }
        if concurrency == 0 {
            return Err(Error::invalid("the model's concurrency is 0", "Allow at least one call at a time."));
        }
        let key = api_key.as_ref().map(|key| key.expose_secret().trim()).filter(|key| !key.is_empty());
        if key.is_some_and(|key| !key.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(Error::invalid(
                format!("the key for the model `{model}` holds a space, a line break or a character outside ASCII"),
                "Put the key alone in the environment variable that `model.api_key_env` names.",
            ));
        }
        Ok(Self { model, timeout, url, key: key.map(SecretString::from) })
    }

    pub(super) fn client(&self) -> Result<Client> {
        // This fails only if a provider is already installed, which serves as well.
        #[expect(deprecated, reason = "`ring` lacks post-quantum key exchange, but builds far faster")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let mut builder = Client::builder()
            .user_agent(concat!("ResearchX/", env!("CARGO_PKG_VERSION")))
            .redirect(redirect::Policy::none())
            .connect_timeout(CONNECT_TIMEOUT);
        if self.is_loopback() {
            builder = builder.no_proxy();
            if self.url.scheme() == "http" {
                // Loading the system's roots takes time, and fails in a bare container.
                builder = builder.tls_certs_only([]);
            }
        }
        builder.build().map_err(|error| {
            Error::new(
                ErrorCode::ProviderUnavailable,
                format!("cannot set up a connection to {self}: {}", root_cause(error)),
                "Check that the system's CA certificates are installed.",
            )
        })
    }

    pub(super) fn post(&self, client: &Client) -> RequestBuilder {
        let request = client.post(self.url.clone());
        match &self.key {
            Some(key) => request.bearer_auth(key.expose_secret()),
            None => request,
        }
    }

    pub(super) fn has_key(&self) -> bool {
        self.key.is_some()
    }

    pub(super) fn redact(&self, text: &str) -> String {
        self.key.as_ref().map_or_else(|| text.to_owned(), |key| text.replace(key.expose_secret(), "[key]"))
    }

    pub(super) fn redact_answer(&self, text: &str) -> String {
        let is_real = self.key.as_ref().is_some_and(|key| key.expose_secret().len() >= SHORTEST_REAL_KEY);
        if is_real { self.redact(text) } else { text.to_owned() }
    }

    fn is_loopback(&self) -> bool {
        let host = self.url.host_str().unwrap_or_default().trim_matches(['[', ']']);
        host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (origin, path) = (self.url.origin().ascii_serialization(), self.url.path().trim_end_matches(CHAT_PATH));
        write!(f, "the model `{}` at {origin}{path}", self.model)
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

fn chat_url(base_url: &str) -> Result<Url> {
    // Checked on the text, so that not even a URL that does not parse is quoted with its password.
    let shown = base_url.split(['?', '#']).next().unwrap_or_default();
    if shown.split('/').take(3).any(|part| part.contains('@')) {
        return Err(Error::invalid(
            "the model's address holds a user name or password",
            "Take it out of `model.base_url`. A key goes in the environment variable that `model.api_key_env` names.",
        ));
    }
    let mut url =
        Url::parse(base_url).ok().filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(|| {
            Error::invalid(
                format!("the model's address `{shown}` is not an http or https URL"),
                "Set `model.base_url` to an address such as http://localhost:11434/v1.",
            )
        })?;
    let path = format!("{}{CHAT_PATH}", url.path().trim_end_matches('/').trim_end_matches(CHAT_PATH));
    url.set_path(&path);
    Ok(url)
}
