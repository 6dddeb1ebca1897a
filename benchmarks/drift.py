"""Times the tests for drift within an ingest and within a question: python benchmarks/drift.py"""

import gc
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import duckdb

from steward.agent.queries.drift_guard import DriftGuard
from steward.bot.service.conversations import Conversations
from steward.bot.service.ingest import ingest
from steward.bot.service.project import Project
from steward.bot.service.setup import init_project
from steward.knowledge_ingest.recheck import Recheck

TABLES, QUESTIONS = 200, 20
spent: list[float] = []


def time_method(owner: type, name: str) -> None:
    method = getattr(owner, name)

    def timed(*arguments: Any) -> Any:
        start = time.process_time()
        result = method(*arguments)
        spent.append(time.process_time() - start)
        return result

    setattr(owner, name, timed)


def report(label: str, work: Callable[[], object], times: int = 1) -> None:
    spent.clear()
    start = time.process_time()
    for _ in range(times):
        work()
    whole = time.process_time() - start
    print(f"{label}: {whole / times:.3f} s, of which drift {sum(spent) / times:.3f} s")


def main(folder: Path) -> None:
    file, root = folder / "warehouse.duckdb", folder / "project"
    with duckdb.connect(file) as database:
        for n in range(1, TABLES + 1):
            database.execute(
                f"CREATE TABLE t{n} AS SELECT range AS t{n}_id, range % 50 AS t{n - 1}_id, "
                "range * 1.5 AS amount, DATE '2024-01-01' + range::INT AS made_on, "
                "'k' || range % 4 AS kind FROM range(200)"
            )
    report("First ingest", lambda: init_project(root, f"duckdb:///{file}"))
    report("Unchanged", lambda: ingest(root))
    with duckdb.connect(file) as database:
        database.execute("INSERT INTO t5 VALUES (999, 1, 2, '2024-02-02', 'k1')")
    report("One table changed", lambda: ingest(root))
    with Project(root) as project:
        ask = Conversations(project).ask
        assert ask("total amount of t5 by kind", "admin").status == "answered"
        report("A question", lambda: ask("total amount of t5 by kind", "admin"), QUESTIONS)


if __name__ == "__main__":
    gc.disable()  # a collection would be charged to whichever step it falls in
    for timed_method in ((Recheck, "run"), (Recheck, "settle"), (DriftGuard, "_faults")):
        time_method(*timed_method)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
