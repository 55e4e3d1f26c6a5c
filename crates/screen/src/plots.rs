//! Forest and funnel plots of pooled studies.

use researchx_core::Messages;
use researchx_core::report::{Drawing, Figure, FigureRow, Tone};

use crate::pooling::Z;
use crate::{Estimate, Pooled};

const FOREST_WIDTH: f32 = 170.0;
const ROW_HEIGHT: f32 = 16.0;
const FUNNEL: [f32; 2] = [300.0, 190.0];
/// Room beside an axis for the label of its last tick, and under it for all of them.
const MARGIN: f32 = 14.0;
/// How many characters wide a sketch is, and how many lines a funnel's has.
const SKETCH: (usize, usize) = (33, 9);
const MOST_TICKS: usize = 5;

/// Turns an effect into a share of an axis. A ratio is drawn by its logarithm.
struct Axis {
    is_ratio: bool,
    least: f64,
    most: f64,
}

impl Axis {
    /// One that holds `effects`, and the line of no effect.
    fn holding(pooled: &Pooled, effects: impl Iterator<Item = f64>) -> Self {
        let mut axis = Self { is_ratio: pooled.measure.is_ratio(), least: 0.0, most: 0.0 };
        for length in effects.map(|effect| if pooled.measure.is_ratio() { effect.ln() } else { effect }) {
            (axis.least, axis.most) = (axis.least.min(length), axis.most.max(length));
        }
        axis
    }

    fn length(&self, effect: f64) -> f64 {
        if self.is_ratio { effect.ln() } else { effect }
    }

    fn effect(&self, length: f64) -> f64 {
        if self.is_ratio { length.exp() } else { length }
    }

    fn share(&self, effect: f64) -> f32 {
        ((self.length(effect) - self.least) / (self.most - self.least)).clamp(0.0, 1.0) as f32
    }

    fn column(&self, effect: f64) -> usize {
        (self.share(effect) * (SKETCH.0 - 1) as f32).round() as usize
    }

    /// Round values, as many as fit.
    fn ticks(&self) -> Vec<f64> {
        let unit = 10_f64.powf(((self.most - self.least) / MOST_TICKS as f64).log10().floor());
        let steps = if self.is_ratio {
            [1.1, 1.25, 2.0, 5.0, 10.0, 100.0, 1e4, 1e8].map(f64::ln).to_vec()
        } else {
            [1.0, 2.0, 5.0, 10.0].map(|step| step * unit).to_vec()
        };
        let within = |step: f64| (self.least / step).ceil() as i64..=(self.most / step).floor() as i64;
        let step = steps.into_iter().find(|&step| within(step).count() <= MOST_TICKS);
        step.into_iter().flat_map(|step| within(step).map(move |count| self.effect(count as f64 * step))).collect()
    }

    /// Draws the axis along the top of the lowest [`MARGIN`] and a half of `drawing`, from `left`.
    fn draw(&self, drawing: &mut Drawing, left: f32) {
        let (top, span) = (drawing.height - MARGIN - 2.0, drawing.width - MARGIN - left);
        drawing.line([left, top], [left + span, top], 0.6, Tone::Ink);
        let mut labels = String::new();
        for tick in self.ticks() {
            let (x, label) = (left + span * self.share(tick), shortest(tick));
            drawing.line([x, top], [x, top + 3.0], 0.6, Tone::Ink);
            drawing.text([x, top + 10.0], &label, Tone::Ink);
            let start =
                self.column(tick).saturating_sub(label.len() / 2).max(labels.len() + usize::from(!labels.is_empty()));
            labels = format!("{labels:<start$}{label}");
        }
        drawing.sketch += &labels;
    }
}

/// To three significant digits, with no zeros after them.
fn shortest(value: f64) -> String {
    (format!("{value:.2e}").parse::<f64>().unwrap_or(value) + 0.0).to_string()
}

impl Pooled {
    /// An effect with as many decimals as the pooled interval needs.
    fn written(&self, effect: f64) -> String {
        let decimals = (1.0 - (self.random.high - self.random.low).log10()).ceil().clamp(2.0, 8.0) as usize;
        format!("{effect:.decimals$}").replace('-', "−")
    }

    fn interval(&self, low: f64, high: f64) -> String {
        format!("({}, {})", self.written(low), self.written(high))
    }

    fn measure_name(&self, messages: Messages) -> &'static str {
        messages.text(&format!("measure.{}", self.measure))
    }

    pub(crate) fn in_words(&self, messages: Messages) -> String {
        let Self { studies, random: Estimate { estimate, low, high }, tau2, i2, q, .. } = self;
        let (measure, model) = (self.measure_name(messages), messages.text("pool.random"));
        let effect = format!("{} {}", self.written(*estimate), self.interval(*low, *high));
        format!(
            "{model}, k = {studies}. {measure}{}{effect}. I² = {:.0}%, τ² = {}, Q = {q:.2}.",
            messages.text("format.colon"),
            100.0 * i2,
            shortest(*tau2)
        )
    }
}

