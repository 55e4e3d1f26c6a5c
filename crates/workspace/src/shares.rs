//! The links by which anyone can read one report.

use researchx_core::{Digest, ErrorCode, Result, RunId};
use researchx_store::{Filed, Record, Workspace};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Share {
    pub run: RunId,
    /// Of the secret in the link. The secret itself is stored nowhere.
    pub hash: Digest,
    /// The ids of the run's sources that are the workspace's own documents, cited or not.
    pub private_sources: Vec<String>,
}

impl Record for Share {
    const KIND: &'static str = "share link";
    const WHEN_FULL: &'static str = "Revoke some.";

    fn key(&self) -> Option<String> {
        Some(self.hash.to_string())
    }
}

/// Oldest first.
pub async fn of_run(workspace: &Workspace, run: &str) -> Result<Vec<Filed<Share>>> {
    let mut shares = workspace.all::<Share>().await?;
    shares.retain(|share| share.run.as_str() == run);
    Ok(shares)
}

/// Ends the links to a run for good, so that restoring it from the trash does not publish it again.
pub async fn revoke_all(workspace: &Workspace, run: &str) -> Result<()> {
    for share in of_run(workspace, run).await? {
        if let Err(error) = workspace.remove::<Share>(&share.id).await
            && error.code != ErrorCode::NotFound
        {
            return Err(error);
        }
    }
    Ok(())
}
