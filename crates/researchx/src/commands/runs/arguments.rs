//! The arguments of `researchx runs`. The doc comments are the help text.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use researchx_core::Status;

use crate::cli::{Id, Pace, Seen, Start, named};

#[derive(Debug, Subcommand)]
pub(crate) enum Runs {
    /// List runs, newest first
    List(Listing),
    /// Count the runs by status, and show what each methodology typically takes
    Stats,
    /// Show a run's report, or where it stands
    Show {
        #[command(flatten)]
        run: Id,
        /// Wait up to this long for it to end or to need you
        #[arg(long, value_name = "SECONDS", default_value_t = 0)]
        max_wait: u32,
    },
    /// Show what a run has done, step by step
    Events {
        #[command(flatten)]
        run: Id,
        /// Show only events numbered above this
        #[arg(long, value_name = "N", default_value_t = 0)]
        after: u64,
        /// Go on until the run ends. With --json, each event is a line
        #[arg(long, short)]
        follow: bool,
    },
    /// Answer a run's clarifying questions, and go on
    Answer {
        #[command(flatten)]
        run: Id,
        /// In order, each in quotes. For one that is empty or left out, the run goes by its assumption
        answers: Vec<String>,
        #[command(flatten)]
        pace: Pace,
    },
    /// Approve a run's plan or next round, and take the run to its end
    Approve {
        #[command(flatten)]
        run: Id,
        /// Use the plan in this TOML or JSON file instead
        #[arg(long, value_name = "FILE")]
        plan: Option<PathBuf>,
        #[command(flatten)]
        pace: Pace,
    },
    /// Stop a run where it is, even in another terminal
    Pause(Id),
    /// Take a paused or interrupted run to its end
    Resume {
        #[command(flatten)]
        run: Id,
        #[command(flatten)]
        pace: Pace,
    },
    /// Try a run that failed, timed out or was cancelled again, keeping what it has paid for
    Retry {
        #[command(flatten)]
        run: Id,
        #[command(flatten)]
        pace: Pace,
    },
    /// End a run with a report of what it has found
    Cancel(Id),
    /// Ask a follow-up question that builds on a run's evidence
    Continue {
        #[command(flatten)]
        run: Id,
        /// The follow-up, in quotes
        question: String,
        #[command(flatten)]
        start: Start,
    },
    /// Change a report as you say, in a new run, and show the difference
    Revise {
        #[command(flatten)]
        run: Id,
        /// What to change, in quotes, such as "expand section 2"
        instruction: String,
        /// Change only this section, such as f2, and the summary
        #[arg(long, value_name = "FINDING")]
        section: Option<String>,
        /// Use this model, preset or agent
        #[arg(long, value_name = "NAME")]
        model: Option<String>,
        #[command(flatten)]
        pace: Pace,
    },
    /// Put a sentence of a report in your own words, in a new version, and check it
    Reword {
        #[command(flatten)]
        run: Id,
        /// Such as c4
        claim: String,
        /// Its new wording, in quotes
        text: String,
        /// Use this model, preset or agent as the judge, or none
        #[arg(long, value_name = "NAME")]
        model: Option<String>,
    },
    /// List the versions of a run's report
    Versions(Id),
    /// Comment on a claim, and list the comments on its report
    Comment {
        #[command(flatten)]
        run: Id,
        /// Such as c4
        #[arg(requires = "text")]
        claim: Option<String>,
        /// The comment, in quotes
        text: Option<String>,
        /// Delete the comment with this id instead
        #[arg(long, value_name = "COMMENT", conflicts_with = "claim")]
        delete: Option<String>,
    },
    /// Do a run again today, with its dials and its plan
    Rerun {
        #[command(flatten)]
        run: Id,
        #[command(flatten)]
        start: Start,
    },
    /// Redo a systematic review with your own decisions on some of its records
    Overrule {
        #[command(flatten)]
        run: Id,
        /// Include these records, such as r7,r12
        #[arg(long, value_name = "RECORD", value_delimiter = ',')]
        include: Vec<String>,
        /// Exclude these records
        #[arg(long, value_name = "RECORD", value_delimiter = ',')]
        exclude: Vec<String>,
        /// Accept the model's proposal on every other undecided record
        #[arg(long)]
        accept: bool,
        /// Why, as the report will give it
        #[arg(long, value_name = "TEXT", required_unless_present = "accept")]
        reason: Option<String>,
        #[command(flatten)]
        pace: Pace,
    },
    /// Add sources to a run or rule some out. A run that has ended gives a new one
    Amend {
        #[command(flatten)]
        run: Id,
        /// Read this web page or file too (repeatable)
        #[arg(long, value_name = "URL|FILE")]
        add: Vec<String>,
        /// Do without this source, by its id or address (repeatable)
        #[arg(long, value_name = "SOURCE")]
        exclude: Vec<String>,
        #[command(flatten)]
        pace: Pace,
    },
    /// Change a run's topic and tags
    Edit {
        #[command(flatten)]
        run: Id,
        /// Name it in lists, or with "" remove its name
        #[arg(long, value_name = "TEXT")]
        topic: Option<String>,
        /// Add this tag (repeatable)
        #[arg(long = "tag", value_name = "TAG")]
        tags: Vec<String>,
        /// Remove this tag (repeatable)
        #[arg(long = "untag", value_name = "TAG")]
        untags: Vec<String>,
        #[command(flatten)]
        seen: Seen,
    },
    /// Tick claims as checked by you, and list everyone's ticks
    Tick {
        #[command(flatten)]
        run: Id,
        /// Such as c1 c4
        claims: Vec<String>,
        /// Take your ticks off them instead
        #[arg(long, requires = "claims")]
        remove: bool,
    },
    /// Append a note to a run's log
    Note {
        #[command(flatten)]
        run: Id,
        text: String,
    },
    /// List the files that a run was exported as
    Exports(Id),
    /// Keep a run out of lists
    Archive(Id),
    /// Bring an archived run back
    Unarchive(Id),
    /// Delete a run
    Delete(Id),
}

#[derive(Debug, Args)]
pub(crate) struct Listing {
    /// Show only runs with one of these statuses
    #[arg(long, value_delimiter = ',', value_parser = named(Status::ALL, Status::as_str))]
    pub(super) status: Vec<Status>,
    /// Show only runs with this tag
    #[arg(long)]
    pub(super) tag: Option<String>,
    /// Show only runs of this methodology
    #[arg(long, value_name = "ID")]
    pub(super) method: Option<String>,
    /// Show only runs with these words in their question, topic or tags, or in a claim
    #[arg(long, value_name = "WORDS")]
    pub(super) text: Option<String>,
    /// Show the archived runs instead
    #[arg(long)]
    pub(super) archived: bool,
    /// Show the archived runs too
    #[arg(long, conflicts_with = "archived")]
    pub(super) with_archived: bool,
    /// Show only this many
    #[arg(long, value_name = "N")]
    pub(super) limit: Option<u32>,
}
