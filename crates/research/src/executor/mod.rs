//! What a run's steps are performed with: the outside services, and what the steps of one run share in memory.

mod checking;
mod documents;
mod papers;
mod ranking;
mod reading;
mod standing;

use std::collections::HashMap;
use std::num::NonZero;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use researchx_core::{Digest, Error, EventKind, Phase, Result};
use researchx_extract::Extractor;
use researchx_library::{Library, Memory};
use researchx_models::MAX_ATTEMPTS;
use researchx_neural::Models;
use researchx_retrieve::Indexed;
use researchx_sources::{Fetcher, Registries, Search};
use researchx_store::Workspace;
use researchx_verify::Specialist;
use researchx_workflow::{Done, Step, World};
use tokio::sync::{OnceCell, Semaphore};

pub(crate) use self::checking::NO_ENTAILMENT;
pub use self::documents::read_file;
pub(crate) use self::papers::with_record;
pub(crate) use self::ranking::Ranking;
pub(crate) use self::reading::{Cache, RECENT};
pub(crate) use self::standing::{NO_ARCHIVE, NOT_LOOKED_UP};
use crate::ChatModels;
use crate::evidence::Origin;
use crate::spec::{Job, Spec};

pub(crate) type Context = researchx_workflow::Context<Executor>;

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

impl Services {
    pub fn reader(&self) -> researchx_sources::Reader<'_> {
        researchx_sources::Reader { fetcher: &self.fetcher, extractor: &self.extractor }
    }
}

/// A source by its URL and text, cut into passages once some step has needed it.
type Loaded = HashMap<(String, Digest), Arc<OnceCell<Arc<Indexed>>>>;

/// Performs the steps of one run. All that it remembers can be rebuilt from the store.
#[derive(Debug)]
pub(crate) struct Executor {
    pub(crate) services: Services,
    pub(crate) spec: Arc<Spec>,
    documents: OnceCell<Result<Arc<documents::Corpus>>>,
    sources: Mutex<Loaded>,
    /// Those that a claim has wanted, and that were loaded.
    specialists: Mutex<Vec<Specialist>>,
}

impl World for Executor {
    type Phase = Phase;
    type Event = EventKind;
}

impl Executor {
    pub(crate) fn new(mut services: Services, spec: Arc<Spec>) -> Self {
        if let Some(research) = spec.research() {
            services.search = services.search.only(&research.options.providers);
        }
        Self { services, spec, documents: OnceCell::new(), sources: Mutex::default(), specialists: Mutex::default() }
    }

    /// Performs a step that belongs to no run.
    pub(crate) async fn perform<S: Step<Self>>(&self, step: S) -> Result<Done<S::Output>> {
        step.perform(self, &Context::standalone(MAX_ATTEMPTS)).await
    }

    pub(crate) fn collections(&self) -> &[String] {
        self.spec.research().map_or(&[], |research| &research.collections)
    }

    /// Loads the embedded models that the run will need, so that this overlaps its searches.
    pub(crate) async fn warm_up(&self) {
        if matches!(self.spec.job, Job::Research(_)) {
            self.rankers(Ranking::Meaning, &[]).await;
        }
        if self.has_paraphrases() {
            self.verifier(false).await;
        }
    }

    /// The stored sources, each loaded and cut into passages once.
    pub(crate) async fn load<'o>(&self, origins: impl IntoIterator<Item = &'o Origin>) -> Result<Vec<Arc<Indexed>>> {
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
