//! A report's own words, in its language.
//!
//! `messages/` has a file for each language, which maps keys to messages. A message may have `{placeholders}`, and one
//! with a `{count}` may have a second form under `KEY.one`. Languages with more plural forms than that are worded so as
//! to need none ("sources: 3"). English stands in for a language that has no file.
//!
//! ```text
//! let german = Messages::of(Some(&"de".parse()?));
//! german.text("heading.sources")                     "Quellen"
//! german.say("count.sources", &[("count", &1)])      "1 Quelle"
//! ```
//!
//! Two kinds of text are made in English before any report is, and are looked up by that English: the headings of a
//! methodology's file, which prompts and searches also use, and the reasons that steps record, which a later run in
//! another language may reuse.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::LazyLock;

use jiff::Timestamp;

use crate::Language;

type Catalogue = BTreeMap<String, String>;

macro_rules! catalogues {
    ($($code:literal),+) => {
        [$(($code, LazyLock::new(|| parsed(include_str!(concat!("../messages/", $code, ".json")))))),+]
    };
}

/// English comes first.
static CATALOGUES: [(&str, LazyLock<Catalogue>); 12] =
    catalogues!("en", "ar", "de", "es", "fr", "hi", "ja", "ko", "pt", "ru", "tr", "zh");

/// All that a report of version 0 has translated, and the languages that it has that in.
const FIRST_KEYS: &str = "column.claim column.quote heading.answer heading.assumptions heading.common_ground \
    heading.counter_evidence heading.cruxes heading.details heading.disagreements heading.evidence \
    heading.evidence_against heading.evidence_for heading.executive_summary heading.included_studies heading.inferences \
    heading.limits heading.main_findings heading.methods heading.notes heading.open_problems heading.open_questions \
    heading.overview heading.rulings heading.sources heading.summary_of_findings heading.timeline heading.unread \
    heading.viewpoints intro.extractive intro.model intro.question page.contents page.open_passage page.show_images \
    text.adapted_from text.from text.not_found";
const FIRST_LANGUAGES: [&str; 4] = ["de", "es", "fr", "zh"];

/// Placeholders of a reason that hold another reason.
const NESTED: [&str; 3] = ["reason", "subject", "what"];

fn parsed(json: &str) -> Catalogue {
    serde_json::from_str(json).expect("the catalogues are embedded, and a test reads each")
}

fn english() -> &'static Catalogue {
    &CATALOGUES[0].1
}

/// The messages of one language.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Messages {
    /// Its place in [`CATALOGUES`].
    language: usize,
    has_first_keys_only: bool,
}

/// A stretch of a message.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Words(&'static str),
    Placeholder(&'static str),
}

impl Messages {
    pub fn of(language: Option<&Language>) -> Self {
        let place = CATALOGUES.iter().position(|(code, _)| Some(*code) == language.map(Language::code));
        Self { language: place.unwrap_or_default(), has_first_keys_only: false }
    }

    /// Those of a report of version 0, which must read as it did when it was stored.
    pub(crate) fn first(language: Option<&Language>) -> Self {
        Self { has_first_keys_only: true, ..Self::of(language.filter(|one| FIRST_LANGUAGES.contains(&one.code()))) }
    }

