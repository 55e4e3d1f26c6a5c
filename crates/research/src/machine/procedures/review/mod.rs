//! A systematic review: every search is logged, and every record is followed to a person's decision.
//!
//! Nothing here includes or excludes a study. Records are ranked, a model may propose, and the rest stay undecided.

mod findings;
mod identify;
mod write_up;

use std::collections::HashMap;

use researchx_core::{Decider, Fate, Plan, Review, Screening, SourceClass, WorkerState};
use researchx_screen::Criteria;
use researchx_workflow::{Replayed, join};

use self::identify::{Identified, identify};
pub(super) use self::write_up::WriteUp;
use super::survey::MOST_STUDIES;
use super::{Procedure, ProcedureFlags};
use crate::calls::screen::{Proposals, ScreenRecords};
use crate::evidence::{Origin, Page};
use crate::lead::{Lead, Target, Via};
use crate::machine::estimate::Work;
use crate::machine::gather::{note_page, read_one, reserve};
use crate::machine::planning::{self, Study};
use crate::machine::replay::Replay;
use crate::machine::sections::Section;
use crate::machine::weigh::copies;
use crate::machine::writing::CALLS_A_PIECE;
use crate::spec::{Overrule, Research, Spec};
use crate::steps::read::ReadFailed;
use crate::steps::screen::{Screen, Screened, Screenings};
use crate::{Dossier, Methodology};

/// How many calls for proposals are under way together. The budget so goes to the likeliest records.
const CALLS_A_WAVE: usize = 6;

/// A record on its way.
struct Entry<'a> {
    screened: &'a Screened,
    /// Where its text is: the user's own copy, if one of its duplicates is that.
    target: &'a Target,
    decision: Screening,
    is_parted: bool,
}

impl Entry<'_> {
    fn repeats(&mut self, place: usize) {
        let Screening { fate, decided_by, reason, .. } = &mut self.decision;
        (*fate, *decided_by, *reason) = (Fate::Duplicate, Decider::Rule, format!("The same work as r{}", place + 1));
    }
}

pub(super) struct SystematicReview;

impl Procedure for SystematicReview {
    fn flags(&self) -> ProcedureFlags {
        ProcedureFlags { follows_protocol: true, ..ProcedureFlags::default() }
    }

    fn draft(&self, replay: &Replay, methodology: &Methodology, proposed: Plan) -> Plan {
        let outline = &methodology.outline;
        let [include, exclude, columns] =
            [&outline.include, &outline.exclude, &outline.columns].map(|list| planning::headings(list));
        let own = replay.spec.research().and_then(|research| research.criteria.clone());
        let Criteria { include, exclude } = own.unwrap_or(Criteria { include, exclude });
        Plan { include, exclude, columns, ..planning::plain(replay, methodology, proposed) }
    }

    fn estimate(&self, _: &Spec, research: &Research, _: &Plan, work: &mut Work) {
        let imported: usize = research.imports.iter().map(|(_, records)| records.len()).sum();
        work.calls = CALLS_A_PIECE * MOST_STUDIES + (work.pages + imported).div_ceil(ScreenRecords::BATCH);
    }

    fn conduct<'a>(&self, replay: &mut Replay<'a>, study: &Study<'a>) -> Replayed<Vec<Section>> {
        let (research, topic) = (study.research, replay.topic.clone());
        let criteria = Criteria { include: study.plan.include.clone(), exclude: study.plan.exclude.clone() };
        let Identified { log, leads, cut } =
            replay.working("1", &topic, WorkerState::Searching, |replay| identify(replay, study))?;
        let given = |one: &Overrule| (one.record.clone(), one.fate == Fate::Included);
        let screen = || Screen {
            question: topic.clone(),
            criteria: criteria.clone(),
            records: leads.iter().copied().cloned().collect(),
            decisions: research.decisions.iter().map(given).collect(),
        };
        let Screenings(screened) =
            replay.working("1", &topic, WorkerState::Reading, |replay| replay.step("screen", screen))?;
        let mut order: Vec<usize> = (0..screened.len()).collect();
        order.sort_by(|&a, &b| screened[b].promise.total_cmp(&screened[a].promise));
        let having = |entries: &[Entry], fate| -> Vec<usize> {
            order.iter().copied().filter(|&place| entries[place].decision.fate == fate).collect()
        };

