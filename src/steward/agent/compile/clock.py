"""Which date a row has, and the SQL that limits or groups rows by it."""

from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

from sqlglot import exp
from sqlglot.optimizer.annotate_types import annotate_types

from steward.agent.compile.compilation import Compilation
from steward.agent.compile.source import Source
from steward.agent.compile.spelling import grouped
from steward.agent.scope.definitions import own_columns
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Field, Period, Span, Unit
from steward.agent.tasks.periods import DAY, weekday_number
from steward.catalog.model import ColumnRef, Kind, Metric, Table
from steward.catalog.resolve_tables import kind_of
from steward.catalog.words import identifier_key

DATED: tuple[Kind, ...] = ("date", "timestamp", "instant")
_A_MONDAY = date(1970, 1, 5)


def own_time(compilation: Compilation, metric: Metric) -> str | None:
    """The catalog fragment that dates the metric's rows, if nothing needs asking."""
    if metric.time:
        return metric.time
    definitions = compilation.definitions
    table = definitions.table(metric.table or "")
    siblings = {m.time for m in definitions.view.metrics() if m.table == table.name and m.time}
    if len(siblings) == 1:
        return siblings.pop()
    # A line takes the date of its header, but a customer does not take their agent's.
    headers = [definitions.table(j.one) for j in table.joins]
    headers = [
        h for h, j in zip(headers, table.joins, strict=True) if _is_line(table, h, j.many_columns)
    ]
    dated = [table] if table.time else [header for header in headers if header.time]
    if len(dated) != 1:
        return None
    return definitions.dimension(Field(table=dated[0].name, name=dated[0].time or "")).sql


def time_of(compilation: Compilation, metric: Metric, dated_by: Field | None) -> str:
    definitions, wording = compilation.definitions, compilation.wording
    if dated_by:
        return definitions.dimension(dated_by).sql
    if found := own_time(compilation, metric):
        return found
    home = metric.table or ""
    fields = [
        Field(table=name, name=column.name)
        for name in definitions.view.reachable(home)
        for column in definitions.table(name).columns
        if column.kind in DATED or column.role == "time"
    ]
    if not fields:
        raise NotUnderstood(wording.say("no_date", table=wording.table(home)))
    options = {wording.field(field, in_full=field.table != home): field for field in fields}
    is_own = (
        len(fields) == 1
        and fields[0].table == home
        and not definitions.column_at(ColumnRef(home, fields[0].name)).pii
    )
    text = wording.say("which_date", table=wording.table(home))
    chosen = compilation.choices.pick(f"time:{home}", text, options, confirm=not is_own)
    return definitions.dimension(chosen).sql


def _is_line(table: Table, header: Table, columns: tuple[str, ...]) -> bool:
    def names(of: Table) -> list[str]:
        return [identifier_key(name) for name in (of.path[-1], *of.synonyms)]

    named_after = any(
        own.startswith(f"{other} ") for own in names(table) for other in names(header)
    )
    return named_after or table.key == columns


