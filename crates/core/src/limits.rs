//! The contract by which several processes keep one provider's limits together.

use std::fmt::Debug;
use std::time::Duration;

use async_trait::async_trait;

use crate::Result;

/// Leave for one request, until it is dropped or its process dies.
pub type Slot = Box<dyn Debug + Send + Sync>;

/// `provider` is any text that is the same for all who are counted together.
#[async_trait]
pub trait SharedLimits: Debug + Send + Sync {
    /// Waits until fewer than `concurrency` slots are held. No process is passed over for long.
    async fn slot(&self, provider: &str, concurrency: usize) -> Result<Slot>;

    /// Counts a request as begun now, unless `starts` have begun within `per` or the provider is resting. Then it says
    /// how long to wait.
    async fn try_start(&self, provider: &str, starts: usize, per: Duration) -> Result<Option<Duration>>;

    /// Lets no request begin for `time`.
    async fn rest(&self, provider: &str, time: Duration) -> Result<()>;
}
