//! Secrets that are the fields of one entry in a KV version 2 engine of OpenBao or Vault.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use reqwest::header::HeaderValue;
use reqwest::{Method, Url};
use researchx_core::text::{one_line, shortened};
use researchx_core::{Error, ErrorCode, Result};
use researchx_http::{Body, builder_for, read_body};
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::Mutex;

use super::{Layered, Secrets, filled};

const TOKEN_NAMES: [&str; 2] = ["BAO_TOKEN", "VAULT_TOKEN"];
const DEADLINE: Duration = Duration::from_secs(10);
const MAX_BYTES: u64 = 1 << 20;

/// One request serves all the keys that a command needs.
const KEPT_FOR: Duration = Duration::from_secs(60);

/// The `[secrets.openbao]` table of `config.toml`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OpenBaoSettings {
    /// OpenBao is asked only if this is set.
    pub url: Option<String>,
    pub mount: String,
    pub path: String,
    pub namespace: Option<String>,
}

impl Default for OpenBaoSettings {
    fn default() -> Self {
        Self { url: None, mount: "secret".into(), path: "researchx".into(), namespace: None }
    }
}

type Fields = HashMap<String, SecretString>;

#[derive(Debug)]
pub struct OpenBao {
    url: Url,
    /// Deleting this deletes every version of the entry.
    metadata_url: Url,
    namespace: Option<HeaderValue>,
    /// Where OpenBao's own token is kept.
    tokens: Layered,
    fetched: Mutex<Option<(Instant, Fields)>>,
}

impl OpenBao {
    /// The back end, if `settings` give it an address.
    pub fn new(settings: &OpenBaoSettings, tokens: Layered) -> Result<Option<Self>> {
        let Some(address) = &settings.url else { return Ok(None) };
        let is_plain = |url: &Url| {
            let has_credentials = !url.username().is_empty() || url.password().is_some() || url.query().is_some();
            matches!(url.scheme(), "http" | "https") && !has_credentials
        };
        let server = Url::parse(address).ok().filter(is_plain).ok_or_else(|| {
            let hint = "Give an address such as https://bao.example.org:8200, and put the token in BAO_TOKEN.";
            Error::invalid("`secrets.openbao.url` must be an http or https URL without a password or a query", hint)
        })?;
        let [url, metadata_url] = ["data", "metadata"].map(|route| {
            let mut url = server.clone();
            if let Ok(mut segments) = url.path_segments_mut() {
                let parts = ["v1", &settings.mount, route, &settings.path];
                segments
                    .pop_if_empty()
                    .extend(parts.iter().flat_map(|part| part.split('/')).filter(|part| !part.is_empty()));
            }
            url
        });
        let namespace = settings.namespace.as_deref().map(HeaderValue::from_str).transpose().map_err(|_| {
            Error::invalid("`secrets.openbao.namespace` holds a control character", "Give the namespace's path alone.")
        })?;
        Ok(Some(Self { url, metadata_url, namespace, tokens, fetched: Mutex::default() }))
    }

    /// Makes `secret` the entry's only field, or with `None` deletes the entry with all its versions.
    pub async fn put(&self, name: &str, secret: Option<&SecretString>) -> Result<()> {
        let entry = secret.map(|secret| json!({"data": {name: secret.expose_secret()}}));
        let (method, url) =
            if entry.is_some() { (Method::POST, &self.url) } else { (Method::DELETE, &self.metadata_url) };
        self.call(method, url, entry).await?;
        *self.fetched.lock().await = None;
        Ok(())
    }

