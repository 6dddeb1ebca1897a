"""Which column says what currency an amount is in, and which table converts it."""

from collections.abc import Iterable
from datetime import date
from functools import cache

from sqlglot import exp

from steward.agent.scope.definitions import Definitions, own_columns
from steward.agent.tasks.intent import Field, Filter, Measure
from steward.catalog.entries import ExchangeRates
from steward.catalog.exchange_rates import rates_code
from steward.catalog.model import Column, ColumnRef, Metric, Table
from steward.catalog.units import name_words_for, unit_named
from steward.catalog.words import identifier_key, spoken
from steward.policy.access import Access

MIXED = "amounts"  # stands for the currency, and is the format, of figures in several
_CODE_ENDINGS = frozenset({"code", "iso", "cd", "id", "key", "name", "3"})


class Currencies:
    """It reads the whole catalog, since what an amount means does not depend on who asks."""

    def __init__(self, access: Access, definitions: Definitions) -> None:
        self._access, self._definitions = access, definitions
        self.column_for = cache(self._column_for)
        # By currency column, the currency of the rows last asked about, or MIXED.
        self.found: dict[ColumnRef, str] = {}
        self.rated_days: tuple[date, date] | None = None  # of the rates, once looked up
        self.chosen: set[Filter] = set()  # the filters that were added to keep to one currency
        self._fixed: set[ColumnRef] = set()

    def take_as_fixed(self, amount: ColumnRef) -> None:
        """Records the asker's word that the amount is in one currency in all rows."""
        self._fixed.add(amount)
        self.column_for.cache_clear()

    def amounts(self, tree: exp.Expr) -> list[exp.Column]:
        """Returns a fragment's amounts that are each in their own row's currency.

        A fragment that reads a rate of exchange, or tells the currencies apart, has seen to them.
        """
        columns = own_columns(tree)
        amounts = [
            node
            for node in columns
            if self.column_for(ColumnRef(node.table, node.name))
            and not isinstance(node.parent, exp.Count | exp.Distinct | exp.Is)
            and not _is_compared_with_zero(node)
        ]
        read = {ColumnRef(node.table, node.name) for node in columns}
        currencies = {self.column_for(ColumnRef(node.table, node.name)) for node in amounts}
        looked_up, correlated = _in_subqueries(tree)
        is_converted = bool(amounts) and any(map(self.is_rate, read | looked_up | correlated))
        is_told_apart = not {_folded(each) for each in currencies if each}.isdisjoint(
            map(_folded, read | correlated)
        )
        return [] if is_converted or is_told_apart else amounts

    def columns_in(self, fragment: str | None) -> list[ColumnRef]:
        """Returns the currency columns of a fragment's amounts."""
        amounts = self.amounts(self._definitions.tree(fragment))
        found = (self.column_for(ColumnRef(node.table, node.name)) for node in amounts)
        return list(dict.fromkeys(filter(None, found)))

    def columns_of(self, subject: Measure | Field) -> list[ColumnRef]:
        """Returns the currency columns of the amounts that a measure adds, or a field holds."""
        if isinstance(subject, Field):
            return self.columns_in(self._definitions.dimension(subject).sql)
        parts = self._definitions.aggregates(subject)
        found = (column for part in parts for column in self.columns_in(self.added_in(part)))
        return list(dict.fromkeys(found))

    def added_in(self, metric: Metric) -> str | None:
        """Returns the metric's SQL, unless it only counts."""
        is_count = self._definitions.function(metric) in ("count", "distinct")
        return None if is_count else metric.sql

    def code_of(self, subject: Measure | Field) -> str | None:
        """Returns the currency of its figures, or MIXED. None if its rows name none."""
        columns = self.columns_of(subject)
        if not columns:
            return None
        if self.rates(columns):
            return self._definitions.view.conventions.currency
        codes = {self.found.get(column, "") for column in columns}
        return codes.pop() if len(codes) == 1 else MIXED

    def rates(self, currencies: Iterable[ColumnRef]) -> ExchangeRates | None:
        """Returns the catalog's rates, if the asker sees all of them and those columns."""
        view = self._definitions.view
        rates = view.conventions.exchange_rates
        table = rates and view.table(rates.table)
        if not (rates and table and self._access.sees_all_rows(table.name)):
            return None
        code, join = rates_code(rates, table) or (None, None)
        if code is None or not self._access.sees_all_rows(code.table):
            return None
        names = filter(
            None, (rates.rate, rates.date, rates.to, *(join.many_columns if join else ()))
        )
        columns = [*currencies, code, *(ColumnRef(table.name, name) for name in names)]
        columns += [ColumnRef(join.one, name) for name in join.one_columns] if join else []
        return rates if all(map(self.is_clear, columns)) else None

    def is_clear(self, reference: ColumnRef) -> bool:
        column = self._definitions.view.column(*reference)
        return bool(column and self._access.sees_clear(reference.table, column.name))

    def is_rate(self, reference: ColumnRef) -> bool:
        rates = self._definitions.view.conventions.exchange_rates
        if rates and self._access.catalog.table(rates.table) == self._table(reference.table):
            return True
        words, around = _words(reference.column), _words(reference.table)
        says_which = (words | around) & (name_words_for("rate") | name_words_for("currency"))
        is_to_currency = bool(words & {"to", "per", "rate"}) and _names_currency(reference.column)
        is_rate = bool(says_which) and bool(words & {"rate", "factor", "fx"})
        return is_rate or is_to_currency or (words == {"rate"} and "rate" in around)

    def _table(self, name: str) -> Table | None:
        return self._access.catalog.table(name)

    def _column_for(self, amount: ColumnRef) -> ColumnRef | None:
        table = self._table(amount.table)
        column = table and table.column(amount.column)
        if not (table and column) or amount in self._fixed:
            return None
        if column.currency:
            owner, _, name = column.currency.rpartition(".")
            holder = self._table(owner) if owner else table
            found = holder and holder.column(name)
            return ColumnRef(holder.name, found.name) if holder and found else None
        if not _is_amount(table, column):
            return None
        if own := _currency_columns(table):
            return self._code_column(table, _nearest(column, own))
        # Of several parents with a currency, the one that ingest found the rows to belong to.
        reads = (read for f in table.findings if f.kind == "currency" for read in f.reads)
        owners = {read.rpartition(".")[0] for read in reads}
        for join in sorted(table.joins, key=lambda join: join.one not in owners):
            parent = self._table(join.one)
            is_place = _words(join.one) & name_words_for("places")
            if parent and not is_place and (found_there := _currency_columns(parent)):
                return self._code_column(parent, _nearest(column, found_there))
        return None

    def _code_column(self, table: Table, column: Column) -> ColumnRef:
        """A currency's id is followed to its code."""
        for join in table.joins if column.kind != "text" else ():
            parent = self._table(join.one)
            if parent and join.many_columns == (column.name,):
                texts = [each for each in parent.columns if each.kind == "text"]
                codes = [each for each in texts if _words(each.name) & {"code", "iso"}]
                if texts:
                    return ColumnRef(parent.name, (codes or texts)[0].name)
        return ColumnRef(table.name, column.name)


