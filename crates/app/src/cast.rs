//! Choosing the agents for new work.

use researchx_core::Result;
use researchx_engine::Cast;

use crate::Context;

impl Context<'_> {
    /// The cast for a run. A model that has no server is refused now, not half way through.
    pub(crate) async fn cast(self, chosen: Option<&str>) -> Result<Cast> {
        let cast = self.app.settings.model.cast(chosen)?;
        for agent in [&cast.planner, &cast.writer, &cast.judge].into_iter().flatten() {
            self.app.services.chat.get(agent).await?;
        }
        Ok(cast)
    }

    /// The cast for work that writes nothing.
    pub(crate) async fn judge_only(self, chosen: Option<&str>) -> Result<Cast> {
        Ok(Cast { planner: None, writer: None, ..self.cast(chosen).await? })
    }
}
