//! One round of one worker: search, choose what to read within the budget, and read it.

use researchx_core::{
    Error, Liveness, Oversight, QualityFloor, QualityLevel, SourceClass, SourceKind, Unread, WorkerState,
};
use researchx_workflow::{Pending, Record, Replayed, fingerprint, join};

use super::news;
use super::replay::Replay;
use crate::decisions::Amendments;
use crate::evidence::{Origin, Page};
use crate::lead::Target;
use crate::spec::Spec;
use crate::steps::grace::GracePeriod;
use crate::steps::index::{Index, Indexed, Refresh, Refreshed};
use crate::steps::read::{Read, ReadFailed};
use crate::steps::search::{Found, Place, Search, SearchFailed};

/// A worker always waits for this many of its best pages, however slow.
const KEY_PAGES: usize = 3;
/// Enough hits to fill an allowance after those that were read before are passed over.
const HITS: usize = 10;
const HITS_IN_DOCUMENTS: usize = 50;

pub(super) struct Gathered {
    /// What was chosen to be read, best first.
    pub(super) targets: Vec<Target>,
    /// What was read.
    pub(super) pool: Replayed<Vec<Origin>>,
    pub(super) was_cut: bool,
    /// Whether a search came to nothing because its provider failed, or every page that it led to.
    pub(super) has_lost_search: bool,
    /// For each search, the addresses of its hits that were chosen.
    chosen_hits: Vec<Vec<String>>,
    is_waiting: bool,
}

/// Where the run searches.
pub(super) fn places(spec: &Spec) -> Vec<Place> {
    let own = spec.research().into_iter().flat_map(|research| {
        let given =
            [(Place::Files, research.documents.is_empty()), (Place::Collections, research.collections.is_empty())];
        given.into_iter().filter_map(|(place, is_empty)| (!is_empty).then_some(place))
    });
    let online = spec.dials.sources.iter().filter(|class| **class != SourceClass::Library);
    own.chain(online.map(|&class| Place::Online(class))).collect()
}

/// Each query, in each of the run's places.
pub(super) fn searches(spec: &Spec, queries: &[String]) -> Vec<Search> {
    let search = |place, query: &String| {
        let limit = if matches!(place, Place::Online(_)) { HITS } else { HITS_IN_DOCUMENTS };
        Search::Words { place, query: query.clone(), limit }
    };
    queries.iter().flat_map(|query| places(spec).into_iter().map(move |place| search(place, query))).collect()
}

pub(super) fn is_online(spec: &Spec) -> bool {
    places(spec).iter().any(|place| matches!(place, Place::Online(_)))
}

/// Whether a person must see each query that is not in the approved plan: by the dial `oversight`, or because the plan
/// has private text in it, from which a model might make one.
pub(super) fn needs_approval(spec: &Spec) -> bool {
    spec.dials.oversight == Oversight::Round || (spec.is_plan_private() && is_online(spec))
}

/// The part of `pool` that may shape a query. Where queries go online, the user's own documents never do.
pub(super) fn public(spec: &Spec, pool: &[Origin]) -> Vec<Origin> {
    let is_online = is_online(spec);
    pool.iter().filter(|origin| !(is_online && origin.is_own)).cloned().collect()
}

/// Reads up to `allowance` of what `searches` find that is not `known`, as the worker `id`.
pub(super) fn gather(
    replay: &mut Replay,
    id: &str,
    question: &str,
    searches: &[Search],
    allowance: usize,
    known: &[Target],
) -> Gathered {
    let mut gathered = Gathered::new();
    let _ = replay.working(id, question, WorkerState::Searching, |replay| {
        pick(replay, id, searches, allowance, known, &mut gathered);
        if gathered.is_waiting { Err(Pending) } else { Ok(()) }
    });
    gathered.pool = replay.working(id, question, WorkerState::Reading, |replay| {
        let (found, added) = (read(replay, id, &gathered), added(replay));
        Ok(merged(found?, added?))
    });
    let is_down = |url: &String| {
        replay.notes.failed_reads.iter().any(|page| page.url == *url && page.liveness == Liveness::Unknown)
    };
    gathered.has_lost_search |= gathered.chosen_hits.iter().any(|urls| !urls.is_empty() && urls.iter().all(is_down));
    gathered
}

