//! Paragraphs, tables, diagrams and references as HTML.

use crate::model::{Bar, Block, Inference, Inline, Line, Reference, Table, inference_label, phase_name};
use crate::typeset::script::printable_lines;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use researchx_core::report::{FlowCount, FlowStage, ListStyle};

use super::HtmlPage;
use crate::typeset::edition::Edition;
use crate::typeset::span::{Place, runs_leftwards, spans};
use crate::typeset::xml::{escaped, escaped_exactly};

impl HtmlPage<'_> {
    pub(super) fn blocks(&self, blocks: &[Block]) -> String {
        blocks.iter().map(|block| self.block(block) + "\n").collect()
    }

    fn block(&self, block: &Block) -> String {
        match block {
            Block::Paragraph(line) => self.element("p", "", line),
            Block::Aside(line) => self.element("p", r#" class="aside""#, line),
            Block::Quote(line) => self.element("blockquote", "", line),
            Block::List(style, items) => self.list(*style, items),
            Block::Code { code, caption, .. } => {
                let (code, caption) =
                    (escaped_exactly(&printable_lines(code).join("\n")), self.element("figcaption", "", caption));
                format!(
                    r#"<figure class="code"><pre dir="ltr" tabindex="0"><code>{code}</code></pre>{caption}</figure>"#
                )
            }
            Block::Chart { title, bars } => self.chart(title, bars),
            Block::Figure(figure) => self.figure(figure),
            Block::Inferences(inferences) => self.inferences(inferences),
            Block::Table(table) => self.table(table),
            Block::Timeline(table) => self.timeline(table),
            Block::Flow(stages) => flow(&self.0, stages),
            Block::References(references) => self.references(references),
        }
    }

    pub(super) fn element(&self, tag: &str, attributes: &str, line: &[Inline]) -> String {
        format!("<{tag}{attributes}{}>{}</{tag}>", self.direction(runs_leftwards(&spans(line))), self.line(line))
    }

    fn list(&self, style: ListStyle, items: &[Line]) -> String {
        let (tag, class) = match style {
            ListStyle::Bullets => ("ul", ""),
            ListStyle::Numbers => ("ol", r#" class="steps""#),
            ListStyle::Checklist => ("ul", r#" class="checklist""#),
        };
        let item = |(item, number): (&Line, usize)| {
            let tick = format!(r#"<input type="checkbox" aria-label="Item {number}">"#);
            format!(
                "<li>{}{}</li>\n",
                if style == ListStyle::Checklist { &tick } else { "" },
                self.element("div", "", item)
            )
        };
        format!("<{tag}{class}>\n{}</{tag}>", items.iter().zip(1..).map(item).collect::<String>())
    }

    /// A bar is a drawing, since the page's policy allows no `style` attribute that could give it a width.
    fn chart(&self, title: &str, bars: &[Bar]) -> String {
        let bar = |Bar { label, share, value }: &Bar| {
            let (label, value) = (self.element("div", "", &[Inline::text(*label)]), self.element("div", "", value));
            let width = share * 100.0;
            format!("{label}<svg aria-hidden=\"true\"><rect width=\"{width:.1}%\" height=\"100%\"/></svg>{value}\n")
        };
        let (title, bars) =
            (self.element("figcaption", "", &[Inline::text(title)]), bars.iter().map(bar).collect::<String>());
        format!("<figure class=\"chart\">{title}\n{bars}</figure>")
    }

    fn inferences(&self, inferences: &[Inference]) -> String {
        let entry = |Inference { number, conclusion, premises, .. }: &Inference| {
            let (id, label) = (Place::Inference(*number).name(), inference_label(*number));
            let (conclusion, premises) = (self.element("p", "", conclusion), self.list(ListStyle::Bullets, premises));
            format!("<li id=\"{id}\"><span class=\"number\">{label}</span><div>{conclusion}{premises}</div></li>\n")
        };
        format!("<ol class=\"inferences\">\n{}</ol>", inferences.iter().map(entry).collect::<String>())
    }

    fn table(&self, Table { columns, rows }: &Table) -> String {
        let header: String =
            columns.iter().map(|name| self.element("th", r#" scope="col""#, &[Inline::text(name)])).collect();
        let row = |cells: &Vec<Line>| {
            let cell = |cell: &Line| {
                let is_prose = crate::typeset::span::plain(cell).len() > 60;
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
            let label = self.0.messages.text("page.show_images");
            format!("<label class=\"switch\"><input type=\"checkbox\" checked> {label}</label>\n")
        });
        let entries: String = references.iter().map(entry).collect();
        format!("{}<ol class=\"references\">\n{entries}</ol>", switch.unwrap_or_default())
    }
}

/// Nested lists that the style sheet draws as boxes and arrows, so that the text wraps and can be read aloud.
fn flow(edition: &Edition, stages: &[FlowStage]) -> String {
    let count = |FlowCount { label, count, is_part }: &FlowCount| {
        let class = if *is_part { r#" class="part""# } else { "" };
        format!("<p{class}><bdi>{}</bdi> <b dir=\"ltr\">(n\u{a0}=\u{a0}{count})</b></p>", escaped(label))
    };
    let boxed = |class: &str, counts: &[FlowCount]| match counts {
        [] => String::new(),
        _ => format!("<div class=\"{class}\">{}</div>", counts.iter().map(count).collect::<String>()),
    };
    let stage = |stage: &FlowStage| {
        format!("<li>{}{}</li>\n", boxed("reached", &stage.reached), boxed("dropped", &stage.dropped))
    };
    let phase = |stages: &[FlowStage]| {
        let (name, rows) =
            (phase_name(edition.messages, stages[0].phase), stages.iter().map(stage).collect::<String>());
        format!("<li><span class=\"phase\">{name}</span><ol>\n{rows}</ol></li>\n")
    };
    let phases: String = stages.chunk_by(|above, below| above.phase == below.phase).map(phase).collect();
    let direction = if edition.mirrors_diagrams() { "rtl" } else { "ltr" };
    format!("<ol class=\"flow\" dir=\"{direction}\">\n{phases}</ol>")
}
