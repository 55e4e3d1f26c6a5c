//! What stands in for a chat model's judgement when there is none, or when it fails: rules on the wording of questions
//! and sources. All are pure, and read English only. Beside a model they only add queries, ask clarifying questions and
//! notice a quoted myth.

pub(crate) mod aspects;
pub(crate) mod cues;
pub(crate) mod holders;
pub(crate) mod plan;
pub(crate) mod players;
pub(crate) mod request;
pub(crate) mod rivals;
pub(crate) mod statements;
pub(crate) mod subjects;
pub(crate) mod vagueness;
