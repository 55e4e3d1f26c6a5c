//! What the configuration says: the environment first, then `config.toml`, then defaults.

pub(crate) mod agents;
mod contact;
mod edit;
mod folders;
mod keys;
mod mistakes;
mod model;
mod oidc;
mod overrides;
mod secrets;
mod serving;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use researchx_core::{Error, ErrorCode, Result};
use researchx_integrations::{McpServer, Webhook};
use researchx_library::{LibrarySettings, MemorySettings};
use researchx_neural::HubSettings;
use researchx_research::read_file;
use researchx_sources::{FetchSettings, LivenessSettings, SearchSettings};
use researchx_store::{Database, DatabaseSettings, StorageSettings};
use serde::{Deserialize, Serialize};
use toml::Table;

use self::agents::{AgentSettings, JUDGE};
pub(crate) use self::edit::Draft;
pub(crate) use self::folders::Folders;
pub use self::keys::Origin;
pub(crate) use self::keys::{leaves, public_url};
pub(crate) use self::mistakes::{mistake, unknown};
pub(crate) use self::model::{Limits, ModelSettings, Provider, is_no_model};
pub(crate) use self::oidc::OIDC_SECRET;
use self::oidc::OidcSettings;
pub use self::overrides::Overrides;
pub(crate) use self::secrets::{SecretSettings, is_variable};
use self::serving::QueueSettings;
pub use self::serving::ServerSettings;
pub(crate) use self::serving::{ClusterSettings, UploadSettings};

const MOST_CONFIG_BYTES: u64 = 1 << 20;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    /// An email address or URL for the User-Agent, at which the owners of sites and services can reach you.
    pub(crate) contact: Option<String>,
    pub(crate) features: Features,
    pub(crate) model: ModelSettings,
    pub(crate) agents: AgentSettings,
    pub(crate) secrets: SecretSettings,
    pub(crate) search: SearchSettings,
    pub(crate) fetch: FetchSettings,
    pub(crate) liveness: LivenessSettings,
    pub(crate) embedded: HubSettings,
    pub(crate) library: LibrarySettings,
    pub(crate) memory: MemorySettings,
    pub(crate) uploads: UploadSettings,
    pub(crate) server: ServerSettings,
    pub(crate) oidc: OidcSettings,
    pub(crate) queue: QueueSettings,
    pub(crate) database: DatabaseSettings,
    pub(crate) storage: StorageSettings,
    pub(crate) cluster: ClusterSettings,
    pub(crate) mcp: BTreeMap<String, McpServer>,
    pub(crate) webhooks: BTreeMap<String, Webhook>,
    /// By dotted key, for all that is not a default.
    #[serde(skip)]
    origins: BTreeMap<String, Origin>,
    /// It comes from the hash of the file's text, so that an edit by hand changes it too.
    #[serde(skip)]
    pub(crate) revision: u64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Features {
    /// New research may be started.
    pub(crate) research: bool,
    /// A model may write reports.
    pub(crate) synthesis: bool,
}

impl Default for Features {
    fn default() -> Self {
        Self { research: true, synthesis: true }
    }
}

/// A setting that the environment makes.
#[derive(Debug)]
struct Override<'a> {
    variable: &'a str,
    key: String,
    value: &'a str,
}

impl Settings {
    pub(crate) async fn load(file: &Path, environment: &BTreeMap<String, String>) -> Result<Self> {
        Self::parse(&read_text(file).await?, file, overrides(environment))
    }

