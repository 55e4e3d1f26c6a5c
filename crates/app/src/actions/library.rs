//! Filling, searching and tidying the library.

mod moving;

use std::sync::Arc;

use researchx_core::text::shortened;
use researchx_core::{Error, Result};
use researchx_library::SearchRequest;
pub use researchx_library::{
    Applied, CollectionDetail, CollectionSummary, DocumentDetail, EffortRequest, Failed, Hit, ImportOptions, Imported,
    Mode, Moved, Progress, Removed, Rerank, Searched, Stage,
};
use researchx_models::Model;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

pub use self::moving::MoveDocument;
use crate::action::describe;
use crate::files::{safe_name, store};
use crate::trash::Trashed;
use crate::{Access, Action, Content, Context, Descriptor, Effects, FileRef, Policy, Route, Shape};

const IMPORTS: Effects = Effects::WRITES.reaches_out().reads_paths();
const DEFAULT_HITS: usize = 10;
const DEFAULT_DOCUMENTS: u32 = 100;

pub(super) fn descriptors() -> Vec<Descriptor> {
    vec![
        describe::<AddToLibrary>(),
        describe::<UploadToLibrary>(),
        describe::<SyncCollection>(),
        describe::<ReindexCollection>(),
        describe::<MoveDocument>(),
        describe::<RemoveFromLibrary>(),
        describe::<DeleteCollection>(),
        describe::<ListCollections>(),
        describe::<GetCollection>(),
        describe::<GetDocument>(),
        describe::<SearchLibrary>(),
        describe::<ListExtensions>(),
    ]
}

/// Adds files, folders and web pages to a collection, which is created if need be.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddToLibrary {
    pub collection: String,
    /// Web addresses, uploads or paths.
    pub sources: Vec<String>,
    #[serde(default)]
    pub options: ImportOptions,
}

impl Action for AddToLibrary {
    type Output = Imported;
    const NAME: &'static str = "library.add";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = IMPORTS;
    const ROUTE: Route = Route::post("/library/{collection}/sources");

    async fn run(self, context: Context<'_>) -> Result<Imported> {
        let locate = |source: &String| match Url::parse(source) {
            Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(source.clone()),
            _ => Ok(context.path(&FileRef::from(source))?.to_string_lossy().into()),
        };
        let sources = self.sources.iter().map(locate).collect::<Result<Vec<_>>>()?;
        if sources.is_empty() {
            return Err(Error::invalid("there is nothing to add", "Give at least one source."));
        }
        context.runtime.services.library.add(&self.collection, &sources, &self.options).await
    }
}

/// Adds the file that is sent to a collection, which is created if need be. It replaces an upload of the same name,
/// which goes to the trash.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UploadToLibrary {
    pub collection: String,
    /// The file's name, whose ending tells its format.
    pub name: String,
    pub content: Content,
    /// Leaves the file to be found by keywords until `library.sync` embeds it.
    #[serde(default)]
    pub skip_embedding: bool,
}

impl Action for UploadToLibrary {
    type Output = Imported;
    const NAME: &'static str = "library.upload";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.reaches_out();
    const ROUTE: Route = Route::post("/library/{collection}/files").shaped(Shape::Upload);

    async fn run(self, context: Context<'_>) -> Result<Imported> {
        let path = context.place_in_collection(&self.collection, &safe_name(&self.name)).await?;
        let earlier = tokio::fs::read(&path).await.ok();
        let replaced = earlier.clone().filter(|bytes| *bytes != self.content.0);
        context.store_upload(path.clone(), self.content).await?;
        let (library, source) = (&context.runtime.services.library, path.to_string_lossy().into_owned());
        let mut kept = None;
        if let Some(bytes) = replaced {
            kept = library.keep_version(&self.collection, &source, context.actor.user()).await?;
            if let Some(deletion) = &kept {
                store(context.uploads().place_in_trash(&deletion.id, &path), Content(bytes)).await?;
            }
        }
        let options = ImportOptions { skip_embedding: self.skip_embedding, on_progress: None };
        let error = match library.add(&self.collection, &[source], &options).await {
            Ok(mut imported) => {
                imported.warnings.extend(kept.map(|deletion| {
                    format!(
                        "It replaced a file of the same name, which is now in the trash. To get that back, remove this one \
                         and run `researchx trash restore {}`.",
                        deletion.id
                    )
                }));
                return Ok(imported);
            }
            Err(error) => error,
        };
        if let Some(deletion) = &kept {
            context.app.database.erase(deletion).await?;
        }
        match earlier {
            Some(bytes) => store(path.clone(), Content(bytes)).await?,
            None => tokio::fs::remove_file(&path).await.map_err(|cause| Error::io("remove", &path, &cause))?,
        }
        let path = dunce::canonicalize(&path).unwrap_or(path);
        Err(Error { message: error.message.replace(&*path.to_string_lossy(), &safe_name(&self.name)), ..error })
    }
}

/// Lists the extensions of the files that are taken from a folder, for a client that uploads one file by file.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListExtensions {}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ExtensionList {
    /// In lower case, and without the dot.
    pub extensions: Vec<&'static str>,
}

