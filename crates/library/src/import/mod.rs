//! Bringing a collection in line with its files and pages.
//!
//! Files are committed in batches, each after its snapshots, so an interrupted import keeps what it had and the next
//! one skips that by content hash. A file that cannot be read is reported, and keeps the documents that it had.

mod freshness;
mod moving;
pub(crate) mod places;
mod reading;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt;
use std::num::NonZero;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::{StreamExt, stream};
use researchx_core::text::counted;
use researchx_core::{Error, ErrorCode, Result};
use researchx_store::{Collection, FileChange, Rule, SnapshotBatch};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::freshness::Refreshed;
use self::freshness::Stamp;
pub use self::moving::Moved;
use self::places::{Rules, Vanished, is_within};
pub(crate) use self::reading::Note;
use self::reading::{Attachment, ChangedFile, Task, is_pdf};
use crate::index::Check;
use crate::stored_document::Entry;
use crate::{Library, blocking};

const LONGEST_NAME: usize = 64;
/// Further warnings about single documents are only counted.
const MOST_WARNINGS: usize = 50;
/// A batch is committed when it reaches any of these.
const BATCH_FILES: usize = 256;
const BATCH_BYTES: usize = 32 << 20;
const BATCH_TIME: Duration = Duration::from_secs(2);

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ImportOptions {
    /// Leaves the collection to be searched by keywords until a later import embeds it.
    pub skip_embedding: bool,
    #[serde(skip)]
    pub on_progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl fmt::Debug for ImportOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ImportOptions").field("skip_embedding", &self.skip_embedding).finish_non_exhaustive()
    }
}

impl ImportOptions {
    pub(crate) fn report(&self, stage: Stage, done: usize, total: usize) {
        if let Some(on_progress) = &self.on_progress {
            on_progress(Progress { stage, done, total });
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    pub stage: Stage,
    pub done: usize,
    /// It may grow as attachments are found.
    pub total: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Counts files and pages.
    Reading,
    /// Counts nothing.
    Indexing,
    /// Counts passages.
    Embedding,
}

/// What an import did. The first four counts are of documents.
#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema)]
pub struct Imported {
    pub collection: String,
    pub added: usize,
    pub updated: usize,
    pub unchanged: usize,
    pub removed: usize,
    /// Files in folders whose kind is not read.
    pub skipped: usize,
    /// Passages that were embedded now, and not found in the cache.
    pub embedded: usize,
    pub failed: Vec<Failed>,
    pub warnings: Vec<String>,
}

/// A file or page that could not be read.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Failed {
    pub url: String,
    pub error: Error,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Add,
    /// Also drops the files that are gone.
    Sync,
    /// Reads even the files that have not changed.
    Reindex,
}

impl Library {
    /// Adds files, folders and web pages to a collection, which is created if need be. It is an error, and changes
    /// nothing, if none of them can be read.
    pub async fn add(&self, name: &str, sources: &[String], options: &ImportOptions) -> Result<Imported> {
        let locate = |source: &String| places::locate(source).map(|url| places::file_of(&url).to_owned());
        let roots: Vec<_> = sources.iter().map(locate).collect::<Result<_>>()?;
        let collection = self.open_or_create(name).await?;
        // Adding a place again brings back all that was taken out of it.
        let earlier = collection.rules().await?;
        let is_lifted = |rule: &&Rule| !rule.includes && roots.iter().any(|root| is_within(&rule.url, root));
        let lifted: Vec<_> = earlier.iter().filter(is_lifted).map(|rule| rule.url.clone()).collect();
        let exists = |url: &&String| places::path_of(url).is_none_or(|path| path.exists());
        let rules: Vec<_> = roots.iter().filter(exists).map(|url| Rule { url: url.clone(), includes: true }).collect();
        collection.change_rules(&lifted, &rules).await?;

        let mut import = Import::new(self, collection.clone(), Purpose::Add, options).await?;
        let known: HashSet<_> = import.notes.keys().cloned().collect();
        for url in &lifted {
            import.notes.entry(places::file_of(url).into()).and_modify(|note| *note = note.clone().outdated());
        }
        import.read_all(roots.clone()).await?;
        let Imported { added, updated, unchanged, ref failed, .. } = import.imported;
        let is_new = collection.refreshed().await?.revision == 0;
        if added + updated + unchanged == 0 && (is_new || !failed.is_empty()) {
            let tried: Vec<_> = import.notes.keys().filter(|url| !known.contains(*url)).cloned().collect();
            tried.into_iter().for_each(|url| import.forget(url));
            import.commit().await?;
            if is_new {
                collection.delete().await?;
            } else {
                collection.change_rules(&roots, &earlier).await?;
            }
            return Err(nothing_read(&import.imported));
        }
        import.finish().await
    }

