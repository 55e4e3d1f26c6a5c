//! `researchx chat`: one message, or a conversation.

pub(crate) mod keeping;
mod showing;

use std::io::BufRead;
use std::time::Duration;

use clap::Args;
use console::style;
use researchx_app::actions::chats::{
    BriefChat, CardState, CreateChat, DecideCard, Decision, FollowChat, GetChat, PromoteChat, SendMessage, StopChat,
    Target, Turn, UpdateChat,
};
use researchx_app::actions::chats::{ChatEvent, Conversation};
use researchx_app::actions::library::EffortRequest;
use researchx_app::actions::{CreateRun, Filed};
use researchx_core::{Error, Result};
use tokio::signal::ctrl_c;

use self::showing::Printer;
use super::execute;
use super::items::Targets;
use super::library::searching::Effort;
use crate::approval;
use crate::output::{Exit, note};
use crate::session::Session;

const HELP: &str = "/sources  /mode quick|standard|thorough  /agent NAME  /effort LEVEL  /research [WHAT]  /save WORKSPACE-NAME  /quit";

#[derive(Debug, Args)]
pub(crate) struct Chat {
    /// Send only this. Without it, each line of standard input is a message
    message: Option<String>,
    /// Go on with this chat
    #[arg(long, value_name = "ID")]
    resume: Option<String>,
    #[command(flatten)]
    pins: Targets,
    /// Use this agent, preset or model, or `none`
    #[arg(long, visible_alias = "model", value_name = "NAME")]
    agent: Option<String>,
    /// How hard the model thinks: none, minimal, low, medium, high, xhigh or max
    #[arg(long, value_name = "LEVEL")]
    effort: Option<String>,
    #[command(flatten)]
    retrieval: Effort,
}

pub(super) async fn chat(session: &Session, arguments: Chat) -> Result<Exit> {
    let Chat { message, resume, pins, agent, effort, retrieval } = arguments;
    let pin = pins.list()?;
    let chat = match resume {
        Some(chat) if pin.is_empty() => session.call(GetChat { chat }).await?,
        Some(chat) => session.call(UpdateChat { chat, pin, ..UpdateChat::default() }).await?,
        None => session.call(CreateChat { title: None, pins: pin }).await?,
    };
    let (id, retrieval) = (chat.chat.id, retrieval.into());
    let mut usual =
        SendMessage { chat: id.clone(), agent, reasoning_effort: effort, retrieval, ..SendMessage::default() };
    let mut session = session.within(&chat.workspace);
    let exit = match message {
        Some(text) => exchange(&session, SendMessage { text, ..usual }).await?,
        None => {
            if approval::is_possible() {
                note(style(format!("Ask about your library and your runs. {HELP}")).for_stderr().dim());
            }
            while let Some(line) = read_line("> ").await?.filter(|line| line != "/quit") {
                if let Err(error) = obey(&mut session, &mut usual, line).await {
                    session.output.failure(&error);
                }
            }
            Exit::Success
        }
    };
    if !session.output.json {
        note(style(format!("Go on with `researchx chat --resume {id}`.")).for_stderr().dim());
    }
    Ok(exit)
}

async fn obey(session: &mut Session, usual: &mut SendMessage, line: String) -> Result<()> {
    let (command, rest) = line.split_once(' ').unwrap_or((&line, ""));
    let (value, chat) = (Some(rest.trim().to_owned()).filter(|value| !value.is_empty()), usual.chat.clone());
    match command {
        "" => {}
        "/mode" => usual.retrieval = EffortRequest { mode: Some(rest.trim().parse()?), ..EffortRequest::default() },
        "/agent" => usual.agent = value,
        "/effort" => usual.reasoning_effort = value,
        "/sources" => {
            let chat: Conversation = session.call(GetChat { chat }).await?;
            session.output.show(&chat, || showing::sources(&chat))?;
        }
        "/research" => research(session, BriefChat { chat, text: value, agent: usual.agent.clone() }).await?,
        "/save" => {
            let saving = PromoteChat { chat, name: rest.into(), with_library: false, open: Vec::new() };
            *session = session.within(&promote(session, saving).await?);
        }
        _ if command.starts_with('/') => return Err(Error::invalid(format!("there is no command {command}"), HELP)),
        _ => drop(exchange(session, SendMessage { text: line, ..usual.clone() }).await?),
    }
    Ok(())
}

