#!/usr/bin/env python3
"""Unpacks a release archive in a temporary folder, and fails unless it answers a question and serves the studio."""

import argparse
import hashlib
import json
import shutil
import sys
import tempfile
from pathlib import Path

from product import EXECUTABLE, Product, fetch, isolated

QUESTION = "How do I resume a run after a crash?"
# A file of each kind, and a word that shows it to be what its name says.
CONTENTS = {
    "README.md": "ResearchX",
    "LICENSE-APACHE": "Apache License",
    "LICENSE-MIT": "MIT License",
    "licenses/binary.txt": "tokio",
    "licenses/studio.txt": "react-dom",
    "completions/researchx.bash": "complete -F",
    "man/researchx.1": ".TH",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path, help="with its .sha256 beside it")
    archive = parser.parse_args().archive
    checksum = Path(f"{archive}.sha256")
    require(archive.is_file() and checksum.is_file(), f"{archive} or its .sha256 is missing")
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    require(checksum.read_text().split() == [digest, archive.name], "the checksum does not match")

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as unpacked:
        shutil.unpack_archive(archive, unpacked)
        [folder] = Path(unpacked).iterdir()
        for name, word in CONTENTS.items():
            file = folder / name
            require(file.is_file() and word in file.read_text("utf-8"), f"{name} is missing, or lacks `{word}`")
        with isolated(folder / EXECUTABLE) as product:
            run = answered(product, folder / "docs")
            with product.studio() as url:
                served = json.loads(fetch(f"{url}/api/runs/{run}"))
    require(served["question"] == QUESTION, "the server does not have the run")
    print(f"{archive.name} answered with {len(served['claims'])} quoted claims, and served the studio.")


def answered(product: Product, documents: Path) -> str:
    """Gives the id of a run whose every quote is at its offsets in its source."""
    run = json.loads(product.output("ask", QUESTION, "--docs", str(documents), "--yes", "--json"))
    citations = [citation for claim in run["claims"] for citation in claim["citations"]]
    require(run["status"] == "completed", f"the run is {run['status']}")
    require(any("resume" in citation["quote"] for citation in citations), "no quote bears on the question")
    hashes = {source["id"]: source["sha256"] for source in run["sources"]}
    for citation in citations:
        text = product.output("snapshot", hashes[citation["source"]])
        require(text[citation["start"] : citation["end"]] == citation["quote"].encode(), "a quote is out of place")
    return str(run["id"])


def require(condition: bool, failure: str) -> None:
    if not condition:
        sys.exit(f"error: {failure}")


if __name__ == "__main__":
    main()
