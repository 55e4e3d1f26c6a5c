//! What a run intends to look for, as a person approves or edits it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, Result, named_enum};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Plan {
    /// The title of a long report.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// The facts that the user gave about their own case.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub situation: Vec<String>,
    /// What the report must deliver. It is reviewed against these.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<String>,
    /// What a record must meet to enter a systematic review.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub include: Vec<String>,
    /// What keeps a record out of it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub exclude: Vec<String>,
    /// The rows of a matrix. Without any, they are found by searching.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub players: Vec<String>,
    /// What the report's table gives of each player or study.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<String>,
    pub sub_questions: Vec<SubQuestion>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SubQuestion {
    /// The heading of its section in the report.
    pub heading: String,
    /// In a fact-check, the statement to be checked.
    pub question: String,
    pub queries: Vec<String>,
}

/// Something that the report had to deliver, and whether it does.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Need {
    pub text: String,
    pub status: NeedStatus,
    /// The ids of claims that meet it.
    pub claims: Vec<String>,
}

named_enum! {
    pub enum NeedStatus {
        Met = "met",
        Partly = "partly",
        Unmet = "unmet",
    }
}

/// Something that a question leaves open.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Clarification {
    pub question: String,
    /// What the run goes by without an answer.
    pub assumption: String,
    pub answer: Option<String>,
}

impl Plan {
    pub const MAX_SUB_QUESTIONS: usize = 8;
    pub const MAX_QUERIES: usize = 4;
    pub const MAX_QUERY_CHARS: usize = 300;
    pub const MAX_QUESTION_CHARS: usize = 20_000;
    /// The most entries of each of its lists.
    pub const MAX_LISTED: usize = 12;
    /// How many criteria a review may have of each kind, and how long each may be.
    pub const MAX_CRITERIA: (usize, usize) = (60, 1_000);

    /// Checks a plan that a person wrote. One for a later round may be empty, which ends the search.
    pub fn validate(&self, is_later_round: bool) -> Result<()> {
        let refuse = |problem: String| Err(Error::invalid(problem, "Correct the plan and approve it again."));
        let (count, least) = (self.sub_questions.len(), usize::from(!is_later_round));
        if !(least..=Self::MAX_SUB_QUESTIONS).contains(&count) {
            return refuse(format!("a plan has {least} to {} sub-questions, not {count}", Self::MAX_SUB_QUESTIONS));
        }
        let fits = |text: &str, most: usize| !text.trim().is_empty() && text.chars().count() <= most;
        if self.title.as_ref().is_some_and(|title| !fits(title, Self::MAX_QUERY_CHARS)) {
            return refuse(format!("a title has 1 to {} characters", Self::MAX_QUERY_CHARS));
        }
        let lists = [
            ("situation", &self.situation),
            ("needs", &self.needs),
            ("include", &self.include),
            ("exclude", &self.exclude),
            ("players", &self.players),
            ("columns", &self.columns),
        ];
        for (name, list) in lists {
            let is_criteria = matches!(name, "include" | "exclude");
            let (most, chars) =
                if is_criteria { Self::MAX_CRITERIA } else { (Self::MAX_LISTED, Self::MAX_QUERY_CHARS) };
            if list.len() > most || !list.iter().all(|entry| fits(entry, chars)) {
                return refuse(format!("`{name}` has at most {most} entries, of 1 to {chars} characters"));
            }
        }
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
