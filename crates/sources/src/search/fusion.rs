//! One ranking from several, with each source in it once.

use std::collections::HashMap;

use super::{Hit, Paper};
use crate::Endpoint;

/// The constant of reciprocal rank fusion (Cormack, Clarke and Büttcher, 2009).
const K: f64 = 60.0;

/// A source that more of the rankings hold rises, and ties go to the earlier ranking.
pub(super) fn fuse(rankings: Vec<Vec<Hit>>, resolver: &Endpoint) -> Vec<Hit> {
    let placed = rankings
        .into_iter()
        .enumerate()
        .flat_map(|(ranking, hits)| hits.into_iter().zip(1..).map(move |(hit, rank)| Placed { hit, ranking, rank }));
    let mut scored: Vec<_> = sources(placed.collect()).into_iter().map(|same| (score(&same), same)).collect();
    scored.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    scored.into_iter().filter_map(|(_, same)| merge(same, resolver)).collect()
}

struct Placed {
    hit: Hit,
    ranking: usize,
    rank: u32,
}

/// The hits of each source, in order of first appearance. One record with a DOI and a PMID joins two that had one each.
fn sources(all: Vec<Placed>) -> Vec<Vec<Placed>> {
    let mut earlier: Vec<usize> = (0..all.len()).collect();
    let first = |earlier: &[usize], mut index: usize| {
        while earlier[index] != index {
            index = earlier[index];
        }
        index
    };
    let mut holders = HashMap::new();
    for (index, placed) in all.iter().enumerate() {
        for identity in placed.hit.identities() {
            let (a, b) = (first(&earlier, *holders.entry(identity).or_insert(index)), first(&earlier, index));
            earlier[a.max(b)] = a.min(b);
        }
    }
    let mut groups: Vec<Vec<Placed>> = all.iter().map(|_| Vec::new()).collect();
    for (index, placed) in all.into_iter().enumerate() {
        groups[first(&earlier, index)].push(placed);
    }
    groups.retain(|group| !group.is_empty());
    groups
}

/// A ranking that repeats a source still has one vote.
fn score(same: &[Placed]) -> f64 {
    same.chunk_by(|a, b| a.ranking == b.ranking).map(|repeats| 1.0 / (K + f64::from(repeats[0].rank))).sum()
}

fn merge(same: Vec<Placed>, resolver: &Endpoint) -> Option<Hit> {
    let mut hits: Vec<_> = same.into_iter().map(|placed| placed.hit).collect();
    match hits.iter_mut().filter_map(|hit| hit.paper.take()).reduce(Paper::merged) {
        Some(paper) => paper.into_hit(resolver),
        None => hits.into_iter().reduce(|first, next| Hit { published: first.published.or(next.published), ..first }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn resolver() -> Endpoint {
        Endpoint::built_in("https://doi.org")
    }

    fn hits(urls: &[&str]) -> Vec<Hit> {
        urls.iter().filter_map(|url| Hit::new(url, "", "")).collect()
    }

    #[test]
    fn a_page_in_both_rankings_comes_first_and_once() {
        let first = hits(&["https://a.example", "https://b.example", "https://both.example/x", "https://b.example/"]);
        let second = hits(&["https://c.example", "http://www.both.example/x/"]);
        let expected = hits(&["https://both.example/x", "https://a.example", "https://c.example", "https://b.example"]);
        assert_eq!(fuse(vec![first, second], &resolver()), expected);
    }

    #[test]
    fn records_that_share_no_identifier_are_joined_by_a_third_in_any_order() {
        let some = |text: &str| Some(text.to_owned());
        let preprint = Paper { doi: some("10.48550/arXiv.2301.01234"), title: "Draft".into(), ..Paper::default() };
        let indexed = Paper { pmid: some("7"), title: "Final".into(), is_retracted: true, ..Paper::default() };
        let bridge = Paper { doi: some("10.1/X"), pmid: some("7"), arxiv: some("2301.01234v2"), ..Paper::default() };
        let mut rankings =
            [preprint, indexed, bridge].map(|paper| Vec::from_iter(paper.into_hit(&resolver()))).to_vec();
        rankings.push(hits(&["https://arxiv.org/pdf/2301.01234v1"]));
        for _ in 0..rankings.len() {
            rankings.rotate_left(1);
            let [hit] = &fuse(rankings.clone(), &resolver())[..] else { panic!("more than one hit") };
            let paper = hit.paper.as_ref().unwrap();
            assert_eq!((&*hit.url, paper.is_preprint, paper.is_retracted), ("https://doi.org/10.1/x", false, true));
        }
    }
}
