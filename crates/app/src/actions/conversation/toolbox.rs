//! The tools that one model has in one workspace, and using them in its name.

use std::collections::BTreeMap;

use researchx_core::text::{one_line, shortened};
use researchx_core::{Error, ErrorCode, Plan, Result};
use researchx_store::Record;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Card, CardState, manager, purposes};
use crate::actions::CreateRun;
use crate::actions::outside::CallOutsideTool;
use crate::{Action, Context, Reply, Shape};

pub(crate) const START_RUN: &str = CreateRun::NAME;
pub(crate) const SUBAGENT: &str = "run_subagent";
/// In a rule, every model, or every tool that is not an outside one.
pub(crate) const ANY: &str = "*";
const LONGEST_RESULT: usize = 2_000;

/// What the owners of a workspace let models do. It can only narrow what a model's person may do.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Grants {
    /// No model uses any tool, and every answer is written in one go.
    pub single_shot: bool,
    /// By model and then by tool, whether it is allowed. `*` stands for any, and the most exact rule counts.
    pub rules: BTreeMap<String, BTreeMap<String, bool>>,
}

impl Record for Grants {
    const KIND: &'static str = "grants";
    const NAME: &'static str = "list of grants";
}

impl Grants {
    fn allows(&self, model: &str, tool: &str) -> bool {
        let rule = |(model, tool): (&str, &str)| {
            self.rules
                .iter()
                .filter(|(named, _)| named.eq_ignore_ascii_case(model))
                .find_map(|(_, rules)| rules.get(tool).copied())
        };
        let mut found =
            [(model, tool), (model, ANY), (ANY, tool), (ANY, ANY)].map(|key| (key.1, rule(key))).into_iter();
        // Only its own name lets an outside tool in.
        let counts =
            |(named, allowed): (&str, Option<bool>)| allowed.filter(|&yes| !yes || named != ANY || !is_outside(tool));
        !self.single_shot && found.find_map(counts).unwrap_or(!is_outside(tool))
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Tool {
    pub name: String,
    pub summary: String,
    /// Their names, with `?` after the optional ones.
    pub arguments: String,
    pub writes: bool,
    pub is_allowed: bool,
}

/// What a model may say of a run.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct RunRequest {
    question: String,
    method: Option<String>,
    collections: Option<Vec<String>>,
    plan: Option<Plan>,
}

pub(crate) struct Toolbox<'a> {
    context: Context<'a>,
    model: String,
    pub(crate) tools: Vec<Tool>,
}

impl<'a> Toolbox<'a> {
    /// `only` is the list in the agent's recipe, if it has one. The warnings are of outside servers that did not answer.
    pub(crate) async fn open(
        context: Context<'a>,
        model: &str,
        only: Option<&[String]>,
    ) -> Result<(Self, Vec<String>)> {
        let grants: Grants = context.workspace().sole().await?.body;
        let (mut tools, mut warnings) = (Self::own(context), Vec::new());
        for server in context.runtime.settings.mcp.keys() {
            let is_its = |tool: &&String| tool.split_once('/').is_some_and(|(name, _)| name == server);
            if !grants.rules.values().flat_map(BTreeMap::keys).filter(is_its).any(|tool| grants.allows(model, tool)) {
                continue;
            }
            match context.outside_tools(server, false).await {
                Ok(offered) => tools.extend(offered.into_iter().map(|tool| Tool {
                    name: format!("{server}/{}", tool.name),
                    summary: format!("{} The person must approve it.", shortened(&tool.description, 200)),
                    arguments: shape(&tool.input_schema.into(), 2),
                    writes: true,
                    is_allowed: true,
                })),
                Err(error) => warnings.push(format!("The tools of `{server}` were left out: {error}.")),
            }
        }
        for tool in &mut tools {
            tool.is_allowed = grants.allows(model, &tool.name) && only.is_none_or(|only| only.contains(&tool.name));
        }
        Ok((Self { context, model: model.into(), tools }, warnings))
    }

