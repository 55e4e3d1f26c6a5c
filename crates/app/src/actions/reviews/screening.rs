//! Screening a review's records: the lists, people's decisions, and a model's proposals.

use std::collections::HashMap;

use researchx_core::text::{one_line, shortened};
use researchx_core::{Digest, Error, ErrorCode, Fate, Proposal, Result, Usage, named_enum};
use researchx_screen::Record;
use researchx_workspace::bounds::{LONGEST_TITLE, at_most, prose};
use researchx_workspace::reviews::ScreeningStage::{Abstract, FullText};
use researchx_workspace::reviews::{Ballot, Casting, Choice, Mark, Protocol, ScreeningStage, Standing};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Access, Action, Context, Effects, Policy, Route};

const USUAL_PAGE: usize = 50;
const LARGEST_PAGE: usize = 1_000;
/// About a minute of a model's time.
const PROPOSED_A_CALL: usize = 60;
const LONGEST_REASON: usize = 1_200;

named_enum! {
    /// A list of a review's records.
    pub enum Shelf {
        /// The titles and abstracts that wait for the caller, likeliest first.
        Abstracts = "abstracts",
        /// The full texts that wait for the caller.
        FullTexts = "full_texts",
        Conflicts = "conflicts",
        /// Those of `abstracts` on which a model has a proposal.
        Proposals = "proposals",
        /// With those that were parted.
        Duplicates = "duplicates",
        Included = "included",
        Excluded = "excluded",
        All = "all",
    }
}

impl Shelf {
    pub(super) fn holds(self, standing: &Standing<'_>, user: &str, place: usize) -> bool {
        match self {
            Self::Abstracts => standing.waits_for(user, place, Abstract),
            Self::FullTexts => standing.waits_for(user, place, FullText),
            Self::Conflicts => standing.conflict(place).is_some(),
            Self::Proposals => standing.tally.proposals[place].is_some() && standing.waits_for(user, place, Abstract),
            Self::Duplicates => standing.records.firsts[place].is_some(),
            Self::Included => standing.fate(place) == Fate::Included,
            Self::Excluded => {
                matches!(standing.fate(place), Fate::ExcludedOnAbstract | Fate::NotRetrieved | Fate::ExcludedOnFullText)
            }
            Self::All => true,
        }
    }
}

