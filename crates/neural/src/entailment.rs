//! Whether a premise implies a hypothesis, contradicts it, or does neither.

use std::fmt;

use researchx_core::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::deberta::{self, Deberta};
use crate::hub::Files;
use crate::network::in_parallel;
use crate::tokens::Tokens;

/// The ids below this one mark padding, the start and the end of a text.
const FIRST_TEXT_ID: u32 = 3;

pub struct Entailment {
    tokens: Tokens,
    network: Deberta,
}

/// The model's three probabilities, which sum to 1. They are overconfident until calibrated.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Relation {
    pub entails: f32,
    pub neutral: f32,
    pub contradicts: f32,
}

impl Entailment {
    /// For a premise and a hypothesis together. Text beyond this is not read.
    pub const MAX_TOKENS: usize = deberta::MAX_TOKENS;

    pub(crate) fn load(files: &Files) -> Result<Self> {
        let both =
            || rayon::join(|| Tokens::load(&files.tokenizer, Self::MAX_TOKENS), || Deberta::load(&files.weights));
        let (tokens, network) = rten::thread_pool().run(both);
        Ok(Self { tokens: tokens?, network: network? })
    }

    /// The relation of each premise to its hypothesis.
    pub fn relate(&self, pairs: &[(&str, &str)]) -> Result<Vec<Relation>> {
        in_parallel(pairs, |(premise, hypothesis)| {
            let tokens = self.tokens.pair(premise, hypothesis)?;
            // A page that spells out "[SEP]" must not be able to end its own premise.
            let marked = tokens.get_ids().iter().zip(tokens.get_sequence_ids());
            let kept = marked.filter(|(id, text)| text.is_none() || **id >= FIRST_TEXT_ID);
            let logits = self.network.classify(&kept.map(|(id, _)| *id).collect::<Vec<_>>())?;
            let [entails, neutral, contradicts] = logits.iter().map(|logit| logit.exp()).collect::<Vec<_>>()[..] else {
                return Err(Error::internal("the entailment model did not give three scores"));
            };
            let total = entails + neutral + contradicts;
            Ok(Relation { entails: entails / total, neutral: neutral / total, contradicts: contradicts / total })
        })
    }
}

impl fmt::Debug for Entailment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entailment").finish_non_exhaustive()
    }
}
