//! Looking for model servers, and the models that they have.

use futures::future::join_all;
use researchx_core::{Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Typed;
use crate::settings::Provider;
use crate::{Access, Action, Context, Desk, Effects, Route};

/// Lists the providers of models, asking those on this machine what they have. Hosted ones are not contacted.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FindProviders {
    /// Asks this provider alone, even if it is hosted.
    pub provider: Option<String>,
    /// Asks this address alone: that provider at another address, or else any OpenAI-compatible server.
    pub base_url: Option<Typed>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ProviderList {
    pub providers: Vec<FoundProvider>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct FoundProvider {
    /// As in `model.provider`. It is null for a server that is known only by its address.
    pub name: Option<String>,
    pub title: String,
    pub base_url: String,
    /// The address is not the one that the provider has by itself, so `model.base_url` must give it.
    pub has_moved: bool,
    pub is_hosted: bool,
    pub key_name: Option<String>,
    /// Its chat models, if it was asked and lists them.
    pub models: Vec<String>,
    pub error: Option<Error>,
}

impl Action for FindProviders {
    type Output = ProviderList;
    const NAME: &'static str = "providers.find";
    const ACCESS: Access = Access::Admin;
    const EFFECTS: Effects = Effects::NONE.reaches_out();
    const ROUTE: Route = Route::post("/providers/find");

    async fn run(self, context: Context<'_>) -> Result<ProviderList> {
        let desk = context.desk;
        let base_url = self.base_url.as_ref().map(Typed::text);
        if self.provider.is_some() || base_url.is_some() {
            let provider = desk.settings.model.candidate(self.provider.as_deref(), base_url)?;
            return Ok(ProviderList { providers: vec![ask(desk, provider).await?] });
        }
        let local = join_all(local_providers(desk)?.into_iter().map(|provider| ask(desk, provider))).await;
        let hosted = all(desk)?.into_iter().filter(|provider| provider.profile.is_hosted);
        let hosted = hosted.map(|provider| describe(desk, provider));
        Ok(ProviderList { providers: local.into_iter().chain(hosted).collect::<Result<_>>()? })
    }
}

/// Those that are switched on, at their own addresses whatever `[model]` now says.
fn all(desk: &Desk) -> Result<Vec<Provider>> {
    let model = &desk.settings.model;
    let providers: Result<Vec<_>> = model.provider_names().map(|name| model.candidate(Some(name), None)).collect();
    Ok(providers?.into_iter().filter(|provider| provider.is_enabled).collect())
}

pub(super) fn local_providers(desk: &Desk) -> Result<Vec<Provider>> {
    let local = all(desk)?.into_iter().filter(|provider| !provider.profile.is_hosted);
    Ok(local.flat_map(|provider| [Some(provider.clone()), provider.former()]).flatten().collect())
}

async fn ask(desk: &Desk, provider: Provider) -> Result<FoundProvider> {
    let (models, error) = match desk.providers.survey(&provider).await {
        Ok(survey) => (survey.chat_models().into_iter().map(|offer| offer.name.clone()).collect(), None),
        Err(error) => (Vec::new(), Some(error)),
    };
    Ok(FoundProvider { models, error, ..describe(desk, provider)? })
}

fn describe(desk: &Desk, provider: Provider) -> Result<FoundProvider> {
    let name = Some(provider.name.clone()).filter(|_| !provider.is_unnamed());
    let usual = name.as_deref().map(|name| desk.settings.model.candidate(Some(name), None)).transpose()?;
    let is_own = name.is_some() && provider.name != provider.profile.name;
    Ok(FoundProvider {
        title: if is_own { provider.name.clone() } else { provider.profile.title.into() },
        base_url: provider.public_url(),
        has_moved: usual.is_none_or(|usual| usual.base_url != provider.base_url),
        is_hosted: provider.profile.is_hosted,
        key_name: provider.key_name,
        name,
        models: Vec::new(),
        error: None,
    })
}
