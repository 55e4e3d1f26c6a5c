#!/usr/bin/env python3
"""Makes a release archive for this platform with its SHA-256 beside it, and prints the archive's path."""

import argparse
import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from notices import notices
from product import EXECUTABLE, Product, fetch, isolated

ROOT = Path(__file__).resolve().parents[2]
COPIED = (
    "README.md",
    "ARCHITECTURE.md",
    "LICENSE-APACHE",
    "LICENSE-MIT",
    "assets",
    "docs",
    "deploy/Caddyfile",
    "deploy/nginx.conf",
    "deploy/researchx.service",
)
COMPLETIONS = {
    "bash": "researchx.bash",
    "elvish": "researchx.elv",
    "fish": "researchx.fish",
    "powershell": "_researchx.ps1",
    "zsh": "_researchx",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, help="pack this binary of the checkout, and build none")
    parser.add_argument("--out", type=Path, default=ROOT / "target" / "dist", help="the folder (default: target/dist)")
    arguments = parser.parse_args()
    if arguments.binary and not arguments.binary.is_file():
        parser.error(f"{arguments.binary} is not a file")

    target = host()
    with isolated(arguments.binary or compiled()) as product, tempfile.TemporaryDirectory() as staging:
        version = product.output("--version").split()[1].decode()
        folder = Path(staging, f"researchx-{version}-{target}")
        fill(folder, product, target)
        archive = packed(folder, arguments.out)
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    Path(f"{archive}.sha256").write_bytes(f"{digest}  {archive.name}\n".encode())
    print(archive)


def host() -> str:
    return subprocess.check_output(["rustc", "--print", "host-tuple"], cwd=ROOT, text=True).strip()


def compiled() -> Path:
    options = ["--release", "--locked", "--features=cluster", "--message-format=json-render-diagnostics"]
    build = subprocess.run(["cargo", "build", *options], cwd=ROOT, stdout=subprocess.PIPE, check=False)
    if build.returncode:
        sys.exit(build.returncode)
    executables = (json.loads(line).get("executable") for line in build.stdout.splitlines())
    return next(Path(path) for path in executables if path and Path(path).name == EXECUTABLE)


def fill(folder: Path, product: Product, target: str) -> None:
    with product.studio() as url:
        files = {"licenses/studio.txt": fetch(f"{url}/licenses.txt")}
    files["licenses/binary.txt"] = notices(ROOT, target).encode()
    files["man/researchx.1"] = product.output("manual")
    files |= {f"completions/{name}": product.output("completions", shell) for shell, name in COMPLETIONS.items()}
    for path in (ROOT / name for name in COPIED):
        for file in path.rglob("*.*") if path.is_dir() else [path]:
            files[file.relative_to(ROOT).as_posix()] = file.read_bytes()
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    shutil.copyfile(product.binary, folder / EXECUTABLE)


def packed(folder: Path, out: Path) -> Path:
    out.mkdir(parents=True, exist_ok=True)
    if sys.platform == "win32":
        return Path(shutil.make_archive(str(out / folder.name), "zip", folder.parent, folder.name))
    archive = out / f"{folder.name}.tar.gz"
    with tarfile.open(archive, "w:gz", compresslevel=6) as tar:
        tar.add(folder, folder.name, filter=normalised)
    return archive


def normalised(member: tarfile.TarInfo) -> tarfile.TarInfo:
    """Keeps the packer's user and umask out of the archive."""
    member.uid = member.gid = 0
    member.uname = member.gname = "root"
    member.mode = 0o755 if member.isdir() or Path(member.name).name == EXECUTABLE else 0o644
    return member


if __name__ == "__main__":
    main()
