//! The storage slot, and its default: a local folder.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use async_trait::async_trait;
use researchx_core::{Digest, Error, Result};
use tokio::task::JoinSet;

/// A file system flushes together the files that wait together, so many writers cost little more than one.
const WRITES_AT_ONCE: usize = 32;

/// Immutable blobs, each named by its workspace and the hash of its content.
///
/// - Once `put` returns, the blob survives a crash. Nobody ever sees part of one, even if `put` is cancelled.
/// - Putting a blob twice, or from two processes at once, is harmless.
/// - A blob is visible only in the workspace that it was put in.
/// - `get` does not check the hash: [`Workspace`](crate::Workspace) does.
#[async_trait]
pub trait Storage: Debug + Send + Sync {
    async fn put(&self, workspace: &str, digest: &Digest, bytes: Vec<u8>) -> Result<()> {
        self.put_all(workspace, vec![(digest.clone(), bytes)]).await
    }

    /// As `put` for each. If it fails or is cancelled, any of them may have been stored.
    async fn put_all(&self, workspace: &str, blobs: Vec<(Digest, Vec<u8>)>) -> Result<()>;

    async fn get(&self, workspace: &str, digest: &Digest) -> Result<Option<Vec<u8>>>;

    /// Removes all that a workspace has put.
    async fn clear(&self, workspace: &str) -> Result<()>;
}

#[derive(Debug)]
pub struct FolderStorage {
    root: PathBuf,
}

impl FolderStorage {
    pub fn new(root: PathBuf) -> Self {
        Self { root }
    }

    fn folder(&self, workspace: &str, digest: &Digest) -> PathBuf {
        self.root.join(workspace).join(&digest.as_str()[..2])
    }
}

#[async_trait]
impl Storage for FolderStorage {
    async fn put_all(&self, workspace: &str, blobs: Vec<(Digest, Vec<u8>)>) -> Result<()> {
        let mut folders: BTreeMap<PathBuf, Vec<_>> = BTreeMap::new();
        for blob in blobs {
            folders.entry(self.folder(workspace, &blob.0)).or_default().push(blob);
        }
        let mut writes = JoinSet::new();
        for (folder, blobs) in folders {
            if writes.len() >= WRITES_AT_ONCE {
                writes.join_next().await.transpose().map_err(Error::internal)?.transpose()?;
            }
            writes.spawn_blocking(move || {
                write_whole(&folder, &blobs).map_err(|cause| Error::io("write to", &folder, &cause))
            });
        }
        while let Some(written) = writes.join_next().await {
            written.map_err(Error::internal)??;
        }
        Ok(())
    }

    async fn get(&self, workspace: &str, digest: &Digest) -> Result<Option<Vec<u8>>> {
        let path = self.folder(workspace, digest).join(digest.as_str());
        match tokio::fs::read(&path).await {
            Ok(bytes) => Ok(Some(bytes)),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(Error::io("read", &path, &cause)),
        }
    }

    async fn clear(&self, workspace: &str) -> Result<()> {
        let folder = self.root.join(workspace);
        match tokio::fs::remove_dir_all(&folder).await {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::io("remove", &folder, &cause)),
            _ => Ok(()),
        }
    }
}

fn write_whole(folder: &Path, blobs: &[(Digest, Vec<u8>)]) -> io::Result<()> {
    // Comparing, not only looking, lets a fresh read of a source mend a damaged copy.
    let is_stored = |path: &Path, bytes| std::fs::read(path).is_ok_and(|stored| stored == bytes);
    let paths = blobs.iter().map(|(digest, bytes)| (folder.join(digest.as_str()), bytes.as_slice()));
    let missing: Vec<_> = paths.filter(|(path, bytes)| !is_stored(path, *bytes)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    std::fs::create_dir_all(folder)?;
    for (path, bytes) in missing {
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(bytes)?;
        file.as_file().sync_data()?;
        file.persist(path)?;
    }
    #[cfg(unix)]
    std::fs::File::open(folder)?.sync_all()?;
    Ok(())
}
