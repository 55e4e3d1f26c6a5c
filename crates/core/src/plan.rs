//! What a run intends to look for, as a person approves or edits it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    pub sub_questions: Vec<SubQuestion>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SubQuestion {
    /// The heading of its section in the report.
    pub heading: String,
    pub question: String,
    pub queries: Vec<String>,
}

impl Plan {
    pub const MAX_SUB_QUESTIONS: usize = 8;
    pub const MAX_QUERIES: usize = 4;
    pub const MAX_QUERY_CHARS: usize = 300;
    pub const MAX_QUESTION_CHARS: usize = 4_000;

    /// Checks a plan that a person wrote.
    pub fn validate(&self) -> Result<()> {
        let refuse = |problem: String| Err(Error::invalid(problem, "Correct the plan and approve it again."));
        let count = self.sub_questions.len();
        if !(1..=Self::MAX_SUB_QUESTIONS).contains(&count) {
            return refuse(format!("a plan has 1 to {} sub-questions, not {count}", Self::MAX_SUB_QUESTIONS));
        }
        let fits = |text: &str, most: usize| !text.trim().is_empty() && text.chars().count() <= most;
        for (sub, number) in self.sub_questions.iter().zip(1..) {
            if !fits(&sub.question, Self::MAX_QUESTION_CHARS) || !fits(&sub.heading, Self::MAX_QUESTION_CHARS) {
                let most = Self::MAX_QUESTION_CHARS;
                return refuse(format!(
                    "sub-question {number} needs a heading and a question of 1 to {most} characters"
                ));
            }
            let queries_fit = sub.queries.iter().all(|query| fits(query, Self::MAX_QUERY_CHARS));
            if !(1..=Self::MAX_QUERIES).contains(&sub.queries.len()) || !queries_fit {
                let (queries, chars) = (Self::MAX_QUERIES, Self::MAX_QUERY_CHARS);
                return refuse(format!(
                    "sub-question {number} needs 1 to {queries} queries of 1 to {chars} characters"
                ));
            }
        }
        Ok(())
    }
}