/// Reads as many of `chosen` as the budget allows, as the worker `id`.
pub(super) fn gather_chosen(replay: &mut Replay, id: &str, question: &str, chosen: &[&Target]) -> Gathered {
    let (picking, mut gathered) = (format!("{id}/chosen"), Gathered::new());
    let wanted: Vec<_> =
        by_rank(&[chosen.to_vec()]).into_iter().filter(|target| !is_excluded(replay, &target.url)).collect();
    gathered.targets = gathered.reserve(replay, &format!("pick/{picking}"), &wanted).into_iter().cloned().collect();
    gathered.pool = replay.working(id, question, WorkerState::Reading, |replay| read(replay, &picking, &gathered));
    gathered
}

/// Each search's best hits are reserved as soon as it answers; the rest of the allowance waits for all of them.
fn pick(replay: &mut Replay, id: &str, searches: &[Search], allowance: usize, known: &[Target], picks: &mut Gathered) {
    let (mut lists, mut firsts) = (Vec::new(), Vec::new());
    let is_among = |targets: &[Target], target: &Target| targets.iter().any(|other| other.url == target.url);
    for (wanted, number) in searches.iter().zip(1..) {
        let searched = search(replay, wanted);
        picks.is_waiting |= searched.is_err();
        let Ok(Some(found)) = searched else { continue };
        picks.has_lost_search |= is_lost(found);
        let leads = found.into_iter().flat_map(|found| &found.leads);
        let hits = leads.map(|lead| &lead.target).filter(|target| !is_among(known, target));
        let hits: Vec<&Target> = hits.filter(|target| !is_excluded(replay, &target.url)).collect();
        let share = hits.len().min((allowance / searches.len()).max(1));
        firsts.push(picks.reserve(replay, &format!("pick/{id}/{number}"), &hits[..share]));
        lists.push(hits);
    }
    let same = |a: &&Target, b: &&Target| a.url == b.url;
    picks.targets = by_rank_with(&firsts, same).into_iter().cloned().collect();
    if !picks.is_waiting && !picks.was_cut {
        let mut rest = by_rank_with(&lists, same);
        rest.retain(|target| !is_among(&picks.targets, target));
        rest.truncate(allowance.saturating_sub(picks.targets.len()));
        let more = picks.reserve(replay, &format!("pick/{id}/rest"), &rest);
        picks.targets.extend(more.into_iter().cloned());
    }
    let chosen = |hits: &Vec<&Target>| {
        hits.iter().filter(|hit| is_among(&picks.targets, hit)).map(|hit| hit.url.clone()).collect::<Vec<_>>()
    };
    picks.chosen_hits = lists.iter().map(chosen).collect();
}

impl Gathered {
    fn new() -> Self {
        let (targets, chosen_hits, was_cut, has_lost_search, is_waiting) = Default::default();
        Self { targets, chosen_hits, pool: Err(Pending), was_cut, has_lost_search, is_waiting }
    }

    fn reserve<'t>(&mut self, replay: &mut Replay, id: &str, wanted: &[&'t Target]) -> Vec<&'t Target> {
        let granted = reserve(replay, id, wanted);
        self.is_waiting |= granted.is_err();
        self.was_cut |= granted.as_ref().is_ok_and(|granted| granted.len() < wanted.len());
        granted.unwrap_or_default()
    }
}

/// The part of `wanted` that the page budget grants.
pub(super) fn reserve<'t>(replay: &mut Replay, id: &str, wanted: &[&'t Target]) -> Replayed<Vec<&'t Target>> {
    let budget = &replay.spec.dials.budget;
    let urls: Vec<_> = wanted.iter().map(|target| target.url.as_str()).collect();
    let Some(granted) = replay.steps.reserve_pages(id, &urls, budget)? else { return Ok(Vec::new()) };
    if granted.cut {
        let most = budget.pages.unwrap_or_default();
        replay.falls_short(replay.messages().say("outcome.out_of_pages", &[("most", &most)]));
    }
    Ok(wanted.iter().copied().filter(|target| granted.urls.contains(&target.url)).collect())
}

