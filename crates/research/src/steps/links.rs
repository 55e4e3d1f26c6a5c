//! Listing the links that stand in some passages of web pages, so that a worker can follow one by its id.

use researchx_core::text::shortened;
use researchx_core::{Phase, Result};
use researchx_sources::canonical;
use researchx_workflow::{Done, Record, Step};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::evidence::{Excerpt, Origin};
use crate::executor::{Context, Executor, compute};
use crate::lead::{Lead, Target};

/// Shorter words, such as a footnote's number, say nothing of where a link leads.
const LEAST_WORDS_BYTES: usize = 4;

#[derive(Debug, Serialize)]
pub(crate) struct ListLinks {
    /// Passages of HTML pages.
    pub(crate) passages: Vec<Excerpt>,
}

/// Each has the words of its link for a title. They lead to other pages on the web, each once.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Links(pub(crate) Vec<Lead>);

impl Record for Links {
    const KIND: &'static str = "links";
}

impl Step<Executor> for ListLinks {
    const NAME: &'static str = "ListLinks";
    const PHASE: Phase = Phase::Extracting;
    type Output = Links;

    async fn perform(&self, executor: &Executor, _: &Context) -> Result<Done<Links>> {
        let (mut leads, mut seen) = (Vec::<Lead>::new(), Vec::<&Origin>::new());
        for origin in self.passages.iter().map(|passage| &passage.origin) {
            let Some(base) = Url::parse(&origin.url).ok().filter(|_| !seen.contains(&origin)) else { continue };
            seen.push(origin);
            let raw = executor.services.workspace.blob(&origin.snapshot.raw).await?;
            let links = compute(move || researchx_extract::links(&String::from_utf8_lossy(&raw))).await?;
            let is_shown = |words: &str| {
                words.len() >= LEAST_WORDS_BYTES
                    && self.passages.iter().any(|passage| passage.origin == *origin && passage.text.contains(words))
            };
            for (words, target) in links.unwrap_or_default().into_iter().filter(|(words, _)| is_shown(words)) {
                let on_web = base.join(&target).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
                let Some(url) = on_web.and_then(|url| canonical(url.as_str())) else { continue };
                if url != origin.url && leads.iter().all(|lead| lead.target.url != url) {
                    let summary = format!("linked from {}", shortened(&origin.title, 60));
                    leads.push(Lead::new(Target::address(&url), shortened(&words, 80), summary));
                }
            }
        }
        Ok(Links(leads).into())
    }
}
