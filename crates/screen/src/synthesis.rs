//! What the trials of a review show on one outcome.

use researchx_core::report::Figure;
use researchx_core::{Error, Messages};
use schemars::JsonSchema;
use serde::Serialize;

use crate::plots::{forest, funnel};
use crate::{Field, Pooled, Study, Trial, TrialOutcome, pool};

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Synthesis {
    pub outcome: TrialOutcome,
    pub pooled: Option<Pooled>,
    /// Why nothing is pooled: too few studies, or impossible counts.
    pub error: Option<Error>,
    /// The result in a line, and which studies are not in it.
    pub remarks: Vec<String>,
    /// The forest plot and the funnel plot.
    pub figures: Vec<Figure>,
}

impl Synthesis {
    /// Only trials whose numbers are all supported or confirmed are pooled.
    pub fn of(outcome: &TrialOutcome, trials: &[Trial], messages: Messages) -> Self {
        let numbers = |trial: &Trial| -> Option<Vec<_>> {
            let known = trial.numbers.get(&outcome.id)?;
            let settled = |field: Field| {
                Some((field.as_str(), known.get(&field).filter(|one| one.is_settled())?.value.to_string()))
            };
            outcome.fields().into_iter().map(settled).collect()
        };
        let (ready, unsettled): (Vec<_>, Vec<_>) = trials.iter().partition(|trial| numbers(trial).is_some());
        let studies =
            ready.iter().map(|trial| Study::of(&trial.label, &numbers(trial).unwrap_or_default(), outcome.measure));
        let pooled = match studies.collect::<Result<Vec<_>, _>>() {
            Ok(studies) if studies.len() < 2 => Err(Error::invalid(
                format!(
                    "pooling needs two studies whose numbers are supported or confirmed, and there {}",
                    if studies.is_empty() { "are none" } else { "is one" }
                ),
                "Extract, confirm or enter the numbers of more studies.",
            )),
            Ok(studies) => pool(&studies, outcome.measure),
            Err(error) => Err(Error { hint: "Correct that study's numbers.".into(), ..error }),
        };

        let (mut remarks, mut figures) = (Vec::new(), Vec::new());
        let listed =
            |key, names: Vec<&str>| (!names.is_empty()).then(|| messages.say(key, &[("studies", &names.join("; "))]));
        if let Ok(pooled) = &pooled {
            remarks.push(pooled.in_words(messages));
            remarks.extend(listed("pool.no_events", pooled.left_out.iter().map(String::as_str).collect()));
            let mut plot = forest(pooled, [&outcome.treated, &outcome.control], messages);
            for row in plot.rows.iter_mut().take(pooled.studies) {
                row.study = ready.iter().find(|trial| trial.label == row.label).map(|trial| trial.record.clone());
            }
            figures = vec![plot, funnel(pooled, messages)];
        }
        remarks.extend(listed("pool.unsettled", unsettled.iter().map(|trial| trial.label.as_str()).collect()));
        Self { outcome: outcome.clone(), error: pooled.clone().err(), pooled: pooled.ok(), remarks, figures }
    }
}
