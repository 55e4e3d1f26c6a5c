//! The `[oidc]` table of `config.toml`: logging in through an OpenID Connect provider.

use researchx_core::Result;
use researchx_integrations::is_secure;
use serde::{Deserialize, Serialize};
use url::Url;

use super::mistake;

/// The name of the secret that holds the client's secret. A public client has none.
pub(crate) const OIDC_SECRET: &str = "RESEARCHX_OIDC_CLIENT_SECRET";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct OidcSettings {
    /// It is text, since it must equal the provider's own spelling, to which a `Url` might add a slash.
    pub(crate) issuer: Option<String>,
    pub(crate) client_id: Option<String>,
    /// What the login screen calls the provider.
    pub(crate) name: Option<String>,
    /// Whoever has a verified email address at one of these gets an account at their first login.
    domains: Vec<String>,
}

impl OidcSettings {
    pub(crate) fn is_on(&self) -> bool {
        self.issuer.is_some() && self.client_id.is_some()
    }

    /// A domain does not include its subdomains.
    pub(crate) fn lists_domain_of(&self, email: &str) -> bool {
        let is_listed = |domain: &str| self.domains.iter().any(|listed| listed.eq_ignore_ascii_case(domain));
        email.rsplit_once('@').is_some_and(|(_, domain)| is_listed(domain))
    }

    pub(super) fn validate(&self) -> Result<()> {
        let is_sound = |url: Url| {
            is_secure(&url) && url.username().is_empty() && url.password().is_none() && url.query().is_none()
        };
        if self.issuer.as_deref().is_some_and(|issuer| !Url::parse(issuer).is_ok_and(is_sound)) {
            return Err(mistake("oidc.issuer", "must be an address such as https://login.example.org"));
        }
        if self.domains.iter().any(|domain| domain.is_empty() || domain.contains(['@', '*', '/', ' '])) {
            return Err(mistake("oidc.domains", "each must be a whole domain, such as example.org"));
        }
        Ok(())
    }
}
