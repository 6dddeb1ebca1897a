"""Times each kind of metric in DuckDB: Steward's SQL, hand-written SQL and MetricFlow's.

Run: python benchmarks/metric_speed/run.py [KIND ...] [--metricflow PYTHON] [--work FOLDER]

Each figure is the least CPU time of several interleaved runs on one thread. "Answer" is the
statement that gives Steward's rows, and "in all" adds the other statements that each asking sends.
"Once" is the check for late data, which is shared by all questions until the data changes.
It fails if the three do not give the same rows. MetricFlow's are not seen if it reaches the cap.
"""

import argparse
import math
import tempfile
import threading
import time
from collections.abc import Iterable, Sequence
from datetime import date
from pathlib import Path
from typing import Any

import duckdb
from statements import KINDS, Sent, database_in, sent_by_steward, written_by_metricflow

CAP_SECONDS = 8  # of CPU time, for one statement
SECONDS_TO_REPEAT = 1.5  # a statement is run again until it has taken so long,
LEAST_RUNS, MOST_RUNS = 3, 9  # within these bounds
HEADINGS = (
    "Kind",
    "By hand",
    "Answer",
    "In all",
    "Once",
    "MetricFlow",
    "Answer / hand",
    "All / hand",
    "All / MF",
)

Rows = list[tuple[Any, ...]]


class Timer:
    """The runs of one statement."""

    def __init__(self, database: duckdb.DuckDBPyConnection, sql: str) -> None:
        self._database, self._sql = database, sql
        self.times: list[float] = []
        self.rows: Rows | None = None  # None if it was stopped at the cap

    def run(self) -> None:
        if self.times and self.rows is None:
            return
        if len(self.times) >= LEAST_RUNS and sum(self.times) > SECONDS_TO_REPEAT:
            return
        done, start = threading.Event(), time.process_time()
        watch = threading.Thread(target=self._stop_at, args=(start + CAP_SECONDS, done))
        watch.start()
        try:
            self.rows = self._database.execute(self._sql).fetchall()
        except duckdb.InterruptException:
            self.rows = None
        finally:
            self.times.append(time.process_time() - start)
            done.set()
            watch.join()

    def _stop_at(self, deadline: float, done: threading.Event) -> None:
        while not done.wait(0.25):
            if time.process_time() > deadline:
                self._database.interrupt()

    @property
    def ms(self) -> float:
        return min(self.times) * 1000


def same_rows(ours: Rows, theirs: Rows) -> bool:
    """Whether they agree, in any order of rows and of the groups' columns. The figure is last."""

    def by_group(rows: Rows) -> dict[frozenset[str], float]:
        return {frozenset(map(_label, row[:-1])): float(row[-1]) for row in rows}

    left, right = by_group(ours), by_group(theirs)
    is_alike = len(ours) == len(theirs) > 0 and left.keys() == right.keys()
    return is_alike and all(math.isclose(left[group], right[group]) for group in left)


def _label(cell: object) -> str:
    return cell.isoformat()[:10] if isinstance(cell, date) else str(cell)


def measure(
    database: duckdb.DuckDBPyConnection, name: str, sent: Sent, metricflow_sql: str | None
) -> tuple[list[str], list[Timer]]:
    """Returns the kind's line of the table, and the timings of Steward's other statements."""
    by_hand, answer = Timer(database, KINDS[name]["by_hand"]), Timer(database, sent.answer)
    others = [Timer(database, sql) for sql in sent.others]
    once = [Timer(database, sql) for sql in sent.once]
    metricflow = Timer(database, metricflow_sql) if metricflow_sql else None
    for _ in range(MOST_RUNS):
        for timer in filter(None, (by_hand, answer, *others, *once, metricflow)):
            timer.run()
    assert all(timer.rows is not None for timer in (answer, *others, *once)), f"{name}: too slow"
    assert by_hand.rows and same_rows(sent.rows, by_hand.rows), f"{name}: other rows by hand"
    in_all = answer.ms + sum(timer.ms for timer in others)
    theirs = against = "-"
    if metricflow and metricflow.rows is None:
        at_most = math.ceil(in_all / (CAP_SECONDS * 1000) * 100) / 100
        theirs, against = f"> {CAP_SECONDS * 1000}", f"< {at_most:.2f}"
    elif metricflow and metricflow.rows is not None:
        assert same_rows(sent.rows, metricflow.rows), f"{name}: other rows from MetricFlow"
        theirs, against = f"{metricflow.ms:.0f}", f"{in_all / metricflow.ms:.2f}"
    times = (f"{ms:.0f}" for ms in (by_hand.ms, answer.ms, in_all, sum(t.ms for t in once)))
    ratios = (f"{ms / by_hand.ms:.2f}" for ms in (answer.ms, in_all))
    return [name, *times, theirs, *ratios, against], others + once


def print_line(cells: Sequence[str]) -> None:
    padded = (
        cell.rjust(len(heading)) for cell, heading in zip(cells[1:], HEADINGS[1:], strict=True)
    )
    print(f"| {cells[0]:<24} | {' | '.join(padded)} |", flush=True)


def print_sql(sent: Sent, others: Iterable[Timer]) -> None:
    print(sent.cited)
    for sql, timer in zip(sent.others + sent.once, others, strict=True):
        print(f"-- also, in {timer.ms:.0f} ms: {' '.join(sql.split())}")


def main(arguments: argparse.Namespace, work: Path) -> None:
    path = database_in(work, arguments.rows)
    python = arguments.metricflow
    written = written_by_metricflow(python.absolute(), work) if python else {}
    print(f"{arguments.rows:,} rows, DuckDB {duckdb.__version__}, one thread, CPU time in ms")
    print_line(HEADINGS)
    with duckdb.connect(path, read_only=True, config={"threads": 1}) as database:
        database.execute("SET enable_progress_bar = false")
        for name in arguments.kinds or KINDS:
            sent = sent_by_steward(KINDS[name], path)
            line, others = measure(database, name, sent, written.get(name))
            print_line(line)
            if arguments.sql:
                print_sql(sent, others)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", metavar="KIND", help=", ".join(KINDS))
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--metricflow", type=Path, help="a Python with dbt-metricflow, dbt-duckdb")
    parser.add_argument("--work", type=Path, help="a folder that keeps the data between runs")
    parser.add_argument("--sql", action="store_true", help="print Steward's statements")
    parsed = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(parsed, (parsed.work or Path(scratch)).absolute())
