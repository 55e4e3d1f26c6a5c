//! Whether this installation is ready and well, for any user and for monitors.

use researchx_core::{Error, ErrorCode, Result, SourceClass};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Slot;
use super::tested::{LastTest, Tested};
use crate::providers::Material;
use crate::settings::agents::WRITER;
use crate::{Access, Action, Context, Effects, Route, Runtime, Shape};

/// Says whether research can be done now, what with, and how to set up what is missing.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetStatus {}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Availability {
    /// Whether a run with the default settings would be started.
    pub available: bool,
    /// Why not.
    pub reason: Option<String>,
    /// What to do about that, or else to get more out of ResearchX.
    pub instructions: Vec<String>,
    pub slots: Vec<SlotStatus>,
    /// Whether a server is executing the queue.
    pub has_server: bool,
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct SlotStatus {
    /// `model`, `web`, `scholarly`, `code`, `library` or `checker`.
    pub name: String,
    pub available: bool,
    /// What it is, or why it cannot be used.
    pub detail: String,
    pub instructions: Option<String>,
    /// For a kind of source, its search providers.
    pub providers: Vec<&'static str>,
    /// What `doctor.run` last found, if it has tried the slot as it is now set up.
    pub last_test: Option<LastTest>,
}

impl SlotStatus {
    fn of(name: &str, state: &Result<String>) -> Self {
        let (detail, instructions) = match state {
            Ok(detail) => (detail.clone(), None),
            Err(error) => (error.message.clone(), Some(error.hint.clone())),
        };
        Self {
            name: name.into(),
            available: state.is_ok(),
            detail,
            instructions,
            providers: Vec::new(),
            last_test: None,
        }
    }
}

impl Action for GetStatus {
    type Output = Availability;
    const NAME: &'static str = "config.status";
    const ACCESS: Access = Access::User;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/config/status");

    async fn run(self, context: Context<'_>) -> Result<Availability> {
        let (runtime, search) = (context.runtime, &context.runtime.services.search);
        let writer = writer(runtime).await;
        let no_model = || {
            let hint = "Run `researchx init` to add a chat model, which plans the research and writes it as prose.";
            Error::new(ErrorCode::FeatureDisabled, "no chat model, so reports are in the sources' own words", hint)
        };
        let mut slots = vec![SlotStatus {
            last_test: Tested::recall(runtime, Slot::Model).await?.as_ref().and_then(Tested::of_all),
            ..SlotStatus::of("model", &writer.clone().and_then(|model| model.ok_or_else(no_model)))
        }];
        let searched = Tested::recall(runtime, Slot::Search).await?;
        slots.extend(SourceClass::ALL.iter().map(|&class| {
            let names: Vec<_> = search.providers_for(class).iter().map(|provider| provider.name()).collect();
            let detail = if class == SourceClass::Library { "your own documents".into() } else { names.join(", ") };
            SlotStatus {
                last_test: searched.as_ref().and_then(|tested| tested.of_any(&names)),
                providers: names,
                ..SlotStatus::of(class.as_str(), &search.check_enabled(class).map(|()| detail))
            }
        }));
        slots.push(SlotStatus::of("checker", &checker(runtime)));

        let may_research = runtime.check_research_is_on().and(runtime.balance().await?.check_may_research());
        let obstacle = may_research.and(writer.map(drop)).and(search.check_enabled(SourceClass::Web)).err();
        let mut instructions: Vec<_> = obstacle.iter().map(|error| error.hint.clone()).collect();
        for more in slots.iter().filter_map(|slot| slot.instructions.clone()) {
            instructions.extend((!instructions.contains(&more)).then_some(more));
        }
        let (problem, unmoved) = (context.app.runtimes.problem().await, context.app.runtimes.unmoved_keys().await);
        let unmoved = unmoved.map(|error| format!("Users' own keys are still in files: {error}. {}", error.hint));
        Ok(Availability {
            available: obstacle.is_none(),
            reason: obstacle.map(|error| error.message),
            instructions,
            slots,
            has_server: context.app.database.has_server().await?,
            warnings: problem
                .iter()
                .map(|error| format!("The latest settings are not in force: {error}. {}", error.hint))
                .chain(unmoved)
                .collect(),
        })
    }
}

