//! The tree of sub-questions. Each branch searches, reads, and reflects on what to ask next, at its own pace.

use researchx_core::{Digest, SourceClass, SubQuestion};
use researchx_retrieve::Query;

use super::budget;
use super::planning::{self, Assignment};
use super::replay::{Consulted, Replay};
use crate::journal::Entry;
use crate::spec::Research;
use crate::step::{Consultation, Evidence, Origin, Output, Place, Task};

/// Depth and breadth multiply, so the later rounds of a large run are narrowed to keep within this.
const MOST_BRANCHES: usize = 100;
/// A branch always waits for this many of its best pages, however slow.
const KEY_PAGES: usize = 3;
const PASSAGES_TO_REFLECT_ON: usize = 5;

pub(super) struct Branch {
    /// Its place in the tree: `2.1` is the first follow-up of the second sub-question.
    pub(super) id: String,
    pub(super) assignment: Assignment,
    /// What it and its ancestors read, its own first. `None` while it is still reading.
    pub(super) pool: Option<Vec<Origin>>,
    /// `None` while it has not finished reflecting.
    pub(super) children: Option<Vec<Branch>>,
}

impl Branch {
    /// All that it and its descendants read, once they have finished.
    pub(super) fn whole_pool(&self) -> Option<Vec<Origin>> {
        Some(merged(self.pool.clone()?, pooled(self.children.as_ref()?)?))
    }

    pub(super) fn query(&self, topic: &str) -> Query {
        let sub = &self.assignment.sub;
        let variants = if self.assignment.by_model { sub.queries.clone() } else { Vec::new() };
        Query { topic: topic.into(), focus: sub.question.clone(), variants }
    }
}

pub(super) fn pooled(branches: &[Branch]) -> Option<Vec<Origin>> {
    branches.iter().try_fold(Vec::new(), |pool, branch| Some(merged(pool, branch.whole_pool()?)))
}

fn merged(mut pool: Vec<Origin>, more: Vec<Origin>) -> Vec<Origin> {
    for origin in more {
        if !pool.contains(&origin) {
            pool.push(origin);
        }
    }
    pool
}

/// The evidence for `query` in `pool`.
pub(super) fn select<'a>(replay: &mut Replay<'a>, id: &str, query: &Query, pool: &[Origin]) -> Option<&'a Evidence> {
    match replay.need(&format!("select/{id}"), || Task::Select { query: query.clone(), pool: pool.to_vec() })? {
        Output::Selected(evidence) => Some(evidence),
        _ => None,
    }
}

pub(super) fn explore(replay: &mut Replay, research: &Research, plan: Vec<Assignment>) -> Vec<Branch> {
    let dials = &replay.spec.dials;
    let (mut fan_out, mut width, mut room) = (Vec::new(), plan.len().max(1), MOST_BRANCHES - plan.len());
    for rounds_left in (1..usize::from(dials.depth)).rev() {
        let each = (room / (width * rounds_left)).clamp(1, dials.breadth.into());
        width *= each;
        room = room.saturating_sub(width);
        fan_out.push(each);
    }
    if fan_out.iter().any(|&each| each < dials.breadth.into()) {
        replay.notes.warnings.push(format!("Later rounds were narrowed to keep within {MOST_BRANCHES} sub-questions."));
    }
    let wanted = [
        (Place::Documents, dials.sources.contains(&SourceClass::Library)),
        (Place::Web, dials.sources.iter().any(|class| *class != SourceClass::Library)),
    ];
    let places = wanted.into_iter().filter_map(|(place, is_wanted)| is_wanted.then_some(place)).collect();
    Explorer { research, places, fan_out }.branches(replay, "", plan, &Lineage::default())
}

struct Explorer<'r> {
    research: &'r Research,
    places: Vec<Place>,
    /// How many follow-ups a branch may have, for each round but the last.
    fan_out: Vec<usize>,
}

/// What a branch inherits. It knows nothing of its siblings' work, so it never waits for them.
#[derive(Default, Clone)]
struct Lineage {
    round: usize,
    urls: Vec<String>,
    pool: Vec<Origin>,
    asked: Vec<SubQuestion>,
}

/// The pages that a branch has reserved so far, best first.
#[derive(Default)]
struct Picks {
    urls: Vec<String>,
    is_waiting: bool,
    was_cut: bool,
    has_searched: bool,
}

