//! Plots as tables of Word's own shapes, which stay sharp and can be edited.

use researchx_core::report::{Drawing, Shape};

use super::figures::{cell, grid, row};
use super::{TEXT_WIDTH, Writer};
use crate::model::{Figure, FigureRow};
use crate::typeset::office::{self, emu, placed};
use crate::typeset::span::{Span, spans};
use crate::typeset::theme::Colour;
use crate::typeset::xml::escaped;

/// In twentieths of a point: the labels, each value but the first, and the space around a drawing.
const LABEL_WIDTH: f32 = 2300.0;
const VALUE_WIDTH: f32 = 950.0;
const PADDING: f32 = 220.0;
/// The box in which a shape's text is centred, in points.
const TEXT_BOX: [f32; 2] = [28.0, 12.0];
/// The ids of drawings start above those of the sources' pictures.
const FIRST_ID: usize = 100_000;

impl Writer<'_> {
    pub(super) fn figure(&mut self, Figure { caption, columns, rows }: &Figure) -> String {
        let caption = self.paragraph("Caption", &[Span::plain(caption)]);
        if columns.is_empty() {
            return rows.iter().map(|row| self.drawing(row.drawing)).collect::<String>() + &caption;
        }
        let header: String =
            columns.iter().map(|name| cell("", &self.paragraph("TableHeading", &[Span::plain(name)]))).collect();
        let mut content = row("<w:cantSplit/><w:tblHeader/>", &header);
        for FigureRow { label, drawing, values } in rows {
            let mut cells = vec![self.paragraph("DenseTableText", &spans(label)), self.drawing(drawing)];
            let values = (2..columns.len()).map(|column| values.get(column - 2).map_or("", String::as_str));
            cells.extend(values.map(|value| self.paragraph("DenseTableText", &[Span::plain(value)])));
            content += &row(
                "<w:cantSplit/>",
                &cells.iter().map(|one| cell(r#"<w:vAlign w:val="center"/>"#, one)).collect::<String>(),
            );
        }
        let (drawn, later) =
            (20.0 * rows.first().map_or(0.0, |row| row.drawing.width) + PADDING, columns.len().saturating_sub(3));
        let first = TEXT_WIDTH - LABEL_WIDTH - drawn - VALUE_WIDTH * later as f32;
        grid("Diagram", false, &[vec![LABEL_WIDTH, drawn, first], vec![VALUE_WIDTH; later]].concat(), &content)
            + &caption
    }

    fn drawing(&mut self, Drawing { width, height, shapes, .. }: &Drawing) -> String {
        let (accent, size) = (self.edition.theme.accent, [*width, *height]);
        let shape = |shape: &Shape| match shape {
            Shape::Polygon { corners, tone } => polygon(corners, size, Colour::of(*tone, accent)),
            Shape::Text { at, text, tone } => text_box(*at, text, Colour::of(*tone, accent)),
        };
        // An unseen shape gives the group its whole size, which some readers take from what it holds.
        let frame = format!(
            r#"<wps:wsp><wps:cNvSpPr/><wps:spPr>{}{PLAIN_BOX}</wps:spPr><wps:bodyPr/></wps:wsp>"#,
            placed([0.0; 2], size)
        );
        self.bookmarks += 1;
        let (id, extent) = (FIRST_ID + self.bookmarks, format!(r#"cx="{}" cy="{}""#, emu(*width), emu(*height)));
        format!(
            include_str!("parts/drawing.xml"),
            id = id,
            extent = extent,
            shapes = frame + &shapes.iter().map(shape).collect::<String>()
        )
    }
}

const PLAIN_BOX: &str = r#"<a:prstGeom prst="rect"><a:avLst/></a:prstGeom><a:noFill/><a:ln><a:noFill/></a:ln>"#;

fn polygon(corners: &[[f32; 2]], size: [f32; 2], colour: Colour) -> String {
    let (place, look) = (placed([0.0; 2], size), office::polygon(corners, size, colour));
    format!("<wps:wsp><wps:cNvSpPr/><wps:spPr>{place}{look}</wps:spPr><wps:bodyPr/></wps:wsp>")
}

fn text_box([x, y]: [f32; 2], text: &str, colour: Colour) -> String {
    let place = placed([x - TEXT_BOX[0] / 2.0, y - TEXT_BOX[1] / 2.0], TEXT_BOX);
    let run = format!(
        r#"<w:r><w:rPr><w:color w:val="{colour}"/><w:sz w:val="{}"/></w:rPr><w:t>{}</w:t></w:r>"#,
        2.0 * Drawing::TEXT_SIZE,
        escaped(text)
    );
    let paragraph = format!(
        r#"<w:p><w:pPr><w:spacing w:before="0" w:after="0" w:line="240" w:lineRule="auto"/><w:jc w:val="center"/></w:pPr>{run}</w:p>"#
    );
    let body = r#"<wps:bodyPr lIns="0" tIns="0" rIns="0" bIns="0" anchor="ctr"/>"#;
    format!(
        r#"<wps:wsp><wps:cNvSpPr txBox="1"/><wps:spPr>{place}{PLAIN_BOX}</wps:spPr><wps:txbx><w:txbxContent>{paragraph}</w:txbxContent></wps:txbx>{body}</wps:wsp>"#
    )
}
