//! Actions as tools.

use std::str::FromStr;
use std::time::Duration;

use researchx_app::{Descriptor, Method, registry};
use researchx_core::text::one_line;
use researchx_core::{Error, Result};
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use serde_json::{Value, json};

use super::brief::Detail;

const WAIT: &str = "wait_for_completion";
const MAX_WAIT: &str = "max_wait_ms";
const DETAIL: &str = "detail";
/// Many clients give up on a call after a minute.
const USUAL_WAIT_MS: u64 = 50_000;
const LONGEST_WAIT_MS: u64 = 3_600_000;

/// The tools that are offered besides the usual ones: `all`, or names with commas between them.
#[derive(Debug, Clone, Default)]
pub struct Toolset(Vec<&'static str>);

impl FromStr for Toolset {
    type Err = Error;

    fn from_str(names: &str) -> Result<Self> {
        let mut chosen = Vec::new();
        for wanted in names.split(',').map(str::trim).filter(|name| !name.is_empty()) {
            let before = chosen.len();
            let is_wanted = |action: &&Descriptor| wanted == "all" || wanted == action.name || wanted == name(action);
            chosen.extend(possible().filter(is_wanted).map(|action| action.name));
            if chosen.len() == before {
                let names: Vec<_> = possible().map(name).collect();
                return Err(Error::invalid(
                    format!("there is no tool `{wanted}`"),
                    format!("Use `all`, or some of: {}.", names.join(", ")),
                ));
            }
        }
        Ok(Self(chosen))
    }
}

impl Toolset {
    pub(super) fn actions(&self) -> impl Iterator<Item = &'static Descriptor> {
        possible().filter(|action| action.tool.is_some() || self.0.contains(&action.name))
    }
}

/// A session is a browser's affair.
fn possible() -> impl Iterator<Item = &'static Descriptor> {
    registry().iter().filter(|action| !action.name.starts_with("sessions."))
}

pub(super) fn name(action: &Descriptor) -> String {
    action.tool.map_or_else(|| action.name.replace('.', "_"), String::from)
}

pub(super) fn describe(action: &Descriptor) -> Tool {
    let Value::Object(mut schema) = (action.input_schema)().to_value() else { unreachable!("an input is an object") };
    let description = one_line(schema.shift_remove("description").unwrap_or_default().as_str().unwrap_or_default());
    let fields = schema.entry("properties").or_insert(json!({}));
    if let Some(approve) = fields.get_mut("approve") {
        approve["default"] = true.into();
    }
    if action.gives_run {
        fields.as_object_mut().and_then(|fields| fields.shift_remove("wait_ms"));
        let why =
            "Waits until the run has ended or needs a person, for up to max_wait_ms. The run goes on in any case.";
        fields[WAIT] = json!({ "type": "boolean", "default": action.effects.reaches_out, "description": why });
        fields[MAX_WAIT] =
            json!({ "type": "integer", "minimum": 0, "maximum": LONGEST_WAIT_MS, "default": USUAL_WAIT_MS });
        let why = "`brief` gives a short report whole and a long one's summary, `report` any report whole, and `full` \
                   adds every claim, quote and source, which is very large.";
        fields[DETAIL] =
            json!({ "type": "string", "enum": ["brief", "report", "full"], "default": "brief", "description": why });
    }
    let (effects, destroys) = (action.effects, action.route.method == Method::Delete);
    let annotations =
        ToolAnnotations::new().read_only(!effects.writes).destructive(destroys).open_world(effects.reaches_out);
    Tool::new(name(action), description, schema).with_annotations(annotations)
}

/// Takes the choice of how much of a run to give out of a tool's arguments.
pub(super) fn take_detail(arguments: &mut JsonObject) -> Result<Detail> {
    match arguments.shift_remove(DETAIL).filter(|value| !value.is_null()).as_ref().map_or(Some("brief"), Value::as_str)
    {
        Some("brief") => Ok(Detail::Brief),
        Some("report") => Ok(Detail::Report),
        Some("full") => Ok(Detail::Full),
        _ => Err(Error::invalid(format!("{DETAIL} is `brief`, `report` or `full`"), "Correct it, or leave it out.")),
    }
}

/// Turns a tool's arguments into the action's input, and gives how long to wait for its run.
pub(super) fn prepare(action: &Descriptor, arguments: &mut JsonObject) -> Result<Duration> {
    // As without a terminal, nobody is there to see a plan. The client has asked its person about the call itself.
    if (action.input_schema)().as_value()["properties"].get("approve").is_some() {
        arguments.entry("approve").or_insert(true.into());
    }
    if !action.gives_run {
        return Ok(Duration::ZERO);
    }
    let [waits, most] = [WAIT, MAX_WAIT].map(|name| arguments.shift_remove(name).filter(|value| !value.is_null()));
    let waits = waits.map_or(Some(action.effects.reaches_out || most.is_some()), |waits| waits.as_bool());
    let most = most.map_or(Some(USUAL_WAIT_MS), |most| most.as_u64()).filter(|&most| most <= LONGEST_WAIT_MS);
    let (waits, most) = waits.zip(most).ok_or_else(|| {
        Error::invalid(
            format!("{WAIT} is true or false, and {MAX_WAIT} is from 0 to {LONGEST_WAIT_MS}"),
            "Correct them.",
        )
    })?;
    Ok(Duration::from_millis(if waits { most } else { 0 }))
}
