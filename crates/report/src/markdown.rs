//! The report as Markdown.

use researchx_core::Run;
use researchx_core::text::{one_line, shortened};

use crate::escape;
use crate::model::{Block, Count, Inline, Reference, Report, Stage, Table};

const BOX_WIDTH: usize = 38;
const LONGEST_COUNT_LABEL: usize = 44;

pub fn markdown(run: &Run) -> String {
    let report = Report::of(run);
    let mut parts = vec![heading(0, &report.title)];
    parts.extend(report.lead.iter().map(block));
    for section in &report.sections {
        parts.push(heading(section.level, &section.heading));
        parts.extend(section.blocks.iter().map(block));
    }
    parts.join("\n")
}

fn heading(level: u8, text: &str) -> String {
    format!("#{} {}\n", "#".repeat(level.into()), escape::text(text))
}

fn block(block: &Block) -> String {
    match block {
        Block::Paragraph(text) => format!("{}\n", line(text)),
        Block::Aside(text) => format!("*{}*\n", line(text)),
        Block::Quote(text) => format!("> {}\n", line(text)),
        Block::List(items) => items.iter().map(|item| format!("- {}\n", line(item))).collect(),
        Block::Table(cells) | Block::Timeline(cells) => table(cells),
        Block::Flow(stages) => flow(stages),
        Block::References(references) => references.iter().map(reference).collect(),
    }
}

fn line(line: &[Inline]) -> String {
    line.iter().map(inline).collect()
}

fn inline(inline: &Inline) -> String {
    match inline {
        Inline::Own(words) | Inline::Ruling { words, .. } => words.clone(),
        Inline::Text(text) | Inline::Claim { text, is_quoted: false, .. } => escape::text(text),
        Inline::Claim { text, .. } => format!("“{}”", escape::text(text)),
        Inline::Strong(inner) => format!("**{}**", line(inner)),
        Inline::Emphasis(inner) => format!("*{}*", line(inner)),
        Inline::Code(text) => escape::code(text),
        Inline::Link { label, url } => escape::link(label, url),
        Inline::Marker(marker) => marker.label.clone(),
        Inline::Mark { verdict, remarks } => {
            let remarks = remarks.iter().map(|remark| escape::text(remark));
            let marks: Vec<_> = verdict.map(|verdict| verdict.to_string()).into_iter().chain(remarks).collect();
            format!("*({})*", marks.join("; "))
        }
        Inline::Alarm(words) => format!("**{words}**"),
    }
}

fn table(Table { columns, rows }: &Table) -> String {
    let row = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let header = row(columns.iter().map(|column| escape::text(column)).collect());
    let body: String = rows.iter().map(|cells| row(cells.iter().map(|cell| line(cell)).collect())).collect();
    format!("{header}|{}\n{body}", "---|".repeat(columns.len()))
}

fn reference(Reference { number, entry, standing, .. }: &Reference) -> String {
    format!("{number}. {} {}", line(entry), line(standing)).trim_end().to_owned() + "\n"
}

/// Boxes drawn in text, so that the diagram shows wherever the report does.
fn flow(stages: &[Stage]) -> String {
    let count = |Count { label, count, is_part }: &Count| {
        let label = shortened(&one_line(label).replace('`', "'"), LONGEST_COUNT_LABEL);
        format!("{}{label} (n = {count})", if *is_part { "  " } else { "" })
    };
    let draw = |Stage { reached, dropped, .. }: &Stage| {
        let (edge, width) = ("─".repeat(BOX_WIDTH), BOX_WIDTH - 1);
        let line = |place: usize| {
            let arrow = if place == 0 && !dropped.is_empty() { "├─▶ " } else { "│   " };
            let [inside, beside] = [reached, dropped].map(|counts| counts.get(place).map(count).unwrap_or_default());
            format!("│ {inside:width$}{arrow}{beside}").trim_end().to_owned() + "\n"
        };
        format!("┌{edge}┐\n{}└{edge}┘\n", (0..reached.len().max(dropped.len())).map(line).collect::<String>())
    };
    let down = format!("{:>1$}\n", "▼", BOX_WIDTH / 2);
    format!("```text\n{}```\n", stages.iter().map(draw).collect::<Vec<_>>().join(&down))
}
