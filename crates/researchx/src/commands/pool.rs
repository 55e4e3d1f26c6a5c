//! `researchx pool`: a meta-analysis of a table of trials.

use std::path::PathBuf;

use clap::Args;
use researchx_app::actions::{Estimate, Measure, PoolStudies, Pooled, StudyEffect, forest};
use researchx_core::text::one_line;
use researchx_core::{Messages, Result};

use crate::cli::named;
use crate::output::{Exit, table};
use crate::session::Session;

#[derive(Debug, Args)]
pub(crate) struct Pool {
    /// CSV or XLSX, with the columns study, events_treated, total_treated, events_control and total_control. For md and
    /// smd, each arm has mean_ and sd_ in place of events_
    file: PathBuf,
    /// Risk ratio, odds ratio, risk difference, mean difference or Hedges' g
    #[arg(long, value_parser = named(Measure::ALL, Measure::as_str))]
    measure: Measure,
}

pub(super) async fn pool(session: &Session, Pool { file, measure }: Pool) -> Result<Exit> {
    let pooled = session.call(PoolStudies { path: file.into(), measure }).await?;
    session.output.show(&pooled, || described(&pooled))
}

pub(super) fn described(pooled: &Pooled) -> String {
    let Pooled { measure, studies, tau2, i2, q, prediction_interval: [least, most], left_out, .. } = pooled;
    let row = |name: &str, Estimate { estimate, low, high }, weight: String| {
        [one_line(name), format!("{estimate:.3}"), format!("{low:.3} to {high:.3}"), weight]
    };
    let own =
        |StudyEffect { study, effect, weight }: &StudyEffect| row(study, *effect, format!("{:.1}%", 100.0 * weight));
    let mut rows = vec![["STUDY".into(), measure.as_str().to_uppercase(), "95% CI".into(), "WEIGHT".into()]];
    rows.extend(pooled.effects.iter().map(own));
    rows.extend([
        row("Random effects", pooled.random, "100.0%".into()),
        row("Fixed effect", pooled.fixed, String::new()),
    ]);
    let (freedom, percent) = (studies - 1, 100.0 * i2);
    let plot = forest(pooled, ["", ""], Messages::of(None));
    let sketches = std::iter::once("").chain(plot.rows.iter().map(|row| row.drawing.sketch.as_str()));
    let with_sketch = |([study, effect, interval, weight], sketch): ([String; 4], &str)| {
        [study, effect, interval, weight, sketch.into()]
    };
    let rows: Vec<_> = rows.into_iter().zip(sketches).map(with_sketch).collect();
    let mut text = format!(
        "{}\nHeterogeneity: τ² {tau2:.4}, I² {percent:.1}%, Q {q:.2} on {freedom} df. Prediction interval: {least:.3} to {most:.3}.\n",
        table(&rows)
    );
    text.extend(
        (!left_out.is_empty()).then(|| format!("Left out, with no events: {}.\n", one_line(&left_out.join("; ")))),
    );
    text
}
