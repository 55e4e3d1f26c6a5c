//! A survey of a field: papers and those that they cite or are cited by, as themes, a timeline and a table of results.

use researchx_core::{Plan, Proposal};
use researchx_sources::Direction;
use researchx_workflow::{Replayed, join};

use super::{Procedure, ProcedureFlags};
use crate::Methodology;
use crate::calls::screen::{Proposals, ScreenRecords};
use crate::evidence::{Origin, Page};
use crate::fallback::aspects::AspectQuery;
use crate::fallback::cues::UNSOLVED;
use crate::fallback::subjects;
use crate::lead::Via;
use crate::machine::estimate::Work;
use crate::machine::evidence::select;
use crate::machine::gather::{by_rank, gather, merged};
use crate::machine::longform;
use crate::machine::planning::{self, Study};
use crate::machine::replay::Replay;
use crate::machine::rows::label;
use crate::machine::sections::{Body, Section, Slot, sources_of, throughout, titled};
use crate::machine::weigh::copies;
use crate::machine::worker::{Worker, explore, pooled};
use crate::machine::writing::CALLS_A_PIECE;
use crate::spec::{Research, Spec};
use crate::steps::assess::Assess;
use crate::steps::search::Search;

/// The most works in the table.
pub(super) const MOST_STUDIES: usize = 12;
/// The best papers of each sub-question, whose citations are followed.
const SEEDS: usize = 2;
const RELATED: usize = 10;
const OFF_TOPIC: &str = "It is not about the question's subject";

/// A work that was read and is not in the table, and the key of the message that says why.
type LeftOut = (Origin, &'static str);

pub(super) struct Survey;

impl Procedure for Survey {
    fn flags(&self) -> ProcedureFlags {
        ProcedureFlags { is_long: true, ..ProcedureFlags::default() }
    }

    fn propose(&self, replay: &mut Replay, research: &Research) -> Replayed<Plan> {
        longform::brief(replay, research)
    }

    fn draft(&self, replay: &Replay, methodology: &Methodology, proposed: Plan) -> Plan {
        Plan {
            columns: planning::headings(&methodology.outline.columns),
            ..planning::plain(replay, methodology, proposed)
        }
    }

    fn estimate(&self, _: &Spec, research: &Research, plan: &Plan, work: &mut Work) {
        longform::estimate(plan, work);
        work.pages += plan.sub_questions.len() * research.methodology.reading.pages;
        work.calls += work.pages.div_ceil(ScreenRecords::BATCH) + MOST_STUDIES * CALLS_A_PIECE;
    }

    fn conduct<'a>(&self, replay: &mut Replay<'a>, study: &Study<'a>) -> Replayed<Vec<Section>> {
        let mut workers = explore(replay, study, study.methodology.reading.pages)?;
        let chased = join(workers.iter().map(|worker| chase(replay, study, worker)))?;
        workers.iter_mut().zip(chased).for_each(|(worker, more)| worker.pool = merged(worker.pool.clone(), more));
        let (relevant, mut left_out) = screen(replay, study, &pooled(&workers))?;
        let (studies, others) = relevant.split_at(relevant.len().min(MOST_STUDIES));
        left_out.extend(others.iter().map(|origin| (origin.clone(), "remark.table_full")));

        let tables = tables(replay, study, studies, &mut left_out);
        let (mut opening, mut closing) = (Vec::new(), None);
        if study.writer.is_some() {
            opening = longform::report(replay, study, &workers, relevant.clone())?;
        }
        if opening.is_empty() {
            opening = themes(replay, study, studies)?;
            let problems = study.on_aspect(replay, "problems", UNSOLVED, &throughout(studies))?;
            let remark = problems.is_empty().then(|| replay.messages().text("remark.no_problems").into());
            closing = Some(Section { remark, ..Section::new("Open problems", Body::Fixed(problems)) });
        }
        Ok(opening.into_iter().chain(tables?).chain(closing).chain(listed(replay, left_out)).collect())
    }
}

/// The works that are about the question, best first, and the others. A model goes by their meaning, and the rules that
/// stand in for it by their words. Copies count once.
fn screen(replay: &mut Replay, study: &Study, read: &[Origin]) -> Replayed<(Vec<Origin>, Vec<LeftOut>)> {
    let query = study.query(&replay.topic);
    let assess = |(source, number): (&Origin, usize)| {
        replay.step(&format!("assess/{number}"), || Assess { query: query.clone(), source: source.clone() })
    };
    let by_rule = join(read.iter().zip(1..).map(assess))?;
    let works: Vec<_> = read.iter().zip(&by_rule).map(|(origin, one)| (&*origin.title, &*one.opening)).collect();
    let opinions = join(works.chunks(ScreenRecords::BATCH).zip(1..).map(|(batch, number): (_, usize)| {
        let call = ScreenRecords::new(vec![OFF_TOPIC.into()], batch.iter().copied());
        let proposals = replay.ask(&format!("screen/{number}"), call)?.map_or(&[][..], |Proposals(all)| all);
        let is_ruled_out = |place| matches!(proposals.get(place), Some(Some(Proposal { included: false, .. })));
        Ok((0..batch.len()).map(is_ruled_out).collect::<Vec<_>>())
    }))?;
    let has_model = study.writer.is_some() || replay.spec.role_models.judge.is_some();
    let (mut about, mut left_out) = (Vec::new(), Vec::new());
    for ((origin, screened), is_ruled_out) in read.iter().cloned().zip(by_rule).zip(opinions.concat()) {
        match (is_ruled_out, screened.is_about) {
            (true, _) => left_out.push((origin, "remark.other_subject")),
            (false, false) if !has_model => {
                left_out.push((origin, "remark.words_apart"));
            }
            _ => about.push(origin),
        }
    }

    let evidence = select(replay, "studies", &query, if about.is_empty() { read } else { &about })?;
    if about.is_empty() && !evidence.passages.is_empty() {
        replay.falls_short(replay.messages().text("outcome.off_subject"));
    }
    let ranked = merged(by_rank(&[sources_of(&evidence.passages), sources_of(&evidence.sentences)]), about);
    left_out.retain(|(origin, _)| !ranked.contains(origin));
    let mut originals = Vec::new();
    for (copied, origin) in copies(replay, "studies", &ranked)?.into_iter().zip(ranked) {
        match copied {
            Some(_) => left_out.push((origin, "remark.copy")),
            None => originals.push(origin),
        }
    }
    Ok((originals, left_out))
}

