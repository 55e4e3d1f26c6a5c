//! From a chat to a request for research that stands by itself.

use researchx_core::Phase;
use researchx_workflow::Record;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Form, ModelCall, fenced, require};
use crate::role_models::Role;
use crate::spec::Spec;

#[derive(Debug, Serialize)]
pub(crate) struct DraftRequest {
    pub(crate) pins: Vec<String>,
    pub(crate) conversation: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Drafted {
    pub(crate) request: String,
}

impl Record for Drafted {
    const KIND: &'static str = "drafted_request";
}

impl ModelCall for DraftRequest {
    const NAME: &'static str = "Request";
    const TEMPLATE: &'static str = include_str!("../../prompts/request.txt");
    const ROLE: Role = Role::Writer;
    const PHASE: Phase = Phase::Planning;
    const FALLBACK: &'static str = "The request has nothing of the conversation";

    type Reply = Drafted;
    type Output = Drafted;

    fn prepare(&self, _: &Spec, form: &mut Form) {
        form.set("pins", fenced(&self.pins));
        form.set("conversation", fenced(&self.conversation));
        form.reply_tokens = 600;
    }

    fn validate(&self, reply: &Drafted) -> Result<(), String> {
        require(reply.request.contains(char::is_alphanumeric), "the request is empty")
    }

    fn read(&self, reply: Drafted, _: usize, _: &mut Vec<String>) -> Drafted {
        reply
    }
}
