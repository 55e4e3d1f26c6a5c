//! Reading a page without keeping it, and keeping it on request.

use std::ops::Range;

use jiff::Timestamp;
use researchx_core::{Block, Digest, Error, ErrorCode, Format, Metadata, Result};
use researchx_extract::PlacedLink;
use researchx_sources::{ReadFailure, canonical};
use researchx_workspace::bounds::prose;
use researchx_workspace::items::{Items, LONGEST_NOTE};
use researchx_workspace::links::Target;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use super::items::{EditItems, NewItem};
use super::library::ImportOptions;
use crate::action::describe;
use crate::{Access, Action, Context, Descriptor, Effects, Route};

const SAVED_PAGES: &str = "Saved pages";
/// Any further links of a page are shown as plain text.
const MOST_LINKS: usize = 10_000;

pub(super) fn descriptors() -> Vec<Descriptor> {
    vec![describe::<OpenPage>(), describe::<SavePage>()]
}

/// Fetches a page and gives its main text, with its structure and links. Nothing is stored, cached or logged.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OpenPage {
    pub url: String,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct OpenedPage {
    pub url: String,
    pub title: String,
    pub format: Format,
    #[serde(flatten)]
    pub metadata: Metadata,
    pub text: String,
    /// In bytes of UTF-8.
    pub blocks: Vec<Block>,
    /// The byte at which each row starts that names the columns of its table.
    pub header_rows: Vec<usize>,
    /// Those in the text that lead to other web pages, in order.
    pub links: Vec<PageLink>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct PageLink {
    /// The bytes of the text that are its words.
    pub range: Range<usize>,
    pub url: String,
}

impl Action for OpenPage {
    type Output = OpenedPage;
    const NAME: &'static str = "reader.open";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::NONE.reaches_out();
    const ROUTE: Route = Route::get("/reader");

    async fn run(self, context: Context<'_>) -> Result<OpenedPage> {
        let url = web_address(&self.url)?;
        let page = context.runtime.services.reader().read(&url, None).await.map_err(|failure| match failure {
            ReadFailure::Fetch(failure) => Error::new(
                ErrorCode::NonRetryableProviderError,
                format!("the page cannot be read: {failure}"),
                "Check its address.",
            ),
            ReadFailure::Extraction(error) => error,
        })?;
        let (page, document) = page.ok_or_else(|| Error::internal("a page that was never read is unchanged"))?;
        let extractor = context.runtime.services.reader().extractor;
        let links = outgoing(extractor.placed_links(page.bytes, page.hints, &document).await?, &page.url);
        let header_rows = document.table_blocks().iter().filter_map(|table| Some(table.header?.range.start)).collect();
        let researchx_core::Document { title, format, metadata, text, blocks, warnings, .. } = document;
        Ok(OpenedPage { url, title, format, metadata, text, blocks, header_rows, links, warnings })
    }
}

/// Those of `links` that lead from the page at `address` to another on the web.
fn outgoing(links: Vec<PlacedLink>, address: &str) -> Vec<PageLink> {
    let Ok(base) = Url::parse(address) else { return Vec::new() };
    let resolved = |(range, target): PlacedLink| {
        let url = canonical(base.join(&target).ok()?.as_str())?;
        (url != address).then_some(PageLink { range, url })
    };
    links.into_iter().filter_map(resolved).take(MOST_LINKS).collect()
}

/// Reads a page into the library, with its address and the time, and adds it to the workspace's items.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SavePage {
    pub url: String,
    /// The default is `Saved pages`.
    pub collection: Option<String>,
    /// If the page was saved before, this is added to the note that it has.
    pub note: Option<String>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct SavedPage {
    pub url: String,
    pub title: String,
    pub collection: String,
    pub sha256: Digest,
    #[schemars(with = "String")]
    pub read_at: Timestamp,
}

impl Action for SavePage {
    type Output = SavedPage;
    const NAME: &'static str = "reader.save";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.reaches_out();
    const ROUTE: Route = Route::post("/reader/save");

    async fn run(self, context: Context<'_>) -> Result<SavedPage> {
        let (url, collection) = (web_address(&self.url)?, self.collection.unwrap_or(SAVED_PAGES.into()));
        let note = self.note.unwrap_or_default();
        prose("note", &note, LONGEST_NOTE)?;
        let library = &context.runtime.services.library;
        library.add(&collection, std::slice::from_ref(&url), &ImportOptions::default()).await?;
        let page = library.show_document(&collection, &url).await?;
        let target = Target::Document { collection: collection.clone(), document: page.url.clone() };
        let item = NewItem { target: target.clone(), from: None, role: None, note: None, position: None };
        context.call(EditItems { add: vec![item], ..EditItems::default() }).await?;
        let annotate = |items: &mut Items| items.add_to_note(&target, &note);
        context.workspace().change_sole(context.actor.user(), annotate).await?;
        Ok(SavedPage { url: page.url, title: page.title, collection, sha256: page.sha256, read_at: page.read_at })
    }
}

fn web_address(text: &str) -> Result<String> {
    let url = canonical(text.trim()).filter(|url| url.starts_with("http"));
    url.ok_or_else(|| Error::invalid("that is not a web address", "Give one that starts with https:// or http://."))
}
