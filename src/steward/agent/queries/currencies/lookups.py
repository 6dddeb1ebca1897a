"""Looks up which currencies the rows of a question hold, and which of them lack a rate."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from sqlglot import exp

from steward.agent.compile.blocks import Block, Group, Rows, rows_of
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.listing import listed_table
from steward.agent.compile.lookups import first_and_last_day
from steward.agent.compile.subtotals import with_subtotals_first
from steward.agent.queries.queries import Queries
from steward.agent.tasks.intent import Field, Intent, Measure
from steward.catalog.entries import ExchangeRates
from steward.catalog.model import ColumnRef
from steward.catalog.timing import PLAIN


class Amounts(NamedTuple):
    """Rows with amounts that a question adds, ranks or compares with a number."""

    rows: Rows
    columns: tuple[Field, ...]
    currency: ColumnRef

    @property
    def field(self) -> Field:
        return Field(table=self.currency.table, name=self.currency.column)


def amounts_of(queries: Queries, intent: Intent, *, in_period: bool) -> list[Amounts]:
    """`in_period` leaves out the rows of other dates, where the figures cannot rest on them."""
    measures = [*intent.measures, *(threshold.measure for threshold in intent.thresholds)]
    if intent.against_target:
        measures += filter(None, map(queries.definitions.target, intent.measures))
    if not measures and (intent.rows_of or intent.groups):
        measures = [Measure(rows_of=listed_table(queries.definitions, intent))]
    if not in_period or intent.compare or intent.absent_in:
        intent = intent.model_copy(update={"period": None, "grain": None})
    found = (each for measure in measures for each in _amounts(queries, intent, measure))
    return list(dict.fromkeys(found))


def _amounts(queries: Queries, intent: Intent, measure: Measure) -> Iterator[Amounts]:
    definitions, currencies = queries.definitions, queries.scope.currencies
    # Zero is the same in every currency.
    tests = [each for each in (*intent.filters, *measure.filters) if any(each.values)]
    tested = [each for each in tests if currencies.columns_of(each.field)]
    fields = [each.field for each in tested]
    if intent.ranking and isinstance(intent.ranking.by, Field):
        fields.append(intent.ranking.by)
    fragments = [definitions.dimension(field).sql for field in fields]
    for part in definitions.aggregates(measure):
        trees = map(definitions.tree, (*fragments, currencies.added_in(part)))
        by_currency: dict[ColumnRef | None, list[Field]] = {}
        for node in (node for tree in trees for node in currencies.amounts(tree)):
            currency = currencies.column_for(ColumnRef(node.table, node.name))
            by_currency.setdefault(currency, []).append(Field(table=node.table, name=node.name))
        for currency, columns in by_currency.items():
            assert currency
            rows = rows_of(Compilation(queries.wording), intent, measure, part, intent.filters)
            # A row with no rate would fail a test of its amount, and so go unnoticed.
            filters = tuple(each for each in rows.filters if not (each in tested or each.among))
            period = rows.period if rows.timing.is_plain else None
            rows = replace(rows, filters=filters, period=period, timing=PLAIN, among=())
            yield Amounts(rows, tuple(dict.fromkeys(columns)), currency)


def held(queries: Queries, intent: Intent, amounts: Amounts) -> list[Any]:
    """Returns the values of the currency column in those of the rows that have an amount."""
    block = _block(queries, intent, amounts, by_currency=True)
    has_amount = _has_amount(block, amounts)
    query = block.select(block.keys["currency"].copy()).where(has_amount)
    return [value for (value,) in queries.run(query.sql(queries.view.dialect)).rows]


def how_many(queries: Queries, intent: Intent, amounts: Amounts) -> int:
    """Returns the number of currencies in those rows, without naming any."""
    block = _block(queries, intent, amounts, by_currency=False)
    code = exp.Upper(this=exp.Trim(this=exp.cast(block.source.field(amounts.field), "text")))
    codes = exp.Count(this=exp.Distinct(expressions=[code]))
    has_amount = _has_amount(block, amounts)
    rows = queries.run(block.select(codes).where(has_amount).sql(queries.view.dialect)).rows
    return sum(count for (count,) in rows)


def look_up_rated_days(queries: Queries, rates: ExchangeRates) -> None:
    """Finds the days of the first and the last rate, with which a join to them is faster."""
    currencies, table = queries.scope.currencies, queries.definitions.table(rates.table).name
    if rates.date and not currencies.rated_days:
        compilation = Compilation(queries.wording, fetch=lambda sql: queries.run(sql).rows)
        time = queries.definitions.dimension(Field(table=table, name=rates.date)).sql
        currencies.rated_days = first_and_last_day(compilation, table, time, None)


def without_rate(
    queries: Queries, intent: Intent, amounts: Amounts, rates: ExchangeRates
) -> list[Any] | None:
    """Returns None if every row has a rate, and else the currencies that the asker may be told."""

    def run(*, by_currency: bool) -> list[tuple[Any, ...]]:
        block = _block(queries, intent, amounts, by_currency=by_currency)
        rate = block.source.cells.exchange.rate(amounts.currency, rates)
        has_amount = _has_amount(block, amounts)
        counts = exp.Count(this=exp.Star()), exp.Count(this=rate)
        query = block.select(*counts, *(key.copy() for key in block.keys.values()))
        query, dialect = query.where(has_amount), queries.view.dialect
        if not block.source.compilation.is_suppressed:
            query = with_subtotals_first(query, dialect)
        rows = queries.run(query.sql(dialect)).rows
        return [row[2:] for row in rows if row[0] != row[1]]

    # A policy may leave a small currency out of a split, but not out of the total.
    return [value for (value,) in run(by_currency=True)] if run(by_currency=False) else None


def _block(queries: Queries, intent: Intent, amounts: Amounts, *, by_currency: bool) -> Block:
    compilation = Compilation(queries.wording, fetch=lambda sql: queries.run(sql).rows)
    compilation.is_suppressed = queries.suppresses(intent)
    groups = [Group("currency", amounts.field)] if by_currency else []
    return Block(compilation, intent, amounts.rows, groups)


def _has_amount(block: Block, amounts: Amounts) -> exp.Expr:
    cells = (block.source.field(column, "label") for column in amounts.columns)
    return exp.or_(*(exp.not_(cell.is_(exp.null())) for cell in cells))
