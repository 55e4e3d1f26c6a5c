//! Trying each slot as a run would, and saying how to mend what fails.

mod stored;

use futures::future::join_all;
use researchx_core::text::counted;
use researchx_core::{Result, SourceClass, named_enum};
use researchx_models::StructuredOutput;
use researchx_sources::Browser;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::tested::Tested;
use crate::providers::{Basis, Examined, Material, Scrutiny};
use crate::settings::agents::Recipe;
use crate::settings::{Provider, public_url};
use crate::{Access, Action, Context, Effects, Route, Runtime};

/// A word that every kind of index has something on.
const TEST_QUERY: &str = "water";

/// Tries storage, secrets, models, search and memory. It makes one small call to each model and one search with each
/// provider, which a paid service will charge for.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Diagnose {
    /// Tries this slot alone.
    pub slot: Option<Slot>,
    /// Also hashes every snapshot and finds every quote, which reads all that is stored.
    #[serde(default)]
    pub deep: bool,
}

named_enum! {
    pub enum Slot {
        Model = "model",
        /// With the library's embedder and the embedded models.
        Search = "search",
        Storage = "storage",
        Memory = "memory",
        Secrets = "secrets",
    }
}

#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct Diagnosis {
    pub checks: Vec<Check>,
    pub models: Vec<ProbedModel>,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Check {
    /// `features`, `storage`, `secrets`, `model`, `search`, `library`, `embedded` or `memory`.
    pub slot: String,
    pub name: String,
    pub health: Health,
    pub detail: String,
    /// What to do about it.
    pub hint: Option<String>,
}

named_enum! {
    pub enum Health {
        Ok = "ok",
        /// Switched off, or never set up.
        Off = "off",
        /// It works, with something that is worth knowing.
        Note = "note",
        Failed = "failed",
    }
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ProbedModel {
    pub provider: String,
    pub model: String,
    pub context_tokens: u32,
    pub context_basis: Basis,
    pub concurrency: usize,
    pub structured_output: Option<StructuredOutput>,
    pub parameters: Option<u64>,
}

impl Action for Diagnose {
    type Output = Diagnosis;
    const NAME: &'static str = "doctor.run";
    const ACCESS: Access = Access::Admin;
    const EFFECTS: Effects = Effects::NONE.reaches_out();
    const ROUTE: Route = Route::post("/diagnostics");

    async fn run(self, context: Context<'_>) -> Result<Diagnosis> {
        let runtime = context.runtime;
        if let Some(slot) = self.slot {
            return Ok(examine(runtime, slot, self.deep).await);
        }
        let slots = [Slot::Storage, Slot::Secrets, Slot::Model, Slot::Search, Slot::Memory];
        let mut all = Diagnosis { checks: features(runtime), models: Vec::new() };
        for part in join_all(slots.map(|slot| examine(runtime, slot, self.deep))).await {
            all.checks.extend(part.checks);
            all.models.extend(part.models);
        }
        Ok(all)
    }
}

async fn examine(runtime: &Runtime, slot: Slot, is_deep: bool) -> Diagnosis {
    let diagnosis = try_out(runtime, slot, is_deep).await;
    if matches!(slot, Slot::Model | Slot::Search) {
        Tested::keep(runtime, slot, &diagnosis.checks).await;
    }
    diagnosis
}

async fn try_out(runtime: &Runtime, slot: Slot, is_deep: bool) -> Diagnosis {
    let checks = match slot {
        Slot::Model => return models(runtime).await,
        Slot::Search => [keyed_services(runtime).await, vec![browser(runtime).await], embedded(runtime)].concat(),
        Slot::Storage => stored::checks(runtime, is_deep).await,
        Slot::Memory => vec![memory(runtime).await],
        Slot::Secrets => secrets(runtime).await,
    };
    Diagnosis { checks, models: Vec::new() }
}

impl Check {
    fn new(slot: &str, name: &str, health: Health, detail: impl Into<String>) -> Self {
        Self { slot: slot.into(), name: name.into(), health, detail: detail.into(), hint: None }
    }

    fn of(slot: &str, name: &str, result: Result<String>) -> Self {
        match result {
            Ok(detail) => Self::new(slot, name, Health::Ok, detail),
            Err(error) => Self::new(slot, name, Health::Failed, error.message).hint(error.hint),
        }
    }

    fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }
}

