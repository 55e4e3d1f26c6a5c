//! The real models, and a hub on loopback for everything that can go wrong with a download.

mod downloads;
mod inference;

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use researchx_neural::{HubSettings, Models};

/// Kept in the product's own cache, so that they are downloaded once.
static MODELS: LazyLock<Models> = LazyLock::new(|| {
    let default = || std::env::home_dir().expect("a home folder").join(".cache/researchx");
    let cache = std::env::var_os("RESEARCHX_CACHE").map_or_else(default, PathBuf::from);
    Models::new(cache, HubSettings::default(), Arc::new(|_| {}))
});
