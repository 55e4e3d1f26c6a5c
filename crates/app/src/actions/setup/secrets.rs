//! Storing keys, and seeing which are set. No action gives one back.

use researchx_core::{Error, Result, Role, named_enum};
use researchx_store::Keyring;
use schemars::JsonSchema;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::settings::{Provider, edit, is_variable};
use crate::{Action, App, Context, Effects};

const MOST_SECRET_BYTES: usize = 8 << 10;

/// Text that a person typed and that may be a key. The audit log and change events get only a placeholder.
#[derive(Debug, Clone, JsonSchema)]
pub struct Typed(#[schemars(with = "String")] SecretString);

impl Typed {
    pub(super) fn text(&self) -> &str {
        self.0.expose_secret()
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
}

impl Action for ListSecrets {
    type Output = SecretList;
    const NAME: &'static str = "secrets.list";
    const LEAST_ROLE: Role = Role::Owner;
    const EFFECTS: Effects = Effects::NONE;

    async fn run(self, context: Context<'_>) -> Result<SecretList> {
        let (app, mut secrets) = (context.app, Vec::<SecretState>::new());
        let model = &app.settings.model;
        let providers =
            model.main_provider().into_iter().chain(model.provider_names()).map(|name| model.provider(name));
        let providers: Vec<Provider> = providers.collect::<Result<_>>()?;
        let names: Vec<_> = providers.into_iter().filter_map(|provider| provider.key_name).collect();
        for name in [names, app.settings.service_key_names()].concat() {
            if secrets.iter().all(|known| known.name != name) {
                let found_in = app.secrets.find(&name).await?.map(|(_, store)| store.into());
                secrets.push(SecretState { name, found_in });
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
    const LEAST_ROLE: Role = Role::Owner;
    const EFFECTS: Effects = Effects::NONE.writes().reads_paths();

    async fn run(self, context: Context<'_>) -> Result<SecretState> {
        let value = self.value.text().trim_start_matches('\u{feff}').trim();
        if value.len() > MOST_SECRET_BYTES {
            let message = format!("the secret is over the limit of {MOST_SECRET_BYTES} bytes");
            return Err(Error::limit(message, "Give the key alone."));
        }
        if value.is_empty() || value.contains(char::is_control) {
            return Err(Error::invalid("the secret is empty, or is not one line of text", "Give the key alone."));
        }
        put(context.app, self.name, Some(value.into()), self.store).await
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
    const LEAST_ROLE: Role = Role::Owner;
    const EFFECTS: Effects = Effects::NONE.writes().reads_paths();

    async fn run(self, context: Context<'_>) -> Result<SecretState> {
        put(context.app, self.name, None, self.store).await
    }
}

async fn put(app: &App, name: String, secret: Option<SecretString>, store: Option<Store>) -> Result<SecretState> {
    if !is_variable(&name) {
        return Err(Error::invalid(
            "a secret's name has only capitals, digits and underscores",
            "Give the name alone, as in `researchx secrets set OPENAI_API_KEY`. The key itself is asked for.",
        ));
    }
    let mut settings = app.settings.secrets.clone();
    match store.unwrap_or(if settings.keyring { Store::Keyring } else { Store::File }) {
        Store::File => {
            let (file, name) = (settings.file(&app.folders.home), name.clone());
            tokio::task::spawn_blocking(move || file.put(&name, secret.as_ref())).await.map_err(Error::internal)??;
        }
        Store::Keyring => {
            Keyring.put(&name, secret.as_ref()).await?;
            if secret.is_some() && !settings.keyring {
                settings = edit(app, &[("secrets.keyring", Some("true"))]).await?.secrets;
            }
        }
    }
    // The change is made, so a later store that cannot be asked does not make this a failure.
    let found = settings.open(&app.folders.home, &app.options.environment)?.find(&name).await.unwrap_or_default();
    Ok(SecretState { name, found_in: found.map(|(_, store)| store.into()) })
}

/// A key given by mistake in place of its name must not reach the audit log.
fn name_only<S: Serializer>(name: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(if is_variable(name) { name } else { "[not recorded]" })
}
