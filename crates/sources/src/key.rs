//! The key of a service. It comes from a named secret, never from the configuration.

use std::collections::BTreeMap;

use reqwest::RequestBuilder;
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};
use secrecy::{ExposeSecret, SecretString};

/// Secrets by name.
pub(crate) type Keys = BTreeMap<String, SecretString>;

/// How a service takes its key.
#[derive(Debug)]
pub(crate) struct Key {
    pub secret: &'static str,
    pub carrier: Carrier,
    /// Otherwise a key only raises the allowance.
    pub is_required: bool,
    /// Where to get one.
    pub issuer: &'static str,
}

#[derive(Debug)]
pub(crate) enum Carrier {
    Bearer,
    /// Its name, in lower case.
    Header(&'static str),
    Parameter(&'static str),
}

/// A [`Key`] and its value, if it has one.
#[derive(Debug)]
pub(crate) struct Credential {
    key: &'static Key,
    value: Option<SecretString>,
}

impl Key {
    /// A blank value counts as none, and the line break that a pasted key often ends in is dropped.
    pub(crate) fn among(&'static self, keys: &Keys) -> Credential {
        let value = keys.get(self.secret).map(|value| value.expose_secret().trim()).filter(|value| !value.is_empty());
        Credential { key: self, value: value.map(SecretString::from) }
    }

    pub(crate) fn is_among(&'static self, keys: &Keys) -> bool {
        self.among(keys).value.is_some()
    }
}

impl Credential {
    pub(crate) fn value(&self) -> Option<&str> {
        self.value.as_ref().map(ExposeSecret::expose_secret)
    }

    /// Says why no request can be made, in words that follow the service's name.
    pub(crate) fn check(&self) -> Result<(), String> {
        let secret = self.key.secret;
        match self.value() {
            None if self.key.is_required => Err(format!("needs a key, and {secret} is not set")),
            Some(value) if !value.bytes().all(|byte| byte.is_ascii_graphic()) => {
                Err(format!("was not asked: {secret} holds a space or another character that no key has"))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn remedy(&self) -> String {
        let Key { secret, issuer, .. } = self.key;
        format!("Get a key from {issuer}, and store it with `researchx secrets set {secret}` or in that variable.")
    }

    pub(crate) fn sign(&self, request: RequestBuilder) -> RequestBuilder {
        let Some(value) = self.value() else { return request };
        let (name, value) = match self.key.carrier {
            Carrier::Parameter(name) => return request.query(&[(name, value)]),
            Carrier::Bearer => (AUTHORIZATION, format!("Bearer {value}")),
            Carrier::Header(name) => (HeaderName::from_static(name), value.to_owned()),
        };
        let Ok(mut value) = HeaderValue::try_from(value) else { return request };
        value.set_sensitive(true);
        request.headers(HeaderMap::from_iter([(name, value)]))
    }
}
