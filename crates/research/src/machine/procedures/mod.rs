//! How each format of report is made, a file for each, and what the dials add to any of them.

mod executive;
mod fact_check;
mod interrogation;
mod long_report;
mod matrix;
mod memo;
mod perspectives;
mod review;
mod revision;
mod survey;

use researchx_core::{CounterEvidence, Plan};
use researchx_workflow::{Replayed, join};

use super::angles::Angle;
use super::claims::Kept;
use super::estimate::Work;
use super::gather::is_online;
use super::planning::{self, Study};
use super::replay::Replay;
use super::sections::{Body, Section};
use crate::Methodology;
use crate::evidence::Origin;
use crate::spec::{Research, Spec};
use crate::steps::recall::{Recall, Recalled};

/// How one format of report is made. To add one, implement this in a file here and list it in [`PROCEDURES`].
pub(crate) trait Procedure: Sync {
    fn flags(&self) -> ProcedureFlags {
        ProcedureFlags::default()
    }

    /// What a model proposes to research. It is empty without a model.
    fn propose(&self, replay: &mut Replay, research: &Research) -> Replayed<Plan> {
        planning::by_model(replay, research, replay.spec.dials.breadth.into())
    }

    /// The plan that a person is shown.
    fn draft(&self, replay: &Replay, methodology: &Methodology, proposed: Plan) -> Plan {
        planning::plain(replay, methodology, proposed)
    }

    /// Adds its own work to that of exploring `plan`.
    fn estimate(&self, spec: &Spec, research: &Research, plan: &Plan, work: &mut Work);

    /// The sections of the report, once the plan is approved.
    fn conduct<'a>(&self, replay: &mut Replay<'a>, study: &Study<'a>) -> Replayed<Vec<Section>>;
}

/// Where a procedure departs from the parts that all share.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct ProcedureFlags {
    /// The user's text is statements to rule on, and no question. It looks for and against each by itself.
    pub(crate) weighs_statements: bool,
    /// It may cite only what its own logged searches lead to.
    pub(crate) follows_protocol: bool,
    /// Two of its quotes that conflict are what it set out to show, and no disagreement to warn of.
    pub(crate) quotes_differ_by_design: bool,
    /// It uses the dial `perspectives` itself.
    pub(crate) finds_viewpoints: bool,
    /// A model writes it at length, from many passages.
    pub(crate) is_long: bool,
    /// It has no way to work without a model.
    pub(crate) needs_writer: bool,
}

/// By the name that a methodology gives. Of two with one name, the first that is able to run is taken.
const PROCEDURES: &[(&str, &dyn Procedure)] = &[
    ("memo", &memo::Memo),
    ("executive", &long_report::LongReport),
    ("executive", &executive::Executive),
    ("survey", &survey::Survey),
    ("review", &review::SystematicReview),
    ("fact-check", &fact_check::FactCheck),
    ("perspectives", &perspectives::Perspectives),
    ("matrix", &matrix::Matrix),
    ("answer", &interrogation::Interrogation),
];

pub(crate) fn procedure_names() -> Vec<&'static str> {
    let mut names: Vec<_> = PROCEDURES.iter().map(|(name, _)| *name).collect();
    names.dedup();
    names
}

pub(crate) fn procedure(spec: &Spec) -> &'static dyn Procedure {
    if spec.research().is_some_and(|research| research.revision.is_some()) {
        return &revision::Revise;
    }
    if spec.research().is_some_and(|research| research.dossier.is_some()) {
        return &review::WriteUp;
    }
    let named = spec.research().and_then(|research| research.methodology.procedure.as_deref());
    let is_able = |one: &dyn Procedure| !one.flags().needs_writer || spec.role_models.writer.is_some();
    let mut able = PROCEDURES.iter().filter(|(_, one)| is_able(*one));
    able.find(|(name, _)| *name == named.unwrap_or(spec.dials.format.as_str())).map_or(&memo::Memo, |(_, one)| *one)
}

/// The run's own procedure, and the sections that its dials add.
pub(super) fn conduct<'a>(replay: &mut Replay<'a>, study: &Study<'a>) -> Replayed<Vec<Section>> {
    recall(replay, study)?;
    let (procedure, dials) = (replay.spec.procedure(), &replay.spec.dials);
    let own = procedure.conduct(replay, study);
    if procedure.flags().follows_protocol {
        if dials.perspectives > 0 || dials.counter_evidence != CounterEvidence::Off || dials.corroboration > 1 {
            let warning = "A review cites only the studies that its protocol includes, so the dials perspectives, \
                           counter_evidence and corroboration were not applied.";
            replay.warn(warning);
        }
        return own;
    }
    let (viewpoints, against) = (viewpoints(replay, study), counter_evidence(replay, study));
    Ok(own?.into_iter().chain(viewpoints?).chain(against?).chain([from_earlier(replay)]).collect())
}

/// Memory holds nothing of the user's own documents, so a run on those alone has no use for it.
fn recall<'a>(replay: &mut Replay<'a>, study: &Study<'a>) -> Replayed<()> {
    replay.earlier.extend(&study.research.earlier);
    // A review must account for every source by its own searches, and a run that is repeated is meant to read afresh.
    // A retry keeps what its parent had recalled.
    let is_sequel = study.research.parent.is_some() && !replay.journal.has("recall");
    let stands_alone = replay.spec.procedure().flags().follows_protocol || is_sequel;
    if !stands_alone
        && is_online(replay.spec)
        && let Some(Recalled(recalled)) = replay.steps.step_unless_halted("recall", || Recall)?
    {
        replay.earlier.extend(recalled);
    }
    Ok(())
}

fn viewpoints(replay: &mut Replay, study: &Study) -> Replayed<Vec<Section>> {
    let dials = &replay.spec.dials;
    if dials.perspectives == 0 || replay.spec.procedure().flags().finds_viewpoints {
        return Ok(Vec::new());
    }
    let known = study.scout(replay)?;
    let angles = study.viewpoints(replay, &known, dials.perspectives.into())?;
    join(angles.iter().zip(1..).map(|(angle, number)| {
        let case = study.case(replay, &format!("view{number}"), angle, &known)?;
        let body = Body::either(case.prose, &case.sentences, study.methodology.outline.findings.claims);
        Ok(Section::new(&angle.aspect.heading, body))
    }))
}

/// A fact-check searches against each of its statements instead.
fn counter_evidence(replay: &mut Replay, study: &Study) -> Replayed<Option<Section>> {
    let dials = &replay.spec.dials;
    if dials.counter_evidence == CounterEvidence::Off || replay.spec.procedure().flags().weighs_statements {
        return Ok(None);
    }
    let angle = Angle::counter_evidence(&replay.topic);
    let case = study.case(replay, "against", &angle, &[])?;
    let most = study.methodology.outline.findings.claims.max(3);
    let has_found_none = case.prose.as_ref().map_or(case.sentences.is_empty(), |prose| prose.claims().next().is_none());
    let remark = match (case.has_lost_search, has_found_none) {
        (true, _) => Some(replay.messages().text("remark.search_failed").into()),
        (false, true) => Some(replay.messages().text("remark.none_found").into()),
        (false, false) => None,
    };
    let quoted = || Body::Fixed(case.sentences.iter().take(most).map(Kept::quoting).collect());
    let body = case.prose.map_or_else(quoted, Body::Prose);
    Ok(Some(Section { remark, ..Section::new(&angle.aspect.heading, body) }))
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
    Section::new("From earlier research", Body::UnlessRepeated(claims))
}
