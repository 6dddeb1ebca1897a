"""Puts a random business's questions to Steward, and judges each answer by the evaluator."""

import random
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from itertools import cycle, islice
from math import isclose

import duckdb
import yaml

from steward.bot.service.project import Project
from steward.policy.request import Request, SystemSubject
from tests.support.evaluator.answers import Cells, expected
from tests.support.evaluator.model import Question, Unspecified
from tests.support.metrics import Business
from tests.support.random_metrics.businesses import random_business
from tests.support.random_metrics.questions import Metrics, Questions
from tests.support.random_metrics.refusals import needs_hidden_rows, reason_to_decline
from tests.support.random_metrics.writing import Names, Writer

MOST_DRAWS = 6  # for one question


@dataclass(frozen=True)
class Outcome:
    seed: int
    number: int
    kind: str
    question: Question
    verdict: str  # right, empty, declined, unspecified or wrong
    detail: str = ""


class Trial:
    """All that one seed decides: a business, its catalog and its questions."""

    def __init__(self, seed):
        chance = random.Random(seed)
        self.seed = seed
        self.business = random_business(chance)
        self.metrics = Metrics(chance)
        self.writer = Writer(self.business, Names(chance))

    def questions(self, count):
        """Yields each question with its number and kind. The kinds take turns."""
        for number, kind in enumerate(islice(cycle(self.metrics.by_kind), count)):
            chance = random.Random(f"{self.seed} {number}")
            for _ in range(MOST_DRAWS):
                question = Questions(chance, self.business, self.metrics).about(kind)
                if self._is_telling(question) or chance.random() < 0.15:
                    break
            yield number, kind, question

    def _is_telling(self, question):
        """Whether an answer is due, and has figures. Few of the others are worth their time."""
        try:
            table = expected(self.business, question)
        except Unspecified:
            return False
        return _has_figures(table) and not needs_hidden_rows(self.business, question)

    def run(self, folder, count, postgres_url=None):
        with self.project(folder, postgres_url) as ask:
            for number, kind, question in self.questions(count):
                answer = ask(self.writer.task(question), asker=question.asker)
                yield Outcome(self.seed, number, kind, question, *self.judge(question, answer))

    @contextmanager
    def project(self, folder, postgres_url=None):
        (folder / ".steward").mkdir(parents=True)
        (folder / "catalog").mkdir()
        if postgres_url:
            import psycopg

            database = psycopg.connect(postgres_url, autocommit=True)
        else:
            database = duckdb.connect(folder / ".steward" / "warehouse.duckdb")
        with database:
            database.execute(self.writer.tables())
        files = {
            "steward.yaml": {"warehouse": {"url": postgres_url}} if postgres_url else {},
            "catalog/catalog.yaml": self.writer.catalog(self.metrics.all()),
            "policy.yaml": self.writer.policy(),
        }
        for name, content in files.items():
            (folder / name).write_text(yaml.safe_dump(content))
        with Project(folder) as project:
            schema = project.gateway.read_schema(Request(SystemSubject("ingest")))
            project.catalogs.publish(project.catalog_folder, schema)
            project.policies.sync(project.policy_file)
        with Business(folder, str(self.business.calendar.today)) as ask:
            yield ask

    def judge(self, question, answer):
        if answer.status != "answered":
            reason = reason_to_decline(self.business, question, answer)
            return ("declined", reason) if reason else ("wrong", f"{answer.status}: {answer.text}")
        try:
            table = expected(self.business, question)
        except Unspecified as gap:
            return "unspecified", str(gap)
        if differences := list(_differences(question, table, answer.evidence[0])):
            return "wrong", f"{len(differences)} cells differ: " + "; ".join(differences[:4])
        return "right" if _has_figures(table) else "empty", ""


def _has_figures(table):
    return any(cells.figures for series in table.values() for cells in series.values())


def _differences(question, table, evidence):
    """Yields each cell of the answer, or missing from it, that the evaluator does not allow."""
    kinds = ["value"]
    kinds += ["previous", "change", "growth"] if question.compare else []
    kinds += ["share"] if question.share else []
    kinds += ["running"] if question.running else []
    columns = [(measure, kind) for measure in question.measures for kind in kinds]
    shown = {}
    for row in evidence.rows:
        start, row = (row[0], row[1:]) if question.grain else (None, row)
        place = (start and date.fromisoformat(start), row[: len(question.groups)])
        if place in shown:
            yield f"two rows for {place}"
        shown[place] = dict(zip(columns, row[len(question.groups) :], strict=True))
    for place, cells in shown.items() if question.compare else ():
        yield from (f"{kind} at {place}" for kind in _miscalculated(question, cells))
    for (measure, kind), series in table.items():
        wanted = {(s, g) for s, cells in series.items() for g in (*cells.figures, *cells.zeros)}
        if kind == "previous" and question.grain:
            wanted = set()  # a series lists the rows of the later period
        for start, group in sorted(wanted | set(shown), key=str):
            if question.grain and start is None:
                continue  # rows with no date
            cells = series.get(start, Cells({}))
            if cells.otherwise is None and group not in cells.figures:
                continue
            found = shown.get((start, group), {}).get((measure, kind))
            if not any(_is_same(found, value) for value in cells.allowed(group)):
                column = f"{kind} {question.measures.index(measure) + 1}"
                yield f"{column} at {start} {group} is {found}, not {cells.allowed(group)}"


def _miscalculated(question, cells):
    """Yields each change or growth that does not follow from the two figures beside it."""
    for measure in question.measures:
        now, then = cells[measure, "value"], cells[measure, "previous"]
        if now is not None and then is not None:
            growth = (now - then) / abs(then) if then else None
            wanted = {"change": now - then, "growth": growth}
            yield from (k for k, value in wanted.items() if not _is_same(cells[measure, k], value))


def _is_same(found, value):
    if found is None or value is None:
        return found is value
    return isclose(float(found), value, rel_tol=1e-6, abs_tol=1e-6)
