//! The secrets slot, and its default: the environment.

use std::collections::HashMap;
use std::fmt::Debug;

use async_trait::async_trait;
use researchx_core::Result;
use secrecy::SecretString;

/// Keys and tokens by name.
///
/// - A secret that is missing or blank is `None`; an error means that the back end could not be asked.
/// - A secret comes without the white space around it, and never shows in `Debug` output or in an error.
#[async_trait]
pub trait Secrets: Debug + Send + Sync {
    async fn get(&self, name: &str) -> Result<Option<SecretString>>;
}

#[derive(Debug)]
pub struct EnvSecrets(HashMap<String, SecretString>);

impl EnvSecrets {
    pub fn new(variables: impl IntoIterator<Item = (String, String)>) -> Self {
        let filled = variables.into_iter().filter(|(_, value)| !value.trim().is_empty());
        Self(filled.map(|(name, value)| (name, value.trim().into())).collect())
    }
}

#[async_trait]
impl Secrets for EnvSecrets {
    async fn get(&self, name: &str) -> Result<Option<SecretString>> {
        Ok(self.0.get(name).cloned())
    }
}
