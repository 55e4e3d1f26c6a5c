//! A trial's numbers for one outcome, as a model reads them from its report.

use researchx_core::Phase;
use researchx_screen::{Field, TrialOutcome};
use researchx_workflow::Record;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::prompt::numbered_ids;
use super::{Form, ModelCall, defused};
use crate::role_models::Role;
use crate::spec::Spec;
use crate::steps::cards::Card;

#[derive(Debug, Serialize)]
pub(crate) struct ExtractNumbers {
    pub(crate) outcome: TrialOutcome,
    pub(crate) cards: Vec<Card>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Extracted {
    pub(crate) treated_arm_is_called: String,
    pub(crate) control_arm_is_called: String,
    pub(crate) numbers: Vec<Reading>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Reading {
    pub(crate) field: Field,
    pub(crate) passage: String,
    pub(crate) value: f64,
    pub(crate) is_certain: bool,
}

impl Record for Extracted {
    const KIND: &'static str = "numbers";
}

impl ModelCall for ExtractNumbers {
    const NAME: &'static str = "Numbers";
    const TEMPLATE: &'static str = include_str!("../../prompts/numbers.txt");
    const ROLE: Role = Role::Writer;
    const PHASE: Phase = Phase::Extracting;
    const FALLBACK: &'static str = "No numbers were extracted";

    type Reply = Extracted;
    type Output = Extracted;

    fn passages(&self) -> Vec<String> {
        self.cards.iter().map(Card::shown).collect()
    }

    fn prepare(&self, _: &Spec, form: &mut Form) {
        let fields: Vec<_> = self.outcome.fields().iter().map(Field::to_string).collect();
        describe(&self.outcome, form);
        form.set("fields", fields.join(", "));
        form.bound("numbers", 0, fields.len());
        form.choose("numbers.field", fields);
        form.choose("numbers.passage", numbered_ids('P', form.shown));
        form.reply_tokens = 500;
    }

    fn read(&self, mut reply: Extracted, _: usize, _: &mut Vec<String>) -> Extracted {
        reply.numbers.retain(|one| self.outcome.fields().contains(&one.field) && one.field.check(one.value).is_ok());
        reply
    }
}

pub(super) fn describe(TrialOutcome { name, treated, control, .. }: &TrialOutcome, form: &mut Form) {
    for (placeholder, text) in [("outcome", name), ("treated", treated), ("control", control)] {
        form.set(placeholder, defused(text));
    }
}
