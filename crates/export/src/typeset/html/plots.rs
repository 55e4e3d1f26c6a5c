//! Plots as tables of SVG drawings.

use researchx_core::report::{Drawing, Shape};

use super::HtmlPage;
use crate::model::{Figure, FigureRow, Inline};
use crate::typeset::xml::escaped;

/// A drawing is a little larger than on paper, as the text around it is.
const PIXELS_A_POINT: f32 = 1.6;

impl HtmlPage<'_> {
    pub(super) fn figure(&self, Figure { caption, columns, rows }: &Figure) -> String {
        let text = |tag, text: &str| self.element(tag, "", &[Inline::text(text)]);
        let row = |FigureRow { label, drawing, values }: &FigureRow| {
            let values: String = values.iter().map(|value| text("td", value)).collect();
            format!("<tr>{}<td>{}</td>{values}</tr>\n", self.element("td", "", label), svg(drawing))
        };
        let content = if columns.is_empty() {
            rows.iter().map(|row| svg(row.drawing)).collect()
        } else {
            let header: String =
                columns.iter().map(|name| text(if name.is_empty() { "td" } else { "th" }, name)).collect();
            format!("<table dir=\"ltr\">\n<tr>{header}</tr>\n{}</table>", rows.iter().map(row).collect::<String>())
        };
        format!("<figure class=\"plot\">{content}{}</figure>", text("figcaption", caption))
    }
}

fn svg(Drawing { width, height, shapes, .. }: &Drawing) -> String {
    let shape = |shape: &Shape| match shape {
        Shape::Polygon { corners, tone } => {
            let points: String = corners.iter().map(|[x, y]| format!("{x},{y} ")).collect();
            format!(r#"<polygon class="{tone}" points="{points}"/>"#)
        }
        Shape::Text { at: [x, y], text, tone } => {
            format!(r#"<text class="{tone}" x="{x}" y="{y}">{}</text>"#, escaped(text))
        }
    };
    let size = format!(r#"width="{:.0}" height="{:.0}""#, width * PIXELS_A_POINT, height * PIXELS_A_POINT);
    format!(
        r#"<svg aria-hidden="true" viewBox="0 0 {width} {height}" {size}>{}</svg>"#,
        shapes.iter().map(shape).collect::<String>()
    )
}
