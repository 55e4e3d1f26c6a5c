//! The studies of a review: their full texts, their numbers, and their risk of bias.

use std::collections::HashMap;

use researchx_core::text::one_line;
use researchx_core::{Digest, Error, ErrorCode, Fate, Result};
use researchx_research::ReadSource;
use researchx_screen::{Domain, Field, Number, Record, Risk, Trial, duplicates};
use researchx_store::{Filed, Workspace};
use researchx_workspace::bounds::{at_most, prose};
use researchx_workspace::reviews::StudyFile;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::open::OpenReview;
use crate::actions::records::within;
use crate::{Access, Action, Context, Effects, FileRef, Route};

const MOST_FILES: usize = 200;
const LONGEST_REASON: usize = 2_000;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct StudyView {
    #[serde(flatten)]
    pub trial: Trial,
    pub title: String,
    /// The hash of the text into which its quotes point, for `snapshots.get`.
    pub text: Option<Digest>,
    pub has_full_text: bool,
    /// Null until something is stored of it.
    pub revision: Option<u64>,
    pub warnings: Vec<String>,
}

impl StudyView {
    fn of(record: &Record, file: Option<&Filed<StudyFile>>) -> Self {
        let trial = file.map(|file| file.trial.clone()).unwrap_or_default();
        Self {
            trial: Trial { record: record.id.clone(), label: record.label(), ..trial },
            title: record.title.clone(),
            text: file.and_then(|file| Some(file.text.as_ref()?.snapshot().text.clone())),
            has_full_text: file.is_some_and(|file| file.has_full_text()),
            revision: file.map(|file| file.revision),
            warnings: Vec::new(),
        }
    }
}

/// By the id of the record.
pub(super) type StudyFiles = HashMap<String, Filed<StudyFile>>;

impl Context<'_> {
    pub(super) async fn study_files(self, review: &str) -> Result<StudyFiles> {
        let files = self.workspace().children::<StudyFile>(review, 0).await?;
        Ok(files.into_iter().map(|file| (file.trial.record.clone(), file)).collect())
    }

    /// The study of the record `id`, which is stored if it was not. Until it has a full text, it has its abstract.
    async fn study<'o>(self, open: &'o OpenReview, id: &str) -> Result<Study<'o>> {
        let (workspace, review, record) =
            (self.workspace(), &open.protocol.id, &open.records().all[open.records().place(id)?]);
        let key = StudyFile::key_of(review, id);
        if workspace.keyed::<StudyFile>(&key).await?.is_none() {
            let (text, trial) =
                (self.runtime.services.read_abstract(record).await?, Trial { record: id.into(), ..Trial::default() });
            workspace
                .add_if_new(self.actor.user(), Some(review), &StudyFile { review: review.clone(), text, trial })
                .await?;
        }
        let file = workspace.keyed(&key).await?.ok_or_else(|| researchx_store::missing("review", review))?;
        Ok(Study { record, file })
    }

    async fn own_name(self) -> Result<String> {
        Ok(self.actor.account(&self.app.database).await?.name)
    }
}

struct Study<'o> {
    record: &'o Record,
    file: Filed<StudyFile>,
}

impl Study<'_> {
    fn text(&self) -> Result<&ReadSource> {
        let message = || format!("{} has neither a full text nor an abstract", self.record.label());
        self.file.text.as_ref().ok_or_else(|| Error::invalid(message(), "Attach its report first."))
    }

    /// Changes what was drawn from its text, unless that text has been replaced meanwhile.
    async fn change(&self, workspace: &Workspace, change: impl FnOnce(&mut Trial)) -> Result<StudyView> {
        let change = |file: &mut StudyFile| {
            if file.text != self.file.text {
                return Err(Error::new(ErrorCode::Conflict, "the study's text has just been replaced", "Try again."));
            }
            change(&mut file.trial);
            Ok(())
        };
        Ok(StudyView::of(self.record, Some(&workspace.change(&self.file.id, change).await?.0)))
    }
}

impl OpenReview {
    /// The included studies, with a letter after each label that several share.
    pub(super) async fn included(&self, files: &StudyFiles) -> Vec<StudyView> {
        let places: Vec<_> = self
            .look(|standing| standing.originals().filter(|&place| standing.fate(place) == Fate::Included).collect())
            .await;
        let records = places.into_iter().map(|place| &self.records().all[place]);
        let mut studies: Vec<_> = records.map(|record| StudyView::of(record, files.get(&record.id))).collect();
        studies.sort_by(|a, b| (&a.trial.label, &a.title).cmp(&(&b.trial.label, &b.title)));
        for namesakes in studies.chunk_by_mut(|a, b| a.trial.label == b.trial.label).filter(|all| all.len() > 1) {
            let suffixes = ('a'..='z').map(String::from).chain((27..).map(|number: usize| format!(" ({number})")));
            namesakes.iter_mut().zip(suffixes).for_each(|(study, suffix)| study.trial.label += &suffix);
        }
        studies
    }
}

/// Lists the included studies, with their numbers and risk of bias.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListStudies {
    pub review: String,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct StudyList {
    pub studies: Vec<StudyView>,
}

