//! Reading one file or page into the documents that it holds.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use researchx_core::text::{one_line, shortened};
use researchx_core::{Digest, Error, ErrorCode, Format, Metadata, Result};
use researchx_extract::{Hints, Record};
use researchx_sources::{FetchError, FetchFailure, ReadFailure, Reader, Validators};
use researchx_store::{NewDocument, SnapshotBatch};
use serde::{Deserialize, Serialize};
use url::Url;

use super::freshness::Stamp;
use super::places::{self, Rules};
use crate::stored_document::{Entry, Passage, title_key};
use crate::{Library, StoredDocument, blocking};

const LONGEST_KEY: usize = 200;
const LONGEST_TITLE: usize = 500;

/// What is noted of a file or page.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Note {
    /// Of all that went into the last good reading.
    pub(super) fingerprint: Option<Digest>,
    pub(super) validators: Validators,
    pub(super) documents: usize,
    pub(super) attachments: Vec<Attachment>,
    /// Why the last attempt failed. The documents of the reading before it are kept.
    pub(crate) error: Option<Error>,
    /// Whether that attempt showed the kept documents to differ from the file.
    pub(super) is_outdated: bool,
    /// The file's stamp at the last attempt.
    pub(super) stamp: Option<Stamp>,
}

impl Note {
    /// The URLs of the PDFs that the file's entries point to.
    pub(crate) fn attached(&self) -> impl Iterator<Item = &String> {
        self.attachments.iter().map(|attached| &attached.url)
    }

    /// Has the next import read the file even if it has not changed.
    pub(crate) fn outdated(self) -> Self {
        Self { fingerprint: None, validators: Validators::default(), ..self }
    }
}

/// A PDF that an entry of a bibliography points to, with what the entry says of it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Attachment {
    pub(super) url: String,
    title: String,
    metadata: Metadata,
}

/// A file or page to read.
#[derive(Debug)]
pub(super) struct Task {
    pub(super) url: String,
    /// None has it read afresh.
    pub(super) known: Option<Note>,
    pub(super) attached: Option<Attachment>,
}

/// A file that is new or has changed.
#[derive(Debug)]
pub(super) struct ChangedFile {
    pub(super) note: Note,
    pub(super) documents: Vec<NewDocument<Entry>>,
    pub(super) snapshots: SnapshotBatch,
}

impl Library {
    /// None if it is as it was.
    pub(super) async fn read(
        &self,
        Task { url, known, attached }: Task,
        rules: Arc<Rules>,
    ) -> Result<Option<ChangedFile>> {
        let known = known.filter(|known| known.error.is_none()).unwrap_or_default();
        let (bytes, hints, validators) = match places::path_of(&url) {
            Some(path) => {
                let hints = Hints { content_type: None, name: Some(path.to_string_lossy().into()) };
                (Arc::<[u8]>::from(blocking(move || places::read(&path)).await?), hints, Validators::default())
            }
            None => {
                let reader = Reader { fetcher: &self.parts.fetcher, extractor: &self.parts.extractor };
                let validators = known.fingerprint.is_some().then_some(&known.validators);
                match reader.download(&url, validators).await.map_err(|failure| unfetched(&url, failure))? {
                    Some(page) => (page.bytes, page.hints, page.validators),
                    None => return Ok(None),
                }
            }
        };
        let fingerprint = fingerprint(&(researchx_extract::VERSION, Digest::of(&bytes), &attached))?;
        if known.fingerprint.as_ref() == Some(&fingerprint) {
            return Ok(None);
        }
        let records = self.parts.extractor.extract_all(Arc::clone(&bytes), hints).await?;
        let mut reading = ChangedFile {
            note: Note { fingerprint: Some(fingerprint), validators, ..Note::default() },
            documents: Vec::new(),
            snapshots: SnapshotBatch::default(),
        };
        let uploads = self.parts.uploads.clone();
        blocking(move || {
            let mut fragments = HashMap::new();
            for mut record in records {
                let (own_url, key) = if record.raw.is_empty() {
                    (url.clone(), record.key.clone().unwrap_or_else(|| places::shown(&url)))
                } else {
                    let key = record_key(&record);
                    (record_url(&url, &key, &mut fragments), key)
                };
                if let Some(attached) = &attached {
                    attached.describe(&mut record)?;
                }
                if rules.allow(&own_url) {
                    reading.add(own_url, &key, record, &bytes)?;
                }
            }
            if places::url_of(&uploads).is_some_and(|uploads| places::is_within(&url, &uploads)) {
                let folder = url.rsplit_once('/').unwrap_or_default().0;
                reading.note.attachments.retain(|attached| places::is_within(&attached.url, folder));
            }
            Ok(Some(reading))
        })
        .await
    }
}

