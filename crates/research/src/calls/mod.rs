//! Calls to chat models. Each is one type in one file here, with one template in `prompts/`.
//!
//! To add one, implement [`ModelCall`] and name its module below. A procedure makes it with `Replay::ask`.

pub(crate) mod bias;
pub(crate) mod brief;
pub(crate) mod citations;
pub(crate) mod confirm;
pub(crate) mod entities;
pub(crate) mod explore;
pub(crate) mod mend;
pub(crate) mod numbers;
pub(crate) mod outline;
pub(crate) mod plan;
pub(crate) mod players;
mod prompt;
pub(crate) mod request;
pub(crate) mod review;
pub(crate) mod revise;
pub(crate) mod screen;
pub(crate) mod section;
pub(crate) mod split;
mod step;
pub(crate) mod tabulate;
#[cfg(test)]
mod tests;
pub(crate) mod tools;
pub(crate) mod verdicts;
pub(crate) mod viewpoints;

use researchx_core::{EventKind, Phase};
use researchx_models::Message;
use researchx_workflow::Record;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use self::prompt::{Form, Prompt, defused, fenced};
pub(crate) use self::step::AskModel;
use crate::role_models::Role;
use crate::spec::Spec;

/// One kind of question for a chat model. The implementing type is its whole input.
pub(crate) trait ModelCall: Serialize + Send + Sync + 'static {
    /// In lower case, it is also the name of the reply's schema.
    const NAME: &'static str;
    /// A system message and a user message, parted by a `---` line. Every template may use `{passages}`, `{question}`,
    /// `{date}`, `{language}` and `{search_language}`.
    const TEMPLATE: &'static str;
    const ROLE: Role;
    const PHASE: Phase;
    /// What happens if the call comes to nothing, as the start of a warning.
    const FALLBACK: &'static str;

    /// The JSON that the model must give.
    type Reply: DeserializeOwned + JsonSchema + Send;
    /// What the journal keeps of it.
    type Output: Record;

    /// Untrusted text for `{passages}`, best first. As many are shown as fit the model's context.
    fn passages(&self) -> Vec<String> {
        Vec::new()
    }

    /// The turns of a conversation that come between the template's two messages.
    fn history(&self) -> Vec<Message> {
        Vec::new()
    }

    /// Gives the template's own values, narrows the reply's schema, and says how long the reply may be.
    fn prepare(&self, spec: &Spec, form: &mut Form);

    /// A complaint is shown to the model, which is then asked again.
    fn validate(&self, _reply: &Self::Reply) -> Result<(), String> {
        Ok(())
    }

    /// `shown` is how many of the passages the model saw. An id of any other must not get into the output.
    fn read(&self, reply: Self::Reply, shown: usize, warnings: &mut Vec<String>) -> Self::Output;

    fn events(&self, _output: &Self::Output) -> Vec<EventKind> {
        Vec::new()
    }
}

/// For [`ModelCall::validate`].
fn require(holds: bool, complaint: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(complaint.into()) }
}