        // What a model is asked must not depend on later decisions, or each of those would have it asked again.
        let open = having(&entries(&leads, screened, &research.decisions), Fate::Undecided);
        let mut entries = entries(&leads, screened, research.decisions.iter().chain(&research.overrules));
        let places = having(&entries, Fate::Included);
        let included =
            replay.working("1", &topic, WorkerState::Reading, |replay| read_included(replay, &mut entries, &places))?;
        let mut sections = findings::of_included(replay, study, &included)?;
        propose(replay, &criteria, &mut entries, &open)?;

        let mut likeliest = having(&entries, Fate::Undecided);
        likeliest.sort_by_key(|&place| {
            entries[place].decision.proposal.as_ref().map_or(1, |one| 2 * u8::from(!one.included))
        });
        likeliest.truncate(Dossier::CANDIDATES);
        let read = retrieve(replay, "candidates", &entries, &likeliest)?;
        let candidates: Vec<_> = read.into_iter().flatten().filter(|page| note_page(replay, page).is_some()).collect();
        sections.extend(findings::of_candidates(replay, study, &candidates)?);

        let records = entries.into_iter().map(|entry| entry.decision).collect();
        findings::conclude(
            replay,
            Review::new(research.searched_at.unwrap_or(replay.spec.created_at), log, records, cut),
        );
        Ok(sections)
    }
}

/// Each record with the last of `decisions` on its work. The record that was decided stands for its duplicates.
fn entries<'a: 'd, 'd>(
    leads: &[&'a Lead],
    screened: &'a [Screened],
    decisions: impl IntoIterator<Item = &'d Overrule>,
) -> Vec<Entry<'a>> {
    let entry = |((lead, screened), number): ((&&'a Lead, &'a Screened), usize)| Entry {
        screened,
        target: &lead.target,
        is_parted: false,
        decision: Screening::undecided(number, &screened.record.id, &lead.title, &lead.target.url),
    };
    let mut entries: Vec<_> = leads.iter().zip(screened).zip(1..).map(entry).collect();
    let keys = entries.iter().zip(0..).map(|(entry, place)| (entry.decision.key.clone(), place));
    let ids = entries.iter().zip(0..).map(|(entry, place)| (entry.decision.id.clone(), place));
    let (keys, ids): (HashMap<_, usize>, HashMap<_, usize>) = (keys.collect(), ids.collect());
    let first_of = |place: usize| screened[place].repeats.unwrap_or(place);
    let mut standing = HashMap::new();
    for Overrule { record, fate, reason, is_parted, is_by_key } in decisions {
        let Some(&place) = if *is_by_key { &keys } else { &ids }.get(record) else { continue };
        let entry = &mut entries[place];
        (entry.decision.fate, entry.decision.decided_by, entry.decision.reason) =
            (*fate, Decider::Person, reason.clone());
        entry.is_parted |= is_parted;
        if !entry.is_parted {
            standing.insert(first_of(place), place);
        }
    }
    for (place, lead) in leads.iter().enumerate() {
        let original = standing.get(&first_of(place)).copied().unwrap_or(first_of(place));
        if original != place && !entries[place].is_parted {
            entries[place].repeats(original);
            if lead.target.is_own() && !matches!(lead.target.via, Via::Paper(_)) {
                entries[original].target = &lead.target;
            }
        }
    }
    entries
}

