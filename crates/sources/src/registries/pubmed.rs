//! PubMed, through the document summaries of NCBI's E-utilities.

use reqwest::Client;
use researchx_core::{Result, Retraction, RetractionStatus};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{LivenessSettings, finding, manners};
use crate::client::PRODUCT;
use crate::service::{Failure, Reply, Service};

pub(super) fn service(settings: &LivenessSettings) -> Service {
    Service::new(
        "pubmed",
        "liveness.pubmed_url",
        settings.pubmed_url.clone(),
        settings.contact.as_deref(),
        manners(2, 3),
    )
}

/// `None` if PubMed does not know `pmid`.
pub(super) async fn status(service: &Service, pmid: &str) -> Result<Option<Retraction>> {
    let summary = service.endpoint().join("esummary.fcgi");
    let params = [("db", "pubmed"), ("id", pmid), ("retmode", "json"), ("tool", PRODUCT)];
    service.call(|client: &Client| client.get(summary.url().clone()).query(&params), |reply| read(reply, pmid)).await
}

#[derive(Deserialize)]
struct Answer {
    /// A summary under each PMID, beside a list of them.
    result: Map<String, Value>,
}

#[derive(Deserialize)]
struct Summary {
    pubtype: Vec<String>,
    #[serde(default)]
    references: Vec<Reference>,
}

#[derive(Deserialize)]
struct Reference {
    #[serde(default)]
    reftype: String,
}

fn read(reply: &Reply, pmid: &str) -> Result<Option<Retraction>, Failure> {
    let answer: Answer = reply.json()?;
    let Some(record) = answer.result.get(pmid).filter(|record| record.get("error").is_none()) else { return Ok(None) };
    let summary = Summary::deserialize(record).map_err(|error| Failure::malformed(&error.to_string()))?;
    let labels = summary.pubtype.iter().chain(summary.references.iter().map(|reference| &reference.reftype));
    // "Retraction of" and "Retraction Notice" mark the notice, which is itself sound.
    let statuses = labels.filter_map(|label| match label.to_ascii_lowercase().as_str() {
        "retracted publication" | "retraction in" | "partial retraction in" | "retracted and republished in" => {
            Some(RetractionStatus::Retracted)
        }
        "expression of concern in" => Some(RetractionStatus::Concern),
        "erratum in" | "corrected and republished in" => Some(RetractionStatus::Corrected),
        _ => None,
    });
    Ok(Some(finding("PubMed", statuses.max().unwrap_or(RetractionStatus::Clear), None)))
}
