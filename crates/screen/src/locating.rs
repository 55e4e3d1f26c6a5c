//! Finding a trial's number in its report, and telling whose arm it is.
//!
//! ```text
//!        | Drug (n = 78) | Placebo (n = 79)
//! Deaths | 7 (9.0)       | 17 (21.5)
//! ```
//!
//! The 17 is the placebo arm's, because its column has words of that arm's name which the other's lacks, and no column
//! has more of them. In a sentence that gives both arms, the numbers must come in the order of the arms.

use std::ops::Range;

use crate::Field;
use researchx_core::text::shortened;
use researchx_core::{Block, BlockKind, Document, TableBlocks};
use researchx_text::{Analyser, Marks, fold, is_function_word, sentences};

const NUMBER_WORDS: [&str; 21] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
    "twenty",
];
const NOTHING: [&str; 3] = ["no", "none", "neither"];

#[derive(Debug, Clone)]
pub struct Sought<'a> {
    pub value: f64,
    pub field: Field,
    /// The other arm's number for the same thing, if that is known.
    pub counterpart: Option<f64>,
    pub outcome: &'a str,
    /// What this arm is called, and then the other, by the review and by the report.
    pub arms: [String; 2],
}

/// Whose the number is, by the words around it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    OtherArm,
    Unknown,
    OwnArm,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Located {
    /// The row or sentence, and then a row's header.
    pub quotes: Vec<Range<usize>>,
    pub side: Side,
    /// Such as "the row “Deaths”, under “Placebo”".
    pub place: String,
    /// The share of the outcome's words that it has around it.
    pub aboutness: f32,
    /// The percentage that is printed after it, with its number of decimals.
    pub percentage: Option<(f64, i32)>,
}

/// The best place of the number in the parts of `document` that `within` overlaps.
pub fn locate(document: &Document, within: &[Range<usize>], sought: &Sought<'_>) -> Option<Located> {
    let [own, other] = sought.arms.each_ref().map(|name| terms(name));
    let telling =
        |these: &[String], those: &[String]| these.iter().filter(|term| !those.contains(term)).cloned().collect();
    let finder = Finder {
        document,
        sought,
        arms: [telling(&own, &other), telling(&other, &own)],
        outcome: terms(sought.outcome),
    };
    let is_wanted = |range: &Range<usize>| within.iter().any(|part| part.start < range.end && range.start < part.end);
    let mut found = Vec::new();
    for table in document.table_blocks().iter().filter(|table| table.readable && is_wanted(&table.range)) {
        // A header holds the sizes of the arms, so it is searched wherever its table is.
        let rows = table.header.into_iter().chain(table.rows.iter().filter(|row| is_wanted(&row.range)));
        found.extend(rows.flat_map(|row| finder.in_row(table, row)));
    }
    for block in document.blocks.iter().filter(|block| block.kind != BlockKind::TableRow && is_wanted(&block.range)) {
        let own = sentences(finder.text(block))
            .into_iter()
            .map(|one| block.range.start + one.start..block.range.start + one.end);
        found.extend(own.filter(is_wanted).flat_map(|sentence| finder.in_sentence(sentence)));
    }
    let merit = |one: &Located| f32::from(one.side as u8) + 3.0 * one.aboutness;
    found.into_iter().rev().max_by(|a, b| merit(a).total_cmp(&merit(b)))
}

struct Finder<'a> {
    document: &'a Document,
    sought: &'a Sought<'a>,
    /// The terms of this arm's names that the other's lack, and the reverse.
    arms: [Vec<String>; 2],
    outcome: Vec<String>,
}

