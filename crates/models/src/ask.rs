//! Typed answers: ask, read, validate, and if need be tell the model what was wrong and ask again.

use researchx_core::text::{counted, one_line, shortened};
use researchx_core::{Error, ErrorCode, Usage};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::model::{CallError, Completion, Finish, Message, Model, Progress, Recourse, Request, Schema, Tokens};
use crate::tokens::{estimate_tokens, fewest_tokens};
use crate::{repair, schema};

pub const MAX_ATTEMPTS: u32 = 3;

/// Low at first, for fidelity to the sources, then higher so that a retry does not repeat the mistake.
const TEMPERATURES: [f64; MAX_ATTEMPTS as usize] = [0.2, 0.5, 0.8];

const MAX_PROBLEM_CHARS: usize = 200;

/// Room for a correction and for the chat template's own markers.
const SPARE_TOKENS: u32 = 128;

#[derive(Debug, Clone)]
pub struct Ask<'a> {
    /// The schema's name, which is also the task's: `plan`, `write`.
    pub name: &'a str,
    pub system: &'a str,
    pub user: &'a str,
    pub max_tokens: u32,
    /// The calls that may be paid for, held between 1 and [`MAX_ATTEMPTS`].
    pub attempts: u32,
    /// From [`schema_for`](crate::schema_for), possibly narrowed. It steers the model; only serde and the caller's
    /// own validation judge the reply.
    pub schema: Value,
}

