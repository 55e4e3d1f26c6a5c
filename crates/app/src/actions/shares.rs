//! Read-only links to a report, for people who have no account.
//!
//! A link's secret is only ever in the reply that makes it and in the request that opens it. The log records no reply,
//! and opening takes the secret as [`Typed`], which is never written out.

use std::collections::HashSet;

use jiff::Timestamp;
use researchx_core::report::Block;
use researchx_core::text::shortened;
use researchx_core::{Digest, Error, ErrorCode, Result, Run, RunId, Source, Writer};
use researchx_export::{file_name, public_page, without_paths};
use researchx_store::{Filed, Record, missing};
use researchx_workspace::shares::{self, Share};
use researchx_workspace::versions;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::setup::Typed;
use crate::action::describe;
use crate::{Access, Action, Content, Context, Descriptor, Effects, File, Route, Shape, passwords};

/// Stands for the report that an audit checked, which is none of the audit's sources.
const AUDITED: &str = "audited";
const MOST_NAMED: usize = 10;

pub(super) fn descriptors() -> Vec<Descriptor> {
    vec![describe::<ListShares>(), describe::<CreateShare>(), describe::<RevokeShare>(), describe::<OpenShare>()]
}

/// Lists the read-only links to all versions of a report. It also gives the private documents that a link to it shows quotes from.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListShares {
    pub id: RunId,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ShareList {
    /// Oldest first.
    pub shares: Vec<ShareLink>,
    pub private_documents: Vec<QuotedDocument>,
}

/// A link, without its secret.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ShareLink {
    pub id: String,
    /// The name of the person who made it.
    pub owner: String,
    #[schemars(with = "String")]
    pub created_at: Timestamp,
}

impl From<Filed<Share>> for ShareLink {
    fn from(share: Filed<Share>) -> Self {
        Self { id: share.id, owner: share.owner, created_at: share.created_at }
    }
}

/// A file, a document of the library or an audited report.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct QuotedDocument {
    /// That of its source, or `audited` for the report that an audit checked.
    pub id: String,
    pub title: String,
    /// How many passages of it are shown. There is no count for an audited report, which is shown whole.
    pub quotes: Option<usize>,
}

impl Action for ListShares {
    type Output = ShareList;
    const NAME: &'static str = "shares.list";
    const ACCESS: Access = Access::OWNER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/runs/{id}/shares");

    async fn run(self, context: Context<'_>) -> Result<ShareList> {
        let run = context.ended(&self.id).await?;
        let private_sources = private_sources(context, &run).await?;
        let mut shares = Vec::new();
        for version in versions::list(context.workspace(), &self.id).await?.versions {
            shares.extend(shares::of_run(context.workspace(), version.run.as_str()).await?);
        }
        Ok(ShareList {
            shares: shares.into_iter().map(ShareLink::from).collect(),
            private_documents: quoted(&run, &private_sources),
        })
    }
}

/// Makes a link by which anyone can read a report and its quotes, with no account. The link is shown this once.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CreateShare {
    pub id: RunId,
    /// The id of each of the `private_documents` that `shares.list` gives, to agree that its quotes are shown.
    #[serde(default)]
    pub agreed_to: Vec<String>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct IssuedShare {
    #[serde(flatten)]
    pub share: ShareLink,
    /// The page's path on this server. Whoever has it can read the report.
    pub path: String,
    /// Its whole address, if the server has a public one.
    pub url: Option<String>,
}

impl Action for CreateShare {
    type Output = IssuedShare;
    const NAME: &'static str = "shares.create";
    const ACCESS: Access = Access::OWNER;
    const EFFECTS: Effects = Effects::WRITES;
    const ROUTE: Route = Route::post("/runs/{id}/shares");

    async fn run(self, context: Context<'_>) -> Result<IssuedShare> {
        let run = context.ended(&self.id).await?;
        if run.claims.is_empty() && run.findings.is_empty() {
            let message = format!("run {} found nothing, so it has no report to share", run.id);
            return Err(Error::new(ErrorCode::InvalidTransition, message, "Share a run that has findings."));
        }
        let private_sources = private_sources(context, &run).await?;
        let mut lacking = quoted(&run, &private_sources);
        lacking.retain(|document| !self.agreed_to.contains(&document.id));
        if !lacking.is_empty() {
            return Err(not_agreed(&lacking));
        }
        let (secret, hash) = passwords::new_secret()?;
        let share = Share { run: self.id, hash, private_sources };
        let share = context.workspace().add(context.actor.user(), None, &share).await?;
        let path = OpenShare::ROUTE.path.replace("{secret}", &secret);
        let public_url = context.runtime.settings.server.public_url.as_ref();
        let url = public_url.and_then(|url| url.join(&path).ok()).map(String::from);
        Ok(IssuedShare { share: share.into(), path, url })
    }
}

