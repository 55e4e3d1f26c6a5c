//! Lets each record share in the scores of those most like it.
//!
//! The last relevant records to be found are those with no abstract or with unusual words, and their company gives
//! them away.

use crate::vectors::{Vector, dot};

const NEIGHBOURS: usize = 25;
/// The share of two records' likeness that comes from their meaning, where that is known.
const MEANING_SHARE: f32 = 0.3;

/// Neighbours are sought through a record's heaviest terms, among the records in which each of those is heaviest, and
/// the best candidates are then compared in full. That bounds the work for each record.
const TERMS_FOLLOWED: usize = 30;
const HOLDERS_OF_TERM: usize = 200;
const CANDIDATES: usize = 3 * NEIGHBOURS;

/// The records most like one, each with its likeness.
pub(crate) type Neighbours = Vec<(usize, f32)>;

/// `meanings` is empty, or has a vector for each record.
pub(crate) fn of(vectors: &[Vector], terms: usize, meanings: &[Vec<f32>]) -> Vec<Neighbours> {
    let mut holders = vec![Vec::new(); terms];
    for (record, vector) in vectors.iter().enumerate() {
        vector.iter().for_each(|&(term, weight)| holders[term].push((record, weight)));
    }
    holders.iter_mut().for_each(|holders| keep_best(holders, HOLDERS_OF_TERM));

    let (mut overlap, mut spread) = (vec![0.0; vectors.len()], vec![0.0; terms]);
    let nearest = |(record, vector): (usize, &Vector)| {
        let mut near = Vec::new();
        for &(term, weight) in vector.iter().take(TERMS_FOLLOWED) {
            for &(other, other_weight) in holders[term].iter().filter(|holder| holder.0 != record) {
                if overlap[other] == 0.0 {
                    near.push((other, 0.0));
                }
                overlap[other] += weight * other_weight;
            }
        }
        near.iter_mut().for_each(|(other, likeness)| *likeness = std::mem::take(&mut overlap[*other]));
        keep_best(&mut near, CANDIDATES);
        vector.iter().for_each(|&(term, weight)| spread[term] = weight);
        near.iter_mut().for_each(|(other, likeness)| *likeness = dot(&vectors[*other], &spread));
        vector.iter().for_each(|&(term, _)| spread[term] = 0.0);
        for (other, likeness) in near.iter_mut().filter(|_| !meanings.is_empty()) {
            let by_meaning: f32 = meanings[record].iter().zip(&meanings[*other]).map(|(a, b)| a * b).sum();
            *likeness = (*likeness + MEANING_SHARE * (by_meaning - *likeness)).max(0.0);
        }
        keep_best(&mut near, NEIGHBOURS);
        near
    };
    vectors.iter().enumerate().map(nearest).collect()
}

/// Each score, averaged with the mean score of its record's neighbours.
pub(crate) fn smoothed(scores: &[f32], neighbours: &[Neighbours]) -> Vec<f32> {
    let smooth = |(own, near): (&f32, &Neighbours)| {
        // In a short list the nearest may be barely alike, and then they count for little.
        let total = near.iter().map(|(_, likeness)| likeness).sum::<f32>();
        own + 0.5 * near.iter().map(|&(other, likeness)| likeness * (scores[other] - own)).sum::<f32>() / total.max(1.0)
    };
    scores.iter().zip(neighbours).map(smooth).collect()
}

fn keep_best(records: &mut Vec<(usize, f32)>, count: usize) {
    if records.len() > count {
        records.select_nth_unstable_by(count, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        records.truncate(count);
    }
}
