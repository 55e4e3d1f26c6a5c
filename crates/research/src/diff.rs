//! What one run claims that another does not.

use researchx_core::{Claim, FactRuling, Run, RunId};
use researchx_retrieve::Gist;
use researchx_text::{sentences, words};
use schemars::JsonSchema;
use serde::Serialize;

/// Two claims on the same point share this much of their words, each of the other's.
const SAME_POINT: f32 = 0.6;
/// A sentence of fewer words may well turn up in a claim on another point.
const SHORTEST_SHARED: usize = 4;

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Diff {
    pub before: RunId,
    pub after: RunId,
    pub added: Vec<Claim>,
    pub dropped: Vec<Claim>,
    /// Claims on the same point whose wording or verdict differs. One that joins several of the other run's is in a pair
    /// with each.
    pub changed: Vec<Change>,
    pub unchanged: usize,
    /// The statements that two fact-checks rule differently on.
    pub rulings: Vec<Reversal>,
    /// The URLs that only one of the two cites.
    pub sources_added: Vec<String>,
    pub sources_dropped: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Change {
    pub before: Claim,
    pub after: Claim,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Reversal {
    pub statement: String,
    pub before: FactRuling,
    pub after: FactRuling,
}

impl Diff {
    pub fn between(before: &Run, after: &Run) -> Self {
        let [old, new] = [before, after].map(|run| run.claims.iter().map(|it| it.text.as_str()).collect::<Vec<_>>());
        let pairs = partners(&old, &new);
        let (mut changed, mut unchanged) = (Vec::new(), 0);
        for &(a, b) in &pairs {
            let (was, is) = (&before.claims[a], &after.claims[b]);
            if was.text == is.text && was.verdict == is.verdict {
                unchanged += 1;
            } else {
                changed.push(Change { before: was.clone(), after: is.clone() });
            }
        }
        let added = (0..new.len()).filter(|&b| pairs.iter().all(|pair| pair.1 != b));
        let dropped = (0..old.len()).filter(|&a| pairs.iter().all(|pair| pair.0 != a));
        let only_in = |run: &Run, other: &Run| {
            let (own, theirs) = (run.cited_sources(), other.cited_sources());
            own.iter()
                .filter(|one| theirs.iter().all(|their| their.url != one.url))
                .map(|one| one.url.clone())
                .collect()
        };
        let rulings = after.findings.iter().filter_map(|finding| {
            let earlier = before.findings.iter().find(|earlier| earlier.heading == finding.heading)?.ruling?;
            let now = finding.ruling.filter(|&now| now != earlier)?;
            Some(Reversal { statement: finding.heading.clone(), before: earlier, after: now })
        });
        Self {
            rulings: rulings.collect(),
            before: before.id.clone(),
            after: after.id.clone(),
            added: added.map(|b| after.claims[b].clone()).collect(),
            dropped: dropped.map(|a| before.claims[a].clone()).collect(),
            changed,
            unchanged,
            sources_added: only_in(after, before),
            sources_dropped: only_in(before, after),
        }
    }
}

/// The places in `old` and in `new` of the claims that are on the same point, in the order of `new`.
fn partners(old: &[&str], new: &[&str]) -> Vec<(usize, usize)> {
    let [first, second] = [old, new].map(|texts| texts.iter().map(|text| Wording::of(text)).collect::<Vec<_>>());
    let (mut alike, mut overlapping) = (Vec::new(), Vec::new());
    for (a, one) in first.iter().enumerate() {
        for (b, other) in second.iter().enumerate() {
            let share = one.gist.share_in(&other.gist).min(other.gist.share_in(&one.gist));
            let likeness = if old[a] == new[b] { 2.0 } else { share };
            if likeness >= SAME_POINT {
                alike.push((likeness, a, b));
            }
            if one.has_a_sentence_of(other) || other.has_a_sentence_of(one) {
                overlapping.push((likeness, a, b));
            }
        }
    }
    // The most alike go one to one. A claim that is left over then joins any with which it shares a whole sentence.
    let (mut pairs, mut old_taken, mut new_taken) = (Vec::new(), vec![false; old.len()], vec![false; new.len()]);
    for (mut candidates, may_share) in [(alike, false), (overlapping, true)] {
        candidates.sort_by(|x, y| y.0.total_cmp(&x.0));
        for (_, a, b) in candidates {
            let is_barred = if may_share { old_taken[a] && new_taken[b] } else { old_taken[a] || new_taken[b] };
            if !is_barred {
                (old_taken[a], new_taken[b]) = (true, true);
                pairs.push((a, b));
            }
        }
    }
    pairs.sort_by_key(|&(a, b)| (b, a));
    pairs
}

/// A claim as it is compared. Its texts are words in lower case, each between two spaces.
struct Wording {
    gist: Gist,
    whole: String,
    sentences: Vec<String>,
}

impl Wording {
    fn of(text: &str) -> Self {
        let spaced = |text: &str| format!(" {} ", words(text).join(" ").to_lowercase());
        let parts = sentences(text).into_iter().map(|range| &text[range]);
        let telling = parts.filter(|sentence| words(sentence).len() >= SHORTEST_SHARED);
        Self { gist: Gist::of(text), whole: spaced(text), sentences: telling.map(spaced).collect() }
    }

    fn has_a_sentence_of(&self, other: &Self) -> bool {
        other.sentences.iter().any(|sentence| self.whole.contains(sentence.as_str()))
    }
}

#[cfg(test)]
mod tests {
    use super::partners;

    #[test]
    fn a_sentence_that_the_other_run_has_inside_a_longer_claim_is_not_on_its_own() {
        let short = ["The trial lasted two years.", "A cartridge costs $12.", "Iron clogs the filter."];
        let long = ["Though a cartridge costs $12, few of the 310 homes bought spares. The trial lasted two years."];
        assert_eq!(partners(&short, &long), [(0, 0), (1, 0)]);
        assert_eq!(partners(&long, &short), [(0, 0), (0, 1)]);
        assert!(partners(&["A cartridge costs $1."], &long).is_empty());
    }
}
