//! The report as Markdown.

use researchx_core::Run;
use researchx_core::report::{FlowCount, FlowStage, ListStyle, SectionRole};
use researchx_core::text::{one_line, shortened};
use unicode_width::UnicodeWidthStr;

use crate::escape;
use crate::model::{
    Bar, Block, Figure, FigureRow, Inference, Inline, Line, Reference, Table, WordedReport, inference_label,
};

/// In columns of a terminal, unless a label needs more.
const LEAST_BOX_WIDTH: usize = 38;
const LONGEST_COUNT_LABEL: usize = 44;
/// In characters.
const LONGEST_BAR: f32 = 24.0;

/// The run's tree as Markdown, with documents named and not their places.
pub fn markdown(run: &Run) -> String {
    render(crate::paths::hidden_in_run(run).as_ref().unwrap_or(run))
}

pub(crate) fn render(run: &Run) -> String {
    let report = WordedReport::of(run);
    let mut parts = vec![heading(0, &report.title)];
    parts.extend(report.lead.iter().map(block));
    for section in report.sections.iter().filter(|section| section.subject != SectionRole::Evidence) {
        parts.push(heading(section.level, &section.heading));
        parts.extend(section.blocks.iter().map(block));
    }
    parts.join("\n")
}

fn heading(level: u8, text: &str) -> String {
    format!("#{} {}\n", "#".repeat(level.min(5).into()), escape::text(text))
}

fn block(block: &Block) -> String {
    match block {
        Block::Paragraph(text) => format!("{}\n", line(text)),
        Block::Aside(text) => format!("*{}*\n", line(text)),
        Block::Quote(text) => format!("> {}\n", line(text)),
        Block::List(style, items) => list(*style, items),
        Block::Code { language, code, caption } => {
            format!("{}\n{}\n", escape::code_block(*language, code), line(caption))
        }
        Block::Chart { title, bars } => chart(title, bars),
        Block::Figure(plot) => figure(plot),
        Block::Inferences(entries) => inferences(entries),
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
        Inline::Text(text) => escape::text(text),
        Inline::Claim { text, is_quoted: false, has_code, .. } => escape::prose(text, *has_code),
        Inline::Claim { text, .. } => format!("“{}”", escape::text(text)),
        Inline::Strong(inner) => format!("**{}**", line(inner)),
        Inline::Emphasis(inner) => format!("*{}*", line(inner)),
        Inline::Code(text) => escape::code(text),
        Inline::Link { label, url } => escape::link(label, url),
        Inline::Marker(marker) => marker.label.clone(),
        Inline::Inference { number, .. } => inference_label(*number),
        Inline::Mark { tag, remarks } => {
            let remarks = remarks.iter().map(|remark| escape::text(remark));
            let marks: Vec<_> = tag.map(|tag| tag.word.to_owned()).into_iter().chain(remarks).collect();
            format!("*({})*", marks.join("; "))
        }
        Inline::Alarm(words) => format!("**{words}**"),
    }
}

fn list(style: ListStyle, items: &[Line]) -> String {
    let item = |(item, number): (&Line, usize)| match style {
        ListStyle::Bullets => format!("- {}\n", line(item)),
        ListStyle::Numbers => format!("{number}. {}\n", line(item)),
        ListStyle::Checklist => format!("- [ ] {}\n", line(item)),
    };
    items.iter().zip(1..).map(item).collect()
}

/// A table whose bars are drawn in text, so that the chart shows wherever the report does.
fn chart(title: &str, bars: &[Bar]) -> String {
    let row = |Bar { label, share, value }: &Bar| {
        let bar = match (share * LONGEST_BAR).round() as usize {
            0 => "▏".to_owned(),
            length => "█".repeat(length),
        };
        format!("| {} | {bar} | {} |\n", escape::text(label), line(value))
    };
    format!("|  | {} |  |\n|---|---|---|\n{}", escape::text(title), bars.iter().map(row).collect::<String>())
}

/// Drawn in text, so that the plot shows wherever the report does.
fn figure(Figure { caption, columns, rows }: &Figure) -> String {
    let caption = format!("*{}*\n", escape::text(caption));
    if columns.is_empty() {
        let sketches: Vec<_> = rows.iter().map(|row| row.drawing.sketch.as_str()).collect();
        return format!("{}\n{caption}", escape::code_block(Some("text"), &sketches.join("\n")));
    }
    let row = |FigureRow { label, drawing, values }: &FigureRow<'_>| {
        // Markdown would close up ordinary spaces.
        let sketch = format!("`{}`", drawing.sketch.replace(['`', '|', '\n'], "").replace(' ', "\u{a0}"));
        let values = (2..columns.len())
            .map(|column| values.get(column - 2).map(|value| escape::text(value)).unwrap_or_default());
        format!("| {} |\n", [line(label), sketch].into_iter().chain(values).collect::<Vec<_>>().join(" | "))
    };
    let header = table(&Table { columns: columns.to_vec(), rows: Vec::new() });
    format!("{header}{}\n{caption}", rows.iter().map(row).collect::<String>())
}

/// One paragraph for them all, since Markdown is read as it stands and a report may have dozens.
fn inferences(inferences: &[Inference]) -> String {
    let entry = |one: &Inference| format!("{}: {}", inference_label(one.number), line(&one.in_brief));
    inferences.iter().map(entry).collect::<Vec<_>>().join(" · ") + "\n"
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
fn flow(stages: &[FlowStage]) -> String {
    let count = |FlowCount { label, count, is_part }: &FlowCount| {
        let label = shortened(&one_line(label).replace('`', "'"), LONGEST_COUNT_LABEL);
        format!("{}{label} (n = {count})", if *is_part { "  " } else { "" })
    };
    let widest = stages.iter().flat_map(|stage| &stage.reached).map(|one| count(one).width()).max();
    let box_width = LEAST_BOX_WIDTH.max(widest.unwrap_or_default() + 1);
    let draw = |FlowStage { reached, dropped, .. }: &FlowStage| {
        let edge = "─".repeat(box_width);
        let line = |place: usize| {
            let arrow = if place == 0 && !dropped.is_empty() { "├─▶ " } else { "│   " };
            let [inside, beside] = [reached, dropped].map(|counts| counts.get(place).map(count).unwrap_or_default());
            let padding = " ".repeat(box_width - 1 - inside.width());
            format!("│ {inside}{padding}{arrow}{beside}").trim_end().to_owned() + "\n"
        };
        format!("┌{edge}┐\n{}└{edge}┘\n", (0..reached.len().max(dropped.len())).map(line).collect::<String>())
    };
    let down = format!("{:>1$}\n", "▼", box_width / 2);
    format!("```text\n{}```\n", stages.iter().map(draw).collect::<Vec<_>>().join(&down))
}
