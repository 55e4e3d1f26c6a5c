//! The methodologies at hand: those that ship, and the user's own files, each of which extends another.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;

use researchx_core::{Dials, Error, Plan, Result};
use serde::Deserialize;
use toml::{Spanned, Value};

use crate::fallback::cues::count;
use crate::methodology::{Aspect, Facet, Part};
use crate::{Methodology, Research, read_file};

const MOST_BYTES: u64 = 1 << 20;
const HINT: &str = "`researchx methods show rapid-answer --toml` prints a file to start from.";

#[derive(Debug)]
pub struct Catalogue {
    pub methodologies: Vec<Methodology>,
    /// The files that could not be used, by name without the extension. One bad file spoils no other.
    pub broken: Vec<(String, Error)>,
}

impl Catalogue {
    /// Reads the `.toml` files of `folder` in order of name. One with a known id takes that one's place.
    pub async fn load(folder: &Path) -> Result<Self> {
        let mut catalogue = Self { methodologies: Methodology::built_in()?, broken: Vec::new() };
        let mut paths: Vec<_> =
            std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")));
        paths.sort();
        for path in paths {
            match catalogue.read(&path).await {
                Ok(new) => match catalogue.methodologies.iter_mut().find(|known| known.id == new.id) {
                    Some(known) => *known = new,
                    None => catalogue.methodologies.push(new),
                },
                Err(error) => catalogue.broken.push((stem(&path), error)),
            }
        }
        Ok(catalogue)
    }

    pub fn named(&self, id: &str) -> Result<Methodology> {
        if let Some((_, error)) = self.broken.iter().find(|(name, _)| name.eq_ignore_ascii_case(id)) {
            return Err(error.clone());
        }
        self.methodologies.iter().find(|one| one.id.eq_ignore_ascii_case(id)).cloned().ok_or_else(|| {
            let ids: Vec<_> = self.methodologies.iter().map(|one| one.id.as_str()).collect();
            Error::invalid(
                format!("there is no methodology `{id}`"),
                format!("The methodologies are: {}.", ids.join(", ")),
            )
        })
    }

    /// The methodology whose cues the question has most of, with those cues. Without any, it is the default.
    pub fn suggest(&self, question: &str) -> Result<(Methodology, Vec<String>)> {
        let question = question.to_lowercase();
        let cues_in = |one: &Methodology| -> Vec<String> {
            one.card.suits.iter().filter(|cue| count(cue, &question) > 0).cloned().collect()
        };
        let fits = self.methodologies.iter().map(|one| (one, cues_in(one))).filter(|(_, cues)| !cues.is_empty());
        // A longer cue says more: "is it true" outweighs "should".
        match fits.max_by_key(|(_, cues)| cues.concat().len()) {
            Some((best, cues)) => Ok((best.clone(), cues)),
            None => Ok((self.named(Methodology::DEFAULT)?, Vec::new())),
        }
    }

