//! What comes out of a review: pooled results, a report, and files.

use researchx_core::report::Figure;
use researchx_core::{Fate, Messages, Result, Review, Run, SourceClass, named_enum};
use researchx_export::spreadsheet;
use researchx_research::{Dossier, Job, Research, Spec};
use researchx_screen::{Decision, Domain, Field, Synthesis, Trial, TrialOutcome, traffic_lights};
use researchx_workspace::reviews::Protocol;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::open::OpenReview;
use super::studies::StudyFiles;
use crate::actions::create::new_id;
use crate::providers::Material;
use crate::{Access, Action, Content, Context, Effects, File, Route, Shape};

const METHODOLOGY: &str = "systematic-review";

impl OpenReview {
    async fn trials(&self, files: &StudyFiles) -> Vec<Trial> {
        self.included(files).await.into_iter().map(|study| study.trial).collect()
    }

    async fn log(&self, files: &StudyFiles) -> Review {
        self.look(|standing| standing.review(|id| files.get(id).is_some_and(|file| file.has_full_text()))).await
    }
}

/// Pools each outcome of a review over the included studies whose numbers are all supported or confirmed.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetResults {
    pub review: String,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ReviewResults {
    pub syntheses: Vec<Synthesis>,
    /// People's judgements of the risk of bias, once there is one.
    pub traffic_lights: Option<Figure>,
}

impl Action for GetResults {
    type Output = ReviewResults;
    const NAME: &'static str = "reviews.results";
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/reviews/{review}/results");

    async fn run(self, context: Context<'_>) -> Result<ReviewResults> {
        let (open, messages) = (context.open_review(&self.review).await?, Messages::of(None));
        let trials = open.trials(&context.study_files(&self.review).await?).await;
        let syntheses =
            open.protocol.outcomes.iter().map(|outcome| Synthesis::of(outcome, &trials, messages)).collect();
        Ok(ReviewResults { syntheses, traffic_lights: traffic_lights(&trials, messages) })
    }
}

/// Queues a run that writes a review up as it stands, with its flow, tables and plots. Nothing is searched or fetched.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReportReview {
    pub review: String,
    /// A model to word the summary and the table of studies, or `none`.
    pub model: Option<String>,
}

impl Action for ReportReview {
    type Output = Run;
    const NAME: &'static str = "reviews.report";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.reaches_out();
    const ROUTE: Route = Route::post("/reviews/{review}/reports");

    async fn run(self, context: Context<'_>) -> Result<Run> {
        let (open, intake) = (context.open_review(&self.review).await?, context.intake().await?);
        let methodology = context.catalogue().await?.named(METHODOLOGY)?;
        let mut dials = methodology.dials.clone();
        dials.sources = vec![SourceClass::Library];
        let role_models = context.research_models(self.model.as_deref(), &dials, Material::Private).await?;
        let mut research = Research::new(methodology);
        (research.approved, research.criteria) = (true, Some(open.protocol.criteria.clone()));
        research.dossier = Some(dossier(context, &open).await?);
        let spec =
            Spec::new(new_id(), open.protocol.question.clone(), dials, role_models, Job::Research(research.into()));
        let run = context.runtime.engine().create(&spec, &intake).await?;
        let note = |protocol: &mut Protocol| {
            protocol.report = Some(run.id.clone());
            Ok(())
        };
        context.workspace().change(&self.review, note).await.map(|_| run)
    }
}

async fn dossier(context: Context<'_>, open: &OpenReview) -> Result<Dossier> {
    let (files, records) = (context.study_files(&open.protocol.id).await?, open.records());
    let text_of = async |id: &str| match files.get(id).and_then(|file| file.text.clone()) {
        Some(text) => Ok(Some(text)),
        None => {
            // A record that has nothing but its title must still stand in the report.
            let mut record = records.all[records.place(id)?].clone();
            record.abstract_.extend(record.abstract_.is_empty().then(|| record.title.clone()));
            context.runtime.services.read_abstract(&record).await
        }
    };
    let (review, mut trials, mut candidates) = (open.log(&files).await, Vec::new(), Vec::new());
    for trial in open.trials(&files).await {
        let text = text_of(&trial.record).await?;
        trials.push((trial, text));
    }
    let order = if review.flow.undecided + review.flow.awaiting_full_text > 0 {
        open.order(context, None).await?
    } else {
        [].into()
    };
    let (likeliest, method): (Vec<usize>, _) = open
        .look(|standing| {
            let is_open = |&place: &usize| {
                matches!(standing.fate(place), Fate::Undecided | Fate::AwaitingFullText)
                    && !standing.is_set_aside(place)
            };
            (order.iter().copied().filter(is_open).take(Dossier::CANDIDATES).collect(), standing.method())
        })
        .await;
    for place in likeliest {
        candidates.extend(text_of(&records.all[place].id).await?);
    }
    let review = Review { stored_as: Some(open.protocol.id.clone()), ..review };
    Ok(Dossier { review, trials, method, outcomes: open.protocol.outcomes.clone(), candidates })
}

