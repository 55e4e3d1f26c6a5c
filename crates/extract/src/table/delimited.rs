//! CSV and its kin, with the separator found from the text.
//!
//! The `csv` crate would let a quotation mark that is never closed swallow the rest of a file without a word, and
//! does not see one that follows a space, so the splitting is done here.

use std::borrow::Cow;

use researchx_core::{Error, Result};

use super::{Allowance, Row, Sheet, Workbook};

/// In order of preference: a comma is the likeliest to be part of a value.
const SEPARATORS: [char; 4] = ['\t', ';', ',', '|'];
const SAMPLE_ROWS: usize = 60;
const SAMPLE_BYTES: usize = 256 << 10;

pub(crate) fn read(text: &str) -> Result<Workbook> {
    let text = unfenced(text);
    let stated = text.split_once('\n').and_then(|(line, rest)| {
        let separator = line.trim_matches('"').strip_prefix("sep=")?.chars().next()?;
        Some((separator, rest))
    });
    let (separator, rest) = stated.unwrap_or_else(|| (separator(text), text));
    let mut fields = Fields { rest, separator };
    let (mut rows, mut allowance, mut number) = (Vec::new(), Allowance::default(), 0);
    while !fields.rest.is_empty() {
        number += 1;
        let mut cells = Vec::new();
        for column in 0.. {
            let (field, is_last) = fields.next().ok_or_else(|| {
                Error::invalid(
                    format!("row {number} opens a quotation mark that is never closed, so the file may be truncated"),
                    "Export the table again, or close the quotation mark.",
                )
            })?;
            if !field.trim().is_empty() {
                allowance.spend(&field)?;
                cells.push((column, field.trim().to_owned()));
            }
            if is_last {
                break;
            }
        }
        rows.extend((!cells.is_empty()).then_some(Row { number, cells }));
    }
    // A title over two columns with no header looks just like one column whose values hold commas.
    let widths: Vec<_> = rows.iter().map(|row| row.cells.len()).collect();
    let is_doubtful = separator == ','
        && matches!(widths.as_slice(), [1, rest @ ..] if !rest.is_empty() && rest.iter().all(|&width| width == 2));
    let doubt = "The first row has one cell and the others two, so it was read as a title over two columns. If the file has one \
                 column, put its values in quotation marks.";
    let warnings = is_doubtful.then(|| doubt.to_owned()).into_iter().collect();
    Ok(Workbook { sheets: vec![Sheet { name: String::new(), rows }], warnings, ..Workbook::default() })
}

/// A table that was copied from a chat comes with its code fence.
fn unfenced(text: &str) -> &str {
    let inner = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```")?.split_once('\n'));
    inner.map_or(text, |(_, table)| table)
}

/// The separator that cuts the most rows into the same number of cells. In a single column it is the line end.
fn separator(text: &str) -> char {
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let agreement = |separator: char| {
        let (mut fields, mut widths, mut width) = (Fields { rest: sample, separator }, Vec::new(), 0);
        while !fields.rest.is_empty() && widths.len() < SAMPLE_ROWS {
            let Some((field, is_last)) = fields.next() else { break };
            width += 1;
            if is_last {
                widths.extend(Some(std::mem::take(&mut width)).filter(|&width| width > 1 || !field.trim().is_empty()));
            }
        }
        let all = widths.len();
        widths.retain(|&width| width > 1);
        widths.sort_unstable();
        widths.chunk_by(usize::eq).map(<[_]>::len).max().filter(|_| widths.len() * 3 >= all)
    };
    let scored = SEPARATORS.into_iter().rev().filter_map(|separator| Some((agreement(separator)?, separator)));
    scored.max_by_key(|&(rows, _)| rows).map_or('\n', |(_, separator)| separator)
}

struct Fields<'t> {
    rest: &'t str,
    separator: char,
}

impl<'t> Fields<'t> {
    /// The next field and whether it ends its row, or none if it opens a quotation that never ends.
    fn next(&mut self) -> Option<(Cow<'t, str>, bool)> {
        let ends = [self.separator, '\n'];
        let mut quoted = None;
        if let Some(inside) = self.rest.trim_start_matches(' ').strip_prefix('"') {
            match closing_quote(inside) {
                Some(end) => {
                    let after = inside[end + 1..].trim_start_matches(' ');
                    // In `"Quoted" words` the marks are part of the value.
                    if after.is_empty() || after.starts_with(ends) {
                        quoted = Some((inside[..end].replace("\"\"", "\"").into(), after));
                    }
                }
                // Tab-separated files are often written with no quoting at all.
                None if self.separator == '\t' => {}
                None => return None,
            }
        }
        let (field, after) = quoted.unwrap_or_else(|| {
            let (field, after) = self.rest.split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
            (field.into(), after)
        });
        let mut after = after.chars();
        let is_last = after.next().is_none_or(|end| end == '\n');
        self.rest = after.as_str();
        Some((field, is_last))
    }
}

fn closing_quote(inside: &str) -> Option<usize> {
    let mut from = 0;
    loop {
        let at = from + inside[from..].find('"')?;
        if !inside[at + 1..].starts_with('"') {
            return Some(at);
        }
        from = at + 2;
    }
}
