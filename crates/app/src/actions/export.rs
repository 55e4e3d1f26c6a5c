//! A finished run as a file.

use std::collections::BTreeMap;

use researchx_core::{Error, ErrorCode, Result, Role, Run, RunId};
use researchx_report::{bundle, checklist, file_name, ledger, spreadsheet};
use researchx_store::Workspace;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Action, Context, Effects};

/// Renders a run that has ended.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExportRun {
    pub id: RunId,
    pub format: ExportFormat,
}

researchx_core::named_enum! {
    pub enum ExportFormat {
        Markdown = "markdown",
        Json = "json",
        /// Every claim with its quotes, and all that was rejected or unread, as JSON.
        Ledger = "ledger",
        /// Claims and quotes to tick off, as Markdown.
        Checklist = "checklist",
        /// The report's table, with each cell's sources.
        Csv = "csv",
        /// Every record of a systematic review with the decision on it, as CSV.
        Screening = "screening",
        /// A ZIP file with all that is needed to check the report offline.
        Bundle = "bundle",
    }
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Export {
    /// A name that is safe on any file system.
    pub file_name: String,
    pub content: Vec<u8>,
}

impl Action for ExportRun {
    type Output = Export;
    const NAME: &'static str = "runs.export";
    const LEAST_ROLE: Role = Role::Viewer;
    const EFFECTS: Effects = Effects::NONE;

    async fn run(self, context: Context<'_>) -> Result<Export> {
        let run = context.ended(&self.id).await?;
        let (extension, content) = match self.format {
            ExportFormat::Markdown => ("md", run.report.clone().into()),
            ExportFormat::Json => ("json", json(&run)?),
            ExportFormat::Ledger => ("ledger.json", json(&ledger(&run))?),
            ExportFormat::Checklist => ("checklist.md", checklist(&run).into()),
            ExportFormat::Csv => ("csv", spreadsheet::table(&run)?),
            ExportFormat::Screening => ("screening.csv", spreadsheet::screening(&run)?),
            ExportFormat::Bundle => ("zip", bundled(&context.app.services.workspace, run.clone()).await?),
        };
        Ok(Export { file_name: file_name(&run, extension), content })
    }
}

impl Context<'_> {
    /// A run that has its report.
    pub(super) async fn ended(self, id: &RunId) -> Result<Run> {
        let run = self.app.engine.get(id).await?;
        if !run.status.has_ended() {
            let message = format!("run {id} is {}, and has no report yet", run.status);
            let hint =
                format!("`researchx runs resume {id}` finishes it; `researchx runs cancel {id}` reports what it has.");
            return Err(Error::new(ErrorCode::InvalidTransition, message, hint));
        }
        Ok(run)
    }
}

fn json(value: &impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_string_pretty(value).map(|json| (json + "\n").into()).map_err(Error::internal)
}

async fn bundled(workspace: &Workspace, run: Run) -> Result<Vec<u8>> {
    let mut blobs = BTreeMap::new();
    for source in &run.sources {
        for digest in [&source.sha256, &source.raw_sha256] {
            blobs.insert(digest.clone(), workspace.blob(digest).await?);
        }
    }
    let trace = workspace.events(&run.id, 0).await?;
    tokio::task::spawn_blocking(move || bundle::write(&run, &trace, blobs)).await.map_err(Error::internal)?
}
