//! Secrets in the system's keyring: Keychain, Credential Manager or the Secret Service.

use std::time::Duration;

use async_trait::async_trait;
use keyring::Entry;
use researchx_core::{Error, ErrorCode, Result};
use secrecy::{ExposeSecret, SecretString};

use super::{Secrets, filled};

const SERVICE: &str = "researchx";

/// Long enough for a person to answer a prompt to unlock it.
const DEADLINE: Duration = Duration::from_secs(60);

#[derive(Debug, Clone, Copy)]
pub struct Keyring;

impl Keyring {
    /// Stores a secret, or with `None` removes it.
    pub async fn put(self, name: &str, secret: Option<&SecretString>) -> Result<()> {
        let secret = secret.cloned();
        let put = move |entry: Entry| match secret {
            Some(secret) => entry.set_password(secret.expose_secret()),
            None => entry.delete_credential(),
        };
        with_entry(name, put).await.map(drop)
    }
}

#[async_trait]
impl Secrets for Keyring {
    fn name(&self) -> &'static str {
        "keyring"
    }

    async fn get(&self, name: &str) -> Result<Option<SecretString>> {
        Ok(with_entry(name, |entry| entry.get_password()).await?.as_deref().and_then(filled))
    }
}

/// What `act` gives, or `None` if there is no such entry.
async fn with_entry<T: Send + 'static>(
    name: &str,
    act: impl FnOnce(Entry) -> keyring::Result<T> + Send + 'static,
) -> Result<Option<T>> {
    let name = name.to_owned();
    let task = tokio::task::spawn_blocking(move || {
        Entry::store_status().as_ref().map_err(ToString::to_string)?;
        match Entry::new(SERVICE, &name).and_then(act) {
            Err(keyring::Error::NoEntry) => Ok(None),
            result => result.map(Some).map_err(|error| error.to_string()),
        }
    });
    let result = match tokio::time::timeout(DEADLINE, task).await {
        Ok(result) => result.map_err(Error::internal)?,
        Err(_) => Err(format!("it did not answer within the limit of {} s", DEADLINE.as_secs())),
    };
    result.map_err(|cause| {
        Error::new(
            ErrorCode::ProviderUnavailable,
            format!("the system's keyring cannot be used: {cause}"),
            "Unlock it. Where there is none, as on most servers, run `researchx config set secrets.keyring false` and \
             store keys with `--store file`.",
        )
    })
}