/// The texts of the included records at `places`. Of two with one text, the first stands for both.
fn read_included<'a>(replay: &mut Replay<'a>, entries: &mut [Entry], places: &[usize]) -> Replayed<Vec<&'a Page>> {
    let mut read = Vec::new();
    for (&place, attempt) in places.iter().zip(retrieve(replay, "reports", entries, places)?) {
        let Screening { fate, decided_by, reason, has_full_text, .. } = &mut entries[place].decision;
        match attempt {
            Ok(page) => {
                *has_full_text = !page.abstract_only;
                read.push((place, page));
            }
            Err(why) => (*fate, *decided_by, *reason) = (Fate::NotRetrieved, Decider::Rule, why),
        }
    }
    let origins: Vec<Origin> = read.iter().map(|(_, page)| page.origin.clone()).collect();
    let mut pages = Vec::new();
    for (&(place, page), original) in read.iter().zip(copies(replay, "reports", &origins)?) {
        match original.filter(|_| !entries[place].is_parted && !page.abstract_only) {
            Some(original) => entries[place].repeats(read[original].0),
            None => pages.push(page),
        }
    }
    // A person may include what the protocol's limits would leave out.
    replay.notes.pages.extend(&pages);
    Ok(pages)
}

/// The text of each record at `places`, or why there is none. An abstract is at hand, so it costs no page, and stands in
/// for a copy that the budget has no room for.
fn retrieve<'a>(
    replay: &mut Replay<'a>,
    id: &str,
    entries: &[Entry],
    places: &[usize],
) -> Replayed<Vec<Result<&'a Page, String>>> {
    let is_offline = replay.spec.dials.sources == [SourceClass::Library];
    let targets: Vec<_> = places.iter().map(|&place| entries[place].target).collect();
    let is_free = |target: &Target| match &target.via {
        Via::Paper(paper) => is_offline || (paper.full_text.is_empty() && target.abstract_alone().is_some()),
        _ => target.is_own(),
    };
    let to_fetch: Vec<_> = targets.iter().copied().filter(|target| !is_free(target)).collect();
    let granted = if to_fetch.is_empty() { to_fetch } else { reserve(replay, &format!("pick/{id}"), &to_fetch)? };
    join(targets.into_iter().map(|target| {
        let bare = target.abstract_alone();
        let chosen =
            if granted.contains(&target) { Some(target) } else { bare.as_ref().or(is_free(target).then_some(target)) };
        Ok(match chosen.map(|target| read_one(replay, target)).transpose()?.flatten() {
            Some(Ok(page)) => Ok(page),
            Some(Err(ReadFailed(page))) => {
                replay.notes.unread.push(page.clone());
                replay.notes.failed_reads.extend((!is_free(target)).then_some(page));
                Err(format!("Could not be read: {}", page.reason))
            }
            None => Err("The run's budget ended before it was read".into()),
        })
    }))
}

/// Has the judge propose a decision on the records at `places`, for as long as the budget lasts.
fn propose(replay: &mut Replay, criteria: &Criteria, entries: &mut [Entry], places: &[usize]) -> Replayed<()> {
    let (reasons, batches) =
        (criteria.reasons(), places.chunks(ScreenRecords::BATCH).zip(1..).collect::<Vec<(_, usize)>>());
    for wave in batches.chunks(CALLS_A_WAVE) {
        let replies = join(wave.iter().map(|(batch, number)| {
            let records = batch.iter().map(|&place| &entries[place].screened.record);
            let call = ScreenRecords::new(reasons.clone(), records.map(|one| (&*one.title, &*one.abstract_)));
            Ok(replay.ask(&format!("screen/{number}"), call)?.ok())
        }))?;
        if replies.iter().all(Option::is_none) {
            break;
        }
        for ((batch, _), reply) in wave.iter().zip(replies) {
            for (&place, proposal) in batch.iter().zip(reply.map_or(&[][..], |Proposals(all)| all)) {
                entries[place].decision.proposal.clone_from(proposal);
            }
        }
    }
    Ok(())
}
