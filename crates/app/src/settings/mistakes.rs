//! Putting a mistake in the configuration into words. A value is never repeated, since it may be a key.

use std::fmt::Display;
use std::path::Path;

use researchx_core::Error;

use super::{Settings, leaves};

const SEE_THE_MANUAL: &str = "Correct the setting. docs/configuration.md lists them all.";

pub(crate) fn mistake(place: impl Display, problem: &str) -> Error {
    Error::invalid(format!("{place}: {}", problem.trim_end()), SEE_THE_MANUAL)
}

/// `name` is not among the `known` things of its kind.
pub(crate) fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
    let known: Vec<_> = known.into_iter().collect();
    let hint = match nearest(name, &known) {
        Some(near) => format!("Did you mean `{near}`?"),
        None if (1..=16).contains(&known.len()) => format!("Use one of: {}.", known.join(", ")),
        None => SEE_THE_MANUAL.into(),
    };
    Error::invalid(format!("there is no {kind} `{name}`"), hint)
}

pub(super) fn line_of(file: &Path, text: &str, offset: usize) -> String {
    format!("{}, line {}", file.display(), text[..text.floor_char_boundary(offset)].matches('\n').count() + 1)
}

/// The parser's full message quotes the line, so only its gist is used.
pub(super) fn of_parser(place: impl Display, error: &toml::de::Error) -> Error {
    let problem = error.message();
    if problem.starts_with("unknown field `") {
        let names: Vec<_> = problem.split('`').skip(1).step_by(2).collect();
        let all = Settings::default().shown().map(|shown| leaves(&shown)).unwrap_or_default();
        let (name, siblings) = (names[0], &names[1..]);
        let elsewhere = all.iter().map(|(key, _)| key.as_str()).filter(|key| last_part(key) == name);
        let known: Vec<_> = elsewhere.collect();
        let is_misplaced = !known.is_empty() && nearest(name, siblings).is_none();
        let error = unknown("setting", name, if is_misplaced { &known[..] } else { siblings }.iter().copied());
        return Error { message: format!("{place}: {} here", error.message), ..error };
    }
    if problem.starts_with("invalid type: map, expected a sequence") {
        return mistake(place, "this is a list, whose tables take double brackets, as in [[agents.writer]]");
    }
    match (problem.split_once(" \""), problem.rsplit_once("\", expected")) {
        (Some((before, _)), Some((_, after))) => mistake(place, &format!("{before}, expected{after}")),
        _ => mistake(place, problem),
    }
}

/// The known name that `name` is a slip for, or the tail of.
fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let name = name.to_lowercase().replace('-', "_");
    let allowed = (last_part(&name).chars().count() / 3).max(1);
    let distance = |known: &str| {
        let is_part = last_part(known) == last_part(&name) || known.starts_with(&name) || known.ends_with(&name);
        strsim::damerau_levenshtein(&name, known).min(if is_part && name.len() > 2 { allowed } else { usize::MAX })
    };
    let near = known.iter().map(|known| (distance(known), *known)).filter(|(distance, _)| *distance <= allowed);
    near.min_by_key(|(distance, _)| *distance).map(|(_, known)| known)
}

pub(super) fn last_part(key: &str) -> &str {
    key.rsplit('.').next().unwrap_or(key)
}
