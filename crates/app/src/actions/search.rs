//! One search over all that a workspace holds.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use jiff::Timestamp;
use researchx_core::text::{one_line, shortened};
use researchx_core::{Error, ErrorCode, Paging, Result};
use researchx_library::{EffortRequest, Hit, Library, Mode, SearchRequest, Searched};
use researchx_store::{QueryWords, RunMatch, TaskFilter, Workspace, with_numbers_respelled};
use researchx_workspace::items::Items;
use researchx_workspace::links::{Link, Target};
use researchx_workspace::notes::Note;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Access, Action, Context, Effects, Route, Runtime};

const MOST_OF_A_KIND: u32 = 100;
/// Repeats are counted among this many of the newest matches.
const MOST_GROUPED: u32 = 500;
const LONGEST_EXCERPT: usize = 200;

/// Finds the runs, claims, documents, notes and tasks that have some words or an id.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SearchAll {
    pub query: String,
    /// Of each kind. The default is 10.
    #[schemars(range(min = 1, max = MOST_OF_A_KIND))]
    pub limit: Option<u32>,
    /// Of runs or claims that read the same, gives only the newest, with the number of its `repeats`.
    #[serde(default)]
    pub group: bool,
}

#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct Matches {
    /// Newest first, as are the claims, notes and tasks.
    pub runs: Vec<RunMatch>,
    pub claims: Vec<RunMatch>,
    /// Best first.
    pub library: Vec<Hit>,
    /// What the workspace's items point at in other workspaces.
    pub aliased: Vec<AliasMatch>,
    pub notes: Vec<TextMatch>,
    pub tasks: Vec<TextMatch>,
    pub warnings: Vec<String>,
}

/// A note or a task.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct TextMatch {
    pub id: String,
    pub title: String,
    /// The first line of its text that has the words, or else its first line.
    pub excerpt: String,
    #[schemars(with = "String")]
    pub updated_at: Timestamp,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct AliasMatch {
    pub link: Link,
    /// A document's best passage, unless it was found by its title alone.
    pub hit: Option<Hit>,
}

impl Action for SearchAll {
    type Output = Matches;
    const NAME: &'static str = "search.all";
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/search");

    async fn run(self, context: Context<'_>) -> Result<Matches> {
        let (query, limit) = (self.query.trim(), self.limit.unwrap_or(10));
        if query.is_empty() {
            return Err(Error::invalid("the query is empty", "Give some words to search for."));
        }
        if !(1..=MOST_OF_A_KIND).contains(&limit) {
            return Err(Error::limit(format!("the limits of `limit` are 1 and {MOST_OF_A_KIND}"), "Ask for fewer."));
        }
        let workspace = context.workspace();
        let search = Search { query, words: QueryWords::of(query)?, limit: limit as usize };
        let (mut runs, mut claims) =
            workspace.search_runs(query, if self.group { MOST_GROUPED } else { limit }).await?;
        if self.group {
            (runs, claims) = (grouped(runs, search.limit), grouped(claims, search.limit));
        }
        let mut matches = Matches { runs, claims, ..Matches::default() };
        matches.notes = search.notes(workspace).await?;
        matches.tasks = search.tasks(workspace).await?;
        matches.aliased = search.aliased(context).await?;
        if !workspace.collections().await?.is_empty() {
            let found = search.documents(&context.runtime.services.library, &[], search.limit).await?;
            (matches.library, matches.warnings) = (found.hits, found.warnings);
        }
        Ok(matches)
    }
}

fn grouped(matches: Vec<RunMatch>, limit: usize) -> Vec<RunMatch> {
    let mut groups: Vec<RunMatch> = Vec::new();
    for found in matches {
        match groups.iter().position(|first| first.text == found.text && first.verdict == found.verdict) {
            Some(place) => groups[place].repeats += 1,
            None => groups.push(found),
        }
    }
    groups.truncate(limit);
    groups
}

struct Search<'a> {
    query: &'a str,
    words: QueryWords,
    limit: usize,
}

