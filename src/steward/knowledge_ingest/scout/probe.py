"""The questions that scouting puts to the warehouse, in SQL that every engine runs."""

import re
from collections.abc import Iterable, Sequence
from threading import Event
from typing import Any, NamedTuple

from sqlglot import exp

from steward.catalog.model import Column, Table
from steward.catalog.snapshot import Snapshot
from steward.core.sequences import batches
from steward.policy.gateway import Gateway
from steward.policy.request import Request, SystemSubject

SAMPLE_ROWS = 500
COLUMNS_PER_QUERY = 50
PARTIAL_ROWS = 100_000
MAX_COLUMNS_READ_TWICE = 500

_DAY = re.compile(r"\d{4}-\d\d-\d\d")


class Counts(NamedTuple):
    filled: int
    distinct: int
    lowest: int | None = None  # of an integer column
    highest: int | None = None
    days: tuple[str, ...] = ()  # the first and last, of a dated column


class Steps(NamedTuple):
    """How a column's values go from each date of a thing to its next."""

    taken: int  # the steps that do not stay at zero
    unchanged: int
    falls: int
    one: float  # the mean squared change over one date, and over two and seven
    two: float
    seven: float
    variance: float  # of the values themselves


class Probe:
    def __init__(self, gateway: Gateway, draft: Snapshot | None, cancel: Event) -> None:
        """With no draft, the table is known to be empty, and the warehouse is not asked."""
        self._gateway = gateway
        self._draft = draft
        self._cancel = cancel
        self.partial: set[str] = set()  # tables too large to scan: only their first rows are read

    @property
    def dialect(self) -> str:
        assert self._draft
        return self._draft.dialect

    def figures(
        self,
        table: Table,
        cells: Sequence[exp.Expr],
        by: str | None = None,
        rows: int = 1,
        over: Sequence[exp.Expr] = (),
    ) -> tuple[tuple[Any, ...], ...]:
        """Returns aggregates of the table, or of the columns that `over` computes from its rows.

        With `by`, there is a row for each of that column's values, which comes first as text.
        """
        source = self._source(table)
        if over:
            source = exp.select(*over).from_(source).subquery("w")
        groups = [_as_text(_column(by))] if by else []
        named = [cell.as_(f"c{place}") for place, cell in enumerate((*groups, *cells))]
        query = exp.Select(expressions=named).from_(source, copy=False)
        return self._run(query.group_by(*groups, copy=False), rows)

    def counts(self, table: Table) -> tuple[int, dict[str, Counts]]:
        """The number of rows, and the counts of each column."""
        if self._draft is None:
            return 0, {column.name: Counts(0, 0) for column in table.columns}
        rows, counts = 0, {}
        for columns in batches(table.columns, COLUMNS_PER_QUERY):
            cells = [cell for column in columns for cell in _count_cells(column)]
            named = [cell.as_(f"c{place}") for place, cell in enumerate(cells)]
            query = exp.select(_count_rows(), *named).from_(self._source(table))
            [(rows, *found)] = self._run(query, 1)
            for place, column in enumerate(columns):
                filled, distinct, *ends = found[4 * place : 4 * place + 4]
                if column.kind == "integer":
                    lowest, highest = (end and int(end) for end in ends)
                    counts[column.name] = Counts(filled, distinct, lowest, highest)
                else:
                    counts[column.name] = Counts(filled, distinct, days=days_in(ends))
        return rows, counts

    def first_rows(self, table: Table) -> tuple[dict[str, list[Any]], dict[str, list[str]]]:
        """Returns each column's first cells, and those that are not NULL as the warehouse's text.

        The texts are left out for a table so wide that an engine may refuse twice its columns.
        """
        values = [
            _as_text(_column(c.name)) if c.kind == "text" else _column(c.name)
            for c in table.columns
        ]
        spelt = [c.name for c in table.columns if c.kind != "text" and is_comparable(c)]
        spelt = spelt if len(values) <= MAX_COLUMNS_READ_TWICE else []
        cells = [*values, *(_as_text(_column(name)) for name in spelt)]
        named = [cell.as_(f"c{place}", copy=False) for place, cell in enumerate(cells)]
        query = exp.Select(expressions=named).from_(self._source(table), copy=False)
        rows = self._run(query.limit(SAMPLE_ROWS, copy=False), SAMPLE_ROWS) if self._draft else ()
        columns = [[row[place] for row in rows] for place in range(len(cells))]
        first = {column.name: columns[place] for place, column in enumerate(table.columns)}
        texts = {c.name: first[c.name] for c in table.columns if c.kind == "text"}
        texts |= dict(zip(spelt, columns[len(values) :], strict=True))
        return first, {name: [t for t in own if t is not None] for name, own in texts.items()}

    def texts(self, table: Table, columns: Sequence[str], limit: int) -> dict[str, list[str]]:
        """Up to `limit` distinct values of each text column."""
        found: dict[str, list[str]] = {name: [] for name in columns}
        for batch in batches(columns, COLUMNS_PER_QUERY):
            parts = [self._texts(table, name, place, limit) for place, name in enumerate(batch)]
            query = exp.union(*parts, distinct=False) if len(parts) > 1 else parts[0]
            for place, value in self._run(query, limit * len(batch)):
                found[batch[place]].append(value)
        return found

    def smallest_hashes(
        self, table: Table, columns: Sequence[str], limit: int
    ) -> dict[str, list[tuple[str, int]]]:
        """For each column, the smallest MD5 hashes of its values, and how many rows have each."""
        found: dict[str, list[tuple[str, int]]] = {name: [] for name in columns}
        for batch in batches(columns, COLUMNS_PER_QUERY):
            parts = [self._hashes(table, name, place, limit) for place, name in enumerate(batch)]
            query = exp.union(*parts, distinct=False) if len(parts) > 1 else parts[0]
            for place, value_hash, rows in self._run(query, limit * len(batch)):
                found[batch[place]].append((value_hash, rows))
        return found

    def share_found_in(self, table: Table, column: str, other: Table, other_column: str) -> float:
        """The share of the column's values that the other column has too, whatever their types."""
        own, others = (
            exp.select(_plain(name).as_("found")).distinct().from_(self._source(source))
            for source, name in ((table, column), (other, other_column))
        )
        left, right = exp.column("found", "m"), exp.column("found", "o")
        query = (
            exp.select(exp.Count(this=left).as_("total"), exp.Count(this=right).as_("shared"))
            .from_(own.subquery("m"))
            .join(others.subquery("o"), on=left.eq(right), join_type="left")
        )
        [(total, shared)] = self._run(query, 1)
        return float(shared / total) if total else 0

    def combinations(self, table: Table, columns: Sequence[str]) -> int:
        """How many different rows these columns hold, with no NULL among them."""
        if self._draft is None:
            return 0
        query = exp.select(_count_rows()).from_(self._distinct(table, columns).subquery("d"))
        return int(self._run(query, 1)[0][0])

    def matches(
        self, many: Table, many_columns: Sequence[str], one: Table, one_columns: Sequence[str]
    ) -> tuple[int, int]:
        """How many different values the `many` side holds, and how many of them `one` has."""
        equal = [
            _column(left, "m").eq(_column(right, "o"))
            for left, right in zip(many_columns, one_columns, strict=True)
        ]
        query = (
            exp.select(_count_rows(), exp.Count(this=_column(one_columns[0], "o")).as_("found"))
            .from_(self._distinct(many, many_columns).subquery("m"))
            .join(self._source(one, "o"), on=exp.and_(*equal), join_type="left")
        )
        [(values, found)] = self._run(query, 1)
        return values, found

    def steps(
        self, table: Table, date: str, things: Sequence[str], columns: Sequence[str]
    ) -> tuple[int, int, dict[str, Steps]]:
        """Counts the rows after the first date, and those whose thing had a row the date before."""

        def earlier(value: exp.Expr, back: int) -> exp.Expr:
            order = exp.Order(expressions=[exp.Ordered(this=_column(date))])
            lag = exp.Lag(this=value.copy(), offset=exp.convert(back))
            return exp.Window(this=lag, partition_by=[*map(_column, things)], order=order)

        order = exp.Order(expressions=[exp.Ordered(this=_column(date))])
        ranked = exp.select(*map(_column, (date, *things, *columns))).from_(self._source(table))
        ranked = ranked.select(exp.Window(this=exp.DenseRank(), order=order).as_("date_place"))
        place = exp.column("date_place")
        changes = [place, (place - earlier(place, 1)).as_("dates_on")]
        cells = [
            "COUNT(CASE WHEN date_place > 1 THEN 1 END)",
            "COUNT(CASE WHEN dates_on = 1 THEN 1 END)",
        ]
        for n, name in enumerate(columns):
            value = exp.cast(_column(name), "double")
            changes += [value.as_(f"v{n}")]
            changes += [(value - earlier(value, back)).as_(f"d{n}_{back}") for back in (1, 2, 7)]
            tests = (
                f"d{n}_1 <> 0 OR (d{n}_1 = 0 AND v{n} <> 0)",
                f"d{n}_1 = 0 AND v{n} <> 0",
                f"d{n}_1 < 0",
            )
            cells += [f"COUNT(CASE WHEN {test} THEN 1 END)" for test in tests]
            cells += [f"AVG(d{n}_{back} * d{n}_{back})" for back in (1, 2, 7)]
            cells += [f"AVG(v{n} * v{n}) - AVG(v{n}) * AVG(v{n})"]
        rows = exp.select(*changes).from_(ranked.subquery("r")).subquery("s")
        named = (f"{cell} AS c{place}" for place, cell in enumerate(cells))
        [(later, following, *found)] = self._run(exp.select(*named).from_(rows), 1)
        size = len(Steps._fields)
        figures = [cell or 0 for cell in found]
        steps = {
            name: Steps(*figures[size * n : size * n + size]) for n, name in enumerate(columns)
        }
        return later, following, steps

    def _texts(self, table: Table, column: str, place: int, limit: int) -> exp.Select:
        text = _as_text(_column(column))
        values = self._distinct(table, [column]).limit(limit).subquery("d")
        return exp.select(exp.Literal.number(place).as_("place"), text.as_("found")).from_(values)

    def _hashes(self, table: Table, column: str, place: int, limit: int) -> exp.Select:
        hashes = exp.select(exp.MD5(this=_plain(column)).as_("found")).from_(self._source(table))
        hashes = hashes.where(_column(column).is_(exp.null()).not_())
        counted = exp.select("found", _count_rows()).from_(hashes.subquery("h")).group_by("found")
        smallest = counted.order_by("found").limit(limit).subquery("d")
        return exp.select(exp.Literal.number(place).as_("place"), "found", "total").from_(smallest)

    def _distinct(self, table: Table, columns: Sequence[str]) -> exp.Select:
        filled = [_column(name).is_(exp.null()).not_() for name in columns]
        query = exp.select(*map(_column, columns)).distinct()
        return query.from_(self._source(table)).where(*filled)

    def _source(self, table: Table, alias: str = "t") -> exp.Expr:
        parts = (exp.to_identifier(part, quoted=True) for part in reversed(table.path))
        name, schema, database = next(parts), next(parts, None), next(parts, None)
        if table.name not in self.partial:
            return exp.table_(name, db=schema, catalog=database, alias=alias)
        whole = exp.table_(name, db=schema, catalog=database, alias="first_rows")
        return exp.select("*").from_(whole).limit(PARTIAL_ROWS).subquery(alias)

    def _run(self, query: exp.Query, max_rows: int) -> tuple[tuple[Any, ...], ...]:
        assert self._draft
        # An engine's estimate is for the whole table, whatever the LIMIT.
        limited = any(source.alias == "first_rows" for source in query.find_all(exp.Table))
        request = Request(
            SystemSubject("ingest"),
            max_rows=max_rows,
            large_scan_accepted=limited,
            cancel=self._cancel,
        )
        return self._gateway.run(query.sql(self._draft.dialect), request, draft=self._draft).rows


