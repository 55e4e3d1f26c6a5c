//! Reading the files that an action names, and storing those that it is sent.

use std::collections::HashSet;
use std::path::PathBuf;

use researchx_core::{Digest, Error, Result};

use crate::files::{safe_name, store};
use crate::uploads::{Uploads, key_of_url};
use crate::{Content, Context, FileRef};

impl Context<'_> {
    pub(crate) fn path(self, file: &FileRef) -> Result<PathBuf> {
        file.resolve(self.uploads().folder(), self.actor.is_local())
    }

    /// The real, absolute path of each file, so that a run can be resumed from any folder. On Windows it is in the
    /// usual form, as `C:\notes`, so that it can be compared with the path of a `file:` URL.
    pub(crate) fn existing(self, files: &[FileRef]) -> Result<Vec<PathBuf>> {
        let real = |path: PathBuf| dunce::canonicalize(&path).map_err(|cause| Error::io("read", &path, &cause));
        files.iter().map(|file| real(self.path(file)?)).collect()
    }

    pub(crate) async fn read(self, file: &FileRef, most_bytes: u64) -> Result<Vec<u8>> {
        researchx_research::read_file(&self.path(file)?, most_bytes).await
    }

    /// Keeps a file in a folder of its own, named by its content.
    pub(crate) async fn upload(self, name: &str, content: Content) -> Result<FileRef> {
        let (folder, name) = (Digest::of(&content.0).short().to_owned(), safe_name(name));
        self.store_upload(self.uploads().folder().join(&folder).join(&name), content).await?;
        Ok(FileRef::of_upload(&folder, &name))
    }

    /// Where a file that is sent to a collection goes: in place of the collection's upload of that name, or else beside
    /// its other uploads, so that one may attach another.
    ///
    /// A document that moves to another collection leaves its file where it was. That place is then not free, even while
    /// the document is in the trash, and the file goes in a further folder.
    pub(crate) async fn place_in_collection(self, collection: &str, name: &str) -> Result<PathBuf> {
        let (workspace, uploads, ending) = (self.workspace(), self.uploads(), format!("/{name}"));
        // In lower case, since a file system may ignore case.
        let mut taken = HashSet::new();
        for holder in workspace.collections().await? {
            let rules = holder.rules().await?;
            for key in rules.iter().filter(|rule| rule.includes).filter_map(|rule| key_of_url(&rule.url)) {
                if holder.name != collection {
                    taken.insert(key.to_lowercase());
                } else if key.ends_with(&ending) && uploads.in_library(&key).is_file() {
                    return Ok(uploads.in_library(&key));
                }
            }
        }
        for (deletion, file) in uploads.in_trash().await? {
            if file.name().to_lowercase() == name.to_lowercase()
                && workspace.deletion(&deletion).await.is_ok_and(|deletion| deletion.subject != collection)
            {
                taken.insert(file.key().to_lowercase());
            }
        }
        let mut folder = collection.to_owned();
        loop {
            let key = format!("{}{ending}", Digest::of(folder.as_str()).short());
            if !taken.contains(&key.to_lowercase()) {
                return Ok(uploads.in_library(&key));
            }
            // No collection has a line end in its name, so this is no other collection's folder.
            folder.push('\n');
        }
    }

    /// Writes a file among the workspace's uploads, if their quota has room for it.
    pub(crate) async fn store_upload(self, path: PathBuf, content: Content) -> Result<()> {
        // Uploads take turns, so that several cannot all count on the same room.
        static TURN: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
        let _turn = TURN.lock().await;
        self.uploads().check_room(&path, content.0.len() as u64, &self.runtime.settings.uploads).await?;
        store(path, content).await
    }

    pub(crate) fn uploads(self) -> Uploads {
        Uploads::of(&self.runtime.folders, self.workspace().id())
    }
}
