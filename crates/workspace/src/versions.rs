//! The versions of a report. Each is a run: the first, and then one for each edit or revision.
//!
//! A run that has been edited, revised or commented on, or is such a version, has a [`Margin`]. That record says which
//! report the run is a version of, and is the parent of its comments. It goes to the trash with its run.

use jiff::Timestamp;
use researchx_core::{Claim, Error, ErrorCode, Result, Run, RunId, Status};
use researchx_store::{Filed, Lock, Record, Workspace, companion_id};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MOST_VERSIONS: usize = 500;
/// A try for a lock lasts about a tenth of a second, so this is about a minute.
const TRIES_FOR_A_TURN: usize = 600;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct VersionList {
    /// Oldest first. A version that has been deleted is left out.
    pub versions: Vec<ReportVersion>,
    /// The one on which the next edit builds: the last, unless that is a revision which failed or was stopped.
    pub newest: RunId,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ReportVersion {
    pub run: RunId,
    /// The name of the person who made it.
    pub by: String,
    #[schemars(with = "String")]
    pub at: Timestamp,
    pub status: Status,
    /// None for the report as it was first written.
    pub change: Option<VersionChange>,
}

/// How a version differs from the one that it was made from.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum VersionChange {
    /// A person reworded the claim with this id.
    Edit { claim: String },
    /// A model changed the report as it was told.
    Revision { instruction: String },
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Margin {
    pub(crate) run: RunId,
    /// The first version, which names the report even after it has been deleted.
    report: RunId,
    /// The version that gave the claims their ids. An edit keeps those, and a revision counts afresh.
    pub(crate) numbered_by: RunId,
    change: Option<VersionChange>,
}

impl Record for Margin {
    const KIND: &'static str = "margin";
    const MOST: u32 = u32::MAX;

    fn key(&self) -> Option<String> {
        Some(format!("{}/{}", self.report, self.run))
    }
}

impl Margin {
    /// A run that has none stored is the first version of its report.
    pub(crate) async fn of(workspace: &Workspace, run: &RunId) -> Result<Self> {
        match workspace.record::<Self>(&companion_id(run.as_str())).await {
            Ok(stored) => Ok(stored.body),
            Err(error) if error.code == ErrorCode::NotFound => {
                Ok(Self { run: run.clone(), report: run.clone(), numbered_by: run.clone(), change: None })
            }
            Err(error) => Err(error),
        }
    }

    /// The same, stored in the name of `user` if it has not been.
    pub(crate) async fn stored(workspace: &Workspace, user: &str, run: &RunId) -> Result<Filed<Self>> {
        let margin = Self::of(workspace, run).await?;
        workspace.ensure_companion(run, user, &margin).await
    }

    /// The stored margins of all versions of its report, oldest first.
    pub(crate) async fn of_report(&self, workspace: &Workspace) -> Result<Vec<Filed<Self>>> {
        workspace.keyed_under(&format!("{}/", self.report)).await
    }
}

/// The versions of the report of which `run` is one.
pub async fn list(workspace: &Workspace, run: &RunId) -> Result<VersionList> {
    let own = Margin::of(workspace, run).await?;
    let mut margins: Vec<Margin> = own.of_report(workspace).await?.into_iter().map(|filed| filed.body).collect();
    if margins.is_empty() {
        margins.push(own);
    }
    let mut versions = Vec::new();
    for margin in margins {
        let stored = match workspace.run(&margin.run).await {
            Ok(stored) => stored,
            Err(error) if error.code == ErrorCode::NotFound => continue,
            Err(error) => return Err(error),
        };
        let (by, at, status) = (stored.filing.owner, stored.created_at, stored.status);
        versions.push(ReportVersion { run: margin.run, by, at, status, change: margin.change });
    }
    let newest = versions.iter().rfind(|version| !version.was_given_up()).map_or(run, |version| &version.run).clone();
    Ok(VersionList { versions, newest })
}

impl ReportVersion {
    fn was_given_up(&self) -> bool {
        let is_revision = matches!(self.change, Some(VersionChange::Revision { .. }));
        is_revision && self.status.has_ended() && self.status != Status::Completed
    }
}

/// Waits until nobody else is making a version of the report, and gives its newest. Keep the lock until the new version
/// has been [recorded](record), or two that are made at once would each lack the other's change.
pub async fn take_turn(workspace: &Workspace, run: &RunId) -> Result<(Lock, RunId)> {
    let name = format!("report-{}", Margin::of(workspace, run).await?.report);
    for _ in 0..TRIES_FOR_A_TURN {
        let Some(lock) = workspace.lock(&name).await? else { continue };
        let VersionList { versions, newest } = list(workspace, run).await?;
        if versions.len() >= MOST_VERSIONS {
            let message = format!("the report has reached the limit of {MOST_VERSIONS} versions");
            return Err(Error::limit(message, "Delete some of the earlier ones."));
        }
        return Ok((lock, newest));
    }
    Err(Error::conflict(
        "another change to this report is still being checked",
        "Nothing was saved. Try again shortly.",
    ))
}

/// Notes that `run` is a version of the report of `parent`.
pub async fn record(
    workspace: &Workspace,
    user: &str,
    parent: &RunId,
    run: &RunId,
    change: VersionChange,
) -> Result<()> {
    let Margin { report, numbered_by, .. } = Margin::stored(workspace, user, parent).await?.body;
    let numbered_by = if matches!(change, VersionChange::Edit { .. }) { numbered_by } else { run.clone() };
    let margin = Margin { run: run.clone(), report, numbered_by, change: Some(change) };
    workspace.ensure_companion(run, user, &margin).await.map(drop)
}

/// The claim of `run` that another version has as `text` under `id`. It has that wording, and either that id or no twin.
pub fn counterpart<'r>(run: &'r Run, id: &str, text: &str) -> Option<&'r Claim> {
    let alike: Vec<&Claim> = run.claims.iter().filter(|claim| claim.text == text).collect();
    alike.iter().copied().find(|claim| claim.id == id || alike.len() == 1)
}
