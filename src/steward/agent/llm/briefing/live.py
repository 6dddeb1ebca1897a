"""Asks the warehouse, as the asker, where the catalog is silent or may be out of date."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

from steward.agent.compile.clock import own_time
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.lookups import date_range_sql, values_sql
from steward.agent.llm.briefing.facts import Fact, Need, Quote, line
from steward.agent.queries.queries import Queries
from steward.agent.scope.definitions import UnknownName, own_columns
from steward.agent.scope.scope import Scope
from steward.agent.tasks.asking import AskBack, Declined
from steward.agent.tasks.intent import Field, Intent, Measure
from steward.catalog.model import Column, ColumnRef, Table
from steward.catalog.search.table_items import TableSource
from steward.policy.request import QueryFailed, Refused

DATES = "Dates"
LIVE = "In the warehouse now"
MAX_LOOKUPS = 3
MAX_VALUES = 12
LONGEST_VALUE = 40


def is_stale(scope: Scope) -> bool:
    made_at = TableSource(scope.search.state, scope.access.catalog).made_at()
    oldest = datetime.now(UTC) - timedelta(days=scope.settings.search.stale_after_days)
    return made_at is None or made_at < oldest


def live_values(
    queries: Queries, columns: Iterable[tuple[Table, Column]], quotes: list[Quote]
) -> Iterator[Fact]:
    """All the values of a category, or nothing: a few of many would pass for all."""
    wanted = [
        (table, column) for table, column in columns if _may_list(queries.scope, table, column)
    ]
    if wanted and not is_stale(queries.scope):
        wanted = [
            (t, c) for t, c in wanted if not queries.view.some_values(ColumnRef(t.name, c.name), 1)
        ]
    for table, column in wanted[:MAX_LOOKUPS]:
        field = Field(table=table.name, name=column.name)
        rows = _rows(queries, values_sql(Compilation(queries.wording), field, limit=MAX_VALUES + 1))
        values = sorted(str(value) for (value,) in rows if value is not None)
        is_few = values and len(rows) <= MAX_VALUES and max(map(len, values)) <= LONGEST_VALUE
        if is_few and all(map(queries.is_impersonal, values)):
            quotes.append(Quote(table.name, [column.name], values))
            name = f"{table.name}.{column.name}"
            yield Fact(LIVE, f"live:{name}", line(name, "is one of", repr(values)[1:-1]), Need.HIGH)


def date_ranges(queries: Queries, measures: Iterable[Measure]) -> dict[Measure, Fact]:
    """Returns the first and last day that the asker sees, for a few measures of unlike dates."""
    dated: dict[str, Measure] = {}
    for measure in measures:
        with suppress(AskBack, UnknownName):
            metric = queries.definitions.aggregates(measure)[0]
            if time := own_time(Compilation(queries.wording), metric):
                dated.setdefault(time, measure)
        if len(dated) == MAX_LOOKUPS:
            break
    facts = {}
    for time, measure in dated.items():
        with suppress(AskBack, Declined, UnknownName):
            if days := _date_range(queries, time, measure):
                name = measure.metric or measure.rows_of
                text = line(f"{name} has rows from {days[0]} to {days[1]}.")
                facts[measure] = Fact(DATES, f"dates:{name}", text, Need.HIGH)
    return facts


def _date_range(queries: Queries, time: str, measure: Measure) -> tuple[date, date] | None:
    scope, definitions = queries.scope, queries.definitions
    for node in own_columns(definitions.tree(time)):
        column = definitions.column_at(ColumnRef(node.table, node.name))
        if not _is_open(scope, definitions.table(node.table), column):
            return None
    sql = date_range_sql(Compilation(queries.wording), measure)
    if sql is None or queries.suppresses(Intent(measures=(measure,))):
        return None
    request = replace(queries.request, origin="metrics")
    limited = queries.catalog_rules.limit(sql)
    return queries.recent.range_of(limited, request, queries.access.fingerprint, scope.today())


def _may_list(scope: Scope, table: Table, column: Column) -> bool:
    is_category = column.kind == "text" and column.role in ("dimension", None)
    return is_category and column.name != table.label and _is_open(scope, table, column)


def _is_open(scope: Scope, table: Table, column: Column) -> bool:
    access = scope.access.table(table.name)
    is_free = access is not None and not access.min_group_size
    is_clear = not column.pii and scope.access.sees_clear(table.name, column.name)
    return is_free and is_clear and scope.settings.model.share_rows


def _rows(queries: Queries, sql: str) -> tuple[tuple[object, ...], ...]:
    """A lookup is never worth a failure, or asking the person about a large scan."""
    try:
        return tuple(queries.run(sql).rows)
    except (Refused, QueryFailed, AskBack, Declined):
        return ()
