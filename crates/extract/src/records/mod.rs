//! Files that hold many sources: JSON Lines, RIS and BibTeX.
//!
//! An entry that cannot be read is named in a warning, and the others are still read.

mod attachments;
mod bibtex;
mod json_lines;
mod latex;
mod medline;
mod references;
mod ris;
mod tagged;

use researchx_core::{BlockKind, Document, Error, Format, Metadata, Result};

pub use self::references::{Reference, references};
use crate::flow::{Draft, Flow};

const MAX_RECORDS: usize = 500_000;

/// Further bad entries are only counted.
const MAX_NAMED_PROBLEMS: usize = 20;

/// One source of a file.
#[derive(Debug, Clone, PartialEq)]
pub struct Record {
    /// The `_id` or `id` of a JSON line, a BibTeX key or a RIS `ID`. Two records of a file may have the same one.
    pub key: Option<String>,
    /// The record's own text, in UTF-8 with `\n` for line ends. Empty when the record is the whole file.
    pub raw: Vec<u8>,
    pub document: Document,
    /// The paths of attached files of a readable format, unescaped. They may be relative, and may point anywhere.
    pub attachments: Vec<String>,
}

impl From<Document> for Record {
    fn from(document: Document) -> Self {
        Self { key: None, raw: Vec::new(), document, attachments: Vec::new() }
    }
}

/// What the formats have in common.
#[derive(Debug, Default)]
struct Entry<'t> {
    key: Option<String>,
    raw: &'t str,
    title: String,
    text: String,
    url: Option<String>,
    /// Named values, which follow the text as one row.
    details: Vec<(String, String)>,
    metadata: Metadata,
    attachments: Vec<String>,
}

/// The entries of a file, and the problems with those that gave nothing.
#[derive(Debug, Default)]
pub(crate) struct Entries<'t> {
    format: Format,
    /// Each with the line on which it starts.
    read: Vec<(usize, Entry<'t>)>,
    problems: Vec<String>,
    unnamed_problems: usize,
}

impl<'t> Entries<'t> {
    pub(crate) fn of(text: &'t str, format: Format) -> Result<Self> {
        let mut entries = Self { format, ..Self::default() };
        match format {
            Format::Ris => ris::read(text, &mut entries)?,
            Format::Bibtex => bibtex::read(text, &mut entries)?,
            _ => json_lines::read(text, &mut entries)?,
        }
        Ok(entries)
    }

    fn add(&mut self, line: usize, entry: Entry<'t>) -> Result<()> {
        self.read.push((line, entry));
        check_count(self.read.len())
    }

    fn skip(&mut self, line: usize, problem: &str) {
        if self.problems.len() < MAX_NAMED_PROBLEMS {
            self.problems.push(format!("line {line} not read: {problem}"));
        } else {
            self.unnamed_problems += 1;
        }
    }

    /// At least one record. The first has the file's `warnings`, and those about its entries.
    pub(crate) fn into_records(mut self, warnings: Vec<String>) -> Result<Vec<Record>> {
        let mut records = Vec::new();
        for (line, entry) in std::mem::take(&mut self.read) {
            let mut flow = Flow::new();
            entry.write(&mut flow);
            let Entry { key, raw, title, metadata, attachments, .. } = entry;
            match (Draft { title, pieces: flow.finish(), metadata, ..Draft::default() }).finish(self.format, None) {
                Ok(document) => records.push(Record { key, raw: raw.into(), document, attachments }),
                Err(_) => self.skip(line, NO_TEXT),
            }
        }
        let Some(first) = records.first_mut() else { return Err(self.none_read()) };
        first.document.warnings = [warnings, self.warnings()].concat();
        Ok(records)
    }

    /// All the entries as one source, which has a title and metadata only if there is just one.
    pub(crate) fn into_draft(mut self) -> Result<Draft> {
        let (mut flow, mut read) = (Flow::new(), std::mem::take(&mut self.read));
        for (line, entry) in &read {
            if !entry.write(&mut flow) {
                self.skip(*line, NO_TEXT);
            }
        }
        let pieces = flow.finish();
        if pieces.is_empty() {
            return Err(self.none_read());
        }
        let (_, Entry { title, metadata, .. }) = read.pop().filter(|_| read.is_empty()).unwrap_or_default();
        Ok(Draft { title, pieces, metadata, warnings: self.warnings(), ..Draft::default() })
    }

    fn warnings(mut self) -> Vec<String> {
        let more = self.unnamed_problems;
        self.problems.extend((more > 0).then(|| format!("{more} more not read")));
        self.problems
    }

    fn none_read(&self) -> Error {
        let (name, hint) = match self.format {
            Format::Ris => ("RIS", "Export the references again as RIS."),
            Format::Bibtex => ("BibTeX", "Export the references again as BibTeX."),
            _ => ("JSON Lines", r#"Write one object on each line, as in {"id": "a", "title": "…", "text": "…"}."#),
        };
        let cause = self.problems.first().map(|problem| format!(" ({problem})")).unwrap_or_default();
        Error::invalid(format!("the {name} file has no readable entry{cause}"), hint)
    }
}

const NO_TEXT: &str = "the entry has no text";

fn check_count(count: usize) -> Result<()> {
    if count <= MAX_RECORDS {
        return Ok(());
    }
    let message = format!("the file has more entries than the limit of {MAX_RECORDS}");
    Err(Error::limit(message, "Split it into smaller files."))
}

impl Entry<'_> {
    /// Adds the details of a reference, by which it can be found when it has no abstract.
    fn described(mut self, keywords: &str) -> Self {
        let Metadata { authors, publisher, published, doi, .. } = &self.metadata;
        let details = [
            ("Authors", Some(authors.join("; "))),
            ("Published in", publisher.clone()),
            ("Date", published.clone()),
            ("DOI", doi.clone()),
            ("Keywords", Some(keywords.to_owned())),
        ];
        let given = details.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?)));
        self.details.extend(given.filter(|(_, value)| !value.is_empty()));
        self
    }

    /// Tells whether anything visible was written.
    fn write(&self, flow: &mut Flow) -> bool {
        let before = flow.index();
        flow.start(BlockKind::Heading(1));
        flow.text(&self.title);
        flow.start(BlockKind::Paragraph);
        for line in self.text.lines() {
            flow.text(line);
            flow.line_break();
        }
        flow.named_row(self.details.iter().map(|(name, value)| (name.as_str(), value.as_str())));
        flow.start(BlockKind::Paragraph);
        flow.index() > before
    }
}
