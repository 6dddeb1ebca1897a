"""Fills the references in a model's text, and finds what keeps such a text from being shown."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal, InvalidOperation
from typing import Any, NamedTuple, cast

from babel import Locale, UnknownLocaleError
from babel.dates import format_skeleton

from steward.agent.llm.loop.results import Found
from steward.agent.tasks.answer import Evidence, Language
from steward.agent.tasks.periods import DAY
from steward.agent.wording.cells import format_cell

LONGEST_TEXT = 1_500
LONGEST_CELL = 80

_REFERENCE = re.compile(r"\{(result_\d+)((?:\.[^.\[\]{}:]+|\[-?\d{1,6}\])+)(:%)?\}")
_STEP = re.compile(r"\.([^.\[\]]+)|\[(-?\d+)\]")
_LINK = re.compile(r"://|\bwww\.", re.IGNORECASE)
# The stop in "18. August" ends no sentence.
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b\d\.)(?<!\b\d\d\.)\s+(?=[A-Z{])|[。！？\n]")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_NOT_A_FIGURE = re.compile(r"<[A-Z_]+_\d+>|(?<![A-Za-z])[QHT][1-4](?!\d)|[A-Za-z]+_[A-Za-z0-9_]+")
# An amount in words could not be checked against the rows.
_AMOUNT = re.compile(
    r"\b(?:zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]+teen|twenty"
    r"|(?:thir|for|fif|six|seven|eigh|nine)ty|hundreds?|thousands?|[mb]illions?|dozens?"
    r"|twice|doubled?|tripled?|halved)\b|[二两三四五六七八九十百千万亿半倍]{2,}",
    re.IGNORECASE,
)
_SKELETONS = {"month": "yMMMM", "quarter": "yQQQ", "year": "y"}
_IS_CODE = re.compile(r"(?:id|year|code|zip|number|no)$", re.IGNORECASE)


class UnfitText(Exception):
    """The text cannot be shown. The message tells the model why."""


class Grounds(NamedTuple):
    """What a text may say without a reference."""

    question: str
    numbers: frozenset[Decimal] = frozenset()  # the question's, such as 5000 for "5k"
    dates: frozenset[date] = frozenset()


def dates_in(texts: Iterable[str]) -> frozenset[date]:
    found = set()
    for written in {each for text in texts for each in _DATE.findall(text)}:
        with suppress(ValueError):
            found.add(date.fromisoformat(written))
    return frozenset(found)


def check_text(text: str, grounds: Grounds, labels: Iterable[str] = ()) -> None:
    """Raises `UnfitText` if the text has a link, or a figure that is not grounded.

    `labels` are cells and names whose own digits are no figures.
    """
    if len(text) > LONGEST_TEXT:
        raise UnfitText("It is too long.")
    text = unicodedata.normalize("NFKC", text)
    if _LINK.search(text):
        raise UnfitText("It has a link.")
    if re.search(r"[{}]|result_\d", text):
        raise UnfitText("It has a reference that is not written as {result_1.COLUMN[ROW]}.")
    for label in sorted({each for each in labels if each in text}, key=len, reverse=True):
        if any(map(str.isalpha, label)):
            text = _as_word(label).sub(" ", text)
    text = _NOT_A_FIGURE.sub(" ", text)
    strays = [each for part in _SENTENCE_END.split(text) for each in _stray_numbers(part, grounds)]
    strays += [w for w in _AMOUNT.findall(text) if w.lower() not in grounds.question.lower()]
    if strays:
        raise UnfitText(f"It writes out {', '.join(strays)}, which the question did not give.")


def referred_to(text: str) -> list[str]:
    """Returns the names of the results that a text refers to."""
    return list(dict.fromkeys(found[1] for found in _REFERENCE.finditer(text)))


def filled_in(text: str, results: Mapping[str, Found], grounds: Grounds, locale: str) -> str:
    """Returns the text with each reference's value. Raises `UnfitText`.

    `results` are those that the answer shows.
    """
    tables = [table for found in results.values() if (table := found.answer.table)]
    labels = {cell for t in tables for row in t.rows for cell in row if isinstance(cell, str)}
    # A period often ends before a day that its SQL names.
    bounds = dates_in(each.sql for found in results.values() for each in found.answer.evidence)
    dates = {*grounds.dates, *dates_in(labels), *bounds}
    dates.update(dates_in(str(found.answer.analysis) for found in results.values()))
    dates.update(day - DAY for day in bounds if day > date.min)
    names = (column for table in tables for column in table.columns)
    bare = _REFERENCE.sub(" ", text)
    check_text(bare, grounds._replace(dates=frozenset(dates)), [*labels, *names])
    for sentence in _SENTENCE_END.split(text):
        _check_labels(sentence, results)
    return _REFERENCE.sub(lambda found: _value(found, results).written(locale), text)


def locale_of(language: str, default: Language) -> str:
    """Returns the locale for a language code that a model gave."""
    try:
        return str(Locale.parse(language.replace("-", "_")))
    except (ValueError, UnknownLocaleError):
        return default


class _Value(NamedTuple):
    cell: Any
    form: str
    row: Sequence[Any] | None = None  # of the table, if it is a cell of one

    def written(self, locale: str) -> str:
        is_own = locale.startswith(("en", "zh"))
        if self.form in _SKELETONS and not is_own and dates_in([str(self.cell)]):
            day = date.fromisoformat(self.cell[:10])
            return format_skeleton(_SKELETONS[self.form], day, locale=locale)
        if type(self.cell) in (int, float):  # Babel writes numbers for any locale
            return format_cell(self.cell, self.form, cast(Language, locale))
        text = format_cell(self.cell, self.form, "zh" if locale.startswith("zh") else "en")
        return text if len(text) <= LONGEST_CELL else text[:LONGEST_CELL] + "…"


def _value(reference: re.Match[str], results: Mapping[str, Found]) -> _Value:
    path: list[str | int] = [name or int(place) for name, place in _STEP.findall(reference[2])]
    try:
        answer = results[reference[1]].answer
        value = _cell(answer.table, path) if answer.table else None
        value = value or _figure(answer.analysis, path)
    except (LookupError, TypeError):
        raise UnfitText(f"{reference[0]} is not in the results.") from None
    if value.cell is None:
        raise UnfitText(f"{reference[0]} has no value.")
    return value._replace(form="percent") if reference[3] else value


def _cell(table: Evidence, path: list[str | int]) -> _Value | None:
    """Returns None if the path does not start with a column."""
    name, *rest = path
    places = {str(place + 1): place for place in range(len(table.columns))}
    places |= {column.lower(): place for place, column in enumerate(table.columns)}
    column = places.get(name.lower()) if isinstance(name, str) else None
    if column is None:
        is_count = path == ["rows"] and not table.truncated
        return _Value(len(table.rows), "number") if is_count else None
    match rest:
        case [] if len(table.rows) == 1:
            row = table.rows[0]
        case [int(place)] if place > 0 or not table.truncated:
            row = _item(table.rows, place)
        case _:
            return None
    if table.formats:
        return _Value(row[column], table.formats[column], row)
    is_code = isinstance(row[column], int) and (
        abs(row[column]) < 10_000 or _IS_CODE.search(table.columns[column])
    )
    return _Value(row[column], "plain" if is_code else "number", row)


def _figure(figures: Any, path: list[str | int]) -> _Value:
    for step in path:
        if isinstance(figures, str):
            raise LookupError
        figures = _item(figures, step) if isinstance(step, int) else figures[step]
    if isinstance(figures, dict | list | tuple):
        raise LookupError
    return _Value(figures, "number")


def _item(items: Sequence[Any], place: int) -> Any:
    if place == 0:
        raise LookupError
    return items[place - 1 if place > 0 else place]


def _check_labels(sentence: str, results: Mapping[str, Found]) -> None:
    """Keeps a sentence from giving one row's figure to another row that it names in words."""
    bare = _REFERENCE.sub(" ", sentence)
    for reference in _REFERENCE.finditer(sentence):
        value, table = _value(reference, results), results[reference[1]].answer.table
        if table is None or value.row is None or isinstance(value.cell, str):
            continue
        labels = {cell for row in table.rows for cell in row if isinstance(cell, str)}
        for label in labels - set(filter(lambda cell: isinstance(cell, str), value.row)):
            if len(label) > 1 and label.lower() in bare.lower() and _as_word(label).search(bare):
                raise UnfitText(
                    f"It names another row beside {reference[0]}. Write labels as references."
                )