impl Search<'_> {
    async fn notes(&self, workspace: &Workspace) -> Result<Vec<TextMatch>> {
        let (mut found, mut cursor) = (Vec::new(), None);
        loop {
            let (notes, next) = workspace.records::<Note>(&Paging::new(None, cursor)?).await?;
            found.extend(notes.iter().filter_map(|it| self.in_text(&it.id, &it.title, &it.text, it.updated_at)));
            if next.is_none() || found.len() >= self.limit {
                found.truncate(self.limit);
                return Ok(found);
            }
            cursor = next;
        }
    }

    async fn tasks(&self, workspace: &Workspace) -> Result<Vec<TextMatch>> {
        let (mut found, mut cursor) = (Vec::new(), None);
        loop {
            let (tasks, next) = workspace.tasks(TaskFilter::default(), &Paging::new(None, cursor)?).await?;
            found.extend(tasks.iter().filter_map(|it| self.in_text(&it.id, &it.title, &it.description, it.updated_at)));
            if next.is_none() || found.len() >= self.limit {
                found.truncate(self.limit);
                return Ok(found);
            }
            cursor = next;
        }
    }

    fn in_text(&self, id: &str, title: &str, text: &str, updated_at: Timestamp) -> Option<TextMatch> {
        if id != self.query && !self.words.are_in(&format!("{title} {text}")) {
            return None;
        }
        let line = text.lines().find(|line| self.words.are_in(line)).or_else(|| text.trim().lines().next());
        let excerpt = shortened(&one_line(line.unwrap_or_default()), LONGEST_EXCERPT);
        Some(TextMatch { id: id.into(), title: title.into(), excerpt, updated_at })
    }

    /// A passage that has the query's numbers in their other spelling comes first, since the index would miss it.
    async fn documents(&self, library: &Library, collections: &[String], limit: usize) -> Result<Searched> {
        let effort = EffortRequest { mode: Some(Mode::Quick), ..EffortRequest::default() };
        let request = SearchRequest { collections, query: self.query, limit, effort, model: None };
        let mut found = library.search(request).await?;
        if let Some(respelled) = with_numbers_respelled(self.query) {
            let request = SearchRequest { collections, query: &respelled, limit, effort, model: None };
            let mut hits = library.search(request).await?.hits;
            hits.retain(|hit| self.words.are_in(&hit.passage.text));
            hits.append(&mut found.hits);
            let mut seen = HashSet::new();
            hits.retain(|hit| seen.insert((hit.collection.clone(), hit.key.clone())));
            hits.truncate(limit);
            found.hits = hits;
        }
        Ok(found)
    }

    async fn aliased(&self, context: Context<'_>) -> Result<Vec<AliasMatch>> {
        let mut homes: BTreeMap<String, (Arc<Runtime>, Vec<Link>)> = BTreeMap::new();
        for item in context.workspace().sole::<Items>().await?.body.items {
            let Some(home) = item.link.home.clone() else { continue };
            let reached = context.runtime_of(Some(&home), &item.link.target).await;
            match reached {
                Ok(runtime) => homes.entry(home.workspace).or_insert((runtime, Vec::new())).1.push(item.link),
                // Its maker has lost the role that it takes.
                Err(error) if error.code == ErrorCode::Forbidden => {}
                Err(error) => return Err(error),
            }
        }
        let mut found = Vec::new();
        for (runtime, links) in homes.into_values() {
            found.extend(self.in_home(&runtime, &links).await?);
        }
        found.truncate(self.limit);
        Ok(found)
    }

    /// Of the workspace that `links` point into, only what they point at is given. So are none of its warnings, which
    /// may name other files.
    async fn in_home(&self, home: &Runtime, links: &[Link]) -> Result<Vec<AliasMatch>> {
        let mut collections: Vec<String> =
            home.services.workspace.collections().await?.into_iter().map(|collection| collection.name).collect();
        collections.retain(|name| links.iter().any(|link| reaches(&link.target, name, None)));
        let mut found = Vec::new();
        if !collections.is_empty() {
            // A single document has to compete with the rest of its collection.
            let has_documents = links.iter().any(|link| matches!(link.target, Target::Document { .. }));
            let limit = if has_documents { MOST_OF_A_KIND as usize } else { self.limit };
            for hit in self.documents(&home.services.library, &collections, limit).await?.hits {
                if let Some(alias) = links.iter().find(|link| reaches(&link.target, &hit.collection, Some(&hit.url))) {
                    let target = Target::Document { collection: hit.collection.clone(), document: hit.url.clone() };
                    let link = Link { target, title: hit.title.clone(), home: alias.home.clone() };
                    found.push(AliasMatch { link, hit: Some(hit) });
                }
            }
        }
        for link in links {
            let is_its_id = matches!(&link.target, Target::Run { run } if run.as_str() == self.query);
            if (is_its_id || self.words.are_in(&link.title)) && !found.iter().any(|other| other.link.is_same(link)) {
                found.insert(0, AliasMatch { link: link.clone(), hit: None });
            }
        }
        Ok(found)
    }
}

/// Whether `target` takes in the document at `url` in the collection `name`, or with no `url` any document of it.
fn reaches(target: &Target, name: &str, url: Option<&str>) -> bool {
    match target {
        Target::Library {} => true,
        Target::Collection { collection } => collection == name,
        Target::Document { collection, document } => {
            collection == name && url.is_none_or(|url| url == document.as_str())
        }
        Target::Run { .. } => false,
    }
}
