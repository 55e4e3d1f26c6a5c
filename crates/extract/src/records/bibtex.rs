//! BibTeX and BibLaTeX, with `@string`, `crossref` and `xdata`.
//!
//! No entry is read past the line on which the next one starts, so a missing brace costs only its own entry.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use researchx_core::text::one_line;
use researchx_core::{Error, Result};

use super::{Entries, Entry, attachments, check_count, latex};
use crate::{MAX_BYTES, metadata};

/// How many entries one may inherit from, which also ends a cycle.
const MAX_ANCESTORS: usize = 8;

/// The fields that stand for each metadata key, the most exact first. `date` and `author` need more work.
const KEYS: &[(&str, &[&str])] = &[
    ("journal", &["journaltitle", "journal", "booktitle", "publisher", "institution", "school", "organization"]),
    ("doi", &["doi"]),
    ("pmid", &["pmid"]),
    ("language", &["langid", "language"]),
];

/// What a part of a larger work takes from it. Its title, abstract, identifiers and files are its own.
const INHERITED: [&str; 9] =
    ["author", "editor", "date", "year", "month", "booktitle", "journal", "journaltitle", "publisher"];

static START: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^[ \t\x{feff}]*@[A-Za-z]+\s*[{(]").expect("the pattern is valid"));
static OPENING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^[ \t]*%.*|@([A-Za-z]+)\s*([{(])").expect("the pattern is valid"));

type Fields = Vec<(String, String)>;

struct Item<'t> {
    line: usize,
    raw: &'t str,
    key: &'t str,
    /// Names are in lower case, and values are still LaTeX.
    fields: Fields,
}

pub(super) fn read<'t>(text: &'t str, entries: &mut Entries<'t>) -> Result<()> {
    let mut parser = Parser { rest: "", strings: HashMap::new(), copied: 0 };
    let (mut items, mut from, mut line, mut counted) = (Vec::new(), 0, 1, 0);
    for end in START.find_iter(text).map(|found| found.start()).chain([text.len()]) {
        while let Some(found) = OPENING.captures_at(&text[..end], from) {
            let start = found.get_match().start();
            from = found.get_match().end();
            let Some(kind) = found.get(1).map(|kind| kind.as_str().to_ascii_lowercase()) else { continue };
            line += text[counted..start].matches('\n').count();
            counted = start;
            parser.rest = &text[from..end];
            let parsed = parser.item(&kind, if &found[2] == "{" { '}' } else { ')' });
            from = end - parser.rest.len();
            match parsed {
                Ok(Some((key, fields))) => items.push(Item { line, raw: &text[start..from], key, fields }),
                Ok(None) => {}
                Err(problem) => {
                    entries.skip(line, problem);
                    from = end;
                }
            }
            check_count(items.len())?;
            check_copied(parser.copied)?;
        }
        from = end;
    }
    let by_key: HashMap<_, _> = items.iter().rev().map(|item| (item.key.to_lowercase(), item)).collect();
    for item in &items {
        let inherited = item.inherited(&by_key, &mut parser.copied);
        check_copied(parser.copied)?;
        entries.add(item.line, item.entry(&inherited))?;
    }
    Ok(())
}

/// Strings that repeat each other can make gigabytes of a few lines.
fn check_copied(bytes: usize) -> Result<()> {
    if bytes as u64 <= MAX_BYTES {
        return Ok(());
    }
    let message = format!("the file's strings and cross-references expand past the limit of {} MiB", MAX_BYTES >> 20);
    Err(Error::limit(message, "Export the references again without abbreviations."))
}

struct Parser<'t> {
    rest: &'t str,
    strings: HashMap<String, String>,
    /// The bytes that strings and cross-references have added.
    copied: usize,
}

const UNCLOSED: &str = "the entry has a brace or quotation mark that is never closed";

impl<'t> Parser<'t> {
    /// The key and fields of an entry, unless it is a comment or a definition.
    fn item(&mut self, kind: &str, close: char) -> Result<Option<(&'t str, Fields)>, &'static str> {
        if matches!(kind, "comment" | "preamble") {
            self.until(close).unwrap_or_else(|_| std::mem::take(&mut self.rest));
            return Ok(None);
        } else if kind == "string" {
            let fields = self.fields(close)?;
            self.strings.extend(fields);
            return Ok(None);
        }
        let end = self.rest.find([',', '=', close]).ok_or(UNCLOSED)?;
        let (key, rest) = self.rest.split_at(if self.rest[end..].starts_with('=') { 0 } else { end });
        self.rest = rest;
        Ok(Some((key.trim(), self.fields(close)?)))
    }

    fn fields(&mut self, close: char) -> Result<Fields, &'static str> {
        let mut fields = Vec::new();
        loop {
            while self.eat(',') {}
            if self.eat(close) {
                return Ok(fields);
            }
            let name = self.word().to_lowercase();
            if !self.eat('=') {
                return Err(if self.rest.is_empty() { UNCLOSED } else { "a field of the entry is not name = value" });
            }
            fields.push((name, self.value()?));
        }
    }

    fn value(&mut self) -> Result<String, &'static str> {
        let mut value = String::new();
        loop {
            if self.eat('{') {
                value.push_str(self.until('}')?);
            } else if self.eat('"') {
                value.push_str(self.until('"')?);
            } else {
                // A number, a month, or an abbreviation that some other file defines, stands for itself.
                let word = self.word();
                let defined = self.strings.get(&word.to_lowercase());
                self.copied += defined.map_or(0, String::len);
                value.push_str(defined.filter(|_| self.copied as u64 <= MAX_BYTES).map_or(word, String::as_str));
            }
            if !self.eat('#') {
                return Ok(value);
            }
        }
    }

    fn until(&mut self, close: char) -> Result<&'t str, &'static str> {
        let (end, _) = latex::top_level(self.rest).find(|&(_, c)| c == close).ok_or(UNCLOSED)?;
        let inside = &self.rest[..end];
        self.rest = &self.rest[end + 1..];
        Ok(inside)
    }

    fn word(&mut self) -> &'t str {
        let end = self.rest.find(|c: char| c.is_whitespace() || ",={}()#\"".contains(c)).unwrap_or(self.rest.len());
        let (word, rest) = self.rest.split_at(end);
        self.rest = rest;
        word
    }

    /// Passes any space and comments, then `sign` if it is next.
    fn eat(&mut self, sign: char) -> bool {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with('%') {
            self.rest = self.rest.split_once('\n').unwrap_or_default().1.trim_start();
        }
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }
}

