//! What each command does: one action or a few, then their output.

mod checks;
mod execute;
mod files;
mod runs;
mod setup;

use researchx_app::actions::{CreateRun, GetSnapshot, ListModels, PullModels};
use researchx_core::{Error, Result};

use crate::cli::{Ask, Command, Config, Methods, Models};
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
        Command::Snapshot { sha256 } => print(session.call(GetSnapshot { sha256 }).await?.as_bytes()),
        Command::Extract { files } => files::extract(session, files).await,
        Command::Methods(Methods::List) => setup::methods(session).await,
        Command::Models(Models::List) => setup::models(session, &session.call(ListModels {}).await?),
        Command::Models(Models::Pull) => setup::models(session, &session.call(PullModels {}).await?),
        Command::Config(Config::Show) => setup::config(session).await,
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
