"""Answers from the catalog's own words. It runs no query for a figure."""

import re
from collections.abc import Iterator

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.present.notices import definition
from steward.agent.queries.queries import Queries
from steward.agent.reference.glossary.cookbook import cookbook_lines
from steward.agent.reference.glossary.ingredient import ingredient_lines
from steward.agent.reference.glossary.topic import Topic, names_data, topic_of
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.intent import Measure
from steward.agent.wording.wording import Wording
from steward.catalog.model import Column, Definition, Metric, Table
from steward.catalog.words import identifier_key

_AROUND = re.compile(r"^(?:the|an?|our) | (?:table|column|metric|field)$|[表列]$", re.IGNORECASE)


def answer(inquiry: Inquiry, request: str, parts: dict[str, str]) -> Answer | None:
    queries, said = inquiry.queries, parts["topic"]
    wording = queries.wording
    key = identifier_key(_AROUND.sub("", said))
    if (
        "ingredient" in inquiry.text.lower()
        and request == "history"
        and names_data(queries.scope, "ingredient")
    ):
        return None
    if request == "cookbook":
        lines = list(cookbook_lines(inquiry, key))
    else:
        topic = topic_of(queries, identifier_key(said)) or topic_of(queries, key)
        if topic is None or (request == "term" and (topic.metrics or not topic.entries)):
            return None
        is_table = said.lower().endswith(("table", "表"))
        topic = topic._replace(metrics=[], columns=[]) if is_table and topic.tables else topic
        if request == "history":
            lines = [*_meanings(queries, topic), *ingredient_lines(inquiry, topic)]
        elif request == "owner":
            owned: list[Definition | Metric | Table] = [
                *topic.entries,
                *topic.metrics,
                *topic.tables,
            ]
            for metric in topic.metrics:
                wording.measure(Measure(metric=metric.name))
            lines = [
                wording.say(
                    "glossary_line",
                    name=each.name,
                    text=each.owner or wording.say("glossary_no_owner"),
                )
                for each in owned
            ]
        else:
            lines = list(
                _origins(wording, topic) if request == "lineage" else _meanings(queries, topic)
            )
    if not lines:
        return None
    inquiry.intent, inquiry.is_command = inquiry.last, True
    return wording.answer("\n".join(lines), steps=(wording.say("glossary_step"),))


def _meanings(queries: Queries, topic: Topic) -> Iterator[str]:
    wording = queries.wording
    for entry in topic.entries:
        yield wording.say("glossary_line", name=entry.name, text=entry.definition.strip())
        yield from _owner(wording, entry.owner)
    for metric in topic.metrics:
        yield from definition(queries, Measure(metric=metric.name), with_sql=True)
        yield from _owner(wording, metric.owner)
    for table in topic.tables if not (topic.entries or topic.metrics) else ():
        if text := " ".join(filter(None, (table.description, table.purpose, table.grain))):
            yield wording.say("glossary_line", name=table.name, text=text)
        yield from [wording.say("table_avoid", table=table.name, text=table.avoid)] * bool(
            table.avoid
        )
        yield from (wording.say("pitfall", name=table.name, text=text) for text in table.pitfalls)
        yield from _owner(wording, table.owner)
    for table, column in topic.columns if not (topic.entries or topic.metrics) else ():
        name = f"{table.name}.{column.name}"
        unit = column.unit and wording.say("glossary_unit", unit=column.unit)
        if text := " ".join(filter(None, (column.description, unit, _computed(wording, column)))):
            yield wording.say("glossary_line", name=name, text=text)
        yield from (wording.say("pitfall", name=name, text=text) for text in column.pitfalls)


def _origins(wording: Wording, topic: Topic) -> Iterator[str]:
    named: list[tuple[str, list[str]]] = []
    for metric in topic.metrics:
        parts = wording.definitions.aggregates(Measure(metric=metric.name))
        reads = [str(read) for part in parts for read in part.reads or [part.table]]
        wording.measure(Measure(metric=metric.name))
        named.append((metric.name, reads))
    for table in topic.tables:
        named.append((table.name, [_cited(wording, name) for name in table.lineage]))
    for table, column in topic.columns:
        sources = [f"{_cited(wording, *source)}.{source.column}" for source in column.lineage]
        named.append((f"{table.name}.{column.name}", sources))
    if named and not any(sources for _, sources in named):
        yield wording.say("glossary_no_sources", name=named[0][0])
    for name, sources in named:
        if sources:
            yield wording.say(
                "glossary_from", name=name, sources=wording.listed(dict.fromkeys(sources))
            )


def _cited(wording: Wording, table: str, *columns: str) -> str:
    wording.cite(table, columns)
    return table


def _computed(wording: Wording, column: Column) -> str:
    for source in column.lineage if column.definition else ():
        _cited(wording, *source)
    return column.definition and wording.say("glossary_computed", sql=column.definition)


def _owner(wording: Wording, owner: str) -> list[str]:
    return [wording.say("glossary_owner", owner=owner)] if owner else []
