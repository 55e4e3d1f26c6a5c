//! The services that fill the search slot.
//!
//! A new one is a file beside this one, a row in [`OFFERS`], a table in [`SearchSettings`], a fake in the test kit and
//! a row in the contract suite.

mod duckduckgo;
mod openalex;
mod searxng;
mod wikipedia;

use std::sync::Arc;

use researchx_core::{Result, SourceClass};

use super::{SearchProvider, SearchSettings};
use crate::key::{Key, Keys};

pub(super) const OFFERS: &[Offer] = &[searxng::OFFER, duckduckgo::OFFER, wikipedia::OFFER, openalex::OFFER];

/// What is known of a provider before it is built.
pub(super) struct Offer {
    pub name: &'static str,
    /// What it is made for.
    pub class: SourceClass,
    pub key: Option<&'static Key>,
    pub build: Build,
}

type Build = fn(&SearchSettings, &Keys) -> Result<Arc<dyn SearchProvider>>;
