//! Snapshots: what a source said when it was read, kept for good.

use researchx_core::{Digest, Document, Error, ErrorCode, Result, Run};
use serde::{Deserialize, Serialize};

use crate::database::{decode, encode};
use crate::{Ledger, Workspace};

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

/// Snapshots that have their names but are not stored yet. Storing many together is far quicker than one by one.
#[derive(Debug, Default)]
pub struct SnapshotBatch(Vec<(Digest, Vec<u8>)>);

impl SnapshotBatch {
    pub fn add(&mut self, raw: &[u8], document: &Document) -> Result<Snapshot> {
        let mut outline = document.clone();
        let text = std::mem::take(&mut outline.text);
        let [text, raw, outline] = [text.into(), raw.to_vec(), encode(&outline)?.into()].map(|bytes: Vec<u8>| {
            let digest = Digest::of(&bytes);
            self.0.push((digest.clone(), bytes));
            digest
        });
        Ok(Snapshot { text, raw, outline })
    }

    pub fn append(&mut self, mut more: Self) {
        self.0.append(&mut more.0);
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(|(_, bytes)| bytes.len()).sum()
    }
}

impl Workspace {
    pub async fn save_snapshot(&self, raw: &[u8], document: &Document) -> Result<Snapshot> {
        let mut batch = SnapshotBatch::default();
        let snapshot = batch.add(raw, document)?;
        self.save_snapshots(batch).await.map(|()| snapshot)
    }

    pub async fn save_snapshots(&self, SnapshotBatch(mut blobs): SnapshotBatch) -> Result<()> {
        blobs.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        blobs.dedup_by(|a, b| a.0 == b.0);
        self.claim.put(&*self.storage, &self.id, blobs).await
    }

    /// Stores `bytes` under their hash.
    pub async fn save_blob(&self, bytes: Vec<u8>) -> Result<Digest> {
        let digest = Digest::of(&bytes);
        self.save_snapshots(SnapshotBatch(vec![(digest.clone(), bytes)])).await.map(|()| digest)
    }

    /// Copies blobs of another workspace. One that this workspace has already is put again, so that it counts as new.
    pub async fn borrow(&self, from: &Self, digests: &[Digest]) -> Result<()> {
        let mut copies = SnapshotBatch::default();
        for digest in digests {
            let bytes = match self.storage.get(&self.id, digest).await? {
                Some(own) => own,
                None => from.blob(digest).await?,
            };
            copies.0.push((digest.clone(), bytes));
        }
        self.save_snapshots(copies).await
    }

    /// Hands a run that has ended to the storage, which may keep a copy for people to read.
    pub async fn publish(&self, run: &Run, ledger: &Ledger<'_>) -> Result<()> {
        self.storage.publish(&self.id, run, ledger).await
    }

    /// Fails unless the storage takes a snapshot and gives it back.
    pub async fn try_storage(&self) -> Result<()> {
        let document = Document { text: "A test of storage.".into(), ..Document::default() };
        self.document(&self.save_snapshot(document.text.as_bytes(), &document).await?).await?;
        self.storage.try_out().await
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
            return Err(Error::new(ErrorCode::Internal, message, "Restore it from a backup."));
        }
        Ok(bytes)
    }
}
