//! Where a review stands: the fate of each record, what is left for each person, and how far they agree.

use std::collections::BTreeMap;

use researchx_core::{Decider, Fate, Review, Screening};
use researchx_screen::{Stopping, kappa};
use schemars::JsonSchema;
use serde::Serialize;

use super::ScreeningStage::{Abstract, FullText};
use super::{Casting, Choice, Protocol, Records, ScreeningStage, Tally, Vote};

/// How many records one person has decided. It does not say how, so that screening stays blind.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(rename = "ReviewerProgress")]
pub struct Progress {
    pub name: String,
    pub abstracts: usize,
    pub full_texts: usize,
}

#[derive(Debug)]
pub struct Standing<'a> {
    pub protocol: &'a Protocol,
    pub records: &'a Records,
    pub tally: &'a Tally,
    pub stopping: Stopping,
}

impl<'a> Standing<'a> {
    pub fn new(protocol: &'a Protocol, records: &'a Records, tally: &'a Tally) -> Self {
        let mut standing = Self { protocol, records, tally, stopping: Stopping::after(&[], 1) };
        let results: Vec<_> = standing.originals().map(|place| standing.result(place, Abstract)).collect();
        // Proposals are accepted by kind and not in the order of the ranking, so they are no sample of what is left.
        let mut read: Vec<_> = results.iter().flatten().filter(|vote| vote.casting != Casting::Acceptance).collect();
        read.sort_by_key(|vote| vote.turn);
        let decisions: Vec<_> = read.iter().map(|vote| vote.choice == Choice::Include).collect();
        standing.stopping = Stopping::after(&decisions, results.iter().filter(|result| result.is_none()).count());
        standing
    }

    /// The record that the one at `place` repeats.
    pub fn original_of(&self, place: usize) -> Option<usize> {
        self.records.firsts[place].filter(|_| !self.protocol.parted.contains(&self.records.all[place].id))
    }

    pub fn originals(&self) -> impl Iterator<Item = usize> {
        (0..self.records.all.len()).filter(|&place| self.original_of(place).is_none())
    }

