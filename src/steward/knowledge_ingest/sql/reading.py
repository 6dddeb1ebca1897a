"""Reads statements into lineage, usage and hints."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from math import log2
from typing import NamedTuple

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from steward.knowledge_ingest.sql.found import Derivation, Findings, Flow, Hint, Origin, Use
from steward.knowledge_ingest.sql.grain import grain_of
from steward.knowledge_ingest.sql.hints import LONGEST_HINT, hints_of
from steward.knowledge_ingest.sql.known import Called, Known, find_table
from steward.knowledge_ingest.sql.literals import without_literals
from steward.knowledge_ingest.sql.tracing import Output, Step, Tracer
from steward.knowledge_ingest.sql.writes import Write, write_of

LONGEST_STATEMENT = 500_000
MAX_HINTS = 5  # of each kind, for a table
LEAST_WEIGHT = 0.19  # for a hint: one run by a dashboard or job, or two one-off queries that agree
COMMON_SHARE = 0.2  # of a table's use, for a filter to be common

# The parser accepts more shapes than the optimizer does.
_UNREADABLE = (SqlglotError, RecursionError, AttributeError, LookupError, TypeError, ValueError)

logging.getLogger("sqlglot").setLevel(logging.ERROR)  # its warnings quote statements


class Statement(NamedTuple):
    sql: str
    place: str  # for a message, which never quotes the statement
    defines: Known | None = None  # the table that it builds, if it is a bare query
    home: str = ""  # the schema that it ran in
    runs: int = 0  # 0 for a definition, which is not a use
    trust: float = 0
    is_guess: bool = False  # `defines` is only what its file is named for


def read_statements(
    statements: Sequence[Statement],
    dialect: str,
    called: Called,
    progress: Callable[[str, int, int], None],
) -> Findings:
    reader = _Reader(dialect, called)
    for done, statement in enumerate(statements):
        progress("Reading SQL", done, len(statements))
        try:
            reader.read(statement)
        except _UNREADABLE:
            reader.found.unread.append(statement.place)
    return reader.finish()


class _Reader:
    def __init__(self, dialect: str, called: Called) -> None:
        self.found = Findings()
        self._dialect = dialect
        self._called = called
        self._passing: dict[str, Derivation] = {}
        self._weights: defaultdict[str, float] = defaultdict(float)
        self._hint_weights: defaultdict[Hint, float] = defaultdict(float)

    def read(self, statement: Statement) -> None:
        if len(statement.sql) > LONGEST_STATEMENT:
            raise ValueError
        tree = sqlglot.parse_one(statement.sql, dialect=self._dialect)
        write = write_of(tree)
        if write is None:
            if isinstance(tree, exp.Command) and _selects(statement.sql):
                raise ValueError
            return
        table = None if statement.is_guess and write.target else statement.defines
        if write.target and not (table or tree.find(exp.TemporaryProperty)):
            table = find_table(write.target, self._called, statement.home)
        tracer = Tracer(write.query, self._dialect, self._called, statement.home, self._passing)
        hints = {h for h in hints_of(tracer, self._dialect) if not self._passing.keys() & h.tables}
        if table and statement.is_guess and not write.target and not _builds(tracer, table):
            table = None
        if table or write.target:
            self._define(write, table, self._derive(tracer, write, table, hints))
        if statement.runs:
            self._count(statement, tracer, hints)
        self.found.statements += 1

    def _define(self, write: Write, table: Known | None, derivation: Derivation) -> None:
        if table:
            derivation.tables = [name for name in derivation.tables if name != table.name]
            self.found.derivations.setdefault(table.name, derivation).add(derivation)
        elif write.target:
            name = ".".join(part.name for part in write.target.parts).lower()
            if write.is_whole:
                self._passing.pop(name, None)
            self._passing.setdefault(name, Derivation()).add(derivation)

    def _derive(
        self, tracer: Tracer, write: Write, table: Known | None, hints: set[Hint]
    ) -> Derivation:
        selects = tracer.query.selects
        stored = [column.name for column in table.columns] if table else []
        listed = stored if write.columns is None else write.columns
        names = [name.lower() for name in listed] or [s.alias_or_name for s in selects]
        if not listed and len(stored) == len(names):  # an engine names a bare expression itself
            known = {name.lower() for name in stored}
            names = [n if n in known else s.lower() for n, s in zip(names, stored, strict=True)]
        spelling = {name.lower(): name for name in stored or names}
        found = Derivation(tables=self._tables(tracer), is_closed=tracer.is_closed)
        found.hints = sorted(hint for hint in hints if hint.kind != "aggregate")
        is_lined_up = not tracer.query.is_star
        for lower, name in spelling.items():
            places = [at for at, each in enumerate(names[: len(selects)]) if each == lower]
            steps: list[Step] = [(Output(tracer.top, at), Flow.COPIED) for at in places]
            if not is_lined_up:
                steps = list(tracer.named(tracer.top, lower, Flow.COPIED))
            origin = self._origin(tracer, steps)
            if is_lined_up and len(places) == 1 and isinstance(write.query, exp.Select):
                origin.definition = self._definition(tracer, selects[places[0]])
            if origin.sources or not table:
                found.columns[name] = origin
        grain = [names[at] for at in grain_of(tracer.top) if at < len(names)]
        if write.is_whole and is_lined_up and spelling.keys() >= set(grain):
            found.grain = tuple(spelling[name] for name in grain)
        return found

    def _origin(self, tracer: Tracer, steps: list[Step]) -> Origin:
        origin = Origin()
        for source, flow in sorted(tracer.origins(steps).items()):
            if passing := self._passing.get(source.table):
                for earlier, how in passing.columns[source.column].sources.items():
                    origin.add(earlier, how.then(flow))
            else:
                origin.add(str(source), flow)
        return origin

    def _definition(self, tracer: Tracer, select: exp.Expr) -> str:
        tree = tracer.inlined(select, tracer.top)
        if tree is None or any(c.table in self._passing for c in tree.find_all(exp.Column)):
            return ""
        sql = without_literals(tree, self._dialect)
        return sql if len(sql) <= 2 * LONGEST_HINT else ""

    def _tables(self, tracer: Tracer) -> list[str]:
        names = {source.name for source in tracer.sources.values()}
        earlier = (self._passing[name].tables for name in names & self._passing.keys())
        return sorted((names - self._passing.keys()).union(*earlier))

    def _count(self, statement: Statement, tracer: Tracer, hints: set[Hint]) -> None:
        weight = statement.trust * log2(1 + statement.runs)  # so that no loop drowns out the rest
        for name in self._tables(tracer):
            use = self.found.uses.setdefault(name, Use())
            use.runs += statement.runs
            use.trust = max(use.trust, statement.trust)
            self._weights[name] += weight
        for hint in hints:
            self._hint_weights[hint] += weight

    def finish(self) -> Findings:
        kept: Counter[tuple[str, str]] = Counter()
        for hint, weight in sorted(
            self._hint_weights.items(), key=lambda item: (-item[1], item[0])
        ):
            for name in hint.tables if weight >= LEAST_WEIGHT else ():
                is_rare = hint.kind == "filter" and weight < COMMON_SHARE * self._weights[name]
                if not is_rare and kept[name, hint.kind] < MAX_HINTS:
                    kept[name, hint.kind] += 1
                    self.found.uses[name].hints.append(hint)
        for use in self.found.uses.values():
            # Rounded, so that a few more runs make no new version of the catalog.
            use.runs = int(float(f"{use.runs:.2g}"))
        return self.found


def _builds(tracer: Tracer, table: Known) -> bool:
    gives_all = {column.name.lower() for column in table.columns} <= {*tracer.query.named_selects}
    reads_only_it = {source.name for source in tracer.sources.values()} == {table.name}
    return (gives_all or tracer.query.is_star) and not reads_only_it


def _selects(sql: str) -> bool:
    return "select" in sql.lower() and not sql.lstrip().lower().startswith(("grant", "revoke"))
