//! From sections and notes to the finished run: ids by rank, the standing of what is cited, an outcome.

use std::collections::HashSet;
use std::hash::Hash;

use researchx_core::report::{self, Report};
use researchx_core::{
    Claim, Digest, Disagreement, Liveness, Need, Phase, Provenance, Reuse, Run, Source, Standing, Tally, Unread, Writer,
};
use researchx_workflow::{Replayed, input_of, join};

use super::layout::{Layout, claim_id};
use super::replay::Replay;
use super::sections::Section;
use super::{Awaited, estimate, outcome, scrutiny};
use crate::arithmetic::sums_in;
use crate::evidence::{Excerpt, Origin, Page};
use crate::lead::Target;
use crate::spec::Job;
use crate::steps::compare::{Compare, Compared};
use crate::steps::inspect::{Inspect, Inspected};
use crate::steps::read::Read;

pub(super) fn report(replay: &mut Replay, sections: Vec<Section>) -> Replayed<Run> {
    let mut layout = Layout::default();
    for section in sections {
        layout.add(section);
    }
    scrutiny::scrutinise(replay, &mut layout)?;
    let pages = pages(replay);
    let mut run = gathered(replay);
    let cite = |excerpt: &Excerpt| {
        Some(excerpt.cited(source_id(pages.iter().position(|page| is_same(&page.origin, &excerpt.origin))?)))
    };

    let mut quotes: Vec<Excerpt> = layout.claims.iter().flat_map(|(kept, _)| kept.quotes.clone()).collect();
    let comparison = compare(replay, &pages, &quotes);
    let mut conflicts = replay.notes.disputes.clone();
    if let Ok(Some(Compared { copies, conflicts: more })) = comparison {
        for (source, original) in run.sources.iter_mut().zip(copies) {
            source.duplicate_of = original.map(source_id);
        }
        let is_new =
            |quote: &Excerpt| replay.notes.disputes.iter().all(|(a, b, _)| !a.overlaps(quote) && !b.overlaps(quote));
        conflicts.extend(more.iter().filter(|(first, ..)| is_new(first)).cloned());
    }
    if comparison.is_ok() {
        for (first, second, reason) in &conflicts {
            let pair = cite(first).zip(cite(second));
            run.disagreements.extend(pair.map(|(first, second)| Disagreement {
                first,
                second,
                reason: reason.clone(),
            }));
        }
        let is_cited = |origin: &Origin| quotes.iter().any(|quote| is_same(&quote.origin, origin));
        // Only sources that no claim cites are added, so that no inspection's input depends on the comparison's timing.
        let disputed = conflicts.iter().map(|(_, second, _)| second).filter(|second| !is_cited(&second.origin));
        quotes.extend(disputed.cloned().collect::<Vec<_>>());
    }
    let standings = join(pages.iter().map(|page| inspect(replay, page, &quotes)));
    comparison?;
    for (source, standing) in run.sources.iter_mut().zip(standings?) {
        source.standing = standing.unwrap_or(source.standing.clone());
    }

    for earlier in &replay.earlier {
        let sources = (0..pages.len()).filter(|&place| earlier.pages.contains(pages[place])).map(source_id);
        let is_reused = |&place: &usize| layout.claims[place].0.reused_from.as_ref() == Some(&earlier.run);
        let (sources, claims): (Vec<_>, _) =
            (sources.collect(), (0..layout.claims.len()).filter(is_reused).map(claim_id).collect());
        if !sources.is_empty() {
            run.reused.push(Reuse { run: earlier.run.clone(), question: earlier.question.clone(), sources, claims });
        }
    }
    for (number, (kept, _)) in layout.claims.iter().enumerate() {
        let kept = kept.clone();
        run.claims.push(Claim {
            id: claim_id(number),
            citations: kept.quotes.iter().filter_map(cite).collect(),
            sums: sums_in(&kept.ruling.reason),
            text: kept.text,
            verdict: kept.ruling.verdict,
            confidence: kept.ruling.confidence,
            reason: kept.ruling.reason,
            verbatim: kept.is_verbatim,
            premises: ids_of(&layout, &kept.premises).into_iter().filter(|id| *id != claim_id(number)).collect(),
            remarks: kept.remarks,
            edit: kept.edit,
        });
    }
    let needs = std::mem::take(&mut replay.notes.needs).into_iter();
    run.needs = needs.map(|need| Need { claims: ids_of(&layout, &need.claims), ..need }).collect();
    // Without a claim there is nothing to report, but for the ruling that a statement cannot be verified, or a plot.
    let has_plot = || layout.blocks().iter().any(|block| matches!(block, report::Block::Figure { .. }));
    let has_body = !run.claims.is_empty() || replay.spec.procedure().flags().weighs_statements || has_plot();
    let body = if has_body { layout.body(&run.claims, replay.messages()) } else { Vec::new() };
    conclude(replay, &mut run, body);
    Ok(run)
}

