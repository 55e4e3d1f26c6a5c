//! The results of trials with two arms, from a table with a row for each.

use std::collections::HashMap;

use researchx_core::text::shortened;
use researchx_core::{BlockKind, Document, Error, Result};

use crate::Measure;

const MAX_STUDIES: usize = 10_000;
const ARMS: [&str; 2] = ["treated", "control"];

#[derive(Debug, Clone, PartialEq)]
pub struct Study {
    pub(crate) name: String,
    pub(crate) outcome: Outcome,
}

/// The treated arm, and then the control.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Outcome {
    Binary([Counts; 2]),
    Continuous([Sample; 2]),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Counts {
    pub(crate) events: f64,
    pub(crate) total: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Sample {
    pub(crate) mean: f64,
    pub(crate) sd: f64,
    pub(crate) total: f64,
}

impl Study {
    /// A study from its numbers, each under the name of its column.
    pub(crate) fn of(name: &str, numbers: &[(&str, String)], measure: Measure) -> Result<Self> {
        let cells = numbers.iter().map(|(column, value)| ((*column).to_owned(), value.as_str()));
        Row(cells.chain([("study".into(), name)]).collect()).study(1, measure)
    }

    /// The studies of a spreadsheet, with the columns that `measure` needs.
    pub fn read(table: &Document, measure: Measure) -> Result<Vec<Self>> {
        let lines = table.blocks.iter().filter(|block| block.kind == BlockKind::TableRow);
        let rows: Vec<_> = lines.map(|block| Row::new(&table.text[block.range.clone()])).collect();
        let parts: &[&str] = if measure.is_binary() { &["events", "total"] } else { &["mean", "sd", "total"] };
        let needed: Vec<_> =
            ARMS.iter().flat_map(|arm| parts.iter().map(move |part| format!("{part}_{arm}"))).collect();
        if let Some(absent) = needed.iter().find(|name| rows.iter().all(|row| !row.0.contains_key(*name))) {
            let hint = format!("For `{measure}`, give a table with the columns study, {}.", needed.join(", "));
            return Err(Error::invalid(format!("the table has no column `{absent}`"), hint));
        }
        if rows.len() > MAX_STUDIES {
            let message = format!("the table has {} rows, over the limit of {MAX_STUDIES}", rows.len());
            return Err(Error::limit(message, "Give one row for each study."));
        }
        // Notes above the table have none of its columns.
        let is_study = |row: &&Row| row.0.contains_key("study") || needed.iter().any(|name| row.0.contains_key(name));
        rows.iter().filter(is_study).zip(1..).map(|(row, number)| row.study(number, measure)).collect()
    }
}

/// Each value by the name of its column, in lower case and with `_` between its words.
struct Row<'a>(HashMap<String, &'a str>);

impl<'a> Row<'a> {
    fn new(line: &'a str) -> Self {
        let named = |(name, value): (&str, &'a str)| {
            let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
            (words.collect::<Vec<_>>().join("_").to_lowercase(), value)
        };
        Self(line.split(" | ").filter_map(|cell| cell.split_once(": ")).map(named).collect())
    }

    fn study(&self, number: usize, measure: Measure) -> Result<Study> {
        let name = self.0.get("study").map_or_else(|| format!("Study {number}"), |name| shortened(name, 200));
        let [treated, control] = ARMS;
        let outcome = || match measure.is_binary() {
            true => Ok(Outcome::Binary([self.counts(treated)?, self.counts(control)?])),
            false => Ok(Outcome::Continuous([self.sample(treated)?, self.sample(control)?])),
        };
        let wrong = |problem: String| Error::invalid(format!("{name}: {problem}"), "Correct that row, or take it out.");
        Ok(Study { outcome: outcome().map_err(wrong)?, name })
    }

    fn counts(&self, arm: &str) -> Result<Counts, String> {
        let (events, total) = (self.count(&format!("events_{arm}"), 0)?, self.count(&format!("total_{arm}"), 1)?);
        if events > total {
            return Err(format!("the {arm} arm has {events} events among {total} people"));
        }
        Ok(Counts { events, total })
    }

    fn sample(&self, arm: &str) -> Result<Sample, String> {
        let (mean, sd) = (self.number(&format!("mean_{arm}"))?, self.number(&format!("sd_{arm}"))?);
        if sd <= 0.0 {
            return Err(format!("`sd_{arm}` is {sd}, and must be above 0"));
        }
        Ok(Sample { mean, sd, total: self.count(&format!("total_{arm}"), 2)? })
    }

    fn value(&self, column: &str) -> Result<&str, String> {
        self.0.get(column).copied().ok_or_else(|| format!("`{column}` is empty"))
    }

    /// A whole number, so a mark before three digits can only part thousands.
    fn count(&self, column: &str, least: u32) -> Result<f64, String> {
        let written = self.value(column)?;
        let groups: Vec<_> = written.split(|c: char| ",.'’".contains(c) || c.is_whitespace()).collect();
        let digits = match groups[..] {
            [whole, "0" | "00"] => whole.to_owned(),
            [first, ..]
                if groups[1..].iter().all(|group| group.len() == 3)
                    && (groups.len() == 1 || !first.starts_with('0')) =>
            {
                groups.concat()
            }
            _ => String::new(),
        };
        let count = digits.parse::<u32>().ok().filter(|count| *count >= least);
        count.map(f64::from).ok_or_else(|| {
            format!("`{column}` is “{}”, and must be a whole number from {least}", shortened(written, 40))
        })
    }

    fn number(&self, column: &str) -> Result<f64, String> {
        let written = shortened(self.value(column)?, 40);
        let plain = written.replace('−', "-").replace(char::is_whitespace, "");
        let plain = match (plain.rfind(','), plain.rfind('.')) {
            (Some(comma), Some(point)) if comma < point => plain.replace(',', ""),
            (Some(comma), None) if plain.len() == comma + 4 && !plain.trim_start_matches('-').starts_with('0') => {
                return Err(format!("in `{column}`, the comma of “{written}” could mark decimals or thousands"));
            }
            (Some(_), _) => plain.replace('.', "").replace(',', "."),
            (None, _) => plain,
        };
        let number = plain.parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| format!("`{column}` is “{written}”, which is not a number"))
    }
}
