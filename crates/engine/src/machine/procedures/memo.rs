//! A memo: one piece of prose whose opening is the answer, or the best sentences for each part of the question.

use crate::machine::explore::{explore, pooled};
use crate::machine::planning::Study;
use crate::machine::replay::Replay;
use crate::machine::sections::{Body, Section, titled};

pub(super) fn conduct(replay: &mut Replay, study: &Study) -> Option<Vec<Section>> {
    let (outline, topic) = (&study.methodology.outline, replay.topic.clone());
    let pool = pooled(&explore(replay, study))?;
    let evidence = study.overall(replay, &pool)?;
    let mut prose =
        study.prose(replay, "memo", &topic, &evidence.passages, outline.summary.claims + outline.findings.claims)?;
    if !prose.is_empty() {
        let details = prose.split_off(prose.len().min(outline.summary.claims));
        return Some(vec![
            titled(&outline.summary, Body::Written(prose)),
            titled(&outline.findings, Body::Written(details)),
        ]);
    }
    let (summary, parts) = study.extracted_summary(replay, &pool, evidence)?;
    let most = if parts.len() > 1 { (outline.findings.claims * 2).div_ceil(3) } else { outline.findings.claims };
    let details =
        parts.into_iter().map(|(heading, sentences)| Section::new(&heading, Body::Extracted { sentences, most }));
    Some(std::iter::once(summary).chain(details).collect())
}
