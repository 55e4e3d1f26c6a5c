//! Where the data lives and what the configuration says: the environment first, then `config.toml`, then defaults.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use researchx_core::{Error, ErrorCode, Result};
use researchx_engine::{Agent, Cast, Prices, read_file};
use researchx_library::{LibrarySettings, MemorySettings};
use researchx_neural::HubSettings;
use researchx_sources::{FetchSettings, LivenessSettings, SearchSettings};
use serde::{Deserialize, Serialize, Serializer};
use toml::{Table, Value};

const NO_MODEL: &str = "none";
const MOST_CONFIG_BYTES: u64 = 1 << 20;

#[derive(Debug)]
pub(crate) struct Folders {
    pub(crate) home: PathBuf,
    pub(crate) cache: PathBuf,
}

impl Folders {
    pub(crate) fn find(environment: &BTreeMap<String, String>) -> Result<Self> {
        let platform = directories::ProjectDirs::from("", "", "researchx");
        let folder = |variable: &str, default: Option<&Path>| {
            let named = environment.get(variable).filter(|path| !path.is_empty()).map(PathBuf::from);
            let hint = format!("Set {variable} to a folder that ResearchX may write to.");
            named.or(default.map(PathBuf::from)).ok_or_else(|| Error::invalid("this account has no home folder", hint))
        };
        Ok(Self {
            home: folder("RESEARCHX_HOME", platform.as_ref().map(directories::ProjectDirs::data_dir))?,
            cache: folder("RESEARCHX_CACHE", platform.as_ref().map(directories::ProjectDirs::cache_dir))?,
        })
    }

    pub(crate) fn config_file(&self) -> PathBuf {
        self.home.join("config.toml")
    }
}

/// Its serialised form is for showing, and leaves out any credentials in URLs.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    pub(crate) model: ModelSettings,
    pub(crate) search: SearchSettings,
    pub(crate) fetch: FetchSettings,
    pub(crate) liveness: LivenessSettings,
    pub(crate) embedded: HubSettings,
    pub(crate) library: LibrarySettings,
    pub(crate) memory: MemorySettings,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ModelSettings {
    #[serde(serialize_with = "serialize_url")]
    pub(crate) base_url: Option<String>,
    name: Option<String>,
    planner: Option<String>,
    writer: Option<String>,
    judge: Option<String>,
    context_tokens: u32,
    pub(crate) timeout_seconds: u64,
    pub(crate) concurrency: usize,
    /// The environment variable that holds the key.
    pub(crate) api_key_env: String,
    /// For a million tokens.
    prompt_price: f64,
    completion_price: f64,
}

impl Default for ModelSettings {
    fn default() -> Self {
        Self {
            base_url: None,
            name: None,
            planner: None,
            writer: None,
            judge: None,
            context_tokens: 8_192,
            timeout_seconds: 180,
            concurrency: 8,
            api_key_env: "RESEARCHX_API_KEY".into(),
            prompt_price: 0.0,
            completion_price: 0.0,
        }
    }
}

impl Settings {
    pub(crate) async fn load(file: &Path, environment: &BTreeMap<String, String>) -> Result<Self> {
        let text = match read_file(file, MOST_CONFIG_BYTES).await {
            Ok(bytes) if bytes.is_empty() => String::new(),
            Ok(bytes) => {
                researchx_extract::decode_text(&bytes).map_err(|error| mistake(file.display(), &error.message))?
            }
            Err(error) if error.code == ErrorCode::NotFound => String::new(),
            Err(error) => return Err(error),
        };
        // The parser's own message quotes the line, which may hold a key, so only its number is given.
        let located = |error: toml::de::Error| {
            let line =
                error.span().map_or(1, |span| text[..text.floor_char_boundary(span.start)].matches('\n').count() + 1);
            mistake(format!("{}, line {line}", file.display()), error.message())
        };
        let mut settings: Self = toml::from_str(&text).map_err(located)?;
        let mut table: Table = toml::from_str(&text).map_err(located)?;
        let hub =
            environment.get_key_value("HF_ENDPOINT").map(|(variable, value)| (variable, "embedded__endpoint", value));
        let own = environment
            .iter()
            .filter_map(|(variable, value)| Some((variable, variable.strip_prefix("RESEARCHX_")?, value)));
        for (variable, key, value) in
            hub.into_iter().chain(own).filter(|(_, key, value)| key.contains("__") && !value.is_empty())
        {
            set(&mut table, &key.to_lowercase(), value);
            settings = table.clone().try_into().map_err(|error: toml::de::Error| mistake(variable, error.message()))?;
        }
        settings.model.validate()?;
        Ok(settings)
    }
}

