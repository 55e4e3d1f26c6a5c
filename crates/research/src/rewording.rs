//! A person's edit of one sentence. A stored report never changes, so the edit makes a new run that has ended already.
//!
//! The sentence is checked as a model's would be, but stays whatever its verdict. Its remarks say who edited it, and
//! every export shows a claim's remarks and any verdict but `supported`.

use std::sync::Arc;

use researchx_core::report::{Block, Chart, Section};
use researchx_core::text::{one_line, shortened};
use researchx_core::{Claim, ClaimEdit, Error, EventKind, Result, Run, RunId, Status, Tally, Verdict};
use researchx_store::{Commit, Intake};
use researchx_workflow::{Entry, Journal, drive_in_memory};

use crate::decisions::Amendments;
use crate::executor::Executor;
use crate::machine::{self, Rewording};
use crate::prose::Kind;
use crate::sequels::{check_can_be_reworded, is_groundwork};
use crate::spec::{Job, Research, Spec};
use crate::steps::recall::Recalled;
use crate::{Engine, RoleModels, Sequel};

impl Engine {
    /// Stores the report of `parent` with `text` in the place of one claim, under the name `by`. Claims keep their ids.
    /// Of the models in `new`, only the judge is used.
    pub async fn reword(&self, parent: &RunId, claim: &str, text: &str, by: String, new: Sequel<'_>) -> Result<Run> {
        let (old, spec, research, journal) = self.finished(parent, "edited").await?;
        check_can_be_reworded(&spec)?;
        let Some(claim) = old.claim(claim) else {
            let message = format!("run {parent} has no claim `{}`", shortened(claim, 40));
            return Err(Error::not_found(message, "Give the id of one of its claims, such as c4."));
        };
        let kind = kind_of(&old, claim);
        let text = if kind == Kind::Code { tidied_code(text) } else { one_line(text) };
        if text.is_empty() || text == claim.text {
            return Err(Error::invalid("the sentence is empty, or is as it was", "Give its new wording."));
        }

        let Sequel { id, intake, role_models, .. } = new;
        let checker = Spec { role_models: RoleModels { warnings: Vec::new(), ..role_models }, ..spec.clone() };
        let executor = Arc::new(Executor::new(self.services.clone(), Arc::new(checker)));
        let (pages, mut checks) = (machine::pages(&old, &spec, &journal), Journal::default());
        let rewording = Rewording { run: &old, pages: &pages, claim, kind, text: &text };
        let replay = |journal: &Journal| rewording.next(&executor.spec, journal);
        let (checked, warnings) = drive_in_memory(Arc::clone(&executor), &mut checks, replay).await?;

        let created_at = researchx_store::now();
        let told = EventKind::Checked { text: checked.text.clone(), verdict: checked.verdict };
        let mut run = Run { id: id.clone(), parent: Some(parent.clone()), created_at, ..old.clone() };
        run.usage = checks.usage();
        for warning in warnings {
            if !run.warnings.contains(&warning) {
                run.warnings.push(warning);
            }
        }
        put_in(&mut run, checked, ClaimEdit { by, at: created_at, is_analysis: kind == Kind::Analysis });

        let research = Research { parent: Some(parent.clone()), ..research };
        let spec = Spec { id, created_at, job: Job::Research(research.into()), ..spec };
        let entries: Vec<Entry> =
            journal.entries().iter().filter(|entry| is_inherited(entry)).map(Entry::inherited).collect();
        self.store_ended(&run, &spec, &entries, told, intake).await?;
        self.get(&run.id).await
    }

    async fn store_ended(
        &self,
        run: &Run,
        spec: &Spec,
        journal: &[Entry],
        told: EventKind,
        intake: &Intake,
    ) -> Result<()> {
        let workspace = &self.services.workspace;
        workspace.publish(run, &researchx_export::ledger).await?;
        workspace.create_run(&spec.blank_run(), spec, journal, intake).await?;
        let (lease, _) = self.hold(&run.id, "edited", |status| status == Status::Queued).await?;
        let (status, phase, usage) = (run.status, run.phase, run.usage);
        let events = vec![told, EventKind::Phase { phase }, EventKind::Status { status }];
        let entries: &[Entry] = &[];
        let commit = Commit { entries, events, status, phase, usage, elapsed_ms: 0, retry: None, result: Some(run) };
        lease.commit(commit).await
    }
}

/// A version needs the plan and the sources of its parent. The drafts and checks are most of a journal, and would be
/// copied with every edit.
fn is_inherited(entry: &Entry) -> bool {
    is_groundwork(entry) || entry.is::<Recalled>() || entry.is::<Amendments>()
}

