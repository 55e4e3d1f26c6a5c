//! Other people's accounts.

use researchx_core::{Error, Result, User};
use researchx_store::{LOCAL_USER, UserChange};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::user_name;
use crate::actions::setup::Typed;
use crate::{Access, Action, Context, Effects, Route, passwords};

/// Makes an account, with a workspace of its own.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CreateUser {
    pub name: String,
    /// Of 10 to 256 characters.
    pub password: Typed,
    #[serde(default)]
    pub is_admin: bool,
}

impl Action for CreateUser {
    type Output = User;
    const NAME: &'static str = "users.create";
    const ACCESS: Access = Access::Admin;
    const EFFECTS: Effects = Effects::WRITES;
    const ROUTE: Route = Route::post("/users");

    async fn run(self, context: Context<'_>) -> Result<User> {
        let (name, hash) = (user_name(&self.name)?, passwords::hash(self.password.text()).await?);
        context.app.database.create_user(&name, &hash, self.is_admin).await?;
        context.user_called(&name).await
    }
}

/// Lists the accounts.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListUsers {}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct UserList {
    pub users: Vec<User>,
}

impl Action for ListUsers {
    type Output = UserList;
    const NAME: &'static str = "users.list";
    const ACCESS: Access = Access::Admin;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/users");

    async fn run(self, context: Context<'_>) -> Result<UserList> {
        Ok(UserList { users: context.app.database.users().await? })
    }
}

/// Renames, promotes or disables an account, or gives it a new password. All that it made stays its own.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UpdateUser {
    /// Their name or id.
    pub user: String,
    pub name: Option<String>,
    /// It ends their sessions.
    pub password: Option<Typed>,
    pub is_admin: Option<bool>,
    /// A disabled user cannot log in, and their tokens do not work.
    pub is_disabled: Option<bool>,
}

impl Action for UpdateUser {
    type Output = User;
    const NAME: &'static str = "users.update";
    const ACCESS: Access = Access::Admin;
    const EFFECTS: Effects = Effects::WRITES;
    const ROUTE: Route = Route::patch("/users/{user}");

    async fn run(self, context: Context<'_>) -> Result<User> {
        let (Self { is_admin, is_disabled, .. }, database) = (self.clone(), &context.app.database);
        let id = context.user_called(&self.user).await?.id;
        if id == LOCAL_USER && (is_admin == Some(false) || is_disabled == Some(true)) {
            let message = "the account of the person at the server's machine is always an active administrator";
            return Err(Error::invalid(message, "Nobody can log in to it unless it has a password."));
        }
        let name = self.name.as_deref().map(user_name).transpose()?;
        let password_hash = match &self.password {
            Some(password) => Some(passwords::hash(password.text()).await?),
            None => None,
        };
        database.change_user(&id, UserChange { name, is_admin, is_disabled, password_hash }).await?;
        if self.password.is_some() || is_disabled == Some(true) {
            database.end_sessions(&id, None).await?;
        }
        database.user(&id).await?.ok_or_else(|| Error::internal("a user has vanished"))
    }
}
