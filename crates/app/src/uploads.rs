//! The folder of one workspace's uploads. The files are their own record: no table lists them.
//!
//! ```text
//! uploads/WORKSPACE/HASH/NAME               sent to `uploads.create`, under the hash of its content
//! uploads/WORKSPACE/library/HASH/NAME       sent to a collection, under the hash of the name of the one it was sent to
//! uploads/WORKSPACE/trash/DELETION/...      either of those, while it is in the trash
//! ```

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use researchx_core::{Error, Result};
use url::Url;

use crate::files::remove_folder;
use crate::settings::{Folders, UploadSettings};

const LIBRARY: &str = "library";
const TRASH: &str = "trash";

#[derive(Debug, Clone)]
pub(crate) struct Uploads(PathBuf);

#[derive(Debug, Clone)]
pub(crate) struct StoredUpload {
    /// Within the workspace's folder, when it is not in the trash.
    path: PathBuf,
    pub(crate) bytes: u64,
    pub(crate) uploaded_at: Timestamp,
}

/// Uploads, each with the id of the deletion that holds it.
type InTrash = Vec<(String, StoredUpload)>;

impl StoredUpload {
    pub(crate) fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into()
    }

    pub(crate) fn is_in_library(&self) -> bool {
        self.path.starts_with(LIBRARY)
    }

    /// What stored rows know it by: the hash of its content, or in a collection its folder and name.
    pub(crate) fn key(&self) -> String {
        let key = folder_and_name(&self.path).unwrap_or_default();
        if self.is_in_library() { key } else { key.split('/').next().unwrap_or_default().into() }
    }
}

/// The key that the file at this address has, if it was uploaded to a collection.
pub(crate) fn key_of_url(url: &str) -> Option<String> {
    folder_and_name(&Url::parse(url).ok()?.to_file_path().ok()?)
}

fn folder_and_name(path: &Path) -> Option<String> {
    Some(format!("{}/{}", path.parent()?.file_name()?.to_string_lossy(), path.file_name()?.to_string_lossy()))
}

impl Uploads {
    pub(crate) fn of(folders: &Folders, workspace: &str) -> Self {
        Self(folders.uploads().join(workspace))
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.0
    }

    /// Where the upload to a collection that has this [key](StoredUpload::key) is.
    pub(crate) fn in_library(&self, key: &str) -> PathBuf {
        // Part by part, so that the path has this system's own separators.
        key.split('/').fold(self.0.join(LIBRARY), |path, part| path.join(part))
    }

    /// Those that are not in the trash.
    pub(crate) async fn list(&self) -> Result<Vec<StoredUpload>> {
        Ok(self.walk().await?.0)
    }

    pub(crate) async fn in_trash(&self) -> Result<InTrash> {
        Ok(self.walk().await?.1)
    }

    async fn walk(&self) -> Result<(Vec<StoredUpload>, InTrash)> {
        let root = self.0.clone();
        let walk = move || {
            let mut files = Vec::new();
            walk(&root, Path::new(""), &mut files).map(|()| files).map_err(|cause| Error::io("list", &root, &cause))
        };
        let (mut present, mut deleted) = (Vec::new(), Vec::new());
        for file in tokio::task::spawn_blocking(walk).await.map_err(Error::internal)?? {
            match file.path.strip_prefix(TRASH).map(Path::iter) {
                Ok(mut parts) => {
                    let deletion = parts.next().unwrap_or_default().to_string_lossy().into();
                    deleted.push((deletion, StoredUpload { path: parts.collect(), ..file.clone() }));
                }
                Err(_) => present.push(file),
            }
        }
        Ok((present, deleted))
    }

