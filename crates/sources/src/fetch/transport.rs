//! The one way out for the fetcher: a single GET, behind the address guard.
//!
//! A direct connection is guarded in its resolver. A proxy resolves names itself, so a name is judged here first.

use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use reqwest::header::{ACCEPT, HeaderMap};
use reqwest::redirect::Policy;
use reqwest::{Client, Proxy, Response};
use researchx_http as http;
use tokio::sync::OnceCell;
use url::Url;

use super::{FetchError, FetchFailure, FetchSettings};
use crate::canonical::{MAX_URL_BYTES, web_url};
use crate::guard::{Guard, Unreachable, looks_local};

const ACCEPTED: &str = "text/html,application/xhtml+xml,application/pdf;q=0.9,text/*;q=0.8,*/*;q=0.5";

#[derive(Debug)]
pub(super) struct Transport {
    guard: Guard,
    /// What `HTTPS_PROXY`, `NO_PROXY` and their kin say, unless they are to be ignored.
    proxies: Option<Matcher>,
    trust_proxy: bool,
    contact: Option<String>,
    direct: OnceCell<Client>,
    /// For HTTP and for HTTPS, which may have different proxies.
    proxied: [OnceCell<Client>; 2],
}

impl Transport {
    pub(super) fn new(settings: &FetchSettings) -> Self {
        Self {
            guard: Guard::new(&settings.allow_private),
            proxies: settings.use_proxy.then(Matcher::from_system),
            trust_proxy: settings.trust_proxy,
            contact: settings.contact.clone(),
            direct: OnceCell::new(),
            proxied: <_>::default(),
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

    /// A proxy cannot reach into this machine or its network, and must not be asked to reach into its own.
    fn proxy(&self, url: &Url) -> Option<Intercept> {
        let origin = url.origin().ascii_serialization().parse().ok()?;
        self.proxies.as_ref().filter(|_| !looks_local(url))?.intercept(&origin)
    }

    /// The client for `url`, which the first call builds.
    pub(super) async fn prepare(&self, url: &Url) -> Result<&Client, FetchError> {
        let proxy = self.proxy(url);
        let client = if proxy.is_some() { &self.proxied[usize::from(url.scheme() == "https")] } else { &self.direct };
        let build = async || {
            let builder = http::builder().redirect(Policy::none()).no_proxy();
            let builder = match &proxy {
                Some(proxy) => builder.proxy(through(proxy)?),
                None => builder.dns_resolver(self.guard.clone()),
            };
            crate::client::build(builder, self.contact.as_deref()).await
        };
        client.get_or_try_init(build).await.map_err(|why| FetchError::new(FetchFailure::Failed, why))
    }

    /// Follows no redirect, and has no deadline of its own.
    pub(super) async fn get(&self, url: &Url, headers: HeaderMap) -> Result<Response, FetchError> {
        let url = self.admit(url)?;
        let is_proxied = self.proxy(&url).is_some();
        if let Some(name) = url.domain().filter(|_| is_proxied) {
            self.vet(name).await?;
        }
        let client = self.prepare(&url).await?;
        let send = || client.get(url.clone()).header(ACCEPT, ACCEPTED).headers(headers.clone()).send();
        let sent = match send().await {
            // A server may close an idle connection just as we reuse it.
            Err(error) if error.is_request() && !error.is_connect() => send().await,
            sent => sent,
        };
        sent.map_err(|error| explain(error, is_proxied))
    }

    /// Judges a name that is bound for the proxy.
    async fn vet(&self, name: &str) -> Result<(), FetchError> {
        match self.guard.check_name(name).await {
            Err(Unreachable::NoSuchHost(_) | Unreachable::Unresolved(_)) if self.trust_proxy => Ok(()),
            Err(Unreachable::Unresolved(_)) => Err(FetchError::new(
                FetchFailure::Failed,
                format!("cannot look up {name} to check it; if only the proxy can, set fetch.trust_proxy"),
            )),
            verdict => Ok(verdict?),
        }
    }
}

fn through(intercept: &Intercept) -> Result<Proxy, String> {
    let proxy = Proxy::all(intercept.uri().to_string()).map_err(|_| "the environment's proxy is not a URL")?;
    Ok(intercept.basic_auth().cloned().into_iter().fold(proxy, Proxy::custom_http_auth))
}

fn explain(error: reqwest::Error, is_proxied: bool) -> FetchError {
    let verdict = http::causes(&error).find_map(|cause| cause.downcast_ref::<Unreachable>()).cloned();
    let mut failure = verdict.map_or_else(|| error.into(), FetchError::from);
    if is_proxied {
        failure.reason += " (through the environment's proxy)";
    }
    failure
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

#[cfg(test)]
mod tests {
    use researchx_testkit::web::FakeWeb;

    use super::*;
    use crate::guard::tests::guard;

    /// `proxy` stands in for the environment's, and every name that resolves is `site`.
    struct Network {
        proxy: FakeWeb,
        site: FakeWeb,
    }

    impl Network {
        fn start() -> Self {
            Self { proxy: FakeWeb::start(), site: FakeWeb::start() }
        }

        fn transport(&self, allowed: &[&str], no_proxy: &str) -> Transport {
            let proxies = Matcher::builder().all(self.proxy.url("").replace("//", "//me:pw@")).no(no_proxy).build();
            Transport { guard: guard(allowed), proxies: Some(proxies), ..Transport::new(&FetchSettings::default()) }
        }

        async fn get(&self, transport: &Transport, host: &str) -> Result<Response, FetchError> {
            transport.get(&self.site.url("/a").replace("127.0.0.1", host).parse().unwrap(), HeaderMap::new()).await
        }

        fn requests(&self) -> (usize, usize) {
            (self.proxy.requests().len(), self.site.requests().len())
        }
    }

    #[tokio::test]
    async fn only_names_beyond_this_network_and_no_proxy_go_through_the_proxy() {
        let network = Network::start();
        let transport = network.transport(&["127.0.0.1/32"], "");
        network.get(&transport, "own.example").await.unwrap();
        assert_eq!(network.requests(), (1, 0));
        assert_eq!(network.proxy.requests()[0].header("proxy-authorization"), Some("Basic bWU6cHc="));
        network.get(&transport, "127.0.0.1").await.unwrap();
        network.get(&network.transport(&["127.0.0.1/32"], "own.example"), "own.example").await.unwrap();
        assert_eq!(network.requests(), (1, 2));
    }

    #[tokio::test]
    async fn the_guard_holds_with_a_proxy_however_far_it_is_trusted() {
        let network = Network::start();
        for (no_proxy, trust_proxy) in [("", false), ("", true), ("own.example", true)] {
            let transport = Transport { trust_proxy, ..network.transport(&[], no_proxy) };
            for host in ["own.example", "127.0.0.1"] {
                assert_eq!(network.get(&transport, host).await.unwrap_err().kind, FetchFailure::Refused);
            }
        }
        assert_eq!(network.requests(), (0, 0));
    }

    #[tokio::test]
    async fn a_name_that_cannot_be_judged_goes_only_to_a_trusted_proxy() {
        let network = Network::start();
        let wary = network.transport(&[], "");
        assert!(network.get(&wary, "flaky.example").await.unwrap_err().reason.contains("fetch.trust_proxy"));
        assert_eq!(network.requests(), (0, 0));
        network.get(&Transport { trust_proxy: true, ..wary }, "flaky.example").await.unwrap();
        assert_eq!(network.requests(), (1, 0));
    }
}
