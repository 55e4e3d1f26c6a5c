//! Turns the bytes of a web page, PDF, office file, article, email, book, table or text into a [`Document`].
//!
//! Any input gives either a document with some text, or an error that says why there is none. Nothing here touches
//! the network or the disk. PDF, whose parser is the likeliest to crash or hang, is read in a child process.

mod code;
mod decode;
mod fetched;
mod flow;
mod grid;
mod html;
mod jats;
mod linking;
mod mail;
pub mod manuscript;
mod markdown;
mod metadata;
mod package;
mod pdf;
mod plain;
mod records;
mod rtf;
mod sniff;
mod symbol_font;
mod table;
mod worker;
mod xml;

use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use researchx_core::{Document, Error, Format, Result};
use serde::de::DeserializeOwned;
use tokio::sync::Semaphore;

pub use crate::decode::{decode_html, decode_text};
pub use crate::fetched::FetchedHtml;
use crate::flow::Draft;
pub use crate::linking::PlacedLink;
use crate::manuscript::Manuscript;
use crate::package::{docx, epub, odt, pptx, xlsx};
use crate::records::Entries;
pub use crate::records::{Record, Reference, references};
pub use crate::sniff::{is_readable, readable_extensions};
use crate::table::delimited;
use crate::worker::{Purpose, Request};
pub use crate::worker::{Worker, serve_worker};
pub use html::{StandIn, links};

/// Raised whenever the same bytes may give another document, so that it can key caches.
pub const VERSION: u32 = 6;

/// Larger input is refused.
pub const MAX_BYTES: u64 = 64 << 20;

/// Each line of Markdown or text may be a block, which takes far more memory than its bytes.
const MAX_LINES: usize = 2_000_000;
/// An entry of a bibliography takes many lines. No ordinary one has this many within [`MAX_BYTES`].
const MAX_LINES_OF_ENTRIES: usize = 10_000_000;

/// How many scanned pages of a PDF are read by OCR, at seconds a page. One from the web must not hold up a run.
const MAX_OCR_PAGES: usize = 100;
const MAX_OCR_PAGES_FROM_WEB: usize = 10;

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

    /// Gives up on a PDF after `deadline`, in place of the default of a minute. OCR has its own time.
    pub fn with_pdf_deadline(self, deadline: Duration) -> Self {
        Self { pdf_deadline: deadline, ..self }
    }

    /// Reads a file as one source, off the async threads. Dropping the future kills any child process.
    pub async fn extract(&self, bytes: Arc<[u8]>, hints: Hints) -> Result<Document> {
        if sniff::is_pdf(&bytes) {
            return self.read_pdf(&bytes, &hints, Purpose::Source).await;
        }
        self.blocking(move || {
            let format = sniff::format(&bytes, &hints)?;
            draft(&bytes, &hints, format)?.finish(format, hints.name.as_deref())
        })
        .await
    }

    /// Reads a file as its sources: each entry of JSON Lines, RIS or BibTeX, or else the whole file. There is at
    /// least one, and the warnings of the first name the entries that could not be read.
    pub async fn extract_all(&self, bytes: Arc<[u8]>, hints: Hints) -> Result<Vec<Record>> {
        if sniff::is_pdf(&bytes) {
            return Ok(vec![self.read_pdf::<Document>(&bytes, &hints, Purpose::Source).await?.into()]);
        }
        self.blocking(move || match sniff::format(&bytes, &hints)? {
            format @ (Format::JsonLines | Format::Ris | Format::Bibtex) => {
                let mut warnings = Vec::new();
                let text = lines(&bytes, &hints, format, MAX_LINES_OF_ENTRIES, &mut warnings)?;
                Entries::of(&text, format)?.into_records(warnings)
            }
            format => Ok(vec![draft(&bytes, &hints, format)?.finish(format, hints.name.as_deref())?.into()]),
        })
        .await
    }

    /// Reads a report as sentences, each with the sources that it cites.
    pub async fn manuscript(&self, bytes: Arc<[u8]>, hints: Hints) -> Result<Manuscript> {
        if sniff::is_pdf(&bytes) {
            return self.read_pdf(&bytes, &hints, Purpose::Report).await;
        }
        self.blocking(move || manuscript::read(&bytes, &hints)).await
    }

    async fn read_pdf<T: DeserializeOwned>(&self, bytes: &[u8], hints: &Hints, purpose: Purpose) -> Result<T> {
        sniff::check_size(bytes)?;
        let _core = self.cores.acquire().await.map_err(Error::internal)?;
        let is_from_web =
            hints.name.as_ref().is_some_and(|name| name.starts_with("http://") || name.starts_with("https://"));
        let ocr_pages = if is_from_web { MAX_OCR_PAGES_FROM_WEB } else { MAX_OCR_PAGES };
        self.worker.read(Request { purpose, ocr_pages }, bytes, self.pdf_deadline).await
    }

    async fn blocking<T: Send + 'static>(&self, read: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
        let core = Arc::clone(&self.cores).acquire_owned().await.map_err(Error::internal)?;
        // A blocking task outlives a dropped future, so it is the task that holds the core.
        let task = tokio::task::spawn_blocking(move || {
            let _core = core;
            read()
        });
        task.await.map_err(Error::internal)?
    }
}

/// The error for HTML that has no text.
pub fn needs_javascript() -> Error {
    Error::invalid(
        "the page has no text: it may be one that JavaScript fills in",
        "Save the page from a browser, then give the file to ResearchX.",
    )
}

/// Reads any format but PDF.
fn draft(bytes: &[u8], hints: &Hints, format: Format) -> Result<Draft> {
    let mut warnings = Vec::new();
    let mut lines = |most| lines(bytes, hints, format, most, &mut warnings);
    let mut draft = match format {
        Format::Html => html::read(&decode::decode(bytes, hints, format, &mut warnings)?)?,
        Format::Markdown => markdown::read(&lines(MAX_LINES)?)?,
        Format::Docx => docx::read(bytes)?,
        Format::Pptx => pptx::read(bytes)?,
        Format::Odt => odt::read(bytes)?,
        Format::Rtf => rtf::read(bytes)?,
        // As HTML, because that heeds the encoding in an XML declaration.
        Format::Jats => jats::read(&decode::decode(bytes, hints, Format::Html, &mut warnings)?)?,
        Format::Eml | Format::Mhtml => mail::read(bytes, format, html::read)?,
        Format::Epub => epub::read(bytes)?,
        Format::Xlsx => xlsx::read(bytes)?.into_draft()?,
        Format::Csv => delimited::read(&lines(MAX_LINES)?)?.into_draft()?,
        Format::Code => code::read(&lines(MAX_LINES)?),
        Format::JsonLines | Format::Ris | Format::Bibtex => {
            Entries::of(&lines(MAX_LINES_OF_ENTRIES)?, format)?.into_draft()?
        }
        _ => plain::read(&lines(MAX_LINES)?),
    };
    draft.warnings.extend(warnings);
    Ok(draft)
}

/// The text of a format that is read line by line.
fn lines(bytes: &[u8], hints: &Hints, format: Format, most: usize, warnings: &mut Vec<String>) -> Result<String> {
    let text = decode::decode(bytes, hints, format, warnings)?;
    if text.matches(plain::LINE_ENDS).nth(most).is_some() {
        let message = format!("the source has more lines than the limit of {most}");
        return Err(Error::limit(message, "Split it into smaller files."));
    }
    Ok(text)
}
