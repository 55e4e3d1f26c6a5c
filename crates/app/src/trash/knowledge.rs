//! Taking what was learned from a deleted run or chat out of the workspace's knowledge, and putting it back.

use std::collections::HashSet;

use researchx_core::Result;
use researchx_store::{Database, Deletion, Filed, NewDeletion, Workspace};
use researchx_workspace::knowledge::{Entity, KnownClaim, Names, Question};
use researchx_workspace::watches::WatchHit;

use super::{amend, words};

/// The name under which a deletion notes the questions that it took out of claims that stay.
const QUESTIONS: &str = "questions";
/// How the log's records begin in which someone writes, edits or watches a claim or an entity.
const BY_HAND: [&str; 3] = ["\"action\":\"claims.", "\"action\":\"entities.", "\"action\":\"watches."];

type Questions = Vec<(String, Question)>;

/// A claim goes to the trash if it came only from the `origins`, and an entity if only such claims mention it. Those
/// that someone has worked on stay.
pub(super) async fn withdraw(workspace: &Workspace, deletion: &mut Deletion, origins: &HashSet<String>) -> Result<()> {
    let is_theirs = |question: &Question| question.origin().is_some_and(|id| origins.contains(id));
    let claims = workspace.all::<KnownClaim>().await?;
    if !claims.iter().flat_map(|claim| &claim.questions).any(is_theirs) {
        return withdraw_hits(workspace, deletion, origins).await;
    }
    let (database, mut worked_on) = (workspace.database(), HashSet::new());
    let visit = |_: &str, _: &str, record: &str| {
        if BY_HAND.iter().any(|action| record.contains(action)) {
            worked_on.extend(words(record).map(String::from));
        }
    };
    database.scan_log(Some(workspace.id()), visit).await?;
    let (leaving, staying): (Vec<_>, Vec<_>) = claims.into_iter().partition(|claim| {
        let is_only_theirs = !claim.questions.is_empty() && claim.questions.iter().all(is_theirs);
        is_only_theirs && claim.note.is_empty() && !worked_on.contains(&claim.id)
    });

    let entities = workspace.all::<Entity>().await?;
    let names = Names::of(&entities);
    let mentioned = |claims: &[Filed<KnownClaim>]| -> HashSet<String> {
        claims.iter().flat_map(|claim| names.mentioned_in(&claim.text)).collect()
    };
    let orphans = &mentioned(&leaving) - &mentioned(&staying);
    let orphans =
        entities.iter().filter(|it| orphans.contains(&it.id) && it.note.is_empty() && !worked_on.contains(&it.id));
    let ids: Vec<_> = leaving.iter().map(|claim| claim.id.clone()).chain(orphans.map(|it| it.id.clone())).collect();
    // The hits go first, since nothing would lead to them if this were cut off after their claims had gone.
    let gone: HashSet<String> = ids.iter().chain(origins).cloned().collect();
    withdraw_hits(workspace, deletion, &gone).await?;
    workspace.add_to_deletion(deletion, &ids).await?;

    let mut taken: Questions = deletion.noted(QUESTIONS)?;
    for claim in &staying {
        taken.extend(claim.questions.iter().filter(|it| is_theirs(it)).map(|it| (claim.id.clone(), it.clone())));
    }
    database.note_on_deletion(deletion, QUESTIONS, &taken).await?;
    for (id, question) in taken {
        amend(workspace, &id, |claim: &mut KnownClaim| claim.questions.retain(|it| *it != question)).await?;
    }
    Ok(())
}

/// A watch's hit on the knowledge has the words of its claims and entities, so it goes when any of those is `gone`.
async fn withdraw_hits(workspace: &Workspace, deletion: &Deletion, gone: &HashSet<String>) -> Result<()> {
    let mut hits = workspace.all::<WatchHit>().await?;
    hits.retain(|hit| hit.known.iter().any(|known| gone.contains(&known.id)));
    let ids: Vec<String> = hits.into_iter().map(|hit| hit.id).collect();
    workspace.add_to_deletion(deletion, &ids).await
}

/// A chat that became a workspace has left claims in the one that it came from. They go to that workspace's own trash.
pub(super) async fn withdraw_elsewhere(database: &Database, chat: &Deletion, origins: &HashSet<String>) -> Result<()> {
    for id in database.workspace_ids().await? {
        let workspace = database.workspace(&id);
        let claims = workspace.all::<KnownClaim>().await?;
        let has_any = claims
            .iter()
            .flat_map(|claim| &claim.questions)
            .any(|question| question.origin().is_some_and(|origin| origins.contains(origin)));
        if has_any && id != chat.workspace {
            let title = "The claims of a chat that was deleted in another workspace";
            let new = NewDeletion { kind: "leftovers", subject: "", title, user: &chat.user, at: chat.deleted_at };
            let mut deletion = workspace.begin_deletion(new).await?;
            withdraw(&workspace, &mut deletion, origins).await?;
        }
    }
    Ok(())
}

pub(super) async fn put_back(workspace: &Workspace, deletion: &Deletion) -> Result<()> {
    for (id, question) in deletion.noted::<Questions>(QUESTIONS)? {
        amend(workspace, &id, |claim: &mut KnownClaim| claim.answers(question)).await?;
    }
    Ok(())
}