#[derive(Debug)]
pub struct Answer<T> {
    pub value: Result<T, Failure>,
    /// The calls and tokens of every attempt, failed ones included.
    pub usage: Usage,
    /// What a reader of the result should know, such as that the server seems to have cut the prompt.
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Failure {
    /// The caller should shrink the prompt. `context_tokens` is the most that a request may hold, if the server said.
    Overflow { context_tokens: Option<u32>, error: Error },
    /// The model answered, but never validly.
    Unusable(Error),
    /// The server is down, slow or out of quota, or refuses the key.
    Unavailable(Error),
}

impl Failure {
    pub fn error(&self) -> &Error {
        match self {
            Self::Overflow { error, .. } | Self::Unusable(error) | Self::Unavailable(error) => error,
        }
    }
}

/// The tokens that [`ask`] may add to the caller's own messages. Leave room for them when packing a prompt.
pub fn overhead_tokens(schema: &Value) -> u32 {
    estimate_tokens(&instruction(schema)).saturating_add(SPARE_TOKENS)
}

/// Asks `model` for a `T` that passes `validate`, whose complaint is shown to the model and so should be brief.
///
/// The user message is always the last one, and starts with the caller's text: a correction is appended to it.
pub async fn ask<T: DeserializeOwned + Send>(
    model: &dyn Model,
    ask: Ask<'_>,
    validate: impl Fn(&T) -> Result<(), String> + Send + Sync,
) -> Answer<T> {
    ask_with_history(model, &[], ask, validate, drop).await
}

/// As [`ask`], with the earlier turns of a conversation between the system message and the user's. It tells `on_progress`
/// how the call is getting on.
pub async fn ask_with_history<T: DeserializeOwned + Send>(
    model: &dyn Model,
    history: &[Message],
    ask: Ask<'_>,
    validate: impl Fn(&T) -> Result<(), String> + Send + Sync,
    on_progress: impl Fn(Progress) + Send + Sync,
) -> Answer<T> {
    let mut request = Request {
        system: format!("{}\n\n{}", ask.system.trim_end(), instruction(&ask.schema)),
        history: history.to_vec(),
        user: ask.user.to_owned(),
        max_tokens: ask.max_tokens,
        temperature: 0.0,
        schema: Some(Schema { name: ask.name.to_owned(), definition: ask.schema.clone() }),
    };
    let (mut usage, mut warnings) = (Usage::default(), Vec::new());
    let mut attempt = 0;
    let value = loop {
        request.temperature = TEMPERATURES[attempt];
        attempt += 1;
        let is_last = attempt >= ask.attempts.min(MAX_ATTEMPTS) as usize;
        let result = model.complete_streaming(&request, &on_progress).await;
        usage += one_call(result.as_ref().map_or_else(|failed| failed.tokens, |completion| completion.tokens));
        let completion = match result {
            Ok(completion) => completion,
            Err(CallError { recourse: Recourse::Retry, .. }) if !is_last => continue,
            Err(CallError { recourse: Recourse::Shrink { context_tokens }, error, .. }) => {
                break Err(Failure::Overflow { context_tokens, error });
            }
            Err(CallError { error, .. }) => break Err(Failure::Unavailable(error)),
        };
        if warnings.is_empty() {
            warnings.extend(truncation_warning(model, &request, completion.tokens));
            warnings.extend(completion.warning.clone());
        }
        match read(&completion, &ask, &validate) {
            // The next attempt is likely to reason less, and so to be whole.
            Ok(Parsed::Partial(_)) if completion.finish == Finish::Reasoning && !is_last => {
                request.user = corrected(ask.user, completion.finish, &cut_short(completion.finish, ask.max_tokens));
            }
            Ok(Parsed::Whole(value)) => break Ok(value),
            Ok(Parsed::Partial(value)) => {
                let why = cut_short(completion.finish, ask.max_tokens);
                let (model, name) = (model.describe(), ask.name);
                warnings
                    .push(format!("The `{name}` reply of {model} is incomplete: {why}. Its whole items were kept."));
                break Ok(value);
            }
            Err(problem) => {
                let problem = shortened(&one_line(problem.trim_end_matches('.')), MAX_PROBLEM_CHARS);
                if is_last || completion.finish == Finish::Refusal {
                    break Err(unusable(model, ask.name, attempt, completion.finish, &problem));
                }
                request.user = corrected(ask.user, completion.finish, &problem);
            }
        }
    };
    Answer { value, usage, warnings }
}

/// Some servers ignore a schema, and those that enforce one seldom show it to the model.
fn instruction(schema: &Value) -> String {
    format!("Reply with one JSON object and nothing else, of this shape:\n{}", schema::shape(schema))
}

fn corrected(user: &str, finish: Finish, problem: &str) -> String {
    let manner = if finish == Finish::Stop { "" } else { " more briefly," };
    format!("{user}\n\nYour last reply could not be used: {problem}. Reply again,{manner} with the JSON object only.")
}

fn one_call(tokens: Tokens) -> Usage {
    let (prompt_tokens, completion_tokens) = (tokens.prompt.into(), tokens.completion.into());
    Usage { model_calls: 1, prompt_tokens, completion_tokens, ..Usage::default() }
}

enum Parsed<T> {
    Whole(T),
    Partial(T),
}

fn read<T: DeserializeOwned>(
    completion: &Completion,
    ask: &Ask<'_>,
    validate: impl Fn(&T) -> Result<(), String>,
) -> Result<Parsed<T>, String> {
    let accept = |json: Value| {
        let value = serde_path_to_error::deserialize(json).map_err(|error| error.to_string())?;
        validate(&value).map(|()| value)
    };
    let text = completion.text.as_str();
    match completion.finish {
        Finish::Refusal => Err("the model or its content filter declined to answer".into()),
        Finish::Reasoning if text.is_empty() => {
            Err(format!("it was all reasoning and no answer, within {} tokens", ask.max_tokens))
        }
        Finish::Stop if text.trim().is_empty() => Err("it was empty".into()),
        Finish::Stop => accept(repair::whole(text, &ask.schema)?).map(Parsed::Whole),
        // A model held to a schema may close its object and then pad it with white space until it is stopped.
        Finish::Length | Finish::Repetition | Finish::Reasoning => match serde_json::from_str(text) {
            Ok(json @ Value::Object(_)) => accept(json).map(Parsed::Whole),
            _ => {
                let kept = repair::partial(text, &ask.schema).into_iter().find_map(|json| accept(json).ok());
                kept.map(Parsed::Partial).ok_or_else(|| cut_short(completion.finish, ask.max_tokens))
            }
        },
    }
}

fn cut_short(finish: Finish, max_tokens: u32) -> String {
    match finish {
        Finish::Repetition => "it kept repeating itself".into(),
        Finish::Reasoning => format!("reasoning took most of its limit of {max_tokens} tokens"),
        _ => format!("it ran out of room, with a limit of {max_tokens} tokens"),
    }
}

/// A server that drops part of a long prompt gives no sign of it but a count that no tokenizer could have reached.
fn truncation_warning(model: &dyn Model, request: &Request, tokens: Tokens) -> Option<String> {
    /// No context is so small that a prompt of fewer tokens would be cut.
    const SHORTEST_CUT: usize = 256;
    let fewest: usize = request.messages().map(|(_, text)| fewest_tokens(text)).sum();
    (fewest > SHORTEST_CUT && (tokens.prompt as usize) < fewest - fewest / 10).then(|| {
        format!(
            "The prompt seems to have been truncated: {} counted only {} of its tokens. Set `model.context_tokens` to \
             the server's real context size, or raise that size (in Ollama, with OLLAMA_CONTEXT_LENGTH).",
            model.describe(),
            tokens.prompt
        )
    })
}

fn unusable(model: &dyn Model, name: &str, attempts: usize, finish: Finish, problem: &str) -> Failure {
    let (code, hint) = match finish {
        Finish::Refusal => (ErrorCode::NonRetryableProviderError, "Reword the question, or set another `model.name`."),
        Finish::Reasoning => (
            ErrorCode::RetryExhausted,
            "Set a lower `model.reasoning_effort`, or give the model a larger context to reason in.",
        ),
        _ => (
            ErrorCode::RetryExhausted,
            "Set `model.name` to a stronger model, and keep `model.context_tokens` within the server's context.",
        ),
    };
    let (model, attempts) = (model.describe(), counted(attempts, "attempt"));
    Failure::Unusable(Error::new(code, format!("{model} gave no usable `{name}` reply in {attempts}: {problem}"), hint))
}
