//! Where a model is served, and the care of its key: never printed, never repeated from a reply, never redirected.

use std::fmt;
use std::time::Duration;

use reqwest::header::HeaderValue;
use reqwest::{Client, RequestBuilder, Url};
use researchx_core::{Error, ErrorCode, Result};
use researchx_http::{builder_for, explained};
use secrecy::{ExposeSecret, SecretString};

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

/// A server, whatever its models.
#[derive(Debug, Clone)]
pub struct Address {
    pub base_url: String,
    pub api_key: Option<SecretString>,
    /// The secret that holds the key, for hints to name.
    pub key_name: Option<String>,
}

/// An endpoint that has been checked. It prints as its model and address, without the address's query.
pub(super) struct Target {
    /// It is empty when the server itself is addressed.
    pub(super) model: String,
    pub(super) timeout: Duration,
    pub(super) key_name: Option<String>,
    url: Url,
    key: Option<SecretString>,
}

impl Target {
    pub(super) fn new(endpoint: Endpoint) -> Result<Self> {
        let Endpoint { base_url, model, api_key, timeout, concurrency } = endpoint;
        let server = Self::of_server(Address { base_url, api_key, key_name: None }, timeout)?;
        if model.trim().is_empty() {
            return Err(Error::invalid("the model has no name", "Set `model.name` to a model that the server offers."));
        }
        if timeout.is_zero() {
            return Err(Error::invalid("the model's timeout is 0", "Set `model.timeout_seconds` to 1 or more."));
        }
        if concurrency == 0 {
            return Err(Error::invalid("the model's concurrency is 0", "Allow at least one call at a time."));
        }
        Ok(Self { model, ..server })
    }

    pub(super) fn of_server(Address { base_url, api_key, key_name }: Address, timeout: Duration) -> Result<Self> {
        let url = chat_url(base_url.trim())?;
        let key = api_key.as_ref().map(|key| key.expose_secret().trim()).filter(|key| !key.is_empty());
        if key.is_some_and(|key| !key.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(Error::invalid(
                "the model's key holds a space, a line break or a character outside ASCII",
                key_hint(key_name.as_deref()),
            ));
        }
        Ok(Self { model: String::new(), timeout, key_name, url, key: key.map(SecretString::from) })
    }

    pub(super) fn client(&self) -> Result<Client> {
        builder_for(&self.url).connect_timeout(CONNECT_TIMEOUT).build().map_err(|error| {
            let (why, cause) = explained(error);
            let hint = "Check that the system's CA certificates are installed.";
            Error::new(ErrorCode::ProviderUnavailable, format!("cannot set up a connection to {self}: {why}"), hint)
                .caused_by(cause)
        })
    }

    pub(super) fn post(&self, client: &Client) -> RequestBuilder {
        self.signed(client.post(self.url.clone()))
    }

    /// A route of the OpenAI-compatible API, such as `/models`.
    pub(super) fn route(&self, route: &str) -> Url {
        self.at(self.base_path(), route)
    }

    /// A route of the server's own API, which lies beside `/v1`.
    pub(super) fn own_route(&self, route: &str) -> Url {
        self.at(self.base_path().trim_end_matches("/v1"), route)
    }

    fn at(&self, base: &str, route: &str) -> Url {
        let mut url = self.url.clone();
        url.set_path(&format!("{base}{route}"));
        url
    }

    fn base_path(&self) -> &str {
        self.url.path().trim_end_matches(CHAT_PATH)
    }

    pub(super) fn signed(&self, request: RequestBuilder) -> RequestBuilder {
        match &self.key {
            Some(key) => request.bearer_auth(key.expose_secret()),
            None => request,
        }
    }

    pub(super) fn signed_for_anthropic(&self, request: RequestBuilder) -> RequestBuilder {
        let request = request.header("anthropic-version", "2023-06-01");
        let key = self.key.as_ref().and_then(|key| HeaderValue::from_str(key.expose_secret()).ok());
        let Some(mut key) = key else { return request };
        key.set_sensitive(true);
        request.header("x-api-key", key)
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
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (origin, path) = (self.url.origin().ascii_serialization(), self.base_path());
        match self.model.as_str() {
            "" => write!(f, "the model server at {origin}{path}"),
            model => write!(f, "the model `{model}` at {origin}{path}"),
        }
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

pub(super) fn key_hint(key_name: Option<&str>) -> String {
    match key_name {
        Some(name) => format!("Store a valid key with `researchx secrets set {name}`, or put it in that variable."),
        None => "Put a valid key in an environment variable, and give its name in `model.api_key_env`.".into(),
    }
}

fn chat_url(base_url: &str) -> Result<Url> {
    // Checked on the text, so that not even a URL that does not parse is quoted with its password.
    let shown = base_url.split(['?', '#']).next().unwrap_or_default();
    if shown.split('/').take(3).any(|part| part.contains('@')) {
        return Err(Error::invalid(
            "the model's address holds a user name or password",
            "Take it out of `model.base_url`. A key is stored with `researchx secrets set`.",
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
