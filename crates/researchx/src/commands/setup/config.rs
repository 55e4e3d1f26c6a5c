//! `researchx config`.

use clap::Subcommand;
use researchx_app::actions::setup::{Edit, GetConfig, GetStatus, Origin, Service, SetConfig, Setting, ShowConfig};
use researchx_core::{Error, Result};
use serde_json::Value;

use crate::cli::Seen;
use crate::output::headed;
use crate::output::{Exit, note};
use crate::session::Session;

#[derive(Debug, Subcommand)]
pub(crate) enum Config {
    /// Show the settings in force with their origins, and every service that may be contacted
    Show,
    /// Say whether research can be done now, and what setting up would add
    Status,
    /// Print a setting, or all those of a table
    Get {
        /// Such as model.name, or model
        key: String,
    },
    /// Change settings in config.toml: all of them, or none
    Set {
        /// Such as model.name gpt-5. A list may be written with commas
        #[arg(required = true, num_args = 2.., value_names = ["KEY", "VALUE"], allow_negative_numbers = true)]
        pairs: Vec<String>,
        #[command(flatten)]
        seen: Seen,
    },
    /// Remove settings from config.toml, so that their defaults apply
    Unset {
        #[arg(required = true, value_name = "KEY")]
        keys: Vec<String>,
        #[command(flatten)]
        seen: Seen,
    },
}

pub(super) async fn dispatch(session: &Session, command: Config) -> Result<Exit> {
    match command {
        Config::Show => show(session).await,
        Config::Status => status(session).await,
        Config::Get { key } => {
            let found = session.call(GetConfig { key: key.clone() }).await?;
            session.output.show(&found, || match &found.settings[..] {
                // A script gets the value alone.
                [setting] if setting.key == key => {
                    note(format!("origin: {}", setting.origin));
                    match &setting.value {
                        Value::Null => String::new(),
                        Value::String(text) => format!("{text}\n"),
                        value => format!("{value}\n"),
                    }
                }
                settings => listing(settings),
            })
        }
        Config::Set { pairs, seen } => {
            let (pairs, []) = pairs.as_chunks::<2>() else {
                let hint = "Give each key and then its value, and put a value that has spaces in quotes.";
                return Err(Error::invalid("the last key has no value", hint));
            };
            let edits = pairs.iter().cloned().map(|[key, value]| Edit { key, value: Some(value.into()) });
            set(session, seen, edits.collect()).await
        }
        Config::Unset { keys, seen } => {
            set(session, seen, keys.into_iter().map(|key| Edit { key, value: None }).collect()).await
        }
    }
}

async fn set(session: &Session, seen: Seen, edits: Vec<Edit>) -> Result<Exit> {
    let changed = session.edit(seen, SetConfig { edits }).await?;
    note_overrides(&changed.settings);
    session.output.show(&changed, || listing(&changed.settings))
}

pub(super) fn note_overrides(settings: &[Setting]) {
    for Setting { key, origin, .. } in settings {
        if let Origin::Environment { variable } = origin {
            note(format!("The file was changed, but the variable {variable} overrides {key}."));
        }
    }
}

async fn show(session: &Session) -> Result<Exit> {
    let config = session.call(ShowConfig {}).await?;
    config.warnings.iter().for_each(|warning| note(format!("warning: {warning}")));
    session.output.show(&config, || {
        let folders = [("data", &config.home), ("config", &config.file), ("cache", &config.cache)];
        let mut tables =
            vec![headed(["PLACE", "PATH"], folders.map(|(name, path)| [name.into(), path.display().to_string()]))];
        for (header, services) in [
            (["SERVICE", "MAY BE CONTACTED AT"], &config.services),
            (["MODEL SERVER", "INIT LOOKS FOR IT AT"], &config.local_servers),
            (["PROXY", "ADDRESS"], &config.proxies),
        ] {
            let row = |service: &Service| [service.name.clone(), service.url.clone()];
            tables.extend((!services.is_empty()).then(|| headed(header, services.iter().map(row))));
        }
        let mut settings = Vec::new();
        flatten("", &config.settings, &mut |key, value| {
            let origin = config.origins.get(key).cloned().unwrap_or(Origin::Default);
            settings.push(Setting { key: key.into(), value: value.clone(), origin });
        });
        tables.push(listing(&settings));
        tables.join("\n")
    })
}

/// The value comes last, since it may be long.
fn listing(settings: &[Setting]) -> String {
    let row = |Setting { key, value, origin }: &Setting| {
        [key.clone(), origin.to_string(), if value.is_null() { "(not set)".into() } else { value.to_string() }]
    };
    headed(["SETTING", "ORIGIN", "VALUE"], settings.iter().map(row))
}

fn flatten(key: &str, value: &Value, visit: &mut impl FnMut(&str, &Value)) {
    match value {
        Value::Object(fields) => fields
            .iter()
            .for_each(|(name, value)| flatten(format!("{key}.{name}").trim_start_matches('.'), value, visit)),
        value => visit(key, value),
    }
}

async fn status(session: &Session) -> Result<Exit> {
    let status = session.call(GetStatus {}).await?;
    let verdict = status.reason.as_ref().map_or("Ready for research.".into(), |why| format!("Not ready: {why}."));
    let rows = status
        .slots
        .iter()
        .map(|slot| [slot.name.clone(), if slot.available { "yes" } else { "no" }.into(), slot.detail.clone()]);
    let advice: String = status.warnings.iter().chain(&status.instructions).map(|line| format!("\n{line}")).collect();
    session.output.show(&status, || format!("{verdict}\n\n{}{advice}\n", headed(["SLOT", "READY", ""], rows)))
}
