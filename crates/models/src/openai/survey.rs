//! What a server says of itself and its models. It is asked with GET requests alone, which cost nothing.
//!
//! The OpenAI-compatible list of models seldom gives the context size that is really in force, so the routes of
//! llama.cpp, Ollama and LM Studio are tried beside it. A route that is missing, or says something else, is ignored.

use std::time::Duration;

use reqwest::RequestBuilder;
use researchx_core::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::endpoint::{Address, Target};
use super::fault::{Cause, Fault};
use super::{body_of, refusal};
use crate::model::Tokens;
use crate::profile::Profile;

const DEADLINE: Duration = Duration::from_secs(5);
const MAX_BYTES: usize = 8 << 20;

/// The slots of llama.cpp may share one context, so each call in flight is allowed this much of it.
const TOKENS_PER_SLOT: u32 = 4_096;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Survey {
    /// In the server's order. It is empty if the server does not list them.
    pub models: Vec<Offer>,
    /// How many calls the server works on at once.
    pub concurrency: Option<usize>,
    /// The server gives a model's context size only while that model is loaded.
    pub loads_on_demand: bool,
    /// The size that holds whatever model is named.
    context_tokens: Option<u32>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub name: String,
    pub parameters: Option<u64>,
    /// For a million tokens.
    pub prompt_price: Option<f64>,
    pub completion_price: Option<f64>,
    /// The server only passes its calls on to a cloud.
    pub is_relayed: bool,
    context_tokens: Option<u32>,
    cannot_chat: bool,
}

impl Survey {
    /// Fails if the server cannot be reached, is failing or refuses the key. A hosted service has no other routes.
    pub async fn take(address: Address, profile: &Profile) -> Result<Self> {
        let target = Target::of_server(address, DEADLINE)?;
        let client = target.client()?;
        let own = async |route: &str| match profile.is_hosted {
            true => Value::Null,
            false => get(target.signed(client.get(target.own_route(route)))).await.unwrap_or_default(),
        };
        let list = client.get(target.route("/models"));
        let list = if profile.lists_as_anthropic { target.signed_for_anthropic(list) } else { target.signed(list) };
        let (listed, props, installed, running, studio) =
            tokio::join!(get(list), own("/props"), own("/api/tags"), own("/api/ps"), own("/api/v1/models"),);
        let listed = match listed {
            Err(Fault { cause: Cause::NotFound | Cause::WrongService | Cause::Rejected { .. }, .. }) => Value::Null,
            listed => listed.map_err(|fault| fault.into_call_error(&target, Tokens::default(), false).error)?,
        };
        let mut survey = Self { models: items(&listed["data"]).filter_map(Offer::listed).collect(), ..Self::default() };
        survey.read_llama_cpp(&props);
        survey.read_ollama(&installed, &running);
        survey.read_lm_studio(&studio);
        Ok(survey)
    }

    /// Why the server gives no list of models, if it does not. [`Self::take`] passes over that, since such a server may
    /// still answer a call, but someone who is choosing a model has more likely mistyped its address.
    pub async fn why_unlisted(address: Address) -> Option<Error> {
        let target = Target::of_server(address, DEADLINE).ok()?;
        let request = target.signed(target.client().ok()?.get(target.route("/models")));
        let answer = match get(request).await.err()?.cause {
            Cause::NotFound => "HTTP 404 Not Found",
            Cause::WrongService | Cause::Rejected { .. } => "something else",
            _ => return None,
        };
        Some(Error::not_found(
            format!("{target} was asked for its models, and answered with {answer}"),
            "Check the address, which usually ends in /v1. If it is right, give the model's name yourself.",
        ))
    }

    /// Whether the server that is expected at `usual` is at `other` instead. Any program may have that port, so it is
    /// sent no key, and counts only if it lists a model.
    pub async fn finds_moved(usual: &str, other: &str) -> bool {
        let models = async |base_url: &str| {
            let address = Address { base_url: base_url.into(), api_key: None, key_name: None };
            let target = Target::of_server(address, DEADLINE).ok()?;
            Some(get(target.client().ok()?.get(target.route("/models"))).await)
        };
        matches!(models(usual).await, Some(Err(Fault { cause: Cause::Unreachable, .. })))
            && matches!(models(other).await, Some(Ok(listed)) if items(&listed["data"]).any(|one| one["id"].is_string()))
    }

    /// Ollama takes `name` for `name:latest`.
    pub fn find(&self, name: &str) -> Option<&Offer> {
        self.models.iter().find(|offer| offer.name == name || offer.name.strip_suffix(":latest") == Some(name))
    }

    pub fn context_tokens(&self, name: &str) -> Option<u32> {
        self.find(name).and_then(|offer| offer.context_tokens).or(self.context_tokens)
    }

    /// The chat models that run on the server itself, those that are loaded first.
    pub fn chat_models(&self) -> Vec<&Offer> {
        let mut offers: Vec<_> = self.models.iter().filter(|offer| !offer.cannot_chat && !offer.is_relayed).collect();
        offers.sort_by_key(|offer| self.loads_on_demand && offer.context_tokens.is_none());
        offers
    }

