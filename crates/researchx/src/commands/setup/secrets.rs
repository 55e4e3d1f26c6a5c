//! `researchx secrets`. A key is never an argument, which other users and the shell's history could see.

use std::io::{IsTerminal, Read};

use clap::{Args, Subcommand};
use console::Term;
use researchx_app::actions::setup::{DeleteSecret, ListSecrets, SecretState, SetSecret, Store};
use researchx_core::{Error, Result};

use crate::cli::{Seen, named};
use crate::output::Exit;
use crate::output::headed;
use crate::session::Session;

/// More than any key, so that the action's own limit is what refuses a longer input.
const MOST_INPUT_BYTES: u64 = 64 << 10;

#[derive(Debug, Subcommand)]
pub(crate) enum Secrets {
    /// List the keys that can be used, and where each is found
    List,
    /// Store a key. It is asked for, or read from standard input
    Set {
        #[command(flatten)]
        secret: Secret,
        /// Caught here, since the parser would repeat it in its complaint
        #[arg(hide = true)]
        stray: Vec<String>,
    },
    /// Remove a stored key
    Delete(Secret),
}

#[derive(Debug, Args)]
pub(crate) struct Secret {
    /// Such as OPENAI_API_KEY
    name: String,
    /// Where it is kept [default: keyring if secrets.keyring is on, else file]
    #[arg(long, value_parser = named(Store::ALL, Store::as_str))]
    store: Option<Store>,
    #[command(flatten)]
    seen: Seen,
}

pub(super) async fn dispatch(session: &Session, command: Secrets) -> Result<Exit> {
    let row = |state: &SecretState| [state.name.clone(), state.found_in.clone().unwrap_or_else(|| "(not set)".into())];
    let state = match command {
        Secrets::List => {
            let list = session.call(ListSecrets {}).await?;
            return session.output.show(&list, || headed(["SECRET", "FOUND IN"], list.secrets.iter().map(row)));
        }
        Secrets::Set { secret: Secret { name, store, seen }, stray } => {
            if !stray.is_empty() || name.contains('=') {
                let hint = "Give the name alone. The key is then asked for, or read from standard input.";
                return Err(Error::invalid(
                    "a key on the command line could be seen by others, and was not stored",
                    hint,
                ));
            }
            session.edit(seen, SetSecret { name, value: read("Key")?.into(), store }).await?
        }
        Secrets::Delete(Secret { name, store, seen }) => session.edit(seen, DeleteSecret { name, store }).await?,
    };
    session.output.show(&state, || headed(["SECRET", "FOUND IN"], [row(&state)]))
}

/// From the terminal without echo, or else all of standard input.
pub(crate) fn read(prompt: &str) -> Result<String> {
    let mut text = String::new();
    let read = if std::io::stdin().is_terminal() {
        let terminal = Term::stderr();
        terminal.write_str(&format!("{prompt} (not shown): ")).and_then(|()| terminal.read_secure_line())
    } else {
        std::io::stdin().take(MOST_INPUT_BYTES).read_to_string(&mut text).map(|_| text)
    };
    read.map_err(|cause| Error::io("read", "standard input".as_ref(), &cause))
}