impl Action for ListStudies {
    type Output = StudyList;
    const NAME: &'static str = "reviews.studies";
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/reviews/{review}/studies");

    async fn run(self, context: Context<'_>) -> Result<StudyList> {
        let open = context.open_review(&self.review).await?;
        Ok(StudyList { studies: open.included(&context.study_files(&self.review).await?).await })
    }
}

/// Links full texts to their records. A text that replaces another takes its quotes and unconfirmed numbers away.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AttachTexts {
    pub review: String,
    /// Without one, each file goes to the record that has its DOI, PMID or title.
    pub record: Option<String>,
    /// Without any, the record's link or DOI is tried for an open copy.
    #[serde(default)]
    pub files: Vec<FileRef>,
}

impl Action for AttachTexts {
    type Output = StudyList;
    const NAME: &'static str = "reviews.attach";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.reaches_out().reads_paths();
    const ROUTE: Route = Route::post("/reviews/{review}/texts");

    async fn run(self, context: Context<'_>) -> Result<StudyList> {
        at_most("files", self.files.len(), if self.record.is_some() { 1 } else { MOST_FILES })?;
        let (open, services) = (context.open_review(&self.review).await?, &context.runtime.services);
        let (all, chosen) = (&open.records().all, self.record.map(|id| open.records().place(&id)).transpose()?);
        let (mut texts, mut described) = (Vec::new(), Vec::new());
        for (file, path) in self.files.iter().zip(context.existing(&self.files)?) {
            let (text, record) = services.read_report(&path).await.map_err(|error| within(file, error))?;
            texts.push(text);
            described.push(record);
        }
        let places: Vec<usize> = match chosen {
            Some(place) if texts.is_empty() => {
                let closed = || {
                    Error::not_found(
                        format!("no open copy of {} was found", all[place].label()),
                        "Get its report, and attach the file.",
                    )
                };
                texts.push(services.fetch_report(&all[place]).await?.ok_or_else(closed)?);
                vec![place]
            }
            Some(place) => {
                let differ =
                    |a: &Option<String>, b: &Option<String>| a.as_ref().zip(b.as_ref()).is_some_and(|(a, b)| a != b);
                let (record, own) = (&all[place], &described[0]);
                let other = duplicates(&[&all[..], &described].concat()).pop().flatten();
                let is_anothers = other.is_some_and(|other| other != open.records().firsts[place].unwrap_or(place));
                if is_anothers || differ(&record.pmid, &own.pmid) {
                    let message = format!("the file is the report “{}”, and not that of {}", own.title, record.label());
                    return Err(Error::invalid(message, "Attach it without naming a record, or choose another file."));
                }
                vec![place]
            }
            None if texts.is_empty() => {
                return Err(Error::invalid("there is nothing to attach", "Give files, or a record to fetch."));
            }
            None => {
                let firsts = duplicates(&[&all[..], &described].concat());
                let unknown = |file| {
                    within(
                        file,
                        Error::invalid("no record has its DOI, PMID or title", "Attach it alone, and name its record."),
                    )
                };
                let matched = |(file, first): (_, &Option<usize>)| {
                    first.filter(|&first| first < all.len()).ok_or_else(|| unknown(file))
                };
                self.files.iter().zip(&firsts[all.len()..]).map(matched).collect::<Result<_>>()?
            }
        };
        let mut studies = Vec::new();
        for (place, text) in places.into_iter().zip(texts) {
            let Study { record, file } = context.study(&open, &all[place].id).await?;
            let text = text.described_by(record)?;
            let replace = |file: &mut StudyFile| {
                file.replace_text(text);
                Ok(())
            };
            studies.push(StudyView::of(record, Some(&context.workspace().change(&file.id, replace).await?.0)));
        }
        Ok(StudyList { studies })
    }
}

/// Has a model read a study's numbers for one outcome, and checks each against the text. Confirmed numbers stay.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExtractNumbers {
    pub review: String,
    pub record: String,
    pub outcome: String,
    pub model: Option<String>,
}

impl Action for ExtractNumbers {
    type Output = StudyView;
    const NAME: &'static str = "reviews.extract";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.reaches_out();
    const ROUTE: Route = Route::post("/reviews/{review}/extractions");

    async fn run(self, context: Context<'_>) -> Result<StudyView> {
        let open = context.open_review(&self.review).await?;
        let (outcome, role_models) =
            (open.protocol.outcome(&self.outcome)?, context.role_models(self.model.as_deref()).await?);
        if role_models.writer.is_none() {
            let hint = format!(
                "Choose one with `researchx init`, or enter the numbers: each is then found in the text and checked. {}",
                role_models.warnings.join(" ")
            );
            return Err(Error::new(ErrorCode::FeatureDisabled, "extracting numbers needs a chat model", hint.trim()));
        }
        let study = context.study(&open, &self.record).await?;
        let done = context.runtime.services.extract_numbers(&role_models, outcome, study.text()?).await?;
        if done.output.is_empty() && !done.warnings.is_empty() {
            return Err(Error::new(
                ErrorCode::ProviderUnavailable,
                "the model gave no numbers",
                done.warnings.join(" "),
            ));
        }
        let keep = |trial: &mut Trial| {
            let numbers = trial.numbers.entry(outcome.id.clone()).or_default();
            numbers.retain(|_, number| number.confirmed_by.is_some());
            done.output.into_iter().for_each(|(field, number)| _ = numbers.entry(field).or_insert(number));
        };
        Ok(StudyView { warnings: done.warnings, ..study.change(context.workspace(), keep).await? })
    }
}

