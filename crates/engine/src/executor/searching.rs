//! Finding sources: online, among the files given for the run, in the library, and in memory.

use researchx_core::{ReportFormat, Result, Usage};
use researchx_library::Holding;
use researchx_retrieve::{Query, rank};
use researchx_sources::Searched;

use super::{Executor, compute};
use crate::earlier::Earlier;
use crate::output::{Done, Found, Lead, Output};
use crate::step::{Lookup, Place, Target, Via};

impl Executor {
    pub(crate) async fn search(&self, lookup: &Lookup) -> Done {
        let (found, warnings) = match self.look_up(lookup).await {
            Ok((found, warnings)) => (Output::Searched(found), warnings),
            Err(error) => (Output::SearchFailed(error), Vec::new()),
        };
        let searches = u64::from(matches!(lookup, Lookup::Words { .. } | Lookup::Related { .. }));
        Done { output: found, usage: Usage { searches, ..Usage::default() }, warnings }
    }

    async fn look_up(&self, lookup: &Lookup) -> Result<(Found, Vec<String>)> {
        let (library, collections, filters) = (&self.services.library, self.collections(), self.spec.filters());
        let found = match lookup {
            &Lookup::Words { place: Place::Online(class), ref query, limit } => online(
                self.services
                    .search
                    .find(&researchx_sources::Query { text: query.clone(), class, filters, limit })
                    .await?,
            ),
            Lookup::Related { paper, direction, limit } => {
                online(self.services.search.related(paper, *direction, &filters, *limit).await?)
            }
            Lookup::Words { place: Place::Collections, query, limit } => {
                // The embedder reads a question better than its keywords.
                let is_own = *query == researchx_retrieve::keywords(&self.spec.question, query.split(' ').count());
                let found = library.find(collections, if is_own { &self.spec.question } else { query }, *limit).await?;
                return Ok((held(found.holdings, None), found.warnings));
            }
            Lookup::Titled { place: Place::Collections, titles } => {
                held(library.titled(collections, titles).await?, None)
            }
            Lookup::Everything { place: Place::Collections, limit } => {
                let (holdings, total) = library.holdings(collections, *limit).await?;
                held(holdings, Some(total))
            }
            _ => self.among_files(lookup.clone()).await?,
        };
        Ok((found, Vec::new()))
    }

    async fn among_files(&self, lookup: Lookup) -> Result<Found> {
        let corpus = self.corpus().await?;
        // A hop leads away from the question's own names, which a document must otherwise have.
        let topic = (self.spec.dials.format != ReportFormat::Answer).then(|| self.spec.question.clone());
        compute(move || {
            let (all, title) = (0..corpus.urls.len(), |place: usize| &corpus.documents[place].document().title);
            let (places, total): (Vec<usize>, _) = match lookup {
                Lookup::Words { query, limit, .. } => {
                    let query = Query { focus: query.clone(), ..Query::plain(&topic.unwrap_or(query)) };
                    (rank(&query, &corpus.documents.iter().collect::<Vec<_>>(), limit), None)
                }
                Lookup::Titled { titles, .. } => (
                    all.filter(|&place| titles.iter().any(|wanted| wanted.eq_ignore_ascii_case(title(place))))
                        .collect(),
                    None,
                ),
                Lookup::Everything { limit, .. } => (all.take(limit).collect(), Some(corpus.urls.len())),
                Lookup::Related { .. } => Default::default(),
            };
            let lead = |place: usize| Lead {
                target: Target::address(&corpus.urls[place]),
                title: title(place).clone(),
                summary: String::new(),
            };
            own("your files", places.into_iter().map(lead).collect(), total)
        })
        .await
    }

    pub(super) fn collections(&self) -> &[String] {
        self.spec.research().map_or(&[], |research| &research.collections)
    }

    /// The close earlier runs, each with only those of its snapshots that this workspace holds.
    pub(super) async fn recall(&self) -> Result<Done> {
        let mut recalled = Vec::new();
        for recollection in self.services.memory.recall(&self.spec.question).await? {
            let Ok(mut earlier) = serde_json::from_value::<Earlier>(recollection.content) else { continue };
            for page in std::mem::take(&mut earlier.pages) {
                if self.load([&page.origin]).await.is_ok() {
                    earlier.pages.push(page);
                }
            }
            recalled.push(earlier);
        }
        Ok(Output::Recalled(recalled).into())
    }
}

fn online(searched: Searched) -> Found {
    let lead = |hit: researchx_sources::Hit| {
        let summary = hit.paper.as_ref().and_then(|paper| paper.abstract_text.clone()).unwrap_or(hit.snippet);
        let via = hit.paper.map_or(Via::Address, |paper| Via::Paper(paper.into()));
        Lead { target: Target { url: hit.url, via }, title: hit.title, summary }
    };
    let given: usize = searched.counts.iter().map(|(_, count)| count).sum();
    let cut = given.saturating_sub(searched.duplicates + searched.hits.len());
    Found {
        cut,
        leads: searched.hits.into_iter().map(lead).collect(),
        counts: searched.counts,
        failures: searched.failures,
    }
}

fn held(holdings: Vec<Holding>, total: Option<usize>) -> Found {
    let lead = |Holding { url, title, .. }| Lead {
        target: Target { url, via: Via::Collection },
        title,
        summary: String::new(),
    };
    own("your library", holdings.into_iter().map(lead).collect(), total)
}

fn own(place: &str, leads: Vec<Lead>, total: Option<usize>) -> Found {
    Found { counts: vec![(place.into(), total.unwrap_or(leads.len()))], leads, ..Found::default() }
}
