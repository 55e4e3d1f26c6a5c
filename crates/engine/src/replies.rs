//! The shapes in which a chat model must reply.

use researchx_core::SubQuestion;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::ruling::Opinion;

#[derive(Debug, Deserialize, JsonSchema)]
pub(crate) struct PlanReply {
    pub(crate) sub_questions: Vec<Proposal>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub(crate) struct ReflectReply {
    pub(crate) follow_ups: Vec<Proposal>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub(crate) struct ViewpointsReply {
    pub(crate) viewpoints: Vec<Proposal>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub(crate) struct Proposal {
    heading: String,
    question: String,
    queries: Vec<String>,
}

impl From<Proposal> for SubQuestion {
    fn from(Proposal { heading, question, queries }: Proposal) -> Self {
        Self { heading, question, queries }
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
pub(crate) struct SplitReply {
    pub(crate) statements: Vec<Checkable>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub(crate) struct Checkable {
    statement: String,
    query: String,
}

impl From<Checkable> for SubQuestion {
    fn from(Checkable { statement, query }: Checkable) -> Self {
        Self { heading: statement.clone(), question: statement, queries: vec![query] }
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
pub(crate) struct PlayersReply {
    pub(crate) players: Vec<String>,
    pub(crate) criteria: Vec<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub(crate) struct WriteReply {
    pub(crate) sentences: Vec<Sentence>,
    pub(crate) conclusion: Option<Conclusion>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub(crate) struct Sentence {
    pub(crate) text: String,
    pub(crate) passage_ids: Vec<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub(crate) struct Conclusion {
    pub(crate) text: String,
    pub(crate) based_on: Vec<i64>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub(crate) struct TabulateReply {
    pub(crate) cells: Vec<DraftCell>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub(crate) struct DraftCell {
    pub(crate) column: String,
    pub(crate) text: String,
    pub(crate) passage_ids: Vec<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub(crate) struct ScreenReply {
    pub(crate) decisions: Vec<Decision>,
}

// A code and no prose, so that nothing that the model writes can reach a report.
#[derive(Debug, Deserialize, JsonSchema)]
pub(crate) struct Decision {
    pub(crate) id: String,
    pub(crate) ruled_out_by: String,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub(crate) struct JudgeReply {
    pub(crate) verdict: Opinion,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub(crate) struct RewriteReply {
    pub(crate) text: String,
}