impl Action for ListExtensions {
    type Output = ExtensionList;
    const NAME: &'static str = "library.extensions";
    const ACCESS: Access = Access::User;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/extensions");

    async fn run(self, _: Context<'_>) -> Result<ExtensionList> {
        Ok(ExtensionList { extensions: researchx_extract::readable_extensions() })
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
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = IMPORTS;
    const ROUTE: Route = Route::post("/library/{collection}/sync");

    async fn run(self, context: Context<'_>) -> Result<Imported> {
        context.runtime.services.library.sync(&self.collection, &self.options).await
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
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = IMPORTS;
    const ROUTE: Route = Route::post("/library/{collection}/reindex");

    async fn run(self, context: Context<'_>) -> Result<Imported> {
        context.runtime.services.library.reindex(&self.collection, self.document.as_deref(), &self.options).await
    }
}

/// Moves folders, files or documents of a collection to the trash. They stay out until they are restored or added again.
/// Reports keep their snapshots.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RemoveFromLibrary {
    pub collection: String,
    /// Paths, URLs, keys or titles.
    pub sources: Vec<String>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[schemars(rename = "Removed")]
pub struct Discarded {
    pub collection: String,
    /// Documents.
    pub removed: usize,
    #[serde(flatten)]
    pub trashed: Trashed,
}

impl Discarded {
    async fn of(context: Context<'_>, Removed { collection, removed, deletion }: Removed) -> Result<Self> {
        Ok(Self { collection, removed, trashed: context.trashed(deletion).await? })
    }
}

impl Action for RemoveFromLibrary {
    type Output = Discarded;
    const NAME: &'static str = "library.remove";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.undoable();
    const ROUTE: Route = Route::post("/library/{collection}/remove");
    const POLICY: Policy = Policy::USUAL.allowed_when_full();

    async fn run(self, context: Context<'_>) -> Result<Discarded> {
        let library = &context.runtime.services.library;
        Discarded::of(context, library.remove(&self.collection, &self.sources, context.actor.user()).await?).await
    }
}

/// Moves a collection to the trash with what was uploaded to it. No other file is touched, and reports keep their snapshots.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DeleteCollection {
    pub collection: String,
}

impl Action for DeleteCollection {
    type Output = Discarded;
    const NAME: &'static str = "library.delete";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.undoable();
    const ROUTE: Route = Route::delete("/library/{collection}");

    async fn run(self, context: Context<'_>) -> Result<Discarded> {
        let library = &context.runtime.services.library;
        Discarded::of(context, library.remove_collection(&self.collection, context.actor.user()).await?).await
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
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/library");

    async fn run(self, context: Context<'_>) -> Result<CollectionList> {
        Ok(CollectionList { collections: context.runtime.services.library.list().await? })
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
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/library/{collection}");

    async fn run(self, context: Context<'_>) -> Result<CollectionDetail> {
        context
            .runtime
            .services
            .library
            .show(&self.collection, self.after, self.limit.unwrap_or(DEFAULT_DOCUMENTS))
            .await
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
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/library/{collection}/document");

    async fn run(self, context: Context<'_>) -> Result<DocumentDetail> {
        context.runtime.services.library.show_document(&self.collection, &self.document).await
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
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::post("/search/library");
    const TOOL: Option<&'static str> = Some("library_search");

    async fn run(self, context: Context<'_>) -> Result<Searched> {
        let services = &context.runtime.services;
        if self.collections.is_empty() && services.workspace.collections().await?.is_empty() {
            let hint = "Fill it with `researchx library add PATH --collection NAME`.";
            return Err(Error::not_found("the library is empty", hint));
        }
        // Finding the model may take a request of its own, which a search that does not need one is spared.
        let mut notes = Vec::new();
        let model =
            if services.library.wants_model(self.effort) { planner(context, &mut notes).await } else { Ok(None) };
        let request = SearchRequest {
            collections: &self.collections,
            query: &self.query,
            limit: self.limit.unwrap_or(DEFAULT_HITS),
            effort: self.effort,
            model: model.as_ref().ok().and_then(Option::as_deref),
        };
        let mut searched = services.library.search(request).await?;
        searched.warnings.extend(notes);
        searched.warnings.extend(model.err().map(|error| format!("The chat model was not used, because {error}.")));
        Ok(searched)
    }

    fn brief(searched: &Searched) -> Option<String> {
        let line = |hit: &Hit| format!("{} ({})\n{}\n\n", hit.title, hit.url, shortened(&hit.passage.text, 500));
        Some(if searched.hits.is_empty() {
            "Nothing was found.".into()
        } else {
            searched.hits.iter().map(line).collect()
        })
    }
}

async fn planner(context: Context<'_>, notes: &mut Vec<String>) -> Result<Option<Arc<dyn Model>>> {
    let role_models = context.role_models(None).await?;
    notes.extend(crate::role_models::cloud_note(&role_models));
    match role_models.planner {
        Some(agent) => context.runtime.services.chat.get(&agent).await.map(Some),
        None => Ok(None),
    }
}
