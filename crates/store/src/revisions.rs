//! Revisions, by which an edit is kept from overwriting a change that its sender has not seen.
//!
//! Everything that can be edited has a revision, which rises with each change. A caller says what it expects with
//! [`Workspace::expecting`], and the write checks that inside its own transaction, while it holds the row's lock:
//!
//! ```text
//! workspace.expecting(Expected::Revision(3)).change(id, edit)   // CONFLICT unless the record is at revision 3
//! ```

use std::ops::Deref;

use researchx_core::{Digest, Error, Labels, Result, Task};
use schemars::JsonSchema;
use serde::Serialize;

use crate::database::{encode, failure};
use crate::locks::Mode;
use crate::{Database, Filed, Workspace};

/// What a write expects of the thing that it changes or deletes.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Expected {
    #[default]
    Anything,
    Revision(u64),
    /// The thing has this [fingerprint](Editable::fingerprint). Undo goes by content and not by revision, so that an
    /// earlier edit can be undone once the later ones have been.
    Content(String),
}

impl Expected {
    /// `kind` is the thing's name in the refusal, such as `note`.
    pub fn check(&self, kind: &str, found: &impl Editable) -> Result<()> {
        match self {
            Self::Revision(seen) if *seen != found.revision() => Err(Error::conflict(
                format!(
                    "the {kind} has changed: the request is for revision {seen}, and it is at {}",
                    found.revision()
                ),
                "Nothing was saved. Read it again, and repeat the change with its present revision.",
            )),
            Self::Content(seen) if *seen != found.fingerprint()? => {
                Err(Error::conflict(format!("the {kind} has changed since"), "Look at it again."))
            }
            _ => Ok(()),
        }
    }
}

/// Something that people edit.
pub trait Editable {
    fn revision(&self) -> u64;

    /// A short hash of its content, without its revision or the time of its last change.
    fn fingerprint(&self) -> Result<String>;
}

/// A value that has no id of its own, with its revision.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(rename = "Revised{T}")]
pub struct Revised<T> {
    /// It rises with each change.
    pub revision: u64,
    #[serde(flatten)]
    pub body: T,
}

impl<T> Deref for Revised<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.body
    }
}

impl<T> From<Filed<T>> for Revised<T> {
    fn from(record: Filed<T>) -> Self {
        Self { revision: record.revision, body: record.body }
    }
}

impl<T: Serialize> Editable for Revised<T> {
    fn revision(&self) -> u64 {
        self.revision
    }

    fn fingerprint(&self) -> Result<String> {
        fingerprint(&self.body)
    }
}

impl<T: Serialize> Editable for Filed<T> {
    fn revision(&self) -> u64 {
        self.revision
    }

    fn fingerprint(&self) -> Result<String> {
        fingerprint(&self.body)
    }
}

impl Editable for Task {
    fn revision(&self) -> u64 {
        self.revision
    }

    fn fingerprint(&self) -> Result<String> {
        fingerprint(&(&self.title, &self.description, self.priority, self.status, &self.evidence))
    }
}

impl Editable for Labels {
    fn revision(&self) -> u64 {
        self.revision
    }

    fn fingerprint(&self) -> Result<String> {
        fingerprint(&Self { revision: 0, ..self.clone() })
    }
}

fn fingerprint(content: &impl Serialize) -> Result<String> {
    Ok(Digest::of(encode(content)?).short().into())
}

/// Something that is kept outside the database, or in several of its tables. Its revision is counted apart from it.
#[derive(Debug, Clone, Copy)]
pub enum Revisable<'a> {
    /// By the id of its user.
    Account(&'a str),
    /// One of the installation's keys, by its name.
    Secret(&'a str),
    OwnKey {
        user: &'a str,
        name: &'a str,
    },
}

impl Revisable<'_> {
    fn subject(self) -> String {
        match self {
            Self::Account(user) => format!("account/{user}"),
            Self::Secret(name) => format!("secret/{name}"),
            Self::OwnKey { user, name } => format!("key/{user}/{name}"),
        }
    }
}

impl Database {
    /// Read it before the thing itself, so that it is never newer than what was seen.
    pub async fn revision_of(&self, thing: Revisable<'_>) -> Result<u64> {
        let query = sqlx::query_scalar("SELECT revision FROM revisions WHERE subject = $1").bind(thing.subject());
        let revision: Option<i64> = query.fetch_optional(&self.pool).await.map_err(failure)?;
        Ok(revision.unwrap_or_default().unsigned_abs())
    }

    /// Makes `change` if `thing` is as `expected`, while nobody else can, and gives its new revision.
    pub async fn revise(
        &self,
        thing: Revisable<'_>,
        expected: &Expected,
        change: impl Future<Output = Result<()>>,
    ) -> Result<u64> {
        let _sole = loop {
            if let Some(lock) = self.locks.take("revisions", Mode::Sole).await? {
                break lock;
            }
        };
        let revision = self.revision_of(thing).await?;
        let kind = if matches!(thing, Revisable::Account(_)) { "account" } else { "key" };
        expected.check(kind, &Revised { revision, body: () })?;
        change.await?;
        let query = sqlx::query(
            "INSERT INTO revisions (subject, revision) VALUES ($1, $2)
             ON CONFLICT (subject) DO UPDATE SET revision = excluded.revision",
        );
        query.bind(thing.subject()).bind((revision + 1).cast_signed()).execute(&self.pool).await.map_err(failure)?;
        Ok(revision + 1)
    }
}

impl Workspace {
    /// A handle whose edits and deletions fail with `CONFLICT` unless they find what is `expected`.
    pub fn expecting(&self, expected: Expected) -> Self {
        Self { expected, ..self.clone() }
    }
}