/// What a search found, or why it failed. There is neither if the run was halted first.
pub(super) fn search<'a>(replay: &mut Replay<'a>, search: &Search) -> Replayed<Option<Result<&'a Found, &'a Error>>> {
    if let Search::Words { place, .. } | Search::Titled { place, .. } | Search::Everything { place, .. } = search {
        let unreadable = match place {
            Place::Files => replay.steps.step_unless_halted("index", || Index)?.map(|Indexed { unread, .. }| unread),
            Place::Collections => {
                replay.steps.step_unless_halted("refresh", || Refresh)?.map(|Refreshed { unread }| unread)
            }
            Place::Online(_) => None,
        };
        if let Some(files) = unreadable
            && files.first().is_some_and(|first| !replay.notes.unread.contains(first))
        {
            replay.notes.unread.splice(0..0, files.iter().cloned());
        }
    }
    let id = format!("search/{}", fingerprint(search).short());
    let Some(output) = replay.steps.step_unless_halted(&id, || search.clone())? else { return Ok(None) };
    if let Search::Words { query, .. } = search {
        replay.notes.queries.push(query.clone());
        if let Some(worker) = replay.worker().filter(|worker| !worker.queries.contains(query)) {
            worker.queries.push(query.clone());
        }
    }
    replay.notes.search_failures.extend(output.map_or_else(|failed| &failed.failures, |found| &found.failures));
    let output = output.map_err(|SearchFailed { error, .. }| error);
    replay.notes.search_error = replay.notes.search_error.or(output.err());
    replay.notes.lost_searches.extend(is_lost(output).then_some(id));
    Ok(Some(output))
}

fn is_lost(output: Result<&Found, &Error>) -> bool {
    output.map_or(true, Record::is_setback)
}

/// Reads `target`, unless the run is halted first.
pub(super) fn read_one<'a>(replay: &mut Replay<'a>, target: &Target) -> Replayed<Option<Attempt<'a>>> {
    replay.steps.step_unless_halted(&target.step_id(), || Read(target.clone()))
}

type Attempt<'a> = Result<&'a Page, &'a ReadFailed>;

/// The first of each list, then the second of each, and so on, without repeats.
pub(crate) fn by_rank<T: Clone + PartialEq>(lists: &[Vec<T>]) -> Vec<T> {
    by_rank_with(lists, T::eq)
}

fn by_rank_with<T: Clone>(lists: &[Vec<T>], is_same: impl Fn(&T, &T) -> bool) -> Vec<T> {
    let mut ranked = Vec::new();
    for rank in 0..lists.iter().map(Vec::len).max().unwrap_or_default() {
        for item in lists.iter().filter_map(|list| list.get(rank)) {
            if !ranked.iter().any(|earlier| is_same(earlier, item)) {
                ranked.push(item.clone());
            }
        }
    }
    ranked
}

/// Why the run's dials and options rule a page out. The user's own documents are judged by their dates alone.
pub(super) fn exclusion(spec: &Spec, page: &Page) -> Option<String> {
    let mut filters = spec.research().map(|_| spec.filters())?;
    if page.origin.is_own {
        filters.language = None;
        return filters.admits(&page.metadata).err();
    }
    let below = match spec.dials.quality {
        QualityFloor::Any => false,
        QualityFloor::Reputable => page.quality().level < QualityLevel::Medium,
        QualityFloor::PeerReviewed => page.quality().kind != SourceKind::Journal,
    };
    // A redirect may have led to another domain than the hit's. A paper is read wherever its open copy is.
    let is_elsewhere = page.metadata.doi.is_none() && !filters.admits_url(&page.origin.url);
    match filters.admits(&page.metadata) {
        Ok(()) if below => Some(format!("nothing shows that it is {}", spec.dials.quality)),
        Ok(()) if is_elsewhere => Some("its domain is not among those allowed".into()),
        verdict => verdict.err(),
    }
}

