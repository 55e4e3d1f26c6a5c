//! The running product: its settings and services, and the checks around every action.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use jiff::Timestamp;
use researchx_core::{Error, ErrorCode, Result};
use researchx_engine::{Engine, Services};
use researchx_extract::{Extractor, Worker};
use researchx_library::{Library, Parts};
use researchx_neural::{Download, Models};
use researchx_sources::{Fetcher, Registries, Search};
use researchx_store::{AuditRecord, LOCAL_USER, Layered, Workspace};
use secrecy::SecretString;
use serde_json::Value;
use tokio::sync::broadcast;

use crate::agents::Agents;
use crate::chat::Chat;
use crate::settings::{Folders, Settings};
use crate::{Action, registry};

/// What an [`App`] needs from the process that holds it.
pub struct Options {
    pub environment: BTreeMap<String, String>,
    /// How to start the child process that reads PDFs.
    pub worker: Worker,
    pub on_download: Arc<dyn Fn(Download) + Send + Sync>,
}

/// The environment may hold keys, so it is left out.
impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options").field("worker", &self.worker).finish_non_exhaustive()
    }
}

#[derive(Debug)]
pub struct App {
    pub(crate) options: Arc<Options>,
    pub(crate) folders: Folders,
    pub(crate) settings: Settings,
    pub(crate) secrets: Layered,
    pub(crate) agents: Agents,
    pub(crate) chat: Arc<Chat>,
    pub(crate) services: Services,
    pub(crate) engine: Engine,
    changes: broadcast::Sender<Change>,
}

/// What the services are built on.
struct Base {
    options: Arc<Options>,
    folders: Folders,
    workspace: Workspace,
    secrets: Layered,
}

/// Who performs an action.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Actor {
    pub user: String,
    /// The model that acts for the user, if it is not the user in person.
    pub model: Option<String>,
}

impl Actor {
    /// The person at this machine.
    pub fn local() -> Self {
        Self { user: LOCAL_USER.into(), model: None }
    }
}

/// An action that wrote something has succeeded.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    pub action: &'static str,
    pub input: Value,
}

/// The proof that an action has been authorised, and its way to everything else.
#[derive(Debug, Clone, Copy)]
pub struct Context<'a> {
    pub(crate) app: &'a App,
    pub(crate) actor: &'a Actor,
}

impl App {
    /// Reads the configuration, opens the data folder, and looks up the keys for search and embedding. Nothing is
    /// contacted but the stores of secrets that the configuration names.
    pub async fn open(options: Options) -> Result<Self> {
        Self::open_without_keys(options).await?.with_keys().await
    }

    /// Like [`open`](Self::open), for work that neither searches nor embeds, and so should not wait for a keyring.
    pub async fn open_without_keys(options: Options) -> Result<Self> {
        let folders = Folders::find(&options.environment)?;
        let settings = Settings::load(&folders.config_file(), &options.environment).await?;
        let workspace = Workspace::open(&folders.home).await?;
        let secrets = settings.secrets.open(&folders.home, &options.environment)?;
        Self::assemble(Base { options: Arc::new(options), folders, workspace, secrets }, settings, &BTreeMap::new())
    }

    /// This app, with the keys that its services take when they are built. A model's key is looked up when it is used.
    pub(crate) async fn with_keys(&self) -> Result<Self> {
        let mut keys = BTreeMap::new();
        for name in self.settings.service_key_names() {
            if let Some(key) = self.secrets.get(&name).await? {
                keys.insert(name, key);
            }
        }
        Self::assemble(self.base(), self.settings.clone(), &keys)
    }

    /// Fails if the app could not be opened with `settings`.
    pub(crate) fn try_settings(&self, settings: Settings) -> Result<()> {
        settings.secrets.open(&self.folders.home, &self.options.environment)?;
        Self::assemble(self.base(), settings, &BTreeMap::new()).map(drop)
    }

    fn base(&self) -> Base {
        Base {
            options: Arc::clone(&self.options),
            folders: self.folders.clone(),
            workspace: self.services.workspace.clone(),
            secrets: self.secrets.clone(),
        }
    }

