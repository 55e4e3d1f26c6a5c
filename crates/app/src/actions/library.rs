//! Filling, searching and tidying the library.

use std::sync::Arc;

use researchx_core::{Error, Result, Role};
use researchx_library::SearchRequest;
pub use researchx_library::{
    Applied, CollectionDetail, CollectionSummary, DocumentDetail, EffortRequest, Failed, Hit, ImportOptions, Imported,
    Mode, Progress, Removed, Rerank, Searched, Stage,
};
use researchx_llm::Model;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::registry::describe;
use crate::{Action, Context, Descriptor, Effects};

const IMPORTS: Effects = Effects::NONE.writes().reaches_out().reads_paths();
const DEFAULT_HITS: usize = 10;
const DEFAULT_DOCUMENTS: u32 = 100;

pub(crate) fn descriptors() -> Vec<Descriptor> {
    vec![
        describe::<AddToLibrary>(),
        describe::<SyncCollection>(),
        describe::<ReindexCollection>(),
        describe::<RemoveFromLibrary>(),
        describe::<DeleteCollection>(),
        describe::<ListCollections>(),
        describe::<GetCollection>(),
        describe::<GetDocument>(),
        describe::<SearchLibrary>(),
    ]
}

/// Adds files, folders and web pages to a collection, which is created if need be.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddToLibrary {
    pub collection: String,
    /// Paths and web addresses.
    pub sources: Vec<String>,
    #[serde(default)]
    pub options: ImportOptions,
}

impl Action for AddToLibrary {
    type Output = Imported;
    const NAME: &'static str = "library.add";
    const LEAST_ROLE: Role = Role::Editor;
    const EFFECTS: Effects = IMPORTS;

    async fn run(self, context: Context<'_>) -> Result<Imported> {
        context.app.services.library.add(&self.collection, &self.sources, &self.options).await
    }
}

/// Reads again all that was added to a collection: new files come in, changed ones are replaced, gone ones go.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SyncCollection {
    pub collection: String,
    #[serde(default)]
    pub options: ImportOptions,
}

impl Action for SyncCollection {
    type Output = Imported;
    const NAME: &'static str = "library.sync";
    const LEAST_ROLE: Role = Role::Editor;
    const EFFECTS: Effects = IMPORTS;

    async fn run(self, context: Context<'_>) -> Result<Imported> {
        context.app.services.library.sync(&self.collection, &self.options).await
    }
}

/// Reads and indexes afresh a collection or one of its documents, changed or not.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReindexCollection {
    pub collection: String,
    /// A folder, or its path, URL, key or title. The default is every document.
    pub document: Option<String>,
    #[serde(default)]
    pub options: ImportOptions,
}

impl Action for ReindexCollection {
    type Output = Imported;
    const NAME: &'static str = "library.reindex";
    const LEAST_ROLE: Role = Role::Editor;
    const EFFECTS: Effects = IMPORTS;

    async fn run(self, context: Context<'_>) -> Result<Imported> {
        context.app.services.library.reindex(&self.collection, self.document.as_deref(), &self.options).await
    }
}

/// Takes folders, files or documents out of a collection until they are added again. Reports keep their snapshots.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RemoveFromLibrary {
    pub collection: String,
    /// Paths, URLs, keys or titles.
    pub sources: Vec<String>,
}

impl Action for RemoveFromLibrary {
    type Output = Removed;
    const NAME: &'static str = "library.remove";
    const LEAST_ROLE: Role = Role::Editor;
    const EFFECTS: Effects = Effects::NONE.writes();

    async fn run(self, context: Context<'_>) -> Result<Removed> {
        context.app.services.library.remove(&self.collection, &self.sources).await
    }
}

/// Deletes a collection. Its files are not touched, and reports keep their snapshots.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DeleteCollection {
    pub collection: String,
}

impl Action for DeleteCollection {
    type Output = Removed;
    const NAME: &'static str = "library.delete";
    const LEAST_ROLE: Role = Role::Editor;
    const EFFECTS: Effects = Effects::NONE.writes();

    async fn run(self, context: Context<'_>) -> Result<Removed> {
        context.app.services.library.remove_collection(&self.collection).await
    }
}

/// Lists the collections, with their sizes and how often each was cited.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListCollections {}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct CollectionList {
    pub collections: Vec<CollectionSummary>,
}

impl Action for ListCollections {
    type Output = CollectionList;
    const NAME: &'static str = "library.list";
    const LEAST_ROLE: Role = Role::Viewer;
    const EFFECTS: Effects = Effects::NONE;

    async fn run(self, context: Context<'_>) -> Result<CollectionList> {
        Ok(CollectionList { collections: context.app.services.library.list().await? })
    }
}

/// Gives a collection's sources, the files that could not be read, and a page of its documents.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetCollection {
    pub collection: String,
    /// Only documents numbered above this.
    #[serde(default)]
    pub after: i64,
    /// The default is 100.
    pub limit: Option<u32>,
}

impl Action for GetCollection {
    type Output = CollectionDetail;
    const NAME: &'static str = "library.get";
    const LEAST_ROLE: Role = Role::Viewer;
    const EFFECTS: Effects = Effects::NONE;

    async fn run(self, context: Context<'_>) -> Result<CollectionDetail> {
        context.app.services.library.show(&self.collection, self.after, self.limit.unwrap_or(DEFAULT_DOCUMENTS)).await
    }
}

/// Gives a document with its passages, and how often each was cited.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetDocument {
    pub collection: String,
    /// Its path, URL, key or title.
    pub document: String,
}

impl Action for GetDocument {
    type Output = DocumentDetail;
    const NAME: &'static str = "library.document";
    const LEAST_ROLE: Role = Role::Viewer;
    const EFFECTS: Effects = Effects::NONE;

    async fn run(self, context: Context<'_>) -> Result<DocumentDetail> {
        context.app.services.library.show_document(&self.collection, &self.document).await
    }
}

/// Finds the documents that bear on a query, each with its best passage.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SearchLibrary {
    pub query: String,
    /// The default is all of them.
    #[serde(default)]
    pub collections: Vec<String>,
    /// The default is 10.
    pub limit: Option<usize>,
    #[serde(default)]
    pub effort: EffortRequest,
}

impl Action for SearchLibrary {
    type Output = Searched;
    const NAME: &'static str = "library.search";
    const LEAST_ROLE: Role = Role::Viewer;
    const EFFECTS: Effects = Effects::NONE;

    async fn run(self, context: Context<'_>) -> Result<Searched> {
        let services = &context.app.services;
        if self.collections.is_empty() && services.workspace.collections().await?.is_empty() {
            let hint = "Fill it with `researchx library add PATH --collection NAME`.";
            return Err(Error::not_found("the library is empty", hint));
        }
        // Finding the model may take a request of its own, which a search that does not need one is spared.
        let model = if services.library.wants_model(self.effort) { planner(context).await } else { Ok(None) };
        let request = SearchRequest {
            collections: &self.collections,
            query: &self.query,
            limit: self.limit.unwrap_or(DEFAULT_HITS),
            effort: self.effort,
            model: model.as_ref().ok().and_then(Option::as_deref),
        };
        let mut searched = services.library.search(request).await?;
        searched.warnings.extend(model.err().map(|error| format!("The chat model was not used, because {error}.")));
        Ok(searched)
    }
}

async fn planner(context: Context<'_>) -> Result<Option<Arc<dyn Model>>> {
    match context.cast(None).await?.planner {
        Some(agent) => context.app.services.chat.get(&agent).await.map(Some),
        None => Ok(None),
    }
}
