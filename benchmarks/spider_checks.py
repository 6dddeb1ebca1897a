"""Measures what Steward's checks cost and catch, with a stand-in that replies with Spider's SQL.

    python -m benchmarks.spider_checks SPIDER_FOLDER [--half tuning|held-out] [--sample N]

The folder holds dev.jsonl (db_id, question, query) and database/DB_ID.sqlite. No model is needed.
The stand-in calls `sql` with the gold query, then `write_answer`, and repeats itself if it is sent
back. Then it does the same with wrong variants of each query.
"""

import argparse
import json
import random
import re
import sqlite3
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import sqlglot
from sqlglot import exp

from benchmarks.spider import rows_of, verdict
from steward.agent.queries.compare import Rows, holds
from steward.agent.review.links import group_keys, is_aggregated
from steward.agent.review.statement import Statement, and_parts, own
from steward.agent.tasks.answer import Answer, Question
from steward.bot.service.project import Project
from steward.bot.service.setup import init_project
from steward.catalog.model import Table
from steward.catalog.view import CatalogView
from steward.core.logs import configure_logs
from tests.support.model import ScriptedModel, finish, query, scripted_model

HALVES = ("tuning", "held-out")  # the databases by name, taken in turn
_COMPARISONS = (exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE)


class Replies:
    """Stands in for a scripted model's list of replies, and never runs out."""

    def __init__(self, model: ScriptedModel, sql: str) -> None:
        self._model, self._sql = model, sql

    def pop(self, _: int) -> dict[str, Any]:
        messages = self._model.requests.pop()["messages"]
        if sum(message["role"] == "assistant" for message in messages) % 2 == 0:
            return query(self._sql)
        named = re.search(r"result_(\d+)", messages[-1]["content"])
        return finish(named[1] if named else 1)


def translated(sql: str, view: CatalogView) -> Statement:
    """The SQLite query for DuckDB: sqlglot's translation, and what SQLite does without saying."""
    statement = Statement(sqlglot.parse_one(sql, "sqlite"), view)
    for column in list(statement.tree.find_all(exp.Column)):
        if column.this.args.get("quoted") and not statement.holders(column):
            column.replace(exp.convert(column.name))  # "text" that names no column is a string
    for test in statement.tree.find_all(*_COMPARISONS):
        origin = statement.origin(test.this)
        if origin and origin.column.kind == "text" and test.expression.is_number:
            test.expression.replace(exp.convert(test.expression.name))
    for test in statement.tree.find_all(exp.In):
        inner = test.args["query"].selects[0] if test.args.get("query") else None
        sides = [(side, statement.origin(side)) for side in (test.this, inner)]
        kinds = [origin.column.kind if origin else None for _, origin in sides]
        if "text" in kinds and "integer" in kinds:
            side = sides[kinds.index("text")][0]
            side.replace(exp.cast(side, "BIGINT"))
    for like in list(statement.tree.find_all(exp.Like)):
        like.replace(exp.ILike(**like.args))
    for scope in statement.scopes:
        _aggregate_bare_columns(statement, scope.expression)
    return Statement(sqlglot.parse_one(statement.tree.sql("duckdb"), "duckdb"), view)


def _aggregate_bare_columns(statement: Statement, select: exp.Expr) -> None:
    """SQLite takes such a column from the row of a lone MIN or MAX, or else from any row."""
    if not is_aggregated(select):
        return
    grouped = [statement.origin(key) for key in group_keys(select)]
    extremes = own(select, exp.Min, exp.Max)
    for column in own(select, exp.Column):
        is_per_row = column.find_ancestor(exp.AggFunc, exp.Where, exp.Join, exp.Group, exp.Select)
        origin = statement.origin(column)
        if is_per_row is not select or origin is None or origin in grouped:
            continue
        call: exp.Expr = exp.AnyValue(this=column.copy())
        if len(extremes) == 1:
            kind = exp.ArgMin if isinstance(extremes[0], exp.Min) else exp.ArgMax
            call = kind(this=column.copy(), expression=extremes[0].this.copy())
        column.replace(call.as_(column.name) if column.parent is select else call)


