//! PubMed's own export (`.nbib`): tagged lines from one `PMID` to the next, wrapped with an indent.

use researchx_core::Result;

use super::{Entries, Entry};
use crate::metadata;

pub(super) fn read(text: &str) -> Result<Entries<'_>> {
    let mut records = Vec::<(usize, Vec<(&str, String)>)>::new();
    for (number, line) in (1..).zip(text.lines()) {
        let tagged = line.split_at_checked(4).and_then(|(tag, rest)| Some((tag.trim_end(), rest.strip_prefix("- ")?)));
        match (tagged, records.last_mut()) {
            (Some(("PMID", id)), _) => records.push((number, vec![("PMID", id.trim().to_owned())])),
            (Some((tag, value)), Some((_, fields))) => fields.push((tag, value.trim().to_owned())),
            (None, Some((_, fields))) => {
                fields.last_mut().into_iter().for_each(|(_, value)| value.extend([" ", line.trim()]));
            }
            (_, None) => {}
        }
    }
    let mut entries = Entries::default();
    for (line, fields) in &records {
        let all = |tags: &[&str]| -> Vec<&str> {
            fields.iter().filter(|(tag, _)| tags.contains(tag)).map(|(_, value)| value.trim()).collect()
        };
        let values = |key: &str| match key {
            "citation_author" => Some(all(&["FAU"])).filter(|names| !names.is_empty()).unwrap_or_else(|| all(&["AU"])),
            "date" => all(&["DP"]),
            "journal" => all(&["JT"]),
            "volume" => all(&["VI"]),
            "issue" => all(&["IP"]),
            "pages" => all(&["PG"]),
            "doi" => all(&["LID", "AID"]).into_iter().filter(|id| id.ends_with("[doi]")).collect(),
            "pmid" => all(&["PMID"]),
            _ => Vec::new(),
        };
        let metadata = metadata::from_keys(values);
        let title = all(&["TI"]).into_iter().chain(all(&["BTI"])).next().unwrap_or_default().to_owned();
        let text = all(&["AB"]).join(" ");
        entries.add(*line, Entry { key: metadata.pmid.clone(), title, text, metadata, ..Entry::default() })?;
    }
    Ok(entries)
}
