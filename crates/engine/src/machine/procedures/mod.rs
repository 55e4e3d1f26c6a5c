//! How each format of report is made, a file for each, and what the dials add to any of them.

mod executive;
mod fact_check;
mod interrogation;
mod matrix;
mod memo;
mod perspectives;
mod review;
mod survey;

use researchx_core::{CounterEvidence, ReportFormat};

pub(super) use self::matrix::{MOST_PLAYERS, PAGES_FOR_A_CELL};
pub(super) use self::survey::MOST_STUDIES;
use super::angles::Angle;
use super::claims::Kept;
use super::gather::places;
use super::planning::Study;
use super::replay::{Replay, all};
use super::sections::{Body, Section};
use crate::output::{Origin, Output};
use crate::step::{Place, Task};

pub(super) fn conduct<'a>(replay: &mut Replay<'a>, study: &Study<'a>) -> Option<Vec<Section>> {
    recall(replay, study)?;
    let own = match replay.spec.dials.format {
        ReportFormat::Memo => memo::conduct(replay, study),
        ReportFormat::Executive => executive::conduct(replay, study),
        ReportFormat::Survey => survey::conduct(replay, study),
        ReportFormat::Review => review::conduct(replay, study),
        ReportFormat::FactCheck => fact_check::conduct(replay, study),
        ReportFormat::Perspectives => perspectives::conduct(replay, study),
        ReportFormat::Matrix => matrix::conduct(replay, study),
        ReportFormat::Answer => interrogation::conduct(replay, study),
    };
    let dials = &replay.spec.dials;
    if dials.format == ReportFormat::Review {
        if dials.perspectives > 0 || dials.counter_evidence != CounterEvidence::Off || dials.corroboration > 1 {
            let warning = "A review cites only the studies that its protocol includes, so the dials perspectives, \
                           counter_evidence and corroboration were not applied.";
            replay.notes.warnings.push(warning.into());
        }
        return own;
    }
    let (viewpoints, against) = (viewpoints(replay, study), counter_evidence(replay, study));
    Some(own?.into_iter().chain(viewpoints?).chain(against?).chain([from_earlier(replay)]).collect())
}

/// Memory holds nothing of the user's own documents, so a run on those alone has no use for it.
fn recall<'a>(replay: &mut Replay<'a>, study: &Study<'a>) -> Option<()> {
    replay.earlier.extend(&study.research.earlier);
    // A review must account for every source by its own searches, and a run that is repeated is meant to read afresh.
    // A retry keeps what its parent had recalled.
    let is_sequel = study.research.parent.is_some() && !replay.journal.has("recall");
    let stands_alone = replay.spec.dials.format == ReportFormat::Review || is_sequel;
    if !stands_alone
        && places(replay.spec).iter().any(|place| matches!(place, Place::Online(_)))
        && let Some(Output::Recalled(recalled)) = replay.want("recall", || Task::Recall)?
    {
        replay.earlier.extend(recalled);
    }
    Some(())
}

fn viewpoints(replay: &mut Replay, study: &Study) -> Option<Vec<Section>> {
    let dials = &replay.spec.dials;
    if dials.perspectives == 0 || dials.format == ReportFormat::Perspectives {
        return Some(Vec::new());
    }
    let known = study.scout(replay)?;
    let angles = study.viewpoints(replay, &known, dials.perspectives.into())?;
    all(angles.iter().zip(1..).map(|(angle, number)| {
        let case = study.case(replay, &format!("view{number}"), angle, &known)?;
        let body = Body::either(case.prose, &case.sentences, study.methodology.outline.findings.claims);
        Some(Section::new(&angle.aspect.heading, body))
    }))
}

/// A fact-check searches against each of its statements instead.
fn counter_evidence(replay: &mut Replay, study: &Study) -> Option<Option<Section>> {
    let dials = &replay.spec.dials;
    if dials.counter_evidence == CounterEvidence::Off || dials.format == ReportFormat::FactCheck {
        return Some(None);
    }
    let angle = Angle::counter_evidence(&replay.topic);
    let case = study.case(replay, "against", &angle, &[])?;
    let remark = case.sentences.is_empty().then(|| "A search for it found none.".into());
    let mut claims = case.prose;
    if claims.is_empty() {
        claims.extend(case.sentences.iter().take(study.methodology.outline.findings.claims.max(3)).map(Kept::quoting));
    }
    Some(Some(Section { remark, ..Section::new(&angle.aspect.heading, Body::Fixed(claims)) }))
}

/// The claims that earlier runs checked, where they rest on what this run finds to be evidence too.
fn from_earlier(replay: &Replay) -> Section {
    let mut claims = Vec::new();
    for earlier in &replay.earlier {
        for (text, checked, is_verbatim) in &earlier.claims {
            let is_read = |origin: &Origin| replay.notes.pages.iter().any(|page| page.origin == *origin);
            let bears = replay.notes.evidence.iter().any(|own| checked.quotes.iter().any(|quote| quote.overlaps(own)));
            if bears && checked.quotes.iter().all(|quote| is_read(&quote.origin)) {
                let reused_from = Some(earlier.run.clone());
                claims.push(Kept { is_verbatim: *is_verbatim, reused_from, ..Kept::new(text, checked.clone()) });
            }
        }
    }
    Section::new("From earlier research", Body::Written(claims))
}