def _in_subqueries(tree: exp.Expr) -> tuple[set[ColumnRef], set[ColumnRef]]:
    """Returns the columns whose values its subqueries give, and those they take from outside."""
    given, outer = set(), set()
    for select in tree.find_all(exp.Select):
        tables = {
            node.alias_or_name.lower(): ".".join(part.name for part in node.parts)
            for node in select.find_all(exp.Table)
        }
        # A subquery in a test, as after IN, only picks rows.
        is_value = not select.find_ancestor(exp.Predicate)
        for node in (n for part in select.selects if is_value for n in part.find_all(exp.Column)):
            names = [tables.get(node.table.lower(), node.table)] if node.table else tables.values()
            given |= {ColumnRef(name, node.name) for name in names}
        for node in select.find_all(exp.Column) if is_value else ():
            if node.table.lower() not in tables:
                outer.add(ColumnRef(node.table, node.name))
    return given, outer


def _folded(reference: ColumnRef) -> tuple[str, str]:
    return reference.table.rpartition(".")[2].lower(), reference.column.lower()


def _is_compared_with_zero(node: exp.Column) -> bool:
    test = node.parent
    return isinstance(test, exp.Predicate) and str(test.args.get("expression")) in ("0", "0.0")


def _words(name: str) -> set[str]:
    return {*identifier_key(name).split(), *spoken(name).split()}


def _names_currency(name: str) -> bool:
    return any((unit := unit_named(word)) and unit.currencies for word in _words(name))


def _currency_columns(table: Table) -> list[Column]:
    def holds_codes(column: Column) -> bool:
        words = [word for word in spoken(column.name).split() if word not in _CODE_ENDINGS]
        is_named = bool(words) and words[-1] in name_words_for("currency")
        is_id = column.kind == "integer" and spoken(column.name).endswith((" id", " key"))
        is_other = _words(column.name) & name_words_for("not_of_amounts")
        return is_named and (column.kind == "text" or is_id) and not is_other

    return [column for column in table.columns if holds_codes(column)]


def _nearest(amount: Column, currencies: list[Column]) -> Column:
    """`fee_currency` goes with `fee_amount`, and the plainest name with the others."""
    words = _words(amount.name)
    return min(currencies, key=lambda c: (-len(words & _words(c.name)), len(c.name)))


def _is_amount(table: Table, column: Column) -> bool:
    if column.kind not in ("integer", "decimal") or column.role in ("key", "time"):
        return False
    unit, words = unit_named(column.unit), _words(column.name)
    if unit and (unit.currencies or unit.kind not in ("money", "scale")):
        return False
    if _names_currency(column.name) or words & {"id", "key"}:
        return False
    # `base_amount` is converted if an `amount` stands beside it. A `base_salary` is not.
    plain = words - name_words_for("converted")
    if plain != words and any(_words(other.name) == plain for other in table.columns):
        return False
    if unit and unit.kind == "money":
        return True
    *_, last = identifier_key(column.name).split() or [""]
    if last in name_words_for("not_money") or words & {"qty", "quantity", "count", "num"}:
        return bool(words & {"hourly", "daily", "nightly"}) or {"price", "per"} <= words
    if words & name_words_for("money"):
        return True
    return column.kind == "decimal" and not words & name_words_for("not_money")


def code_in(cell: object) -> str:
    """Returns the code of the currency that a cell names, or nothing if it names no single one."""
    text = cell.strip() if isinstance(cell, str) else ""
    if (unit := unit_named(text)) and unit.currency:
        return unit.currency
    return text.upper() if len(text) == 3 and text.isascii() and text.isalpha() else ""
