//! The sections that hold a run's claims.

use researchx_core::{Cell, Claim, FactRuling, Finding, ReportFormat, Run, Verdict, Writer};

use super::references::References;
use super::spaced;
use crate::model::{Block, Inline, Line, Role, Section, Table};
use crate::phrases::local;

pub(super) fn sections<'a>(run: &'a Run, references: &References<'a>) -> Vec<Section<'a>> {
    let section = |(place, finding): (usize, &'a Finding)| {
        let role = if place == 0 { Role::Summary } else { Role::Finding };
        let body = match &finding.table {
            Some(table) => vec![grid(run, finding, table, references)],
            None => prose(run, finding, role, references),
        };
        let blocks = remark(finding).into_iter().chain(body).collect();
        Section { role, level: finding.level, heading: local(run, &finding.heading).into(), blocks }
    };
    run.findings.iter().enumerate().map(section).collect()
}

fn remark(finding: &Finding) -> Option<Block<'_>> {
    let ruling = finding
        .ruling
        .map(|ruling| vec![Inline::Strong(vec![Inline::Ruling { ruling, words: format!("Ruling: {ruling}.") }])]);
    Some(Block::Paragraph(spaced([ruling.unwrap_or_default(), vec![Inline::text(finding.remark.as_ref()?)]])))
}

fn prose<'a>(run: &'a Run, finding: &Finding, role: Role, references: &References<'a>) -> Vec<Block<'a>> {
    let claims: Vec<&Claim> = finding.claims.iter().filter_map(|id| run.claim(id)).collect();
    let paragraph = |claims: &[&'a Claim]| spaced(claims.iter().map(|claim| sentence(run, claim, references)));
    if !claims.iter().all(|claim| claim.verbatim) {
        return vec![Block::Paragraph(paragraph(&claims))];
    }
    // Excerpts run on only where they did in their source; joining others would suggest an argument.
    let groups = claims.chunk_by(|before, after| follows(before, after)).map(paragraph);
    if role == Role::Summary || claims.is_empty() {
        groups.map(Block::Paragraph).collect()
    } else {
        vec![Block::List(groups.collect())]
    }
}

fn follows(before: &Claim, after: &Claim) -> bool {
    let (Some(before), Some(after)) = (before.citations.last(), after.citations.first()) else { return false };
    before.source == after.source && (before.end..=before.end + 1).contains(&after.start)
}

fn grid<'a>(run: &'a Run, finding: &Finding, own: &researchx_core::Table, references: &References<'a>) -> Block<'a> {
    let cell = |(cell, column): (&Cell, &String)| match cell {
        Cell::Label { text } => match text.parse::<FactRuling>() {
            Ok(ruling) if run.dials.format == ReportFormat::FactCheck && column == "Ruling" => {
                vec![Inline::Ruling { ruling, words: ruling.to_string() }]
            }
            _ => vec![Inline::text(text)],
        },
        Cell::NotFound => vec![Inline::Emphasis(vec![Inline::own(local(run, "not found"))])],
        Cell::Claims { claims } => {
            spaced(claims.iter().filter_map(|id| run.claim(id)).map(|claim| sentence(run, claim, references)))
        }
    };
    let rows = own.rows.iter().map(|row| row.iter().zip(&own.columns).map(cell).collect()).collect();
    let table = Table { columns: own.columns.clone(), rows };
    if finding.heading == "Timeline" && own.columns.len() == 2 { Block::Timeline(table) } else { Block::Table(table) }
}

fn sentence<'a>(run: &Run, claim: &'a Claim, references: &References<'a>) -> Line<'a> {
    let is_quoted = claim.verbatim && run.writer != Writer::Extractive;
    let wording = Inline::Claim { text: claim.text.clone(), verdict: claim.verdict, is_quoted };
    let (verdict, remarks) = ((claim.verdict != Verdict::Supported).then_some(claim.verdict), &claim.remarks);
    let mark = (verdict.is_some() || !remarks.is_empty()).then_some(Inline::Mark { verdict, remarks });
    spaced([vec![wording], references.markers(&claim.citations, Some(claim)), mark.into_iter().collect()])
}
