"""PDF, page by page. A line in larger type than the rest is a heading."""

import logging
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from io import BytesIO
from itertools import groupby
from operator import itemgetter
from typing import Any

from steward.catalog.documents import Passage
from steward.core.errors import ConfigError
from steward.knowledge_ingest.documents.lines import unwrapped
from steward.knowledge_ingest.documents.passages import LONGEST_HEADING, Content

MAX_PAGES = 2_000
LARGER = 1.12
RUNNING = 3  # pages, or both of two


def read_pdf(data: bytes) -> Content:
    from pypdf import PdfReader
    from pypdf.errors import FileNotDecryptedError

    logging.getLogger("pypdf").setLevel(logging.ERROR)  # it logs each flaw that it reads past
    try:
        reader = PdfReader(BytesIO(data))
        count = len(reader.pages)
        pages = [_page(page) for page in reader.pages] if count <= MAX_PAGES else []
        title = str(reader.metadata.title or "") if reader.metadata else ""
    except FileNotDecryptedError:
        raise ConfigError("it has a password. Save a copy without one.") from None
    except Exception as error:  # a damaged file fails in pypdf with errors of every kind
        raise ConfigError(f"it is not a readable PDF ({error}). Export it again.") from None
    if count > MAX_PAGES:
        raise ConfigError(f"it has {count:,} pages, and the limit is {MAX_PAGES:,}. Split it.")
    if not any(lines for lines, _ in pages):
        raise ConfigError("it has no text. If it is a scan, run OCR on it first.")
    # Some programs write the name of the file that was printed.
    is_file_name = title.rpartition(".")[2].lower() in ("doc", "docx", "html", "pdf", "pptx", "tex")
    return Content("" if is_file_name else title, _paragraphs(pages))


def _page(page: Any) -> tuple[list[str], dict[float, list[str]]]:
    """Its lines, and its text without spaces by the size of the type."""
    by_size: dict[float, list[str]] = defaultdict(list)

    def note(text: str, page: list[float], line: list[float], _: Any, size: float) -> None:
        scale = math.hypot(*page[2:4]) * math.hypot(*line[2:4])
        by_size[round((size or 0) * scale, 1)] += text.split()

    text = page.extract_text(visitor_text=note)
    return [line.strip() for line in text.splitlines() if line.strip()], by_size


def _paragraphs(pages: list[tuple[list[str], dict[float, list[str]]]]) -> Iterator[Passage]:
    used: Counter[float] = Counter()
    for _, by_size in pages:
        used.update({size: sum(map(len, words)) for size, words in by_size.items()})
    body, heading = max(used, key=used.__getitem__, default=0), ""
    edges = Counter(
        form
        for number, (lines, _) in enumerate(pages, 1)
        for form in {form for line in lines[:1] + lines[-2:] for form in _forms(line, number)}
    )
    running = max(2, min(RUNNING, len(pages)))
    for number, (lines, by_size) in enumerate(pages, 1):
        for edge in (0, -1, -1):  # a running header or footer; a browser prints both last
            if len(lines) > 1 and any(edges[f] >= running for f in _forms(lines[edge], number)):
                del lines[edge]
        large = "|".join("".join(w) for size, w in by_size.items() if size >= body * LARGER)
        marked = [(line, "".join(line.split()) in large) for line in lines]
        runs = [(big, [line for line, _ in run]) for big, run in groupby(marked, itemgetter(1))]
        for position, (is_large, run) in enumerate(runs, 1):
            # Large type with nothing under it, as on a slide, is the text itself.
            is_title = is_large and position < len(runs) and not run[-1].endswith((".", "。"))
            if is_title and len(" ".join(run)) <= LONGEST_HEADING:
                *_, heading = unwrapped(run)
            else:
                yield from (Passage(text, heading, number) for text in unwrapped(run))


def _forms(line: str, page: int) -> Iterator[tuple[object, ...]]:
    """What stays the same from page to page, even if one of its numbers is the page's."""
    yield (line,)
    for found in re.finditer(r"\b[0-9]{1,4}\b", line[:LONGEST_HEADING]):
        yield line[: found.start()], int(found[0]) - page, line[found.end() :]
