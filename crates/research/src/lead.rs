//! What could be read: an address, and what a search says of it.

use researchx_core::Metadata;
use researchx_screen::Record;
use researchx_sources::{Paper, canonical};
use researchx_workflow::fingerprint;
use serde::{Deserialize, Serialize};

use crate::evidence::is_local;

/// A search's result. Its words rank it, and are never evidence.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lead {
    pub(crate) target: Target,
    pub(crate) title: String,
    /// A paper's abstract, or a provider's excerpt.
    pub(crate) summary: String,
    /// The id of the imported record that it stands for.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) key: String,
}

impl Lead {
    pub(crate) fn new(target: Target, title: String, summary: String) -> Self {
        Self { target, title, summary, key: String::new() }
    }

    /// A record that has neither a DOI nor a link is given an address within `file`.
    pub(crate) fn imported(record: Record, file: &url::Url) -> Self {
        let link = record.url.as_deref().and_then(canonical);
        let by_doi = record.doi.as_ref().and_then(|doi| canonical(&format!("https://doi.org/{doi}")));
        let mut within = file.clone();
        within.set_fragment(Some(&record.id));
        let paper = Paper {
            doi: record.doi,
            pmid: record.pmid,
            title: record.title.clone(),
            authors: record.authors,
            published: record.year.map(|year| year.to_string()),
            venue: record.journal,
            volume: record.volume,
            issue: record.issue,
            pages: record.pages,
            abstract_text: Some(record.abstract_.clone()).filter(|text| !text.is_empty()),
            full_text: link.iter().cloned().collect(),
            ..Paper::default()
        };
        let target = Target { url: by_doi.or(link).unwrap_or(within.into()), via: Via::Paper(paper.into()) };
        Self { target, title: record.title, summary: record.abstract_, key: record.id }
    }

    /// As a record of a review. Its link leads to an open copy if one is known, and never to a file.
    pub(crate) fn record(&self) -> Record {
        let paper = if let Via::Paper(paper) = &self.target.via { Paper::clone(paper) } else { Paper::default() };
        let Paper { authors, published, venue: publisher, volume, issue, pages: page_range, doi, pmid, .. } = paper;
        let metadata =
            Metadata { authors, published, publisher, volume, issue, page_range, doi, pmid, ..Metadata::default() };
        let url = paper.full_text.into_iter().next().or_else(|| canonical(&self.target.url));
        Record { id: self.key.clone(), url, ..Record::new(self.title.clone(), self.summary.clone(), metadata) }
    }
}

/// Something to read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Target {
    pub(crate) url: String,
    pub(crate) via: Via,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Via {
    Address,
    /// The library has a snapshot of it.
    Collection,
    /// Its record leads to open copies, and has its abstract.
    Paper(Box<Paper>),
}

impl Target {
    pub(crate) fn address(url: &str) -> Self {
        Self { url: url.into(), via: Via::Address }
    }

    /// The same paper with no copies to try, if it has an abstract. Reading that fetches nothing.
    pub(crate) fn abstract_alone(&self) -> Option<Self> {
        let Via::Paper(paper) = &self.via else { return None };
        let bare = Paper { full_text: Vec::new(), ..Paper::clone(paper) };
        paper.abstract_text.as_ref().filter(|text| !text.is_empty())?;
        Some(Self { url: self.url.clone(), via: Via::Paper(bare.into()) })
    }

    pub(crate) fn step_id(&self) -> String {
        format!("read/{}", fingerprint(self).short())
    }

    pub(crate) fn is_own(&self) -> bool {
        self.via == Via::Collection || is_local(&self.url)
    }
}
