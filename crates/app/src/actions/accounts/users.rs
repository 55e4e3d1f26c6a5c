//! Other people's accounts.

use researchx_core::{Error, Result, User};
use researchx_store::{AllowanceChange, LOCAL_USER, LoginEmail, LoginIdentity, Revisable, UserChange};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use super::user_name;
use crate::actions::setup::Typed;
use crate::spending::{Balance, Meter};
use crate::{Access, Action, Context, Effects, Route, passwords};

const HIGHEST_TOKEN_CAP: u64 = 1_000_000_000_000_000;
const HIGHEST_MONEY_CAP: f64 = 1e9;
const LONGEST_EMAIL: usize = 254;

/// A user, with what they may spend on models.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Account {
    #[serde(flatten)]
    pub user: User,
    /// The address by which the OpenID Connect provider first knows them.
    pub email: Option<String>,
    /// Whether they have logged in through the provider, so that its id for them counts and no longer the address.
    pub is_bound: bool,
    /// Whether they may start runs, keep schedules and watches, and use a model.
    pub may_research: bool,
    /// The most tokens in a calendar month, by UTC. Null is no cap.
    pub monthly_tokens: Option<u64>,
    /// The most money in a month, in the currency of the configured prices. Null is no cap.
    pub monthly_money: Option<f64>,
    /// In this month.
    pub spent_tokens: u64,
    pub spent_money: f64,
    /// It rises with each change to the account, but not with what it spends.
    pub revision: u64,
}

impl Context<'_> {
    pub(super) async fn account(self, user: User) -> Result<Account> {
        let revision = self.app.database.revision_of(Revisable::Account(&user.id)).await?;
        // The account is read after its revision, so that it is never the older of the two.
        let user = self.app.database.user(&user.id).await?.unwrap_or(user);
        let meter = Meter { database: self.app.database.clone(), user: user.id.clone() };
        let Balance { allowance, spent } = meter.balance().await?;
        let email = self.app.database.login_of::<LoginEmail>(&user.id).await?.map(|login| login.email);
        let is_bound = self.app.database.login_of::<LoginIdentity>(&user.id).await?.is_some();
        Ok(Account {
            user,
            email,
            is_bound,
            may_research: allowance.may_research,
            monthly_tokens: allowance.tokens,
            monthly_money: allowance.money,
            spent_tokens: spent.tokens,
            spent_money: spent.money,
            revision,
        })
    }
}

/// Makes an account, with a workspace of its own.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CreateUser {
    pub name: String,
    /// Of 10 to 256 characters. It may be left out if there is an `email`.
    pub password: Option<Typed>,
    /// Lets whoever has this address at the OpenID Connect provider log in to the account.
    pub email: Option<String>,
    #[serde(default)]
    pub is_admin: bool,
}

impl Action for CreateUser {
    type Output = Account;
    const NAME: &'static str = "users.create";
    const ACCESS: Access = Access::Admin;
    const EFFECTS: Effects = Effects::WRITES;
    const ROUTE: Route = Route::post("/users");

    async fn run(self, context: Context<'_>) -> Result<Account> {
        let (name, database) = (user_name(&self.name)?, &context.app.database);
        let email = login_email(self.email.as_deref().unwrap_or_default())?;
        if let Some(email) = &email {
            database.check_email_is_free(email, "").await?;
        } else if self.password.is_none() {
            return Err(Error::invalid("an account needs a password or an email address", "Give one, or both."));
        }
        let hash = hash_of(self.password.as_ref()).await?;
        let id = database.create_user(&name, hash.as_deref(), self.is_admin).await?;
        if email.is_some() {
            database.set_login_email(&id, email.as_ref()).await?;
        }
        context.account(context.user_called(&name).await?).await
    }
}

async fn hash_of(password: Option<&Typed>) -> Result<Option<String>> {
    match password {
        Some(password) => passwords::hash(password.text()).await.map(Some),
        None => Ok(None),
    }
}

