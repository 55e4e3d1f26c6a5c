//! Snapshots: what a source said when it was read, kept for good.

use researchx_core::{Digest, Document, Error, ErrorCode, Result};
use serde::{Deserialize, Serialize};

use crate::Workspace;
use crate::database::{decode, encode};

/// The names of the three blobs of a snapshot.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snapshot {
    /// The extracted text, into which citations point.
    pub text: Digest,
    /// The bytes as they arrived.
    pub raw: Digest,
    /// The document without its text: blocks, pages and metadata.
    pub outline: Digest,
}

impl Workspace {
    pub async fn save_snapshot(&self, raw: &[u8], document: &Document) -> Result<Snapshot> {
        let mut outline = document.clone();
        let text = std::mem::take(&mut outline.text);
        let (text, raw, outline) =
            tokio::try_join!(self.put(text.into()), self.put(raw.to_vec()), self.put(encode(&outline)?.into()))?;
        Ok(Snapshot { text, raw, outline })
    }

    pub async fn document(&self, snapshot: &Snapshot) -> Result<Document> {
        let outline = decode(&self.text(&snapshot.outline).await?)?;
        Ok(Document { text: self.text(&snapshot.text).await?, ..outline })
    }

    pub async fn text(&self, digest: &Digest) -> Result<String> {
        String::from_utf8(self.blob(digest).await?).map_err(|_| {
            Error::invalid(format!("{digest} names a source's raw bytes, not its text"), "Give the source's `sha256`.")
        })
    }

    /// A stored blob, checked against its name.
    pub async fn blob(&self, digest: &Digest) -> Result<Vec<u8>> {
        let bytes = self.storage.get(&self.id, digest).await?.ok_or_else(|| {
            let hint = "`researchx runs show ID --json` gives the `sha256` of each source.";
            Error::not_found(format!("there is no snapshot {digest}"), hint)
        })?;
        if Digest::of(&bytes) != *digest {
            let message = format!("snapshot {digest} has changed since it was stored");
            return Err(Error::new(ErrorCode::Internal, message, "Restore the snapshots folder from a backup."));
        }
        Ok(bytes)
    }

    async fn put(&self, bytes: Vec<u8>) -> Result<Digest> {
        let digest = Digest::of(&bytes);
        self.storage.put(&self.id, &digest, bytes).await?;
        Ok(digest)
    }
}
