//! Bringing records into a review, with the decisions that were made on them elsewhere.

use std::collections::HashSet;

use researchx_core::{Decider, Digest, Error, ErrorCode, Fate, LoggedSearch, Result, RunId, Screening};
use researchx_extract::MAX_BYTES;
use researchx_research::RunRecords;
use researchx_screen::{Record, duplicates};
use researchx_workspace::bounds::at_most;
use researchx_workspace::reviews::{Ballot, Casting, Choice, Import, Mark, Protocol, ScreeningStage};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ReviewView;
use crate::actions::records::places_warning;
use crate::actions::uploads::Screened;
use crate::files::safe_name;
use crate::{Access, Action, Context, Effects, FileRef, Policy, Route};

/// Adds records to a review, or the caller's decisions from a file.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ImportRecords {
    pub review: String,
    #[serde(default)]
    pub records: Vec<FileRef>,
    /// A run of `systematic-review`.
    pub run: Option<RunId>,
    /// Decisions on titles and abstracts, as lines of `{id, included}`.
    pub decisions: Option<FileRef>,
}

impl Action for ImportRecords {
    type Output = ReviewView;
    const NAME: &'static str = "reviews.import";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.reads_paths();
    const ROUTE: Route = Route::post("/reviews/{review}/imports");
    const POLICY: Policy = Policy::USUAL.confidential();

    async fn run(self, context: Context<'_>) -> Result<ReviewView> {
        if self.records.is_empty() && self.run.is_none() && self.decisions.is_none() {
            return Err(Error::invalid(
                "there is nothing to import",
                "Give a file of records, a run, or a file of decisions.",
            ));
        }
        let open = context.open_review(&self.review).await?;
        let mut intake =
            Intake::of(context, &open.protocol, &open.records().all, &self.records, self.run.as_ref()).await?;
        intake.parted = open.protocol.parted.iter().cloned().collect();
        intake.decide(context, self.decisions.as_ref(), Vec::new()).await?;
        let add = |protocol: &mut Protocol| {
            // The new records' ids were chosen to differ from those that the review had.
            if protocol.imports != open.protocol.imports {
                return Err(Error::new(ErrorCode::Conflict, "someone else has just imported records", "Try again."));
            }
            protocol.has_stopped &= intake.imports.is_empty();
            protocol.imports.append(&mut intake.imports);
            Ok(())
        };
        context.workspace().change(&self.review, add).await?;
        intake.finish(context, &self.review).await
    }
}

/// What is about to enter a review. Nothing of it is in the review until all of it has been read without an error.
#[derive(Default)]
pub(super) struct Intake {
    pub(super) imports: Vec<Import>,
    /// The review's records, and then the new ones.
    all: Vec<Record>,
    parted: HashSet<String>,
    ballots: Vec<Ballot>,
    files: Vec<FileRef>,
    warnings: Vec<String>,
}

impl Intake {
    pub(super) async fn of(
        context: Context<'_>,
        protocol: &Protocol,
        earlier: &[Record],
        files: &[FileRef],
        run: Option<&RunId>,
    ) -> Result<Self> {
        let mut intake = Self { all: earlier.to_vec(), files: files.to_vec(), ..Self::default() };
        if let Some(id) = run {
            let RunRecords { review, mut records } = context.runtime.engine().records_of(id).await?;
            Record::identify(&mut records, &intake.all.iter().map(|record| record.id.as_str()).collect());
            intake.ballots = ballots_of(&review.records, &records);
            let (searches, beyond_limit, at) = (review.searches, review.flow.beyond_limit, review.searched_at);
            let origin = Digest::of(at.to_string());
            intake
                .add(context, protocol, &format!("run {id}"), records, |records| Import {
                    searches,
                    beyond_limit,
                    records,
                    origin,
                    at,
                })
                .await?;
        }
        for file in files {
            let (records, name) =
                (context.records_in(file, &intake.all, &mut intake.warnings).await?, safe_name(&file.name()));
            let searches = vec![LoggedSearch {
                database: name.clone(),
                query: None,
                records: records.len(),
                failure: None,
                is_whole: true,
            }];
            let (origin, at) = (Digest::of(context.read(file, MAX_BYTES).await?), context.app.now());
            intake
                .add(context, protocol, &name, records, |records| Import {
                    searches,
                    beyond_limit: 0,
                    records,
                    origin,
                    at,
                })
                .await?;
        }
        Ok(intake)
    }

