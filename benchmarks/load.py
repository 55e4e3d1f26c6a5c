"""One server with 200 runs under way, each on a question of its own, while a client reads from its API."""

import json
import random
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from harness import BINARY, PAGES, SCRIBE, Figure, Product, call, cost, milliseconds, percentile, product, under, world
from world import load_pages

RUNS = 200
PATIENCE_SECONDS = 280
UNDER_WAY = ("queued", "running", "retry_waiting")


def questions(count: int) -> list[str]:
    """Questions on the titles of pages, the same every time."""
    titles = {page.title.partition(" — ")[0] for _, page in load_pages(PAGES) if len(page.text) > 10_000}
    return [f"What does the manual say on {title}?" for title in random.Random(0).sample(sorted(titles), count)]


def queue(fresh: Product, question: str, method: str = "rapid-answer") -> str:
    options = ["--method", method, "--dial", "verification=anchor", "--yes", "--detach", "--json"]
    return str(json.loads(cost([BINARY, "ask", question, *options], fresh.env).output)["id"])


def listed(server: str) -> list[Any]:
    return list(call(f"{server}/api/runs?limit=1000")["runs"])


def measure() -> Iterator[Figure]:
    asked, settings = questions(RUNS), (f"queue.runs_at_once = {RUNS}", f"model.concurrency = {RUNS}")
    with world([SCRIBE, "200"]) as internet, product(internet, *settings, inference=False) as fresh:
        ids = [queue(fresh, question) for question in asked]
        with fresh.serve() as server:
            begun = time.monotonic()
            times: dict[str, list[float]] = defaultdict(list)
            statuses, most_at_once, choice = Counter(["queued"]), 0, random.Random(0).choice
            while any(statuses[status] for status in UNDER_WAY) and time.monotonic() - begun < PATIENCE_SECONDS:
                statuses = Counter(run["status"] for run in listed(server.url))
                most_at_once = max(most_at_once, statuses["running"])
                for route in ("runs", "runs/{}", "runs/{}/events", "stats") * 3:
                    times[route].append(milliseconds(f"{server.url}/api/{route.format(choice(ids))}"))
                    time.sleep(0.05)
            seconds, peak = time.monotonic() - begun, server.megabytes("VmHWM")
            runs = [call(f"{server.url}/api/runs/{run}") for run in ids]
    outcomes = Counter(run["outcome"] for run in runs)
    pages = sum(len(run["sources"]) for run in runs)
    unread = Counter(page["reason"] for run in runs for page in run["unread"])
    print(f"{seconds:.0f} s; {dict(outcomes)}; {pages} pages read; unread: {dict(unread)}")
    yield Figure("runs under way at once", str(most_at_once), str(RUNS), most_at_once == RUNS)
    yield Figure("runs completed", str(statuses["completed"]), str(RUNS), statuses["completed"] == RUNS)
    for route, taken in times.items():
        yield under(f"GET /api/{route.format('ID')}, p95 of {len(taken)}", percentile(taken, 0.95), 100, "ms")
    yield under("peak memory", peak, 1000, "MB")
