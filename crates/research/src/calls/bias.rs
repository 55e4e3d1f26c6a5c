//! A model's opinion on a trial's risk of bias, with the sentences that it rests on.

use researchx_core::Phase;
use researchx_screen::{Domain, Risk};
use researchx_workflow::Record;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Form, ModelCall};
use crate::role_models::Role;
use crate::spec::Spec;
use crate::steps::cards::Card;

pub(crate) const MOST_QUOTES: usize = 3;

#[derive(Debug, Serialize)]
pub(crate) struct AssessBias {
    pub(crate) cards: Vec<Card>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Appraised {
    pub(crate) domains: Vec<DomainOpinion>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct DomainOpinion {
    pub(crate) domain: Domain,
    // Only what is found in the report is ever shown.
    pub(crate) sentences: Vec<String>,
    pub(crate) risk: Risk,
}

impl Record for Appraised {
    const KIND: &'static str = "appraised";
}

impl ModelCall for AssessBias {
    const NAME: &'static str = "Bias";
    const TEMPLATE: &'static str = include_str!("../../prompts/bias.txt");
    const ROLE: Role = Role::Writer;
    const PHASE: Phase = Phase::Extracting;
    const FALLBACK: &'static str = "No risk of bias was proposed";

    type Reply = Appraised;
    type Output = Appraised;

    fn passages(&self) -> Vec<String> {
        self.cards.iter().map(Card::shown).collect()
    }

    fn prepare(&self, _: &Spec, form: &mut Form) {
        form.bound("domains", Domain::ALL.len(), Domain::ALL.len());
        form.bound("domains.sentences", 0, MOST_QUOTES);
        form.reply_tokens = 1_400;
    }

    fn read(&self, reply: Appraised, _: usize, _: &mut Vec<String>) -> Appraised {
        reply
    }
}
