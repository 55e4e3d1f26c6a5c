//! `researchx diff`

use console::style;
use researchx_app::actions::{Diff, DiffRuns};
use researchx_core::text::one_line;
use researchx_core::{Claim, Result, RunId, Verdict};

use crate::output::Exit;
use crate::session::Session;

pub(super) async fn diff(session: &Session, before: RunId, after: RunId) -> Result<Exit> {
    let diff = session.call(DiffRuns { before, after }).await?;
    session.output.show(&diff, || text(&diff))
}

pub(super) fn text(
    Diff { before, after, added, dropped, changed, unchanged, rulings, sources_added, sources_dropped }: &Diff,
) -> String {
    let plus = |text: &str| format!("{}\n", style(format!("+ {}", one_line(text))).green());
    let minus = |text: &str| format!("{}\n", style(format!("- {}", one_line(text))).red());
    let sources = sources_added.iter().map(|url| plus(url)).chain(sources_dropped.iter().map(|url| minus(url)));
    let parts: [(_, String); 5] = [
        (
            "Rulings",
            rulings
                .iter()
                .map(|one| format!("{} → {}: {}\n", one.before, one.after, one_line(&one.statement)))
                .collect(),
        ),
        (
            "Changed",
            changed.iter().map(|change| minus(&worded(&change.before)) + &plus(&worded(&change.after))).collect(),
        ),
        ("Added", added.iter().map(|claim| plus(&worded(claim))).collect()),
        ("Dropped", dropped.iter().map(|claim| minus(&worded(claim))).collect()),
        ("Sources cited", sources.collect()),
    ];
    let (added, dropped, changed) = (added.len(), dropped.len(), changed.len());
    let counts = format!(
        "From {before} to {after}: {added} added, {dropped} dropped, {changed} changed, {unchanged} unchanged.\n"
    );
    let parts = parts.iter().filter(|(_, lines)| !lines.is_empty());
    counts + &parts.map(|(heading, lines)| format!("\n{}\n{lines}", style(heading).bold())).collect::<String>()
}

fn worded(claim: &Claim) -> String {
    if claim.verdict == Verdict::Supported { claim.text.clone() } else { format!("{} ({})", claim.text, claim.verdict) }
}
