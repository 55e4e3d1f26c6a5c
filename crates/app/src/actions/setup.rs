//! What this installation has: its embedded models and configuration.

use std::path::PathBuf;

use researchx_core::{Error, Result, Role};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::registry::describe;
use crate::settings::public_url;
use crate::{Action, Context, Descriptor, Effects};

pub(crate) fn descriptors() -> Vec<Descriptor> {
    vec![describe::<ListModels>(), describe::<PullModels>(), describe::<ShowConfig>()]
}

/// Lists the embedded models, and whether each is on this machine.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListModels {}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ModelList {
    pub models: Vec<EmbeddedModel>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct EmbeddedModel {
    pub role: String,
    pub name: String,
    pub sha256: String,
    pub bytes: u64,
    pub path: PathBuf,
    pub present: bool,
}

impl Action for ListModels {
    type Output = ModelList;
    const NAME: &'static str = "models.list";
    const LEAST_ROLE: Role = Role::Viewer;
    const EFFECTS: Effects = Effects::NONE;

    async fn run(self, context: Context<'_>) -> Result<ModelList> {
        let models = context.app.services.embedded.list().into_iter().map(|info| {
            let researchx_neural::ModelInfo { role, name, sha256, bytes, path, present } = info;
            EmbeddedModel { role: role.to_string(), name, sha256, bytes, path, present }
        });
        Ok(ModelList { models: models.collect() })
    }
}

/// Downloads the embedded models that are missing or damaged.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PullModels {}

impl Action for PullModels {
    type Output = ModelList;
    const NAME: &'static str = "models.pull";
    const LEAST_ROLE: Role = Role::Owner;
    const EFFECTS: Effects = Effects::NONE.writes().reaches_out();

    async fn run(self, context: Context<'_>) -> Result<ModelList> {
        let embedded = &context.app.services.embedded;
        for model in embedded.list() {
            embedded.pull(model.role).await?;
        }
        ListModels {}.run(context).await
    }
}

/// Gives the settings in force, and every service that may be contacted.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShowConfig {}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Configuration {
    pub home: PathBuf,
    pub cache: PathBuf,
    pub file: PathBuf,
    pub settings: serde_json::Value,
    /// Besides these, only the pages that a search finds or an audited report cites are contacted.
    pub services: Vec<Service>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Service {
    pub name: String,
    pub url: String,
}

impl Action for ShowConfig {
    type Output = Configuration;
    const NAME: &'static str = "config.show";
    const LEAST_ROLE: Role = Role::Owner;
    const EFFECTS: Effects = Effects::NONE;

    async fn run(self, context: Context<'_>) -> Result<Configuration> {
        let (app, mut settings) = (context.app, context.app.settings.clone());
        settings.embedded.endpoint = public_url(&settings.embedded.endpoint);
        let chat = settings.model.base_url.as_deref().map(|url| ("model", public_url(url)));
        let search = app.services.search.providers().iter().map(|provider| (provider.name(), provider.endpoint()));
        let hub = settings.embedded.download.then(|| ("model hub", settings.embedded.endpoint.clone()));
        let services = chat.into_iter().chain(search).chain(app.services.registries.endpoints()).chain(hub);
        Ok(Configuration {
            home: app.folders.home.clone(),
            cache: app.folders.cache.clone(),
            file: app.folders.config_file(),
            services: services.map(|(name, url)| Service { name: name.into(), url }).collect(),
            settings: serde_json::to_value(&settings).map_err(Error::internal)?,
        })
    }
}
