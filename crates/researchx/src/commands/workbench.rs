//! The commands of chat, of a workspace's contents, and of keeping watch.

use clap::Subcommand;
use researchx_core::Result;

use super::chat::keeping;
use super::{chat, compare, items, knowledge, notes, watching};
use crate::output::Exit;
use crate::session::Session;

#[derive(Debug, Subcommand)]
pub(crate) enum Workbench {
    /// Talk with your library and your runs, with checked quotes
    Chat(chat::Chat),
    /// List and keep chats, and make workspaces of them
    #[command(subcommand)]
    Chats(keeping::Chats),
    /// Say what models may do in a chat, and try outside MCP servers
    #[command(subcommand)]
    Tools(keeping::Tools),
    /// Research a question in two ways, and show how the reports differ
    Compare(compare::Compare),
    /// Print a web page's main text, and keep nothing unless asked
    Read(items::Read),
    /// Curate the documents and runs of the workspace
    #[command(subcommand)]
    Items(items::Items),
    /// Show your workspaces with their collections and items
    Tree,
    /// Write, merge and publish notes
    #[command(subcommand)]
    Notes(notes::Notes),
    /// Keep the workspace's milestones, checklists and outputs
    #[command(subcommand)]
    Plan(notes::Plan),
    /// Browse the workspace's entities and checked claims
    #[command(subcommand)]
    Knowledge(knowledge::Knowledge),
    /// Ask a question again at set times
    #[command(subcommand)]
    Schedules(watching::Schedules),
    /// Keep watch for new documents, new results, changed sources, retractions and new knowledge
    #[command(subcommand)]
    Watches(watching::Watches),
    /// Review what watches have found
    #[command(subcommand)]
    Inbox(watching::Inbox),
}

pub(super) async fn dispatch(session: &Session, command: Workbench) -> Result<Exit> {
    match command {
        Workbench::Chat(arguments) => chat::chat(session, arguments).await,
        Workbench::Chats(command) => keeping::chats(session, command).await,
        Workbench::Tools(command) => keeping::tools(session, command).await,
        Workbench::Compare(arguments) => compare::compare(session, arguments).await,
        Workbench::Read(arguments) => items::read(session, arguments).await,
        Workbench::Items(command) => items::items(session, command).await,
        Workbench::Tree => items::tree(session).await,
        Workbench::Notes(command) => notes::notes(session, command).await,
        Workbench::Plan(command) => notes::plan(session, command).await,
        Workbench::Knowledge(command) => knowledge::dispatch(session, command).await,
        Workbench::Schedules(command) => watching::schedules(session, command).await,
        Workbench::Watches(command) => watching::watches(session, command).await,
        Workbench::Inbox(command) => watching::inbox(session, command).await,
    }
}
