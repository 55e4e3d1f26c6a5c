//! One ranking of documents out of four signals, for any number of wordings of a query.
//!
//! Keywords are scored over whole documents and over passages, and meaning for the best passage and for the text
//! around it. A document competes once, with its best passage, so no long one can crowd out the others.

use std::collections::BTreeMap;
use std::sync::Arc;

use researchx_core::Result;

use crate::index::{Grain, Index, PassageId, Search};
use crate::terms::query_words;

/// The weights of the signals. Keyword scores are shares of the best, and the others are cosines.
const DOCUMENT_KEYWORDS: f32 = 0.2;
const PASSAGE_KEYWORDS: f32 = 0.15;
const PASSAGE_MEANING: f32 = 0.35;
const SURROUNDING_MEANING: f32 = 0.3;

/// How many documents each signal puts forward, at the least.
const DEPTH: usize = 100;
const PASSAGES_PER_DOCUMENT: usize = 3;
/// How many passages on either side count as the text around one.
const REACH: usize = 2;
/// A passage that is put forward by its meaning alone must be this close to the query.
const LEAST_COSINE: f32 = 0.25;
/// The passage closest in meaning is shown in place of the best by keywords when it is closer by this much.
const CLEARLY_CLOSER: f32 = 0.1;

/// One way to put the query.
#[derive(Debug, Clone)]
pub(super) struct Wording {
    pub(super) text: String,
    pub(super) weight: f32,
    /// The embedder's identity, and the quantised vector that it made.
    pub(super) vector: Option<(String, Vec<u8>)>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Candidate {
    /// A place in the list of indexes.
    pub(super) index: usize,
    pub(super) passage: PassageId,
    /// From 0 to 1.
    pub(super) score: f32,
}

#[derive(Debug, Default)]
struct Signals {
    whole: Option<f32>,
    by_keywords: Option<(PassageId, f32)>,
    by_meaning: Option<(PassageId, f32)>,
}

/// The best `limit` documents, best first. The first of `wordings` is the query itself.
pub(super) fn rank(indexes: &[Arc<Index>], wordings: &[Wording], limit: usize) -> Result<Vec<Candidate>> {
    let total: f32 = wordings.iter().map(|wording| wording.weight).sum();
    let mut fused: BTreeMap<(usize, i64), Candidate> = BTreeMap::new();
    for wording in wordings {
        let ranked = rank_one(indexes, wording, limit)?;
        // A document that a wording did not put forward is no better for it than the last that it did.
        let floor =
            ranked.last().filter(|_| wordings.len() > 1 && ranked.len() >= DEPTH).map_or(0.0, |last| last.score);
        for found in ranked {
            let key = (found.index, found.passage.document());
            fused.entry(key).or_insert(Candidate { score: 0.0, ..found }).score +=
                (found.score - floor) * wording.weight / total;
        }
    }
    let mut ranked: Vec<_> = fused.into_values().collect();
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    ranked.truncate(limit);
    Ok(ranked)
}

/// Best first. Only the first `limit` are sure to come with their best passage.
fn rank_one(indexes: &[Arc<Index>], wording: &Wording, limit: usize) -> Result<Vec<Candidate>> {
    let (depth, words) = (DEPTH.max(limit), query_words(&wording.text));
    let words: Vec<_> = indexes.iter().map(|index| index.keywords.words(&words)).collect();
    let collections: Vec<_> = indexes.iter().map(|index| &index.keywords).zip(&words).collect();
    let (wholes, passages) =
        (Search::new(Grain::Documents, &collections)?, Search::new(Grain::Passages, &collections)?);
    let meaning = |place: usize| {
        let (index, (embedder, query)) = (&indexes[place], wording.vector.as_ref()?);
        Some((index.vectors.as_ref().filter(|_| index.collection.embedder == *embedder)?, query.as_slice()))
    };

    let mut signals: BTreeMap<(usize, i64), Signals> = BTreeMap::new();
    let (mut whole_scale, mut passage_scale) = (Scale::default(), Scale::default());
    for (place, index) in indexes.iter().enumerate() {
        let by_keywords = || {
            let best = passages.best(&index.keywords, None, depth * PASSAGES_PER_DOCUMENT)?;
            wholes.best(&index.keywords, None, depth).map(|wholes| (wholes, best))
        };
        let mut by_meaning = Vec::new();
        let (best_wholes, best_passages) = std::thread::scope(|scope| {
            if let Some((vectors, query)) = meaning(place) {
                let found = &mut by_meaning;
                scope.spawn(move || *found = vectors.nearest(query, &index.removed, depth));
            }
            by_keywords()
        })?;
        whole_scale.see(&best_wholes, depth);
        passage_scale.see(&best_passages, depth * PASSAGES_PER_DOCUMENT);
        for (id, score) in best_wholes {
            signals.entry((place, id.document())).or_default().whole = Some(score);
        }
        for found in best_passages {
            signals.entry((place, found.0.document())).or_default().by_keywords.get_or_insert(found);
        }
        for found in by_meaning {
            let key = (place, found.0.document());
            if found.1 >= LEAST_COSINE || signals.contains_key(&key) {
                signals.entry(key).or_default().by_meaning = Some(found);
            }
        }
    }

    let best_cosine = signals.values().filter_map(|one| Some(one.by_meaning?.1)).fold(0.0, f32::max);
    let mut ranked = Vec::new();
    for (&(place, document), one) in &signals {
        let (whole, passage) =
            (whole_scale.share(one.whole), passage_scale.share(one.by_keywords.map(|found| found.1)));
        // BM25 holds a book's length against it, but no document is worse than its best passage.
        let keywords = DOCUMENT_KEYWORDS * whole.max(passage) + PASSAGE_KEYWORDS * passage;
        let centre = one.by_meaning.or(one.by_keywords).map_or(PassageId::new(document, 0), |found| found.0);
        let cosines = meaning(place).and_then(|(vectors, query)| {
            vectors.cosine(query, centre).zip(vectors.cosine_around(query, centre, REACH))
        });
        // A document that awaits its vectors is taken to be as close in meaning as it is in words.
        let share = keywords / (DOCUMENT_KEYWORDS + PASSAGE_KEYWORDS);
        let guess = if best_cosine > 0.0 { share * best_cosine } else { share };
        let (own, around) = cosines.unwrap_or((guess, guess));
        let score = keywords + PASSAGE_MEANING * own.max(0.0) + SURROUNDING_MEANING * around.max(0.0);
        ranked.push(Candidate { index: place, passage: centre, score });
    }
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));

    for candidate in ranked.iter_mut().take(limit) {
        let (place, document) = (candidate.index, candidate.passage.document());
        let Signals { by_keywords, by_meaning, .. } = signals[&(place, document)];
        let by_keywords = match by_keywords {
            None => passages.best(&indexes[place].keywords, Some(document), 1)?.pop(),
            found => found,
        };
        if let Some((passage, _)) = by_keywords {
            let cosine = meaning(place).and_then(|(vectors, query)| vectors.cosine(query, passage));
            let is_beaten =
                |((_, closest), cosine): ((_, f32), f32)| closest >= LEAST_COSINE.max(cosine + CLEARLY_CLOSER);
            if !by_meaning.zip(cosine).is_some_and(is_beaten) {
                candidate.passage = passage;
            }
        }
    }
    Ok(ranked)
}

/// The range of one keyword signal.
#[derive(Debug, Default)]
struct Scale {
    best: f32,
    /// The most that a document can have scored without being listed.
    unlisted: f32,
}

impl Scale {
    fn see(&mut self, list: &[(PassageId, f32)], depth: usize) {
        self.best = self.best.max(list.first().map_or(0.0, |first| first.1));
        self.unlisted = self.unlisted.max(list.get(depth - 1).map_or(0.0, |last| last.1));
    }

    fn share(&self, score: Option<f32>) -> f32 {
        score.unwrap_or(self.unlisted * 0.8) / self.best.max(f32::MIN_POSITIVE)
    }
}
