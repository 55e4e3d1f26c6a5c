//! Looking after an installation as a whole: backups, freeing space, and checking what is stored.

mod backup;
mod gc;
mod integrity;
mod restore;
mod rows;

use researchx_core::{Error, ErrorCode, Result};

pub use self::backup::Contents;
pub use self::gc::{Collected, Sweep};
pub use self::integrity::Examination;
use crate::database::failure;
use crate::locks::Mode;
use crate::{Database, Lock};

impl Database {
    /// Whoever copies or removes snapshots in bulk holds this, so a backup never loses one to another process.
    pub(crate) async fn upkeep_lock(&self) -> Result<Lock> {
        self.locks.take("upkeep", Mode::Sole).await?.ok_or_else(|| {
            let message = "a backup, a restore or a clean-up is under way";
            Error::new(ErrorCode::InvalidTransition, message, "Try again when it has ended.")
        })
    }

    pub async fn workspace_ids(&self) -> Result<Vec<String>> {
        sqlx::query_scalar("SELECT id FROM workspaces ORDER BY id").fetch_all(&self.pool).await.map_err(failure)
    }
}
