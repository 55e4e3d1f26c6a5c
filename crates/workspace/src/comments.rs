//! Comments on the claims of a report. Each is kept with the version on which it was made, and shown on all of them.

use jiff::Timestamp;
use researchx_core::{Claim, Error, Result, Run, RunId};
use researchx_store::{Filed, Record, Workspace};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::bounds::prose;
use crate::versions::{Margin, counterpart};

const LONGEST_TEXT: usize = 5_000;

/// It never changes once it is stored.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Comment {
    claim: String,
    sentence: String,
    text: String,
}

impl Record for Comment {
    const KIND: &'static str = "comment";
    const MOST: u32 = 1_000;
    const WHEN_FULL: &'static str = "Delete those that have been dealt with.";
}

/// A comment, as one version of its report shows it.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ClaimComment {
    pub id: String,
    /// The id of its author.
    pub user: String,
    /// That person's name today.
    pub by: String,
    #[schemars(with = "String")]
    pub at: Timestamp,
    /// The version on which it was made.
    pub run: RunId,
    /// The id of its claim in the version that was asked for, unless that has no such claim.
    pub claim: Option<String>,
    /// The claim's wording when the comment was made.
    pub sentence: String,
    pub text: String,
}

/// Stores a comment on a claim of `run`.
pub async fn add(workspace: &Workspace, user: &str, run: &RunId, claim: &Claim, text: &str) -> Result<ClaimComment> {
    let text = text.trim();
    if text.is_empty() {
        return Err(Error::invalid("the comment is empty", "Give it some words."));
    }
    prose("comment", text, LONGEST_TEXT)?;
    let comment = Comment { claim: claim.id.clone(), sentence: claim.text.clone(), text: text.to_owned() };
    let margin = Margin::stored(workspace, user, run).await?;
    let stored = workspace.add(user, Some(&margin.id), &comment).await?;
    Ok(shown(stored, run, Some(claim)))
}

/// The comments on all versions of the report, oldest first, each with its claim in `run`.
pub async fn list(workspace: &Workspace, run: &Run) -> Result<Vec<ClaimComment>> {
    let own = Margin::of(workspace, &run.id).await?;
    let mut comments = Vec::new();
    let margins = own.of_report(workspace).await?;
    for margin in &margins {
        // A margin's revision counts its comments.
        if margin.revision == 0 {
            continue;
        }
        // A revision keeps a sentence as it was last edited, and not as it was commented on.
        let last = margins.iter().rfind(|other| other.numbered_by == margin.numbered_by).unwrap_or(margin);
        let is_elsewhere = margin.numbered_by != own.numbered_by;
        let edited = if is_elsewhere { workspace.result(&last.run).await.ok().flatten() } else { None };
        for comment in workspace.children::<Comment>(&margin.id, 0).await? {
            let claim = if is_elsewhere {
                let now = edited.as_ref().and_then(|edited| edited.claim(&comment.claim));
                counterpart(run, &comment.claim, now.map_or(&comment.sentence, |now| &now.text))
            } else {
                run.claim(&comment.claim)
            };
            comments.push(shown(comment, &margin.run, claim));
        }
    }
    comments.sort_by_key(|comment| comment.at);
    Ok(comments)
}

/// Deletes a comment for good.
pub async fn remove(workspace: &Workspace, id: &str) -> Result<()> {
    workspace.erase_record::<Comment>(id).await
}

fn shown(comment: Filed<Comment>, made_on: &RunId, claim: Option<&Claim>) -> ClaimComment {
    let Filed { id, user, owner, created_at, body: Comment { sentence, text, .. }, .. } = comment;
    let claim = claim.map(|claim| claim.id.clone());
    ClaimComment { id, user, by: owner, at: created_at, run: made_on.clone(), claim, sentence, text }
}