/// Lists records of a review. With two reviewers, a vote is shown only to its owner until both are in.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListRecords {
    pub review: String,
    /// The default is `abstracts`.
    pub list: Option<Shelf>,
    /// Only those with this id, or with these words in their title.
    pub query: Option<String>,
    #[serde(default)]
    pub offset: usize,
    #[schemars(range(min = 1, max = LARGEST_PAGE))]
    pub limit: Option<usize>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct RecordList {
    pub records: Vec<RecordView>,
    /// How many the whole list has.
    pub total: usize,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct RecordView {
    #[serde(flatten)]
    pub record: Record,
    pub fate: Fate,
    pub reason: String,
    /// The record that it was taken to repeat. If `fate` is not `duplicate`, a person has parted the two.
    pub same_as: Option<Record>,
    /// The stage at which its votes differ.
    pub conflict: Option<ScreeningStage>,
    pub votes: Vec<VoteView>,
    pub proposal: Option<Proposal>,
    /// The hash of its full text, for `snapshots.get`.
    pub full_text: Option<Digest>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct VoteView {
    pub stage: ScreeningStage,
    pub name: String,
    pub is_mine: bool,
    pub choice: Choice,
    pub reason: String,
    pub casting: Casting,
}

impl Action for ListRecords {
    type Output = RecordList;
    const NAME: &'static str = "reviews.records";
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/reviews/{review}/records");

    async fn run(self, context: Context<'_>) -> Result<RecordList> {
        let (shelf, limit) = (self.list.unwrap_or(Shelf::Abstracts), self.limit.unwrap_or(USUAL_PAGE));
        at_most("records on a page", limit, LARGEST_PAGE)?;
        let (open, user) = (context.open_review(&self.review).await?, context.actor.user());
        let (order, studies) = match shelf {
            Shelf::Abstracts | Shelf::Proposals => (open.order(context, Some(user)).await?, HashMap::new()),
            _ => ((0..open.records().all.len()).collect(), context.study_files(&self.review).await?),
        };
        let query = self.query.unwrap_or_default();
        let words: Vec<_> = query.split_whitespace().map(str::to_lowercase).collect();
        let matches = |record: &Record| {
            words.is_empty() || record.id == query || {
                let title = record.title.to_lowercase();
                words.iter().all(|word| title.contains(word))
            }
        };
        let list = open.look(|standing| {
            let is_listed =
                |&place: &usize| shelf.holds(standing, user, place) && matches(&standing.records.all[place]);
            let places: Vec<_> = order.iter().copied().filter(is_listed).collect();
            let view = |&place: &usize| {
                let study = studies.get(&standing.records.all[place].id).filter(|study| study.has_full_text());
                RecordView {
                    full_text: study.and_then(|study| Some(study.text.as_ref()?.snapshot().text.clone())),
                    ..view(standing, user, place)
                }
            };
            RecordList { records: places.iter().skip(self.offset).take(limit).map(view).collect(), total: places.len() }
        });
        Ok(list.await)
    }
}

fn view(standing: &Standing<'_>, user: &str, place: usize) -> RecordView {
    let (all, mut votes) = (&standing.records.all, Vec::new());
    for &stage in ScreeningStage::ALL {
        let poll = standing.tally.poll(place, stage);
        let is_revealed = poll.is_complete(standing.protocol.reviewers);
        for vote in poll.votes.iter().chain(&poll.settlement).filter(|vote| is_revealed || vote.user == user) {
            let (name, reason) = (vote.name.clone(), vote.reason.clone());
            votes.push(VoteView {
                stage,
                name,
                is_mine: vote.user == user,
                choice: vote.choice,
                reason,
                casting: vote.casting,
            });
        }
    }
    RecordView {
        record: all[place].clone(),
        fate: standing.fate(place),
        reason: standing.reason(place),
        same_as: standing.records.firsts[place].map(|first| all[first].clone()),
        conflict: standing.conflict(place),
        votes,
        proposal: standing.tally.proposals[place].clone(),
        full_text: None,
    }
}

/// Gives the caller's decisions on records, in place of any earlier ones of theirs. Other people's stay.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DecideRecords {
    pub review: String,
    pub stage: ScreeningStage,
    pub decisions: Vec<Mark>,
    /// Makes them final, whatever the votes. That is only for records whose votes are all in.
    #[serde(default)]
    pub settles: bool,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Decided {
    /// How many decisions were stored.
    pub decided: usize,
}

impl Action for DecideRecords {
    type Output = Decided;
    const NAME: &'static str = "reviews.decide";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES;
    const ROUTE: Route = Route::post("/reviews/{review}/decisions");
    const POLICY: Policy = Policy::USUAL.confidential();

    async fn run(mut self, context: Context<'_>) -> Result<Decided> {
        at_most("decisions", self.decisions.len(), Protocol::MOST_RECORDS)?;
        for mark in &mut self.decisions {
            prose("reason", &mark.reason, LONGEST_REASON)?;
            mark.reason = one_line(&mark.reason);
        }
        let open = context.open_review(&self.review).await?;
        let studies = if self.stage == FullText { context.study_files(&self.review).await? } else { HashMap::new() };
        let has_text = |mark: &Mark| studies.get(&mark.record).is_some_and(|study| study.has_full_text());
        open.look(|standing| self.decisions.iter().try_for_each(|mark| self.check(standing, mark, has_text(mark))))
            .await?;
        let casting = if self.settles { Casting::Settlement } else { Casting::Vote };
        cast(context, &self.review, self.stage, casting, self.decisions).await
    }
}

impl DecideRecords {
    fn check(&self, standing: &Standing<'_>, mark: &Mark, has_full_text: bool) -> Result<()> {
        let place = standing.records.place(&mark.record)?;
        let (fate, poll) = (standing.fate(place), standing.tally.poll(place, self.stage));
        let (problem, hint) = match (self.stage, mark.choice) {
            _ if fate == Fate::Duplicate => {
                ("is a duplicate", "Decide on the record that it repeats, or part the two.")
            }
            _ if self.settles && !poll.is_complete(standing.protocol.reviewers) => {
                ("has no conflict to settle", "Vote on it.")
            }
            _ if !self.settles && poll.settlement.is_some() => ("has been settled", "Settle it again to change that."),
            (Abstract, Some(Choice::NotRetrieved)) => {
                ("has not been sought yet", "Include or exclude it by its abstract.")
            }
            (FullText, _) if fate < Fate::AwaitingFullText => {
                ("has not passed on its abstract", "Decide on its abstract first.")
            }
            (FullText, Some(Choice::Exclude)) if !has_full_text => (
                "has no full text to be excluded on",
                "Attach its text, mark it as not retrieved, or exclude its abstract.",
            ),
            (FullText, Some(Choice::Exclude)) if mark.reason.is_empty() => {
                ("needs a reason", "PRISMA asks why each full text was excluded.")
            }
            _ => return Ok(()),
        };
        Err(Error::invalid(
            format!("“{}” {problem}", shortened(&standing.records.all[place].title, LONGEST_TITLE)),
            hint,
        ))
    }
}

async fn cast(
    context: Context<'_>,
    review: &str,
    stage: ScreeningStage,
    casting: Casting,
    marks: Vec<Mark>,
) -> Result<Decided> {
    let decided = marks.len();
    if decided > 0 {
        context.workspace().add(context.actor.user(), Some(review), &Ballot::Person { stage, casting, marks }).await?;
    }
    Ok(Decided { decided })
}

/// Has the judge propose a decision on the 60 likeliest abstracts that have none. A proposal decides nothing.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProposeDecisions {
    pub review: String,
    pub model: Option<String>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Proposed {
    pub proposed: usize,
    /// How many abstracts still have no proposal.
    pub left: usize,
    pub usage: Usage,
    pub warnings: Vec<String>,
}

impl Action for ProposeDecisions {
    type Output = Proposed;
    const NAME: &'static str = "reviews.propose";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.reaches_out();
    const ROUTE: Route = Route::post("/reviews/{review}/proposals");

    async fn run(self, context: Context<'_>) -> Result<Proposed> {
        let (open, user) = (context.open_review(&self.review).await?, context.actor.user());
        let role_models = context.role_models(self.model.as_deref()).await?;
        if role_models.judge.is_none() {
            let hint = format!(
                "Choose one with `researchx init`, or name one with --model. {}",
                role_models.warnings.join(" ")
            );
            return Err(Error::new(ErrorCode::FeatureDisabled, "proposals need a model that can judge", hint.trim()));
        }
        let order = open.order(context, None).await?;
        let places: Vec<usize> = open
            .look(|standing| {
                let is_wanted = |&place: &usize| {
                    standing.tally.proposals[place].is_none() && standing.waits_for(user, place, Abstract)
                };
                order.iter().copied().filter(is_wanted).collect()
            })
            .await;
        let records: Vec<_> = places.iter().take(PROPOSED_A_CALL).map(|&place| &open.records().all[place]).collect();
        let done = context
            .runtime
            .services
            .propose(&role_models, &open.protocol.question, &open.protocol.criteria, &records)
            .await?;
        let proposals: Vec<_> =
            records.iter().zip(done.output).filter_map(|(record, one)| Some((record.id.clone(), one?))).collect();
        let proposed = proposals.len();
        if proposed == 0 && !records.is_empty() {
            let hint =
                Some(done.warnings.join(" ")).filter(|why| !why.is_empty()).unwrap_or("Try another model.".into());
            return Err(Error::new(ErrorCode::ProviderUnavailable, "the model proposed nothing", hint));
        }
        context.workspace().add(user, Some(&self.review), &Ballot::Model { proposals }).await?;
        Ok(Proposed { proposed, left: places.len() - proposed, usage: done.usage, warnings: done.warnings })
    }
}

/// Makes a model's proposals the caller's own votes, on the abstracts that wait for the caller.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AcceptProposals {
    pub review: String,
    /// Only those on these records.
    pub records: Option<Vec<String>>,
    /// Only those to include, or only those to exclude.
    pub included: Option<bool>,
}

impl Action for AcceptProposals {
    type Output = Decided;
    const NAME: &'static str = "reviews.accept";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES;
    const ROUTE: Route = Route::post("/reviews/{review}/acceptances");
    const POLICY: Policy = Policy::USUAL.confidential();

    async fn run(self, context: Context<'_>) -> Result<Decided> {
        let open = context.open_review(&self.review).await?;
        let places: Vec<_> = match &self.records {
            Some(ids) => ids.iter().map(|id| open.records().place(id)).collect::<Result<_>>()?,
            None => (0..open.records().all.len()).collect(),
        };
        let marks = open.look(|standing| {
            let mark = |place: usize| {
                let proposal = standing.tally.proposals[place]
                    .as_ref()
                    .filter(|one| self.included.is_none_or(|kind| kind == one.included))?;
                let (record, choice) = (standing.records.all[place].id.clone(), Some(Choice::of(proposal.included)));
                standing.waits_for(context.actor.user(), place, Abstract).then(|| Mark {
                    record,
                    choice,
                    reason: proposal.reason.clone(),
                })
            };
            places.into_iter().filter_map(mark).collect()
        });
        cast(context, &self.review, Abstract, Casting::Acceptance, marks.await).await
    }
}
