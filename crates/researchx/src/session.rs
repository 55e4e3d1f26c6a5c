//! One invocation's hold on the product: the app, the person at this machine, and where to print.

use std::sync::Arc;

use researchx_app::{Action, Actor, App, Options, Worker};
use researchx_core::{Error, Result};

use crate::output::Output;
use crate::progress::Screen;

pub(crate) struct Session {
    app: App,
    pub(crate) output: Output,
    pub(crate) screen: Arc<Screen>,
}

impl Session {
    pub(crate) async fn open(output: Output) -> Result<Self> {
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
        Ok(Self { app: App::open(options).await?, output, screen })
    }

    pub(crate) async fn call<A: Action>(&self, action: A) -> Result<A::Output> {
        self.app.call(&Actor::local(), action).await
    }
}
