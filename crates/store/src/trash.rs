//! The trash, from which a deletion can be undone until the clean-up erases it.
//!
//! Each deletion is a hidden workspace without members. Deleting a run, record, task or collection only changes the
//! `workspace_id` of its row to that workspace. Every query names its workspace, so none finds the row any more, and the
//! row keeps its id and frees its unique keys. The large rows that belong to it, such as a journal, are not rewritten, so
//! deleting needs almost no disk space. Restoring changes the `workspace_id` back, and erasing deletes the hidden
//! workspace, which takes everything with it.

mod contents;
mod documents;
mod log;

use jiff::{SignedDuration, Timestamp};
use researchx_core::text::shortened;
use researchx_core::{Cursor, Error, ErrorCode, Paging, Result};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use sqlx::{Any, AnyConnection, Executor, Transaction};

pub use self::contents::Content;
use crate::database::{decode, encode, failure, is_taken, storable};
use crate::{Database, Record, Workspace, companion_id, missing, new_id, now};

/// How long a deletion can be undone.
pub const TRASH_KEPT_FOR: SignedDuration = SignedDuration::from_hours(7 * 24);
const LONGEST_TITLE: usize = 200;

/// Each moves the thing `$2` from the workspace `$1` to the workspace `$3`.
const MOVE_ONE: [&str; 5] = [
    "UPDATE runs SET workspace_id = $3 WHERE workspace_id = $1 AND id = $2",
    "UPDATE citations SET workspace_id = $3 WHERE workspace_id = $1 AND run_id = $2",
    "UPDATE records SET workspace_id = $3 WHERE (id = $2 OR parent_id = $2) AND workspace_id || '' = $1",
    "UPDATE tasks SET workspace_id = $3 WHERE workspace_id = $1 AND id = $2",
    "UPDATE collections SET workspace_id = $3 WHERE workspace_id = $1 AND id = $2",
];

/// Each moves all rows of a table from the workspace `$1` to the workspace `$2`. A record that was only taken along, such
/// as a claim, is left behind if the workspace has made the same one again. `$3` is the deletion's own subject.
const MOVE_ALL: [&str; 5] = [
    "UPDATE runs SET workspace_id = $2 WHERE workspace_id = $1",
    "UPDATE citations SET workspace_id = $2 WHERE workspace_id = $1",
    "UPDATE records SET workspace_id = $2 WHERE workspace_id = $1 AND (id = $3 OR NOT EXISTS
         (SELECT 1 FROM records twin WHERE twin.workspace_id = $2 AND twin.kind = records.kind AND twin.key = records.key))",
    "UPDATE tasks SET workspace_id = $2 WHERE workspace_id = $1",
    "UPDATE collections SET workspace_id = $2 WHERE workspace_id = $1",
];

/// Something in the trash.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Deletion {
    pub id: String,
    /// Such as `run`, `chat`, `note`, `collection` or `documents`.
    pub kind: String,
    /// The id of what was deleted, or the name of its collection.
    pub subject: String,
    pub title: String,
    /// The name of the person who deleted it, which is empty if the clean-up did.
    pub deleted_by: String,
    #[schemars(with = "String")]
    pub deleted_at: Timestamp,
    /// When the clean-up may erase it.
    #[schemars(with = "String")]
    pub erased_after: Timestamp,
    /// That person's id.
    #[serde(skip)]
    pub user: String,
    /// The id of the workspace that it was deleted from.
    #[serde(skip)]
    pub workspace: String,
    #[serde(skip)]
    notes: Map<String, Value>,
}

#[derive(Debug, Clone, Copy)]
pub struct NewDeletion<'a> {
    pub kind: &'a str,
    pub subject: &'a str,
    pub title: &'a str,
    pub user: &'a str,
    pub at: Timestamp,
}

impl Deletion {
    /// The name of the note which says that nothing outside the deletion is still to be withdrawn.
    pub const SETTLED: &'static str = "settled";

    /// What [`Database::note_on_deletion`] stored under `name`, or the default.
    pub fn noted<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T> {
        self.notes.get(name).map_or_else(|| Ok(T::default()), |note| decode(&note.to_string()))
    }
}

type Row = (String, String, String, Option<String>, i64, String, String, String, String);

macro_rules! select_deletions {
    ($rest:literal) => {
        sqlx::query_as::<_, Row>(concat!(
            "SELECT trash.id, workspace_id, deleted_by, name, deleted_at, kind, subject, title, notes
             FROM trash LEFT JOIN users ON users.id = deleted_by ",
            $rest
        ))
    };
}

