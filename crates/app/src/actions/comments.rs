//! Comments on the claims of a report. They are in no export, and nothing checks them.

use researchx_core::{Error, ErrorCode, Result, Role, RunId};
use researchx_store::missing;
use researchx_workspace::comments;
pub use researchx_workspace::comments::ClaimComment;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Gone;
use super::versions::claim_of;
use crate::action::describe;
use crate::{Access, Action, Context, Descriptor, Effects, Policy, Route};

pub(super) fn descriptors() -> Vec<Descriptor> {
    vec![describe::<CreateComment>(), describe::<ListComments>(), describe::<DeleteComment>()]
}

/// Comments on a claim of a run's report.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CreateComment {
    pub id: RunId,
    /// Such as `c4`.
    pub claim: String,
    pub text: String,
}

impl Action for CreateComment {
    type Output = ClaimComment;
    const NAME: &'static str = "comments.create";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES;
    const ROUTE: Route = Route::post("/runs/{id}/comments");
    const POLICY: Policy = Policy::USUAL.confidential();

    async fn run(self, context: Context<'_>) -> Result<ClaimComment> {
        let run = context.ended(&self.id).await?;
        let claim = claim_of(&run, &self.claim)?;
        comments::add(context.workspace(), context.actor.user(), &run.id, claim, &self.text).await
    }
}

/// Lists the comments on a run's report, oldest first. Those on its other versions are among them.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListComments {
    pub id: RunId,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct CommentList {
    pub comments: Vec<ClaimComment>,
}

impl Action for ListComments {
    type Output = CommentList;
    const NAME: &'static str = "comments.list";
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/runs/{id}/comments");

    async fn run(self, context: Context<'_>) -> Result<CommentList> {
        let run = context.ended(&self.id).await?;
        Ok(CommentList { comments: comments::list(context.workspace(), &run).await? })
    }
}

/// Deletes a comment of your own for good, or as an owner anyone's.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DeleteComment {
    /// Any version of the report.
    pub id: RunId,
    pub comment: String,
}

impl Action for DeleteComment {
    type Output = Gone;
    const NAME: &'static str = "comments.delete";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES;
    const ROUTE: Route = Route::delete("/runs/{id}/comments/{comment}");

    async fn run(self, context: Context<'_>) -> Result<Gone> {
        let (workspace, user, run) = (context.workspace(), context.actor.user(), context.ended(&self.id).await?);
        let all = comments::list(workspace, &run).await?;
        let comment = all.iter().find(|one| one.id == self.comment).ok_or_else(|| missing("comment", &self.comment))?;
        if comment.user != user && !context.app.database.holds_role(user, workspace.id(), Role::Owner).await? {
            let message = format!("that comment is by {}", comment.by);
            return Err(Error::new(ErrorCode::Forbidden, message, "Ask them, or an owner of the workspace."));
        }
        comments::remove(workspace, &self.comment).await?;
        Ok(Gone { deleted: self.comment, trashed: None })
    }
}
