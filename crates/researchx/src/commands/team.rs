//! Accounts, workspaces, tokens and the audit log. A password is never an argument, which others could see.

use clap::Subcommand;
use researchx_app::actions::accounts::{
    Account, CreateToken, CreateUser, CreateWorkspace, DeleteWorkspace, GetMe, GetOverrides, LeaveWorkspace,
    ListMembers, ListTokens, ListUsers, RemoveMember, RenameWorkspace, RevokeToken, SetMember, UpdateOverrides,
    UpdateUser,
};
use researchx_app::actions::setup::Typed;
use researchx_app::actions::{LogEntry, ReadAuditLog, ReadInstallationLog, Undo};
use researchx_core::text::{one_line, shortened};
use researchx_core::{Error, Membership, Result, Role, Scope, Token};
use serde_json::json;

use super::setup::secrets::read;
use crate::cli::{Seen, dial, named};
use crate::output::{Exit, headed, note};
use crate::session::{Session, pages};

#[derive(Debug, Subcommand)]
pub(crate) enum Team {
    /// Manage the accounts that can log in to the server
    #[command(subcommand)]
    Users(Users),
    /// Make workspaces, and share them
    #[command(subcommand)]
    Workspaces(Workspaces),
    /// Manage your API tokens
    #[command(subcommand)]
    Tokens(Tokens),
    /// See who did what, and undo it
    #[command(subcommand)]
    Log(Log),
}

#[derive(Debug, Subcommand)]
pub(crate) enum Users {
    /// List the accounts. Yours at this machine has the id `local`
    List,
    /// Add an account. Its password is asked for, or read from standard input
    Add {
        name: String,
        /// Let it manage accounts and settings
        #[arg(long)]
        admin: bool,
        /// Let it log in through the OpenID Connect provider under this address. No password is asked for
        #[arg(long, value_name = "ADDRESS")]
        email: Option<String>,
    },
    /// Change an account
    Update {
        /// Its name or id
        user: String,
        /// Rename it. Nothing is lost
        #[arg(long)]
        name: Option<String>,
        /// Ask for a new password, or read it from standard input
        #[arg(long)]
        password: bool,
        /// Set its address at the OpenID Connect provider, and unbind it. "" takes the address away
        #[arg(long, value_name = "ADDRESS")]
        email: Option<String>,
        #[arg(long, value_name = "true|false")]
        admin: Option<bool>,
        #[arg(long, value_name = "true|false")]
        disabled: Option<bool>,
        /// Whether it may start runs, keep schedules and watches, and use a model
        #[arg(long, value_name = "true|false")]
        research: Option<bool>,
        /// Cap the tokens that it may use in a calendar month
        #[arg(long, value_name = "N|none", value_parser = cap::<u64>)]
        monthly_tokens: Option<Cap<u64>>,
        /// Cap the money that it may spend on models in a calendar month
        #[arg(long, value_name = "AMOUNT|none", value_parser = cap::<f64>)]
        monthly_money: Option<Cap<f64>>,
        #[command(flatten)]
        seen: Seen,
    },
}

/// A limit, or none.
type Cap<T> = Option<T>;

fn cap<T: std::str::FromStr>(text: &str) -> Result<Cap<T>, &'static str> {
    if text == "none" { Ok(None) } else { text.parse().map(Some).map_err(|_| "give a number, or `none`") }
}

#[derive(Debug, Subcommand)]
pub(crate) enum Workspaces {
    /// List yours. --workspace chooses one for any command
    List,
    /// Make a workspace
    Add { name: String },
    /// Rename the workspace
    Rename {
        name: String,
        #[command(flatten)]
        seen: Seen,
    },
    /// Show or change the settings that the workspace has of its own
    Override {
        /// Such as writer=my-model, expand=2 or research=false. Nothing after the = takes one away
        #[arg(value_name = "NAME=VALUE", value_parser = dial)]
        changes: Vec<(String, String)>,
        #[command(flatten)]
        seen: Seen,
    },
    /// Leave a workspace
    Leave { name: String },
    /// Delete a workspace with all that it holds, for good
    Delete { name: String },
    /// List the members of the workspace
    Members,
    /// Let a user into the workspace, or change their role
    Share {
        user: String,
        #[arg(value_parser = named(Role::ALL, Role::as_str))]
        role: Role,
        #[command(flatten)]
        seen: Seen,
    },
    /// Take a user out of the workspace
    Unshare { user: String },
}

