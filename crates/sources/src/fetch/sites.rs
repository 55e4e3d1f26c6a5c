//! What the fetcher remembers of each site, in bounded memory.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use reqwest::StatusCode;
use url::{Origin, Url};

use super::robots::Robots;
use crate::pace::Pacer;

/// Past this many, the idle site that was used longest ago is forgotten.
const REMEMBERED: usize = 512;

/// One scheme, host and port.
#[derive(Debug)]
pub(super) struct Site {
    pub pacer: Pacer<StatusCode>,
    pub robots: Robots,
}

#[derive(Debug)]
pub(super) struct Sites {
    concurrency: u8,
    /// Each with the time of its last use.
    known: Mutex<HashMap<Origin, (Arc<Site>, Instant)>>,
}

impl Sites {
    pub(super) fn new(concurrency: u8) -> Self {
        Self { concurrency, known: Mutex::default() }
    }

    pub(super) fn of(&self, url: &Url) -> Arc<Site> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let site = match known.get(&url.origin()) {
            Some((site, _)) => site.clone(),
            None => Arc::new(Site { pacer: Pacer::new(self.concurrency), robots: Robots::default() }),
        };
        known.insert(url.origin(), (site.clone(), Instant::now()));
        if known.len() > REMEMBERED {
            let idle = known.iter().filter(|(_, (site, _))| Arc::strong_count(site) == 1);
            if let Some(oldest) = idle.min_by_key(|(_, (_, used))| *used).map(|(origin, _)| origin.clone()) {
                known.remove(&oldest);
            }
        }
        site
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_idle_sites_are_forgotten() {
        let sites = Sites::new(1);
        let site = |n: usize| sites.of(&format!("https://site{n}.example/page").parse().unwrap());
        let busy = site(0);
        (1..2 * REMEMBERED).for_each(|n| drop(site(n)));
        assert_eq!(sites.known.lock().unwrap().len(), REMEMBERED);
        assert!(Arc::ptr_eq(&busy, &site(0)));
    }
}
