//! Where the data lives.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use researchx_core::{Error, Result};
use researchx_store::EnvFile;

#[derive(Debug, Clone)]
pub(crate) struct Folders {
    pub(crate) home: PathBuf,
    pub(crate) cache: PathBuf,
}

impl Folders {
    pub(crate) fn find(environment: &BTreeMap<String, String>) -> Result<Self> {
        let platform = directories::ProjectDirs::from("", "", "researchx");
        let folder = |variable: &str, default: Option<&Path>| {
            let named = environment.get(variable).filter(|path| !path.is_empty()).map(PathBuf::from);
            let hint = format!("Set {variable} to a folder that ResearchX may write to.");
            named.or(default.map(PathBuf::from)).ok_or_else(|| Error::invalid("this account has no home folder", hint))
        };
        Ok(Self {
            home: folder("RESEARCHX_HOME", platform.as_ref().map(directories::ProjectDirs::data_dir))?,
            cache: folder("RESEARCHX_CACHE", platform.as_ref().map(directories::ProjectDirs::cache_dir))?,
        })
    }

    pub(crate) fn config_file(&self) -> PathBuf {
        self.home.join("config.toml")
    }

    pub(crate) fn uploads(&self) -> PathBuf {
        self.home.join("uploads")
    }

    /// A user's own keys, by the user's id.
    pub(crate) fn keys_of(&self, user: &str) -> EnvFile {
        EnvFile::new(self.home.join(format!("keys-{user}.env")))
    }
}
