//! Whether a text is about a question, by its words.

use researchx_core::text::shortened;
use researchx_core::{Phase, Result};
use researchx_retrieve::Query;
use researchx_workflow::{Done, Record, Step};
use serde::{Deserialize, Serialize};

use super::screen::SUMMARY_CHARS;
use crate::evidence::Origin;
use crate::executor::{Context, Executor, compute};
use crate::fallback::subjects::is_about;

#[derive(Debug, Serialize)]
pub(crate) struct Assess {
    pub(crate) query: Query,
    pub(crate) source: Origin,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Assessed {
    pub(crate) is_about: bool,
    /// Its opening, for a model to read.
    pub(crate) opening: String,
}

impl Record for Assessed {
    const KIND: &'static str = "assessed";
}

impl Step<Executor> for Assess {
    const NAME: &'static str = "Assess";
    const PHASE: Phase = Phase::Extracting;
    type Output = Assessed;

    async fn perform(&self, executor: &Executor, _: &Context) -> Result<Done<Assessed>> {
        let (texts, query) = (executor.load([&self.source]).await?, self.query.clone());
        compute(move || {
            let document = texts[0].document();
            let is_about = query.variants.iter().chain([&query.topic]).any(|wording| is_about(wording, document));
            Assessed { is_about, opening: shortened(&document.text, SUMMARY_CHARS) }.into()
        })
        .await
    }
}
