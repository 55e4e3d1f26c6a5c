//! The folder back end, with each finished run also committed to a repository.
//!
//! The user's own `git` does the work, so their settings hold. Only a run's folder is ever staged or committed.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use async_trait::async_trait;
use jiff::Timestamp;
use researchx_core::text::{one_line, shortened};
use researchx_core::{Digest, Error, ErrorCode, Result, Run};
use tokio::process::Command;

use super::{Blob, FolderStorage, Ledger, Storage};
use crate::locks::wait_for_file;

const DEADLINE: Duration = Duration::from_secs(60);
/// Offsets count bytes, so git must not change line ends.
const ATTRIBUTES: &str = "* -text\n";

#[derive(Debug)]
pub(super) struct GitStorage {
    blobs: FolderStorage,
    repository: PathBuf,
    lock: PathBuf,
}

struct Commit {
    repository: PathBuf,
    lock: PathBuf,
    /// Within the repository.
    folder: String,
    files: Vec<(String, Vec<u8>)>,
    message: String,
}

impl GitStorage {
    pub(super) fn new(blobs: FolderStorage, repository: PathBuf, lock: PathBuf) -> Self {
        Self { blobs, repository, lock }
    }
}

#[async_trait]
impl Storage for GitStorage {
    fn place(&self) -> String {
        format!("{}, with finished runs committed to {}", self.blobs.place(), self.repository.display())
    }

    async fn put_all(&self, workspace: &str, blobs: Vec<(Digest, Vec<u8>)>) -> Result<()> {
        self.blobs.put_all(workspace, blobs).await
    }

    async fn get(&self, workspace: &str, digest: &Digest) -> Result<Option<Vec<u8>>> {
        self.blobs.get(workspace, digest).await
    }

    async fn list(&self, workspace: &str) -> Result<Vec<Blob>> {
        self.blobs.list(workspace).await
    }

    async fn remove(&self, workspace: &str, digest: &Digest, put_by: Timestamp) -> Result<bool> {
        self.blobs.remove(workspace, digest, put_by).await
    }

    async fn clear(&self, workspace: &str) -> Result<()> {
        self.blobs.clear(workspace).await
    }

    async fn try_out(&self) -> Result<()> {
        let _turn = wait_for_file(self.lock.clone()).await?;
        prepare(&self.repository).await
    }

    async fn publish(&self, workspace: &str, run: &Run, ledger: &Ledger<'_>) -> Result<()> {
        let mut files = vec![
            (".gitattributes".into(), ATTRIBUTES.into()),
            ("report.md".into(), run.report.clone().into()),
            ("ledger.json".into(), format!("{:#}\n", ledger(run)).into()),
        ];
        for digest in run.sources.iter().map(|source| &source.sha256) {
            files
                .extend(self.blobs.get(workspace, digest).await?.map(|text| (format!("snapshots/{digest}.txt"), text)));
        }
        let question = one_line(&run.question);
        let commit = Commit {
            repository: self.repository.clone(),
            lock: self.lock.clone(),
            folder: format!("{workspace}/{}-{}", run.created_at.strftime("%Y-%m-%d"), run.id),
            files,
            message: format!("{}\n\nRun: {}\nStatus: {}", shortened(&question, 72), run.id, run.status),
        };
        // Stopping git half way would leave its index locked, so this goes on even if the caller does not.
        tokio::spawn(commit.make()).await.map_err(Error::internal)?
    }
}

impl Commit {
    async fn make(self) -> Result<()> {
        let Self { repository, lock, folder, files, message } = self;
        let _turn = wait_for_file(lock).await?;
        prepare(&repository).await?;
        for (name, bytes) in files {
            let path = repository.join(&folder).join(name);
            create_folder(path.parent().unwrap_or(&repository)).await?;
            tokio::fs::write(&path, bytes).await.map_err(|cause| Error::io("write", &path, &cause))?;
        }
        git(&repository, &["add", "--force", "--", &folder]).await?;
        if git(&repository, &["status", "--porcelain", "--", &folder]).await?.is_empty() {
            return Ok(());
        }
        let mut arguments = Vec::new();
        if git(&repository, &["config", "user.email"]).await.is_err() {
            arguments.extend(["-c", "user.name=ResearchX", "-c", "user.email=researchx@localhost"]);
        }
        arguments.extend(["commit", "--only", "--no-verify", "--cleanup=whitespace", "-m", &message, "--", &folder]);
        git(&repository, &arguments).await.map(drop)
    }
}

/// Makes a repository of a folder that is missing or empty. Any other must be in one already.
async fn prepare(repository: &Path) -> Result<()> {
    create_folder(repository).await?;
    match git(repository, &["rev-parse", "--show-toplevel"]).await {
        Err(_) if repository.read_dir().is_ok_and(|mut entries| entries.next().is_none()) => {
            git(repository, &["init"]).await.map(drop)
        }
        found => found.map(drop),
    }
}

async fn create_folder(path: &Path) -> Result<()> {
    tokio::fs::create_dir_all(path).await.map_err(|cause| Error::io("create", path, &cause))
}

/// What the command prints.
async fn git(repository: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
    let mut command = Command::new("git");
    command.args(arguments).current_dir(repository).stdin(Stdio::null()).kill_on_drop(true);
    // A hook of some other repository may have started this process.
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    let problem = match tokio::time::timeout(DEADLINE, command.output()).await {
        Ok(Ok(output)) if output.status.success() => return Ok(output.stdout),
        Ok(Ok(output)) => shortened(&one_line(&String::from_utf8_lossy(&output.stderr)), 400),
        Ok(Err(cause)) => format!("it cannot be started ({cause})"),
        Err(_) => format!("it did not end within the {} s limit", DEADLINE.as_secs()),
    };
    Err(Error::new(
        ErrorCode::InvalidInput,
        format!("git failed in {}: {problem}", repository.display()),
        "Check that git is installed and can commit in `storage.git.repository`. A run that this stopped can be resumed.",
    ))
}
