"""The limits on files that are too large for the tests: a file at each is read, and one past it is refused by name."""

import subprocess
import time
from collections.abc import Callable, Iterator

import samples
from harness import BINARY, MOST_SECONDS, Figure, cap, product

WORD = "<w:p><w:r><w:t>Lead fell.</w:t></w:r></w:p>"


def padded(text: bytes, size: int) -> bytes:
    return (text * (size // len(text) + 1))[:size]


def cells(count: int) -> bytes:
    rows, rest = divmod(count, 10)
    return b"a,b,c,d,e,f,g,h,i,j\n" + b"1,2,3,4,5,6,7,8,9,0\n" * (rows - 1) + b"1," * rest


def nested_word(levels: int) -> bytes:
    """The document, its body and a paragraph's three elements are levels too."""
    return samples.docx("<w:sdt>" * (levels - 5) + WORD + "</w:sdt>" * (levels - 5))


# What is limited, the limit, how a refusal writes it, and a file of a given size.
LIMITS: list[tuple[str, int, str, str, Callable[[int], bytes]]] = [
    ("bytes of a source", 64 << 20, "64 MiB", "txt", lambda n: padded(b"Lead fell. " * 40 + b"\n\n", n)),
    ("lines of text", 2_000_000, "2000000", "txt", lambda n: b"Lead.\n" * n),
    ("JSON lines", 500_000, "500000", "jsonl", lambda n: b'{"text": "Lead fell."}\n' * n),
    ("RIS entries", 500_000, "500000", "ris", lambda n: b"TY  - JOUR\nTI  - Lead\nER  - \n" * n),
    ("BibTeX entries", 500_000, "500000", "bib", lambda n: b"@book{a, title = {Lead}}\n" * n),
    ("filled cells", 5_000_000, "5000000", "csv", cells),
    ("pages of a PDF", 5_000, "5000", "pdf", lambda n: samples.pdf(n, 3)),
    ("parts of a Word file", 20_000, "20000", "docx", lambda n: samples.docx(WORD, [f"a/{k}" for k in range(n - 1)])),
    ("levels of a Word file", 256, "256", "docx", nested_word),
    ("elements of a Word file", 4_000_000, "4000000", "docx", lambda n: samples.docx(WORD + "<w:p/>" * (n - 5))),
    # The parser adds the document, `html`, `head` and `body`.
    ("nodes of a page", 2_000_000, "2000000", "html", lambda n: b"<p>Lead fell." + b"<br>" * (n - 6)),
]


def extract(ending: str, content: bytes) -> tuple[str | None, float]:
    """The refusal if there is one, and the seconds taken."""
    with product(None, inference=False) as fresh:
        path = fresh.home / f"a.{ending}"
        path.write_bytes(content)
        start = time.perf_counter()
        done = subprocess.run(
            [BINARY, "extract", path],
            env=fresh.env,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            timeout=MOST_SECONDS,
            preexec_fn=cap,
            check=False,
        )
        return done.stderr if done.returncode else None, time.perf_counter() - start


def measure() -> Iterator[Figure]:
    for name, limit, written, ending, make in LIMITS:
        (at, reading), (past, refusing) = extract(ending, make(limit)), extract(ending, make(limit + 1))
        is_named = past is not None and written in past.replace(",", "")
        measured = f"{at or 'read'} in {reading:.1f} s; one more {'refused' if is_named else past or 'read'}"
        yield Figure(f"{limit:,} {name}", f"{measured} in {refusing:.1f} s", "its limit", at is None and is_named)
