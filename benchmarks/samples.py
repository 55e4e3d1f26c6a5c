"""Sound files of any size, made of the same seeded prose."""

import io
import random
import zipfile
from collections.abc import Mapping, Sequence

WORDS = [
    "water",
    "filter",
    "lead",
    "pipe",
    "trial",
    "home",
    "sample",
    "river",
    "clay",
    "pump",
    "valve",
    "meter",
    "school",
    "garden",
    "winter",
    "survey",
]
WORD_XML = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def sentences(count: int) -> list[str]:
    """Each has a number of its own, so none repeats."""
    draw = random.Random(count)
    pattern = "The {} of the {} at site {n} held {} units of {} in the {}."
    return [
        pattern.format(*draw.sample(WORDS, 2), draw.randrange(900), *draw.sample(WORDS, 2), n=n) for n in range(count)
    ]


def paragraphs(count: int) -> list[str]:
    prose = sentences(5 * count)
    return [" ".join(prose[start : start + 5]) for start in range(0, len(prose), 5)]


def page(count: int) -> bytes:
    body = "".join(f"<h2>Part {n}</h2>" * (n % 10 == 0) + f"<p>{text}</p>" for n, text in enumerate(paragraphs(count)))
    return f"<!doctype html><title>Survey</title><article>{body}</article>".encode()


def pdf(typed: int, lines: int, scans: int = 0) -> bytes:
    """Pages of text, and then pages that hold only a picture."""
    prose, pages = sentences(typed * lines), typed + scans
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(pages))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {pages} /MediaBox [0 0 612 792] /Resources << /Font << /F 3 0 R >> >> >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    for n in range(pages):
        text = "BT /F 10 Tf 14 TL 60 600 Td " + "".join(f"({s})' " for s in prose[n * lines :][:lines]) + "ET"
        drawing = text if n < typed else "2 0 0 2 72 400 cm BI /W 2 /H 2 /CS /G /BPC 8 /F /AHx ID 00000000> EI"
        objects.append(f"<< /Type /Page /Parent 2 0 R /Contents {5 + 2 * n} 0 R >>")
        objects.append(f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream")
    file, table = io.StringIO(), []
    file.write("%PDF-1.4\n")
    for number, body in enumerate(objects, 1):
        table.append(f"{file.tell():010} 00000 n \n")
        file.write(f"{number} 0 obj\n{body}\nendobj\n")
    size, start = len(objects) + 1, file.tell()
    file.write(f"xref\n0 {size}\n0000000000 65535 f \n{''.join(table)}")
    file.write(f"trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{start}\n%%EOF\n")
    return file.getvalue().encode()


def docx(body: str, others: Sequence[str] = ()) -> bytes:
    """It has one part, and an empty one for each of `others`."""
    return archive({"word/document.xml": word_document(body)} | dict.fromkeys(others, ""))


def word_document(body: str) -> str:
    return f'<w:document xmlns:w="{WORD_XML}"><w:body>{body}</w:body></w:document>'


def epub(chapters: Sequence[str]) -> bytes:
    parts = {f"{number}.xhtml": text for number, text in enumerate(chapters)}
    items = "".join(f'<item id="{name}" href="{name}"/>' for name in parts)
    spine = "".join(f'<itemref idref="{name}"/>' for name in parts)
    container = '<container><rootfiles><rootfile full-path="book.opf"/></rootfiles></container>'
    contents = f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>"
    return archive({"META-INF/container.xml": container, "book.opf": contents} | parts)


def archive(parts: Mapping[str, str]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for name, text in parts.items():
            packed.writestr(name, text)
    return file.getvalue()
