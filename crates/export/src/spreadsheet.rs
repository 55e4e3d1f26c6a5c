//! A run's table, and a review's decisions, as CSV that a spreadsheet opens as text.

use researchx_core::report::Block;
use researchx_core::text::one_line;
use researchx_core::{Cell, Claim, Error, Fate, Messages, Result, Review, Run};

use crate::wording::references::alarm;

/// The table that holds the run's claims. Each column of claims is followed by one with their sources and remarks.
pub fn table(run: &Run) -> Result<Vec<u8>> {
    let tables = || {
        run.document.blocks().filter_map(|block| match block {
            Block::Table { table } | Block::Timeline { table } => Some((block, table)),
            _ => None,
        })
    };
    let (_, table) = tables().min_by_key(|(block, _)| std::cmp::Reverse(block.claims().len())).ok_or_else(|| {
        let hint =
            "Matrices, surveys, reviews, fact-checks and runs with --each have one. Export this run as a ledger.";
        Error::invalid(format!("run {} has no table", run.id), hint)
    })?;
    let is_cited =
        |column: usize| table.rows.iter().any(|row| matches!(row[column], Cell::Claims { .. } | Cell::NotFound));
    let header = table.columns.iter().enumerate().flat_map(|(place, name)| {
        std::iter::once(name.clone()).chain(
            ["source", "notes"].into_iter().filter(move |_| is_cited(place)).map(move |more| format!("{name}: {more}")),
        )
    });
    let row = |cells: &Vec<Cell>| {
        let kept = |(place, cell)| fields(run, cell).into_iter().take(if is_cited(place) { 3 } else { 1 });
        cells.iter().enumerate().flat_map(kept).collect()
    };
    write(std::iter::once(header.collect()).chain(table.rows.iter().map(row)))
}

/// A cell's text, its sources and its notes.
fn fields(run: &Run, cell: &Cell) -> [String; 3] {
    let uncited = |text: &str| [text.into(), String::new(), String::new()];
    let claims: Vec<&Claim> = match cell {
        Cell::Label { text } => return uncited(text),
        Cell::Ruling { ruling } => return uncited(ruling.as_str()),
        Cell::NotFound => return uncited("not found"),
        Cell::Claims { claims } => claims.iter().filter_map(|id| run.claim(id)).collect(),
    };
    let sources = claims.iter().flat_map(|claim| &claim.citations).filter_map(|citation| run.source(&citation.source));
    let mut urls: Vec<_> = sources.clone().map(|source| source.url.as_str()).collect();
    urls.dedup();
    let notes = claims
        .iter()
        .flat_map(|claim| std::iter::once(claim.verdict.as_str()).chain(claim.remarks.iter().map(String::as_str)));
    let notes: Vec<_> =
        notes.chain(sources.filter_map(|source| -> Option<&str> { alarm(Messages::default(), source) })).collect();
    [claims.iter().map(|claim| claim.text.as_str()).collect::<Vec<_>>().join(" "), urls.join(" "), notes.join("; ")]
}

/// Every record of a systematic review, with the decision on it.
pub fn screening(run: &Run) -> Result<Vec<u8>> {
    let review = run.review.as_ref().ok_or_else(|| {
        Error::invalid(
            format!("run {} screened no records", run.id),
            "Only a run with `--method systematic-review` does.",
        )
    })?;
    decisions(review)
}

/// The same, for a review that may have no report yet.
pub fn decisions(review: &Review) -> Result<Vec<u8>> {
    let header = ["id", "title", "url", "decision", "reason", "decided_by", "key", "proposal"].map(String::from).into();
    let rows = review.records.iter().map(|one| {
        let decided_by = if one.fate == Fate::Undecided { "" } else { one.decided_by.as_str() };
        let proposal =
            one.proposal.as_ref().map_or("", |proposal| if proposal.included { "include" } else { "exclude" });
        [&one.id, &one.title, &one.url, one.fate.as_str(), &one.reason, decided_by, &one.key, proposal]
            .map(String::from)
            .into()
    });
    write(std::iter::once(header).chain(rows))
}

/// Any rows. A number stays a number, and no text can be taken for a formula.
pub fn write(rows: impl Iterator<Item = Vec<String>>) -> Result<Vec<u8>> {
    // Without a byte order mark, Excel takes UTF-8 for the local code page.
    let mut writer = csv::Writer::from_writer(Vec::from("\u{feff}"));
    for row in rows {
        let inert = |field: &String| match one_line(field) {
            number if number.parse::<f64>().is_ok_and(f64::is_finite) => number,
            formula if formula.starts_with(['=', '+', '-', '@']) => format!("'{formula}"),
            text => text,
        };
        writer.write_record(row.iter().map(inert)).map_err(Error::internal)?;
    }
    writer.into_inner().map_err(Error::internal)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_field_is_never_a_formula_or_two_fields() {
        let csv = super::write([vec![" =1+1".into(), "a, \"b\"\nc".into()]].into_iter()).unwrap();
        assert_eq!(String::from_utf8(csv).unwrap(), "\u{feff}'=1+1,\"a, \"\"b\"\" c\"\n");
    }
}
