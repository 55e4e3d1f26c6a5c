//! Systematic reviews that a team shares: making one, and its protocol. Its other actions are in the modules below.

mod importing;
mod open;
mod results;
mod screening;
mod studies;

use std::collections::BTreeMap;

use researchx_core::report::{FlowStage, flow_stages};
use researchx_core::{Cursor, Error, Flow, Messages, Paging, Result, RunId};
use researchx_screen::{Criteria, Measure, Stopping};
pub use researchx_screen::{Domain, Field, Number, Risk, Synthesis};
use researchx_store::Filed;
use researchx_workspace::bounds::at_most;
use researchx_workspace::reviews::Standing;
pub use researchx_workspace::reviews::{Choice, Mark, Progress, Protocol, ScreeningStage};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::importing::ImportRecords;
pub(crate) use self::open::OpenReviews;
pub use self::results::{ExportReview, GetResults, ReportReview, ReviewExport, ReviewResults};
pub use self::screening::{
    AcceptProposals, DecideRecords, ListRecords, ProposeDecisions, RecordList, RecordView, Shelf,
};
pub use self::studies::{AppraiseStudy, AttachTexts, ExtractNumbers, JudgeBias, ListStudies, SetNumber, StudyView};
use super::Gone;
use crate::action::describe;
use crate::{Access, Action, Context, Descriptor, Effects, FileRef, Policy, Route};

pub(super) fn descriptors() -> Vec<Descriptor> {
    vec![
        describe::<CreateReview>(),
        describe::<ListReviews>(),
        describe::<GetReview>(),
        describe::<UpdateReview>(),
        describe::<DeleteReview>(),
        describe::<ImportRecords>(),
        describe::<ListRecords>(),
        describe::<DecideRecords>(),
        describe::<ProposeDecisions>(),
        describe::<AcceptProposals>(),
        describe::<AttachTexts>(),
        describe::<ListStudies>(),
        describe::<ExtractNumbers>(),
        describe::<SetNumber>(),
        describe::<AppraiseStudy>(),
        describe::<JudgeBias>(),
        describe::<GetResults>(),
        describe::<ReportReview>(),
        describe::<ExportReview>(),
    ]
}

/// A review, and where it stands for the caller.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ReviewView {
    #[serde(flatten)]
    pub protocol: Filed<Protocol>,
    /// The id of the workspace that holds it.
    pub workspace: String,
    pub flow: Flow,
    /// The PRISMA 2020 diagram.
    pub stages: Vec<FlowStage>,
    /// How many records each list of `reviews.records` has.
    pub counts: BTreeMap<Shelf, usize>,
    pub progress: Vec<Progress>,
    /// Cohen's kappa on titles and abstracts, once two people have decided some of the same.
    pub kappa: Option<f64>,
    pub stopping: Stopping,
    /// The criteria, worded as reasons to exclude a record.
    pub reasons: Vec<String>,
    /// What was amiss in the files that this request gave.
    pub warnings: Vec<String>,
}

impl Context<'_> {
    async fn view_of(self, review: &str, warnings: Vec<String>) -> Result<ReviewView> {
        let open = self.open_review(review).await?;
        let view = open.look(|standing| {
            let (review, user) = (standing.review(|_| false), self.actor.user());
            let count = |shelf: Shelf| {
                (0..standing.records.all.len()).filter(|&place| shelf.holds(standing, user, place)).count()
            };
            ReviewView {
                protocol: open.protocol.clone(),
                workspace: self.workspace().id().into(),
                flow: review.flow,
                stages: flow_stages(&review, Messages::of(None)),
                counts: Shelf::ALL.iter().map(|&shelf| (shelf, count(shelf))).collect(),
                progress: standing.progress(),
                kappa: standing.kappa(),
                stopping: standing.stopping,
                reasons: open.protocol.criteria.reasons(),
                warnings,
            }
        });
        Ok(view.await)
    }
}

