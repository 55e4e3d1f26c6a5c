//! `researchx init`: choose a provider, its key and a model, write that down, and try it.

use std::io::Write;

use clap::Args;
use researchx_app::actions::setup::{
    Diagnose, Edit, FindProviders, FoundProvider, GetConfig, SetConfig, SetSecret, Slot,
};
use researchx_core::text::counted;
use researchx_core::{Error, ErrorCode, Result};

use super::{config, doctor, secrets};
use crate::output::{Exit, note};
use crate::session::Session;

/// A longer list of models would scroll the question off the screen.
const MOST_MODELS_SHOWN: usize = 20;

#[derive(Debug, Args)]
pub(crate) struct Init {
    /// ollama, llamacpp, lmstudio, vllm, ollama_cloud, openai, anthropic, gemini, openrouter, or one of your own
    #[arg(long, value_name = "NAME")]
    provider: Option<String>,
    /// The address of an OpenAI-compatible server
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// The model, or `none` to work without one
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// Your email address or URL, which sites and search services are told. Some then allow more requests
    #[arg(long, value_name = "ADDRESS")]
    contact: Option<String>,
    /// Ask nothing, and take the first local server that has a model
    #[arg(long, short)]
    yes: bool,
}

pub(super) async fn run(session: &Session, Init { provider, base_url, model, contact, yes }: Init) -> Result<Exit> {
    let may_ask = !yes && crate::approval::is_possible();
    let request = match (provider, base_url) {
        _ if model.as_deref() == Some("none") => None,
        (None, None) if may_ask => ask_for_provider(session).await?,
        (None, None) => Some(first_local(session, model.as_deref()).await?),
        (provider, base_url) => Some(FindProviders { provider, base_url: base_url.map(Into::into), key: None }),
    };
    let edit = |key: &str, value: Option<String>| Edit { key: format!("model.{key}"), value: value.map(Into::into) };
    let mut key = None;
    let mut edits = match request {
        None => vec![edit("name", Some("none".into()))],
        Some(mut request) => {
            let found = reach(session, &mut request, may_ask).await?;
            let name = match model {
                Some(name) => name,
                None => choose_model(&found, may_ask)?,
            };
            key = found.key_name.zip(request.key);
            let base_url = Edit { key: "model.base_url".into(), value: request.base_url.filter(|_| found.has_moved) };
            // The name of the last provider's key goes too, so that the key is not sent to this one.
            vec![
                edit("provider", found.name),
                base_url,
                edit("name", Some(name)),
                edit("api_key_env", found.api_key_env),
            ]
        }
    };
    // What was set for the last model would outrank this choice, or not fit it.
    let outdated = ["planner", "writer", "judge", "context_tokens", "concurrency", "prompt_price", "completion_price"];
    edits.extend(outdated.map(|key| edit(key, None)));
    let contact = match contact {
        None if may_ask => ask_for_contact(session).await?,
        given => given,
    };
    edits.extend(contact.map(|contact| Edit { key: "contact".into(), value: Some(contact.into()) }));
    config::note_overrides(&session.call(SetConfig { edits }).await?.settings);
    if let Some((name, value)) = key {
        session.call(SetSecret { name, value, store: None }).await?;
    }
    note("Saved, in place of any earlier roles, context size and prices. `researchx config show` lists all settings.");
    doctor::run(session, Diagnose { slot: Some(Slot::Model), deep: false }).await
}

/// `None` leaves the setting as it is.
async fn ask_for_contact(session: &Session) -> Result<Option<String>> {
    const NONE: &str = "none";
    if session.call(GetConfig { key: "contact".into() }).await?.settings.iter().any(|known| !known.value.is_null()) {
        return Ok(None);
    }
    note("\nWikipedia allows 20 times as many searches if it can reach you. Every site that is read is told too.");
    loop {
        match answer("Contact, an email address or URL", Some(NONE))? {
            typed if typed == NONE => return Ok(None),
            typed if typed.contains('@') || typed.contains("://") => return Ok(Some(typed)),
            _ => {}
        }
    }
}

async fn find(session: &Session) -> Result<(Vec<FoundProvider>, Vec<FoundProvider>)> {
    let providers = session.call(FindProviders::default()).await?.providers;
    let is_down = |found: &FoundProvider| {
        found.error.as_ref().is_some_and(|error| error.code != ErrorCode::MissingCredentials)
            || (!found.is_hosted && found.error.is_none() && found.models.is_empty())
    };
    Ok(providers.into_iter().filter(|found| !is_down(found)).partition(|found| !found.is_hosted))
}

fn request_for(found: &FoundProvider) -> FindProviders {
    FindProviders {
        provider: found.name.clone(),
        base_url: found.has_moved.then(|| found.base_url.clone().into()),
        key: None,
    }
}

