//! Builds the studio with Node, in `OUT_DIR`, and lists its files for `src/lib.rs` to embed.
//!
//! The studio is optional. If it cannot be built, the list is empty and Cargo shows a warning.

use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const LOCK: &str = "package-lock.json";
/// All that a build reads.
const INPUTS: [&str; 8] =
    ["app", "public", "tools", "index.html", "package.json", LOCK, "tsconfig.json", "vite.config.ts"];
const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    for input in INPUTS {
        println!("cargo::rerun-if-changed={input}");
    }
    let mut list = String::from("&[\n");
    match build(&out.join("studio")) {
        Ok(built) => describe(&built, "", &mut list)?,
        Err(error) => {
            println!("cargo::rerun-if-env-changed=PATH");
            println!("cargo::warning=the web studio is left out: {error}");
            println!(
                "cargo::warning=it needs Node.js 20.19 or later with npm, and then `cargo clean -p researchx-web`"
            );
        }
    }
    fs::write(out.join("assets.rs"), list + "]")
}

/// Gives the folder of built files.
fn build(folder: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    for input in INPUTS {
        copy(Path::new(input), &folder.join(input))?;
    }
    let installed = folder.join("node_modules").join("installed-lock.json");
    if fs::read(&installed).ok() != Some(fs::read(LOCK)?) {
        npm(folder, "ci --omit=dev --ignore-scripts --prefer-offline --no-audit --no-fund --fetch-retries=1")?;
        fs::copy(LOCK, installed)?;
    }
    npm(folder, "run build")?;
    Ok(folder.join("dist"))
}

fn npm(folder: &Path, arguments: &str) -> io::Result<()> {
    let mut command = Command::new(NPM);
    command.args(arguments.split(' ')).current_dir(folder).env("npm_config_update_notifier", "false");
    let output = command.output().map_err(|cause| io::Error::other(format!("npm cannot be run ({cause})")))?;
    if output.status.success() {
        return Ok(());
    }
    let said = String::from_utf8_lossy(&output.stderr);
    let opening: Vec<_> = said.lines().filter(|line| !line.trim().is_empty()).take(6).collect();
    Err(io::Error::other(format!("`npm {arguments}` failed: {}", opening.join(" "))))
}

/// Leaves nothing in `to` that has gone from `from`.
fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_dir() {
        return fs::write(to, fs::read(from)?);
    }
    if to.exists() {
        fs::remove_dir_all(to)?;
    }
    fs::create_dir(to)?;
    fs::read_dir(from)?.try_for_each(|entry| {
        let name = entry?.file_name();
        copy(&from.join(&name), &to.join(&name))
    })
}

/// Appends an `Asset` for each file under `folder`, which is served at `path`.
fn describe(folder: &Path, path: &str, list: &mut String) -> io::Result<()> {
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.sort();
    for file in files.iter().filter(|file| file.extension().is_none_or(|ending| ending != "gz")) {
        let path = format!("{path}/{}", file.file_name().unwrap_or_default().display());
        if file.is_dir() {
            describe(file, &path, list)?;
            continue;
        }
        let packed = file.with_added_extension("gz");
        let gzipped = if packed.exists() { format!("Some(include_bytes!({packed:?}))") } else { "None".into() };
        writeln!(list, "Asset {{ path: {path:?}, bytes: include_bytes!({file:?}), gzipped: {gzipped} }},")
            .map_err(io::Error::other)?;
    }
    Ok(())
}
