//! `researchx models` and `config`.

use clap::Subcommand;
use indicatif::HumanBytes;
use researchx_app::actions::setup::{EmbeddedModel, ListModels, ModelList, PullModels, ShowConfig};
use researchx_core::Result;
use serde_json::Value;

use crate::output::{Exit, table};
use crate::session::Session;

#[derive(Debug, Subcommand)]
pub(crate) enum Setup {
    /// Manage the embedded models that rank sentences and check claims
    #[command(subcommand)]
    Models(Models),
    /// See the settings
    #[command(subcommand)]
    Config(Config),
}

#[derive(Debug, Subcommand)]
pub(crate) enum Models {
    /// List the embedded models, and whether each is on this machine
    List,
    /// Download them all now, for use offline
    Pull,
}

#[derive(Debug, Subcommand)]
pub(crate) enum Config {
    /// Show the settings in force, and every service that may be contacted
    Show,
}

pub(super) async fn dispatch(session: &Session, command: Setup) -> Result<Exit> {
    match command {
        Setup::Models(Models::List) => models(session, &session.call(ListModels {}).await?),
        Setup::Models(Models::Pull) => models(session, &session.call(PullModels {}).await?),
        Setup::Config(Config::Show) => config(session).await,
    }
}

fn models(session: &Session, list: &ModelList) -> Result<Exit> {
    let row = |model: &EmbeddedModel| {
        let state = if model.present { "ready" } else { "not downloaded" };
        [model.role.clone(), model.name.clone(), HumanBytes(model.bytes).to_string(), state.into()]
    };
    let header = ["ROLE", "MODEL", "SIZE", "STATE"].map(String::from);
    session.output.show(list, || table(&std::iter::once(header).chain(list.models.iter().map(row)).collect::<Vec<_>>()))
}

async fn config(session: &Session) -> Result<Exit> {
    let config = session.call(ShowConfig {}).await?;
    session.output.show(&config, || {
        let mut places = vec![["PLACE", "PATH"].map(String::from)];
        let folders = [("data", &config.home), ("config", &config.file), ("cache", &config.cache)];
        places.extend(folders.map(|(name, path)| [name.into(), path.display().to_string()]));
        let mut services = vec![["SERVICE", "MAY BE CONTACTED AT"].map(String::from)];
        services.extend(config.services.iter().map(|service| [service.name.clone(), service.url.clone()]));
        let mut settings = vec![["SETTING", "VALUE"].map(String::from)];
        flatten("", &config.settings, &mut settings);
        [places, services, settings].map(|rows| table(&rows)).join("\n")
    })
}

fn flatten(key: &str, value: &Value, rows: &mut Vec<[String; 2]>) {
    match value {
        Value::Object(fields) => fields
            .iter()
            .for_each(|(name, value)| flatten(format!("{key}.{name}").trim_start_matches('.'), value, rows)),
        Value::Null => rows.push([key.into(), "(not set)".into()]),
        value => rows.push([key.into(), value.to_string()]),
    }
}
