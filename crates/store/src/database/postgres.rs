//! A database that several machines can share.

use std::fmt;
use std::num::NonZero;
use std::time::Duration;

use researchx_core::{Error, ErrorCode, Result};
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use sqlx::any::AnyPoolOptions;
use sqlx::{AnyConnection, AnyPool, Connection, Executor};
use url::Url;

use super::migrations::{self, DATABASE_VERSION};
use super::{Dialect, failure};
use crate::Layered;
use crate::locks::{Advisory, Locks};
use crate::storage::Claim;

const PASSWORD: &str = "RESEARCHX_DATABASE_PASSWORD";
const OLDEST_SERVER: i64 = 14;
const CONNECT_DEADLINE: Duration = Duration::from_secs(10);
/// Long enough to sit out a restart of the server.
const ACQUIRE_DEADLINE: Duration = Duration::from_secs(15);
/// A connection that has lain idle for longer is tried before it is used.
const TRUSTED_FOR: Duration = Duration::from_millis(250);
/// So that a machine which vanishes in the middle of a transaction does not keep its rows locked.
const IMPATIENT: &str = "SET idle_in_transaction_session_timeout = '30s'";
/// For a transaction that waits on a file between its statements.
pub(crate) const PATIENT: &str = "SET LOCAL idle_in_transaction_session_timeout = 0";

/// An address such as `postgres://user@host/name`. It is shown without any password or options.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct PostgresUrl(Url);

impl PostgresUrl {
    pub fn has_password(&self) -> bool {
        self.0.password().is_some() || self.0.query_pairs().any(|(name, _)| name == "password")
    }
}

impl TryFrom<String> for PostgresUrl {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        let url = Url::parse(&text).ok().filter(|url| matches!(url.scheme(), "postgres" | "postgresql"));
        url.map(Self).ok_or_else(|| {
            Error::invalid("that is no address like postgres://user@host/name", "Leave it out to use SQLite.")
        })
    }
}

impl From<PostgresUrl> for String {
    fn from(url: PostgresUrl) -> Self {
        url.to_string()
    }
}

impl fmt::Display for PostgresUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut url = self.0.clone();
        let _ = url.set_password(None);
        url.set_query(None);
        url.fmt(f)
    }
}

impl fmt::Debug for PostgresUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

pub(super) async fn open(
    url: &PostgresUrl,
    connections: NonZero<u16>,
    secrets: &Layered,
) -> Result<(AnyPool, Claim, Locks)> {
    let mut whole = url.0.clone();
    if !url.has_password()
        && let Some(password) = secrets.get(PASSWORD).await?
    {
        whole.query_pairs_mut().append_pair("password", password.expose_secret());
    }
    let whole = SecretString::from(String::from(whole));
    let claim = prepare(&whole).await.map_err(|error| Error {
        message: format!("{error} ({url})"),
        hint: format!("{} The setting `database.url` is in config.toml, or the environment.", error.hint),
        ..error
    })?;
    let pool = AnyPoolOptions::new()
        .max_connections(connections.get().into())
        .acquire_timeout(ACQUIRE_DEADLINE)
        .test_before_acquire(false)
        .after_connect(|connection, _| Box::pin(async { connection.execute(IMPATIENT).await.map(drop) }))
        .before_acquire(|connection, about| {
            Box::pin(async move { Ok(about.idle_for < TRUSTED_FOR || connection.ping().await.is_ok()) })
        })
        .connect_lazy(whole.expose_secret())
        .map_err(failure)?;
    Ok((pool, claim, Locks::Advisory(Advisory::start(whole))))
}

/// One connection. Unlike a pool, this says at once why it cannot be had.
pub(crate) async fn connect(url: &SecretString) -> Result<AnyConnection> {
    in_time(AnyConnection::connect(url.expose_secret())).await
}

/// For a request that the server answers at once if it is there at all.
pub(crate) async fn in_time<T>(request: impl Future<Output = sqlx::Result<T>>) -> Result<T> {
    let answer = tokio::time::timeout(CONNECT_DEADLINE, request).await;
    answer.unwrap_or_else(|_| Err(sqlx::Error::Io(std::io::ErrorKind::TimedOut.into()))).map_err(failure)
}

/// Checks that the server will do, and migrates under a lock that ends with the connection.
async fn prepare(url: &SecretString) -> Result<Claim> {
    let mut connection = connect(url).await?;
    let sql =
        "SELECT CAST(current_setting('server_version_num') AS BIGINT) / 10000, current_setting('server_encoding')";
    let (release, encoding): (i64, String) = in_time(sqlx::query_as(sql).fetch_one(&mut connection)).await?;
    if release < OLDEST_SERVER {
        let hint = format!("Upgrade it to {OLDEST_SERVER} or later.");
        return Err(Error::new(ErrorCode::FeatureDisabled, format!("PostgreSQL {release} is too old"), hint));
    }
    if encoding != "UTF8" {
        let hint = "Create it with `createdb --encoding UTF8 --template template0`.";
        return Err(Error::invalid(format!("the database holds text as {encoding}, not UTF8"), hint));
    }
    // Locks of two numbers never meet the named ones, which have one.
    connection.execute("SELECT pg_advisory_lock(1, 1)").await.map_err(failure)?;
    let version = migrations::version(&mut connection).await?;
    migrations::apply(&mut connection, Dialect::Postgres, version..DATABASE_VERSION).await?;
    let claim = Claim::of(&mut connection).await?;
    connection.close().await.map(|()| claim).map_err(failure)
}