    /// Reads again all that was added to a collection: new files come in, changed ones are replaced, gone ones go.
    pub async fn sync(&self, name: &str, options: &ImportOptions) -> Result<Imported> {
        let collection = self.collection(name).await?;
        let roots = collection.rules().await?.into_iter().filter(|rule| rule.includes).map(|rule| rule.url).collect();
        let mut import = Import::new(self, collection, Purpose::Sync, options).await?;
        import.read_all(roots).await?;
        import.finish().await
    }

    /// Reads and indexes afresh a folder, the file of one document, or the whole collection, changed or not.
    pub async fn reindex(&self, name: &str, document: Option<&str>, options: &ImportOptions) -> Result<Imported> {
        let collection = self.collection(name).await?;
        let mut import = Import::new(self, collection.clone(), Purpose::Reindex, options).await?;
        let mut files: Vec<_> = import.notes.keys().cloned().collect();
        if let Some(document) = document {
            let place = places::locate(document).unwrap_or_default();
            files.retain(|url| is_within(url, &place));
            if files.is_empty() {
                files.push(places::file_of(&self.named(&collection, document).await?.stored_document.url).into());
            }
        }
        import.read_all(files).await?;
        if document.is_none() {
            self.indexes.discard(&collection).await?;
        }
        import.finish().await
    }

    async fn open_or_create(&self, name: &str) -> Result<Collection> {
        if let Ok(collection) = self.collection(name).await {
            return Ok(collection);
        }
        let is_plain = name.trim() == name && !name.contains(char::is_control);
        // In an address, these two mean this folder and the one above it, however they are encoded.
        let is_addressable = !matches!(name, "." | "..");
        if !is_plain || !is_addressable || !(1..=LONGEST_NAME).contains(&name.chars().count()) {
            let hint = match is_addressable {
                true => format!("Use 1 to {LONGEST_NAME} characters on one line, with no space at either end."),
                false => "Use more than dots.".into(),
            };
            return Err(Error::invalid(format!("`{}` cannot name a collection", name.escape_debug()), hint));
        }
        self.parts.workspace.create_collection(name).await?;
        self.collection(name).await
    }
}

fn nothing_read(imported: &Imported) -> Error {
    match imported.failed.as_slice() {
        [] => Error::invalid(
            match imported.skipped {
                0 => "there is nothing to add: no file was found".into(),
                count => format!("there is nothing to add but {} of kinds that are not read", counted(count, "file")),
            },
            "Give documents, or folders that hold some. Hidden files and those in a .gitignore are left out.",
        ),
        [Failed { url, error }, others @ ..] => {
            let others = if others.is_empty() { String::new() } else { format!(", and {} more failed", others.len()) };
            let (place, message) = (places::shown(url), &error.message);
            let place = if message.contains(&place) { String::new() } else { format!("{place}: ") };
            Error { message: format!("nothing could be added: {place}{message}{others}"), ..error.clone() }
        }
    }
}

struct Import<'a> {
    library: &'a Library,
    collection: Collection,
    purpose: Purpose,
    options: &'a ImportOptions,
    rules: Arc<Rules>,
    /// By the URL of each file, as they will be once `changes` are committed.
    notes: BTreeMap<String, Note>,
    /// Files that were added one by one and that a sync did not find.
    missing: Vec<String>,
    changes: Vec<FileChange<Note, Entry>>,
    snapshots: SnapshotBatch,
    imported: Imported,
}

impl<'a> Import<'a> {
    async fn new(
        library: &'a Library,
        collection: Collection,
        purpose: Purpose,
        options: &'a ImportOptions,
    ) -> Result<Self> {
        Ok(Self {
            rules: Arc::new(Rules::new(collection.rules().await?)),
            notes: collection.files().await?.into_iter().collect(),
            imported: Imported { collection: collection.name.clone(), ..Imported::default() },
            missing: Vec::new(),
            changes: Vec::new(),
            snapshots: SnapshotBatch::default(),
            library,
            collection,
            purpose,
            options,
        })
    }

