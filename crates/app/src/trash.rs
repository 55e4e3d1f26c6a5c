//! Deleting and restoring, with all that follows from it.
//!
//! The store moves a thing's own rows to the trash in one transaction. The deletion is then *settled*: the traces that
//! the thing left elsewhere are withdrawn too. Those are its claims in the workspace's knowledge, its title in links, its
//! uploads and the log's records about it. Settling can be repeated, so the clean-up finishes any that was cut off.

mod holders;
mod knowledge;
mod leftovers;
mod links;
mod log;

use std::collections::{BTreeSet, HashSet};

use jiff::Timestamp;
use researchx_core::{Error, ErrorCode, Result, Role};
use researchx_store::{Deletion, Record, Workspace};
use researchx_workspace::knowledge::{Entity, Names};
use researchx_workspace::shares;
use schemars::JsonSchema;
use serde::Serialize;

pub use self::holders::Holder;
pub(crate) use self::holders::holders;
use self::holders::{Footprint, words};
use crate::uploads::Uploads;
use crate::{App, Context};

/// The name under which a deletion notes that it has been settled.
const SETTLED: &str = Deletion::SETTLED;
/// The name under which a deletion notes the ids and uploads that it is about, besides its own subject.
const SUBJECTS: &str = "subjects";
const MOST_HOLDERS_NAMED: usize = 10;

/// What became of something that was deleted.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Trashed {
    /// Give it to `trash.restore` to undo the deletion.
    pub deletion: String,
    /// When the clean-up may erase it.
    #[schemars(with = "String")]
    pub erased_after: Timestamp,
    /// What still cites it or has the same sources, and so keeps some of its text.
    pub kept_by: Vec<Holder>,
    /// All that in words.
    pub notice: String,
}

impl Context<'_> {
    /// The user whose deletions are the only ones that the actor may see. An owner sees all, and a model none, since
    /// what it reads is copied into a chat.
    pub(crate) async fn limited_to(self) -> Result<Option<String>> {
        if self.actor.model.is_some() {
            return Ok(Some("model".into()));
        }
        let is_owner = self.app.database.holds_role(self.actor.user(), self.workspace().id(), Role::Owner).await?;
        Ok((!is_owner).then(|| self.actor.user().into()))
    }

    pub(crate) async fn restore(self, deletion: &Deletion) -> Result<()> {
        let (database, workspace, uploads) = (&self.app.database, self.workspace(), self.uploads());
        let held = database.workspace(&deletion.id);
        if deletion.kind == Entity::KIND {
            let (entity, names) = (held.record::<Entity>(&deletion.subject).await?, Names::of(&workspace.all().await?));
            if names.exactly(&entity.name).is_some() {
                let message = format!("another entity is now known as {}", entity.name);
                return Err(Error::new(ErrorCode::InvalidTransition, message, "Rename or delete it, then try again."));
            }
        }
        // An upload that it shared with something else may have gone to the trash later, with that other thing.
        let mut files = uploads.in_trash().await?;
        let keys = files.iter().filter(|(_, file)| !file.is_in_library()).map(|(_, file)| file.key()).collect();
        let used = holders(&held, &keys, true).await?;
        files.retain(|(id, file)| *id == deletion.id || used.contains_key(&file.key()));
        // The files go first, since the clean-up erases those whose deletion is no longer in the trash.
        let returned = uploads.take_back(files).await?;
        let rows = async {
            self.runtime.services.library.restore_documents(deletion).await?;
            workspace.restore_deletion(deletion).await
        };
        if let Err(error) = rows.await {
            return uploads.move_to_trash(returned).await.and(Err(error));
        }
        knowledge::put_back(workspace, deletion).await?;
        links::put_back(database, deletion).await
    }
}

impl App {
    /// Withdraws the traces of what a deletion holds, and gives the things that keep some of its text.
    pub(crate) async fn settle(&self, deletion: &mut Deletion) -> Result<Vec<Holder>> {
        let database = &self.database;
        let (workspace, uploads) = (database.workspace(&deletion.workspace), self.uploads(&deletion.workspace).await);
        if deletion.kind == "run" {
            shares::revoke_all(&workspace, &deletion.subject).await?;
        }
        let files = uploads.list().await?;
        let mut footprint = Footprint::of(database, deletion, &files).await?;
        knowledge::withdraw(&workspace, deletion, &footprint.ids).await?;
        if deletion.kind == "chat" {
            knowledge::withdraw_elsewhere(database, deletion, &footprint.ids).await?;
        }
        links::withdraw(database, deletion, &footprint).await?;

        let wanted: HashSet<_> =
            [&footprint.ids, &footprint.snapshots, &footprint.uploads].into_iter().flatten().cloned().collect();
        let with_runs = deletion.kind == "run" || wanted.len() > footprint.ids.len();
        let held = holders(&workspace, &wanted, with_runs).await?;
        footprint.uploads.retain(|key| !held.contains_key(key));
        let unused = files.into_iter().filter(|file| footprint.uploads.contains(&file.key()));
        uploads.move_to_trash(unused.map(|file| (deletion.id.clone(), file)).collect()).await?;

        log::hide(database, deletion, footprint).await?;
        database.note_on_deletion(deletion, SETTLED, &true).await?;
        Ok(held.into_values().flatten().collect::<BTreeSet<_>>().into_iter().collect())
    }

    pub(crate) async fn uploads(&self, workspace: &str) -> Uploads {
        Uploads::of(&self.runtimes.main().await.folders, workspace)
    }
}

/// Such as "task 4kq2 and run 9xv7".
pub(crate) fn named(holders: &[Holder]) -> String {
    let mut names: Vec<_> =
        holders.iter().take(MOST_HOLDERS_NAMED).map(|it| format!("{} {}", it.kind, it.id)).collect();
    names.extend((holders.len() > names.len()).then(|| format!("{} more", holders.len() - MOST_HOLDERS_NAMED)));
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

/// Changes a record that someone may have deleted meanwhile, which is no failure.
pub(crate) async fn amend<T: Record>(workspace: &Workspace, id: &str, change: impl FnOnce(&mut T)) -> Result<()> {
    let change = |record: &mut T| {
        change(record);
        Ok(())
    };
    match workspace.change(id, change).await {
        Err(error) if error.code != ErrorCode::NotFound => Err(error),
        _ => Ok(()),
    }
}
