"""Things that are current only while a row of another table runs, as a member's membership."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlglot import exp

from steward.agent.compile.compilation import Compilation
from steward.agent.compile.source import Source
from steward.agent.language import word_list
from steward.agent.queries.guesses.ended import runs_today
from steward.agent.queries.guesses.probes import counts_of, simple_tests
from steward.agent.queries.guesses.rules import rules_for
from steward.agent.queries.queries import Queries
from steward.agent.scope.lifetimes import standing_findings
from steward.agent.scope.scope import Scope
from steward.agent.tasks.intent import Field, Filter, Measure, Population
from steward.catalog.entries import Finding
from steward.catalog.findings import Entries
from steward.catalog.model import Join, Table
from steward.catalog.words import name_words

NEARLY_ALL, FEW = 0.95, 0.1  # of the things have a running row
ALL = "all"


@dataclass(frozen=True)
class Tie:
    """A table whose rows have a span, and belong to the things. The asker may not see it."""

    table: Table
    span: Finding
    join: Join

    @property
    def name(self) -> str:
        """What the `settled` of the things' table calls it."""
        return f"span:{self.table.name}.{self.span.columns[0]}"

    @property
    def is_relationship(self) -> bool:
        """Whether its name says so. A ticket or a trip has a span too."""
        words = name_words(self.table.path[-1])
        stems = {word.removesuffix("s") for word in words} | {w[:-3] + "y" for w in words}
        return not word_list("relationships").isdisjoint(stems)

    def is_readable(self, scope: Scope) -> bool:
        name, columns = self.table.name, (*self.span.columns, *self.join.many_columns)
        return scope.view.sees_route((self.join,)) and all(
            scope.view.column(name, each) and scope.access.sees_clear(name, each)
            for each in columns
        )

    def as_filter(self) -> Filter:
        """Returns the filter that keeps the things with a row that runs on the day of asking."""
        running = Measure(rows_of=self.table.name, over_time="last")
        key = Field(table=self.join.one, name=self.join.one_columns[0])
        return Filter(
            field=key, test="among", among=Population(measure=running, test="gt", values=(0,))
        )


def ties_of(scope: Scope, home: str) -> Iterator[Tie]:
    """Yields those that no steward has ruled out."""
    catalog = scope.access.catalog
    things = catalog.table(home)
    for name in scope.view.leading_to(home) if things and not _has_own_say(scope, things) else ():
        table = catalog.table(name)
        if not (things and table) or name == home or standing_findings(table, "versions"):
            continue
        spans = standing_findings(table, "span")
        joins = [join for join in table.joins if join.one == home and not join.backwards]
        if len(spans) == len(joins) == len(joins[0].one_columns if joins else ()) == 1:
            tie = Tie(table, spans[0], joins[0])
            if things.settled.get(tie.name, True):
                yield tie


def only_tie(scope: Scope, home: str) -> Tie | None:
    """Returns the tie that "active" or "currently" refers to, if there is no doubt which."""
    table, ties = scope.access.catalog.table(home), list(ties_of(scope, home))
    ruled = [tie for tie in ties if table and tie.name in table.settled]
    ties = ruled or [tie for tie in ties if tie.is_relationship]
    return ties[0] if len(ties) == 1 and ties[0].is_readable(scope) else None


def tie_meant(queries: Queries, home: str, filters: Sequence[Filter]) -> Tie | None:
    """Returns the tie by which the things are to be counted, or None for all. It may ask."""
    scope, wording = queries.scope, queries.wording
    table, ties = queries.access.catalog.table(home), list(ties_of(scope, home))
    ruled = [tie for tie in ties if table and tie.name in table.settled]
    things, key = wording.plural(wording.table(home)), f"rows:{home}:running"
    readable = [tie for tie in ruled or ties if tie.is_readable(scope)]
    if not readable:
        if ruled or any(tie.is_relationship for tie in ties):
            text, option = wording.say("running_ask_hidden", things=things), "running_all"
            wording.choices.pick(key, text, {wording.say(option): ALL}, confirm=True)
        return None
    if ruled:
        return readable[0]
    open_ties = {tie.name: tie for tie in readable if _is_in_doubt(queries, tie, filters)}
    if not open_ties:
        return None
    rows = {name: rows_of(queries, tie) for name, tie in open_ties.items()}
    readings = {name: wording.say("running_only", rows=words) for name, words in rows.items()}
    readings[ALL] = wording.say("running_all")
    listed = wording.listed(rows.values(), "or")

    def entries(chosen: str) -> Entries:
        return {"tables": {home: {"settled": {name: name == chosen for name in open_ties}}}}

    text = wording.say("running_ask", things=things, rows=listed)
    chosen = queries.rulings.ask(key, text, readings, entries)
    if chosen == ALL:
        wording.note("running_not_taken", things=things, rows=listed)
    return open_ties.get(chosen)


def rows_of(queries: Queries, tie: Tie) -> str:
    queries.wording.cite(tie.table.name, tie.span.columns)
    return queries.wording.plural(queries.wording.table(tie.table.name))


def _has_own_say(scope: Scope, things: Table) -> bool:
    """Whether a filter in the catalog already keeps the things by their status."""
    written = (r for r in rules_for(scope, things.name) if not (r.finding or r.route))
    columns = [name for rule in written for name in rule.columns]
    columns += [read.column for read in things.filter_reads]
    return any(word_list("states").intersection(name_words(name)) for name in columns)


def _is_in_doubt(queries: Queries, tie: Tie, filters: Sequence[Filter]) -> bool:
    """Whether enough of the asker's things have a running row, and enough have none."""
    running = runs_today(queries.scope, tie.table, tie.span)
    # Whoever asks for the staff of one team does not mean those with an open ticket.
    if running is None or (filters and not tie.is_relationship):
        return False
    key = tie.as_filter().field

    def count(table: str, *tests: exp.Expr) -> int | None:
        source = Source(Compilation(queries.wording), table)
        cell = exp.Count(this=exp.Distinct(expressions=[source.field(key, "identity")]))
        kept = [*map(source.bound, tests), *simple_tests(source, filters)]
        counts = counts_of(queries, source, [cell], kept)
        return counts[0] if counts else None

    everyone, current = count(tie.join.one), count(tie.table.name, running)
    if everyone is None or current is None:
        return tie.is_relationship
    return current < NEARLY_ALL * everyone and (tie.is_relationship or current >= FEW * everyone)
