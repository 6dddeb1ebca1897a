"""The public query sets, each as (name, tables, queries) in a dialect."""

import json
import sqlite3
from collections import defaultdict
from contextlib import closing
from random import Random

import sqlglot
from sqlglot import exp

from steward.policy.oracle.reference.tables import Column, Table

FACT_ROWS, DIMENSION_ROWS = 400, 24


def spider(data, dialect):
    """The real databases. The queries are SQLite's, translated by sqlglot."""
    queries = defaultdict(list)
    for line in (data / "spider" / "dev.jsonl").read_text().splitlines():
        entry = json.loads(line)
        queries[entry["db_id"]].append(entry["query"])
    for name, texts in sorted(queries.items()):
        tables = _sqlite_tables(data / "spider" / "database" / f"{name}.sqlite")
        columns = {column.name for table in tables for column in table.columns}
        yield name, tables, [_from_sqlite(text, columns, dialect) for text in texts]


def tpc(data, dialect):
    """The real schemas and queries, on small made-up tables that hold the queries' constants."""
    for name in ("tpch", "tpcds"):
        folder = data / "tpc-queries"
        schema = json.loads((folder / f"{name}_schema.json").read_text())
        texts = [
            entry["query"] for entry in json.loads((folder / f"{name}_queries.json").read_text())
        ]
        trees = [sqlglot.parse_one(text, "duckdb") for text in texts]
        constants, random = _constants(trees), Random(name)
        tables = [_made_up(table, types, constants, random) for table, types in schema.items()]
        yield name, tables, texts if dialect == "duckdb" else [t.sql(dialect) for t in trees]


def _sqlite_tables(path):
    tables = []
    with closing(sqlite3.connect(f"file:{path}?mode=ro&immutable=1", uri=True)) as database:
        listed = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
        for (name,) in database.execute(listed).fetchall():
            cursor = database.execute(f'SELECT * FROM "{name}"')
            rows = cursor.fetchall()
            columns = tuple(
                Column(column[0].lower(), _type_of({type(row[place]) for row in rows}))
                for place, column in enumerate(cursor.description)
            )
            cells = tuple(tuple(None if c is None else str(c) for c in row) for row in rows)
            tables.append(Table(name.lower(), ("main", name.lower()), columns, cells))
    return tables


def _type_of(types):
    return "TEXT" if str in types else "DOUBLE PRECISION" if float in types else "BIGINT"


def _from_sqlite(text, columns, dialect):
    tree = sqlglot.parse_one(text, "sqlite")
    for column in list(tree.find_all(exp.Column)):  # SQLite reads "France" as a string
        if column.this.args.get("quoted") and column.name.lower() not in columns:
            column.replace(exp.Literal.string(column.name))
    return tree.sql(dialect)


def _constants(trees):
    """For each column, the values that queries compare it with, as often as they do."""
    found = defaultdict(list)
    for tree in trees:
        for test in tree.find_all(exp.Predicate):
            if isinstance(test.this, exp.Column) and not test.find(exp.Select):
                for operand in list(test.iter_expressions())[1:]:
                    if literal := operand.find(exp.Literal):
                        found[test.this.name.lower()].append(literal.name.replace("%", ""))
    return found


def _made_up(name, types, constants, random):
    is_fact = name.endswith(("sales", "returns")) or name in ("lineitem", "partsupp", "inventory")
    size = FACT_ROWS if is_fact else 10 * DIMENSION_ROWS if name == "date_dim" else DIMENSION_ROWS
    columns = tuple(
        Column(column, "DOUBLE PRECISION" if written == "DOUBLE" else written)
        for column, written in types.items()
    )
    rows = tuple(
        tuple(_cell(column, constants[column.name], random) for column in columns)
        for _ in range(size)
    )
    return Table(name, ("main", name), columns, rows)


def _cell(column, constants, random):
    if column.name.endswith(("_sk", "key", "_number")):  # few keys, so that joins find rows
        return str(random.randint(1, 40 if "date" in column.name else 12))
    if random.random() < 0.02:
        return None
    if column.type == "DATE":
        dates = [value for value in constants if value.count("-") == 2]
        return random.choice([*dates, f"{random.randint(1993, 2002)}-{random.randint(1, 12)}-15"])
    if column.type == "TEXT":
        return random.choice(constants) if constants else f"{random.choice('abc')}@example.com"
    if constants and random.random() < 0.9:
        value = float(random.choice(constants))
        return str(int(value) if "INT" in column.type else value)
    return str(random.randint(1, 90))