impl<'t> Item<'t> {
    /// The fields that it takes from other entries, the nearest first. All that is looked at counts as `copied`.
    fn inherited<'a>(&'a self, by_key: &HashMap<String, &'a Self>, copied: &mut usize) -> Vec<(&'a str, &'a str)> {
        let (mut line, mut fields, mut next) = (vec![(self, true)], Vec::new(), 0);
        while let Some(&(item, is_shared)) = line.get(next) {
            for (name, value) in &item.fields {
                let is_link = matches!(name.as_str(), "crossref" | "xdata");
                let taken = match name.as_str() {
                    _ if next == 0 => None,
                    name if is_shared || is_link || INHERITED.contains(&name) => Some(name),
                    "title" => Some("booktitle"),
                    _ => None,
                };
                fields.extend(taken.map(|name| (name, value.as_str())));
                *copied += taken.map_or(1, |_| 1 + value.len());
                let keys = value.split(',').take(if is_link { MAX_ANCESTORS } else { 0 });
                let parents = keys.filter_map(|key| by_key.get(&key.trim().to_lowercase()));
                line.extend(parents.map(|&parent| (parent, is_shared && name == "xdata")));
                line.truncate(1 + MAX_ANCESTORS);
            }
            next += 1;
        }
        fields
    }

    fn entry(&self, inherited: &[(&str, &str)]) -> Entry<'t> {
        let all = || self.fields.iter().map(|(name, value)| (name.as_str(), value.as_str())).chain(inherited.to_vec());
        let written = |wanted: &str| all().find(|(name, _)| *name == wanted).map(|(_, value)| value);
        let plain = |name: &str| written(name).map(latex::plain).unwrap_or_default();

        let mut stated: Vec<_> = KEYS
            .iter()
            .flat_map(|&(key, names)| names.iter().map(move |name| (key, name)))
            .map(|(key, name)| match key {
                "doi" => (key, written(name).unwrap_or_default().replace(['\\', '{', '}'], "")),
                _ => (key, plain(name)),
            })
            .collect();
        let dates = [plain("date"), ["year", "month", "day"].map(plain).join(" ")];
        stated.extend(dates.map(|date| ("date", date.split('/').next().unwrap_or_default().to_owned())));
        let values = |key: &str| stated.iter().filter(|(name, _)| *name == key).map(|(_, v)| v.as_str()).collect();
        let mut metadata = metadata::from_keys(values);
        metadata.authors = names(written("author").or(written("editor")).unwrap_or_default());

        let title = ["title", "subtitle"].map(plain).into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>();
        let paragraphs: Vec<_> = plain("abstract").split("\n\n").map(one_line).collect();
        let entry = Entry {
            key: metadata::field(self.key),
            raw: self.raw,
            title: title.join(": "),
            text: paragraphs.join("\n\n"),
            url: written("url").map(|url| url.replace(['\\', '{', '}'], "")),
            details: Vec::new(),
            metadata,
            attachments: attachments::of_file_field(written("file").or(written("pdf")).unwrap_or_default()),
        };
        if entry.title.is_empty() && entry.text.is_empty() {
            let details = all().map(|(name, value)| (name.to_owned(), latex::plain(value))).collect();
            return Entry { details, ..entry };
        }
        entry.described(&plain("keywords"))
    }
}

/// The names in a list such as `Curie, Marie and {Johnson and Johnson} and others`.
fn names(list: &str) -> Vec<String> {
    let list = one_line(list);
    let is_joint = |&offset: &usize| list.get(offset..offset + 5).is_some_and(|and| and.eq_ignore_ascii_case(" and "));
    let ends = latex::top_level(&list).map(|(offset, _)| offset).filter(is_joint).chain([list.len()]);
    let names = ends.scan(0, |start, end| list.get(std::mem::replace(start, end + 4)..end));
    let names = names.filter_map(|name| metadata::field(&latex::plain(name)));
    names.filter(|name| name != "others").take(metadata::MAX_AUTHORS).collect()
}
