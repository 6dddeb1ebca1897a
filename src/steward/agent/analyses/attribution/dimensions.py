"""Chooses the dimensions along which a change is looked for."""

from steward.agent.analyses.attribution.query import DAY, TOTAL
from steward.agent.asking import AskBack, Choices, Declined
from steward.agent.checks import check_access
from steward.agent.compile.clock import DATED
from steward.agent.compile.plan import Aliases
from steward.agent.compile.scope import Scope
from steward.agent.compile.source import Source
from steward.agent.definitions import UnknownName
from steward.agent.intent import Field, Intent
from steward.agent.naming import Naming
from steward.agent.work import Work
from steward.catalog.model import Join

MAX_DIMENSIONS = 12


def dimensions_for(work: Work, intent: Intent) -> dict[str, Field]:
    """By the name that each has in results."""
    return _named(work, _chosen(work, intent))


def _named(work: Work, fields: list[Field]) -> dict[str, Field]:
    aliases = Aliases()
    for reserved in (TOTAL, DAY):
        aliases.new(reserved)
    names = [work.definitions.dimension(by).name for by in fields]
    named = {}
    for by, name in zip(fields, names, strict=True):
        in_full = f"{work.definitions.table(by.table).path[-1]}_{name}" if by.table else name
        named[aliases.new(in_full if by.entity or names.count(name) > 1 else name)] = by
    return named


def _chosen(work: Work, intent: Intent) -> list[Field]:
    """Those asked for; else the metric's `explain_by`, the catalog's, or the scouted columns."""
    if intent.groups:
        return list(intent.groups)
    definitions, measure = work.definitions, intent.measures[0]
    metrics = [definitions.metric(measure), *definitions.aggregates(measure)]
    tables = definitions.tables(measure)
    preferred = next((metric.explain_by for metric in metrics if metric.explain_by), ())
    for candidates in (
        [Field(name=name) for name in preferred if work.view.dimension(name)],
        [Field(name=dimension.name) for dimension in work.view.dimensions()],
        _columns(work, tables[0]),
    ):
        distinct = usable(work, intent, candidates)
        if len(distinct) > MAX_DIMENSIONS:
            work.note("attribution_many_dimensions", limit=MAX_DIMENSIONS)
        if distinct:
            return distinct[:MAX_DIMENSIONS]
    return []


def usable(work: Work, intent: Intent, candidates: list[Field]) -> list[Field]:
    """Those that can split the measure without a question, each once."""
    tables = work.definitions.tables(intent.measures[0])
    fields = (field for field in candidates if _is_usable(work, intent, tables, field))
    return list({work.definitions.dimension(field).sql: field for field in fields}.values())


def _columns(work: Work, home: str) -> list[Field]:
    """The nearest tables first."""
    view = work.view
    names = sorted(view.reachable(home), key=lambda name: min(map(len, view.routes(home, name))))
    return [
        Field(table=table.name, name=column.name, entity=column.name == table.label)
        for table in map(work.definitions.table, names)
        for column in table.columns
        if column.role == "dimension" and not column.pii
    ]


def _is_usable(work: Work, intent: Intent, tables: list[str], field: Field) -> bool:
    definitions = work.definitions
    reads = definitions.dimension(field).reads
    is_fixed = any(
        definitions.same(field, condition.field)
        for condition in intent.filters
        if condition.test == "in" and len(condition.values) == 1 and not condition.negated
    )
    is_date = all(definitions.column_at(read).kind in DATED for read in reads)
    if is_fixed or is_date or not all(definitions.reaches(table, field) for table in tables):
        return False
    # Its own naming, so that a dimension that is passed over is not counted as revealed.
    scope = Scope(
        definitions, Naming(definitions, work.naming.language), Choices(work.choices.made)
    )
    try:
        for table in tables:
            Source(scope, table).field(field)
        check_access(work, scope)
    except (AskBack, UnknownName, Declined):  # there are several ways to it, or it is masked
        return False
    # Searching along it must not change which rows the answer is about.
    narrowing = scope.narrowing_joins
    return not narrowing or narrowing <= _narrowing_joins(work, intent, tables)


def _narrowing_joins(work: Work, intent: Intent, tables: list[str]) -> set[Join]:
    """Returns the joins by which the question's own filters and metrics already narrow its rows."""
    scope = work.scope()
    for table in tables:
        for condition in intent.filters:
            Source(scope, table).field(condition.field)
    for metric in work.definitions.aggregates(intent.measures[0]):
        for fragment in filter(None, (metric.sql, metric.filter, metric.time)):
            Source(scope, metric.table or "").fragment(fragment)
    return scope.narrowing_joins
