//! Storing keys, and seeing which are set. No action gives one back.

use researchx_core::{Error, Result, named_enum};
use researchx_store::{Keyring, Revisable};
use schemars::JsonSchema;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::editing::edit;
use crate::settings::{OIDC_SECRET, is_variable};
use crate::{Access, Action, Context, Effects, Route};

const MOST_SECRET_BYTES: usize = 8 << 10;

/// Text that a person typed and that may be a key. The audit log and change events get only a placeholder.
#[derive(Debug, Clone, JsonSchema)]
pub struct Typed(#[schemars(with = "String")] SecretString);

impl Typed {
    pub(crate) fn text(&self) -> &str {
        self.0.expose_secret()
    }

    pub(crate) fn as_key(&self) -> Result<SecretString> {
        let value = self.text().trim_start_matches('\u{feff}').trim();
        if value.len() > MOST_SECRET_BYTES {
            let message = format!("the secret is over the limit of {MOST_SECRET_BYTES} bytes");
            return Err(Error::limit(message, "Give the key alone."));
        }
        if value.is_empty() || value.contains(char::is_control) {
            return Err(Error::invalid("the secret is empty, or is not one line of text", "Give the key alone."));
        }
        Ok(value.into())
    }
}

impl From<String> for Typed {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl Serialize for Typed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str("[not recorded]")
    }
}

impl<'de> Deserialize<'de> for Typed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(Self::from)
    }
}

named_enum! {
    /// The stores that ResearchX writes to.
    pub enum Store {
        File = "file",
        Keyring = "keyring",
    }
}

/// Lists the secrets that the configuration can use, and where each is found.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListSecrets {}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct SecretList {
    pub secrets: Vec<SecretState>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct SecretState {
    pub name: String,
    /// Where the value in force is: `environment`, `file`, `keyring` or `openbao`. Null if it is not set.
    pub found_in: Option<String>,
    /// It rises each time that the key is stored or removed here.
    pub revision: u64,
}

impl Action for ListSecrets {
    type Output = SecretList;
    const NAME: &'static str = "secrets.list";
    const ACCESS: Access = Access::Admin;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/secrets");

    async fn run(self, context: Context<'_>) -> Result<SecretList> {
        let (runtime, mut secrets) = (context.runtime, Vec::<SecretState>::new());
        let login: Vec<_> = runtime.settings.oidc.is_on().then(|| OIDC_SECRET.to_owned()).into_iter().collect();
        for name in [runtime.settings.provider_key_names()?, runtime.settings.service_key_names(), login].concat() {
            if secrets.iter().all(|known| known.name != name) {
                let revision = context.app.database.revision_of(Revisable::Secret(&name)).await?;
                let found_in = runtime.secrets.find(&name).await?.map(|(_, store)| store.into());
                secrets.push(SecretState { name, found_in, revision });
            }
        }
        Ok(SecretList { secrets })
    }
}

/// Stores a secret. Storing one in the keyring also switches `secrets.keyring` on.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetSecret {
    /// Such as `OPENAI_API_KEY`.
    #[serde(serialize_with = "name_only")]
    pub name: String,
    pub value: Typed,
    /// The default is the keyring if `secrets.keyring` is on, and else the file.
    pub store: Option<Store>,
}

impl Action for SetSecret {
    type Output = SecretState;
    const NAME: &'static str = "secrets.set";
    const ACCESS: Access = Access::Admin;
    const EFFECTS: Effects = Effects::WRITES.reads_paths().checks_revision();
    const ROUTE: Route = Route::put("/secrets/{name}");

    async fn run(self, context: Context<'_>) -> Result<SecretState> {
        put(context, self.name, Some(self.value.as_key()?), self.store).await
    }
}

/// Removes a secret from the file or the keyring.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DeleteSecret {
    #[serde(serialize_with = "name_only")]
    pub name: String,
    /// The default is the keyring if `secrets.keyring` is on, and else the file.
    pub store: Option<Store>,
}

impl Action for DeleteSecret {
    type Output = SecretState;
    const NAME: &'static str = "secrets.delete";
    const ACCESS: Access = Access::Admin;
    const EFFECTS: Effects = Effects::WRITES.reads_paths().checks_revision();
    const ROUTE: Route = Route::delete("/secrets/{name}");

    async fn run(self, context: Context<'_>) -> Result<SecretState> {
        put(context, self.name, None, self.store).await
    }
}

async fn put(
    context: Context<'_>,
    name: String,
    secret: Option<SecretString>,
    store: Option<Store>,
) -> Result<SecretState> {
    let runtime = context.runtime;
    if !is_variable(&name) {
        return Err(Error::invalid(
            "a secret's name has only capitals, digits and underscores",
            "Give the name alone, as in `researchx secrets set OPENAI_API_KEY`. The key itself is asked for.",
        ));
    }
    let mut settings = runtime.settings.secrets.clone();
    let store = store.unwrap_or(if settings.keyring { Store::Keyring } else { Store::File });
    let turns_keyring_on = store == Store::Keyring && secret.is_some() && !settings.keyring;
    let write = async {
        match store {
            Store::File => {
                let (file, name) = (settings.file(&runtime.folders.home), name.clone());
                tokio::task::spawn_blocking(move || file.put(&name, secret.as_ref())).await.map_err(Error::internal)?
            }
            Store::Keyring => Keyring.put(&name, secret.as_ref()).await,
        }
    };
    let revision = context.revise(Revisable::Secret(&name), write).await?;
    if turns_keyring_on {
        settings = edit(context, &[("secrets.keyring", Some("true"))], |_| Ok(())).await?.secrets;
    }
    context.app.runtimes.outdate().await;
    // The change is made, so a later store that cannot be asked does not make this a failure.
    let found =
        settings.open(&runtime.folders.home, &runtime.options.environment)?.find(&name).await.unwrap_or_default();
    Ok(SecretState { name, found_in: found.map(|(_, store)| store.into()), revision })
}

/// A key given by mistake in place of its name must not reach the audit log.
pub(crate) fn name_only<S: Serializer>(name: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(if is_variable(name) { name } else { "[not recorded]" })
}
