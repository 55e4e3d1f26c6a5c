//! `researchx library search`

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use clap::Args;
use console::style;
use researchx_app::actions::library::{EffortRequest, Hit, Mode, Rerank, SearchLibrary, Searched};
use researchx_core::text::{counted, one_line, shortened};
use researchx_core::{Error, Result};
use serde::Serialize;
use serde_json::Value;

use super::warn;
use crate::output::Exit;
use crate::session::Session;

const MOST_QUERY_BYTES: u64 = 64 << 20;

#[derive(Debug, Args)]
pub(crate) struct Search {
    /// The query, in quotes
    #[arg(required_unless_present = "queries")]
    query: Option<String>,
    /// Search for each line of this file of {"_id", "text"} objects instead
    #[arg(long, value_name = "FILE", conflicts_with = "query")]
    queries: Option<PathBuf>,
    /// Search only this collection (repeatable)
    #[arg(long = "collection", value_name = "NAME")]
    collections: Vec<String>,
    /// How many documents to give [default: 10]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    #[command(flatten)]
    effort: Effort,
}

#[derive(Debug, Args)]
pub(crate) struct Effort {
    /// How hard to search: quick, standard (the default) or thorough
    #[arg(long)]
    mode: Option<Mode>,
    /// Also search the library for this many variants of the query
    #[arg(long, value_name = "N")]
    expand: Option<u32>,
    /// Also search the library for this many answers that the chat model imagines
    #[arg(long, value_name = "N")]
    hyde: Option<u32>,
    /// Rerank the best hits: off, auto (for questions) or on
    #[arg(long, value_name = "WHEN")]
    rerank: Option<Rerank>,
}

impl From<Effort> for EffortRequest {
    fn from(Effort { mode, expand, hyde, rerank }: Effort) -> Self {
        Self { mode, expand, hyde, rerank }
    }
}

/// A line of the output for `--queries`.
#[derive(Serialize)]
struct Answer<'a> {
    id: &'a Value,
    #[serde(flatten)]
    searched: &'a Searched,
}

pub(super) async fn search(session: &Session, arguments: Search) -> Result<Exit> {
    let Search { query, queries, collections, limit, effort } = arguments;
    let effort = effort.into();
    let search = |query| session.call(SearchLibrary { query, collections: collections.clone(), limit, effort });
    let Some(file) = queries else {
        let spinner = session.screen.spinner("Searching");
        let searched = search(query.unwrap_or_default()).await?;
        drop(spinner);
        warn(&searched.warnings);
        return session.output.show(&searched, || hits_text(&searched));
    };
    let mut warnings = BTreeSet::new();
    for (id, query) in read_queries(&file)? {
        let searched = search(query.clone()).await?;
        let text = || format!("{}\n\n{}\n", style(one_line(&query)).bold().cyan(), hits_text(&searched));
        session.output.show(&Answer { id: &id, searched: &searched }, text)?;
        warnings.extend(searched.warnings);
    }
    warn(&warnings);
    Ok(Exit::Success)
}

/// The id and text of each line. A line without an id goes by its number.
fn read_queries(path: &Path) -> Result<Vec<(Value, String)>> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(MOST_QUERY_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|cause| Error::io("read", path, &cause))? as u64 > MOST_QUERY_BYTES {
        let message = format!("{} is over the limit of {} MiB", path.display(), MOST_QUERY_BYTES >> 20);
        return Err(Error::limit(message, "Split it into smaller files."));
    }
    let query = |(line, number): (&str, usize)| {
        let invalid = |why: &str| {
            let hint = r#"Write each line as {"_id": "1", "text": "the query"}."#;
            Error::invalid(format!("line {number} of {} {why}", path.display()), hint)
        };
        let object: Value = serde_json::from_str(line).map_err(|_| invalid("is not JSON"))?;
        let text =
            object["text"].as_str().filter(|text| !text.trim().is_empty()).ok_or_else(|| invalid("has no `text`"))?;
        Ok((object.get("_id").or(object.get("id")).cloned().unwrap_or(number.into()), text.to_owned()))
    };
    let text = researchx_extract::decode_text(&bytes)?;
    text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()).map(query).collect()
}

fn hits_text(Searched { hits, applied, .. }: &Searched) -> String {
    let wrapping = textwrap::Options::new(crate::terminal::width()).initial_indent("    ").subsequent_indent("    ");
    let hit = |(Hit { title, url, passage, .. }, place): (&Hit, usize)| {
        let heading = passage.heading.as_deref().map(one_line).filter(|heading| heading != title);
        let heading = heading.map(|heading| format!(" › {}", shortened(&heading, 60))).unwrap_or_default();
        let cited = if passage.citations > 0 {
            format!(", cited {}", counted(passage.citations, "time"))
        } else {
            String::new()
        };
        let page = passage.page.map(|page| format!(", page {page}")).unwrap_or_default();
        let (source, text) =
            (style(format!("{url}{page}{cited}")).dim(), textwrap::fill(&one_line(&passage.text), &wrapping));
        format!("{place:>2}. {}{heading}\n    {source}\n{text}\n\n", style(title).bold())
    };
    let mut text: String =
        if hits.is_empty() { "Nothing was found.\n".into() } else { hits.iter().zip(1..).map(hit).collect() };
    text += if applied.semantic { "Searched by keywords and meaning" } else { "Searched by keywords" };
    for (count, noun) in [(applied.expand, "variant"), (applied.hyde, "hypothetical answer")] {
        text.extend((count > 0).then(|| format!(", with {}", counted(count, noun))));
    }
    text += if applied.rerank { ", then reranked.\n" } else { ".\n" };
    text.extend(applied.notes.iter().map(|note| one_line(note) + "\n"));
    text
}
