"""The limits on commands and workspaces that are too large for the tests: each is reached, then passed by one."""

import contextlib
import json
import os
import sqlite3
import threading
import zipfile
from collections.abc import Callable, Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import samples
from harness import BINARY, Figure, Product, Refusal, call, cost, edge, product, succeed

QUESTION = "How many units were held at site 77?"


def ask(fresh: Product, *arguments: str | Path) -> Any:
    return json.loads(succeed(fresh, "ask", QUESTION, "--yes", "--json", *arguments))


def folder(fresh: Product, files: int) -> Path:
    for n, text in enumerate(samples.sentences(files)):
        fresh.write(f"docs/{n}.txt", text.encode())
    return fresh.home / "docs"


def records(fresh: Product, count: int) -> Path:
    lines = (json.dumps({"id": str(n), "title": text, "text": text}) for n, text in enumerate(samples.sentences(count)))
    return fresh.write("records.jsonl", "\n".join(lines).encode())


def documents(fresh: Product, count: int) -> None:
    ask(fresh, "--docs", folder(fresh, count))


def bulk(fresh: Product, size: int) -> None:
    """Sparse files make up the size. Each is read, and found to hold no text."""
    docs, most = folder(fresh, 1), 64 << 20
    for start in range((docs / "0.txt").stat().st_size, size, most):
        os.truncate(fresh.write(f"docs/{start}.txt", b""), min(most, size - start))
    ask(fresh, "--docs", docs)


def imported(fresh: Product, count: int) -> None:
    """Reading so many takes minutes, so all but one are in a folder that was taken out: it is listed, and not read."""
    docs, old = folder(fresh, 1), fresh.write("docs/old/1.txt", b"It is old.").parent
    succeed(fresh, "library", "add", docs, "--collection", "sites")
    succeed(fresh, "library", "remove", "sites", old)
    for n in range(2, count):
        (old / f"{n}.txt").touch()
    succeed(fresh, "library", "sync", "sites")


def each(fresh: Product, count: int) -> None:
    report = ask(fresh, "--docs", folder(fresh, count), "--each", "--dial", "budget.pages=5000")["report"]
    if f"Asked {count} of {count} " not in report:
        raise Refusal(report[report.index("## Notes") :])


def review(fresh: Product, count: int) -> None:
    ask(fresh, "--method", "systematic-review", "--dial", "sources=library", "--records", records(fresh, count))


def screen(fresh: Product, count: int) -> None:
    succeed(fresh, "screen", records(fresh, count), "--question", QUESTION)


def screened_file(fresh: Product, size: int) -> None:
    path = records(fresh, 1)
    path.write_bytes(path.read_bytes().ljust(size))
    succeed(fresh, "screen", path, "--question", QUESTION)


def check(fresh: Product, size: int) -> None:
    pair = json.dumps({"id": 1, "claim": "Lead fell.", "source": "Lead fell."}).encode()
    succeed(fresh, "check", fresh.write("pairs.jsonl", pair.ljust(size)), "--verification", "anchor")


def bundle(fresh: Product, size: int) -> None:
    """A real bundle is padded with a file. Whoever says that it was added has unpacked the whole."""
    path = fresh.home / "run.zip"
    succeed(fresh, "export", ask(fresh, "--docs", folder(fresh, 100))["id"], "--format", "bundle", "--output", path)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(size - sum(part.file_size for part in archive.infolist())))
    try:
        succeed(fresh, "verify", path)
    except Refusal as refusal:
        if "padding was added" not in str(refusal):
            raise


