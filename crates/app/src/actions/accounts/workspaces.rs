//! Workspaces, in which colleagues share runs, a library and tasks.

use researchx_core::{Error, ErrorCode, Member, Membership, Result, Role};
use researchx_store::{Expected, PERSONAL, Revised};
use researchx_workspace::bounds::line;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::label;
use crate::actions::Gone;
use crate::files::remove_folder;
use crate::settings::Overrides;
use crate::settings::agents::check_effort;
use crate::{Access, Action, Context, Effects, Policy, Route};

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
            return Err(Error::limit(format!("a user may own a limit of {MOST_OWNED} workspaces"), "Delete one."));
        }
        Ok(Membership {
            id: database.create_workspace(&name, user).await?.id().into(),
            name,
            role: Role::Owner,
            revision: 0,
        })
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
    const EFFECTS: Effects = Effects::WRITES.undoable().checks_revision();
    const ROUTE: Route = Route::patch("/workspace");

    async fn run(self, context: Context<'_>) -> Result<Membership> {
        let (name, place) = (label(&self.name)?, context.actor.place(&context.app.database, None).await?);
        let (new, old) = context.editing().rename(&name).await?;
        context.undone_unless_changed(&Self { name: old }, &new)?;
        Ok(Membership { name, revision: new.revision, ..place })
    }
}

/// Lists the members of the workspace.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListMembers {}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct MemberList {
    pub members: Vec<Member>,
    /// The workspace's. It rises with each change to its members or its name.
    pub revision: u64,
}

impl Action for ListMembers {
    type Output = MemberList;
    const NAME: &'static str = "members.list";
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/workspace/members");

    async fn run(self, context: Context<'_>) -> Result<MemberList> {
        // The revision is read first, so that it is never newer than the list.
        let revision = context.actor.place(&context.app.database, None).await?.revision;
        Ok(MemberList { members: context.workspace().members().await?, revision })
    }
}

/// Lets a user into the workspace. It fails with `CONFLICT` if they are a member already.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddMember {
    /// Their name or id.
    pub user: String,
    pub role: Role,
}

impl Action for AddMember {
    type Output = MemberList;
    const NAME: &'static str = "members.add";
    const ACCESS: Access = Access::OWNER;
    const EFFECTS: Effects = Effects::WRITES.undoable().checks_revision();
    const ROUTE: Route = Route::post("/workspace/members");

    async fn run(self, context: Context<'_>) -> Result<MemberList> {
        let add = |old: Option<Role>| match old {
            Some(role) => Err(Error::conflict(
                format!("{} is a member already, with the role {role}", self.user),
                "If you mean to change their role, do that in the list of members.",
            )),
            None => Ok(Some(self.role)),
        };
        change_role(context, &self.user, add).await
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
    const EFFECTS: Effects = Effects::WRITES.undoable().checks_revision();
    const ROUTE: Route = Route::put("/workspace/members/{user}");

    async fn run(self, context: Context<'_>) -> Result<MemberList> {
        change_role(context, &self.user, |_| Ok(Some(self.role))).await
    }
}

/// Takes a user out of the workspace. What they made there stays, and their schedules and watches are paused.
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
    const EFFECTS: Effects = Effects::WRITES.undoable().checks_revision();
    const ROUTE: Route = Route::delete("/workspace/members/{user}");

    async fn run(self, context: Context<'_>) -> Result<MemberList> {
        change_role(context, &self.user, |_| Ok(None)).await
    }
}

/// Takes the caller out of a workspace. What they made there stays.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LeaveWorkspace {
    /// Its id or name.
    pub place: String,
}

impl Action for LeaveWorkspace {
    type Output = Membership;
    const NAME: &'static str = "workspaces.leave";
    const ACCESS: Access = Access::User;
    const EFFECTS: Effects = Effects::WRITES;
    const ROUTE: Route = Route::post("/workspaces/{place}/leave");

    async fn run(self, context: Context<'_>) -> Result<Membership> {
        let place = context.actor.within(&self.place).place(&context.app.database, None).await?;
        context.app.database.workspace(&place.id).set_role(context.actor.user(), None).await?;
        context.app.pause_if_gone(context.actor.user(), &place.id).await?;
        context.record_in(&place.id, Self::NAME, serde_json::json!({})).await.map(|()| place)
    }
}

async fn change_role(
    context: Context<'_>,
    user: &str,
    change: impl FnOnce(Option<Role>) -> Result<Option<Role>>,
) -> Result<MemberList> {
    let user = context.user_called(user).await?.id;
    let (new, old) = context.editing().change_role(&user, change).await?;
    context.app.pause_if_gone(&user, context.workspace().id()).await?;
    match old {
        Some(role) => context.undone_unless_changed(&SetMember { user, role }, &new)?,
        None => context.undone_unless_changed(&RemoveMember { user }, &new)?,
    }
    Ok(MemberList { members: context.workspace().members().await?, revision: new.revision })
}

/// Gives the settings that the workspace has of its own.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetOverrides {}

