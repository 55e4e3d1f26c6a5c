//! The one way out for the fetcher: a single GET, behind the address guard.

use reqwest::header::{ACCEPT, HeaderMap};
use reqwest::redirect::Policy;
use reqwest::{Client, Response};
use tokio::sync::OnceCell;
use url::Url;

use super::{FetchError, FetchFailure, FetchSettings};
use crate::canonical::{MAX_URL_BYTES, web_url};
use crate::guard::{Guard, Unreachable};
use crate::http;

const ACCEPTED: &str = "text/html,application/xhtml+xml,application/pdf;q=0.9,text/*;q=0.8,*/*;q=0.5";
const PROXY_VARIABLES: &[&str] = &["HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"];

#[derive(Debug)]
pub(super) struct Transport {
    guard: Guard,
    use_proxy: bool,
    contact: Option<String>,
    client: OnceCell<Client>,
}

impl Transport {
    pub(super) fn new(settings: &FetchSettings) -> Self {
        Self {
            guard: Guard::new(&settings.allow_private),
            use_proxy: settings.use_proxy,
            contact: settings.contact.clone(),
            client: OnceCell::new(),
        }
    }

    /// `url` as it would be requested, unless it can be refused without asking DNS.
    pub(super) fn admit(&self, url: &Url) -> Result<Url, FetchError> {
        let refused = |reason| FetchError::new(FetchFailure::Refused, reason);
        if url.as_str().len() > MAX_URL_BYTES {
            return Err(refused(format!("the URL is longer than the limit of {MAX_URL_BYTES} bytes")));
        }
        let web = web_url(url.clone());
        let web = web.ok_or_else(|| refused(format!("only http and https are fetched, not {}", url.scheme())))?;
        self.guard.check_literal(&web)?;
        Ok(web)
    }

    /// The client, which the first call builds.
    pub(super) async fn prepare(&self) -> Result<&Client, FetchError> {
        let build = || {
            let builder = Client::builder().redirect(Policy::none());
            // A proxy resolves names itself, out of the guard's sight, so none is used unless that was asked for.
            let builder = if self.use_proxy { builder } else { builder.no_proxy().dns_resolver(self.guard.clone()) };
            http::build(builder, self.contact.as_deref())
        };
        self.client.get_or_try_init(build).await.map_err(|why| FetchError::new(FetchFailure::Failed, why))
    }

    /// Follows no redirect, and has no deadline of its own.
    pub(super) async fn get(&self, url: &Url, headers: HeaderMap) -> Result<Response, FetchError> {
        let url = self.admit(url)?;
        if let Some(name) = url.domain().filter(|_| self.use_proxy) {
            self.guard.check_name(name).await?;
        }
        let client = self.prepare().await?;
        let send = || client.get(url.clone()).header(ACCEPT, ACCEPTED).headers(headers.clone()).send();
        let sent = match send().await {
            // A server may close an idle connection just as we reuse it.
            Err(error) if error.is_request() && !error.is_connect() => send().await,
            sent => sent,
        };
        sent.map_err(|error| self.explain(error))
    }

    fn explain(&self, error: reqwest::Error) -> FetchError {
        let is_connect = error.is_connect();
        let verdict = http::causes(&error).find_map(|cause| cause.downcast_ref::<Unreachable>()).cloned();
        let mut failure = verdict.map_or_else(|| error.into(), FetchError::from);
        let is_set = |name: &&str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        if is_connect && failure.kind == FetchFailure::Failed && !self.use_proxy && PROXY_VARIABLES.iter().any(is_set) {
            failure.reason += "; the environment's proxy is not used without fetch.use_proxy";
        }
        failure
    }
}

impl From<Unreachable> for FetchError {
    fn from(verdict: Unreachable) -> Self {
        let kind = match verdict {
            Unreachable::Private { .. } => FetchFailure::Refused,
            Unreachable::NoSuchHost(_) => FetchFailure::Gone,
            Unreachable::Unresolved(_) => FetchFailure::Failed,
        };
        Self::new(kind, verdict.to_string())
    }
}

impl From<reqwest::Error> for FetchError {
    fn from(error: reqwest::Error) -> Self {
        Self::new(FetchFailure::Failed, http::describe(error))
    }
}
