//! `researchx backup`, `restore` and `gc`.

use std::path::PathBuf;

use clap::Subcommand;
use indicatif::HumanBytes;
use researchx_app::actions::setup::CollectGarbage;
use researchx_app::{Collected, Contents};
use researchx_core::text::counted;
use researchx_core::{Error, ErrorCode, Result};

use crate::output::Exit;
use crate::session::Session;

#[derive(Debug, Subcommand)]
pub(crate) enum Upkeep {
    /// Write all workspaces to one file, even while a server runs
    Backup {
        /// A new file, such as monday.zip
        file: PathBuf,
    },
    /// Fill an empty installation from a backup, on any database and storage
    Restore { file: PathBuf },
    /// Remove the snapshots that nothing refers to
    Gc {
        /// Only count them
        #[arg(long)]
        dry_run: bool,
        /// Empty the cache of fetched pages first, so that those go too
        #[arg(long)]
        cache: bool,
        /// Go on though the storage seems to be another database's too
        #[arg(long)]
        force: bool,
        /// Keep what was stored more recently. Lower it only while nothing else is running [default: 60]
        #[arg(long, value_name = "MINUTES")]
        older_than: Option<u32>,
    },
}

pub(super) async fn dispatch(session: &Session, command: Upkeep) -> Result<Exit> {
    match command {
        Upkeep::Backup { file } => {
            let contents = session.app.back_up(&file).await?;
            show(
                session,
                &contents,
                format!("Wrote {} to {}. Keys are not in it.\n", listed(&contents), file.display()),
            )
        }
        Upkeep::Restore { file } => {
            let contents = session.app.restore(&file).await?;
            let made = contents.created_at.strftime("%Y-%m-%d %H:%M UTC");
            let settings = "Any settings are in config.restored.toml, and not in force. Keys must be set again.";
            show(session, &contents, format!("Restored {}, as of {made}.\n{settings}\n", listed(&contents)))
        }
        Upkeep::Gc { dry_run, cache, force, older_than } => {
            let collected =
                session.call(CollectGarbage { dry_run, cache, force, older_than_minutes: older_than }).await?;
            session.output.show(&collected, || swept(&collected, dry_run))
        }
    }
}

/// A backup with something missing is better than none, but must not pass for a whole one.
fn show(session: &Session, contents: &Contents, text: String) -> Result<Exit> {
    let Some(first) = contents.warnings.first() else { return session.output.show(contents, || text) };
    let message = format!("the backup is not whole ({}). {first}", counted(contents.warnings.len(), "problem"));
    let hint = "Check `[storage]`, and run `researchx doctor --deep`. Keep your earlier backups.";
    session.output.show_with(contents, || text, &Error::new(ErrorCode::NotFound, message, hint))?;
    Ok(Exit::Rejected)
}

fn listed(contents: &Contents) -> String {
    let rows = |table: &str, noun| counted(contents.rows.get(table).copied().unwrap_or_default() as usize, noun);
    let [workspaces, runs, documents] =
        [rows("workspaces", "workspace"), rows("runs", "run"), rows("documents", "library document")];
    format!("{workspaces} with {runs} and {documents}")
}

fn swept(collected: &Collected, is_dry_run: bool) -> String {
    let files = |count: u64, bytes| format!("{} ({})", counted(count as usize, "stored file"), HumanBytes(bytes));
    let (removed, kept) =
        (files(collected.removed, collected.removed_bytes), files(collected.kept, collected.kept_bytes));
    let young = match collected.too_new {
        0 => String::new(),
        count => format!(" Of those, {count} may go when older."),
    };
    match is_dry_run {
        true => format!("Would remove {removed}, and keep {kept}.{young}\n"),
        false => format!("Removed {removed}, and kept {kept}.{young}\n"),
    }
}
