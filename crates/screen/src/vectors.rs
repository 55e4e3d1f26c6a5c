//! Texts as TF-IDF vectors of word stems.

use std::collections::HashMap;

use researchx_text::{Analyser, Marks, fold, words};

/// How many words of an abstract one word of a title counts for.
const TITLE_WEIGHT: f32 = 3.0;

/// Terms with their weights, the heaviest first. Its length is 1, unless it is empty.
pub(crate) type Vector = Vec<(usize, f32)>;

/// A vector for each title and abstract, and the number of terms. A term that only one text has is left out.
pub(crate) fn of<'t>(texts: impl Iterator<Item = (&'t str, &'t str)>) -> (Vec<Vector>, usize) {
    let (mut by_word, mut by_stem) = (HashMap::new(), HashMap::new());
    let mut term = |word: &str| {
        by_word.get(word).copied().unwrap_or_else(|| {
            let next = by_stem.len();
            let term = *by_stem.entry(Analyser::ENGLISH.stem(word).into_owned()).or_insert(next);
            by_word.insert(word.to_owned(), term);
            term
        })
    };
    let count = |(title, abstract_)| {
        let mut uses = Vector::new();
        for (text, weight) in [(title, TITLE_WEIGHT), (abstract_, 1.0)] {
            let text = fold(text, Marks::Accents).replace('.', " ");
            let telling = words(&text).into_iter().filter(|word| word.len() > 1 && word.contains(char::is_alphabetic));
            uses.extend(telling.map(|word| (term(word), weight)));
        }
        uses.sort_unstable_by_key(|&(term, _)| term);
        uses.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|used| used.1).sum())).collect()
    };
    let mut vectors: Vec<Vector> = texts.map(count).collect();

    let mut holders = vec![0_u32; by_stem.len()];
    vectors.iter().flatten().for_each(|&(term, _)| holders[term] += 1);
    let all = vectors.len() as f32;
    for vector in &mut vectors {
        vector.retain(|&(term, _)| holders[term] > 1);
        for (term, weight) in &mut *vector {
            *weight = (1.0 + weight.ln()) * (1.0 + ((all + 1.0) / (holders[*term] as f32 + 1.0)).ln());
        }
        let length = vector.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
        vector.iter_mut().for_each(|(_, weight)| *weight /= length);
        vector.sort_by(|a, b| b.1.total_cmp(&a.1));
    }
    (vectors, holders.len())
}

pub(crate) fn dot(vector: &Vector, weights: &[f32]) -> f32 {
    vector.iter().map(|&(term, weight)| weight * weights[term]).sum()
}
