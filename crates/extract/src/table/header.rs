//! Finds the tables in a sheet and the names of their columns, among the titles, notes and units that people add.

use std::collections::{BTreeMap, HashSet};

use researchx_core::text::{one_line, shortened};

use super::Row;

/// How far down a header is sought, and how many rows below it show how wide its table is.
pub(crate) const MAX_NOTES: usize = 40;
const SAMPLE_ROWS: usize = 12;
const MAX_NAME_CHARS: usize = 200;

#[derive(Debug)]
pub(crate) struct Table<'r> {
    /// The rows above the header.
    pub(crate) notes: &'r [Row],
    /// Empty when there is no header.
    pub(crate) names: BTreeMap<u32, String>,
    pub(crate) rows: &'r [Row],
}

impl Table<'_> {
    /// The cells of `row`, each after the name of its column, which may be empty.
    pub(crate) fn named<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = (&'a str, &'a str)> {
        row.cells.iter().map(|(column, value)| (self.names.get(column).map_or("", String::as_str), value.as_str()))
    }
}

/// The tables that lie one below another in `rows`. Every row that is not a header is in one of them.
pub(crate) fn tables(mut rows: &[Row]) -> Vec<Table<'_>> {
    let mut tables = Vec::new();
    while !rows.is_empty() {
        let table = head(rows, tables.is_empty());
        let body = table.rows;
        let end = (1..body.len()).find(|&index| starts_anew(&body[index - 1], &body[index..])).unwrap_or(body.len());
        tables.push(Table { rows: &body[..end], ..table });
        rows = &body[end..];
    }
    tables
}

/// The table with which `rows` open, as if it ran to their end.
fn head(rows: &[Row], is_first: bool) -> Table<'_> {
    let is_list = is_first && rows.iter().all(|row| row.cells.len() == 1);
    let spans_table = |&index: &usize| {
        let (row, below) = (&rows[index], &rows[index + 1..rows.len().min(index + SAMPLE_ROWS)]);
        // The column of row labels often has no name.
        let width = row.cells.len() + usize::from(below.first().is_some_and(|next| next.first() < row.first()));
        let is_detail = row.cells.len() == 2 && row.cells[0].1.ends_with(':');
        // One far wider row may be a broken one.
        let wider = below.iter().filter(|other| width * 3 <= other.cells.len() * 2).count();
        is_list || (width > 1 && !is_detail && wider <= 1)
    };
    let Some(top) = (0..rows.len().min(MAX_NOTES)).find(spans_table) else {
        let (notes, rows) = rows.split_at(rows.iter().take_while(|row| row.cells.len() == 1).count());
        return Table { notes, names: BTreeMap::new(), rows };
    };
    let header = &rows[top];
    let (start, end, names) = match (top.checked_sub(1).map(|above| &rows[above]), &rows[top + 1..]) {
        (_, [next, data, ..]) if is_second_header(header, next, data) => (top, top + 2, names(Some(header), next)),
        (_, [next, ..]) if !is_header(header, next) => (top, top, BTreeMap::new()),
        (_, []) => (top, top, BTreeMap::new()),
        (Some(above), _) if is_grouping(above, header) => (top - 1, top + 1, names(Some(above), header)),
        _ => (top, top + 1, names(None, header)),
    };
    Table { notes: &rows[..start], names, rows: &rows[end..] }
}

/// A name in `groups` stands over its own column and those up to the next name.
fn names(groups: Option<&Row>, own: &Row) -> BTreeMap<u32, String> {
    let clean = |name: &String| shortened(&one_line(name), MAX_NAME_CHARS);
    let groups: BTreeMap<_, _> =
        groups.iter().flat_map(|row| &row.cells).map(|(at, name)| (*at, clean(name))).collect();
    let mut names = groups.clone();
    for (column, name) in own.cells.iter().map(|(column, name)| (*column, clean(name))) {
        let group = groups.range(..=column).next_back().map(|(_, group)| group).filter(|&group| *group != name);
        names.insert(column, group.map_or_else(|| name.clone(), |group| format!("{group} {name}")));
    }
    names
}

/// Years and dates can name columns, though not of other years and dates.
fn is_header(row: &Row, next: &Row) -> bool {
    row.cells.iter().all(|(column, text)| match Kind::of(text) {
        Kind::Text => true,
        Kind::Number => false,
        period => next.kind(*column) != Some(period),
    })
}

/// Whether `row` holds the units of the columns in `header`, or the names under its groups.
fn is_second_header(header: &Row, row: &Row, data: &Row) -> bool {
    let is_bracketed = |(_, text): &(u32, String)| text.starts_with(['(', '[']) && text.ends_with([')', ']']);
    let fills_holes = row.cells.iter().any(|&(column, _)| column > header.first() && header.kind(column).is_none());
    let is_set_apart =
        header.repeats() || fills_holes || row.first() > header.first() || row.cells.iter().all(is_bracketed);
    is_set_apart && row.follows(header) && is_header(header, data) && heads_figures(row, data)
}

/// Whether the sparse row `above` a header names groups of its columns.
fn is_grouping(above: &Row, header: &Row) -> bool {
    above.cells.len() > 1 && header.follows(above) && (header.repeats() || above.first() != header.first())
}

fn heads_figures(row: &Row, data: &Row) -> bool {
    is_header(row, data) && row.cells.iter().any(|&(column, _)| data.has_figure(column))
}

/// Whether `rows`, which come after `last`, are closing notes or another table.
fn starts_anew(last: &Row, rows: &[Row]) -> bool {
    if rows[0].follows(last) || last.cells.len() == 1 {
        return false;
    }
    let lone = rows.iter().take(SAMPLE_ROWS).take_while(|row| row.cells.len() == 1).count();
    match &rows[lone..] {
        [] => true,
        [header, data, ..] => header.cells.len() > 1 && heads_figures(header, data) && heads_figures(header, last),
        [_] => false,
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Text,
    Number,
    Year,
    Date,
}

impl Kind {
    fn of(text: &str) -> Self {
        let bare = text.trim_matches(|c: char| c.is_whitespace() || "+-−$€£¥%".contains(c));
        let is_figure = bare.starts_with(|c: char| c.is_ascii_digit())
            && bare.chars().all(|c| c.is_ascii_digit() || c.is_whitespace() || ".,:/-+eET".contains(c));
        match text.parse::<u16>() {
            _ if !is_figure => Self::Text,
            Ok(1800..=2200) => Self::Year,
            _ if bare.contains(['-', '/']) || bare.matches('.').count() == 2 => Self::Date,
            _ => Self::Number,
        }
    }
}

impl Row {
    fn first(&self) -> u32 {
        self.cells[0].0
    }

    fn kind(&self, column: u32) -> Option<Kind> {
        let index = self.cells.binary_search_by_key(&column, |cell| cell.0).ok()?;
        Some(Kind::of(&self.cells[index].1))
    }

    fn has_figure(&self, column: u32) -> bool {
        self.kind(column).is_some_and(|kind| kind != Kind::Text)
    }

    /// Whether no empty row lies between.
    fn follows(&self, above: &Row) -> bool {
        self.number == above.number + 1
    }

    fn repeats(&self) -> bool {
        self.cells.iter().map(|(_, text)| text).collect::<HashSet<_>>().len() < self.cells.len()
    }
}