/// Confirms, corrects or clears one number of a study. A new value is looked for in the text, and tied to its place. If
/// that is the other arm's, it counts as confirmed only when it is given a second time.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetNumber {
    pub review: String,
    pub record: String,
    pub outcome: String,
    pub field: Field,
    /// The value that it has confirms it, and null clears it.
    pub value: Option<f64>,
}

impl Action for SetNumber {
    type Output = StudyView;
    const NAME: &'static str = "reviews.set_number";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.checks_revision();
    const ROUTE: Route = Route::put("/reviews/{review}/numbers");

    async fn run(self, context: Context<'_>) -> Result<StudyView> {
        let (open, field) = (context.open_review(&self.review).await?, self.field);
        let outcome = open.protocol.outcome(&self.outcome)?;
        if !outcome.fields().contains(&field) {
            let fields: Vec<_> = outcome.fields().into_iter().map(Field::as_str).collect();
            return Err(Error::invalid(
                format!("“{}” has no `{field}`", outcome.name),
                format!("It has {}.", fields.join(", ")),
            ));
        }
        self.value.map(|value| field.check(value)).transpose()?;
        let study = context.study(&open, &self.record).await?;
        let mut numbers = study.file.trial.numbers.get(&outcome.id).cloned().unwrap_or_default();
        let (known, confirmed_by) = (numbers.remove(&field), Some(context.own_name().await?));
        let number =
            self.value.map(|value| known.filter(|known| known.value == value).unwrap_or(Number::entered(value)));
        numbers.extend(number.map(|number| (field, Number { confirmed_by, ..number })));
        // Whose arm a number is may show only beside the other arm's.
        if let Some(text) = &study.file.text {
            context.runtime.services.check_entered(outcome, text, &mut numbers).await?;
        }
        let before = study.file.trial.numbers.get(&outcome.id);
        let set = |trial: &mut Trial| {
            let stored = trial.numbers.entry(outcome.id.clone()).or_default();
            // What a colleague has changed meanwhile stays.
            numbers.retain(|other, _| *other == field || stored.get(other) == before.and_then(|all| all.get(other)));
            stored.remove(&field);
            stored.append(&mut numbers);
        };
        study.change(&context.editing(), set).await
    }
}

/// Finds what a study's text says on each domain of RoB 2. A model, if there is one, also proposes a judgement.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AppraiseStudy {
    pub review: String,
    pub record: String,
    pub model: Option<String>,
}

impl Action for AppraiseStudy {
    type Output = StudyView;
    const NAME: &'static str = "reviews.appraise";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.reaches_out();
    const ROUTE: Route = Route::post("/reviews/{review}/appraisals");

    async fn run(self, context: Context<'_>) -> Result<StudyView> {
        let (open, role_models) =
            (context.open_review(&self.review).await?, context.role_models(self.model.as_deref()).await?);
        let study = context.study(&open, &self.record).await?;
        let done = context.runtime.services.appraise(&role_models, &open.protocol.question, study.text()?).await?;
        let keep = |trial: &mut Trial| {
            for (domain, found) in done.output {
                let known = trial.bias.entry(domain).or_default();
                (known.quotes, known.proposed) = (found.quotes, found.proposed);
            }
        };
        Ok(StudyView { warnings: done.warnings, ..study.change(context.workspace(), keep).await? })
    }
}

/// Gives a person's judgement on one domain of a study's risk of bias.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct JudgeBias {
    pub review: String,
    pub record: String,
    pub domain: Domain,
    /// Null takes the judgement back.
    pub risk: Option<Risk>,
    /// Without one, the reason stays as it is.
    pub reason: Option<String>,
}

impl Action for JudgeBias {
    type Output = StudyView;
    const NAME: &'static str = "reviews.judge_bias";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.checks_revision();
    const ROUTE: Route = Route::put("/reviews/{review}/judgements");

    async fn run(self, context: Context<'_>) -> Result<StudyView> {
        prose("reason", self.reason.as_deref().unwrap_or_default(), LONGEST_REASON)?;
        let (open, name) = (context.open_review(&self.review).await?, context.own_name().await?);
        let judge = |trial: &mut Trial| {
            let domain = trial.bias.entry(self.domain).or_default();
            (domain.judged, domain.judged_by) = (self.risk, self.risk.map(|_| name));
            domain.reason = one_line(self.reason.as_ref().unwrap_or(&domain.reason));
        };
        context.study(&open, &self.record).await?.change(&context.editing(), judge).await
    }
}