    /// Fails unless there is room for `bytes` at `path`, in place of any file that is there.
    pub(crate) async fn check_room(&self, path: &Path, bytes: u64, settings: &UploadSettings) -> Result<()> {
        let (present, deleted) = self.walk().await?;
        let others: u64 = present.iter().filter(|file| self.0.join(&file.path) != path).map(|file| file.bytes).sum();
        let in_trash: u64 = deleted.iter().map(|(_, file)| file.bytes).sum();
        let (quota, mib) = (settings.quota_bytes(), settings.quota_mib);
        if others + bytes > quota {
            return Err(Error::limit(
                format!(
                    "the file would take the workspace's uploads over their limit of {mib} MiB (uploads.quota_mib)"
                ),
                "Delete some, which `researchx uploads list` shows, or have an administrator raise the limit.",
            ));
        }
        if others + in_trash + bytes > 2 * quota {
            return Err(Error::limit(
                format!(
                    "with those in its trash, the workspace's uploads would be over twice their limit of {mib} MiB (uploads.quota_mib)"
                ),
                "Wait until the trash is erased, or have an administrator run `researchx gc --older-than 60`.",
            ));
        }
        Ok(())
    }

    /// Where the upload at `path` is while it belongs to a deletion.
    pub(crate) fn place_in_trash(&self, deletion: &str, path: &Path) -> PathBuf {
        let within = path.strip_prefix(&self.0).unwrap_or(Path::new("file"));
        self.0.join(TRASH).join(deletion).join(within)
    }

    pub(crate) async fn move_to_trash(&self, files: InTrash) -> Result<()> {
        for (deletion, file) in files {
            relocate(&self.0.join(&file.path), &self.0.join(TRASH).join(deletion).join(&file.path)).await?;
        }
        Ok(())
    }

    /// Gives those that it took out of the trash. One whose place has been taken by a later upload stays there.
    pub(crate) async fn take_back(&self, files: InTrash) -> Result<InTrash> {
        let mut returned = Vec::new();
        for (deletion, file) in files {
            let place = self.0.join(&file.path);
            if !place.exists() {
                relocate(&self.0.join(TRASH).join(&deletion).join(&file.path), &place).await?;
                returned.push((deletion, file));
            }
        }
        Ok(returned)
    }

    /// Deletes one for good.
    pub(crate) async fn remove(&self, path: &Path) -> Result<()> {
        tokio::fs::remove_file(path).await.map_err(|cause| Error::io("remove", path, &cause))?;
        remove_folder_if_empty(path).await;
        Ok(())
    }

    /// The ids of the deletions that have a folder here.
    pub(crate) fn deletions(&self) -> HashSet<String> {
        let entries = self.0.join(TRASH).read_dir().into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name().to_string_lossy().into()).collect()
    }

    pub(crate) async fn erase(&self, deletion: &str) -> Result<()> {
        remove_folder(&self.0.join(TRASH).join(deletion)).await
    }
}

/// Whatever is deleted meanwhile is passed over, and so is a file that is still being written under a hidden name.
fn walk(root: &Path, within: &Path, files: &mut Vec<StoredUpload>) -> io::Result<()> {
    let entries = match root.join(within).read_dir() {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(()),
        entries => entries?,
    };
    for entry in entries {
        let entry = entry?;
        let (path, Ok(metadata)) = (within.join(entry.file_name()), entry.metadata()) else { continue };
        if metadata.is_dir() {
            walk(root, &path, files)?;
        } else if !entry.file_name().to_string_lossy().starts_with('.') {
            let uploaded_at = metadata.modified()?.try_into().map_err(io::Error::other)?;
            files.push(StoredUpload { path, bytes: metadata.len(), uploaded_at });
        }
    }
    Ok(())
}

/// A file that another process has just moved is passed over.
async fn relocate(from: &Path, to: &Path) -> Result<()> {
    let moved = async {
        tokio::fs::create_dir_all(to.parent().unwrap_or(to)).await?;
        tokio::fs::rename(from, to).await
    };
    match moved.await {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(Error::io("move", from, &cause)),
        _ => remove_folder_if_empty(from).await,
    }
    Ok(())
}

async fn remove_folder_if_empty(file: &Path) {
    // This fails if the folder has other files, as it should.
    let _ = tokio::fs::remove_dir(file.parent().unwrap_or(file)).await;
}
