//! Finding runs, looking at them, and labelling them.

use std::collections::BTreeMap;
use std::time::Duration;

use researchx_core::text::shortened;
use researchx_core::{Cursor, Error, Labels, Paging, Result, Run, RunId, RunSummary, Status};
use researchx_store::RunFilter;
use researchx_workspace::bounds::{exchange, exchange_members};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use crate::{Access, Action, Context, Effects, Route};

const POLL: Duration = Duration::from_millis(150);
const LONGEST_WAIT_MS: u32 = 60_000;
/// What is typical is taken from this many of the latest completed runs.
const SAMPLE: u32 = 500;

/// Lists runs, newest first.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ListRuns {
    /// Only runs with one of these statuses.
    pub status: Vec<Status>,
    pub tag: Option<String>,
    /// A methodology's id, or `audit`.
    pub method: Option<String>,
    /// Words of the question, topic or tags, or of one claim.
    pub text: Option<String>,
    /// Lists the archived runs, in place of the others.
    pub archived: bool,
    /// Lists the archived runs as well as the others.
    pub with_archived: bool,
    /// The default is 100.
    #[schemars(range(min = 1, max = Paging::MOST))]
    pub limit: Option<u32>,
    pub cursor: Option<Cursor>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct RunList {
    pub runs: Vec<RunSummary>,
    pub next: Option<Cursor>,
}

impl Action for ListRuns {
    type Output = RunList;
    const NAME: &'static str = "runs.list";
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/runs");
    const TOOL: Option<&'static str> = Some("research_list");

    async fn run(self, context: Context<'_>) -> Result<RunList> {
        let [tag, method, text] = [self.tag, self.method, self.text].map(Option::unwrap_or_default);
        let filter = RunFilter {
            statuses: self.status,
            tag,
            method,
            text,
            archived: self.archived,
            with_archived: self.with_archived,
        };
        let (runs, next) = context.workspace().runs(&filter, &Paging::new(self.limit, self.cursor)?).await?;
        Ok(RunList { runs, next })
    }

    fn brief(list: &RunList) -> Option<String> {
        let line = |run: &RunSummary| {
            let outcome = run.outcome.map(|outcome| format!(" ({outcome})")).unwrap_or_default();
            format!("{} {}{outcome}: {}\n", run.id, run.status, shortened(&run.question, 120))
        };
        Some(if list.runs.is_empty() { "There are no such runs.".into() } else { list.runs.iter().map(line).collect() })
    }
}

/// Gives a run as it stands: its status and, once it has ended, its report, claims, quotes and sources.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetRun {
    pub id: RunId,
    /// Waits up to this long for the run to end or to need a person.
    #[serde(default)]
    #[schemars(range(max = LONGEST_WAIT_MS))]
    pub wait_ms: u32,
}

impl Action for GetRun {
    type Output = Run;
    const NAME: &'static str = "runs.get";
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/runs/{id}");
    const TOOL: Option<&'static str> = Some("research_get");

    async fn run(self, context: Context<'_>) -> Result<Run> {
        let patience = Patience::of(self.wait_ms)?;
        while context.workspace().run(&self.id).await?.status.is_under_way() && patience.lasts().await {}
        context.runtime.engine().get(&self.id).await
    }
}

/// How long a reader will wait for news. Another process may bring it, so the database is asked at intervals.
pub(super) struct Patience(Instant);

impl Patience {
    pub(super) fn of(milliseconds: u32) -> Result<Self> {
        if milliseconds > LONGEST_WAIT_MS {
            return Err(Error::limit(
                format!("wait_ms is over the limit of {LONGEST_WAIT_MS}"),
                "Ask again and again.",
            ));
        }
        Ok(Self(Instant::now() + Duration::from_millis(milliseconds.into())))
    }

    /// Waits a moment, if there is time left.
    pub(super) async fn lasts(&self) -> bool {
        let left = self.0.saturating_duration_since(Instant::now());
        if !left.is_zero() {
            tokio::time::sleep(left.min(POLL)).await;
        }
        !left.is_zero()
    }
}

