//! One invocation's hold on the product: the app, the person at this machine, and where to print.

use std::sync::Arc;

use researchx_app::actions::Gone;
use researchx_app::{Action, Actor, App, Options, Via, Worker};
use researchx_core::{Cursor, Error, Paging, Result};

use crate::cli::{Command, Pace, Seen};
use crate::commands::runs::Runs;
use crate::commands::trash::aftermath;
use crate::output::{Exit, Output};
use crate::progress::Screen;

pub(crate) struct Session {
    pub(crate) app: Arc<App>,
    pub(crate) actor: Actor,
    pub(crate) output: Output,
    pub(crate) screen: Arc<Screen>,
}

impl Session {
    pub(crate) async fn open(output: Output, workspace: Option<String>, command: &Command) -> Result<Self> {
        let screen = Arc::new(Screen::default());
        let (downloads, waits) = (Arc::clone(&screen), Arc::clone(&screen));
        researchx_app::report_model_waits(move |message| waits.say(message));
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
        let app = if may_search(command) { App::open(options).await } else { App::open_without_keys(options).await };
        let mut actor = Actor::local(Via::Cli);
        actor.workspace = workspace.filter(|name| !name.is_empty());
        Ok(Self { app: Arc::new(app?), actor, output, screen })
    }

    pub(crate) async fn call<A: Action>(&self, action: A) -> Result<A::Output> {
        self.app.call(&self.actor, action).await
    }

    /// Calls an action that checks revisions, with the one that the user gave, if any.
    pub(crate) async fn edit<A: Action>(&self, seen: Seen, action: A) -> Result<A::Output> {
        self.app.call_at(&self.actor, seen.revision, action).await
    }

    pub(crate) fn within(&self, workspace: &str) -> Self {
        Self {
            app: Arc::clone(&self.app),
            actor: self.actor.within(workspace),
            output: self.output,
            screen: Arc::clone(&self.screen),
        }
    }

    pub(crate) async fn delete(&self, action: impl Action<Output = Gone>) -> Result<Exit> {
        let gone = self.call(action).await?;
        let aftermath = gone.trashed.as_ref().map(aftermath).unwrap_or_default();
        self.output.show(&gone, || format!("Deleted {}. {aftermath}", gone.deleted).trim_end().to_owned() + "\n")
    }

    /// Calls an action that sets a run going, here or in the server's queue.
    pub(crate) async fn start<A: Action>(&self, action: A, pace: Pace) -> Result<A::Output> {
        let mut actor = self.actor.clone();
        actor.detaches = pace.detach;
        self.app.call(&actor, action).await
    }
}

/// Only a command that may search or embed has keys looked up, which may ask a keyring or a vault.
fn may_search(command: &Command) -> bool {
    use Command::{Check, Export, Extract, Memory, Methods, Setup, Shares, Snapshot, Tasks, Team, Upkeep};
    use Runs::{
        Archive, Comment, Delete, Edit, Events, Exports, List, Note, Pause, Show, Stats, Tick, Unarchive, Versions,
    };
    !matches!(
        command,
        Command::Runs(
            List(_)
                | Stats
                | Show { .. }
                | Events { .. }
                | Exports(_)
                | Pause(_)
                | Delete(_)
                | Edit { .. }
                | Note { .. }
                | Tick { .. }
                | Comment { .. }
                | Versions(_)
                | Archive(_)
                | Unarchive(_)
        ) | Check(_)
            | Export(_)
            | Extract { .. }
            | Memory(_)
            | Methods(_)
            | Shares(_)
            | Snapshot { .. }
            | Tasks(_)
            | Team(_)
            | Upkeep(_)
    ) && !matches!(command, Setup(setup) if !setup.needs_keys())
}

/// The first `limit` items of a list, or all of them, from as many pages as that takes.
pub(crate) async fn pages<T>(
    limit: Option<u32>,
    page: impl AsyncFn(Option<u32>, Option<Cursor>) -> Result<(Vec<T>, Option<Cursor>)>,
) -> Result<Vec<T>> {
    let (mut items, mut left, mut cursor) = (Vec::new(), limit.unwrap_or(u32::MAX), None);
    while left > 0 {
        let (more, next) = page(Some(left.min(Paging::MOST)), cursor).await?;
        left = if next.is_some() { left.saturating_sub(Paging::MOST) } else { 0 };
        items.extend(more);
        cursor = next;
    }
    Ok(items)
}
