//! Plain text: lines that were wrapped by hand become paragraphs again, and lists, headings and code are told apart.

use researchx_core::BlockKind;

use crate::flow::{Draft, Flow, ends_sentence, weight};

/// Text that is narrower than this was not wrapped: its lines are meant as lines.
const MIN_WRAP_WIDTH: usize = 40;
const MAX_HEADING_WIDTH: usize = 80;

pub(crate) const LINE_ENDS: [char; 5] = ['\n', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];

pub(crate) fn read(text: &str) -> Draft {
    let lines: Vec<_> = text.split(LINE_ENDS).map(str::trim_end).collect();
    let chunks: Vec<_> = lines.split(|line| line.is_empty()).filter(|chunk| !chunk.is_empty()).collect();
    let mut flow = Flow::new();
    for (index, chunk) in chunks.iter().enumerate() {
        match chunk {
            [line] if index + 1 < chunks.len() && is_heading(line) => {
                flow.start(BlockKind::Heading(if index == 0 { 1 } else { 2 }));
                flow.text(line.trim_start_matches(['#', ' ']));
            }
            [_, _, ..] if chunk.iter().all(|line| is_row(line)) => table(&mut flow, chunk),
            _ if is_code(chunk) => {
                flow.start(BlockKind::Code);
                flow.text(&chunk.join("\n"));
            }
            _ => prose(&mut flow, chunk),
        }
    }
    let pieces = flow.finish();
    let title = pieces.first().filter(|piece| piece.is_heading()).map(|piece| piece.text.clone());
    Draft { title: title.unwrap_or_default(), pieces, ..Draft::default() }
}

fn prose(flow: &mut Flow, lines: &[&str]) {
    let width = lines.iter().map(|line| weight(line)).max().unwrap_or_default();
    let mut previous = None;
    for (index, &line) in lines.iter().enumerate() {
        let is_full = previous.is_some_and(|previous| is_full(previous, line, width));
        let carries_on = previous.is_some_and(|previous: &str| {
            is_full
                || dangles(previous)
                || (!ends_sentence(previous) && line.trim_start().starts_with(char::is_lowercase))
        });
        let in_list = flow.kind() == BlockKind::ListItem;
        // A figure that ends a sentence can fall at the start of a line, where it looks like an item's number.
        let is_open = |line: &str| dangles(line) || (is_full && !ends_sentence(line) && !line.ends_with(':'));
        let mid_sentence = !in_list && previous.is_some_and(is_open);
        let mut text = line.trim_start();
        let is_underlined = lines.get(index + 1).is_some_and(|next| is_rule(next)) && previous.is_none();
        if is_rule(line) {
            previous = None;
            continue;
        } else if is_underlined && weight(text) <= MAX_HEADING_WIDTH {
            flow.start(BlockKind::Heading(if flow.index() == 0 { 1 } else { 2 }));
        } else if let Some((number, rest)) = list_item(text).filter(|_| !mid_sentence) {
            flow.start(BlockKind::ListItem);
            number.into_iter().for_each(|number| flow.label(number));
            text = rest;
        } else if !carries_on || (text.starts_with('[') && previous.is_some_and(|p| p.starts_with('['))) {
            flow.start(BlockKind::Paragraph);
        } else if !previous.and_then(|p| p.strip_suffix('-')).is_some_and(|p| p.ends_with(char::is_alphabetic)) {
            flow.text("\n");
        }
        flow.text(text);
        previous = Some(line);
    }
}

/// Whether `line` ended because the first word of `next` would hardly have fitted.
fn is_full(line: &str, next: &str, width: usize) -> bool {
    let word = next.split_whitespace().next().unwrap_or_default();
    let is_wrapped = width >= MIN_WRAP_WIDTH && (width <= 130 || !ends_sentence(line));
    is_wrapped && (weight(line) + weight(word)) * 5 >= width * 4
}

/// Whether a line ends in a word that no English sentence or heading would end in.
fn dangles(line: &str) -> bool {
    let word = line.rsplit(' ').next().unwrap_or_default();
    matches!(word, "a" | "an" | "at" | "by" | "for" | "from" | "in" | "of" | "the" | "to" | "with")
}

/// The number, if any, and the text of a line that opens with a bullet or a number.
pub(crate) fn list_item(line: &str) -> Option<(Option<u16>, &str)> {
    let (marker, rest) = line.split_once([' ', '\t'])?;
    if matches!(marker, "-" | "*" | "+" | "•" | "◦" | "▪" | "■" | "●" | "‣" | "·") {
        return Some((None, rest));
    }
    let number = marker.strip_suffix(['.', ')']).filter(|number| number.len() <= 3)?;
    Some((Some(number.parse().ok()?), rest))
}

fn table(flow: &mut Flow, rows: &[&str]) {
    for row in rows {
        flow.start(BlockKind::TableRow);
        for cell in row.split('\t') {
            flow.text(cell);
            flow.end_cell();
        }
    }
}

fn is_row(line: &str) -> bool {
    line.trim_start().contains('\t') && list_item(line.trim_start()).is_none()
}

fn is_rule(line: &str) -> bool {
    let line = line.trim_start();
    line.len() >= 3 && line.chars().all(|c| matches!(c, '=' | '-' | '~' | '*' | '_' | '^'))
}

fn is_heading(line: &str) -> bool {
    let line = line.trim_start_matches(['#', ' ']);
    weight(line) <= MAX_HEADING_WIDTH
        && line.starts_with(|c: char| c.is_alphanumeric() && !c.is_lowercase())
        && !(ends_sentence(line) || line.ends_with([',', ';', ':']) || line.contains("://") || line.contains('['))
        && list_item(line).is_none()
        && !crate::metadata::DOI.is_match(line)
}

/// Indentation alone does not make code, since quotations and whole manuals are indented too.
fn is_code(lines: &[&str]) -> bool {
    let symbols: usize = lines.iter().map(|line| line.matches(['{', '}', '=', '$', '<', '>', '_', '|']).count()).sum();
    let length: usize = lines.iter().map(|line| line.trim_start().len()).sum();
    lines.iter().all(|line| line.starts_with("    ") || line.starts_with('\t'))
        && (symbols * 40 > length || lines.last().is_some_and(|line| line.ends_with(';')))
}
