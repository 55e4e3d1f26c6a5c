//! The search slot: how the providers in use make one answer.

mod dates;
mod filters;
mod fusion;
mod hits;
mod lineup;
mod markup;
mod paging;
mod paper;
mod provider;
mod providers;
mod settings;
mod words;
pub(crate) mod xml;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use futures::future::join_all;
use researchx_core::{Error, ErrorCode, Result, SourceClass};
use secrecy::SecretString;
use serde::{Deserialize, Serialize};

pub use self::filters::Filters;
pub use self::hits::Hit;
use self::lineup::Tiers;
use self::paging::Ranking;
pub use self::paper::{Direction, Paper};
pub use self::provider::{Batch, CitationIndex, Query, SearchProvider};
pub(crate) use self::providers::ncbi;
pub use self::settings::SearchSettings;

/// The most that one search can give.
pub const MAX_HITS: usize = 10_000;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Searched {
    pub hits: Vec<Hit>,
    /// The providers that answered.
    pub providers: Vec<String>,
    /// Why the others that were asked did not, or not in full.
    pub failures: Vec<Error>,
    /// How many hits each provider that answered brought, after the filters and before fusion.
    pub counts: Vec<(String, usize)>,
    /// How many of those repeated another. Any others that `hits` lacks fell below the limit.
    pub duplicates: usize,
}

/// The configured providers, as one.
#[derive(Debug, Clone)]
pub struct Search {
    settings: Arc<SearchSettings>,
    providers: Arc<[Arc<dyn SearchProvider>]>,
    lineups: Arc<BTreeMap<SourceClass, Tiers<Arc<dyn SearchProvider>>>>,
}

impl Search {
    /// With no keys.
    pub fn new(settings: &SearchSettings) -> Result<Self> {
        Self::with_keys(settings, &BTreeMap::new())
    }

    /// `keys` holds secrets by name. A listed provider whose key is missing fails only when it is asked.
    pub fn with_keys(settings: &SearchSettings, keys: &BTreeMap<String, SecretString>) -> Result<Self> {
        let (mut providers, mut lineups) = (Vec::<Arc<dyn SearchProvider>>::new(), BTreeMap::new());
        for class in lineup::CLASSES {
            let mut build = |offer: &providers::Offer| {
                if let Some(built) = providers.iter().find(|built| built.name() == offer.name) {
                    return Ok(built.clone());
                }
                (offer.build)(settings, keys).inspect(|built| providers.push(built.clone()))
            };
            let tiers = lineup::of(settings, class, |key| key.is_among(keys))?.into_iter();
            lineups.insert(class, tiers.map(|tier| tier.into_iter().map(&mut build).collect()).collect::<Result<_>>()?);
        }
        Ok(Self { settings: settings.clone().into(), providers: providers.into(), lineups: lineups.into() })
    }

    /// This search with the named providers alone, for each class that has one of them.
    pub fn only(&self, names: &[String]) -> Self {
        let narrowed = self.lineups.iter().map(|(&class, tiers)| {
            let mut chosen = tiers.concat();
            chosen.retain(|provider| names.iter().any(|name| name == provider.name()));
            (class, if chosen.is_empty() { tiers.clone() } else { vec![chosen] })
        });
        Self { lineups: Arc::new(narrowed.collect()), ..self.clone() }
    }

    /// All that may be asked, for any class.
    pub fn providers(&self) -> &[Arc<dyn SearchProvider>] {
        &self.providers
    }

    /// In the order in which they are asked.
    pub fn providers_for(&self, class: SourceClass) -> Vec<Arc<dyn SearchProvider>> {
        self.tiers(class).concat()
    }

    fn tiers(&self, class: SourceClass) -> &[Vec<Arc<dyn SearchProvider>>] {
        self.lineups.get(&class).map_or(&[], Vec::as_slice)
    }

    /// Fails with `FEATURE_DISABLED`, and says how to turn the class on, if it is off.
    pub fn check_enabled(&self, class: SourceClass) -> Result<()> {
        let (why, hint) = if !self.settings.is_on(class) {
            let hint =
                format!("Set search.{class} = true in config.toml, or choose other sources with --dial sources=.");
            (format!("search.{class} is false"), hint)
        } else if class != SourceClass::Library && self.tiers(class).is_empty() {
            let hint = "Research your own files (--docs), list some providers in search.providers, or remove that \
                        setting to use those that need no key.";
            ("search.providers is empty".to_owned(), hint.to_owned())
        } else {
            return Ok(());
        };
        Err(Error::new(ErrorCode::FeatureDisabled, format!("{class} search is off: {why}"), hint))
    }

    /// Succeeds with no hits only if every provider looked and found nothing.
    pub async fn find(&self, query: &Query) -> Result<Searched> {
        self.ask(query).await?.into_result()
    }

