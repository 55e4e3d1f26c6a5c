//! One ZIP file with a run's report, ledger, dials, trace and snapshots, which can be checked with nothing else.
//!
//! `manifest.json` holds the format version and a hash of every other file. [`check`] does not stop at those hashes,
//! which a forger could update: it also finds every quote in its snapshot and holds the files against each other.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use researchx_core::report::Block;
use researchx_core::{Claim, Digest, Error, Event, Result, Run};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::{escape, ledger, paths};

const VERSION: u32 = 1;
const MANIFEST: &str = "manifest.json";
/// The most that a bundle may be, packed or unpacked.
pub const MAX_BYTES: u64 = 1 << 30;

#[derive(Serialize, Deserialize)]
struct Manifest {
    bundle_version: u32,
    files: BTreeMap<String, Digest>,
}

/// `blobs` holds the text and the raw bytes of each source, by hash. The paths in `trace` are taken out here,
/// and those in `run` by [`crate::without_paths`].
pub fn write(run: &Run, trace: &[Event], mut blobs: BTreeMap<Digest, Vec<u8>>) -> Result<Vec<u8>> {
    let mut lines = Vec::new();
    let trace = trace.to_vec();
    for event in &paths::hidden_in(&trace).unwrap_or(trace) {
        serde_json::to_writer(&mut lines, event).map_err(Error::internal)?;
        lines.push(b'\n');
    }
    let mut files = BTreeMap::from([
        ("report.md".to_owned(), run.report.clone().into_bytes()),
        ("run.json".to_owned(), pretty(run)?),
        ("ledger.json".to_owned(), pretty(&ledger(run))?),
        ("dials.json".to_owned(), pretty(&run.dials)?),
        ("trace.jsonl".to_owned(), lines),
    ]);
    for source in &run.sources {
        files.extend(blobs.get(&source.sha256).map(|text| (snapshot_path(&source.sha256), text.clone())));
    }
    for source in &run.sources {
        files.extend(blobs.remove(&source.raw_sha256).map(|raw| (raw_path(&source.raw_sha256), raw)));
    }
    if files.values().map(|bytes| bytes.len() as u64).sum::<u64>() > MAX_BYTES {
        return Err(too_large());
    }
    let hashes = files.iter().map(|(name, bytes)| (name.clone(), Digest::of(bytes))).collect();
    files.insert(MANIFEST.into(), pretty(&Manifest { bundle_version: VERSION, files: hashes })?);

    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default()).map_err(Error::internal)?;
        zip.write_all(&bytes).map_err(Error::internal)?;
    }
    Ok(zip.finish().map_err(Error::internal)?.into_inner())
}

#[derive(Debug)]
pub struct Checked {
    pub run: Run,
    /// The text of each snapshot that is intact.
    pub snapshots: BTreeMap<Digest, String>,
    /// Empty when the bundle holds together.
    pub problems: Vec<String>,
}

/// Fails only if `bytes` cannot be read as a bundle at all.
pub fn check(bytes: &[u8]) -> Result<Checked> {
    let mut files = unpack(bytes)?;
    let manifest: Value = parse(&files, MANIFEST)?;
    if let Some(version) = manifest["bundle_version"].as_u64().filter(|&version| version > VERSION.into()) {
        let message = format!("the bundle is of version {version}, and this ResearchX knows versions up to {VERSION}");
        return Err(Error::invalid(message, "Upgrade ResearchX."));
    }
    let manifest: Manifest = parse(&files, MANIFEST)?;
    files.remove(MANIFEST);
    let run: Run = parse(&files, "run.json")?;

    let mut problems = Vec::new();
    let intact = |name: &str, digest: &Digest| files.get(name).filter(|bytes| Digest::of(bytes) == *digest);
    let mut expected: Vec<_> = manifest.files.clone().into_iter().collect();
    for source in &run.sources {
        expected.push((snapshot_path(&source.sha256), source.sha256.clone()));
        expected.push((raw_path(&source.raw_sha256), source.raw_sha256.clone()));
    }
    expected.sort();
    expected.dedup();
    for (name, _) in expected.iter().filter(|(name, digest)| intact(name, digest).is_none()) {
        problems.push(format!("{name} {}", if files.contains_key(name) { "has changed" } else { "is missing" }));
    }
    problems.extend(
        files.keys().filter(|name| !manifest.files.contains_key(*name)).map(|name| format!("{name} was added")),
    );

    let snapshot = |digest: &Digest| String::from_utf8(intact(&snapshot_path(digest), digest)?.clone()).ok();
    let snapshots =
        run.sources.iter().filter_map(|source| Some((source.sha256.clone(), snapshot(&source.sha256)?))).collect();
    problems.extend(misquotes(&run, &snapshots));
    problems.extend(mismatches(&run, &files));
    problems.dedup();
    Ok(Checked { run, snapshots, problems })
}

