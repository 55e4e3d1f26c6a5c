//! Files and stored sources, as ResearchX reads them.

use researchx_core::{Digest, Format, Metadata, Result};
use researchx_extract::{Hints, MAX_BYTES};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Access, Action, Content, Context, Effects, FileRef, Route, Shape};

/// Gives the stored text into which a source's citations point.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetSnapshot {
    pub sha256: Digest,
}

impl Action for GetSnapshot {
    type Output = String;
    const NAME: &'static str = "snapshots.get";
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/snapshots/{sha256}").shaped(Shape::Text);

    async fn run(self, context: Context<'_>) -> Result<String> {
        context.workspace().text(&self.sha256).await
    }
}

/// Gives the main text and metadata of a document, web page or table. Nothing is stored.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExtractFile {
    pub path: FileRef,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Extracted {
    pub path: FileRef,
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
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE.reads_paths();
    const ROUTE: Route = Route::post("/extractions");

    async fn run(self, context: Context<'_>) -> Result<Extracted> {
        let hints = Hints { content_type: None, name: Some(self.path.name().into()) };
        let read =
            context.desk.services.extractor.extract(context.read(&self.path, MAX_BYTES).await?.into(), hints).await?;
        let researchx_core::Document { title, text, format, metadata, warnings, .. } = read;
        Ok(Extracted { path: self.path, title, text, format, metadata, warnings })
    }
}

/// Keeps a file for the actions that read one: a run's documents, an audit, a screening.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Upload {
    /// The file's name, whose ending tells its format.
    pub name: String,
    pub content: Content,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Uploaded {
    /// Give it wherever a path is asked for.
    pub file: FileRef,
}

impl Action for Upload {
    type Output = Uploaded;
    const NAME: &'static str = "uploads.create";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES;
    const ROUTE: Route = Route::post("/uploads").shaped(Shape::Upload);

    async fn run(self, context: Context<'_>) -> Result<Uploaded> {
        Ok(Uploaded { file: context.upload(&self.name, self.content).await? })
    }
}