#[derive(Debug, Subcommand)]
pub(crate) enum Tokens {
    /// List your tokens
    List,
    /// Make a token, and print its secret. With --workspace it opens only that one
    Create {
        name: String,
        #[arg(long, default_value = "write", value_parser = named(Scope::ALL, Scope::as_str))]
        scope: Scope,
        /// Let it expire after this many days
        #[arg(long, value_name = "N")]
        days: Option<std::num::NonZero<u16>>,
    },
    /// Revoke a token
    Revoke { id: String },
}

#[derive(Debug, Subcommand)]
pub(crate) enum Log {
    /// List what was done in the workspace, newest first
    List {
        /// List logins and changes to accounts and settings instead
        #[arg(long)]
        installation: bool,
        #[arg(long, value_name = "N", default_value_t = 50)]
        limit: u32,
    },
    /// Undo an action that has an inverse
    Undo {
        id: String,
        /// Undo it even if the thing has changed since, at the cost of those changes
        #[arg(long)]
        force: bool,
    },
}

pub(super) async fn dispatch(session: &Session, command: Team) -> Result<Exit> {
    match command {
        Team::Users(command) => users(session, command).await,
        Team::Workspaces(command) => workspaces(session, command).await,
        Team::Tokens(command) => tokens(session, command).await,
        Team::Log(command) => log(session, command).await,
    }
}

async fn users(session: &Session, command: Users) -> Result<Exit> {
    let listed = |accounts: &[Account]| {
        let row = |account: &Account| {
            let user = &account.user;
            let marks = [
                (user.is_admin, "administrator"),
                (user.is_disabled, "disabled"),
                (!user.has_password, "no password"),
                (account.email.is_some(), "single sign-on"),
                (!account.may_research, "no research"),
            ];
            let marks: Vec<_> = marks.iter().filter(|(holds, _)| *holds).map(|(_, mark)| *mark).collect();
            let token_cap = account.monthly_tokens.map(|cap| format!(" of {cap}")).unwrap_or_default();
            let money_cap = account.monthly_money.map(|cap| format!(" of {cap}")).unwrap_or_default();
            let (tokens, money) =
                (format!("{}{token_cap}", account.spent_tokens), format!("{:.2}{money_cap}", account.spent_money));
            [user.id.clone(), user.name.clone(), tokens, money, marks.join(", ")]
        };
        headed(["ID", "NAME", "TOKENS THIS MONTH", "MONEY", ""], accounts.iter().map(row))
    };
    let user = match command {
        Users::List => {
            let list = session.call(ListUsers {}).await?;
            return session.output.show(&list, || listed(&list.users));
        }
        Users::Add { name, admin, email } => {
            let password = email.is_none().then(new_password).transpose()?;
            session.call(CreateUser { name, password, email, is_admin: admin }).await?
        }
        Users::Update {
            user,
            name,
            password,
            email,
            admin,
            disabled,
            research,
            monthly_tokens,
            monthly_money,
            seen,
        } => {
            let password = password.then(new_password).transpose()?;
            let (is_admin, is_disabled, may_research) = (admin, disabled, research);
            let change = UpdateUser {
                user,
                name,
                password,
                email,
                is_admin,
                is_disabled,
                may_research,
                monthly_tokens,
                monthly_money,
            };
            session.edit(seen, change).await?
        }
    };
    session.output.show(&user, || listed(std::slice::from_ref(&user)))
}

fn new_password() -> Result<Typed> {
    let password = read("Password")?;
    if std::io::IsTerminal::is_terminal(&std::io::stdin()) && read("The same again")? != password {
        return Err(Error::invalid("the two passwords differ", "Try again."));
    }
    Ok(password.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).to_owned().into())
}

