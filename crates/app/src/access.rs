//! Who is calling, and in which workspace.

use std::net::IpAddr;

use researchx_core::{Digest, Error, ErrorCode, Membership, Result, RunId, Token, User, named_enum};
use researchx_store::{Credential, Database, LOCAL_USER, no_such_run};

use crate::Route;

named_enum! {
    /// The surface through which an action is called.
    pub enum Via {
        Cli = "cli",
        Http = "http",
        Mcp = "mcp",
        /// A schedule or a watch that has fallen due.
        Clock = "clock",
    }
}

/// Who performs an action. A user comes only from being at this machine, or from `App::authenticate`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Actor {
    identity: Identity,
    pub via: Via,
    /// By id or name. The default is the one that holds the run in question, or else the user's first.
    pub workspace: Option<String>,
    /// Whether runs are left to the queue, and not executed by the caller.
    pub detaches: bool,
    /// The model that acts for the user, if it is not the user in person.
    pub model: Option<String>,
    /// Whether a person has approved what that model is about to send out, or it sends nothing.
    pub(crate) is_cleared: bool,
    pub address: Option<IpAddr>,
    /// The id of the chat in which it acts.
    pub(crate) chat: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Identity {
    Stranger,
    Local,
    Holder(Credential),
    /// The server, on a standing order of this user.
    OnBehalfOf(String),
}

impl Actor {
    /// The person at this machine.
    pub fn local(via: Via) -> Self {
        Self { identity: Identity::Local, ..Self::stranger(via) }
    }

    pub fn stranger(via: Via) -> Self {
        let detaches = via != Via::Cli;
        Self {
            identity: Identity::Stranger,
            via,
            workspace: None,
            detaches,
            model: None,
            is_cleared: false,
            address: None,
            chat: None,
        }
    }

    pub(crate) fn on_behalf_of(user: &str) -> Self {
        Self { identity: Identity::OnBehalfOf(user.into()), ..Self::stranger(Via::Clock) }
    }

    /// This actor in that workspace, and in no other.
    pub fn within(&self, workspace: &str) -> Self {
        Self { workspace: Some(workspace.into()), ..self.clone() }
    }

    pub(crate) fn served_by(self, model: &str) -> Self {
        Self { model: Some(model.into()), ..self }
    }

    pub(crate) fn cleared(self) -> Self {
        Self { is_cleared: true, ..self }
    }

    /// The user's id, which is empty for a stranger.
    pub(crate) fn user(&self) -> &str {
        match &self.identity {
            Identity::Stranger => "",
            Identity::Local => LOCAL_USER,
            Identity::Holder(credential) => &credential.user,
            Identity::OnBehalfOf(user) => user,
        }
    }

    pub(crate) fn is_local(&self) -> bool {
        self.identity == Identity::Local
    }

    pub fn is_stranger(&self) -> bool {
        self.identity == Identity::Stranger
    }

    pub(crate) fn credential(&self) -> Option<&Credential> {
        match &self.identity {
            Identity::Holder(credential) => Some(credential),
            _ => None,
        }
    }

    pub(crate) fn token(&self) -> Option<&Token> {
        self.credential()?.token.as_ref()
    }

    /// How the audit log tells of the way that the call took.
    pub(crate) fn way(&self) -> String {
        let token = self.token().map(|token| format!(", token {}", token.name));
        let model = self.model.as_ref().map(|model| format!(", model {model}"));
        format!("{}{}{}", self.via, token.unwrap_or_default(), model.unwrap_or_default())
    }
}

/// Something that an action's path names, and whose workspace the caller need not know.
pub(crate) enum Held<'a> {
    Run(RunId),
    Chat(&'a str),
    Review(&'a str),
}

impl<'a> Held<'a> {
    pub(crate) fn by(route: Route, input: &'a serde_json::Value) -> Option<Self> {
        match route.path {
            path if path.starts_with("/runs/{id}") => {
                RunId::try_from(input["id"].as_str()?.to_owned()).ok().map(Self::Run)
            }
            path if path.starts_with("/chats/{chat}") => input["chat"].as_str().map(Self::Chat),
            path if path.starts_with("/reviews/{review}") => input["review"].as_str().map(Self::Review),
            _ => None,
        }
    }
}

impl Actor {
    /// The holder of a session's or token's secret.
    pub(crate) async fn authenticate(database: &Database, secret: &str, via: Via) -> Result<Self> {
        let credential = database.credential(&Digest::of(secret)).await?.ok_or_else(|| {
            let hint = "Log in again, or make a new token with `researchx tokens create`.";
            Error::new(ErrorCode::Unauthorized, "the session or token is not valid, or has expired", hint)
        })?;
        Ok(Self { identity: Identity::Holder(credential), ..Self::stranger(via) })
    }

    /// The actor's user, who must be able to log in.
    pub(crate) async fn account(&self, database: &Database) -> Result<User> {
        database.user(self.user()).await?.filter(|user| !user.is_disabled).ok_or_else(|| {
            let hint = "Log in, or send a token as `Authorization: Bearer TOKEN`.";
            Error::new(ErrorCode::Unauthorized, "this needs an account", hint)
        })
    }

    /// The workspaces that the actor can open.
    pub(crate) async fn memberships(&self, database: &Database) -> Result<Vec<Membership>> {
        let mut memberships = database.memberships(self.user()).await?;
        let only = self.token().and_then(|token| token.workspace.as_ref());
        memberships.retain(|membership| only.is_none_or(|only| *only == membership.id));
        Ok(memberships)
    }

    /// The workspace in which the actor means to act on `held`. Whatever they are no member of does not exist.
    pub(crate) async fn place(&self, database: &Database, held: Option<Held<'_>>) -> Result<Membership> {
        let all = self.memberships(database).await?;
        let missing = || Error::not_found("there is no such workspace", "`researchx workspaces list` shows yours.");
        let chosen = match &self.workspace {
            Some(wanted) => {
                let named: Vec<_> = all.iter().filter(|one| one.name.eq_ignore_ascii_case(wanted)).collect();
                match (all.iter().find(|one| one.id == *wanted), named.as_slice()) {
                    (Some(one), _) | (None, &[one]) => Some(one),
                    (None, []) => return Err(missing()),
                    _ => return Err(Error::invalid("several workspaces have that name", "Give its id.")),
                }
            }
            None => None,
        };
        let (holder, absent) = match held {
            None => return chosen.or(all.first()).cloned().ok_or_else(missing),
            Some(Held::Run(run)) => (database.workspace_of(&run).await?, no_such_run(&run)),
            Some(Held::Chat(chat)) => {
                (database.workspace_of_record(chat).await?, researchx_store::missing("chat", chat))
            }
            Some(Held::Review(review)) => {
                (database.workspace_of_record(review).await?, researchx_store::missing("review", review))
            }
        };
        let holder = all.iter().find(|one| Some(&one.id) == holder.as_ref());
        holder.filter(|holder| chosen.is_none_or(|chosen| chosen == *holder)).cloned().ok_or(absent)
    }
}