    async fn read_all(&mut self, roots: Vec<String>) -> Result<()> {
        let (own, walked) = (self.library.parts.index_folder.clone(), roots.clone());
        let listing = blocking(move || places::list(&walked, &own)).await?;
        self.imported.skipped = listing.skipped;
        // A failure that has nothing left to describe is forgotten. Any that persists is noted again below.
        let roots: HashSet<_> = roots.iter().map(String::as_str).collect();
        let is_walked = |url: &str| places::enclosing(url).any(|place| roots.contains(place));
        let failures = self.notes.iter().filter(|(_, note)| note.error.is_some() && note.documents == 0);
        let past = failures.map(|(url, _)| url).filter(|url| is_walked(url) && !listing.urls.contains(*url));
        past.cloned().collect::<Vec<_>>().into_iter().for_each(|url| self.forget(url));
        for Failed { url, error } in listing.failed {
            if self.rules.allow(&url) {
                self.note_failure(Stamp::of(&url), url, error);
            }
        }
        // PDFs come last, when the bibliographies that describe them have been read.
        let allowed = listing.urls.into_iter().filter(|url| self.rules.allow(url));
        let (mut pdfs, mut others): (BTreeSet<_>, BTreeSet<_>) = allowed.partition(|url| is_pdf(url));
        self.read(&others, &HashMap::new(), 0, others.len() + pdfs.len()).await?;
        let attached = others.iter().filter_map(|url| self.notes.get(url)).flat_map(Note::attached);
        pdfs.extend(attached.filter(|url| self.rules.allow(url)).cloned());
        let attachments = self.notes.values().flat_map(|note| &note.attachments);
        let attachments = attachments.map(|attached| (attached.url.clone(), attached.clone())).collect();
        self.read(&pdfs, &attachments, others.len(), others.len() + pdfs.len()).await?;

        if self.purpose == Purpose::Sync {
            others.append(&mut pdfs);
            self.drop_all_but(&others).await?;
        }
        self.commit().await
    }

    /// Drops the files that were not `listed`, except those in a place that failed or may be an empty mount point.
    async fn drop_all_but(&mut self, listed: &BTreeSet<String>) -> Result<()> {
        let is_unseen = |url: &String| self.imported.failed.iter().any(|failed| is_within(url, &failed.url));
        let unlisted = self.notes.keys().filter(|url| !listed.contains(*url) && !is_unseen(url)).cloned();
        let unlisted: Vec<_> = unlisted.chain(std::mem::take(&mut self.missing)).collect();
        let Vanished { deleted, empty_folders } = blocking(move || Ok(places::vanished(unlisted))).await?;
        let lost: usize = deleted.iter().filter_map(|url| self.notes.get(url)).map(|note| note.documents).sum();
        if lost > 0 {
            let lost = counted(lost, "document");
            let title = format!("{lost} that a sync of {} did not find", self.collection.name);
            let id = self.library.keep_copies(&self.collection, &title, "", &deleted, &[]).await?.id;
            let warning =
                format!("Moved {lost} to the trash. An owner can undo that with `researchx trash restore {id}`.");
            self.imported.warnings.insert(0, warning);
        }
        deleted.into_iter().for_each(|url| self.forget(url));
        for url in empty_folders {
            let (folder, name) = (places::shown(&url), &self.collection.name);
            let error = Error::not_found(
                format!(
                    "{folder} has no documents left in it, as if its disk were not mounted, so the library keeps them"
                ),
                format!(
                    "Mount it and sync again. If they were deleted, run `researchx library remove {name} {folder}`."
                ),
            );
            self.imported.failed.push(Failed { url, error });
        }
        Ok(())
    }

    async fn read(
        &mut self,
        urls: &BTreeSet<String>,
        attached: &HashMap<String, Attachment>,
        mut done: usize,
        total: usize,
    ) -> Result<()> {
        let task = |url: &String| Task {
            url: url.clone(),
            known: self.notes.get(url).filter(|_| self.purpose != Purpose::Reindex).cloned(),
            attached: attached.get(url).cloned(),
        };
        let tasks: Vec<_> = urls.iter().map(task).collect();
        let (library, rules) = (self.library, Arc::clone(&self.rules));
        let read = move |task: Task| {
            // The stamp is taken first, so that a change made during the reading is noticed later.
            let (stamp, url) = (Stamp::of(&task.url), task.url.clone());
            let reading = library.read(task, Arc::clone(&rules));
            async move { (url, stamp, reading.await) }
        };
        let at_once = 2 * std::thread::available_parallelism().map_or(1, NonZero::get);
        let (mut readings, mut committed_at) = (stream::iter(tasks).map(read).buffered(at_once), Instant::now());
        self.options.report(Stage::Reading, done, total);
        while let Some((url, stamp, reading)) = readings.next().await {
            match reading {
                Ok(Some(reading)) => self.keep(url, stamp, reading),
                Ok(None) => self.keep_unchanged(url, stamp),
                Err(error) => self.fail(url, stamp, error),
            }
            let is_full = self.changes.len() >= BATCH_FILES || self.snapshots.bytes() >= BATCH_BYTES;
            if is_full || committed_at.elapsed() >= BATCH_TIME {
                self.commit().await?;
                committed_at = Instant::now();
            }
            done += 1;
            self.options.report(Stage::Reading, done, total);
        }
        Ok(())
    }

