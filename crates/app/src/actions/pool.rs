//! Pooling the results of trials.

use researchx_core::{Error, Result};
use researchx_extract::{Hints, MAX_BYTES};
use researchx_screen::{Measure, Pooled, Study, pool};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Access, Action, Context, Effects, FileRef, Route};

/// Pools the results of trials by random and by fixed effects. Nothing is stored.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PoolStudies {
    /// CSV or XLSX, with a row for each study.
    pub path: FileRef,
    pub measure: Measure,
}

impl Action for PoolStudies {
    type Output = Pooled;
    const NAME: &'static str = "studies.pool";
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE.reads_paths();
    const ROUTE: Route = Route::post("/poolings");

    async fn run(self, context: Context<'_>) -> Result<Pooled> {
        let (bytes, name) = (context.read(&self.path, MAX_BYTES).await?, self.path.name());
        let hints = Hints { content_type: None, name: Some(name.to_string()) };
        let within = |error| super::records::within(&self.path, error);
        let table = context.runtime.services.extractor.extract(bytes.into(), hints).await.map_err(within)?;
        // A row that was split in the wrong place would put figures in the wrong arm.
        if let Some(warning) = table.warnings.first() {
            return Err(within(Error::invalid(
                warning.clone(),
                "Correct the file, or save it again from its spreadsheet.",
            )));
        }
        let pooling = move || pool(&Study::read(&table, self.measure)?, self.measure);
        tokio::task::spawn_blocking(pooling).await.map_err(Error::internal)?.map_err(within)
    }
}
