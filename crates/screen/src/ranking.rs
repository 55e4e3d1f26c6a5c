//! Active learning: the question and criteria are the first relevant examples, and each decision is one more.

use crate::learner::{self, Example, logistic};
use crate::vectors::{self, dot};
use crate::{Record, neighbours};

/// The weight of a decision against the penalty on the model. With so few examples, a timid model ranks best.
const DECISION_WEIGHT: f32 = 0.5;
/// How many included records the question counts for, and likewise the criteria.
const QUESTION_WORTH: f32 = 2.0;
/// How many excluded records all the undecided ones count for together. Most of them will be excluded.
const UNDECIDED_WORTH: f32 = 10.0;

/// A score for each record: 1 if it is included, 0 if excluded, and else strictly between, the likelier the higher.
///
/// Scores give an order and are not probabilities. `criteria` may be empty. A decision names a record by its index;
/// the last one about a record stands, and one about no record is ignored.
pub fn rank(question: &str, criteria: &str, records: &[Record], decisions: &[(usize, bool)]) -> Vec<f32> {
    let mut decided = vec![None; records.len()];
    for &(index, included) in decisions.iter().filter(|decision| decision.0 < records.len()) {
        decided[index] = Some(included);
    }
    let texts = records.iter().map(|record| (record.title.as_str(), record.abstract_.as_str()));
    let (all, terms) = vectors::of(texts.chain([(question, ""), ("", criteria)]));
    let (vectors, asked) = all.split_at(records.len());

    let count = |state| decided.iter().filter(|&&decision| decision == state).count() as f32;
    let asked = asked.iter().filter(|vector| !vector.is_empty());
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
    let examples: Vec<_> = vectors.iter().zip(&decided).map(example).chain(seeds).collect();

    let weights = learner::fit(&examples, terms);
    let scores: Vec<_> = vectors.iter().map(|vector| dot(vector, &weights)).collect();
    let scores = standardised(&neighbours::smoothed(&scores, vectors, terms));
    // Softened so that even an outlier among very many records stays short of 1.
    let between = |score: f32| logistic(score.asinh());
    scores
        .into_iter()
        .zip(decided)
        .map(|(score, decision)| decision.map_or_else(|| between(score), f32::from))
        .collect()
}

fn standardised(scores: &[f32]) -> Vec<f32> {
    let count = scores.len() as f32;
    let mean = scores.iter().sum::<f32>() / count;
    let deviation = (scores.iter().map(|score| (score - mean).powi(2)).sum::<f32>() / count).sqrt();
    scores.iter().map(|score| (score - mean) / deviation.max(1e-6)).collect()
}
