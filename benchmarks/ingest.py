"""What an ingest costs the first time, when nothing has changed, and when one table has.

    python benchmarks/ingest.py [TABLES] [TABLES_WITH_ROWS] [POSTGRES_URL]

The warehouse is `retrieval_data`'s, in DuckDB or in an empty Postgres database. Embeddings are
off, and tables are small or empty: both make the first run cheap, and so the ratio hard to meet.
"""

import resource
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import duckdb
from retrieval_data import Warehouse, add_generated

from steward.bot.service.ingest import ingest
from steward.knowledge_ingest.files.stage import quoted

ROWS = 200
LIMIT = 0.1


def connect(url):
    if url.startswith("duckdb"):
        return closing(duckdb.connect(url.removeprefix("duckdb:///")))
    import psycopg

    return psycopg.connect(url, autocommit=True)


def cell(column, place):
    if column.type == "BIGINT":
        return "n" if place == 0 else f"n * {place} % {ROWS // 2} + 1"
    if column.type == "DATE":
        return f"DATE '2025-01-01' + (n * {place} % 365)::INT"
    return f"'{column.name} ' || chr((97 + n % {place + 2})::INT)"


def build(url, tables, filled):
    with connect(url) as database:
        for start in range(0, len(tables), 200):
            statements = []
            for number, table in enumerate(tables[start : start + 200], start):
                name = quoted(*table.path)
                columns = ", ".join(f"{quoted(c.name)} {c.type}" for c in table.columns)
                statements.append(f"CREATE SCHEMA IF NOT EXISTS {quoted(table.path[0])}")
                statements.append(f"CREATE TABLE IF NOT EXISTS {name} ({columns})")
                if number < filled:
                    cells = ", ".join(cell(c, place) for place, c in enumerate(table.columns))
                    series = f"generate_series(1, {ROWS}) AS s (n)"
                    statements.append(f"INSERT INTO {name} SELECT {cells} FROM {series}")
            database.execute(f"BEGIN; {'; '.join(statements)}; COMMIT")


def timed(label, root):
    wall, cpu = time.perf_counter(), time.process_time()
    found = ingest(root)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    changed = len(found.changes.added + found.changes.refreshed)
    print(f"{label}: {wall:.1f} s, {cpu:.1f} s of CPU, {changed:,} table(s) changed", flush=True)
    assert not found.changes.postponed
    return found, wall, cpu


def main(count=2_000, filled=None, url=None):
    add_generated(warehouse := Warehouse(), int(count), seed=1)
    tables = list({table.name.lower(): table for table in warehouse.tables}.values())[: int(count)]
    filled = int(filled or count)
    with tempfile.TemporaryDirectory() as folder:
        root, url = Path(folder), url or f"duckdb:///{folder}/warehouse.duckdb"
        build(url, tables, filled)
        (root / "steward.yaml").write_text(
            f"warehouse: {{url: '{url}'}}\nsearch: {{embeddings: 'off'}}"
        )
        columns = sum(len(table.columns) for table in tables)
        print(f"{len(tables):,} tables, {filled:,} with rows, {columns:,} columns", flush=True)
        found, *first = timed("first", root)
        same, *again = timed("unchanged", root)
        assert (len(found.rows), same.rows, same.joins) == (len(tables), found.rows, found.joins)
        with connect(url) as database:
            name = quoted(*tables[0].path)
            database.execute(f"INSERT INTO {name} SELECT * FROM {name} LIMIT 1")
        time.sleep(1)  # Postgres publishes a session's counts as it ends
        assert timed("one table changed", root)[0].changes.refreshed == [tables[0].name]
    wall, cpu = (part / whole for part, whole in zip(again, first, strict=True))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{found.joins:,} joins; peak memory {peak:.1f} GB")
    print(f"unchanged / first: {wall:.1%} of the time, {cpu:.1%} of the CPU (limit {LIMIT:.0%})")
    return wall >= LIMIT


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
