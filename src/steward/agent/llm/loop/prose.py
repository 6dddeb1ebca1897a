"""Fills the references in a model's text, and finds what keeps such a text from being shown."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import date
from decimal import Decimal, InvalidOperation
from typing import NamedTuple

from babel import Locale, UnknownLocaleError

from steward.agent.llm.loop.dates import dates_in, without_dates
from steward.agent.llm.loop.labels import as_word, missing_labels
from steward.agent.llm.loop.references import REFERENCE, Rows, UnfitText, cell_of
from steward.agent.llm.loop.results import Found
from steward.agent.tasks.answer import Language
from steward.agent.tasks.periods import DAY

LONGEST_TEXT = 1_500

_LINK = re.compile(r"://|\bwww\.", re.IGNORECASE)
# Chat makes a link of a bare host too. Most other dotted names are a table's columns.
_HOST = re.compile(
    r"[a-z0-9-]+\.(?:[a-z]{2,}/|(?!id\b)(?:[a-z]{2}|com|net|org|info|biz|app|dev|xyz|top|site"
    r"|online|shop|link|click)\b)",
    re.IGNORECASE | re.ASCII,
)
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_NOT_A_FIGURE = re.compile(r"<[A-Z_]+_\d+>|(?<![A-Za-z])[QHT][1-4](?!\d)|[A-Za-z]+_[A-Za-z0-9_]+")
# An amount in words could not be checked against the rows.
_AMOUNT = re.compile(
    r"\b(?:zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]+teen|twenty"
    r"|(?:thir|for|fif|six|seven|eigh|nine)ty|hundreds?|thousands?|[mb]illions?|dozens?"
    r"|twice|doubled?|tripled?|halved)\b|[二两三四五六七八九十百千万亿半倍]{2,}",
    re.IGNORECASE,
)


class Grounds(NamedTuple):
    """What a text may say without a reference."""

    question: str
    numbers: frozenset[Decimal] = frozenset()  # the question's, such as 5000 for "5k"
    dates: frozenset[date] = frozenset()


def check_text(text: str, grounds: Grounds, labels: Iterable[str] = (), locale: str = "en") -> None:
    """Raises `UnfitText` if the text has a link, or a figure that is not grounded.

    `labels` are cells and names whose own digits are no figures.
    """
    if len(text) > LONGEST_TEXT:
        raise UnfitText("It is too long.")
    text, question = unicodedata.normalize("NFKC", text), grounds.question.lower()
    if _LINK.search(text) or any(host.lower() not in question for host in _HOST.findall(text)):
        raise UnfitText("It has a link.")
    if re.search(r"[{}]|result_\d", text):
        raise UnfitText("It has a reference that is not written as {result_1.COLUMN[ROW]}.")
    text = without_dates(text, grounds.dates, locale)
    for label in sorted({each for each in labels if each in text}, key=len, reverse=True):
        if any(map(str.isalpha, label)):
            text = as_word(label).sub(" ", text)
    text = _NOT_A_FIGURE.sub(" ", text)
    strays = [*_stray_numbers(text, grounds)]
    strays += [word for word in _AMOUNT.findall(text) if word.lower() not in question]
    if strays:
        raise UnfitText(f"It writes out {', '.join(strays)}, which the question did not give.")


def filled_in(text: str, results: Mapping[str, Found], grounds: Grounds, locale: str) -> str:
    """Returns the text with each reference's value. Raises `UnfitText`.

    `results` are those that the answer shows.
    """
    tables = [Rows.of(table) for found in results.values() if (table := found.answer.table)]
    labels = {cell for t in tables for row in t.rows for cell in row if isinstance(cell, str)}
    # A period often ends before a day that its SQL names.
    bounds = dates_in(each.sql for found in results.values() for each in found.answer.evidence)
    dates = {*grounds.dates, *dates_in(labels), *bounds}
    dates.update(dates_in(str(found.answer.analysis) for found in results.values()))
    dates.update(day - DAY for day in bounds if day > date.min)
    names = (column for table in tables for column in table.columns)
    bare = REFERENCE.sub("*", text)
    check_text(bare, grounds._replace(dates=frozenset(dates)), [*labels, *names], locale)
    cells = {found.start(): cell_of(found, results) for found in REFERENCE.finditer(text)}
    missing = missing_labels(text, cells, tables, locale)

    def written(reference: re.Match[str]) -> str:
        value = cells[reference.start()].written(locale)
        added = ", ".join(label.written(locale) for label in missing.get(reference.start(), ()))
        return f"{value} ({added})" if added else value

    return REFERENCE.sub(written, text)


def locale_of(language: str, default: Language) -> str:
    """Returns the locale for a language code that a model gave."""
    try:
        return str(Locale.parse(language.replace("-", "_")))
    except (ValueError, UnknownLocaleError):
        return default


def _stray_numbers(text: str, grounds: Grounds) -> Iterator[str]:
    allowed = {value for each in _NUMBER.findall(grounds.question) for value in _readings(each)}
    allowed |= grounds.numbers
    amounts = allowed - {Decimal(day.year) for day in grounds.dates}
    for found in _NUMBER.finditer(text):
        beside = text[: found.start()].rstrip()[-1:] + text[found.end() :].lstrip()[:1]
        has_unit = any(each in "%元" or unicodedata.category(each) == "Sc" for each in beside)
        if (amounts if has_unit else allowed).isdisjoint(_readings(found[0])):
            yield found[0]


def _readings(written: str) -> Iterator[Decimal]:
    """Yields a number's value with a decimal point, and with a decimal comma."""
    for group, point in (",.", ".,"):
        if re.fullmatch(rf"\d+(?:\{group}\d{{3}})*(?:\{point}\d+)?", written):
            with suppress(InvalidOperation):
                yield Decimal(written.replace(group, "").replace(point, "."))
