//! The body of an audit: someone else's sentences, the worst first, each with the nearest real quote.

use std::fmt::Write;

use researchx_core::text::{counted, shortened};
use researchx_core::{Liveness, Run, Verdict};

use crate::escape;
use crate::markdown::list;
use crate::references::References;

pub(crate) fn body(run: &Run, references: &References) -> String {
    let dead: Vec<_> = run.unread.iter().filter(|page| page.liveness == Liveness::Dead).collect();
    let tally = if run.claims.is_empty() { String::new() } else { format!(": {}", run.tally) };
    let mut body = format!(
        "\n*{}{tally}. {}. {}.*\n",
        counted(run.claims.len(), "cited sentence"),
        counted(dead.len(), "dead link"),
        counted(run.uncited.len(), "uncited factual sentence"),
    );
    for &verdict in Verdict::ALL.iter().rev() {
        for (place, claim) in run.claims.iter().filter(|claim| claim.verdict == verdict).enumerate() {
            if place == 0 {
                let _ = writeln!(body, "\n## {}", heading(verdict));
            }
            let _ =
                writeln!(body, "\n**{}** {}\n\n*{}*", claim.id, escape::text(&claim.text), escape::text(&claim.reason));
            for citation in &claim.citations {
                let marker = references.markers(std::slice::from_ref(citation));
                let _ = writeln!(body, "\n> {} {marker}", escape::text(&shortened(&citation.quote, 700)));
            }
        }
    }
    let dead = dead.iter().map(|page| format!("{}: {}", escape::code(&page.url), escape::text(&page.reason)));
    body + &list("Dead links", dead)
        + &list("Facts without a citation", run.uncited.iter().map(|text| escape::text(text)))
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
