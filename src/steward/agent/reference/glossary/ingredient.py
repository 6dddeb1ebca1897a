"""An ingredient: a definition, with what it was before and the corrections that apply to it."""

from collections.abc import Iterator
from contextlib import suppress

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.present.notices import readable
from steward.agent.queries.queries import Queries
from steward.agent.reference.glossary.topic import Topic
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.intent import Intent, Measure
from steward.catalog.model import Definition, Metric

MAX_CHANGES = 10


def ingredient_lines(inquiry: Inquiry, topic: Topic) -> Iterator[str]:
    queries = inquiry.queries
    wording = queries.wording
    defined: list[Metric | Definition] = [*topic.entries, *topic.metrics]
    for entry in defined:
        changes: list[tuple[str, str]] = []
        for version, day, past in queries.access.catalog.past(entry):
            text = _told(queries, past)
            if not changes or changes[-1][0] != text:
                line = wording.say(
                    "ingredient_line", version=version, day=wording.day(day), text=text
                )
                changes.append((text, line))
        yield from (line for _, line in changes[-MAX_CHANGES:])
    for metric in topic.metrics:
        with suppress(AskBack):  # the notices then cite each correction, as an answer's do
            [corrected] = inquiry.prepared(Intent(measures=(Measure(metric=metric.name),))).measures
            if corrected.filters:
                yield wording.say("ingredient_corrected", name=wording.measure(corrected))


def _told(queries: Queries, past: Metric | Definition) -> str:
    """An earlier definition may have read what the asker cannot see."""
    wording = queries.wording
    if isinstance(past, Definition):
        entry = queries.catalog_rules.disclosure.definition(past)
        return entry.definition.strip() if entry else wording.say("ingredient_hidden")
    is_seen = (past.table is None or queries.view.table(past.table)) and all(
        (
            *(queries.view.column(*read) for read in past.reads),
            *map(queries.view.metric, past.parts),
        )
    )
    if not is_seen:
        return wording.say("ingredient_hidden")
    for table, column in past.reads:
        wording.cite(table, [column])
    for part in past.parts:
        wording.measure(Measure(metric=part))
    parts = (past.formula or past.sql, past.filter)
    return " WHERE ".join(readable(wording, queries.definitions.tree(sql)) for sql in parts if sql)
