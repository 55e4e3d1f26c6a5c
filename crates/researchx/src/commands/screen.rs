//! `researchx screen`: the order in which to read a search's records, and a way to decide them one by one.

use std::collections::{HashMap, HashSet};
use std::fs::OpenOptions;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use console::{Key, Term, style};
use researchx_app::actions::{Converted, Decision, ScreenRecords, ScreenedRecord, Screening, Stopping};
use researchx_core::text::{counted, one_line, shortened};
use researchx_core::{Error, Result};
use serde_json::{Value, json};

use crate::output::{Exit, note, print, table};
use crate::session::Session;
use crate::terminal;

const SHOWN_BY_DEFAULT: usize = 20;
/// While a person decides, the order is worked out again after this many records.
const DECISIONS_A_ROUND: usize = 5;

#[derive(Debug, Args)]
pub(crate) struct Screen {
    /// RIS, BibTeX, PubMed, Web of Science, EndNote, CSV, XLSX, or lines of {"id": ..., "title": "...", "abstract": "..."}
    file: PathBuf,
    /// The review's question or title
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    question: String,
    /// The criteria, as a sentence or line for each
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    criteria: Option<String>,
    /// The decisions so far, as lines of {"id": ..., "included": true}
    #[arg(long, value_name = "FILE")]
    decisions: Option<PathBuf>,
    /// Show only this many records [default: 20, or all with --json]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Decide records one by one, adding to the file of decisions
    #[arg(long, short, requires = "decisions", conflicts_with = "limit")]
    interactive: bool,
}

pub(super) async fn screen(session: &Session, arguments: Screen) -> Result<Exit> {
    let Screen { file, question, criteria, decisions, limit, interactive } = arguments;
    let (path, decided) = (file.into(), Default::default());
    let action = ScreenRecords { path, question, criteria, decisions: decisions.as_ref().map(Into::into), decided };
    if let Some(path) = decisions.as_ref().filter(|_| interactive) {
        return decide(session, &action, path).await;
    }
    let Screening { records, warnings, converted, stopping } = session.call(action).await?;
    warn(warnings);
    decisions.iter().for_each(|path| convert(path, &converted));
    if session.output.json {
        let line = |ScreenedRecord { id, score, included, duplicate_of, title, .. }: &ScreenedRecord| {
            // As a 64-bit float, a score would gain digits that mean nothing.
            let score: f64 = score.to_string().parse().unwrap_or_default();
            json!({ "id": id, "score": score, "included": included, "duplicate_of": duplicate_of, "title": title })
        };
        let lines = records.iter().take(limit.unwrap_or(usize::MAX)).map(|record| format!("{}\n", line(record)));
        return print(lines.collect::<String>().as_bytes());
    }
    let next: Vec<_> =
        records.iter().filter(|record| is_open(record)).take(limit.unwrap_or(SHOWN_BY_DEFAULT)).collect();
    if !next.is_empty() {
        print(listing(&next).as_bytes())?;
    }
    note(progress(&records, stopping));
    if !next.is_empty() {
        note("To decide them one by one, add --interactive --decisions FILE.");
    }
    Ok(Exit::Success)
}

pub(super) fn warn(warnings: Vec<String>) {
    warnings.into_iter().for_each(|warning| note(format!("warning: {warning}")));
}

/// Gives the lines that name a record by its place that record's id and title, and keeps the file as it was beside it.
fn convert(path: &Path, converted: &[Converted]) {
    if converted.is_empty() {
        return;
    }
    note(format!(
        "{} named a record by its place. If the records have been sorted since, these are the wrong ones:",
        counted(converted.len(), "decision")
    ));
    converted
        .iter()
        .for_each(|one| note(format!("  {} is {}: {}", one.place, one.id, shortened(&one_line(&one.title), 100))));
    let by_line: HashMap<_, _> = converted.iter().map(|one| (one.line, one)).collect();
    let rewritten = |(text, line): (&str, usize)| match (
        by_line.get(&line),
        serde_json::from_str::<Value>(text.trim_start_matches('\u{feff}')),
    ) {
        (Some(one), Ok(mut fields)) => {
            (fields["id"], fields["title"]) = (json!(one.id), json!(one.title));
            format!("{fields}\n")
        }
        _ => format!("{text}\n"),
    };
    let kept = path.with_added_extension("by-place");
    let rewrite = || {
        let text = std::fs::read_to_string(path)?;
        let mut copy = OpenOptions::new().create(true).append(true).open(&kept)?;
        copy.write_all(text.as_bytes()).and_then(|()| copy.sync_data())?;
        std::fs::write(path, text.lines().zip(1..).map(rewritten).collect::<String>())
    };
    match rewrite() {
        Ok(()) => {
            note(format!("{} now names them by content. It is kept as it was in {}.", path.display(), kept.display()));
        }
        Err(cause) => note(format!("warning: {} could not be converted: {cause}", path.display())),
    }
}

pub(super) fn stopping_line(Stopping { confidence, may_stop, .. }: Stopping) -> String {
    let advice = if may_stop { "You may stop." } else { "Go on until that is 95%." };
    format!(
        "It is {:.0}% sure that 95% of the relevant records have been found. {advice}",
        (100.0 * confidence).floor()
    )
}

