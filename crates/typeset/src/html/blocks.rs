//! Paragraphs, tables, diagrams and references as HTML.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use researchx_report::local;
use researchx_report::model::{Block, Count, Inline, Line, Reference, Stage, Table};

use super::Page;
use crate::span::{Place, runs_leftwards, spans};
use crate::xml::escaped;

impl Page<'_> {
    pub(super) fn blocks(&self, blocks: &[Block]) -> String {
        blocks.iter().map(|block| self.block(block) + "\n").collect()
    }

    fn block(&self, block: &Block) -> String {
        match block {
            Block::Paragraph(line) => self.element("p", "", line),
            Block::Aside(line) => self.element("p", r#" class="aside""#, line),
            Block::Quote(line) => self.element("blockquote", "", line),
            Block::List(items) => {
                let item = |item: &Line| format!("<li>{}</li>\n", self.element("div", "", item));
                format!("<ul>\n{}</ul>", items.iter().map(item).collect::<String>())
            }
            Block::Table(table) => self.table(table),
            Block::Timeline(table) => self.timeline(table),
            Block::Flow(stages) => flow(stages),
            Block::References(references) => self.references(references),
        }
    }

    fn element(&self, tag: &str, attributes: &str, line: &[Inline]) -> String {
        format!("<{tag}{attributes}{}>{}</{tag}>", self.direction(runs_leftwards(&spans(line))), self.line(line))
    }

    fn table(&self, Table { columns, rows }: &Table) -> String {
        let header: String =
            columns.iter().map(|name| self.element("th", r#" scope="col""#, &[Inline::text(name)])).collect();
        let row = |cells: &Vec<Line>| {
            let cell = |cell: &Line| {
                let is_prose = crate::span::plain(cell).len() > 60;
                self.element("td", if is_prose { r#" class="prose""# } else { "" }, cell)
            };
            format!("<tr>{}</tr>\n", cells.iter().map(cell).collect::<String>())
        };
        let body: String = rows.iter().map(row).collect();
        format!(
            "<div class=\"table\"><table>\n<thead><tr>{header}</tr></thead>\n<tbody>\n{body}</tbody>\n</table></div>"
        )
    }

    fn timeline(&self, table: &Table) -> String {
        let entry = |cells: &Vec<Line>| {
            format!("<li>{}</li>\n", cells.iter().map(|cell| self.element("p", "", cell)).collect::<String>())
        };
        format!("<ol class=\"timeline\">\n{}</ol>", table.rows.iter().map(entry).collect::<String>())
    }

    fn references(&self, references: &[Reference]) -> String {
        let entry = |Reference { number, source, entry, standing }: &Reference| {
            let mut text = self.element("p", "", entry);
            text.extend((!standing.is_empty()).then(|| self.element("p", r#" class="standing""#, standing)));
            let picture = self.0.picture(source).map(|picture| {
                let (kind, data) = (picture.media_type(), BASE64_STANDARD.encode(picture.bytes()));
                format!(r#"<img alt="" src="data:{kind};base64,{data}">"#)
            });
            let (id, picture) = (Place::Reference(*number).name(), picture.unwrap_or_default());
            format!("<li id=\"{id}\"><span class=\"number\">{number}</span><div>{text}</div>{picture}</li>\n")
        };
        let has_pictures = references.iter().any(|reference| self.0.picture(reference.source).is_some());
        let switch = has_pictures.then(|| {
            let label = local(self.0.run, "Show images");
            format!("<label class=\"switch\"><input type=\"checkbox\" checked> {label}</label>\n")
        });
        let entries: String = references.iter().map(entry).collect();
        format!("{}<ol class=\"references\">\n{entries}</ol>", switch.unwrap_or_default())
    }
}

/// Nested lists that the style sheet draws as boxes and arrows, so that the text wraps and can be read aloud.
fn flow(stages: &[Stage]) -> String {
    let count = |Count { label, count, is_part }: &Count| {
        let class = if *is_part { r#" class="part""# } else { "" };
        format!("<p{class}><bdi>{}</bdi> <b>(n\u{a0}=\u{a0}{count})</b></p>", escaped(label))
    };
    let boxed = |class: &str, counts: &[Count]| match counts {
        [] => String::new(),
        _ => format!("<div class=\"{class}\">{}</div>", counts.iter().map(count).collect::<String>()),
    };
    let stage =
        |stage: &Stage| format!("<li>{}{}</li>\n", boxed("reached", &stage.reached), boxed("dropped", &stage.dropped));
    let phase = |stages: &[Stage]| {
        let (name, rows) = (stages[0].phase, stages.iter().map(stage).collect::<String>());
        format!("<li><span class=\"phase\">{name}</span><ol>\n{rows}</ol></li>\n")
    };
    let phases: String = stages.chunk_by(|above, below| above.phase == below.phase).map(phase).collect();
    format!("<ol class=\"flow\" dir=\"ltr\">\n{phases}</ol>")
}