    /// All but the outside ones.
    pub(crate) fn own(context: Context<'_>) -> Vec<Tool> {
        let actions =
            context.app.actions.iter().filter(|action| action.is_for_models() && action.route.shape != Shape::Download);
        let actions = actions.map(|action| {
            let schema = (action.input_schema)().to_value();
            let description = one_line(schema["description"].as_str().unwrap_or_default());
            let (summary, arguments) = match action.name {
                START_RUN => (
                    "Starts research that ends in a report: on the web, or only in `collections`.",
                    "{question, method?, collections?}".into(),
                ),
                // Paging and filters matter less than what a write takes.
                _ => (
                    description.split_inclusive(". ").next().unwrap_or_default(),
                    shape(&schema, 1 + 2 * usize::from(action.effects.writes)),
                ),
            };
            Tool {
                name: action.name.into(),
                summary: summary.trim().into(),
                arguments,
                writes: action.effects.writes,
                is_allowed: true,
            }
        });
        let names: Vec<_> = purposes(context.runtime).iter().map(|purpose| purpose.name).collect();
        let subagent = Tool {
            name: SUBAGENT.into(),
            summary: "Hands one part of a larger question to a subagent, whose findings join the answer.".into(),
            arguments: format!("{{purpose: {}, payload: {{question}}}}", names.join("|")),
            writes: false,
            is_allowed: true,
        };
        let (name, summary, arguments) = (manager::MANAGE.into(), manager::SUMMARY.into(), manager::ARGUMENTS.into());
        let manager = Tool { name, summary, arguments, writes: true, is_allowed: true };
        [subagent, manager].into_iter().chain(actions).collect()
    }

    pub(super) fn offered(&self) -> impl Iterator<Item = &Tool> {
        self.tools.iter().filter(|tool| tool.is_allowed)
    }

    /// Refuses, and records, any tool that was not offered.
    pub(crate) async fn admit(&self, Card { tool, input, .. }: &Card) -> Result<()> {
        if self.offered().any(|offered| offered.name == *tool) {
            return Ok(());
        }
        // Its input may be anything, a password too, so only the attempt is recorded in the log.
        let input = if self.context.app.actions.iter().any(|action| action.name == tool && action.is_for_models()) {
            input.clone()
        } else {
            json!({})
        };
        self.context.record_for(&self.model, tool, input, Some(ErrorCode::Forbidden)).await?;
        Err(Error::new(ErrorCode::Forbidden, format!("the model may not use `{tool}`"), "Only the person can do that."))
    }

    /// Whatever would send something out is left for a person to approve.
    pub(super) async fn perform(&self, card: Card) -> Card {
        let reaches_out = match card.tool.as_str() {
            START_RUN => match run_request(&card.input) {
                Ok(request) => request.collections.is_empty(),
                Err(error) => {
                    let recorded =
                        self.context.record_for(&self.model, &card.tool, card.input.clone(), Some(error.code));
                    return card.clone().ended_by(recorded.await.err().unwrap_or(error));
                }
            },
            tool => is_outside(tool),
        };
        if reaches_out {
            return Card { state: CardState::AwaitingApproval, result: "The person has been asked.".into(), ..card };
        }
        perform(self.context, &self.model, card).await
    }
}

/// Does what a card says, in the model's name. The caller has made sure that it needs no approval, or has it.
pub(crate) async fn perform(context: Context<'_>, model: &str, card: Card) -> Card {
    let actor = context.actor.within(context.workspace().id()).served_by(model);
    let reply = match card.tool.split_once('/') {
        Some((server, tool)) => {
            let input = json!({ "server": server, "tool": tool, "arguments": card.input });
            context.app.call_json(&actor.cleared(), CallOutsideTool::NAME, input).await
        }
        None if card.tool == START_RUN => match run_request(&card.input).and_then(|run| crate::app::as_json(&run)) {
            Ok(input) => context.app.call_json(&actor.cleared(), START_RUN, input).await,
            Err(error) => Err(error),
        },
        None => context.app.call_json(&actor, &card.tool, card.input.clone()).await,
    };
    let Reply { value, brief, undoable } = match reply {
        Ok(reply) => reply,
        Err(error) => return card.ended_by(error),
    };
    let action = context.app.actions.iter().find(|action| action.name == card.tool);
    let result = match &value {
        _ if action.is_some_and(|action| action.gives_run) => {
            let field = |name: &str| value[name].as_str().unwrap_or_default();
            format!("Run {} is {}. {}", field("id"), field("status").replace('_', " "), field("summary"))
        }
        Value::String(text) => text.clone(),
        _ => brief.unwrap_or_else(|| value.to_string()),
    };
    let made = value["id"].as_str().filter(|_| action.is_some_and(|action| action.effects.writes)).map(String::from);
    Card { state: CardState::Done, result: shortened(result.trim(), LONGEST_RESULT), made, record: undoable, ..card }
}

