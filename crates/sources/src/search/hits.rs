//! The one shape of a result, and the merging of rankings.

use std::collections::HashSet;

use researchx_core::text::{one_line, shortened};
use serde::{Deserialize, Serialize};

use crate::canonical;

const MAX_HITS: usize = 30;
const MAX_TITLE_CHARS: usize = 300;
const MAX_SNIPPET_CHARS: usize = 1000;
/// The constant of reciprocal rank fusion (Cormack, Clarke and Büttcher, 2009).
const FUSION_K: f64 = 60.0;

/// A page that may be worth reading. Its title and snippet are the provider's words, and never evidence.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hit {
    /// Canonical.
    pub url: String,
    pub title: String,
    pub snippet: String,
}

impl Hit {
    /// `None` unless `url` is a web address.
    pub(super) fn new(url: &str, title: &str, snippet: &str) -> Option<Self> {
        Some(Self {
            url: canonical(url)?,
            title: shortened(&one_line(title), MAX_TITLE_CHARS),
            snippet: shortened(&one_line(snippet), MAX_SNIPPET_CHARS),
        })
    }

    /// The same for addresses that differ only in scheme, `www.` or a final slash, which nearly always are one page.
    fn page(&self) -> &str {
        let address = self.url.split_once("://").map_or(self.url.as_str(), |(_, address)| address);
        address.trim_start_matches("www.").trim_end_matches('/')
    }
}

/// The first hits of one provider, without repeats.
pub(super) fn ranking(hits: impl IntoIterator<Item = Hit>) -> Vec<Hit> {
    let mut seen = HashSet::new();
    hits.into_iter().filter(|hit| seen.insert(hit.page().to_owned())).take(MAX_HITS).collect()
}

/// One ranking from several. A page that more of them hold rises, and ties go to the earlier ranking.
pub(super) fn fuse(rankings: Vec<Vec<Hit>>) -> Vec<Hit> {
    let mut scored: Vec<(Hit, f64)> = Vec::new();
    for (hit, rank) in rankings.into_iter().flat_map(|hits| hits.into_iter().zip(1..)) {
        let share = 1.0 / (FUSION_K + f64::from(rank));
        match scored.iter_mut().find(|(known, _)| known.page() == hit.page()) {
            Some((_, score)) => *score += share,
            None => scored.push((hit, share)),
        }
    }
    scored.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    scored.into_iter().map(|(hit, _)| hit).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hits(urls: &[&str]) -> Vec<Hit> {
        urls.iter().filter_map(|url| Hit::new(url, "", "")).collect()
    }

    #[test]
    fn a_page_in_both_rankings_comes_first_and_once() {
        let first = hits(&["https://a.example", "https://b.example", "https://both.example/x"]);
        let second = hits(&["https://c.example", "http://www.both.example/x/"]);
        let expected = hits(&["https://both.example/x", "https://a.example", "https://c.example", "https://b.example"]);
        assert_eq!(fuse(vec![first, second]), expected);
    }
}
