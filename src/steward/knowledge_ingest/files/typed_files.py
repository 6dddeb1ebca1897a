"""Parquet and DuckDB files, which state their own types."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import duckdb

from steward.knowledge_ingest.declared import Reference, View
from steward.knowledge_ingest.files.columns import iso_readings
from steward.knowledge_ingest.files.stage import exact_path, literal, quoted
from steward.knowledge_ingest.files.store import HOME_SCHEMA, Store, TableName, catalog_name

TABLES = """
SELECT schema_name, table_name, comment, '' FROM duckdb_tables() WHERE database_name = 'source'
UNION ALL
SELECT schema_name, view_name, comment, sql FROM duckdb_views() WHERE database_name = 'source'
ORDER BY ALL
"""
COMMENTS = """
SELECT schema_name, table_name, column_name, comment
FROM duckdb_columns() WHERE database_name = 'source' AND comment <> ''
"""
CONSTRAINTS = """
SELECT schema_name, table_name,
       constraint_type, constraint_column_names, referenced_table, referenced_column_names
FROM duckdb_constraints() WHERE database_name = 'source'
"""


def load_parquet(store: Store, path: Path) -> None:
    stage = store.stage(path)
    file = f"read_parquet({literal(exact_path(path))}, hive_partitioning = false)"
    store.database.execute(
        f"DROP TABLE IF EXISTS temp.staged; CREATE TEMP VIEW staged AS FROM {file}"
    )
    columns = []
    types = {quoted(name): type_name for name, type_name in stage.column_types("staged").items()}
    dates = iso_readings(stage, [column for column in types if types[column] == "VARCHAR"])
    for column, type_name in types.items():
        value = column
        if reading := dates.get(column):
            value = reading.read(column)
        elif type_name in ("FLOAT", "DOUBLE"):  # data frames write NaN for "no value"
            value = f"CASE WHEN NOT isnan({column}) THEN {column} END"
        columns.append(f"{value} AS {column}")
    store.create(stage, TableName(store.stem(path)), f"SELECT {', '.join(columns)} FROM {file}")
    store.database.execute("DROP VIEW temp.staged")


def load_duckdb(store: Store, path: Path, home: str) -> None:
    """Copies tables, and views as tables. The file's default schema becomes `home`."""
    run = store.database.execute
    run(f"ATTACH {literal(str(path.absolute()))} AS source (READ_ONLY, TYPE duckdb)")
    comments, constraints = _by_table(store, COMMENTS), _by_table(store, CONSTRAINTS)
    tables = run(TABLES).fetchall()
    for done, (schema, name, comment, view) in enumerate(tables):
        store.progress(f"Loading {name}", done, len(tables))
        stage = store.stage(f"{path}, table '{name}'")
        into = home if schema == HOME_SCHEMA else schema
        try:
            copy = store.copy_table(stage, into, name, f"FROM {quoted('source', schema, name)}")
        except (duckdb.CatalogException, duckdb.BinderException, duckdb.IOException) as error:
            if isinstance(error, duckdb.IOException) and not view:
                raise  # the file itself is damaged, where a view may only miss another file
            stage.note(f"skipped, because it cannot be read: {str(error).splitlines()[0]}")
            continue
        if comment:
            run(f"COMMENT ON TABLE {copy} IS {literal(comment)}")
        for column, text in comments[schema, name]:
            run(f"COMMENT ON COLUMN {copy}.{quoted(column)} IS {literal(text)}")
        known = catalog_name(name, into)
        if view:
            store.declared.copies[known] = View(view, "duckdb")
        for kind, columns, one, one_columns in constraints[schema, name]:
            if kind == "PRIMARY KEY":
                store.declared.keys[known] = tuple(columns)
            elif kind == "FOREIGN KEY":
                reference = (known, tuple(columns), catalog_name(one, into), tuple(one_columns))
                store.declared.references.append(Reference(*reference))
    run("DETACH source")


def _by_table(store: Store, query: str) -> dict[tuple[str, str], list[list[Any]]]:
    """Reads a listing once, since asking it of one table costs as much as asking it of all."""
    found = defaultdict(list)
    for schema, name, *row in store.database.execute(query).fetchall():
        found[schema, name].append(row)
    return found
