//! Reading a paper: an open copy if there is one, and else the abstract of its record, labelled as that.

use researchx_core::{Block, BlockKind, Document, Metadata, Result, SourceClass};
use researchx_retrieve::Gist;
use researchx_sources::Paper;

use super::Executor;
use super::reading::{Attempt, Cache};
use crate::evidence::{Page, is_local};

const COPIES_TRIED: usize = 2;
/// A paper opens with its title. A login or error page at its address does not.
const OPENING_BYTES: usize = 3_000;
const TITLE_FOUND: f32 = 0.8;

impl Executor {
    pub(super) async fn paper(&self, url: &str, paper: &Paper) -> Result<Attempt> {
        let summary = paper.abstract_text.as_deref().unwrap_or_default();
        let is_offline = self.spec.dials.sources == [SourceClass::Library];
        for copy in paper.full_text.iter().take(if is_offline { 0 } else { COPIES_TRIED }) {
            let Ok(page) = self.attempt(copy, Cache::Use).await? else { continue };
            let text = self.services.workspace.text(&page.origin.snapshot.text).await?;
            let opening = format!("{} {}", page.origin.title, &text[..text.floor_char_boundary(OPENING_BYTES)]);
            if Gist::of(&paper.title).share_in(&Gist::of(&opening)) >= TITLE_FOUND && text.len() > 2 * summary.len() {
                return Ok(Ok(with_record(page, paper)));
            }
        }
        if summary.is_empty() {
            if is_offline || is_local(url) {
                return Ok(Err(researchx_core::Unread::new(
                    url,
                    "its record has no abstract, and no copy could be read",
                )));
            }
            return Ok(self.attempt(url, Cache::Use).await?.map(|page| with_record(page, paper)));
        }
        let mut page = self.snapshot(url, summary.as_bytes(), abstract_document(&paper.title, summary)).await?;
        page.origin.is_own |= is_offline;
        Ok(Ok(Page { abstract_only: true, ..with_record(page, paper) }))
    }
}

/// A title and an abstract, as a text of its own.
fn abstract_document(title: &str, summary: &str) -> Document {
    let mut document = Document { title: title.into(), ..Document::default() };
    let paragraphs = summary.split("\n\n").map(|text| (BlockKind::Paragraph, text));
    for (kind, text) in
        std::iter::once((BlockKind::Heading(1), title)).chain(paragraphs).filter(|(_, text)| !text.is_empty())
    {
        document.text += if document.text.is_empty() { "" } else { "\n\n" };
        document.blocks.push(Block { kind, range: document.text.len()..document.text.len() + text.len() });
        document.text += text;
    }
    document
}

/// An index knows a paper's title, authors and date better than its PDF does.
pub(crate) fn with_record(mut page: Page, paper: &Paper) -> Page {
    page.is_indexed = true;
    let own = page.metadata;
    if !paper.title.is_empty() {
        page.origin.title.clone_from(&paper.title);
    }
    page.metadata = Metadata {
        authors: if paper.authors.is_empty() { own.authors } else { paper.authors.clone() },
        published: paper.published.clone().or(own.published),
        publisher: paper.venue.clone().or(own.publisher),
        volume: paper.volume.clone().or(own.volume),
        issue: paper.issue.clone().or(own.issue),
        page_range: paper.pages.clone().or(own.page_range),
        doi: paper.doi.clone().or(own.doi),
        pmid: paper.pmid.clone().or(own.pmid),
        ..own
    };
    page
}
