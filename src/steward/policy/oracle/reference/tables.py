"""Tables held in memory, each cell as the text that the warehouse casts it to."""

from dataclasses import dataclass

Row = tuple[str | None, ...]


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    pii: tuple[str, ...] = ()
    scan_before_tag: str | None = None  # "all" or "sentences", if it was tagged while in use


@dataclass(frozen=True)
class Table:
    name: str  # as the policy calls it
    path: tuple[str, ...]  # its schema and its own name, after its database if it has one
    columns: tuple[Column, ...]
    rows: tuple[Row, ...] = ()


def quote(*names: str) -> str:
    return ".".join('"' + name.replace('"', '""') + '"' for name in names)


def literal(value: object) -> str:
    if isinstance(value, bool | int | float):
        return str(value)
    return "'" + str(value).replace("'", "''") + "'"
