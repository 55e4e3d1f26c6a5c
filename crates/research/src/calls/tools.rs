//! A chat's next step: which tool to use, or to answer. The choice is a typed reply, so it needs nothing of a server but
//! what a plan does.

use researchx_core::Phase;
use researchx_models::Message;
use researchx_workflow::Record;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Form, ModelCall, defused, fenced};
use crate::role_models::Role;
use crate::spec::Spec;

pub(crate) const ANSWER: &str = "answer";
pub(crate) const DONE: &str = "done";

/// What a chat's model is told of the turn in which it may use tools.
#[derive(Debug, Clone, Serialize)]
pub struct Situation {
    /// The name of each tool, with its arguments and purpose.
    pub tools: Vec<(String, String)>,
    /// The names of the sources at hand.
    pub sources: Vec<String>,
    /// Oldest first.
    pub earlier: Vec<EarlierTurn>,
}

#[derive(Debug, Clone, Serialize)]
pub struct EarlierTurn {
    pub message: String,
    /// The first step that the model took.
    pub step: ToolCall,
    /// The results of its tools and its answer, a line each.
    pub outcome: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ToolCall {
    pub tool: String,
    // A strict schema has no way to say "any object", so the model is asked for one in a string.
    #[serde(default)]
    #[schemars(with = "String")]
    pub arguments: Value,
}

impl ToolCall {
    pub fn answering(question: &str) -> Self {
        Self { tool: ANSWER.into(), arguments: json!({ "question": question }) }
    }
}

impl Record for ToolCall {
    const KIND: &'static str = "tool_call";
}

#[derive(Debug, Serialize)]
pub(crate) struct ChooseTool {
    pub(crate) situation: Situation,
    /// The steps so far with their results, a line each.
    pub(crate) steps: Vec<String>,
}

impl ModelCall for ChooseTool {
    const NAME: &'static str = "Step";
    const TEMPLATE: &'static str = include_str!("../../prompts/step.txt");
    const ROLE: Role = Role::Writer;
    const PHASE: Phase = Phase::Planning;
    const FALLBACK: &'static str = "The model used no further tools";

    type Reply = ToolCall;
    type Output = ToolCall;

    /// What came of a turn holds text from sources, so it is fenced in the next message of the user's.
    fn history(&self) -> Vec<Message> {
        let (mut messages, mut outcome) = (Vec::new(), String::new());
        for EarlierTurn { message, step, outcome: lines } in &self.situation.earlier {
            let step = json!({ "tool": step.tool, "arguments": step.arguments.to_string() });
            messages.push(Message::User(format!("{outcome}The person's message: {}", defused(message))));
            messages.push(Message::Assistant(defused(&step.to_string())));
            outcome = format!("What came of their last message:\n{}\n\n", fenced(lines));
        }
        messages
    }

    fn prepare(&self, _: &Spec, form: &mut Form) {
        let Situation { tools, sources, earlier } = &self.situation;
        let lines: Vec<_> = tools.iter().map(|(name, usage)| defused(&format!("- {name} {usage}"))).collect();
        form.set("tools", lines.join("\n"));
        form.set("sources", fenced(sources));
        form.set("outcome", fenced(earlier.last().into_iter().flat_map(|last| &last.outcome)));
        form.set("steps", fenced(&self.steps));
        form.choose("tool", [ANSWER.into(), DONE.into()].into_iter().chain(tools.iter().map(|(name, _)| name.clone())));
        form.reply_tokens = 1_500;
    }

    fn read(&self, ToolCall { tool, arguments }: ToolCall, _: usize, _: &mut Vec<String>) -> ToolCall {
        let arguments = match arguments {
            Value::String(text) if text.trim().is_empty() => json!({}),
            Value::String(text) => serde_json::from_str(&text).unwrap_or(Value::String(text)),
            Value::Null => json!({}),
            other => other,
        };
        ToolCall { tool, arguments }
    }
}