impl Action for GetOverrides {
    type Output = Revised<Overrides>;
    const NAME: &'static str = "workspaces.overrides";
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/workspace/overrides");

    async fn run(self, context: Context<'_>) -> Result<Revised<Overrides>> {
        context.workspace().sole().await
    }
}

/// Replaces the settings that the workspace has of its own.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetOverrides {
    pub overrides: SentOverrides,
}

/// The settings as `workspaces.overrides` gives them, so that they can be read, changed and sent back.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SentOverrides {
    /// If there has been a change since this revision, the request fails with `CONFLICT`.
    pub revision: Option<u64>,
    #[serde(flatten)]
    pub settings: Overrides,
}

impl Action for SetOverrides {
    type Output = Revised<Overrides>;
    const NAME: &'static str = "workspaces.override";
    const ACCESS: Access = Access::OWNER;
    const EFFECTS: Effects = Effects::WRITES.undoable().checks_revision();
    const ROUTE: Route = Route::put("/workspace/overrides");

    async fn run(self, context: Context<'_>) -> Result<Revised<Overrides>> {
        let SentOverrides { revision, settings } = self.overrides;
        let workspace = match revision {
            Some(revision) => context.workspace().expecting(Expected::Revision(revision)),
            None => context.editing(),
        };
        let new = tidied(settings)?;
        let replace = |stored: &mut Overrides| Ok(std::mem::replace(stored, new));
        let (new, old) = workspace.change_sole(context.actor.user(), replace).await?;
        context.undone_unless_changed(&Self { overrides: SentOverrides { revision: None, settings: old } }, &new)?;
        Ok(new)
    }
}

/// Changes some of the settings that the workspace has of its own. What is left out stays as it is.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UpdateOverrides {
    /// By the names that `workspaces.overrides` gives. Null takes a setting away.
    pub changes: Map<String, Value>,
}

impl Action for UpdateOverrides {
    type Output = Revised<Overrides>;
    const NAME: &'static str = "workspaces.update_overrides";
    const ACCESS: Access = Access::OWNER;
    const EFFECTS: Effects = Effects::WRITES.undoable().checks_revision();
    const ROUTE: Route = Route::patch("/workspace/overrides");

    async fn run(mut self, context: Context<'_>) -> Result<Revised<Overrides>> {
        let change = |stored: &mut Overrides| {
            let mut all = crate::app::as_json(&*stored)?;
            self.changes.iter_mut().for_each(|(name, value)| std::mem::swap(value, &mut all[name]));
            let misfit = |cause: serde_json::Error| {
                let problem = researchx_core::text::shortened(&cause.to_string(), 400);
                Error::invalid(problem, "`researchx workspaces override` lists the settings.")
            };
            *stored = tidied(serde_json::from_value(all).map_err(misfit)?)?;
            Ok(())
        };
        let (new, ()) = context.editing().change_sole(context.actor.user(), change).await?;
        context.undone_unless_changed(&self, &new)?;
        Ok(new)
    }
}

fn tidied(mut new: Overrides) -> Result<Overrides> {
    check_effort(new.reasoning_effort.as_deref())?;
    for name in [&mut new.model, &mut new.planner, &mut new.writer, &mut new.judge].into_iter().flatten() {
        *name = line("model's name", name, 200)?;
    }
    Ok(new)
}

/// Deletes the workspace with all that it holds, for good. What its aliases point at is not touched.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DeleteWorkspace {
    /// Its name, to show that no other is meant.
    pub name: String,
}

impl Action for DeleteWorkspace {
    type Output = Gone;
    const NAME: &'static str = "workspaces.delete";
    const ACCESS: Access = Access::OWNER;
    const EFFECTS: Effects = Effects::WRITES;
    const ROUTE: Route = Route::delete("/workspace");
    const POLICY: Policy = Policy::USUAL.deletes_workspace();

    async fn run(self, context: Context<'_>) -> Result<Gone> {
        let (workspace, database) = (context.workspace(), &context.app.database);
        let refuse = |message: &str, hint: &str| Err(Error::new(ErrorCode::InvalidTransition, message, hint));
        if context.actor.place(&context.app.database, None).await?.name != self.name {
            return Err(Error::invalid(
                "that is not the name of this workspace",
                "Choose the workspace, and give its name exactly.",
            ));
        }
        if workspace.id() == PERSONAL || database.memberships(context.actor.user()).await?.len() == 1 {
            return refuse(
                "this workspace must stay: it is the first, or your only one",
                "Delete what it holds instead.",
            );
        }
        if workspace.run_counts().await?.into_iter().any(|(status, count)| count > 0 && status.is_under_way()) {
            return refuse("the workspace has runs under way", "Cancel them, or wait for them to end.");
        }
        let collections = workspace.collections().await?;
        workspace.delete().await?;
        // Nothing leads to these once the workspace is gone, so one failure must not keep the other.
        let indexes = context.runtime.services.library.discard_indexes(&collections).await;
        indexes
            .and(remove_folder(context.uploads().folder()).await)
            .map(|()| Gone { deleted: workspace.id().into(), trashed: None })
    }
}
