//! Reading as many pages of one provider's results as a search needs.

use std::collections::HashSet;

use researchx_core::{Error, Result};

use super::{Batch, Filters, Hit};

/// Each page costs money or goodwill, so a search for no more hits than this is content with [`FEW`].
pub(super) const ORDINARY_LIMIT: usize = 30;
const FEW: usize = 5;
const ORDINARY_PAGES: usize = 3;
/// A deep search reads at least this many pages if it needs them, and one for each this many hits that it wants.
const DEEP_PAGES: usize = 10;
const HITS_A_PAGE: usize = 20;

/// What one provider found.
#[derive(Debug, Default)]
pub(super) struct Ranking {
    /// Best first, admitted by the filters, and none twice.
    pub hits: Vec<Hit>,
    /// Why a later page is missing.
    pub shortfall: Option<Error>,
}

pub(super) async fn gather<Page: Future<Output = Result<Batch>>>(
    filters: &Filters,
    limit: usize,
    page: impl Fn(usize) -> Page,
) -> Result<Ranking> {
    let (enough, pages) = if limit > ORDINARY_LIMIT {
        (limit, DEEP_PAGES.max(limit / HITS_A_PAGE))
    } else {
        (limit.min(FEW), ORDINARY_PAGES)
    };
    let (mut ranking, mut seen) = (Ranking::default(), HashSet::new());
    for number in 0..pages {
        let Batch { mut hits, has_more } = match page(number).await {
            Ok(batch) => batch,
            Err(error) if ranking.hits.is_empty() => return Err(error),
            Err(error) => return Ok(Ranking { shortfall: Some(error), ..ranking }),
        };
        hits.retain(|hit| seen.insert(hit.url.clone()));
        // A provider that ignores the page number repeats itself.
        let is_last = !has_more || hits.is_empty();
        let room = limit - ranking.hits.len();
        ranking.hits.extend(hits.into_iter().filter(|hit| filters.admits_hit(hit)).take(room));
        if is_last || ranking.hits.len() >= enough {
            break;
        }
    }
    Ok(ranking)
}
