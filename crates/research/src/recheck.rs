//! Checking a finished run again today.

use std::sync::Arc;

use futures::{StreamExt, TryStreamExt, stream};
use jiff::Timestamp;
use researchx_core::{
    Cell, Citation, Claim, Error, ErrorCode, EventKind, Liveness, Outcome, Rejected, Result, RetractionStatus, Run,
    RunId, Source, SourceKind, Status, Tally, Verdict, Writer,
};
use researchx_store::Commit;
use researchx_verify::{Evidence, Verifier};
use researchx_workflow::{Entry, Journal, drive_in_memory};

use crate::Engine;
use crate::executor::{Executor, NO_ARCHIVE, NO_ENTAILMENT, NOT_LOOKED_UP};
use crate::machine::{self, Stop};
use crate::steps::read::ReadFailed;

const SOURCES_AT_ONCE: usize = 16;

impl Engine {
    /// Finds every quote in its snapshot, fetches every cited source again, and judges claims that were left unchecked.
    /// An audit also reads the sources that it could not read before.
    /// No claim is reworded, and one that now fails is withdrawn.
    ///
    /// Only with `look_up` are the registries told the DOIs of the user's own files.
    pub async fn recheck(&self, id: &RunId, look_up: bool) -> Result<Run> {
        let (lease, _) = self.hold(id, "checked again", Status::has_ended).await?;
        let executor =
            Arc::new(Executor::new(self.services.clone(), Arc::new(self.services.workspace.spec(id).await?)));
        let (mut run, mut entries) = (self.get(id).await?, Vec::new());
        let mut still_unread = 0;
        if run.writer == Writer::Audited && run.status == Status::Completed && !run.unread.is_empty() {
            (run, entries) = self.audit_unread_sources(&executor, run).await?;
            still_unread = run.unread.len();
        }
        let opens_with_claims = run.summary == run.opening();

        let cited: Vec<Source> = run.cited_sources().into_iter().cloned().collect();
        let checks: Vec<_> =
            cited.into_iter().map(|source| self.recheck_source(&executor, &run, source, look_up)).collect();
        let checked: Vec<_> = stream::iter(checks).buffered(SOURCES_AT_ONCE).try_collect().await?;
        let live = checked.iter().filter(|(source, _)| source.standing.liveness == Liveness::Live).count();
        let events = vec![EventKind::Verified { live, not_live: checked.len() - live + still_unread }];
        // A check counts as made if it reached something, and left no claim of an audit waiting for its source.
        let is_unknown = |liveness: Liveness| liveness == Liveness::Unknown;
        let is_complete = (checked.is_empty()
            || checked.iter().any(|(source, _)| !is_unknown(source.standing.liveness)))
            && !(still_unread > 0 && run.unread.iter().any(|page| is_unknown(page.liveness)));
        let mut warnings = Vec::new();
        for (source, more) in checked {
            run.sources.iter_mut().filter(|old| old.id == source.id).for_each(|old| *old = source.clone());
            warnings.extend(more);
        }
        for place in 0..run.claims.len() {
            if run.claims[place].verdict == Verdict::Unchecked && !run.claims[place].citations.is_empty() {
                let (claim, more) = self.recheck_claim(&executor, &run, run.claims[place].clone()).await?;
                run.claims[place] = claim;
                warnings.extend(more);
            }
        }

        // What an earlier check could not do no longer holds, unless it has just happened again.
        run.warnings.retain(|warning| !warning.starts_with(NO_ENTAILMENT) && warning != NO_ARCHIVE);
        run.warnings.retain(|warning| !(look_up && warning.starts_with(NOT_LOOKED_UP)));
        warnings.sort();
        warnings.dedup();
        run.warnings.extend(warnings);
        if run.writer != Writer::Audited {
            withdraw_failed(&mut run);
        }
        if opens_with_claims {
            run.summary = run.opening();
        }
        run.tally = Tally::of(&run.claims);
        run.verified_at = is_complete.then(Timestamp::now).or(run.verified_at);
        researchx_export::refresh_report(&mut run);
        self.services.workspace.publish(&run, &researchx_export::ledger).await?;
        let (status, phase, usage, elapsed_ms) = (run.status, run.phase, run.usage, run.filing.elapsed_ms);
        let (retry, result) = (None, Some(&run));
        lease.commit(Commit { entries: &entries, events, status, phase, usage, elapsed_ms, retry, result }).await?;
        Ok(run)
    }

