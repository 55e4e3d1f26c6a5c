//! Active learning: the question and criteria are the first relevant examples, and each decision is one more.

use crate::learner::{self, Features, Label, logistic};
use crate::neighbours::{self, Neighbours};
use crate::vectors::{self, Vector};
use crate::{Criteria, Record};

/// The weight of a decision against the penalty on the model. With so few examples, a timid model ranks best.
const DECISION_WEIGHT: f32 = 0.4;
/// How many included records the question counts for, and likewise the criteria.
const QUESTION_WORTH: f32 = 1.5;
/// How many excluded records all the undecided ones count for together. Most of them will be excluded.
const UNDECIDED_WORTH: f32 = 6.0;
/// How much the model of meanings counts, beside that of words.
const MEANING_WEIGHT: f32 = 0.2;
/// In standard deviations. A record with no abstract is mostly a letter or a notice, and its few words mislead.
const NO_ABSTRACT_PENALTY: f32 = 1.0;

/// All that ranking needs of a set of records, and that no decision changes.
#[derive(Debug)]
pub struct Ranker {
    /// Of each record, and then of the question and the criteria.
    words: Vec<Vector>,
    terms: usize,
    /// Likewise, or else empty.
    meanings: Vec<Vec<f32>>,
    neighbours: Vec<Neighbours>,
    has_abstract: Vec<bool>,
}

impl Ranker {
    /// What to embed for [`new`](Self::new). A title ranks as well as a whole abstract, in a tenth of the time.
    pub fn texts_to_embed(question: &str, criteria: &Criteria, records: &[Record]) -> Vec<String> {
        let own = |record: &Record| if record.title.is_empty() { &record.abstract_ } else { &record.title }.clone();
        records.iter().map(own).chain([question.into(), criteria.wanted()]).collect()
    }

    /// `meanings` are the embeddings of [`texts_to_embed`](Self::texts_to_embed), or empty without an embedder.
    pub fn new(question: &str, criteria: &Criteria, records: &[Record], meanings: Vec<Vec<f32>>) -> Self {
        let (wanted, count) = (criteria.wanted(), records.len());
        let texts = records.iter().map(|record| (record.title.as_str(), record.abstract_.as_str()));
        let (words, terms) = vectors::of(texts.chain([(question, ""), ("", wanted.as_str())]));
        let mut meanings = centred(meanings, count);
        meanings.iter_mut().skip(count + 1).filter(|_| wanted.is_empty()).for_each(|none| none.fill(0.0));
        let neighbours = neighbours::of(&words[..count], terms, &meanings);
        let has_abstract = records.iter().map(|record| !record.abstract_.is_empty()).collect();
        Self { words, terms, meanings, neighbours, has_abstract }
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
        let labels = self.labels(&decided);
        let mut scores = standardised(&learner::scores(&self.words, &labels, self.terms)[..count]);
        if let Some(first) = self.meanings.first() {
            let by_meaning = standardised(&learner::scores(&self.meanings, &labels, first.len())[..count]);
            scores.iter_mut().zip(by_meaning).for_each(|(score, more)| *score += MEANING_WEIGHT * more);
        }
        let scores = standardised(&neighbours::smoothed(&scores, &self.neighbours));
        let penalty = if self.has_abstract.contains(&true) { NO_ABSTRACT_PENALTY } else { 0.0 };
        let finished = |((score, has_abstract), decision): ((f32, &bool), Option<bool>)| {
            // Softened so that even an outlier among very many records stays short of 1.
            decision.map_or_else(|| logistic((score - penalty * f32::from(!has_abstract)).asinh()), f32::from)
        };
        scores.into_iter().zip(&self.has_abstract).zip(decided).map(finished).collect()
    }

    fn labels(&self, decided: &[Option<bool>]) -> Vec<Label> {
        let count = |state| decided.iter().filter(|&&decision| decision == state).count() as f32;
        let seeds = self.words[decided.len()..].iter().map(|vector| QUESTION_WORTH * f32::from(!vector.is_empty()));
        let relevant = count(Some(true)) + seeds.clone().sum::<f32>();
        // The two classes weigh the same in all, however few are included.
        let excluded = DECISION_WEIGHT * relevant.max(1.0) / (count(Some(false)) + UNDECIDED_WORTH);
        let undecided = excluded * UNDECIDED_WORTH / count(None).max(1.0);
        let label = |decision: &Option<bool>| match decision {
            Some(true) => Label { is_relevant: true, weight: DECISION_WEIGHT },
            Some(false) => Label { is_relevant: false, weight: excluded },
            None => Label { is_relevant: false, weight: undecided },
        };
        decided
            .iter()
            .map(label)
            .chain(seeds.map(|worth| Label { is_relevant: true, weight: DECISION_WEIGHT * worth }))
            .collect()
    }
}

/// The records of one search are all alike. Taking away the mean of the first `count` leaves what sets each apart.
fn centred(mut vectors: Vec<Vec<f32>>, count: usize) -> Vec<Vec<f32>> {
    let mut mean = vec![0.0; vectors.first().map_or(0, Vec::len)];
    vectors.iter().take(count).for_each(|vector| vector.add_to(&mut mean, 1.0 / count as f32));
    for vector in &mut vectors {
        mean.add_to(vector, -1.0);
        let length = vector.dot(vector).sqrt().max(1e-6);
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
