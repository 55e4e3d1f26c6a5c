//! `researchx library ...`

pub(super) mod searching;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use clap::{Args, Subcommand};
use console::style;
use indicatif::ProgressBar;
use researchx_app::actions::library::{
    AddToLibrary, CollectionDetail, CollectionSummary, DeleteCollection, DocumentDetail, Failed, GetCollection,
    GetDocument, ImportOptions, Imported, ListCollections, MoveDocument, Progress, ReindexCollection,
    RemoveFromLibrary, Stage, SyncCollection,
};
use researchx_core::Result;
use researchx_core::text::{counted, one_line, shortened};
use serde_json::json;

use self::searching::{Search, search};
use super::trash::aftermath;
use crate::output::{Exit, note, table};
use crate::session::Session;

#[derive(Debug, Subcommand)]
pub(crate) enum Library {
    /// Add files, folders or web pages to a collection
    Add {
        #[arg(required = true, value_name = "PATH|URL")]
        sources: Vec<String>,
        /// The collection, which is created if need be
        #[arg(long, value_name = "NAME")]
        collection: String,
        #[command(flatten)]
        embedding: Embedding,
    },
    /// List the collections
    List,
    /// Show a collection's documents, or one document's passages
    Show {
        collection: String,
        /// A document's path, URL, key or title
        document: Option<String>,
        /// List only this many documents [default: 100]
        #[arg(long, value_name = "N", conflicts_with = "document")]
        limit: Option<u32>,
        /// Go on from where an earlier listing ended
        #[arg(long, value_name = "N", default_value_t = 0, conflicts_with = "document")]
        after: i64,
    },
    /// Move a document to another collection, with its citations, items and pins
    Move {
        collection: String,
        /// A document's path, URL, key or title
        document: String,
        /// The collection that it goes to, which is created if need be
        #[arg(long, value_name = "NAME")]
        to: String,
    },
    /// Take documents out of a collection, or delete it; no file is touched
    Remove {
        collection: String,
        /// A folder, or a document's path, URL, key or title
        #[arg(value_name = "DOCUMENT", required_unless_present = "all")]
        sources: Vec<String>,
        /// Delete the whole collection
        #[arg(long, conflicts_with = "sources")]
        all: bool,
    },
    /// Read and index a collection or one document afresh, changed or not
    Reindex {
        collection: String,
        /// A folder, or a document's path, URL, key or title
        document: Option<String>,
        #[command(flatten)]
        embedding: Embedding,
    },
    /// Take in new and changed files, drop those that are gone, and finish embedding
    Sync {
        /// [default: every collection]
        #[arg(value_name = "COLLECTION")]
        collections: Vec<String>,
        #[command(flatten)]
        embedding: Embedding,
    },
    /// Find the documents that bear on a query, each with its best passage
    Search(Search),
}

#[derive(Debug, Clone, Copy, Args)]
pub(crate) struct Embedding {
    /// Leave embedding for a later `library sync`; keyword search works without it
    #[arg(long)]
    no_embed: bool,
}

pub(super) async fn dispatch(session: &Session, command: Library) -> Result<Exit> {
    match command {
        Library::Add { sources, collection, embedding } => {
            let options = options(session, embedding);
            show_import(session, &session.call(AddToLibrary { collection, sources, options }).await?)
        }
        Library::List => {
            let list = session.call(ListCollections {}).await?;
            session.output.show(&list, || listing(&list.collections))
        }
        Library::Show { collection, document: None, limit, after } => {
            let detail = session.call(GetCollection { collection, after, limit }).await?;
            session.output.show(&detail, || collection_text(&detail))
        }
        Library::Show { collection, document: Some(document), .. } => {
            let detail = session.call(GetDocument { collection, document }).await?;
            session.output.show(&detail, || document_text(&detail))
        }
        Library::Move { collection, document, to } => {
            let moved = session.call(MoveDocument { collection, document, to }).await?;
            warn(&moved.warnings);
            let count = counted(moved.documents.len(), "document");
            session.output.show(&moved, || format!("Moved {count} to `{}`.\n", moved.collection))
        }
        Library::Remove { collection, all: true, .. } => {
            let done = session.call(DeleteCollection { collection }).await?;
            session.output.show(&done, || {
                format!(
                    "Deleted `{}`, of {}. {}",
                    done.collection,
                    counted(done.removed, "document"),
                    aftermath(&done.trashed)
                )
            })
        }
        Library::Remove { collection, sources, .. } => {
            let done = session.call(RemoveFromLibrary { collection, sources }).await?;
            session.output.show(&done, || {
                format!(
                    "Took {} out of `{}`. {}",
                    counted(done.removed, "document"),
                    done.collection,
                    aftermath(&done.trashed)
                )
            })
        }
        Library::Reindex { collection, document, embedding } => {
            let options = options(session, embedding);
            show_import(session, &session.call(ReindexCollection { collection, document, options }).await?)
        }
        Library::Sync { collections, embedding } => sync(session, collections, embedding).await,
        Library::Search(arguments) => search(session, arguments).await,
    }
}

