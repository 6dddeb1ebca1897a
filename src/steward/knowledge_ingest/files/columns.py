"""Chooses each staged column's type from all of its values."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress

from steward.knowledge_ingest.files import numbers
from steward.knowledge_ingest.files.cells import MISSING, as_text, is_missing, matches
from steward.knowledge_ingest.files.dates import (
    ISO_TYPES,
    has_short_year,
    iso_date,
    named_month,
    numbered_month,
    written_date,
    year_first_date,
)
from steward.knowledge_ingest.files.names import ends_in, has_word
from steward.knowledge_ingest.files.plain_columns import (
    are_days,
    plain_number_type,
    values_if_small,
)
from steward.knowledge_ingest.files.short_years import with_century
from steward.knowledge_ingest.files.spelling import DateOrder, DecimalMark, Spelling
from steward.knowledge_ingest.files.stage import Stage

SAMPLE_CELLS = 200
_ISO_START = r"\d{4}-\d\d-"
_MONTH_START = r"(?i)(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)\D*\d{4}$|\d{4}(?:年|-[a-z])"
_DATE_NAME = re.compile(r"(?i:(\b|_)(date|day|time|timestamp|at|on|due)(\b|_)|ed$|日期)|[a-z]Date")
_CODE_NAME = re.compile(r"(?i)(phone|mobile|fax|zip|code|version|address|(\b|_)(ip|ssn|tel))$")
FIRST_SERIAL, LAST_SERIAL = 25_569, 60_000  # 1970 to 2064, as spreadsheets count days

Choice = DateOrder | DecimalMark


@dataclass(frozen=True)
class Reading:
    """One way to read a column. `read` gives SQL that is NULL for a cell that does not fit."""

    type: str
    read: Callable[[str], str]
    choice: Choice | None = None  # what a column that can only be read this way says of its file


def _boolean(cell: str) -> str:
    return f"CASE lower({cell}) WHEN 'true' THEN true WHEN 'false' THEN false END"


TEXT = Reading("VARCHAR", as_text)
ISO = [Reading(name, partial(iso_date, type_name=name)) for name in ISO_TYPES]
NUMBERS = [Reading("DOUBLE", partial(numbers.plain_number, mark=m), m) for m in DecimalMark]
DATES = [
    Reading("TIMESTAMP", partial(written_date, order=order), order)
    for order in (DateOrder.DAY_FIRST, DateOrder.MONTH_FIRST)
]
YEAR_FIRST = Reading("TIMESTAMP", year_first_date)
# Months stay text, in the one spelling that the catalog knows: as dates they would seem to be days.
NAMED_MONTHS = Reading("VARCHAR", named_month)
NUMBERED_MONTHS = Reading("VARCHAR", numbered_month)

Group = tuple[str, list[Reading]]
# The first group that fits wins, and the readings within one are rivals. The rough shape before
# each saves planning its SQL for a column that is plainly something else.
GROUPS: list[Group] = [
    *((_ISO_START, [reading]) for reading in ISO),
    (r"(?:[A-Z]{1,3}[^\w-]|\W)*\d|[A-Z]{3}-?\d+[.,]", NUMBERS),
    (r"(?i)true|false", [Reading("BOOLEAN", _boolean)]),
    (r"(?:[A-Za-z]+day, )?\D{0,10}\d+\D+\d", DATES),
    (_MONTH_START, [NAMED_MONTHS]),
]


def typed_columns(
    stage: Stage, names: dict[str, str], spelling: Spelling, usual_mark: DecimalMark | None
) -> tuple[dict[str, str], dict[str, str]]:
    """SQL for each staged column, and the units that it drops.

    `usual_mark` is what the format implies, failing other signs.
    """
    small = values_if_small(stage, list(names))
    plain = {cell: _plain(values, names[cell], spelling) for cell, values in small.items()}
    fits = {
        cell: plain.get(cell) or _fitting(stage, cell, name, spelling)
        for cell, name in names.items()
    }
    evident = {readings[0].choice for readings in fits.values() if len(readings) == 1}
    typed: dict[str, str] = {}
    units: dict[str, str] = {}
    for cell, readings in fits.items():
        if plain.get(cell):
            typed[cell] = f"CAST({readings[0].read(cell)} AS {readings[0].type})"
            continue
        column = _Column(stage, cell, names[cell], units)
        reading = column.choose(readings, spelling, evident, usual_mark)
        typed[cell] = column.finish(reading, spelling)
    return typed, units


def iso_readings(stage: Stage, cells: Sequence[str]) -> dict[str, Reading]:
    """For sources whose text is text unless every value is an ISO date.

    All cells go in one query, since each query of a wide file reads the whole file's layout.
    """

    def passing(test: Callable[[str], str]) -> list[str]:
        results = stage.one(f"SELECT {', '.join(map(test, cells))} FROM staged") if cells else ()
        return list(compress(cells, results))

    def fits(reading: Reading, cell: str) -> str:
        return f"count({reading.read(cell)}) = count({cell})"

    cells = passing(lambda cell: f"regexp_matches(any_value({cell}), '{_ISO_START}')")
    found: dict[str, Reading] = {}
    for reading in ISO:
        found |= dict.fromkeys(passing(partial(fits, reading)), reading)
        cells = [cell for cell in cells if cell not in found]
    return found


def _groups(name: str, spelling: Spelling) -> Iterator[Group]:
    """Those for any column, after those that its name or a flag calls for."""
    if spelling.dates is DateOrder.YEAR_FIRST:
        yield r"\d\d[-/.]\d\d?[-/.]\d\d?\b", [YEAR_FIRST]
    if has_word(name, "months"):
        yield r"\d{4}[-/M]\d\d?$|\d\d?[-/.]\d{4}$", [NUMBERED_MONTHS]
    yield from GROUPS


def _plain(values: Collection[str], name: str, spelling: Spelling) -> list[Reading]:
    """Returns the one reading of a column whose values leave nothing to ask or to note."""
    if are_days(values):
        return [Reading("DATE", str)]
    may_be_serial = _DATE_NAME.search(name) and any(re.match(r"\d{5}\b", v) for v in values)
    is_odd_name = may_be_serial or _CODE_NAME.search(name) or has_word(name, "months")
    if not is_odd_name and (type_name := plain_number_type(values)):
        has_point = any("." in value for value in values)
        return [Reading(type_name, str, DecimalMark.POINT if has_point else None)]
    filled = [value for value in values if value.lower() not in MISSING]
    return [] if any(_mostly(shape, filled) for shape, _ in _groups(name, spelling)) else [TEXT]


def _mostly(shape: str, values: Collection[str]) -> bool:
    return 2 * sum(bool(re.match(shape, value)) for value in values) >= max(len(values), 1)


def _fitting(stage: Stage, cell: str, name: str, spelling: Spelling) -> list[Reading]:
    """The readings that fit every value. Rivals that agree on every value count as one."""
    stage.database.execute(
        f"CREATE OR REPLACE TEMP TABLE found AS SELECT v FROM (SELECT DISTINCT {cell} AS v "
        f"FROM staged) WHERE NOT {is_missing('v')}"
    )
    sample = f"(FROM found LIMIT {SAMPLE_CELLS})"
    nearest: tuple[float, Reading] | None = None
    cells = [value for (value,) in stage.database.execute(sample).fetchall()]
    for shape, group in _groups(name, spelling):
        if not _mostly(shape, cells):
            continue
        likely = [reading for reading in group if _share(stage, reading, sample) >= 0.5]
        if likely and group is NUMBERS and _has_codes(stage, cell, name):
            return [TEXT]
        shares = [(_share(stage, reading, "found"), reading) for reading in likely]
        if fitting := [reading for share, reading in shares if share == 1]:
            if len(fitting) > 1 and not stage.one(f"FROM found WHERE {_differ(fitting, 'v')}"):
                return [replace(fitting[0], choice=None)]
            return fitting
        nearest = max([*filter(None, [nearest]), *shares], key=lambda s: s[0], default=None)
    if nearest:
        odd = stage.first(cell, f"{nearest[1].read(cell)} IS NULL AND NOT {is_missing(cell)}")
        kind = {"DOUBLE": "numbers", "BOOLEAN": "true and false"}.get(nearest[1].type, "dates")
        stage.note(
            f"column '{name}' is loaded as text, because among its {kind} it has {odd}. "
            "Correct that cell and load the file again to calculate with it."
        )
    return [TEXT]


def _share(stage: Stage, reading: Reading, values: str) -> float:
    return float(
        stage.one(f"SELECT count({reading.read('v')}) / greatest(count(*), 1) FROM {values}")[0]
    )


def _has_codes(stage: Stage, cell: str, name: str) -> bool:
    """Whether a column that reads as numbers has a value whose spelling matters."""
    shapes = [numbers.CODE]
    if _CODE_NAME.search(name):  # a space or a point does not separate thousands or decimals
        shapes.append(r"\d+[ .].*")
    if ends_in(name, "codes"):
        shapes.append(numbers.ANY_EXPONENT)
    is_code = matches("v", "|".join(shapes))
    has_code, has_exponent, has_fraction = stage.one(
        f"SELECT bool_or({is_code}), bool_or({matches('v', numbers.BARE_EXPONENT)}), "
        "bool_or(contains(v, '.') OR contains(v, '-')) FROM found"
    )
    if has_code or not has_exponent or has_fraction or has_word(name, "quantities"):
        return bool(has_code)
    stage.note(
        f"column '{name}' is loaded as text, because "
        f"{stage.first(cell, matches(cell, numbers.BARE_EXPONENT))} may be a code. "
        "If it is a number, write it in full and load the file again."
    )
    return True


def _differ(rivals: Sequence[Reading], cell: str) -> str:
    return " <> ".join(f"({reading.read(cell)})" for reading in rivals)


@dataclass(frozen=True)
class _Column:
    stage: Stage
    cell: str
    name: str
    units: dict[str, str]  # by name, for it to add to

    def choose(
        self,
        rivals: list[Reading],
        spelling: Spelling,
        evident: set[Choice | None],
        usual_mark: DecimalMark | None,
    ) -> Reading:
        if len(rivals) == 1:
            return rivals[0]
        for choices in ({spelling.dates, spelling.decimal}, evident):
            chosen = [reading for reading in rivals if reading.choice in choices]
            if len(chosen) == 1:
                return chosen[0]
        value = self.stage.first(self.cell, _differ(rivals, self.cell))
        if rivals[0].type != "DOUBLE":
            raise self.stage.error(
                f"column '{self.name}' has {value}, which may be day first or month first. "
                "Pass --dates day-first or --dates month-first."
            )
        if usual_mark and "," not in value:
            self._note(f"has {value}, read with a decimal point. If not so, pass --decimal comma.")
            return next(reading for reading in rivals if reading.choice is usual_mark)
        raise self.stage.error(
            f"column '{self.name}' has {value}, where the mark may separate thousands or "
            "decimals. Pass --decimal point or --decimal comma to say which marks decimals."
        )

    def finish(self, reading: Reading, spelling: Spelling) -> str:
        value, type_name = reading.read(self.cell), reading.type
        if type_name == "DOUBLE":
            type_name = self._number_type(reading)
        elif type_name == "TIMESTAMP":
            has_time, has_short = self.stage.one(
                f"SELECT bool_or(contains({self.cell}, ':')), bool_or({has_short_year(self.cell)} "
                f"AND NOT {is_missing(self.cell)}) FROM staged"
            )
            type_name = "TIMESTAMP" if has_time else "DATE"
            if has_short:
                value = with_century(self.stage, self.cell, self.name, value, spelling)
        if type_name == TEXT.type and reading not in (NAMED_MONTHS, NUMBERED_MONTHS):
            return TEXT.read(self.cell)
        if missing := self._count(is_missing(self.cell)):
            first = self.stage.first(self.cell, is_missing(self.cell))
            self._note(f"has {missing:,} cell(s) read as empty, such as {first}.")
        return f"CAST({value} AS {type_name})"

    def _number_type(self, reading: Reading) -> str:
        size = "abs(CAST(n AS DOUBLE))"
        decimals, smallest, largest, units, some_bare = self.stage.one(
            f"SELECT max({numbers.decimals_of('n')}), min({size}), max({size}), "
            f"list(DISTINCT unit ORDER BY unit) FILTER (unit IS NOT NULL), "
            f"bool_or(unit IS NULL AND {size} > 0) "
            f"FROM (SELECT {reading.read('v')} AS n, {numbers.unit_of('v')} AS unit "
            f"FROM (SELECT DISTINCT {self.cell} AS v FROM staged)) WHERE n IS NOT NULL"
        )
        # A currency sign is often left off, but 10 k among bare numbers is not 10.
        if units and some_bare and unicodedata.category(units[0][-1]) != "Sc":
            units.append("bare numbers")
        if units and len(units) > 1:
            self._note(f"is loaded as text, because it mixes {' and '.join(units[:3])}.")
            return TEXT.type
        if units:
            self.units[self.name] = units[0]
            self._note(f"is in {units[0]}, and is loaded as the bare numbers.")
        elif _DATE_NAME.search(self.name) and FIRST_SERIAL <= smallest <= largest < LAST_SERIAL:
            self._note(
                "is loaded as numbers, but looks like a spreadsheet's serial dates. "
                "If so, format it as dates there and load the file again."
            )
        return numbers.number_type(decimals, largest)

    def _count(self, condition: str) -> int:
        return int(self.stage.one(f"SELECT count(*) FROM staged WHERE {condition}")[0])

    def _note(self, text: str) -> None:
        self.stage.note(f"column '{self.name}' {text}")
