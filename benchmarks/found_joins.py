"""How many declared joins `init` finds once the declarations are gone, and how many false ones.

    python benchmarks/found_joins.py DATA_FOLDER [--shorten] [--list]

The folder holds spider/ (database/*.sqlite, tables.json) and chinook/ (Parquet, schema.json).
A found join that is not declared counts as false, even if it is true. With --shorten, each
column gets its table's prefix and its words are cut to four letters.
"""

import argparse
import json
import re
import sqlite3
import tempfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import duckdb
import inflection

from steward.bot.service.project import Project
from steward.bot.service.setup import init_project
from steward.knowledge_ingest.files.stage import quoted

Pair = frozenset[str]  # the two columns that a join makes equal, as table.column in lower case
Column = tuple[str, str]  # with its table first
Names = dict[str, dict[str, str]]  # table: column: its name in the copy


class Database(NamedTuple):
    group: str
    name: str
    source: Path
    declared: set[Pair]


def half(name: str) -> str:
    return "tuning" if zlib.crc32(name.encode()) % 2 else "held-out"


def pair(*columns: str) -> Pair:
    return frozenset(column.lower() for column in columns)


def shortened(table: str, column: str) -> str:
    """Returns `trc_albu_id` for `Track.AlbumId`, as an older system might name it."""
    parts = re.findall(r"[^\W_]+", inflection.underscore(column))
    prefix = (table[0] + re.sub("[aeiou_]", "", table[1:].lower()))[:3]
    return "_".join([prefix, *(part[:4] for part in parts)]).lower()


def renamed(columns: dict[str, list[str]], shorten: bool) -> Names:
    """Returns each column's name in the copy. One that would be taken twice stays as it is."""
    names: Names = {}
    for table, each in columns.items():
        short = [shortened(table, column) for column in each]
        names[table] = {
            column: new if shorten and short.count(new) == 1 else column
            for column, new in zip(each, short, strict=True)
        }
    return names


def pairs_of(keys: Iterable[tuple[Column, Column]], names: Names) -> set[Pair]:
    return {pair(*(f"{table}.{names[table][name]}" for table, name in key)) for key in keys}


def select_list(columns: dict[str, str]) -> str:
    return ", ".join(f"{quoted(old)} AS {quoted(new)}" for old, new in columns.items())


def spider(data: Path, scratch: Path, shorten: bool) -> Iterator[Database]:
    for schema in json.loads((data / "tables.json").read_text()):
        name, tables = schema["db_id"], schema["table_names_original"]
        listed = [(tables[table], column) for table, column in schema["column_names_original"]]
        columns = {t: [c for table, c in listed[1:] if table == t] for t in tables}
        columns.pop("sqlite_sequence", None)
        names, copy = renamed(columns, shorten), scratch / f"{name}.sqlite"
        source = (data / "database" / copy.name).resolve()
        with closing(sqlite3.connect(copy, uri=True)) as db:
            db.execute("ATTACH ? AS source", [f"{source.as_uri()}?mode=ro"])
            for table, each in names.items():  # a copy made this way has no keys
                rows = f"SELECT {select_list(each)} FROM source.{quoted(table)}"
                db.execute(f"CREATE TABLE main.{quoted(table)} AS {rows}")
        keys = [(listed[many], listed[one]) for many, one in schema["foreign_keys"]]
        yield Database(f"Spider, {half(name)}", name, copy, pairs_of(keys, names))


def chinook(data: Path, scratch: Path, shorten: bool) -> Database:
    schema = json.loads((data / "schema.json").read_text())
    names = renamed({name: list(table["columns"]) for name, table in schema.items()}, shorten)
    with duckdb.connect(copy := scratch / "chinook.duckdb") as db:
        for table, each in names.items():
            rows = f"SELECT {select_list(each)} FROM read_parquet(?)"
            db.execute(f"CREATE TABLE {quoted(table)} AS {rows}", [str(data / f"{table}.parquet")])
    keys = [
        ((name, key["column"]), (key["table"], key["references"]))
        for name, table in schema.items()
        for key in table["foreign_keys"]
    ]
    return Database("Chinook", "chinook", copy, pairs_of(keys, names))


def found_in(source: Path, root: Path) -> set[Pair]:
    init_project(root, source)
    with Project(root) as project:
        return {
            pair(f"{table.name}.{many}", f"{join.one}.{one}")
            for table in project.catalogs.current().tables()
            for join in table.joins
            for many, one in zip(join.many_columns, join.one_columns, strict=True)
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--shorten", action="store_true")
    parser.add_argument("--list", action="store_true", help="name the missed and undeclared joins")
    given = parser.parse_args()
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for group, name, source, declared in (
            *spider(given.data / "spider", scratch, given.shorten),
            chinook(given.data / "chinook", scratch, given.shorten),
        ):
            found = found_in(source, scratch / name)
            totals[group].update(
                databases=1, declared=len(declared), found=len(found), right=len(found & declared)
            )
            for fault, pairs in (("missed", declared - found), ("undeclared", found - declared)):
                for columns in sorted(map(sorted, pairs)) if given.list else ():
                    print(f"{group}: {name}: {fault}: {' = '.join(columns)}")
    print("| | Databases | Declared joins found | Found joins that are false |\n|---|---|---|---|")
    for group, n in sorted(totals.items()):
        false = n["found"] - n["right"]
        print(
            f"| {group} | {n['databases']} "
            f"| {n['right']} of {n['declared']} ({n['right'] / n['declared']:.0%}) "
            f"| {false} of {n['found']} ({false / max(n['found'], 1):.0%}) |"
        )


if __name__ == "__main__":
    main()
