//! Making a workspace of a chat.

use researchx_core::{Error, ErrorCode, Membership, Result};
use researchx_store::{Filed, Workspace};
use researchx_workspace::bounds::at_most;
use researchx_workspace::items::{Item, Items, MOST_ITEMS};
use researchx_workspace::links::Home;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Card, CardState, Chat, Link, MOST_PINS, Target, Turn};
use crate::actions::accounts::CreateWorkspace;
use crate::actions::knowledge::Learn;
use crate::{Access, Action, Context, Effects, Route};

/// Makes a workspace, and moves the chat into it. What the chat pinned, had open, cited or started becomes an alias there.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PromoteChat {
    pub chat: String,
    pub name: String,
    /// Also makes an alias of the whole library, which any later member can then read.
    #[serde(default)]
    pub with_library: bool,
    /// What the person is looking at, besides what went with the chat's messages.
    #[serde(default)]
    pub open: Vec<Target>,
}

impl Action for PromoteChat {
    type Output = Membership;
    const NAME: &'static str = "chats.promote";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES;
    const ROUTE: Route = Route::post("/chats/{chat}/promote");

    async fn run(self, context: Context<'_>) -> Result<Membership> {
        at_most("open things", self.open.len(), MOST_PINS)?;
        let (chat, _held) = context.hold_chat(&self.chat).await?;
        if chat.user != context.actor.user() {
            let message = format!("only {}, who started this chat, may take it out of the workspace", chat.owner);
            return Err(Error::new(ErrorCode::Forbidden, message, "Start a chat of your own."));
        }
        let turns = context.turns(&chat, 0).await?;
        let open = had_open(context, self.open, &turns).await;
        let place = context.call(CreateWorkspace { name: self.name }).await?;
        let new = context.app.database.workspace(&place.id);
        let pins = match furnish(context, &chat, &turns, open, &new, self.with_library).await {
            Ok(pins) => pins,
            Err(error) => {
                // Should this fail too, what is left is an empty workspace, and the first error is the one to act on.
                let _ = new.delete().await;
                return Err(error);
            }
        };
        new.change(&chat.id, |chat: &mut Chat| Ok(std::mem::replace(&mut chat.pins, pins))).await?;
        // The records that would undo them stay in the old workspace's log.
        for turn in turns.iter().filter(|turn| turn.cards.iter().any(|card| card.record.is_some())) {
            let settle = |turn: &mut Turn| {
                turn.cards.iter_mut().for_each(|card| card.record = None);
                Ok(())
            };
            new.change(&turn.id, settle).await?;
        }
        context
            .app
            .call(&context.actor.within(&place.id), Learn { run: None, chat: Some(chat.id), by_rule: true })
            .await?;
        Ok(place)
    }
}

/// What is open now and what was open with any message, if it still exists and the caller may make an alias of it.
async fn had_open(context: Context<'_>, mut targets: Vec<Target>, turns: &[Filed<Turn>]) -> Vec<Link> {
    for link in turns.iter().flat_map(|turn| &turn.open) {
        if !targets.contains(&link.target) {
            targets.push(link.target.clone());
        }
    }
    let home = Home { workspace: context.workspace().id().into(), by: context.actor.user().into() };
    let mut links = Vec::new();
    for target in targets {
        // The whole library comes only when it is asked for.
        if !matches!(target, Target::Library {}) && context.runtime_of(Some(&home), &target).await.is_ok() {
            links.extend(context.link(target, None).await.ok());
        }
    }
    links
}

/// Moves the chat last of all, and gives its pins as they are seen from there.
async fn furnish(
    context: Context<'_>,
    chat: &Filed<Chat>,
    turns: &[Filed<Turn>],
    open: Vec<Link>,
    new: &Workspace,
    with_library: bool,
) -> Result<Vec<Link>> {
    let (old, user) = (context.workspace(), context.actor.user());
    let cards: Vec<&Card> =
        turns.iter().flat_map(|turn| &turn.cards).filter(|card| card.state == CardState::Done).collect();
    let mut links: Vec<Link> = chat.pins.iter().cloned().chain(open).collect();
    links.extend(turns.iter().flat_map(|turn| &turn.cited).cloned());
    for run in cards.iter().filter_map(|card| card.run()).collect::<Vec<_>>() {
        links.extend(context.link(Target::Run { run }, None).await.ok());
    }
    if with_library {
        context.runtime_of(Some(&Home { workspace: old.id().into(), by: user.into() }), &Target::Library {}).await?;
        links.push(Link::library());
    }
    // An alias of someone else's is not the promoter's to pass on: it holds only if they may open its home themselves.
    let aliased = |link: Link| {
        let workspace = link.home.map_or(old.id().into(), |home| home.workspace);
        Link { home: Some(Home { workspace, by: user.into() }), ..link }
    };
    let mut items: Vec<Item> = Vec::new();
    for link in links.into_iter().map(aliased) {
        if items.len() < MOST_ITEMS && items.iter().all(|item| !item.link.is_same(&link)) {
            items.push(Item::of(link));
        }
    }
    context.declare(&items.iter().map(|item| item.link.clone()).collect::<Vec<_>>(), new.id()).await?;
    new.change_sole(user, |all: &mut Items| Ok(std::mem::replace(&mut all.items, items))).await?;

    let claims = turns.iter().flat_map(|turn| &turn.claims).chain(cards.iter().flat_map(|card| &card.claims));
    let mut quoted: Vec<_> = claims.flat_map(|claim| &claim.quotes).map(|quote| quote.sha256.clone()).collect();
    quoted.sort();
    quoted.dedup();
    new.borrow(old, &quoted).await?;
    let moves = |tool: &str| context.app.action(tool).is_ok_and(|action| action.policy.moves_with_chat);
    let made = cards.iter().filter(|card| moves(&card.tool)).filter_map(|card| card.made.clone());
    let is_alone = old.members().await?.len() == 1;
    let moving: Vec<_> =
        made.chain(chat.planned.iter().cloned()).filter(|_| is_alone).chain([chat.id.clone()]).collect();
    old.hand_over(&moving, new).await?;
    Ok(chat.pins.iter().cloned().map(aliased).collect())
}
