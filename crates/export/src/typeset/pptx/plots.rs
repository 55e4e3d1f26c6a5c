//! Charts, plots and flow diagrams as a slide's own shapes, which stay sharp and can be edited.

use researchx_core::report::{self as tree, Drawing, FlowCount, FlowStage};

use super::blocks::PADDING;
use super::layout::{Area, BODY, Frame, Part, Shape, Strip, height};
use super::text::{LINE, Paragraph, Setting};
use crate::model::{Bar, Figure, FigureRow, phase_name};
use crate::typeset::edition::Edition;
use crate::typeset::span::{self, spans};
use crate::typeset::theme::Colour;

const SIZE: f32 = 13.0;
const CHART_SIZE: f32 = 16.0;
/// A drawing is enlarged to fill its slide, within these bounds.
const LEAST_SCALE: f32 = 0.9;
const MOST_SCALE: f32 = 1.7;
/// A box of a flow diagram lists no more counts than this.
const MOST_COUNTS: usize = 24;

/// The whole height of a strip, from `x`.
fn column(x: f32, width: f32, height: f32) -> Area {
    Area { x, y: 0.0, width, height }
}

fn label(area: Area, paragraph: Paragraph) -> Shape {
    Shape::Label { area, paragraphs: vec![paragraph.fitted(area.width, area.height)], edge: None }
}

fn caption<'a>(paragraph: Paragraph) -> Strip<'a> {
    let area = column(0.0, BODY.width, paragraph.height(BODY.width).min(BODY.height / 6.0) + 6.0);
    Strip::drawn(area.height, vec![label(area, paragraph)], &[])
}

pub(super) fn chart<'a>(edition: &Edition, title: &str, bars: &[Bar<'a>]) -> Part<'a> {
    const LABEL: f32 = 210.0;
    const LONGEST: f32 = 420.0;
    const SPACE: f32 = 10.0;
    const ROW: f32 = 42.0;
    let mut strips = Vec::new();
    for Bar { label: name, share, value } in bars {
        let (width, height) = ((LONGEST * share).max(1.0), ROW - 2.0 * SPACE);
        let bar = Shape::Polygon {
            area: Area { x: LABEL + SPACE, y: SPACE, width, height },
            corners: vec![[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]],
            colour: edition.theme.accent,
        };
        let end = LABEL + width + 2.0 * SPACE;
        let shapes = vec![
            label(column(0.0, LABEL, ROW), Paragraph::plain(name, CHART_SIZE)),
            bar,
            label(column(end, BODY.width - end, ROW), Paragraph::new(spans(value), CHART_SIZE)),
        ];
        strips.push(Strip::drawn(ROW, shapes, value));
    }
    Part { frame: Frame::Drawing, head: vec![caption(Paragraph::plain(title, CHART_SIZE).bold())], strips }
}

pub(super) fn figure<'a>(edition: &Edition, figure: &Figure<'a>) -> Part<'a> {
    const LABEL: f32 = 270.0;
    const HEADER: f32 = 22.0;
    let is_alone = figure.columns.is_empty();
    let mut head = vec![caption(Paragraph::plain(figure.caption, SIZE).coloured(Colour::MUTED))];
    // A point is left over, so that rounding cannot push the last row onto another slide.
    let room = BODY.height - height(&head) - HEADER - 1.0;
    let natural: f32 = figure.rows.iter().map(|row| row.drawing.height).sum();
    let scale = (room / natural.max(1.0)).clamp(LEAST_SCALE, MOST_SCALE);
    let drawn = scale * figure.rows.iter().map(|row| row.drawing.width).fold(0.0, f32::max);
    let left = if is_alone { (BODY.width - drawn) / 2.0 } else { LABEL };

    // The first value, such as an effect with its interval, has twice the room of each later one.
    let start = LABEL + drawn + PADDING[0];
    let unit = ((BODY.width - start) / figure.columns.len().saturating_sub(1).max(1) as f32).max(1.0);
    let cell = |place: usize, height: f32| match place {
        0 => column(0.0, LABEL, height),
        1 => column(LABEL, drawn, height),
        2 => column(start, 2.0 * unit, height),
        _ => column(start + unit * (place - 1) as f32, unit, height),
    };
    if !is_alone {
        let name = |(place, name): (usize, &String)| label(cell(place, HEADER), Paragraph::plain(name, SIZE).bold());
        head.push(Strip::drawn(HEADER, figure.columns.iter().enumerate().map(name).collect(), &[]));
    }

    let (is_broken, mut strips) = (LEAST_SCALE * natural > room, Vec::new());
    for FigureRow { label: words, drawing, values } in &figure.rows {
        let height = scale * drawing.height;
        let (size, mut shapes) = (SIZE.min((height / LINE).floor()).max(1.0), enlarged(edition, drawing, scale, left));
        if !is_alone {
            shapes.push(label(cell(0, height), Paragraph::new(spans(words), size)));
            for (place, value) in values.iter().enumerate() {
                shapes.push(label(cell(place + 2, height), Paragraph::plain(value, size)));
            }
        }
        // A row with no label is an axis or a key, which each slide of a long plot needs.
        if is_broken && !is_alone && span::plain(words).is_empty() {
            head.push(Strip::drawn(height, shapes, words));
        } else {
            strips.push(Strip::drawn(height, shapes, words));
        }
    }
    Part { frame: Frame::Drawing, head, strips }
}

