//! `researchx export` and `extract`.

use std::path::{Path, PathBuf};

use futures::{StreamExt, stream};
use researchx_app::actions::{ExportFormat, ExportRun, ExtractFile, GetExport};
use researchx_core::text::one_line;
use researchx_core::{Error, Result};
use serde_json::json;

use crate::cli::Export;
use crate::output::{Exit, note, print};
use crate::session::Session;

const FILES_AT_ONCE: usize = 8;

pub(super) async fn export(
    session: &Session,
    Export { run, format, style, no_images, output }: Export,
) -> Result<Exit> {
    let by_name =
        || ExportFormat::of_file(&output.as_deref().filter(|path| !path.is_dir())?.file_name()?.to_string_lossy());
    let format = format.or_else(by_name).unwrap_or(if session.output.json {
        ExportFormat::Json
    } else {
        ExportFormat::Markdown
    });
    let record = session.call(ExportRun { id: run.id.clone(), format, style, no_images }).await?;
    record.body.warnings.iter().for_each(|warning| note(format!("warning: {}", one_line(warning))));
    let export = session.call(GetExport { id: run.id, export: record.id }).await?;
    let is_binary =
        matches!(format, ExportFormat::Bundle | ExportFormat::Pdf | ExportFormat::Docx | ExportFormat::Pptx);
    let target = output.or_else(|| is_binary.then(|| ".".into()));
    let Some(target) = target.filter(|path| path != Path::new("-")) else {
        return match format {
            _ if !is_binary && export.media_type != "application/json" && session.output.json => {
                let text = String::from_utf8_lossy(&export.content.0);
                session.output.show(&json!({ "file_name": export.file_name, "text": text }), || text.to_string())
            }
            _ => print(&export.content.0),
        };
    };
    let path = if target.is_dir() { target.join(&export.file_name) } else { target };
    std::fs::write(&path, &export.content.0).map_err(|cause| Error::io("write", &path, &cause))?;
    let (path, sha256) = (path.display().to_string(), record.body.sha256);
    session.output.show(&json!({ "path": path, "sha256": sha256 }), || format!("Wrote {path}\nSHA-256 {sha256}\n"))
}

/// One file that cannot be read does not stop the rest.
pub(super) async fn extract(session: &Session, files: Vec<PathBuf>) -> Result<Exit> {
    let (are_several, mut exit) = (files.len() > 1, Exit::Success);
    let read =
        |path: PathBuf| async { (path.display().to_string(), session.call(ExtractFile { path: path.into() }).await) };
    let mut results = stream::iter(files).map(read).buffered(FILES_AT_ONCE);
    while let Some((path, result)) = results.next().await {
        match result {
            Ok(file) => {
                let banner = if are_several { format!("==> {path} <==\n") } else { String::new() };
                session.output.show(&file, || format!("{banner}{}\n", file.text))?;
                file.warnings.iter().for_each(|warning| note(format!("warning: {path}: {warning}")));
            }
            Err(mut error) => {
                if !error.message.contains(&path) {
                    error.message = format!("{path}: {}", error.message);
                }
                session.output.show_with(&json!({ "path": path }), String::new, &error)?;
                exit = Exit::Failure;
            }
        }
    }
    Ok(exit)
}
