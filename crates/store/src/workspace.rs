//! The handle through which all stored data is reached.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use researchx_core::{Digest, Error, Result, Role};
use sqlx::AnyPool;

use crate::database::{self, failure};
use crate::{FolderStorage, Storage};

/// The person at this machine, who owns the personal workspace.
pub const LOCAL_USER: &str = "local";

/// One workspace's view of the data folder. Clones share a connection pool.
#[derive(Debug, Clone)]
pub struct Workspace {
    pub(crate) id: String,
    pub(crate) pool: AnyPool,
    pub(crate) storage: Arc<dyn Storage>,
    pub(crate) locks: PathBuf,
}

impl Workspace {
    /// Opens the personal workspace of the data folder `home`, creating both if need be.
    pub async fn open(home: &Path) -> Result<Self> {
        let locks = home.join("locks");
        create_private_folder(&locks).map_err(|cause| Error::io("create the data folder", home, &cause))?;
        // SQLite does not wait its turn when it first switches to WAL, so processes take turns to open it.
        let path = locks.join("migrations.lock");
        let turn = tokio::task::spawn_blocking(move || {
            let file = File::create(&path).and_then(|file| file.lock().map(|()| file));
            file.map_err(|cause| Error::io("lock", &path, &cause))
        });
        let _turn = turn.await.map_err(Error::internal)??;
        let pool = database::open(&home.join("researchx.db")).await?;
        let storage = Arc::new(FolderStorage::new(home.join("snapshots")));
        Ok(Self { id: "personal".into(), pool, storage, locks })
    }

    /// Another workspace of the same data folder, created with no members if there is none of that name.
    pub async fn sibling(&self, name: &str) -> Result<Self> {
        let id = Digest::of(name).short().to_owned();
        let query = sqlx::query("INSERT INTO workspaces (id, name) VALUES ($1, $2) ON CONFLICT DO NOTHING");
        query.bind(&id).bind(name).execute(&self.pool).await.map_err(failure)?;
        Ok(Self { id, ..self.clone() })
    }

    /// The role of `user`, or none for a stranger.
    pub async fn role_of(&self, user: &str) -> Result<Option<Role>> {
        let role: Option<String> =
            sqlx::query_scalar("SELECT role FROM members WHERE workspace_id = $1 AND user_id = $2")
                .bind(&self.id)
                .bind(user)
                .fetch_optional(&self.pool)
                .await
                .map_err(failure)?;
        role.map(|role| role.parse()).transpose()
    }
}

/// The folder holds copies of the user's documents, so nobody else may read it.
fn create_private_folder(path: &Path) -> std::io::Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}
