//! Freeing the space of snapshots that are no longer needed.

use std::time::Duration;

use researchx_core::Result;
use researchx_store::{Collected, Sweep};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Access, Action, Context, Effects, Route};

const USUAL_MINUTES: u32 = 60;

/// Removes the snapshots that nothing in any workspace refers to.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CollectGarbage {
    /// Only counts.
    #[serde(default)]
    pub dry_run: bool,
    /// Empties the cache of fetched pages first, so that those go too.
    #[serde(default)]
    pub cache: bool,
    /// Goes on though the storage seems to be another database's too.
    #[serde(default)]
    pub force: bool,
    /// Anything stored more recently stays, since work under way may yet refer to it. The default is 60.
    pub older_than_minutes: Option<u32>,
}

impl Action for CollectGarbage {
    type Output = Collected;
    const NAME: &'static str = "storage.collect";
    const ACCESS: Access = Access::Admin;
    const EFFECTS: Effects = Effects::WRITES;
    const ROUTE: Route = Route::post("/storage/gc");

    async fn run(self, context: Context<'_>) -> Result<Collected> {
        let older_than = Duration::from_secs(60) * self.older_than_minutes.unwrap_or(USUAL_MINUTES);
        let sweep = Sweep { older_than, with_cache: self.cache, is_dry_run: self.dry_run, is_forced: self.force };
        context.app.database.collect_garbage(sweep).await
    }
}
