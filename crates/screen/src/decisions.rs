//! A file of decisions, and which record each of its lines means.

use std::collections::HashMap;

use researchx_core::text::{one_line, shortened};
use researchx_core::{Error, Result};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use crate::record::plain;
use crate::{Record, duplicates};

const OTHER_RECORDS: &str = "Check that the decisions were made on these records.";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Decision {
    /// The id of the record, as the file gives it.
    pub id: String,
    /// Where it is given, it shows whether the id still means the same record.
    pub title: Option<String>,
    pub included: bool,
    pub reason: String,
    /// From 1.
    pub line: usize,
}

impl Decision {
    /// As a line of a file, which names the record by its content too.
    pub fn written(id: &str, title: &str, included: bool, reason: &str) -> String {
        let mut line = json!({ "id": id, "included": included, "title": title });
        if !reason.is_empty() {
            line["reason"] = reason.into();
        }
        format!("{line}\n")
    }
}

/// Lines of `{id, included}`, with `title` and `reason` if they like.
pub fn read_decisions(bytes: &[u8]) -> Result<Vec<Decision>> {
    let decision = |(line, text): (usize, &str)| {
        let malformed = |problem: &str| {
            let hint = r#"Write one decision on each line, as in {"id": "a7", "included": true}."#;
            Error::invalid(format!("line {line} {problem}"), hint)
        };
        let fields: Value =
            serde_json::from_str(text).map_err(|cause| malformed("is not valid JSON").caused_by(cause))?;
        let id = match &fields["id"] {
            Value::String(id) => id.clone(),
            Value::Number(id) => id.to_string(),
            _ => return Err(malformed("has no `id`")),
        };
        let stated = &fields["included"];
        let included = stated.as_bool().or(stated.as_u64().filter(|&flag| flag <= 1).map(|flag| flag == 1));
        let included = included.ok_or_else(|| malformed("has no `included` that is true or false"))?;
        let reason = shortened(&one_line(fields["reason"].as_str().unwrap_or_default()), 300);
        Ok(Decision { id, title: fields["title"].as_str().map(String::from), included, reason, line })
    };
    let text = researchx_extract::decode_text(bytes)?;
    let lines = text.lines().map(|line| line.trim_start_matches('\u{feff}').trim());
    (1..).zip(lines).filter(|(_, line)| !line.is_empty()).map(decision).collect()
}

/// A decision that named a record by its place, with the record that is there now.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Converted {
    /// In the file of decisions, from 1.
    pub line: usize,
    pub place: String,
    pub id: String,
    pub title: String,
}

/// Finds the record that a decision means.
#[derive(Debug)]
pub struct Names<'r> {
    records: &'r [Record],
    ids: HashMap<&'r str, usize>,
    titles: HashMap<String, Vec<usize>>,
    /// The records that had each id of their own before they were told apart, in order.
    sharers: HashMap<&'r str, Vec<usize>>,
    pub converted: Vec<Converted>,
}

impl<'r> Names<'r> {
    pub fn of(records: &'r [Record]) -> Self {
        let (mut ids, mut titles, mut sharers) = (HashMap::new(), HashMap::new(), HashMap::<_, Vec<_>>::new());
        for (place, Record { id, title, .. }) in records.iter().enumerate() {
            ids.insert(id.as_str(), place);
            titles.entry(plain(title)).or_insert_with(Vec::new).push(place);
            id.split_once('~').into_iter().for_each(|(own, _)| sharers.entry(own).or_default().push(place));
        }
        Self { records, ids, titles, sharers, converted: Vec::new() }
    }

    /// The index of the record. A bare number that is no record's id is a place, from 1, and so is the 2 of `a7~2`.
    pub fn find(&mut self, Decision { id, title, line, .. }: &Decision) -> Result<usize> {
        let (named, title) =
            (self.ids.get(id.as_str()).copied(), title.as_deref().map(plain).filter(|it| !it.is_empty()));
        let unknown = |what: String| {
            let place = if *line > 0 { format!("line {line} decides") } else { "a decision is on".into() };
            Error::invalid(format!("{place} {:?}, which is the {what} of no record", shortened(id, 80)), OTHER_RECORDS)
        };
        if let Some(title) = title {
            let same = named.filter(|&place| plain(&self.records[place].title) == title);
            let namesakes = self.titles.get(&title).ok_or_else(|| unknown("id and title".into()))?;
            let records = || namesakes.iter().map(|&place| self.records[place].clone()).collect::<Vec<_>>();
            if same.is_none() && duplicates(&records())[1..].contains(&None) {
                let ids: Vec<_> = records().into_iter().take(5).map(|record| record.id).collect();
                let message = format!("line {line} has the id of no record, and the title of several works");
                return Err(Error::invalid(message, format!("Give it the id of one of them: {}.", ids.join(", "))));
            }
            return Ok(same.unwrap_or(namesakes[0]));
        }
        if let Some(place) = named {
            return Ok(place);
        }
        let (own, rank) = id.split_once('~').unwrap_or((id, "1"));
        let shared = || self.sharers.get(own)?.get(rank.parse::<usize>().ok()?.checked_sub(1)?).copied();
        // A record that has an id of its own was never known by its place.
        let is_unnamed = |place: &usize| self.records.get(*place).is_some_and(|record| is_made_up(&record.id));
        let placed = || own.parse::<usize>().ok()?.checked_sub(1).filter(is_unnamed);
        let place = shared().or_else(placed).ok_or_else(|| unknown("id".into()))?;
        let Record { id: new, title, .. } = self.records[place].clone();
        self.converted.push(Converted { line: *line, place: id.clone(), id: new, title });
        Ok(place)
    }
}

fn is_made_up(id: &str) -> bool {
    let stem = id.split('~').next().unwrap_or_default();
    stem.len() == 11 && stem.strip_prefix('c').is_some_and(|hash| hash.bytes().all(|byte| byte.is_ascii_hexdigit()))
}