fn not_agreed(documents: &[QuotedDocument]) -> Error {
    let named = |document: &QuotedDocument| format!("“{}” ({})", shortened(&document.title, 80), document.id);
    let mut names: Vec<_> = documents.iter().take(MOST_NAMED).map(named).collect();
    if documents.len() > MOST_NAMED {
        names.push(format!("and {} more", documents.len() - MOST_NAMED));
    }
    Error::invalid(
        format!("the link would show quotes from private documents that you have not agreed to: {}", names.join(", ")),
        "To agree, give the id of each in `agreed_to`.",
    )
}

/// Ends a read-only link at once, and gives those that are left.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RevokeShare {
    pub id: RunId,
    /// The link's id.
    pub share: String,
}

impl Action for RevokeShare {
    type Output = ShareList;
    const NAME: &'static str = "shares.revoke";
    const ACCESS: Access = Access::OWNER;
    const EFFECTS: Effects = Effects::WRITES;
    const ROUTE: Route = Route::delete("/runs/{id}/shares/{share}");

    async fn run(self, context: Context<'_>) -> Result<ShareList> {
        // The log keeps no input of a write that found nothing, so a link given in place of its id is not recorded.
        let run = context.workspace().record::<Share>(&self.share).await?.body.run;
        if versions::list(context.workspace(), &self.id).await?.versions.iter().all(|version| version.run != run) {
            return Err(missing(Share::KIND, &self.share));
        }
        context.workspace().remove::<Share>(&self.share).await?;
        ListShares { id: self.id }.run(context).await
    }
}

/// Gives the report that a read-only link leads to, as one HTML file. The link itself is this path without `/api`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OpenShare {
    /// The last part of the link.
    pub secret: Typed,
}

impl Action for OpenShare {
    type Output = File;
    const NAME: &'static str = "shares.open";
    const ACCESS: Access = Access::Anyone;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/shared/{secret}").shaped(Shape::Download);

    async fn run(self, context: Context<'_>) -> Result<File> {
        let (database, hash) = (&context.app.database, Digest::of(self.secret.text()));
        let Some(holder) = database.workspace_of_key::<Share>(hash.as_str()).await? else { return Err(no_such_link()) };
        let workspace = database.workspace(&holder);
        let share = workspace.keyed::<Share>(hash.as_str()).await?.ok_or_else(no_such_link)?.body;
        let mut run = match workspace.result(&share.run).await {
            Err(error) if error.code == ErrorCode::NotFound => return Err(no_such_link()),
            result => result?.ok_or_else(no_such_link)?,
        };
        // A file is named after its question, which the page does not show.
        run.question.clear();
        let file_name = file_name(&run, "html");
        let page = researchx_research::compute(move || public_page(&run, &share.private_sources)).await?;
        Ok(File { file_name, media_type: "text/html; charset=utf-8".into(), content: Content(page.into_bytes()) })
    }
}

/// The same for a link that never was, one that was revoked and one whose run was deleted.
fn no_such_link() -> Error {
    Error::not_found("this link leads to no report", "Ask whoever sent it for a new one.")
}

/// The ids of the sources that are files or documents of the library. A web page that was saved there keeps its address,
/// so only the journal tells it from a public one. A source that the journal does not vouch for counts as private.
async fn private_sources(context: Context<'_>, run: &Run) -> Result<Vec<String>> {
    let readings = context.runtime.engine().readings(&run.id).await?;
    let is_public = |source: &Source| {
        readings.iter().any(|read| !read.is_own() && read.url() == source.url && read.snapshot().text == source.sha256)
    };
    Ok(run.sources.iter().filter(|source| !is_public(source)).map(|source| source.id.clone()).collect())
}

fn quoted(run: &Run, private_sources: &[String]) -> Vec<QuotedDocument> {
    let (run, mut documents) = (without_paths(run), Vec::new());
    if run.writer == Writer::Audited {
        documents.push(QuotedDocument { id: AUDITED.into(), title: run.document.title.clone(), quotes: None });
    }
    for source in run.cited_sources().into_iter().filter(|source| private_sources.contains(&source.id)) {
        let cited = run.citations().filter(|citation| citation.source == source.id);
        let passages: HashSet<_> = cited.map(|citation| (citation.start, citation.end)).collect();
        documents.push(QuotedDocument {
            id: source.id.clone(),
            title: source.title.clone(),
            quotes: Some(passages.len()),
        });
    }
    // A review's tables and plots show its studies' numbers and judgements, whether or not they are quoted.
    if run.document.blocks().any(|block| matches!(block, Block::Figure { .. })) {
        let unquoted = run
            .sources
            .iter()
            .filter(|source| private_sources.contains(&source.id) && !run.document.references.contains(&source.id));
        documents.extend(unquoted.map(|source| QuotedDocument {
            id: source.id.clone(),
            title: source.title.clone(),
            quotes: Some(0),
        }));
    }
    documents
}