    /// The audit as it stands once the sources that it could not read have been tried again, and its new entries.
    async fn audit_unread_sources(&self, executor: &Arc<Executor>, run: Run) -> Result<(Run, Vec<Entry>)> {
        let mut entries: Vec<Entry> = self.services.workspace.journal(&run.id).await?;
        // A retry alone would not ask again for a page that was gone.
        entries.retain(|entry| !entry.is::<ReadFailed>());
        let known = entries.len();
        entries.push(Entry::retry());
        let mut journal = Journal::load(entries)?;
        let replay = |journal: &Journal| machine::next(&executor.spec, journal);
        let Stop::Finish(again) = drive_in_memory(Arc::clone(executor), &mut journal, replay).await? else {
            return Err(Error::internal("an audit waits for a person"));
        };
        Ok((Run { filing: run.filing, verified_at: run.verified_at, ..*again }, journal.entries()[known..].to_vec()))
    }

    async fn recheck_source(
        &self,
        executor: &Executor,
        run: &Run,
        mut source: Source,
        look_up: bool,
    ) -> Result<(Source, Vec<String>)> {
        let text = self.services.workspace.text(&source.sha256).await?;
        let citations: Vec<&Citation> = run.citations().filter(|citation| citation.source == source.id).collect();
        if citations.iter().any(|citation| text.get(citation.start..citation.end) != Some(&citation.quote)) {
            let message = format!("a quote of run {} is not in the snapshot of {}", run.id, source.url);
            return Err(Error::new(
                ErrorCode::Internal,
                message,
                "The stored run has been altered. Restore it from a backup.",
            ));
        }
        // An abstract came from an index, and need not be on the paper's own page.
        let quotes: Vec<String> =
            citations.iter().filter(|_| !source.abstract_only).map(|citation| citation.quote.clone()).collect();
        let finding = executor.liveness(&source.url, &quotes).await?;
        let archive = source.standing.archive_url.clone();
        let problem = if look_up { executor.look_up(&mut source).await } else { None };
        let is_indexed = matches!(source.standing.quality.kind, SourceKind::Journal | SourceKind::Preprint);
        let record = researchx_sources::Record { metadata: &source.metadata, is_indexed };
        let (mut standing, mut warnings) =
            executor.standing(&source.url, &source.title, record, archive, finding, look_up).await;
        warnings.extend(problem);
        // A registry that is silent today has not taken back what it said before.
        if standing.retraction.status == RetractionStatus::Unchecked {
            (standing.retraction, standing.quality) =
                (source.standing.retraction.clone(), source.standing.quality.clone());
        }
        Ok((Source { standing, ..source }, warnings))
    }

    async fn recheck_claim(&self, executor: &Executor, run: &Run, claim: Claim) -> Result<(Claim, Vec<String>)> {
        let mut cited = Vec::new();
        for citation in &claim.citations {
            let Some(source) = run.source(&citation.source) else { continue };
            let text = self.services.workspace.text(&source.sha256).await?;
            cited.push((text, citation.start..citation.end, source.metadata.context(&source.title)));
        }
        let text = claim.text.clone();
        let check = move |verifier: &Verifier| {
            let evidence = cited.iter().map(|(text, range, context)| Evidence {
                text,
                shown: Some(range.clone()),
                context,
                blocks: &[],
            });
            verifier.check(&text, &evidence.collect::<Vec<_>>())
        };
        let (now, warnings) = executor.assess(false, check).await?;
        Ok((Claim { verdict: now.verdict, confidence: now.confidence, reason: now.reason, ..claim }, warnings))
    }
}

/// Moves the claims that have failed, and any inference from one, to `rejected`. The others keep their ids. What a person
/// wrote stays, with its verdict.
fn withdraw_failed(run: &mut Run) {
    let failed = run.claims.iter().filter(|claim| claim.verdict.fails() && claim.edit.is_none());
    let failed: Vec<String> = failed.map(|claim| claim.id.clone()).collect();
    let goes = |claim: &mut Claim| failed.contains(&claim.id) || claim.premises.iter().any(|id| failed.contains(id));
    let gone: Vec<Claim> = run.claims.extract_if(.., goes).collect();
    if gone.is_empty() {
        return;
    }
    let stays = |id: &String| gone.iter().all(|claim| claim.id != *id);
    for finding in &mut run.findings {
        finding.claims.retain(stays);
        for cell in finding.table.iter_mut().flat_map(|table| table.rows.iter_mut().flatten()) {
            if matches!(cell, Cell::Claims { claims } if !claims.iter().all(stays)) {
                *cell = Cell::NotFound;
            }
        }
    }
    run.findings.retain(|finding| !finding.claims.is_empty() || finding.table.is_some() || finding.remark.is_some());
    let ids: Vec<_> = gone.iter().map(|claim| claim.id.as_str()).collect();
    run.warnings.push(format!("Withdrawn for failing a later check: {}. The ledger has the wording.", ids.join(", ")));
    run.rejected.extend(gone.into_iter().map(|claim| Rejected {
        text: claim.text,
        reason: claim.reason,
        replacement: None,
    }));
    run.outcome = Some(Outcome::Partial);
}
