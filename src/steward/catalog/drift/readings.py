"""The counts that test a premise, in SQL that every engine runs."""

from collections.abc import Callable, Sequence
from math import isfinite, log, sqrt
from typing import Any

import sqlglot
from sqlglot import exp

from steward.catalog.drift.model import Premise, Reading
from steward.catalog.model import Column
from steward.catalog.snapshot import Snapshot
from steward.core.sequences import batches

# Runs a statement as Steward itself, and returns up to so many rows.
Run = Callable[[str, int], Sequence[Sequence[Any]]]

MOST_VALUES = 1_000  # of a column that is searched for another spelling
COLUMNS_PER_QUERY = 50
_NUMBER = "^[-+(]?[$€£¥]?(0|[1-9][0-9,]*)([.][0-9]+)?[)%]?$"
_ISO_DATE = "^[12][0-9]{3}-[01][0-9]-[0-3][0-9].*$"
_WRITTEN_DATE = "^[0-3]?[0-9][-/.][0-3]?[0-9][-/.][12][0-9]{3}.*$"
_MONTH = "[12][0-9]{3}%s(0[1-9]|1[0-2])"
_FORMS = {
    "yyyymmdd": _MONTH % "" + "[0-3][0-9]",
    "yyyymm": _MONTH % "",
    "yyyy-mm": _MONTH % "-",
    "epoch_seconds": "-?[0-9]{8,10}",
    "epoch_milliseconds": "-?[0-9]{11,13}",
    "epoch_microseconds": "-?[0-9]{14,16}",
}
_STAND_INS = "0+|9+|-1|9999.*"  # for no date


