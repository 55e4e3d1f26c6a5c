//! Writing an answer, or one section of a report: paragraphs, lists, tables and code, as statements that can each be checked.

use researchx_core::report::ListStyle;
use researchx_core::text::{one_line, shortened};
use researchx_core::{EventKind, Phase};
use researchx_workflow::Record;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::citations::{has_words, passage_number, without_marks};
use super::{Form, ModelCall, defused, fenced, require};
use crate::prose::{Kind, Shape, Statement};
use crate::role_models::Role;
use crate::spec::Spec;

/// A reply spends about this many tokens on each word, most of them on its JSON.
pub(crate) const TOKENS_A_WORD: usize = 9;
const MOST_STATEMENTS: usize = 150;
const MOST_COLUMNS: usize = 7;
const MOST_CITED: usize = 8;
const LONGEST_CODE: usize = 4_000;

#[derive(Debug, Serialize)]
pub(crate) struct WriteSection {
    pub(crate) heading: String,
    /// What the section is to do.
    pub(crate) covers: String,
    pub(crate) words: usize,
    pub(crate) setting: Setting,
    /// Cards, and the findings of other sections, as they are shown.
    pub(crate) material: Vec<String>,
}

/// What surrounds the text that is to be written.
#[derive(Debug, Clone, Serialize)]
pub(crate) enum Setting {
    /// It is one section of a report, whose sections are these, a line each.
    Report(Vec<String>),
    /// It is the whole answer, and follows these lines of a conversation, if there are any.
    Answer(Vec<String>),
}

