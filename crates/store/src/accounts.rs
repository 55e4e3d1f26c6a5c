//! Users, workspaces, and who is a member of which.

use researchx_core::{Error, ErrorCode, Member, Membership, Result, Role, RunId, User};
use sqlx::AnyConnection;

use crate::database::{failure, is_taken};
use crate::{Database, Revised, Workspace, new_id, now};

/// The id of the person at this machine, who is an administrator and starts as owner of the personal workspace.
pub const LOCAL_USER: &str = "local";

/// What is to change about a user.
#[derive(Debug, Clone, Default)]
pub struct UserChange {
    pub name: Option<String>,
    pub is_admin: Option<bool>,
    pub is_disabled: Option<bool>,
    pub password_hash: Option<String>,
}

type UserRow = (String, String, i64, i64, Option<String>);

macro_rules! select_users {
    ($rest:literal) => {
        concat!("SELECT id, name, is_admin, is_disabled, password FROM users ", $rest)
    };
}

impl Database {
    /// In order of name.
    pub async fn users(&self) -> Result<Vec<User>> {
        let rows = sqlx::query_as(select_users!("ORDER BY name")).fetch_all(&self.pool).await.map_err(failure)?;
        Ok(rows.into_iter().map(|row| user(row).0).collect())
    }

    pub async fn user(&self, id: &str) -> Result<Option<User>> {
        let query = sqlx::query_as(select_users!("WHERE id = $1")).bind(id);
        Ok(query.fetch_optional(&self.pool).await.map_err(failure)?.map(|row| user(row).0))
    }

    /// The user of that name, with the hash of their password.
    pub async fn user_named(&self, name: &str) -> Result<Option<(User, Option<String>)>> {
        let query = sqlx::query_as(select_users!("WHERE name = $1")).bind(name);
        Ok(query.fetch_optional(&self.pool).await.map_err(failure)?.map(user))
    }

    /// Makes a user with a workspace of their own, and gives their id.
    pub async fn create_user(&self, name: &str, password_hash: Option<&str>, is_admin: bool) -> Result<String> {
        let (id, mut transaction) = (new_id(), self.pool.begin().await.map_err(failure)?);
        let query = sqlx::query("INSERT INTO users (id, name, is_admin, password) VALUES ($1, $2, $3, $4)");
        let query = query.bind(&id).bind(name).bind(i64::from(is_admin)).bind(password_hash);
        query.execute(&mut *transaction).await.map_err(name_failure)?;
        insert_workspace(&mut transaction, name, &id).await?;
        transaction.commit().await.map_err(failure)?;
        Ok(id)
    }

    pub async fn change_user(&self, id: &str, change: UserChange) -> Result<()> {
        sqlx::query(
            "UPDATE users SET name = COALESCE($2, name), is_admin = COALESCE($3, is_admin),
                 is_disabled = COALESCE($4, is_disabled), password = COALESCE($5, password) WHERE id = $1",
        )
        .bind(id)
        .bind(change.name)
        .bind(change.is_admin.map(i64::from))
        .bind(change.is_disabled.map(i64::from))
        .bind(change.password_hash)
        .execute(&self.pool)
        .await
        .map(drop)
        .map_err(name_failure)
    }

    pub async fn create_workspace(&self, name: &str, owner: &str) -> Result<Workspace> {
        let mut transaction = self.pool.begin().await.map_err(failure)?;
        let id = insert_workspace(&mut transaction, name, owner).await?;
        transaction.commit().await.map_err(failure)?;
        Ok(self.workspace(&id))
    }

    /// In the order in which the user joined them.
    pub async fn memberships(&self, user: &str) -> Result<Vec<Membership>> {
        let sql = "SELECT id, name, role, revision FROM members JOIN workspaces ON id = workspace_id WHERE user_id = $1
                   ORDER BY joined_at, id";
        let rows: Vec<(String, String, String, i64)> =
            sqlx::query_as(sql).bind(user).fetch_all(&self.pool).await.map_err(failure)?;
        rows.into_iter()
            .map(|(id, name, role, revision)| {
                Ok(Membership { id, name, role: role.parse()?, revision: revision.unsigned_abs() })
            })
            .collect()
    }

    /// The id of the workspace that holds a run.
    pub async fn workspace_of(&self, run: &RunId) -> Result<Option<String>> {
        let query = sqlx::query_scalar("SELECT workspace_id FROM runs WHERE id = $1").bind(run.as_str());
        query.fetch_optional(&self.pool).await.map_err(failure)
    }

    /// Whether `user` is not disabled, and has at least the role `least` in `workspace`.
    pub async fn holds_role(&self, user: &str, workspace: &str, least: Role) -> Result<bool> {
        let is_active = self.user(user).await?.is_some_and(|user| !user.is_disabled);
        Ok(is_active && self.memberships(user).await?.iter().any(|one| one.id == workspace && one.role >= least))
    }
}

impl Workspace {
    /// Gives the new name with its revision, and the old name.
    pub async fn rename(&self, name: &str) -> Result<(Revised<String>, String)> {
        let mut transaction = self.pool.begin().await.map_err(failure)?;
        let old = self.advance_own_revision(&mut transaction).await?;
        self.expected.check("workspace", &old)?;
        let query = sqlx::query("UPDATE workspaces SET name = $2 WHERE id = $1").bind(&self.id).bind(name);
        query.execute(&mut *transaction).await.map_err(failure)?;
        transaction.commit().await.map_err(failure)?;
        Ok((Revised { revision: old.revision + 1, body: name.into() }, old.body))
    }

