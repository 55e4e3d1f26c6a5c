"""Listing and searching 10,000 runs. Fifty are really made, and their rows are then copied under new ids."""

import contextlib
import sqlite3
import time
from collections.abc import Iterator
from pathlib import Path

from harness import SCRIBE, Figure, call, milliseconds, percentile, product, under, world
from load import UNDER_WAY, listed, questions, queue

RUNS, MADE = 10_000, 50
# A list or a search never reads these, and copies of them would take gigabytes.
UNCOPIED = ("journal", "events")
# A search that finds nothing cannot stop early, so it is the slowest.
ROUTES = [
    "runs",
    "runs?method=fact-check",
    "runs?text=transaction",
    "runs?text=zymurgy",
    "runs?text=database+function+value+table+thread",
    "search?query=transaction",
    "search?query=zymurgy",
    "search?query=database+function+value+table+thread",
    "stats",
]


def multiply(database: Path) -> int:
    """Copies each run until there are RUNS, each copy an hour older than the last. Returns the number of claims."""
    with contextlib.closing(sqlite3.connect(database)) as link, link:
        link.execute("CREATE TEMP TABLE made AS SELECT id FROM runs")
        tables = link.execute("SELECT m.name FROM sqlite_master m, pragma_table_info(m.name) c WHERE c.name = 'run_id'")
        keys = {"runs": "id"} | {table: "run_id" for (table,) in tables if table not in UNCOPIED}
        for copy in range(1, RUNS // MADE):
            for table, key in keys.items():
                changed = {
                    key: f"(SELECT printf('%05d%03d', rowid, {copy}) FROM made WHERE made.id = {table}.{key})",
                    "created_at": f"created_at - {copy} * 3600000000",
                }
                columns = [name for (name,) in link.execute("SELECT name FROM pragma_table_info(?)", [table])]
                values = ", ".join(changed.get(name, name) for name in columns)
                link.execute(f"INSERT INTO {table} SELECT {values} FROM {table} WHERE {key} IN made")
        return int(link.execute("SELECT COUNT(*) FROM run_texts WHERE claim <> ''").fetchone()[0])


def measure() -> Iterator[Figure]:
    instant = ("--search-ms=0", "--page-ms=0", "--model-ms=0", "--model-tps=1000000")
    with (
        world([SCRIBE, "150"], *instant) as internet,
        product(internet, "queue.runs_at_once = 8", "fetch.interval_ms = 0", inference=False) as fresh,
    ):
        for number, question in enumerate(questions(MADE)):
            queue(fresh, question, "rapid-answer" if number % 5 else "deep-report")
        with fresh.serve() as server:
            while any(run["status"] in UNDER_WAY for run in listed(server.url)):
                time.sleep(0.5)
        claims = multiply(fresh.home / "researchx.db")
        with fresh.serve() as server:
            print(f"{call(f'{server.url}/api/stats')['counts']['completed']} completed runs with {claims} claims")
            for route in ROUTES:
                taken = [milliseconds(f"{server.url}/api/{route}") for _ in range(40)]
                yield under(f"GET /api/{route}, p95 of 40", percentile(taken, 0.95), 100, "ms")
