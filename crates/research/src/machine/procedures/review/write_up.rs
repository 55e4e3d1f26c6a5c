//! The report of a stored review. Its people have done the screening and extraction, so nothing is searched or fetched.

use researchx_core::report::Figure;
use researchx_core::{Citation, Messages, Plan};
use researchx_screen::{Domain, Number, Synthesis, Trial, traffic_lights};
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
        sections.extend(traffic_lights(&trials, messages).map(|figure| of_bias(dossier, figure, messages)));
        sections.extend(candidates?);
        replay.notes.remarks.insert(0, dossier.method.clone());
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

/// A row for each judgement, with its reason and its first quote, and the traffic lights.
fn of_bias(dossier: &Dossier, figure: Figure, messages: Messages) -> Section {
    let mut rows = Vec::new();
    for (trial, text) in &dossier.trials {
        for domain in Domain::ALL {
            let Some((one, risk)) = trial.bias.get(domain).and_then(|one| Some((one, one.judged?))) else { continue };
            let reason = if one.reason.is_empty() {
                String::new()
            } else {
                format!("{}{}", messages.text("format.colon"), one.reason)
            };
            let labels =
                [trial.label.clone(), domain.name(messages).into(), format!("{}{reason}", risk.name(messages))];
            let quote =
                one.quotes.first().zip(text.as_ref()).map(|(quote, text)| Kept::quoting(&excerpt(quote, &text.0)));
            rows.push((
                trial.record.clone(),
                labels.into_iter().map(Slot::Label).chain([Slot::Claim(quote)]).collect(),
            ));
        }
    }
    let columns = [messages.text("trial.study"), "RoB 2", messages.text("column.decision"), "Evidence"];
    Section::new("Risk of bias", Body::Plots { columns: columns.map(String::from).into(), rows, figures: vec![figure] })
}

/// A number that stands nowhere in the text is no claim, and has the name of whoever vouches for it.
fn cell(number: &Number, page: Option<&Page>) -> Slot {
    let value = number.value.to_string();
    let Some(page) = page.filter(|_| number.is_settled() && !number.quotes.is_empty()) else {
        return number
            .confirmed_by
            .as_ref()
            .map_or(Slot::Blank, |name| Slot::Label(format!("{value} (unchecked, {name})")));
    };
    let quotes = number.quotes.iter().map(|quote| excerpt(quote, page)).collect();
    let checked = Checked { ruling: Ruling::certain(number.verdict, &number.reason), quotes };
    let remarks = number.confirmed_by.iter().map(|name| format!("Confirmed by {name}.")).collect();
    Slot::Claim(Some(Kept { remarks, ..Kept::new(&value, checked) }))
}

fn excerpt(Citation { quote, start, end, page, .. }: &Citation, Page { origin, .. }: &Page) -> Excerpt {
    Excerpt { origin: origin.clone(), range: *start..*end, text: quote.clone(), page: *page, context: Vec::new() }
}
