//! Keeping chats, and following them.

mod promotion;
mod sending;

use researchx_core::{Cursor, Paging, Result};
use researchx_store::Filed;
use researchx_workspace::bounds::{LONGEST_TITLE, at_most, line};
pub use researchx_workspace::links::{Link, Target};
use researchx_workspace::plan::PlanPart;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::promotion::PromoteChat;
pub use self::sending::{DecideCard, Decision, SendMessage, StopChat};
use super::Gone;
use super::browsing::Patience;
use crate::action::describe;
use crate::actions::conversation::implicit;
pub use crate::actions::conversation::{BriefChat, Card, CardState, Chat, ResearchBrief, Turn, TurnState};
use crate::{Access, Action, Context, Descriptor, Effects, Route, Shape};

const MOST_PINS: usize = 50;
const MOST_PLANNED: usize = 1_000;

pub(super) fn descriptors() -> Vec<Descriptor> {
    vec![
        describe::<CreateChat>(),
        describe::<ListChats>(),
        describe::<GetChat>(),
        describe::<UpdateChat>(),
        describe::<DeleteChat>(),
        describe::<FollowChat>(),
        describe::<SendMessage>(),
        describe::<StopChat>(),
        describe::<DecideCard>(),
        describe::<BriefChat>(),
        describe::<PromoteChat>(),
    ]
}

/// Starts a chat. To discuss a report, pin its run.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CreateChat {
    /// The default is the first message.
    pub title: Option<String>,
    #[serde(default)]
    pub pins: Vec<Target>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Conversation {
    #[serde(flatten)]
    pub chat: Filed<Chat>,
    /// The id of its workspace.
    pub workspace: String,
    /// What it draws on besides its pins, while nothing is open.
    pub implicit: Vec<Link>,
    /// Oldest first.
    pub turns: Vec<Filed<Turn>>,
}

impl Action for CreateChat {
    type Output = Conversation;
    const NAME: &'static str = "chats.create";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES;
    const ROUTE: Route = Route::post("/chats");

    async fn run(self, context: Context<'_>) -> Result<Conversation> {
        at_most("pins", self.pins.len(), MOST_PINS)?;
        let title = self.title.map(|title| line("title", &title, LONGEST_TITLE)).transpose()?.unwrap_or_default();
        let chat = Chat { title, pins: context.links(self.pins).await?, planned: Vec::new() };
        conversation(context, context.workspace().add(context.actor.user(), None, &chat).await?).await
    }
}

/// Lists the chats, newest first.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListChats {
    #[schemars(range(min = 1, max = Paging::MOST))]
    pub limit: Option<u32>,
    pub cursor: Option<Cursor>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ChatList {
    pub chats: Vec<Filed<Chat>>,
    pub next: Option<Cursor>,
}

impl Action for ListChats {
    type Output = ChatList;
    const NAME: &'static str = "chats.list";
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/chats");

    async fn run(self, context: Context<'_>) -> Result<ChatList> {
        let (chats, next) = context.workspace().records(&Paging::new(self.limit, self.cursor)?).await?;
        Ok(ChatList { chats, next })
    }
}

/// Gives a chat with all of its turns.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetChat {
    pub chat: String,
}

impl Action for GetChat {
    type Output = Conversation;
    const NAME: &'static str = "chats.get";
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/chats/{chat}");

    async fn run(self, context: Context<'_>) -> Result<Conversation> {
        conversation(context, context.workspace().record(&self.chat).await?).await
    }
}

/// Renames a chat, changes what is pinned to it, or notes what was planned in it.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UpdateChat {
    pub chat: String,
    pub title: Option<String>,
    #[serde(default)]
    pub pin: Vec<Target>,
    /// As they stand in the chat's `pins`.
    #[serde(default)]
    pub unpin: Vec<Target>,
    /// The id of a task or a part of the plan, to add to the chat's `planned`.
    pub planned: Option<String>,
}

impl Action for UpdateChat {
    type Output = Conversation;
    const NAME: &'static str = "chats.update";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.checks_revision();
    const ROUTE: Route = Route::patch("/chats/{chat}");

    async fn run(self, context: Context<'_>) -> Result<Conversation> {
        at_most("pins", self.pin.len(), MOST_PINS)?;
        let title = self.title.map(|title| line("title", &title, LONGEST_TITLE)).transpose()?;
        let pinned = context.links(self.pin).await?;
        if let Some(id) = &self.planned
            && context.workspace().record::<PlanPart>(id).await.is_err()
        {
            context.workspace().task(id).await?;
        }
        let change = |chat: &mut Chat| {
            let planned = self.planned.filter(|id| !chat.planned.contains(id));
            chat.planned.extend(planned);
            at_most("things planned in one chat", chat.planned.len(), MOST_PLANNED)?;
            chat.title = title.unwrap_or(chat.title.clone());
            chat.pins.retain(|pin| !self.unpin.contains(&pin.target));
            for link in pinned {
                if !chat.pins.contains(&link) {
                    chat.pins.push(link);
                }
            }
            at_most("pins", chat.pins.len(), MOST_PINS)
        };
        conversation(context, context.editing().change(&self.chat, change).await?.0).await
    }
}

/// Moves a chat to the trash, with the knowledge that only it gave. The runs, tasks and notes that came of it stay.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DeleteChat {
    pub chat: String,
}

impl Action for DeleteChat {
    type Output = Gone;
    const NAME: &'static str = "chats.delete";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.undoable().checks_revision();
    const ROUTE: Route = Route::delete("/chats/{chat}");

    async fn run(self, context: Context<'_>) -> Result<Gone> {
        let _held = context.hold_chat(&self.chat).await?;
        context.delete(&self.chat, |chat: &Chat| &chat.title).await
    }
}

/// Gives the turns of a chat that have changed, each whole and as it now stands.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FollowChat {
    pub chat: String,
    /// The chat's `revision`, or the last `seq`.
    #[serde(default)]
    pub after: u64,
    /// Waits up to this long for a change.
    #[serde(default)]
    #[schemars(range(max = 60_000))]
    pub wait_ms: u32,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ChatEvents {
    /// In order of `seq`.
    pub events: Vec<ChatEvent>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ChatEvent {
    Turn { seq: u64, turn: Filed<Turn> },
}

impl Action for FollowChat {
    type Output = ChatEvents;
    const NAME: &'static str = "chats.events";
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/chats/{chat}/events").shaped(Shape::Events);

    async fn run(self, context: Context<'_>) -> Result<ChatEvents> {
        let patience = Patience::of(self.wait_ms)?;
        loop {
            let mut turns = context.turns(&context.workspace().record(&self.chat).await?, self.after).await?;
            if !turns.is_empty() || !patience.lasts().await {
                turns.sort_by_key(|turn| turn.revision);
                let events = turns.into_iter().map(|turn| ChatEvent::Turn { seq: turn.revision, turn });
                return Ok(ChatEvents { events: events.collect() });
            }
        }
    }
}

async fn conversation(context: Context<'_>, chat: Filed<Chat>) -> Result<Conversation> {
    let turns = context.turns(&chat, 0).await?;
    let mut implicit = implicit(context, &turns, !chat.pins.is_empty()).await?;
    implicit.retain(|link| chat.pins.iter().all(|pin| !pin.is_same(link)));
    Ok(Conversation { chat, workspace: context.workspace().id().into(), implicit, turns })
}
