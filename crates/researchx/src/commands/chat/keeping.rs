//! `researchx chats ...` and `researchx tools ...`

use clap::{Args, Subcommand};
use researchx_app::actions::chats::{DecideCard, Decision, DeleteChat, GetChat, ListChats, PromoteChat, UpdateChat};
use researchx_app::actions::outside::{BrowseOutsideTools, CallOutsideTool};
use researchx_app::actions::tools::{GrantRule, ListTools, SetGrants};
use researchx_core::text::{one_line, shortened};
use researchx_core::{Error, Result};
use serde_json::json;

use super::{promote, settle, showing};
use crate::cli::Seen;
use crate::commands::items::Targets;
use crate::output::{Exit, headed, note};
use crate::session::{Session, pages};

#[derive(Debug, Subcommand)]
pub(crate) enum Chats {
    /// List the chats, newest first
    List,
    /// Show a chat with its sources
    Show { id: String },
    /// Rename a chat
    Rename {
        id: String,
        title: String,
        #[command(flatten)]
        seen: Seen,
    },
    /// Take pins off a chat
    Unpin {
        id: String,
        #[command(flatten)]
        pins: Targets,
    },
    /// Make a workspace of a chat
    Save {
        id: String,
        name: String,
        /// Also make an alias of the whole library
        #[arg(long)]
        with_library: bool,
    },
    /// Let the model send out what it proposed
    Approve(CardId),
    /// Turn down what the model proposed
    Decline(CardId),
    /// Undo what the model did
    Undo {
        #[command(flatten)]
        card: CardId,
        /// Undo it even if the thing has changed since
        #[arg(long)]
        force: bool,
    },
    /// Delete a chat
    Delete { id: String },
}

#[derive(Debug, Args)]
pub(crate) struct CardId {
    chat: String,
    turn: String,
    /// Such as k1
    card: String,
}

pub(crate) async fn chats(session: &Session, command: Chats) -> Result<Exit> {
    let chat = match command {
        Chats::List => {
            let page = async |limit, cursor| {
                session.call(ListChats { limit, cursor }).await.map(|list| (list.chats, list.next))
            };
            let chats = pages(None, page).await?;
            let rows = chats
                .iter()
                .map(|chat| [chat.id.clone(), chat.updated_at.strftime("%F").to_string(), chat.title.clone()]);
            return session.output.show(&json!({ "chats": chats }), || headed(["ID", "LAST", "TITLE"], rows));
        }
        Chats::Show { id } => session.call(GetChat { chat: id }).await?,
        Chats::Rename { id, title, seen } => {
            session.edit(seen, UpdateChat { chat: id, title: Some(title), ..UpdateChat::default() }).await?
        }
        Chats::Unpin { id, pins } => {
            session.call(UpdateChat { chat: id, unpin: pins.list()?, ..UpdateChat::default() }).await?
        }
        Chats::Save { id, name, with_library } => {
            return promote(session, PromoteChat { chat: id, name, with_library, open: Vec::new() })
                .await
                .map(|_| Exit::Success);
        }
        Chats::Approve(card) => return decide(session, card, Decision::Approve, false).await,
        Chats::Decline(card) => return decide(session, card, Decision::Decline, false).await,
        Chats::Undo { card, force } => return decide(session, card, Decision::Undo, force).await,
        Chats::Delete { id } => return session.delete(DeleteChat { chat: id }).await,
    };
    session.output.show(&chat, || showing::transcript(&chat))
}

async fn decide(
    session: &Session,
    CardId { chat, turn, card }: CardId,
    decision: Decision,
    force: bool,
) -> Result<Exit> {
    let mut turn = session.call(DecideCard { chat: chat.clone(), turn, card: card.clone(), decision, force }).await?;
    session.output.show(&turn, || turn.cards.iter().filter(|one| one.id == card).map(showing::card).collect())?;
    turn.body.cards.retain(|one| one.id == card);
    settle(session, &chat, &turn).await.map(|()| Exit::Success)
}

#[derive(Debug, Subcommand)]
pub(crate) enum Tools {
    /// List the tools of chat, and whether a model may use each
    List {
        #[arg(long, value_name = "NAME")]
        model: Option<String>,
    },
    /// Let a model use a tool
    Grant(Rule),
    /// Keep a model from a tool
    Deny(Rule),
    /// Take a grant or a denial back
    Reset(Rule),
    /// Turn every tool off, so that answers are written in one go, or back on
    SingleShot {
        #[arg(value_name = "true|false", action = clap::ArgAction::Set)]
        is_on: bool,
    },
    /// List the tools of an outside MCP server, which is set up under [mcp.NAME]
    Browse { server: String },
    /// Call a tool of an outside MCP server
    Try {
        server: String,
        tool: String,
        /// A JSON object
        #[arg(default_value = "{}")]
        arguments: String,
    },
}

#[derive(Debug, Args)]
pub(crate) struct Rule {
    /// Its name, SERVER/TOOL, or * for all but the outside ones
    tool: String,
    #[arg(long, value_name = "NAME", default_value = "*")]
    model: String,
}

pub(crate) async fn tools(session: &Session, command: Tools) -> Result<Exit> {
    let rule = |Rule { tool, model }, allowed| SetGrants {
        single_shot: None,
        rules: vec![GrantRule { model, tool, allowed }],
    };
    let change = match command {
        Tools::List { model } => {
            let list = session.call(ListTools { model }).await?;
            list.warnings.iter().for_each(note);
            let rows = list.tools.iter().map(|tool| {
                [tool.name.clone(), if tool.is_allowed { "yes" } else { "no" }.into(), shortened(&tool.summary, 80)]
            });
            return session.output.show(&list, || headed(["TOOL", "ALLOWED", ""], rows));
        }
        Tools::Browse { server } => {
            let list = session.call(BrowseOutsideTools { server }).await?;
            let rows = list.tools.iter().map(|tool| [one_line(&tool.name), shortened(&tool.description, 90)]);
            return session.output.show(&list, || headed(["TOOL", ""], rows));
        }
        Tools::Try { server, tool, arguments } => {
            let misread = |cause| {
                Error::invalid(
                    format!("the arguments are no JSON object: {cause}"),
                    "Quote them: '{\"query\": \"x\"}'.",
                )
            };
            let arguments = serde_json::from_str(&arguments).map_err(misread)?;
            let result = session.call(CallOutsideTool { server, tool, arguments }).await?;
            session.output.show(&result, || result.text.lines().map(|line| one_line(line) + "\n").collect())?;
            return Ok(if result.is_error { Exit::Rejected } else { Exit::Success });
        }
        Tools::Grant(named) => rule(named, Some(true)),
        Tools::Deny(named) => rule(named, Some(false)),
        Tools::Reset(named) => rule(named, None),
        Tools::SingleShot { is_on } => SetGrants { single_shot: Some(is_on), rules: Vec::new() },
    };
    let grants = session.call(change).await?;
    let rows = grants.rules.iter().flat_map(|(model, rules)| {
        rules
            .iter()
            .map(|(tool, &allowed)| [model.clone(), tool.clone(), if allowed { "granted" } else { "denied" }.into()])
    });
    let state = if grants.single_shot { "All tools are off.\n" } else { "" };
    session.output.show(&grants, || headed(["MODEL", "TOOL", "RULE"], rows) + state)
}