fn features(runtime: &Runtime) -> Vec<Check> {
    let switches =
        [("research", runtime.settings.features.research), ("synthesis", runtime.settings.features.synthesis)];
    let off = switches.into_iter().filter(|(_, is_on)| !is_on).map(|(name, _)| {
        Check::new("features", name, Health::Off, "switched off")
            .hint(format!("Switch it on with `researchx config set features.{name} true`."))
    });
    off.collect()
}

async fn secrets(runtime: &Runtime) -> Vec<Check> {
    let mut checks = Vec::new();
    for store in &runtime.secrets.0 {
        let answer = store.get("RESEARCHX_API_KEY").await;
        checks.push(Check::of("secrets", store.name(), answer.map(|_| "can be read".into())));
    }
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let file = runtime.settings.secrets.file(&runtime.folders.home);
        if file.path().metadata().is_ok_and(|metadata| metadata.mode() & 0o077 != 0) {
            let check = Check::new("secrets", "file", Health::Note, "other users may read it");
            checks.push(check.hint(format!("Run `chmod 600` on {}.", file.path().display())));
        }
    }
    checks
}

/// Models are tried one at a time, since a small machine can hold only one.
async fn models(runtime: &Runtime) -> Diagnosis {
    let mut groups: Vec<(&Recipe, Vec<&str>)> = Vec::new();
    for (purpose, listed) in runtime.agents.purposes() {
        for agent in listed {
            let what = |recipe: &Recipe| (recipe.provider.clone(), recipe.model.clone(), recipe.context_tokens);
            match groups.iter_mut().find(|(other, _)| what(other) == what(agent)) {
                Some((_, purposes)) if purposes.contains(&purpose) => {}
                Some((_, purposes)) => purposes.push(purpose),
                None => groups.push((agent, vec![purpose])),
            }
        }
    }
    let mut diagnosis = Diagnosis::default();
    for (recipe, purposes) in groups {
        let name = purposes.join(", ");
        if let Err(error) = model(runtime, recipe, &name, &mut diagnosis).await {
            diagnosis.checks.push(Check::of("model", &name, Err(error)));
        }
    }
    diagnosis
}

async fn model(runtime: &Runtime, recipe: &Recipe, name: &str, diagnosis: &mut Diagnosis) -> Result<()> {
    let found = runtime.place(recipe, false, Material::Public).await?;
    let note = |note: &String| Check::new("model", name, Health::Note, note);
    let Some((provider, model)) = found.choice else {
        diagnosis.checks.extend(found.notes.iter().rev().skip(1).map(note));
        let check = Check::new("model", name, Health::Off, "no chat model, so reports are in the sources' own words");
        diagnosis.checks.push(check.hint("Run `researchx init` to add one."));
        return Ok(());
    };
    let examined = runtime.providers.examine(&provider, &model, Scrutiny::Afresh).await?;
    diagnosis.checks.push(Check::new("model", name, Health::Ok, abilities(&provider, &model, &examined)));
    diagnosis.checks.extend(found.notes.iter().chain(&examined.warnings).map(note));
    if let Some((trial, _)) = runtime.providers.try_as_judge(&provider, &model, Scrutiny::Afresh).await? {
        let (health, ability) = if trial.is_passed() { (Health::Ok, "can") } else { (Health::Note, "cannot") };
        let detail =
            format!("{model} {ability} judge claims: it got {} of {} right in a short test", trial.right, trial.asked);
        diagnosis.checks.push(Check::new("model", name, health, detail));
    }
    let Examined { context_tokens, context_basis, concurrency, parameters, trial, .. } = examined;
    let structured_output = trial.map(|trial| trial.structured_output);
    diagnosis.models.push(ProbedModel {
        provider: provider.name,
        model,
        context_tokens,
        context_basis,
        concurrency,
        structured_output,
        parameters,
    });
    Ok(())
}

