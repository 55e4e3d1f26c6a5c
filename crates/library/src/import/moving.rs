//! Moving documents from one collection to another.
//!
//! Nothing is read or fetched again, and every address stays the same, so a document keeps its snapshot and its count of
//! citations. The new collection gains it before the old one loses it, so a move that is cut off leaves it in both.

use std::collections::{BTreeMap, BTreeSet};

use researchx_core::{Error, Result};
use researchx_store::{By, Collection, FileChange, Rule};
use schemars::JsonSchema;
use serde::Serialize;

use super::places::{self, Rules};
use super::reading::new_document;
use super::{Import, ImportOptions, Note, Purpose};
use crate::Library;
use crate::stored_document::Entry;

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Moved {
    /// Where they now are.
    pub collection: String,
    /// The URL of each document that was moved.
    pub documents: Vec<String>,
    pub warnings: Vec<String>,
}

impl Library {
    /// Moves a document to the collection `to`, which is created if need be. A collection follows whole files, so the
    /// entries of a bibliography move together, with the PDFs that they attach.
    pub async fn move_document(&self, name: &str, document: &str, to: &str) -> Result<Moved> {
        let source = self.collection(name).await?;
        let file = places::file_of(&self.named(&source, document).await?.stored_document.url).to_owned();
        let notes: BTreeMap<String, Note> = source.files::<Note>().await?.into_iter().collect();
        let attached: BTreeSet<String> = notes.get(&file).into_iter().flat_map(Note::attached).cloned().collect();
        let (leaving, staying): (BTreeMap<_, _>, BTreeMap<_, _>) =
            notes.into_iter().partition(|(url, _)| *url == file || attached.contains(url));

        let target = self.open_or_create(to).await?;
        for url in leaving.keys() {
            if !target.look_up::<Entry>(By::File(url), 1).await?.is_empty() {
                let message = format!("{} is in `{to}` already", places::name_of(url));
                return Err(Error::invalid(message, "Choose another collection, or remove it from one of the two."));
            }
        }
        // Embedding takes up all that is waiting, which may be hours of work that someone chose to put off.
        let skip_embedding = target.totals(target.embedded).await?.documents > 0;
        let options = ImportOptions { skip_embedding, on_progress: None };
        let mut import = Import::new(self, target.clone(), Purpose::Add, &options).await?;
        let mut moved = Vec::new();
        for (url, note) in &leaving {
            let mut entries = source.look_up::<Entry>(By::File(url), u32::MAX).await?;
            entries.sort_by_key(|(number, _)| *number);
            moved.extend(entries.iter().map(|(_, entry)| entry.stored_document.url.clone()));
            let documents = entries.into_iter().map(|(_, entry)| new_document(entry)).collect::<Result<Vec<_>>>()?;
            let (url, note) = (url.clone(), Some(note.clone()));
            import.changes.push(FileChange { url, note, documents: Some(documents), renews: false });
        }

        let files: Vec<String> = leaving.into_keys().collect();
        let (mut carried, kept): (Vec<Rule>, Vec<Rule>) = source
            .rules()
            .await?
            .into_iter()
            .partition(|rule| files.iter().any(|url| url == places::file_of(&rule.url)));
        let dropped: Vec<String> = carried.iter().map(|rule| rule.url.clone()).collect();
        carried.push(Rule { url: file, includes: true });
        target.change_rules(&files, &carried).await?;
        import.commit().await?;
        let_go(&source, files, &dropped, &Rules::new(kept), &staying).await?;
        Ok(Moved { collection: target.name, documents: moved, warnings: import.finish().await?.warnings })
    }
}

/// Takes `files` out of a collection with their `dropped` rules. One that a folder or a bibliography which stays would
/// bring back gets a rule that keeps it out.
async fn let_go(
    collection: &Collection,
    files: Vec<String>,
    dropped: &[String],
    kept: &Rules,
    staying: &BTreeMap<String, Note>,
) -> Result<()> {
    let attached: BTreeSet<&String> = staying.values().flat_map(Note::attached).collect();
    let returning = files.iter().filter(|url| kept.include(url) || attached.contains(url));
    let exclusions: Vec<Rule> = returning.map(|url| Rule { url: url.clone(), includes: false }).collect();
    collection.change_rules(dropped, &exclusions).await?;
    let changes: Vec<FileChange<Note, Entry>> = files.into_iter().map(FileChange::forgetting).collect();
    collection.change(&changes).await.map(drop)
}
