//! Opening an installation's data, and the conventions that all its tables share.

mod failure;
pub(crate) mod migrations;
pub(crate) mod postgres;
mod report_trees;
mod sqlite;

use std::borrow::Cow;
use std::num::NonZero;
use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use researchx_core::{Digest, Error, ErrorCode, Result, RunId};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sqlx::{AnyPool, Executor};

pub(crate) use self::failure::{failure, is_misfit, is_taken};
pub use self::postgres::PostgresUrl;
use crate::locks::Locks;
use crate::storage::Claim;
use crate::{Layered, Storage, StorageSettings, Workspace};

/// PostgreSQL cannot index a value of much over 2,700 bytes.
const LONGEST_INDEXED: usize = 2_000;

/// The `[database]` table of `config.toml`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DatabaseSettings {
    /// Without one, the database is a SQLite file in the data folder.
    pub url: Option<PostgresUrl>,
    /// The most that one process opens to PostgreSQL, besides one for locks.
    pub connections: NonZero<u16>,
}

impl Default for DatabaseSettings {
    fn default() -> Self {
        Self { url: None, connections: const { NonZero::new(10).unwrap() } }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    Sqlite,
    Postgres,
}

/// A whole installation: its people, its queue, and the way to each [`Workspace`]. Clones share a connection pool.
#[derive(Debug, Clone)]
pub struct Database {
    pub(crate) pool: AnyPool,
    /// For the writes that runs make. SQLite has one writer at a time, and those that wait must not hold up readers.
    pub(crate) writer: AnyPool,
    pub(crate) storage: Arc<dyn Storage>,
    pub(crate) claim: Arc<Claim>,
    pub(crate) locks: Locks,
}

impl Database {
    /// Opens the data folder `home` with no services, creating it if need be.
    pub async fn open(home: &Path) -> Result<Self> {
        Self::open_with(home, &DatabaseSettings::default(), &StorageSettings::default(), &Layered(Vec::new())).await
    }

    /// Connects to the database and brings it up to date. The storage is not contacted until it is used.
    pub async fn open_with(
        home: &Path,
        settings: &DatabaseSettings,
        storage: &StorageSettings,
        secrets: &Layered,
    ) -> Result<Self> {
        sqlx::any::install_default_drivers();
        let storage = storage.open(home, secrets)?;
        let (pool, claim, locks) = match &settings.url {
            Some(url) => {
                let created = crate::disk::create_private_folder(&home.join("locks"));
                created.map_err(|cause| Error::io("create the data folder", home, &cause))?;
                postgres::open(url, settings.connections, secrets).await?
            }
            None => sqlite::open(home).await?,
        };
        let writer = if matches!(locks, Locks::Files(_)) { sqlite::writer(home)? } else { pool.clone() };
        Ok(Self { pool, writer, storage, claim: Arc::new(claim), locks })
    }

    pub fn workspace(&self, id: &str) -> Workspace {
        let Self { pool, writer, storage, claim, locks } = self.clone();
        Workspace { id: id.into(), expected: crate::Expected::Anything, pool, writer, storage, claim, locks }
    }

    /// Fails unless the database answers.
    pub async fn ping(&self) -> Result<()> {
        self.pool.execute("SELECT 1 FROM migrations").await.map(drop).map_err(failure)
    }

    /// Why the data folder could be opened only for reading, if that is so.
    pub fn read_only_reason(&self) -> Option<&Error> {
        if let Locks::ReadOnly(_, reason) = &self.locks { Some(reason) } else { None }
    }

    /// Where the snapshots are, for a person.
    pub fn storage_place(&self) -> String {
        self.storage.place()
    }

    pub(crate) fn dialect(&self) -> Dialect {
        match self.locks {
            Locks::Files(_) | Locks::ReadOnly(..) => Dialect::Sqlite,
            Locks::Advisory(_) => Dialect::Postgres,
        }
    }
}

/// An id for a new row, in lower-case letters and digits.
pub fn new_id() -> String {
    let [first, second] = [(); 2].map(|()| RunId::from_random(fastrand::u64(..)));
    format!("{first}{}", &second.as_str()[..4])
}

/// The present, as exactly as the database keeps it.
pub fn now() -> Timestamp {
    Timestamp::now().round(jiff::Unit::Microsecond).unwrap_or_default()
}

/// A key from outside that is only ever compared: as it is if every database can index it, and else its hash.
pub(crate) fn indexable(key: &str) -> Cow<'_, str> {
    if key.len() > LONGEST_INDEXED || key.contains('\0') { Digest::of(key).to_string().into() } else { key.into() }
}

/// Text from outside without the one character that PostgreSQL cannot hold. JSON needs none of this.
pub(crate) fn storable(text: &str) -> String {
    text.replace('\0', "\u{fffd}")
}

pub(crate) fn encode(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(Error::internal)
}

pub(crate) fn decode<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(|cause| {
        let hint = "A newer ResearchX may have written it: upgrade. Otherwise the data is damaged: restore a backup.";
        Error::new(ErrorCode::Internal, format!("a stored record cannot be read: {cause}"), hint).caused_by(cause)
    })
}
