//! The loop in which a worker researches one part of the plan. In each turn its model may search, read a result, follow
//! a link, look inside a source, or stop. Without a model it searches for the subjects that its best passages raise.
//!
//! Where the run goes online, a worker is shown nothing of the user's own documents, so its queries cannot leak them.

use researchx_core::text::shortened;
use researchx_core::{Format, Plan, SubQuestion, WorkerState};
use researchx_workflow::{Entry, Pending, Record, Replayed, join};
use serde::{Deserialize, Serialize};

use super::Awaited;
use super::evidence::{Ranking, find_cards, select_public};
use super::gather::{
    by_rank, gather, gather_chosen, is_online, merged, needs_approval, note_page, public, search, searches,
};
use super::news;
use super::planning::{Assignment, Study, tidied_queries};
use super::replay::Replay;
use crate::Agent;
use crate::calls::explore::{Explore, Moves};
use crate::decisions::Steered;
use crate::evidence::{Origin, Page};
use crate::fallback::plan;
use crate::lead::{Lead, Target};
use crate::steps::cards::Card;
use crate::steps::links::ListLinks;
use crate::steps::search::{Place, Search};

/// How many cards a worker sees in a turn, and hands on to the outline.
const CARDS: usize = 14;
const CARDS_OF_A_LOOK: usize = 3;
/// How many moves of each kind a turn may have, for each step of the dial `breadth`.
pub(super) const MOVES_A_STEP: usize = 2;
pub(super) const PAGES_FOR_A_QUERY: usize = 2;
/// A list in a prompt has one line for this many tokens of the model's context.
const TOKENS_A_LINE: usize = 600;
const MOST_LEADS: usize = 16;
/// Above any round of the plan's own workers.
const LATER_ROUNDS: usize = 100;

pub(super) struct Worker {
    pub(super) id: String,
    pub(super) assignment: Assignment,
    pub(super) queries: Vec<String>,
    /// What it has read.
    pub(super) pool: Vec<Origin>,
    /// All that it has tried to read, best first.
    pub(super) tried: Vec<Target>,
    /// Whether a search came to nothing because its provider failed, or every page that it led to.
    pub(super) has_lost_search: bool,
    /// What it found by looking inside sources.
    looked_up: Vec<Card>,
}

/// What a worker does in a turn.
#[derive(Default)]
struct Turn<'a> {
    queries: Vec<String>,
    read: Vec<&'a Target>,
    /// Sources, each with what to look for in it.
    look_inside: Vec<(Origin, String)>,
}

/// A worker for each part of the plan, side by side. The first searches of each lead to at most `pages`.
pub(super) fn explore(replay: &mut Replay, study: &Study, pages: usize) -> Replayed<Vec<Worker>> {
    let at_hand = at_hand(replay)?;
    let parts = study.assignments.iter().zip(1..);
    join(parts.map(|(part, number): (_, usize)| Worker::research(replay, &number.to_string(), part, pages, &at_hand)))
}

/// All that `workers` have read.
pub(super) fn pooled(workers: &[Worker]) -> Vec<Origin> {
    workers.iter().fold(Vec::new(), |pool, worker| merged(pool, worker.pool.clone()))
}

/// Marks the place in the journal at which the workers started.
#[derive(Serialize, Deserialize)]
struct Started;

impl Record for Started {
    const KIND: &'static str = "workers_started";
}

/// What every worker starts with: the pages that earlier runs have cited, and any that this one had read beforehand.
pub(super) fn at_hand(replay: &mut Replay) -> Replayed<Vec<Origin>> {
    let entries = replay.journal.entries();
    let Some(start) = entries.iter().position(|entry| entry.step == Started::KIND) else {
        return Err(replay.steps.decide(Entry::decision(Started::KIND, Started)));
    };
    let cited = replay.earlier.iter().flat_map(|&earlier| earlier.cited_pages());
    let pages: Vec<_> = cited.chain(entries[..start].iter().filter_map(Entry::record::<Page>)).collect();
    Ok(merged(Vec::new(), pages.into_iter().filter_map(|page| note_page(replay, page).cloned()).collect()))
}

impl Worker {
    pub(super) fn research(
        replay: &mut Replay,
        id: &str,
        assignment: &Assignment,
        pages: usize,
        at_hand: &[Origin],
    ) -> Replayed<Self> {
        let SubQuestion { question, queries, .. } = &assignment.sub;
        let first = gather(replay, id, question, &searches(replay.spec, queries), pages, &[]);
        // With its searches down there is nothing to follow up.
        let is_stuck = first.was_cut || (first.has_lost_search && first.targets.is_empty());
        let mut worker = Self {
            id: id.into(),
            assignment: assignment.clone(),
            queries: queries.clone(),
            pool: merged(first.pool?, at_hand.to_vec()),
            tried: first.targets,
            has_lost_search: first.has_lost_search,
            looked_up: Vec::new(),
        };
        for round in 1..usize::from(replay.spec.dials.depth) {
            if is_stuck || !worker.turn(replay, round)? {
                break;
            }
        }
        Ok(worker)
    }