/// Changes a run's topic, tags or hidden images, or archives it. What is left out stays as it is.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UpdateRun {
    pub id: RunId,
    /// A name for it in lists. An empty one removes it.
    pub topic: Option<String>,
    /// All the tags, in place of those that it has.
    pub tags: Option<Vec<String>>,
    #[serde(default)]
    pub add_tags: Vec<String>,
    #[serde(default)]
    pub remove_tags: Vec<String>,
    /// An archived run is left out of lists and counts, and is still found by searching.
    pub archived: Option<bool>,
    /// The ids of the sources whose images are not shown or exported.
    pub hidden_images: Option<Vec<String>>,
    /// Ids to add to `hidden_images`.
    #[serde(default)]
    pub hide_images: Vec<String>,
    /// Ids to take out of `hidden_images`.
    #[serde(default)]
    pub show_images: Vec<String>,
}

impl UpdateRun {
    /// An update that changes nothing.
    pub fn of(id: RunId) -> Self {
        let (topic, tags, archived, hidden_images) = Default::default();
        let [add_tags, remove_tags, hide_images, show_images] = [const { Vec::new() }; 4];
        Self { id, topic, tags, add_tags, remove_tags, archived, hidden_images, hide_images, show_images }
    }
}

impl Action for UpdateRun {
    type Output = Run;
    const NAME: &'static str = "runs.update";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.undoable().checks_revision();
    const ROUTE: Route = Route::patch("/runs/{id}");

    async fn run(mut self, context: Context<'_>) -> Result<Run> {
        let mut run = context.runtime.engine().get(&self.id).await?;
        if self.hidden_images.iter().flatten().chain(&self.hide_images).any(|id| run.source(id).is_none()) {
            return Err(Error::invalid("an image to hide is of a source that the run lacks", "Give ids such as s1."));
        }
        for tag in self.tags.iter_mut().flatten().chain(&mut self.add_tags).chain(&mut self.remove_tags) {
            *tag = Labels::tag(tag);
        }
        let change = |mut labels: Labels| {
            exchange(&mut self.topic, labels.topic.get_or_insert_default());
            exchange(&mut self.archived, &mut labels.archived);
            exchange_members(&mut labels.tags, &mut self.tags, &mut self.add_tags, &mut self.remove_tags)?;
            let hidden = &mut labels.hidden_images;
            exchange_members(hidden, &mut self.hidden_images, &mut self.hide_images, &mut self.show_images)?;
            hidden.sort();
            hidden.dedup();
            labels.tidied()
        };
        run.filing.labels = context.editing().change_labels(&run.id, change).await?;
        context.undone_unless_changed(&self, &run.filing.labels)?;
        Ok(run)
    }
}

/// Counts the runs by status, and gives what each methodology has typically taken in this workspace.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetStats {}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Stats {
    /// Without archived runs.
    pub counts: BTreeMap<Status, u64>,
    /// By the id of each methodology that has a completed run.
    pub typical: BTreeMap<String, Typical>,
}

/// Medians over the latest completed runs.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Typical {
    pub runs: usize,
    pub seconds: f64,
    pub tokens: f64,
    pub money: f64,
}

impl Action for GetStats {
    type Output = Stats;
    const NAME: &'static str = "runs.stats";
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/stats");

    async fn run(self, context: Context<'_>) -> Result<Stats> {
        let completed = RunFilter { statuses: vec![Status::Completed], ..RunFilter::default() };
        let mut by_method: BTreeMap<String, Vec<RunSummary>> = BTreeMap::new();
        let (runs, _) = context.workspace().runs(&completed, &Paging::new(Some(SAMPLE), None)?).await?;
        // A version that an edit made did no research, and says nothing of what its methodology takes.
        for run in runs.into_iter().filter(|run| run.filing.elapsed_ms > 0) {
            by_method.entry(run.method.clone()).or_default().push(run);
        }
        let typical = by_method.into_iter().map(|(method, runs)| {
            let median = |measure: fn(&RunSummary) -> f64| {
                let mut values: Vec<_> = runs.iter().map(measure).collect();
                values.sort_by(f64::total_cmp);
                values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
            };
            let seconds = median(|run| run.filing.elapsed_ms as f64 / 1e3);
            let (tokens, money) = (median(|run| run.usage.tokens() as f64), median(|run| run.usage.money));
            (method, Typical { runs: runs.len(), seconds, tokens, money })
        });
        Ok(Stats { counts: context.workspace().run_counts().await?, typical: typical.collect() })
    }
}
