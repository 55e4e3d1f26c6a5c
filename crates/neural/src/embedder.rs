//! Text to a vector whose dot product with another measures how alike their meanings are.

use std::fmt;

use researchx_core::Result;

use crate::hub::Files;
use crate::network::{Network, in_parallel};
use crate::tokens::Tokens;

pub struct Embedder {
    tokens: Tokens,
    network: Network,
}

impl Embedder {
    pub const DIMENSIONS: usize = 384;
    /// Text beyond this is not read.
    pub const MAX_TOKENS: usize = 256;

    pub(crate) fn load(files: &Files) -> Result<Self> {
        Ok(Self { tokens: Tokens::load(&files.tokenizer, Self::MAX_TOKENS)?, network: Network::load(&files.weights)? })
    }

    /// A vector of unit length for each text.
    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        in_parallel(texts, |text| Ok(mean_direction(&self.network.run(&self.tokens.single(text)?)?)))
    }
}

fn mean_direction(states: &[f32]) -> Vec<f32> {
    let mut sum = vec![0.0; Embedder::DIMENSIONS];
    for state in states.chunks_exact(Embedder::DIMENSIONS) {
        sum.iter_mut().zip(state).for_each(|(total, value)| *total += value);
    }
    let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
    sum.into_iter().map(|value| value / length).collect()
}

impl fmt::Debug for Embedder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Embedder").finish_non_exhaustive()
    }
}
