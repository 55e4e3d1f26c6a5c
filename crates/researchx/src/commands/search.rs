//! `researchx search`

use console::style;
use researchx_app::actions::{RunMatch, SearchAll, TextMatch};
use researchx_core::Result;
use researchx_core::text::{one_line, shortened};

use crate::output::{Exit, note};
use crate::session::Session;

pub(super) async fn search(session: &Session, query: String, limit: Option<u32>) -> Result<Exit> {
    let found = session.call(SearchAll { query, limit, group: false }).await?;
    found.warnings.iter().for_each(|warning| note(format!("warning: {}", one_line(warning))));
    let brief = |text: &str| shortened(&one_line(text), 200);
    let line = |found: &RunMatch| {
        let claim = found.claim.iter().zip(found.verdict).map(|(id, verdict)| format!(" {id} ({verdict})"));
        format!("  {}{}  {}\n", found.run, claim.collect::<String>(), brief(&found.text))
    };
    let documents = found.library.iter().map(|hit| {
        format!("  {} in {}\n    {}\n", brief(&hit.title), hit.collection, style(brief(&hit.passage.text)).dim())
    });
    let aliased = found.aliased.iter().map(|alias| {
        let passage = alias.hit.iter().map(|hit| format!("    {}\n", style(brief(&hit.passage.text)).dim()));
        format!("  {}\n{}", brief(&alias.link.title), passage.collect::<String>())
    });
    let titled = |found: &TextMatch| format!("  {}  {}\n", found.id, brief(&found.title));
    let kinds: [(_, String); 6] = [
        ("Runs", found.runs.iter().map(line).collect()),
        ("Claims", found.claims.iter().map(line).collect()),
        ("Library", documents.collect()),
        ("By alias", aliased.collect()),
        ("Notes", found.notes.iter().map(titled).collect()),
        ("Tasks", found.tasks.iter().map(titled).collect()),
    ];
    let kinds = kinds.iter().filter(|(_, lines)| !lines.is_empty());
    let text = kinds.map(|(kind, lines)| format!("{}\n{lines}", style(kind).bold())).collect::<Vec<_>>().join("\n");
    session.output.show(&found, || if text.is_empty() { "Nothing has those words.\n".into() } else { text })
}
