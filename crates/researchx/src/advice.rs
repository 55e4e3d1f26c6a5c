//! Tips for the commonest slips in a command line, which the parser can only call unexpected.

use clap::CommandFactory;
use clap::error::{ContextKind, ContextValue, ErrorKind};

use crate::cli::Cli;

pub(crate) fn advised(mut error: clap::Error) -> clap::Error {
    if let Some(tip) = tip(&error) {
        error.remove(ContextKind::SuggestedSubcommand);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

pub(crate) fn tip(error: &clap::Error) -> Option<String> {
    let said = |kind| error.get(kind).map(ToString::to_string);
    let usage = said(ContextKind::Usage)?;
    // The usage is "Usage: researchx ask [OPTIONS] <QUESTION>", and the program may have another name.
    let command = usage.split_whitespace().skip(2).find(|word| !word.starts_with('-'))?;
    match error.kind() {
        ErrorKind::UnknownArgument if command == "chat" && !said(ContextKind::InvalidArg)?.starts_with('-') => {
            Some("put the message in quotes".into())
        }
        ErrorKind::UnknownArgument if command == "ask" && !said(ContextKind::InvalidArg)?.starts_with('-') => {
            Some("put the question in quotes, and give --docs a folder, or repeat it for each file".into())
        }
        ErrorKind::InvalidSubcommand if command.starts_with(['[', '<']) => {
            let word = said(ContextKind::InvalidSubcommand)?;
            let is_of_runs = Cli::command().find_subcommand("runs")?.find_subcommand(&word).is_some();
            is_of_runs.then(|| format!("for runs, that is 'researchx runs {word}'"))
        }
        _ => None,
    }
}
