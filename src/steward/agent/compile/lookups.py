"""The small queries that check a question before it is answered."""

from collections.abc import Sequence
from datetime import date

from sqlglot import exp

from steward.agent.compile.clock import Clock, own_time
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.source import Source
from steward.agent.compile.spelling import grouped, literal
from steward.agent.tasks.intent import Field, Filter, Measure, Scalar

MAX_PREFIX_MATCHES = 20


def values_sql(
    compilation: Compilation,
    field: Field,
    *,
    among: Sequence[Scalar] = (),
    spelt: Sequence[str] = (),
    prefix: str = "",
    limit: int | None = None,
) -> str:
    """The field's values: all, those among some, those spelt so in any case, or with a prefix."""
    source = Source(compilation, compilation.definitions.home(field))
    value = source.field(field)
    found = compilation.definitions.column(field)
    text = value.copy() if found and found.kind == "text" else exp.cast(value, "text")
    query = source.select(value).group_by(value.copy(), copy=False)
    if among:
        query.where(source.condition(Filter(field=field, values=tuple(among))), copy=False)
    if spelt:
        wanted = [exp.Lower(this=exp.convert(spelling)) for spelling in spelt]
        query.where(exp.In(this=exp.Lower(this=text), expressions=wanted), copy=False)
    if prefix:
        start = exp.Substring(this=text, start=exp.convert(1), length=exp.convert(len(prefix)))
        query.where(exp.Lower(this=start).eq(exp.Lower(this=exp.convert(prefix))), copy=False)
        limit = MAX_PREFIX_MATCHES + 1
    return (query.limit(limit) if limit else query).sql(compilation.dialect)


def extremes_sql(compilation: Compilation, field: Field) -> str:
    """The field's lowest and highest value."""
    source = Source(compilation, compilation.definitions.home(field))
    ends = [end(this=source.field(field)) for end in (exp.Min, exp.Max)]
    return source.select(*ends).sql(compilation.dialect)


def date_range_sql(compilation: Compilation, measure: Measure) -> str | None:
    """The first and last day on which the measure has rows; None if it has no date."""
    metric = compilation.definitions.aggregates(measure)[0]
    fragment = own_time(compilation, metric)
    if fragment is None:
        return None
    source = Source(compilation, metric.table or "")
    clock = Clock(source, fragment, None)
    ends = [clock.bucket("day", end(this=clock.time())) for end in (exp.Min, exp.Max)]
    conditions = [source.fragment(metric.filter)] if metric.filter else []
    return source.select(*ends).where(*conditions, copy=False).sql(compilation.dialect)


def first_and_last_day(
    compilation: Compilation, table: str, time: str, zone: str | None, via: str = ""
) -> tuple[date, date] | None:
    """Looks up the days between which the asker's rows of a table lie. None if there are none."""
    assert compilation.fetch, "this compilation cannot run a query"
    source = Source(compilation, table)
    clock = Clock(source, time, zone, via)
    ends = [clock.bucket("day", end(this=clock.time())) for end in (exp.Min, exp.Max)]
    [(first, last)] = compilation.fetch(source.select(*ends).sql(compilation.dialect))
    if first is None:
        return None
    return date.fromisoformat(str(first)[:10]), date.fromisoformat(str(last)[:10])


def admits_sql(
    compilation: Compilation, condition: exp.Expr, field: Field, values: Sequence[Scalar]
) -> str:
    """For a condition on one column, whether each value meets it. It reads no table."""
    found = compilation.definitions.column(field)
    condition = compilation.wording.scope.spellings.matched_in(condition.copy())

    def verdict(value: Scalar) -> exp.Expr:
        constant = grouped(literal(value, found.kind if found else None))
        test = condition.transform(lambda n: constant.copy() if isinstance(n, exp.Column) else n)
        return exp.case().when(test, exp.convert(1)).else_(exp.convert(0))

    return exp.select(*map(verdict, values)).sql(compilation.dialect)