/// Starts a systematic review from files of records, or from what a run has found.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CreateReview {
    pub question: String,
    /// A sentence or line for each. Those that exclude say so, or stand under a heading that does.
    pub criteria: Option<String>,
    /// How many people decide each record: 1 (the default), or 2 who are blind to each other.
    pub reviewers: Option<u8>,
    /// RIS, BibTeX, PubMed, Web of Science, EndNote, CSV, XLSX or JSON Lines.
    #[serde(default)]
    pub records: Vec<FileRef>,
    /// A run of `systematic-review`, whose searches, records, decisions and proposals are taken.
    pub run: Option<RunId>,
    /// The caller's decisions on titles and abstracts, as lines of `{id, included}`.
    pub decisions: Option<FileRef>,
    /// More of them, in order: the id of a record, and whether it is included.
    #[serde(default)]
    pub decided: Vec<(String, bool)>,
}

impl Action for CreateReview {
    type Output = ReviewView;
    const NAME: &'static str = "reviews.create";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.reads_paths();
    const ROUTE: Route = Route::post("/reviews");
    const POLICY: Policy = Policy::USUAL.confidential();

    async fn run(self, context: Context<'_>) -> Result<ReviewView> {
        let Self { question, criteria, reviewers, records, run, decisions, decided } = self;
        let mut criteria = criteria.as_deref().map(Criteria::parse);
        if let Some(run) = run.as_ref().filter(|_| criteria.is_none()) {
            criteria =
                context.ended(run).await?.plan.map(|plan| Criteria { include: plan.include, exclude: plan.exclude });
        }
        let mut protocol = Protocol {
            question,
            criteria: criteria.unwrap_or_default(),
            reviewers: reviewers.unwrap_or(1),
            ..Protocol::default()
        };
        protocol.tidy()?;
        let mut intake = importing::Intake::of(context, &protocol, &[], &records, run.as_ref()).await?;
        intake.decide(context, decisions.as_ref(), decided).await?;
        protocol.imports = std::mem::take(&mut intake.imports);
        let review = context.workspace().add(context.actor.user(), None, &protocol).await?;
        intake.finish(context, &review.id).await
    }
}

/// Lists the reviews, newest first.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListReviews {
    #[schemars(range(min = 1, max = Paging::MOST))]
    pub limit: Option<u32>,
    pub cursor: Option<Cursor>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ReviewList {
    pub reviews: Vec<Filed<Protocol>>,
    pub next: Option<Cursor>,
}

impl Action for ListReviews {
    type Output = ReviewList;
    const NAME: &'static str = "reviews.list";
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/reviews");

    async fn run(self, context: Context<'_>) -> Result<ReviewList> {
        let (reviews, next) = context.workspace().records(&Paging::new(self.limit, self.cursor)?).await?;
        Ok(ReviewList { reviews, next })
    }
}

/// Gives a review with its PRISMA flow, each reviewer's progress, their agreement, and whether screening may stop.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetReview {
    pub review: String,
}

impl Action for GetReview {
    type Output = ReviewView;
    const NAME: &'static str = "reviews.get";
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/reviews/{review}");

    async fn run(self, context: Context<'_>) -> Result<ReviewView> {
        context.view_of(&self.review, Vec::new()).await
    }
}

/// Changes the fields of a review's protocol that are given.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UpdateReview {
    pub review: String,
    pub question: Option<String>,
    pub criteria: Option<String>,
    pub reviewers: Option<u8>,
    /// The ids of records that were taken for duplicates, and are works of their own.
    #[serde(default)]
    pub part: Vec<String>,
    /// The ids of parted records that are duplicates after all.
    #[serde(default)]
    pub rejoin: Vec<String>,
    /// Sets aside the records that nobody has read. It is refused unless the stopping rule is met.
    pub has_stopped: Option<bool>,
    pub add_outcome: Option<NewOutcome>,
    /// The id of an outcome that has no numbers yet.
    pub remove_outcome: Option<String>,
    /// The id of an outcome, and another measure of the same numbers.
    pub set_measure: Option<(String, Measure)>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewOutcome {
    /// Such as "Death within one year".
    pub name: String,
    /// The two arms.
    pub treated: String,
    pub control: String,
    pub measure: Measure,
}

impl Action for UpdateReview {
    type Output = ReviewView;
    const NAME: &'static str = "reviews.update";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.checks_revision();
    const ROUTE: Route = Route::patch("/reviews/{review}");

