//! The body of an audit: someone else's sentences, the worst first, each with the nearest real quote.

use researchx_core::text::{counted, shortened};
use researchx_core::{Claim, Liveness, Run, Unread, Verdict};

use super::references::References;
use super::{list, section, spaced, unread_page};
use crate::model::{Block, Inline, Line, Role, Section};

const LONGEST_QUOTE: usize = 700;

pub(super) fn standfirst(run: &Run) -> Line<'_> {
    let tally = if run.claims.is_empty() { String::new() } else { format!(": {}", run.tally) };
    vec![Inline::Own(format!(
        "{}{tally}. {}. {}.",
        counted(run.claims.len(), "cited sentence"),
        counted(dead_links(run).count(), "dead link"),
        counted(run.uncited.len(), "uncited factual sentence"),
    ))]
}

pub(super) fn sections<'a>(run: &'a Run, references: &References<'a>) -> Vec<Section<'a>> {
    let judged = Verdict::ALL.iter().rev().filter_map(|&verdict| {
        let claims = run.claims.iter().filter(|claim| claim.verdict == verdict);
        let blocks: Vec<_> = claims.flat_map(|claim| judgement(claim, references)).collect();
        (!blocks.is_empty()).then(|| section(Role::Judged(verdict), heading(verdict), blocks))
    });
    let uncited = run.uncited.iter().map(|text| vec![Inline::text(text)]);
    judged
        .chain(list(Role::Finding, "Dead links", dead_links(run).map(unread_page)))
        .chain(list(Role::Finding, "Facts without a citation", uncited))
        .collect()
}

fn judgement<'a>(claim: &'a Claim, references: &References<'a>) -> Vec<Block<'a>> {
    let sentence = vec![Inline::Strong(vec![Inline::text(&claim.id)]), Inline::own(" "), Inline::text(&claim.text)];
    let quotes = claim.citations.iter().map(|citation| {
        let quote = vec![Inline::Text(shortened(&citation.quote, LONGEST_QUOTE))];
        Block::Quote(spaced([quote, references.markers(std::slice::from_ref(citation), None)]))
    });
    [Block::Paragraph(sentence), Block::Aside(vec![Inline::text(&claim.reason)])].into_iter().chain(quotes).collect()
}

fn dead_links(run: &Run) -> impl Iterator<Item = &Unread> {
    run.unread.iter().filter(|page| page.liveness == Liveness::Dead)
}

fn heading(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Contradicted => "Contradicted by the source",
        Verdict::Unsupported => "Not supported",
        Verdict::Unchecked => "Could not be checked",
        Verdict::Inference => "Inferences",
        Verdict::Partial => "Supported in part",
        Verdict::Supported => "Supported",
    }
}
