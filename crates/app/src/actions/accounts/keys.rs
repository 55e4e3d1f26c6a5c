//! A user's own keys for the endpoints that an administrator has set. They serve that user's runs alone.

use researchx_core::{Error, Result};
use researchx_store::Revisable;
use schemars::JsonSchema;
use secrecy::SecretString;
use serde::{Deserialize, Serialize};

use crate::actions::setup::{Typed, name_only};
use crate::{Access, Action, Context, Effects, Route};

/// Lists the keys that the configured providers can use, and which of them the caller has.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListOwnKeys {}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct OwnKeyList {
    pub keys: Vec<OwnKey>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct OwnKey {
    pub name: String,
    pub is_set: bool,
    /// It rises each time that the key is stored or removed.
    pub revision: u64,
}

impl Action for ListOwnKeys {
    type Output = OwnKeyList;
    const NAME: &'static str = "keys.list";
    const ACCESS: Access = Access::User;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/me/keys");

    async fn run(self, context: Context<'_>) -> Result<OwnKeyList> {
        let user = context.actor.user();
        let (own, mut keys) = (context.runtime.own_keys(user), Vec::new());
        for name in context.runtime.settings.provider_key_names()? {
            let revision = context.app.database.revision_of(Revisable::OwnKey { user, name: &name }).await?;
            keys.push(OwnKey { is_set: own.has(&name).await?, name, revision });
        }
        Ok(OwnKeyList { keys })
    }
}

/// Stores a key of the caller's own, which comes before the installation's. No action gives it back.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetOwnKey {
    /// One of the names that `keys.list` gives.
    #[serde(serialize_with = "name_only")]
    pub name: String,
    pub value: Typed,
}

impl Action for SetOwnKey {
    type Output = OwnKey;
    const NAME: &'static str = "keys.set";
    const ACCESS: Access = Access::User;
    const EFFECTS: Effects = Effects::WRITES.checks_revision();
    const ROUTE: Route = Route::put("/me/keys/{name}");

    async fn run(self, context: Context<'_>) -> Result<OwnKey> {
        let known = context.runtime.settings.provider_key_names()?;
        if !known.contains(&self.name) {
            let hint = format!("Use one of these: {}.", known.join(", "));
            return Err(Error::not_found("no configured provider uses a key of that name", hint));
        }
        put(context, self.name, Some(self.value.as_key()?)).await
    }
}

/// Removes a key of the caller's own.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DeleteOwnKey {
    #[serde(serialize_with = "name_only")]
    pub name: String,
}

impl Action for DeleteOwnKey {
    type Output = OwnKey;
    const NAME: &'static str = "keys.delete";
    const ACCESS: Access = Access::User;
    const EFFECTS: Effects = Effects::WRITES.checks_revision();
    const ROUTE: Route = Route::delete("/me/keys/{name}");

    async fn run(self, context: Context<'_>) -> Result<OwnKey> {
        put(context, self.name, None).await
    }
}

async fn put(context: Context<'_>, name: String, key: Option<SecretString>) -> Result<OwnKey> {
    let (is_set, user) = (key.is_some(), context.actor.user());
    let own = context.runtime.own_keys(user);
    let revision = context.revise(Revisable::OwnKey { user, name: &name }, own.put(&name, key)).await?;
    Ok(OwnKey { name, is_set, revision })
}
