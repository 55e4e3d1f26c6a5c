//! How well a passage answers a query, judged by reading both together.

use std::fmt;

use researchx_core::{Error, Result};

use crate::hub::Files;
use crate::network::{Network, in_parallel};
use crate::tokens::Tokens;

const GRAPH: &[u8] = include_bytes!("../graphs/reranker.onnx");

pub struct Reranker {
    tokens: Tokens,
    network: Network,
}

impl Reranker {
    /// For a query and a passage together. Text beyond this is not read.
    pub const MAX_TOKENS: usize = 512;

    pub(crate) fn load(files: &Files) -> Result<Self> {
        let network = Network::load_weightless(GRAPH, &files.weights)?;
        Ok(Self { tokens: Tokens::load(&files.tokenizer, Self::MAX_TOKENS)?, network })
    }

    /// A logit for each passage: about -11 for an unrelated one, and above 0 for a likely answer.
    pub fn score(&self, query: &str, passages: &[&str]) -> Result<Vec<f32>> {
        in_parallel(passages, |passage| {
            let logits = self.network.run(&self.tokens.pair(query, passage)?)?;
            logits.first().copied().ok_or_else(|| Error::internal("the reranker gave no score"))
        })
    }
}

impl fmt::Debug for Reranker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reranker").finish_non_exhaustive()
    }
}
