//! A list for a person to tick off: each claim above the words that are meant to carry it.

use std::fmt::Write;

use researchx_core::text::shortened;
use researchx_core::{Liveness, Messages, Run, Tick};

use crate::escape;
use crate::wording::references::{alarm, short_title};

/// A claim that has any of `ticks` is shown as ticked, with who ticked it and when.
pub fn checklist(run: &Run, ticks: &[Tick]) -> String {
    let mut list = format!("# Checklist: {}\n", escape::text(&shortened(&run.question, 300)));
    let _ = writeln!(list, "\nTick a claim once you agree that its quote says the same. Run `{}`.", run.id);
    for finding in run.findings.iter().filter(|finding| !finding.claims.is_empty() || finding.ruling.is_some()) {
        let _ = writeln!(list, "\n## {}", escape::text(&finding.heading));
        if let Some(ruling) = finding.ruling {
            let _ =
                writeln!(list, "\n- [ ] **Ruling: {ruling}.** The quotes below, up to the next ruling, justify it.");
        }
        for claim in finding.claims.iter().filter_map(|id| run.claim(id)) {
            let ticks: Vec<_> = ticks.iter().filter(|tick| tick.claim == claim.id).collect();
            let mark = if ticks.is_empty() { ' ' } else { 'x' };
            let _ = writeln!(list, "\n- [{mark}] **{}** {}", claim.id, escape::text(&claim.text));
            for tick in ticks {
                let _ = writeln!(list, "  - Ticked by {}, {}.", escape::text(&tick.by), tick.at.strftime("%F %R UTC"));
            }
            let (verdict, sure) = (claim.verdict, claim.confidence * 100.0);
            let _ = writeln!(list, "  - **{verdict}** ({sure:.0}% sure). {}", escape::text(&claim.reason));
            if let Some(edit) = &claim.edit {
                let _ = writeln!(list, "  - Edited by {}, {}.", escape::text(&edit.by), edit.at.strftime("%F %R UTC"));
            }
            if !claim.premises.is_empty() {
                let _ = writeln!(list, "  - Drawn from {}.", claim.premises.join(", "));
            }
            for citation in &claim.citations {
                let Some(source) = run.source(&citation.source) else { continue };
                let mut place = vec![escape::link(&short_title(source), &source.url)];
                place.extend(citation.page.map(|page| format!("p. {page}")));
                place.extend(alarm(Messages::default(), source).map(|alarm| format!("**{alarm}**")));
                let liveness = source.standing.liveness;
                place.extend((liveness != Liveness::Live).then(|| format!("**link {liveness}**")));
                let _ = writeln!(list, "  - “{}” ({})", escape::text(&citation.quote), place.join(", "));
            }
        }
    }
    list
}
