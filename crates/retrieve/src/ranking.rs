//! Scoring documents and their passages with BM25, in which headings and titles count too.

use crate::indexed::Passage;
use crate::query::Weighed;
use crate::{Indexed, Query};

/// A passage bears on a question when, with its headings and title, it holds this much of some wording of it.
const LEAST_COVERAGE: f32 = 0.5;

/// The places in `pool` of at most `limit` documents that bear on `query`, best first.
pub fn rank(query: &Query, pool: &[&Indexed], limit: usize) -> Vec<usize> {
    let scored = score(&Weighed::new(query, pool), pool);
    let mut documents: Vec<_> = scored.iter().map(|passage| (passage.document, passage.document_score)).collect();
    documents.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    documents.dedup();
    documents.into_iter().take(limit).map(|(document, _)| document).collect()
}

/// A passage that bears on the query. Both scores are shares of the best in the pool.
#[derive(Debug)]
pub(crate) struct Scored<'a> {
    pub(crate) document: usize,
    pub(crate) passage: &'a Passage,
    pub(crate) passage_score: f32,
    pub(crate) document_score: f32,
}

impl Scored<'_> {
    pub(crate) fn score(&self) -> f32 {
        0.6 * self.passage_score + 0.4 * self.document_score
    }
}

/// Every passage that bears on the query, best first.
pub(crate) fn score<'a>(query: &Weighed, pool: &[&'a Indexed]) -> Vec<Scored<'a>> {
    let passage_length = mean(pool.iter().flat_map(|indexed| &indexed.passages).map(|passage| passage.body.length));
    let document_length = mean(pool.iter().map(|indexed| indexed.body.length));
    let mut scored = Vec::new();
    for (document, indexed) in pool.iter().enumerate() {
        if query.names().count() > 0 && !query.names().any(|name| indexed.mentions(name.term)) {
            continue;
        }
        let first = scored.len();
        for passage in &indexed.passages {
            let in_context = |term| passage.headings.has(term) || indexed.title.has(term) || indexed.address.has(term);
            if query.coverage(|term| passage.body.has(term) || in_context(term)) < LEAST_COVERAGE {
                continue;
            }
            let passage_score = query.mean(|term| {
                let context =
                    f32::from(u8::from(passage.headings.has(term))) + 0.5 * f32::from(u8::from(in_context(term)));
                saturated(passage.body.count(term), passage.body.length, passage_length, context, 1.2)
            });
            scored.push(Scored { document, passage, passage_score, document_score: 0.0 });
        }
        // A page that is about the question has its words throughout and in its title, and several good passages.
        let own = &mut scored[first..];
        own.sort_by(|a, b| b.passage_score.total_cmp(&a.passage_score));
        let best_passages: f32 = own.iter().zip([0.6, 0.25, 0.15]).map(|(one, share)| share * one.passage_score).sum();
        let whole = query.mean(|term| {
            let context = 4.0 * f32::from(u8::from(indexed.title.has(term)))
                + 2.0 * f32::from(u8::from(indexed.address.has(term)));
            saturated(indexed.body.count(term), indexed.body.length, document_length, context, 3.0)
        });
        own.iter_mut().for_each(|one| one.document_score = whole + best_passages);
    }
    let best = |of: fn(&Scored) -> f32| scored.iter().map(of).fold(f32::EPSILON, f32::max);
    let (best_passage, best_document) = (best(|one| one.passage_score), best(|one| one.document_score));
    for one in &mut scored {
        one.passage_score /= best_passage;
        one.document_score /= best_document;
    }
    scored.sort_by(|a, b| b.score().total_cmp(&a.score()));
    scored
}

/// BM25's term frequency, from 0 to 1. `context` counts as occurrences whatever the length.
fn saturated(count: u32, length: usize, mean_length: f32, context: f32, k1: f32) -> f32 {
    let frequency = count as f32 / (0.4 + 0.6 * length as f32 / mean_length) + context;
    frequency / (frequency + k1)
}

fn mean(lengths: impl Iterator<Item = usize>) -> f32 {
    let (total, count) = lengths.fold((0, 0), |(total, count), length| (total + length, count + 1));
    (total as f32 / count.max(1) as f32).max(1.0)
}
