//! The configured chat server, as the engine's source of models.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use researchx_core::Result;
use researchx_engine::{Agent, ChatModels};
use researchx_llm::{Endpoint, Model, OpenAiCompatible};
use secrecy::SecretString;

use crate::settings::ModelSettings;

/// Keeps one client for each model, so that its limit on concurrent calls holds across runs.
#[derive(Debug)]
pub(crate) struct Chat {
    settings: ModelSettings,
    api_key: Option<SecretString>,
    clients: Mutex<HashMap<String, Arc<dyn Model>>>,
}

impl Chat {
    pub(crate) fn new(settings: ModelSettings, api_key: Option<SecretString>) -> Self {
        Self { settings, api_key, clients: Mutex::default() }
    }
}

#[async_trait::async_trait]
impl ChatModels for Chat {
    async fn get(&self, agent: &Agent) -> Result<Arc<dyn Model>> {
        let name = agent.model.as_str();
        let mut clients = self.clients.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(client) = clients.get(name) {
            return Ok(Arc::clone(client));
        }
        let client = Arc::new(OpenAiCompatible::new(Endpoint {
            base_url: self.settings.base_url_for(name)?.into(),
            model: name.into(),
            api_key: self.api_key.clone(),
            timeout: Duration::from_secs(self.settings.timeout_seconds),
            concurrency: self.settings.concurrency,
        })?);
        Ok(Arc::clone(clients.entry(name.into()).or_insert(client)))
    }
}
