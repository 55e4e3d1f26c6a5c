//! The text of one source with its structure. All offsets are UTF-8 byte offsets into [`Document::text`].

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::named_enum;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Document {
    /// Empty when the source has none.
    pub title: String,
    /// Plain text: the blocks in reading order, with a blank line between them and no line break inside prose.
    pub text: String,
    pub format: Format,
    /// In order, not overlapping, and covering all of the text but the space between blocks.
    pub blocks: Vec<Block>,
    /// Where each page starts, for formats that have pages. An empty page starts where the next one does.
    pub pages: Vec<usize>,
    pub metadata: Metadata,
    /// What could not be read, such as pages without a text layer.
    pub warnings: Vec<String>,
}

impl Document {
    /// The page, counted from 1, on which `offset` lies.
    pub fn page_at(&self, offset: usize) -> Option<u32> {
        let page = self.pages.partition_point(|&start| start <= offset);
        u32::try_from(page).ok().filter(|&page| page > 0)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Block {
    pub kind: BlockKind,
    pub range: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum BlockKind {
    /// A heading of level 1 to 6.
    Heading(u8),
    Paragraph,
    ListItem,
    /// One row, its cells separated by ` | `.
    TableRow,
    Code,
}

named_enum! {
    #[derive(Default)]
    pub enum Format {
        Html = "html",
        Pdf = "pdf",
        Markdown = "markdown",
        #[default]
        Text = "text",
        Code = "code",
        Docx = "docx",
        Epub = "epub",
        Csv = "csv",
        Xlsx = "xlsx",
        JsonLines = "jsonl",
        Ris = "ris",
        Bibtex = "bibtex",
    }
}

/// What a source says of itself. It never comes from the source's bibliography.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Metadata {
    pub authors: Vec<String>,
    /// `YYYY`, `YYYY-MM` or `YYYY-MM-DD`.
    pub published: Option<String>,
    /// The journal or site.
    pub publisher: Option<String>,
    /// Bare and in lower case: `10.1000/xyz`.
    pub doi: Option<String>,
    pub pmid: Option<String>,
    /// An ISO 639-1 code.
    pub language: Option<String>,
    /// The absolute HTTP address of the picture that stands for the source.
    pub image: Option<String>,
}

impl Metadata {
    /// What a claim may say of a source that its text need not: its title, authors, publisher and date.
    pub fn context(&self, title: &str) -> String {
        let record = self.authors.iter().chain(&self.publisher).chain(&self.published);
        std::iter::once(title).chain(record.map(String::as_str)).collect::<Vec<_>>().join(". ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn empty_pages_are_counted() {
        let document = Document { pages: vec![0, 10, 10, 25], ..Document::default() };
        assert_eq!([0, 9, 10, 30].map(|offset| document.page_at(offset)), [1, 1, 3, 4].map(Some));
        assert_eq!(Document::default().page_at(3), None);
    }
}
