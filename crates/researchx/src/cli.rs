//! The commands and their arguments. The doc comments are the help text.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use researchx_app::actions::ExportFormat;
use researchx_core::{Digest, Language, RunId, Verification};

use crate::commands::library::Library;
use crate::commands::memory::Memory;
use crate::commands::pool::Pool;
use crate::commands::reviews::Reviews;
use crate::commands::runs::Runs;
use crate::commands::screen::Screen;
use crate::commands::serving::Serving;
use crate::commands::setup::Setup;
use crate::commands::shares::Shares;
use crate::commands::tasks::Tasks;
use crate::commands::team::Team;
use crate::commands::upkeep::Upkeep;
use crate::commands::workbench::Workbench;

/// The hidden command under which this program reads a PDF for itself.
pub(crate) const READ_PDF: &str = "read-pdf";

/// Research in which every claim is tied to an exact quote in a source that was read.
#[derive(Debug, Parser)]
#[command(name = "researchx", version, max_term_width = 110)]
pub(crate) struct Cli {
    /// Print only JSON on standard output
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// Log each action, step and model call on standard error. Give it twice to add prompts and replies
    #[arg(short, long, global = true, action = clap::ArgAction::Count)]
    pub(crate) verbose: u8,
    /// Work in this workspace, by name or id [default: your first]
    #[arg(long, global = true, value_name = "NAME", env = "RESEARCHX_WORKSPACE", hide_env = true)]
    pub(crate) workspace: Option<String>,
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Research a question and write a cited report
    Ask(Box<Ask>),
    /// List, inspect and control runs
    #[command(subcommand)]
    Runs(Runs),
    /// Show the claims added, dropped and changed between two runs
    Diff {
        #[arg(value_parser = run_id)]
        before: RunId,
        #[arg(value_parser = run_id)]
        after: RunId,
    },
    /// Write a run as Markdown, HTML, PDF, DOCX, slides, references, data or a bundle
    Export(Export),
    /// Give a report a read-only link that needs no account, or revoke one
    #[command(subcommand)]
    Shares(Shares),
    /// Check a run again today, or prove a bundle offline
    Verify {
        /// A run's id, or the path of a bundle
        #[arg(value_name = "RUN|BUNDLE")]
        target: PathBuf,
        /// Exit with 3 if a source of the run has gone, has lost a quote or is retracted
        #[arg(long)]
        strict: bool,
        /// Send the DOIs of the cited papers, your own files' too, to get their full references and any retractions
        #[arg(long)]
        look_up: bool,
    },
    /// Check the cited sentences of anyone's report against their sources
    Audit(Audit),
    /// Check claims against sources that you supply
    Check(Check),
    /// Rank the records of a literature search for screening, learning from your decisions
    Screen(Screen),
    /// Work on a systematic review: screen, extract, rate bias and pool
    #[command(subcommand)]
    Reviews(Reviews),
    /// Pool the results of trials in a meta-analysis
    Pool(Pool),
    /// Print the stored text of a source, byte for byte
    Snapshot {
        /// The source's `sha256`
        sha256: Digest,
    },
    /// Print the main text of documents, web pages and tables
    Extract {
        #[arg(required = true)]
        files: Vec<PathBuf>,
    },
    /// See the methodologies
    #[command(subcommand)]
    Methods(Methods),
    /// Keep collections of documents, and search them
    #[command(subcommand)]
    Library(Library),
    /// See and clear what later runs may reuse
    #[command(subcommand)]
    Memory(Memory),
    /// Find runs, claims, documents, notes and tasks by their words or id
    Search {
        query: String,
        /// Show this many of each kind [default: 10]
        #[arg(long, value_name = "N")]
        limit: Option<u32>,
    },
    /// Turn findings into tasks, and work through them
    #[command(subcommand)]
    Tasks(Tasks),
    #[command(flatten)]
    Workbench(Workbench),
    #[command(flatten)]
    Serving(Serving),
    #[command(flatten)]
    Team(Team),
    #[command(flatten)]
    Upkeep(Upkeep),
    #[command(flatten)]
    Setup(Setup),
    #[command(name = READ_PDF, hide = true)]
    ReadPdf,
}

