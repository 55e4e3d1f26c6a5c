//! Both sides of the child process in which a PDF is read, so that a crash or hang costs only that source.
//!
//! The parent writes the file to the child's standard input. The child answers with one marked line of JSON.

use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::{ExitCode, Stdio};
use std::time::Duration;

use researchx_core::{Document, Error, ErrorCode, Result};
use tokio::io::AsyncWriteExt;
use tokio::process::Command;

use crate::{MAX_BYTES, pdf, sniff};

pub(crate) const DEADLINE: Duration = Duration::from_secs(60);
const MAX_MEMORY: u64 = 1 << 30;

/// Opens the reply, so that whatever else the program prints cannot be taken for it.
const REPLY: &str = "\nresearchx-reply ";

const HINT: &str = "Open the PDF in a viewer and print it to a new PDF, or split it into smaller files.";

/// A command that calls [`serve_worker`]. The binary passes its own path and a hidden subcommand.
#[derive(Debug, Clone)]
pub struct Worker {
    pub program: PathBuf,
    pub args: Vec<String>,
}

impl Worker {
    pub(crate) async fn read(&self, bytes: &[u8], deadline: Duration) -> Result<Document> {
        let mut command = Command::new(&self.program);
        command.args(&self.args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // Ctrl-C reaches the terminal's whole process group, and must not make a sound PDF look like a broken one.
        #[cfg(unix)]
        command.process_group(0);
        let mut child = command.env("RUST_BACKTRACE", "0").kill_on_drop(true).spawn().map_err(|cause| {
            let message = format!("cannot start the PDF reader {}: {cause}", self.program.display());
            Error::new(ErrorCode::Internal, message, "If ResearchX was moved or upgraded while running, restart it.")
        })?;
        let stdin = child.stdin.take();
        let send = async move {
            if let Some(mut stdin) = stdin {
                // A child that stops reading has died, which its missing reply will tell.
                let _ = stdin.write_all(bytes).await;
            }
        };
        let exchange = async { tokio::join!(send, child.wait_with_output()).1 };
        let output = tokio::time::timeout(deadline, exchange).await.map_err(|_| {
            Error::limit(format!("reading the PDF took longer than the limit of {} s", deadline.as_secs_f32()), HINT)
        })?;
        let output = output.map_err(Error::internal)?;
        let stdout = String::from_utf8_lossy(&output.stdout);
        let reply = stdout.split_once(REPLY).and_then(|(_, reply)| serde_json::from_str(reply.lines().next()?).ok());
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
    let mut bytes = Vec::new();
    let reply = match std::io::stdin().lock().take(MAX_BYTES + 1).read_to_end(&mut bytes) {
        Ok(_) => sniff::check_size(&bytes).and_then(|()| pdf::read(bytes)),
        Err(cause) => Err(Error::internal(cause)),
    };
    let sent = serde_json::to_string(&reply).is_ok_and(|json| writeln!(std::io::stdout(), "{REPLY}{json}").is_ok());
    if sent { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Caps memory, and also processor time, which ends a spinning child whose parent was killed.
fn confine() {
    #[cfg(unix)]
    {
        use rlimit::Resource;
        let limits = [(Resource::DATA, MAX_MEMORY), (Resource::CPU, DEADLINE.as_secs() + 5), (Resource::CORE, 0)];
        for (resource, limit) in limits {
            // This fails where a lower limit is already in force, which serves as well.
            let _ = resource.set(limit, limit);
        }
    }
}
