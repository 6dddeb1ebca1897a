"""What one person can ask about."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from steward.agent.answer import Answer
from steward.agent.compile.clock import own_time
from steward.agent.intent import Field, Measure
from steward.agent.work import Work
from steward.catalog.view import CatalogView
from steward.catalog.words import fold, spoken

MAX_TABLES = 30
MAX_LISTED = 40


class Overview(NamedTuple):
    metrics: list[str]
    dimensions: list[str]
    examples: list[str]


def known_measures(view: CatalogView) -> list[Measure]:
    """The catalog's metrics; where it has none, what the largest-reaching tables offer."""
    if metrics := view.metrics():
        return [Measure(metric=metric.name) for metric in metrics]
    names = sorted(view.likely_tables(MAX_TABLES), key=lambda name: -len(view.reachable(name)))
    return [Measure(rows_of=name) for name in names]


def known_fields(view: CatalogView) -> list[Field]:
    if dimensions := view.dimensions():
        return [Field(name=dimension.name) for dimension in dimensions]
    return fields_of(view, view.likely_tables(MAX_TABLES))


def fields_of(view: CatalogView, tables: list[str]) -> list[Field]:
    return [
        Field(table=table.name, name=column.name, entity=column.name == table.label)
        for table in filter(None, map(view.table, tables))
        for column in table.columns
        if column.role == "dimension" and not column.pii
    ]


def known_names(work: Work, like: str = "") -> dict[str, Callable[[], str]]:
    """Each spelling, with the call that names it. Only what is named counts as revealed."""
    view, naming = work.view, work.naming
    names: dict[str, Callable[[], str]] = {}
    for table in filter(None, map(view.table, view.likely_tables(MAX_TABLES, like))):
        for spelling in (table.path[-1], *table.synonyms):
            names[spelling] = partial(naming.table, table.name)
        for column in table.columns:
            names[column.name] = partial(naming.field, Field(table=table.name, name=column.name))
    for dimension in view.dimensions():
        for spelling in (dimension.name, *dimension.synonyms):
            names[spelling] = partial(naming.field, Field(name=dimension.name))
    for metric in view.metrics():
        for spelling in (metric.name, *metric.synonyms):
            names[spelling] = partial(naming.measure, Measure(metric=metric.name))
    return {fold(spoken(spelling)): call for spelling, call in names.items()}


def overview(work: Work) -> Overview:
    return overview_of(work, known_measures(work.view), known_fields(work.view))


def overview_of(work: Work, measures: list[Measure], fields: list[Field]) -> Overview:
    naming, definitions = work.naming, work.definitions
    measures, fields = measures[:MAX_LISTED], fields[:MAX_LISTED]
    examples = []
    for measure in measures[:1]:
        name, tables = naming.measure(measure), definitions.tables(measure)
        reached = [f for f in fields if all(definitions.reaches(table, f) for table in tables)]
        if all(own_time(work.scope(), part) for part in definitions.aggregates(measure)):
            examples += [
                work.say(key, measure=name) for key in ("example_trend", "example_compare")
            ]
        for key, field in zip(("example_split", "example_top"), reached * 2, strict=False):
            examples.append(work.say(key, measure=name, field=naming.field(field, in_full=True)))
    return Overview(
        metrics=list(dict.fromkeys(map(naming.measure, measures))),
        dimensions=list(dict.fromkeys(map(naming.field, fields))),
        examples=examples or [naming.measure(measure) for measure in measures[:2]],
    )


def help_answer(work: Work) -> Answer:
    known = overview(work)
    if not known.metrics:
        return work.answer(work.say("nothing_to_ask"), personal=True)
    names = {
        "metrics": work.naming.listed(known.metrics),
        "dimensions": work.naming.listed(known.dimensions),
    }
    if books := work.caveats.disclosure.cookbooks()[:MAX_LISTED]:
        work.note("explore_areas", names=work.naming.listed(book.name for book in books))
    work.notices += work.say("help_phrasings").split("|")
    text = work.say("help" if known.dimensions else "help_metrics", **names)
    return work.answer(text, suggestions=tuple(known.examples), personal=True)
