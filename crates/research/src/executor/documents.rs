//! The user's own files, read so that a run can search them. Only those that it picks become snapshots.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use futures::{StreamExt, stream};
use researchx_core::{Digest, Document, Error, Result, Unread};
use researchx_extract::{Hints, MAX_BYTES, is_readable};
use researchx_retrieve::Indexed;
use url::Url;

use super::{Executor, compute, cores};
use crate::spec::Job;

const MOST_FILES: usize = 20_000;
const MOST_BYTES: u64 = 2 << 30;
/// Extractions are cached this many at a time, so that an interrupted first run is not wasted.
const BATCH: usize = 64;
/// Documents that a user would expect to be read, and so must hear were not. Images and code are passed over.
const OTHER_DOCUMENTS: &[&str] = &["doc", "mbox", "msg", "odp", "ods", "ppt", "xls", "xlsb"];

#[derive(Debug, Default)]
pub(crate) struct Corpus {
    pub(crate) urls: Vec<String>,
    pub(crate) documents: Vec<Indexed>,
    pub(crate) unread: Vec<Unread>,
}

/// A file's bytes. One that is too large, or is a device or pipe, is refused without being read.
pub async fn read_file(path: &Path, most_bytes: u64) -> Result<Vec<u8>> {
    let path = path.to_owned();
    let read = move || {
        let failed = |cause| Error::io("read", &path, &cause);
        let metadata = std::fs::metadata(&path).map_err(failed)?;
        if !metadata.is_file() {
            return Err(Error::invalid(
                format!("{} is not a regular file", path.display()),
                "Give the path of a file.",
            ));
        }
        if metadata.len() > most_bytes {
            let message = format!("{} is over the limit of {} MiB", path.display(), most_bytes >> 20);
            return Err(Error::limit(message, "Split it into smaller files."));
        }
        let mut bytes = Vec::new();
        std::fs::File::open(&path).and_then(|file| file.take(most_bytes).read_to_end(&mut bytes)).map_err(failed)?;
        Ok(bytes)
    };
    tokio::task::spawn_blocking(read).await.map_err(Error::internal)?
}

/// A file as it is now.
pub(super) struct LocalFile {
    pub(super) bytes: Arc<[u8]>,
    pub(super) document: Document,
    /// The key under which to cache the document, if it did not come from there.
    uncached: Option<String>,
}

impl Executor {
    pub(crate) async fn corpus(&self) -> Result<Arc<Corpus>> {
        self.documents.get_or_init(|| self.read_corpus()).await.clone()
    }

    pub(super) async fn local_file(&self, url: &str) -> Result<LocalFile> {
        let path = Url::parse(url).ok().and_then(|url| url.to_file_path().ok());
        let path =
            path.ok_or_else(|| Error::invalid(format!("{url} is not a path on this machine"), "Check the link."))?;
        let bytes: Arc<[u8]> = read_file(&path, MAX_BYTES).await?.into();
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let key = format!("file/{}/{}.{extension}", researchx_extract::VERSION, Digest::of(&bytes));
        if let Some(document) = self.services.workspace.cached(&key).await? {
            return Ok(LocalFile { bytes, document, uncached: None });
        }
        let hints = Hints { content_type: None, name: Some(path.to_string_lossy().into()) };
        let document = self.services.extractor.extract(Arc::clone(&bytes), hints).await?;
        Ok(LocalFile { bytes, document, uncached: Some(key) })
    }

    async fn read_corpus(&self) -> Result<Arc<Corpus>> {
        let Job::Research(research) = &self.spec.job else { return Ok(Arc::default()) };
        let roots = research.documents.clone();
        let (urls, unread) = compute(move || list(&roots)).await??;
        let mut corpus = Corpus { unread, ..Corpus::default() };
        let read = |url: String| async {
            let indexed = async {
                let LocalFile { document, uncached, .. } = self.local_file(&url).await?;
                let url = url.clone();
                Ok::<_, Error>((compute(move || Indexed::new(&url, Arc::new(document))).await?, uncached))
            };
            (indexed.await, url)
        };
        for batch in urls.chunks(BATCH) {
            // A reading that was left half done would keep its database connection, and the write below might get none.
            let batch: Vec<_> = stream::iter(batch.to_vec()).map(read).buffered(4 * cores()).collect().await;
            let mut fresh = Vec::new();
            for (result, url) in batch {
                match result {
                    Ok((indexed, uncached)) => {
                        fresh.extend(uncached.map(|key| (key, Arc::clone(indexed.document()))));
                        corpus.urls.push(url);
                        corpus.documents.push(indexed);
                    }
                    Err(error) => corpus.unread.push(Unread::new(url, error.message)),
                }
            }
            if !fresh.is_empty() {
                self.services.workspace.cache(&fresh).await?;
            }
        }
        if corpus.urls.is_empty() {
            let why = corpus.unread.first().map(|file| format!(" ({}: {})", file.url, file.reason)).unwrap_or_default();
            let hint = "Give PDF, DOCX, PPTX, XLSX, ODT, RTF, EPUB, JATS, EML, HTML, MHTML, Markdown, CSV or text \
                files, or folders that hold some.";
            let what =
                if why.is_empty() { "there are no documents to read" } else { "none of the documents could be read" };
            return Err(Error::invalid(format!("{what}{why}"), hint));
        }
        Ok(Arc::new(corpus))
    }
}

/// The URLs of the files under `roots`, in order, leaving out hidden ones and those that a `.gitignore` there names.
fn list(roots: &[PathBuf]) -> Result<(Vec<String>, Vec<Unread>)> {
    let (mut urls, mut unread, mut bytes) = (Vec::new(), Vec::new(), 0);
    let url_of = |path: &Path| Url::from_file_path(path).map_or_else(|()| path.display().to_string(), String::from);
    for root in roots {
        let mut walk = ignore::WalkBuilder::new(root);
        // Within a repository its root's rules hold too. Elsewhere no folder above has a say.
        let is_in_repository = root.ancestors().any(|above| above.join(".git").exists());
        for found in
            walk.follow_links(true).parents(is_in_repository).git_global(false).require_git(is_in_repository).build()
        {
            let entry = match found {
                Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_dir()) => continue,
                Ok(entry) => entry,
                Err(ignore::Error::WithPath { path, .. }) if !is_readable(&path) && !path.is_dir() => continue,
                Err(cause) => {
                    let path = if let ignore::Error::WithPath { path, .. } = &cause { path } else { root };
                    unread.push(Unread::new(url_of(path), cause.to_string()));
                    continue;
                }
            };
            let extension = entry.path().extension().unwrap_or_default().to_string_lossy().to_lowercase();
            if entry.depth() == 0 || is_readable(entry.path()) {
                urls.push(url_of(entry.path()));
                bytes +=
                    entry.metadata().map(|metadata| metadata.len()).ok().filter(|&size| size <= MAX_BYTES).unwrap_or(0);
            } else if OTHER_DOCUMENTS.contains(&extension.as_str()) {
                unread
                    .push(Unread::new(url_of(entry.path()), format!("this version does not read .{extension} files")));
            }
            if urls.len() > MOST_FILES || bytes > MOST_BYTES {
                let message =
                    format!("the documents are over the limit of {MOST_FILES} files or {} GiB", MOST_BYTES >> 30);
                return Err(Error::limit(message, "Give only the files and folders that matter to the question."));
            }
        }
    }
    urls.sort();
    urls.dedup();
    unread.sort_by(|a, b| a.url.cmp(&b.url));
    Ok((urls, unread))
}
