//! Turns the bytes of a web page, PDF, Markdown or text file into a [`Document`].
//!
//! Any input gives either a document with some text, or an error that says why there is none. Nothing here touches
//! the network or the disk. PDF, whose parser is the likeliest to crash or hang, is read in a child process.

mod decode;
mod flow;
mod html;
pub mod manuscript;
mod markdown;
mod metadata;
mod pdf;
mod plain;
mod sniff;
mod worker;

use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use researchx_core::{Document, Error, Format, Result};
use tokio::sync::Semaphore;

pub use crate::decode::decode_text;
pub use crate::sniff::is_readable;
pub use crate::worker::{Worker, serve_worker};

/// Raised whenever the same bytes may give another document, so that it can key caches.
pub const VERSION: u32 = 1;

/// Larger input is refused.
pub const MAX_BYTES: u64 = 64 << 20;

/// Each line of Markdown or text may be a block, which takes far more memory than its bytes.
const MAX_LINES: usize = 2_000_000;

/// What is known of a source besides its bytes, which always have the last word.
#[derive(Debug, Clone, Default)]
pub struct Hints {
    /// The HTTP header, with its charset.
    pub content_type: Option<String>,
    /// A file name or URL.
    pub name: Option<String>,
}

/// Reads sources, as many at once as there are cores. Clones share that allowance.
#[derive(Debug, Clone)]
pub struct Extractor {
    worker: Arc<Worker>,
    cores: Arc<Semaphore>,
    pdf_deadline: Duration,
}

impl Extractor {
    pub fn new(worker: Worker) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        Self { worker: Arc::new(worker), cores: Arc::new(Semaphore::new(cores)), pdf_deadline: worker::DEADLINE }
    }

    /// Gives up on a PDF after `deadline`, in place of the default of a minute.
    pub fn with_pdf_deadline(self, deadline: Duration) -> Self {
        Self { pdf_deadline: deadline, ..self }
    }

    /// Reads one source, off the async threads. Dropping the future kills any child process.
    pub async fn extract(&self, bytes: Arc<[u8]>, hints: Hints) -> Result<Document> {
        let format = sniff::format(&bytes, &hints)?;
        let core = Arc::clone(&self.cores).acquire_owned().await.map_err(Error::internal)?;
        if format == Format::Pdf {
            return self.worker.read(&bytes, self.pdf_deadline).await;
        }
        // A blocking task outlives a dropped future, so it is the task that holds the core.
        let task = tokio::task::spawn_blocking(move || {
            let _core = core;
            read_text(&bytes, &hints, format)
        });
        task.await.map_err(Error::internal)?
    }
}

fn read_text(bytes: &[u8], hints: &Hints, format: Format) -> Result<Document> {
    let text = decode::decode(bytes, hints, format)?;
    if format != Format::Html && text.matches(plain::LINE_ENDS).nth(MAX_LINES).is_some() {
        let message = format!("the source has more lines than the limit of {MAX_LINES}");
        return Err(Error::limit(message, "Split it into smaller files."));
    }
    let draft = match format {
        Format::Html => html::read(&text)?,
        Format::Markdown => markdown::read(&text)?,
        _ => plain::read(&text),
    };
    draft.finish(format)
}
