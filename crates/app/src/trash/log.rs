//! Finding the audit log's records about something that was deleted.

use std::collections::{HashMap, HashSet};

use researchx_core::Result;
use researchx_core::text::one_line;
use researchx_store::{AuditRecord, Call, Database, Deletion, NewDeletion, now};
use url::Url;

use super::{Footprint, SETTLED, words};
use crate::App;

/// The parameters of a route that name something which can be deleted.
const DELETABLE: [&str; 10] =
    ["id", "chat", "note", "task", "part", "entity", "claim", "comparison", "schedule", "watch"];
/// Their inputs hold text, and their older records do not say what became of it.
const UNTRACEABLE: [&str; 7] = [
    "audits.create",
    "chats.create",
    "comparisons.create",
    "library.remove",
    "library.upload",
    "reader.save",
    "uploads.create",
];

/// Ties to a deletion every record that has one of its ids, uploads, addresses or file names.
pub(super) async fn hide(database: &Database, deletion: &Deletion, footprint: Footprint) -> Result<()> {
    let Footprint { mut ids, uploads, addresses, .. } = footprint;
    let file_names: HashSet<_> = addresses.iter().filter_map(|address| file_name(address)).collect();
    let is_address = |text: &str| {
        addresses.contains(text) || text.rsplit(['/', '\\']).next().is_some_and(|name| file_names.contains(name))
    };
    // A document may also be named by its key or by a loose spelling of its title, so any record that names one document
    // of the collection counts.
    let fields = ["collection", "to"].map(|field| format!("\"{field}\":{}", serde_json::json!(deletion.subject)));
    let names_document =
        |record: &str| fields.iter().any(|field| record.contains(field)) && record.contains("\"document\":\"");
    let mut found = Vec::new();
    let visit = |workspace: &str, id: &str, record: &str| {
        // Another workspace may have a file of the same name or content, but never the same id.
        let is_here = workspace == deletion.workspace;
        let is_about = words(record).any(|word| ids.contains(word) || (is_here && uploads.contains(word)))
            || (is_here && !addresses.is_empty() && (names_document(record) || record.split('"').any(is_address)));
        if is_about {
            found.push(id.to_owned());
            // What was merged into it is part of it. The records come newest first, so those of the parts are to come.
            ids.extend(merged(record));
        }
    };
    // A chat that became a workspace has left records in the one that it came from.
    database.scan_log(Some(deletion.workspace.as_str()).filter(|_| deletion.kind != "chat"), visit).await?;
    database.hide_records(&deletion.id, &found).await
}

/// An action that was under way when its subject was deleted is recorded later, when it ends.
pub(super) async fn hide_latecomers(database: &Database, deletions: &[Deletion]) -> Result<()> {
    let of_things = deletions.iter().filter(|deletion| !matches!(deletion.kind.as_str(), "collection" | "documents"));
    let by_subject: HashMap<_, _> = of_things.map(|deletion| (deletion.subject.as_str(), &deletion.id)).collect();
    let mut found: HashMap<&String, Vec<String>> = HashMap::new();
    let visit = |_: &str, id: &str, record: &str| {
        for &deletion in words(record).filter_map(|word| by_subject.get(word)) {
            found.entry(deletion).or_default().push(id.into());
        }
    };
    if !by_subject.is_empty() {
        database.scan_log(None, visit).await?;
    }
    for (deletion, records) in found {
        database.hide_records(deletion, &records).await?;
    }
    Ok(())
}

fn file_name(address: &str) -> Option<String> {
    let url = Url::parse(address).ok().filter(|url| url.scheme() == "file" && url.fragment().is_none())?;
    Some(url.to_file_path().ok()?.file_name()?.to_string_lossy().into())
}

/// The ids in a record of a merge.
fn merged(record: &str) -> Vec<String> {
    let record = Some(record).filter(|it| it.contains(".merge\"")).and_then(|it| serde_json::from_str(it).ok());
    record.map_or(Vec::new(), |AuditRecord { call, .. }| {
        let lists = ["notes", "entities"].into_iter().filter_map(|field| call.input[field].as_array());
        lists.flatten().filter_map(|id| id.as_str().map(String::from)).collect()
    })
}

/// Migrates the records that were written before records said what they are about. One whose subject is still there is
/// tied to it. One whose subject has gone, or cannot be told, goes to the trash of the person who did it.
pub(super) async fn tie_older_records(app: &App, workspace: &str, stored: &HashSet<String>) -> Result<()> {
    let database = &app.database;
    let mut records = database.untied_records(workspace, "").await?;
    if records.is_empty() {
        return Ok(());
    }
    let mut runs: HashMap<String, Vec<String>> = HashMap::new();
    for (id, question) in database.workspace(workspace).questions().await? {
        runs.entry(question).or_default().push(id);
    }
    let mut deletions: HashMap<String, Deletion> = HashMap::new();
    while let Some(last) = records.last().map(|record| record.id.clone()) {
        let mut orphans: HashMap<String, Vec<String>> = HashMap::new();
        for record in &mut records {
            let Call { action, input, .. } = &record.call;
            let subject = subject(app, &record.call).or_else(|| subject(app, record.inverse.as_ref()?));
            let mut is_orphan =
                subject.is_some_and(|id| !stored.contains(id)) || UNTRACEABLE.contains(&action.as_str());
            if let Some(question) = input["question"].as_str().filter(|_| action.starts_with("runs.")) {
                record.about = runs.get(&one_line(question)).cloned().unwrap_or_default();
                is_orphan |= record.about.is_empty();
            }
            // What a model did belongs to some chat, but the record does not say which.
            if is_orphan || (record.via.contains(", model ") && record.inverse.is_none()) {
                orphans.entry(record.user.clone()).or_default().push(record.id.clone());
            }
        }
        for (user, ids) in orphans {
            if !deletions.contains_key(&user) {
                let title = "The inputs of older records in the audit log";
                let new = NewDeletion { kind: "log", subject: "", title, user: &user, at: now() };
                let mut deletion = database.workspace(workspace).begin_deletion(new).await?;
                database.note_on_deletion(&mut deletion, SETTLED, &true).await?;
                deletions.insert(user.clone(), deletion);
            }
            database.hide_records(&deletions[&user].id, &ids).await?;
        }
        database.rewrite_records(&records).await?;
        records = database.untied_records(workspace, &last).await?;
    }
    Ok(())
}

fn subject<'a>(app: &App, call: &'a Call) -> Option<&'a str> {
    let parameter = app.action(&call.action).ok()?.route.parameters().next().filter(|name| DELETABLE.contains(name))?;
    call.input[parameter].as_str()
}