    /// The fields that the reply holds, which are none unless the method is GET.
    async fn call(&self, method: Method, url: &Url, entry: Option<Value>) -> Result<Fields> {
        let (token, is_read) = (self.token().await?, method == Method::GET);
        let (status, body) = self.exchange(method, url, entry, &token).await.map_err(|error| {
            let error = error.without_url();
            let cause = std::iter::successors(Some(&error as &dyn std::error::Error), |cause| cause.source()).last();
            self.failure(
                if error.is_timeout() { ErrorCode::ProviderTimeout } else { ErrorCode::ProviderUnavailable },
                &format!("cannot be reached: {}", cause.map(ToString::to_string).unwrap_or_default()),
                "Check `secrets.openbao.url`, and that the system trusts the server's certificate.",
            )
            .caused_by(error)
        })?;
        if body.is_cut {
            let problem = format!("sent more than the limit of {} MiB", MAX_BYTES >> 20);
            return Err(self.failure(ErrorCode::LimitExceeded, &problem, "Give ResearchX an entry of its own."));
        }
        let body: Value = serde_json::from_slice(&body.bytes).unwrap_or_default();
        if let (200, Some(fields)) = (status, body["data"]["data"].as_object()) {
            return Ok(fields
                .iter()
                .filter_map(|(name, value)| Some((name.clone(), filled(value.as_str()?)?)))
                .collect());
        }
        if !is_read && matches!(status, 200 | 204) {
            return Ok(Fields::new());
        }
        const PLACE: &str = "Check `secrets.openbao.mount`, which must be a KV version 2 engine, and `path`.";
        let (code, problem, hint) = match status {
            401 | 403 if is_read => {
                (ErrorCode::Unauthorized, "refused the token", "Put a token that may read it in BAO_TOKEN.")
            }
            401 | 403 => (
                ErrorCode::MissingCredentials,
                "refused to let the token write",
                "Let the token in BAO_TOKEN create, read, update and delete the data and metadata under `users/`.",
            ),
            404 if body["data"]["metadata"].is_object() => {
                (ErrorCode::NotFound, "has deleted this entry", "Restore it with `bao kv undelete`, or write it again.")
            }
            404 => (ErrorCode::NotFound, "has no such entry", PLACE),
            300..=399 => {
                (ErrorCode::ProviderUnavailable, "redirected", "Set `secrets.openbao.url` to the active node.")
            }
            503 => (ErrorCode::ProviderUnavailable, "is sealed or in maintenance", "Unseal it, then try again."),
            429 | 500.. => (ErrorCode::ProviderUnavailable, "failed", "Try again later, and see the server's log."),
            _ => (ErrorCode::NonRetryableProviderError, "did not answer with a versioned secret", PLACE),
        };
        let said = body["errors"][0].as_str().unwrap_or_default().replace(token.expose_secret(), "[token]");
        let detail = shortened(&one_line(&format!("HTTP {status} {said}")), 200);
        Err(self.failure(code, &format!("{problem} ({detail})"), hint))
    }

    async fn token(&self) -> Result<SecretString> {
        for name in TOKEN_NAMES {
            if let Some(token) = self.tokens.get(name).await? {
                return Ok(token);
            }
        }
        let hint = "Put one in the variable BAO_TOKEN, or store it with `researchx secrets set BAO_TOKEN`.";
        Err(self.failure(ErrorCode::MissingCredentials, "needs a token", hint))
    }

    async fn exchange(
        &self,
        method: Method,
        url: &Url,
        entry: Option<Value>,
        token: &SecretString,
    ) -> reqwest::Result<(u16, Body)> {
        let client = builder_for(&self.url).timeout(DEADLINE).build()?;
        let mut request = client.request(method, url.clone()).bearer_auth(token.expose_secret());
        if let Some(entry) = &entry {
            request = request.json(entry);
        }
        if let Some(namespace) = &self.namespace {
            request = request.header("X-Vault-Namespace", namespace);
        }
        let mut response = request.header("X-Vault-Request", "true").send().await?;
        let body = read_body(&mut response, MAX_BYTES).await?;
        Ok((response.status().as_u16(), body))
    }

    fn failure(&self, code: ErrorCode, problem: &str, hint: &str) -> Error {
        Error::new(code, format!("OpenBao at {} {problem}", self.url), hint)
    }
}

#[async_trait]
impl Secrets for OpenBao {
    fn name(&self) -> &'static str {
        "openbao"
    }

    async fn get(&self, name: &str) -> Result<Option<SecretString>> {
        let mut fetched = self.fetched.lock().await;
        let (_, fields) = match fetched.take().filter(|(at, _)| at.elapsed() < KEPT_FOR) {
            Some(fresh) => fetched.insert(fresh),
            None => fetched.insert((Instant::now(), self.call(Method::GET, &self.url, None).await?)),
        };
        Ok(fields.get(name).cloned())
    }
}