def dimensions(fresh: Product, count: int) -> None:
    class Embedder(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
            self.send_response(200)
            self.end_headers()
            vectors = [{"index": n, "embedding": [0.5] * count} for n in range(len(texts))]
            self.wfile.write(json.dumps({"data": vectors}).encode())

        def log_message(self, format: str, *args: object) -> None:
            """Logs nothing."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Embedder) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        succeed(fresh, "config", "set", "library.embedder.base_url", url, "library.embedder.name", "wide")
        added = json.loads(succeed(fresh, "library", "add", folder(fresh, 3), "--collection", "wide", "--json"))
        server.shutdown()
    if added["warnings"]:
        raise Refusal(" ".join(added["warnings"]))


def notes(fresh: Product, count: int) -> None:
    with fresh.serve() as server:
        for n in range(count):
            call(f"{server.url}/api/notes", {"title": f"Note {n}"})


def parts(fresh: Product, count: int) -> None:
    with fresh.serve() as server:
        for n in range(count):
            call(f"{server.url}/api/plan", {"part": {"kind": "milestone", "title": f"Visit site {n}"}})


def multiply(fresh: Product, kind: str, count: int) -> None:
    """Copies the one record of a kind until there are `count`."""
    copy = """INSERT INTO records (id, key, workspace_id, kind, parent_id, created_by, created_at, updated_at, revision, body)
        SELECT ?1, ?1, workspace_id, kind, parent_id, created_by, created_at, updated_at, revision, body
        FROM records WHERE id = ?2"""
    with contextlib.closing(sqlite3.connect(fresh.home / "researchx.db")) as link, link:
        [(original,)] = link.execute("SELECT id FROM records WHERE kind = ?", [kind])
        link.executemany(copy, ((f"{n:012}", original) for n in range(1, count)))


def kept(kind: str, action: str, field: str) -> Callable[[Product, int], None]:
    """The first and the last are made by `action`, and those between are copies."""

    def work(fresh: Product, count: int) -> None:
        succeed(fresh, "call", action, json.dumps({field: "Alder Well is deep"}))
        multiply(fresh, kind, count - 1)
        succeed(fresh, "call", action, json.dumps({field: "Birch Spring is dry"}))

    return work


def hits(fresh: Product, count: int) -> None:
    watch = json.loads(succeed(fresh, "watches", "add", "clay filter", "--for", "library", "--json"))["id"]

    def find(place: str) -> None:
        news = fresh.write(f"{place}.txt", f"The clay filter at the {place} cracked in the frost.".encode())
        succeed(fresh, "library", "add", news, "--collection", "sites")
        if not json.loads(succeed(fresh, "watches", "check", watch, "--json"))["hits"]:
            raise Refusal("no hit")

    find("school")
    multiply(fresh, "hit", count - 1)
    find("garden")


def turns(fresh: Product, count: int) -> None:
    succeed(fresh, "library", "add", folder(fresh, 100), "--collection", "sites")
    with fresh.serve() as server:
        chat = call(f"{server.url}/api/chats", {})["id"]
        for _ in range(count):
            call(f"{server.url}/api/chats/{chat}/messages", {"text": QUESTION})


def items(fresh: Product, count: int) -> None:
    succeed(fresh, "library", "add", records(fresh, count), "--collection", "sites")
    added = [{"target": {"kind": "document", "collection": "sites", "document": str(n)}} for n in range(count)]
    with fresh.serve() as server:
        call(f"{server.url}/api/items", {"add": added}, "PATCH")


def attachments(fresh: Product, count: int) -> None:
    docs = folder(fresh, 100)
    runs = [ask(fresh, "--docs", docs)["id"] for _ in range(count)]
    with fresh.serve() as server:
        task = call(f"{server.url}/api/tasks", {"title": "Visit the sites"})["id"]
        for run in runs:
            call(f"{server.url}/api/tasks/{task}/evidence", {"evidence": {"run": run}})


# What is limited, the limit, how a refusal writes it, and the work at a given size.
LIMITS: list[tuple[str, int, str, Callable[[Product, int], None]]] = [
    ("files of --docs", 20_000, "20000", documents),
    ("bytes of --docs", 2 << 30, "2 GiB", bulk),
    ("files of an import", 500_000, "500000", imported),
    ("documents of --each", 2_000, "2000 documents were asked. That is the limit", each),
    ("records of a review", 10_000, "10000", review),
    ("records to screen", 200_000, "200000", screen),
    ("bytes of a file to screen", 64 << 20, "64 MiB", screened_file),
    ("bytes of pairs to check", 64 << 20, "64 MiB", check),
    ("bytes of a bundle", 1 << 30, "1 GiB", bundle),
    ("dimensions of a vector", 8_192, "8192", dimensions),
    ("notes", 5_000, "5000", notes),
    ("parts of a plan", 1_000, "1000", parts),
    ("chats", 5_000, "5000", kept("chat", "chats.create", "title")),
    ("entities", 5_000, "5000", kept("entity", "entities.create", "name")),
    ("claims", 20_000, "20000", kept("claim", "claims.create", "text")),
    ("hits of a watch", 5_000, "5000", hits),
    ("turns of a chat", 500, "500", turns),
    ("items", 500, "500", items),
    ("attachments of a task", 50, "50", attachments),
]


def stuck_ocr() -> Figure:
    """Holds if a page on which tesseract hangs is given its minute, and the file's other page is still read."""
    with product(None, inference=False) as fresh:
        script = b'#!/bin/sh\n[ "$1" = --list-langs ] && printf "Languages:\\neng\\n" || exec /bin/sleep 120\n'
        tesseract = fresh.write("programs/tesseract", script)
        tesseract.chmod(0o755)
        scan = fresh.write("scan.pdf", samples.pdf(1, 5, scans=1))
        done = cost([BINARY, "extract", scan, "--json"], fresh.env | {"PATH": str(tesseract.parent)})
    said = " ".join(json.loads(done.output)["warnings"])
    holds = "ran out of time" in said and done.wall >= 60
    return Figure("60 s of OCR for a page", f"{said} after {done.wall:.1f} s", "its limit", holds)


def measure() -> Iterator[Figure]:
    for limit in LIMITS:
        yield edge(*limit)
    yield stuck_ocr()