/// The run with all that was searched and read, and no report yet.
pub(super) fn gathered(replay: &Replay) -> Run {
    let (notes, pages) = (&replay.notes, pages(replay));
    let was_waited_for = |target: &Target| {
        let input = || input_of(&Read(target.clone()));
        matches!(replay.journal.find::<Page>(&target.step_id(), input), Some((_, page)) if pages.iter().any(|used| is_same(&used.origin, &page.origin)))
    };
    let why = if replay.is_halted() {
        "the run went on or stopped before it arrived"
    } else {
        "it was slow, and better pages had arrived"
    };
    let skipped =
        notes.skipped.iter().filter(|target| !was_waited_for(target)).map(|target| Unread::new(&target.url, why));
    let prompts = notes.templates.iter().map(|(name, text)| (name.to_lowercase(), Digest::of(text).short().into()));
    Run {
        clarifications: notes.clarifications.clone(),
        plan: notes.plan.clone(),
        estimate: notes.plan.as_ref().and_then(|plan| estimate::of(replay.spec, plan)),
        next_round: replay
            .awaited
            .as_ref()
            .filter(|awaited| matches!(awaited, Awaited::Round { .. }))
            .and_then(Awaited::plan),
        open_questions: distinct(notes.open_questions.iter().cloned(), String::clone),
        review: notes.review.clone(),
        workers: notes.workers.clone(),
        notes: distinct(notes.remarks.iter().cloned(), String::clone),
        sources: pages.iter().enumerate().map(|(place, page)| source(place, page)).collect(),
        unread: distinct(notes.unread.iter().cloned().chain(skipped), |page| page.url.clone()),
        queries: distinct(notes.queries.iter().cloned(), String::clone),
        rejected: notes.rejected.clone(),
        warnings: distinct(replay.steps.warnings.iter().cloned(), String::clone),
        usage: replay.journal.usage(),
        provenance: Provenance { prompts: prompts.collect(), ..replay.spec.provenance.clone() },
        ..replay.spec.blank_run()
    }
}

fn compare<'a>(replay: &mut Replay<'a>, pages: &[&Page], cited: &[Excerpt]) -> Replayed<Option<&'a Compared>> {
    if pages.len() < 2 || cited.is_empty() {
        return Ok(None);
    }
    let cited = if replay.spec.procedure().flags().quotes_differ_by_design { &[] } else { cited };
    let others: Vec<Excerpt> = replay.notes.evidence.iter().copied().cloned().collect();
    let sources = || pages.iter().map(|page| page.origin.clone()).collect();
    replay.steps.step_unless_halted("compare", || Compare {
        sources: sources(),
        cited: cited.to_vec(),
        others: others.clone(),
    })
}