    /// The code of the language that the messages are in.
    pub fn code(self) -> &'static str {
        CATALOGUES[self.language].0
    }

    fn catalogue(self, key: &str) -> &'static Catalogue {
        let own: &Catalogue = &CATALOGUES[self.language].1;
        let is_withheld = self.has_first_keys_only && !FIRST_KEYS.split(' ').any(|first| first == key);
        if is_withheld || !own.contains_key(key) { english() } else { own }
    }

    /// For a key that is made of a user's words, and may not exist.
    pub fn get(self, key: &str) -> Option<&'static str> {
        self.catalogue(key).get(key).map(String::as_str)
    }

    pub fn text(self, key: &str) -> &'static str {
        let text = self.get(key);
        debug_assert!(text.is_some(), "there is no message `{key}`");
        text.unwrap_or_default()
    }

    /// The message with its placeholders filled. A value is never searched for placeholders itself.
    pub fn say(self, key: &str, values: &[(&str, &dyn Display)]) -> String {
        let value = |name: &str| values.iter().find(|(known, _)| *known == name).map(|(_, value)| value.to_string());
        let singular =
            self.catalogue(key).get(&format!("{key}.one")).filter(|_| value("count").as_deref() == Some("1"));
        let fill = |part| match part {
            Part::Words(words) => words.to_owned(),
            Part::Placeholder(name) => {
                debug_assert!(value(name).is_some(), "`{key}` was given no `{name}`");
                value(name).unwrap_or_default()
            }
        };
        parts(singular.map_or(self.text(key), String::as_str)).map(fill).collect()
    }

    pub fn counted(self, key: &str, count: usize) -> String {
        self.say(key, &[("count", &count)])
    }

    /// For a caller that fills the placeholders with more than plain text.
    pub fn parts(self, key: &str) -> impl Iterator<Item = Part> + use<> {
        parts(self.text(key))
    }

    pub fn date(self, at: Timestamp) -> String {
        at.strftime(self.text("format.date")).to_string()
    }

    pub fn capitals(self, text: &str) -> String {
        if self.code() == "tr" { text.replace('i', "İ").to_uppercase() } else { text.to_uppercase() }
    }

    /// The translation of a fixed English heading. Any other is left as it is.
    pub fn heading(self, heading: &str) -> &str {
        under("heading.").find(|(_, known)| *known == heading).map_or(heading, |(key, _)| self.text(key))
    }

    /// The translation of a reason that was recorded in English. One that the catalogue lacks is left as it is.
    pub fn reason(self, reason: &str) -> String {
        let (bare, stop) = reason.strip_suffix('.').map_or((reason, ""), |bare| (bare, self.text("format.stop")));
        self.known_reason(bare).map_or_else(|| reason.to_owned(), |translated| translated + stop)
    }

    fn known_reason(self, reason: &str) -> Option<String> {
        under("reason.").find_map(|(key, message)| {
            let translate = |(name, value): (&'static str, &str)| {
                Some((name, if NESTED.contains(&name) { self.known_reason(value)? } else { value.to_owned() }))
            };
            let values: Vec<_> = values_in(reason, message)?.into_iter().map(translate).collect::<Option<_>>()?;
            Some(self.say(key, &values.iter().map(|(name, value)| (*name, value as &dyn Display)).collect::<Vec<_>>()))
        })
    }

    /// The messages whose keys start with any of `prefixes`. There are none in English.
    pub(crate) fn translations(self, prefixes: &[&str]) -> BTreeMap<String, String> {
        let own = CATALOGUES[self.language].1.iter().filter(|_| self.language > 0);
        let wanted = own.filter(|(key, _)| prefixes.iter().any(|prefix| key.starts_with(prefix)));
        wanted.map(|(key, message)| (key.clone(), message.clone())).collect()
    }
}

/// The English messages whose keys start with `prefix`.
fn under(prefix: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    english().iter().filter(move |(key, _)| key.starts_with(prefix)).map(|(key, text)| (key.as_str(), text.as_str()))
}

fn parts(message: &'static str) -> impl Iterator<Item = Part> {
    let part = |(place, text): (usize, &'static str)| match place % 2 {
        0 => (!text.is_empty()).then_some(Part::Words(text)),
        _ => Some(Part::Placeholder(text)),
    };
    message.split(['{', '}']).enumerate().filter_map(part)
}