impl Workspace {
    /// Moves a record with its children into the trash, if it is as this handle expects.
    pub async fn trash_record<T: Record>(&self, id: &str, user: &str, title: fn(&T) -> &str) -> Result<Deletion> {
        let mut transaction = self.pool.begin().await.map_err(failure)?;
        let record = self.lock_record::<T>(&mut transaction, id).await?;
        let new = NewDeletion { kind: T::KIND, subject: id, title: title(&record.body), user, at: now() };
        self.commit_deletion(transaction, id, new).await
    }

    /// Moves a task into the trash, if it is as this handle expects.
    pub async fn trash_task(&self, id: &str, user: &str) -> Result<Deletion> {
        let mut transaction = self.pool.begin().await.map_err(failure)?;
        let task = self.lock_task(&mut transaction, id).await?;
        let new = NewDeletion { kind: "task", subject: id, title: &task.title, user, at: now() };
        self.commit_deletion(transaction, id, new).await
    }

    /// Moves the run or collection `id`, with all its parts, into the trash.
    pub async fn move_to_trash(&self, id: &str, new: NewDeletion<'_>) -> Result<Deletion> {
        self.commit_deletion(self.pool.begin().await.map_err(failure)?, id, new).await
    }

    async fn commit_deletion(
        &self,
        mut transaction: Transaction<'_, Any>,
        id: &str,
        new: NewDeletion<'_>,
    ) -> Result<Deletion> {
        let deletion = self.insert_deletion(&mut transaction, new).await?;
        if self.move_one(&mut transaction, id, &deletion).await? == 0 {
            return Err(missing(new.kind, id));
        }
        if new.kind == "run" {
            self.move_one(&mut transaction, &companion_id(id), &deletion).await?;
        }
        transaction.commit().await.map_err(failure)?;
        self.deletion(&deletion).await
    }

    /// Makes a deletion that holds no rows yet.
    pub async fn begin_deletion(&self, new: NewDeletion<'_>) -> Result<Deletion> {
        let mut transaction = self.pool.begin().await.map_err(failure)?;
        let deletion = self.insert_deletion(&mut transaction, new).await?;
        transaction.commit().await.map_err(failure)?;
        self.deletion(&deletion).await
    }

    /// Moves more things into a deletion. An id that names nothing here is passed over.
    pub async fn add_to_deletion(&self, deletion: &Deletion, ids: &[String]) -> Result<()> {
        let mut transaction = self.pool.begin().await.map_err(failure)?;
        for id in ids {
            self.move_one(&mut transaction, id, &deletion.id).await?;
        }
        transaction.commit().await.map_err(failure)
    }

    async fn insert_deletion(&self, connection: &mut AnyConnection, new: NewDeletion<'_>) -> Result<String> {
        let id = new_id();
        let holder = sqlx::query("INSERT INTO workspaces (id, name) VALUES ($1, '')").bind(&id);
        holder.execute(&mut *connection).await.map_err(failure)?;
        let query = sqlx::query(
            "INSERT INTO trash (id, workspace_id, deleted_by, deleted_at, kind, subject, title, notes)
             VALUES ($1, $2, $3, $4, $5, $6, $7, '{}')",
        );
        let query = query.bind(&id).bind(&self.id).bind(new.user).bind(new.at.as_microsecond()).bind(new.kind);
        let query = query.bind(new.subject).bind(storable(&shortened(new.title, LONGEST_TITLE)));
        query.execute(connection).await.map_err(failure)?;
        Ok(id)
    }

    /// Says how many rows were moved.
    async fn move_one(&self, connection: &mut AnyConnection, id: &str, to: &str) -> Result<u64> {
        let mut moved = 0;
        for sql in MOVE_ONE {
            let query = sqlx::query(sql).bind(&self.id).bind(id).bind(to);
            moved += query.execute(&mut *connection).await.map_err(failure)?.rows_affected();
        }
        Ok(moved)
    }

    pub async fn deletion(&self, id: &str) -> Result<Deletion> {
        let query = select_deletions!("WHERE workspace_id = $1 AND trash.id = $2").bind(&self.id).bind(id);
        deletion(query.fetch_optional(&self.pool).await.map_err(failure)?.ok_or_else(not_in_trash)?)
    }

    /// Newest first: those of one user, or everyone's.
    pub async fn deletions(&self, user: Option<&str>, page: &Paging) -> Result<(Vec<Deletion>, Option<Cursor>)> {
        let query = select_deletions!(
            "WHERE workspace_id = $1 AND ($2 = '' OR deleted_by = $2) AND (deleted_at, trash.id) < ($3, $4)
             ORDER BY deleted_at DESC, trash.id DESC LIMIT $5"
        );
        let query = query.bind(&self.id).bind(user.unwrap_or_default()).bind(page.before.at).bind(&page.before.id);
        let rows = query.bind(page.rows()).fetch_all(&self.pool).await.map_err(failure)?;
        let deletions = rows.into_iter().map(deletion).collect::<Result<_>>()?;
        Ok(page.cut(deletions, |deletion| Cursor::new(deletion.deleted_at, &deletion.id)))
    }

