//! Proposing decisions on a few records of a review.

use researchx_core::text::shortened;
use researchx_core::{Phase, Proposal};
use researchx_text::sentences;
use researchx_workflow::Record;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::citations::passage_number;
use super::prompt::numbered_ids;
use super::{Form, ModelCall, defused};
use crate::role_models::Role;
use crate::spec::Spec;

const ABSTRACT_BYTES: usize = 3_000;

#[derive(Debug, Serialize)]
pub(crate) struct ScreenRecords {
    /// What can rule a record out.
    reasons: Vec<String>,
    /// The sentences of each, starting with its title.
    records: Vec<Vec<String>>,
}

impl ScreenRecords {
    /// How many records go in one call.
    pub(crate) const BATCH: usize = 10;

    /// Each record is a title and an abstract.
    pub(crate) fn new<'r>(reasons: Vec<String>, records: impl IntoIterator<Item = (&'r str, &'r str)>) -> Self {
        let parted = |(title, summary): (&str, &str)| {
            let summary = &summary[..summary.floor_char_boundary(ABSTRACT_BYTES)];
            let own = sentences(summary).into_iter().map(|range| summary[range].to_owned());
            std::iter::once(shortened(title, 500)).chain(own).collect()
        };
        Self { reasons, records: records.into_iter().map(parted).collect() }
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
pub(crate) struct Reply {
    decisions: Vec<Decision>,
}

// A code and no prose, so that nothing that the model writes can reach a report.
#[derive(Debug, Deserialize, JsonSchema)]
struct Decision {
    id: String,
    ruled_out_by: String,
    sentence: String,
}

/// For each record, in order.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Proposals(pub(crate) Vec<Option<Proposal>>);

impl Record for Proposals {
    const KIND: &'static str = "proposals";
}

impl ModelCall for ScreenRecords {
    const NAME: &'static str = "Screen";
    const TEMPLATE: &'static str = include_str!("../../prompts/screen.txt");
    const ROLE: Role = Role::Judge;
    const PHASE: Phase = Phase::Extracting;
    const FALLBACK: &'static str = "Some records have no opinion of a model";

    type Reply = Reply;
    type Output = Proposals;

    fn passages(&self) -> Vec<String> {
        let numbered = |(sentence, number): (&String, usize)| format!("S{number}: {sentence} ");
        self.records.iter().map(|record| record.iter().zip(1..).map(numbered).collect()).collect()
    }

    fn prepare(&self, _: &Spec, form: &mut Form) {
        let listed = self.reasons.iter().zip(1..).map(|(reason, number)| format!("R{number}: {}", defused(reason)));
        form.set("reasons", listed.collect::<Vec<_>>().join("\n"));
        form.bound("decisions", form.shown, form.shown);
        form.choose("decisions.id", numbered_ids('P', form.shown));
        form.choose("decisions.ruled_out_by", ["none".into()].into_iter().chain(numbered_ids('R', self.reasons.len())));
        form.reply_tokens = 50 + 40 * form.shown as u32;
    }

    /// A decision that names no record that was shown, or no reason that was offered, is none.
    fn read(&self, reply: Reply, shown: usize, _: &mut Vec<String>) -> Proposals {
        let place_of = |code: &str| code.trim_start_matches(char::is_alphabetic).parse::<usize>().ok()?.checked_sub(1);
        let proposal = |(record, number): (&Vec<String>, usize)| {
            let decision =
                reply.decisions.iter().find(|one| number <= shown && passage_number(&one.id) == Some(number))?;
            let included = decision.ruled_out_by.eq_ignore_ascii_case("none");
            let reason =
                if included { "Meets the criteria" } else { self.reasons.get(place_of(&decision.ruled_out_by)?)? };
            let quote = place_of(&decision.sentence).and_then(|place| record.get(place)).unwrap_or(&record[0]).clone();
            Some(Proposal { included, reason: reason.into(), quote })
        };
        Proposals(self.records.iter().zip(1..).map(proposal).collect())
    }
}