/// What `text` has in the place of each placeholder, if it was made from `message`.
fn values_in<'t>(text: &'t str, message: &'static str) -> Option<Vec<(&'static str, &'t str)>> {
    let (mut values, mut rest, mut parts) = (Vec::new(), text, parts(message).peekable());
    while let Some(part) = parts.next() {
        match part {
            Part::Words(words) => rest = rest.strip_prefix(words)?,
            Part::Placeholder(name) => {
                let length = match parts.peek() {
                    Some(Part::Words(words)) if message.ends_with(words) => rest.strip_suffix(words)?.len(),
                    Some(Part::Words(words)) => rest.find(words)?,
                    _ => rest.len(),
                };
                values.push((name, &rest[..length]));
                rest = &rest[length..];
            }
        }
    }
    rest.is_empty().then_some(values)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::path::Path;

    use super::*;
    use crate::report::SectionRole;

    fn of(code: &str) -> Messages {
        Messages::of(Some(&code.parse().unwrap()))
    }

    fn placeholders(message: &'static str) -> BTreeSet<&'static str> {
        parts(message).filter_map(|part| if let Part::Placeholder(name) = part { Some(name) } else { None }).collect()
    }

    #[test]
    fn every_language_has_every_key_with_the_same_placeholders() {
        let keys =
            |catalogue: &Catalogue| catalogue.keys().filter(|key| !key.ends_with(".one")).cloned().collect::<Vec<_>>();
        for (code, catalogue) in &CATALOGUES {
            assert_eq!(keys(catalogue), keys(english()), "{code}");
            for (key, message) in catalogue.iter() {
                let (mut own, base) = (placeholders(message), key.trim_end_matches(".one"));
                // A singular may spell its number out.
                own.extend((key != base).then_some("count"));
                assert_eq!(own, placeholders(&english()[base]), "{code} {key}");
                // Markdown takes a report's own words as they are.
                assert!(!message.is_empty() && !message.contains(['*', '[', ']', '<', '|', '\\', '#']), "{code} {key}");
            }
        }
        assert!(FIRST_KEYS.split(' ').all(|key| english().contains_key(key)));
    }

    /// The code and methodologies of the crates that make reports.
    fn sources() -> String {
        fn read(folder: &Path, all: &mut String) {
            for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
                if path.is_dir() {
                    read(&path, all);
                } else if !path.ends_with("messages.rs") {
                    *all += &std::fs::read_to_string(path).unwrap();
                }
            }
        }
        let (crates, mut all) = (Path::new(env!("CARGO_MANIFEST_DIR")).join(".."), String::new());
        for folder in [
            "core/src",
            "export/src",
            "research/src",
            "research/methodologies",
            "screen/src",
            "sources/src",
            "verify/src",
        ] {
            read(&crates.join(folder), &mut all);
        }
        all
    }

    #[test]
    fn the_code_and_the_catalogue_agree() {
        let sources = sources();
        let calls = [".say(", ".counted(", "messages.text(", "messages().text("]
            .iter()
            .flat_map(|call| sources.split(call).skip(1));
        let keys: Vec<_> = calls.filter_map(|rest| rest.trim_start().strip_prefix('"')?.split('"').next()).collect();
        let unknown: Vec<_> = keys.iter().filter(|key| !english().contains_key(**key)).collect();
        assert!(keys.len() > 50 && unknown.is_empty(), "these keys are not in the catalogue: {unknown:?}");

        // What is looked up by its English is lost if that is reworded. Its first words stand for it.
        let is_written = |message: &'static str| {
            let opening =
                parts(message).find_map(|part| if let Part::Words(words) = part { Some(words) } else { None });
            sources.contains(
                opening
                    .unwrap_or_default()
                    .trim_start_matches('.')
                    .split_inclusive(' ')
                    .take(3)
                    .collect::<String>()
                    .trim(),
            )
        };
        let is_role = |key: &str| key.trim_start_matches("heading.").parse::<SectionRole>().is_ok();
        let looked_up = under("heading.").filter(|(key, _)| !is_role(key)).chain(under("reason."));
        let stale: Vec<_> = looked_up.filter(|(key, text)| !sources.contains(key) && !is_written(text)).collect();
        assert!(stale.is_empty(), "nothing says these any more, so reword or remove them in every file: {stale:?}");
    }

    #[test]
    fn a_message_is_filled_in_its_language_or_else_in_english() {
        assert_eq!([1, 2].map(|count| of("de").counted("count.sources", count)), ["1 Quelle", "2 Quellen"]);
        assert_eq!(of("ru").counted("count.sources", 1), "источников: 1");
        assert_eq!(of("fi").counted("count.sources", 1), "1 source");
        assert_eq!(
            of("en").say("remark.few_sources", &[("found", &"{wanted}"), ("wanted", &2)]),
            "only {wanted} of 2 independent sources"
        );
        let day = "2026-03-04T05:06:07Z".parse().unwrap();
        assert_eq!(["en", "de", "ja"].map(|code| of(code).date(day)), ["2026-03-04", "04.03.2026", "2026年3月4日"]);
        assert_eq!(of("tr").capitals("İçindekiler"), "İÇİNDEKİLER");
    }

    #[test]
    fn recorded_english_is_translated_whole_or_not_at_all() {
        let reason = "The source does not clearly say all of the part “it is red”: the quote does not give “12”.";
        assert_eq!(
            of("de").reason(reason),
            "Die Quelle belegt den Teil „it is red“ nicht eindeutig und vollständig: Im Zitat fehlt „12“."
        );
        assert_eq!(of("en").reason(reason), reason);
        assert_eq!(of("zh").reason("These are the source's own words."), "这是来源的原文。");
        for unknown in ["The moon is made of cheese.", "Something new: it never mentions “x”."] {
            assert_eq!(of("de").reason(unknown), unknown);
        }
        assert_eq!(["Answer", "Answers"].map(|heading| of("ko").heading(heading)), ["답변", "Answers"]);
    }
}