fn listed(replay: &Replay, left_out: Vec<LeftOut>) -> Option<Section> {
    let row = |(origin, why): LeftOut| {
        let page = replay.notes.pages.iter().find(|page| page.origin == origin)?;
        Some(vec![Slot::Label(label(page)), Slot::Label(replay.messages().text(why).into())])
    };
    let rows: Vec<_> = left_out.into_iter().filter_map(row).collect();
    let columns = vec!["Work".into(), "Why it is not in the table".into()];
    (!rows.is_empty()).then(|| Section::new("Left out", Body::Table { columns, rows }))
}

/// Without a model: an overview, and the findings under each theme that the titles of the studies share.
fn themes(replay: &mut Replay, study: &Study, studies: &[Origin]) -> Replayed<Vec<Section>> {
    let outline = &study.methodology.outline;
    let titles: Vec<_> = studies.iter().map(|origin| origin.title.as_str()).collect();
    let mut groups = subjects::themes(&replay.topic, &titles);
    let rest = (0..studies.len()).filter(|place| groups.iter().all(|(_, group)| !group.contains(place))).collect();
    groups.push((if groups.is_empty() { outline.findings.heading.clone() } else { "Other work".into() }, rest));
    let warned = study.overall(replay, studies);
    let overview = study.results_by_rule(replay, "summary", studies, outline.summary.claims);
    let themes = join(groups.iter().zip(1..).map(|((heading, group), number): (_, usize)| {
        let members: Vec<_> = group.iter().map(|&place| studies[place].clone()).collect();
        let results = study.results_by_rule(replay, &format!("theme{number}"), &members, outline.findings.claims)?;
        Ok(Section::new(heading, results))
    }))?;
    warned?;
    Ok(std::iter::once(titled(&outline.summary, overview?)).chain(themes).collect())
}

/// Reads the most promising of what the worker's best papers cite and are cited by.
fn chase(replay: &mut Replay, study: &Study, worker: &Worker) -> Replayed<Vec<Origin>> {
    let papers = worker.tried.iter().filter_map(|target| match &target.via {
        Via::Paper(paper) => Some(paper),
        _ => None,
    });
    let both_ways = |paper| {
        [Direction::Citations, Direction::References].map(|direction| Search::Related {
            paper: Box::clone(paper),
            direction,
            limit: RELATED,
        })
    };
    let searches: Vec<_> = papers.take(SEEDS).flat_map(both_ways).collect();
    if searches.is_empty() {
        return Ok(Vec::new());
    }
    let (id, question) = (format!("{}+", worker.id), &worker.assignment.sub.question);
    gather(replay, &id, question, &searches, study.methodology.reading.pages, &worker.tried).pool
}

/// The timeline, then the table. A work of which only one column is found is no study, and is in neither.
fn tables(
    replay: &mut Replay,
    study: &Study,
    studies: &[Origin],
    left_out: &mut Vec<LeftOut>,
) -> Replayed<Vec<Section>> {
    let sought = AspectQuery {
        topic: replay.topic.clone(),
        aspects: study.columns(&study.plan.columns),
        ..AspectQuery::default()
    };
    let row = |(origin, number)| study.row(replay, &format!("study{number}"), &sought, std::slice::from_ref(origin));
    let cells = join(studies.iter().zip(1..).map(row))?;
    let page = |origin: &Origin| replay.notes.pages.iter().copied().find(|page| page.origin == *origin);
    let mut rows: Vec<(&Page, Vec<_>)> =
        studies.iter().zip(cells).filter_map(|(origin, cells)| Some((page(origin)?, cells))).collect();
    let thin = rows.extract_if(.., |(_, cells)| cells.iter().filter_map(Slot::claim).count() < cells.len().min(2));
    left_out.extend(thin.map(|(page, _)| (page.origin.clone(), "remark.too_little")));
    if rows.is_empty() {
        replay.notes.remarks.push(replay.messages().text("outcome.no_table").into());
        return Ok(Vec::new());
    }

    let mut dated: Vec<_> =
        rows.iter().filter_map(|(page, _)| Some((page.metadata.published.clone()?, label(page)))).collect();
    dated.sort();
    let undated = rows.len() - dated.len();
    let remark = (undated > 0).then(|| replay.messages().counted("remark.undated", undated));
    let entries: Vec<_> = dated.into_iter().map(|(date, work)| vec![Slot::Label(date), Slot::Label(work)]).collect();
    let timeline = match entries {
        rows if rows.is_empty() => Body::Fixed(Vec::new()),
        rows => Body::Timeline { columns: vec!["Date".into(), "Work".into()], rows },
    };

    let columns =
        std::iter::once("Work".into()).chain(sought.aspects.into_iter().map(|aspect| aspect.heading)).collect();
    let row = |(page, cells): (_, Vec<Slot>)| std::iter::once(Slot::Label(label(page))).chain(cells).collect();
    let table = Body::Table { columns, rows: rows.into_iter().map(row).collect() };
    Ok(vec![Section { remark, ..Section::new("Timeline", timeline) }, Section::new("Methods and results", table)])
}
