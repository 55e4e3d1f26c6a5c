//! All that is fixed when a run is created. With the journal, it is the state machine's only input.

use std::collections::BTreeMap;
use std::path::PathBuf;

use jiff::Timestamp;
use researchx_core::{Dials, Provenance, Run, RunId};
use serde::{Deserialize, Serialize};

use crate::{Cast, Methodology};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Spec {
    pub(crate) id: RunId,
    pub(crate) created_at: Timestamp,
    pub(crate) question: String,
    pub(crate) dials: Dials,
    pub(crate) cast: Cast,
    pub(crate) job: Job,
    pub(crate) provenance: Provenance,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Job {
    Research(Box<Research>),
    /// Checking someone else's report.
    Audit {
        sentences: Vec<CitedSentence>,
        uncited: Vec<String>,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Research {
    pub methodology: Methodology,
    /// Absolute paths of files and folders.
    pub documents: Vec<PathBuf>,
    /// Whether the person approved the plan without asking to see it.
    pub approved: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CitedSentence {
    pub text: String,
    pub heading: String,
    /// Canonical `http`, `https` and `file` URLs. The caller has made sure that the files may be read.
    pub urls: Vec<String>,
    /// Citations that lead nowhere, each with the reason.
    pub broken: Vec<String>,
}

impl Spec {
    pub fn new(id: RunId, question: String, dials: Dials, cast: Cast, job: Job) -> Self {
        let models = cast.models();
        let prompts = if models.is_empty() { BTreeMap::new() } else { crate::prompts::hashes() };
        let provenance = Provenance { version: env!("CARGO_PKG_VERSION").into(), models, prompts };
        // The database keeps microseconds.
        let created_at = Timestamp::now().round(jiff::Unit::Microsecond).unwrap_or_default();
        Self { id, created_at, question, dials, cast, job, provenance }
    }

    /// The run before it has done anything.
    pub(crate) fn blank_run(&self) -> Run {
        let method = match &self.job {
            Job::Research(research) => research.methodology.id.clone(),
            Job::Audit { .. } => "audit".into(),
        };
        let run = Run::queued(self.id.clone(), self.question.clone(), method, self.dials.clone(), self.created_at);
        Run { provenance: self.provenance.clone(), ..run }
    }
}