/// How much of what the writer was asked its passages answer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Coverage {
    #[default]
    All,
    Some,
    Nothing,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub(crate) struct Reply {
    #[serde(default)]
    answers: Coverage,
    blocks: Vec<Block>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Block {
    // A small model that is held to the schema goes on for ever in any list that has no bound.
    Paragraph {
        #[schemars(length(max = 4))]
        statements: Vec<Written>,
    },
    List {
        style: ListStyle,
        items: Vec<Vec<Written>>,
    },
    Table {
        columns: Vec<String>,
        rows: Vec<Row>,
    },
    Code {
        language: String,
        code: Written,
    },
    Subheading {
        text: String,
    },
}

#[derive(Debug, Deserialize, JsonSchema)]
struct Row {
    label: String,
    cells: Vec<Written>,
}

/// A statement as a model gives it.
#[derive(Debug, Deserialize, JsonSchema)]
pub(super) struct Written {
    pub(super) id: String,
    #[serde(default)]
    kind: WrittenKind,
    text: String,
    #[schemars(length(max = MOST_CITED))]
    cites: Vec<String>,
    #[serde(default)]
    #[schemars(length(max = 3))]
    sums: Vec<String>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum WrittenKind {
    #[default]
    Fact,
    // A model may call its code by that name, and the block says what it is.
    #[serde(alias = "code")]
    Analysis,
}

impl Written {
    pub(super) fn fact(text: String, cites: Vec<String>) -> Self {
        Self { id: String::new(), kind: WrittenKind::Fact, text, cites, sums: Vec::new() }
    }

    /// `role` is the kind that its place gives it, if any does. `own` finds a statement of the section by its id. An id
    /// that names nothing that the model was shown is dropped.
    pub(super) fn read(
        &self,
        role: Option<Kind>,
        shown: usize,
        own: impl Fn(&str) -> Option<usize>,
    ) -> Option<Statement> {
        let (text, marks) = match role {
            Some(Kind::Code) => (shortened(self.text.trim_matches('\n').trim_end(), LONGEST_CODE), Vec::new()),
            _ => without_marks(&self.text),
        };
        let ids = || self.cites.iter().chain(&marks).flat_map(|ids| ids.split(',')).map(str::trim);
        let distinct = |places: Vec<usize>| crate::machine::by_rank(&[places]).into_iter().take(MOST_CITED).collect();
        let kind = role.unwrap_or(match self.kind {
            WrittenKind::Fact => Kind::Fact,
            WrittenKind::Analysis => Kind::Analysis,
        });
        has_words(&text)
            .then(|| Statement {
                kind,
                material: distinct(
                    ids().filter_map(|id| passage_number(id)?.checked_sub(1).filter(|&place| place < shown)).collect(),
                ),
                premises: distinct(ids().filter_map(&own).collect()),
                cites_situation: ids().any(|id| id.eq_ignore_ascii_case("U")),
                sums: self.sums.iter().take(MOST_CITED).map(|sum| shortened(&one_line(sum), 200)).collect(),
                ..Statement::label(&text)
            })
            .map(|statement| Statement { text, ..statement })
    }
}

/// A section before it is checked.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct SectionDraft {
    #[serde(default)]
    pub(crate) coverage: Coverage,
    pub(crate) shapes: Vec<Shape>,
    pub(crate) statements: Vec<Statement>,
}

impl Record for SectionDraft {
    const KIND: &'static str = "section";
}

impl ModelCall for WriteSection {
    const NAME: &'static str = "Section";
    const TEMPLATE: &'static str = include_str!("../../prompts/section.txt");
    const ROLE: Role = Role::Writer;
    const PHASE: Phase = Phase::Synthesizing;
    const FALLBACK: &'static str = "The sources' own sentences were used";

    type Reply = Reply;
    type Output = SectionDraft;

    fn passages(&self) -> Vec<String> {
        self.material.clone()
    }

    fn prepare(&self, spec: &Spec, form: &mut Form) {
        form.set("guidance", spec.guidance().write);
        let (Self { heading, words, .. }, covers) = (self, defused(&self.covers));
        let (piece, task) = match &self.setting {
            Setting::Report(outline) => {
                let (outline, heading) = (fenced(outline), defused(heading));
                let task = format!("Write this section, in about {words} words: “{heading}”. {covers}");
                ("one section of a research report", format!("The report's sections:\n{outline}\n\n{task}"))
            }
            Setting::Answer(conversation) => {
                let earlier = (!conversation.is_empty())
                    .then(|| format!("The conversation so far:\n{}\n\n", fenced(conversation)));
                let task =
                    format!("Write the answer, in at most {words} words and in far fewer if they will do. {covers}");
                ("the answer to a request", earlier.unwrap_or_default() + &task)
            }
        };
        form.set("piece", piece);
        form.set("task", task);
        form.bound("blocks", 0, (words / 20).clamp(5, 30));
        form.reply_tokens = (1_000 + TOKENS_A_WORD * self.words) as u32;
    }

    fn validate(&self, reply: &Reply) -> Result<(), String> {
        require(reply.answers == Coverage::Nothing || !reply.blocks.is_empty(), "`blocks` is empty")
    }

    fn read(&self, reply: Reply, shown: usize, _: &mut Vec<String>) -> SectionDraft {
        // A statement may cite one that comes after it, so the first reading only finds where each id ends up.
        let first = Reader { shown, ..Reader::default() }.read(&reply);
        let draft = Reader { shown, ids: first.found, ..Reader::default() }.read(&reply).draft;
        SectionDraft { coverage: reply.answers, ..draft }
    }

    fn events(&self, draft: &SectionDraft) -> Vec<EventKind> {
        let claims = draft.statements.iter().filter(|statement| statement.kind.is_claim()).count();
        vec![EventKind::Drafted { heading: self.heading.clone(), claims }]
    }
}

/// Takes a reply's blocks apart into a flat list of statements, and the shapes that hold them.
#[derive(Default)]
struct Reader {
    shown: usize,
    /// The writer's id of each statement with its place: as known beforehand, and as found in this reading.
    ids: Vec<(String, usize)>,
    found: Vec<(String, usize)>,
    draft: SectionDraft,
}

impl Reader {
    fn read(mut self, reply: &Reply) -> Self {
        for block in &reply.blocks {
            let shape = match block {
                Block::Paragraph { statements } => Some(Shape::Paragraph(self.run(statements))),
                Block::List { style, items } => {
                    Some(Shape::List { style: *style, items: items.iter().map(|item| self.run(item)).collect() })
                }
                Block::Table { columns, rows } => Some(self.table(&columns[..columns.len().min(MOST_COLUMNS)], rows)),
                Block::Code { language, code } => {
                    let language = language.chars().filter(char::is_ascii_alphanumeric).take(20).collect();
                    self.statement(code, Some(Kind::Code), "").map(|code| Shape::Code { language, code })
                }
                Block::Subheading { text } => self.label(text, Kind::Heading).map(Shape::Subheading),
            };
            self.draft.shapes.extend(shape);
        }
        self
    }

    fn run(&mut self, statements: &[Written]) -> Vec<usize> {
        statements.iter().filter_map(|written| self.statement(written, None, "")).collect()
    }

    fn table(&mut self, columns: &[String], rows: &[Row]) -> Shape {
        let headers = columns.iter().map(|column| self.label(column, Kind::Label)).collect();
        let mut row = |Row { label, cells }: &Row| {
            let first = self.label(label, Kind::Label);
            let cells = (columns.iter().skip(1).zip(cells))
                .map(|(column, cell)| self.statement(cell, None, &format!("{label}, {column}")));
            std::iter::once(first).chain(cells).collect()
        };
        Shape::Table { columns: headers, rows: rows.iter().map(&mut row).collect() }
    }

    fn statement(&mut self, written: &Written, role: Option<Kind>, subject: &str) -> Option<usize> {
        let own = |id: &str| self.ids.iter().find(|(known, _)| known.eq_ignore_ascii_case(id)).map(|(_, place)| *place);
        let statement = written.read(role, self.shown, own)?;
        let place = self.push(Statement { subject: shortened(&one_line(subject), 200), ..statement })?;
        self.found.push((written.id.trim().into(), place));
        Some(place)
    }

    fn label(&mut self, text: &str, kind: Kind) -> Option<usize> {
        has_words(text).then(|| self.push(Statement { kind, ..Statement::label(text) }))?
    }

    fn push(&mut self, statement: Statement) -> Option<usize> {
        let place = Some(self.draft.statements.len()).filter(|&place| place < MOST_STATEMENTS)?;
        self.draft.statements.push(statement);
        Some(place)
    }
}