/// The model that would write, if any. One that is configured and has no key is an error.
async fn writer(runtime: &Runtime) -> Result<Option<String>> {
    let recipe = runtime.agents.default(WRITER)?;
    let Some((provider, model)) = runtime.place(recipe, false, Material::Public).await?.choice else { return Ok(None) };
    runtime.providers.address(&provider).await?;
    let is_unchosen_cloud = recipe.provider.is_none() && provider.profile.is_hosted;
    let only = if is_unchosen_cloud { ", for runs on the web alone" } else { "" };
    Ok(Some(format!("{model} on {}{only}", provider.profile.title)))
}

fn checker(runtime: &Runtime) -> Result<String> {
    if runtime.services.embedded.list().iter().all(|model| model.present) {
        Ok("the embedded models are on this machine".into())
    } else if runtime.settings.embedded.download {
        Ok("the embedded models will be downloaded when they are first needed".into())
    } else {
        let hint = "Set `embedded.download` to true, or `embedded.folder` to a copy of the models.";
        Err(Error::new(ErrorCode::FeatureDisabled, "without the embedded models, paraphrases stay unchecked", hint))
    }
}

/// Lists the chat models that each configured provider offers to the caller, leaving out all other kinds of model.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListChatModels {}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ChatModels {
    pub providers: Vec<Offers>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Offers {
    pub provider: String,
    pub models: Vec<String>,
    pub error: Option<Error>,
}

impl Action for ListChatModels {
    type Output = ChatModels;
    const NAME: &'static str = "models.chat";
    const ACCESS: Access = Access::User;
    const EFFECTS: Effects = Effects::NONE.reaches_out();
    const ROUTE: Route = Route::get("/models/chat");

    async fn run(self, context: Context<'_>) -> Result<ChatModels> {
        let mut providers = Vec::new();
        for provider in context.runtime.model_providers().await? {
            let (models, error) = match context.runtime.providers.survey(&provider).await {
                Ok(survey) => (survey.chat_models().into_iter().map(|offer| offer.name.clone()).collect(), None),
                Err(error) => (Vec::new(), Some(error)),
            };
            providers.push(Offers { provider: provider.name, models, error });
        }
        Ok(ChatModels { providers })
    }
}

/// Succeeds if the process and its database answer, and the data folder can be written.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetHealth {}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Liveliness {
    /// Always `ok`: anything else is an error.
    pub status: &'static str,
    pub version: &'static str,
}

impl Action for GetHealth {
    type Output = Liveliness;
    const NAME: &'static str = "health.get";
    const ACCESS: Access = Access::Anyone;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/health");

    async fn run(self, context: Context<'_>) -> Result<Liveliness> {
        // A folder that has turned read-only is the machine's fault, and no matter of the caller's rights.
        context.runtime.check_writable().map_err(|error| match error.code {
            ErrorCode::Forbidden => Error { code: ErrorCode::Internal, ..error },
            _ => error,
        })?;
        context.app.database.ping().await.map(|()| Liveliness { status: "ok", version: env!("CARGO_PKG_VERSION") })
    }
}

/// Gives metrics in the text format of Prometheus.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetMetrics {}

impl Action for GetMetrics {
    type Output = String;
    const NAME: &'static str = "metrics.get";
    const ACCESS: Access = Access::Admin;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/metrics").shaped(Shape::Text);

    async fn run(self, context: Context<'_>) -> Result<String> {
        let runs = context.app.database.run_counts().await?;
        Ok(context.app.metrics.render(&runs, context.runtime.settings.queue.runs_at_once.get()))
    }
}
