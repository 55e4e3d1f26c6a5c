//! Taking things out of the library. Files and snapshots always stay, so reports still prove their quotes.

use std::collections::{BTreeMap, BTreeSet};

use researchx_core::Result;
use researchx_store::{By, Collection, FileChange, Rule};
use schemars::JsonSchema;
use serde::Serialize;

use crate::Library;
use crate::holding::Entry;
use crate::import::Note;
use crate::import::places::{self, Rules, is_within};

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Removed {
    pub collection: String,
    /// Documents.
    pub removed: usize,
}

impl Library {
    pub async fn remove_collection(&self, name: &str) -> Result<Removed> {
        let collection = self.collection(name).await?;
        let removed = collection.totals(0).await?.documents;
        collection.clone().delete().await?;
        self.indexes.discard(&collection).await?;
        Ok(Removed { collection: collection.name, removed })
    }

    /// Deletes the indexes of collections that went with their workspace.
    pub async fn discard_indexes(&self, collections: &[Collection]) -> Result<()> {
        let mut outcome = Ok(());
        for collection in collections {
            outcome = outcome.and(self.indexes.discard(collection).await);
        }
        outcome
    }

    /// Takes folders, files or single documents out of a collection. They stay out until they are added again. A
    /// bibliography takes with it the PDFs that only it brought in.
    pub async fn remove(&self, name: &str, targets: &[String]) -> Result<Removed> {
        let collection = self.collection(name).await?;
        let (files, rules) = (collection.files::<Note>().await?, collection.rules().await?);
        let urls = || files.iter().map(|(url, _)| url).chain(rules.iter().filter(|it| it.includes).map(|it| &it.url));
        let mut taken = Vec::new();
        for target in targets {
            match places::locate(target) {
                Ok(place) if urls().any(|url| is_within(url, &place)) => taken.push(place),
                _ => taken.push(self.named(&collection, target).await?.holding.url),
            }
        }
        let is_taken = |url: &str| taken.iter().any(|place| is_within(url, place));
        let (gone, kept): (BTreeMap<_, _>, BTreeMap<_, _>) = files.into_iter().partition(|(url, _)| is_taken(url));
        let (dropped, rules): (Vec<_>, Vec<_>) = rules.into_iter().partition(|rule| is_taken(&rule.url));
        let (rules, attached) = (Rules::new(rules), kept.values().flat_map(Note::attached).collect::<BTreeSet<_>>());

        // Only what would come back with the next import needs a rule to keep it out.
        let would_return =
            |place: &&String| rules.include(places::file_of(place)) || attached.iter().any(|url| is_within(url, place));
        let exclusions = taken.iter().filter(would_return).map(|url| Rule { url: url.clone(), includes: false });
        let dropped: Vec<_> = dropped.into_iter().map(|rule| rule.url).collect();
        collection.change_rules(&dropped, &exclusions.collect::<Vec<_>>()).await?;

        let is_orphan = |url: &&String| !attached.contains(url) && !rules.include(url);
        let forgotten = gone.keys().chain(gone.values().flat_map(Note::attached).filter(is_orphan));
        let mut changes: Vec<FileChange<Note, Entry>> = forgotten.cloned().map(FileChange::forgetting).collect();
        // A file that loses some of its records no longer is as it was noted.
        let thinned = taken.iter().filter_map(|url| kept.get_key_value(places::file_of(url)));
        changes.extend(thinned.map(|(url, note)| FileChange::noting(url.clone(), note.clone().outdated())));
        let mut removed = collection.change(&changes).await?.removed;
        for url in &taken {
            if let Some((number, _)) = collection.look_up::<Entry>(By::Url(url), 1).await?.pop() {
                removed += collection.remove_documents(&[number]).await?;
            }
        }
        Ok(Removed { collection: collection.name, removed })
    }
}