impl ChangedFile {
    fn add(&mut self, url: String, key: &str, record: Record, file: &[u8]) -> Result<()> {
        let Record { raw, document, attachments, .. } = record;
        let key =
            if key.chars().nth(LONGEST_KEY).is_some() && !raw.is_empty() { &shortened(key, LONGEST_KEY) } else { key };
        let (document, path) = (Arc::new(document), places::path_of(&url));
        let file_name = path.as_deref().and_then(Path::file_name).map(|name| name.to_string_lossy());
        let title = match shortened(&one_line(&document.title), LONGEST_TITLE) {
            title if !title.is_empty() => title,
            _ => one_line(file_name.as_deref().filter(|_| raw.is_empty()).unwrap_or(key)),
        };
        // A bibliography on the web has no say in which local files are read.
        if let Some(folder) = path.as_deref().and_then(Path::parent) {
            let urls = attachments.iter().filter_map(|written| attached_pdf(folder, written));
            let metadata = &document.metadata;
            self.note.attachments.extend(urls.map(|url| Attachment {
                url,
                title: title.clone(),
                metadata: metadata.clone(),
            }));
        }
        let snapshot = self.snapshots.add(if raw.is_empty() { file } else { &raw }, &document)?;
        let passages = Passage::cut(&url, &document);
        self.note.documents += 1;
        self.documents.push(new_document(Entry {
            passages,
            pages: document.pages.clone(),
            stored_document: StoredDocument {
                url,
                key: key.into(),
                title,
                snapshot,
                format: document.format,
                metadata: document.metadata.clone(),
                read_at: Timestamp::now(),
                warnings: document.warnings.clone(),
            },
        })?);
        Ok(())
    }
}

/// An entry with all that the store looks it up and compares it by.
pub(super) fn new_document(entry: Entry) -> Result<NewDocument<Entry>> {
    let StoredDocument { url, key, title, snapshot, .. } = &entry.stored_document;
    Ok(NewDocument {
        url: url.clone(),
        key: key.clone(),
        title_key: title_key(title),
        fingerprint: fingerprint(&(&snapshot.text, &snapshot.outline, &entry.passages))?,
        passages: entry.passages.len(),
        body: entry,
    })
}

impl Attachment {
    /// Puts what the entry says over what the PDF says of itself.
    fn describe(&self, Record { document, .. }: &mut Record) -> Result<()> {
        if document.format != Format::Pdf {
            return Err(Error::invalid("the attachment is not a PDF", "Export the bibliography again with its files."));
        }
        document.metadata.correct(self.metadata.clone());
        document.title.clone_from(&self.title);
        Ok(())
    }
}

pub(super) fn is_pdf(name: &str) -> bool {
    Path::new(name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pdf"))
}

fn attached_pdf(folder: &Path, written: &str) -> Option<String> {
    let path = match Url::parse(written) {
        Ok(url) if url.scheme() == "file" => url.to_file_path().ok()?,
        Ok(url) if url.has_host() => return None,
        _ => folder.join(written),
    };
    places::url_of(&path).filter(|url| is_pdf(url))
}

/// Never the record's place in its file, which the next export changes while its citations are still counted by it.
fn record_key(Record { key, document, .. }: &Record) -> String {
    let named = if document.title.is_empty() { &document.text } else { &document.title };
    key.clone().or_else(|| document.metadata.doi.clone()).unwrap_or_else(|| Digest::of(named).short().into())
}

/// The URL of a record. `taken` counts the uses of each key, so that records that share one are told apart.
fn record_url(file_url: &str, key: &str, taken: &mut HashMap<String, usize>) -> String {
    let fragment: String = url::form_urlencoded::byte_serialize(shortened(key, LONGEST_KEY).as_bytes()).collect();
    let uses = taken.entry(fragment.clone()).or_default();
    *uses += 1;
    // An encoded key never holds a tilde.
    if *uses == 1 { format!("{file_url}#{fragment}") } else { format!("{file_url}#{fragment}~{uses}") }
}

fn fingerprint(parts: &impl Serialize) -> Result<Digest> {
    serde_json::to_vec(parts).map(Digest::of).map_err(Error::internal)
}

fn unfetched(url: &str, failure: ReadFailure) -> Error {
    let FetchError { kind, reason } = match failure {
        ReadFailure::Fetch(failure) => failure,
        ReadFailure::Extraction(error) => return error,
    };
    let code = match kind {
        FetchFailure::Gone => ErrorCode::NotFound,
        FetchFailure::Blocked | FetchFailure::Refused => ErrorCode::Forbidden,
        FetchFailure::TimedOut => ErrorCode::ProviderTimeout,
        FetchFailure::TooLarge => ErrorCode::LimitExceeded,
        FetchFailure::Failed => ErrorCode::ProviderUnavailable,
    };
    Error::new(code, format!("cannot fetch {url}: {reason}"), "Save the page in a browser, then add the file.")
}
