//! Whether a premise implies a hypothesis, contradicts it, or does neither.

use std::fmt;
use std::ops::Range;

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
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Relation {
    pub entails: f32,
    pub neutral: f32,
    pub contradicts: f32,
    /// The hypothesis, piece by piece. It tells one that lacks a detail from one that lacks everything: both are neutral.
    pub alignment: Vec<Piece>,
}

/// A word of a hypothesis, or part of one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    /// In bytes.
    pub range: Range<usize>,
    /// The cosine of its state, in context, with the most similar one of the premise.
    pub likeness: f32,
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
        in_parallel(pairs, |(premise, hypothesis)| self.relation(premise, hypothesis))
    }

    fn relation(&self, premise: &str, hypothesis: &str) -> Result<Relation> {
        let tokens = self.tokens.located_pair(premise, hypothesis)?;
        let (mut ids, mut places, mut ranges) = (Vec::new(), [Vec::new(), Vec::new()], Vec::new());
        for ((&id, text), &(start, end)) in
            tokens.get_ids().iter().zip(tokens.get_sequence_ids()).zip(tokens.get_offsets())
        {
            match text {
                // A page that spells out "[SEP]" must not be able to end its own premise.
                Some(_) if id < FIRST_TEXT_ID => continue,
                Some(text) => places[text].push(ids.len()),
                None => {}
            }
            ranges.extend((text == Some(1)).then_some(start..end));
            ids.push(id);
        }

        let output = self.network.classify(&ids)?;
        let [entails, neutral, contradicts] = output.logits.iter().map(|logit| logit.exp()).collect::<Vec<_>>()[..]
        else {
            return Err(Error::internal("the entailment model did not give three scores"));
        };
        let total = entails + neutral + contradicts;
        let pieces = ranges.into_iter().zip(output.likeness(&places[1], &places[0])?);
        Ok(Relation {
            entails: entails / total,
            neutral: neutral / total,
            contradicts: contradicts / total,
            alignment: pieces.map(|(range, likeness)| Piece { range, likeness }).collect(),
        })
    }
}

impl fmt::Debug for Entailment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entailment").finish_non_exhaustive()
    }
}
