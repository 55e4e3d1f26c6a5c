//! Reading who did what, and undoing it.

use researchx_core::{Cursor, Error, ErrorCode, Paging, Result};
use researchx_store::AuditRecord;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Access, Action, Context, Effects, Route};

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
    pub records: Vec<AuditRecord>,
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
        let (records, next) = context.app.database.audit_log(Some(context.workspace().id()), &page).await?;
        Ok(AuditLog { records, next })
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
        Ok(AuditLog { records, next })
    }
}

/// Performs the inverse of a recorded action, with the caller's own rights.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Undo {
    /// The id of a record in the workspace's log.
    pub record: String,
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
        let record = database.audit_record(Some(workspace), &self.record).await?.ok_or_else(|| {
            Error::not_found("the workspace's log has no such record", "`researchx log list` shows the ids.")
        })?;
        let refusal = |why: &str| {
            let message = format!("this {} {why}", record.call.action);
            Error::new(ErrorCode::InvalidTransition, message, "`researchx log list` shows what can be undone.")
        };
        let inverse = record.inverse.clone().ok_or_else(|| refusal("cannot be undone"))?;
        if !database.mark_undone(&record.id, true).await? {
            return Err(refusal("has been undone already"));
        }
        let mut actor = context.actor.within(workspace);
        actor.restores = inverse.restores;
        if let Err(error) = context.app.call_json(&actor, &inverse.action, inverse.input).await {
            database.mark_undone(&record.id, false).await?;
            return Err(error);
        }
        Ok(Undone { undone: AuditRecord { is_undone: true, ..record } })
    }
}
