//! The storage slot: its contract, and the choice of a back end.

mod claim;
mod folder;
mod git;
mod s3;

use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use async_trait::async_trait;
use jiff::Timestamp;
use researchx_core::{Digest, Error, Result, Run};
use serde::{Deserialize, Serialize};

pub(crate) use self::claim::Claim;
pub use self::folder::FolderStorage;
use self::git::GitStorage;
pub use self::s3::S3Settings;
use self::s3::S3Storage;
use crate::Layered;

/// Immutable blobs, each named by its workspace and the hash of its content.
///
/// - Once `put` returns, the blob survives a crash. Nobody ever sees part of one, even if `put` is cancelled.
/// - Putting a blob twice, or from two processes at once, is harmless. It counts as new from the last time.
/// - A blob is visible only in the workspace that it was put in.
/// - `get` does not check the hash: [`Workspace`](crate::Workspace) does.
#[async_trait]
pub trait Storage: Debug + Send + Sync {
    /// Where the blobs are, for a person.
    fn place(&self) -> String;

    async fn put(&self, workspace: &str, digest: &Digest, bytes: Vec<u8>) -> Result<()> {
        self.put_all(workspace, vec![(digest.clone(), bytes)]).await
    }

    /// As `put` for each. If it fails or is cancelled, any of them may have been stored.
    async fn put_all(&self, workspace: &str, blobs: Vec<(Digest, Vec<u8>)>) -> Result<()>;

    async fn get(&self, workspace: &str, digest: &Digest) -> Result<Option<Vec<u8>>>;

    /// In no order.
    async fn list(&self, workspace: &str) -> Result<Vec<Blob>>;

    /// Removes a blob unless it was last put after `put_by`, and says whether it did.
    async fn remove(&self, workspace: &str, digest: &Digest, put_by: Timestamp) -> Result<bool>;

    /// Removes all that a workspace has put.
    async fn clear(&self, workspace: &str) -> Result<()>;

    /// Fails if `publish` would, for want of something that it needs.
    async fn try_out(&self) -> Result<()> {
        Ok(())
    }

    /// Is told of each run that ends or is checked again, perhaps more than once. Most back ends have no use for that.
    async fn publish(&self, _workspace: &str, _run: &Run, _ledger: &Ledger<'_>) -> Result<()> {
        Ok(())
    }
}

/// Writes a run's ledger, for a back end that wants it.
pub type Ledger<'a> = dyn Fn(&Run) -> serde_json::Value + Sync + 'a;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Blob {
    pub digest: Digest,
    pub bytes: u64,
    pub put_at: Timestamp,
}

/// The `[storage]` table of `config.toml`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StorageSettings {
    pub kind: StorageKind,
    pub s3: S3Settings,
    pub git: GitSettings,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StorageKind {
    #[default]
    Folder,
    S3,
    Git,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GitSettings {
    /// A working tree, or a folder in one. A relative path starts at the data folder.
    pub repository: Option<PathBuf>,
}

impl StorageSettings {
    /// Checks the settings, without any I/O.
    pub fn open(&self, home: &Path, secrets: &Layered) -> Result<Arc<dyn Storage>> {
        let folder = FolderStorage::new(home.join("snapshots"));
        Ok(match self.kind {
            StorageKind::Folder => Arc::new(folder),
            StorageKind::S3 => Arc::new(S3Storage::new(&self.s3, secrets.clone())?),
            StorageKind::Git => {
                let repository = self.git.repository.as_ref().ok_or_else(|| unset("git", "repository"))?;
                Arc::new(GitStorage::new(folder, home.join(repository), home.join("locks/git.lock")))
            }
        })
    }
}

fn unset(kind: &str, key: &str) -> Error {
    Error::invalid(
        format!("`storage.kind` is {kind}, but `storage.{kind}.{key}` is not set"),
        format!("Set `storage.{kind}.{key}` first."),
    )
}
