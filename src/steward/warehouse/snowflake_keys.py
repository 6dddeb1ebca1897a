"""The keys that are declared in Snowflake, which only SHOW lists with their columns."""

from collections import defaultdict
from typing import Any

from snowflake.connector import errors
from sqlglot import exp

from steward.warehouse.listing import ListedConstraint

Row = dict[str, Any]


def declared_keys(cursor: Any, database: str) -> list[ListedConstraint]:
    """Returns one database's primary keys, and its foreign keys to its own tables."""
    primary = _shown(cursor, "PRIMARY", database, ("schema_name", "table_name"))
    foreign = _shown(cursor, "IMPORTED", database, ("fk_schema_name", "fk_table_name", "fk_name"))
    found = [
        ListedConstraint(schema, table, True, [row["column_name"] for row in rows], "", "", ())
        for (schema, table), rows in primary.items()
    ]
    return found + [
        ListedConstraint(
            schema,
            table,
            False,
            [row["fk_column_name"] for row in rows],
            rows[0]["pk_schema_name"],
            rows[0]["pk_table_name"],
            [row["pk_column_name"] for row in rows],
        )
        for (schema, table, _), rows in foreign.items()
        if rows[0]["pk_database_name"] == database
    ]


def _shown(
    cursor: Any, kind: str, database: str, by: tuple[str, ...]
) -> dict[tuple[str, ...], list[Row]]:
    """Returns the rows of each key, in the order of its columns."""
    name = exp.to_identifier(database, quoted=True).sql("snowflake")
    try:
        cursor.execute(f"SHOW {kind} KEYS IN DATABASE {name}")
    except errors.ProgrammingError:  # too many to list: names and data still give most of them
        return {}
    fields = [column[0].lower() for column in cursor.description]
    rows = (dict(zip(fields, row, strict=True)) for row in cursor.fetchall())
    keys = defaultdict(list)
    for row in sorted(rows, key=lambda row: int(row["key_sequence"])):
        keys[tuple(row[field] for field in by)].append(row)
    return dict(sorted(keys.items()))