    /// As [`find`](Self::find), but leaves it to the caller to heed [`Searched::error`].
    pub async fn ask(&self, query: &Query) -> Result<Searched> {
        let Query { class, ref filters, limit, .. } = *query;
        self.check_enabled(class)?;
        if class == SourceClass::Library {
            return Err(Error::internal("the library was to be searched through a search provider"));
        }
        check(filters, limit)?;
        let mut searched = Searched::default();
        let mut tiers = if limit > 0 { self.tiers(class).to_vec() } else { Vec::new() };
        // A deep search is a review's, whose log must give the very words that were searched for.
        let shorter = if limit <= paging::ORDINARY_LIMIT { words::fewer(&query.text) } else { Vec::new() };
        for text in [query.text.clone()].into_iter().chain(shorter) {
            let query = &Query { text, ..query.clone() };
            for tier in &mut tiers {
                let ask = tier.iter().map(|one| paging::gather(filters, limit, |number| one.page(query, number)));
                let answers = join_all(ask).await;
                let may_find_more: Vec<_> = (tier.iter().zip(&answers))
                    .filter(|(provider, answer)| provider.demands_every_word() && answer.is_ok())
                    .map(|(provider, _)| Arc::clone(provider))
                    .collect();
                self.take(&mut searched, tier.iter().map(|provider| provider.name()).zip(answers), filters, limit);
                if !searched.hits.is_empty() {
                    return Ok(searched);
                }
                *tier = may_find_more;
            }
        }
        Ok(searched)
    }

    /// The papers that `paper` cites, or that cite it, the most cited first. There are none, and nothing is asked,
    /// unless a provider of scholarly sources knows citations.
    pub async fn related(&self, paper: &Paper, way: Direction, filters: &Filters, limit: usize) -> Result<Searched> {
        check(filters, limit)?;
        let mut searched = Searched::default();
        let mut providers = self.tiers(SourceClass::Scholarly).iter().flatten().filter(|_| limit > 0);
        let Some((name, index)) = providers.find_map(|provider| Some((provider.name(), provider.citations()?))) else {
            return Ok(searched);
        };
        let answer = match index.identify(paper).await? {
            Some(id) => paging::gather(filters, limit, |number| index.linked(&id, way, filters, limit, number)).await,
            None => Ok(Ranking::default()),
        };
        self.take(&mut searched, [(name, answer)], filters, limit);
        searched.into_result()
    }

    /// Adds the answers of providers that were asked together.
    fn take(
        &self,
        searched: &mut Searched,
        answers: impl IntoIterator<Item = (&'static str, Result<Ranking>)>,
        filters: &Filters,
        limit: usize,
    ) {
        let mut rankings = Vec::new();
        for (name, answer) in answers {
            let failure = answer.map_or_else(Some, |Ranking { hits, shortfall }| {
                // It may have been asked before, with more words.
                searched.providers.retain(|known| known != name);
                searched.counts.retain(|(known, _)| known != name);
                searched.providers.push(name.to_owned());
                searched.counts.push((name.to_owned(), hits.len()));
                rankings.push(hits);
                shortfall
            });
            if let Some(failure) = failure.filter(|failure| !searched.failures.contains(failure)) {
                searched.failures.push(failure);
            }
        }
        let found: usize = rankings.iter().map(Vec::len).sum();
        let fused = fusion::fuse(rankings, &self.settings.doi_resolver);
        searched.duplicates += found - fused.len();
        searched.hits = fused.into_iter().filter_map(|hit| filters.confine(hit)).take(limit).collect();
    }
}

impl Searched {
    /// Why this is no answer: it has no hits, and a provider that failed might have had some.
    pub fn error(&self) -> Option<Error> {
        let first = self.failures.first().filter(|_| self.hits.is_empty())?;
        let failed = self.failures.iter().map(|error| error.message.clone());
        let empty = self.providers.iter().map(|name| format!("{name} found nothing"));
        let hint = |error: &Error| match error.message.split_once(" at ") {
            Some((provider, _)) if self.failures.len() > 1 => format!("{provider}: {}", error.hint),
            _ => error.hint.clone(),
        };
        let mut hints: Vec<_> = self.failures.iter().map(hint).collect();
        hints.dedup();
        Some(Error::new(first.code, failed.chain(empty).collect::<Vec<_>>().join("; "), hints.join(" ")))
    }

    fn into_result(self) -> Result<Self> {
        self.error().map_or(Ok(self), Err)
    }
}

/// One warning for each provider among `failures`, with its first trouble and the cure. The later ones mostly follow
/// from the first, and differ only in how long the provider is still left alone.
pub fn warnings<'a>(failures: impl IntoIterator<Item = &'a Error>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    // A service's error opens with "{name} at {address}".
    let firsts = failures.into_iter().filter(|failure| seen.insert(failure.message.split(" at ").next()));
    firsts.map(|failure| format!("A search failed: {failure}. {}", failure.hint)).collect()
}

fn check(filters: &Filters, limit: usize) -> Result<()> {
    if limit > MAX_HITS {
        let message = format!("a search for {limit} hits is past the limit of {MAX_HITS}");
        return Err(Error::limit(message, "Split it into narrower searches."));
    }
    filters.check()
}