/// A row for each study, and then the pooled effects, the prediction interval and the axis.
pub fn forest(pooled: &Pooled, [treated, control]: [&str; 2], messages: Messages) -> Figure {
    let ends = pooled.effects.iter().flat_map(|one| [one.effect.low, one.effect.high]);
    let axis = Axis::holding(pooled, ends.chain(pooled.prediction_interval));
    let (x, middle) = (|effect| MARGIN + (FOREST_WIDTH - 2.0 * MARGIN) * axis.share(effect), ROW_HEIGHT / 2.0);
    let strip = |low: f64, high: f64, stroke: char, mark: Option<(f64, char)>| {
        let (mut drawing, mut sketch, none) =
            (Drawing::blank(FOREST_WIDTH, ROW_HEIGHT), [' '; SKETCH.0], axis.effect(0.0));
        drawing.line([x(none), 0.0], [x(none), ROW_HEIGHT], 0.6, Tone::Faint);
        sketch[axis.column(low)..=axis.column(high)].fill(stroke);
        sketch[axis.column(none)] = if sketch[axis.column(none)] == ' ' { '│' } else { '┼' };
        mark.into_iter().for_each(|(at, sign)| sketch[axis.column(at)] = sign);
        Drawing { sketch: sketch.iter().collect(), ..drawing }
    };
    let row = |label: &str, drawing, values: [String; 2]| FigureRow {
        label: label.into(),
        drawing,
        values: values.into(),
        ..FigureRow::default()
    };
    let written =
        |Estimate { estimate, low, high }| format!("{} {}", pooled.written(estimate), pooled.interval(low, high));

    let (mut rows, heaviest) = (Vec::new(), pooled.effects.iter().map(|one| one.weight).fold(0.0, f64::max));
    for one in &pooled.effects {
        let Estimate { estimate, low, high } = one.effect;
        let (mut drawing, side) =
            (strip(low, high, '─', Some((estimate, '■'))), 3.0 + 6.0 * (one.weight / heaviest).sqrt() as f32);
        drawing.line([x(low), middle], [x(high), middle], 0.9, Tone::Ink);
        drawing.line([x(estimate) - side / 2.0, middle], [x(estimate) + side / 2.0, middle], side, Tone::Accent);
        rows.push(row(&one.study, drawing, [written(one.effect), format!("{:.1}%", 100.0 * one.weight)]));
    }
    for (key, effect, tone) in [("pool.random", pooled.random, Tone::Accent), ("pool.fixed", pooled.fixed, Tone::Ink)] {
        let Estimate { estimate, low, high } = effect;
        let mut drawing = strip(low, high, '═', Some((estimate, '◆')));
        drawing.polygon(
            [[x(low), middle], [x(estimate), middle - 5.0], [x(high), middle], [x(estimate), middle + 5.0]],
            tone,
        );
        rows.push(row(messages.text(key), drawing, [written(effect), String::new()]));
    }
    let [low, high] = pooled.prediction_interval;
    let mut predicted = strip(low, high, '┄', None);
    predicted.line([x(low), middle], [x(high), middle], 2.2, Tone::Caution);
    rows.push(row(messages.text("pool.prediction"), predicted, [pooled.interval(low, high), String::new()]));
    let mut scale = Drawing::blank(FOREST_WIDTH, MARGIN + 3.0);
    axis.draw(&mut scale, MARGIN);
    rows.push(row("", scale, Default::default()));
    Figure {
        caption: messages.say("pool.forest", &[("treated", &treated), ("control", &control)]),
        columns: [messages.text("trial.study"), "", pooled.measure_name(messages), messages.text("pool.weight")]
            .map(String::from)
            .into(),
        rows,
    }
}

/// Without bias or heterogeneity, 95% of the studies would lie within the funnel around the fixed effect.
pub(crate) fn funnel(pooled: &Pooled, messages: Messages) -> Figure {
    const LEFT: f32 = 2.5 * MARGIN;
    let scale = Axis::holding(pooled, std::iter::empty());
    let error = |effect: &Estimate| (scale.length(effect.high) - scale.length(effect.low)) / (2.0 * Z);
    let widest = 1.1 * pooled.effects.iter().map(|one| error(&one.effect)).fold(0.0, f64::max);
    let edge = |errors: f64| scale.effect(scale.length(pooled.fixed.estimate) + Z * errors);
    let axis = Axis::holding(
        pooled,
        pooled.effects.iter().map(|one| one.effect.estimate).chain([edge(-widest), edge(widest)]),
    );

    let mut drawing = Drawing::blank(FUNNEL[0], FUNNEL[1]);
    let (top, depth) = (MARGIN / 2.0, FUNNEL[1] - 1.5 * MARGIN - 2.0);
    let at = |effect, error: f64| {
        [LEFT + (FUNNEL[0] - MARGIN - LEFT) * axis.share(effect), top + depth * (error / widest) as f32]
    };
    for end in [-widest, 0.0, widest] {
        drawing.line(at(pooled.fixed.estimate, 0.0), at(edge(end), widest), 0.8, Tone::Faint);
    }
    drawing.line([LEFT, top], [LEFT, top + depth], 0.6, Tone::Ink);
    for tick in (Axis { is_ratio: false, least: 0.0, most: widest }).ticks() {
        drawing.text([LEFT / 2.0, at(1.0, tick)[1]], shortest(tick), Tone::Ink);
    }
    let mut lines = [[' '; SKETCH.0]; SKETCH.1];
    for (line, depth) in lines.iter_mut().zip(0..) {
        let error = widest * f64::from(depth) / (SKETCH.1 - 1) as f64;
        [-error, error].into_iter().for_each(|side| line[axis.column(edge(side))] = '·');
    }
    for effect in pooled.effects.iter().map(|one| &one.effect) {
        drawing.disc(at(effect.estimate, error(effect)), 3.0, Tone::Accent);
        lines[(error(effect) / widest * (SKETCH.1 - 1) as f64).round() as usize][axis.column(effect.estimate)] = '●';
    }
    drawing.sketch = lines.iter().flat_map(|line| line.iter().chain(&['\n'])).collect();
    axis.draw(&mut drawing, LEFT);
    Figure {
        caption: messages.text("pool.funnel").into(),
        columns: Vec::new(),
        rows: vec![FigureRow { drawing, ..FigureRow::default() }],
    }
}
