"""The limits on files that are too large for the tests: a file at each is read, and one past it is refused by name."""

from collections.abc import Callable, Iterator
from functools import partial

import samples
from harness import Figure, Product, Refusal, edge, product, succeed

WORD = "<w:p><w:r><w:t>Lead fell.</w:t></w:r></w:p>"
# Entries of an ordinary shape, of which 500,000 fit in a source.
RIS = b"TY  - JOUR\nAU  - Lee, A.\nTI  - Lead in water\nJO  - Pipes\nPY  - 2020\nVL  - 7\nSP  - 12\nER  - \n\n"
BIBTEX = b"@article{a,\n  author = {Lee, A.},\n  title = {Lead in water},\n  journal = {Pipes},\n  year = 2020\n}\n\n"


def padded(text: bytes, size: int) -> bytes:
    return (text * (size // len(text) + 1))[:size]


def cells(count: int) -> bytes:
    rows, rest = divmod(count, 10)
    return b"a,b,c,d,e,f,g,h,i,j\n" + b"1,2,3,4,5,6,7,8,9,0\n" * (rows - 1) + b"1," * rest


def named_cells(size: int) -> bytes:
    """With the names of its columns, a row is 256 bytes of text. The last value has what is left."""
    rows, rest = divmod(size, 256)
    return b"a" * 127 + b"," + b"b" * 127 + b"\n1,2" * rows + b"2" * rest


def inflating_word(size: int) -> bytes:
    return samples.docx(WORD + " " * (size - len(samples.word_document(WORD))))


def book(paragraphs: int) -> bytes:
    """Each chapter is within the limits of a page."""
    return samples.epub(["<p>Lead." * min(500_000, left) for left in range(paragraphs, 0, -500_000)])


def nested_word(levels: int) -> bytes:
    """The document, its body and a paragraph's three elements are levels too."""
    return samples.docx("<w:sdt>" * (levels - 5) + WORD + "</w:sdt>" * (levels - 5))


# What is limited, the limit, how a refusal writes it, and a file of a given size.
LIMITS: list[tuple[str, int, str, str, Callable[[int], bytes]]] = [
    ("bytes of a source", 64 << 20, "64 MiB", "txt", lambda n: padded(b"Lead fell. " * 40 + b"\n\n", n)),
    ("lines of text", 2_000_000, "2000000", "txt", lambda n: b"Lead.\n" * n),
    ("JSON lines", 500_000, "500000", "jsonl", lambda n: b'{"text": "Lead fell."}\n' * n),
    ("RIS entries", 500_000, "500000", "ris", lambda n: RIS * n),
    ("BibTeX entries", 500_000, "500000", "bib", lambda n: BIBTEX * n),
    ("lines of RIS", 10_000_000, "10000000", "ris", lambda n: b"TY  - JOUR\nAB  - " + b"a\n" * (n - 2) + b"ER  - \n"),
    ("filled cells", 5_000_000, "5000000", "csv", cells),
    ("bytes of a table's text", 256 << 20, "256 MiB", "csv", named_cells),
    ("pages of a PDF", 5_000, "5000", "pdf", lambda n: samples.pdf(n, 3)),
    ("parts of a Word file", 20_000, "20000", "docx", lambda n: samples.docx(WORD, [f"a/{k}" for k in range(n - 1)])),
    ("levels of a Word file", 256, "256", "docx", nested_word),
    ("elements of a Word file", 4_000_000, "4000000", "docx", lambda n: samples.docx(WORD + "<w:p/>" * (n - 5))),
    ("inflated bytes of a Word file", 256 << 20, "256 MiB", "docx", inflating_word),
    ("paragraphs of a book", 2_000_000, "2000000", "epub", book),
    # The parser adds the document, `html`, `head` and `body`.
    ("nodes of a page", 2_000_000, "2000000", "html", lambda n: b"<p>Lead fell." + b"<br>" * (n - 6)),
]


def extract(ending: str, make: Callable[[int], bytes], fresh: Product, size: int) -> None:
    succeed(fresh, "extract", fresh.write(f"a.{ending}", make(size)))


def slow_page() -> Figure:
    """Time has no exact edge. The parser compares each attribute of a tag with all those before it."""
    page, said = "<p " + " ".join(f"a{n}" for n in range(2_000_000)) + ">Lead fell.", "done"
    with product(None, inference=False) as fresh:
        try:
            succeed(fresh, "extract", fresh.write("a.html", page.encode()))
        except Refusal as refusal:
            said = "refused" if "limit of 10 s" in str(refusal) else str(refusal)
    return Figure("10 s to parse a page", f"a slower one {said}", "its limit", said == "refused")


def measure() -> Iterator[Figure]:
    for name, limit, written, ending, make in LIMITS:
        yield edge(name, limit, written, partial(extract, ending, make))
    yield slow_page()
