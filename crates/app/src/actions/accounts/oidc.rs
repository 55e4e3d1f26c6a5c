//! Logging in through an OpenID Connect provider, and deciding whose account that opens.

use researchx_core::{Error, ErrorCode, Result};
use researchx_integrations::{OidcClient, Person};
use researchx_store::{LoginEmail, LoginIdentity};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::sessions::{LoggedIn, start_session};
use super::user_name;
use crate::actions::setup::Typed;
use crate::settings::OIDC_SECRET;
use crate::{Access, Action, Context, Effects, Policy, Route, Runtime, Shape, passwords};

/// The studio's screen to which the provider sends a browser back.
const RETURN_PATH: &str = "/login";

/// Says whether people can log in through an OpenID Connect provider.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetLoginOptions {}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct LoginOptions {
    /// What the provider is called, if there is one.
    pub provider: Option<String>,
}

impl Action for GetLoginOptions {
    type Output = LoginOptions;
    const NAME: &'static str = "sessions.options";
    const ACCESS: Access = Access::Anyone;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/session/options");

    async fn run(self, context: Context<'_>) -> Result<LoginOptions> {
        let oidc = &context.runtime.settings.oidc;
        let name = oidc.name.clone().unwrap_or_else(|| "single sign-on".into());
        Ok(LoginOptions { provider: oidc.is_on().then_some(name) })
    }
}

/// Gives the address at which a person logs in with the OpenID Connect provider. Nothing is stored.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BeginOidcLogin {}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct BegunLogin {
    pub url: String,
    /// A secret that the browser keeps until it is back, and then gives to `sessions.finish_oidc`.
    pub attempt: String,
}

impl Action for BeginOidcLogin {
    type Output = BegunLogin;
    const NAME: &'static str = "sessions.begin_oidc";
    const ACCESS: Access = Access::Anyone;
    const EFFECTS: Effects = Effects::NONE.reaches_out();
    const ROUTE: Route = Route::get("/session/oidc");

    async fn run(self, context: Context<'_>) -> Result<BegunLogin> {
        let (client, (attempt, _)) = (client(context.runtime).await?, passwords::new_secret()?);
        let url = client.login_url(&attempt).await?;
        Ok(BegunLogin { url: url.into(), attempt })
    }
}

/// Starts a session for the person whom the OpenID Connect provider has sent back.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FinishOidcLogin {
    /// As `sessions.begin_oidc` gave it.
    pub attempt: Typed,
    /// As the provider gave it, and likewise `state`.
    pub code: Typed,
    pub state: Typed,
}

impl Action for FinishOidcLogin {
    type Output = LoggedIn;
    const NAME: &'static str = "sessions.finish_oidc";
    const ACCESS: Access = Access::Anyone;
    const EFFECTS: Effects = Effects::WRITES.reaches_out();
    const ROUTE: Route = Route::post("/session/oidc").shaped(Shape::LogIn);
    const POLICY: Policy = Policy::USUAL.allowed_when_full();

    async fn run(self, context: Context<'_>) -> Result<LoggedIn> {
        let client = client(context.runtime).await?;
        let person = client.redeem(self.attempt.text(), self.code.text(), self.state.text()).await?;
        let id = account_of(context, person).await?;
        context.concerns(&id);
        let user = context.app.database.user(&id).await?.filter(|user| !user.is_disabled);
        let user = user.ok_or_else(|| refusal("your account is disabled", "An administrator can enable it."))?;
        start_session(context, user).await
    }
}

async fn client(runtime: &Runtime) -> Result<OidcClient> {
    let (oidc, server) = (&runtime.settings.oidc, &runtime.settings.server);
    let unset =
        |hint: &str| Error::new(ErrorCode::FeatureDisabled, "logging in through a provider is not set up", hint);
    let (Some(issuer), Some(id)) = (oidc.issuer.clone(), oidc.client_id.clone()) else {
        return Err(unset("An administrator sets `oidc.issuer` and `oidc.client_id`."));
    };
    let Some(redirect) = server.public_url.as_ref().and_then(|url| url.join(RETURN_PATH).ok()) else {
        return Err(unset("An administrator sets `server.public_url`, to which the provider sends people back."));
    };
    Ok(OidcClient { issuer, id, secret: runtime.secrets.get(OIDC_SECRET).await?, redirect })
}

/// The id of the account that is bound to `person`, or that is bound to them now. An account's name plays no part,
/// since anyone can rename their own to a colleague's address.
async fn account_of(context: Context<'_>, person: Person) -> Result<String> {
    let database = &context.app.database;
    let identity = LoginIdentity { issuer: person.issuer, subject: person.subject };
    if let Some(user) = database.holder_of(&identity).await? {
        return Ok(user);
    }
    let unverified = || refusal("the provider has no verified email address for you", "Verify it there first.");
    let email = LoginEmail { email: person.email.ok_or_else(unverified)? };
    let user = match database.holder_of(&email).await? {
        Some(user) => user,
        None => admit(context, &email).await?,
    };
    if database.add_login(&user, &identity).await? {
        return Ok(user);
    }
    context.concerns(&user);
    let message = format!("the account of {} is bound to someone else at the provider", email.email);
    Err(refusal(&message, "If it is yours, ask an administrator to set its email address again."))
}

/// Makes an account for an address at a listed domain.
async fn admit(context: Context<'_>, email: &LoginEmail) -> Result<String> {
    let database = &context.app.database;
    let unknown = || {
        let message = format!("there is no account for {}", email.email);
        refusal(&message, "Ask an administrator to add one, or to give yours this email address.")
    };
    let name = user_name(&email.email).map_err(|_| unknown())?;
    if !context.runtime.settings.oidc.lists_domain_of(&email.email) || database.user_named(&name).await?.is_some() {
        return Err(unknown());
    }
    let user = database.create_user(&name, None, false).await?;
    database.set_login_email(&user, Some(email)).await?;
    Ok(user)
}

fn refusal(message: &str, hint: &str) -> Error {
    Error::new(ErrorCode::Unauthorized, message, hint)
}
