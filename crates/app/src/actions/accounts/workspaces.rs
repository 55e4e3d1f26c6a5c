//! Workspaces, in which colleagues share runs, a library and tasks.

use researchx_core::{Error, Member, Membership, Result, Role};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::label;
use crate::{Access, Action, Context, Effects, Route};

const MOST_OWNED: usize = 100;

/// Makes a workspace, with the caller as its owner.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CreateWorkspace {
    pub name: String,
}

impl Action for CreateWorkspace {
    type Output = Membership;
    const NAME: &'static str = "workspaces.create";
    const ACCESS: Access = Access::User;
    const EFFECTS: Effects = Effects::WRITES;
    const ROUTE: Route = Route::post("/workspaces");

    async fn run(self, context: Context<'_>) -> Result<Membership> {
        let (name, database, user) = (label(&self.name)?, &context.app.database, context.actor.user());
        if database.memberships(user).await?.iter().filter(|one| one.role == Role::Owner).count() >= MOST_OWNED {
            return Err(Error::limit(
                format!("a user may own a limit of {MOST_OWNED} workspaces"),
                "Use tags instead.",
            ));
        }
        Ok(Membership { id: database.create_workspace(&name, user).await?.id().into(), name, role: Role::Owner })
    }
}

/// Renames the workspace.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RenameWorkspace {
    pub name: String,
}

impl Action for RenameWorkspace {
    type Output = Membership;
    const NAME: &'static str = "workspaces.rename";
    const ACCESS: Access = Access::OWNER;
    const EFFECTS: Effects = Effects::WRITES.undoable();
    const ROUTE: Route = Route::patch("/workspace");

    async fn run(self, context: Context<'_>) -> Result<Membership> {
        let (name, old) = (label(&self.name)?, context.app.place(context.actor, None).await?);
        context.workspace().rename(&name).await?;
        context.undone_by(&Self { name: old.name.clone() })?;
        Ok(Membership { name, ..old })
    }
}

/// Lists the members of the workspace.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListMembers {}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct MemberList {
    pub members: Vec<Member>,
}

impl Action for ListMembers {
    type Output = MemberList;
    const NAME: &'static str = "members.list";
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/workspace/members");

    async fn run(self, context: Context<'_>) -> Result<MemberList> {
        Ok(MemberList { members: context.workspace().members().await? })
    }
}

/// Lets a user into the workspace, or changes their role.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetMember {
    /// Their name or id.
    pub user: String,
    pub role: Role,
}

impl Action for SetMember {
    type Output = MemberList;
    const NAME: &'static str = "members.set";
    const ACCESS: Access = Access::OWNER;
    const EFFECTS: Effects = Effects::WRITES.undoable();
    const ROUTE: Route = Route::put("/workspace/members/{user}");

    async fn run(self, context: Context<'_>) -> Result<MemberList> {
        set_role(context, &self.user, Some(self.role)).await
    }
}

/// Takes a user out of the workspace. What they made there stays.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RemoveMember {
    /// Their name or id.
    pub user: String,
}

impl Action for RemoveMember {
    type Output = MemberList;
    const NAME: &'static str = "members.remove";
    const ACCESS: Access = Access::OWNER;
    const EFFECTS: Effects = Effects::WRITES.undoable();
    const ROUTE: Route = Route::delete("/workspace/members/{user}");

    async fn run(self, context: Context<'_>) -> Result<MemberList> {
        set_role(context, &self.user, None).await
    }
}

async fn set_role(context: Context<'_>, user: &str, role: Option<Role>) -> Result<MemberList> {
    let (user, workspace) = (context.user_called(user).await?.id, context.workspace());
    let old = workspace.members().await?.into_iter().find(|member| member.id == user);
    workspace.set_role(&user, role).await?;
    match old {
        Some(Member { role, .. }) => context.undone_by(&SetMember { user, role })?,
        None => context.undone_by(&RemoveMember { user })?,
    }
    ListMembers {}.run(context).await
}
