//! Editing a report's sentences, its versions, and the comments on it.

use researchx_app::actions::comments::{ClaimComment, CreateComment, ListComments};
use researchx_app::actions::versions::{ListVersions, ReportVersion, RewordClaim, VersionChange};
use researchx_core::text::{one_line, shortened};
use researchx_core::{Claim, Result, RunId};

use crate::output::{Exit, headed};
use crate::session::Session;

pub(super) async fn reword(session: &Session, edit: RewordClaim) -> Result<Exit> {
    let run = session.call(edit).await?;
    let is_new = |claim: &&Claim| claim.edit.as_ref().is_some_and(|edit| edit.at == run.created_at);
    let verdict = |claim: &Claim| format!("{} is {}. {}\n", claim.id, claim.verdict, claim.reason);
    let told = run.claims.iter().find(is_new).map(verdict).unwrap_or_default();
    session.output.show(&run, || format!("{told}The new version is run {}.\n", run.id))
}

pub(super) async fn list(session: &Session, id: RunId) -> Result<Exit> {
    let list = session.call(ListVersions { id }).await?;
    let row = |ReportVersion { run, by, at, status, change }: &ReportVersion| {
        let change = match change {
            None => "first written".to_owned(),
            Some(VersionChange::Edit { claim }) => format!("edited {claim}"),
            Some(VersionChange::Revision { instruction }) => format!("revised: {}", shortened(instruction, 60)),
        };
        [run.to_string(), at.strftime("%F %R").to_string(), by.clone(), status.to_string(), change]
    };
    session
        .output
        .show(&list, || headed(["RUN", "MADE (UTC)", "BY", "STATUS", "CHANGE"], list.versions.iter().map(row)))
}

/// `new` is a claim's id and what is to be said of it.
pub(super) async fn comment(session: &Session, id: RunId, new: Option<(String, String)>) -> Result<Exit> {
    if let Some((claim, text)) = new {
        session.call(CreateComment { id: id.clone(), claim, text }).await?;
    }
    let list = session.call(ListComments { id }).await?;
    let row = |ClaimComment { id, claim, by, at, text, .. }: &ClaimComment| {
        [id.clone(), claim.clone().unwrap_or_default(), by.clone(), at.strftime("%F %R").to_string(), one_line(text)]
    };
    session.output.show(&list, || headed(["ID", "CLAIM", "BY", "AT (UTC)", "COMMENT"], list.comments.iter().map(row)))
}