impl Explorer<'_> {
    fn branches(
        &self,
        replay: &mut Replay,
        parent: &str,
        assignments: Vec<Assignment>,
        above: &Lineage,
    ) -> Vec<Branch> {
        let mut above = above.clone();
        above.asked.extend(assignments.iter().map(|assignment| assignment.sub.clone()));
        let branch = |(assignment, number)| self.branch(replay, format!("{parent}{number}"), assignment, &above);
        assignments.into_iter().zip(1..).filter_map(branch).collect()
    }

    /// Gives nothing for a branch that a halt kept from starting.
    fn branch(&self, replay: &mut Replay, id: String, assignment: Assignment, above: &Lineage) -> Option<Branch> {
        let picks = self.pick(replay, &id, &assignment.sub, above);
        if replay.is_halted() && !picks.has_searched {
            return None;
        }
        let pool = read(replay, &id, &picks).map(|own| merged(merged(Vec::new(), own), above.pool.clone()));
        let mut branch = Branch { id, assignment, pool, children: None };
        let Some(pool) = &branch.pool else { return Some(branch) };
        let follow_ups = match self.fan_out.get(above.round) {
            Some(&breadth) if !picks.was_cut && !pool.is_empty() => {
                self.reflect(replay, &branch, pool, &above.asked, breadth)
            }
            _ => Some(Vec::new()),
        };
        let urls = [above.urls.clone(), picks.urls].concat();
        let lineage = Lineage { round: above.round + 1, urls, pool: pool.clone(), asked: above.asked.clone() };
        branch.children = follow_ups.map(|next| self.branches(replay, &format!("{}.", branch.id), next, &lineage));
        Some(branch)
    }

    /// Each search's best hits are reserved as soon as it answers; the rest of the allowance waits for all of them.
    fn pick(&self, replay: &mut Replay, id: &str, sub: &SubQuestion, above: &Lineage) -> Picks {
        let searches: Vec<_> =
            sub.queries.iter().flat_map(|query| self.places.iter().map(move |&place| (place, query))).collect();
        let allowance = self.research.methodology.reading.pages;
        let (mut picks, mut lists, mut firsts) = (Picks::default(), Vec::new(), Vec::new());
        for (&(place, query), number) in searches.iter().zip(1..) {
            let Some(hits) = search(replay, place, query) else {
                picks.is_waiting |= !replay.is_halted();
                continue;
            };
            picks.has_searched = true;
            let hits: Vec<String> = hits.iter().filter(|url| !above.urls.contains(url)).cloned().collect();
            let share = hits.len().min((allowance / searches.len()).max(1));
            firsts.push(reserve(replay, &format!("pick/{id}/{number}"), &hits[..share], &mut picks));
            lists.push(hits);
        }
        picks.urls = by_rank(&firsts);
        if !picks.is_waiting && !picks.was_cut {
            let mut rest = by_rank(&lists);
            rest.retain(|url| !picks.urls.contains(url));
            rest.truncate(allowance.saturating_sub(picks.urls.len()));
            let more = reserve(replay, &format!("pick/{id}/rest"), &rest, &mut picks);
            picks.urls.extend(more);
        }
        picks
    }

    fn reflect(
        &self,
        replay: &mut Replay,
        branch: &Branch,
        pool: &[Origin],
        asked: &[SubQuestion],
        breadth: usize,
    ) -> Option<Vec<Assignment>> {
        let question = &replay.spec.question;
        // Follow-ups become web queries, which the user's own documents must never shape.
        let public: Vec<_> = pool.iter().filter(|origin| !origin.is_local()).cloned().collect();
        let (id, pool) = match self.places.as_slice() {
            [_] => (branch.id.clone(), pool),
            _ => (format!("{}/public", branch.id), public.as_slice()),
        };
        let evidence = select(replay, &id, &branch.query(question), pool)?;
        if evidence.passages.is_empty() {
            return Some(Vec::new());
        }
        let call = Consultation::Reflect {
            focus: branch.assignment.sub.question.clone(),
            asked: asked.iter().map(|sub| sub.question.clone()).collect(),
            breadth,
            passages: evidence.passages.iter().take(PASSAGES_TO_REFLECT_ON).cloned().collect(),
        };
        let (subs, by_model) = match replay.consult(&format!("reflect/{}", branch.id), call)? {
            Consulted::Replied(Output::Proposed(proposed)) => {
                (planning::tidied(proposed, question, breadth, &self.research.methodology), true)
            }
            Consulted::Twin => {
                (evidence.leads.iter().map(|lead| planning::aspect(question, lead, lead)).collect(), false)
            }
            _ => return Some(Vec::new()),
        };
        let is_new =
            |sub: &SubQuestion| asked.iter().all(|earlier| !earlier.question.eq_ignore_ascii_case(&sub.question));
        Some(subs.into_iter().filter(is_new).take(breadth).map(|sub| Assignment { sub, by_model }).collect())
    }
}

