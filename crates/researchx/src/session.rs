//! One invocation's hold on the product: the app, the person at this machine, and where to print.

use std::sync::Arc;

use researchx_app::{Action, Actor, App, Options, Worker};
use researchx_core::{Error, Result};

use crate::cli::{Command, Runs};
use crate::output::Output;
use crate::progress::Screen;

pub(crate) struct Session {
    app: App,
    pub(crate) output: Output,
    pub(crate) screen: Arc<Screen>,
}

impl Session {
    /// Keys are looked up, which may ask a keyring or a vault, only if `command` may search or embed.
    pub(crate) async fn open(output: Output, command: &Command) -> Result<Self> {
        use Command::{Check, Export, Extract, Memory, Methods, Setup, Snapshot};
        use Runs::{Delete, Events, List, Pause, Show};
        let stays_in = match command {
            Command::Runs(runs) => {
                matches!(runs, List { .. } | Show { .. } | Events { .. } | Pause { .. } | Delete { .. })
            }
            other => matches!(
                other,
                Check { .. }
                    | Export { .. }
                    | Extract { .. }
                    | Memory { .. }
                    | Methods { .. }
                    | Setup { .. }
                    | Snapshot { .. }
            ),
        };
        if stays_in { Self::open_without_keys(output).await } else { Self::with(output, App::open).await }
    }

    pub(crate) async fn open_without_keys(output: Output) -> Result<Self> {
        Self::with(output, App::open_without_keys).await
    }

    async fn with(output: Output, open: impl AsyncFnOnce(Options) -> Result<App>) -> Result<Self> {
        let screen = Arc::new(Screen::default());
        let downloads = Arc::clone(&screen);
        let variables =
            std::env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        let options = Options {
            environment: variables.collect(),
            worker: Worker {
                program: std::env::current_exe().map_err(Error::internal)?,
                args: vec![crate::cli::READ_PDF.into()],
            },
            on_download: Arc::new(move |download| downloads.download(&download)),
        };
        Ok(Self { app: open(options).await?, output, screen })
    }

    pub(crate) async fn call<A: Action>(&self, action: A) -> Result<A::Output> {
        self.app.call(&Actor::local(), action).await
    }
}
