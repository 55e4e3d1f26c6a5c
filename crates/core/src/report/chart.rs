//! A bar chart of one column of a table. Its values are read from checked cells, so no model supplies a number.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Cell, Claim, Table};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Chart {
    /// The header of the column.
    pub title: String,
    pub bars: Vec<Bar>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Bar {
    /// The label of the table's row.
    pub label: String,
    /// Never negative.
    pub value: f64,
    /// The id of the claim that states the value. It is shown beside the bar.
    pub claim: String,
}

impl Chart {
    /// The chart of a column, unless it could mislead.
    ///
    /// Rows that have nothing in the column are left out. At least two must remain, each with one claim that holds one
    /// figure, and the words around the figures must be the same: "$5 a month" is not drawn beside "$50 a year".
    pub fn of_column(table: &Table, column: usize, claims: &[Claim]) -> Option<Self> {
        let (mut bars, mut units) = (Vec::new(), Vec::new());
        for row in &table.rows {
            let id = match row.get(column)?.claims() {
                [] => continue,
                [id] => id,
                _ => return None,
            };
            let Cell::Label { text: label } = row.first()? else { return None };
            let (value, unit) = figure(&claims.iter().find(|claim| claim.id == *id)?.text)?;
            bars.push(Bar { label: label.clone(), value, claim: id.clone() });
            units.push(unit);
        }
        let is_comparable = bars.len() > 1 && units.iter().all(|unit| *unit == units[0]);
        is_comparable.then_some(Self { title: table.columns.get(column)?.clone(), bars })
    }
}

/// The one figure of `text`, and the words before and after it.
fn figure(text: &str) -> Option<(f64, [&str; 2])> {
    let start = text.find(|c: char| c.is_ascii_digit())?;
    let end = text.rfind(|c: char| c.is_ascii_digit())? + 1;
    let (before, after) = (text[..start].trim(), text[end..].trim().trim_end_matches('.'));
    if before.contains(['-', '−']) || before.ends_with(['.', ',']) {
        return None;
    }
    Some((number(&text[start..end])?, [before, after]))
}

/// Reads "1,200.5", "0.125" and "1,5". It refuses "1.200", which is over a thousand in much of Europe.
fn number(written: &str) -> Option<f64> {
    if !written.chars().all(|c| c.is_ascii_digit() || c == '.' || c == ',') {
        return None;
    }
    let is_grouped = |digits: &str, separator: char| {
        let groups: Vec<_> = digits.split(separator).collect();
        matches!(&groups[..], [first, rest @ ..] if !rest.is_empty()
            && first.len() <= 3 && !first.starts_with('0') && rest.iter().all(|group| group.len() == 3))
    };
    let plain = match written.split_once('.') {
        Some((whole, _)) if is_grouped(whole, ',') => written.replace(',', ""),
        Some(_) if is_grouped(written, '.') => return None,
        None if is_grouped(written, ',') => written.replace(',', ""),
        _ => written.replace(',', "."),
    };
    plain.parse().ok().filter(|value: &f64| value.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Verdict;

    /// The values charted for a column with these cells. An empty text stands for a cell that was not found.
    fn values(cells: &[&str]) -> Option<Vec<f64>> {
        let claim = |text: &&str| Claim {
            id: (*text).into(),
            text: (*text).into(),
            verdict: Verdict::Supported,
            confidence: 1.0,
            reason: String::new(),
            citations: Vec::new(),
            verbatim: false,
            premises: Vec::new(),
            remarks: Vec::new(),
            sums: Vec::new(),
            edit: None,
        };
        let row = |text: &&str| {
            let cell = if text.is_empty() { Cell::NotFound } else { Cell::Claims { claims: vec![(*text).into()] } };
            vec![Cell::Label { text: "Plan".into() }, cell]
        };
        let table = Table { columns: vec!["Plan".into(), "Price".into()], rows: cells.iter().map(row).collect() };
        let chart = Chart::of_column(&table, 1, &cells.iter().map(claim).collect::<Vec<_>>())?;
        Some(chart.bars.iter().map(|bar| bar.value).collect())
    }

    #[test]
    fn figures_in_one_unit_are_charted() {
        assert_eq!(values(&["$1,200.5 a month", "", "$8 a month."]), Some(vec![1200.5, 8.0]));
        assert_eq!(values(&["0.125 s", "1,5 s", "12,000 s"]), Some(vec![0.125, 1.5, 12000.0]));
    }

    #[test]
    fn what_could_mislead_is_not_charted() {
        for other in ["5 MB", "up to 5 GB", "5 to 9 GB", "1.200 GB", "1.2.3 GB", "none", ""] {
            assert_eq!(values(&["40 GB", other]), None, "{other}");
        }
        assert_eq!(values(&["-$5", "-$9"]), None);
    }
}
