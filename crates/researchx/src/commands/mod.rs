//! What each command does: one action or a few, then their output.

mod chat;
mod checks;
mod compare;
mod diff;
mod execute;
mod files;
mod items;
mod knowledge;
pub(crate) mod library;
pub(crate) mod memory;
mod methods;
mod notes;
pub(crate) mod pool;
pub(crate) mod reviews;
pub(crate) mod runs;
pub(crate) mod screen;
mod search;
pub(crate) mod serving;
pub(crate) mod setup;
pub(crate) mod shares;
pub(crate) mod tasks;
pub(crate) mod team;
pub(crate) mod trash;
pub(crate) mod upkeep;
mod uploads;
mod watching;
pub(crate) mod workbench;

use researchx_app::FileRef;
use researchx_app::actions::{CreateRun, GetSnapshot};
use researchx_core::{Error, Result, RunOptions};

use crate::cli::{Ask, Command};
use crate::output::{Exit, print};
use crate::session::Session;

pub(crate) async fn dispatch(session: &Session, command: Command) -> Result<Exit> {
    match command {
        Command::Ask(arguments) => ask(session, *arguments).await,
        Command::Runs(command) => runs::dispatch(session, command).await,
        Command::Diff { before, after } => diff::diff(session, before, after).await,
        Command::Export(arguments) => files::export(session, arguments).await,
        Command::Shares(command) => Box::pin(shares::dispatch(session, command)).await,
        Command::Verify { target, strict, look_up } => checks::verify(session, target, strict, look_up).await,
        Command::Audit(arguments) => checks::audit(session, arguments).await,
        Command::Check(arguments) => checks::check(session, arguments).await,
        Command::Pool(arguments) => pool::pool(session, arguments).await,
        Command::Reviews(command) => Box::pin(reviews::dispatch(session, command)).await,
        Command::Screen(arguments) => screen::screen(session, arguments).await,
        Command::Snapshot { sha256 } => print(session.call(GetSnapshot { sha256 }).await?.as_bytes()),
        Command::Extract { files } => files::extract(session, files).await,
        Command::Methods(command) => methods::dispatch(session, command).await,
        Command::Library(command) => library::dispatch(session, command).await,
        Command::Memory(command) => memory::dispatch(session, command).await,
        Command::Search { query, limit } => search::search(session, query, limit).await,
        Command::Tasks(command) => tasks::dispatch(session, command).await,
        Command::Workbench(command) => Box::pin(workbench::dispatch(session, command)).await,
        Command::Serving(command) => serving::dispatch(session, command).await,
        Command::Team(command) => team::dispatch(session, command).await,
        Command::Upkeep(command) => upkeep::dispatch(session, command).await,
        Command::Setup(command) => setup::dispatch(session, command).await,
        Command::ReadPdf => Err(Error::internal("the PDF reader runs without a session")),
    }
}

async fn ask(session: &Session, ask: Ask) -> Result<Exit> {
    let Ask { language, search_language, allow_domains, deny_domains, providers, start, .. } = ask;
    let wants_advice = ask.method.is_none() && !ask.each && !session.output.json;
    let create = CreateRun {
        question: ask.question,
        method: ask.method,
        dials: ask.dials.into_iter().collect(),
        documents: ask.docs.into_iter().map(FileRef::from).collect(),
        collections: ask.collections,
        each: ask.each,
        plan: ask.plan.as_deref().map(crate::plan_file::read).transpose()?,
        words: ask.words,
        records: ask.records.into_iter().map(FileRef::from).collect(),
        criteria: ask.criteria,
        decisions: ask.decisions.map(FileRef::from),
        options: RunOptions {
            language,
            search_language,
            allow_domains,
            deny_domains,
            providers,
            whole_searches: ask.whole,
        },
        approve: start.yes || !crate::approval::is_possible(),
        model: start.model,
        topic: ask.topic,
        tags: ask.tags,
        idempotency_key: ask.idempotency_key,
    };
    let run = session.start(create, start.pace).await?;
    if wants_advice {
        methods::suggest(session, &run.question).await?;
    }
    execute::finish(session, run, start.yes, start.pace).await
}