async fn workspaces(session: &Session, command: Workspaces) -> Result<Exit> {
    let listed = |all: &[Membership]| {
        headed(
            ["ID", "NAME", "YOUR ROLE"],
            all.iter().map(|one| [one.id.clone(), one.name.clone(), one.role.to_string()]),
        )
    };
    let show = |one: Membership| session.output.show(&one, || listed(std::slice::from_ref(&one)));
    let list = match command {
        Workspaces::List => {
            let workspaces = session.call(GetMe {}).await?.workspaces;
            return session.output.show(&json!({ "workspaces": workspaces }), || listed(&workspaces));
        }
        Workspaces::Add { name } => return show(session.call(CreateWorkspace { name }).await?),
        Workspaces::Rename { name, seen } => return show(session.edit(seen, RenameWorkspace { name }).await?),
        Workspaces::Override { changes, seen } => return overrides(session, changes, seen).await,
        Workspaces::Delete { name } => {
            let place = session.actor.workspace.as_ref().unwrap_or(&name);
            return session.within(place).delete(DeleteWorkspace { name }).await;
        }
        Workspaces::Leave { name } => return show(session.call(LeaveWorkspace { place: name }).await?),
        Workspaces::Members => session.call(ListMembers {}).await?,
        Workspaces::Share { user, role, seen } => session.edit(seen, SetMember { user, role }).await?,
        Workspaces::Unshare { user } => session.call(RemoveMember { user }).await?,
    };
    let rows = list.members.iter().map(|member| [member.name.clone(), member.role.to_string()]);
    session.output.show(&list, || headed(["MEMBER", "ROLE"], rows))
}

async fn overrides(session: &Session, changes: Vec<(String, String)>, seen: Seen) -> Result<Exit> {
    let all = if changes.is_empty() {
        session.call(GetOverrides {}).await?
    } else {
        let typed = |value: String| if value.is_empty() { json!(null) } else { value.parse().unwrap_or(json!(value)) };
        let changes = changes.into_iter().map(|(name, value)| (name, typed(value))).collect();
        session.edit(seen, UpdateOverrides { changes }).await?
    };
    let settings = json!(all.body);
    let rows = settings.as_object().into_iter().flatten();
    let rows =
        rows.map(|(name, value)| [name.clone(), if value.is_null() { String::new() } else { value.to_string() }]);
    session.output.show(&all, || headed(["SETTING", "VALUE"], rows))
}

async fn tokens(session: &Session, command: Tokens) -> Result<Exit> {
    let list = match command {
        Tokens::List => session.call(ListTokens {}).await?,
        Tokens::Revoke { id } => session.call(RevokeToken { token: id }).await?,
        Tokens::Create { name, scope, days } => {
            let issued =
                session.call(CreateToken { name, scope, days, workspace: session.actor.workspace.clone() }).await?;
            note("Keep this secret now: it is not shown again.");
            return session.output.show(&issued, || format!("{}\n", issued.secret));
        }
    };
    let row = |token: &Token| {
        let expires = token.expires_at.map_or("never".into(), |at| at.strftime("%Y-%m-%d").to_string());
        [
            token.id.clone(),
            token.name.clone(),
            token.scope.to_string(),
            token.workspace.clone().unwrap_or("all".into()),
            expires,
        ]
    };
    session.output.show(&list, || headed(["ID", "NAME", "SCOPE", "WORKSPACE", "EXPIRES"], list.tokens.iter().map(row)))
}

async fn log(session: &Session, command: Log) -> Result<Exit> {
    let (installation, limit) = match command {
        Log::List { installation, limit } => (installation, limit),
        Log::Undo { id, force } => {
            let done = session.call(Undo { record: id, force }).await?;
            return session.output.show(&done, || format!("Undid {}.\n", done.undone.call.action));
        }
    };
    let page = async |limit, cursor| {
        let log = if installation {
            session.call(ReadInstallationLog { limit, cursor }).await?
        } else {
            session.call(ReadAuditLog { limit, cursor }).await?
        };
        Ok((log.records, log.next))
    };
    let records = pages(Some(limit), page).await?;
    let row = |record: &LogEntry| {
        let state = match record.error {
            Some(code) => code.as_str(),
            None if record.is_undone => "undone",
            None if record.may_undo => "can be undone",
            None => "",
        };
        let (at, who) =
            (record.at.strftime("%Y-%m-%d %H:%M").to_string(), format!("{} ({})", record.actor, record.via));
        let input = shortened(&one_line(&record.call.input.to_string()), 60);
        [record.id.clone(), at, who, record.call.action.clone(), state.into(), input]
    };
    let header = ["ID", "AT (UTC)", "BY", "ACTION", "", "INPUT"];
    session.output.show(&json!({ "records": records }), || headed(header, records.iter().map(row)))
}
