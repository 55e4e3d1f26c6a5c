//! Questioning the user's documents: one answer, by following what each names into the next, or one from each.

use researchx_core::text::counted;
use researchx_core::{SubQuestion, WorkerState};

use crate::machine::claims::Kept;
use crate::machine::explore::{PASSAGES_TO_REFLECT_ON, inherited, select, steered};
use crate::machine::gather::{gather, lookups, merged, places, search};
use crate::machine::planning::{Assignment, Study, tidied};
use crate::machine::replay::{Consulted, Replay, all};
use crate::machine::rows::label;
use crate::machine::sections::{Body, Section, Slot, titled};
use crate::output::{Evidence, Origin, Output};
use crate::step::{Consultation, Lookup, Place, Task};

/// Whatever the page budget, no more documents than this are asked one by one.
const MOST_DOCUMENTS: usize = 2_000;
const PAGES_FOR_A_HOP: usize = 2;

pub(super) fn conduct(replay: &mut Replay, study: &Study) -> Option<Vec<Section>> {
    if study.research.each {
        return each(replay, study);
    }
    let (topic, part) = (replay.topic.clone(), &study.methodology.outline.summary);
    let pool = hops(replay, study)?;
    let (evidence, is_complete) = chain(replay, "all", &pool)?;
    replay.notes.evidence.extend(&evidence.sentences);
    if !is_complete && !evidence.sentences.is_empty() {
        let warning = "The documents do not seem to hold the whole answer. This is the nearest that they come to it.";
        replay.notes.falls_short(warning.into());
    }
    let prose = study.prose(replay, "answer", &topic, &evidence.passages, part.claims)?;
    let quoted = || Body::Fixed(evidence.sentences.iter().map(Kept::quoting).collect());
    Some(vec![titled(part, if prose.is_empty() { quoted() } else { Body::Written(prose) })])
}

fn own_places(replay: &Replay) -> Vec<Place> {
    places(replay.spec).into_iter().filter(|place| !matches!(place, Place::Online(_))).collect()
}

/// All that the plan's searches and the hops from them read. A hop is shaped by documents, so it never goes online.
fn hops(replay: &mut Replay, study: &Study) -> Option<Vec<Origin>> {
    let (dials, topic) = (&replay.spec.dials, replay.topic.clone());
    let mut asked: Vec<SubQuestion> = study.assignments.iter().map(|assignment| assignment.sub.clone()).collect();
    let queries: Vec<_> = asked.iter().flat_map(|sub| sub.queries.clone()).collect();
    let first = gather(replay, "1", &topic, &lookups(replay.spec, &queries), study.methodology.reading.pages, &[]);
    let (mut pool, mut known) = (merged(first.pool?, inherited(replay)), first.targets);
    for round in 1..usize::from(dials.depth) {
        let id = (round + 1).to_string();
        let propose = |replay: &mut Replay| next_hops(replay, study, round, &pool, &asked);
        let proposed = replay.working(&round.to_string(), &topic, WorkerState::Reflecting, propose)?;
        let subs: Vec<_> =
            steered(replay, round, &id, proposed)?.into_iter().map(|assignment| assignment.sub).collect();
        if subs.is_empty() {
            break;
        }
        let titles: Vec<_> = subs.iter().map(|sub| sub.heading.clone()).collect();
        let mut wanted: Vec<_> =
            own_places(replay).into_iter().map(|place| Lookup::Titled { place, titles: titles.clone() }).collect();
        wanted.extend(lookups(replay.spec, &subs.iter().flat_map(|sub| sub.queries.clone()).collect::<Vec<_>>()));
        wanted.retain(|lookup| !matches!(lookup, Lookup::Words { place: Place::Online(_), .. }));
        let hop = gather(replay, &id, &titles.join("; "), &wanted, PAGES_FOR_A_HOP * wanted.len(), &known);
        pool = merged(pool, hop.pool?);
        known.extend(hop.targets);
        asked.extend(subs);
    }
    Some(pool)
}