    /// Builds the services, without any I/O.
    fn assemble(base: Base, settings: Settings, keys: &BTreeMap<String, SecretString>) -> Result<Self> {
        let Base { options, folders, workspace, secrets } = base;
        let (fetcher, extractor) = (Fetcher::new(settings.fetch.clone()), Extractor::new(options.worker.clone()));
        let embedded = Models::new(folders.cache.clone(), settings.embedded.clone(), Arc::clone(&options.on_download));
        let library = Library::new(Parts {
            workspace: workspace.clone(),
            index_folder: folders.home.join("index"),
            extractor: extractor.clone(),
            fetcher: fetcher.clone(),
            embedded: embedded.clone(),
            settings: settings.library.clone(),
            api_key: keys.get(settings.library.api_key_env()).cloned(),
        })?;
        let chat = Arc::new(Chat::new(settings.model.clone(), secrets.clone(), workspace.clone()));
        let services = Services {
            search: Search::with_keys(&settings.search, keys)?,
            registries: Registries::new(settings.liveness.clone()),
            chat: chat.clone(),
            memory: researchx_library::memory(&settings.memory, workspace.clone(), embedded.clone()),
            library,
            fetcher,
            extractor,
            embedded,
            workspace,
        };
        Ok(Self {
            engine: Engine::new(services.clone()),
            agents: Agents::new(&settings.agents, &settings.model)?,
            options,
            folders,
            settings,
            secrets,
            chat,
            services,
            changes: broadcast::Sender::new(256),
        })
    }

    /// Authorises `action`, runs it, records it if it writes or reaches out, and tells those who watch for changes.
    pub async fn call<A: Action>(&self, actor: &Actor, action: A) -> Result<A::Output> {
        debug_assert!(registry().iter().any(|known| known.name == A::NAME), "{} is not in the registry", A::NAME);
        let (at, input) =
            (Timestamp::now(), without_passwords(serde_json::to_value(&action).map_err(unrepresentable)?));
        let refusal = self.authorise::<A>(actor).await.err();
        let is_recorded = refusal.is_some() || A::EFFECTS.writes || A::EFFECTS.reaches_out;
        let result = match refusal {
            Some(refusal) => Err(refusal),
            None => action.run(Context { app: self, actor }).await,
        };
        if is_recorded {
            let actor =
                actor.model.as_ref().map_or_else(|| actor.user.clone(), |model| format!("{model} for {}", actor.user));
            let error = result.as_ref().err().map(|error| error.code);
            let recorded = self
                .services
                .workspace
                .record(&AuditRecord { at, actor, action: A::NAME.into(), input: input.clone(), error })
                .await;
            if result.is_ok() {
                recorded?;
            }
        }
        if A::EFFECTS.writes && result.is_ok() {
            // It is no failure that nobody is watching.
            let _ = self.changes.send(Change { action: A::NAME, input });
        }
        result
    }

    /// Like [`call`](Self::call), for a surface that knows actions only by name.
    pub async fn call_json(&self, actor: &Actor, name: &str, input: Value) -> Result<Value> {
        let known = registry().iter().find(|known| known.name == name);
        let descriptor =
            known.ok_or_else(|| Error::not_found(format!("there is no action `{name}`"), "Check its spelling."))?;
        (descriptor.call)(self, actor, input).await
    }

    pub fn changes(&self) -> broadcast::Receiver<Change> {
        self.changes.subscribe()
    }

    async fn authorise<A: Action>(&self, actor: &Actor) -> Result<()> {
        let (name, least) = (A::NAME, A::LEAST_ROLE);
        let (message, hint) = match self.services.workspace.role_of(&actor.user).await? {
            None => return Err(Error::not_found("there is no such workspace", "Ask its owner to add you.")),
            Some(role) if role < least => {
                (format!("{name} needs the role {least}, not {role}"), "Ask the workspace's owner.")
            }
            Some(_) if actor.model.is_some() && (A::EFFECTS.reaches_out || A::EFFECTS.reads_paths) => (
                format!("a model may not call {name}, which reaches outside the workspace"),
                "Ask the person to do it.",
            ),
            Some(_) => return Ok(()),
        };
        Err(Error::new(ErrorCode::Forbidden, message, hint))
    }
}

/// An action's input as it may be recorded.
fn without_passwords(input: Value) -> Value {
    match input {
        Value::Array(values) => values.into_iter().map(without_passwords).collect(),
        Value::Object(fields) => fields.into_iter().map(|(name, value)| (name, without_passwords(value))).collect(),
        Value::String(text) => match url::Url::parse(&text) {
            Ok(mut url) if !url.username().is_empty() || url.password().is_some() => {
                let _ = (url.set_password(None), url.set_username(""));
                String::from(url).into()
            }
            _ => text.into(),
        },
        other => other,
    }
}

fn unrepresentable(cause: serde_json::Error) -> Error {
    Error::invalid(format!("the input cannot be stored: {cause}"), "Rename any file whose name is not valid Unicode.")
}