    async fn add(
        &mut self,
        context: Context<'_>,
        protocol: &Protocol,
        name: &str,
        records: Vec<Record>,
        import: impl FnOnce(Digest) -> Import,
    ) -> Result<()> {
        at_most("records in a review", self.all.len() + records.len(), Protocol::MOST_RECORDS)?;
        let import =
            import(context.workspace().save_blob(serde_json::to_vec(&records).map_err(Error::internal)?).await?);
        if protocol.imports.iter().chain(&self.imports).any(|earlier| earlier.origin == import.origin) {
            return Err(Error::invalid(format!("the review has the records of {name} already"), "Leave it out."));
        }
        self.imports.push(import);
        self.all.extend(records);
        Ok(())
    }

    /// A decision on a duplicate is one on the record that it repeats.
    pub(super) async fn decide(
        &mut self,
        context: Context<'_>,
        file: Option<&FileRef>,
        more: Vec<(String, bool)>,
    ) -> Result<()> {
        let (decisions, converted) = context.decisions_on(&self.all, file, more).await?;
        self.warnings.extend(places_warning(&converted));
        if decisions.is_empty() {
            return Ok(());
        }
        let (firsts, decided) =
            (duplicates(&self.all), decisions.iter().map(|(place, _)| *place).collect::<HashSet<_>>());
        let marks = decisions.into_iter().filter_map(|(place, decision)| {
            let first = firsts[place].filter(|_| !self.parted.contains(&self.all[place].id));
            // Excluding a copy for being one must not exclude the work.
            if first.is_some_and(|first| decided.contains(&first)) && !decision.included {
                return None;
            }
            let record = self.all[first.unwrap_or(place)].id.clone();
            Some(Mark { record, choice: Some(Choice::of(decision.included)), reason: decision.reason })
        });
        self.ballots.push(Ballot::Person {
            stage: ScreeningStage::Abstract,
            casting: Casting::Vote,
            marks: marks.collect(),
        });
        Ok(())
    }

    /// Once the review has the imports.
    pub(super) async fn finish(self, context: Context<'_>, review: &str) -> Result<ReviewView> {
        let workspace = context.workspace();
        for ballot in &self.ballots {
            workspace.add(context.actor.user(), Some(review), ballot).await?;
        }
        // The review has its own copy of the records, so an upload need no longer be kept for a screening.
        for key in self.files.iter().filter_map(FileRef::upload_key) {
            if let Some(screening) = workspace.keyed::<Screened>(key).await? {
                workspace.remove::<Screened>(&screening.id).await?;
            }
        }
        context.view_of(review, self.warnings).await
    }
}

/// The proposals and the people's decisions of a run. They become votes on titles and abstracts, which is as far as a
/// run's screening is sure to have gone.
fn ballots_of(screenings: &[Screening], records: &[Record]) -> Vec<Ballot> {
    let all = || screenings.iter().zip(records);
    let proposals = all().filter_map(|(one, record)| Some((record.id.clone(), one.proposal.clone()?))).collect();
    let is_decided = |one: &Screening| one.decided_by == Decider::Person || one.fate == Fate::NotRetrieved;
    let mark = |(one, record): (&Screening, &Record)| {
        let reason = if one.decided_by == Decider::Person { one.reason.clone() } else { String::new() };
        Mark { record: record.id.clone(), choice: Some(Choice::of(one.fate > Fate::ExcludedOnAbstract)), reason }
    };
    let marks = all().filter(|(one, _)| is_decided(one)).map(mark).collect();
    vec![
        Ballot::Model { proposals },
        Ballot::Person { stage: ScreeningStage::Abstract, casting: Casting::Acceptance, marks },
    ]
}
