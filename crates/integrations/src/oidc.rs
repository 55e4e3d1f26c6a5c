//! Logging a person in at an OpenID Connect provider, by the authorization code flow.
//!
//! One login is an *attempt*: a random secret that the person's browser keeps from [`OidcClient::login_url`] until
//! [`OidcClient::redeem`]. The flow's `state`, `nonce` and PKCE verifier are hashes of it. So the server stores nothing
//! in between, any node of a cluster can finish a login, and a code is of no use in another browser.

use std::pin::Pin;
use std::time::Duration;

use openidconnect::core::{
    CoreAuthenticationFlow, CoreClient, CoreClientAuthMethod, CoreProviderMetadata, CoreUserInfoClaims,
};
use openidconnect::{
    AsyncHttpClient, AuthType, AuthorizationCode, ClientId, ClientSecret, CsrfToken, EndUserEmail, EndpointMaybeSet,
    EndpointNotSet, EndpointSet, HttpRequest, HttpResponse, IssuerUrl, Nonce, OAuth2TokenResponse, PkceCodeChallenge,
    PkceCodeVerifier, RedirectUrl, Scope, TokenResponse,
};
use researchx_core::text::{one_line, shortened};
use researchx_core::{Digest, Error, ErrorCode, Result};
use secrecy::{ExposeSecret, SecretString};
use url::{Host, Url};

const TIMEOUT: Duration = Duration::from_secs(10);
/// Anyone could work out the `state` of an empty attempt, and log a victim in to an account of their own.
const SHORTEST_ATTEMPT: usize = 32;
const MOST_REPLY_BYTES: u64 = 1 << 20;

/// A client with the endpoints that discovery gives.
type Discovered =
    CoreClient<EndpointSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointMaybeSet, EndpointMaybeSet>;

/// This installation, as it is registered with the provider.
#[derive(Debug)]
pub struct OidcClient {
    pub issuer: String,
    pub id: String,
    pub secret: Option<SecretString>,
    /// Where the provider sends the browser back to.
    pub redirect: Url,
}

/// Someone whom the provider vouches for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Person {
    pub issuer: String,
    /// The provider's id for them, which never passes to anyone else.
    pub subject: String,
    /// In lower case. It is there only if the provider has verified it.
    pub email: Option<String>,
}

impl OidcClient {
    /// The provider's page, to which the browser goes.
    pub async fn login_url(&self, attempt: &str) -> Result<Url> {
        let (client, _) = self.discover().await?;
        let (state, nonce) = (CsrfToken::new(derived("state", attempt)), Nonce::new(derived("nonce", attempt)));
        let (url, _, _) = client
            .authorize_url(CoreAuthenticationFlow::AuthorizationCode, move || state, move || nonce)
            .add_scope(Scope::new("email".into()))
            .set_pkce_challenge(PkceCodeChallenge::from_code_verifier_sha256(&verifier(attempt)))
            .url();
        check_secure(&url)?;
        Ok(url)
    }

    /// Who has logged in, from the `code` and `state` that the browser came back with. The ID token's signature, issuer,
    /// audience, expiry and nonce are checked.
    pub async fn redeem(&self, attempt: &str, code: &str, state: &str) -> Result<Person> {
        if attempt.len() < SHORTEST_ATTEMPT || state != derived("state", attempt) {
            return Err(Error::invalid("this login was not begun in this browser tab", "Log in again."));
        }
        let (client, http) = self.discover().await?;
        let exchange = client.exchange_code(AuthorizationCode::new(code.into())).map_err(failure)?;
        let tokens = exchange.set_pkce_verifier(verifier(attempt)).request_async(&http).await.map_err(failure)?;
        let id_token = tokens.id_token().ok_or_else(|| failed("it sent no ID token"))?;
        let nonce = Nonce::new(derived("nonce", attempt));
        let claims = id_token.claims(&client.id_token_verifier(), &nonce).map_err(failure)?;
        let mut email = verified(claims.email(), claims.email_verified());
        // In this flow a provider may leave the email out of the ID token, and give it only on request.
        if claims.email_verified().is_none()
            && let Ok(request) = client.user_info(tokens.access_token().clone(), Some(claims.subject().clone()))
        {
            let told: CoreUserInfoClaims = request.request_async(&http).await.map_err(failure)?;
            email = verified(told.email(), told.email_verified());
        }
        Ok(Person { issuer: self.issuer.clone(), subject: claims.subject().as_str().to_owned(), email })
    }

