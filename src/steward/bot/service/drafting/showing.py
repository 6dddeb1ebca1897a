"""Shows a proposal, or what a reply saved, with the figure that it gives."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from steward.agent.tasks.answer import Answer
from steward.agent.tasks.intent import Field, Measure
from steward.agent.tasks.query import Query
from steward.bot.service.drafting.coding import status_of
from steward.bot.service.drafting.proposal import Proposal, definition_of
from steward.bot.service.drafting.replies import NotAReply
from steward.bot.service.drafting.steps import Item, Said
from steward.bot.service.drafting.things import Ground
from steward.bot.service.drafting.vocabulary import is_one_of
from steward.catalog.units import unit_named
from steward.catalog.words import spoken

Ask = Callable[[str | Query], Answer]


def shown_item(ground: Ground, ask: Ask, proposal: Proposal, *, is_written: bool = False) -> Item:
    """Returns it with its figure. It has no SQL if it gave none."""
    query = Query(measures=(Measure(rows_of=proposal.table),))
    if proposal.section == "metrics":
        query = Query(measures=(Measure(metric=proposal.name),))
    elif proposal.section == "dimensions":
        query = query.model_copy(update={"groups": (Field(name=proposal.name),)})
    elif proposal.section == "columns":
        field = Field(table=proposal.table, name=proposal.column)
        query = Query(measures=(Measure(function="count", of=field),))
    answer, is_named = ask(query), proposal.section in ("metrics", "dimensions")
    notes = [proposal.note or _undone_rows(ground, proposal)]
    notes += _how_it_is_read(ground, proposal) if is_written else ()
    return Item(
        proposal.table,
        proposal.id,
        title=spoken(proposal.name) if is_named else proposal.name,
        figure=_last_figure(ground, ask, proposal, answer),
        definition=definition_of(proposal.entry),
        words=proposal.words[1:] if is_named else proposal.words,
        note=" ".join(filter(None, notes)),
        sql=answer.evidence[0].sql if answer.status == "answered" and answer.evidence else "",
        subject=proposal,
    )


def shown_said(ask: Ask, said: Said) -> Item:
    """Returns how it is shown, once a bare name is seen to take the way that it was given."""
    if not (join := said.default):
        return said.shown
    field = Field(table=join.one, name=join.one_columns[0])
    usual, named = (
        ask(Query(measures=(Measure(rows_of=join.many),), groups=(each,)))
        for each in (field, field.model_copy(update={"via": str(join)}))
    )
    figures = [sorted(map(str, each.evidence[0].rows)) for each in (usual, named) if each.evidence]
    if len(figures) == 1 or (figures and figures[0] != figures[1]):
        raise NotAReply(f"{join.one} would still not be reached by {join.many_columns[0]}.")
    return replace(said.shown, figure=usual.text if figures else "")


def _last_figure(ground: Ground, ask: Ask, proposal: Proposal, answer: Answer) -> str:
    """Where the data ended before today, gives a figure of the present as it stood then."""
    thing, rows = ground.things.get(proposal.table), answer.evidence and answer.evidence[0].rows
    is_present = "active" in proposal.entry or proposal.parts
    if not (thing and thing.span and is_present and rows) or rows[0][-1]:
        return answer.text
    day = thing.last_day(thing.span[0])
    then = ask(spoken(proposal.name) + (f" in {day:%B %Y}" if proposal.parts else f" on {day}"))
    return then.text if then.status == "answered" else answer.text


def _undone_rows(ground: Ground, proposal: Proposal) -> str:
    """Asks about the cancelled rows that a metric counts without saying so."""
    thing = ground.things.get(proposal.table)
    metric = ground.view.metric(proposal.name) if proposal.section == "metrics" else None
    if not (thing and metric and metric.table and (status := status_of(thing))):
        return ""
    undone = [label for label in status.labels.values() if is_one_of(label, "undone")]
    name = status.column.name
    lookups = [join.one for join, _ in thing.parents if join.many_columns == (name,)]
    is_read = any(read == (thing.name, name) or read.table in lookups for read in metric.reads)
    # Under another date than the table's own, only the rows that got so far count.
    if is_read or not undone or proposal.entry.get("time") != thing.whole.time:
        return ""
    return f"It counts {' and '.join(undone)} rows too."


def _how_it_is_read(ground: Ground, proposal: Proposal) -> Iterator[str]:
    """Yields what its definition leaves unsaid: its lack of a date, and each conversion."""
    metric = ground.view.metric(proposal.name) if proposal.section == "metrics" else None
    if not (metric and metric.table):
        return
    if not {"time", "active"} & set(proposal.entry):
        yield f"It has no date of its own. To give it one: {proposal.words[0]} dated by COLUMN."
    conventions = ground.view.conventions
    is_rescaled = ground.queries.definitions.metric(Measure(metric=metric.name)).is_rescaled
    for read in dict.fromkeys(metric.reads):
        table = ground.view.whole_table(read.table)  # whoever sees the metric sees its columns
        column = table and table.column(read.column)
        if column and (unit := unit_named(column.unit)) and is_rescaled and unit.size != 1:
            yield f"{column.name} is converted from {column.unit}."
        if column and column.currency and (rates := conventions.exchange_rates):
            by = f"by {rates.table}" if ground.view.table(rates.table) else "by the catalog's rates"
            yield f"{column.name} is converted into {conventions.currency} {by}."
        elif column and column.currency:
            yield f"{column.name} is in several currencies, with no rates to convert it by."
