//! A judge's opinion on the numbers that were extracted from a trial's report.

use std::collections::BTreeMap;

use researchx_core::Phase;
use researchx_screen::{Field, TrialOutcome};
use researchx_workflow::Record;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::numbers::describe;
use super::{Form, ModelCall};
use crate::role_models::Role;
use crate::spec::Spec;
use crate::steps::cards::Card;

#[derive(Debug, Serialize)]
pub(crate) struct ConfirmNumbers {
    pub(crate) outcome: TrialOutcome,
    pub(crate) numbers: BTreeMap<Field, f64>,
    pub(crate) cards: Vec<Card>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Confirmed {
    pub(crate) rulings: Vec<NumberRuling>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct NumberRuling {
    pub(crate) field: Field,
    pub(crate) ruling: Standing,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Standing {
    Right,
    Doubtful,
    Wrong,
}

impl Record for Confirmed {
    const KIND: &'static str = "confirmed";
}

impl ModelCall for ConfirmNumbers {
    const NAME: &'static str = "Confirm";
    const TEMPLATE: &'static str = include_str!("../../prompts/confirm.txt");
    const ROLE: Role = Role::Judge;
    const PHASE: Phase = Phase::Extracting;
    const FALLBACK: &'static str = "The numbers were checked by their place in the text alone";

    type Reply = Confirmed;
    type Output = Confirmed;

    fn passages(&self) -> Vec<String> {
        self.cards.iter().map(Card::shown).collect()
    }

    fn prepare(&self, _: &Spec, form: &mut Form) {
        describe(&self.outcome, form);
        let lines: Vec<_> = self.numbers.iter().map(|(field, value)| format!("{field}: {value}")).collect();
        form.set("numbers", lines.join("\n"));
        form.bound("rulings", lines.len(), lines.len());
        form.choose("rulings.field", self.numbers.keys().map(Field::to_string));
        form.reply_tokens = 250;
    }

    fn read(&self, reply: Confirmed, _: usize, _: &mut Vec<String>) -> Confirmed {
        reply
    }
}