/// Shows a bar for each stage, for as long as the options live.
fn options(session: &Session, Embedding { no_embed }: Embedding) -> ImportOptions {
    let (screen, shown) = (Arc::clone(&session.screen), Mutex::new(None::<(Stage, ProgressBar)>));
    let on_progress = move |Progress { stage, done, total }| {
        let mut shown = shown.lock().unwrap_or_else(PoisonError::into_inner);
        shown.take_if(|(earlier, _)| *earlier != stage);
        let start = || match stage {
            Stage::Reading => screen.bar("Reading files", total as u64),
            Stage::Indexing => screen.spinner("Indexing"),
            Stage::Embedding => screen.bar("Embedding passages", total as u64),
        };
        let (_, bar) = shown.get_or_insert_with(|| (stage, start()));
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    };
    ImportOptions { skip_embedding: no_embed, on_progress: Some(Arc::new(on_progress)) }
}

async fn sync(session: &Session, mut names: Vec<String>, embedding: Embedding) -> Result<Exit> {
    if names.is_empty() {
        names.extend(session.call(ListCollections {}).await?.collections.into_iter().map(|collection| collection.name));
    }
    let mut all = Vec::new();
    for collection in names {
        all.push(session.call(SyncCollection { collection, options: options(session, embedding) }).await?);
    }
    warn(all.iter().flat_map(|imported| &imported.warnings));
    let text = || if all.is_empty() { listing(&[]) } else { all.iter().map(import_text).collect() };
    session.output.show(&json!({ "collections": all }), text)
}

fn show_import(session: &Session, imported: &Imported) -> Result<Exit> {
    warn(&imported.warnings);
    session.output.show(imported, || import_text(imported))
}

fn warn<'a>(warnings: impl IntoIterator<Item = &'a String>) {
    let distinct: BTreeSet<_> = warnings.into_iter().collect();
    distinct.into_iter().for_each(|warning| note(format!("warning: {}", one_line(warning))));
}

fn import_text(imported: &Imported) -> String {
    let Imported { collection, added, updated, unchanged, removed, skipped, embedded, failed, .. } = imported;
    let mut text =
        format!("{collection}: {} added, {updated} updated, {unchanged} unchanged", counted(*added, "document"));
    if *removed > 0 {
        text += &format!(", {removed} removed");
    }
    if *embedded > 0 {
        text += &format!("; {} embedded", counted(*embedded, "passage"));
    }
    if *skipped > 0 {
        text += &format!("; {} of other kinds skipped", counted(*skipped, "file"));
    }
    format!("{text}.\n{}", failures(failed))
}

fn failures(failed: &[Failed]) -> String {
    let line = |Failed { url, error }: &Failed| format!("  {url}\n    {}. {}\n", one_line(&error.message), error.hint);
    match failed.len() {
        0 => String::new(),
        count => format!(
            "\n{} could not be read:\n{}",
            counted(count, "source"),
            failed.iter().map(line).collect::<String>()
        ),
    }
}

fn listing(collections: &[CollectionSummary]) -> String {
    if collections.is_empty() {
        return "The library is empty. Fill it with `researchx library add PATH --collection NAME`.\n".into();
    }
    let row = |one: &CollectionSummary| {
        let [documents, passages, embedded, cited] =
            [one.documents, one.passages, one.embedded, one.citations].map(|count| count.to_string());
        [one.name.clone(), documents, passages, embedded, cited]
    };
    let header = ["COLLECTION", "DOCUMENTS", "PASSAGES", "EMBEDDED", "CITED"].map(String::from);
    table(&std::iter::once(header).chain(collections.iter().map(row)).collect::<Vec<_>>())
}

fn collection_text(CollectionDetail { collection, sources, excluded, failed, documents }: &CollectionDetail) -> String {
    let mut text = listing(std::slice::from_ref(collection)) + "\n";
    text.extend(sources.iter().map(|url| format!("From {url}\n")));
    text.extend(excluded.iter().map(|url| format!("Without {url}\n")));
    let mut rows = vec![["PASSAGES", "CITED", "TITLE", "KEY"].map(String::from)];
    rows.extend(documents.iter().map(|one| {
        let [passages, cited] = [one.passages, one.citations].map(|count| count.to_string());
        [passages, cited, shortened(&one.title, 50), one_line(&one.key)]
    }));
    text += &format!("\n{}", table(&rows));
    if let Some(last) = documents.last().filter(|_| documents.len() < collection.documents) {
        text += &format!(
            "{} of {} are listed. Any others follow `--after {}`.\n",
            documents.len(),
            collection.documents,
            last.number
        );
    }
    text + &failures(failed)
}

fn document_text(document: &DocumentDetail) -> String {
    let DocumentDetail { title, url, sha256, format, metadata, read_at, warnings, citations, passages, .. } = document;
    let (read_at, cited) = (read_at.strftime("%Y-%m-%d %H:%M"), counted(*citations, "time"));
    let mut text = format!("{}\n{url}\n", style(one_line(&metadata.context(title))).bold());
    text += &format!("Read as {format} on {read_at} UTC, and cited {cited}.\nSnapshot {sha256}\n");
    text.extend(warnings.iter().map(|warning| format!("Warning: {}\n", one_line(warning))));
    let mut rows = vec![["BYTES", "CITED", "PASSAGE"].map(String::from)];
    rows.extend(passages.iter().map(|one| {
        [format!("{}-{}", one.start, one.end), one.citations.to_string(), shortened(&one_line(&one.text), 80)]
    }));
    format!("{text}\n{}", table(&rows))
}
