//! Both sides of the child process in which a PDF is read, so that a crash or hang costs only that source.
//!
//! The parent writes a line of JSON and the file to the child's standard input. The child answers with one marked
//! line of JSON. Before that, it asks for more time for each page that it reads by OCR.

use std::io::{BufRead, Read, Write};
use std::path::PathBuf;
use std::process::{ExitCode, Stdio};
use std::time::Duration;

use researchx_core::{Error, ErrorCode, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::Command;
use tokio::time::{Instant, timeout_at};

use crate::{MAX_BYTES, manuscript, pdf, sniff};

pub(crate) const DEADLINE: Duration = Duration::from_secs(60);
const MAX_MEMORY: u64 = 1 << 30;

/// Opens the reply, so that whatever else the program prints cannot be taken for it.
const REPLY: &str = "researchx-reply ";
const MORE_TIME: &str = "researchx-more-time";

const HINT: &str = "Open the PDF in a viewer and print it to a new PDF, or split it into smaller files.";

/// A command that calls [`serve_worker`]. The binary passes its own path and a hidden subcommand.
#[derive(Debug, Clone)]
pub struct Worker {
    pub program: PathBuf,
    pub args: Vec<String>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Request {
    pub(crate) purpose: Purpose,
    /// The most pages to read by OCR.
    pub(crate) ocr_pages: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Purpose {
    /// The reply is a document.
    Source,
    /// The reply is a manuscript.
    Report,
}

impl Worker {
    pub(crate) async fn read<T: DeserializeOwned>(
        &self,
        request: Request,
        bytes: &[u8],
        deadline: Duration,
    ) -> Result<T> {
        let mut command = Command::new(&self.program);
        command.args(&self.args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // Ctrl-C reaches the terminal's whole process group, and must not make a sound PDF look like a broken one.
        #[cfg(unix)]
        command.process_group(0);
        let mut child = command.env("RUST_BACKTRACE", "0").kill_on_drop(true).spawn().map_err(|cause| {
            let message = format!("cannot start the PDF reader {}: {cause}", self.program.display());
            Error::new(ErrorCode::Internal, message, "If ResearchX was moved or upgraded while running, restart it.")
                .caused_by(cause)
        })?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (mut stdin, stdout) = pipes.ok_or_else(|| Error::internal("the PDF reader has no pipes"))?;
        let request = serde_json::to_string(&request).map_err(Error::internal)? + "\n";
        let started = Instant::now();
        let too_slow = |allowed: Duration| {
            Error::limit(format!("reading the PDF took longer than the limit of {} s", allowed.as_secs_f32()), HINT)
        };
        let send = async move {
            // A child that stops reading has died, which its missing reply will tell.
            let _ = stdin.write_all(request.as_bytes()).await;
            let _ = stdin.write_all(bytes).await;
            Ok(())
        };
        let receive = async {
            let (mut lines, mut allowed) = (BufReader::new(stdout).lines(), deadline);
            while let Ok(Some(line)) =
                timeout_at(started + allowed, lines.next_line()).await.map_err(|_| too_slow(allowed))?
            {
                if line == MORE_TIME {
                    allowed += pdf::OCR_DEADLINE;
                } else if let Some(reply) = line.strip_prefix(REPLY) {
                    return Ok(serde_json::from_str::<Result<T>>(reply).ok());
                }
            }
            Ok::<_, Error>(None)
        };
        let end = async { child.wait_with_output().await.map_err(Error::internal) };
        let ((), reply, output) = tokio::try_join!(send, receive, end)?;
        reply.unwrap_or_else(|| {
            Err(if String::from_utf8_lossy(&output.stderr).contains("memory allocation") {
                Error::limit(
                    format!("reading the PDF needs more memory than the limit of {} MiB", MAX_MEMORY >> 20),
                    HINT,
                )
            } else {
                Error::invalid(format!("the PDF crashed its parser ({})", output.status), HINT)
            })
        })
    }
}

/// The child's side: reads a PDF from standard input and writes the reply to standard output.
///
/// It lowers the limits of the whole process, which should exit when it returns.
pub fn serve_worker() -> ExitCode {
    confine();
    let reply = answer().unwrap_or_else(|error| json(&Err::<(), _>(error)));
    if writeln!(std::io::stdout(), "\n{REPLY}{reply}").is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn answer() -> Result<String> {
    let (mut stdin, mut request, mut bytes) = (std::io::stdin().lock(), String::new(), Vec::new());
    stdin.read_line(&mut request).map_err(Error::internal)?;
    let request: Request = serde_json::from_str(&request).map_err(Error::internal)?;
    stdin.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(Error::internal)?;
    sniff::check_size(&bytes)?;
    let pages = pdf::Pages::read(bytes, request, ask_for_time)?;
    Ok(match request.purpose {
        Purpose::Source => json(&pages.into_document()),
        Purpose::Report => json(&pages.into_report().and_then(|draft| manuscript::of(draft, Vec::new()))),
    })
}

/// Once the parent has gone, this fails, and no more pages are read for it.
fn ask_for_time() -> bool {
    #[cfg(unix)]
    if let Ok((soft, hard)) = rlimit::Resource::CPU.get() {
        let _ = rlimit::Resource::CPU.set(soft.saturating_add(pdf::OCR_DEADLINE.as_secs()).min(hard), hard);
    }
    writeln!(std::io::stdout(), "\n{MORE_TIME}").is_ok()
}

/// An empty reply counts as a crash.
fn json(reply: &Result<impl Serialize>) -> String {
    serde_json::to_string(reply).unwrap_or_default()
}

/// Caps memory, and also processor time, which ends a spinning child whose parent was killed.
fn confine() {
    #[cfg(unix)]
    {
        use rlimit::Resource;
        let limits = [(Resource::DATA, MAX_MEMORY), (Resource::CPU, DEADLINE.as_secs() + 5), (Resource::CORE, 0)];
        for (resource, limit) in limits {
            // A lower limit that is already in force serves as well.
            let _ = resource.get().and_then(|(soft, hard)| resource.set(limit.min(soft), hard));
        }
    }
}