    /// The provider is asked afresh each time, so a change of its keys needs no restart.
    async fn discover(&self) -> Result<(Discovered, Http)> {
        let issuer = IssuerUrl::new(self.issuer.clone()).map_err(failure)?;
        let http = Http(researchx_http::builder_for(issuer.url()).timeout(TIMEOUT).build().map_err(Error::internal)?);
        let metadata = CoreProviderMetadata::discover_async(issuer, &http).await.map_err(failure)?;
        let takes_basic = metadata
            .token_endpoint_auth_methods_supported()
            .is_none_or(|methods| methods.contains(&CoreClientAuthMethod::ClientSecretBasic));
        let secret = self.secret.as_ref().map(|secret| ClientSecret::new(secret.expose_secret().to_owned()));
        let client = CoreClient::from_provider_metadata(metadata, ClientId::new(self.id.clone()), secret)
            .set_redirect_uri(RedirectUrl::from_url(self.redirect.clone()))
            .set_auth_type(if takes_basic { AuthType::BasicAuth } else { AuthType::RequestBody });
        Ok((client, http))
    }
}

/// 64 hexadecimal digits, from which neither the attempt nor its other values can be worked out.
fn derived(purpose: &str, attempt: &str) -> String {
    Digest::of(format!("{purpose} {attempt}")).as_str().to_owned()
}

fn verifier(attempt: &str) -> PkceCodeVerifier {
    PkceCodeVerifier::new(derived("verifier", attempt))
}

/// Only ASCII counts, so that no address can pass for another that looks like it.
fn verified(email: Option<&EndUserEmail>, is_verified: Option<bool>) -> Option<String> {
    let email = email?.as_str();
    (is_verified == Some(true) && email.is_ascii()).then(|| email.to_ascii_lowercase())
}

/// Whether `url` is reached by HTTPS, or is on this machine.
pub fn is_secure(url: &Url) -> bool {
    let is_loopback = match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    };
    url.scheme() == "https" || (url.scheme() == "http" && is_loopback)
}

fn check_secure(url: &Url) -> Result<()> {
    if is_secure(url) { Ok(()) } else { Err(failed("it names an address that is not HTTPS")) }
}

fn failed(why: &str) -> Error {
    Error::new(
        ErrorCode::NonRetryableProviderError,
        format!("the login provider could not be used: {}", shortened(&one_line(why), 300)),
        "Log in again. If it fails again, have an administrator check `oidc.issuer`, `oidc.client_id` and the \
         client's secret.",
    )
}

/// A failure of [`Http`] is in our own words already, however the library has wrapped it.
fn failure(cause: impl std::error::Error + 'static) -> Error {
    let own = researchx_http::causes(&cause).find_map(|cause| cause.downcast_ref::<Error>().cloned());
    own.unwrap_or_else(|| failed(&cause.to_string()))
}

/// Our HTTP client, in the shape that the library asks for.
struct Http(reqwest::Client);

impl<'c> AsyncHttpClient<'c> for Http {
    type Error = Error;
    type Future = Pin<Box<dyn Future<Output = Result<HttpResponse>> + Send + 'c>>;

    fn call(&'c self, request: HttpRequest) -> Self::Future {
        Box::pin(send(&self.0, request))
    }
}

async fn send(client: &reqwest::Client, request: HttpRequest) -> Result<HttpResponse> {
    let unanswered = |cause: reqwest::Error| failed(&researchx_http::describe(cause));
    let request = reqwest::Request::try_from(request).map_err(unanswered)?;
    check_secure(request.url())?;
    let mut response = client.execute(request).await.map_err(unanswered)?;
    let body = researchx_http::read_body(&mut response, MOST_REPLY_BYTES).await.map_err(unanswered)?;
    if body.is_cut {
        return Err(failed(&format!("its reply is over the limit of {MOST_REPLY_BYTES} bytes")));
    }
    let mut reply = HttpResponse::new(body.bytes);
    *reply.status_mut() = response.status();
    reply.headers_mut().clone_from(response.headers());
    Ok(reply)
}