/// Notes how the reading of a page went, and gives it if it can be used.
pub(super) fn note_read<'a>(replay: &mut Replay<'a>, attempt: Attempt<'a>) -> Option<&'a Origin> {
    match attempt {
        Ok(page) => note_page(replay, page),
        Err(ReadFailed(unread)) => {
            replay.notes.unread.push(unread.clone());
            replay.notes.failed_reads.push(unread);
            None
        }
    }
}

/// Whether a person has ruled the source out, which is then noted.
fn is_excluded(replay: &mut Replay, url: &str) -> bool {
    let is_excluded = Amendments::of(replay.journal).excluded.iter().any(|excluded| excluded == url);
    replay.notes.unread.extend(is_excluded.then(|| Unread::new(url, "left out: a person excluded it")));
    is_excluded
}

/// The sources that a person has added, once they are read. Every worker has them at hand.
fn added(replay: &mut Replay) -> Replayed<Vec<Origin>> {
    let pages = join(Amendments::of(replay.journal).added.iter().map(|url| {
        let output = read_one(replay, &Target::address(url))?;
        Ok(output.and_then(|output| note_read(replay, output)).cloned())
    }));
    Ok(pages?.into_iter().flatten().collect())
}

pub(super) fn note_page<'a>(replay: &mut Replay<'a>, page: &'a Page) -> Option<&'a Origin> {
    if is_excluded(replay, &page.origin.url) {
        return None;
    }
    if let Some(reason) = exclusion(replay.spec, page) {
        replay.notes.unread.push(Unread::new(&page.origin.url, format!("left out: {reason}")));
        return None;
    }
    replay.notes.pages.push(page);
    if let Some(worker) = replay.worker().filter(|worker| !worker.finds.contains(&page.origin.url)) {
        worker.finds.push(page.origin.url.clone());
    }
    Some(&page.origin)
}

/// The pages that a worker goes on with. Once it has its key pages and most of the others, it waits a moment for the
/// rest, and then takes only those that were committed before that moment ended.
fn read(replay: &mut Replay, id: &str, picks: &Gathered) -> Replayed<Vec<Origin>> {
    let grace = format!("linger/{id}");
    let cut_off = replay.steps.place_of(&grace, || GracePeriod);
    let (mut pool, mut late) = (Vec::new(), Vec::new());
    for (rank, target) in picks.targets.iter().enumerate() {
        // The user's own documents cost nothing to read again, and may have changed.
        let mut earlier = replay.earlier.iter().flat_map(|&earlier| &earlier.pages);
        if let Some(page) = earlier.find(|page| page.origin.url == target.url && !target.is_own()) {
            pool.extend(note_page(replay, page).cloned());
            continue;
        }
        let (id, step) = (target.step_id(), || Read(target.clone()));
        match replay.steps.place_of(&id, step) {
            Some(place) if cut_off.is_none_or(|cut_off| place < cut_off) => {
                let attempt = replay.step(&id, step)?;
                pool.extend(note_read(replay, attempt).cloned());
            }
            _ if cut_off.is_some() || replay.is_halted() => replay.notes.skipped.push(target.clone()),
            _ => {
                let _ = replay.step(&id, step);
                if late.len() < news::PAGES_TOLD {
                    news::opened(replay, &target.url);
                }
                late.push(rank);
            }
        }
    }
    let has_enough = late.first().is_some_and(|&rank| rank >= KEY_PAGES) && pool.len() >= KEY_PAGES.max(2 * late.len());
    // The user's own files are slow only while they queue for a core, and are always worth the wait.
    if has_enough && !picks.is_waiting && !late.iter().any(|&rank| picks.targets[rank].is_own()) {
        let _ = replay.step(&grace, || GracePeriod);
    }
    if late.is_empty() && !picks.is_waiting { Ok(merged(Vec::new(), pool)) } else { Err(Pending) }
}

pub(super) fn merged(mut pool: Vec<Origin>, more: Vec<Origin>) -> Vec<Origin> {
    for origin in more {
        if !pool.contains(&origin) {
            pool.push(origin);
        }
    }
    pool
}