/// The hits of a search, once it has answered. One that failed has none.
fn search<'a>(replay: &mut Replay<'a>, place: Place, query: &str) -> Option<&'a [String]> {
    if place == Place::Documents
        && let Output::Indexed { unread, .. } = replay.want("index", || Task::Index)??
        && !replay.notes.unread.starts_with(unread)
    {
        replay.notes.unread.splice(0..0, unread.iter().cloned());
    }
    let id = format!("search/{place:?}/{}", Digest::of(query).short());
    let output = replay.want(&id, || Task::Search { place, query: query.into() })??;
    replay.notes.queries.push(query.into());
    match output {
        Output::Searched { urls, degraded, .. } => {
            replay.notes.search_failures.extend(degraded);
            Some(urls)
        }
        Output::SearchFailed(error) => {
            replay.notes.search_failures.push(error);
            Some(&[])
        }
        _ => None,
    }
}

/// The part of `wanted` that the budget has granted so far.
fn reserve(replay: &mut Replay, id: &str, wanted: &[String], picks: &mut Picks) -> Vec<String> {
    let budget = &replay.spec.dials.budget;
    if let Some(Output::Picked { urls, cut }) = replay.result(id, || wanted) {
        if *cut {
            picks.was_cut = true;
            let most = budget.pages.unwrap_or_default();
            replay.notes.falls_short(format!(
                "The budget (budget.pages = {most}) ran out before every promising page was read."
            ));
        }
        return urls.clone();
    }
    if !wanted.is_empty() && !replay.is_halted() {
        picks.is_waiting = true;
        replay.decide(Entry::new(id, &wanted, budget::pick(budget, replay.journal, wanted).into()));
    }
    Vec::new()
}

/// The first of each list, then the second of each, and so on, without repeats.
pub(super) fn by_rank<T: Clone + PartialEq>(lists: &[Vec<T>]) -> Vec<T> {
    let mut ranked = Vec::new();
    for rank in 0..lists.iter().map(Vec::len).max().unwrap_or_default() {
        for item in lists.iter().filter_map(|list| list.get(rank)) {
            if !ranked.contains(item) {
                ranked.push(item.clone());
            }
        }
    }
    ranked
}

pub(super) fn read_id(url: &str) -> String {
    format!("read/{}", Digest::of(url).short())
}

/// Notes how the reading of a page went, and gives it if it was read.
pub(super) fn note_read<'a>(replay: &mut Replay<'a>, output: &'a Output) -> Option<&'a Origin> {
    match output {
        Output::Read(page) => {
            replay.notes.pages.push(page);
            return Some(&page.origin);
        }
        Output::Unread(unread) => replay.notes.unread.push(unread.clone()),
        _ => {}
    }
    None
}

/// The pages that a branch goes on with. Once it has its key pages and most of the others, it lingers a moment for the
/// rest, and then takes only those that were committed before that moment ended.
fn read(replay: &mut Replay, id: &str, picks: &Picks) -> Option<Vec<Origin>> {
    let linger = format!("linger/{id}");
    let cut_off = replay.journal.find(&linger, || Task::Linger).map(|(place, _)| place);
    let (mut pool, mut late) = (Vec::new(), Vec::new());
    for (rank, url) in picks.urls.iter().enumerate() {
        let (id, task) = (read_id(url), || Task::Read { url: url.clone() });
        match replay.journal.find(&id, task) {
            Some((place, entry)) if cut_off.is_none_or(|cut_off| place < cut_off) => {
                pool.extend(note_read(replay, &entry.done.output).cloned());
            }
            _ if cut_off.is_some() || replay.is_halted() => replay.notes.skipped.push(url.clone()),
            _ => {
                replay.need(&id, task);
                late.push(rank);
            }
        }
    }
    let has_enough = late.first().is_some_and(|&rank| rank >= KEY_PAGES) && pool.len() >= KEY_PAGES.max(2 * late.len());
    // The user's own files are slow only while they queue for a core, and are always worth the wait.
    if has_enough && !picks.is_waiting && !late.iter().any(|&rank| crate::step::is_local(&picks.urls[rank])) {
        replay.need(&linger, || Task::Linger);
    }
    (late.is_empty() && !picks.is_waiting).then_some(pool)
}
