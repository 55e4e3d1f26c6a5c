"""Reads a run's JSON from standard input, prints its report, and fails unless a model took part and it is anchored.

Usage: check_run.py BINARY
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from typing import Any


def problems(run: Any, binary: str) -> Iterator[str]:
    if run["status"] != "completed" or not run["claims"]:
        yield f"the run is {run['status']}, with {len(run['claims'])} claims"
    if run["writer"] == "extractive" and not run["rejected"]:
        yield "the model never wrote a draft"
    yield from (warning for warning in run["warnings"] if "overflow" in warning or "truncated" in warning)
    hashes = {source["id"]: source["sha256"] for source in run["sources"]}
    for claim in run["claims"]:
        if not claim["citations"] and claim["verdict"] != "inference":
            yield f"{claim['id']} cites nothing"
        for citation in claim["citations"]:
            text = subprocess.check_output([binary, "snapshot", hashes[citation["source"]]])
            if text[citation["start"] : citation["end"]] != citation["quote"].encode():
                yield f"the quote of {claim['id']} is not at its offsets"


def main() -> None:
    run = json.load(sys.stdin)
    print(run["report"], run["usage"], sep="\n")
    if found := list(problems(run, sys.argv[1])):
        sys.exit("\n".join(found))


if __name__ == "__main__":
    main()
