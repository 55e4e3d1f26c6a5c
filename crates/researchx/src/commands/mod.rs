//! What each command does: one action or a few, then their output.

mod checks;
mod execute;
mod files;
pub(crate) mod library;
pub(crate) mod memory;
mod methods;
mod runs;
pub(crate) mod screen;
pub(crate) mod setup;

use researchx_app::actions::{CreateRun, GetSnapshot};
use researchx_core::{Error, Result};

use crate::cli::{Ask, Command, Methods};
use crate::output::{Exit, print};
use crate::session::Session;

pub(crate) async fn dispatch(session: &Session, command: Command) -> Result<Exit> {
    match command {
        Command::Ask(arguments) => ask(session, arguments).await,
        Command::Runs(command) => runs::dispatch(session, command).await,
        Command::Export(arguments) => files::export(session, arguments).await,
        Command::Verify { target } => checks::verify(session, target).await,
        Command::Audit(arguments) => checks::audit(session, arguments).await,
        Command::Check(arguments) => checks::check(session, arguments).await,
        Command::Screen(arguments) => screen::screen(session, arguments).await,
        Command::Snapshot { sha256 } => print(session.call(GetSnapshot { sha256 }).await?.as_bytes()),
        Command::Extract { files } => files::extract(session, files).await,
        Command::Methods(Methods::List) => methods::list(session).await,
        Command::Library(command) => library::dispatch(session, command).await,
        Command::Memory(command) => memory::dispatch(session, command).await,
        Command::Setup(command) => setup::dispatch(session, command).await,
        Command::ReadPdf => Err(Error::internal("the PDF reader runs without a session")),
    }
}

async fn ask(session: &Session, Ask { question, method, dials, docs, model, yes }: Ask) -> Result<Exit> {
    let approve = yes || !crate::approval::is_possible();
    let run = session
        .call(CreateRun { question, method, dials: dials.into_iter().collect(), documents: docs, model, approve })
        .await?;
    execute::report(session, &execute::to_end(session, &run.id).await?)
}
