//! Active learning: the question and criteria are the first relevant examples, and each decision is one more.

use crate::learner::{self, Example, logistic};
use crate::neighbours::{self, Neighbours};
use crate::vectors::{self, Vector, dot};
use crate::{Criteria, Record};

/// The weight of a decision against the penalty on the model. With so few examples, a timid model ranks best.
const DECISION_WEIGHT: f32 = 0.4;
/// How many included records the question counts for, and likewise the criteria.
const QUESTION_WORTH: f32 = 1.5;
/// How many excluded records all the undecided ones count for together. Most of them will be excluded.
const UNDECIDED_WORTH: f32 = 3.0;

/// All that ranking needs of a set of records, and that no decision changes.
#[derive(Debug)]
pub struct Ranker {
    /// Of each record, and then of the question and the criteria.
    words: Vec<Vector>,
    terms: usize,
    neighbours: Vec<Neighbours>,
}

impl Ranker {
    /// `meanings` has an embedding of each record's title, or is empty without an embedder.
    pub fn new(question: &str, criteria: &Criteria, records: &[Record], meanings: Vec<Vec<f32>>) -> Self {
        let wanted = criteria.wanted();
        let texts = records.iter().map(|record| (record.title.as_str(), record.abstract_.as_str()));
        let (words, terms) = vectors::of(texts.chain([(question, ""), ("", wanted.as_str())]));
        let neighbours = neighbours::of(&words[..records.len()], terms, &centred(meanings));
        Self { words, terms, neighbours }
    }

    /// A score for each record: 1 if it is included, 0 if excluded, and else strictly between, the likelier the higher.
    ///
    /// Scores give an order and are not probabilities. A decision names a record by its index; the last one about a
    /// record stands, and one about no record is ignored.
    pub fn scores(&self, decisions: &[(usize, bool)]) -> Vec<f32> {
        let count = self.neighbours.len();
        let mut decided = vec![None; count];
        decisions
            .iter()
            .filter(|decision| decision.0 < count)
            .for_each(|&(index, included)| decided[index] = Some(included));
        let weights = learner::fit(&self.examples(&decided), self.terms);
        let scores: Vec<_> = self.words[..count].iter().map(|vector| dot(vector, &weights)).collect();
        let scores = standardised(&neighbours::smoothed(&scores, &self.neighbours));
        // Softened so that even an outlier among very many records stays short of 1.
        let finished =
            |(score, decision): (f32, Option<bool>)| decision.map_or_else(|| logistic(score.asinh()), f32::from);
        scores.into_iter().zip(decided).map(finished).collect()
    }

    fn examples(&self, decided: &[Option<bool>]) -> Vec<Example<'_>> {
        let count = |state| decided.iter().filter(|&&decision| decision == state).count() as f32;
        let asked = self.words[decided.len()..].iter().filter(|vector| !vector.is_empty());
        let relevant = count(Some(true)) + QUESTION_WORTH * asked.clone().count() as f32;
        // The two classes weigh the same in all, however few are included.
        let excluded = DECISION_WEIGHT * relevant.max(1.0) / (count(Some(false)) + UNDECIDED_WORTH);
        let undecided = excluded * UNDECIDED_WORTH / count(None).max(1.0);
        let example = |(vector, decision): (_, &Option<bool>)| match decision {
            Some(true) => Example { vector, is_relevant: true, weight: DECISION_WEIGHT },
            Some(false) => Example { vector, is_relevant: false, weight: excluded },
            None => Example { vector, is_relevant: false, weight: undecided },
        };
        let seeds = asked.map(|vector| Example { vector, is_relevant: true, weight: DECISION_WEIGHT * QUESTION_WORTH });
        self.words.iter().zip(decided).map(example).chain(seeds).collect()
    }
}

/// The records of one search are all alike. Taking away their mean leaves what sets each apart.
fn centred(mut vectors: Vec<Vec<f32>>) -> Vec<Vec<f32>> {
    let (mut mean, count) = (vec![0.0; vectors.first().map_or(0, Vec::len)], vectors.len() as f32);
    for vector in &vectors {
        mean.iter_mut().zip(vector).for_each(|(mean, value)| *mean += value / count);
    }
    for vector in &mut vectors {
        vector.iter_mut().zip(&mean).for_each(|(value, mean)| *value -= mean);
        let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt().max(1e-6);
        vector.iter_mut().for_each(|value| *value /= length);
    }
    vectors
}

fn standardised(scores: &[f32]) -> Vec<f32> {
    let count = scores.len() as f32;
    let mean = scores.iter().sum::<f32>() / count;
    let deviation = (scores.iter().map(|score| (score - mean).powi(2)).sum::<f32>() / count).sqrt();
    scores.iter().map(|score| (score - mean) / deviation.max(1e-6)).collect()
}
