"""Finds the tables of Spider's questions among 70,000 generated ones, and times a large catalog.

    python benchmarks/retrieval.py SPIDER_FOLDER --keep FOLDER

The Spider folder holds dev.jsonl, tables.json and database/DB_ID.sqlite. Every second database,
by name, is set aside for tuning and is asked only with --tuning. Building takes about ten minutes,
and `--keep` saves that the next time. It needs the `embeddings` extra and the dev group.
"""

import argparse
import json
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import duckdb
import sqlglot
from retrieval_data import Warehouse, add_generated, add_spider, history
from sqlglot import exp

from steward.agent.tasks.answer import Question
from steward.bot.service.project import Project
from steward.catalog.search import Search
from steward.catalog.search.table_items import TableSource
from steward.catalog.view import CatalogView
from steward.core.logs import configure_logs
from steward.core.settings.search import SearchSettings

TOP = 10
SEED = 1
SHOP = """
CREATE SCHEMA shop;
CREATE TABLE shop.buyers AS SELECT i AS buyer_id, 'C' || i % 5 AS country FROM range(50) t(i);
CREATE TABLE shop.sales AS SELECT i AS sale_id, i % 50 AS buyer_id, i AS amount FROM range(999) t(i)
"""
POLICY = """
roles:
  all: {grants: [{tables: ["*"], pii: clear}]}
  tenth: {grants: [{tables: ["shop.*", "orbit_*"]}], deny: [{tables: ["*_people_ops.*"]}]}
  shop: {grants: [{tables: ["shop.*"]}]}
users: {all: {roles: [all]}, tenth: {roles: [tenth]}, shop: {roles: [shop]}}
"""
MESSAGES = ("takings by country", "help", "takings by contry", "which table has refunds?")


def cases(folder: Path, tuning: bool) -> list[dict[str, Any]]:
    found = [json.loads(line) for line in (folder / "dev.jsonl").read_text("utf-8").splitlines()]
    chosen = sorted({case["db_id"] for case in found})[not tuning :: 2]
    for case in found:
        tables = sqlglot.parse_one(case["query"], "sqlite").find_all(exp.Table)
        case["needs"] = {f"{case['db_id']}.{table.name}".lower() for table in tables}
    return [case for case in found if case["db_id"] in chosen]


def built(root: Path, spider: Path, size: int, with_history: bool = False) -> Project:
    """Only the shop's two tables are in DuckDB. The rest exist in the catalog alone."""
    if not (root / "steward.yaml").exists():
        (root / "catalog").mkdir(parents=True)
        (root / ".steward").mkdir()
        (root / "steward.yaml").write_text("search: {embeddings: local}")
        (root / "policy.yaml").write_text(POLICY)
        with duckdb.connect(root / ".steward" / "warehouse.duckdb") as database:
            database.execute(SHOP)
    project, done = Project(root), root / "built"
    if not done.exists() or done.read_text() != str(with_history):
        _publish(project, spider, size, with_history, is_new=not done.exists())
        done.write_text(str(with_history))
    started = time.process_time()
    ready = project.search.prepare(TableSource(project.state, project.catalogs.current()))
    if ready.warning:
        sys.exit(ready.warning)
    seconds = time.process_time() - started
    print(f"{ready.items} tables, {ready.embedded} embedded: {seconds:.1f} CPU s", file=sys.stderr)
    return project


def _publish(project: Project, spider: Path, size: int, with_history: bool, is_new: bool) -> None:
    warehouse = Warehouse()
    add_spider(warehouse, spider)
    asked = {table.path[0] for table in warehouse.tables}
    add_generated(warehouse, size, SEED)
    warehouse.add("shop", "buyers", ["buyer_id", "country"])
    warehouse.add("shop", "sales", ["sale_id", "buyer_id", "amount"])
    catalog = {
        "tables": history(warehouse, asked, SEED) if with_history else {},
        "joins": [*warehouse.joins, {"many": "shop.sales.buyer_id", "one": "shop.buyers.buyer_id"}],
        "metrics": {"takings": {"table": "shop.sales", "sql": "sum(amount)"}},
    }
    (project.catalog_folder / "catalog.yaml").write_text(json.dumps(catalog, indent=1))
    project.catalogs.publish(project.catalog_folder, warehouse.tables)
    project.policies.sync(project.policy_file)
    for (table, column), values in warehouse.values.items() if is_new else ():
        project.catalogs.values.replace(table, column, values)


