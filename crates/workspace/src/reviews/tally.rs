//! A review's records, and everybody's latest word on each.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use researchx_core::text::shortened;
use researchx_core::{Error, Proposal, Result};
use researchx_screen::{Record, duplicates};
use researchx_store::Filed;

use super::{Ballot, Casting, Choice, ScreeningStage};

/// Those of all imports, in order. Elsewhere in this module a record is known by its place among them.
#[derive(Debug)]
pub struct Records {
    pub all: Arc<[Record]>,
    /// For each, the first of the same work.
    pub firsts: Vec<Option<usize>>,
    places: HashMap<String, usize>,
}

impl Records {
    pub fn new(all: Vec<Record>) -> Self {
        let places = all.iter().zip(0..).map(|(record, place)| (record.id.clone(), place)).collect();
        Self { firsts: duplicates(&all), places, all: all.into() }
    }

    pub fn place(&self, id: &str) -> Result<usize> {
        let missing = || {
            Error::not_found(
                format!("the review has no record `{}`", shortened(id, 80)),
                "`researchx reviews records` lists their ids.",
            )
        };
        self.places.get(id).copied().ok_or_else(missing)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Vote {
    /// The person's id, and their name.
    pub user: String,
    pub name: String,
    pub choice: Choice,
    pub reason: String,
    pub casting: Casting,
    /// How many marks were made before it.
    pub(super) turn: usize,
}

/// One record at one stage.
#[derive(Debug, Clone, Default)]
pub struct Poll {
    /// One for each person, in the order in which they first voted.
    pub votes: Vec<Vote>,
    pub settlement: Option<Vote>,
    /// Whether each of the first two included it, as they voted before either could see the other.
    pub(super) blind_pair: Option<[bool; 2]>,
}

impl Poll {
    /// The vote that decided it: a settlement, or else the last of enough that agree.
    pub fn result(&self, reviewers: u8) -> Option<&Vote> {
        let last = self.votes.iter().max_by_key(|vote| vote.turn).filter(|_| self.is_complete(reviewers));
        self.settlement.as_ref().or(last.filter(|last| self.votes.iter().all(|vote| vote.choice == last.choice)))
    }

    /// Until it is, nobody is shown another's vote.
    pub fn is_complete(&self, reviewers: u8) -> bool {
        self.settlement.is_some() || self.votes.len() >= reviewers.into()
    }

    pub fn vote_of(&self, user: &str) -> Option<&Vote> {
        self.votes.iter().find(|vote| vote.user == user)
    }
}

#[derive(Debug)]
pub struct Tally {
    /// For each record, one for each stage.
    pub(super) polls: Vec<[Poll; 2]>,
    pub proposals: Vec<Option<Proposal>>,
    /// That of the last ballot that was counted.
    pub revision: u64,
    turns: usize,
}

impl Tally {
    pub fn new(records: &Records) -> Self {
        let count = records.all.len();
        Self { polls: vec![Default::default(); count], proposals: vec![None; count], revision: 0, turns: 0 }
    }

    pub fn poll(&self, place: usize, stage: ScreeningStage) -> &Poll {
        &self.polls[place][stage as usize]
    }

    /// Adds ballots that are later than all that it has.
    pub fn count(&mut self, records: &Records, mut ballots: Vec<Filed<Ballot>>) {
        ballots.sort_by_key(|ballot| ballot.revision);
        for Filed { user, owner, revision, body, .. } in ballots {
            self.revision = revision;
            match body {
                Ballot::Model { proposals } => {
                    for (id, proposal) in proposals {
                        records
                            .places
                            .get(&id)
                            .into_iter()
                            .for_each(|&place| self.proposals[place] = Some(proposal.clone()));
                    }
                }
                Ballot::Person { stage, casting, mut marks } => {
                    // A batch was not read in the order of its marks. With its inclusions last, it cannot fool the
                    // stopping rule. Of two marks on one record, the later stands.
                    let mut seen = HashSet::new();
                    marks.reverse();
                    marks.retain(|mark| seen.insert(mark.record.clone()));
                    marks.sort_by_key(|mark| mark.choice == Some(Choice::Include));
                    for mark in marks {
                        let Some(&place) = records.places.get(&mark.record) else { continue };
                        self.turns += 1;
                        let (user, name, turn) = (user.clone(), owner.clone(), self.turns);
                        let poll = &mut self.polls[place][stage as usize];
                        let own = poll.votes.iter().position(|vote| vote.user == user);
                        match (
                            mark.choice.map(|choice| Vote { user, name, choice, reason: mark.reason, casting, turn }),
                            own,
                        ) {
                            (vote, _) if casting == Casting::Settlement => poll.settlement = vote,
                            (Some(vote), Some(own)) => poll.votes[own] = vote,
                            (Some(vote), None) => poll.votes.push(vote),
                            (None, Some(own)) => drop(poll.votes.remove(own)),
                            (None, None) => {}
                        }
                        poll.blind_pair = poll.blind_pair.or_else(|| {
                            let mut two = poll.votes.first_chunk::<2>()?.each_ref();
                            two.sort_by_key(|vote| &vote.user);
                            Some(two.map(|vote| vote.choice == Choice::Include))
                        });
                    }
                }
            }
        }
    }
}