    /// Says whether there is reason for another turn: this one brought something new, and the budget has pages left.
    fn turn(&mut self, replay: &mut Replay, round: usize) -> Replayed<bool> {
        let (id, question) = (format!("{}.{round}", self.id), self.assignment.sub.question.clone());
        let choose = |replay: &mut _| match Replay::has_planner(replay) {
            true => self.chosen_by_model(replay, &id),
            false => self.chosen_by_rule(replay, &id),
        };
        let Turn { mut queries, read, look_inside } =
            replay.working(&self.id, &question, WorkerState::Reflecting, choose)?;
        queries.retain(|query| !self.queries.iter().any(|earlier| earlier.eq_ignore_ascii_case(query)));
        if queries.is_empty() && read.is_empty() && look_inside.is_empty() {
            return Ok(false);
        }
        let Some(queries) = self.approved(replay, round, queries)? else { return Ok(false) };

        let looks = join(look_inside.into_iter().zip(1..).map(|((source, words), number): (_, usize)| {
            find_cards(replay, &format!("{id}/look{number}"), &[words], &[source], CARDS_OF_A_LOOK, Ranking::Keywords)
        }));
        let followed = gather_chosen(replay, &id, &question, &read);
        let allowance = PAGES_FOR_A_QUERY * queries.len();
        let found = gather(replay, &id, &question, &searches(replay.spec, &queries), allowance, &self.tried);
        let before = self.pool.len() + self.looked_up.len();
        self.looked_up.splice(..0, looks?.concat());
        self.pool = merged(merged(std::mem::take(&mut self.pool), followed.pool?), found.pool?);
        self.tried.extend(followed.targets.into_iter().chain(found.targets));
        self.queries.extend(queries);
        self.has_lost_search |= found.has_lost_search;
        Ok(self.pool.len() + self.looked_up.len() > before && !followed.was_cut && !found.was_cut)
    }

