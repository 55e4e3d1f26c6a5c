//! `researchx compare`

use clap::Args;
use researchx_app::actions::ResumeRun;
use researchx_app::actions::comparisons::{self, Contender, GetComparison, Sibling};
use researchx_core::{Error, Result};

use crate::cli::Pace;
use crate::output::{Exit, headed};
use crate::session::Session;

#[derive(Debug, Args)]
pub(crate) struct Compare {
    question: String,
    /// Two models, presets or agents, such as my-model,none. One is used for both
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    models: Vec<String>,
    /// Two methodologies. One is used for both
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    methods: Vec<String>,
    /// Search this collection of the library instead of the web (repeatable)
    #[arg(long = "collection", value_name = "NAME")]
    collections: Vec<String>,
    /// Leave both runs to `researchx serve`, and return at once
    #[arg(long)]
    detach: bool,
}

pub(super) async fn compare(
    session: &Session,
    Compare { question, models, methods, collections, detach }: Compare,
) -> Result<Exit> {
    if models.len() > 2 || methods.len() > 2 {
        return Err(Error::invalid("only two can be compared", "Give at most two models and two methodologies."));
    }
    let a = Contender { model: models.first().cloned(), method: methods.first().cloned() };
    let b = Contender { model: models.last().cloned(), method: methods.last().cloned() };
    let made =
        session.start(comparisons::Compare { question, a, b, collections }, Pace { detach, max_wait: None }).await?;
    if !detach {
        let _spinner = session.screen.spinner("Researching both ways");
        let resume = |sibling: &Sibling| session.call(ResumeRun { id: sibling.run.clone() });
        tokio::try_join!(resume(&made.a), resume(&made.b))?;
    }
    let compared = session.call(GetComparison { comparison: made.id.clone() }).await?;
    let row = |(name, one): (&str, &Sibling)| {
        [name.into(), one.run.to_string(), one.method.clone(), one.model.clone().unwrap_or_default()]
    };
    let runs = headed(["", "RUN", "METHODOLOGY", "MODEL"], [("A", &made.a), ("B", &made.b)].map(row));
    session
        .output
        .show(&compared, || format!("{runs}\n{}", compared.diff.as_ref().map(super::diff::text).unwrap_or_default()))
}
