//! Putting the records of a literature search in the order in which to screen them.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use researchx_core::{Error, Result};
use researchx_research::compute;
use researchx_screen::{Converted, Criteria, Record, Stopping, duplicates};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::uploads::Screened;
use crate::{Access, Action, Context, Effects, FileRef, Route};

/// Ranks the records of a literature search, likeliest to be included first. No decision is stored. An uploaded file
/// of records is kept from then on, until `uploads.delete`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ScreenRecords {
    /// RIS, BibTeX, PubMed, Web of Science, EndNote, CSV, XLSX, or lines of `{id, title, abstract}`.
    pub path: FileRef,
    pub question: String,
    /// A sentence or line for each. The words of one that excludes never count in a record's favour.
    pub criteria: Option<String>,
    /// The decisions so far, as lines of `{id, included}`. The last one about a record stands.
    pub decisions: Option<FileRef>,
    /// Later decisions, by the id of the record: whether it is included.
    #[serde(default)]
    pub decided: BTreeMap<String, bool>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Screening {
    pub records: Vec<ScreenedRecord>,
    /// What could not be read in the file of records.
    pub warnings: Vec<String>,
    /// The decisions that named their record by its place, with the record that is there now.
    pub converted: Vec<Converted>,
    /// Whether enough has been read, if the decisions were made in the order of the ranking.
    pub stopping: Stopping,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ScreenedRecord {
    pub id: String,
    /// 1 if included, 0 if excluded, and else between. It gives an order, and is not a probability.
    pub score: f32,
    /// Null until it is decided.
    pub included: Option<bool>,
    /// The id of the earlier record that it repeats.
    pub duplicate_of: Option<String>,
    pub title: String,
    pub year: Option<u16>,
    #[serde(rename = "abstract")]
    pub abstract_: String,
}

impl Action for ScreenRecords {
    type Output = Screening;
    const NAME: &'static str = "records.screen";
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE.reads_paths();
    const ROUTE: Route = Route::post("/screenings");

    async fn run(self, context: Context<'_>) -> Result<Screening> {
        if !self.question.contains(char::is_alphanumeric) {
            return Err(Error::invalid("the question is empty", "Give the review's question or title."));
        }
        let mut warnings = Vec::new();
        let records: Arc<[Record]> = context.records_in(&self.path, &[], &mut warnings).await?.into();
        if self.path.is_upload() {
            context.workspace().add_if_new(context.actor.user(), None, &Screened { file: self.path.clone() }).await?;
        }
        let (decisions, converted) = context.decisions_on(&records, self.decisions.as_ref(), self.decided).await?;
        let decisions: Vec<_> = decisions.iter().map(|(place, decision)| (*place, decision.included)).collect();
        let criteria = Criteria::parse(&self.criteria.unwrap_or_default());
        let (ranker, unaided) = context.runtime.services.ranker(&self.question, &criteria, &records).await?;
        warnings.extend(unaided);
        compute(move || {
            let (scores, firsts) = (ranker.scores(&decisions), duplicates(&records));
            let last: HashMap<_, _> =
                decisions.iter().zip(0..).map(|(&(place, included), turn)| (place, (turn, included))).collect();
            let screened = |(place, record): (usize, &Record)| {
                let Record { id, title, year, abstract_, .. } = record.clone();
                let (included, duplicate_of) =
                    (last.get(&place).map(|one| one.1), firsts[place].map(|first| records[first].id.clone()));
                ScreenedRecord { id, score: scores[place], included, duplicate_of, title, year, abstract_ }
            };
            let mut records: Vec<_> = records.iter().enumerate().map(screened).collect();
            let open =
                records.iter().filter(|record| record.included.is_none() && record.duplicate_of.is_none()).count();
            let in_turn: BTreeMap<usize, bool> = last.into_values().collect();
            let stopping = Stopping::after(&in_turn.into_values().collect::<Vec<_>>(), open);
            records.sort_by(|a, b| b.score.total_cmp(&a.score));
            Screening { records, warnings, converted, stopping }
        })
        .await
    }
}
