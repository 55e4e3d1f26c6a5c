"""Opening and scrolling a long report in the studio. A short one is really made, and then given many more claims."""

import contextlib
import json
import sqlite3
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import samples
from harness import HERE, Figure, percentile, product, succeed, under

CLAIMS, CLAIMS_A_SECTION, CLAIMS_A_PARAGRAPH = 300, 20, 5
TIMER = HERE.parent / "crates/web/tools/time-report.js"
# A frame takes 16.7 ms, so one of over this has made the screen miss the next.
SMOOTH_FRAME_MS = 25


def lengthened(run: dict[str, Any]) -> dict[str, Any]:
    """`run` with a body of CLAIMS claims and about 5,000 words. Every third claim is reasoning from the two before."""
    claims: list[dict[str, Any]] = []
    for n, text in enumerate(samples.sentences(CLAIMS), 1):
        claim = run["claims"][0] | {"id": f"c{n}", "text": f"{text[:-1]} that year.", "verbatim": False}
        reasoning = {"verdict": "inference", "citations": [], "premises": [f"c{n - 2}", f"c{n - 1}"]}
        claims.append(claim if n % 3 else claim | reasoning)
    sections: list[dict[str, Any]] = []
    findings: list[dict[str, Any]] = []
    for n, start in enumerate(range(0, CLAIMS, CLAIMS_A_SECTION), 1):
        ids = [claim["id"] for claim in claims[start : start + CLAIMS_A_SECTION]]
        paragraphs = [ids[at : at + CLAIMS_A_PARAGRAPH] for at in range(0, len(ids), CLAIMS_A_PARAGRAPH)]
        blocks = [{"type": "paragraph", "claims": paragraph} for paragraph in paragraphs]
        named = {"id": f"f{n}", "heading": f"Survey {n}"}
        sections.append({**named, "role": "body", "blocks": blocks, "sections": []})
        findings.append({**named, "level": 1, "claims": ids, "remark": None, "ruling": None, "table": None})
    apparatus = [section for section in run["document"]["sections"] if section["role"] not in ("summary", "body")]
    return run | {
        "claims": claims,
        "findings": findings,
        "document": run["document"] | {"sections": sections + apparatus, "quoted": []},
        "report": " ".join(claim["text"] for claim in claims),
        "tally": dict.fromkeys(run["tally"], 0) | Counter(claim["verdict"] for claim in claims),
        "writer": "model",
    }


def lengthen(database: Path) -> str:
    """Lengthens the only run, and returns its id."""
    with contextlib.closing(sqlite3.connect(database)) as link, link:
        run = json.loads(link.execute("SELECT result FROM run_bodies").fetchone()[0])
        link.execute("UPDATE run_bodies SET result = ?", [json.dumps(lengthened(run))])
    return str(run["id"])


def measure() -> Iterator[Figure]:
    with product(None, inference=False) as fresh:
        survey = fresh.write("survey.html", samples.page(100))
        succeed(fresh, "ask", "How many units were held at site 77?", "--yes", "--docs", survey)
        run = lengthen(fresh.home / "researchx.db")
        with fresh.serve() as server:
            command = ["node", str(TIMER), f"{server.url}/runs/{run}", str(CLAIMS)]
            timed = json.loads(subprocess.run(command, stdout=subprocess.PIPE, timeout=300, check=True).stdout)
    openings, frames = timed["openings"], timed["frames"]
    name = f"opening a report of {CLAIMS} claims with an empty cache, median of {len(openings)}"
    yield under(name, percentile(openings, 0.5), 1000, "ms")
    yield under(f"a frame while scrolling it, p95 of {len(frames)}", percentile(frames, 0.95), SMOOTH_FRAME_MS, "ms")
