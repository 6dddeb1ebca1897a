"""What every reader gives, and how its text is cleaned and cut."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from steward.catalog.documents import Passage, sentences
from steward.catalog.words import WORD
from steward.core.errors import ConfigError

LONGEST_PASSAGE = 900
LONGEST_HEADING = 120
MAX_CHARACTERS = 5_000_000  # of one document's text
_TYPESET = re.compile("[\ufb00-\ufb06\u2e80-\u2fdf]")  # ligatures, and radicals in place of Han


class Content(NamedTuple):
    title: str
    paragraphs: Iterable[Passage]  # neighbours in one place are joined later


class Offered(NamedTuple):
    """A document that has been found, and is read only if its digest is new."""

    origin: str
    digest: Callable[[], str]
    read: Callable[[], Content]
    is_private: bool = False  # the access list of the source that it came in does not apply


def clean(text: str) -> str:
    """On one line, and without invisible characters."""
    text = " ".join(text.split())
    if not text.isprintable():
        text = "".join(c for c in text if unicodedata.category(c)[0] != "C")
    return _TYPESET.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)


def passages_of(paragraphs: Iterable[Passage], scrub: Callable[[str], str]) -> list[Passage]:
    """Personal data goes before the text is cut, or half an address could stay."""
    found, size = [], 0
    for place, group in groupby(paragraphs, lambda paragraph: paragraph._replace(text="")):
        texts = [clean(line) for paragraph in group for line in paragraph.text.splitlines()]
        if (size := size + sum(map(len, texts))) > MAX_CHARACTERS:
            raise ConfigError(f"it has over {MAX_CHARACTERS:,} characters of text. Split it.")
        pieces = (piece for text in texts if WORD.search(text) for piece in _cut(scrub(text)))
        heading = scrub(clean(place.heading))[:LONGEST_HEADING]
        found += [place._replace(text=text, heading=heading) for text in _packed(pieces, "\n")]
    return found


def _cut(text: str) -> Iterable[str]:
    if len(text) <= LONGEST_PASSAGE:
        return [text]
    parts = (
        sentence[start : start + LONGEST_PASSAGE]
        for sentence in sentences(text)
        for start in range(0, len(sentence), LONGEST_PASSAGE)
    )
    return _packed(parts, " ")


def _packed(pieces: Iterable[str], separator: str) -> Iterator[str]:
    held = ""
    for piece in pieces:
        if held and len(held) + len(piece) >= LONGEST_PASSAGE:
            yield held
            held = ""
        held = f"{held}{separator}{piece}" if held else piece
    if held:
        yield held
