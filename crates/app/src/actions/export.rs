//! A finished run as a file, and the record of each such file.

mod keeping;

use std::collections::BTreeMap;
use std::time::Duration;

use futures::future::join_all;
use researchx_core::{Cursor, Digest, Error, ErrorCode, Paging, Result, Run, RunId};
use researchx_export::{
    CitationStyle, Picture, Presentation, bibtex, bundle, checklist, file_name, ledger, ris, spreadsheet, without_paths,
};
use researchx_store::{Stored, Workspace};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Access, Action, Content, Context, Effects, File, Route, Shape};

const MOST_PICTURES: usize = 24;
const PICTURE_TIME: Duration = Duration::from_secs(10);

/// Renders a run that has ended, and keeps the file. `exports.get` gives it.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExportRun {
    pub id: RunId,
    pub format: ExportFormat,
    /// The CSL style of the references in HTML, PDF, DOCX and PPTX, such as `apa` or `ieee`.
    pub style: Option<String>,
    /// Leaves out the sources' images, so that nothing is fetched.
    #[serde(default)]
    pub no_images: bool,
}

researchx_core::named_enum! {
    pub enum ExportFormat {
        Markdown = "markdown",
        /// One file that needs no network.
        Html = "html",
        Pdf = "pdf",
        Docx = "docx",
        /// Slides, each with its sources and quotes in its notes.
        Pptx = "pptx",
        Json = "json",
        /// Every claim with its quotes, and all that was rejected or unread, as JSON.
        Ledger = "ledger",
        /// Claims and quotes to tick off, as Markdown.
        Checklist = "checklist",
        /// The cited sources.
        Bibtex = "bibtex",
        /// The cited sources.
        Ris = "ris",
        /// The report's table, with each cell's sources.
        Csv = "csv",
        /// Every record of a systematic review with the decision on it, as CSV.
        Screening = "screening",
        /// A ZIP file with all that is needed to check the report offline.
        Bundle = "bundle",
    }
}

impl ExportFormat {
    /// The format that a file's name stands for.
    pub fn of_file(name: &str) -> Option<Self> {
        let (name, extension) = (format!(".{}", name.to_lowercase()), |format: &Self| format.extension_and_type().0);
        let fitting = Self::ALL.iter().copied().filter(|format| name.ends_with(&format!(".{}", extension(format))));
        fitting.max_by_key(|format| extension(format).len()).or(name.ends_with(".htm").then_some(Self::Html))
    }

