//! The step that makes a model call: it fits the prompt to the context, and watches over the reply as it arrives.

use std::time::Duration;

use researchx_core::{Error, ErrorCode, EventKind, Phase, Result, Usage};
use researchx_models::{Answer, Ask, Failure, Model, Progress, ask_with_history};
use researchx_workflow::{Abandoned, Done, Step};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use tokio::sync::watch;
use tokio::time::timeout;

use super::{ModelCall, Prompt};
use crate::executor::{Context, Executor};
use crate::spec::Spec;

/// How many times a prompt that overflows the server's real context is cut down and sent again.
const SHRINKS: usize = 3;
/// A model that is silent for one part in this many of `budget.seconds` is given up, so that the run has time to do its
/// work without it.
const SHARE_OF_BUDGET: u32 = 3;
/// Those who watch a run are told of a model that has been silent for this long.
const NOTICEABLE: Duration = Duration::from_secs(30);

pub(crate) struct AskModel<C> {
    pub(crate) call: C,
    /// The request, if what a person has said since makes it differ from the run's question.
    pub(crate) request: Option<String>,
}

impl<C: ModelCall> AskModel<C> {
    pub(crate) fn prompt(&self, spec: &Spec, context_tokens: u32) -> Prompt {
        Prompt::new(spec, self.request.as_ref().unwrap_or(&spec.question), &self.call, context_tokens)
    }
}

/// Two kinds of call may have the same fields, so the name is part of the input.
impl<C: ModelCall> Serialize for AskModel<C> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry(C::NAME, &self.call)?;
        self.request.iter().try_for_each(|request| map.serialize_entry("request", request))?;
        map.end()
    }
}

impl<C: ModelCall> Step<Executor> for AskModel<C> {
    const NAME: &'static str = "Consult";
    const PHASE: Phase = C::PHASE;
    type Output = Result<C::Output, Abandoned>;

    async fn perform(&self, executor: &Executor, context: &Context) -> Result<Done<Self::Output>> {
        let agent =
            executor.spec.role_models.agent(C::ROLE).ok_or_else(|| Error::internal("no model has that role"))?;
        let (mut usage, mut warnings) = (Usage::default(), Vec::new());
        let (mut context_tokens, mut shrinks) = (agent.context_tokens, 0);
        let outcome = loop {
            let prompt = self.prompt(&executor.spec, context_tokens);
            let answer = match executor.services.chat.get(agent).await {
                Ok(model) => self.ask(executor, context, model.as_ref(), &prompt).await,
                Err(error) => unavailable(error, Usage::default()),
            };
            usage += answer.usage;
            warnings.extend(answer.warnings);
            match answer.value {
                Err(Failure::Overflow { context_tokens: stated, .. }) if shrinks < SHRINKS => {
                    // The estimate may be what was wrong, so the prompt shrinks even if it seemed to fit the stated size.
                    let used = prompt.prompt_tokens() + prompt.max_tokens;
                    (context_tokens, shrinks) = (stated.unwrap_or(u32::MAX).min(used * 2 / 3), shrinks + 1);
                    let warning =
                        "A prompt overflowed the model's context and was shortened. Lower `model.context_tokens`.";
                    warnings.push(warning.into());
                }
                value => break value.map(|reply| self.call.read(reply, prompt.shown, &mut warnings)),
            }
        };
        usage.money = agent.prices.of(usage.prompt_tokens, usage.completion_tokens);
        let output = outcome.map_err(|failure| {
            warnings.push(abandoned(C::FALLBACK, &agent.model, &failure));
            Abandoned {
                model: agent.model.clone(),
                unavailable: matches!(failure, Failure::Unavailable(_)),
                stalled: failure.error().code == ErrorCode::ProviderTimeout,
            }
        });
        Ok(Done { output, usage, warnings })
    }

    fn events(&self, output: &Self::Output) -> Vec<EventKind> {
        output.as_ref().map(|output| self.call.events(output)).unwrap_or_default()
    }
}

impl<C: ModelCall> AskModel<C> {
    async fn ask(
        &self,
        executor: &Executor,
        context: &Context,
        model: &dyn Model,
        prompt: &Prompt,
    ) -> Answer<C::Reply> {
        let (activity, last_active) = watch::channel(());
        let on_progress = |progress| match progress {
            Progress::Started | Progress::Advanced => activity.send_replace(()),
            Progress::Postponed(pause) if pause.as_secs() > 1 => {
                let message =
                    format!("Waiting {} s, since {} is busy or rate limited.", pause.as_secs(), model.describe());
                context.announce(EventKind::Warning { message });
            }
            Progress::Postponed(_) => {}
        };
        let Prompt { name, system, history, user, schema, max_tokens, .. } = prompt;
        let question =
            Ask { name, system, user, max_tokens: *max_tokens, attempts: context.attempts, schema: schema.clone() };
        let patience = executor.spec.dials.budget.seconds.map(|most| Duration::from_secs(most) / SHARE_OF_BUDGET);
        tokio::select! {
            biased;
            answer = ask_with_history(model, history, question, |reply| self.call.validate(reply), on_progress) => answer,
            error = stall(context, model, patience, last_active) => {
                unavailable(error, Usage { model_calls: 1, prompt_tokens: prompt.prompt_tokens().into(), ..Usage::default() })
            }
        }
    }
}

/// Ends once the model has been silent for `patience`. The wait for a turn at its server does not count.
async fn stall(
    context: &Context,
    model: &dyn Model,
    patience: Option<Duration>,
    mut active: watch::Receiver<()>,
) -> Error {
    let noticeable = patience.map_or(NOTICEABLE, |patience| NOTICEABLE.min(patience / 2));
    let _ = active.changed().await;
    loop {
        if timeout(noticeable, active.changed()).await.is_ok() {
            continue;
        }
        let message =
            format!("Still waiting for {}, which has sent nothing for {} s.", model.describe(), noticeable.as_secs());
        context.announce(EventKind::Warning { message });
        match patience {
            Some(patience) if timeout(patience - noticeable, active.changed()).await.is_err() => {
                let message = format!(
                    "{} sent nothing for {} s, a third of budget.seconds",
                    model.describe(),
                    patience.as_secs()
                );
                let hint = "Check its server and its rate limit. If it is only slow, raise the dial `budget.seconds`.";
                return Error::new(ErrorCode::ProviderTimeout, message, hint);
            }
            Some(_) => {}
            None => _ = active.changed().await,
        }
    }
}

fn unavailable<T>(error: Error, usage: Usage) -> Answer<T> {
    Answer { value: Err(Failure::Unavailable(error)), usage, warnings: Vec::new() }
}

/// The warning for a call that came to nothing. It reaches the report, so it never repeats what the model wrote.
fn abandoned(instead: &str, model: &str, failure: &Failure) -> String {
    match failure {
        Failure::Unusable(error) => {
            format!("{instead}: the model {model} gave no reply in the required form. {}", error.hint)
        }
        Failure::Overflow { error, .. } | Failure::Unavailable(error) => format!("{instead}: {error}. {}", error.hint),
    }
}
