//! The configured address of a service, which is safe to print.

use std::fmt;
use std::str::FromStr;

use researchx_core::Error;
use serde::{Deserialize, Serialize, Serializer};
use url::{Position, Url};

/// An HTTP(S) address. Its credentials and query string are sent with requests, but are never displayed or serialised.
#[derive(Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Endpoint(Url);

impl Endpoint {
    pub(crate) fn built_in(url: &'static str) -> Self {
        url.parse().expect("a built-in endpoint is a valid URL")
    }

    pub(crate) fn url(&self) -> &Url {
        &self.0
    }

    /// This address with `path` appended. All of `path` but its slashes is taken as text, and escaped.
    pub(crate) fn join(&self, path: &str) -> Self {
        let mut url = self.0.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().extend(path.split('/'));
        }
        Self(url)
    }

    /// This address on another host, if `host` can be one.
    pub(crate) fn on_host(&self, host: &str) -> Self {
        let mut url = self.0.clone();
        url.set_host(Some(host)).map_or_else(|_| self.clone(), |()| Self(url))
    }

    /// The scheme, host and port alone.
    pub(crate) fn root(&self) -> Self {
        Self(Url::parse(&self.0.origin().ascii_serialization()).expect("the origin of an HTTP URL is a URL"))
    }
}

impl FromStr for Endpoint {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        // The text may hold a password, so the refusal does not repeat it.
        let why = match Url::parse(text) {
            Ok(url) if matches!(url.scheme(), "http" | "https") => return Ok(Self(url)),
            Ok(_) | Err(url::ParseError::RelativeUrlWithoutBase) => "it must start with http:// or https://".to_owned(),
            Err(error) => error.to_string(),
        };
        Err(Error::invalid(
            format!("not the URL of a service: {why}"),
            "Give a whole URL, such as http://127.0.0.1:8888.",
        ))
    }
}

impl TryFrom<String> for Endpoint {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}://{}", self.0.scheme(), &self.0[Position::BeforeHost..Position::AfterPath])
    }
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Endpoint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
