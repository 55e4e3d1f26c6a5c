//! Logging in and out, and one's own account.

use std::time::Instant;

use jiff::{SignedDuration, Timestamp};
use researchx_core::{Error, ErrorCode, Membership, Result, User};
use researchx_store::{Credential, UserChange, new_id};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Account, user_name};
use crate::actions::setup::Typed;
use crate::{Access, Action, Context, Effects, Policy, Route, Shape, passwords};

/// Starts a session, which a browser keeps as a cookie.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LogIn {
    // It is not recorded either, since people do type their password here.
    pub name: Typed,
    pub password: Typed,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct LoggedIn {
    pub user: User,
    /// It reaches a client only as a cookie, which no script can read.
    #[schemars(skip)]
    pub secret: String,
}

impl Action for LogIn {
    type Output = LoggedIn;
    const NAME: &'static str = "sessions.create";
    const ACCESS: Access = Access::Anyone;
    const EFFECTS: Effects = Effects::WRITES;
    const ROUTE: Route = Route::post("/session").shaped(Shape::LogIn);
    const POLICY: Policy = Policy::USUAL.allowed_when_full();

    async fn run(self, context: Context<'_>) -> Result<LoggedIn> {
        let user = proven(context, &self.name.text().trim().to_lowercase(), &self.password).await?;
        start_session(context, user).await
    }
}

pub(super) async fn start_session(context: Context<'_>, user: User) -> Result<LoggedIn> {
    let (secret, hash) = passwords::new_secret()?;
    let lifetime = SignedDuration::from_hours(24 * i64::from(context.runtime.settings.server.session_days.get()));
    let session = Credential { id: new_id(), user: user.id.clone(), token: None };
    context.app.database.issue(&session, &hash, Some(Timestamp::now() + lifetime)).await?;
    Ok(LoggedIn { user, secret })
}

/// The user `name`, if `password` is theirs.
async fn proven(context: Context<'_>, name: &str, password: &Typed) -> Result<User> {
    let (throttle, address) = (&context.app.throttle, context.actor.address);
    let (user, hash) = context.app.database.user_named(name).await?.unzip();
    let hash = hash.flatten();
    // Guesses count against one password, so a new one lifts a lock-out, whichever process has set it.
    let target = format!("{name} {}", hash.as_deref().unwrap_or_default());
    throttle.attempt(&target, address, Instant::now())?;
    user.iter().for_each(|user| context.concerns(&user.id));
    let is_right = passwords::matches(password.text(), hash).await?;
    let user = user.filter(|user| is_right && !user.is_disabled).ok_or_else(|| {
        let hint = "Try again, or ask an administrator for a new password.";
        Error::new(ErrorCode::Unauthorized, "the name or the password is wrong", hint)
    })?;
    throttle.forgive(&target, address);
    Ok(user)
}

/// Ends the caller's session.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LogOut {}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct LoggedOut {
    /// False if the caller had no session, as with a token.
    pub ended: bool,
}

impl Action for LogOut {
    type Output = LoggedOut;
    const NAME: &'static str = "sessions.delete";
    const ACCESS: Access = Access::User;
    const EFFECTS: Effects = Effects::WRITES;
    const ROUTE: Route = Route::delete("/session").shaped(Shape::LogOut);

    async fn run(self, context: Context<'_>) -> Result<LoggedOut> {
        match context.actor.credential().filter(|credential| credential.token.is_none()) {
            Some(session) => Ok(LoggedOut { ended: context.app.database.revoke(&session.user, &session.id).await? }),
            None => Ok(LoggedOut { ended: false }),
        }
    }
}

/// Gives the caller's account and workspaces.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetMe {}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Me {
    pub user: Account,
    /// The first is the one that is meant when none is named.
    pub workspaces: Vec<Membership>,
    /// Whether the caller is the person at this machine, who has not logged in.
    pub is_local: bool,
}

impl Action for GetMe {
    type Output = Me;
    const NAME: &'static str = "me.get";
    const ACCESS: Access = Access::User;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/me");

    async fn run(self, context: Context<'_>) -> Result<Me> {
        let Context { app, actor, .. } = context;
        Ok(Me {
            user: context.account(actor.account(&app.database).await?).await?,
            workspaces: actor.memberships(&app.database).await?,
            is_local: actor.is_local(),
        })
    }
}

/// Changes the caller's name or password. A new password ends their other sessions.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UpdateMe {
    pub name: Option<String>,
    pub password: Option<Typed>,
    /// Needed for a new password, except by the person at this machine.
    pub current_password: Option<Typed>,
}

impl Action for UpdateMe {
    type Output = Me;
    const NAME: &'static str = "me.update";
    const ACCESS: Access = Access::User;
    const EFFECTS: Effects = Effects::WRITES.checks_revision();
    const ROUTE: Route = Route::patch("/me");

    async fn run(self, context: Context<'_>) -> Result<Me> {
        let (user, database) = (context.actor.account(&context.app.database).await?, &context.app.database);
        let mut change = UserChange { name: self.name.as_deref().map(user_name).transpose()?, ..UserChange::default() };
        if let Some(name) = change.name.as_ref().filter(|name| **name != user.name)
            && context.runtime.settings.oidc.lists_domain_of(name)
            && database.login_of::<researchx_store::LoginEmail>(&user.id).await?.is_none_or(|own| own.email != *name)
        {
            return Err(Error::invalid("that name is someone's address for single sign-on", "Choose another."));
        }
        if let Some(password) = &self.password {
            if !context.actor.is_local() {
                let current = self.current_password.unwrap_or_else(|| String::new().into());
                proven(context, &user.name, &current).await.map_err(|error| match error.code {
                    // The session itself is still good, which a client would doubt on a 401.
                    ErrorCode::Unauthorized => Error::invalid("the current password is wrong", "Try again."),
                    _ => error,
                })?;
            }
            change.password_hash = Some(passwords::hash(password.text()).await?);
        }
        context.revise(researchx_store::Revisable::Account(&user.id), database.change_user(&user.id, change)).await?;
        if self.password.is_some() {
            database.end_sessions(&user.id, context.actor.credential().map(|session| session.id.as_str())).await?;
        }
        GetMe {}.run(context).await
    }
}
