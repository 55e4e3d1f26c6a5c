//! Reading and changing the configuration.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use researchx_core::Result;
use researchx_store::{Revised, StorageKind};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Typed;
use super::editing::edit;
use super::providers::local_providers;
use crate::settings::{Origin, Provider, Settings, is_no_model, leaves, public_url};
use crate::{Access, Action, Context, Effects, Route, Runtime};

const PROXY_VARIABLES: [&str; 3] = ["HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY"];

/// Gives the settings in force, and every service that may be contacted.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShowConfig {}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Configuration {
    pub home: PathBuf,
    pub cache: PathBuf,
    pub file: PathBuf,
    pub settings: Value,
    /// That of the file. It is another number after each change.
    pub revision: u64,
    /// For each setting, by its dotted key.
    pub origins: BTreeMap<String, Origin>,
    /// Besides these, only the pages that a search finds or an audited report cites are contacted.
    pub services: Vec<Service>,
    /// Where `providers.find` looks for model servers.
    pub local_servers: Vec<Service>,
    /// The proxies that the environment names.
    pub proxies: Vec<Service>,
    /// Why keys could not be looked up, so that a service which needs one may be missing from the list.
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Service {
    pub name: String,
    pub url: String,
}

impl Action for ShowConfig {
    type Output = Configuration;
    const NAME: &'static str = "config.show";
    const ACCESS: Access = Access::Admin;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/config");

    async fn run(self, context: Context<'_>) -> Result<Configuration> {
        let runtime = context.runtime;
        let keyed = async { Ok((runtime.with_keys().await?, runtime.model_providers().await?)) };
        let (services, warnings) = match keyed.await {
            Ok((keyed, models)) => (services(&keyed, &models), Vec::new()),
            Err::<_, researchx_core::Error>(error) => {
                let warning = format!("Services that need a key may be missing from the list: {error}.");
                (services(runtime, &runtime.configured_providers()?), vec![warning])
            }
        };
        let settings = runtime.settings.shown()?;
        let local = local_providers(runtime)?.into_iter();
        Ok(Configuration {
            home: runtime.folders.home.clone(),
            cache: runtime.folders.cache.clone(),
            file: runtime.folders.config_file(),
            origins: leaves(&settings)
                .into_iter()
                .map(|(key, _)| (key.clone(), runtime.settings.origin(&key)))
                .collect(),
            settings,
            revision: runtime.settings.revision,
            services,
            local_servers: local.map(|provider| Service { url: provider.public_url(), name: provider.name }).collect(),
            proxies: proxies(&runtime.options.environment),
            warnings,
        })
    }
}

fn services(runtime: &Runtime, models: &[Provider]) -> Vec<Service> {
    let settings = &runtime.settings;
    let chat =
        models.iter().flat_map(|provider| [Some(provider.clone()), provider.former()]).flatten().map(|provider| {
            Service {
                name: if provider.is_unnamed() { "model".into() } else { format!("model ({})", provider.name) },
                url: provider.public_url(),
            }
        });
    let search = runtime.services.search.providers().iter().map(|provider| (provider.name(), provider.endpoint()));
    let optional = [
        ("embedder", settings.library.endpoint()),
        ("openbao", settings.secrets.openbao.url.as_deref()),
        ("login provider", settings.oidc.issuer.as_deref()),
        ("model hub", settings.embedded.download.then_some(&*settings.embedded.endpoint)),
    ];
    let optional = optional.into_iter().filter_map(|(name, url)| Some((name, public_url(url?))));
    let back_ends = [
        ("database", settings.database.url.as_ref().map(ToString::to_string)),
        ("storage", (settings.storage.kind == StorageKind::S3).then(|| settings.storage.s3.url())),
        ("temporal", settings.cluster.temporal.as_ref().map(|url| public_url(url.as_str()))),
    ];
    let back_ends = back_ends.into_iter().filter_map(|(name, url)| Some((name, url?)));
    let others = search
        .chain(runtime.services.registries.endpoints())
        .chain(runtime.services.fetcher.endpoint())
        .chain(optional)
        .chain(back_ends);
    let mut seen = BTreeSet::new();
    let others = others.filter(|service| seen.insert(service.clone()));
    let servers = settings.mcp.iter().map(|(name, server)| {
        let program = server.command.first().cloned().unwrap_or_default();
        Service {
            name: format!("MCP server ({name})"),
            url: server.url.as_ref().map_or(program, |url| public_url(url.as_str())),
        }
    });
    // The path of a webhook is often its password.
    let webhooks = settings.webhooks.iter().map(|(name, hook)| Service {
        name: format!("webhook ({name})"),
        url: hook.url.origin().ascii_serialization(),
    });
    chat.chain(others.map(|(name, url)| Service { name: name.into(), url })).chain(servers).chain(webhooks).collect()
}

fn proxies(environment: &BTreeMap<String, String>) -> Vec<Service> {
    let proxy = |name: &str| {
        let url = environment.get(name).or(environment.get(&name.to_lowercase())).filter(|url| !url.is_empty())?;
        let url = if url.contains("://") { public_url(url) } else { public_url(&format!("http://{url}")) };
        Some(Service { name: name.into(), url })
    };
    PROXY_VARIABLES.into_iter().filter_map(proxy).collect()
}

