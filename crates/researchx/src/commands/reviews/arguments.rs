//! The arguments of `researchx reviews ...`

use std::path::PathBuf;

use clap::{Args, Subcommand};
use researchx_app::actions::Measure;
use researchx_app::actions::reviews::{Domain, Field, ReviewExport, Risk, Shelf};
use researchx_core::RunId;

use crate::cli::{Pace, Seen, named, run_id};

#[derive(Debug, Subcommand)]
pub(crate) enum Reviews {
    /// List the reviews
    List,
    /// Start a review from files of records, or from a run
    Create {
        question: String,
        #[command(flatten)]
        sources: Sources,
        #[command(flatten)]
        protocol: Terms,
    },
    /// Show a review's flow, progress, agreement and outcomes
    Show { review: String },
    /// Change its protocol, part duplicates, or stop screening
    Edit {
        review: String,
        #[arg(long, value_name = "TEXT")]
        question: Option<String>,
        #[command(flatten)]
        protocol: Terms,
        /// This record is no duplicate (repeatable)
        #[arg(long, value_name = "RECORD")]
        part: Vec<String>,
        /// This record is a duplicate after all (repeatable)
        #[arg(long, value_name = "RECORD")]
        rejoin: Vec<String>,
        /// Set the unread records aside, once the stopping rule is met
        #[arg(long, value_name = "BOOL")]
        stopped: Option<bool>,
        #[arg(long, value_name = "OUTCOME")]
        remove_outcome: Option<String>,
        #[command(flatten)]
        seen: Seen,
    },
    /// Add records, or your decisions from a file
    Import {
        review: String,
        #[command(flatten)]
        sources: Sources,
    },
    /// List records
    Records {
        review: String,
        /// [default: abstracts, which are those that wait for you]
        #[arg(long, value_parser = named(Shelf::ALL, Shelf::as_str))]
        list: Option<Shelf>,
        /// Only those with these words in their title
        #[arg(long, value_name = "TEXT")]
        query: Option<String>,
        #[arg(long, value_name = "N")]
        limit: Option<usize>,
        #[arg(long, value_name = "N", default_value_t)]
        offset: usize,
    },
    /// Decide titles and abstracts one by one, likeliest first
    Screen { review: String },
    /// Decide records by their ids
    Decide(Decide),
    /// Have a model propose decisions
    Propose {
        review: String,
        /// Stop once this many tokens are spent
        #[arg(long, value_name = "N", default_value_t = 500_000)]
        tokens: u64,
        #[arg(long, value_name = "NAME")]
        model: Option<String>,
    },
    /// Make a model's proposals your own decisions
    Accept {
        review: String,
        /// [default: all]
        records: Vec<String>,
        /// Only those to include, or only those to exclude
        #[arg(long, value_name = "BOOL")]
        included: Option<bool>,
    },
    /// Link full texts to their records
    Attach {
        review: String,
        /// Each goes to the record with its DOI or title. With none, an open copy of --record is fetched
        files: Vec<PathBuf>,
        #[arg(long, value_name = "RECORD")]
        record: Option<String>,
    },
    /// Add an outcome to extract and pool
    Outcome {
        review: String,
        /// Such as "Death within one year"
        name: String,
        #[arg(long, value_name = "ARM")]
        treated: String,
        #[arg(long, value_name = "ARM")]
        control: String,
        #[arg(long, value_parser = named(Measure::ALL, Measure::as_str))]
        measure: Measure,
    },
    /// Show the included studies, with their numbers and risk of bias
    Studies { review: String },
    /// Have a model extract numbers, and check them
    Extract {
        #[command(flatten)]
        which: Which,
        /// [default: all]
        #[arg(long, value_name = "OUTCOME")]
        outcome: Option<String>,
    },
    /// Enter, confirm or clear a number
    Number {
        review: String,
        record: String,
        outcome: String,
        #[arg(value_parser = named(Field::ALL, Field::as_str))]
        field: Field,
        #[arg(allow_negative_numbers = true, required_unless_present = "clear")]
        value: Option<f64>,
        #[arg(long, conflicts_with = "value")]
        clear: bool,
        #[command(flatten)]
        seen: Seen,
    },
    /// Find the quotes on each domain of RoB 2, with a model's proposal if there is one
    Appraise(Which),
    /// Judge one domain of a study's risk of bias
    Judge {
        review: String,
        record: String,
        #[arg(value_parser = named(Domain::ALL, Domain::as_str))]
        domain: Domain,
        #[arg(value_parser = named(Risk::ALL, Risk::as_str))]
        risk: Risk,
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
        #[command(flatten)]
        seen: Seen,
    },
    /// Pool each outcome
    Results { review: String },
    /// Write the review up as a run, which exports as PDF, DOCX and the rest
    Report {
        review: String,
        #[arg(long, value_name = "NAME")]
        model: Option<String>,
        #[command(flatten)]
        pace: Pace,
    },
    /// Print its decisions, numbers or risk of bias
    Export {
        review: String,
        #[arg(long, value_parser = named(ReviewExport::ALL, ReviewExport::as_str))]
        format: ReviewExport,
        /// Only the numbers of this outcome
        #[arg(long, value_name = "OUTCOME")]
        outcome: Option<String>,
    },
    /// Delete a review. Its reports stay
    Delete { review: String },
}

#[derive(Debug, Args)]
pub(crate) struct Sources {
    /// RIS, BibTeX, PubMed, Web of Science, EndNote, CSV or XLSX (repeatable)
    #[arg(long, value_name = "FILE")]
    pub(super) records: Vec<PathBuf>,
    /// Take the records of this run of systematic-review
    #[arg(long, value_name = "ID", value_parser = run_id)]
    pub(super) run: Option<RunId>,
    /// Your decisions on abstracts, as lines of {"id": ..., "included": true}
    #[arg(long, value_name = "FILE")]
    pub(super) decisions: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub(crate) struct Terms {
    /// A sentence or line for each criterion
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub(super) criteria: Option<String>,
    /// How many people decide each record: 1, or 2 who are blind to each other
    #[arg(long, value_name = "N")]
    pub(super) reviewers: Option<u8>,
}

#[derive(Debug, Args)]
pub(crate) struct Decide {
    pub(super) review: String,
    #[arg(long, value_name = "RECORD", num_args = 1..)]
    pub(super) include: Vec<String>,
    #[arg(long, value_name = "RECORD", num_args = 1..)]
    pub(super) exclude: Vec<String>,
    /// The full text of these cannot be had
    #[arg(long, value_name = "RECORD", num_args = 1.., requires = "full_text")]
    pub(super) not_retrieved: Vec<String>,
    /// Take your decisions on these back
    #[arg(long, value_name = "RECORD", num_args = 1..)]
    pub(super) undo: Vec<String>,
    #[arg(long, value_name = "TEXT", default_value_t, hide_default_value = true)]
    pub(super) reason: String,
    /// Decide on their full texts, and not their abstracts
    #[arg(long)]
    pub(super) full_text: bool,
    /// Settle a conflict
    #[arg(long)]
    pub(super) settle: bool,
}

#[derive(Debug, Args)]
pub(crate) struct Which {
    pub(super) review: String,
    /// [default: every included study that has not had this done]
    #[arg(long, value_name = "RECORD")]
    pub(super) record: Option<String>,
    #[arg(long, value_name = "NAME")]
    pub(super) model: Option<String>,
}
