"""What one person can ask about."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from steward.agent.compile.clock import own_time
from steward.agent.compile.compilation import Compilation
from steward.agent.queries.queries import Queries
from steward.agent.scope.known import MAX_TABLES, known_fields, known_measures
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.intent import Field, Measure
from steward.agent.wording.wording import Wording
from steward.catalog.words import fold, spoken

MAX_LISTED = 40


class Overview(NamedTuple):
    metrics: list[str]
    dimensions: list[str]
    examples: list[str]


def known_names(wording: Wording, like: str = "") -> dict[str, Callable[[], str]]:
    """Each spelling, with the call that names it. Only what is named counts as revealed."""
    view = wording.view
    names: dict[str, Callable[[], str]] = {}
    for table in filter(None, map(view.table, view.likely_tables(MAX_TABLES, like))):
        for spelling in (table.path[-1], *table.synonyms):
            names[spelling] = partial(wording.table, table.name)
        for column in table.columns:
            names[column.name] = partial(wording.field, Field(table=table.name, name=column.name))
    for dimension in view.dimensions():
        for spelling in (dimension.name, *dimension.synonyms):
            names[spelling] = partial(wording.field, Field(name=dimension.name))
    for metric in view.metrics():
        for spelling in (metric.name, *metric.synonyms):
            names[spelling] = partial(wording.measure, Measure(metric=metric.name))
    return {fold(spoken(spelling)): call for spelling, call in names.items()}


def overview(wording: Wording) -> Overview:
    return overview_of(wording, known_measures(wording.view), known_fields(wording.view))


def overview_of(wording: Wording, measures: list[Measure], fields: list[Field]) -> Overview:
    definitions = wording.definitions
    measures, fields = measures[:MAX_LISTED], fields[:MAX_LISTED]
    examples = []
    for measure in measures[:1]:
        name, tables = wording.measure(measure), definitions.tables(measure)
        reached = [f for f in fields if all(definitions.reaches(table, f) for table in tables)]
        if all(own_time(Compilation(wording), part) for part in definitions.aggregates(measure)):
            examples += [
                wording.say(key, measure=name) for key in ("example_trend", "example_compare")
            ]
        for key, field in zip(("example_split", "example_top"), reached * 2, strict=False):
            examples.append(
                wording.say(key, measure=name, field=wording.field(field, in_full=True))
            )
    return Overview(
        metrics=list(dict.fromkeys(map(wording.measure, measures))),
        dimensions=list(dict.fromkeys(map(wording.field, fields))),
        examples=examples or [wording.measure(measure) for measure in measures[:2]],
    )


def help_answer(queries: Queries) -> Answer:
    wording = queries.wording
    known = overview(wording)
    if not known.metrics:
        return wording.answer(wording.say("nothing_to_ask"), personal=True)
    names = {
        "metrics": wording.listed(known.metrics),
        "dimensions": wording.listed(known.dimensions),
    }
    if books := queries.catalog_rules.disclosure.cookbooks()[:MAX_LISTED]:
        wording.note("explore_areas", names=wording.listed(book.name for book in books))
    wording.notices += wording.say("help_phrasings").split("|")
    text = wording.say("help" if known.dimensions else "help_metrics", **names)
    return wording.answer(text, suggestions=tuple(known.examples), personal=True)
