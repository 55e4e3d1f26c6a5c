//! `researchx shares`.

use clap::Subcommand;
use researchx_app::actions::shares::{CreateShare, ListShares, QuotedDocument, RevokeShare, ShareLink};
use researchx_core::text::{counted, one_line};
use researchx_core::{Error, Result, RunId};

use crate::cli::Id;
use crate::output::{Exit, headed, note};
use crate::session::Session;

#[derive(Debug, Subcommand)]
pub(crate) enum Shares {
    /// Make a link to a report, which is shown this once
    Create {
        #[command(flatten)]
        run: Id,
        /// Agree that the link shows the quotes from your own documents, which are listed if you leave this out
        #[arg(long)]
        agree: bool,
    },
    /// List a report's links
    List(Id),
    /// End a link at once
    Revoke {
        #[command(flatten)]
        run: Id,
        /// The link's id, as `shares list` shows it
        share: String,
    },
}

pub(super) async fn dispatch(session: &Session, command: Shares) -> Result<Exit> {
    match command {
        Shares::Create { run: Id { id }, agree } => create(session, id, agree).await,
        Shares::List(Id { id }) => {
            let list = session.call(ListShares { id }).await?;
            session.output.show(&list, || match list.shares.as_slice() {
                [] => "The report has no links.\n".into(),
                all => headed(["ID", "MADE BY", "AT (UTC)"], all.iter().map(row)),
            })
        }
        Shares::Revoke { run: Id { id }, share } => {
            let list = session.call(RevokeShare { id, share }).await?;
            session
                .output
                .show(&list, || format!("Revoked. The report has {} left.\n", counted(list.shares.len(), "link")))
        }
    }
}

async fn create(session: &Session, id: RunId, agree: bool) -> Result<Exit> {
    let documents = session.call(ListShares { id: id.clone() }).await?.private_documents;
    if !documents.is_empty() {
        let named = documents.iter().map(described).collect::<Vec<_>>().join(", ");
        if !agree {
            let message = format!("anyone with the link could read from your own documents: {named}");
            return Err(Error::invalid(message, "Add --agree to share the report with these quotes."));
        }
        note(format!("Anyone with the link can read from {named}."));
    }
    let agreed_to = documents.into_iter().map(|document| document.id).collect();
    let issued = session.call(CreateShare { id, agreed_to }).await?;
    if issued.url.is_none() && !session.output.json {
        note("Put your server's address before this path. With `server.public_url` set, the whole link is printed.");
    }
    session.output.show(&issued, || format!("{}\n", issued.url.as_ref().unwrap_or(&issued.path)))
}

fn described(QuotedDocument { title, quotes, .. }: &QuotedDocument) -> String {
    let extent = quotes.map_or_else(|| "all of it".to_owned(), |count| counted(count, "quote"));
    format!("“{}” ({extent})", one_line(title))
}

fn row(ShareLink { id, owner, created_at }: &ShareLink) -> [String; 3] {
    [id.clone(), owner.clone(), created_at.strftime("%F %R").to_string()]
}
