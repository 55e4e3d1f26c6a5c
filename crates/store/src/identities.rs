//! Which account belongs to whom at a login provider.
//!
//! An account is opened to the provider by giving it an email address. Its first login binds it to the provider's own
//! id for that person, and from then on only that id counts, since an address can pass to someone else. Both are records
//! of the personal workspace, which is never deleted. A record's id comes from its account and its key from its value,
//! so an account has at most one of each, and no two accounts share one.

use researchx_core::{Digest, Error, ErrorCode, Result};
use serde::{Deserialize, Serialize};

use crate::{Database, Filed, PERSONAL, Record};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoginEmail {
    pub email: String,
}

impl Record for LoginEmail {
    const KIND: &'static str = "login_email";
    const MOST: u32 = 100_000;

    fn key(&self) -> Option<String> {
        Some(self.email.clone())
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoginIdentity {
    pub issuer: String,
    pub subject: String,
}

impl Record for LoginIdentity {
    const KIND: &'static str = "login_identity";
    const MOST: u32 = 100_000;

    fn key(&self) -> Option<String> {
        Some(Digest::of(format!("{} {}", self.issuer, self.subject)).as_str().to_owned())
    }
}

impl Database {
    /// The id of the user who has this address or identity.
    pub async fn holder_of<T: Record>(&self, login: &T) -> Result<Option<String>> {
        let key = login.key().unwrap_or_default();
        Ok(self.workspace(PERSONAL).keyed::<T>(&key).await?.map(|record| record.user))
    }

    /// The address or identity of a user.
    pub async fn login_of<T: Record>(&self, user: &str) -> Result<Option<T>> {
        found(self.workspace(PERSONAL).record::<T>(&id_of::<T>(user)).await)
    }

    /// Gives false, and stores nothing, if the user has one of this kind already or someone else has this one.
    pub async fn add_login<T: Record>(&self, user: &str, login: &T) -> Result<bool> {
        Ok(self.workspace(PERSONAL).insert(id_of::<T>(user), user, None, login.key(), login).await?.is_some())
    }

    /// Gives a user a new address, or none. The account is then bound to nobody.
    pub async fn set_login_email(&self, user: &str, email: Option<&LoginEmail>) -> Result<()> {
        if let Some(email) = email {
            self.check_email_is_free(email, user).await?;
        }
        let place = self.workspace(PERSONAL);
        found(place.remove::<LoginEmail>(&id_of::<LoginEmail>(user)).await)?;
        found(place.remove::<LoginIdentity>(&id_of::<LoginIdentity>(user)).await)?;
        let Some(email) = email else { return Ok(()) };
        if self.add_login(user, email).await? { Ok(()) } else { Err(email_taken()) }
    }

    /// Fails if anyone but `user` has the address.
    pub async fn check_email_is_free(&self, email: &LoginEmail, user: &str) -> Result<()> {
        if self.holder_of(email).await?.is_some_and(|holder| holder != user) { Err(email_taken()) } else { Ok(()) }
    }
}

fn id_of<T: Record>(user: &str) -> String {
    format!("{}-{user}", T::KIND)
}

fn found<T>(record: Result<Filed<T>>) -> Result<Option<T>> {
    match record {
        Ok(record) => Ok(Some(record.body)),
        Err(error) if error.code == ErrorCode::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

fn email_taken() -> Error {
    Error::invalid("another user has that email address", "Take it from that user first.")
}
