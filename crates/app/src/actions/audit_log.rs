//! Reading who did what, and undoing it.

mod entries;

use researchx_core::{Cursor, Error, ErrorCode, Paging, Result};
use researchx_store::{AuditRecord, Call, Expected};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::entries::LogEntry;
use self::entries::entries;
use crate::{Access, Action, Context, Effects, Route};

/// How many of the latest records are searched for the change that stands in the way of an undo.
const RECORDS_SEARCHED: u32 = 200;

/// Lists what was done and refused in the workspace, newest first.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReadAuditLog {
    #[schemars(range(min = 1, max = Paging::MOST))]
    pub limit: Option<u32>,
    pub cursor: Option<Cursor>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct AuditLog {
    pub records: Vec<LogEntry>,
    pub next: Option<Cursor>,
}

impl Action for ReadAuditLog {
    type Output = AuditLog;
    const NAME: &'static str = "log.list";
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/log");

    async fn run(self, context: Context<'_>) -> Result<AuditLog> {
        let page = Paging::new(self.limit, self.cursor)?;
        let (mut records, next) = context.app.database.audit_log(Some(context.workspace().id()), &page).await?;
        redact(context, &mut records).await?;
        let role = context.actor.within(context.workspace().id()).place(&context.app.database, None).await?.role;
        Ok(AuditLog { records: entries(context, records, Some(role)).await?, next })
    }
}

/// Lists what was done outside any workspace, newest first: logins, accounts, tokens and settings.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReadInstallationLog {
    #[schemars(range(min = 1, max = Paging::MOST))]
    pub limit: Option<u32>,
    pub cursor: Option<Cursor>,
}

impl Action for ReadInstallationLog {
    type Output = AuditLog;
    const NAME: &'static str = "log.installation";
    const ACCESS: Access = Access::Admin;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/log/installation");

    async fn run(self, context: Context<'_>) -> Result<AuditLog> {
        let (records, next) = context.app.database.audit_log(None, &Paging::new(self.limit, self.cursor)?).await?;
        Ok(AuditLog { records: entries(context, records, None).await?, next })
    }
}

/// Performs the inverse of a recorded action, with the caller's own rights. It fails with `CONFLICT` if the thing
/// has changed since.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Undo {
    /// The id of a record in the workspace's log.
    pub record: String,
    /// Undoes it even if the thing has changed since, at the cost of those changes.
    #[serde(default)]
    pub force: bool,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Undone {
    pub undone: AuditRecord,
}

impl Action for Undo {
    type Output = Undone;
    const NAME: &'static str = "log.undo";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES;
    const ROUTE: Route = Route::post("/log/{record}/undo");

    async fn run(self, context: Context<'_>) -> Result<Undone> {
        let (database, workspace) = (&context.app.database, context.workspace().id());
        let mut record = database.audit_record(Some(workspace), &self.record).await?.ok_or_else(|| {
            Error::not_found("the workspace's log has no such record", "`researchx log list` shows the ids.")
        })?;
        redact(context, std::slice::from_mut(&mut record)).await?;
        let refusal = |why: &str| {
            let message = format!("this {} {why}", record.call.action);
            Error::new(ErrorCode::InvalidTransition, message, "`researchx log list` shows what can be undone.")
        };
        let inverse = record.inverse.clone().ok_or_else(|| refusal("cannot be undone"))?;
        let expected = match &inverse.fingerprint {
            _ if self.force || record.is_undone || !context.app.action(&inverse.action)?.effects.checks_revision => {
                Expected::Anything
            }
            Some(fingerprint) => Expected::Content(fingerprint.clone()),
            None => return Err(not_undone(&record, "its record is too old to tell what has changed since")),
        };
        let is_checked = expected != Expected::Anything;
        if !database.mark_undone(&record.id, true).await? {
            return Err(refusal("has been undone already"));
        }
        let actor = context.actor.within(workspace);
        if let Err(error) = context.app.call_expecting(&actor, expected, &inverse.action, inverse.input.clone()).await {
            database.mark_undone(&record.id, false).await?;
            if is_checked && error.code == ErrorCode::Conflict {
                let later = last_change(context, &record, &inverse).await?.map(|later| {
                    format!(" ({} by {}, {})", later.call.action, later.actor, later.at.strftime("%F %R UTC"))
                });
                return Err(not_undone(&record, &format!("{error}{}", later.unwrap_or_default())));
            }
            return Err(error);
        }
        Ok(Undone { undone: AuditRecord { is_undone: true, ..record } })
    }
}

/// What is about something in the trash is only for whoever deleted that, and for the owners.
async fn redact(context: Context<'_>, records: &mut [AuditRecord]) -> Result<()> {
    match context.limited_to().await? {
        Some(reader) => context.app.database.redact(context.workspace().id(), &reader, records).await,
        None => Ok(()),
    }
}

fn not_undone(record: &AuditRecord, why: &str) -> Error {
    let hint =
        "Undoing it may discard later work. To undo it all the same, add --force, or `\"force\": true` in the API.";
    Error::conflict(format!("this {} was not undone, because {why}", record.call.action), hint)
}

/// The latest action after `record` that changed the thing which its `inverse` is about, if the log shows one.
async fn last_change(context: Context<'_>, record: &AuditRecord, inverse: &Call) -> Result<Option<AuditRecord>> {
    let ids: Vec<_> = context.app.action(&inverse.action)?.route.parameters().collect();
    let is_change = |later: &AuditRecord| {
        let Call { action, input, .. } = &later.call;
        let is_same_thing = match ids.as_slice() {
            [] => *action == inverse.action,
            ids => ids.iter().all(|id| input[id] == inverse.input[id]),
        };
        is_same_thing
            && later.error.is_none()
            && context.app.action(action).is_ok_and(|action| action.effects.checks_revision)
    };
    let page = Paging::new(Some(RECORDS_SEARCHED), None)?;
    let (latest, _) = context.app.database.audit_log(Some(context.workspace().id()), &page).await?;
    Ok(latest.into_iter().take_while(|later| later.at > record.at).find(is_change))
}
