//! From a chat to a request for research that stands by itself.

use researchx_core::text::{one_line, shortened};
use researchx_core::{Error, Plan, Result};
use researchx_workspace::links::Target;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Chat;
use super::tool_loop::{conversation, named};
use crate::settings::agents::CHAT;
use crate::{Access, Action, Context, Effects, Route};

/// A turn takes up to this many tokens of a prompt, and the conversation may take half of the context.
const TOKENS_A_TURN: usize = 2 * 600;

/// Drafts a request for research from a chat and its pins. It starts nothing: the person reads the draft, and gives it
/// to `runs.create`.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BriefChat {
    pub chat: String,
    /// What to research. The default is the subject of the last message.
    pub text: Option<String>,
    /// An agent, a preset, a model, or `none`.
    pub agent: Option<String>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ResearchBrief {
    /// Without a model, it is the text as it was given.
    pub question: String,
    /// Those that are pinned.
    pub collections: Vec<String>,
    pub warnings: Vec<String>,
}

impl Action for BriefChat {
    type Output = ResearchBrief;
    const NAME: &'static str = "chats.brief";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::NONE.reaches_out();
    const ROUTE: Route = Route::post("/chats/{chat}/brief");

    async fn run(self, context: Context<'_>) -> Result<ResearchBrief> {
        let chat = context.workspace().record::<Chat>(&self.chat).await?;
        let turns = context.turns(&chat, 0).await?;
        let text = self.text.filter(|text| !text.trim().is_empty()).or(turns.last().map(|turn| turn.subject.clone()));
        let text = text.ok_or_else(|| Error::invalid("the chat has no message yet", "Say what to research."))?;
        let (mut pins, mut collections) = (named(&chat.pins), Vec::new());
        for (line, link) in pins.iter_mut().zip(&chat.pins).filter(|(_, link)| link.home.is_none()) {
            match &link.target {
                Target::Collection { collection } => collections.push(collection.clone()),
                Target::Run { run } => {
                    let found = context.runtime.engine().get(run).await.map(|run| run.summary).unwrap_or_default();
                    *line += &format!(" {}", shortened(&found, 600));
                }
                _ => {}
            }
        }
        let tidy = |text: &str| shortened(&one_line(text), Plan::MAX_QUESTION_CHARS);
        let mut brief = ResearchBrief { question: tidy(&text), collections, warnings: Vec::new() };
        let chat_agent = context.chat_agent(CHAT, self.agent.as_deref()).await?;
        let Some(agent) = chat_agent.role_models.writer.filter(|_| !chat_agent.is_weak) else { return Ok(brief) };

        let recalled = &turns[turns.len().saturating_sub(agent.context_tokens as usize / TOKENS_A_TURN)..];
        match context.runtime.services.draft_request(&agent, &brief.question, pins, conversation(recalled)).await? {
            Ok(request) => brief.question = tidy(&request),
            Err(warnings) => brief.warnings = warnings,
        }
        Ok(brief)
    }
}