fn is_open(record: &ScreenedRecord) -> bool {
    record.included.is_none() && record.duplicate_of.is_none()
}

fn listing(records: &[&ScreenedRecord]) -> String {
    let id = |record: &ScreenedRecord| record.id.replace(char::is_control, " ");
    let taken = records.iter().map(|record| id(record).chars().count()).max().unwrap_or_default().max(2) + 16;
    let room = if std::io::stdout().is_terminal() { terminal::width().saturating_sub(taken).max(20) } else { 500 };
    let row = |record: &&ScreenedRecord| {
        let year = record.year.map(|year| year.to_string()).unwrap_or_default();
        let title = if record.title.is_empty() { &record.abstract_ } else { &record.title };
        [format!("{:.2}", record.score), id(record), year, shortened(title, room)]
    };
    let header = ["SCORE", "ID", "YEAR", "TITLE"].map(String::from);
    table(&std::iter::once(header).chain(records.iter().map(row)).collect::<Vec<_>>())
}

fn progress(records: &[ScreenedRecord], stopping: Stopping) -> String {
    let count = |decision| records.iter().filter(|record| record.included == decision).count();
    let open = records.iter().filter(|record| is_open(record)).count();
    let (all, repeats) = (counted(records.len(), "record"), counted(count(None) - open, "duplicate"));
    let (included, excluded) = (count(Some(true)), count(Some(false)));
    let rule =
        if open > 0 && included + excluded > 0 { format!("\n{}", stopping_line(stopping)) } else { String::new() };
    format!("{all}: {included} included, {excluded} excluded, {repeats}, {open} to screen.{rule}")
}

/// Each decision is on disk before the next record is shown.
async fn decide(session: &Session, action: &ScreenRecords, path: &Path) -> Result<Exit> {
    if session.output.json || !crate::approval::is_possible() {
        let hint = "Leave out --interactive, and add your decisions to their file.";
        return Err(Error::invalid("--interactive needs a terminal, and cannot go with --json", hint));
    }
    let mut skipped = HashSet::new();
    let (mut has_stopped, mut is_first) = (false, true);
    loop {
        let decisions = path.exists().then(|| path.into());
        let Screening { records, warnings, converted, stopping } =
            session.call(ScreenRecords { decisions, ..action.clone() }).await?;
        if std::mem::take(&mut is_first) {
            warn(warnings);
            convert(path, &converted);
        }
        note(format!("\n{}", style(progress(&records, stopping)).for_stderr().dim()));
        let open = records.iter().filter(|record| is_open(record) && !skipped.contains(&record.id));
        let round: Vec<_> = open.take(DECISIONS_A_ROUND).collect();
        if has_stopped || round.is_empty() {
            return Ok(Exit::Success);
        }
        for record in round {
            match ask(&record.title, record.year, &record.abstract_)? {
                Answer::Decide(included) => append(path, &Decision::written(&record.id, &record.title, included, ""))?,
                Answer::Skip => drop(skipped.insert(record.id.clone())),
                Answer::Stop => {
                    has_stopped = true;
                    break;
                }
            }
        }
    }
}

pub(super) enum Answer {
    Decide(bool),
    Skip,
    Stop,
}

pub(super) fn ask(title: &str, year: Option<u16>, summary: &str) -> Result<Answer> {
    let wrapped = |text: &str| textwrap::fill(text, terminal::width());
    let year = year.map(|year| format!(" ({year})")).unwrap_or_default();
    note(format!("\n{}", style(wrapped(&format!("{title}{year}"))).for_stderr().bold()));
    note(wrapped(if summary.is_empty() { "No abstract." } else { summary }));
    note(style("Include it? y yes, n no, s skip, q quit").for_stderr().cyan());
    loop {
        let key = Term::stderr().read_key_raw().map_err(|cause| Error::io("read", "the terminal".as_ref(), &cause))?;
        let (answer, word) = match key {
            Key::Char('y' | 'Y') => (Answer::Decide(true), "Included."),
            Key::Char('n' | 'N') => (Answer::Decide(false), "Excluded."),
            Key::Char('s' | 'S') => (Answer::Skip, "Skipped."),
            Key::Char('q' | 'Q') | Key::Escape | Key::CtrlC => (Answer::Stop, "Stopped."),
            _ => continue,
        };
        note(word);
        return Ok(answer);
    }
}

fn append(path: &Path, decision: &str) -> Result<()> {
    let failed = |cause| Error::io("write", path, &cause);
    let mut file = OpenOptions::new().create(true).append(true).open(path).map_err(failed)?;
    let earlier = std::fs::read(path).map_err(failed)?;
    if str::from_utf8(&earlier).is_err() || earlier.contains(&0) {
        let message = format!("cannot add to {}: it is not in UTF-8", path.display());
        return Err(Error::invalid(message, "Save it as UTF-8."));
    }
    let gap = if earlier.last().is_some_and(|&last| last != b'\n') { "\n" } else { "" };
    file.write_all(format!("{gap}{decision}").as_bytes()).and_then(|()| file.sync_data()).map_err(failed)
}
