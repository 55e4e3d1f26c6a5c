"""ResearchX and GPT Researcher, one after the other, on the same simulated internet and the same questions."""

import json
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from harness import BINARY, HERE, SCRIBE, TARGET, Cost, Figure, call, cost, product, under, world

PEER_PYTHON = Path(os.environ.get("PEER_PYTHON", TARGET / "peer/bin/python"))


class Question(NamedTuple):
    name: str
    text: str
    key_page: str


QUESTIONS = [
    Question(
        "sqlite",
        "How does SQLite's WAL mode differ from the rollback journal, and when should each be used?",
        "/sqlite3/wal.html",
    ),
    Question(
        "postgres",
        "How does PostgreSQL autovacuum prevent transaction ID wraparound, and how should it be tuned?",
        "/postgresql-doc-15/routine-vacuuming.html",
    ),
    Question(
        "python",
        "How do Python's asyncio, threading and multiprocessing differ, and when should each be used?",
        "/python3.11/library/threading.html",
    ),
]


class Match(NamedTuple):
    method: str
    # The words of each reply of the scribe's that make a report as long as the peer's, once repeats are taken out.
    words_a_reply: int
    peer_mode: str
    most_wall: float
    most_prompt: float


RAPID = Match("rapid-answer", 550, "research_report", 2 / 3, 1 / 2)
DEEP = Match("deep-report", 90, "deep", 1 / 3, 1 / 4)


class Result(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    searches: int
    pages: int
    model_calls: int
    prompt_chars: int
    words: int
    cites_key_page: bool


def result(internet: str, spent: Cost, prose: str, cites_key_page: bool) -> Result:
    stats = call(f"{internet}/_stats")
    counts = stats["searches"], len(stats["distinct_urls"]), stats["model_calls"], stats["prompt_chars"]
    return Result(spent.wall, spent.cpu, spent.megabytes, *counts, len(prose.split()), cites_key_page)


def ours(internet: str, match: Match, question: Question) -> Result:
    call(f"{internet}/_reset", {})
    with product(internet) as fresh:
        spent = cost([BINARY, "ask", question.text, "--method", match.method, "--yes", "--json"], fresh.env)
    run = json.loads(spent.output)
    if run["tally"]["unchecked"]:
        sys.exit(f"Claims were left unchecked, so the figures would mislead: {run['warnings']}")
    cited = {citation["source"] for claim in run["claims"] for citation in claim["citations"]}
    has_key = any(source["id"] in cited and source["url"].endswith(question.key_page) for source in run["sources"])
    return result(internet, spent, " ".join(claim["text"] for claim in run["claims"]), has_key)


def run_peer(internet: str, *arguments: str) -> Cost:
    with tempfile.TemporaryDirectory() as home:
        env = {"PATH": "/usr/bin:/bin", "HOME": home, "TMPDIR": home, "LANG": "C.UTF-8"}
        env |= {"RETRIEVER": "searx", "SEARX_URL": internet, "ALLOW_PRIVATE_URLS": "true"}
        env |= {"OPENAI_BASE_URL": f"{internet}/v1", "OPENAI_API_KEY": "unused"}
        env |= {"DEEP_RESEARCH_BREADTH": "2", "DEEP_RESEARCH_DEPTH": "3"}
        env |= {"DO_NOT_TRACK": "true", "LITELLM_LOCAL_MODEL_COST_MAP": "True", "HF_HUB_OFFLINE": "1"}
        return cost([PEER_PYTHON, HERE / "peer.py", *arguments], env)


def theirs(internet: str, match: Match, question: Question) -> Result:
    call(f"{internet}/_reset", {})
    spent = run_peer(internet, match.peer_mode, question.text)
    report = spent.output.rpartition("\f")[2].partition("## References")[0]
    prose = re.sub(r"^#.*|\(\[source\]\S*", "", report, flags=re.MULTILINE)
    return result(internet, spent, prose, question.key_page in report)


def shown(name: str, question: Question, found: Result) -> Result:
    cells = [f"{value:.1f}" if isinstance(value, float) else str(value) for value in found]
    print(f"| {name} | {question.name} | {' | '.join(cells)} |", flush=True)
    return found


def compare(match: Match) -> Iterator[Figure]:
    print(f"| Tool | Question | {' | '.join(Result._fields)} |")
    with world([SCRIBE, str(match.words_a_reply)]) as internet:
        own = [shown(match.method, question, ours(internet, match, question)) for question in QUESTIONS]
    with world([sys.executable, HERE / "peer_model.py"]) as internet:
        # The first import compiles and caches, which the peer should not be charged for.
        run_peer(internet)
        peer = [shown(match.peer_mode, question, theirs(internet, match, question)) for question in QUESTIONS]

    def ratio(field: str) -> float:
        return float(mean(getattr(one, field) for one in own) / mean(getattr(one, field) for one in peer))

    for field, most in (("wall", match.most_wall), ("prompt_chars", match.most_prompt)):
        share = ratio(field)
        yield Figure(f"{match.method}: {field} over the peer's", f"{share:.2f}", f"at most {most:.2f}", share <= most)
    yield Figure(f"{match.method}: pages over the peer's", f"{ratio('pages'):.2f}", "at least 1", ratio("pages") >= 1)
    yield Figure(f"{match.method}: words over the peer's", f"{ratio('words'):.2f}", "about 1", ratio("words") >= 0.95)
    cited = sum(one.cites_key_page for one in own)
    yield Figure(f"{match.method}: key pages cited", str(cited), f"all {len(own)}", cited == len(own))
    yield under(f"{match.method}: peak memory", max(one.megabytes for one in own), 900, "MB")
