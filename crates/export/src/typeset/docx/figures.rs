//! Tables, and what is drawn with them: charts, timelines and flow diagrams. Also references, with their pictures.

use crate::model::{Bar, Line, Reference, Table, phase_name};
use crate::typeset::wide_table;
use researchx_core::report::{FlowCount, FlowStage};
use researchx_core::text::is_unspaced;

use super::{TEXT_WIDTH, Writer};
use crate::typeset::columns::{self, Extent};
use crate::typeset::office::EMU_PER_POINT;
use crate::typeset::picture::Encoding;
use crate::typeset::span::{self, Place, Span, plain, spans};
use crate::typeset::theme::Colour;

/// About the width of a letter in a table, and the space around a cell's text, in twentieths of a point.
const LETTER: f32 = 115.0;
const CELL_PADDING: f32 = 220.0;
/// A longer cell may need more than a page.
const LONGEST_UNBROKEN_CELL: usize = 600;

impl Writer<'_> {
    pub(super) fn table(&mut self, table @ Table { columns, rows }: &Table) -> String {
        let (heading, text) = if wide_table::is_wide(table) {
            ("DenseTableHeading", "DenseTableText")
        } else {
            ("TableHeading", "TableText")
        };
        let column = |(place, name): (usize, &String)| {
            rows.iter()
                .filter_map(|row| row.get(place))
                .map(|cell| extent(&plain(cell)))
                .fold(extent(name), Extent::max)
        };
        let widths =
            columns::widths(&columns.iter().enumerate().map(column).collect::<Vec<_>>(), CELL_PADDING, TEXT_WIDTH);
        let header: String =
            columns.iter().map(|name| cell("", &self.paragraph(heading, &[Span::plain(name)]))).collect();
        let mut content = row("<w:cantSplit/><w:tblHeader/>", &header);
        for cells in rows {
            let is_short = cells.iter().all(|line| plain(line).len() <= LONGEST_UNBROKEN_CELL);
            let cells: String = cells.iter().map(|line| cell("", &self.paragraph(text, &spans(line)))).collect();
            content += &row(if is_short { "<w:cantSplit/>" } else { "" }, &cells);
        }
        grid("ReportTable", self.edition.is_right_to_left, &widths, &content)
    }

    /// A bar is a shaded paragraph, whose indent leaves it as long as it should be.
    pub(super) fn chart(&mut self, title: &str, bars: &[Bar]) -> String {
        const LABEL: f32 = 2200.0;
        const BAR: f32 = 4200.0;
        const CELL_MARGINS: f32 = 200.0;
        let is_leftwards = self.edition.is_right_to_left;
        let mut content = String::new();
        for Bar { label, share, value } in bars {
            let (indent, direction) =
                ((BAR - CELL_MARGINS) * (1.0 - share).min(0.995), if is_leftwards { "<w:bidi/>" } else { "" });
            let bar = format!(
                r#"<w:p><w:pPr><w:pStyle w:val="ChartBar"/>{direction}<w:ind w:right="{indent:.0}"/></w:pPr></w:p>"#
            );
            let cells =
                [self.paragraph("TableText", &[Span::plain(label)]), bar, self.paragraph("TableText", &spans(value))];
            content += &row("<w:cantSplit/>", &cells.map(|content| cell("", &content)).concat());
        }
        let chart = grid("Diagram", is_leftwards, &[LABEL, BAR, TEXT_WIDTH - LABEL - BAR], &content);
        self.paragraph("TableHeading", &[Span::plain(title)]) + &chart
    }

    pub(super) fn timeline(&mut self, table: &Table) -> String {
        let line = borders(&["left"], self.edition.theme.accent, 12);
        let mut entry = |cells: &Vec<Line>| {
            let cells = cells.iter().zip([("TimelineDate", ""), ("TableText", line.as_str())]);
            let cells: String =
                cells.map(|(text, (style, edge))| cell(edge, &self.paragraph(style, &spans(text)))).collect();
            row("<w:cantSplit/>", &cells)
        };
        let content: String = table.rows.iter().map(&mut entry).collect();
        grid("Diagram", self.edition.is_right_to_left, &[1600.0, TEXT_WIDTH - 1600.0], &content)
    }

    /// Boxes are cells with borders, which stay editable and need no drawing layer.
    pub(super) fn flow(&mut self, stages: &[FlowStage]) -> String {
        let (accent, is_mirrored) = (self.edition.theme.accent, self.edition.mirrors_diagrams());
        let (blank, mut content) = (cell("", &self.paragraph("FlowArrow", &[])), String::new());
        for (place, stage) in stages.iter().enumerate() {
            let starts_phase = place == 0 || stages[place - 1].phase != stage.phase;
            if place > 0 {
                content += &row("", &format!("{blank}{}{blank}{blank}", self.arrow("↓")));
            }
            let name = if starts_phase { phase_name(self.edition.messages, stage.phase) } else { "" };
            let mut cells = cell(r#"<w:vAlign w:val="center"/>"#, &self.paragraph("FlowPhase", &[Span::plain(name)]));
            cells += &self.flow_box(&stage.reached, accent, Colour::WASH);
            cells += &match stage.dropped.as_slice() {
                [] => blank.repeat(2),
                dropped => {
                    self.arrow(if is_mirrored { "←" } else { "→" })
                        + &self.flow_box(dropped, Colour::MUTED, Colour(0xffffff))
                }
            };
            content += &row("<w:cantSplit/>", &cells);
        }
        grid("Diagram", is_mirrored, &[1800.0, 3300.0, 600.0, TEXT_WIDTH - 5700.0], &content)
    }

    fn arrow(&mut self, arrow: &str) -> String {
        cell(r#"<w:vAlign w:val="center"/>"#, &self.paragraph("FlowArrow", &[Span::plain(arrow)]))
    }

    fn flow_box(&mut self, counts: &[FlowCount], edge: Colour, fill: Colour) -> String {
        let line = |count: &FlowCount| {
            self.paragraph(if count.is_part { "FlowPart" } else { "FlowText" }, &span::count(count))
        };
        let edges = borders(&["top", "left", "bottom", "right"], edge, 6);
        let properties =
            format!(r#"{edges}<w:shd w:val="clear" w:color="auto" w:fill="{fill}"/><w:vAlign w:val="center"/>"#);
        cell(&properties, &counts.iter().map(line).collect::<String>())
    }

    /// The number is text and not a list's, because the markers that point at it are.
    pub(super) fn reference(&mut self, Reference { number, source, entry, standing }: &Reference) -> String {
        let label = format!("{}<w:r><w:t>{number}.</w:t><w:tab/></w:r>", self.bookmark(Place::Reference(*number)));
        let mut markup = self.paragraph_between("Bibliography", &label, &spans(entry), "");
        if !standing.is_empty() {
            markup += &self.paragraph("Standing", &spans(standing));
        }
        // Only the newest versions of Word read WebP.
        if let Some(picture) = self.edition.picture(source).filter(|picture| picture.encoding != Encoding::Webp) {
            let (id, (width, height)) = (self.package.picture(picture), picture.thumbnail());
            let size = format!(r#"cx="{:.0}" cy="{:.0}""#, width * EMU_PER_POINT, height * EMU_PER_POINT);
            let drawing = format!(include_str!("parts/picture.xml"), id = id, number = number, size = size);
            markup += &self.paragraph_between("Standing", &drawing, &[], "");
        }
        markup
    }
}

fn extent(text: &str) -> Extent {
    let width = |text: &str| text.chars().map(|c| if is_unspaced(c) { 2.0 * LETTER } else { LETTER }).sum::<f32>();
    let words = text.split(|c| c == ' ' || is_unspaced(c));
    Extent { least: words.map(width).fold(4.0 * LETTER, f32::max) + LETTER, most: width(text) + LETTER }
}

/// A table is followed by a paragraph, or Word would join it to the next.
pub(super) fn grid(style: &str, is_leftwards: bool, widths: &[f32], rows: &str) -> String {
    let columns: String = widths.iter().map(|width| format!(r#"<w:gridCol w:w="{width:.0}"/>"#)).collect();
    let direction = if is_leftwards { "<w:bidiVisual/>" } else { "" };
    let properties = format!(
        r#"<w:tblStyle w:val="{style}"/>{direction}<w:tblW w:w="{TEXT_WIDTH}" w:type="dxa"/><w:tblLayout w:type="fixed"/><w:tblLook w:val="0620"/>"#
    );
    let after = r#"<w:p><w:pPr><w:pStyle w:val="AfterTable"/></w:pPr></w:p>"#;
    format!("<w:tbl><w:tblPr>{properties}</w:tblPr><w:tblGrid>{columns}</w:tblGrid>{rows}</w:tbl>{after}")
}

pub(super) fn row(properties: &str, cells: &str) -> String {
    format!("<w:tr><w:trPr>{properties}</w:trPr>{cells}</w:tr>")
}

pub(super) fn cell(properties: &str, paragraphs: &str) -> String {
    format!("<w:tc><w:tcPr>{properties}</w:tcPr>{paragraphs}</w:tc>")
}

/// `weight` is in eighths of a point.
fn borders(sides: &[&str], colour: Colour, weight: u8) -> String {
    let side = |side| format!(r#"<w:{side} w:val="single" w:sz="{weight}" w:color="{colour}"/>"#);
    format!("<w:tcBorders>{}</w:tcBorders>", sides.iter().map(side).collect::<String>())
}
