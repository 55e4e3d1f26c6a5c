//! What an action declares about itself: who may call it, what it does, and which exceptions are made for it.

use researchx_core::Role;
use serde::Serialize;

/// Who may perform an action.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Anyone,
    /// Any user. The action concerns them alone, and no workspace.
    User,
    /// A member of the workspace with at least this role.
    Member(Role),
    Admin,
}

impl Access {
    pub const VIEWER: Self = Self::Member(Role::Viewer);
    pub const EDITOR: Self = Self::Member(Role::Editor);
    pub const OWNER: Self = Self::Member(Role::Owner);
}

/// What an action may do besides reading the workspace.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Effects {
    pub writes: bool,
    pub reaches_out: bool,
    pub reads_paths: bool,
    /// It leaves its inverse in the audit log.
    pub is_undoable: bool,
    /// It takes a `revision` besides its own fields, and fails with `CONFLICT` if what it changes is at another.
    pub checks_revision: bool,
}

impl Effects {
    pub const NONE: Self =
        Self { writes: false, reaches_out: false, reads_paths: false, is_undoable: false, checks_revision: false };
    pub const WRITES: Self = Self::NONE.writes();

    pub const fn writes(self) -> Self {
        Self { writes: true, ..self }
    }

    pub const fn reaches_out(self) -> Self {
        Self { reaches_out: true, ..self }
    }

    pub const fn reads_paths(self) -> Self {
        Self { reads_paths: true, ..self }
    }

    pub const fn undoable(self) -> Self {
        Self { is_undoable: true, ..self }
    }

    /// Such an action must make its change through `Context::editing` or `Context::revise`.
    pub const fn checks_revision(self) -> Self {
        Self { checks_revision: true, ..self }
    }
}

/// The exceptions that the checks around an action make for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Policy {
    /// A model in a chat may call it although it writes. No action that deletes anything has this.
    pub is_open_to_models: bool,
    /// A model may call it only once a person has approved what it sends out, or if it sends nothing.
    pub needs_approval: bool,
    /// It leads to searches without starting a run itself, so its user must be allowed to research.
    pub leads_to_research: bool,
    /// Someone needs it in order to clean up a full disk. Every `DELETE` is allowed then too.
    pub is_allowed_when_full: bool,
    /// What a model made with it in a chat moves with that chat to a new workspace, unless colleagues may be using it.
    pub moves_with_chat: bool,
    /// Its record goes in the installation's log, since the log of the workspace goes with the workspace.
    pub deletes_workspace: bool,
    /// The log says only what it was about. Colleagues must not see a blind reviewer's decisions there, and a comment
    /// that is deleted must not stay there.
    pub is_confidential: bool,
}

impl Policy {
    pub const USUAL: Self = Self {
        is_open_to_models: false,
        needs_approval: false,
        leads_to_research: false,
        is_allowed_when_full: false,
        moves_with_chat: false,
        deletes_workspace: false,
        is_confidential: false,
    };

    pub const fn open_to_models(self) -> Self {
        Self { is_open_to_models: true, ..self }
    }

    pub const fn needs_approval(self) -> Self {
        Self { needs_approval: true, ..self }
    }

    pub const fn leads_to_research(self) -> Self {
        Self { leads_to_research: true, ..self }
    }

    pub const fn allowed_when_full(self) -> Self {
        Self { is_allowed_when_full: true, ..self }
    }

    pub const fn moves_with_chat(self) -> Self {
        Self { moves_with_chat: true, ..self }
    }

    pub const fn confidential(self) -> Self {
        Self { is_confidential: true, ..self }
    }

    pub const fn deletes_workspace(self) -> Self {
        Self { deletes_workspace: true, ..self }
    }
}