class Readings:
    def __init__(self, catalog: Snapshot, run: Run) -> None:
        self._catalog, self._run = catalog, run
        self._sizes: dict[tuple[str, str], Reading] = {}
        self._empties: dict[tuple[str, str, str], Reading] = {}
        self._values: dict[tuple[str, str], list[str]] = {}

    def repeats(self, premise: Premise) -> Reading:
        """Counts the rows, and those beyond the first of each value. An empty key has no value."""
        columns = [_column(name) for name in premise.home_columns]
        rows = self._rows(premise, _count().as_("copies")).group_by(*columns)
        if premise.kind in ("key", "one"):
            rows = rows.where(*map(_is_filled, columns))
        total, groups = self._one(exp.select("SUM(copies)", "COUNT(*)").from_(rows.subquery("g")))
        return Reading(total=total or 0, bad=(total or 0) - groups)

    def copies(self, premise: Premise) -> int:
        """Counts the rows that are the same as an earlier one in every cell, and have a key."""
        cells = [_column(column.name) for column in self._comparable(premise.table)]
        rows = self._rows(premise, _count().as_("copies")).group_by(*cells)
        rows = rows.where(*(_is_filled(_column(name)) for name in premise.columns))
        return int(self._one(exp.select("SUM(copies - 1)").from_(rows.subquery("g")))[0] or 0)

    def empties(self, premise: Premise) -> Reading:
        """Counts the rows, and those with nothing in the column. One scan reads a whole table."""
        place = (premise.table, premise.where)
        if (*place, premise.columns[0]) not in self._empties:
            for columns in batches(self._comparable(premise.table), COLUMNS_PER_QUERY):
                cells = (exp.Count(this=_unless_blank(column)) for column in columns)
                total, *counts = self._one(self._rows(premise, _count(), *cells))
                for column, filled in zip(columns, counts, strict=True):
                    self._empties[*place, column.name] = Reading(total=total, bad=total - filled)
        return self._empties[*place, premise.columns[0]]

    def overlaps(self, premise: Premise) -> Reading:
        """Counts the versions, and those that have not ended when the next one starts."""
        start, *ends = (self._date(premise.one, name) for name in premise.texts)
        order = exp.Order(expressions=[exp.Ordered(this=each.copy()) for each in (start, *ends)])
        things = [_column(name) for name in premise.one_columns]
        later = exp.Window(this=exp.Lead(this=start.copy()), partition_by=things, order=order)
        cells = [later.as_("later"), start.as_("began"), *(end.as_("ended") for end in ends)]
        test = "later < ended OR (ended IS NULL AND later IS NOT NULL)" if ends else "later = began"
        query = exp.select("COUNT(*)", _count(exp.condition(test)))
        total, bad = self._one(query.from_(self._rows(premise, *cells).subquery("v")))
        return Reading(total=total, bad=bad)

    def unmatched(self, premise: Premise) -> Reading:
        """Counts the values of the `many` side, and those that the `one` side lacks."""
        many = self._rows(premise, *map(_column, premise.columns)).distinct()
        many = many.where(*(_is_filled(_column(name)) for name in premise.columns))
        one = exp.select(*map(_column, premise.one_columns)).distinct()
        pairs = zip(premise.columns, premise.one_columns, strict=True)
        equal = exp.and_(*(_column(left, "m").eq(_column(right, "o")) for left, right in pairs))
        query = (
            exp.select("COUNT(*)", exp.Count(this=_column(premise.one_columns[0], "o")))
            .from_(many.subquery("m"))
            .join(one.from_(self._source(premise.one)).subquery("o"), on=equal, join_type="left")
        )
        total, found = self._one(query)
        return Reading(total=total, bad=total - found)

    def misfits(self, premise: Premise) -> Reading:
        """Counts the cells, and those that are not in the form of the column's dates."""
        if (form := _FORMS.get(premise.texts[0])) is None:
            return Reading()
        text = _text(premise.columns[0])
        fits = _matches(text, f"^({form}|{_STAND_INS})([.][0-9]+)?$")
        total, bad = self._one(self._rows(premise, exp.Count(this=text), _count(exp.not_(fits))))
        return Reading(total=total, bad=bad)

    def disguised(self, premise: Premise) -> Reading:
        """Counts the cells of text, and the numbers or dates among them that sort wrongly."""
        text = _text(premise.columns[0])
        length = exp.Length(this=text.copy())
        is_plain = _matches(text, "^[0-9]+$")
        cells = [_count(_matches(text, each)) for each in (_NUMBER, _ISO_DATE, _WRITTEN_DATE)]
        cells += [_count(is_plain), exp.Min(this=length).eq(exp.Max(this=length.copy()))]
        query = self._rows(premise, _count(), *cells).where(text.neq(exp.convert("")))
        total, numbers, iso_dates, dates, digits, is_one_length = self._one(query)
        if iso_dates == total or (digits == total and is_one_length):
            return Reading(total=total)  # their order as text is their true order
        return Reading(total=total, bad=max(numbers, iso_dates + dates))

    def values(self, premise: Premise) -> list[str] | None:
        """Returns the column's values, or None if they are too many."""
        place = (premise.table, premise.columns[0])
        if place not in self._values:
            text = exp.cast(_column(place[1]), "text")
            query = self._rows(premise, text.as_("found")).distinct().where(_is_filled(text))
            rows = self._rows_of(query.limit(MOST_VALUES + 1), MOST_VALUES + 1)
            self._values[place] = sorted(value for (value,) in rows)
        return self._values[place] if len(self._values[place]) <= MOST_VALUES else None

    def has_value(self, premise: Premise) -> bool:
        wanted = exp.convert(premise.texts[0].strip().lower())
        is_it = exp.Lower(this=_text(premise.columns[0])).eq(wanted)
        return bool(self._rows_of(self._rows(premise, exp.convert(1)).where(is_it).limit(1), 1))

    def sizes(self, premise: Premise) -> Reading:
        """Measures how large the amounts are. All of a table's are read in one scan."""
        place, table = (premise.table, premise.columns[0]), self._catalog.table(premise.table)
        if table and place not in self._sizes:
            numbers = (c for c in table.columns if c.kind in ("integer", "decimal"))
            for names in batches(
                (c.name for c in numbers if c.role == "measure"), COLUMNS_PER_QUERY
            ):
                self._read_sizes(premise, names)
        return self._sizes[place]

    def beyond(self, premise: Premise, least: float, most: float) -> int:
        """Counts the amounts whose size is outside these."""
        size = _size(premise.columns[0])
        low, high = (exp.convert(each * log(10)) for each in (least - 0.001, most + 0.001))
        return int(self._one(self._rows(premise, _count(exp.not_(size.between(low, high)))))[0])

    def _read_sizes(self, premise: Premise, names: Sequence[str]) -> None:
        sizes = self._rows(premise, *(_size(name).as_(f"s{n}") for n, name in enumerate(names)))
        figures = ("COUNT({0})", "AVG({0})", "AVG({0} * {0})", "MIN({0})", "MAX({0})")
        cells = [figure.format(f"s{n}") for n in range(len(names)) for figure in figures]
        found = self._one(exp.select(*cells).from_(sizes.subquery("s")))
        for name, (total, *logs) in zip(names, batches(found, len(figures)), strict=True):
            reading = Reading()
            if total and all(map(isfinite, logs)):
                mean, square, least, most = map(float, logs)
                natural = (mean, sqrt(max(square - mean**2, 0)), least, most)
                reading = Reading(total=total, sizes=tuple(each / log(10) for each in natural))
            self._sizes[premise.table, name] = reading

    def _comparable(self, name: str) -> list[Column]:
        table = self._catalog.table(name)
        return [column for column in table.columns if column.kind != "other"] if table else []

    def _date(self, table_name: str, name: str) -> exp.Expr:
        table = self._catalog.table(table_name)
        column = table.column(name) if table else None
        if column and column.stored_as and column.kind == "integer":  # 0 and -1 stand for none
            return exp.case().when(_column(name) > 0, _column(name))
        is_text = column and column.kind == "text" and not column.stored_as
        return exp.cast(_column(name), "timestamp") if is_text else _column(name)

    def _rows(self, premise: Premise, *cells: exp.Expr) -> exp.Select:
        query = exp.select(*cells).from_(self._source(premise.home))
        if not premise.where:
            return query
        condition = sqlglot.parse_one(premise.where, dialect=self._catalog.dialect)
        return query.where(
            condition.transform(lambda n: _column(n.name) if isinstance(n, exp.Column) else n)
        )

    def _source(self, name: str) -> exp.Table:
        table = self._catalog.table(name)
        assert table, "a premise is tested only while its tables are in the catalog"
        parts = (exp.to_identifier(part, quoted=True) for part in reversed(table.path))
        return exp.table_(next(parts), db=next(parts, None), catalog=next(parts, None), alias="t")

    def _one(self, query: exp.Select) -> Sequence[Any]:
        named = (cell.as_(f"c{place}") for place, cell in enumerate(query.selects))
        return self._rows_of(query.select(*named, append=False), 1)[0]

    def _rows_of(self, query: exp.Select, limit: int) -> Sequence[Sequence[Any]]:
        return self._run(query.sql(self._catalog.dialect), limit)


def _column(name: str, table: str = "") -> exp.Column:
    return exp.column(exp.to_identifier(name, quoted=True), table=table or None)


def _text(name: str) -> exp.Expr:
    return exp.Trim(this=exp.cast(_column(name), "text"))


def _unless_blank(column: Column) -> exp.Expr:
    if column.kind != "text":
        return _column(column.name)
    return exp.Nullif(this=_text(column.name), expression=exp.convert(""))


def _size(name: str) -> exp.Expr:
    amount = exp.Abs(this=exp.cast(_column(name), "double"))
    return exp.Ln(this=exp.Nullif(this=amount, expression=exp.convert(0)))


def _is_filled(value: exp.Expr) -> exp.Expr:
    return value.is_(exp.null()).not_()


def _matches(text: exp.Expr, pattern: str) -> exp.Expr:
    nothing = exp.convert("")
    rest = exp.RegexpReplace(this=text.copy(), expression=exp.convert(pattern), replacement=nothing)
    return exp.paren(rest.eq(nothing))


def _count(condition: exp.Expr | None = None) -> exp.Expr:
    return exp.Count(this=exp.case().when(condition, "1") if condition else exp.Star())