fn kind_of(run: &Run, claim: &Claim) -> Kind {
    let is_its_code = |block: &Block| matches!(block, Block::Code { claim: id, .. } if *id == claim.id);
    let is_analysis = claim.edit.as_ref().map_or(claim.verdict == Verdict::Inference, |edit| edit.is_analysis);
    if run.document.blocks().any(is_its_code) {
        Kind::Code
    } else if is_analysis {
        Kind::Analysis
    } else {
        Kind::Fact
    }
}

/// Line breaks and indentation are kept.
fn tidied_code(code: &str) -> String {
    let code: String = code.chars().filter(|c| !c.is_control() || matches!(c, '\n' | '\t')).collect();
    code.trim_end().trim_start_matches('\n').to_owned()
}

/// Puts `claim` in the place of the one that has its id, and brings all that follows from it up to date.
fn put_in(run: &mut Run, mut claim: Claim, edit: ClaimEdit) {
    let (messages, id) = (run.messages(), claim.id.clone());
    let signature = |edit: &ClaimEdit| messages.say("remark.edited", &[("name", &edit.by)]);
    // It has just been checked against its premises as they now are.
    let (earlier, outdated) = (claim.edit.as_ref().map(signature), messages.text("remark.edited_premise"));
    claim.remarks.retain(|remark| Some(remark) != earlier.as_ref() && remark != outdated);
    claim.remarks.push(signature(&edit));
    claim.edit = Some(edit);

    let opens_with_claims = run.summary == run.opening();
    if let Some(old) = run.claims.iter_mut().find(|old| old.id == id) {
        *old = claim;
    }
    mark_conclusions(run, &id);
    let chart = chart_with(run, &id);
    replace_chart(&mut run.document.sections, &id, chart.as_ref());
    if opens_with_claims {
        run.summary = run.opening();
    }
    run.tally = Tally::of(&run.claims);
    researchx_export::refresh_report(run);
}

/// Reasoning that was drawn from the old wording may no longer follow, so each piece says that it rests on an edit.
fn mark_conclusions(run: &mut Run, edited: &str) {
    let messages = run.messages();
    let (outdated, weak) = (messages.text("remark.edited_premise"), messages.text("reason.weak_premise"));
    for place in 0..run.claims.len() {
        let grounds = grounds_of(run, &run.claims[place]);
        let rests_on_it = grounds.iter().any(|premise| premise.id == edited);
        let is_weak = grounds.iter().any(|premise| !matches!(premise.verdict, Verdict::Supported | Verdict::Inference));
        if rests_on_it {
            let remarks = &mut run.claims[place].remarks;
            remarks.retain(|remark| remark != outdated && remark != weak);
            remarks.push(outdated.to_owned());
            remarks.extend(is_weak.then(|| weak.to_owned()));
        }
    }
}

/// The premises of `claim`, their premises, and so on.
fn grounds_of<'r>(run: &'r Run, claim: &'r Claim) -> Vec<&'r Claim> {
    let (mut grounds, mut open): (Vec<&Claim>, Vec<&String>) = (Vec::new(), claim.premises.iter().collect());
    while let Some(id) = open.pop() {
        let is_new = grounds.iter().all(|known| known.id != *id);
        if let Some(premise) = run.claim(id).filter(|_| is_new) {
            open.extend(&premise.premises);
            grounds.push(premise);
        }
    }
    grounds
}

/// The chart of the column in which the claim `id` stands, if one can be drawn.
fn chart_with(run: &Run, id: &str) -> Option<Chart> {
    run.document.blocks().find_map(|block| {
        let Block::Table { table } = block else { return None };
        let mut cells = table.rows.iter().flat_map(|row| row.iter().enumerate());
        let (column, _) = cells.find(|(_, cell)| cell.claims().iter().any(|own| own == id))?;
        Chart::of_column(table, column, &run.claims)
    })
}

/// A chart holds its values, so the one that has a bar for the claim `id` gives way to `new`, or else goes.
fn replace_chart(sections: &mut [Section], id: &str, new: Option<&Chart>) {
    for section in sections {
        let shows_it =
            |block: &Block| matches!(block, Block::Chart { chart } if chart.bars.iter().any(|bar| bar.claim == id));
        match (section.blocks.iter().position(shows_it), new) {
            (Some(place), Some(chart)) => section.blocks[place] = Block::Chart { chart: chart.clone() },
            (Some(place), None) => _ = section.blocks.remove(place),
            (None, _) => replace_chart(&mut section.sections, id, new),
        }
    }
}