/// With nobody to ask, a choice that was made before is not replaced by a guess.
async fn first_local(session: &Session, model: Option<&str>) -> Result<FindProviders> {
    for key in ["model.provider", "model.base_url"] {
        if session.call(GetConfig { key: key.into() }).await?.settings.iter().any(|setting| !setting.value.is_null()) {
            let hint = "Pass --provider or --base-url to replace it, or run `researchx doctor` to try it.";
            return Err(Error::invalid(format!("`{key}` is already set"), hint));
        }
    }
    let (local, _) = find(session).await?;
    let has_it =
        |found: &&FoundProvider| found.models.iter().any(|name| model.is_none_or(|model| name.starts_with(model)));
    local.iter().find(has_it).map(request_for).ok_or_else(|| {
        Error::not_found(
            format!(
                "no server on this machine has {}",
                model.map_or("a chat model".into(), |name| format!("`{name}`"))
            ),
            "Start Ollama, llama.cpp, LM Studio or vLLM, or pass --provider or --base-url. Research also works \
             without a model.",
        )
    })
}

/// `None` is the choice to have no model.
async fn ask_for_provider(session: &Session) -> Result<Option<FindProviders>> {
    let (local, hosted) = find(session).await?;
    note(match local.len() {
        0 => "No server with a chat model was found on this machine.\n".into(),
        count => format!("Found {} on this machine.\n", counted(count, "model server")),
    });
    let providers = [local, hosted].concat();
    let label = |found: &FoundProvider| match found.is_hosted {
        true => format!("{} (hosted: it sees your questions and passages)", found.title),
        false => format!("{} at {}", found.title, found.base_url),
    };
    let others = ["another OpenAI-compatible server", "no model: reports in the sources' own words"].map(String::from);
    let labels: Vec<_> = providers.iter().map(label).chain(others).collect();
    // Enter alone never chooses to send anything off the machine.
    let usual = if providers.first().is_some_and(|found| !found.is_hosted) { 0 } else { labels.len() - 1 };
    list(&labels);
    let place = loop {
        if let Some(place) = place_in(&labels, &answer("Provider", Some(&(usual + 1).to_string()))?) {
            break place;
        }
    };
    Ok(match providers.get(place) {
        Some(found) => Some(request_for(found)),
        None if place == providers.len() => {
            let base_url = answer("Address, such as http://127.0.0.1:8080/v1", None)?;
            Some(FindProviders { provider: None, base_url: Some(base_url.into()), key: None })
        }
        None => None,
    })
}

/// Asks the provider for its models, and the person for its key if it turns out to need one. That key is put in
/// `request`, and is not stored yet.
async fn reach(session: &Session, request: &mut FindProviders, may_ask: bool) -> Result<FoundProvider> {
    let mut may_ask = may_ask;
    loop {
        let found =
            session.call(request.clone()).await?.providers.pop().ok_or_else(|| Error::internal("no provider"))?;
        match (&found.error, &found.key_name) {
            (Some(error), Some(name)) if may_ask && error.code == ErrorCode::MissingCredentials => {
                request.key = Some(secrets::read(name)?.into());
                may_ask = false;
            }
            // A server that has no list of models may still serve one that is named.
            (Some(error), _) if error.code == ErrorCode::NotFound => return Ok(found),
            // Not every hosted service lists its models to every key, so the trial that follows decides.
            (Some(error), _) if !found.is_hosted || error.code == ErrorCode::MissingCredentials => {
                return Err(error.clone());
            }
            _ => return Ok(found),
        }
    }
}

fn choose_model(found: &FoundProvider, may_ask: bool) -> Result<String> {
    let shown = &found.models[..found.models.len().min(MOST_MODELS_SHOWN)];
    // Among hosted models the price differs a hundredfold, so none is assumed.
    let usual = shown.first().filter(|_| !found.is_hosted);
    if !may_ask {
        let known = if shown.is_empty() { String::new() } else { format!(", such as: {}", shown.join(", ")) };
        let unnamed = || Error::invalid("no model was named", format!("Pass --model with one of the server's{known}."));
        return usual.cloned().ok_or_else(|| found.error.clone().unwrap_or_else(unnamed));
    }
    note("");
    list(shown);
    if found.models.len() > shown.len() {
        note(format!("    and {} more", found.models.len() - shown.len()));
    }
    loop {
        let typed = answer("Model, by number or name", usual.map(String::as_str))?;
        match place_in(shown, &typed) {
            Some(place) => return Ok(shown[place].clone()),
            None if typed.parse::<usize>().is_err() => return Ok(typed),
            None => {}
        }
    }
}

fn list(labels: &[String]) {
    labels.iter().zip(1..).for_each(|(label, number)| note(format!("{number:>2}. {label}")));
}

fn place_in(labels: &[String], typed: &str) -> Option<usize> {
    typed.parse::<usize>().ok()?.checked_sub(1).filter(|place| *place < labels.len())
}

/// A line that is not empty, or `usual`.
fn answer(question: &str, usual: Option<&str>) -> Result<String> {
    loop {
        let _ =
            write!(std::io::stderr(), "{question}{}: ", usual.map(|usual| format!(" [{usual}]")).unwrap_or_default());
        let mut line = String::new();
        if std::io::stdin().read_line(&mut line).unwrap_or_default() == 0 {
            return Err(Error::invalid("the input ended, and no setting was changed", "Run `researchx init` again."));
        }
        if let Some(text) = Some(line.trim()).filter(|text| !text.is_empty()).or(usual) {
            return Ok(text.into());
        }
    }
}
