//! A workspace's tasks.

use researchx_core::{Cursor, Error, Paging, Priority, Result, Task, TaskStatus};
use sqlx::AnyConnection;

use crate::database::{decode, encode, failure};
use crate::{Database, Editable, Workspace};

#[derive(Debug, Clone, Copy, Default)]
pub struct TaskFilter {
    pub status: Option<TaskStatus>,
    pub priority: Option<Priority>,
}

macro_rules! select_tasks {
    ($rest:literal) => {
        concat!("SELECT body, name FROM tasks JOIN users ON users.id = created_by WHERE workspace_id = $1 ", $rest)
    };
}

impl Workspace {
    pub async fn create_task(&self, task: &Task, user: &str) -> Result<()> {
        sqlx::query(
            "INSERT INTO tasks (id, workspace_id, created_by, created_at, status, priority, body)
             VALUES ($1, $2, $3, $4, $5, $6, $7)",
        )
        .bind(&task.id)
        .bind(&self.id)
        .bind(user)
        .bind(task.created_at.as_microsecond())
        .bind(task.status.as_str())
        .bind(task.priority.as_str())
        .bind(encode(task)?)
        .execute(&self.pool)
        .await
        .map(drop)
        .map_err(failure)
    }

    pub async fn task(&self, id: &str) -> Result<Task> {
        let query = sqlx::query_as(select_tasks!("AND tasks.id = $2")).bind(&self.id).bind(id);
        task(query.fetch_optional(&self.pool).await.map_err(failure)?.ok_or_else(|| no_such_task(id))?)
    }

    pub async fn tasks(&self, filter: TaskFilter, page: &Paging) -> Result<(Vec<Task>, Option<Cursor>)> {
        let query = sqlx::query_as(select_tasks!(
            "AND ($2 = '' OR status = $2) AND ($3 = '' OR priority = $3) AND (created_at, tasks.id) < ($4, $5)
             ORDER BY created_at DESC, tasks.id DESC LIMIT $6"
        ));
        let query = query.bind(&self.id).bind(filter.status.map_or("", TaskStatus::as_str));
        let query = query.bind(filter.priority.map_or("", Priority::as_str)).bind(page.before.at).bind(&page.before.id);
        let rows = query.bind(page.rows()).fetch_all(&self.pool).await.map_err(failure)?;
        let tasks = rows.into_iter().map(task).collect::<Result<_>>()?;
        Ok(page.cut(tasks, |task| Cursor::new(task.created_at, &task.id)))
    }

    /// Changes a task while nobody else can.
    pub async fn change_task(&self, id: &str, change: impl FnOnce(&mut Task) -> Result<()>) -> Result<Task> {
        let mut transaction = self.pool.begin().await.map_err(failure)?;
        let before = self.lock_task(&mut transaction, id).await?;
        let mut after = Task { updated_at: crate::now(), ..before.clone() };
        change(&mut after)?;
        after.revision += u64::from(after.fingerprint()? != before.fingerprint()?);
        let query = sqlx::query("UPDATE tasks SET status = $2, priority = $3, body = $4 WHERE id = $1").bind(id);
        let query = query.bind(after.status.as_str()).bind(after.priority.as_str()).bind(encode(&after)?);
        query.execute(&mut *transaction).await.map_err(failure)?;
        transaction.commit().await.map_err(failure)?;
        Ok(after)
    }

    /// Locks a task until the transaction ends, and gives it if it is as this handle expects.
    pub(crate) async fn lock_task(&self, connection: &mut AnyConnection, id: &str) -> Result<Task> {
        let lock = sqlx::query("UPDATE tasks SET status = status WHERE workspace_id = $1 AND id = $2");
        lock.bind(&self.id).bind(id).execute(&mut *connection).await.map_err(failure)?;
        let query = sqlx::query_as(select_tasks!("AND tasks.id = $2")).bind(&self.id).bind(id);
        let task = task(query.fetch_optional(connection).await.map_err(failure)?.ok_or_else(|| no_such_task(id))?)?;
        self.expected.check("task", &task).map(|()| task)
    }
}

impl Database {
    pub async fn workspace_of_task(&self, id: &str) -> Result<Option<String>> {
        let query = sqlx::query_scalar("SELECT workspace_id FROM tasks WHERE id = $1").bind(id);
        query.fetch_optional(&self.pool).await.map_err(failure)
    }
}

fn task((body, owner): (String, String)) -> Result<Task> {
    Ok(Task { owner, ..decode(&body)? })
}

fn no_such_task(id: &str) -> Error {
    Error::not_found(format!("there is no task `{id}`"), "`researchx tasks list` shows the ids.")
}
