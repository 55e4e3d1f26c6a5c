//! Small things of many kinds, each read and written whole. A new kind needs no migration.

use std::ops::Deref;

use jiff::Timestamp;
use researchx_core::text::shortened;
use researchx_core::{Cursor, Error, Paging, Result, RunId};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::AnyConnection;

use crate::database::{decode, encode, failure, is_taken};
use crate::{Database, Revised, Workspace, new_id, now};

/// The key of a kind that a workspace has only one of.
const SOLE: &str = "sole";

/// Its JSON is stored, so it may gain fields with defaults and lose none.
pub trait Record: Serialize + DeserializeOwned + Send + Sync {
    /// Stored, and also its name in messages.
    const KIND: &'static str;
    /// Its name where a message needs one in the singular, such as `list of items`.
    const NAME: &'static str = Self::KIND;
    /// How many a workspace may have, or a parent if it has one.
    const MOST: u32 = 5_000;
    /// What to do when there are that many.
    const WHEN_FULL: &'static str = "Delete some, or start afresh in another chat or workspace.";

    /// No two of a kind in a workspace share a key.
    fn key(&self) -> Option<String> {
        None
    }

    /// From when [`Database::due`] lists it.
    fn due_at(&self) -> Option<Timestamp> {
        None
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "Filed{T}")]
pub struct Filed<T> {
    pub id: String,
    /// The name of the person who made it.
    pub owner: String,
    /// That person's id.
    #[serde(skip)]
    pub user: String,
    #[serde(skip)]
    pub parent: Option<String>,
    #[schemars(with = "String")]
    pub created_at: Timestamp,
    #[schemars(with = "String")]
    pub updated_at: Timestamp,
    /// It rises with each change, and with each change to a part of the same whole, such as a turn of a chat.
    pub revision: u64,
    #[serde(flatten)]
    pub body: T,
}

impl<T> Deref for Filed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.body
    }
}

type Row = (String, String, String, Option<String>, i64, i64, i64, String);

macro_rules! select_records {
    ($rest:literal) => {
        sqlx::query_as::<_, Row>(concat!(
            "SELECT records.id, name, created_by, parent_id, created_at, updated_at, revision, body
             FROM records JOIN users ON users.id = created_by WHERE workspace_id = $1 AND kind = $2 ",
            $rest
        ))
    };
}

impl Workspace {
    pub async fn add<T: Record>(&self, user: &str, parent: Option<&str>, body: &T) -> Result<Filed<T>> {
        self.add_if_new(user, parent, body).await?.ok_or_else(taken::<T>)
    }

    /// Gives none, and stores nothing, if its key is taken.
    pub async fn add_if_new<T: Record>(&self, user: &str, parent: Option<&str>, body: &T) -> Result<Option<Filed<T>>> {
        match self.insert(new_id(), user, parent, body.key(), body).await? {
            Some(id) => self.record(&id).await.map(Some),
            None => Ok(None),
        }
    }

    /// Gives the [companion](companion_id) of `run`, which is first made from `body` if the run has none.
    pub async fn ensure_companion<T: Record>(&self, run: &RunId, user: &str, body: &T) -> Result<Filed<T>> {
        let id = companion_id(run.as_str());
        self.insert(id.clone(), user, None, body.key(), body).await?;
        self.record(&id).await
    }