    async fn read(&self, path: &Path) -> Result<Methodology> {
        let text = researchx_extract::decode_text(&read_file(path, MOST_BYTES).await?)?;
        let at_line = |(at, problem): Fault| {
            let line = text[..text.floor_char_boundary(at)].matches('\n').count() + 1;
            Error::invalid(format!("{}, line {line}: {problem}", path.display()), HINT)
        };
        let changes = toml::from_str::<Changes>(&text);
        let changes =
            changes.map_err(|cause| at_line((cause.span().unwrap_or_default().start, cause.message().into())))?;
        changes.applied(self, stem(path)).map_err(at_line)
    }
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

/// A problem, and the byte at which it is.
type Fault = (usize, String);

/// A user's file. Whatever it leaves out is as in the methodology that it extends.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Changes {
    id: Option<Spanned<String>>,
    extends: Option<Spanned<String>>,
    procedure: Option<Spanned<String>>,
    card: CardChanges,
    dials: BTreeMap<Spanned<String>, Value>,
    reading: ReadingChanges,
    outline: OutlineChanges,
    prompts: PromptChanges,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct CardChanges {
    name: Option<String>,
    purpose: Option<String>,
    not_for: Option<String>,
    with_model: Option<String>,
    suits: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ReadingChanges {
    queries: Option<Spanned<usize>>,
    pages: Option<Spanned<usize>>,
    passages: Option<Spanned<usize>>,
    cards: Option<Spanned<usize>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct OutlineChanges {
    words: Option<Spanned<usize>>,
    summary: Option<Spanned<Part>>,
    findings: Option<Spanned<Part>>,
    facets: Option<Vec<Facet>>,
    columns: Option<Vec<Spanned<Aspect>>>,
    include: Option<Vec<Spanned<Aspect>>>,
    exclude: Option<Vec<Spanned<Aspect>>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PromptChanges {
    plan: Option<String>,
    write: Option<String>,
}

impl Changes {
    fn applied(self, catalogue: &Catalogue, file_name: String) -> Result<Methodology, Fault> {
        let (at, id) = placed(self.id).unwrap_or((0, file_name));
        if id.is_empty() || !id.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_') {
            return Err((at, format!("the id `{id}` may have only letters, digits, `-` and `_`")));
        }
        let own = catalogue.named(&id).map_or(Methodology::DEFAULT.into(), |known| known.id);
        let (at, extends) = placed(self.extends).unwrap_or((0, own));
        let base = catalogue.named(&extends).map_err(|error| told(at, &error))?;
        let mut dials = base.dials.clone();
        for (name, value) in &self.dials {
            turn(&mut dials, name.get_ref(), value).map_err(|error| told(name.span().start, &error))?;
        }
        let mut new = base.in_format(dials.format).map_err(|error| told(0, &error))?;
        if let Some((at, name)) = placed(self.procedure) {
            let known = crate::machine::procedure_names();
            if !known.contains(&name.as_str()) {
                return Err((at, format!("there is no procedure `{name}`, only {}", known.join(", "))));
            }
            new.procedure = Some(name);
        }

        if new.id != id {
            (new.card.name, new.card.suits) = (id.clone(), Vec::new());
        }
        (new.id, new.dials) = (id, dials);
        new.card.suits.extend(self.card.suits);
        let texts = [
            (&mut new.card.name, self.card.name),
            (&mut new.card.purpose, self.card.purpose),
            (&mut new.card.not_for, self.card.not_for),
            (&mut new.card.with_model, self.card.with_model),
            (&mut new.prompts.plan, self.prompts.plan),
            (&mut new.prompts.write, self.prompts.write),
        ];
        for (text, change) in texts {
            *text = change.unwrap_or(std::mem::take(text));
        }
        let numbers = [
            ("queries", &mut new.reading.queries, self.reading.queries, Plan::MAX_QUERIES),
            ("pages", &mut new.reading.pages, self.reading.pages, 100),
            ("passages", &mut new.reading.passages, self.reading.passages, 16),
            ("cards", &mut new.reading.cards, self.reading.cards, 200),
            ("words", &mut new.outline.words, self.outline.words, Research::MOST_WORDS),
        ];
        for (name, number, change, most) in numbers {
            if let Some((at, value)) = placed(change) {
                *number = within(at, name, value, 1..=most)?;
            }
        }
        let outline = &mut new.outline;
        for (part, change) in
            [(&mut outline.summary, self.outline.summary), (&mut outline.findings, self.outline.findings)]
        {
            if let Some((at, Part { heading, claims })) = placed(change) {
                *part = Part { heading, claims: within(at, "claims", claims, 1..=12)? };
            }
        }
        outline.facets = self.outline.facets.unwrap_or(std::mem::take(&mut outline.facets));
        let lists = [
            (&mut outline.columns, self.outline.columns),
            (&mut outline.include, self.outline.include),
            (&mut outline.exclude, self.outline.exclude),
        ];
        for (list, change) in lists {
            let Some(aspects) = change else { continue };
            if let Some(excess) = aspects.get(Plan::MAX_LISTED) {
                return Err((excess.span().start, format!("a list has at most {} entries", Plan::MAX_LISTED)));
            }
            *list = aspects.into_iter().map(Spanned::into_inner).collect();
        }
        Ok(new)
    }
}

fn placed<T>(value: Option<Spanned<T>>) -> Option<(usize, T)> {
    value.map(|value| (value.span().start, value.into_inner()))
}

fn told(at: usize, error: &Error) -> Fault {
    (at, format!("{}. {}", error.message, error.hint.trim_end_matches('.')))
}

fn within(at: usize, name: &str, value: usize, range: RangeInclusive<usize>) -> Result<usize, Fault> {
    let problem = || (at, format!("`{name}` is from {} to {}, not {value}", range.start(), range.end()));
    range.contains(&value).then_some(value).ok_or_else(problem)
}

/// Sets a dial as `--dial` would, so that both have one set of limits.
fn turn(dials: &mut Dials, name: &str, value: &Value) -> Result<()> {
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    match value {
        Value::Table(parts) => parts.iter().try_for_each(|(part, value)| turn(dials, &format!("{name}.{part}"), value)),
        Value::Array(values) => dials.set(name, &values.iter().map(plain).collect::<Vec<_>>().join(",")),
        _ => dials.set(name, &plain(value)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    async fn with(files: &[(&str, &str)]) -> Catalogue {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
        Catalogue::load(folder.path()).await.unwrap()
    }

    #[tokio::test]
    async fn a_file_changes_only_what_it_names() {
        let text = "extends = \"deep-report\"\r\n[dials]\r\nsources = [\"web\", \"code\"]\r\nbudget.pages = 9\r\n";
        let catalogue = with(&[("Mine.TOML", text)]).await;
        let (mine, deep) = (catalogue.named("mine").unwrap(), catalogue.named("deep-report").unwrap());
        assert_eq!((mine.dials.sources.len(), mine.dials.budget.pages), (2, Some(9)));
        assert_eq!((mine.dials.budget.tokens, mine.outline), (deep.dials.budget.tokens, deep.outline));
    }

    #[tokio::test]
    async fn every_methodology_reads_back_from_its_own_file() {
        for shipped in Methodology::built_in().unwrap() {
            let copy = Methodology { id: "copy".into(), ..shipped };
            assert_eq!(with(&[("copy.toml", &copy.to_toml().unwrap())]).await.named("copy").unwrap(), copy);
        }
    }

    #[tokio::test]
    async fn an_error_names_its_line_and_spoils_no_other_file() {
        let faults = [
            ("\n[dials]\ndepth = 9", "line 3: dial `depth`"),
            ("\n\n\nextends = \"slow\"", "line 4: there is no methodology `slow`"),
            ("[reading]\nqueries = 0", "line 2: `queries` is from 1 to 4"),
            ("[card]\nname = \"x\"\npurpos = \"y\"", "line 3: unknown field `purpos`"),
            ("\n[outline\n", "line 2"),
        ];
        for (text, expected) in faults {
            let catalogue = with(&[("bad.toml", text), ("good.toml", "")]).await;
            let message = catalogue.named("bad").unwrap_err().message;
            assert!(message.contains(expected), "{message}");
            assert!(catalogue.named("good").is_ok());
        }
    }

    #[tokio::test]
    async fn reading_is_taken_at_each_end_of_its_ranges_and_not_beyond() {
        for (name, most) in [("queries", 4), ("pages", 100), ("passages", 16)] {
            for (value, is_taken) in [(0, false), (1, true), (most, true), (most + 1, false)] {
                let catalogue = with(&[("mine.toml", &format!("[reading]\n{name} = {value}"))]).await;
                let range = format!("`{name}` is from 1 to {most}, not {value}");
                let is_named = catalogue.named("mine").err().map(|error| error.message.contains(&range));
                assert_eq!(is_named, (!is_taken).then_some(true), "{name} = {value}");
            }
        }
    }

    #[tokio::test]
    async fn a_question_gets_the_methodology_that_its_wording_asks_for() {
        let catalogue = with(&[]).await;
        let cases = [
            ("Is it true that we should drink eight glasses a day?", "fact-check"),
            ("Should cities ban cars?", "multi-perspective"),
            ("Redis vs Valkey for a small team", "competitive-landscape"),
            ("When was the first vsync patent filed, and on whose shoulders?", "rapid-answer"),
        ];
        for (question, expected) in cases {
            assert_eq!(catalogue.suggest(question).unwrap().0.id, expected, "{question}");
        }
    }
}
