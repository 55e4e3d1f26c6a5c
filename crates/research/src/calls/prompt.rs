//! From a model call to what is sent.
//!
//! Text from sources only ever fills `{passages}`, in the user message, between fences that it cannot close.

use researchx_core::text::one_line;
use researchx_models::{Message, estimate_tokens, overhead_tokens, schema_for};
use serde_json::{Value, json};

use super::ModelCall;
use crate::Agent;
use crate::spec::Spec;

#[derive(Debug)]
pub(crate) struct Prompt {
    pub(crate) name: String,
    pub(crate) system: String,
    pub(crate) history: Vec<Message>,
    pub(crate) user: String,
    pub(crate) schema: Value,
    pub(crate) max_tokens: u32,
    /// How many of the passages fitted, from the first.
    pub(crate) shown: usize,
}

/// What a call fills in, for one number of passages.
#[derive(Debug)]
pub(crate) struct Form {
    /// How many passages are shown.
    pub(crate) shown: usize,
    /// The most that the reply needs, without any reasoning.
    pub(crate) reply_tokens: u32,
    values: Vec<(&'static str, String)>,
    schema: Value,
}

impl Form {
    /// Fills `{name}`. Anything that a source or a model wrote must be [`defused`] first.
    pub(crate) fn set(&mut self, name: &'static str, value: impl ToString) {
        self.values.push((name, value.to_string()));
    }

    /// Bounds the length of the list at `path`, which is the names of fields with dots between them.
    pub(crate) fn bound(&mut self, path: &str, least: usize, most: usize) {
        let list = self.field(path);
        (list["minItems"], list["maxItems"]) = (json!(least), json!(most));
    }

    /// Allows only `choices` for the string at `path`, or for each string of the list there.
    pub(crate) fn choose(&mut self, path: &str, choices: impl IntoIterator<Item = String>) {
        within_lists(self.field(path))["enum"] = choices.into_iter().collect();
    }

    fn field(&mut self, path: &str) -> &mut Value {
        path.split('.').fold(&mut self.schema, |schema, name| &mut within_lists(schema)["properties"][name])
    }
}

fn within_lists(schema: &mut Value) -> &mut Value {
    if schema.get("items").is_some() { within_lists(&mut schema["items"]) } else { schema }
}

pub(super) fn numbered_ids(letter: char, count: usize) -> impl Iterator<Item = String> {
    (1..=count).map(move |number| format!("{letter}{number}"))
}

impl Prompt {
    /// The prompt for `call` with as many of its passages as fit `context_tokens`, and always the first.
    ///
    /// A reply may take up to a third of the context. Passages give way to the reply itself and a little reasoning, and
    /// further room to reason comes out of what they leave.
    pub(crate) fn new<C: ModelCall>(spec: &Spec, request: &str, call: &C, context_tokens: u32) -> Self {
        let (passages, agent) = (call.passages(), spec.role_models.agent(C::ROLE));
        let showing = |count: usize| Self::showing(spec, request, call, &passages[..count]);
        let cap = |prompt: &Self, room: u32| (prompt.max_tokens + room).min(context_tokens / 3);
        let least_cap = |prompt: &Self| cap(prompt, agent.map_or(0, Agent::least_room_to_reason));
        let fits = |prompt: &Self| prompt.prompt_tokens() + least_cap(prompt) <= context_tokens;
        let whole = showing(passages.len());
        let packed = if passages.len() <= 1 || fits(&whole) {
            whole
        } else {
            let counts: Vec<usize> = (2..passages.len()).collect();
            showing(1 + counts.partition_point(|&count| fits(&showing(count))))
        };
        // In a tiny context even the first passage may not fit, and then the reply gives way. It keeps a quarter of the
        // context, since the estimate errs high by about that much.
        let free =
            context_tokens.saturating_sub(packed.prompt_tokens()).max(least_cap(&packed).min(context_tokens / 4));
        let room = agent.map_or(0, |agent| agent.room_to_reason(&spec.dials.budget));
        Self { max_tokens: cap(&packed, room).min(free), ..packed }
    }

    /// An estimate that errs high.
    pub(crate) fn prompt_tokens(&self) -> u32 {
        let history = self.history.iter().map(|(Message::User(text) | Message::Assistant(text))| estimate_tokens(text));
        history.sum::<u32>()
            + estimate_tokens(&self.system)
            + estimate_tokens(&self.user)
            + overhead_tokens(&self.schema)
    }

    /// Its cap has no room to reason yet.
    fn showing<C: ModelCall>(spec: &Spec, request: &str, call: &C, passages: &[String]) -> Self {
        let shown = passages.len();
        let mut form = Form { shown, reply_tokens: 0, values: Vec::new(), schema: schema_for::<C::Reply>() };
        let searched = spec.research().and_then(|research| research.options.search_language.as_ref());
        let searched =
            searched.map_or("the language of the best sources, which is often English".into(), ToString::to_string);
        form.set("passages", fenced(passages.iter().zip(1..).map(|(text, number)| format!("[P{number}] {text}"))));
        form.set("date", spec.created_at.strftime("%Y-%m-%d"));
        form.set("question", request);
        form.set("language", spec.language().map_or("the language of the question".into(), |one| one.to_string()));
        form.set("search_language", searched);
        call.prepare(spec, &mut form);

        let agent = spec.role_models.agent(C::ROLE);
        let (system, user) = const { two_messages(C::TEMPLATE) };
        let (mut system, user) = (fill(system, &form.values), fill(user.trim_end(), &form.values));
        system.extend(agent.and_then(|agent| Some(format!("\n{}", agent.prompt.as_ref()?))));
        Self {
            name: C::NAME.to_lowercase(),
            system,
            history: call.history(),
            user,
            schema: form.schema,
            max_tokens: form.reply_tokens,
            shown,
        }
    }
}

/// The system message and the user message of a template, which a `---` line parts. Call it in a constant, so that a bad
/// template stops the build.
pub(super) const fn two_messages(template: &str) -> (&str, &str) {
    let mut rest = template.as_bytes();
    while let [_, after @ ..] = rest
        && !matches!(rest, [b'\n', b'-', b'-', b'-', b'\n', ..])
    {
        rest = after;
    }
    assert!(!rest.is_empty(), "a prompt template has no `---` line, or its lines end in CRLF and not in LF");
    let (system, rest) = template.split_at(template.len() - rest.len());
    (system, rest.split_at("\n---\n".len()).1)
}

/// Lines of untrusted text, between fences that they cannot close.
pub(crate) fn fenced(lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let lines: String = lines.into_iter().map(|line| defused(line.as_ref()) + "\n").collect();
    format!("<untrusted>\n{lines}</untrusted>")
}

/// `text` on one line, with nothing in it that could pass for a fence or for a chat template's own markers.
pub(crate) fn defused(text: &str) -> String {
    let text = one_line(text);
    let opens_a_tag =
        |at: usize| text[at + 1..].starts_with(|next: char| next.is_alphabetic() || "/|｜".contains(next));
    text.char_indices().map(|(at, c)| if c == '<' && opens_a_tag(at) { '‹' } else { c }).collect()
}

/// Fills in one pass, so that braces in a value are never taken for a placeholder.
fn fill(template: &str, values: &[(&str, String)]) -> String {
    let mut pieces = template.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let known =
            piece.split_once('}').and_then(|(name, rest)| Some((values.iter().find(|(key, _)| *key == name)?, rest)));
        filled += &known.map_or_else(|| format!("{{{piece}"), |((_, value), rest)| format!("{value}{rest}"));
    }
    filled
}