    pub(crate) async fn insert<T: Record>(
        &self,
        id: String,
        user: &str,
        parent: Option<&str>,
        key: Option<String>,
        body: &T,
    ) -> Result<Option<String>> {
        let mut transaction = self.pool.begin().await.map_err(failure)?;
        let revision = match parent {
            Some(parent) => self.advance(&mut transaction, parent).await?,
            None => 0,
        };
        let query = sqlx::query(
            "INSERT INTO records
                 (id, workspace_id, kind, parent_id, key, created_by, created_at, updated_at, revision, due_at, body)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $7, $8, $9, $10) ON CONFLICT DO NOTHING",
        );
        let query = query.bind(&id).bind(&self.id).bind(T::KIND).bind(parent).bind(key).bind(user);
        let query = query.bind(now().as_microsecond()).bind(revision).bind(due(body)).bind(encode(body)?);
        if query.execute(&mut *transaction).await.map_err(failure)?.rows_affected() == 0 {
            return Ok(None);
        }
        let count = match parent {
            Some(parent) => {
                sqlx::query_scalar("SELECT COUNT(*) FROM records WHERE parent_id = $1 AND kind = $2").bind(parent)
            }
            None => {
                sqlx::query_scalar("SELECT COUNT(*) FROM records WHERE workspace_id = $1 AND kind = $2").bind(&self.id)
            }
        };
        let count: i64 = count.bind(T::KIND).fetch_one(&mut *transaction).await.map_err(failure)?;
        if count > T::MOST.into() {
            let message = format!("there is no room for another {} here: the limit is {}", T::KIND, T::MOST);
            return Err(Error::limit(message, T::WHEN_FULL));
        }
        transaction.commit().await.map(|()| Some(id)).map_err(failure)
    }

    /// Counts a change to a child of `parent`, whose row stays locked until the transaction ends.
    async fn advance(&self, connection: &mut AnyConnection, parent: &str) -> Result<i64> {
        let query = sqlx::query_scalar(
            "UPDATE records SET revision = revision + 1, updated_at = $3 WHERE workspace_id = $1 AND id = $2
             RETURNING revision",
        );
        let query = query.bind(&self.id).bind(parent).bind(now().as_microsecond());
        let revisions: Vec<i64> = query.fetch_all(connection).await.map_err(failure)?;
        revisions.first().copied().ok_or_else(|| missing("record", parent))
    }

    pub async fn record<T: Record>(&self, id: &str) -> Result<Filed<T>> {
        let query = select_records!("AND records.id = $3").bind(&self.id).bind(T::KIND).bind(id);
        filed(query.fetch_optional(&self.pool).await.map_err(failure)?.ok_or_else(|| missing(T::KIND, id))?)
    }

    pub async fn keyed<T: Record>(&self, key: &str) -> Result<Option<Filed<T>>> {
        let query = select_records!("AND key = $3").bind(&self.id).bind(T::KIND).bind(key);
        query.fetch_optional(&self.pool).await.map_err(failure)?.map(filed).transpose()
    }

    /// Those whose key starts with `prefix`, which must have no `%` or `_`. Oldest first.
    pub async fn keyed_under<T: Record>(&self, prefix: &str) -> Result<Vec<Filed<T>>> {
        let query = select_records!("AND key LIKE $3 ORDER BY created_at, records.id");
        let query = query.bind(&self.id).bind(T::KIND).bind(format!("{prefix}%"));
        query.fetch_all(&self.pool).await.map_err(failure)?.into_iter().map(filed).collect()
    }

    /// Newest first.
    pub async fn records<T: Record>(&self, page: &Paging) -> Result<(Vec<Filed<T>>, Option<Cursor>)> {
        let query = select_records!(
            "AND (created_at, records.id) < ($3, $4) ORDER BY created_at DESC, records.id DESC LIMIT $5"
        );
        let query = query.bind(&self.id).bind(T::KIND).bind(page.before.at).bind(&page.before.id).bind(page.rows());
        let records = query.fetch_all(&self.pool).await.map_err(failure)?.into_iter().map(filed);
        Ok(page.cut(records.collect::<Result<_>>()?, |record| Cursor::new(record.created_at, &record.id)))
    }

    /// Oldest first.
    pub async fn all<T: Record>(&self) -> Result<Vec<Filed<T>>> {
        let query = select_records!("ORDER BY created_at, records.id").bind(&self.id).bind(T::KIND);
        query.fetch_all(&self.pool).await.map_err(failure)?.into_iter().map(filed).collect()
    }

    /// Those whose revision is above `after`, oldest first.
    pub async fn children<T: Record>(&self, parent: &str, after: u64) -> Result<Vec<Filed<T>>> {
        let query = select_records!("AND parent_id = $3 AND revision > $4 ORDER BY created_at, records.id");
        let query = query.bind(&self.id).bind(T::KIND).bind(parent).bind(i64::try_from(after).unwrap_or(i64::MAX));
        query.fetch_all(&self.pool).await.map_err(failure)?.into_iter().map(filed).collect()
    }

    /// Changes a record while nobody else can, wholly or not at all.
    pub async fn change<T: Record, R>(
        &self,
        id: &str,
        change: impl FnOnce(&mut T) -> Result<R>,
    ) -> Result<(Filed<T>, R)> {
        self.merge(id, &[], |body, _| change(body)).await
    }

    /// As [`Self::change`], and also removes `others`, which `change` is given.
    pub async fn merge<T: Record, R>(
        &self,
        id: &str,
        others: &[String],
        change: impl FnOnce(&mut T, Vec<T>) -> Result<R>,
    ) -> Result<(Filed<T>, R)> {
        let mut transaction = self.pool.begin().await.map_err(failure)?;
        let mut record = self.lock_record::<T>(&mut transaction, id).await?;
        let before = encode(&record.body)?;
        let mut removed = Vec::new();
        for other in others {
            let sql = "DELETE FROM records WHERE workspace_id = $1 AND kind = $2 AND id = $3 RETURNING body";
            let query = sqlx::query_scalar(sql).bind(&self.id).bind(T::KIND).bind(other);
            let bodies: Vec<String> = query.fetch_all(&mut *transaction).await.map_err(failure)?;
            removed.push(decode(bodies.first().ok_or_else(|| missing(T::KIND, other))?)?);
        }
        let result = change(&mut record.body, removed)?;
        let body = encode(&record.body)?;
        record.updated_at = now();
        record.revision = match &record.parent {
            Some(parent) => self.advance(&mut transaction, parent).await?.unsigned_abs(),
            None => record.revision + u64::from(body != before),
        };
        let query = sqlx::query(
            "UPDATE records SET key = COALESCE($2, key), revision = $3, due_at = $4, body = $5, updated_at = $6
             WHERE id = $1",
        );
        let query = query.bind(id).bind(record.key()).bind(record.revision.cast_signed()).bind(due(&record.body));
        let done = query.bind(body).bind(record.updated_at.as_microsecond()).execute(&mut *transaction).await;
        done.map_err(|cause| if is_taken(&cause) { taken::<T>() } else { failure(cause) })?;
        transaction.commit().await.map(|()| (record, result)).map_err(failure)
    }

    /// Locks a record until the transaction ends, and gives it if it is as this handle expects.
    pub(crate) async fn lock_record<T: Record>(&self, connection: &mut AnyConnection, id: &str) -> Result<Filed<T>> {
        let lock =
            sqlx::query("UPDATE records SET revision = revision WHERE workspace_id = $1 AND kind = $2 AND id = $3");
        lock.bind(&self.id).bind(T::KIND).bind(id).execute(&mut *connection).await.map_err(failure)?;
        let query = select_records!("AND records.id = $3").bind(&self.id).bind(T::KIND).bind(id);
        let row = query.fetch_optional(connection).await.map_err(failure)?;
        let record: Filed<T> = filed(row.ok_or_else(|| missing(T::KIND, id))?)?;
        self.expected.check(T::NAME, &record).map(|()| record)
    }

    /// The workspace's one record of a kind, which has its defaults until it is changed.
    pub async fn sole<T: Record + Default>(&self) -> Result<Revised<T>> {
        Ok(self.keyed::<T>(SOLE).await?.map(Revised::from).unwrap_or_default())
    }

    pub async fn change_sole<T: Record + Default, R>(
        &self,
        user: &str,
        change: impl FnOnce(&mut T) -> Result<R>,
    ) -> Result<(Revised<T>, R)> {
        self.insert(new_id(), user, None, Some(SOLE.into()), &T::default()).await?;
        let id = self.keyed::<T>(SOLE).await?.ok_or_else(|| missing(T::KIND, SOLE))?.id;
        self.change(&id, change).await.map(|(record, result)| (record.into(), result))
    }

    /// Deletes a record with its children, and gives what it was.
    pub async fn remove<T: Record>(&self, id: &str) -> Result<Filed<T>> {
        let mut transaction = self.pool.begin().await.map_err(failure)?;
        let record = self.lock_record(&mut transaction, id).await?;
        sqlx::query("DELETE FROM records WHERE id = $1").bind(id).execute(&mut *transaction).await.map_err(failure)?;
        transaction.commit().await.map(|()| record).map_err(failure)
    }

    /// As [`Self::remove`], and has the next clean-up wipe its text from the database's free pages.
    pub async fn erase_record<T: Record>(&self, id: &str) -> Result<()> {
        self.remove::<T>(id).await?;
        let mut connection = self.pool.acquire().await.map_err(failure)?;
        crate::trash::ask_for_vacuum(&mut connection).await
    }

    /// Moves records with their children, and tasks, all or none. An id that names nothing here is passed over.
    pub async fn hand_over(&self, ids: &[String], to: &Self) -> Result<()> {
        let mut transaction = self.pool.begin().await.map_err(failure)?;
        for id in ids {
            for sql in [
                "UPDATE records SET workspace_id = $3 WHERE workspace_id = $1 AND (id = $2 OR parent_id = $2)",
                "UPDATE tasks SET workspace_id = $3 WHERE workspace_id = $1 AND id = $2",
            ] {
                sqlx::query(sql)
                    .bind(&self.id)
                    .bind(id)
                    .bind(&to.id)
                    .execute(&mut *transaction)
                    .await
                    .map_err(failure)?;
            }
        }
        transaction.commit().await.map_err(failure)
    }
}