    fn extension_and_type(self) -> (&'static str, &'static str) {
        match self {
            Self::Markdown => ("md", "text/markdown; charset=utf-8"),
            Self::Html => ("html", "text/html; charset=utf-8"),
            Self::Pdf => ("pdf", "application/pdf"),
            Self::Docx => ("docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"),
            Self::Pptx => ("pptx", "application/vnd.openxmlformats-officedocument.presentationml.presentation"),
            Self::Json => ("json", "application/json"),
            Self::Ledger => ("ledger.json", "application/json"),
            Self::Checklist => ("checklist.md", "text/markdown; charset=utf-8"),
            Self::Bibtex => ("bib", "application/x-bibtex"),
            Self::Ris => ("ris", "application/x-research-info-systems"),
            Self::Csv => ("csv", "text/csv; charset=utf-8"),
            Self::Screening => ("screening.csv", "text/csv; charset=utf-8"),
            Self::Bundle => ("zip", "application/zip"),
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Export {
    pub format: ExportFormat,
    pub style: Option<String>,
    /// A name that is safe on any file system.
    pub file_name: String,
    pub bytes: usize,
    pub sha256: Digest,
    /// What the file lacks, such as an image or a script's letters.
    pub warnings: Vec<String>,
}

impl Action for ExportRun {
    type Output = Stored<Export>;
    const NAME: &'static str = "exports.create";
    const ACCESS: Access = Access::VIEWER;
    // Its record, like the audit log's, says only that the run was read.
    const EFFECTS: Effects = Effects::NONE.reaches_out();
    const ROUTE: Route = Route::post("/runs/{id}/exports");

    async fn run(self, context: Context<'_>) -> Result<Stored<Export>> {
        let (stored, workspace, mut warnings) = (context.ended(&self.id).await?, context.workspace(), Vec::new());
        // Any export may be sent on, so none says where on this machine a document is.
        let run = without_paths(&stored);
        let style: CitationStyle = self.style.as_deref().map(str::parse).transpose()?.unwrap_or_default();
        let content = match self.format {
            ExportFormat::Markdown => run.report.clone().into(),
            ExportFormat::Json => json(&run)?,
            ExportFormat::Ledger => json(&ledger(&run))?,
            ExportFormat::Checklist => checklist(&run, &workspace.ticks(&run.id).await?).into(),
            ExportFormat::Csv => spreadsheet::table(&run)?,
            ExportFormat::Screening => spreadsheet::screening(&run)?,
            ExportFormat::Bundle => bundled(workspace, run.clone()).await?,
            ExportFormat::Bibtex => bibtex(&run).into(),
            ExportFormat::Ris => ris(&run).into(),
            format @ (ExportFormat::Html | ExportFormat::Pdf | ExportFormat::Docx | ExportFormat::Pptx) => {
                let is_plain = self.no_images || format == ExportFormat::Pptx;
                let pictures =
                    if is_plain { BTreeMap::new() } else { pictures(context, &stored, &mut warnings).await? };
                let (run, presentation) = (run.clone(), Presentation { style, pictures });
                let (bytes, more) = researchx_research::compute(move || typeset(format, &run, &presentation)).await??;
                warnings.extend(more);
                bytes
            }
        };
        let (Self { format, style, .. }, bytes) = (self, content.len());
        let (file_name, sha256) = (file_name(&run, format.extension_and_type().0), Digest::of(&content));
        let export = Export { format, style, file_name, bytes, sha256, warnings };
        context.keep_export(&run.id, export, content).await
    }
}

/// Lists the files that a run was exported as, newest first.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListExports {
    pub id: RunId,
    #[schemars(range(min = 1, max = Paging::MOST))]
    pub limit: Option<u32>,
    pub cursor: Option<Cursor>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ExportList {
    pub exports: Vec<Stored<Export>>,
    pub next: Option<Cursor>,
}

impl Action for ListExports {
    type Output = ExportList;
    const NAME: &'static str = "exports.list";
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/runs/{id}/exports");

    async fn run(self, context: Context<'_>) -> Result<ExportList> {
        let (exports, next) = context.workspace().exports(&self.id, &Paging::new(self.limit, self.cursor)?).await?;
        Ok(ExportList { exports, next })
    }
}

/// Gives an exported file, byte for byte as it was made.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetExport {
    pub id: RunId,
    /// The export's id.
    pub export: String,
}

impl Action for GetExport {
    type Output = File;
    const NAME: &'static str = "exports.get";
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/runs/{id}/exports/{export}").shaped(Shape::Download);

    async fn run(self, context: Context<'_>) -> Result<File> {
        let (Export { format, file_name, .. }, content) = context.kept_export(&self.id, &self.export).await?;
        Ok(File { file_name, media_type: format.extension_and_type().1.into(), content: Content(content) })
    }
}

impl Context<'_> {
    /// A run that has its report.
    pub(super) async fn ended(self, id: &RunId) -> Result<Run> {
        let run = self.runtime.engine().get(id).await?;
        if !run.status.has_ended() {
            let message = format!("run {id} is {}, and has no report yet", run.status);
            let hint =
                format!("`researchx runs resume {id}` finishes it; `researchx runs cancel {id}` reports what it has.");
            return Err(Error::new(ErrorCode::InvalidTransition, message, hint));
        }
        Ok(run)
    }
}

/// The images of the cited sources, but for those that were hidden. One that cannot be had is only a warning.
async fn pictures(context: Context<'_>, run: &Run, warnings: &mut Vec<String>) -> Result<BTreeMap<String, Picture>> {
    let mut sources = run.cited_sources();
    sources.retain(|source| source.picture().is_some() && !run.filing.labels.hidden_images.contains(&source.id));
    sources.truncate(MOST_PICTURES);
    let fetched =
        join_all(sources.iter().map(|source| tokio::time::timeout(PICTURE_TIME, context.picture(source)))).await;
    let mut pictures = BTreeMap::new();
    for (source, fetched) in sources.iter().zip(fetched) {
        match fetched.unwrap_or_else(|_| Ok(Err(format!("it took over {} seconds", PICTURE_TIME.as_secs()))))? {
            Ok(picture) => drop(pictures.insert(source.id.clone(), picture)),
            Err(why) => warnings.push(format!("The image of “{}” was left out: {why}.", source.title)),
        }
    }
    Ok(pictures)
}

/// The file, and what it lacks.
fn typeset(format: ExportFormat, run: &Run, presentation: &Presentation) -> Result<(Vec<u8>, Vec<String>)> {
    match format {
        ExportFormat::Pdf => researchx_export::pdf(run, presentation).map(|pdf| (pdf.bytes, pdf.warnings)),
        ExportFormat::Docx => Ok((researchx_export::docx(run, presentation)?, Vec::new())),
        ExportFormat::Pptx => Ok((researchx_export::pptx(run, presentation)?, Vec::new())),
        _ => Ok((researchx_export::html(run, presentation).into(), Vec::new())),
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
    let mut trace = workspace.events(&run.id, 0, u32::MAX).await?;
    // A bundle is for outsiders, and notes are among colleagues.
    trace.retain(|event| !matches!(event.kind, researchx_core::EventKind::Note { .. }));
    tokio::task::spawn_blocking(move || bundle::write(&run, &trace, blobs)).await.map_err(Error::internal)?
}
