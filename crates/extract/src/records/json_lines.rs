//! JSON Lines: one object a line, as in `{"_id": …, "title": …, "text": …}`.

use researchx_core::Result;
use serde_json::{Map, Value};

use super::{Entries, Entry};
use crate::metadata;

const ID_KEYS: [&str; 2] = ["_id", "id"];
const TEXT_KEYS: [&str; 6] = ["text", "abstract", "contents", "content", "body", "passage"];

pub(super) fn read<'t>(text: &'t str, entries: &mut Entries<'t>) -> Result<()> {
    for (number, line) in (1..).zip(text.lines()) {
        // Files that were joined end to end keep their byte order marks.
        let raw = line.trim_start_matches('\u{feff}').trim();
        match serde_json::from_str(raw) {
            _ if raw.is_empty() => {}
            Ok(Value::Object(fields)) => entries.add(number, entry(&fields, raw))?,
            Ok(_) => entries.skip(number, "it is not a JSON object"),
            Err(cause) => entries.skip(number, &format!("it is not valid JSON, at column {}", cause.column())),
        }
    }
    Ok(())
}

fn entry<'t>(fields: &Map<String, Value>, raw: &'t str) -> Entry<'t> {
    let nested = fields.get("metadata").and_then(Value::as_object).into_iter().flatten();
    let all: Vec<_> = fields.iter().chain(nested).map(|(key, value)| (key.to_lowercase(), strings(value))).collect();
    let values = |key: &str| -> Vec<&str> {
        all.iter().filter(|(name, _)| name == key).flat_map(|(_, values)| values).map(String::as_str).collect()
    };
    let texts = TEXT_KEYS.iter().map(|key| values(key).join("\n\n"));
    // An object of some other shape is a row of data.
    let is_data = !all.iter().any(|(name, _)| TEXT_KEYS.contains(&name.as_str()));
    let data = fields.iter().filter(|(name, _)| is_data && !name.eq_ignore_ascii_case("title"));
    let shown = |value: &Value| match strings(value) {
        _ if value.is_object() => value.to_string(),
        strings => strings.join(", "),
    };
    Entry {
        key: ID_KEYS.iter().flat_map(|key| values(key)).find(|id| !id.is_empty()).map(str::to_owned),
        raw,
        title: values("title").first().copied().unwrap_or_default().to_owned(),
        text: texts.into_iter().find(|text| !text.trim().is_empty()).unwrap_or_default(),
        url: values("url").first().map(|&url| url.to_owned()),
        details: data.map(|(name, value)| (name.clone(), shown(value))).collect(),
        metadata: metadata::from_keys(values),
        attachments: Vec::new(),
    }
}

/// A scalar, or those of a list. An object such as an author stands for its name.
fn strings(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::String(text) => vec![text.clone()],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(fields) => fields.get("name").map_or_else(|| vec![value.to_string()], strings),
        Value::Bool(_) | Value::Number(_) => vec![value.to_string()],
    }
}