    fn parse<'a>(text: &str, file: &Path, overrides: impl Iterator<Item = Override<'a>>) -> Result<Self> {
        let located = |error: toml::de::Error| {
            mistakes::of_parser(mistakes::line_of(file, text, error.span().map_or(0, |span| span.start)), &error)
        };
        let mut table: Table = toml::from_str(text).map_err(located)?;
        let mut origins = BTreeMap::new();
        for (key, value) in keys::strings(&table) {
            secrets::refuse_key(&key, value, || mistakes::line_of(file, text, text.find(value).unwrap_or(0)))?;
        }
        origins.extend(
            leaves(&keys::json(&table)?).into_iter().map(|(key, _)| (contact::renamed(&key).to_owned(), Origin::File)),
        );
        let mut settings: Self = toml::from_str(text).map_err(located)?;
        if settings.database.url.as_ref().is_some_and(researchx_store::PostgresUrl::has_password) {
            return Err(Error::invalid(
                format!("{}: `database.url` holds a password, and those never go in the configuration", file.display()),
                "Leave it out, and store it with `researchx secrets set RESEARCHX_DATABASE_PASSWORD`.",
            ));
        }
        for Override { variable, key, value } in overrides {
            secrets::refuse_key(&key, value, || variable.to_owned())?;
            let path: Vec<_> = key.split('.').collect();
            (_, settings) =
                keys::assign(&mut table, &path, value).map_err(|error| mistakes::of_parser(variable, &error))?;
            origins.insert(key, Origin::Environment { variable: variable.into() });
        }
        settings.share_contact();
        settings.model.validate()?;
        settings.cluster.validate()?;
        settings.oidc.validate()?;
        if let Some(name) = settings.mcp.keys().find(|name| name.contains('/')) {
            return Err(mistake(format!("mcp.{name}"), "a server's name may not have a slash"));
        }
        // Twelve hexadecimal digits stay exact as a number in JavaScript.
        let revision =
            u64::from_str_radix(&researchx_core::Digest::of(text).as_str()[..12], 16).map_err(Error::internal)?;
        Ok(Self { origins, revision, ..settings })
    }

    /// Those that a process reads only when it starts.
    pub(crate) fn back_ends(&self) -> (&DatabaseSettings, &StorageSettings, &ClusterSettings) {
        (&self.database, &self.storage, &self.cluster)
    }

    /// Opens the database that these settings name.
    pub(crate) async fn open_database(&self, home: &Path, environment: &BTreeMap<String, String>) -> Result<Database> {
        Database::open_with(home, &self.database, &self.storage, &self.secrets.open(home, environment)?).await
    }

    /// Whether the judge was chosen as such, and is not merely the model for everything.
    pub(crate) fn names_a_judge(&self) -> bool {
        self.model.judge.is_some() || self.agents.lists(JUDGE)
    }

    /// The keys that providers of models and search may use, without repeats.
    pub(crate) fn provider_key_names(&self) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for provider in self.model.main_provider().into_iter().chain(self.model.provider_names()) {
            names.extend(self.model.provider(provider)?.key_name);
        }
        names.extend(self.search.secret_names());
        let mut seen = HashSet::new();
        names.retain(|name| seen.insert(name.clone()));
        Ok(names)
    }

    /// The secrets that search providers and the embedder may use.
    pub(crate) fn service_key_names(&self) -> Vec<String> {
        let embedder = self.library.endpoint().map(|_| self.library.api_key_env().to_owned());
        self.search.secret_names().into_iter().chain(embedder).collect()
    }
}

/// A missing file is an empty one.
async fn read_text(file: &Path) -> Result<String> {
    match read_file(file, MOST_CONFIG_BYTES).await {
        Ok(bytes) if bytes.is_empty() => Ok(String::new()),
        Ok(bytes) => researchx_extract::decode_text(&bytes).map_err(|error| mistake(file.display(), &error.message)),
        Err(error) if error.code == ErrorCode::NotFound => Ok(String::new()),
        Err(error) => Err(error),
    }
}

/// `RESEARCHX_SEARCH__SEARXNG__URL` sets `search.searxng.url`.
fn overrides(environment: &BTreeMap<String, String>) -> impl Iterator<Item = Override<'_>> {
    let hub = environment.get_key_value("HF_ENDPOINT").map(|(variable, value)| (variable, "embedded__endpoint", value));
    let own = environment
        .iter()
        .filter_map(|(variable, value)| Some((variable, variable.strip_prefix("RESEARCHX_")?, value)));
    let set = hub
        .into_iter()
        .chain(own)
        .filter(|(_, key, value)| (key.contains("__") || *key == "CONTACT") && !value.is_empty());
    set.map(|(variable, key, value)| Override {
        variable,
        key: contact::renamed(&key.to_lowercase().replace("__", ".")).to_owned(),
        value,
    })
}
