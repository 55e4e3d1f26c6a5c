//! Adding to a run: entries gather in memory with their events, and are committed together with its new state.

use std::collections::HashSet;

use jiff::Timestamp;
use researchx_core::{Error, EventKind, Phase, Result, Run, RunSummary, Status, Worker};
use researchx_store::{Commit, Lease, Workspace};
use researchx_workflow::{Entry, Journal};

use crate::decisions::{Amendments, Approved};
use crate::steps::read::ReadFailed;

/// A run's journal in the hands of the one process that may add to it.
pub(crate) struct Recorder {
    lease: Lease,
    pub(crate) journal: Journal,
    /// How many of its entries are stored.
    committed: usize,
    events: Vec<EventKind>,
    /// The workers as they were last told.
    workers: Vec<Worker>,
    /// Those that have been told. Every check of a run may give the same one.
    warnings: HashSet<String>,
    /// The news that has been told, in its debug form. Every replay gives all of it again.
    news: HashSet<String>,
    status: Status,
    phase: Phase,
    pub(crate) attempt: u32,
    retry_at: Option<Timestamp>,
}

impl Recorder {
    pub(crate) async fn open(workspace: &Workspace, lease: Lease, stored: &RunSummary) -> Result<Self> {
        let journal = Journal::load(workspace.journal(&stored.id).await?)?;
        let committed = journal.entries().len();
        // A run that shows as running here has lost its process, since this one holds the lease.
        let status = if stored.status == Status::Running { Status::Paused } else { stored.status };
        Ok(Self {
            lease,
            journal,
            committed,
            events: Vec::new(),
            workers: Vec::new(),
            warnings: HashSet::new(),
            news: HashSet::new(),
            status,
            phase: stored.phase,
            attempt: stored.filing.attempt,
            retry_at: None,
        })
    }

    pub(crate) fn append(&mut self, entry: Entry) {
        if let Some(Approved(plan)) = entry.record() {
            let questions = plan.sub_questions.iter().map(|sub| sub.question.clone()).collect();
            self.tell(EventKind::Planned { questions });
        } else if let Some(Amendments { added, excluded }) = entry.record() {
            self.tell(EventKind::Amended { added: added.clone(), excluded: excluded.clone() });
        }
        entry.warnings.iter().for_each(|message| self.tell(EventKind::Warning { message: message.clone() }));
        let has_cost = entry.usage.model_calls > 0;
        self.journal.append(entry);
        if has_cost {
            self.tell(EventKind::Spent { usage: self.journal.usage() });
        }
    }

    /// Keeps `event` for the next commit.
    pub(crate) fn tell(&mut self, event: EventKind) {
        if !matches!(&event, EventKind::Warning { message } if !self.warnings.insert(message.clone())) {
            self.events.push(event);
        }
    }

    /// Tells of each worker that is new or has changed its state, and whatever of `news` has not been told.
    pub(crate) fn observe(&mut self, workers: Vec<Worker>, news: Vec<EventKind>) {
        let is_news =
            |worker: &&Worker| !self.workers.iter().any(|told| told.id == worker.id && told.state == worker.state);
        self.events.extend(workers.iter().filter(is_news).map(|worker| EventKind::Worker { worker: worker.clone() }));
        self.workers = workers;
        for event in news {
            if self.news.insert(format!("{event:?}")) {
                self.events.push(event);
            }
        }
    }

    /// Strikes out what failed, and leaves the run to wait for its next attempt.
    pub(crate) async fn retry(&mut self, at: Timestamp, reason: String) -> Result<()> {
        (self.attempt, self.retry_at) = (self.attempt + 1, Some(at));
        self.append(Entry::retry());
        self.tell(EventKind::Retrying { attempt: self.attempt, reason });
        self.commit(Status::RetryWaiting, self.phase, None).await
    }

    /// Gives up because of `cause`, but first tries to keep the results that have gathered.
    pub(crate) async fn abandon(&mut self, cause: Error) -> Result<()> {
        if self.journal.entries().len() > self.committed {
            let _ = self.commit(self.status, self.phase, None).await;
        }
        Err(cause)
    }

    pub(crate) async fn commit(&mut self, status: Status, phase: Phase, result: Option<&Run>) -> Result<()> {
        let entries = &self.journal.entries()[self.committed..];
        let mut events = self.events.clone();
        events.extend(result.into_iter().flat_map(|run| closing_events(run, &self.journal)));
        events.extend((phase != self.phase).then_some(EventKind::Phase { phase }));
        events.extend((status != self.status).then_some(EventKind::Status { status }));
        let (usage, elapsed_ms) = (self.journal.usage(), self.journal.elapsed_ms());
        let retry = self.retry_at.map(|at| (self.attempt, at));
        self.lease.commit(Commit { entries, events, status, phase, usage, elapsed_ms, retry, result }).await?;
        self.events.clear();
        (self.committed, self.status, self.phase) = (self.journal.entries().len(), status, phase);
        Ok(())
    }
}

/// What is known only once the report is assembled, leaving out what the steps have told already.
fn closing_events(run: &Run, journal: &Journal) -> Vec<EventKind> {
    let told: HashSet<&String> = journal.records::<ReadFailed>().map(|ReadFailed(page)| &page.url).collect();
    let unread = run.unread.iter().filter(|page| !told.contains(&page.url));
    let unread = unread.map(|page| EventKind::Unread { url: page.url.clone(), reason: page.reason.clone() });
    let quoted = run.claims.iter().filter(|claim| claim.verbatim);
    let quoted = quoted.map(|claim| EventKind::Checked { text: claim.text.clone(), verdict: claim.verdict });
    let rejected =
        run.rejected.iter().map(|one| EventKind::Rejected { text: one.text.clone(), reason: one.reason.clone() });
    unread.chain(quoted).chain(rejected).collect()
}
