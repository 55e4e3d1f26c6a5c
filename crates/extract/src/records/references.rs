//! A file of search results or a bibliography, as the fields that screening needs.

use researchx_core::text::one_line;
use researchx_core::{Error, Format, Metadata, Result};

use super::tagged::Dialect;
use super::{Entries, Entry, check_count, medline};
use crate::flow::is_invisible;
use crate::package::xlsx;
use crate::table::{MAX_NOTES, Workbook, delimited};
use crate::{Hints, MAX_LINES, MAX_LINES_OF_ENTRIES, lines, metadata, sniff};

/// What databases and reference managers call each column, in lower case without spaces, the most exact first.
const COLUMNS: &[(&str, &str)] = &[
    ("id", "id recordid key referenceid internalid"),
    ("title", "title articletitle documenttitle primarytitle titleprimary itemtitle ti"),
    ("abstract", "abstract abstractnote notesabstract ab"),
    ("author", "authors author authornames authorsprimary au"),
    ("date", "year publicationyear publishedyear pubyear py date publicationdate"),
    ("journal", "journal journalbook publicationtitle sourcetitle periodicalfull secondarytitle so"),
    ("volume", "volume journalvolume vl"),
    ("issue", "issue is"),
    ("pages", "pages pagination"),
    ("firstpage", "startpage pagestart bp"),
    ("lastpage", "endpage pageend otherpages ep"),
    ("doi", "doi itemdoi di"),
    ("pmid", "pmid pubmedid medlinepmid pm"),
    ("url", "url link"),
];

/// One entry. Its title and abstract are each one clean line, and may be empty.
#[derive(Debug, Clone, PartialEq)]
pub struct Reference {
    /// Two entries of a file may have the same one.
    pub key: Option<String>,
    pub title: String,
    pub abstract_: String,
    pub url: Option<String>,
    pub metadata: Metadata,
}

/// Every entry of a RIS, BibTeX, PubMed, Web of Science, EndNote, JSON Lines, CSV or XLSX file. There is at least one.
///
/// A review must account for each of its records, so a file with an entry that cannot be read is refused. Bytes
/// that do not decode only add to `warnings`.
pub fn references(bytes: &[u8], hints: &Hints, warnings: &mut Vec<String>) -> Result<Vec<Reference>> {
    let format = sniff::format(bytes, hints)?;
    let text = match format {
        Format::Xlsx => return of_rows(&xlsx::read(bytes)?, warnings),
        _ if format == Format::Html || sniff::is_container(format) => {
            let message = format!("the file is {}, not a list of records", format.as_str().to_uppercase());
            return Err(Error::invalid(message, "Export the records as RIS, BibTeX, CSV or JSON Lines."));
        }
        Format::Csv => lines(bytes, hints, format, MAX_LINES, warnings)?,
        _ => lines(bytes, hints, format, MAX_LINES_OF_ENTRIES, warnings)?,
    };
    // Databases call nearly every export `.txt`, and PubMed's own format is often saved as `.ris`.
    let has_line = |start: &str| text.lines().take(50).any(|line| line.starts_with(start));
    let entries = match (format, Dialect::of(&text).filter(|_| !has_line("TY  -"))) {
        _ if has_line("PMID- ") => medline::read(&text)?,
        (_, Some(dialect)) => dialect.read(&text)?,
        (Format::Ris | Format::Bibtex | Format::JsonLines, _) => Entries::of(&text, format)?,
        (Format::Csv, _) => return of_rows(&delimited::read(&text)?, warnings),
        _ if has_line("TY  -") => Entries::of(&text, Format::Ris)?,
        _ if text.trim_start().starts_with(['{', '[']) => Entries::of(&text, Format::JsonLines)?,
        _ if has_line("@") => Entries::of(&text, Format::Bibtex)?,
        _ => return of_rows(&delimited::read(&text)?, warnings),
    };
    if entries.read.iter().all(|(_, entry)| entry.details.iter().any(|(name, _)| name == "included"))
        && !entries.read.is_empty()
    {
        return Err(only_decisions());
    }
    match entries.problems.first() {
        _ if entries.read.is_empty() => Err(entries.none_read()),
        Some(problem) => Err(Error::invalid(problem, "Mend or remove that entry, or export the records again.")),
        None => Ok(entries.read.into_iter().map(|(_, entry)| entry.into()).collect()),
    }
}

/// Read as records, they would double every count.
fn only_decisions() -> Error {
    Error::invalid(
        "the file holds decisions, and not records",
        "Give it as the decisions, beside the file that they were made on.",
    )
}

impl From<Entry<'_>> for Reference {
    fn from(Entry { key, title, text, url, metadata, .. }: Entry<'_>) -> Self {
        let clean = |text: &str| one_line(&one_line(text).replace(is_invisible, ""));
        let url = url.map(|url| clean(&url)).filter(|url| url.starts_with("http://") || url.starts_with("https://"));
        Self { key, title: clean(&title), abstract_: clean(&text), url, metadata }
    }
}

/// The rows under the first header that names a column of titles or abstracts.
fn of_rows(workbook: &Workbook, warnings: &mut Vec<String>) -> Result<Vec<Reference>> {
    for sheet in &workbook.sheets {
        let bare = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        // A header is known here by its names, which is surer than by its shape.
        let header = sheet.rows.iter().take(MAX_NOTES).enumerate().find_map(|(index, row)| {
            let column = |name: &str| row.cells.iter().find(|(_, text)| bare(text) == name).map(|cell| cell.0);
            let found = COLUMNS.iter().filter_map(|(key, names)| Some((*key, names.split(' ').find_map(column)?)));
            let columns: Vec<_> = found.collect();
            columns.iter().any(|(key, _)| matches!(*key, "title" | "abstract")).then_some((index, row, columns))
        });
        let Some((index, header, columns)) = header.filter(|(index, ..)| index + 1 < sheet.rows.len()) else {
            continue;
        };
        check_count(sheet.rows.len())?;
        if header.cells.iter().any(|(_, name)| bare(name) == "decidedby") {
            return Err(only_decisions());
        }
        if columns.iter().all(|(key, _)| *key != "title") {
            warnings.push("No column of titles was found. Name it `title` if there is one.".into());
        }
        let mut references = Vec::new();
        for row in &sheet.rows[index + 1..] {
            let last = |cells: &[(u32, String)]| cells.last().map(|cell| cell.0);
            if sheet.name.is_empty() && last(&row.cells) > last(&header.cells) {
                let message = format!("row {} has more cells than the header", row.number);
                return Err(Error::invalid(message, "Put quotation marks around each value that holds the separator."));
            }
            let value = |wanted: &str| {
                let (_, column) = columns.iter().find(|(key, _)| *key == wanted)?;
                row.cells.iter().find(|cell| cell.0 == *column).map(|cell| cell.1.as_str())
            };
            let entry = Entry {
                key: value("id").map(str::to_owned),
                title: value("title").unwrap_or_default().to_owned(),
                text: value("abstract")
                    .filter(|&text| text != "[No abstract available]")
                    .unwrap_or_default()
                    .to_owned(),
                url: value("url").map(str::to_owned),
                metadata: metadata::from_keys(|key| value(key).into_iter().collect()),
                ..Entry::default()
            };
            references.push(entry.into());
        }
        return Ok(references);
    }
    Err(Error::invalid(
        "the file has no rows under a column named title or abstract",
        "Name the columns id, title and abstract in the first row, or export the records as RIS.",
    ))
}
