"""What a warehouse holds, as it reports it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ColumnSchema:
    name: str  # exactly as stored
    type: str  # in the warehouse's dialect, such that sqlglot can parse it
    comment: str = ""


@dataclass(frozen=True)
class ForeignKey:
    columns: tuple[str, ...]
    to_path: tuple[str, ...]
    to_columns: tuple[str, ...]


@dataclass(frozen=True)
class TableSchema:
    # What the catalog and the policy call it: `table` in the connection's default schema,
    # `schema.table` elsewhere in its database, else `database.schema.table`.
    name: str
    # The stored names, outermost first, ending with the table's. Quoted, they name it in SQL.
    path: tuple[str, ...]
    columns: tuple[ColumnSchema, ...]
    is_view: bool = False
    comment: str = ""
    # As declared, where the driver reads them.
    key: tuple[str, ...] = ()
    foreign_keys: tuple[ForeignKey, ...] = ()
