//! Changes to dials, as a command line or a program writes them.

use std::borrow::Cow;
use std::collections::BTreeMap;

use researchx_core::{Dials, Result};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// Each as it would follow `--dial`. A run's own `dials` can be given back as they are.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Map<String, Value>")]
pub struct DialChanges(BTreeMap<String, String>);

impl DialChanges {
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub(super) fn applied_to(&self, mut dials: Dials) -> Result<Dials> {
        self.0.iter().try_for_each(|(name, value)| dials.set(name, value))?;
        Ok(dials)
    }
}

impl FromIterator<(String, String)> for DialChanges {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(changes: I) -> Self {
        Self(changes.into_iter().collect())
    }
}

impl From<Map<String, Value>> for DialChanges {
    fn from(fields: Map<String, Value>) -> Self {
        fn text(value: Value) -> String {
            match value {
                Value::String(text) => text,
                Value::Null => "none".into(),
                Value::Array(items) => items.into_iter().map(text).collect::<Vec<_>>().join(","),
                other => other.to_string(),
            }
        }
        let flat = |(name, value): (String, Value)| match value {
            Value::Object(parts) => {
                parts.into_iter().map(|(part, value)| (format!("{name}.{part}"), text(value))).collect()
            }
            value => vec![(name, text(value))],
        };
        fields.into_iter().flat_map(flat).collect()
    }
}

impl JsonSchema for DialChanges {
    fn schema_name() -> Cow<'static, str> {
        "DialChanges".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let names = Dials::NAMES.join(", ");
        let description = format!(
            "Changes to the methodology's dials, such as {{\"depth\": 2, \"sources\": [\"web\"], \"budget.pages\": 20}}. \
             The dials are: {names}."
        );
        json_schema!({ "type": "object", "additionalProperties": true, "description": description })
    }
}
