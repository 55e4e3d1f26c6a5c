//! A plot, worked out down to its shapes, so that every format draws the same one.
//!
//! It is a table in which one column holds drawings. A forest plot has a row for each study, and a funnel plot is one
//! row with one tall drawing.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::named_enum;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Figure {
    pub caption: String,
    /// The headers of the labels, of the drawings, and of each value. There are none for a drawing that stands alone.
    pub columns: Vec<String>,
    pub rows: Vec<FigureRow>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FigureRow {
    pub label: String,
    pub drawing: Drawing,
    pub values: Vec<String>,
    /// The key of the record that the row stands for.
    pub study: Option<String>,
    /// The ids of the claims that it is drawn from.
    pub claims: Vec<String>,
}

/// Lengths are in points, from the top left.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Drawing {
    pub width: f32,
    pub height: f32,
    /// From back to front.
    pub shapes: Vec<Shape>,
    /// The same in characters of one width, for a format that has no pictures.
    pub sketch: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Shape {
    Polygon {
        corners: Vec<[f32; 2]>,
        tone: Tone,
    },
    /// A few characters of [`Drawing::TEXT_SIZE`], centred on a point.
    Text {
        at: [f32; 2],
        text: String,
        tone: Tone,
    },
}

named_enum! {
    pub enum Tone {
        Ink = "ink",
        Faint = "faint",
        Accent = "accent",
        Good = "good",
        Caution = "caution",
        Bad = "bad",
        /// For text on one of the others.
        Paper = "paper",
    }
}

impl Drawing {
    pub const TEXT_SIZE: f32 = 8.0;

    pub fn blank(width: f32, height: f32) -> Self {
        Self { width, height, ..Self::default() }
    }

    pub fn polygon(&mut self, corners: impl IntoIterator<Item = [f32; 2]>, tone: Tone) {
        let rounded = |corner: [f32; 2]| corner.map(|length| (length * 100.0).round() / 100.0);
        self.shapes.push(Shape::Polygon { corners: corners.into_iter().map(rounded).collect(), tone });
    }

    pub fn line(&mut self, [x, y]: [f32; 2], [to_x, to_y]: [f32; 2], weight: f32, tone: Tone) {
        let scale = weight / 2.0 / (to_x - x).hypot(to_y - y).max(f32::EPSILON);
        let (right, down) = ((y - to_y) * scale, (to_x - x) * scale);
        self.polygon(
            [[x + right, y + down], [to_x + right, to_y + down], [to_x - right, to_y - down], [x - right, y - down]],
            tone,
        );
    }

    pub fn disc(&mut self, [x, y]: [f32; 2], radius: f32, tone: Tone) {
        let around = (0..20_u8).map(|step| (f32::from(step) * std::f32::consts::TAU / 20.0).sin_cos());
        self.polygon(around.map(|(sine, cosine)| [x + radius * cosine, y + radius * sine]), tone);
    }

    pub fn text(&mut self, at: [f32; 2], text: impl Into<String>, tone: Tone) {
        self.shapes.push(Shape::Text { at, text: text.into(), tone });
    }
}