fn abilities(provider: &Provider, model: &str, examined: &Examined) -> String {
    let basis = match examined.context_basis {
        Basis::Configured => "as configured",
        Basis::Probed => "as the server reports",
        Basis::Assumed => "assumed",
    };
    let form = examined.trial.map_or("", |trial| match trial.structured_output {
        StructuredOutput::Enforced => ", schemas enforced",
        StructuredOutput::Prompted => ", schemas followed but not enforced",
        StructuredOutput::Unable => ", no structured output",
    });
    let (url, tokens, calls) = (provider.public_url(), examined.context_tokens, counted(examined.concurrency, "call"));
    format!("{model} at {url}: {tokens} tokens of context ({basis}){form}, {calls} at a time")
}

async fn keyed_services(runtime: &Runtime) -> Vec<Check> {
    match runtime.with_keys().await {
        Ok(runtime) => search(&runtime).await.into_iter().chain(embedder(&runtime).await).collect(),
        Err(error) => vec![Check::of("search", "keys", Err(error))],
    }
}

/// Only an endpoint is tried, since the embedded model might have to be downloaded.
async fn embedder(runtime: &Runtime) -> Option<Check> {
    let url = public_url(runtime.settings.library.endpoint()?);
    let vectors = runtime
        .services
        .library
        .embedder()?
        .embed(vec![TEST_QUERY.into()], researchx_retrieve::Language::English)
        .await;
    let answer = vectors.map(|vectors| format!("{url} gives vectors of {} numbers", vectors.concat().len()));
    Some(Check::of("library", "embedder", answer))
}

async fn search(runtime: &Runtime) -> Vec<Check> {
    let search = &runtime.services.search;
    let off = SourceClass::ALL.iter().filter_map(|&class| {
        let error = search.check_enabled(class).err()?;
        Some(Check::new("search", class.as_str(), Health::Off, error.message).hint(error.hint))
    });
    let tried = join_all(search.providers().iter().map(async |provider| {
        let hits = provider.search(TEST_QUERY).await;
        Check::of(
            "search",
            provider.name(),
            hits.map(|hits| format!("{} for a test query", counted(hits.len(), "hit"))),
        )
    }));
    tried.await.into_iter().chain(off).collect()
}

/// Research works without one, so its lack is no failure.
async fn browser(runtime: &Runtime) -> Check {
    let check = |health, detail: String| Check::new("search", "browser", health, detail);
    let unread = "pages that need JavaScript are not read";
    match Browser::find(&runtime.settings.fetch) {
        Ok(browser) => match browser.try_out().await {
            Ok(name) => check(Health::Ok, format!("{name} renders pages that need JavaScript")),
            Err(why) => check(Health::Note, format!("{unread}: {why}"))
                .hint("Set `fetch.browser` to a Chromium, Chrome or Edge whose sandbox works here."),
        },
        Err(why) => check(Health::Off, format!("{unread}: {why}"))
            .hint("Install Chromium, Chrome or Edge, or name one in `fetch.browser`, and leave `fetch.render` true."),
    }
}

fn embedded(runtime: &Runtime) -> Vec<Check> {
    let check = |model: researchx_neural::ModelInfo| {
        let (health, state) = match (model.present, runtime.settings.embedded.download) {
            (true, _) => (Health::Ok, "is on this machine"),
            (false, true) => (Health::Note, "will be downloaded when it is first needed"),
            (false, false) => (Health::Off, "is not on this machine, and downloads are off"),
        };
        let check = Check::new("embedded", &model.role.to_string(), health, format!("{} {state}", model.name));
        match health {
            Health::Note => check.hint("Run `researchx models pull` to fetch it now."),
            Health::Off => check.hint("Set `embedded.download` to true, or `embedded.folder` to a copy."),
            _ => check,
        }
    };
    runtime.services.embedded.list().into_iter().map(check).collect()
}

async fn memory(runtime: &Runtime) -> Check {
    if !runtime.settings.memory.is_on() {
        return Check::new("memory", "runs", Health::Off, "no run reuses another's work");
    }
    let listed = runtime.services.memory.list().await;
    Check::of("memory", "runs", listed.map(|runs| format!("{} remembered", counted(runs.len(), "run"))))
}