/// The standing of `page`, if it is cited and there was time to ask.
fn inspect(replay: &mut Replay, page: &Page, cited: &[Excerpt]) -> Replayed<Option<Standing>> {
    let quotes: Vec<_> =
        cited.iter().filter(|quote| is_same(&quote.origin, &page.origin)).map(|quote| quote.text.clone()).collect();
    // What could not be read of the user's own file may be just why it is not cited.
    if !quotes.is_empty() || page.origin.is_own {
        replay
            .steps
            .warnings
            .extend(page.warnings.iter().map(|warning| format!("In “{}”: {warning}", page.origin.title)));
    }
    if quotes.is_empty() {
        return Ok(None);
    }
    let id = format!("inspect/{}/{}", Digest::of(&page.origin.url).short(), page.origin.snapshot.text.short());
    let inspected = replay.steps.step_unless_halted(&id, || Inspect { page: page.clone(), quotes: quotes.clone() })?;
    Ok(inspected.map(|Inspected(standing)| standing.clone()))
}

fn ids_of(layout: &Layout, texts: &[String]) -> Vec<String> {
    distinct(texts.iter().filter_map(|text| layout.id_of(text)), String::clone)
}

fn conclude(replay: &mut Replay, run: &mut Run, body: Vec<report::Section>) {
    (run.phase, run.tally) = (Phase::Done, Tally::of(&run.claims));
    outcome::settle(replay, run);
    run.warnings = distinct(replay.steps.warnings.iter().cloned(), String::clone);
    run.writer = match run.claims.iter().filter(|claim| claim.verbatim).count() {
        quoted if quoted == run.claims.len() => Writer::Extractive,
        // The numbers of a review are figures from its sources, whoever entered them.
        _ if run.review.is_some() && replay.spec.role_models.writer.is_none() => Writer::Extractive,
        0 => Writer::Model,
        _ => Writer::Mixed,
    };
    run.document = Report::in_language(replay.spec.report_language());
    if let Job::Audit { uncited, manuscript, references, .. } = &replay.spec.job {
        (run.writer, run.uncited) = (Writer::Audited, uncited.clone());
        run.set_manuscript(manuscript.iter().map(|line| (line.headings.as_slice(), &line.sentence)), references);
    }
    let title = replay.notes.title.take().unwrap_or_else(|| run.question.clone());
    translate_reasons(run);
    researchx_export::assemble_report(run, title, body);
    run.summary = match replay.notes.summary.take() {
        _ if run.writer == Writer::Audited => run.tally.to_string(),
        Some(summary) if !run.findings.is_empty() => summary,
        _ => run.opening(),
    };
}

/// Steps record their reasons in English, since a later run in another language may reuse them.
fn translate_reasons(run: &mut Run) {
    let messages = run.messages();
    let of_claims = run.claims.iter_mut().flat_map(|claim| claim.remarks.iter_mut().chain([&mut claim.reason]));
    let of_disagreements = run.disagreements.iter_mut().map(|pair| &mut pair.reason);
    for reason in of_claims.chain(of_disagreements).chain(&mut run.notes) {
        *reason = messages.reason(reason);
    }
}

pub(super) fn pages<'a>(replay: &Replay<'a>) -> Vec<&'a Page> {
    distinct(replay.notes.pages.iter().copied(), |page| (&page.origin.url, &page.origin.snapshot.text))
}

/// Two links may lead to one page, whose bytes may differ from one request to the next while its text does not.
fn is_same(a: &Origin, b: &Origin) -> bool {
    a.url == b.url && a.snapshot.text == b.snapshot.text
}

fn source(place: usize, page: &Page) -> Source {
    let Origin { url, title, snapshot, .. } = page.origin.clone();
    let quality = page.quality();
    let liveness = if page.archive_url.is_some() { Liveness::Stale } else { Liveness::Live };
    Source {
        id: source_id(place),
        url,
        title,
        sha256: snapshot.text,
        raw_sha256: snapshot.raw,
        format: page.format,
        retrieved_at: page.retrieved_at,
        metadata: page.metadata.clone(),
        standing: Standing { liveness, archive_url: page.archive_url.clone(), quality, ..Standing::default() },
        duplicate_of: None,
        abstract_only: page.abstract_only,
    }
}

fn source_id(place: usize) -> String {
    format!("s{}", place + 1)
}

fn distinct<T, K: Hash + Eq>(items: impl Iterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<T> {
    let mut seen = HashSet::new();
    items.filter(|item| seen.insert(key(item))).collect()
}
