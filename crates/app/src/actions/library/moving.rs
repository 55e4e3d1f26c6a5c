//! Moving a document to another collection, with all that points at it.

use researchx_core::Result;
use researchx_library::Moved;
use researchx_workspace::chats::Chat;
use researchx_workspace::items::Items;
use researchx_workspace::links::{Link, Target};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::actions::chats::Turn;
use crate::trash::amend;
use crate::{Access, Action, Context, Effects, Route};

/// Moves a document to another collection, which is created if need be. It keeps its citations, and items and pins
/// follow it. An entry of a bibliography takes its whole file along, with the PDFs that are attached.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MoveDocument {
    pub collection: String,
    /// Its path, URL, key or title.
    pub document: String,
    /// The collection that it goes to.
    pub to: String,
}

impl Action for MoveDocument {
    type Output = Moved;
    const NAME: &'static str = "library.move";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.reaches_out();
    const ROUTE: Route = Route::post("/library/{collection}/move");

    async fn run(self, context: Context<'_>) -> Result<Moved> {
        let moved = context.runtime.services.library.move_document(&self.collection, &self.document, &self.to).await?;
        // An alias points here from another workspace.
        for id in context.app.database.workspace_ids().await? {
            redirect_links(context, &id, &self.collection, &moved).await?;
        }
        Ok(moved)
    }
}

/// Mends the links that the workspace `id` has to the documents which left the collection `from`.
async fn redirect_links(context: Context<'_>, id: &str, from: &str, moved: &Moved) -> Result<()> {
    let (workspace, here) = (context.app.database.workspace(id), context.workspace().id());
    let is_stale = |link: &Link| {
        link.home.as_ref().map_or(id, |home| home.workspace.as_str()) == here
            && matches!(&link.target, Target::Document { collection, document }
                if collection == from && moved.documents.contains(document))
    };
    let redirect = |link: &mut Link| {
        if is_stale(link)
            && let Target::Document { collection, .. } = &mut link.target
        {
            collection.clone_from(&moved.collection);
        }
    };
    for list in workspace.all::<Items>().await? {
        if list.items.iter().any(|item| is_stale(&item.link)) {
            let change = |list: &mut Items| list.items.iter_mut().for_each(|item| redirect(&mut item.link));
            amend(&workspace, &list.id, change).await?;
        }
    }
    for chat in workspace.all::<Chat>().await? {
        if chat.pins.iter().any(is_stale) {
            amend(&workspace, &chat.id, |chat: &mut Chat| chat.pins.iter_mut().for_each(redirect)).await?;
        }
    }
    // Turns are large and only list their sources, so those of other workspaces are not read for this.
    let turns = if id == here { workspace.all::<Turn>().await? } else { Vec::new() };
    for turn in turns {
        if turn.open.iter().chain(&turn.cited).any(is_stale) {
            let change = |turn: &mut Turn| turn.open.iter_mut().chain(&mut turn.cited).for_each(redirect);
            amend(&workspace, &turn.id, change).await?;
        }
    }
    Ok(())
}