def is_comparable(column: Column) -> bool:
    """Lists, documents and the like cannot be compared on every engine."""
    return column.kind != "other" or column.type.lower() == "uuid"


def days_in(texts: Iterable[str | None]) -> tuple[str, ...]:
    """Returns the day that each text starts with. An infinite date has none."""
    return tuple(day[0] for text in texts if (day := _DAY.match(text or "")))


def _count_cells(column: Column) -> list[exp.Expr]:
    def value() -> exp.Column:
        return _column(column.name)

    zero = exp.Literal.number(0)
    distinct = exp.Count(this=exp.Distinct(expressions=[value()]))
    cells: list[exp.Expr] = [exp.Count(this=value()), distinct if is_comparable(column) else zero]
    if column.kind == "integer":
        return [*cells, exp.Min(this=value()), exp.Max(this=value())]
    if column.kind in ("date", "timestamp", "instant"):  # as text, since some are infinite
        return [*cells, _as_text(exp.Min(this=value())), _as_text(exp.Max(this=value()))]
    return [*cells, exp.null(), exp.null()]


def _as_text(value: exp.Expr) -> exp.Expr:
    """Enums and UUIDs too."""
    return exp.Cast(this=value, to=exp.DataType(this=exp.DataType.Type.TEXT))


def _plain(column: str) -> exp.Expr:
    """A value as text that is the same under another type or letter case, as for 12 and 12.00."""
    text = exp.Lower(this=exp.Trim(this=_as_text(_column(column))))
    zeros, nothing = exp.Literal.string("[.]0+$"), exp.Literal.string("")
    return exp.RegexpReplace(this=text, expression=zeros, replacement=nothing)


def _count_rows() -> exp.Expr:
    return exp.Count(this=exp.Star()).as_("total")


def _column(name: str, table: str | None = None) -> exp.Column:
    return exp.column(exp.to_identifier(name, quoted=True), table=table)
