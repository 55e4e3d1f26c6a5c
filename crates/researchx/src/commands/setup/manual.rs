//! `researchx manual`: one page with every command.

use std::io::{self, Write};

use clap::{Command, CommandFactory};
use clap_mangen::Man;
use researchx_core::{Error, Result};

use crate::cli::Cli;
use crate::output::{Exit, print};

/// It needs no session, so it works whatever state the data folder is in.
pub(crate) fn print_page(is_markdown: bool) -> Result<Exit> {
    let (mut root, mut page) = (Cli::command().disable_help_subcommand(true), Vec::new());
    root.build();
    if is_markdown { markdown(&root, &mut page) } else { roff(&root, &mut page) }.map_err(Error::internal)?;
    print(&page)
}

fn markdown(root: &Command, page: &mut Vec<u8>) -> io::Result<()> {
    writeln!(page, "Every command takes `--json`, `--workspace NAME` and `--help`.")?;
    helps(root, 110).iter().try_for_each(|(name, help)| writeln!(page, "\n## {name}\n\n```text\n{help}\n```"))
}

fn roff(root: &Command, page: &mut Vec<u8>) -> io::Result<()> {
    let man = Man::new(root.clone());
    man.render_title(page)?;
    man.render_name_section(page)?;
    man.render_synopsis_section(page)?;
    man.render_options_section(page)?;
    writeln!(page, ".SH COMMANDS")?;
    for (name, help) in helps(root, 72) {
        writeln!(page, ".SS \"{name}\"\n.nf")?;
        for line in help.lines() {
            writeln!(page, "\\&{}", line.replace('\\', "\\e").replace('-', "\\-").replace('`', "\\(ga"))?;
        }
        writeln!(page, ".fi")?;
    }
    Ok(())
}

/// The whole name and the help of each command under `parent`, without the options that all of them take.
fn helps(parent: &Command, width: usize) -> Vec<(String, String)> {
    let own = |command: &Command| {
        let mut own = command.clone().term_width(width).mut_args(|argument| {
            let is_everywhere = argument.is_global_set() || argument.get_id() == "help";
            if is_everywhere { argument.hide(true) } else { argument }
        });
        (command.get_bin_name().unwrap_or_default().to_owned(), own.render_help().to_string().trim_end().to_owned())
    };
    let shown = parent.get_subcommands().filter(|command| !command.is_hide_set());
    shown
        .flat_map(|command| if command.has_subcommands() { helps(command, width) } else { vec![own(command)] })
        .collect()
}