/// Empty text is no address.
fn login_email(text: &str) -> Result<Option<LoginEmail>> {
    let email = text.trim().to_ascii_lowercase();
    if email.is_empty() {
        return Ok(None);
    }
    let has_parts = email.rsplit_once('@').is_some_and(|(name, domain)| !name.is_empty() && !domain.is_empty());
    if !has_parts || email.len() > LONGEST_EMAIL || !email.bytes().all(|byte| byte.is_ascii_graphic()) {
        let message = format!("an email address has an @, and at most {LONGEST_EMAIL} ASCII characters");
        return Err(Error::invalid(message, "Give one such as ada@example.org."));
    }
    Ok(Some(LoginEmail { email }))
}

/// Lists the accounts.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListUsers {}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct UserList {
    pub users: Vec<Account>,
}

impl Action for ListUsers {
    type Output = UserList;
    const NAME: &'static str = "users.list";
    const ACCESS: Access = Access::Admin;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/users");

    async fn run(self, context: Context<'_>) -> Result<UserList> {
        let mut users = Vec::new();
        for user in context.app.database.users().await? {
            users.push(context.account(user).await?);
        }
        Ok(UserList { users })
    }
}

/// Renames, promotes or disables an account, or sets its password or what it may spend. All that it made stays its own.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UpdateUser {
    /// Their name or id.
    pub user: String,
    pub name: Option<String>,
    /// It ends their sessions, and lifts a lock-out.
    pub password: Option<Typed>,
    /// Their address at the OpenID Connect provider, or empty for none. An account that was bound to someone there is
    /// unbound, and its sessions end.
    pub email: Option<String>,
    pub is_admin: Option<bool>,
    /// A disabled user cannot log in, and their tokens do not work.
    pub is_disabled: Option<bool>,
    /// Whether they may start runs, keep schedules and watches, and use a model.
    pub may_research: Option<bool>,
    /// The most tokens in a calendar month. Null takes the cap away.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub monthly_tokens: Option<Option<u64>>,
    /// The most money in a calendar month. Null takes the cap away.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub monthly_money: Option<Option<f64>>,
}

/// Tells a field that is null from one that is left out.
fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

impl Action for UpdateUser {
    type Output = Account;
    const NAME: &'static str = "users.update";
    const ACCESS: Access = Access::Admin;
    const EFFECTS: Effects = Effects::WRITES.checks_revision();
    const ROUTE: Route = Route::patch("/users/{user}");

    async fn run(self, context: Context<'_>) -> Result<Account> {
        let (Self { is_admin, is_disabled, .. }, database) = (self.clone(), &context.app.database);
        let user = context.user_called(&self.user).await?;
        let id = user.id.clone();
        if id == LOCAL_USER && (is_admin == Some(false) || is_disabled == Some(true)) {
            let message = "the account of the person at the server's machine is always an active administrator";
            return Err(Error::invalid(message, "Nobody can log in to it unless it has a password."));
        }
        let Self { may_research, monthly_tokens: tokens, monthly_money: money, .. } = self;
        if tokens.flatten().is_some_and(|cap| cap > HIGHEST_TOKEN_CAP)
            || money.flatten().is_some_and(|cap| !(0.0..=HIGHEST_MONEY_CAP).contains(&cap))
        {
            let message = format!("a cap is from 0 to {HIGHEST_TOKEN_CAP} tokens, or to {HIGHEST_MONEY_CAP} in money");
            return Err(Error::invalid(message, "For no cap, give `none`, or null in JSON."));
        }
        let name = self.name.as_deref().map(user_name).transpose()?;
        let password_hash = hash_of(self.password.as_ref()).await?;
        let email = self.email.as_deref().map(login_email).transpose()?;
        if let Some(Some(email)) = &email {
            database.check_email_is_free(email, &id).await?;
        }
        let unbinds = email.is_some() && database.login_of::<LoginIdentity>(&id).await?.is_some();
        let change = async {
            database.change_user(&id, UserChange { name, is_admin, is_disabled, password_hash }).await?;
            if let Some(email) = &email {
                database.set_login_email(&id, email.as_ref()).await?;
            }
            database.change_allowance(&id, AllowanceChange { may_research, tokens, money }).await
        };
        context.revise(Revisable::Account(&id), change).await?;
        if self.password.is_some() || is_disabled == Some(true) || unbinds {
            database.end_sessions(&id, None).await?;
        }
        context.account(user).await
    }
}