class Clock:
    """A timestamp without a zone is taken to be in the catalog's zone."""

    def __init__(self, source: Source, fragment: str, zone: str | None, via: str = "") -> None:
        self._compilation = source.compilation
        conventions = self._compilation.definitions.view.conventions
        self._stored_zone, self._zone = conventions.timezone, zone or conventions.timezone
        self._week_start = weekday_number(conventions.week_start)
        self._fiscal_start = conventions.fiscal_year_start or 1
        self.kind = self._kind_of(fragment)
        self._time = grouped(source.fragment(fragment, via=via))
        if self.kind not in DATED:
            self._time, self.kind = exp.cast(self._time, "timestamp"), "timestamp"
        if self.kind == "date" and self._zone != self._stored_zone:
            self._compilation.note("zone_unused", zone=self._zone)

    def time(self) -> exp.Expr:
        return self._time.copy()

    def within(self, period: Period) -> list[exp.Expr]:
        """The bounds are constants, so that the warehouse can skip whole blocks."""
        bounds: list[exp.Expr] = []
        if period.start:
            bounds.append(exp.GTE(this=self.time(), expression=self._midnight(period.start)))
        if period.end:
            bounds.append(exp.LT(this=self.time(), expression=self._midnight(period.end + DAY)))
        return bounds

    def bucket(self, unit: Unit, time: exp.Expr | None = None, fiscal: bool = False) -> exp.Expr:
        """The first day of each row's period."""
        local = self._local(time or self.time())
        day = local if self.kind == "date" else exp.cast(local, "date")
        if unit == "day":
            return day
        if unit == "week" and self._compilation.dialect in ("hive", "spark"):
            since = exp.DateDiff(this=day, expression=_date(_A_MONDAY + DAY * self._week_start))
            past = exp.Anonymous(this="PMOD", expressions=[since, exp.Literal.number(7)])
            return exp.Anonymous(this="DATE_SUB", expressions=[day.copy(), past])
        lead = Span(unit="day", count=-self._week_start % 7 if unit == "week" else 0)
        if fiscal and unit in ("quarter", "year"):
            lead = Span(unit="month", count=(1 - self._fiscal_start) % 12)
        shifted = moved(local, lead, exp.Add)
        start: exp.Expr = exp.TimestampTrunc(this=shifted, unit=exp.var(unit.upper()))
        if self._compilation.dialect == "hive":
            start = exp.Anonymous(this="TRUNC", expressions=[shifted, exp.convert(unit.upper())])
        return exp.cast(moved(start, lead, exp.Sub), "date")

    def _local(self, time: exp.Expr) -> exp.Expr:
        zone = exp.Literal.string(self._zone)
        if self.kind == "instant":
            return exp.paren(exp.AtTimeZone(this=time, zone=zone))
        if self.kind == "date" or self._zone == self._stored_zone:
            return time
        stored = exp.Literal.string(self._stored_zone)
        if self._compilation.dialect in ("hive", "spark"):
            utc = exp.Anonymous(this="TO_UTC_TIMESTAMP", expressions=[time, stored])
            return exp.Anonymous(this="FROM_UTC_TIMESTAMP", expressions=[utc, zone])
        return exp.paren(exp.ConvertTimezone(source_tz=stored, target_tz=zone, timestamp=time))

    def _midnight(self, day: date) -> exp.Expr:
        moment = datetime.combine(day, time(), ZoneInfo(self._zone))
        if self.kind == "instant":
            return exp.cast(exp.convert(moment.astimezone(UTC).isoformat(" ")), "timestamptz")
        if self.kind == "date" or self._zone == self._stored_zone:
            return _date(day)
        stored = moment.astimezone(ZoneInfo(self._stored_zone)).replace(tzinfo=None)
        return exp.cast(exp.convert(stored.isoformat(" ")), "timestamp")

    def _kind_of(self, fragment: str) -> Kind:
        definitions, dialect = self._compilation.definitions, self._compilation.dialect
        tree = definitions.tree(fragment)
        columns = [definitions.column_at(ColumnRef(c.table, c.name)) for c in own_columns(tree)]
        if isinstance(tree, exp.Column):
            return columns[0].kind
        for node, found in zip(own_columns(tree), columns, strict=True):
            node.replace(exp.cast(exp.null(), exp.DataType.build(found.type, dialect, udt=True)))
        inferred = annotate_types(tree, dialect=dialect).type
        return kind_of(inferred.sql(dialect), dialect) if inferred else "other"


def moved(time: exp.Expr, by: Span, operator: type[exp.Binary]) -> exp.Expr:
    if not by.count:
        return time
    unit, size = {"week": ("day", 7), "quarter": ("month", 3)}.get(by.unit, (by.unit, 1))
    interval = exp.Interval(this=exp.Literal.string(by.count * size), unit=exp.var(unit.upper()))
    return operator(this=time, expression=interval)


def _date(day: date) -> exp.Expr:
    return exp.cast(exp.convert(day.isoformat()), "date")
