//! Choosing the sentences that answer a question best, without repeats.

use std::collections::HashMap;
use std::ops::Range;

use researchx_core::Result;
use researchx_neural::Reranker;

use crate::lexicon::{self, Rarity};
use crate::prose::{Excerpt, excerpts};
use crate::query::Weighed;
use crate::question::{Intent, is_figure};
use crate::ranking::Scored;
use crate::terms::{Bag, Term, terms, words};
use crate::{Gist, Indexed, Query};

/// The reranker reads about 40 sentences in a CPU second, so it sees only the best by keywords.
const RERANKED: usize = 32;
/// Sentences that score less than this share of the best are padding.
const LEAST_SHARE: f32 = 0.7;

#[derive(Debug)]
pub(crate) struct Candidate {
    /// The place of its passage among those that were scored.
    pub(crate) passage: usize,
    pub(crate) document: usize,
    pub(crate) range: Range<usize>,
    pub(crate) score: f32,
    gist: Gist,
}

/// The sentences of `passages` that bear on the query, best first.
pub(crate) fn candidates(query: &Query, weighed: &Weighed, pool: &[&Indexed], passages: &[Scored]) -> Vec<Candidate> {
    let scorer = Scorer {
        weighed,
        intent: Intent::of(&query.focus),
        theme: theme(weighed, pool, passages),
        copulas: ["is", "are"].map(Term::of),
    };
    let mut found = Vec::new();
    for (place, scored) in passages.iter().enumerate() {
        let indexed = pool[scored.document];
        for excerpt in excerpts(indexed.document(), &scored.passage.range) {
            if let Some(score) = scorer.score(indexed, scored, &excerpt) {
                let gist = Gist::of(indexed.text(&excerpt.range));
                found.push(Candidate { passage: place, document: scored.document, range: excerpt.range, score, gist });
            }
        }
    }
    found.sort_by(|a, b| b.score.total_cmp(&a.score));
    found
}

struct Scorer<'a> {
    weighed: &'a Weighed,
    intent: Intent,
    theme: Vec<Term>,
    copulas: [Term; 2],
}

impl Scorer<'_> {
    fn score(&self, indexed: &Indexed, scored: &Scored, excerpt: &Excerpt) -> Option<f32> {
        let text = indexed.text(&excerpt.range);
        let sequence = terms(text);
        let (own, block) = (Bag::new(sequence.clone()), Bag::new(terms(indexed.text(&excerpt.block))));
        let headings = &scored.passage.headings;
        let query_terms = || self.weighed.terms.iter().filter(|term| term.in_pool);

        // A sentence must itself touch the question, and a sub-question's sentence must touch what sets it apart.
        let has_cue = self.intent.cues.iter().any(|&cue| own.has(cue));
        let touches = query_terms().any(|term| own.has(term.term) && (term.rarity > Rarity::Frame || has_cue));
        let distinctive: Vec<_> = self.weighed.terms.iter().filter(|term| term.in_focus && !term.in_topic).collect();
        let held = distinctive.iter().filter(|term| own.has(term.term) || headings.has(term.term)).count();
        let is_apt = 3 * held >= 2 * distinctive.len().min(3) || (self.intent.is_facet && (has_cue || held > 0));
        if !touches || !is_apt {
            return None;
        }

        let matched = self.weighed.mean(|term| {
            let places = [(&own, 1.0), (headings, 0.7), (&block, 0.45), (&scored.passage.body, 0.3)];
            let near = places.iter().find(|(bag, _)| bag.has(term)).map_or(0.0_f32, |(_, credit)| *credit);
            near.max(0.8 * scored.aboutness(term))
        });
        let pairs = &self.weighed.pairs;
        let phrases = pairs.iter().filter(|(a, b)| sequence.windows(2).any(|pair| pair == [*a, *b])).count();
        let on_theme = self.theme.iter().filter(|&&term| own.has(term)).count();
        let is_asked = |term| self.weighed.terms.iter().any(|asked| asked.term == term);
        let is_subject = |term| query_terms().any(|asked| asked.term == term && asked.rarity > Rarity::Frame);
        let has_figure = words(text).iter().any(|word| is_figure(word) && !is_asked(Term::of(word)));
        let opens = scored.passage.opens_section && excerpt.range.start == scored.passage.range.start;
        let defines = sequence.windows(2).take(8).any(|pair| is_subject(pair[0]) && self.copulas.contains(&pair[1]));
        let identifiers =
            text.split(' ').filter(|token| is_identifier(token) && !terms(token).into_iter().all(is_asked)).count();
        let adjustments = [
            (has_cue, 0.14),
            (has_figure && self.intent.wants_figure, 0.3),
            (defines, if self.intent.wants_definition { 0.14 } else { 0.04 }),
            (opens, 0.06),
            // What a sentence opens with is what it is about. A condition or an identifier marks a special case.
            (sequence.iter().take(4).any(|&term| is_subject(term)), 0.06),
            (text.starts_with("If ") || text.starts_with("Note ") || text.starts_with("Unless "), -0.1),
            (identifiers > 0 && !self.intent.wants_particulars, -0.07),
            (identifiers > 2, -0.07),
            (excerpt.is_joined, -0.05),
        ];
        let score = matched.min(1.1)
            + 0.1 * phrases as f32 / pairs.len().clamp(1, 4) as f32
            + 0.025 * on_theme.min(4) as f32
            + 0.3 * scored.passage_score
            + scored.document_score * (0.45 + 0.15 * scored.earliness)
            + adjustments.iter().filter(|(applies, _)| *applies).map(|(_, amount)| amount).sum::<f32>();
        Some(score * excerpt.polish)
    }
}

