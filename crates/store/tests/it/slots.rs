//! The contract suite of the storage slot. Each back end passes the same function.

use researchx_core::{Digest, Document, ErrorCode};
use researchx_store::{FolderStorage, Storage, Workspace};

async fn storage_contract(storage: &dyn Storage) {
    for bytes in [Vec::new(), b"\xff\0 binary".to_vec(), vec![7; 2_000_000]] {
        let digest = Digest::of(&bytes);
        assert_eq!(storage.get("ours", &digest).await.unwrap(), None);
        let put = || storage.put("ours", &digest, bytes.clone());
        tokio::try_join!(put(), put(), put()).unwrap();
        assert_eq!(storage.get("ours", &digest).await.unwrap(), Some(bytes));
        assert_eq!(storage.get("theirs", &digest).await.unwrap(), None);
    }
}

#[tokio::test]
async fn a_folder_keeps_the_storage_contract() {
    let folder = tempfile::tempdir().unwrap();
    storage_contract(&FolderStorage::new(folder.path().into())).await;
}

#[tokio::test]
async fn a_changed_snapshot_is_detected_and_mended_by_the_next_read() {
    let home = tempfile::tempdir().unwrap();
    let workspace = Workspace::open(home.path()).await.unwrap();
    let document =
        Document { title: "β".into(), text: "It fell by 12%.".into(), pages: vec![0], ..Document::default() };
    let snapshot = workspace.save_snapshot(b"<p>It fell by 12%.", &document).await.unwrap();
    assert_eq!(snapshot.text, Digest::of(&document.text));

    let name = snapshot.text.as_str();
    std::fs::write(home.path().join("snapshots/personal").join(&name[..2]).join(name), "It fell by 72%.").unwrap();
    assert_eq!(workspace.document(&snapshot).await.unwrap_err().code, ErrorCode::Internal);
    workspace.save_snapshot(b"<p>It fell by 12%.", &document).await.unwrap();
    assert_eq!(workspace.document(&snapshot).await.unwrap(), document);
}
