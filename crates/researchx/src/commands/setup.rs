//! `researchx methods`, `models` and `config`.

use console::style;
use indicatif::HumanBytes;
use researchx_app::actions::{EmbeddedModel, ListMethods, Method, ModelList, ShowConfig};
use researchx_core::Result;
use serde_json::Value;

use crate::output::{Exit, table};
use crate::session::Session;

pub(super) async fn methods(session: &Session) -> Result<Exit> {
    let list = session.call(ListMethods {}).await?;
    let describe = |Method { id, card, dials }: &Method| {
        let shape = format!("depth {}, breadth {}, {}", dials.depth, dials.breadth, dials.format);
        format!("{}  {} ({shape})\n    {}\n    Not for: {}\n", style(id).bold(), card.name, card.purpose, card.not_for)
    };
    session.output.show(&list, || list.methods.iter().map(describe).collect::<Vec<_>>().join("\n"))
}

pub(super) fn models(session: &Session, list: &ModelList) -> Result<Exit> {
    let row = |model: &EmbeddedModel| {
        let state = if model.present { "ready" } else { "not downloaded" };
        [model.role.clone(), model.name.clone(), HumanBytes(model.bytes).to_string(), state.into()]
    };
    let header = ["ROLE", "MODEL", "SIZE", "STATE"].map(String::from);
    session.output.show(list, || table(&std::iter::once(header).chain(list.models.iter().map(row)).collect::<Vec<_>>()))
}

pub(super) async fn config(session: &Session) -> Result<Exit> {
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