def variants(project: Project, gold: Statement) -> Iterator[tuple[str, str]]:
    """Yields at most one wrong query of each kind."""
    for kind, spoil in {
        "Fan-out under a sum or an average": lambda s: _fan_out(s, exp.Sum, exp.Avg),
        "Fan-out under a count": lambda s: _fan_out(s, exp.Count),
        "A lost filter": _lose_filter,
        "A value in the wrong case": lambda s: _change_text(s, lambda text, _: text.swapcase()),
        "A misspelt value": lambda s: _change_text(s, lambda text, _: text[:-2] + text[-1:]),
        "Another real value": lambda s: _change_text(s, lambda t, at: _other(project, t, at)),
        "Another number": _change_number,
    }.items():
        statement = Statement(gold.tree.copy(), gold.view)
        if spoil(statement):
            yield kind, statement.tree.sql("duckdb")


def _fan_out(statement: Statement, *calls: type[exp.Expr]) -> bool:
    """Joins a table that has many rows for each row of one that the query reads."""
    view = statement.view
    tables = [table for name in view.table_names(100) if (table := view.table(name))]
    for scope in statement.scopes:
        select, sources = scope.expression, statement.sources(scope)
        read = {source.name: a for a, source in sources.items() if isinstance(source, Table)}
        joins = (j for t in tables for j in t.joins if j.one in read and j.many not in read)
        join = next((join for join in joins if not join.backwards), None)
        if join and own(select, *calls):
            for column in own(select, exp.Column):
                if holders := statement.holders(column):
                    column.set("table", exp.to_identifier(holders[0][0]))
            pairs = zip(join.many_columns, join.one_columns, strict=True)
            on = [exp.column(a, "extra").eq(exp.column(b, read[join.one])) for a, b in pairs]
            select.join(exp.table_(join.many, quoted=True), on=on, join_alias="extra", copy=False)
            return True
    return False


def _lose_filter(statement: Statement) -> bool:
    for where in statement.tree.find_all(exp.Where):
        for test in and_parts(where):
            if test.find(exp.Literal) and not test.find(exp.Query):
                test.replace(exp.true())
                return True
    return False


def _change_text(statement: Statement, change: Any) -> bool:
    for test in statement.tree.find_all(exp.EQ, exp.NEQ):
        origin = statement.origin(test.this)
        if origin and test.expression.is_string:
            test.expression.replace(exp.convert(change(test.expression.name, origin)))
            return True
    return False


def _other(project: Project, text: str, origin: Any) -> str:
    column = exp.column(origin.column.name, quoted=True)
    others = exp.select(exp.Min(this=column)).from_(exp.table_(origin.table.name, quoted=True))
    rows = rows_of(project, others.where(column.neq(exp.convert(text))).sql("duckdb"))
    return str(rows[0][0]) if rows and rows[0][0] else text


def _change_number(statement: Statement) -> bool:
    for test in statement.tree.find_all(*_COMPARISONS):
        if test.expression.is_number:
            test.expression.replace(exp.convert(test.expression.to_py() * 2))
            return True
    return False


def is_open(database: sqlite3.Connection, sql: str) -> bool:
    """Whether the gold query has several right results: by a tie at LIMIT, or a bare column."""
    first = database.execute(sql).fetchall()
    database.execute("PRAGMA reverse_unordered_selects = ON")
    second = database.execute(sql).fetchall()
    database.execute("PRAGMA reverse_unordered_selects = OFF")
    if not holds(first, second, ordered=False):
        return True
    tree = sqlglot.parse_one(sql, "sqlite")
    if not (isinstance(tree, exp.Select) and tree.args.get("limit") and tree.args.get("order")):
        return False
    keys = [key.this.copy() for key in tree.args["order"].expressions]
    longer = tree.select(*keys).limit(len(first) + 1)
    rows = database.execute(longer.sql("sqlite")).fetchall()
    return len(rows) > len(first) and rows[-1][-len(keys) :] == rows[-2][-len(keys) :]


def shown(answer: Answer) -> Rows | None:
    return answer.evidence[0].rows if answer.status == "answered" and answer.evidence else None


def is_warned(answer: Answer) -> bool:
    return any(notice.startswith("Warning") for notice in answer.notices)


