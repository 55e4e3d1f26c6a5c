//! Naming a review's records, finding the repeats among them, and ranking them. It decides nothing.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use researchx_core::text::shortened;
use researchx_core::{Phase, Result};
use researchx_screen::{Criteria, Record, duplicates};
use researchx_workflow::{Done, Step};
use serde::{Deserialize, Serialize};

use crate::executor::{Context, Executor, compute};
use crate::lead::{Lead, Via};

/// About an abstract.
pub(super) const SUMMARY_CHARS: usize = 1_600;

#[derive(Debug, Serialize)]
pub(crate) struct Screen {
    pub(crate) question: String,
    pub(crate) criteria: Criteria,
    pub(crate) records: Vec<Lead>,
    /// What the ranking learns from: the key of a record, and whether it is included.
    pub(crate) decisions: Vec<(String, bool)>,
}

/// One for each record, in order.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Screenings(pub(crate) Vec<Screened>);

impl researchx_workflow::Record for Screenings {
    const KIND: &'static str = "screened";
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Screened {
    #[serde(default)]
    pub(crate) record: Record,
    /// The place of the first record of the same work.
    pub(crate) repeats: Option<usize>,
    /// Higher for a record that is likelier to be included.
    pub(crate) promise: f32,
}

impl Step<Executor> for Screen {
    const NAME: &'static str = "Screen";
    const PHASE: Phase = Phase::Extracting;
    type Output = Screenings;

    async fn perform(&self, executor: &Executor, _: &Context) -> Result<Done<Self::Output>> {
        let (mut found, mut imported) = (Vec::new(), Vec::new());
        for lead in &self.records {
            let mut record = lead.record();
            if !matches!(lead.target.via, Via::Paper(_))
                && lead.target.is_own()
                && let Ok(page) = executor.page(&lead.target).await?
            {
                // The opening of one of the user's documents stands in for an abstract.
                let text = executor.services.workspace.text(&page.origin.snapshot.text).await?;
                record = Record::new(record.title, shortened(&text, SUMMARY_CHARS), page.metadata);
            }
            // A review lists what its searches found before what was imported.
            if record.id.is_empty() { &mut found } else { &mut imported }.push(record);
        }
        Record::identify(&mut found, &imported.iter().map(|record| record.id.as_str()).collect::<HashSet<_>>());
        let records: Arc<[Record]> = found.into_iter().chain(imported).collect();
        let (ranker, warnings) = executor.services.ranker(&self.question, &self.criteria, &records).await?;

        let places: HashMap<_, _> = records.iter().zip(0..).map(|(record, place)| (&record.id, place)).collect();
        let decided = |(key, included): &(String, bool)| Some((*places.get(key)?, *included));
        let decisions: Vec<_> = self.decisions.iter().filter_map(decided).collect();
        let urls: Vec<_> = self.records.iter().map(|lead| lead.target.url.clone()).collect();
        compute(move || {
            let (promises, mut first_at) = (ranker.scores(&decisions), HashMap::new());
            let mut screened: Vec<Screened> = Vec::new();
            for (place, same) in duplicates(&records).into_iter().enumerate() {
                let earlier = *first_at.entry(&urls[place]).or_insert(same.unwrap_or(place));
                let repeats = (earlier != place).then(|| screened[earlier].repeats.unwrap_or(earlier));
                screened.push(Screened { record: records[place].clone(), repeats, promise: promises[place] });
            }
            Done { warnings, ..Screenings(screened).into() }
        })
        .await
    }
}
