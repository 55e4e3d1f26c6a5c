"""How often a fact-check with no chat model rules wrongly, on model-labelled statements about three manuals."""

import csv
import json
from collections import Counter, defaultdict
from collections.abc import Iterator

from harness import HERE, PAGES, Figure, product, succeed

MANUALS = {"sqlite": PAGES[0], "postgresql": PAGES[1], "python": PAGES[2] / "library"}
RULINGS = ("supported", "refuted", "mixed", "unverifiable")
MOST_WRONG = 0.1


def measure() -> Iterator[Figure]:
    tallies: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    with product(None) as fresh, (HERE / "statements.csv").open() as statements:
        for row in csv.DictReader(statements):
            options = ["--method", "fact-check", "--yes", "--json"]
            run = json.loads(succeed(fresh, "ask", row["statement"], "--docs", MANUALS[row["manual"]], *options))
            rulings = (finding["ruling"] for finding in run["findings"] if finding.get("ruling"))
            tallies[row["set"], row["truth"]][next(rulings, "unverifiable")] += 1
    for (name, truth), tally in sorted(tallies.items()):
        wrong = tally["refuted" if truth == "true" else "supported"]
        measured = ", ".join(f"{tally[ruling]} {ruling}" for ruling in RULINGS)
        holds = wrong < MOST_WRONG * tally.total()
        yield Figure(f"{tally.total()} {truth} statements, {name}", measured, f"under {MOST_WRONG:.0%} wrong", holds)
