//! A backup that is not as it was written is restored whole, or refused with nothing changed.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use researchx_core::ErrorCode;
use researchx_testkit::fuzz::{each_damaged, each_mutant};
use tokio::runtime::Runtime;

use crate::site::{Site, on_every_database};
use crate::upkeep::{back_up, reading};

on_every_database!(a_backup_that_is_damaged_or_newer_changes_nothing);

const FILES: [&str; 2] = ["methodologies/mine.toml", "uploads/a.txt"];

/// One run, its three snapshots and `FILES`.
async fn backup_of(source: &Site) -> PathBuf {
    reading(&source.open().await, "It fell.").await;
    for path in FILES.map(|name| source.home.join(name)) {
        std::fs::create_dir(path.parent().unwrap()).and_then(|()| std::fs::write(path, "kept")).unwrap();
    }
    back_up(source).await
}

/// A copy of the backup in which `change` has had its way with each file's name and text.
fn altered(backup: &Path, change: impl Fn(&str) -> String) -> PathBuf {
    let path = backup.with_extension("altered");
    let mut old = zip::ZipArchive::new(std::fs::File::open(backup).unwrap()).unwrap();
    let mut new = zip::ZipWriter::new(std::fs::File::create(&path).unwrap());
    for place in 0..old.len() {
        let (mut entry, mut text) = (old.by_index(place).unwrap(), String::new());
        entry.read_to_string(&mut text).unwrap();
        new.start_file(change(&entry.name().unwrap()), zip::write::SimpleFileOptions::default()).unwrap();
        new.write_all(change(&text).as_bytes()).unwrap();
    }
    new.finish().map(|_| path).unwrap()
}

async fn a_backup_that_is_damaged_or_newer_changes_nothing(site: Site) {
    let source = Site::new();
    let (backup, database) = (backup_of(&source).await, site.open().await.database());
    let renamed = altered(&backup, |text| text.replace("a.txt", "b.txt"));
    assert!(database.restore(&site.home, &renamed).await.unwrap_err().message.contains("names of its parts"));
    let unsummed = |text: &str| text.replace("names_sha256", "unknown");
    for (old, new, words) in [
        ("\"format\":1", "\"format\":2", "newer"),
        ("\"database_version\":", "\"database_version\":9", "newer"),
        ("<p>It fell.", "<p>It rose.", "not what its name says"),
        ("snapshots/personal", "snapshots/..", "not what its name says"),
        ("files/uploads/a.txt", "files/uploads/../../x", "no place in a data folder"),
        ("files/uploads/a.txt", "files/secrets.env", "no place in a data folder"),
        ("files/uploads", "fils/uploads", "should have 2 files"),
        ("\"events\":1,", "", "does not list its table `events`"),
        ("\"is_admin\"", "\"is_odd\"", "its table `users`"),
        ("\"events\":1", "\"events\":2", "should have 2 rows"),
        ("\"is_admin\"", "\"a) VALUES (1); --\"", "has a column"),
    ] {
        let error =
            database.restore(&site.home, &altered(&backup, |text| unsummed(text).replace(old, new))).await.unwrap_err();
        assert!(error.message.contains(words) && !site.home.join(FILES[0]).exists(), "{new}: {error:?}");
    }
    let cut = site.home.join("cut.zip");
    std::fs::write(&cut, &std::fs::read(&backup).unwrap()[..2_000]).unwrap();
    assert!(database.restore(&site.home, &cut).await.unwrap_err().message.contains("not a whole backup"));
    assert_eq!((database.users().await.unwrap().len(), database.examine(true).await.unwrap().runs), (1, 0));
    assert_eq!(database.restore(&site.home, &altered(&backup, unsummed)).await.unwrap().rows["runs"], 1);
}

/// Restores `backup` into `site`, which is replaced if it has been filled.
async fn check(site: &mut Site, backup: &Path) {
    let database = site.open().await.database();
    let outcome = database.restore(&site.home, backup).await;
    let files = FILES.map(|name| std::fs::read_to_string(site.home.join(name)).ok());
    let found = database.examine(true).await;
    match outcome {
        Ok(_) => {
            assert!(files.iter().all(|text| text.as_deref() == Some("kept")), "{files:?}");
            assert_eq!(found.map(|found| found.runs), Ok(1));
            *site = Site::new();
        }
        Err(error) => {
            assert_eq!(error.code, ErrorCode::InvalidInput, "{error}");
            assert_eq!((files, found.unwrap().runs), ([None, None], 0), "{error}");
        }
    }
}

#[test]
fn changed_bytes_never_restore_a_part() {
    let (runtime, source, mut site) = (Runtime::new().unwrap(), Site::new(), Site::new());
    let backup = runtime.block_on(backup_of(&source));
    each_damaged(&std::fs::read(&backup).unwrap(), 40, |bytes| {
        std::fs::write(&backup, bytes).unwrap();
        runtime.block_on(check(&mut site, &backup));
    });
}

#[test]
fn changed_rows_and_manifests_never_restore_a_part() {
    let (runtime, source, mut site) = (Runtime::new().unwrap(), Site::new(), Site::new());
    let backup = runtime.block_on(backup_of(&source));
    let mut archive = zip::ZipArchive::new(std::fs::File::open(&backup).unwrap()).unwrap();
    for name in ["manifest.json", "tables/runs.jsonl", "tables/journal.jsonl"] {
        let whole = std::io::read_to_string(archive.by_name(name).unwrap()).unwrap();
        each_mutant(&[&whole], 15, |mutant| {
            let changed = altered(&backup, |text| if text == whole { mutant } else { text }.to_owned());
            runtime.block_on(check(&mut site, &changed));
        });
    }
}
