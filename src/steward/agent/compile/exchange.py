"""Converts amounts into the catalog's currency, by its table of rates."""

from datetime import date
from typing import TYPE_CHECKING

from sqlglot import exp

from steward.agent.compile.calendar.stored import DATED, as_time
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.row_dates import is_line
from steward.agent.compile.spelling import column, identifier, named, table_node
from steward.agent.compile.spine import period_starts
from steward.agent.tasks.intent import Field, Measure
from steward.catalog.entries import ExchangeRates
from steward.catalog.exchange_rates import rates_code
from steward.catalog.model import ColumnRef
from steward.catalog.units import minor_units

if TYPE_CHECKING:
    from steward.agent.compile.clock import Clock
    from steward.agent.compile.source import Source

# Marks on nodes, by which a sum can later be converted once for each currency and day.
RATE, DAY_OF_RATE, JOINS_RATES = "rate", "day_of_rate", "joins_rates"


class Exchange:
    """The rates that one source joins to. Each row meets at most one."""

    def __init__(self, source: "Source") -> None:
        self._source, self._compilation = source, source.compilation
        self._joined: dict[ColumnRef, tuple[str, ExchangeRates, exp.Expr]] = {}
        self.rate_date: str | None = None  # a metric's own; set it before any amount is read

    def converted(self, amount: exp.Expr, currency: ColumnRef) -> exp.Expr:
        """Returns the amount in the catalog's currency, or as it is if there are no rates."""
        rates = self._compilation.wording.scope.currencies.rates([currency])
        if rates is None:
            return amount
        rate = self.rate(currency, rates)
        if rates.multiply_by:
            return exp.paren(exp.Mul(this=amount, expression=rate), copy=False)
        return exp.paren(exp.Div(this=amount, expression=rate, typed=False), copy=False)

    def in_hundredths(self, amount: exp.Expr, reference: ColumnRef) -> exp.Expr:
        """Returns an amount in its currency's smallest unit as hundredths: a yen is a hundred."""
        currency = self._compilation.wording.scope.currencies.column_for(reference)
        counts = minor_units()
        factor: exp.Expr
        if currency:
            case = exp.case()
            for count in sorted(set(counts.values())):
                codes = [exp.convert(code) for code in counts if counts[code] == count]
                case.when(self._code(currency).isin(*codes), _hundredths(count), copy=False)
            factor = case.else_(exp.convert(1), copy=False)
        elif self._own_currency() in counts:
            factor = _hundredths(counts[self._own_currency()])
        else:
            return amount
        return exp.paren(exp.Mul(this=amount, expression=factor), copy=False)

    def rate(self, currency: ColumnRef, rates: ExchangeRates) -> exp.Expr:
        """Returns a row's rate. It is empty if the table has none for it."""
        if currency not in self._joined:
            alias = self._compilation.free_name("exchange")
            self._joined[currency] = (alias, rates, self._match(currency, rates, alias))
        is_own = self._code(currency).eq(exp.convert(self._own_currency()))
        found = self._column("rate", self._joined[currency][0])
        rate = exp.case().when(is_own, exp.convert(1)).else_(found)
        rate.meta[RATE] = True
        return rate

    def join_to(self, query: exp.Select) -> exp.Select:
        for alias, rates, match in self._joined.values():
            table = self._by_month(self._rates(rates)).subquery(
                identifier(alias, self._compilation.dialect)
            )
            query.join(table, on=match.copy(), join_type="left", copy=False)
            query.args["joins"][-1].meta[JOINS_RATES] = True
        return query

    def _own_currency(self) -> str:
        return (self._compilation.definitions.view.conventions.currency or "").upper()

    def _code(self, currency: ColumnRef) -> exp.Expr:
        return _as_code(self._source.field(Field(table=currency.table, name=currency.column)))

    def _match(self, currency: ColumnRef, rates: ExchangeRates, alias: str) -> exp.Expr:
        match: exp.Expr = self._code(currency).eq(self._column("code", alias))
        if not rates.date:
            return match
        clock = self._clock(currency)
        day = clock.bucket("day")
        day.meta[DAY_OF_RATE] = True
        if days := self._rated_days():
            last_month = exp.cast(exp.convert(days[1].replace(day=1).isoformat()), "date")
            month = exp.Anonymous(this="LEAST", expressions=[clock.bucket("month"), last_month])
            match = exp.and_(match, month.eq(self._column("in_month", alias)))
        start, end = self._column("first_day", alias), self._column("next_day", alias)
        return exp.and_(match, day.copy() >= start, day < end)

    def _rated_days(self) -> tuple[date, date] | None:
        return self._compilation.wording.scope.currencies.rated_days

    def _by_month(self, rates: exp.Select) -> exp.Select:
        """Lists each rate under every month in which it holds.

        A row is then compared with the rates of its month, and not with all of its currency's.
        """
        days, dialect = self._rated_days(), self._compilation.dialect
        if days is None:
            return rates
        months = period_starts(self._compilation, days[0].replace(day=1), days[1], "month")
        start, after = (exp.column(name, "months") for name in ("period_start", "next_start"))
        first_day, next_day = (self._column(name, "held") for name in ("first_day", "next_day"))
        columns = (self._column(each.output_name, "held") for each in rates.selects)
        query = exp.select(*columns, named(start.copy(), "in_month", dialect))
        query.from_(rates.subquery(identifier("held", dialect)), copy=False)
        overlaps = exp.and_(first_day < after, next_day > start)
        return query.join(months.subquery("months"), on=overlaps, copy=False)

    def _clock(self, currency: ColumnRef) -> "Clock":
        # A clock reads its date through a source, so it cannot be imported before one.
        from steward.agent.compile.clock import Clock

        time = self.rate_date or date_of_rate(self._compilation, self._source.table.name, currency)
        return Clock(self._source, time, None)

    def _rates(self, rates: ExchangeRates) -> exp.Select:
        """Returns one row for each currency and day, with the day on which the next takes over."""
        dialect = self._compilation.dialect
        table = self._compilation.definitions.table(rates.table)

        coded = rates_code(rates, table)
        assert coded  # or the asker would have no rates
        of_codes, join = coded
        alias = table.path[-1] if join else None

        def own(name: str) -> exp.Column:
            found = self._compilation.definitions.column_at(ColumnRef(table.name, name))
            return self._column(found.name, alias)

        name = self._compilation.definitions.column_at(of_codes).name
        code, rate = _as_code(self._column(name, "codes" if join else None)), own(rates.rate)
        # Two different rates for one day are no rate: either might be the wrong one.
        lowest, highest = exp.Min(this=rate.copy()), exp.Max(this=rate.copy())
        columns = {"code": code, "rate": exp.case().when(lowest.copy().eq(highest), lowest)}
        keys = [code.copy()]
        conditions: list[exp.Expr] = [rate > 0]
        if rates.to:
            conditions.append(_as_code(own(rates.to)).eq(exp.convert(self._own_currency())))
        if rates.date:
            dated = self._compilation.definitions.column_at(ColumnRef(table.name, rates.date))
            wording = self._compilation.wording
            time, _ = as_time(wording, table.name, own(rates.date), dated.kind, dated)
            day = exp.cast(time, "date")
            following = exp.Window(
                this=exp.Lead(this=day.copy()),
                partition_by=[code.copy()],
                order=exp.Order(expressions=[exp.Ordered(this=day.copy())]),
            )
            never = exp.cast(exp.convert("9999-12-31"), "date")
            columns["first_day"] = day
            columns["next_day"] = exp.Coalesce(this=following, expressions=[never])
            keys.append(day.copy())
            conditions.append(exp.not_(own(rates.date).is_(exp.null())))
        query = exp.select(*(named(node, name, dialect) for name, node in columns.items()))
        query.from_(table_node(table, table.path[-1], dialect), copy=False)
        if join:
            pairs = zip(join.many_columns, join.one_columns, strict=True)
            on = exp.and_(*(own(many).eq(self._column(one, "codes")) for many, one in pairs))
            codes = table_node(self._compilation.definitions.table(join.one), "codes", dialect)
            query.join(codes, on=on, copy=False)
        return query.where(*conditions, copy=False).group_by(*keys, copy=False)

    def _column(self, name: str, table: str | None) -> exp.Column:
        return column(name, table, self._compilation.dialect)


def date_of_rate(compilation: Compilation, table: str, currency: ColumnRef) -> str:
    """Returns the table's own date, or its header's. No question's or metric's date moves it."""
    from steward.agent.compile.clock import time_of

    definitions, outline = compilation.definitions, compilation.definitions.view.outline
    # The whole table, so that a date which is hidden does not give way to another.
    rows = definitions.view.whole_table(table) or definitions.table(table)
    has_dates = any(each.kind in DATED or each.role == "time" for each in rows.columns)
    joins = () if has_dates else rows.joins
    headers = [join.one for join in joins if is_line(rows, outline(join.one), join.many_columns)]
    holders = [join.one for join in joins if join.one == currency.table]
    for name in (table, *headers, *holders):
        if time := outline(name).time:
            return definitions.dimension(Field(table=name, name=time)).sql
    return time_of(compilation, definitions.metric(Measure(rows_of=table)), None)


def _hundredths(count: int) -> exp.Expr:
    return exp.Literal.number(f"{100 / count:.1f}")


def _as_code(text: exp.Expr) -> exp.Expr:
    return exp.Upper(this=exp.Trim(this=text))
