//! Table cells that span rows or columns. Each row is quoted alone, so its values must stay under their own columns.

use ego_tree::NodeRef;
use scraper::Node;

use super::labels;

const MOST_COLUMNS: usize = 64;
/// Longer text is not repeated in the rows that its cell spans, which keep an empty cell for it.
const LONGEST_REPEAT: usize = 80;

/// Where a walk stands in one table.
#[derive(Debug, Default)]
pub(super) struct Spans {
    row: usize,
    column: usize,
    /// For each column, the last row that a cell from above covers, and that cell's text.
    above: Vec<(usize, String)>,
    /// The columns that the last cell covered beyond its first.
    padding: usize,
}

impl Spans {
    pub(super) fn start_row(&mut self) {
        (self.row, self.column, self.padding) = (self.row + 1, 0, 0);
    }

    /// Places `cell`, and gives the texts of the cells that belong before it and are not in the markup.
    pub(super) fn place(&mut self, cell: NodeRef<'_, Node>) -> Vec<String> {
        let mut before = vec![String::new(); std::mem::take(&mut self.padding)];
        while let Some((_, text)) = self.above.get(self.column).filter(|(last, _)| *last >= self.row) {
            before.push(text.clone());
            self.column += 1;
        }
        let span = |name| {
            let written = cell.value().as_element().and_then(|element| labels::attribute(element, name));
            written.and_then(|number| number.trim().parse::<u16>().ok()).map_or(1, |number| number.max(1).into())
        };
        let (rows, columns): (usize, usize) = (span("rowspan"), span("colspan").min(MOST_COLUMNS));
        if rows > 1 && self.column + columns <= MOST_COLUMNS {
            let texts = cell.descendants().take(LONGEST_REPEAT).filter_map(|node| node.value().as_text());
            let text: String = texts.map(|text| &**text).collect();
            let text = Some(text.trim().to_owned()).filter(|text| text.len() <= LONGEST_REPEAT).unwrap_or_default();
            self.above.resize(self.above.len().max(self.column + columns), Default::default());
            self.above[self.column..self.column + columns].fill((self.row + rows - 1, String::new()));
            self.above[self.column].1 = text;
        }
        (self.column, self.padding) = (self.column + columns, columns - 1);
        before
    }
}
