"""Looks at the asker's own rows, to learn whether a rule changes their answer."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from sqlglot import exp

from steward.agent.compile.clock import Clock, own_time
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.source import Source
from steward.agent.queries.guesses.rules import Rule
from steward.agent.queries.queries import Queries
from steward.agent.scope.over_time import is_plain
from steward.agent.tasks.asking import Declined
from steward.agent.tasks.intent import Filter, Intent, Measure
from steward.catalog.model import ColumnRef
from steward.policy.request import Refused


def changes_rows(
    queries: Queries,
    rule: Rule,
    intent: Intent | None = None,
    earlier: Sequence[exp.Expr] = (),
    *,
    in_period: bool = False,
) -> bool:
    """Whether the rule would remove rows that the intent reads and `earlier` conditions keep."""
    if rule.keep.find(exp.Query):  # few engines can negate it
        return True
    fails = exp.not_(exp.Coalesce(this=rule.condition(), expressions=[exp.false()]))
    return has_rows(queries, rule.home, intent or Intent(), [*earlier, fails], in_period)


def has_rows(
    queries: Queries, home: str, intent: Intent, conditions: Sequence[exp.Expr], in_period: bool
) -> bool:
    """Whether rows that the intent may read meet the conditions. When in doubt, some do."""
    definitions, compilation = queries.definitions, Compilation(queries.wording)
    if queries.suppresses(Intent(measures=(Measure(rows_of=home),))):
        return True  # a few such rows would look like none
    source = Source(compilation, home)
    tests = [source.bound(condition.copy()) for condition in conditions]
    # A share is of a total that its filters do not limit.
    tests += simple_tests(source, () if intent.share else intent.filters)
    if in_period and intent.period and _reads_only_its_period(queries, intent):
        time = own_time(compilation, definitions.metric(Measure(rows_of=home)))
        tests += Clock(source, time, intent.zone).within(intent.period) if time else ()
    query = source.select(exp.convert(1)).where(*tests, copy=False).limit(1, copy=False)
    try:
        return bool(queries.run(query.sql(compilation.dialect), "sql").rows)
    except Refused:
        return True


def simple_tests(source: Source, filters: Iterable[Filter]) -> list[exp.Expr]:
    """Returns the filters that test a row, or one that it joins to, with no period or set."""
    definitions = source.compilation.definitions
    return [
        source.condition(each)
        for each in filters
        if not (each.among or definitions.is_calendar(each.field))
        if definitions.reaches(source.table.name, each.field)
    ]


def counts_of(
    queries: Queries, source: Source, cells: Sequence[exp.Expr], tests: Sequence[exp.Expr]
) -> list[int] | None:
    """Returns counts over the rows that pass the tests, unless the policy withholds them."""
    query = source.select(*(cell.as_(f"count_{n}") for n, cell in enumerate(cells))).where(*tests)
    try:
        rows = queries.run(query.sql(source.compilation.dialect)).rows
    except Refused:
        return None
    return [int(cell or 0) for cell in rows[0]] if rows else None


def _reads_only_its_period(queries: Queries, intent: Intent) -> bool:
    reads_more = intent.compare or intent.absent_in or intent.running or intent.dated_by
    return not reads_more and all(is_plain(queries.definitions, m) for m in intent.measures)


def with_known_values(queries: Queries, rule: Rule) -> Rule:
    """Returns the rule without listed values that only hidden rows have."""
    keep, table = rule.keep.copy(), rule.table.name
    if rule.finding is None or queries.access.sees_all_rows(table):
        return rule
    for test in keep.find_all(exp.In, exp.EQ, exp.NEQ):
        column, listed = test.find(exp.Column), test.expressions or [test.expression]
        texts = [value for value in listed if value and value.is_string]
        if not (column and texts) or rule.kind != "void_rows":
            continue
        reference = ColumnRef(table, column.name)
        held = [value for value in texts if queries.catalog_rules.holds(reference, value.name)]
        if len(held) < len(texts) and queries.scope.is_totals_only(table):
            name = queries.wording.table(rule.home)
            raise Declined("kept_rows", queries.wording.say("kept_hidden", table=name))
        if held and isinstance(test, exp.In) and isinstance(test.this, exp.Column):
            test.set("expressions", held)
    return replace(rule, keep=keep)
