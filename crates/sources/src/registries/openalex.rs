//! OpenAlex, which knows the DOIs of all agencies, but only whether a work is retracted.

use reqwest::{Client, StatusCode};
use researchx_core::{Result, Retraction, RetractionStatus};
use serde::Deserialize;

use super::{LivenessSettings, finding, manners};
use crate::service::{Failure, Reply, Service};

pub(super) fn service(settings: &LivenessSettings) -> Service {
    let endpoint = settings.openalex_url.clone();
    Service::new("openalex", "liveness.openalex_url", endpoint, settings.contact.as_deref(), manners(4, 10))
        .apart("free look-ups, which go on when the budget for searches is spent")
}

/// `None` if OpenAlex does not know `doi`.
pub(super) async fn status(service: &Service, doi: &str) -> Result<Option<Retraction>> {
    let work = service.endpoint().join(&format!("works/doi:{doi}"));
    service.call(|client: &Client| client.get(work.url().clone()).query(&[("select", "id,is_retracted")]), read).await
}

#[derive(Deserialize)]
struct Work {
    is_retracted: bool,
}

fn read(reply: &Reply) -> Result<Option<Retraction>, Failure> {
    if reply.status == StatusCode::NOT_FOUND {
        return Ok(None);
    }
    let status = if reply.json::<Work>()?.is_retracted { RetractionStatus::Retracted } else { RetractionStatus::Clear };
    Ok(Some(finding("OpenAlex", status, None)))
}
