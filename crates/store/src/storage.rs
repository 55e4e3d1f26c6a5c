//! The storage slot, and its default: a local folder.

use std::fmt::Debug;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use async_trait::async_trait;
use researchx_core::{Digest, Error, Result};

/// Immutable blobs, each named by its workspace and the hash of its content.
///
/// - Once `put` returns, the blob survives a crash. Nobody ever sees part of one, even if `put` is cancelled.
/// - Putting a blob twice, or from two processes at once, is harmless.
/// - A blob is visible only in the workspace that it was put in.
/// - `get` does not check the hash: [`Workspace`](crate::Workspace) does.
#[async_trait]
pub trait Storage: Debug + Send + Sync {
    async fn put(&self, workspace: &str, digest: &Digest, bytes: Vec<u8>) -> Result<()>;

    async fn get(&self, workspace: &str, digest: &Digest) -> Result<Option<Vec<u8>>>;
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
    async fn put(&self, workspace: &str, digest: &Digest, bytes: Vec<u8>) -> Result<()> {
        let (folder, name) = (self.folder(workspace, digest), digest.to_string());
        let write = move || write_whole(&folder, &name, &bytes).map_err(|cause| Error::io("write to", &folder, &cause));
        tokio::task::spawn_blocking(write).await.map_err(Error::internal)?
    }

    async fn get(&self, workspace: &str, digest: &Digest) -> Result<Option<Vec<u8>>> {
        let path = self.folder(workspace, digest).join(digest.as_str());
        match tokio::fs::read(&path).await {
            Ok(bytes) => Ok(Some(bytes)),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(Error::io("read", &path, &cause)),
        }
    }
}

fn write_whole(folder: &Path, name: &str, bytes: &[u8]) -> io::Result<()> {
    let path = folder.join(name);
    // Comparing, not only looking, lets a fresh read of a source mend a damaged copy.
    if std::fs::read(&path).is_ok_and(|stored| stored == bytes) {
        return Ok(());
    }
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_data()?;
    file.persist(path)?;
    #[cfg(unix)]
    std::fs::File::open(folder)?.sync_all()?;
    Ok(())
}
