//! Lets each record share in the scores of those most like it.
//!
//! The last relevant records to be found are those with no abstract or with unusual words, and their company gives
//! them away.

use crate::vectors::{Vector, dot};

const NEIGHBOURS: usize = 25;

/// Neighbours are sought through a record's heaviest terms, among the records in which each of those is heaviest, and
/// the best candidates are then compared in full. That bounds the work for each record.
const TERMS_FOLLOWED: usize = 30;
const HOLDERS_OF_TERM: usize = 200;
const CANDIDATES: usize = 3 * NEIGHBOURS;

/// Each score, averaged with the mean score of its record's neighbours.
pub(crate) fn smoothed(scores: &[f32], vectors: &[Vector], terms: usize) -> Vec<f32> {
    let mut holders = vec![Vec::new(); terms];
    for (record, vector) in vectors.iter().enumerate() {
        vector.iter().for_each(|&(term, weight)| holders[term].push((record, weight)));
    }
    holders.iter_mut().for_each(|holders| keep_best(holders, HOLDERS_OF_TERM));

    let (mut overlap, mut spread) = (vec![0.0; vectors.len()], vec![0.0; terms]);
    let smooth = |(record, vector): (usize, &Vector)| {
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
        keep_best(&mut near, NEIGHBOURS);

        // In a short list the nearest may be barely alike, and then they count for little.
        let total = near.iter().map(|(_, likeness)| likeness).sum::<f32>();
        let theirs = near.iter().map(|&(other, likeness)| likeness * (scores[other] - scores[record])).sum::<f32>();
        scores[record] + 0.5 * theirs / total.max(1.0)
    };
    vectors.iter().enumerate().map(smooth).collect()
}

fn keep_best(records: &mut Vec<(usize, f32)>, count: usize) {
    if records.len() > count {
        records.select_nth_unstable_by(count, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        records.truncate(count);
    }
}
