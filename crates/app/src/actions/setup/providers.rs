//! Looking for model servers, and the models that they have.

use futures::future::join_all;
use researchx_core::{Digest, Error, Result};
use researchx_models::{Address, Survey};
use schemars::JsonSchema;
use secrecy::SecretString;
use serde::{Deserialize, Serialize};

use super::Typed;
use crate::settings::Provider;
use crate::{Access, Action, Context, Effects, Route, Runtime, Via};

/// Lists the providers of models, asking those on this machine what they have. Hosted ones are not contacted.
/// Nothing is saved, and a stored key is sent only to the address that it is for.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FindProviders {
    /// Asks this provider alone, even if it is hosted.
    pub provider: Option<String>,
    /// Asks this address alone: that provider at another address, or else any OpenAI-compatible server.
    pub base_url: Option<Typed>,
    /// A key for that provider or address, in place of any stored one. It serves this request alone.
    pub key: Option<Typed>,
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
    /// The secret that holds the key for this address.
    pub key_name: Option<String>,
    /// What `model.api_key_env` must be, if `key_name` is not the provider's usual one.
    pub api_key_env: Option<String>,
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
        let runtime = context.runtime;
        let base_url = self.base_url.as_ref().map(Typed::text);
        if self.provider.is_some() || base_url.is_some() {
            let provider = runtime.settings.model.candidate(self.provider.as_deref(), base_url)?;
            let is_typed_here = context.actor.via == Via::Cli && base_url.is_some();
            let key = self.key.as_ref().map(Typed::as_key).transpose()?;
            return Ok(ProviderList { providers: vec![ask(runtime, provider, key, is_typed_here).await?] });
        }
        if self.key.is_some() {
            return Err(Error::invalid("a key is for one provider", "Give `provider` or `base_url` with it."));
        }
        let local =
            join_all(local_providers(runtime)?.into_iter().map(|provider| ask(runtime, provider, None, false))).await;
        let hosted = all(runtime)?.into_iter().filter(|provider| provider.profile.is_hosted);
        let hosted = hosted.map(|provider| describe(runtime, provider));
        Ok(ProviderList { providers: local.into_iter().chain(hosted).collect::<Result<_>>()? })
    }
}

/// Those that are switched on, at their own addresses whatever `[model]` now says.
fn all(runtime: &Runtime) -> Result<Vec<Provider>> {
    let model = &runtime.settings.model;
    let providers: Result<Vec<_>> = model.provider_names().map(|name| model.candidate(Some(name), None)).collect();
    Ok(providers?.into_iter().filter(|provider| provider.is_enabled).collect())
}

pub(super) fn local_providers(runtime: &Runtime) -> Result<Vec<Provider>> {
    let local = all(runtime)?.into_iter().filter(|provider| !provider.profile.is_hosted);
    Ok(local.flat_map(|provider| [Some(provider.clone()), provider.former()]).flatten().collect())
}

async fn ask(
    runtime: &Runtime,
    provider: Provider,
    key: Option<SecretString>,
    is_typed_here: bool,
) -> Result<FoundProvider> {
    let provider = Provider { key_name: key_name(runtime, &provider, is_typed_here).await?, ..provider };
    let survey = async {
        let address = match key.filter(|_| provider.is_enabled) {
            Some(key) => {
                Address { base_url: provider.base_url.clone(), api_key: Some(key), key_name: provider.key_name.clone() }
            }
            None => runtime.providers.address(&provider).await?,
        };
        let survey = Survey::take(address.clone(), provider.profile).await?;
        if survey.models.is_empty()
            && !provider.profile.is_hosted
            && let Some(error) = Survey::why_unlisted(address).await
        {
            return Err(error);
        }
        Ok::<_, Error>(survey)
    };
    let (models, error) = match survey.await {
        Ok(survey) => (survey.chat_models().into_iter().map(|offer| offer.name.clone()).collect(), None),
        Err(error) => (Vec::new(), Some(error)),
    };
    Ok(FoundProvider { models, error, ..describe(runtime, provider)? })
}

/// The secret for the candidate's address. If its usual secret holds a key for another address, this one gets a name of
/// its own, so that neither listing its models nor choosing it sends that key there.
///
/// `is_typed_here` says that the address was given on the command line. A key that no provider uses yet was then put
/// there for it, as in `RESEARCHX_API_KEY=... researchx init --base-url URL`.
async fn key_name(runtime: &Runtime, candidate: &Provider, is_typed_here: bool) -> Result<Option<String>> {
    let Some(usual) = &candidate.key_name else { return Ok(None) };
    let address = candidate.base_url.trim_end_matches('/');
    let configured = runtime.settings.model.provider(&candidate.name).ok();
    if let Some(same) = configured.filter(|provider| provider.base_url.trim_end_matches('/') == address) {
        return Ok(same.key_name);
    }
    let is_in_use = runtime.configured_providers()?.iter().any(|provider| provider.key_name.as_ref() == Some(usual));
    if (is_typed_here && !is_in_use) || runtime.secrets.get(usual).await?.is_none() {
        return Ok(Some(usual.clone()));
    }
    Ok(Some(format!("{usual}_{}", Digest::of(address).as_str()[..8].to_uppercase())))
}

fn describe(runtime: &Runtime, provider: Provider) -> Result<FoundProvider> {
    let name = Some(provider.name.clone()).filter(|_| !provider.is_unnamed());
    let usual = name.as_deref().map(|name| runtime.settings.model.candidate(Some(name), None)).transpose()?;
    let usual_key = runtime.settings.model.candidate(name.as_deref(), Some(&provider.base_url))?.key_name;
    Ok(FoundProvider {
        title: provider.title(),
        base_url: provider.public_url(),
        has_moved: usual.is_none_or(|usual| usual.base_url != provider.base_url),
        is_hosted: provider.profile.is_hosted,
        api_key_env: provider.key_name.clone().filter(|_| provider.key_name != usual_key),
        key_name: provider.key_name,
        name,
        models: Vec::new(),
        error: None,
    })
}