def measure(
    project: Project, model: ScriptedModel, database: sqlite3.Connection, cases: list[Any]
) -> Counter[str]:
    """Counts what became of each question, and tells of every loss, warning and variant."""
    access = project.policies.access("admin")
    view = CatalogView(access.catalog, access)
    counts: Counter[str] = Counter()
    varied = set()

    def ask(case: dict[str, Any], sql: str) -> Answer:
        model.replies = Replies(model, sql)
        return project.analyst.answer(Question(case["question"], "admin", "eval", rerun=True))

    for case in cases:
        gold = translated(case["query"], view)
        sql = gold.tree.sql("duckdb")
        answer, expected = ask(case, sql), database.execute(case["query"]).fetchall()
        rows = shown(answer)
        outcome = verdict(rows, expected, "")  # in any order, since ties have none
        if outcome == "wrong" and len(rows) == len(expected) and is_open(database, case["query"]):
            outcome = "open"
        route = "model" if answer.model_calls else "parser"
        counts.update([route, f"{route} {outcome}"])
        if outcome not in ("right", "open") or is_warned(answer):
            checks = [s.detail.get("message") for s in answer.trace.steps if s.kind == "check"]
            told = [case["question"], sql, answer.text, *dict.fromkeys(checks)]
            print(f"{route} {outcome} in {case['db_id']}:", *told, sep="\n  ", file=sys.stderr)
        if route == "parser":
            continue
        counts.update(calls=answer.model_calls, warned=is_warned(answer))
        if rows is None or sql in varied:
            continue
        varied.add(sql)
        for kind, wrong in variants(project, gold):
            changed = rows_of(project, wrong)
            if changed is not None and not holds(changed, rows, ordered=False):
                answer = ask(case, wrong)
                fate = "warned" if is_warned(answer) else "missed"
                fate = "withheld" if shown(answer) is None else fate
                counts[f"{kind}: {fate}"] += 1
                print(f"{kind}, {fate}: {wrong}", file=sys.stderr)
    return counts


def report(halves: dict[str, Counter[str]]) -> None:
    columns = {**halves, "all": sum(halves.values(), Counter())}

    def row(name: str, cell: Any) -> None:
        print(f"| {name} | {' | '.join(str(cell(counts)) for counts in columns.values())} |")

    def share(part: int, counts: Counter[str]) -> str:
        return f"{part} ({part / max(counts['model'], 1):.1%})"

    def right_of_all(counts: Counter[str]) -> str:
        routes = ("model", "parser")
        right = sum(counts[f"{route} right"] + counts[f"{route} open"] for route in routes)
        return f"{right} ({right / max(counts['model'] + counts['parser'], 1):.1%})"

    print(f"| | {' | '.join(columns)} |\n|---|{'---|' * len(columns)}")
    row("Questions that reach the model", lambda c: c["model"])
    row("The right result is shown", lambda c: share(c["model right"] + c["model open"], c))
    row("… of those, not SQLite's pick of several right ones", lambda c: c["model open"])
    row("Another result is shown", lambda c: c["model wrong"])
    row("No result is shown", lambda c: c["model declined"])
    row("With a warning", lambda c: share(c["warned"], c))
    row("Model calls a question", lambda c: f"{c['calls'] / max(c['model'], 1):.2f}")
    row("Left to the parser, with the right result", lambda c: c["parser right"] + c["parser open"])
    row("Left to the parser, with other rows", lambda c: c["parser wrong"])
    row("Left to the parser, which asked back", lambda c: c["parser declined"])
    row("Right over all questions", right_of_all)
    print("| Wrong variants that change the result: withheld / warned / missed |")
    for kind in sorted({key.partition(": ")[0] for key in columns["all"] if ": " in key}):
        keys = [f"{kind}: {fate}" for fate in ("withheld", "warned", "missed")]
        row(kind, lambda c, keys=keys: " / ".join(str(c[key]) for key in keys))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--half", choices=HALVES, help="default: both")
    parser.add_argument("--sample", type=int, help="ask only this many questions")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    configure_logs()
    lines = (given.folder / "dev.jsonl").read_text(encoding="utf-8").splitlines()
    cases = [json.loads(line) for line in lines]
    names = sorted({case["db_id"] for case in cases})
    half_of = {name: HALVES[number % 2] for number, name in enumerate(names)}
    cases = [case for case in cases if given.half in (None, half_of[case["db_id"]])]
    if given.sample:
        cases = random.Random(given.seed).sample(cases, min(given.sample, len(cases)))
    halves: dict[str, Counter[str]] = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as scratch, scripted_model() as model:
        for name in sorted({case["db_id"] for case in cases}):
            root, source = Path(scratch, name), given.folder / "database" / f"{name}.sqlite"
            init_project(root, source)
            settings = {"model": {"name": "stand-in", "base_url": model.url}}
            (root / "steward.yaml").write_text(json.dumps(settings))
            address = f"{source.resolve().as_uri()}?mode=ro"
            with Project(root) as project, closing(sqlite3.connect(address, uri=True)) as database:
                project.refresh()
                own_cases = [case for case in cases if case["db_id"] == name]
                halves[half_of[name]] += measure(project, model, database, own_cases)
    report(halves)


if __name__ == "__main__":
    main()