    fn keep(&mut self, url: String, stamp: Option<Stamp>, ChangedFile { note, documents, snapshots }: ChangedFile) {
        let note = Note { stamp, ..note };
        self.snapshots.append(snapshots);
        self.notes.insert(url.clone(), note.clone());
        let warnings = documents.iter().flat_map(|document| &document.body.stored_document.warnings);
        self.imported.warnings.extend(warnings.map(|warning| format!("{}: {warning}", places::shown(&url))));
        let renews = self.purpose == Purpose::Reindex;
        self.changes.push(FileChange { url, note: Some(note), documents: Some(documents), renews });
    }

    fn keep_unchanged(&mut self, url: String, stamp: Option<Stamp>) {
        let Some(note) = self.notes.get_mut(&url) else { return };
        self.imported.unchanged += note.documents;
        if note.stamp != stamp {
            note.stamp = stamp;
            self.changes.push(FileChange::noting(url, note.clone()));
        }
    }

    fn fail(&mut self, url: String, stamp: Option<Stamp>, error: Error) {
        let is_missing = error.code == ErrorCode::NotFound && places::path_of(&url).is_some();
        let is_known = self.notes.contains_key(&url);
        let was_folder = self.notes.range(format!("{url}/")..).next().is_some_and(|(file, _)| is_within(file, &url));
        if is_missing && self.purpose == Purpose::Sync && !was_folder {
            // Its rule stays, so that it is read again should it come back.
            self.missing.extend(is_known.then_some(url));
        } else if is_missing && !is_known {
            self.imported.failed.push(Failed { url, error });
        } else {
            self.note_failure(stamp, url, error);
        }
    }

    /// Reports a failure, and stores it for later runs to list. The file keeps the documents that it has.
    fn note_failure(&mut self, stamp: Option<Stamp>, url: String, error: Error) {
        let note = self.notes.entry(url.clone()).or_default();
        // Content that was read well before and is refused now cannot be the same content.
        note.is_outdated |= matches!(error.code, ErrorCode::InvalidInput | ErrorCode::LimitExceeded)
            || note.stamp.zip(stamp).is_some_and(|(then, now)| then != now);
        (note.stamp, note.error) = (stamp.or(note.stamp), Some(error.clone()));
        self.changes.push(FileChange::noting(url.clone(), note.clone()));
        self.imported.failed.push(Failed { url, error });
    }

    fn forget(&mut self, url: String) {
        self.notes.remove(&url);
        self.changes.push(FileChange::forgetting(url));
    }

    async fn commit(&mut self) -> Result<()> {
        if self.changes.is_empty() {
            return Ok(());
        }
        self.library.parts.workspace.save_snapshots(std::mem::take(&mut self.snapshots)).await?;
        let changed = self.collection.change(&std::mem::take(&mut self.changes)).await?;
        self.imported.added += changed.added;
        self.imported.updated += changed.updated;
        self.imported.unchanged += changed.unchanged;
        self.imported.removed += changed.removed;
        Ok(())
    }

    /// Indexes and embeds what was read.
    async fn finish(self) -> Result<Imported> {
        let Self { library, collection, options, purpose, mut imported, .. } = self;
        if let Some(more @ 1..) = imported.warnings.len().checked_sub(MOST_WARNINGS) {
            imported.warnings.truncate(MOST_WARNINGS);
            let more = counted(more, "more warning");
            imported.warnings.push(format!("{more}: `researchx library show` gives those of each document."));
        }
        let collection = collection.refreshed().await?;
        options.report(Stage::Indexing, 0, 0);
        library.indexes.get(&collection, Check::Full).await?;
        if options.skip_embedding {
            return Ok(imported);
        }
        if let Err(Error { message, hint, .. }) =
            library.embed(&collection, options, purpose == Purpose::Reindex, &mut imported.embedded).await
        {
            imported.warnings.push(format!(
                "Some passages are found by keywords only, because {message}. {hint} Then run `researchx library sync`."
            ));
        }
        library.indexes.get(&collection.refreshed().await?, Check::Quick).await?;
        Ok(imported)
    }
}
