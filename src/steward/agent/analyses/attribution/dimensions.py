"""Chooses the dimensions along which a change is looked for."""

from steward.agent.analyses.attribution.breakdown import BY_DAY, TOTAL
from steward.agent.compile.clock import DATED
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.plan import Aliases
from steward.agent.compile.source import Source
from steward.agent.queries.checks import check_access
from steward.agent.queries.totals_only import points_at_person
from steward.agent.scope.definitions import UnknownName
from steward.agent.scope.scope import Scope
from steward.agent.tasks.asking import AskBack, Choices, Declined
from steward.agent.tasks.intent import Field, Intent
from steward.agent.wording.wording import Wording
from steward.catalog.model import Join

MAX_DIMENSIONS = 12


def dimensions_for(wording: Wording, intent: Intent) -> dict[str, Field]:
    """By the name that each has in results."""
    return _named(wording.scope, _chosen(wording, intent))


def _named(scope: Scope, fields: list[Field]) -> dict[str, Field]:
    aliases = Aliases()
    for reserved in (TOTAL, BY_DAY):
        aliases.new(reserved)
    names = [scope.definitions.dimension(by).name for by in fields]
    named = {}
    for by, name in zip(fields, names, strict=True):
        in_full = f"{scope.definitions.table(by.table).path[-1]}_{name}" if by.table else name
        named[aliases.new(in_full if by.entity or names.count(name) > 1 else name)] = by
    return named


def _chosen(wording: Wording, intent: Intent) -> list[Field]:
    """Those asked for; else the metric's `explain_by`, the catalog's, or the scouted columns."""
    if field := next(filter(wording.definitions.is_calendar, intent.groups), None):
        raise AskBack(wording.say("attribution_by_calendar", name=wording.field(field)))
    if intent.groups:
        _check_unmasked(wording, intent)
        return list(intent.groups)
    definitions, measure = wording.definitions, intent.measures[0]
    metrics = [definitions.metric(measure), *definitions.aggregates(measure)]
    tables = definitions.tables(measure)
    preferred = next((metric.explain_by for metric in metrics if metric.explain_by), ())
    for candidates in (
        [Field(name=name) for name in preferred if wording.view.dimension(name)],
        [Field(name=dimension.name) for dimension in wording.view.dimensions()],
        _columns(wording.scope, tables[0]),
    ):
        distinct = usable_dimensions(wording, intent, candidates)
        if len(distinct) > MAX_DIMENSIONS:
            wording.note("attribution_many_dimensions", limit=MAX_DIMENSIONS)
        if distinct:
            return distinct[:MAX_DIMENSIONS]
    return []


def _check_unmasked(wording: Wording, intent: Intent) -> None:
    """A masked dimension's one segment would seem to hold the whole change."""
    compilation = Compilation(wording)
    for field in (field for field in intent.groups if not field.entity):
        direct = field.model_copy(update={"via": ""})
        Source(compilation, wording.definitions.home(field)).field(direct)
    check_access(wording, compilation)


def usable_dimensions(wording: Wording, intent: Intent, candidates: list[Field]) -> list[Field]:
    """Those that can split the measure without a question, each once."""
    tables = wording.definitions.tables(intent.measures[0])
    fields = (field for field in candidates if _is_usable(wording, intent, tables, field))
    return list({wording.definitions.dimension(field).sql: field for field in fields}.values())


def _columns(scope: Scope, home: str) -> list[Field]:
    """The nearest tables first."""
    view = scope.view
    names = sorted(view.reachable(home), key=lambda name: min(map(len, view.routes(home, name))))
    return [
        Field(table=table.name, name=column.name, entity=column.name == table.label)
        for table in map(scope.definitions.table, names)
        for column in table.columns
        if column.role == "dimension" and not column.pii
    ]


def _is_usable(wording: Wording, intent: Intent, tables: list[str], field: Field) -> bool:
    definitions = wording.definitions
    reads = definitions.dimension(field).reads
    is_fixed = any(
        definitions.same(field, condition.field)
        for condition in intent.filters
        if condition.test == "in" and len(condition.values) == 1 and not condition.negated
    )
    is_date = all(definitions.column_at(read).kind in DATED for read in reads)
    if is_fixed or is_date or not all(definitions.reaches(table, field) for table in tables):
        return False
    if points_at_person(wording.scope, field):
        return False
    # Its own naming, so that a dimension that is passed over is not counted as revealed.
    compilation = Compilation(
        Wording(wording.scope, wording.language, Choices(wording.choices.made))
    )
    try:
        for table in tables:
            Source(compilation, table).field(field)
        check_access(wording, compilation)
    except (AskBack, UnknownName, Declined):  # there are several ways to it, or it is masked
        return False
    # Searching along it must not change which rows the answer is about.
    narrowing = compilation.narrowing_joins
    return not narrowing or narrowing <= _narrowing_joins(wording, intent, tables)


def _narrowing_joins(wording: Wording, intent: Intent, tables: list[str]) -> set[Join]:
    """Returns the joins by which the question's own filters and metrics already narrow its rows."""
    compilation = Compilation(wording)
    for table in tables:
        for condition in intent.filters:
            if not wording.definitions.is_calendar(condition.field):
                Source(compilation, table).field(condition.field)
    for metric in wording.definitions.aggregates(intent.measures[0]):
        for fragment in filter(None, (metric.sql, metric.filter, metric.time)):
            Source(compilation, metric.table or "").fragment(fragment)
    return compilation.narrowing_joins