/// The names that the documents lead to, after any follow-ups of the planner.
fn next_hops(
    replay: &mut Replay,
    study: &Study,
    round: usize,
    pool: &[Origin],
    asked: &[SubQuestion],
) -> Option<Vec<Assignment>> {
    let (topic, breadth) = (replay.topic.clone(), usize::from(replay.spec.dials.breadth));
    if pool.is_empty() || replay.is_halted() && !replay.journal.has(&format!("hop/{round}")) {
        return Some(Vec::new());
    }
    let hopped = replay.need(&format!("hop/{round}"), || Task::Hop { question: topic.clone(), pool: pool.to_vec() });
    let mut subs = Vec::new();
    if replay.spec.cast.planner.is_some() {
        let passages: Vec<_> =
            chain(replay, &round.to_string(), pool)?.0.passages.iter().take(PASSAGES_TO_REFLECT_ON).cloned().collect();
        let asked = asked.iter().map(|sub| sub.question.clone()).collect();
        if !passages.is_empty()
            && let call = (Consultation::Reflect { focus: topic.clone(), asked, breadth, passages })
            && let Consulted::Replied(Output::Proposed(proposed)) = replay.consult(&format!("reflect/{round}"), call)?
        {
            subs = tidied(proposed, &topic, breadth, study.methodology);
        }
    }
    let Output::Hopped(names) = hopped? else { return None };
    let hop = |(name, query): &(String, String)| SubQuestion {
        heading: name.clone(),
        question: query.clone(),
        queries: vec![query.clone()],
    };
    let is_new = |sub: &SubQuestion| asked.iter().all(|earlier| earlier.heading != sub.heading);
    subs.retain(is_new);
    subs.extend(names.iter().map(hop).filter(is_new).take(breadth));
    Some(subs.into_iter().map(|sub| Assignment { sub, by_model: false }).collect())
}

fn chain<'a>(replay: &mut Replay<'a>, id: &str, pool: &[Origin]) -> Option<(&'a Evidence, bool)> {
    let question = replay.topic.clone();
    match replay.need(&format!("chain/{id}"), || Task::Chain { question: question.clone(), pool: pool.to_vec() })? {
        Output::Chained { evidence, is_complete } => Some((evidence, *is_complete)),
        _ => None,
    }
}

/// A table of every document's own answer.
fn each(replay: &mut Replay, study: &Study) -> Option<Vec<Section>> {
    let (topic, part) = (replay.topic.clone(), &study.methodology.outline.findings);
    let limit = replay.spec.dials.budget.pages.map_or(MOST_DOCUMENTS, |most| MOST_DOCUMENTS.min(most as usize));
    let listings: Vec<_> = own_places(replay).into_iter().map(|place| Lookup::Everything { place, limit }).collect();
    let documents = gather(replay, "1", &topic, &listings, limit, &[]).pool?;
    let listed = listings.iter().filter_map(|listing| search(replay, listing)?.ok());
    let total: usize = listed.flat_map(|found| &found.counts).map(|(_, count)| count).sum();

    let unreadable = match replay.result("index", || Task::Index) {
        Some(Output::Indexed { unread, .. }) => unread.len(),
        _ => 0,
    };

    let answer = |(origin, number): (&Origin, usize)| {
        let id = format!("document{number}");
        let evidence = select(replay, &id, &study.query(&topic), std::slice::from_ref(origin))?;
        let prose = study.prose(replay, &id, &topic, &evidence.passages, 1)?;
        let page = replay.notes.pages.iter().find(|page| page.origin == *origin)?;
        let claim = prose.into_iter().next().or_else(|| evidence.sentences.first().map(Kept::quoting));
        Some(vec![Slot::Label(label(page)), Slot::Claim(claim)])
    };
    let mut rows = all(documents.iter().zip(1..).map(answer))?;
    let is_answered = |row: &Vec<Slot>| matches!(row[1], Slot::Claim(Some(_)));
    rows.sort_by_key(|row| !is_answered(row));
    let answered = rows.iter().filter(|row| is_answered(row)).count();
    let coverage = format!(
        "Asked {} of {}, and found something on the question in {answered}.",
        rows.len(),
        counted(total + unreadable, "document")
    );
    if total > limit {
        let remedy = match limit {
            MOST_DOCUMENTS => "That is the limit for one run, so ask the rest in another.",
            _ => "Raise budget.pages to ask more.",
        };
        replay.notes.falls_short(format!("Only the first {limit} documents were asked. {remedy}"));
    }
    replay.notes.summary = Some(coverage.clone());
    let table = Body::Table { columns: vec!["Document".into(), "What it says".into()], rows };
    Some(vec![Section { remark: Some(coverage), ..titled(part, table) }])
}