impl Finder<'_> {
    fn text(&self, block: &Block) -> &str {
        &self.document.text[block.range.clone()]
    }

    fn aboutness(&self, text: &str) -> f32 {
        shared(&self.outcome, text) as f32 / self.outcome.len().max(1) as f32
    }

    fn in_row(&self, table: &TableBlocks<'_>, row: &Block) -> Vec<Located> {
        let cells = |block| self.text(block).split('|').map(str::trim).collect::<Vec<_>>();
        let header = table.header.unwrap_or(&table.rows[0]);
        let (names, own) = (cells(header), cells(row));
        let labels: Vec<_> = table.rows.iter().map(|row| cells(row)[0]).collect();
        let caption: Vec<_> = table.caption.iter().map(|block| self.text(block)).collect();
        let located = |(column, cell): (usize, &&str)| {
            let end = *occurrences(cell, self.sought.value, self.sought.field).first()?;
            // Arms are the columns of most tables, and the rows of some.
            let side = match self.side(names[column], &names) {
                Side::Unknown => self.side(own[0], &labels),
                side => side,
            };
            let (label, name) = (shortened(own[0], 80), shortened(names[column], 80));
            let is_header = row.range == header.range;
            Some(Located {
                quotes: if is_header { vec![row.range.clone()] } else { vec![row.range.clone(), header.range.clone()] },
                side,
                place: if is_header {
                    format!("the header “{name}”")
                } else {
                    format!("the row “{label}”, under “{name}”")
                },
                aboutness: self.aboutness(&format!("{label} {name}")).max(self.aboutness(&caption.join(" ")) / 2.0),
                percentage: percentage(&cell[end..]),
            })
        };
        own.iter().enumerate().filter_map(located).collect()
    }

    /// Of the column or row that has `name`, among all their `names`. A third arm may share words with ours, but fewer.
    fn side(&self, name: &str, names: &[&str]) -> Side {
        let [own, other] = self.arms.each_ref().map(|terms| shared(terms, name));
        let best = |terms| names.iter().map(|name| shared(terms, name)).max().unwrap_or_default();
        match own.cmp(&other) {
            std::cmp::Ordering::Greater if own == best(&self.arms[0]) => Side::OwnArm,
            std::cmp::Ordering::Less if other == best(&self.arms[1]) => Side::OtherArm,
            _ => Side::Unknown,
        }
    }

    fn in_sentence(&self, range: Range<usize>) -> Option<Located> {
        let (text, Sought { value, field, counterpart, .. }) = (&self.document.text[range.clone()], self.sought);
        let end = *occurrences(text, *value, *field).first()?;
        // One mention can be both arms' only if it is their size, as in "30 in each group".
        let mentions = counterpart.map(|other| occurrences(text, other, *field)).unwrap_or_default();
        let theirs = mentions.into_iter().find(|&theirs| theirs != end || field.quantity() == "total");
        let words = terms(text);
        let named = |terms: &Vec<String>| {
            Some([
                words.iter().position(|word| terms.contains(word))?,
                words.iter().rposition(|word| terms.contains(word))?,
            ])
        };
        let side = match (named(&self.arms[0]), named(&self.arms[1]), theirs) {
            (Some(_), None, None) => Side::OwnArm,
            (Some(_), Some(_), Some(_)) if *counterpart == Some(*value) => Side::OwnArm,
            // An arm may be named again, so its first mention and its last must tell the same.
            (Some(own), Some(other), Some(theirs)) => match [0, 1].map(|at| (own[at] < other[at]) == (end < theirs)) {
                [true, true] => Side::OwnArm,
                [false, false] => Side::OtherArm,
                _ => Side::Unknown,
            },
            _ => Side::Unknown,
        };
        let (aboutness, percentage) = (self.aboutness(text), percentage(&text[end..]));
        Some(Located { quotes: vec![range], side, place: "the quoted sentence".into(), aboutness, percentage })
    }
}

/// The stems of the words and numbers that can tell one name from another.
fn terms(text: &str) -> Vec<String> {
    let folded = fold(text, Marks::Accents);
    let words = folded.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    // A single letter may be all that names an arm, as in "Group A".
    let telling = words.filter(|word| word.len() == 1 || !is_function_word(word));
    telling.map(|word| Analyser::ENGLISH.stem(word).into_owned()).collect()
}

fn shared(wanted: &[String], text: &str) -> usize {
    let mut own = terms(text);
    own.sort_unstable();
    own.dedup();
    own.iter().filter(|term| wanted.contains(term)).count()
}

/// Where each mention of `value` ends in `text`. A count is never a percentage, and in "5 ± 2" or "5 (2)" the mean comes first.
fn occurrences(text: &str, value: f64, field: Field) -> Vec<usize> {
    let is_part = |c: char| c.is_alphanumeric() || ".,·".contains(c);
    let mut found = Vec::new();
    for piece in text.split(|c| !is_part(c)).map(|piece| piece.trim_end_matches(['.', ',']).trim_start_matches(',')) {
        let start = piece.as_ptr() as usize - text.as_ptr() as usize;
        let digits = piece.trim_end_matches(char::is_alphabetic);
        let (before, end) = (&text[..start], start + if digits.is_empty() { piece.len() } else { digits.len() });
        let is_negative =
            before.strip_suffix(['-', '−', '–']).is_some_and(|rest| !rest.ends_with(char::is_alphanumeric));
        let word = piece.to_lowercase();
        let spelt = NUMBER_WORDS.iter().position(|one| *one == word).or(NOTHING.contains(&&*word).then_some(0));
        // A comma parts thousands in some journals, and decimals in others.
        let readings =
            [digits.replace(',', ""), digits.replace(',', ".")].map(|digits| digits.replace('·', ".").parse().ok());
        let mut values = readings.into_iter().flatten().chain(spelt.map(|count| count as f64));
        let (lead, after) = (before.trim_end(), text[end..].trim_start());
        let is_bracketed = after.starts_with(')')
            && lead.strip_suffix('(').is_some_and(|rest| rest.trim_end().ends_with(char::is_numeric));
        let fits = match field.quantity() {
            "mean" => !lead.ends_with('±') && !is_bracketed,
            "sd" => !after.starts_with('±') && (lead.ends_with('±') || percentage(after).is_none()),
            _ => !after.starts_with('%') || value == 0.0,
        };
        if fits && values.any(|own: f64| (if is_negative { -own } else { own }) == value) {
            found.push(end);
        }
    }
    found
}

/// The 21.5 of " (21.5)" or "/79 (21.5%)".
fn percentage(after: &str) -> Option<(f64, i32)> {
    let rest = after.trim_start_matches(|c: char| c.is_ascii_digit() || c == '/' || c.is_whitespace());
    let written = rest.strip_prefix('(')?.split_once(')')?.0.trim_end_matches(['%', ' ']).trim();
    Some((written.parse().ok()?, written.split_once('.').map_or(0, |(_, decimals)| decimals.len() as i32)))
}