/// A run on collections searches nothing else, and starts at once. Any other stops at its plan, which has its queries.
fn run_request(input: &Value) -> Result<CreateRun> {
    let RunRequest { question, method, collections, plan } = RunRequest::deserialize(input).map_err(|cause| {
        Error::invalid(format!("bad input for {START_RUN}: {cause}"), "Give only question, method and collections.")
            .caused_by(cause)
    })?;
    let collections = collections.unwrap_or_default();
    let dials = [("oversight".into(), "plan".into())].into_iter().collect();
    Ok(CreateRun {
        question,
        method,
        dials,
        approve: !collections.is_empty(),
        collections,
        plan,
        ..CreateRun::default()
    })
}

impl Card {
    pub(super) fn new(place: usize, tool: String, input: Value) -> Self {
        let (result, made, record, claims, error) = Default::default();
        Self { id: format!("k{}", place + 1), tool, input, state: CardState::Done, result, made, record, claims, error }
    }

    pub(crate) fn ended_by(self, error: Error) -> Self {
        let state = if error.code == ErrorCode::Forbidden { CardState::Refused } else { CardState::Failed };
        Self { state, result: String::new(), error: Some(error), ..self }
    }
}

fn is_outside(tool: &str) -> bool {
    tool.contains('/')
}

/// A schema in few tokens, such as `{title, priority?: low|high}`. It is empty for a plain value.
fn shape(schema: &Value, depth: usize) -> String {
    if depth == 0 {
        return String::new();
    }
    if let Some(fields) = schema["properties"].as_object() {
        let is_required =
            |name: &str| schema["required"].as_array().is_some_and(|names| names.iter().any(|one| one == name));
        let fields = fields.iter().take(20).map(|(name, field)| {
            let (inner, mark) = (shape(field, depth - 1), if is_required(name) { "" } else { "?" });
            format!("{}{mark}{}{inner}", shortened(name, 40), if inner.is_empty() { "" } else { ": " })
        });
        return format!("{{{}}}", fields.collect::<Vec<_>>().join(", "));
    }
    let list = |key: &str| schema[key].as_array().into_iter().flatten();
    let words = list("enum").chain([&schema["const"]]).filter_map(Value::as_str).map(|word| shortened(word, 40));
    let options = list("anyOf").chain(list("oneOf")).map(|option| shape(option, depth));
    let inner =
        [("items", "[", "]"), ("additionalProperties", "{ID: ", "}")].into_iter().filter_map(|(key, open, close)| {
            let inner = schema.get(key).filter(|inner| inner.is_object()).map(|inner| shape(inner, depth))?;
            Some(format!("{open}{inner}{close}"))
        });
    let all: Vec<_> = words.chain(options).chain(inner).filter(|option| !option.is_empty()).take(12).collect();
    if all.is_empty() && schema["type"] == "object" { "{}".into() } else { all.join("|") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_exact_rule_counts_and_an_outside_tool_needs_its_name() {
        let rules =
            json!({"*": {"tasks.create": false, "docs/search": true}, "big": {"*": true}, "small": {"*": false}});
        let grants: Grants = serde_json::from_value(json!({ "rules": rules })).unwrap();
        let row =
            |model| ["runs.list", "tasks.create", "docs/search", "docs/erase"].map(|tool| grants.allows(model, tool));
        assert_eq!(row("other"), [true, false, true, false]);
        assert_eq!(row("big"), [true, true, true, false]);
        assert_eq!(row("Small"), [false; 4]);
        assert!(!Grants { single_shot: true, ..grants.clone() }.allows("big", "runs.list"));
    }
}
