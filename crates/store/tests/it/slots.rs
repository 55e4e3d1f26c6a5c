//! The contract suite of the storage slot. Each back end passes the same function.

use std::time::Duration;

use jiff::Timestamp;
use researchx_core::{Digest, Document, ErrorCode};
use researchx_store::{StorageKind, Workspace};
use researchx_testkit::services::{S3, find};

use crate::site::Site;

async fn storage_contract(site: Site) {
    site.open().await.try_storage().await.unwrap();
    let storage = site.storage.open(&site.home, &site.secrets()).unwrap();
    let contents = [Vec::new(), b"\xff\0 binary".to_vec(), vec![7; 9_000_000]];
    for bytes in contents.clone() {
        let digest = Digest::of(&bytes);
        assert_eq!(storage.get("ours", &digest).await.unwrap(), None);
        let put = || storage.put("ours", &digest, bytes.clone());
        tokio::try_join!(put(), put(), put()).unwrap();
        assert_eq!(storage.get("ours", &digest).await.unwrap(), Some(bytes));
        assert_eq!(storage.get("our", &digest).await.unwrap(), None);
    }
    let mut listed = storage.list("ours").await.unwrap();
    listed.sort_by_key(|blob| blob.bytes);
    assert!(
        listed
            .iter()
            .map(|blob| (blob.digest.clone(), blob.bytes))
            .eq(contents.iter().map(|it| (Digest::of(it), it.len() as u64)))
    );
    assert_eq!(storage.list("our").await.unwrap(), []);

    // S3 keeps whole seconds.
    let old = &listed[1];
    tokio::time::sleep(Duration::from_millis(1_100)).await;
    storage.put("ours", &old.digest, contents[1].clone()).await.unwrap();
    assert!(!storage.remove("ours", &old.digest, old.put_at).await.unwrap());
    assert!(storage.remove("ours", &old.digest, Timestamp::MAX).await.unwrap());
    assert!(!storage.remove("ours", &old.digest, Timestamp::MAX).await.unwrap());
    assert_eq!(storage.get("ours", &old.digest).await.unwrap(), None);

    let many = (0..70).map(|n: u8| (Digest::of([n]), vec![n])).collect();
    storage.put_all("ours2", many).await.unwrap();
    tokio::try_join!(storage.clear("ours"), storage.clear("nobody")).unwrap();
    assert_eq!((storage.list("ours").await.unwrap().len(), storage.list("ours2").await.unwrap().len()), (0, 70));
}

#[tokio::test]
async fn a_folder_keeps_the_storage_contract() {
    storage_contract(Site::new()).await;
}

#[tokio::test]
async fn a_bucket_keeps_the_storage_contract() {
    let Some(server) = S3::shared("the tests on S3") else { return };
    storage_contract(Site::new().in_bucket(server)).await;
}

#[tokio::test]
async fn git_keeps_the_storage_contract() {
    let Some(_) = find("git", Vec::new(), "the storage contract on git") else { return };
    let mut site = Site::new();
    (site.storage.kind, site.storage.git.repository) = (StorageKind::Git, Some("archive".into()));
    storage_contract(site).await;
}

#[tokio::test]
async fn a_bucket_that_cannot_be_used_says_why_and_shows_no_key() {
    let Some(server) = S3::shared("the tests on S3") else { return };
    let mut site = Site::new().in_bucket(server);
    site.secrets[1].1 = "wrong-key";
    let error = site.open().await.try_storage().await.unwrap_err();
    assert!(error.code == ErrorCode::MissingCredentials && !format!("{error:?}").contains("wrong-key"), "{error:?}");
    site.secrets.clear();
    assert!(site.open().await.try_storage().await.unwrap_err().hint.contains("secrets set AWS_ACCESS_KEY_ID"));

    let mut site = Site::new().in_bucket(server);
    site.storage.s3.bucket = Some("misspelt".into());
    let error = site.open().await.blob(&Digest::of("a")).await.unwrap_err();
    assert!(error.hint.contains("storage.s3.bucket"), "{error:?}");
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