impl Database {
    /// The workspace and id of each record whose time has come, the most overdue first. None in the trash is due.
    pub async fn due<T: Record>(&self, now: Timestamp) -> Result<Vec<(String, String)>> {
        let query = sqlx::query_as(
            "SELECT workspace_id, id FROM records WHERE kind = $1 AND due_at <= $2
                 AND workspace_id NOT IN (SELECT id FROM trash) ORDER BY due_at",
        );
        query.bind(T::KIND).bind(now.as_microsecond()).fetch_all(&self.pool).await.map_err(failure)
    }

    /// For a kind whose keys are unique beyond their workspace, such as the hashes of secrets.
    pub async fn workspace_of_key<T: Record>(&self, key: &str) -> Result<Option<String>> {
        let query = sqlx::query_scalar("SELECT workspace_id FROM records WHERE kind = $1 AND key = $2");
        query.bind(T::KIND).bind(key).fetch_optional(&self.pool).await.map_err(failure)
    }

    pub async fn workspace_of_record(&self, id: &str) -> Result<Option<String>> {
        let query = sqlx::query_scalar("SELECT workspace_id FROM records WHERE id = $1").bind(id);
        query.fetch_optional(&self.pool).await.map_err(failure)
    }
}

/// The id of a run's companion: the one record that goes to the trash with the run, and takes its own children along.
pub fn companion_id(run: &str) -> String {
    format!("{run}-companion")
}

fn due(body: &impl Record) -> Option<i64> {
    body.due_at().map(Timestamp::as_microsecond)
}

fn filed<T: Record>((id, owner, user, parent, created, updated, revision, body): Row) -> Result<Filed<T>> {
    let [created_at, updated_at] = [created, updated].map(|at| Timestamp::from_microsecond(at).unwrap_or_default());
    Ok(Filed {
        id,
        owner,
        user,
        parent,
        created_at,
        updated_at,
        revision: revision.unsigned_abs(),
        body: decode(&body)?,
    })
}

pub fn missing(kind: &str, id: &str) -> Error {
    Error::not_found(
        format!("there is no {kind} `{}`", shortened(id, 40)),
        "It may have been deleted, or be in another workspace.",
    )
}

fn taken<T: Record>() -> Error {
    Error::invalid(
        format!("the workspace has such a {} already", T::KIND),
        "Edit that one, or word this one otherwise.",
    )
}
