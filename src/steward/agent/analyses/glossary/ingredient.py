"""An ingredient: a definition, with what it was before and the corrections that apply to it."""

from collections.abc import Iterator
from contextlib import suppress

from steward.agent.analyses.glossary.topic import Topic
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.asking import AskBack
from steward.agent.intent import Intent, Measure
from steward.agent.reply.notices import readable
from steward.agent.work import Work
from steward.catalog.model import Definition, Metric

MAX_CHANGES = 10


def ingredient_lines(inquiry: Inquiry, topic: Topic) -> Iterator[str]:
    work = inquiry.work
    defined: list[Metric | Definition] = [*topic.entries, *topic.metrics]
    for entry in defined:
        changes: list[tuple[str, str]] = []
        for version, day, past in work.access.catalog.past(entry):
            text = _told(work, past)
            if not changes or changes[-1][0] != text:
                line = work.say(
                    "ingredient_line", version=version, day=work.naming.day(day), text=text
                )
                changes.append((text, line))
        yield from (line for _, line in changes[-MAX_CHANGES:])
    for metric in topic.metrics:
        with suppress(AskBack):  # the notices then cite each correction, as an answer's do
            [corrected] = inquiry.prepared(Intent(measures=(Measure(metric=metric.name),))).measures
            if corrected.filters:
                yield work.say("ingredient_corrected", name=work.naming.measure(corrected))


def _told(work: Work, past: Metric | Definition) -> str:
    """An earlier definition may have read what the asker cannot see."""
    if isinstance(past, Definition):
        entry = work.caveats.disclosure.definition(past)
        return entry.definition.strip() if entry else work.say("ingredient_hidden")
    is_seen = (past.table is None or work.view.table(past.table)) and all(
        (*(work.view.column(*read) for read in past.reads), *map(work.view.metric, past.parts))
    )
    if not is_seen:
        return work.say("ingredient_hidden")
    for table, column in past.reads:
        work.naming.cite(table, [column])
    for part in past.parts:
        work.naming.measure(Measure(metric=part))
    parts = (past.formula or past.sql, past.filter)
    return " WHERE ".join(readable(work, work.definitions.tree(sql)) for sql in parts if sql)
