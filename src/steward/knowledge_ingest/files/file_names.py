"""Tells from two files' stems whether one may be another download of the other."""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache

# What file managers and cloud drives call a copy.
_COPY = (
    "(?:copy|kopie|kopia|kopija|kopi|kopio|kopya|kopyası|kópia|copie|copia|cópia|còpia|másolat|"
    "másolata|salinan|bản sao|копия|копія|αντίγραφο|עותק|نسخة|สำเนา|"
    "副本|的副本|拷贝|拷貝|複製|複本|のコピー|コピー|복사본|의 사본|사본)"
)
_OF = "(?:of|von|van|de|di|av|af|z|dari|của)"
_COPY_MARKS = re.compile(
    "|".join(
        (
            r" ?[(\[]\d{1,3}[)\]]$",  # customers (1), customers[2]
            rf"[ _]?\([^()]*\b{_COPY}\b[^()]*\)$",  # customers (another copy)
            rf"(?:[ _\-–—]+|(?=[^\x00-ӿ])){_COPY}(?:[ _]?\d{{1,3}})?$",  # customers - Copy 2
            rf"^{_COPY}(?: \(\d+\))?(?:[ _]{_OF}[ _]|[ \-–—]+)",  # Copy of customers
            r"\.(?:csv|tsv|jsonl?|ndjson|parquet|xlsx)$",  # customers.csv (1).csv
        )
    )
)
_VERSION_WORDS = frozenset(
    "export exported extract dump download snapshot backup bak final new old latest updated update "
    "fixed corrected revised rev version v neu alt nuevo nouveau novo".split()
)
_MONTH = re.compile(
    "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|"
    "oct(ober)?|nov(ember)?|dec(ember)?"
)
_CLOCK_WORDS = frozenset(("t", "z", "at", "am", "pm", "utc"))
_YEAR = re.compile(r"(19|20)\d\d")


class Likeness(Enum):
    COPY = auto()  # `customers` and `customers (1)`
    VERSION = auto()  # `customers` and `customers-1`, or `customers_2024-05-01`
    # `orders_2024-05` and `orders_2024-06`, or `orders` and `new_orders`: only the rows can tell.
    SERIES = auto()
    NONE = auto()  # other words, or another year


def likeness(one: str, other: str) -> Likeness:
    if without_copy_marks(one) == without_copy_marks(other):
        return Likeness.COPY
    (words, marks), (other_words, other_marks) = _parts(one), _parts(other)
    if words != other_words:
        return Likeness.NONE
    if marks == other_marks:
        return Likeness.VERSION
    if all(_YEAR.fullmatch(mark) for mark in (*marks, *other_marks)):
        return Likeness.NONE
    is_numbered = any(mark.isdigit() for mark in (*marks, *other_marks))
    if is_numbered and not (marks and other_marks):
        return Likeness.VERSION
    return Likeness.SERIES


@lru_cache(maxsize=10_000)
def without_copy_marks(stem: str) -> str:
    """In lower case, and with `_` for a dot as in a table's name: `Copy of A (2)` gives `a`."""
    stem = unicodedata.normalize("NFKC", stem).lower().strip()
    while (shorter := _COPY_MARKS.sub("", stem).strip()) and shorter != stem:
        stem = shorter
    return stem.replace(".", "_")


@lru_cache(maxsize=10_000)
def _parts(stem: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The words that say what a file holds, and the numbers and words that say which version."""
    tokens = re.findall(r"\d+|[^\W\d_]+", without_copy_marks(stem))
    has_number = any(token.isdigit() for token in tokens)
    words, marks = [], []
    for token in tokens:
        is_time = has_number and (token in _CLOCK_WORDS or token in "年月日")
        if token.isdigit() or token in _VERSION_WORDS or _MONTH.fullmatch(token) or is_time:
            marks.append(token)
        else:
            words.append(token)
    return tuple(words), tuple(marks)
