//! Performing the tools that a chat's model chooses. What a model may do is decided in `toolbox` and at the door, never by
//! the prompt.

use researchx_core::text::{one_line, shortened};
use researchx_core::{Plan, Result};
use researchx_research::{Agent, EarlierTurn, Move, Situation, ToolCall};
use researchx_store::Filed;
use researchx_workspace::links::{Link, Target};
use serde_json::Value;

use super::answering::TURNS_RECALLED;
use super::manager::{self, MANAGE};
use super::toolbox::{SUBAGENT, Tool, Toolbox};
use super::{Answering, Card, CardState, Turn, TurnState};

/// The list of tools leaves a smaller context no room for anything else.
const LEAST_CONTEXT: u32 = 8_000;
const SOURCES_NAMED: usize = 12;

pub(super) enum Outcome {
    /// With the question, if the model reworded it.
    Answer(Option<String>),
    Done,
}

impl Answering<'_> {
    pub(super) async fn use_tools(&mut self) -> Result<Outcome> {
        let is_able = |agent: &Agent| !self.chat_agent.is_weak && agent.context_tokens >= LEAST_CONTEXT;
        let Some(agent) = self.chat_agent.role_models.writer.clone().filter(is_able) else {
            return Ok(Outcome::Answer(None));
        };
        let (toolbox, warnings) = Toolbox::open(self.context, &agent.model, self.chat_agent.tools.as_deref()).await?;
        warnings.into_iter().for_each(|warning| self.warn(warning));
        if toolbox.offered().next().is_none() {
            return Ok(Outcome::Answer(None));
        }
        let usage = |tool: &Tool| (tool.name.clone(), format!("{}: {}", tool.arguments, tool.summary));
        let situation = Situation {
            tools: toolbox.offered().map(usage).collect(),
            sources: named(&self.links),
            earlier: self.earlier[self.earlier.len().saturating_sub(TURNS_RECALLED)..].iter().map(recalled).collect(),
        };
        let mut tool_loop = self.context.runtime.services.tool_loop(&agent, &self.turn.text, situation)?;
        loop {
            let (chosen, warnings, usage) = self.unless_stopped(tool_loop.next_move()).await??;
            self.turn.usage += usage;
            warnings.into_iter().for_each(|warning| self.warn(warning));
            let ToolCall { tool, arguments: input } = match chosen {
                Move::Use(call) => call,
                Move::Answer(arguments) => return Ok(Outcome::Answer(question_in(&arguments))),
                Move::Stop => return Ok(self.wind_up()),
            };
            let card = Card::new(self.turn.cards.len(), shortened(&tool, 200), input);
            let card = match toolbox.admit(&card).await {
                Err(refusal) => card.ended_by(refusal),
                Ok(()) if tool == MANAGE => match manager::steps(&card.input) {
                    Ok(steps) => return self.manage(&toolbox, steps).await,
                    Err(error) => card.ended_by(error),
                },
                Ok(()) if tool == SUBAGENT => self.delegate(card).await?,
                Ok(()) => toolbox.perform(card).await,
            };
            // A run that the model has looked at is one more source.
            if let (CardState::Done, Some(Ok(run))) =
                (card.state, card.input["id"].as_str().map(|id| id.to_owned().try_into()))
            {
                self.links.splice(0..0, self.context.link(Target::Run { run }, None).await.ok());
            }
            tool_loop.report(told(&card, 1_500));
            self.turn.cards.push(card);
            self.enter(TurnState::Thinking).await?;
        }
    }

    /// Takes the steps of a project, each as a card of its own, with its own permission and its own record.
    async fn manage(&mut self, toolbox: &Toolbox<'_>, steps: Vec<(&str, Value)>) -> Result<Outcome> {
        for (tool, input) in steps {
            let card = Card::new(self.turn.cards.len(), tool.into(), input);
            self.turn.cards.push(match toolbox.admit(&card).await {
                Err(refusal) => card.ended_by(refusal),
                Ok(()) => toolbox.perform(card).await,
            });
            self.enter(TurnState::Thinking).await?;
        }
        Ok(self.wind_up())
    }

    /// A turn in which no tool came to anything is taken as a question.
    fn wind_up(&self) -> Outcome {
        let has_acted = |card: &Card| matches!(card.state, CardState::Done | CardState::AwaitingApproval);
        if self.turn.cards.iter().any(has_acted) { Outcome::Done } else { Outcome::Answer(None) }
    }
}

pub(super) fn named(links: &[Link]) -> Vec<String> {
    let named = links.iter().take(SOURCES_NAMED).map(|link| match &link.target {
        Target::Run { run } if link.home.is_none() => format!("run {run}: {}", shortened(&link.title, 120)),
        Target::Collection { collection } if link.home.is_none() => format!("collection: {collection}"),
        _ => shortened(&link.title, 120),
    });
    named.collect()
}

fn recalled(turn: &Filed<Turn>) -> EarlierTurn {
    let used = turn.cards.first().map(|card| ToolCall { tool: card.tool.clone(), arguments: card.input.clone() });
    let is_brief = |call: &ToolCall| call.arguments.to_string().len() <= 1_000;
    let step = used.filter(is_brief).unwrap_or_else(|| ToolCall::answering(&shortened(&turn.subject, 300)));
    let mut outcome: Vec<_> = turn.cards.iter().map(|card| told(card, 300)).collect();
    let answer: Vec<_> = turn.claims.iter().map(|claim| claim.text.as_str()).collect();
    outcome.extend((!answer.is_empty()).then(|| format!("Answer: {}", shortened(&answer.join(" "), 600))));
    EarlierTurn { message: shortened(&turn.text, 1_000), step, outcome }
}

pub(super) fn conversation(turns: &[Filed<Turn>]) -> Vec<String> {
    let lines = |turn: EarlierTurn| std::iter::once(format!("Person: {}", turn.message)).chain(turn.outcome);
    turns.iter().map(recalled).flat_map(lines).collect()
}

pub(super) fn question_in(input: &Value) -> Option<String> {
    let question = input["question"].as_str().filter(|text| text.contains(char::is_alphanumeric))?;
    Some(shortened(&one_line(question), Plan::MAX_QUESTION_CHARS))
}

fn told(card: &Card, most_chars: usize) -> String {
    let outcome = card.error.as_ref().map_or(card.result.clone(), |error| format!("{error}. {}", error.hint));
    let input = shortened(&card.input.to_string(), 200);
    format!("{} {input} is {}: {}", card.tool, card.state, shortened(&outcome, most_chars))
}