/// Sets `search__searxng__url` or the like. A value that is not TOML is a string.
fn set(table: &mut Table, key: &str, value: &str) {
    match key.split_once("__") {
        Some((name, rest)) => {
            let mut inner = table.get(name).and_then(Value::as_table).cloned().unwrap_or_default();
            set(&mut inner, rest, value);
            table.insert(name.into(), inner.into());
        }
        None => drop(table.insert(key.into(), value.parse().unwrap_or_else(|_| Value::from(value)))),
    }
}

fn mistake(place: impl std::fmt::Display, problem: &str) -> Error {
    let hint = if problem.starts_with("unknown field `api_key`") {
        "Keys never go in the configuration. Remove it, and put it in the environment variable RESEARCHX_API_KEY."
    } else {
        "Correct the setting. docs/configuration.md lists them all."
    };
    Error::invalid(format!("{place}: {}", problem.trim_end()), hint)
}

impl ModelSettings {
    fn validate(&self) -> Result<()> {
        let is_variable =
            self.api_key_env.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_');
        let rules = [
            (self.context_tokens >= 2_048, "model.context_tokens", "must be at least 2048"),
            ((1..=86_400).contains(&self.timeout_seconds), "model.timeout_seconds", "must be from 1 to 86400"),
            ((1..=256).contains(&self.concurrency), "model.concurrency", "must be from 1 to 256"),
            ((0.0..1e6).contains(&self.prompt_price), "model.prompt_price", "must be from 0 to a million"),
            ((0.0..1e6).contains(&self.completion_price), "model.completion_price", "must be from 0 to a million"),
            (is_variable, "model.api_key_env", "must be the name of an environment variable in capitals, not a key"),
        ];
        rules.iter().find(|(holds, ..)| !holds).map_or(Ok(()), |(_, key, rule)| Err(mistake(key, rule)))
    }

    /// The model for each role. `chosen` takes the place of all that are configured.
    pub(crate) fn cast(&self, chosen: Option<&str>) -> Result<Cast> {
        let roles = [&self.planner, &self.writer, &self.judge];
        if chosen.is_none() && self.base_url.is_some() && self.name.is_none() && roles.iter().all(|role| role.is_none())
        {
            let hint = "Set `model.name` to a model of that server, or to \"none\" to run without one.";
            return Err(Error::invalid("`model.base_url` is set, but no model is named", hint));
        }
        let [planner, writer, judge] = roles.map(|role| {
            let name = chosen.or(role.as_deref()).or(self.name.as_deref());
            name.filter(|name| !name.is_empty() && !name.eq_ignore_ascii_case(NO_MODEL)).map(|name| Agent {
                server: "default".into(),
                model: name.into(),
                prompt: None,
                reasoning_effort: None,
                context_tokens: self.context_tokens,
                prices: Prices { prompt: self.prompt_price, completion: self.completion_price },
            })
        });
        Ok(Cast { planner, writer, judge, warnings: Vec::new() })
    }

    pub(crate) fn base_url_for(&self, name: &str) -> Result<&str> {
        self.base_url.as_deref().ok_or_else(|| {
            let hint =
                "Set `model.base_url` to an OpenAI-compatible endpoint, such as http://127.0.0.1:11434/v1 for Ollama.";
            Error::new(ErrorCode::FeatureDisabled, format!("no server is configured for the model `{name}`"), hint)
        })
    }
}

/// `url` without the parts that may hold a secret.
pub(crate) fn public_url(url: &str) -> String {
    url.parse::<researchx_sources::Endpoint>()
        .map_or_else(|_| "(not a valid URL)".into(), |endpoint| endpoint.to_string())
}

fn serialize_url<S: Serializer>(url: &Option<String>, serializer: S) -> Result<S::Ok, S::Error> {
    url.as_deref().map(public_url).serialize(serializer)
}
