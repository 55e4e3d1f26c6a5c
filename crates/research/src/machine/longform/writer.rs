//! Writing the sections of a long report, each from its own cards.

use researchx_core::WorkerState;
use researchx_retrieve::Query;
use researchx_workflow::{Replayed, join};

use crate::calls::outline::{Leaf, MOST_LOOKED_FOR, MOST_SEARCHES};
use crate::calls::section::Setting;
use crate::evidence::Origin;
use crate::lead::Target;
use crate::machine::claims::Kept;
use crate::machine::evidence::{Ranking, find_cards, select};
use crate::machine::gather::{by_rank, gather, merged, needs_approval, searches};
use crate::machine::news;
use crate::machine::planning::{Study, tidied_queries};
use crate::machine::replay::Replay;
use crate::machine::sections::{Body, Section};
use crate::machine::writing::{Material, Piece, Prose, Written, fitted, write};
use crate::steps::cards::Card;
use crate::steps::search::{Place, Search};

pub(super) const PAGES_FOR_A_GAP: usize = 2;
const CARDS_FOR_A_QUERY: usize = 4;
/// However few its queries, a section is offered this many cards.
const LEAST_CARDS: usize = 16;
const SUMMARY: &str = "This is the opening summary, and it is all that many will read. Its first sentence answers the \
    request outright, with no condition attached: for a decision, the one that you would make in the reader's likeliest \
    case, what to do first, and why. Nothing later may take that answer back. Then, in short paragraphs, explain the one thing that decides it, say what matters less than they may \
    think, and correct any false assumption of the request. If there is a decision to make, say how to test their own \
    case, and give a small table or list of what they may find and what to do about each. End with the greatest risk, \
    and one sentence on what the sources could not settle. Leave other detail to the sections, and give each point \
    in a clause or a sentence, without the explanation or the example that its section has.";

/// A heading that failed its check gives way to the methodology's.
pub(super) fn section_of(written: Written, study: &Study) -> Section {
    let heading = written.heading.as_ref().unwrap_or(&study.methodology.outline.findings.heading);
    Section::new(heading, Body::Prose(written.prose))
}

pub(super) struct Writer<'w> {
    study: &'w Study<'w>,
    /// All that the workers read.
    pool: Vec<Origin>,
    /// Every section of the report, a line each.
    outline: Vec<String>,
}

impl<'w> Writer<'w> {
    pub(super) fn new(study: &'w Study<'w>, pool: Vec<Origin>, thesis: &str, leaves: &[Leaf]) -> Self {
        let (heading, needs) = (&study.methodology.outline.summary.heading, study.plan.needs.join("; "));
        let summary =
            format!("{heading}: the answer and the recommendation. {thesis} The whole report must deliver: {needs}");
        let mut writer = Self { study, pool, outline: vec![summary] };
        writer.announce(leaves);
        writer
    }

    /// Lets the writers of all sections know that `leaves` are part of the report.
    pub(super) fn announce(&mut self, leaves: &[Leaf]) {
        let line = |leaf: &Leaf| researchx_core::text::shortened(&format!("{}: {}", leaf.heading, leaf.covers), 320);
        self.outline.extend(leaves.iter().map(line));
    }

    /// `leaves` in their order. Those that draw others together wait for the rest, and see them and `earlier`.
    pub(super) fn sections(
        &self,
        replay: &mut Replay,
        id: &str,
        leaves: &[Leaf],
        earlier: &[Written],
    ) -> Replayed<Vec<Written>> {
        let id = |place: usize| format!("{id}{}", place + 1);
        let cards: Vec<_> =
            leaves.iter().enumerate().map(|(place, leaf)| self.cards(replay, &id(place), leaf)).collect();
        let mut write_one = |place: usize, findings: &[Material]| {
            let (cards, pool) = cards[place].as_ref()?;
            // Findings come first, so that a small context loses cards before it loses them.
            let material: Vec<_> = findings.iter().cloned().chain(cards.iter().map(Material::Card)).collect();
            let (id, leaf) = (id(place), &leaves[place]);
            let is_trusted = self.study.is_edited && leaf.part.is_some() && self.study.is_trusted(&leaf.heading);
            let mut written =
                self.write(replay, &id, leaf, (!is_trusted).then_some(leaf.heading.as_str()), &material, Some(pool))?;
            if is_trusted {
                written.heading = Some(leaf.heading.clone());
            }
            Ok((place, written))
        };
        let (later, first): (Vec<usize>, Vec<usize>) = (0..leaves.len()).partition(|&place| leaves[place].is_synthesis);
        let mut written = join(first.into_iter().map(|place| write_one(place, &[])))?;
        let findings = earlier.iter().chain(written.iter().map(|(_, section)| section)).map(Written::findings);
        let findings = fitted(findings.collect(), self.study.writer);
        let drawn_together = join(later.into_iter().map(|place| write_one(place, &findings)))?;
        written.extend(drawn_together);
        written.sort_by_key(|(place, _)| *place);
        Ok(written.into_iter().map(|(_, section)| section).collect())
    }

