//! The user's lasting collections of documents, the search over them, and the memory of earlier runs.
//!
//! The database is the truth: it lists each collection's documents, every one a snapshot, and keeps their vectors.
//! The keyword and vector indexes follow it by themselves, from any process, and are rebuilt when lost or damaged.

mod catalogue;
mod embed;
mod import;
mod index;
mod library;
mod memory;
mod removal;
mod search;
mod settings;
mod stored_document;
mod terms;

pub use catalogue::{CollectionDetail, CollectionSummary, DocumentDetail, DocumentSummary, PassageDetail};
pub use embed::EmbeddingService;
pub use import::{Failed, ImportOptions, Imported, Moved, Progress, Refreshed, Stage};
pub use library::{Library, Parts};
pub use memory::{Memory, MemoryScope, MemorySettings, Recollection, Remembered, memory};
pub use removal::Removed;
pub use search::{Applied, EffortRequest, Found, Hit, Mode, Rerank, SearchRequest, Searched};
pub use settings::{EmbedderSettings, LibrarySettings};
pub use stored_document::StoredDocument;

/// Runs `work` off the async threads.
async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> researchx_core::Result<T> + Send + 'static,
) -> researchx_core::Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(researchx_core::Error::internal)?
}
