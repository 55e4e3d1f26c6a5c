"""The limits on files that are too large for the tests: a file at each is read, and one past it is refused by name."""

from collections.abc import Callable, Iterator
from functools import partial

import samples
from harness import Figure, Product, edge, succeed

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


def extract(ending: str, make: Callable[[int], bytes], fresh: Product, size: int) -> None:
    succeed(fresh, "extract", fresh.write(f"a.{ending}", make(size)))


def measure() -> Iterator[Figure]:
    for name, limit, written, ending, make in LIMITS:
        yield edge(name, limit, written, partial(extract, ending, make))
