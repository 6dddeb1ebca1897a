"""Answers from the catalog's own words. It runs no query for a figure."""

import re
from collections.abc import Iterator

from steward.agent.analyses.glossary.cookbook import cookbook_lines
from steward.agent.analyses.glossary.ingredient import ingredient_lines
from steward.agent.analyses.glossary.topic import Topic, names_data, topic_of
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.answer import Answer
from steward.agent.intent import Measure
from steward.agent.reply.notices import definition
from steward.agent.work import Work
from steward.catalog.model import Column, Definition, Metric, Table
from steward.catalog.words import identifier_key

_AROUND = re.compile(r"^(?:the|an?|our) | (?:table|column|metric|field)$|[表列]$", re.IGNORECASE)


def answer(inquiry: Inquiry, request: str, parts: dict[str, str]) -> Answer | None:
    work, said = inquiry.work, parts["topic"]
    key = identifier_key(_AROUND.sub("", said))
    if (
        "ingredient" in inquiry.text.lower()
        and request == "history"
        and names_data(work, "ingredient")
    ):
        return None
    if request == "cookbook":
        lines = list(cookbook_lines(inquiry, key))
    else:
        topic = topic_of(work, identifier_key(said)) or topic_of(work, key)
        if topic is None or (request == "term" and (topic.metrics or not topic.entries)):
            return None
        is_table = said.lower().endswith(("table", "表"))
        topic = topic._replace(metrics=[], columns=[]) if is_table and topic.tables else topic
        if request == "history":
            lines = [*_meanings(work, topic), *ingredient_lines(inquiry, topic)]
        elif request == "owner":
            owned: list[Definition | Metric | Table] = [
                *topic.entries,
                *topic.metrics,
                *topic.tables,
            ]
            for metric in topic.metrics:
                work.naming.measure(Measure(metric=metric.name))
            lines = [
                work.say(
                    "glossary_line",
                    name=each.name,
                    text=each.owner or work.say("glossary_no_owner"),
                )
                for each in owned
            ]
        else:
            lines = list(_origins(work, topic) if request == "lineage" else _meanings(work, topic))
    if not lines:
        return None
    inquiry.intent, inquiry.is_command = inquiry.last, True
    return work.answer("\n".join(lines), steps=(work.say("glossary_step"),))


def _meanings(work: Work, topic: Topic) -> Iterator[str]:
    for entry in topic.entries:
        yield work.say("glossary_line", name=entry.name, text=entry.definition.strip())
        yield from _owner(work, entry.owner)
    for metric in topic.metrics:
        yield from definition(work, Measure(metric=metric.name), with_sql=True)
        yield from _owner(work, metric.owner)
    for table in topic.tables if not (topic.entries or topic.metrics) else ():
        if text := " ".join(filter(None, (table.description, table.purpose, table.grain))):
            yield work.say("glossary_line", name=table.name, text=text)
        yield from [work.say("table_avoid", table=table.name, text=table.avoid)] * bool(table.avoid)
        yield from (work.say("pitfall", name=table.name, text=text) for text in table.pitfalls)
        yield from _owner(work, table.owner)
    for table, column in topic.columns if not (topic.entries or topic.metrics) else ():
        name = f"{table.name}.{column.name}"
        unit = column.unit and work.say("glossary_unit", unit=column.unit)
        if text := " ".join(filter(None, (column.description, unit, _computed(work, column)))):
            yield work.say("glossary_line", name=name, text=text)
        yield from (work.say("pitfall", name=name, text=text) for text in column.pitfalls)


def _origins(work: Work, topic: Topic) -> Iterator[str]:
    named: list[tuple[str, list[str]]] = []
    for metric in topic.metrics:
        parts = work.definitions.aggregates(Measure(metric=metric.name))
        reads = [str(read) for part in parts for read in part.reads or [part.table]]
        work.naming.measure(Measure(metric=metric.name))
        named.append((metric.name, reads))
    for table in topic.tables:
        named.append((table.name, [_cited(work, name) for name in table.lineage]))
    for table, column in topic.columns:
        sources = [f"{_cited(work, *source)}.{source.column}" for source in column.lineage]
        named.append((f"{table.name}.{column.name}", sources))
    if named and not any(sources for _, sources in named):
        yield work.say("glossary_no_sources", name=named[0][0])
    for name, sources in named:
        if sources:
            yield work.say(
                "glossary_from", name=name, sources=work.naming.listed(dict.fromkeys(sources))
            )


def _cited(work: Work, table: str, *columns: str) -> str:
    work.naming.cite(table, columns)
    return table


def _computed(work: Work, column: Column) -> str:
    for source in column.lineage if column.definition else ():
        _cited(work, *source)
    return column.definition and work.say("glossary_computed", sql=column.definition)


def _owner(work: Work, owner: str) -> list[str]:
    return [work.say("glossary_owner", owner=owner)] if owner else []
