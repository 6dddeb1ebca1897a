"""The catalog's table of exchange rates, and the columns that name a row's currency."""

from collections.abc import Iterable

from steward.catalog.entries import Conventions, ExchangeRates
from steward.catalog.model import ColumnRef, Join, Table
from steward.catalog.names import Names
from steward.core.errors import ConfigError


def check_currencies(conventions: Conventions, tables: Iterable[Table], names: Names) -> None:
    """Raises if the rates or an amount name a column that is not there."""
    for table in tables:
        for column in (column for column in table.columns if column.currency):
            place, name = f"tables.{table.name}.columns.{column.name}.currency", column.currency
            if name and "." in name:
                names.dotted(name, f"catalog: {place}")
            else:
                names.column(table, name or "", f"catalog: {place}")
    rates, place = conventions.exchange_rates, "catalog: exchange_rates"
    if rates is None:
        return
    if not conventions.currency:
        raise ConfigError(f"{place}: set `currency`, which amounts are converted into.")
    if bool(rates.multiply_by) == bool(rates.divide_by):
        raise ConfigError(f"{place}: name the column of rates as `multiply_by` or as `divide_by`.")
    table = names.table(rates.table, f"{place}.table")
    for key, name in rates.model_dump(exclude={"table"}, exclude_none=True).items():
        if key == "currency" and "." in name and not table.column(name):
            code = names.dotted(name, f"{place}.{key}")
            if not rates_code(rates, table):
                problem = f"{table.name} needs exactly one join to {code.table}"
                raise ConfigError(f"{place}.{key}: {problem}.")
        else:
            names.column(table, name, f"{place}.{key}")


def rates_code(rates: ExchangeRates, table: Table) -> tuple[ColumnRef, Join | None] | None:
    """Returns the column of the rates' codes, and the join to it if it is in another table.

    None if the table, as someone sees it, has no one such join.
    """
    other, _, name = rates.currency.rpartition(".")
    if not other or table.column(rates.currency):
        return ColumnRef(table.name, rates.currency), None
    joins = [join for join in table.joins if join.one.lower() == other.lower() and _is_plain(join)]
    return (ColumnRef(joins[0].one, name), joins[0]) if len(joins) == 1 else None


def _is_plain(join: Join) -> bool:
    return not (join.valid or join.backwards)
