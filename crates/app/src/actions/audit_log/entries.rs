//! A record of the log as its reader needs it: what it was about, and whether they may undo it.

use std::ops::Deref;

use researchx_core::text::{one_line, shortened};
use researchx_core::{ErrorCode, Result, Role, User};
use researchx_store::{AuditRecord, Deletion};
use schemars::JsonSchema;
use serde::Serialize;

use super::Undo;
use crate::actions::trash::RestoreDeletion;
use crate::{Action, Context};

/// The fields of an input that may say what it was about, the best first.
const NAMING_FIELDS: [&str; 7] = ["question", "title", "name", "collection", "query", "url", "table"];
const LONGEST_SUBJECT: usize = 200;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct LogEntry {
    #[serde(flatten)]
    pub record: AuditRecord,
    /// What it was done to, such as a run's question or a task's title, as far as the caller may know.
    pub subject: Option<String>,
    /// Whether it can be undone, and the caller has the rights to do that.
    pub may_undo: bool,
}

impl Deref for LogEntry {
    type Target = AuditRecord;

    fn deref(&self) -> &AuditRecord {
        &self.record
    }
}

/// `records` must have been redacted for the caller, whose role is `role`. The installation's log has no role.
pub(super) async fn entries(
    context: Context<'_>,
    records: Vec<AuditRecord>,
    role: Option<Role>,
) -> Result<Vec<LogEntry>> {
    let reader = context.actor.account(&context.app.database).await?;
    let mut entries = Vec::new();
    for record in records {
        let deletion = deletion_made_by(context, &record).await?;
        let may_undo = may_undo(context, &record, deletion.is_some(), &reader, role);
        let subject = match deletion {
            Some(deletion) => Some(deletion.title),
            None => subject_of(context, &record, role.is_some()).await?,
        };
        let subject = subject.map(|text| shortened(&one_line(&text), LONGEST_SUBJECT)).filter(|text| !text.is_empty());
        entries.push(LogEntry { record, subject, may_undo });
    }
    Ok(entries)
}

/// An undo goes through the door twice: as itself, and as the inverse that it performs.
fn may_undo(context: Context<'_>, record: &AuditRecord, is_in_trash: bool, reader: &User, role: Option<Role>) -> bool {
    let may_call =
        |name: &str| context.app.action(name).is_ok_and(|action| action.authorise(context.actor, reader, role).is_ok());
    record.inverse.as_ref().is_some_and(|inverse| {
        let is_possible = !record.is_undone && (inverse.action != RestoreDeletion::NAME || is_in_trash);
        is_possible && may_call(Undo::NAME) && may_call(&inverse.action)
    })
}

/// The deletion that the record's inverse would restore, if that is still in the trash.
async fn deletion_made_by(context: Context<'_>, record: &AuditRecord) -> Result<Option<Deletion>> {
    let inverse = record.inverse.as_ref().filter(|inverse| inverse.action == RestoreDeletion::NAME);
    let Some(id) = inverse.and_then(|inverse| inverse.input["deletion"].as_str()) else { return Ok(None) };
    match context.workspace().deletion(id).await {
        Err(error) if error.code == ErrorCode::NotFound => Ok(None),
        found => found.map(Some),
    }
}

/// Titles are looked up when the log is read and never stored in it, so they go when their thing is deleted.
async fn subject_of(context: Context<'_>, record: &AuditRecord, is_of_workspace: bool) -> Result<Option<String>> {
    let input = &record.call.input;
    if input["deleted"].is_string() {
        return Ok(None);
    }
    if let Some(user) = input["user"].as_str() {
        return Ok(Some(context.app.database.user(user).await?.map_or_else(|| user.to_owned(), |user| user.name)));
    }
    let route = context.app.action(&record.call.action).ok().map(|action| action.route);
    let id = route.and_then(|route| route.parameters().next()).and_then(|name| input[name].as_str());
    if let Some(id) = id.filter(|_| is_of_workspace)
        && let Some(title) = context.workspace().title_of(id).await?
    {
        return Ok(Some(title));
    }
    // What was not recorded has a placeholder in square brackets.
    let is_placeholder = |text: &str| text.starts_with('[') && text.ends_with(']');
    let named = NAMING_FIELDS.into_iter().filter_map(|field| input[field].as_str()).find(|text| !is_placeholder(text));
    match (named, record.about.first()) {
        (None, Some(made)) if is_of_workspace && record.inverse.is_some() => context.workspace().title_of(made).await,
        _ => Ok(named.map(String::from)),
    }
}
