//! What the last test of a slot found, so that nothing is called ready only because it is configured.

use jiff::Timestamp;
use researchx_core::{Digest, Result};
use researchx_store::Revisable;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Check, Health, Slot};
use crate::Runtime;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct LastTest {
    pub passed: bool,
    #[schemars(with = "String")]
    pub at: Timestamp,
}

/// The names of the checks that passed, and of those that failed.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Tested {
    at: Timestamp,
    passed: Vec<String>,
    failed: Vec<String>,
}

impl Tested {
    /// A test is still of use in a data folder that cannot be written, so a failure to keep it is only logged.
    pub(super) async fn keep(runtime: &Runtime, slot: Slot, checks: &[Check]) {
        let named = |health: Health| -> Vec<String> {
            checks.iter().filter(|check| check.health == health).map(|check| check.name.clone()).collect()
        };
        let tested = Self { at: Timestamp::now(), passed: named(Health::Ok), failed: named(Health::Failed) };
        let kept = match key(runtime, slot).await {
            Ok(key) => runtime.services.workspace.cache(&[(key, tested)]).await,
            Err(error) => Err(error),
        };
        if let Err(error) = kept {
            tracing::debug!(%error, "the result of a test was not kept");
        }
    }

    /// There is none if the slot's settings or a stored key have changed since.
    pub(super) async fn recall(runtime: &Runtime, slot: Slot) -> Result<Option<Self>> {
        let key = key(runtime, slot).await?;
        runtime.services.workspace.cached(&key).await
    }

    /// Every model that was tried must work.
    pub(super) fn of_all(&self) -> Option<LastTest> {
        let was_tried = !self.passed.is_empty() || !self.failed.is_empty();
        was_tried.then_some(LastTest { passed: self.failed.is_empty(), at: self.at })
    }

    /// Search providers stand in for each other, so one that works is enough.
    pub(super) fn of_any(&self, providers: &[&str]) -> Option<LastTest> {
        let has_any = |names: &[String]| names.iter().any(|name| providers.contains(&name.as_str()));
        let passed = has_any(&self.passed);
        (passed || has_any(&self.failed)).then_some(LastTest { passed, at: self.at })
    }
}

async fn key(runtime: &Runtime, slot: Slot) -> Result<String> {
    let (settings, database) = (&runtime.settings, runtime.services.workspace.database());
    let shown = settings.shown()?;
    let (tables, key_names) = match slot {
        Slot::Model => (json!([shown["model"], shown["agents"]]), settings.provider_key_names()?),
        _ => (shown["search"].clone(), settings.service_key_names()),
    };
    let mut changes_of_keys = 0;
    for name in key_names {
        changes_of_keys += database.revision_of(Revisable::Secret(&name)).await?;
    }
    Ok(format!("tested {slot} {} {changes_of_keys}", Digest::of(tables.to_string()).as_str()))
}