    /// One section by itself, with `findings` in view. It is empty if the writer fails.
    pub(super) fn section(
        &self,
        replay: &mut Replay,
        id: &str,
        leaf: &Leaf,
        findings: &[Material],
    ) -> Replayed<Written> {
        let (cards, _) = self.cards(replay, id, leaf)?;
        let material: Vec<_> = findings.iter().cloned().chain(cards.iter().map(Material::Card)).collect();
        self.write(replay, id, leaf, Some(&leaf.heading), &material, None)
    }

    /// The summary of `sections`, with the report's title for its heading.
    pub(super) fn summary(
        &self,
        replay: &mut Replay,
        id: &str,
        words: usize,
        sections: &[Written],
    ) -> Replayed<Written> {
        let (study, title) = (self.study, self.study.plan.title.as_deref());
        let heading = study.methodology.outline.summary.heading.clone();
        let leaf = Leaf { heading, covers: SUMMARY.into(), words, ..Leaf::default() };
        let findings = fitted(sections.iter().map(Written::findings).collect(), study.writer);
        let own = title.filter(|title| study.is_trusted(title));
        let written = self.write(replay, id, &leaf, title.filter(|_| own.is_none()), &findings, Some(&self.pool))?;
        Ok(Written { heading: own.map(String::from).or(written.heading), ..written })
    }

    /// The cards for `leaf` and the pool that they come from, once its gaps have been researched.
    fn cards(&self, replay: &mut Replay, id: &str, leaf: &Leaf) -> Replayed<(Vec<Card>, Vec<Origin>)> {
        news::outlined(replay, id, &leaf.heading);
        let gaps = tidied_queries(&leaf.searches, &replay.topic, MOST_SEARCHES);
        let mut queries =
            by_rank(&[[tidied_queries(&leaf.look_for, &replay.topic, MOST_LOOKED_FOR), gaps.clone()].concat()]);
        queries.extend(queries.is_empty().then(|| leaf.heading.clone()));
        let goes_online = |one: &Search| matches!(one, Search::Words { place: Place::Online(_), .. });
        // The user's own documents cost nothing to search, so every query goes to them.
        let mut wanted: Vec<_> = searches(replay.spec, &queries).into_iter().filter(|one| !goes_online(one)).collect();
        // Whoever planned this section saw all that was read. If any of that is private, its queries stay here. So they
        // do if a person would have to approve them.
        if !self.pool.iter().any(|origin| origin.is_own)
            && !self.study.reads_own_documents()
            && !needs_approval(replay.spec)
        {
            wanted.extend(searches(replay.spec, &gaps).into_iter().filter(goes_online));
        }
        let known: Vec<_> = self.pool.iter().map(|origin| Target::address(&origin.url)).collect();
        let allowance = PAGES_FOR_A_GAP * wanted.len().min(MOST_SEARCHES);
        let pool = merged(self.pool.clone(), gather(replay, id, &leaf.heading, &wanted, allowance, &known).pool?);

        let most = self.study.methodology.reading.cards;
        let limit = (CARDS_FOR_A_QUERY * queries.len()).max(LEAST_CARDS).min(most);
        let find = |replay: &mut _| find_cards(replay, id, &queries, &pool, limit, Ranking::Meaning);
        let found = replay.working(id, &leaf.heading, WorkerState::Reading, find)?;
        let mut cards = by_rank(&[found.to_vec(), leaf.cards.clone()]);
        cards.truncate(most);
        news::found(replay, id, cards.iter().map(|card| &card.excerpt));
        Ok((cards, pool))
    }

    /// The section as the model writes it, checked. Where that comes to nothing, it is the sentences of `pool`.
    fn write(
        &self,
        replay: &mut Replay,
        id: &str,
        leaf: &Leaf,
        heading: Option<&str>,
        material: &[Material],
        pool: Option<&[Origin]>,
    ) -> Replayed<Written> {
        let setting = Setting::Report(self.outline.clone());
        let piece = Piece { heading: leaf.heading.clone(), covers: leaf.covers.clone(), words: leaf.words, setting };
        replay.working(id, &leaf.heading, WorkerState::Writing, |replay| {
            let (mut written, coverage) = write(replay, id, piece, heading, material)?;
            if let Some(pool) = pool.filter(|_| coverage.is_none() && !material.is_empty()) {
                written.prose = self.quoted(replay, id, leaf, pool)?;
            }
            let has_failed = heading == Some(leaf.heading.as_str()) && written.heading.is_none();
            let shown = if has_failed { &self.study.methodology.outline.findings.heading } else { &leaf.heading };
            // A summary that is written again, as `summary/2`, takes the place of the first.
            news::written(replay, id.split_once('/').map_or(id, |(first, _)| first), shown, &written.prose);
            Ok(written)
        })
    }

    fn quoted(&self, replay: &mut Replay, id: &str, leaf: &Leaf, pool: &[Origin]) -> Replayed<Prose> {
        let part = leaf.part.map(|place| &self.study.plan.sub_questions[place]);
        let focus = part.map_or(&replay.topic, |part| &part.question).clone();
        let query = Query { topic: replay.topic.clone(), focus, variants: leaf.look_for.clone() };
        let sentences = &select(replay, id, &query, pool)?.sentences;
        Ok(Prose::quoting(sentences.iter().take(self.study.methodology.outline.findings.claims).map(Kept::quoting)))
    }
}
