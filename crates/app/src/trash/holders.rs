//! Finding what refers to what. Ids, hashes and the keys of uploads are looked for as whole words in stored JSON, so no
//! kind of record needs code of its own.

use std::collections::{BTreeSet, HashMap, HashSet};

use researchx_core::Result;
use researchx_store::{Content, Database, Deletion, Workspace};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::SUBJECTS;
use crate::uploads::{StoredUpload, key_of_url};

/// The length of a run's id, which is the shortest.
const SHORTEST_ID: usize = 8;
/// What comes before the hash of a source's text: in a quote or a source, and in a snapshot.
const TEXT_HASH_FIELDS: [&str; 2] = ["\"sha256\":\"", "\"text\":\""];
const HASH_DIGITS: usize = 64;

/// Something that holds a copy of some text, or uses a file.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct Holder {
    /// Such as `run`, `task`, `chat`, `claim` or `collection`.
    pub kind: String,
    /// Its id, or the name of a collection.
    pub id: String,
}

impl Holder {
    /// None for the kinds that only point at things.
    fn of(content: Content<'_>) -> Option<Self> {
        let kind = match content.kind {
            "chat" | "items" | "canvas" | "canvas note" | "lesson" | "part of a plan" | "margin" => return None,
            "turn" => "chat",
            "ballot" | "study" => "review",
            "seen" => "watch",
            "document" | "file" => "collection",
            kind => kind,
        };
        Some(Self { kind: kind.into(), id: content.id.into() })
    }
}

/// For each of the `wanted` ids, hashes and keys that the workspace has anywhere, the things that have it.
pub(crate) async fn holders(
    workspace: &Workspace,
    wanted: &HashSet<String>,
    with_runs: bool,
) -> Result<HashMap<String, BTreeSet<Holder>>> {
    let mut found: HashMap<String, BTreeSet<Holder>> = HashMap::new();
    let visit = |content: Content<'_>| {
        let mut names = matches(content, wanted).peekable();
        if let Some(holder) = names.peek().and_then(|_| Holder::of(content)) {
            names.for_each(|name| _ = found.entry(name.clone()).or_default().insert(holder.clone()));
        }
    };
    if !wanted.is_empty() {
        workspace.scan_contents(with_runs, visit).await?;
    }
    Ok(found)
}

fn matches<'a>(content: Content<'a>, wanted: &'a HashSet<String>) -> impl Iterator<Item = &'a String> {
    let file = (content.kind == "file").then(|| wanted.get(&key_of_url(content.text)?)).flatten();
    words(content.text).filter_map(|word| wanted.get(word)).chain(file)
}

/// Those that are long enough to be an id.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| word.len() >= SHORTEST_ID)
}

/// The names by which the contents of a deletion are known elsewhere.
#[derive(Debug, Default)]
pub(super) struct Footprint {
    pub(super) ids: HashSet<String>,
    /// The hashes of its sources' texts.
    pub(super) snapshots: HashSet<String>,
    /// The keys of the uploads that it uses.
    pub(super) uploads: HashSet<String>,
    /// The addresses of its library documents, and of their files.
    pub(super) addresses: HashSet<String>,
}

impl Footprint {
    pub(super) async fn of(database: &Database, deletion: &Deletion, files: &[StoredUpload]) -> Result<Self> {
        let keys: HashSet<_> = files.iter().map(StoredUpload::key).collect();
        let (uploads, ids) = deletion.noted::<Vec<String>>(SUBJECTS)?.into_iter().partition(|it| keys.contains(it));
        let mut footprint = Self { ids, uploads, ..Self::default() };
        let visit = |content: Content<'_>| {
            match content.kind {
                "file" => footprint.addresses.extend([content.text.to_owned()]),
                "document" => {
                    let document: Value = serde_json::from_str(content.text).unwrap_or_default();
                    footprint.addresses.extend(document["holding"]["url"].as_str().map(String::from));
                }
                _ if content.id == deletion.subject => footprint.ids.extend([content.id.to_owned()]),
                _ => {}
            }
            footprint.snapshots.extend(text_hashes(content.text).map(String::from));
            footprint.uploads.extend(matches(content, &keys).cloned());
        };
        database.workspace(&deletion.id).scan_contents(true, visit).await?;
        Ok(footprint)
    }
}

fn text_hashes(json: &str) -> impl Iterator<Item = &str> {
    let values = TEXT_HASH_FIELDS.into_iter().flat_map(|field| json.split(field).skip(1));
    values.filter_map(|value| value.get(..HASH_DIGITS)).filter(|hash| hash.bytes().all(|byte| byte.is_ascii_hexdigit()))
}