#[derive(Debug, Args)]
pub(crate) struct Ask {
    /// The question, in quotes
    pub(crate) question: String,
    /// The methodology; `researchx methods list` describes them [default: rapid-answer]
    #[arg(long, value_name = "ID")]
    pub(crate) method: Option<String>,
    /// Change one of the methodology's dials, such as depth=2 or budget.pages=20 (repeatable)
    #[arg(long = "dial", value_name = "NAME=VALUE", value_parser = dial)]
    pub(crate) dials: Vec<(String, String)>,
    /// Search this file or folder instead of the web (repeatable)
    #[arg(long, value_name = "PATH")]
    pub(crate) docs: Vec<PathBuf>,
    /// Search this collection of the library instead of the web (repeatable)
    #[arg(long = "collection", value_name = "NAME")]
    pub(crate) collections: Vec<String>,
    /// Ask every document in turn, and make a table of the answers
    #[arg(long)]
    pub(crate) each: bool,
    /// Add this RIS, BibTeX or CSV file to the records of a systematic review (repeatable)
    #[arg(long, value_name = "FILE")]
    pub(crate) records: Vec<PathBuf>,
    /// The criteria of a systematic review, as a sentence or line for each
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub(crate) criteria: Option<String>,
    /// Your decisions on those records, as lines of {"id": ..., "included": true}
    #[arg(long, value_name = "FILE")]
    pub(crate) decisions: Option<PathBuf>,
    /// Take every hit of a systematic review's searches, and not only the best
    #[arg(long)]
    pub(crate) whole: bool,
    /// Write the report in this language [default: the question's]
    #[arg(long, value_name = "CODE")]
    pub(crate) language: Option<Language>,
    /// Make a Deep Report about this long, if a model writes it and the evidence bears it [default: 2500]
    #[arg(long, value_name = "N")]
    pub(crate) words: Option<usize>,
    /// Start from your own plan: TOML, JSON, or an outline with a line or heading for each section
    #[arg(long, value_name = "FILE")]
    pub(crate) plan: Option<PathBuf>,
    /// Use only sources in this language
    #[arg(long, value_name = "CODE")]
    pub(crate) search_language: Option<Language>,
    /// Read only this domain (repeatable)
    #[arg(long = "allow-domain", value_name = "DOMAIN")]
    pub(crate) allow_domains: Vec<String>,
    /// Never read this domain (repeatable)
    #[arg(long = "deny-domain", value_name = "DOMAIN")]
    pub(crate) deny_domains: Vec<String>,
    /// Ask only this search provider (repeatable)
    #[arg(long = "provider", value_name = "NAME")]
    pub(crate) providers: Vec<String>,
    /// Name the run in lists
    #[arg(long, value_name = "TEXT")]
    pub(crate) topic: Option<String>,
    /// Tag the run (repeatable)
    #[arg(long = "tag", value_name = "TAG")]
    pub(crate) tags: Vec<String>,
    /// With the same key, the same command gives the same run and starts no second one
    #[arg(long, value_name = "KEY")]
    pub(crate) idempotency_key: Option<String>,
    #[command(flatten)]
    pub(crate) start: Start,
}

#[derive(Debug, Args)]
pub(crate) struct Start {
    /// Use this model, preset or agent, or `none`
    #[arg(long, value_name = "NAME")]
    pub(crate) model: Option<String>,
    /// Approve the plan, and any later round, without seeing it
    #[arg(long, short)]
    pub(crate) yes: bool,
    #[command(flatten)]
    pub(crate) pace: Pace,
}

/// How long a command stays with its run.
#[derive(Debug, Clone, Copy, Default, Args)]
pub(crate) struct Pace {
    /// Leave the run to `researchx serve`, and return at once
    #[arg(long)]
    pub(crate) detach: bool,
    /// Return after this long. A run that has not ended is left to the server if there is one, and else paused
    #[arg(long, value_name = "SECONDS")]
    pub(crate) max_wait: Option<u32>,
}

#[derive(Debug, Clone, Copy, Args)]
pub(crate) struct Seen {
    /// Change nothing unless it is still at this revision, which --json shows
    #[arg(long, value_name = "N")]
    pub(crate) revision: Option<u64>,
}