/// Starts a Deep Report that is briefed from the chat, and pins it there. The person sees the request before any of it
/// leaves the chat, since the conversation may be private.
async fn research(session: &Session, brief: BriefChat) -> Result<()> {
    let chat = brief.chat.clone();
    let brief = session.call(brief).await?;
    brief.warnings.iter().chain([&brief.question]).for_each(note);
    if !read_line("Research this? [y/N] ").await?.is_some_and(|word| word.starts_with(['y', 'Y'])) {
        return Ok(());
    }
    let (question, collections, method) = (brief.question, brief.collections, Some("deep-report".into()));
    let run = session.call(CreateRun { question, collections, method, ..CreateRun::default() }).await?.id;
    session.call(UpdateChat { chat, pin: vec![Target::Run { run: run.clone() }], ..UpdateChat::default() }).await?;
    execute::report(session, &execute::to_end(session, &run, false).await?).map(drop)
}

/// Gives the new workspace's id.
async fn promote(session: &Session, promote: PromoteChat) -> Result<String> {
    let with_library = promote.with_library;
    let place = session.call(promote).await?;
    if !with_library && !session.output.json {
        note("Only what it pinned or cited came along. For more, use `researchx items add --from`.");
    }
    session.output.show(&place, || {
        format!("The chat is now in the workspace {}. Work there with --workspace {}.\n", place.name, place.id)
    })?;
    Ok(place.id)
}

/// Sends a message and prints its steps and its answer. Ctrl-C stops the answer, and not the chat.
async fn exchange(session: &Session, message: SendMessage) -> Result<Exit> {
    let chat = message.chat.clone();
    let (mut printer, mut after) =
        (Printer::default(), session.call(GetChat { chat: chat.clone() }).await?.chat.revision);
    let spinner = session.screen.spinner("Thinking");
    let follow = async {
        loop {
            tokio::time::sleep(Duration::from_millis(50)).await;
            for ChatEvent::Turn { seq, turn } in
                session.call(FollowChat { chat: chat.clone(), after, wait_ms: 0 }).await?.events
            {
                after = seq;
                spinner.set_message(showing::activity(turn.state));
                if !session.output.json {
                    spinner.suspend(|| crate::output::print(printer.news(&turn).as_bytes()))?;
                }
            }
        }
    };
    let interrupts = async {
        loop {
            ctrl_c().await.map_err(Error::internal)?;
            session.call(StopChat { chat: chat.clone() }).await?;
        }
    };
    let turn = tokio::select! {
        turn = session.call(message) => turn?,
        failed = follow => return failed,
        failed = interrupts => return failed,
    };
    drop(spinner);
    let mut value = serde_json::json!(turn);
    value["chat"] = chat.clone().into();
    session.output.show(&value, || printer.news(&turn) + &showing::ending(&turn))?;
    settle(session, &chat, &turn).await?;
    Ok(match &turn.error {
        Some(error) if !session.output.json => session.output.failure(error),
        Some(_) => Exit::Failure,
        None => Exit::Success,
    })
}

/// Asks the person about what awaits their approval, and takes the runs that were started to their end.
async fn settle(session: &Session, chat: &str, turn: &Filed<Turn>) -> Result<()> {
    for (place, mut card) in turn.cards.iter().cloned().enumerate() {
        if card.state == CardState::AwaitingApproval {
            if !approval::is_possible() {
                note(format!("Approve or decline it with `researchx chats approve {chat} {} {}`.", turn.id, card.id));
                continue;
            }
            let is_wanted = read_line(&format!("Send this out? {} [y/N] ", showing::call(&card))).await?;
            let decision = if is_wanted.is_some_and(|word| word.starts_with(['y', 'Y'])) {
                Decision::Approve
            } else {
                Decision::Decline
            };
            let decide = DecideCard { chat: chat.into(), turn: turn.id.clone(), card: card.id, decision, force: false };
            card = session.call(decide).await?.body.cards.swap_remove(place);
            note(showing::card(&card).trim_end());
        }
        if let Some(run) = card.run() {
            let run = execute::to_end(session, &run, false).await?;
            if !session.output.json {
                execute::report(session, &run)?;
            }
        }
    }
    Ok(())
}

/// None at the end of the input, or on Ctrl-C.
async fn read_line(prompt: &str) -> Result<Option<String>> {
    if approval::is_possible() {
        let _ = console::Term::stderr().write_str(&style(prompt).for_stderr().cyan().to_string());
    }
    let read = tokio::task::spawn_blocking(|| std::io::stdin().lock().split(b'\n').next().transpose());
    let line = tokio::select! { line = read => line.map_err(Error::internal)?, _ = ctrl_c() => Ok(None) };
    let line = line.map_err(|cause| Error::io("read", "standard input".as_ref(), &cause))?;
    let text =
        |bytes| String::from_utf8(bytes).map_err(|_| Error::invalid("the input is not UTF-8", "Save it as UTF-8."));
    Ok(line.map(text).transpose()?.map(|line| line.trim_start_matches('\u{feff}').trim().into()))
}
