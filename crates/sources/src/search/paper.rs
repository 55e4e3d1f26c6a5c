//! What the scholarly providers know of a paper, in one shape.

use researchx_core::text::{one_line, shortened};
use serde::{Deserialize, Serialize};

use super::{Hit, dates};
use crate::quality::{is_preprint_doi, is_titled_retracted};
use crate::{Endpoint, canonical, identifiers};

const MAX_FIELD_CHARS: usize = 500;
const MAX_ABSTRACT_CHARS: usize = 20_000;
const MAX_AUTHORS: usize = 100;
const MAX_COPIES: usize = 5;

/// A paper's record. Unlike a snippet, its abstract is the authors' own text.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Paper {
    /// Bare and in lower case. Never the one that arXiv derives from its own id.
    pub doi: Option<String>,
    /// Without a version.
    pub arxiv: Option<String>,
    pub pmid: Option<String>,
    pub openalex: Option<String>,
    pub title: String,
    pub authors: Vec<String>,
    /// `YYYY`, `YYYY-MM` or `YYYY-MM-DD`.
    pub published: Option<String>,
    pub venue: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub volume: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub issue: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pages: Option<String>,
    /// One line a paragraph, with a blank line between them.
    pub abstract_text: Option<String>,
    /// The addresses of open copies, best first.
    pub full_text: Vec<String>,
    pub cited_by: Option<u64>,
    /// No published version is known.
    pub is_preprint: bool,
    pub is_retracted: bool,
}

/// Which way to follow citations from a paper.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// To the papers that it cites.
    References,
    /// To the papers that cite it.
    Citations,
}

impl Paper {
    /// The hit for a record as a provider spelt it, unless it has no identifier. DOIs are linked at `resolver`.
    pub(super) fn into_hit(self, resolver: &Endpoint) -> Option<Hit> {
        let paper = self.tidied();
        let summary = paper.abstract_text.as_deref().unwrap_or_default();
        let hit = Hit::new(&paper.link(resolver)?, &paper.title, summary)?;
        Some(Hit { published: paper.published.clone(), paper: Some(paper), ..hit })
    }

    fn tidied(self) -> Self {
        let field = |text: &str| Some(shortened(&one_line(text), MAX_FIELD_CHARS)).filter(|text| !text.is_empty());
        let doi = self.doi.as_deref().and_then(identifiers::doi);
        let mut full_text = Vec::new();
        for url in self.full_text.iter().filter_map(|url| canonical(url)) {
            if full_text.len() < MAX_COPIES && !full_text.contains(&url) {
                full_text.push(url);
            }
        }
        let paragraphs = self.abstract_text.iter().flat_map(|text| text.split("\n\n")).map(one_line);
        let summary = paragraphs.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n\n");
        Self {
            arxiv: self.arxiv.iter().chain(&doi).find_map(|text| identifiers::arxiv(text)),
            is_preprint: self.is_preprint || doi.as_deref().is_some_and(is_preprint_doi),
            doi: doi.filter(|doi| !doi.starts_with(identifiers::ARXIV_DOI)),
            pmid: self.pmid.as_deref().and_then(identifiers::pmid),
            openalex: self.openalex.as_deref().and_then(identifiers::openalex),
            title: field(&self.title).unwrap_or_default(),
            authors: self.authors.iter().filter_map(|name| field(name)).take(MAX_AUTHORS).collect(),
            published: self.published.as_deref().and_then(dates::tidy),
            venue: self.venue.as_deref().and_then(field),
            volume: self.volume.as_deref().and_then(field),
            issue: self.issue.as_deref().and_then(field),
            pages: self.pages.as_deref().and_then(field),
            abstract_text: (!summary.is_empty()).then(|| shortened(&summary, MAX_ABSTRACT_CHARS)),
            full_text,
            cited_by: self.cited_by,
            is_retracted: self.is_retracted || is_titled_retracted(&self.title),
        }
    }

    /// Its address, which depends on its identifiers and not on who found it.
    fn link(&self, resolver: &Endpoint) -> Option<String> {
        // The resolver's own credentials and query string are no part of a link that reports will show.
        let doi = self.doi.as_ref().map(|doi| resolver.join(doi).to_string());
        doi.or_else(|| self.arxiv.as_ref().map(|id| format!("https://arxiv.org/abs/{id}")))
            .or_else(|| self.pmid.as_ref().map(|id| format!("https://pubmed.ncbi.nlm.nih.gov/{id}/")))
            .or_else(|| self.openalex.as_ref().map(|id| format!("https://openalex.org/{id}")))
    }

    /// Two records that share one of these are of the same paper.
    pub fn identifiers(&self) -> impl Iterator<Item = String> {
        let all = [("doi", &self.doi), ("arxiv", &self.arxiv), ("pmid", &self.pmid), ("openalex", &self.openalex)];
        all.into_iter().filter_map(|(scheme, id)| Some(format!("{scheme}:{}", id.as_ref()?)))
    }

    /// One record from two of the same paper. That of the published version leads, and the other fills its gaps.
    pub(super) fn merged(self, other: Self) -> Self {
        let standing = |paper: &Self| (!paper.is_preprint, paper.doi.is_some(), paper.venue.is_some());
        let (lead, rest) = if standing(&other) > standing(&self) { (other, self) } else { (self, other) };
        Self {
            doi: lead.doi.or(rest.doi),
            arxiv: lead.arxiv.or(rest.arxiv),
            pmid: lead.pmid.or(rest.pmid),
            openalex: lead.openalex.or(rest.openalex),
            title: if lead.title.is_empty() { rest.title } else { lead.title },
            authors: if lead.authors.is_empty() { rest.authors } else { lead.authors },
            published: lead.published.or(rest.published),
            venue: lead.venue.or(rest.venue),
            volume: lead.volume.or(rest.volume),
            issue: lead.issue.or(rest.issue),
            pages: lead.pages.or(rest.pages),
            abstract_text: lead.abstract_text.or(rest.abstract_text),
            full_text: [lead.full_text, rest.full_text].concat(),
            cited_by: lead.cited_by.max(rest.cited_by),
            is_preprint: lead.is_preprint,
            is_retracted: lead.is_retracted || rest.is_retracted,
        }
    }
}
