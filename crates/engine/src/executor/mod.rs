//! The executor performs steps. It decides nothing: what it may spend, and on what, is in the step.
//!
//! A source, provider or model that fails is an output for the state machine to work around. Only a failure of this
//! machine, such as a full disk, is an error, and that leaves the run where it was, ready to be resumed.
//! Every step may be dropped at any await.

mod checking;
mod consulting;
mod documents;
mod finding;
mod papers;
mod reading;
mod screening;
mod searching;
mod standing;

use std::collections::HashMap;
use std::num::NonZero;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::Duration;

use researchx_core::{Digest, Error, Result};
use researchx_extract::Extractor;
use researchx_library::{Library, Memory};
use researchx_neural::Models;
use researchx_retrieve::Indexed;
use researchx_sources::{Fetcher, Registries, Search};
use researchx_store::Workspace;
use tokio::sync::{OnceCell, Semaphore};

pub(crate) use self::checking::NO_ENTAILMENT;
pub use self::documents::read_file;
pub(crate) use self::reading::{Cache, RECENT};
pub(crate) use self::standing::NO_ARCHIVE;
use crate::ChatModels;
use crate::output::{Done, Origin, Output};
use crate::spec::{Job, Spec};
use crate::step::{Step, Task};

/// How long a branch that has its key pages waits for the rest.
const LINGER: Duration = Duration::from_secs(3);

/// The outside world, as runs use it. Clones share their pacing, connections and loaded models.
#[derive(Debug, Clone)]
pub struct Services {
    pub workspace: Workspace,
    pub search: Search,
    pub fetcher: Fetcher,
    pub registries: Registries,
    pub extractor: Extractor,
    pub embedded: Models,
    pub library: Library,
    pub memory: Arc<dyn Memory>,
    pub chat: Arc<dyn ChatModels>,
}

/// A source by its URL and text, cut into passages once some step has needed it.
type Loaded = HashMap<(String, Digest), Arc<OnceCell<Arc<Indexed>>>>;

/// Performs the steps of one run. All that it remembers can be rebuilt from the store.
#[derive(Debug)]
pub(crate) struct Executor {
    services: Services,
    spec: Arc<Spec>,
    documents: OnceCell<Result<Arc<documents::Corpus>>>,
    sources: Mutex<Loaded>,
    checks: Mutex<checking::Checks>,
    /// Whether the models that it needs have been loaded.
    is_warm: AtomicBool,
}

impl Executor {
    pub(crate) fn new(mut services: Services, spec: Arc<Spec>) -> Self {
        if let Some(research) = spec.research() {
            services.search = services.search.only(&research.options.providers);
        }
        Self {
            services,
            spec,
            documents: OnceCell::new(),
            sources: Mutex::default(),
            checks: Mutex::default(),
            is_warm: false.into(),
        }
    }

    pub(crate) fn spec(&self) -> &Spec {
        &self.spec
    }

    /// Performs a task that is no step of a run.
    pub(crate) async fn at_once(&self, task: Task) -> Result<Done> {
        self.perform(&Step { id: String::new(), task, attempts: 1, hurried: false }).await
    }

    pub(crate) async fn perform(&self, step: &Step) -> Result<Done> {
        let hurried = step.hurried;
        match &step.task {
            Task::Index => Ok(self.index().await),
            Task::Recall => self.recall().await,
            Task::Search(lookup) => Ok(self.search(lookup).await),
            Task::Read(target) => self.read(target).await,
            Task::Linger => {
                tokio::time::sleep(LINGER).await;
                Ok(Output::Lingered.into())
            }
            Task::Select { query, pool } => self.select(query, pool, hurried).await,
            Task::Hop { question, pool } => self.hop(question, pool).await,
            Task::Chain { question, pool } => self.chain(question, pool, hurried).await,
            Task::Sift { sieve, scope } => self.sift(sieve, scope).await,
            Task::Screen { query, criteria, records } => self.screen(query, criteria, records).await,
            Task::Assess { query, criteria, source } => self.assess(query, criteria, source).await,
            Task::Consult(consultation) => self.consult(consultation, step.attempts).await,
            Task::Check { claim, shown, cited } => self.check(claim, shown, cited, hurried).await,
            Task::Audit { claim, sources } => self.audit(claim, sources, hurried).await,
            Task::Infer { claim, premises, evidence } => self.infer(claim, premises, evidence, hurried).await,
            Task::Inspect { page, quotes } => self.inspect(page, quotes).await,
            Task::Compare { sources, cited, others } => self.compare(sources, cited, others).await,
        }
    }

    /// Loads the embedded models that the run will need, so that this overlaps its searches.
    pub(crate) async fn warm_up(&self) {
        if matches!(self.spec.job, Job::Research(_)) {
            self.rankers(false).await;
        }
        if self.has_paraphrases() {
            self.verifier(false).await;
        }
        self.is_warm.store(true, Ordering::Relaxed);
    }

    /// The stored sources, each loaded and cut into passages once.
    async fn load<'o>(&self, origins: impl IntoIterator<Item = &'o Origin>) -> Result<Vec<Arc<Indexed>>> {
        let (origins, mut loaded) = (origins.into_iter().collect::<Vec<_>>(), Vec::new());
        for some in origins.chunks(2 * cores()) {
            let loading: Vec<_> = some.iter().map(|origin| self.load_one(origin)).collect();
            loaded.extend(futures::future::try_join_all(loading).await?);
        }
        Ok(loaded)
    }

    async fn load_one(&self, origin: &Origin) -> Result<Arc<Indexed>> {
        let key = (origin.url.clone(), origin.snapshot.text.clone());
        let slot = Arc::clone(self.sources.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default());
        let indexed = slot.get_or_try_init(|| async {
            let (document, url) = (self.services.workspace.document(&origin.snapshot).await?, origin.url.clone());
            compute(move || Arc::new(Indexed::new(&url, Arc::new(document)))).await
        });
        indexed.await.cloned()
    }
}

pub(crate) fn cores() -> usize {
    // Asking reads several files on Linux.
    static COUNT: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));
    *COUNT
}

/// Runs `work` off the async threads, with no more such work under way in this process than there are cores.
pub async fn compute<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    static CORES: LazyLock<Semaphore> = LazyLock::new(|| Semaphore::new(cores()));
    let core = CORES.acquire().await.map_err(Error::internal)?;
    let task = tokio::task::spawn_blocking(move || {
        let _core = core;
        work()
    });
    task.await.map_err(Error::internal)
}