    fn read_llama_cpp(&mut self, props: &Value) {
        self.context_tokens = size(&props["default_generation_settings"]["n_ctx"]);
        let slots = size(&props["total_slots"]).zip(self.context_tokens);
        self.concurrency = slots.map(|(slots, context)| slots.min(context / TOKENS_PER_SLOT).max(1) as usize);
    }

    fn read_ollama(&mut self, installed: &Value, running: &Value) {
        // Other servers imitate the list of installed models, but not the list of running ones.
        if !running["models"].is_array() {
            return;
        }
        (self.loads_on_demand, self.concurrency) = (true, Some(1));
        for model in items(&installed["models"]) {
            if let Some(offer) = self.offer(&model["name"]) {
                let details = &model["details"];
                offer.parameters = details["parameter_size"].as_str().and_then(parameters);
                offer.is_relayed |= model["remote_host"].as_str().is_some_and(|host| !host.is_empty());
                offer.cannot_chat |= details["family"].as_str().is_some_and(|family| family.contains("bert"));
            }
        }
        for model in items(&running["models"]) {
            if let Some(offer) = self.offer(&model["name"]) {
                offer.context_tokens = size(&model["context_length"]);
            }
        }
    }

    fn read_lm_studio(&mut self, listed: &Value) {
        for model in items(&listed["models"]).filter(|model| model["loaded_instances"].is_array()) {
            (self.loads_on_demand, self.concurrency) = (true, Some(1));
            if let Some(offer) = self.offer(&model["key"]) {
                offer.context_tokens = size(&model["loaded_instances"][0]["config"]["context_length"]);
                offer.parameters = model["params_string"].as_str().and_then(parameters);
                offer.cannot_chat |= model["type"] == "embedding";
            }
        }
    }

    fn offer(&mut self, name: &Value) -> Option<&mut Offer> {
        self.models.iter_mut().find(|offer| *name == offer.name)
    }
}

impl Offer {
    fn listed(model: &Value) -> Option<Self> {
        // Gemini lists `models/NAME`, and takes either form.
        let id = model["id"].as_str()?;
        let name = id.strip_prefix("models/").filter(|_| model["owned_by"] == "google").unwrap_or(id);
        let price = |kind: &str| {
            let for_one: f64 = model["pricing"][kind].as_str()?.parse().ok()?;
            (0.0..1.0).contains(&for_one).then_some(for_one * 1e6)
        };
        (!name.is_empty() && !name.contains(char::is_control)).then(|| Self {
            name: name.into(),
            context_tokens: ["max_model_len", "context_length", "context_window", "max_input_tokens"]
                .iter()
                .find_map(|field| size(&model[field])),
            parameters: model["meta"]["n_params"].as_u64(),
            prompt_price: price("prompt"),
            completion_price: price("completion"),
            is_relayed: name.ends_with("-cloud") || name.ends_with(":cloud"),
            cannot_chat: names_another_kind(name),
        })
    }
}

async fn get(request: RequestBuilder) -> Result<Value, Fault> {
    let exchange = async {
        let mut response = request.send().await.map_err(Fault::unsent)?;
        let body = body_of(&mut response, MAX_BYTES).await;
        if !response.status().is_success() {
            return Err(refusal::of_response(response.status().as_u16(), response.headers(), &body));
        }
        serde_json::from_slice(&body).map_err(|_| Fault::new(Cause::WrongService, ""))
    };
    let silent = || Fault::new(Cause::Unreachable, format!("no answer in {} s", DEADLINE.as_secs()));
    tokio::time::timeout(DEADLINE, exchange).await.unwrap_or_else(|_| Err(silent()))
}

/// A list of models seldom says what each is for, but a model's name does.
fn names_another_kind(name: &str) -> bool {
    const PARTS: [&str; 5] = ["embed", "rerank", "dall-e", "stable-diffusion", "davinci-002"];
    const WORDS: [&str; 17] = [
        "aqa",
        "audio",
        "babbage",
        "bge",
        "e5",
        "flux",
        "image",
        "imagen",
        "minilm",
        "moderation",
        "realtime",
        "sora",
        "speech",
        "transcribe",
        "tts",
        "veo",
        "whisper",
    ];
    let name = name.to_lowercase();
    PARTS.iter().any(|part| name.contains(part))
        || name.split(|c: char| !c.is_alphanumeric()).any(|word| WORDS.contains(&word))
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn size(value: &Value) -> Option<u32> {
    value.as_u64().filter(|size| *size > 0).map(|size| size.try_into().unwrap_or(u32::MAX))
}

/// The count in `8.0B` or `134.52M`.
fn parameters(text: &str) -> Option<u64> {
    let units = [('M', 1e6), ('B', 1e9), ('T', 1e12)];
    let (number, unit) = units.iter().find_map(|(suffix, unit)| Some((text.strip_suffix(*suffix)?, unit)))?;
    Some((number.parse::<f64>().ok()? * unit) as u64).filter(|count| *count > 0)
}