def finder(project: Project, embeddings: str, asker: str = "all") -> Callable[[str], list[str]]:
    settings = project.settings.model_copy(update={"search": SearchSettings(embeddings=embeddings)})
    search = (
        project.search if embeddings == "local" else Search(project.state, settings, project.root)
    )

    def find(question: str) -> list[str]:
        access = project.policies.access(asker)
        return CatalogView(access.catalog, access, search).finder.needed(question, TOP)

    return find


def recall(title: str, project: Project, asked: list[dict[str, Any]], misses: bool) -> None:
    for way, embeddings in (("keywords alone", "off"), ("with embeddings", "local")):
        find, marks = finder(project, embeddings), defaultdict(list)
        for case in asked:
            found = [name.lower() for name in find(case["question"])]
            marks[case["db_id"]].append(is_whole := case["needs"] <= set(found))
            if misses and not is_whole and embeddings == "local":
                print(case["question"], case["needs"] - set(found), found[:4], file=sys.stderr)
        right = sum(map(sum, marks.values()))
        each = ", ".join(f"{name} {sum(marked)}/{len(marked)}" for name, marked in marks.items())
        print(f"| {title}, {way} | {right / len(asked):.1%} of {len(asked)} | {each} |")


def search_times(roots: list[Path], questions: list[str]) -> None:
    """In turns, in new projects, so that a table is first read when a search first finds it."""
    for asker in ("all", "tenth"):
        finds = [finder(Project(root), "local", asker) for root in roots]
        times: list[list[float]] = [[] for _ in roots]
        for question in ["warm up", *questions]:
            for find, taken in zip(finds, times, strict=True):
                taken.append(_milliseconds(find, question))
        small, large = (median(taken[1:]) for taken in times)
        print(
            f"| A search as `{asker}` | {small:.0f} ms | {large:.0f} ms | {large / small:.1f}×;"
            f" 95th percentile {quantiles(times[1][1:], n=20)[-1]:.0f} ms;"
            f" the first {times[1][0]:.0f} ms |"
        )


def message_times(roots: list[Path]) -> None:
    for asker in ("all", "tenth", "shop"):
        projects = [Project(root) for root in roots]
        for text in MESSAGES:
            cells = []
            for project in projects:
                question = Question(text, asker)
                first, *again = (_milliseconds(project.analyst.answer, question) for _ in range(4))
                status = project.analyst.answer(question).status
                cells.append(f"{median(again):.0f} ms (first {first:.0f})")
            print(f"| “{text}” as `{asker}`: {status} | {' | '.join(cells)} |")


def _milliseconds(call: Callable[[Any], object], given: object) -> float:
    started = time.process_time()
    call(given)
    return (time.process_time() - started) * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tables", type=int, default=70_000)
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--tuning", action="store_true", help="also prints each miss")
    parser.add_argument("--only", choices=["recall", "history", "speed"])
    given = parser.parse_args()
    configure_logs()
    asked = cases(given.folder, given.tuning)
    with tempfile.TemporaryDirectory() as scratch:
        sizes = (given.tables // 10, given.tables)
        roots = [(given.keep or Path(scratch)) / str(size) for size in sizes]
        if given.only in (None, "recall", "speed"):
            for root, size in zip(roots, sizes, strict=True):
                with built(root, given.folder, size) as project:
                    if given.only != "speed":
                        recall(f"{size:,} tables", project, asked, given.tuning)
        if given.only in (None, "speed"):
            search_times(roots, [case["question"] for case in asked])
            message_times(roots)
        if given.only in (None, "history"):
            with built(roots[1], given.folder, given.tables, with_history=True) as project:
                recall(f"{given.tables:,} tables and a history", project, asked, given.tuning)


if __name__ == "__main__":
    main()