    /// Counts a change to the workspace's name or members, and gives its name and revision from before that. Its row
    /// stays locked until the transaction ends.
    async fn advance_own_revision(&self, connection: &mut AnyConnection) -> Result<Revised<String>> {
        let sql = "UPDATE workspaces SET revision = revision + 1 WHERE id = $1 RETURNING name, revision";
        let mut rows: Vec<(String, i64)> =
            sqlx::query_as(sql).bind(&self.id).fetch_all(connection).await.map_err(failure)?;
        let (name, revision) = rows.pop().ok_or_else(|| crate::missing("workspace", &self.id))?;
        Ok(Revised { revision: revision.unsigned_abs() - 1, body: name })
    }

    /// Deletes all that it holds, for good.
    pub async fn delete(&self) -> Result<()> {
        let _sole = self.database().upkeep_lock().await?;
        let mut transaction = self.pool.begin().await.map_err(failure)?;
        for sql in [
            "DELETE FROM workspaces WHERE id IN (SELECT id FROM trash WHERE workspace_id = $1)",
            "DELETE FROM workspaces WHERE id = $1",
            "DELETE FROM audit_log WHERE workspace_id = $1",
        ] {
            sqlx::query(sql).bind(&self.id).execute(&mut *transaction).await.map_err(failure)?;
        }
        crate::trash::ask_for_vacuum(&mut transaction).await?;
        transaction.commit().await.map_err(failure)?;
        self.storage.clear(&self.id).await
    }

    /// In order of name.
    pub async fn members(&self) -> Result<Vec<Member>> {
        let sql = "SELECT id, name, role FROM members JOIN users ON id = user_id WHERE workspace_id = $1 ORDER BY name";
        let rows: Vec<(String, String, String)> =
            sqlx::query_as(sql).bind(&self.id).fetch_all(&self.pool).await.map_err(failure)?;
        rows.into_iter().map(|(id, name, role)| Ok(Member { id, name, role: role.parse()? })).collect()
    }

    /// Gives `user` a role, or with `None` takes them out. A workspace always keeps an owner.
    pub async fn set_role(&self, user: &str, role: Option<Role>) -> Result<()> {
        self.change_role(user, |_| Ok(role)).await.map(drop)
    }

    /// As [`Self::set_role`], with the new role made from the old. It gives the new with its revision, and the old.
    pub async fn change_role(
        &self,
        user: &str,
        change: impl FnOnce(Option<Role>) -> Result<Option<Role>>,
    ) -> Result<(Revised<Option<Role>>, Option<Role>)> {
        let mut transaction = self.pool.begin().await.map_err(failure)?;
        // Without this lock, two owners could each count on the other, and both leave.
        let revision = self.advance_own_revision(&mut transaction).await?.revision;
        let query = sqlx::query_scalar("SELECT role FROM members WHERE workspace_id = $1 AND user_id = $2");
        let old: Option<String> =
            query.bind(&self.id).bind(user).fetch_optional(&mut *transaction).await.map_err(failure)?;
        let old = old.map(|role| role.parse::<Role>()).transpose()?;
        self.expected.check("list of members", &Revised { revision, body: old })?;
        let role = change(old)?;
        let query = match role {
            Some(role) => sqlx::query(
                "INSERT INTO members (role, joined_at, workspace_id, user_id) VALUES ($1, $2, $3, $4)
                 ON CONFLICT (workspace_id, user_id) DO UPDATE SET role = excluded.role",
            )
            .bind(role.as_str())
            .bind(now().as_microsecond()),
            None => sqlx::query("DELETE FROM members WHERE workspace_id = $1 AND user_id = $2"),
        };
        query.bind(&self.id).bind(user).execute(&mut *transaction).await.map_err(failure)?;
        let owners = sqlx::query_scalar("SELECT COUNT(*) FROM members WHERE workspace_id = $1 AND role = 'owner'");
        let owners: i64 = owners.bind(&self.id).fetch_one(&mut *transaction).await.map_err(failure)?;
        if owners == 0 {
            let (message, hint) = ("a workspace cannot lose its last owner", "Make someone else an owner first.");
            return Err(Error::new(ErrorCode::InvalidTransition, message, hint));
        }
        transaction.commit().await.map_err(failure)?;
        Ok((Revised { revision: revision + 1, body: role }, old))
    }
}

async fn insert_workspace(connection: &mut AnyConnection, name: &str, owner: &str) -> Result<String> {
    let id = new_id();
    let workspace = sqlx::query("INSERT INTO workspaces (id, name) VALUES ($1, $2)").bind(&id).bind(name);
    workspace.execute(&mut *connection).await.map_err(failure)?;
    let member = sqlx::query("INSERT INTO members (workspace_id, user_id, role, joined_at) VALUES ($1, $2, $3, $4)");
    let member = member.bind(&id).bind(owner).bind(Role::Owner.as_str()).bind(now().as_microsecond());
    member.execute(connection).await.map_err(failure)?;
    Ok(id)
}

fn user((id, name, is_admin, is_disabled, hash): UserRow) -> (User, Option<String>) {
    (User { id, name, is_admin: is_admin != 0, is_disabled: is_disabled != 0, has_password: hash.is_some() }, hash)
}

fn name_failure(cause: sqlx::Error) -> Error {
    if is_taken(&cause) { Error::invalid("another user has that name", "Choose another.") } else { failure(cause) }
}