named_enum! {
    pub enum ReviewExport {
        /// Every record with its fate and reason, as CSV.
        Screening = "screening",
        /// The agreed decisions on titles and abstracts, as lines that `--decisions` reads.
        Decisions = "decisions",
        /// A row for each study and outcome, as CSV with the columns that `researchx pool` reads.
        Numbers = "numbers",
        /// A row for each study and domain, as CSV.
        Bias = "bias",
    }
}

/// Gives a review's decisions, numbers or risk of bias as a file. Its report has the other formats.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExportReview {
    pub review: String,
    pub format: ReviewExport,
    /// Only the numbers of this outcome.
    pub outcome: Option<String>,
}

impl Action for ExportReview {
    type Output = File;
    const NAME: &'static str = "reviews.export";
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/reviews/{review}/export").shaped(Shape::Download);

    async fn run(self, context: Context<'_>) -> Result<File> {
        let (open, files) = (context.open_review(&self.review).await?, context.study_files(&self.review).await?);
        let only = self.outcome.map(|id| open.protocol.outcome(&id).map(std::slice::from_ref)).transpose()?;
        let content = match self.format {
            ReviewExport::Screening => spreadsheet::decisions(&open.log(&files).await)?,
            ReviewExport::Decisions => {
                let decided = open.log(&files).await.records.into_iter().filter(|one| one.fate > Fate::Undecided);
                let lines = decided.map(|one| {
                    Decision::written(&one.key, &one.title, one.fate > Fate::ExcludedOnAbstract, &one.reason)
                });
                lines.collect::<String>().into()
            }
            ReviewExport::Numbers => numbers(only.unwrap_or(&open.protocol.outcomes), &open.trials(&files).await)?,
            ReviewExport::Bias => bias(&open.trials(&files).await)?,
        };
        let (extension, media_type) = match self.format {
            ReviewExport::Decisions => ("jsonl", "application/jsonl"),
            _ => ("csv", "text/csv; charset=utf-8"),
        };
        Ok(File {
            file_name: format!("review-{}.{extension}", self.format),
            media_type: media_type.into(),
            content: Content(content),
        })
    }
}

/// A number that is neither supported nor confirmed stands only in the column `to_check`, so that nothing pools it unseen.
fn numbers(outcomes: &[TrialOutcome], trials: &[Trial]) -> Result<Vec<u8>> {
    let fields: Vec<_> =
        Field::ALL.iter().filter(|field| outcomes.iter().any(|one| one.fields().contains(field))).collect();
    let header =
        ["study", "outcome"].into_iter().chain(fields.iter().map(|field| field.as_str())).chain(["to_check", "record"]);
    let mut rows = vec![header.map(String::from).collect::<Vec<_>>()];
    for (outcome, trial) in outcomes.iter().flat_map(|outcome| trials.iter().map(move |trial| (outcome, trial))) {
        let Some(numbers) = trial.numbers.get(&outcome.id).filter(|numbers| !numbers.is_empty()) else { continue };
        let cell = |field: &&Field| {
            numbers.get(field).filter(|one| one.is_settled()).map(|one| one.value.to_string()).unwrap_or_default()
        };
        let doubtful: Vec<_> = numbers
            .iter()
            .filter(|(_, one)| !one.is_settled())
            .map(|(field, one)| format!("{field} {}", one.value))
            .collect();
        let names = [trial.label.clone(), outcome.name.clone()];
        rows.push(
            names
                .into_iter()
                .chain(fields.iter().map(cell))
                .chain([doubtful.join("; "), trial.record.clone()])
                .collect(),
        );
    }
    spreadsheet::write(rows.into_iter())
}

fn bias(trials: &[Trial]) -> Result<Vec<u8>> {
    let row = |(trial, domain): (&Trial, &Domain)| {
        let one = trial.bias.get(domain).cloned().unwrap_or_default();
        let quotes: Vec<_> = one.quotes.iter().map(|quote| format!("“{}”", quote.quote)).collect();
        let judged = one.judged.map(|risk| risk.to_string()).unwrap_or_default();
        vec![
            trial.label.clone(),
            domain.to_string(),
            judged,
            one.judged_by.unwrap_or_default(),
            one.reason,
            quotes.join(" "),
        ]
    };
    let header = ["study", "domain", "judgement", "judged_by", "reason", "quotes"].map(String::from).into();
    let rows = trials.iter().flat_map(|trial| Domain::ALL.iter().map(move |domain| (trial, domain))).map(row);
    spreadsheet::write(std::iter::once(header).chain(rows))
}
