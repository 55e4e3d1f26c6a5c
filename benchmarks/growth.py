"""How cost grows when a page, a PDF, a library or a report is ten times its usual size."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

import samples
from harness import BINARY, SCRIBE, Cost, Figure, Product, cost, product, serving, succeed

MOST_GROWTH = 15
QUESTION = "How many units were held at site 77?"


def run(fresh: Product, *arguments: str | Path) -> Cost:
    return cost([BINARY, *arguments, "--json"], fresh.env, is_capped=True)


def ask(fresh: Product, name: str, content: bytes) -> Cost:
    return run(fresh, "ask", QUESTION, "--yes", "--docs", fresh.write(name, content))


def each(fresh: Product, documents: int) -> Cost:
    """A model that answers at once is called twice for each document."""
    for n, text in enumerate(samples.sentences(documents)):
        fresh.write(f"docs/{n}.txt", text.encode())
    budgets = ["--dial", f"budget.pages={documents}", "--dial", "budget.tokens=100000000"]
    with serving([SCRIBE, "60"]) as model:
        succeed(fresh, "config", "set", "model.base_url", model.url, "model.name", "scribe")
        return run(fresh, "ask", QUESTION, "--yes", "--docs", fresh.home / "docs", "--each", *budgets)


def library(fresh: Product, documents: int) -> Cost:
    prose = samples.paragraphs(5 * documents)
    for n in range(documents):
        fresh.write(f"docs/{n}.md", "\n\n".join([f"# Survey {n}", *prose[5 * n : 5 * n + 5]]).encode())
    return run(fresh, "library", "add", fresh.home / "docs", "--collection", "surveys")


def audit(fresh: Product, claims: int) -> Cost:
    prose = samples.sentences(claims)
    for start in range(0, claims, 10):
        fresh.write(f"audit/{start // 10}.md", " ".join(prose[start : start + 10]).encode())
    report = "\n\n".join(f"{text[:-1]} [(source)]({n // 10}.md)." for n, text in enumerate(prose))
    return run(fresh, "audit", fresh.write("audit/report.md", report.encode()))


def export(fresh: Product, claims: int) -> Cost:
    audited = json.loads(audit(fresh, claims).output)
    return run(fresh, "export", audited["id"], "--format", "pdf", "--output", fresh.home / "report.pdf")


JOBS: list[tuple[str, int, Callable[[Product, int], Cost]]] = [
    ("asking a page of {} paragraphs", 1_000, lambda fresh, size: ask(fresh, "a.html", samples.page(size))),
    ("asking a PDF of {} pages", 50, lambda fresh, size: ask(fresh, "a.pdf", samples.pdf(size, 35))),
    ("asking each of {} documents through a model", 200, each),
    ("importing a library of {} files", 1_000, library),
    ("auditing a report of {} claims", 100, audit),
    ("exporting a report of {} claims as PDF", 100, export),
]


def measure() -> Iterator[Figure]:
    for name, usual, job in JOBS:
        costs = []
        for size in (1, usual, 10 * usual):
            with product(None, "library.embedder.enabled = false", inference=False) as fresh:
                costs.append(job(fresh, size))
        least, small, large = costs
        # Starting up costs the same at any size, and would hide how the rest grows.
        growth = (large.cpu - least.cpu) / max(small.cpu - least.cpu, 0.01)
        measured = f"{small.cpu:.2f} and {large.cpu:.2f} CPU s, {small.megabytes:.0f} and {large.megabytes:.0f} MB"
        measured += f", {growth:.1f} times"
        holds = max(growth, large.megabytes / small.megabytes) < MOST_GROWTH
        yield Figure(name.format(f"{usual:,} and {10 * usual:,}"), measured, f"under {MOST_GROWTH} times", holds)
