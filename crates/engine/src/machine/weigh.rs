//! Which sources back a statement, and which conflict with it.

use researchx_core::Verdict;
use researchx_retrieve::{Gist, Query};

use super::claims::examine;
use super::explore::select;
use super::replay::{Replay, all};
use super::sections::sources_of;
use crate::step::{Checked, Excerpt, Origin, Output, Task};

const MOST_PASSAGES: usize = 8;
const PASSAGES_OF_A_SOURCE: usize = 2;
/// A checker may see a conflict between sentences on different things, so a quote must have this share of the words.
const SAME_MATTER: f32 = 0.6;

/// Each list has at most one entry for a source.
#[derive(Default)]
pub(super) struct Weighed {
    pub(super) backing: Vec<Checked>,
    pub(super) opposing: Vec<Checked>,
    /// Sentences on the subject that settle nothing.
    pub(super) nearest: Vec<Excerpt>,
}

pub(super) fn weigh(replay: &mut Replay, id: &str, statement: &str, query: &Query, pool: &[Origin]) -> Option<Weighed> {
    let evidence = select(replay, &format!("weigh/{id}"), query, pool)?;
    let mut passages: Vec<&Excerpt> = Vec::new();
    for passage in &evidence.passages {
        if passages.iter().filter(|taken| taken.origin == passage.origin).count() < PASSAGES_OF_A_SOURCE {
            passages.push(passage);
        }
    }
    let checks = all(passages.into_iter().take(MOST_PASSAGES).zip(1..).map(|(passage, number)| {
        let task = || Task::Check { claim: statement.into(), shown: vec![passage.clone()], cited: vec![0] };
        examine(replay, &format!("weigh/{id}/{number}"), statement, task)
    }))?;

    let (gist, mut weighed) =
        (Gist::of(statement), Weighed { nearest: evidence.sentences.clone(), ..Weighed::default() });
    for checked in checks.into_iter().filter(|checked| !checked.quotes.is_empty()) {
        let said: Vec<_> = checked.quotes.iter().map(|quote| quote.text.as_str()).collect();
        let side = match checked.ruling.verdict {
            Verdict::Supported => &mut weighed.backing,
            Verdict::Contradicted if gist.share_in(&Gist::of(&said.join(" "))) >= SAME_MATTER => &mut weighed.opposing,
            _ => continue,
        };
        if side.iter().all(|earlier| earlier.quotes[0].origin != checked.quotes[0].origin) {
            side.push(checked);
        }
    }
    Some(weighed)
}

/// How many independent sources `quotes` come from: copies of one text count once.
pub(super) fn independent<'e>(
    replay: &mut Replay,
    id: &str,
    quotes: impl IntoIterator<Item = &'e Excerpt>,
) -> Option<usize> {
    Some(copies(replay, id, &sources_of(quotes))?.iter().filter(|original| original.is_none()).count())
}

/// For each source, the place of one of which it is a near copy.
pub(super) fn copies(replay: &mut Replay, id: &str, sources: &[Origin]) -> Option<Vec<Option<usize>>> {
    if sources.len() < 2 {
        return Some(vec![None; sources.len()]);
    }
    let task = || Task::Compare { sources: sources.to_vec(), cited: Vec::new(), others: Vec::new() };
    match replay.need(&format!("copies/{id}"), task)? {
        Output::Compared { copies, .. } => Some(copies.clone()),
        _ => None,
    }
}