fn enlarged(edition: &Edition, drawing: &Drawing, scale: f32, left: f32) -> Vec<Shape> {
    let (accent, size) = (edition.theme.accent, scale * Drawing::TEXT_SIZE);
    let shape = |shape: &tree::Shape| match shape {
        tree::Shape::Polygon { corners, tone } => Shape::Polygon {
            area: column(left, scale * drawing.width, scale * drawing.height),
            corners: corners.iter().map(|[x, y]| [scale * x, scale * y]).collect(),
            colour: Colour::of(*tone, accent),
        },
        tree::Shape::Text { at: [x, y], text, tone } => {
            let paragraph = Paragraph::plain(text, size).set(Setting::Centred).coloured(Colour::of(*tone, accent));
            let (width, height) = (paragraph.width() + 2.0 * size, LINE * size);
            let area = Area { x: left + scale * x - width / 2.0, y: scale * y - height / 2.0, width, height };
            Shape::Label { area, paragraphs: vec![paragraph], edge: None }
        }
    };
    drawing.shapes.iter().map(shape).collect()
}

/// Each stage is a strip: the arrow from the stage above, its box, and beside that the box of what went no further.
pub(super) fn flow<'a>(edition: &Edition, stages: &[FlowStage]) -> Part<'a> {
    const PHASE: f32 = 130.0;
    const BOX: f32 = 345.0;
    const ARROW: f32 = 17.0;
    let arrow = |sign: &str| Paragraph::plain(sign, SIZE).set(Setting::Centred).coloured(Colour::MUTED);
    let (beside, mut strips) = (BODY.width - BOX, Vec::new());
    for (place, stage) in stages.iter().enumerate() {
        let (reached, dropped) = (counts(&stage.reached, BOX), counts(&stage.dropped, BOX));
        let needed = |lines: &[Paragraph]| lines.iter().map(|line| line.height(BOX - PADDING[0])).sum::<f32>();
        let (top, height) = (if place > 0 { ARROW } else { 0.0 }, needed(&reached).max(needed(&dropped)) + PADDING[1]);
        let at = |x: f32, width: f32| column(x, width, height).moved(0.0, top);
        let mut shapes =
            vec![Shape::Label { area: at(PHASE, BOX), paragraphs: reached, edge: Some(edition.theme.accent) }];
        if place > 0 {
            shapes.push(label(column(PHASE, BOX, ARROW), arrow("↓")));
        }
        if place == 0 || stages[place - 1].phase != stage.phase {
            let name = Paragraph::plain(phase_name(edition.messages, stage.phase), SIZE);
            shapes.push(label(at(0.0, PHASE - PADDING[0]), name.bold().coloured(edition.theme.accent)));
        }
        if !dropped.is_empty() {
            shapes.push(label(at(PHASE + BOX, beside - PHASE - BOX), arrow("→")));
            shapes.push(Shape::Label { area: at(beside, BOX), paragraphs: dropped, edge: Some(Colour::MUTED) });
        }
        strips.push(Strip::drawn(top + height, shapes, &[]));
    }
    Part::new(Frame::Drawing, strips)
}

/// The lines of a box of this width, which together are shorter than a slide.
fn counts(counts: &[FlowCount], width: f32) -> Vec<Paragraph> {
    let mut lines: Vec<Paragraph> =
        counts.iter().take(MOST_COUNTS).map(|count| Paragraph::new(span::count(count), SIZE - 1.0)).collect();
    if counts.len() > MOST_COUNTS {
        lines.push(Paragraph::plain("…", SIZE - 1.0));
    }
    let share = 0.9 * BODY.height / lines.len().max(1) as f32;
    lines.into_iter().map(|line| line.fitted(width - PADDING[0], share)).collect()
}