fn misquotes(run: &Run, snapshots: &BTreeMap<Digest, String>) -> Vec<String> {
    let of_claims =
        run.claims.iter().flat_map(|claim| claim.citations.iter().map(|citation| (claim.id.as_str(), citation)));
    let disputed =
        run.disagreements.iter().flat_map(|pair| [("a disagreement", &pair.first), ("a disagreement", &pair.second)]);
    let wrong = of_claims.chain(disputed).filter(|(_, citation)| {
        let text = run.source(&citation.source).and_then(|source| snapshots.get(&source.sha256));
        text.and_then(|text| text.get(citation.start..citation.end)) != Some(&citation.quote)
    });
    wrong
        .map(|(owner, citation)| format!("the quote of {owner} is not in the snapshot of {}", citation.source))
        .collect()
}

/// Where the files for people say something other than `run.json`.
fn mismatches(run: &Run, files: &BTreeMap<String, Vec<u8>>) -> Vec<String> {
    let mut problems = Vec::new();
    if files.get("report.md").map(Vec::as_slice) != Some(run.report.as_bytes()) {
        problems.push("report.md is not the run's report".to_owned());
    }
    let is_code =
        |id: &String| run.document.blocks().any(|one| matches!(one, Block::Code { claim, .. } if claim == id));
    let is_said = |claim: &&Claim| {
        if is_code(&claim.id) {
            return run.report.contains(&escape::code_lines(&claim.text));
        }
        // Backticks make code in a model's prose, and are only text in a quote or an audited sentence.
        [false, true].into_iter().any(|has_code| run.report.contains(&escape::prose(&claim.text, has_code)))
    };
    let absent = run.claims.iter().filter(|claim| !is_said(claim));
    problems.extend(absent.map(|claim| format!("the report does not say what {} says", claim.id)));
    let stored = parse::<Value>(files, "ledger.json").ok().and_then(|ledger| Vec::deserialize(&ledger["claims"]).ok());
    if stored.as_ref() != Some(&run.claims) {
        problems.push("ledger.json does not hold the run's claims".to_owned());
    }
    problems
}

fn unpack(bytes: &[u8]) -> Result<BTreeMap<String, Vec<u8>>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(not_a_bundle)?;
    if archive.decompressed_size().is_some_and(|size| size > MAX_BYTES.into()) {
        return Err(too_large());
    }
    let (mut files, mut room) = (BTreeMap::new(), MAX_BYTES);
    for place in 0..archive.len() {
        let file = archive.by_index(place).map_err(not_a_bundle)?;
        if file.is_dir() {
            continue;
        }
        let (name, mut content) = (String::from_utf8_lossy(file.name_raw()).into_owned(), Vec::new());
        // The sizes that an archive declares may be lies.
        file.take(room + 1)
            .read_to_end(&mut content)
            .map_err(|cause| not_a_bundle(format!("{name}: {cause}")).caused_by(cause))?;
        room = room.checked_sub(content.len() as u64).ok_or_else(too_large)?;
        files.insert(name, content);
    }
    Ok(files)
}

fn parse<T: serde::de::DeserializeOwned>(files: &BTreeMap<String, Vec<u8>>, name: &str) -> Result<T> {
    let bytes = files.get(name).ok_or_else(|| not_a_bundle(format!("it has no {name}")))?;
    serde_json::from_slice(bytes).map_err(|cause| not_a_bundle(format!("{name}: {cause}")).caused_by(cause))
}

fn pretty(value: &impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_vec_pretty(value).map_err(Error::internal)
}

fn snapshot_path(digest: &Digest) -> String {
    format!("snapshots/{digest}.txt")
}

fn raw_path(digest: &Digest) -> String {
    format!("raw/{digest}")
}

fn not_a_bundle(cause: impl std::fmt::Display) -> Error {
    let hint = "Ask for the file again; `researchx export ID --format bundle` makes one.";
    Error::invalid(format!("the file is damaged, or is not a ResearchX bundle: {cause}"), hint)
}

fn too_large() -> Error {
    Error::limit(
        "the bundle is over the limit of 1 GiB unpacked",
        "Share the ledger instead, or a run with fewer sources.",
    )
}