impl Runtime {
    /// Every provider of models that may be contacted.
    pub(super) async fn model_providers(&self) -> Result<Vec<Provider>> {
        let mut providers = self.configured_providers()?;
        if self.settings.model.main_provider().is_none() {
            let mut defaults = self.providers.default_providers().await?;
            defaults.retain(|default| providers.iter().all(|provider| provider.name != default.name));
            providers.extend(defaults.into_iter().filter(|_| self.looks_for_default()));
        }
        Ok(providers)
    }

    /// The providers that are switched on, and that the settings or some agent or preset name.
    pub(super) fn configured_providers(&self) -> Result<Vec<Provider>> {
        let named = self.agents.recipes().filter_map(|recipe| recipe.provider.as_deref());
        let names: BTreeSet<_> = self.settings.model.main_provider().into_iter().chain(named).collect();
        let providers: Result<Vec<_>> = names.into_iter().map(|name| self.settings.model.provider(name)).collect();
        Ok(providers?.into_iter().filter(|provider| provider.is_enabled).collect())
    }

    /// Whether some agent leaves its provider to be found.
    pub(super) fn looks_for_default(&self) -> bool {
        let mut agents = self.agents.purposes().flat_map(|(_, listed)| listed);
        agents.any(|agent| agent.provider.is_none() && !agent.model.as_deref().is_some_and(is_no_model))
    }
}

/// Gives one setting, or all those of a table, each with its origin.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetConfig {
    /// Such as `model.name`, or `model`.
    pub key: String,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct SettingList {
    pub settings: Vec<Setting>,
    /// That of the file. It is another number after each change.
    pub revision: u64,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Setting {
    pub key: String,
    pub value: Value,
    pub origin: Origin,
}

impl Action for GetConfig {
    type Output = SettingList;
    const NAME: &'static str = "config.get";
    const ACCESS: Access = Access::Admin;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/config/settings/{key}");

    async fn run(self, context: Context<'_>) -> Result<SettingList> {
        let settings = &context.runtime.settings;
        Ok(SettingList { settings: under(settings, &self.key)?, revision: settings.revision })
    }
}

fn under(settings: &Settings, key: &str) -> Result<Vec<Setting>> {
    let found = settings.under(key)?.into_iter();
    Ok(found.map(|(key, value)| Setting { origin: settings.origin(&key), key, value }).collect())
}

/// Changes `config.toml`, wholly or not at all, and gives the settings that are then in force.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetConfig {
    pub edits: Vec<Edit>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    pub key: String,
    /// TOML, plain text, or a list with commas. Null removes the setting from the file.
    pub value: Option<Typed>,
}

impl Action for SetConfig {
    type Output = SettingList;
    const NAME: &'static str = "config.set";
    const ACCESS: Access = Access::Admin;
    // The settings say what is contacted and which files are read, so a model may not change them.
    const EFFECTS: Effects = Effects::WRITES.reads_paths().checks_revision();
    const ROUTE: Route = Route::patch("/config");

    async fn run(self, context: Context<'_>) -> Result<SettingList> {
        let changes: Vec<_> =
            self.edits.iter().map(|edit| (edit.key.as_str(), edit.value.as_ref().map(Typed::text))).collect();
        let settings = edit(context, &changes, |current| is_as_expected(context, current)).await?;
        // A table that has been removed leaves nothing to show.
        let shown = self.edits.iter().flat_map(|edit| under(&settings, &edit.key).unwrap_or_default());
        Ok(SettingList { settings: shown.collect(), revision: settings.revision })
    }
}

/// Adds a named table to `config.toml`, such as a webhook or an MCP server. It fails with `CONFLICT` if there is one of
/// that name already.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddToConfig {
    /// Such as `webhooks.team`.
    pub table: String,
    /// Their keys are within the table, such as `url`.
    pub edits: Vec<Edit>,
}

impl Action for AddToConfig {
    type Output = SettingList;
    const NAME: &'static str = "config.add";
    const ACCESS: Access = Access::Admin;
    const EFFECTS: Effects = SetConfig::EFFECTS;
    const ROUTE: Route = Route::post("/config");

    async fn run(self, context: Context<'_>) -> Result<SettingList> {
        let Self { table, edits } = self;
        let keys: Vec<_> = edits.iter().map(|edit| format!("{table}.{}", edit.key)).collect();
        let values = edits.iter().map(|edit| edit.value.as_ref().map(Typed::text));
        let changes: Vec<_> = keys.iter().map(String::as_str).zip(values).collect();
        let is_free = |current: &Settings| {
            is_as_expected(context, current)?;
            let path = toml_edit::Key::parse(&table).unwrap_or_default();
            let plain: Vec<_> = path.iter().map(toml_edit::Key::get).collect();
            if current.under(&plain.join(".")).is_err() {
                return Ok(());
            }
            let hint = "Choose another name, or remove that one first.";
            Err(researchx_core::Error::conflict(format!("the settings have `{table}` already"), hint))
        };
        let settings = edit(context, &changes, is_free).await?;
        Ok(SettingList { settings: under(&settings, &table).unwrap_or_default(), revision: settings.revision })
    }
}

fn is_as_expected(context: Context<'_>, current: &Settings) -> Result<()> {
    context.expected.check("configuration", &Revised { revision: current.revision, body: () })
}
