//! A fact-check: each statement is searched for and against, weighed in every source, and ruled on.

use researchx_core::text::counted;
use researchx_core::{FactRuling, SourceKind};

use crate::machine::claims::Kept;
use crate::machine::explore::{Branch, explore};
use crate::machine::planning::{Study, unchecked_parts};
use crate::machine::replay::{Replay, all};
use crate::machine::sections::{Body, Section, Slot, titled};
use crate::machine::weigh::{independent, weigh};
use crate::output::{Checked, Page};

const NEAREST_SHOWN: usize = 3;

struct Judged {
    statement: String,
    ruling: FactRuling,
    /// Independent sources for and against.
    counts: [usize; 2],
    sections: Vec<Section>,
}

pub(super) fn conduct(replay: &mut Replay, study: &Study) -> Option<Vec<Section>> {
    let notes = unchecked_parts(replay, study);
    replay.notes.remarks.extend(notes);
    let branches = explore(replay, study);
    let judged = all(branches.iter().map(|branch| judge(replay, study, branch)))?;
    if judged.is_empty() {
        return Some(Vec::new());
    }
    let rulings: Vec<_> = judged.iter().map(|one| format!("{}: {}", one.ruling, one.statement)).collect();
    replay.notes.summary = Some(rulings.join(" "));
    let row = |Judged { statement, ruling, counts: [backing, opposing], .. }: &Judged| {
        [statement.clone(), ruling.to_string(), backing.to_string(), opposing.to_string()].map(Slot::Label).into()
    };
    let columns = ["Statement", "Ruling", "Sources for", "Sources against"].map(String::from).into();
    let overview =
        titled(&study.methodology.outline.summary, Body::Table { columns, rows: judged.iter().map(row).collect() });
    Some(std::iter::once(overview).chain(judged.into_iter().flat_map(|one| one.sections)).collect())
}

fn judge(replay: &mut Replay, study: &Study, branch: &Branch) -> Option<Judged> {
    let (id, statement) = (&branch.id, &branch.assignment.sub.question);
    let weighed = weigh(replay, id, statement, &branch.assignment.query(statement), &branch.whole_pool()?)?.settled();
    let sides = [("for", &weighed.backing), ("against", &weighed.opposing)];
    let counts = sides
        .map(|(side, checks)| independent(replay, &format!("{id}/{side}"), checks.iter().flat_map(|one| &one.quotes)));
    let counts = [counts[0]?, counts[1]?];

    let wanted = usize::from(replay.spec.dials.corroboration);
    let (ruling, why) = match counts {
        [0, 0] => (FactRuling::Unverifiable, "No source that was read plainly says this or the opposite.".to_owned()),
        [found, 0] | [0, found] if found < wanted => (
            FactRuling::Unverifiable,
            format!("Only {found} of the {wanted} independent sources that were asked for was found."),
        ),
        [found, 0] => (
            FactRuling::Supported,
            format!("It is borne out by {}, and contradicted by none.", counted(found, "source")),
        ),
        [0, found] => {
            (FactRuling::Refuted, format!("It is contradicted by {}, and borne out by none.", counted(found, "source")))
        }
        [backing, opposing] => (
            FactRuling::Mixed,
            format!("It is borne out by {} and contradicted by {opposing}.", counted(backing, "source")),
        ),
    };
    let part = |heading: &str, claims| Section { level: 2, ..Section::new(heading, Body::Fixed(claims)) };
    let most = study.methodology.outline.findings.claims;
    let nearest = weighed.nearest.iter().take(if counts == [0, 0] { NEAREST_SHOWN } else { 0 });
    let sections = vec![
        Section { remark: Some(why), ruling: Some(ruling), ..Section::new(statement, Body::Fixed(Vec::new())) },
        part("Evidence for", ranked(replay, &weighed.backing, most)),
        part("Evidence against", ranked(replay, &weighed.opposing, most)),
        part("Nearest evidence", nearest.map(Kept::quoting).collect()),
    ];
    Some(Judged { statement: statement.clone(), ruling, counts, sections })
}

/// The quotes of one side: primary sources before those that pass things on, and earlier ones before later.
fn ranked(replay: &Replay, checks: &[Checked], most: usize) -> Vec<Kept> {
    let page =
        |checked: &Checked| replay.notes.pages.iter().copied().find(|page| page.origin == checked.quotes[0].origin);
    let mut sources: Vec<(&Page, &Checked)> =
        checks.iter().filter_map(|checked| Some((page(checked)?, checked))).collect();
    let date = |page: &Page| page.metadata.published.clone();
    sources.sort_by_key(|(page, _)| (!is_primary(page), date(page).is_none(), date(page)));
    let dates: Vec<_> = sources.iter().filter_map(|(page, _)| date(page)).collect();
    let earliest = dates.iter().min().filter(|_| dates.len() > 1);

    let mut claims = Vec::new();
    for (page, checked) in sources.into_iter().take(most) {
        claims.extend(checked.quotes.iter().map(Kept::quoting));
        let Some(Kept { remarks, .. }) = claims.last_mut() else { continue };
        remarks.extend(is_primary(page).then(|| "primary source".to_owned()));
        remarks.extend(
            date(page).map(|date| if earliest == Some(&date) { format!("{date}, the earliest") } else { date }),
        );
    }
    claims
}

fn is_primary(page: &Page) -> bool {
    matches!(
        page.quality().kind,
        SourceKind::Journal | SourceKind::Preprint | SourceKind::Institution | SourceKind::Documentation
    )
}