    async fn run(self, context: Context<'_>) -> Result<ReviewView> {
        self.check(context).await?;
        let Self {
            review,
            question,
            criteria,
            reviewers,
            part,
            rejoin,
            has_stopped,
            add_outcome,
            remove_outcome,
            set_measure,
        } = self;
        let change = |protocol: &mut Protocol| {
            protocol.question = question.unwrap_or(protocol.question.clone());
            protocol.criteria = criteria.as_deref().map_or(protocol.criteria.clone(), Criteria::parse);
            protocol.reviewers = reviewers.unwrap_or(protocol.reviewers);
            protocol.has_stopped = has_stopped.unwrap_or(protocol.has_stopped);
            protocol.parted.extend(part);
            protocol.parted.retain(|id| !rejoin.contains(id));
            protocol.outcomes.retain(|one| remove_outcome.as_ref().is_none_or(|id| !one.id.eq_ignore_ascii_case(id)));
            if let Some((id, measure)) = set_measure {
                protocol
                    .outcomes
                    .iter_mut()
                    .filter(|one| one.id.eq_ignore_ascii_case(&id))
                    .for_each(|one| one.measure = measure);
            }
            add_outcome
                .map(|new| protocol.add_outcome(&new.name, [&new.treated, &new.control], new.measure))
                .transpose()?;
            protocol.tidy()
        };
        context.editing().change(&review, change).await?;
        context.view_of(&review, Vec::new()).await
    }
}

impl UpdateReview {
    async fn check(&self, context: Context<'_>) -> Result<()> {
        at_most("records", self.part.len() + self.rejoin.len(), 1_000)?;
        let open = context.open_review(&self.review).await?;
        self.part.iter().chain(&self.rejoin).try_for_each(|id| open.records().place(id).map(drop))?;
        let stopping = open.look(|standing| standing.stopping).await;
        if self.has_stopped == Some(true) && !stopping.may_stop {
            let message = format!(
                "it is only {:.0}% sure that 95% of the studies have been found",
                (100.0 * stopping.confidence).floor()
            );
            return Err(Error::invalid(message, "Go on screening until that is 95%."));
        }
        let is_blind_to = |standing: &Standing<'_>, place: usize, stage: ScreeningStage| {
            standing.waits_for(context.actor.user(), place, stage)
                && !standing.tally.poll(place, stage).votes.is_empty()
        };
        let has_unseen = |standing: &Standing<'_>| {
            standing
                .originals()
                .any(|place| ScreeningStage::ALL.iter().any(|&stage| is_blind_to(standing, place, stage)))
        };
        if self.reviewers == Some(1) && open.look(has_unseen).await {
            return Err(Error::invalid("that would show votes to which you are blind", "Vote on those records first."));
        }
        if let Some((id, measure)) = &self.set_measure
            && open.protocol.outcome(id)?.measure.is_binary() != measure.is_binary()
        {
            return Err(Error::invalid(
                format!("`{measure}` needs other numbers than this outcome has"),
                "Add another outcome.",
            ));
        }
        if let Some(id) = &self.remove_outcome {
            let (outcome, studies) = (open.protocol.outcome(id)?, context.study_files(&self.review).await?);
            if studies.values().any(|study| study.trial.numbers.get(&outcome.id).is_some_and(|all| !all.is_empty())) {
                return Err(Error::invalid(
                    format!("“{}” has numbers", outcome.name),
                    "Clear them first, if they are not wanted.",
                ));
            }
        }
        Ok(())
    }
}

/// Moves a review to the trash, with its decisions and numbers. Its reports stay.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DeleteReview {
    pub review: String,
}

impl Action for DeleteReview {
    type Output = Gone;
    const NAME: &'static str = "reviews.delete";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.undoable().checks_revision();
    const ROUTE: Route = Route::delete("/reviews/{review}");

    async fn run(self, context: Context<'_>) -> Result<Gone> {
        context.app.open_reviews.close(&self.review);
        context.delete(&self.review, |protocol: &Protocol| &protocol.question).await
    }
}
