//! People and their rights: logging in, users, tokens, keys of one's own, and workspaces.

mod keys;
mod oidc;
mod sessions;
mod tokens;
mod users;
mod workspaces;

use researchx_core::text::one_line;
use researchx_core::{Error, Result, User};

pub use self::keys::{DeleteOwnKey, ListOwnKeys, OwnKey, OwnKeyList, SetOwnKey};
pub use self::oidc::{BeginOidcLogin, BegunLogin, FinishOidcLogin, GetLoginOptions, LoginOptions};
pub use self::sessions::{GetMe, LogIn, LogOut, LoggedIn, LoggedOut, Me, UpdateMe};
pub use self::tokens::{CreateToken, IssuedToken, ListTokens, RevokeToken, TokenList};
pub use self::users::{Account, CreateUser, ListUsers, UpdateUser, UserList};
pub use self::workspaces::{
    AddMember, CreateWorkspace, DeleteWorkspace, GetOverrides, LeaveWorkspace, ListMembers, MemberList, RemoveMember,
    RenameWorkspace, SentOverrides, SetMember, SetOverrides, UpdateOverrides,
};
use crate::action::describe;
pub use crate::settings::Overrides;
use crate::{Context, Descriptor};

const LONGEST_NAME: usize = 64;

pub(super) fn descriptors() -> Vec<Descriptor> {
    vec![
        describe::<LogIn>(),
        describe::<LogOut>(),
        describe::<GetLoginOptions>(),
        describe::<BeginOidcLogin>(),
        describe::<FinishOidcLogin>(),
        describe::<GetMe>(),
        describe::<UpdateMe>(),
        describe::<ListOwnKeys>(),
        describe::<SetOwnKey>(),
        describe::<DeleteOwnKey>(),
        describe::<CreateToken>(),
        describe::<ListTokens>(),
        describe::<RevokeToken>(),
        describe::<CreateUser>(),
        describe::<ListUsers>(),
        describe::<UpdateUser>(),
        describe::<CreateWorkspace>(),
        describe::<RenameWorkspace>(),
        describe::<DeleteWorkspace>(),
        describe::<LeaveWorkspace>(),
        describe::<GetOverrides>(),
        describe::<SetOverrides>(),
        describe::<UpdateOverrides>(),
        describe::<ListMembers>(),
        describe::<AddMember>(),
        describe::<SetMember>(),
        describe::<RemoveMember>(),
    ]
}

impl Context<'_> {
    /// The user of that name, or else of that id.
    async fn user_called(self, name: &str) -> Result<User> {
        let database = &self.app.database;
        let user = match database.user_named(&name.trim().to_lowercase()).await? {
            Some((user, _)) => Some(user),
            None => database.user(name).await?,
        };
        user.ok_or_else(|| {
            Error::not_found("there is no user of that name", "An administrator adds one with `researchx users add`.")
        })
    }
}

/// Plain ASCII, so that no two names look alike.
fn user_name(name: &str) -> Result<String> {
    let name = name.trim().to_lowercase();
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_@+".contains(&byte));
    if !is_plain || name.len() > LONGEST_NAME || !name.starts_with(|first: char| first.is_ascii_alphanumeric()) {
        let message = format!("a user's name has 1 to {LONGEST_NAME} of a-z, 0-9 and . - _ @ +");
        return Err(Error::invalid(message, "Use something like ada or ada@example.org."));
    }
    Ok(name)
}

/// A name for a workspace or a token.
fn label(name: &str) -> Result<String> {
    let refusal = || Error::invalid(format!("a name has 1 to {LONGEST_NAME} characters"), "Choose another.");
    Some(one_line(name)).filter(|name| (1..=LONGEST_NAME).contains(&name.chars().count())).ok_or_else(refusal)
}
