//! Named locks that die with the process that holds them.

use std::fs::{File, TryLockError};
use std::path::PathBuf;
use std::time::Duration;

use researchx_core::{Error, Result};

use crate::Workspace;

/// Someone who only looks at a lock holds it for a moment, so a busy one is tried this many more times.
const RETRIES: u32 = 10;
const RETRY_WAIT: Duration = Duration::from_millis(10);

/// Held until it is dropped.
#[derive(Debug)]
pub struct Lock {
    _file: File,
}

/// A name must be that of something stored, such as `chat-ID`, and never raw input.
impl Workspace {
    /// Gives none if a live process holds it.
    pub async fn lock(&self, name: &str) -> Result<Option<Lock>> {
        let path = self.lock_path(name);
        let file = File::create(&path).map_err(|cause| Error::io("create", &path, &cause))?;
        for _ in 0..=RETRIES {
            match file.try_lock() {
                Ok(()) => return Ok(Some(Lock { _file: file })),
                Err(TryLockError::WouldBlock) => tokio::time::sleep(RETRY_WAIT).await,
                Err(TryLockError::Error(cause)) => return Err(Error::io("lock", &path, &cause)),
            }
        }
        Ok(None)
    }

    pub fn is_locked(&self, name: &str) -> bool {
        File::open(self.lock_path(name)).is_ok_and(|file| file.try_lock_shared().is_err())
    }

    pub(crate) fn lock_path(&self, name: &str) -> PathBuf {
        self.locks.join(format!("{name}.lock"))
    }
}