def _as_word(label: str) -> re.Pattern[str]:
    """A short label must match in case too, since a code such as TO is also a word."""
    flags = re.IGNORECASE if len(label) > 3 else re.NOFLAG
    return re.compile(rf"(?<![A-Za-z0-9]){re.escape(label)}(?![A-Za-z0-9])", flags)


def _stray_numbers(sentence: str, grounds: Grounds) -> Iterator[str]:
    allowed = {value for each in _NUMBER.findall(grounds.question) for value in _readings(each)}
    allowed |= grounds.numbers
    known = {day.isoformat() for day in grounds.dates}
    sentence = _DATE.sub(lambda found: " " if found[0] in known else found[0], sentence)
    # A day or a month counts as part of a date only beside its year.
    for day in grounds.dates:
        if str(day.year) in sentence:
            allowed |= {Decimal(day.year), Decimal(day.month), Decimal(day.day)}
    for found in _NUMBER.finditer(sentence):
        if allowed.isdisjoint(_readings(found[0])):
            yield found[0]


def _readings(written: str) -> Iterator[Decimal]:
    """Yields a number's value with a decimal point, and with a decimal comma."""
    for group, point in (",.", ".,"):
        if re.fullmatch(rf"\d+(?:\{group}\d{{3}})*(?:\{point}\d+)?", written):
            with suppress(InvalidOperation):
                yield Decimal(written.replace(group, "").replace(point, "."))
