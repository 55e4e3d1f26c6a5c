//! The secrets slot: its contract, its default (the environment), and several back ends as one.

mod env_file;
mod keyring;
mod openbao;

use std::collections::HashMap;
use std::fmt::Debug;
use std::sync::Arc;

use async_trait::async_trait;
use researchx_core::Result;
use secrecy::SecretString;

pub use self::env_file::EnvFile;
pub use self::keyring::Keyring;
pub use self::openbao::{OpenBao, OpenBaoSettings};

/// Keys and tokens by name.
///
/// - A secret that is missing or blank is `None`; an error means that the back end could not be asked.
/// - A secret comes without the white space around it, and never shows in `Debug` output or in an error.
/// - Nothing is read or contacted until a secret is asked for, and each call ends in bounded time.
#[async_trait]
pub trait Secrets: Debug + Send + Sync {
    /// What a person calls this back end.
    fn name(&self) -> &'static str;

    async fn get(&self, name: &str) -> Result<Option<SecretString>>;
}

#[derive(Debug)]
pub struct EnvSecrets(HashMap<String, SecretString>);

impl EnvSecrets {
    pub fn new(variables: impl IntoIterator<Item = (String, String)>) -> Self {
        Self(variables.into_iter().filter_map(|(name, value)| Some((name, filled(&value)?))).collect())
    }
}

#[async_trait]
impl Secrets for EnvSecrets {
    fn name(&self) -> &'static str {
        "environment"
    }

    async fn get(&self, name: &str) -> Result<Option<SecretString>> {
        Ok(self.0.get(name).cloned())
    }
}

/// Back ends in order of precedence. One is asked only if none before it has the secret.
#[derive(Debug, Clone)]
pub struct Layered(pub Vec<Arc<dyn Secrets>>);

impl Layered {
    /// The secret, with the name of the back end that has it.
    pub async fn find(&self, name: &str) -> Result<Option<(SecretString, &'static str)>> {
        for layer in &self.0 {
            if let Some(secret) = layer.get(name).await? {
                return Ok(Some((secret, layer.name())));
            }
        }
        Ok(None)
    }

    pub async fn get(&self, name: &str) -> Result<Option<SecretString>> {
        Ok(self.find(name).await?.map(|(secret, _)| secret))
    }
}

fn filled(value: &str) -> Option<SecretString> {
    Some(value.trim()).filter(|value| !value.is_empty()).map(SecretString::from)
}
