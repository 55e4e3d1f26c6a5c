//! The list of all actions, and opening an app that has them. The layers below get the list from here as a value.

use std::sync::LazyLock;

use researchx_core::Result;
use tokio::sync::broadcast;

use crate::actions::conversation::toolbox::SUBAGENT;
use crate::runtime::Runtimes;
use crate::settings::Folders;
use crate::{App, Descriptor, Options};

/// The names that an agent's list of tools may have, besides those of outside tools.
static TOOLS: LazyLock<Vec<&str>> =
    LazyLock::new(|| registry().iter().map(|action| action.name).chain([SUBAGENT]).collect());

pub fn registry() -> &'static [Descriptor] {
    static ALL: LazyLock<Vec<Descriptor>> = LazyLock::new(crate::actions::descriptors);
    &ALL
}

impl App {
    /// Reads the configuration, opens the data folder, and looks up the keys for search and embedding. Nothing is
    /// contacted but the stores of secrets that the configuration names.
    pub async fn open(options: Options) -> Result<Self> {
        Self::new(options, true).await
    }

    /// Like [`open`](Self::open), for work that neither searches nor embeds, and so should not wait for a keyring.
    pub async fn open_without_keys(options: Options) -> Result<Self> {
        Self::new(options, false).await
    }

    async fn new(options: Options, wants_keys: bool) -> Result<Self> {
        let folders = Folders::find(&options.environment)?;
        let runtimes = Runtimes::open(options, folders, &TOOLS, wants_keys).await?;
        runtimes.main().await.make_data_private();
        let database = runtimes.main().await.services.workspace.database();
        let (metrics, throttle, clock, open_reviews) = Default::default();
        Ok(Self {
            actions: registry(),
            database,
            runtimes,
            metrics,
            throttle,
            clock,
            open_reviews,
            changes: broadcast::Sender::new(256),
        })
    }
}
