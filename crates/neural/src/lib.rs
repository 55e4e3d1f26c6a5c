//! The embedder, reranker and entailment model, in process.
