//! The reviews that are being worked on, kept in memory so that the next record comes at once among tens of thousands.
//!
//! All of it can be rebuilt from the store. Each request first counts the ballots that have arrived since the last, from
//! whichever process.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use researchx_core::{Digest, Error, Result};
use researchx_research::compute;
use researchx_screen::{Ranker, Record};
use researchx_store::Filed;
use researchx_workspace::reviews::{Protocol, Records, Standing, Tally};
use tokio::sync::OnceCell;

use crate::Context;

const MOST_OPEN: usize = 4;
/// Up to this many records are ranked again while the reviewer waits. More are ranked in the background.
const RANKED_AT_ONCE: usize = 1_000;

/// By id, the most recently used last.
#[derive(Debug, Default)]
pub(crate) struct OpenReviews(Mutex<Vec<(String, Arc<Loaded>)>>);

impl OpenReviews {
    pub(super) fn close(&self, id: &str) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).retain(|(other, _)| other != id);
    }

    fn find(&self, id: &str, basis: &Digest) -> Option<Arc<Loaded>> {
        let all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.iter().find(|(other, loaded)| other == id && loaded.basis == *basis).map(|(_, loaded)| Arc::clone(loaded))
    }

    fn keep(&self, id: &str, loaded: &Arc<Loaded>) {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|(other, _)| other != id);
        all.push((id.into(), Arc::clone(loaded)));
        let excess = all.len().saturating_sub(MOST_OPEN);
        all.drain(..excess);
    }
}

#[derive(Debug)]
struct Loaded {
    /// The hash of the question, criteria and imports that it was made from.
    basis: Digest,
    records: Records,
    tally: tokio::sync::Mutex<Tally>,
    ranker: OnceCell<Arc<Ranker>>,
    /// By user.
    orders: Mutex<HashMap<String, Order>>,
}

#[derive(Debug, Clone)]
struct Order {
    /// The places of all records, likeliest first.
    places: Arc<[usize]>,
    /// That of the tally from which it has learned, or is learning.
    revision: u64,
    is_being_renewed: bool,
}

pub(super) struct OpenReview {
    pub(super) protocol: Filed<Protocol>,
    loaded: Arc<Loaded>,
}

impl Context<'_> {
    pub(super) async fn open_review(self, id: &str) -> Result<OpenReview> {
        let (workspace, open) = (self.workspace(), &self.app.open_reviews);
        let protocol = workspace.record::<Protocol>(id).await?;
        let basis =
            Digest::of(crate::app::as_json(&(&protocol.question, &protocol.criteria, &protocol.imports))?.to_string());
        let loaded = if let Some(loaded) = open.find(id, &basis) {
            loaded
        } else {
            let mut all = Vec::new();
            for import in &protocol.imports {
                all.extend(
                    serde_json::from_slice::<Vec<Record>>(&workspace.blob(&import.records).await?)
                        .map_err(Error::internal)?,
                );
            }
            let records = compute(move || Records::new(all)).await?;
            Arc::new(Loaded {
                basis,
                tally: Tally::new(&records).into(),
                records,
                ranker: OnceCell::new(),
                orders: Mutex::default(),
            })
        };
        open.keep(id, &loaded);
        let mut tally = loaded.tally.lock().await;
        let mut ballots = workspace.children(id, tally.revision).await?;
        // A later ballot may be on records that were imported after `protocol` was read.
        ballots.retain(|ballot| ballot.revision <= protocol.revision);
        tally.count(&loaded.records, ballots);
        drop(tally);
        Ok(OpenReview { protocol, loaded })
    }
}

impl OpenReview {
    pub(super) fn records(&self) -> &Records {
        &self.loaded.records
    }

    pub(super) async fn look<T>(&self, at: impl FnOnce(&Standing<'_>) -> T) -> T {
        at(&Standing::new(&self.protocol, &self.loaded.records, &*self.loaded.tally.lock().await))
    }

    /// The places of all records, likeliest first. For anything that colleagues will see there must be no `user`, whose
    /// own votes it would give away. In a large review it may be a few decisions behind.
    pub(super) async fn order(&self, context: Context<'_>, user: Option<&str>) -> Result<Arc<[usize]>> {
        let (Protocol { question, criteria, .. }, loaded) = (&self.protocol.body, Arc::clone(&self.loaded));
        let make = async || {
            let (ranker, warnings) = context.runtime.services.ranker(question, criteria, &self.records().all).await?;
            warnings.iter().for_each(|warning| tracing::warn!(warning));
            Ok::<_, Error>(Arc::new(ranker))
        };
        let (ranker, user) =
            (Arc::clone(loaded.ranker.get_or_try_init(make).await?), user.unwrap_or_default().to_owned());
        let (examples, revision) = self.look(|standing| (standing.examples_for(&user), standing.tally.revision)).await;
        let is_large = self.records().all.len() > RANKED_AT_ONCE;
        let known = loaded.orders.lock().unwrap_or_else(PoisonError::into_inner).get_mut(&user).map(|order| {
            let before = order.clone();
            order.is_being_renewed |= is_large && order.revision != revision;
            before
        });
        let renew = compute(move || {
            let scores = ranker.scores(&examples);
            let mut places: Vec<usize> = (0..scores.len()).collect();
            places.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
            let order = Order { places: places.into(), revision, is_being_renewed: false };
            loaded.orders.lock().unwrap_or_else(PoisonError::into_inner).insert(user, order.clone());
            order.places
        });
        match known {
            Some(order) if order.revision == revision || order.is_being_renewed => Ok(order.places),
            Some(order) if is_large => {
                tokio::spawn(renew);
                Ok(order.places)
            }
            _ => renew.await,
        }
    }
}
