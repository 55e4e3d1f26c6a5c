//! The text of a source, as ResearchX reads it.

use std::path::PathBuf;

use researchx_core::{Digest, Format, Metadata, Result, Role};
use researchx_engine::read_file;
use researchx_extract::{Hints, MAX_BYTES};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Action, Context, Effects};

/// Gives the stored text into which a source's citations point.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetSnapshot {
    pub sha256: Digest,
}

impl Action for GetSnapshot {
    type Output = String;
    const NAME: &'static str = "snapshots.get";
    const LEAST_ROLE: Role = Role::Viewer;
    const EFFECTS: Effects = Effects::NONE;

    async fn run(self, context: Context<'_>) -> Result<String> {
        context.app.services.workspace.text(&self.sha256).await
    }
}

/// Gives the main text and metadata of a document, web page or table. Nothing is stored.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExtractFile {
    pub path: PathBuf,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Extracted {
    pub path: PathBuf,
    pub title: String,
    pub text: String,
    pub format: Format,
    #[serde(flatten)]
    pub metadata: Metadata,
    pub warnings: Vec<String>,
}

impl Action for ExtractFile {
    type Output = Extracted;
    const NAME: &'static str = "files.extract";
    const LEAST_ROLE: Role = Role::Viewer;
    const EFFECTS: Effects = Effects::NONE.reads_paths();

    async fn run(self, context: Context<'_>) -> Result<Extracted> {
        let hints = Hints { content_type: None, name: Some(self.path.to_string_lossy().into()) };
        let read =
            context.app.services.extractor.extract(read_file(&self.path, MAX_BYTES).await?.into(), hints).await?;
        let researchx_core::Document { title, text, format, metadata, warnings, .. } = read;
        Ok(Extracted { path: self.path, title, text, format, metadata, warnings })
    }
}
