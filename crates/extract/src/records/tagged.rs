//! The plain text that Web of Science and EndNote export: a line for each field, which starts with a tag of two characters.

use researchx_core::Result;

use super::{Entries, Entry};
use crate::metadata;

pub(super) struct Dialect {
    /// The tag of an entry's first line.
    opener: &'static str,
    /// The tag of its last line, if it has one.
    closer: Option<&'static str>,
    is_tag: fn(&[u8]) -> bool,
    /// The tags that stand for each key, the most exact first.
    keys: &'static [(&'static str, &'static str)],
}

const WEB_OF_SCIENCE: Dialect = Dialect {
    opener: "PT",
    closer: Some("ER"),
    is_tag: |tag| matches!(tag, [b'A'..=b'Z', b'A'..=b'Z' | b'0'..=b'9']),
    keys: &[
        ("id", "UT"),
        ("title", "TI"),
        ("abstract", "AB"),
        ("citation_author", "AF AU"),
        ("date", "PY"),
        ("journal", "SO"),
        ("volume", "VL"),
        ("issue", "IS"),
        ("firstpage", "BP AR"),
        ("lastpage", "EP"),
        ("doi", "DI"),
        ("pmid", "PM"),
    ],
};

const ENDNOTE: Dialect = Dialect {
    opener: "%0",
    closer: None,
    is_tag: |tag| matches!(tag, [b'%', _]),
    keys: &[
        ("title", "%T"),
        ("abstract", "%X"),
        ("citation_author", "%A"),
        ("date", "%D"),
        ("journal", "%J %B"),
        ("volume", "%V"),
        ("issue", "%N"),
        ("pages", "%P"),
        ("doi", "%R"),
        ("url", "%U"),
    ],
};

impl Dialect {
    pub(super) fn of(text: &str) -> Option<&'static Self> {
        let opens = |dialect: &&Self| {
            let fields: Vec<_> = text.lines().take(50).filter_map(|line| dialect.field(line)).collect();
            // In RIS, a hyphen follows the tag.
            fields.len() > 1 && fields.iter().any(|(tag, value)| *tag == dialect.opener && !value.starts_with('-'))
        };
        [&WEB_OF_SCIENCE, &ENDNOTE].into_iter().find(opens)
    }

    fn field<'t>(&self, line: &'t str) -> Option<(&'t str, &'t str)> {
        let (tag, rest) = line.trim_start_matches('\u{feff}').trim_end().split_at_checked(2)?;
        ((self.is_tag)(tag.as_bytes()) && (rest.is_empty() || rest.starts_with(' '))).then(|| (tag, rest.trim()))
    }

    pub(super) fn read<'t>(&self, text: &'t str) -> Result<Entries<'t>> {
        // Each entry's first line and fields. A line without a tag repeats the tag before it.
        let mut found = Vec::<(usize, Vec<(&str, &str)>)>::new();
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            match (self.field(line), found.last_mut()) {
                (Some((tag, value)), _) if tag == self.opener => found.push((number, vec![(tag, value)])),
                (Some(field), Some((_, fields))) => fields.push(field),
                (None, Some((_, fields))) => fields.extend(fields.last().map(|&(tag, _)| (tag, line.trim()))),
                (_, None) => {}
            }
        }
        let mut entries = Entries::default();
        for (line, fields) in &found {
            if self.closer.is_some_and(|closer| fields.iter().all(|(tag, _)| *tag != closer)) {
                entries.skip(*line, "the entry has no ER line, so the file may be truncated");
                continue;
            }
            let values = |key: &str| {
                let tags = self.keys.iter().filter(|(name, _)| *name == key).flat_map(|(_, tags)| tags.split(' '));
                let lines = |wanted| fields.iter().filter(|(tag, _)| *tag == wanted).map(|&(_, value)| value).collect();
                tags.map(lines).find(|lines: &Vec<&str>| !lines.is_empty()).unwrap_or_default()
            };
            let [id, title, text, url, journal] =
                ["id", "title", "abstract", "url", "journal"].map(|key| values(key).join(" "));
            let metadata = metadata::from_keys(|key| if key == "journal" { vec![&journal] } else { values(key) });
            entries.add(
                *line,
                Entry { key: metadata::field(&id), title, text, url: Some(url), metadata, ..Entry::default() },
            )?;
        }
        Ok(entries)
    }
}
