//! The one shape of a result.

use researchx_core::text::{one_line, shortened};
use serde::{Deserialize, Serialize};

use super::{Paper, dates};
use crate::{canonical, identifiers};

const MAX_TITLE_CHARS: usize = 300;
const MAX_SNIPPET_CHARS: usize = 1000;

/// A page or paper that may be worth reading. Its title and snippet are the provider's words, and never evidence.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hit {
    /// Canonical. That of a paper is its DOI link if it has one, unless the filters rule that address out.
    pub url: String,
    pub title: String,
    pub snippet: String,
    /// `YYYY`, `YYYY-MM` or `YYYY-MM-DD`, if the provider said.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub published: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub paper: Option<Paper>,
}

impl Hit {
    /// `None` unless `url` is a web address.
    pub(super) fn new(url: &str, title: &str, snippet: &str) -> Option<Self> {
        Some(Self {
            url: canonical(url)?,
            title: shortened(&one_line(title), MAX_TITLE_CHARS),
            snippet: shortened(&one_line(snippet), MAX_SNIPPET_CHARS),
            published: None,
            paper: None,
        })
    }

    pub(super) fn dated(self, date: Option<String>) -> Self {
        Self { published: date.as_deref().and_then(dates::tidy), ..self }
    }

    /// Two hits that share one of these are the same source, even if one is a paper's record and the other its link.
    pub fn identities(&self) -> Vec<String> {
        // Addresses that differ only in scheme, `www.` or a final slash nearly always are one page.
        let address = self.url.split_once("://").map_or(self.url.as_str(), |(_, address)| address);
        let page = format!("page:{}", address.trim_start_matches("www.").trim_end_matches('/'));
        let linked = Paper {
            doi: identifiers::doi(&self.url),
            arxiv: identifiers::arxiv(&self.url),
            pmid: identifiers::pmid(&self.url),
            ..Paper::default()
        };
        let mut all: Vec<_> = self.paper.iter().chain([&linked]).flat_map(Paper::identifiers).chain([page]).collect();
        all.sort();
        all.dedup();
        all
    }
}
