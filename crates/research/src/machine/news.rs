//! What those who watch a run are told of its workers and sections, beyond what single steps tell.
//!
//! Every replay notes all the news so far, and the recorder passes each piece on once. A process that takes a run over
//! tells it all again, so a reader must not count these events.

use researchx_core::text::{one_line, shortened};
use researchx_core::{EventKind, WrittenClaim};

use super::replay::Replay;
use super::writing::Prose;
use crate::evidence::Excerpt;

/// A worker may be waiting for thousands of documents, so only the first few of those are told at a time.
pub(super) const PAGES_TOLD: usize = 8;
const PASSAGES_TOLD: usize = 2;
const LONGEST_QUOTE: usize = 240;

/// The present worker is waiting for the page at `url`.
pub(super) fn opened(replay: &mut Replay, url: &str) {
    if let Some(worker) = replay.worker().map(|worker| worker.id.clone()) {
        replay.notes.news.push(EventKind::Opened { worker, url: url.into() });
    }
}

/// `passages` are what a worker or a section has to go by, best first.
pub(super) fn found<'e>(replay: &mut Replay, worker: &str, passages: impl IntoIterator<Item = &'e Excerpt>) {
    for passage in passages.into_iter().take(PASSAGES_TOLD) {
        let (url, quote) = (passage.origin.url.clone(), shortened(&one_line(&passage.text), LONGEST_QUOTE));
        replay.notes.news.push(EventKind::Found { worker: worker.into(), url, quote });
    }
}

pub(super) fn outlined(replay: &mut Replay, section: &str, heading: &str) {
    replay.notes.news.push(EventKind::Outlined { section: section.into(), heading: heading.into() });
}

/// `prose` has been through its checks.
pub(super) fn written(replay: &mut Replay, section: &str, heading: &str, prose: &Prose) {
    let claims = prose.claims().map(|kept| WrittenClaim { text: kept.text.clone(), verdict: kept.ruling.verdict });
    let (section, heading) = (section.to_owned(), heading.to_owned());
    replay.notes.news.push(EventKind::Written { section, heading, claims: claims.collect() });
}
