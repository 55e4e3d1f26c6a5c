//! `researchx serve`, `worker`, `mcp`, `openapi` and `call`: the product for programs.

use std::net::IpAddr;
use std::sync::Arc;

use clap::Subcommand;
use researchx_app::{Actor, Via};
use researchx_core::{Error, Result};
use researchx_server::{Listen, Server, Toolset};
use serde_json::json;

use crate::output::{Exit, note, print};
use crate::session::Session;

#[derive(Debug, Subcommand)]
pub(crate) enum Serving {
    /// Serve the studio, the HTTP API and MCP, and execute queued runs
    Serve {
        /// Listen on this address. Any but loopback needs accounts [default: 127.0.0.1]
        #[arg(long, value_name = "ADDRESS", value_parser = address)]
        host: Option<IpAddr>,
        /// Listen on this port, or with 0 on a free one [default: 7878]
        #[arg(long, value_name = "N")]
        port: Option<u16>,
        /// Require a login even on loopback
        #[arg(long)]
        accounts: bool,
        /// Open the studio in your browser
        #[arg(long)]
        open: bool,
    },
    /// Execute the runs of a cluster, as Temporal hands them out
    Worker,
    /// Serve MCP on standard input and output
    Mcp {
        /// Offer these tools besides the usual ones, or `all`
        #[arg(long, value_name = "NAMES")]
        tools: Option<Toolset>,
    },
    /// Print the OpenAPI document of the HTTP API
    Openapi,
    /// Perform any action of the API by its operation id, and print its JSON
    Call {
        /// Such as keys.list
        action: String,
        /// Its input, as a JSON object
        #[arg(default_value = "{}")]
        input: String,
    },
}

pub(super) async fn dispatch(session: &Session, command: Serving) -> Result<Exit> {
    match command {
        Serving::Serve { host, port, accounts, open } => serve(session, Listen { host, port, accounts }, open).await,
        Serving::Worker => work(session).await,
        Serving::Mcp { tools } => {
            let mut actor = Actor::local(Via::Mcp);
            actor.workspace.clone_from(&session.actor.workspace);
            researchx_server::serve_stdio(Arc::clone(&session.app), actor, tools.unwrap_or_default(), note).await?;
            Ok(Exit::Success)
        }
        Serving::Openapi => openapi(),
        Serving::Call { action, input } => {
            let input = serde_json::from_str(&input).map_err(|cause| {
                Error::invalid(format!("the input is not JSON: {cause}"), "Put an object in single quotes.")
                    .caused_by(cause)
            })?;
            let output = session.app.call_json(&session.actor, &action, input).await?.value;
            session.output.show(&output, || format!("{output:#}\n"))
        }
    }
}

/// It needs no session, so it works whatever state the data folder is in.
pub(crate) fn openapi() -> Result<Exit> {
    print(format!("{:#}\n", researchx_server::openapi()).as_bytes())
}

async fn serve(session: &Session, listen: Listen, open: bool) -> Result<Exit> {
    let mut signals = Signals::listen().map_err(Error::internal)?;
    let server = Server::bind(Arc::clone(&session.app), listen).await?;
    let (url, accounts) = (server.url(), server.needs_login());
    session.output.show(&json!({ "url": url, "accounts": accounts }), || format!("ResearchX is at {url}\n"))?;
    note(if accounts {
        "A login or a token is needed."
    } else {
        "Only this machine can reach it, so there is no login."
    });
    if open && let Err(cause) = open::that_detached(&url) {
        note(format!("No browser could be opened ({cause}). Go to that address yourself."));
    }
    server.run(async || signals.next().await, note).await.map(|()| Exit::Success)
}

/// The first request to stop lets the runs under way go on for a while, and the second cuts them off.
async fn work(session: &Session) -> Result<Exit> {
    let mut signals = Signals::listen().map_err(Error::internal)?;
    let (stop, stopped) = tokio::sync::oneshot::channel();
    let insisting = async {
        signals.next().await;
        let _ = stop.send(());
        signals.next().await;
    };
    tokio::select! {
        ended = Arc::clone(&session.app).work_for_cluster(stopped, note) => ended?,
        () = insisting => {}
    }
    Ok(Exit::Success)
}

/// Requests to stop: Ctrl-C, and SIGTERM where there is such a thing.
#[cfg(unix)]
struct Signals([tokio::signal::unix::Signal; 2]);

#[cfg(unix)]
impl Signals {
    fn listen() -> std::io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self([signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]))
    }

    async fn next(&mut self) {
        let [interrupt, terminate] = &mut self.0;
        tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
    }
}

#[cfg(windows)]
struct Signals(tokio::signal::windows::CtrlC);

#[cfg(windows)]
impl Signals {
    fn listen() -> std::io::Result<Self> {
        tokio::signal::windows::ctrl_c().map(Self)
    }

    async fn next(&mut self) {
        self.0.recv().await;
    }
}

fn address(text: &str) -> Result<IpAddr, &'static str> {
    let text = if text == "localhost" { "127.0.0.1" } else { text.trim_matches(['[', ']']) };
    text.parse().map_err(|_| "give an IP address, such as 0.0.0.0 for all of this machine's")
}