    /// Puts back the rows of a deletion under their old ids, all or none.
    pub async fn restore_deletion(&self, deletion: &Deletion) -> Result<()> {
        let mut transaction = self.pool.begin().await.map_err(failure)?;
        if !take_out(&mut transaction, deletion).await? {
            return Err(not_in_trash());
        }
        for sql in MOVE_ALL {
            let query = sqlx::query(sql).bind(&deletion.id).bind(&self.id);
            let query = if sql.contains("$3") { query.bind(&deletion.subject) } else { query };
            query.execute(&mut *transaction).await.map_err(|cause| match is_taken(&cause) {
                true => Error::new(
                    ErrorCode::InvalidTransition,
                    format!("another {} has taken its name or key since it was deleted", deletion.kind),
                    "Rename or delete that one, then try again.",
                ),
                false => failure(cause),
            })?;
        }
        drop_holder(&mut transaction, deletion).await?;
        transaction.commit().await.map_err(failure)
    }
}

impl Database {
    /// The deletions of all workspaces, oldest first.
    pub async fn trash(&self) -> Result<Vec<Deletion>> {
        let rows = select_deletions!("ORDER BY deleted_at, trash.id").fetch_all(&self.pool).await.map_err(failure)?;
        rows.into_iter().map(deletion).collect()
    }

    /// Keeps `note` with a deletion, in place of any earlier one of that name.
    pub async fn note_on_deletion(&self, deletion: &mut Deletion, name: &str, note: &impl Serialize) -> Result<()> {
        deletion.notes.insert(name.into(), serde_json::to_value(note).map_err(Error::internal)?);
        let query = sqlx::query("UPDATE trash SET notes = $2 WHERE id = $1").bind(&deletion.id);
        query.bind(encode(&deletion.notes)?).execute(&self.pool).await.map(drop).map_err(failure)
    }

    /// Deletes the rows of a deletion for good, and the inputs of the log's records about it. The cache of its workspace
    /// goes too, since it may hold the same pages and files. Says whether the deletion was still in the trash.
    pub async fn erase(&self, deletion: &Deletion) -> Result<bool> {
        let mut transaction = self.pool.begin().await.map_err(failure)?;
        let cache = sqlx::query("DELETE FROM cache WHERE workspace_id = $1").bind(&deletion.workspace);
        cache.execute(&mut *transaction).await.map_err(failure)?;
        log::erase_inputs(&mut transaction, deletion).await?;
        if !take_out(&mut transaction, deletion).await? {
            return Ok(false);
        }
        drop_holder(&mut transaction, deletion).await?;
        ask_for_vacuum(&mut transaction).await?;
        transaction.commit().await.map_err(failure)?;
        if deletion.kind == "run" {
            self.locks.forget(&crate::lease::lock_name(&deletion.subject));
        }
        Ok(true)
    }
}

/// Of two transactions that restore or erase the same deletion, this is true for only one.
async fn take_out(connection: &mut AnyConnection, deletion: &Deletion) -> Result<bool> {
    let query = sqlx::query("DELETE FROM trash WHERE id = $1").bind(&deletion.id);
    Ok(query.execute(connection).await.map_err(failure)?.rows_affected() > 0)
}

async fn drop_holder(connection: &mut AnyConnection, deletion: &Deletion) -> Result<()> {
    let query = sqlx::query("DELETE FROM workspaces WHERE id = $1").bind(&deletion.id);
    query.execute(connection).await.map(drop).map_err(failure)
}

/// Has the next clean-up clear the database's free pages.
pub(crate) async fn ask_for_vacuum(connection: &mut AnyConnection) -> Result<()> {
    let query = sqlx::query("INSERT INTO pending_vacuum (erased_at) VALUES ($1)").bind(now().as_microsecond());
    connection.execute(query).await.map(drop).map_err(failure)
}

fn deletion((id, workspace, user, name, at, kind, subject, title, notes): Row) -> Result<Deletion> {
    let deleted_at = Timestamp::from_microsecond(at).map_err(Error::internal)?;
    let (deleted_by, erased_after) = (name.unwrap_or_default(), deleted_at + TRASH_KEPT_FOR);
    Ok(Deletion {
        id,
        kind,
        subject,
        title,
        deleted_by,
        deleted_at,
        erased_after,
        user,
        workspace,
        notes: decode(&notes)?,
    })
}

pub fn not_in_trash() -> Error {
    Error::not_found(
        "that is not in your trash: it has been restored or erased, or someone else deleted it",
        "`researchx trash list` shows what you can restore.",
    )
}