    pub fn result(&self, place: usize, stage: ScreeningStage) -> Option<&'a Vote> {
        self.tally.poll(place, stage).result(self.protocol.reviewers)
    }

    pub fn fate(&self, place: usize) -> Fate {
        let [by_abstract, by_text] =
            [Abstract, FullText].map(|stage| self.result(place, stage).map(|vote| vote.choice));
        match (by_abstract, by_text) {
            _ if self.original_of(place).is_some() => Fate::Duplicate,
            (None, _) => Fate::Undecided,
            (Some(Choice::Include), None) => Fate::AwaitingFullText,
            (Some(Choice::Include), Some(Choice::Include)) => Fate::Included,
            (Some(Choice::Include), Some(Choice::Exclude)) => Fate::ExcludedOnFullText,
            (Some(Choice::Include), Some(Choice::NotRetrieved)) => Fate::NotRetrieved,
            (Some(_), _) => Fate::ExcludedOnAbstract,
        }
    }

    /// The stage at which the record waits for a decision.
    fn open_stage(&self, place: usize) -> Option<ScreeningStage> {
        match self.fate(place) {
            Fate::Undecided => Some(Abstract),
            Fate::AwaitingFullText => Some(FullText),
            _ => None,
        }
    }

    /// The stage at which its votes are in, and differ.
    pub fn conflict(&self, place: usize) -> Option<ScreeningStage> {
        self.open_stage(place).filter(|&stage| self.tally.poll(place, stage).is_complete(self.protocol.reviewers))
    }

    /// Whether the record needs the vote of `user` at `stage`.
    pub fn waits_for(&self, user: &str, place: usize, stage: ScreeningStage) -> bool {
        let poll = self.tally.poll(place, stage);
        let is_open = self.open_stage(place) == Some(stage) && !self.is_set_aside(place);
        is_open && !poll.is_complete(self.protocol.reviewers) && poll.vote_of(user).is_none()
    }

    /// Whether nobody has read it, and screening has stopped.
    pub fn is_set_aside(&self, place: usize) -> bool {
        let is_unread = || self.fate(place) == Fate::Undecided && self.tally.poll(place, Abstract).votes.is_empty();
        self.protocol.has_stopped && self.stopping.may_stop && is_unread()
    }

    /// What the ranking for `user` learns from. Another's lone vote would show in the order, so it is left out.
    pub fn examples_for(&self, user: &str) -> Vec<(usize, bool)> {
        let known = |place| self.result(place, Abstract).or(self.tally.poll(place, Abstract).vote_of(user));
        self.originals().filter_map(|place| Some((place, known(place)?.choice == Choice::Include))).collect()
    }

    /// Cohen's kappa for the first two votes on each abstract.
    pub fn kappa(&self) -> Option<f64> {
        let pair = |place| self.tally.poll(place, Abstract).blind_pair;
        kappa(&self.originals().filter_map(pair).collect::<Vec<_>>())
    }

    pub fn progress(&self) -> Vec<Progress> {
        let mut people = BTreeMap::<&str, [usize; 2]>::new();
        for (stage, poll) in self.originals().flat_map(|place| self.tally.polls[place].iter().enumerate()) {
            poll.votes.iter().for_each(|vote| people.entry(&vote.name).or_default()[stage] += 1);
        }
        people
            .into_iter()
            .map(|(name, [abstracts, full_texts])| Progress { name: name.into(), abstracts, full_texts })
            .collect()
    }

    /// The reason for its fate, if anyone gave one.
    pub fn reason(&self, place: usize) -> String {
        if self.is_set_aside(place) {
            return "Set aside unread by the stopping rule".into();
        }
        let stage = if self.fate(place) >= Fate::NotRetrieved { FullText } else { Abstract };
        let (poll, Some(result)) = (self.tally.poll(place, stage), self.result(place, stage)) else {
            return String::new();
        };
        let agreeing = std::iter::once(result).chain(&poll.votes).filter(|vote| vote.choice == result.choice);
        agreeing.map(|vote| vote.reason.clone()).find(|reason| !reason.is_empty()).unwrap_or_default()
    }

    /// The log and the flow, as a report gives them. What is set aside counts as ranked past the limit.
    pub fn review(&self, has_full_text: impl Fn(&str) -> bool) -> Review {
        let screening = |place: usize| {
            let (record, fate) = (&self.records.all[place], self.fate(place));
            let by_doi = record.doi.as_ref().map(|doi| format!("https://doi.org/{doi}"));
            let (decided_by, reason) = match self.original_of(place) {
                Some(first) => (Decider::Rule, format!("The same work as r{}", first + 1)),
                None => (Decider::Person, self.reason(place)),
            };
            let url = by_doi.or(record.url.clone()).unwrap_or_default();
            let (proposal, has_full_text) = (self.tally.proposals[place].clone(), has_full_text(&record.id));
            Screening {
                fate,
                reason,
                decided_by,
                proposal,
                has_full_text,
                ..Screening::undecided(place + 1, &record.id, &record.title, &url)
            }
        };
        let (imports, count) = (&self.protocol.imports, self.records.all.len());
        let set_aside = (0..count).filter(|&place| self.is_set_aside(place)).count();
        let searches = imports.iter().flat_map(|import| import.searches.clone()).collect();
        let at = imports.iter().map(|import| import.at).max().unwrap_or_default();
        let mut review = Review::new(
            at,
            searches,
            (0..count).map(screening).collect(),
            imports.iter().map(|one| one.beyond_limit).sum(),
        );
        review.flow.undecided -= set_aside;
        review.flow.beyond_limit += set_aside;
        review
    }

    /// What PRISMA asks a report to say of its screening.
    pub fn method(&self) -> String {
        let who = if self.protocol.reviewers > 1 { "two reviewers, blind to each other" } else { "one reviewer" };
        let mut text = format!("Each record was decided by {who}.");
        text.extend(self.kappa().map(|kappa| format!(" Cohen's kappa on titles and abstracts was {kappa:.2}.")));
        let is_accepted =
            |&place: &usize| self.result(place, Abstract).is_some_and(|vote| vote.casting == Casting::Acceptance);
        let accepted = self.originals().filter(is_accepted).count();
        text.extend((accepted > 0).then(|| format!(" Decisions taken over from a model or a run: {accepted}.")));
        if self.originals().any(|place| self.is_set_aside(place)) {
            let sure = (100.0 * self.stopping.confidence).floor();
            text += &format!(
                " Screening stopped by the test of Callaghan and Müller-Hansen (2020), {sure}% sure of 95% recall."
            );
        }
        text
    }
}