fn is_identifier(token: &str) -> bool {
    token.contains('_') || token.contains("()") || token.contains('=')
}

/// The words, beyond the question's own, that the best passages have in common: what the answer is likely made of.
fn theme(weighed: &Weighed, pool: &[&Indexed], passages: &[Scored]) -> Vec<Term> {
    let mut votes: HashMap<Term, (usize, usize)> = HashMap::new();
    for (place, scored) in passages.iter().take(10).enumerate() {
        let text = pool[scored.document].text(&scored.passage.range);
        for word in words(text).into_iter().filter(|word| !lexicon::is_stop_word(word) && word.len() > 2) {
            let (count, last) = votes.entry(Term::of(word)).or_insert((0, usize::MAX));
            *count += usize::from(std::mem::replace(last, place) != place);
        }
    }
    let all = || pool.iter().flat_map(|indexed| &indexed.passages);
    let total = all().count() as f32;
    let mut ranked: Vec<(f32, Term)> = (votes.into_iter())
        .filter(|(term, (count, _))| *count >= 3 && weighed.terms.iter().all(|asked| asked.term != *term))
        .map(|(term, (count, _))| {
            (count as f32 * (total / all().filter(|one| one.body.has(term)).count() as f32).ln(), term)
        })
        .collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    ranked.into_iter().take(12).map(|(_, term)| term).collect()
}

/// Keeps the best candidates and blends in the reranker's opinion of each, read under its heading.
pub(crate) fn rerank(
    reranker: &Reranker,
    question: &str,
    pool: &[&Indexed],
    passages: &[Scored],
    candidates: &mut Vec<Candidate>,
) -> Result<()> {
    candidates.truncate(RERANKED);
    let read = |one: &Candidate| pool[one.document].in_context(passages[one.passage].passage, &one.range);
    let texts: Vec<String> = candidates.iter().map(read).collect();
    let logits = reranker.score(question, &texts.iter().map(String::as_str).collect::<Vec<_>>())?;
    let best = logits.iter().copied().fold(f32::MIN, f32::max);
    for (candidate, logit) in candidates.iter_mut().zip(logits) {
        // Logits run from about -11 to 11. Ten below the best costs a sentence a quarter of its score.
        candidate.score *= 1.0 - (best - logit).min(12.0) / 40.0;
    }
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
    Ok(())
}

/// At most `limit` candidates, each the best that the ones before it leave something to add to.
pub(crate) fn varied(candidates: &[Candidate], limit: usize) -> Vec<&Candidate> {
    let least = candidates.first().map_or(0.0, |best| best.score * LEAST_SHARE);
    let mut left: Vec<_> =
        candidates.iter().filter(|one| one.score >= least).take(8 * limit).map(|one| (one, one.score)).collect();
    let mut chosen = Vec::new();
    while chosen.len() < limit {
        let Some((best, _)) = left.iter().copied().reduce(|best, one| if one.1 > best.1 { one } else { best }) else {
            break;
        };
        chosen.push(best);
        let overlaps = |one: &Candidate| {
            one.document == best.document && one.range.start < best.range.end && best.range.start < one.range.end
        };
        left.retain(|(one, _)| !overlaps(one) && !one.gist.repeats(&best.gist));
        for (one, worth) in &mut left {
            let same_source = if one.document == best.document { 0.99 } else { 1.0 };
            *worth = worth.min(one.score * (1.0 - 0.2 * one.gist.share_in(&best.gist))) * same_source;
        }
    }
    chosen
}