#[derive(Debug, Args)]
pub(crate) struct Id {
    /// The run's id
    #[arg(value_parser = run_id)]
    pub(crate) id: RunId,
}

#[derive(Debug, Args)]
pub(crate) struct Export {
    #[command(flatten)]
    pub(crate) run: Id,
    /// What to write [default: by the ending of --output; else markdown, or json with --json]
    #[arg(long, value_parser = named(ExportFormat::ALL, ExportFormat::as_str))]
    pub(crate) format: Option<ExportFormat>,
    /// The CSL style of the references in HTML, PDF, DOCX and PPTX, such as apa or ieee
    #[arg(long, value_name = "NAME")]
    pub(crate) style: Option<String>,
    /// Leave out the sources' images, so that nothing is fetched
    #[arg(long)]
    pub(crate) no_images: bool,
    /// Write to this file, or into this folder, or `-` for standard output. A PDF, DOCX, PPTX or bundle goes to the
    /// current folder by default, and the others to standard output
    #[arg(long, short, value_name = "PATH")]
    pub(crate) output: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub(crate) struct Audit {
    /// A report in PDF, DOCX, ODT, RTF, Markdown, HTML or text
    pub(crate) file: PathBuf,
    /// Fail unless this share of the cited sentences is supported: 0.9, 90 or 90%
    #[arg(long, value_name = "SHARE", value_parser = share)]
    pub(crate) fail_under: Option<f64>,
    /// Let the report cite files here, besides those in its own folder (repeatable)
    #[arg(long, value_name = "PATH")]
    pub(crate) docs: Vec<PathBuf>,
    /// Set verification, budget.seconds, budget.tokens or budget.money (repeatable)
    #[arg(long = "dial", value_name = "NAME=VALUE", value_parser = dial)]
    pub(crate) dials: Vec<(String, String)>,
    /// Use this model of the configured server as the judge, or `none`
    #[arg(long, value_name = "NAME")]
    pub(crate) model: Option<String>,
}

#[derive(Debug, Args)]
pub(crate) struct Check {
    /// Lines of {"id": ..., "claim": "...", "source": "..."}
    pub(crate) file: PathBuf,
    /// How far to go [default: entail]
    #[arg(long, value_parser = named(Verification::ALL, Verification::as_str))]
    pub(crate) verification: Option<Verification>,
    /// Use this model of the configured server as the judge, or `none`
    #[arg(long, value_name = "NAME")]
    pub(crate) model: Option<String>,
}

#[derive(Debug, Subcommand)]
pub(crate) enum Methods {
    /// List the methodologies and what each is for
    List,
    /// Show a methodology and its dials
    Show {
        id: String,
        /// Print all of it, as a file to start your own from
        #[arg(long)]
        toml: bool,
    },
    /// Suggest a methodology for a question
    Suggest { question: String },
}

pub(crate) fn run_id(text: &str) -> researchx_core::Result<RunId> {
    RunId::try_from(text.to_owned())
}

pub(crate) fn named<T>(all: &[T], name: fn(T) -> &'static str) -> impl TypedValueParser<Value = T>
where
    T: std::str::FromStr<Err = researchx_core::Error> + Copy + Send + Sync + 'static,
{
    PossibleValuesParser::new(all.iter().copied().map(name)).try_map(|text| text.parse())
}

pub(crate) fn dial(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(name, value)| (name.trim().into(), value.into()))
        .ok_or("write it as NAME=VALUE, such as depth=2")
}

/// A number above 1, or one with a percent sign, is a percentage.
fn share(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse::<f64>().ok().filter(|number| (0.0..=100.0).contains(number));
    let number = number.ok_or("give a share from 0 to 1, or a percentage up to 100")?;
    Ok(if number > 1.0 || text.ends_with('%') { number / 100.0 } else { number })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_is_from_none_to_all() {
        for (text, expected) in [("0", 0.0), ("0%", 0.0), ("1%", 0.01), ("1", 1.0), ("100", 1.0), ("100%", 1.0)] {
            assert_eq!(share(text), Ok(expected), "{text}");
        }
        for text in ["-0.01", "100.01", "101%", "NaN"] {
            assert!(share(text).unwrap_err().contains("up to 100"), "{text}");
        }
    }
}
