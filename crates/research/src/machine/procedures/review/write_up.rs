//! The report of a stored review. Its people have done the screening and extraction, so nothing is searched or fetched.

use researchx_core::{Citation, Messages, Plan, Verdict};
use researchx_screen::{Number, Synthesis, Trial, traffic_lights};
use researchx_workflow::Replayed;

use super::{SystematicReview, findings};
use crate::evidence::{Excerpt, Page};
use crate::machine::claims::Kept;
use crate::machine::estimate::Work;
use crate::machine::planning::Study;
use crate::machine::procedures::{Procedure, ProcedureFlags};
use crate::machine::replay::Replay;
use crate::machine::sections::{Body, Section, Slot};
use crate::machine::writing::CALLS_A_PIECE;
use crate::ruling::{Checked, Ruling};
use crate::spec::{Research, Spec};
use crate::{Dossier, Methodology};

pub(in crate::machine::procedures) struct WriteUp;

impl Procedure for WriteUp {
    fn flags(&self) -> ProcedureFlags {
        ProcedureFlags { quotes_differ_by_design: true, ..SystematicReview.flags() }
    }

    fn propose(&self, _: &mut Replay, _: &Research) -> Replayed<Plan> {
        Ok(Plan::default())
    }

    fn draft(&self, replay: &Replay, methodology: &Methodology, proposed: Plan) -> Plan {
        SystematicReview.draft(replay, methodology, proposed)
    }

    fn estimate(&self, _: &Spec, research: &Research, _: &Plan, work: &mut Work) {
        let studies = research.dossier.as_ref().map_or(0, |dossier| dossier.trials.len());
        (work.searches, work.pages, work.calls) = (0, 0, CALLS_A_PIECE * (studies + 1));
    }

    fn conduct<'a>(&self, replay: &mut Replay<'a>, study: &Study<'a>) -> Replayed<Vec<Section>> {
        let Some(dossier) = &study.research.dossier else { return Ok(Vec::new()) };
        let included: Vec<_> = dossier.trials.iter().filter_map(|(_, text)| Some(&text.as_ref()?.0)).collect();
        let candidates: Vec<_> = dossier.candidates.iter().map(|text| &text.0).collect();
        replay.notes.pages.extend(dossier.pages());
        let (sections, candidates) =
            (findings::of_included(replay, study, &included), findings::of_candidates(replay, study, &candidates));
        let (mut sections, messages) = (sections?, replay.messages());

        let trials: Vec<Trial> = dossier.trials.iter().map(|(trial, _)| trial.clone()).collect();
        let syntheses: Vec<_> =
            dossier.outcomes.iter().map(|outcome| Synthesis::of(outcome, &trials, messages)).collect();
        let colon = messages.text("format.colon");
        let headline =
            |one: &Synthesis| one.pooled.as_ref().map(|_| [&one.outcome.name, colon, &one.remarks[0]].concat());
        let headlines: Vec<_> = syntheses.iter().filter_map(headline).collect();
        if let Some(summary) = sections.first_mut().filter(|_| !headlines.is_empty()) {
            summary.remark = Some(headlines.join(" "));
            replay.notes.summary.clone_from(&summary.remark);
        }
        for synthesis in syntheses {
            if let Some(error) = &synthesis.error {
                replay.falls_short(format!("{}{colon}{error}.", synthesis.outcome.name));
            }
            sections.push(of_outcome(dossier, synthesis, messages));
        }
        let lights = |figure| Body::Plots { columns: Vec::new(), rows: Vec::new(), figures: vec![figure] };
        sections.extend(traffic_lights(&trials, messages).map(|figure| Section::new("Risk of bias", lights(figure))));
        sections.extend(candidates?);
        findings::conclude(replay, dossier.review.clone());
        Ok(sections)
    }
}

/// A table of each trial's numbers, and the plots.
fn of_outcome(
    dossier: &Dossier,
    Synthesis { outcome, remarks, figures, .. }: Synthesis,
    messages: Messages,
) -> Section {
    let fields = outcome.fields();
    let headers = fields.iter().map(|&field| outcome.header(field, messages));
    let columns = std::iter::once(messages.text("trial.study").to_owned()).chain(headers).collect();
    let rows = dossier.trials.iter().filter_map(|(trial, text)| {
        let numbers = trial.numbers.get(&outcome.id).filter(|numbers| !numbers.is_empty())?;
        let page = text.as_ref().map(|text| &text.0);
        let cells = fields.iter().map(|field| numbers.get(field).map_or(Slot::Claim(None), |one| cell(one, page)));
        Some((trial.record.clone(), std::iter::once(Slot::Label(trial.label.clone())).chain(cells).collect()))
    });
    let body = Body::Plots { columns, rows: rows.collect(), figures };
    Section { remark: Some(remarks.join(" ")).filter(|text| !text.is_empty()), ..Section::new(&outcome.name, body) }
}

/// A number that a person gave, and that stands nowhere in the text, is no claim.
fn cell(number: &Number, page: Option<&Page>) -> Slot {
    let value = number.value.to_string();
    let Some(Page { origin, .. }) = page.filter(|_| number.is_settled() && !number.quotes.is_empty()) else {
        return if number.is_settled() { Slot::Label(value) } else { Slot::Blank };
    };
    let excerpt = |Citation { quote, start, end, page, .. }: &Citation| Excerpt {
        origin: origin.clone(),
        range: *start..*end,
        text: quote.clone(),
        page: *page,
        context: Vec::new(),
    };
    let ruling = Ruling::certain(number.verdict.min(Verdict::Partial), &number.reason);
    let checked = Checked { ruling, quotes: number.quotes.iter().map(excerpt).collect() };
    let remarks = number.confirmed_by.iter().map(|name| format!("Confirmed by {name}.")).collect();
    Slot::Claim(Some(Kept { remarks, ..Kept::new(&value, checked) }))
}
