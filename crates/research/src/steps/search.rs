//! Finding sources: online, among the files given for the run, or in the library.

use researchx_core::{Error, EventKind, Phase, ReportFormat, Result, SourceClass, Usage};
use researchx_library::StoredDocument;
use researchx_retrieve::{Indexed, asks_for_overview, best_documents};
use researchx_sources::{Direction, Paper, Searched};
use researchx_workflow::{Done, Record, Step};
use serde::{Deserialize, Serialize};

use crate::executor::{Context, Executor, Ranking};
use crate::lead::{Lead, Target, Via};

#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) enum Search {
    Words {
        place: Place,
        query: String,
        limit: usize,
    },
    /// The user's documents of these titles.
    Titled {
        place: Place,
        titles: Vec<String>,
    },
    /// All of the user's documents.
    Everything {
        place: Place,
        limit: usize,
    },
    /// The papers that one cites, or that cite it.
    Related {
        paper: Box<Paper>,
        direction: Direction,
        limit: usize,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub(crate) enum Place {
    Online(SourceClass),
    /// The files and folders that were given for this run.
    Files,
    Collections,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Found {
    pub(crate) leads: Vec<Lead>,
    /// How many each provider gave, before repeats were merged or a limit applied.
    pub(crate) counts: Vec<(String, usize)>,
    /// How many of those were no repeats, and fell below the limit.
    pub(crate) cut: usize,
    /// The failures of providers when another still answered.
    pub(crate) failures: Vec<Error>,
}

impl Record for Found {
    const KIND: &'static str = "searched";

    /// With a provider down, finding nothing proves nothing.
    fn is_setback(&self) -> bool {
        self.leads.is_empty() && !self.failures.is_empty()
    }
}

/// No provider answered.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SearchFailed {
    #[serde(flatten)]
    pub(crate) error: Error,
    /// The failure of each provider, which `error` sums up.
    #[serde(default)]
    pub(crate) failures: Vec<Error>,
}

impl From<Error> for SearchFailed {
    fn from(error: Error) -> Self {
        Self { failures: vec![error.clone()], error }
    }
}

impl Record for SearchFailed {
    const KIND: &'static str = "search_failed";

    fn is_setback(&self) -> bool {
        true
    }
}

impl Step<Executor> for Search {
    const NAME: &'static str = "Search";
    const PHASE: Phase = Phase::Searching;
    type Output = Result<Found, SearchFailed>;

    async fn perform(&self, executor: &Executor, _: &Context) -> Result<Done<Self::Output>> {
        let (output, warnings) = match self.look_up(executor).await {
            Ok((found, warnings)) => (Ok(found), warnings),
            Err(failed) => (Err(failed), Vec::new()),
        };
        let searches = u64::from(matches!(self, Self::Words { .. } | Self::Related { .. }));
        Ok(Done { output, usage: Usage { searches, ..Usage::default() }, warnings })
    }

    fn events(&self, output: &Self::Output) -> Vec<EventKind> {
        let found = match output {
            Ok(found) => found,
            Err(SearchFailed { error, .. }) => {
                return vec![EventKind::Warning { message: format!("A search failed: {error}.") }];
            }
        };
        let query = match self {
            _ if found.counts.is_empty() => return Vec::new(),
            Self::Words { query, .. } => query.clone(),
            Self::Related { paper, direction: Direction::References, .. } => format!("references of {}", paper.title),
            Self::Related { paper, .. } => format!("citations of {}", paper.title),
            Self::Titled { .. } | Self::Everything { .. } => return Vec::new(),
        };
        let provider = found.counts.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(" and ");
        vec![EventKind::Searched { query, provider, hits: found.leads.len() }]
    }
}

impl Search {
    async fn look_up(&self, executor: &Executor) -> Result<(Found, Vec<String>), SearchFailed> {
        let (library, collections, filters) =
            (&executor.services.library, executor.collections(), executor.spec.filters());
        let found = match self {
            &Self::Words { place: Place::Online(class), ref query, limit } => {
                let query = researchx_sources::Query { text: query.clone(), class, filters, limit };
                let searched = executor.services.search.ask(&query).await?;
                if let Some(error) = searched.error() {
                    return Err(SearchFailed { error, failures: searched.failures });
                }
                online(searched)
            }
            Self::Related { paper, direction, limit } => {
                online(executor.services.search.related(paper, *direction, &filters, *limit).await?)
            }
            Self::Words { place: Place::Collections, limit, .. } if asks_for_overview(&executor.spec.question) => {
                held(library.stored_documents(collections, *limit).await?.0, None)
            }
            Self::Words { place: Place::Collections, query, limit } => {
                let found = library.find(collections, in_full(executor, query), *limit).await?;
                return Ok((held(found.stored_documents, None), found.warnings));
            }
            Self::Titled { place: Place::Collections, titles } => {
                held(library.titled(collections, titles).await?, None)
            }
            Self::Everything { place: Place::Collections, limit } => {
                let (documents, total) = library.stored_documents(collections, *limit).await?;
                held(documents, Some(total))
            }
            _ => return Ok(self.among_files(executor).await?),
        };
        Ok((found, Vec::new()))
    }

    async fn among_files(&self, executor: &Executor) -> Result<(Found, Vec<String>)> {
        let corpus = executor.corpus().await?;
        let (all, title) = (0..corpus.urls.len(), |place: usize| &corpus.documents[place].document().title);
        let (places, total, warnings): (Vec<usize>, _, _) = match self {
            Self::Words { query, limit, .. } => {
                let Done { output: mut best, warnings, .. } = best_files(executor, in_full(executor, query)).await?;
                // Files that share no word with the query may still have its answer, in other words.
                let reads_widely =
                    executor.spec.role_models.writer.is_some() || executor.spec.dials.format == ReportFormat::Executive;
                if reads_widely || best.is_empty() || asks_for_overview(&executor.spec.question) {
                    let others: Vec<_> = all.filter(|place| !best.contains(place)).take(*limit).collect();
                    best.extend(others);
                }
                best.truncate(*limit);
                (best, None, warnings)
            }
            Self::Titled { titles, .. } => {
                let is_wanted = |&place: &usize| titles.iter().any(|wanted| wanted.eq_ignore_ascii_case(title(place)));
                (all.filter(is_wanted).collect(), None, Vec::new())
            }
            Self::Everything { limit, .. } => (all.take(*limit).collect(), Some(corpus.urls.len()), Vec::new()),
            Self::Related { .. } => Default::default(),
        };
        let lead = |place: usize| Lead::new(Target::address(&corpus.urls[place]), title(place).clone(), String::new());
        Ok((own("your files", places.into_iter().map(lead).collect(), total), warnings))
    }
}

/// The places of the run's files that bear on `query`, best first. Across languages that takes the embedder.
async fn best_files(executor: &Executor, query: &str) -> Result<Done<Vec<usize>>> {
    let (corpus, query) = (executor.corpus().await?, query.to_owned());
    let pool: Vec<&Indexed> = corpus.documents.iter().collect();
    let ranking = if executor.needs_multilingual(&pool) { Ranking::Meaning } else { Ranking::Keywords };
    let rankers = executor.rankers(ranking, &pool).await;
    rankers.help(move |aids| best_documents(&query, &corpus.documents.iter().collect::<Vec<_>>(), aids)).await
}

/// The question itself in place of its keywords, since an embedder reads it better.
fn in_full<'a>(executor: &'a Executor, query: &'a str) -> &'a str {
    let question = &executor.spec.question;
    if query == researchx_retrieve::keywords(question, query.split(' ').count()) { question } else { query }
}

fn online(searched: Searched) -> Found {
    let lead = |hit: researchx_sources::Hit| {
        let summary = hit.paper.as_ref().and_then(|paper| paper.abstract_text.clone()).unwrap_or(hit.snippet);
        let via = hit.paper.map_or(Via::Address, |paper| Via::Paper(paper.into()));
        Lead::new(Target { url: hit.url, via }, hit.title, summary)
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

fn held(documents: Vec<StoredDocument>, total: Option<usize>) -> Found {
    let lead =
        |StoredDocument { url, title, .. }| Lead::new(Target { url, via: Via::Collection }, title, String::new());
    own("your library", documents.into_iter().map(lead).collect(), total)
}

fn own(place: &str, leads: Vec<Lead>, total: Option<usize>) -> Found {
    Found { counts: vec![(place.into(), total.unwrap_or(leads.len()))], leads, ..Found::default() }
}
