//! The procedure in which a chat's model uses tools. It stops at each tool, as a run stops for a person's approval, and
//! goes on once the result is in its journal. What a model may do is for whoever performs the tool to decide.

use researchx_workflow::{Entry, Journal, Record, Replayed};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Next;
use super::replay::Replay;
use crate::Spec;
use crate::calls::tools::{ANSWER, ChooseTool, DONE, Situation, ToolCall};

const MOST_TOOLS: usize = 6;

/// What the loop stops with.
#[derive(Debug, Clone, PartialEq)]
pub enum Move {
    /// It goes on once it has the result.
    Use(ToolCall),
    /// With the model's arguments, which may reword the question.
    Answer(Value),
    /// The model is done, repeats itself, has failed or has met the limit.
    Stop,
}

/// A tool's result, as the model is told it.
#[derive(Serialize, Deserialize)]
struct ToolResult(String);

impl Record for ToolResult {
    const KIND: &'static str = "tool_result";
}

/// The entry that answers the tool at which `journal` has stopped.
pub(crate) fn result_entry(journal: &Journal, result: String) -> Entry {
    Entry::decision(format!("result/{}", journal.records::<ToolResult>().count()), ToolResult(result))
}

/// What is next, which in the end is a move and the warnings so far.
pub(crate) fn next_move(spec: &Spec, journal: &Journal, situation: &Situation) -> Next<(Move, Vec<String>)> {
    let mut replay = Replay::new(spec, journal);
    let chosen = choose(&mut replay, situation).map(|chosen| (chosen, replay.steps.warnings.clone()));
    replay.steps.next(chosen, None)
}

fn choose(replay: &mut Replay, situation: &Situation) -> Replayed<Move> {
    let (mut calls, mut steps) = (Vec::new(), Vec::new());
    loop {
        let (used, question) = (calls.len(), ChooseTool { situation: situation.clone(), steps: steps.clone() });
        let Ok(call) = replay.ask(&format!("choose/{used}"), question)? else { return Ok(Move::Stop) };
        if call.tool == ANSWER {
            return Ok(Move::Answer(call.arguments.clone()));
        }
        if call.tool == DONE || calls.contains(&call) {
            return Ok(Move::Stop);
        }
        if used == MOST_TOOLS {
            replay.warn(format!("The model met the limit of {MOST_TOOLS} tools for one message."));
            return Ok(Move::Stop);
        }
        let Some(ToolResult(result)) = replay.journal.decision(&format!("result/{used}")) else {
            return Ok(Move::Use(call.clone()));
        };
        calls.push(call);
        steps.push(result.clone());
    }
}
