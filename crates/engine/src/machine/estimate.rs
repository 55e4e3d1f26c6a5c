//! About the most that a plan will cost, for the person who approves it.

use researchx_core::{Plan, ReportFormat, Usage};

use super::explore::fan_out;
use super::gather::places;
use super::procedures::{MOST_PLAYERS, MOST_STUDIES, PAGES_FOR_A_CELL};
use crate::spec::Spec;

/// Instructions and schema, one passage, and a reply, in tokens.
const FRAME: u64 = 600;
const PASSAGE: u64 = 220;
const REPLY: u64 = 400;

pub(super) fn of(spec: &Spec, plan: &Plan) -> Option<Usage> {
    let (research, dials) = (spec.research()?, &spec.dials);
    let reading = &research.methodology.reading;
    let mut rounds = vec![plan.sub_questions.len()];
    for each in fan_out(dials, rounds[0]) {
        rounds.push(rounds[rounds.len() - 1] * each);
    }
    let angles = usize::from(dials.perspectives);
    let (branches, sections) = (rounds.iter().sum::<usize>() + angles, rounds.iter().take(2).sum::<usize>() + angles);
    let reflections = branches - angles - rounds[rounds.len() - 1];
    let (mut searches, mut pages) = (branches * reading.queries, branches * reading.pages);
    let calls = match dials.format {
        ReportFormat::Answer if research.each => {
            pages = usize::MAX;
            dials.budget.pages.unwrap_or_default() as usize
        }
        ReportFormat::Answer => {
            searches = usize::from(dials.depth) * usize::from(dials.breadth);
            pages = searches * reading.pages;
            dials.depth.into()
        }
        ReportFormat::Memo => reflections + 1 + angles,
        ReportFormat::Executive | ReportFormat::Perspectives => reflections + sections + 2,
        ReportFormat::Survey => reflections + sections + 2 + MOST_STUDIES,
        ReportFormat::Review => 3 * MOST_STUDIES,
        ReportFormat::FactCheck => reflections + branches * 3,
        ReportFormat::Matrix => {
            let players = if plan.players.is_empty() { MOST_PLAYERS } else { plan.players.len() };
            let cells = players * plan.columns.len().max(1);
            (searches, pages) = (searches + cells, pages + cells * PAGES_FOR_A_CELL);
            players + 1
        }
    };
    let mut usage = Usage {
        searches: (searches * places(spec).len()) as u64,
        pages: (pages as u64).min(dials.budget.pages.unwrap_or(10_000)),
        ..Usage::default()
    };
    if let Some(agent) = spec.cast.writer.as_ref().or(spec.cast.planner.as_ref()) {
        let prompt = (FRAME + PASSAGE * reading.passages as u64).min(agent.context_tokens.into());
        usage.model_calls = (calls as u64).min(dials.budget.tokens.map_or(u64::MAX, |most| most / (prompt + REPLY)));
        (usage.prompt_tokens, usage.completion_tokens) = (usage.model_calls * prompt, usage.model_calls * REPLY);
        let money = agent.prices.of(usage.prompt_tokens, usage.completion_tokens);
        usage.money = money.min(dials.budget.money.unwrap_or(f64::MAX));
    }
    Some(usage)
}