    fn chosen_by_model<'a>(&self, replay: &mut Replay<'a>, id: &str) -> Replayed<Turn<'a>> {
        let visible = public(replay.spec, &self.pool);
        let cards = self.cards(replay, id, &visible)?;
        let leads = self.leads(replay, id, &cards)?;
        let breadth = MOVES_A_STEP * usize::from(replay.spec.dials.breadth);
        let call = Explore {
            focus: self.assignment.sub.question.clone(),
            asked: self.queries.clone(),
            breadth,
            cards,
            sources: titles(replay.spec.role_models.planner.as_ref(), &visible),
            leads: leads.iter().map(|lead| shortened(&format!("{}: {}", lead.title, lead.summary), 160)).collect(),
        };
        let Ok(Moves { queries, read, look_inside }) = replay.ask(&format!("explore/{id}"), call)? else {
            return Ok(Turn::default());
        };
        Ok(Turn {
            queries: tidied_queries(queries, &replay.topic, breadth),
            read: read.iter().map(|&place| &leads[place].target).collect(),
            look_inside: look_inside.iter().map(|(place, words)| (visible[*place].clone(), words.clone())).collect(),
        })
    }

    fn chosen_by_rule<'a>(&self, replay: &mut Replay<'a>, id: &str) -> Replayed<Turn<'a>> {
        let query = self.assignment.query(&replay.topic);
        let evidence = select_public(replay, id, &query, &self.pool)?;
        news::found(replay, &self.id, &evidence.sentences);
        let mut queries = plan::follow_ups(&query, &evidence.leads);
        queries.retain(|query| !self.queries.contains(query));
        queries.truncate(replay.spec.dials.breadth.into());
        Ok(Turn { queries, ..Turn::default() })
    }

    /// The queries as they stand once a person who steers each round has had their say. None if they ended this part.
    fn approved(&self, replay: &mut Replay, round: usize, mut queries: Vec<String>) -> Replayed<Option<Vec<String>>> {
        if !needs_approval(replay.spec) {
            return Ok(Some(queries));
        }
        // A round of a plan must have a query, even if the worker only means to read more of what it has found.
        if queries.is_empty() {
            queries.clone_from(&self.assignment.sub.queries);
        }
        queries.truncate(Plan::MAX_QUERIES);
        let subs = approved(replay, round, &self.id, vec![SubQuestion { queries, ..self.assignment.sub.clone() }])?;
        Ok((!subs.is_empty()).then(|| subs.into_iter().flat_map(|sub| sub.queries).collect()))
    }

    /// Its queries, the latest first, and then its question.
    pub(super) fn interests(&self) -> Vec<String> {
        self.queries.iter().rev().chain([&self.assignment.sub.question]).cloned().collect()
    }

    /// What it has looked up, and the best of `pool` on its interests.
    pub(super) fn cards(&self, replay: &mut Replay, id: &str, pool: &[Origin]) -> Replayed<Vec<Card>> {
        let found = find_cards(replay, id, &self.interests(), pool, CARDS, Ranking::Keywords)?;
        news::found(replay, &self.id, found.iter().map(|card| &card.excerpt));
        Ok(by_rank(&[found.to_vec(), self.looked_up()]))
    }

    pub(super) fn looked_up(&self) -> Vec<Card> {
        self.looked_up.iter().take(CARDS / 2).cloned().collect()
    }

    /// The results of its searches and the links in its cards that it has not tried, by turns.
    fn leads<'a>(&self, replay: &mut Replay<'a>, id: &str, cards: &[Card]) -> Replayed<Vec<&'a Lead>> {
        let (spec, goes_online) = (replay.spec, is_online(replay.spec));
        let is_visible = |one: &Search| !goes_online || matches!(one, Search::Words { place: Place::Online(_), .. });
        let mut lists: Vec<Vec<&Lead>> = Vec::new();
        for one in searches(spec, &self.queries).iter().rev().filter(|one| is_visible(one)) {
            lists.extend(search(replay, one)?.and_then(Result::ok).map(|found| found.leads.iter().collect()));
        }
        let is_web_page = |card: &&Card| {
            let origin = &card.excerpt.origin;
            !origin.is_own
                && replay.notes.pages.iter().any(|page| page.origin == *origin && page.format == Format::Html)
        };
        let passages: Vec<_> = cards.iter().filter(is_web_page).map(|card| card.excerpt.clone()).collect();
        if goes_online && !passages.is_empty() {
            let links = replay.step(&format!("links/{id}"), || ListLinks { passages: passages.clone() })?;
            let filters = spec.filters();
            lists.insert(0, links.0.iter().filter(|link| filters.admits_url(&link.target.url)).collect());
        }
        let mut known: Vec<&str> = self.tried.iter().map(|target| target.url.as_str()).collect();
        known.extend(self.pool.iter().map(|origin| origin.url.as_str()));
        lists.iter_mut().for_each(|list| list.retain(|lead| !known.contains(&lead.target.url.as_str())));
        let mut leads = by_rank(&lists);
        leads.retain(|lead| {
            let is_new = !known.contains(&lead.target.url.as_str());
            known.push(&lead.target.url);
            is_new
        });
        leads.truncate(MOST_LEADS.min(lines(spec.role_models.planner.as_ref())));
        Ok(leads)
    }
}

/// What the worker `id` may look into in a round: what it proposes, or else what a person who steers each round allows.
pub(super) fn approved(
    replay: &mut Replay,
    round: usize,
    id: &str,
    proposed: Vec<SubQuestion>,
) -> Replayed<Vec<SubQuestion>> {
    if !needs_approval(replay.spec) {
        return Ok(proposed);
    }
    // The plan's own workers are numbered. The others, such as a viewpoint's, may start after those have had their rounds.
    let round = if id.starts_with(char::is_numeric) { round } else { LATER_ROUNDS + round };
    if let Some(approved) = Steered::of(replay.journal, round) {
        return Ok(approved.iter().filter(|(worker, _)| worker == id).map(|(_, sub)| sub.clone()).collect());
    }
    if proposed.is_empty() || replay.is_halted() {
        return Ok(Vec::new());
    }
    if let Awaited::Round { round: awaited, follow_ups } =
        replay.awaited.get_or_insert(Awaited::Round { round, follow_ups: Vec::new() })
        && *awaited == round
    {
        follow_ups.extend(proposed.into_iter().map(|sub| (id.to_owned(), sub)));
        follow_ups.truncate(Plan::MAX_SUB_QUESTIONS);
    }
    Err(Pending)
}

/// The titles of as many of `pool` as `reader` has room for.
pub(super) fn titles(reader: Option<&Agent>, pool: &[Origin]) -> Vec<String> {
    pool.iter().take(2 * lines(reader)).map(|origin| shortened(&origin.title, 70)).collect()
}

fn lines(reader: Option<&Agent>) -> usize {
    reader.map_or(0, |agent| agent.context_tokens as usize / TOKENS_A_LINE)
}
