//! The embedder, reranker and entailment model, run in this process with no server, key or Python.
//!
//! [`Models`] fetches each on first use and checks it against a pinned hash. Inference blocks, so async callers use
//! `spawn_blocking`. Any number of threads may call at once: they share one pool with a thread for each core.
//! An input's result never depends on the other inputs of the call. All three models read English only.

mod catalogue;
mod deberta;
mod embedder;
mod entailment;
mod hub;
mod linear;
mod models;
mod network;
mod reranker;
mod safetensors;
mod tokens;

pub use catalogue::Role;
pub use embedder::Embedder;
pub use entailment::{Entailment, Piece, Relation};
pub use hub::{Download, HubSettings};
pub use models::{ModelInfo, Models};
pub use reranker::Reranker;
