"""Reads the directory from a table, through the gateway like any other query."""

from sqlglot import exp

from steward.catalog.names import Names
from steward.catalog.snapshot import Snapshot
from steward.core.errors import ConfigError
from steward.policy.directory.listing import Listing, cell_of
from steward.policy.gateway import Gateway
from steward.policy.request import Request, SystemSubject

MAX_ROWS = 1_000_000


def read_table(gateway: Gateway, catalog: Snapshot, name: str, operator: str) -> Listing:
    table = catalog.table(name)
    if table is None:
        table = Names({t.name: t for t in catalog.tables()}, catalog.dialect).table(name, "--table")
    path = ".".join(exp.to_identifier(p, quoted=True).sql(catalog.dialect) for p in table.path)
    request = Request(SystemSubject("directory"), operator=operator, max_rows=MAX_ROWS)
    result = gateway.run(f"SELECT * FROM {path}", request)
    if result.truncated:
        raise ConfigError(f"{table.name} is too large to read whole. Sync from a smaller view.")
    records = [
        (f"row {number}", dict(zip(result.columns, map(cell_of, row), strict=True)))
        for number, row in enumerate(result.rows, start=1)
    ]
    return Listing(table.name, list(result.columns), records)
