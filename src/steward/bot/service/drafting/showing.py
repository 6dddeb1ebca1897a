"""Shows a proposal, or what a reply saved, with the figure that it gives."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from decimal import Decimal

from steward.agent.tasks.answer import Answer
from steward.agent.tasks.intent import Field, Measure
from steward.agent.tasks.query import Query
from steward.bot.service.drafting import sql
from steward.bot.service.drafting.coding import status_of
from steward.bot.service.drafting.proposal import Proposal, definition_of
from steward.bot.service.drafting.replies import NotAReply
from steward.bot.service.drafting.soundness import is_sound
from steward.bot.service.drafting.steps import Item, Said
from steward.bot.service.drafting.things import Ground
from steward.catalog.findings import listed
from steward.catalog.units import unit_named
from steward.catalog.words import spoken

Ask = Callable[[str | Query], Answer]


def shown_item(ground: Ground, ask: Ask, proposal: Proposal, *, is_written: bool = False) -> Item:
    """Returns it with its figure. It has no SQL if it gave none, or is not fit to offer."""
    query = Query(measures=(Measure(rows_of=proposal.table),))
    if proposal.section == "metrics":
        query = Query(measures=(Measure(metric=proposal.name),))
    elif proposal.section == "dimensions":
        query = query.model_copy(update={"groups": (Field(name=proposal.name),)})
    elif proposal.section == "columns":
        field = Field(table=proposal.table, name=proposal.column)
        query = Query(measures=(Measure(function="count", of=field),))
    answer, is_named = ask(query), proposal.section in ("metrics", "dimensions")
    notes = [proposal.note, _end_date(ground, proposal), _split(ground, ask, proposal)]
    notes += _how_it_is_read(ground, proposal) if is_written else ()
    is_fit = answer.status == "answered" and (is_written or is_sound(ground, proposal, answer))
    return Item(
        proposal.table,
        proposal.id,
        title=spoken(proposal.name) if is_named else proposal.name,
        figure=_last_figure(ground, ask, proposal, answer),
        definition=definition_of(proposal.entry),
        words=proposal.words[1:] if is_named else proposal.words,
        note=" ".join(filter(None, notes)),
        sql=answer.evidence[0].sql if is_fit and answer.evidence else "",
        subject=proposal,
    )


def shown_said(ground: Ground, ask: Ask, said: Said) -> Item:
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
    ways = {
        name: ground.view.ways(name, join.one)
        for name in ground.things
        if name != join.one and join.one in ground.view.reachable(name)
    }
    taking = [
        name for name, found in ways.items() if len(found) == 1 and str(join) in map(str, found[0])
    ]
    others = [name for name, found in ways.items() if found and name not in taking]
    note = f"{said.shown.note} That holds for {listed(taking or [join.many], 'and')}"
    note += f", and not for {listed(others, 'or')}." if others else "."
    return replace(said.shown, note=note, figure=usual.text if figures else "")


def _last_figure(ground: Ground, ask: Ask, proposal: Proposal, answer: Answer) -> str:
    """Where the data ended before today, gives a figure of the present as it stood then."""
    if not (("active" in proposal.entry or proposal.parts) and answer.evidence):
        return answer.text
    if (day := ground.last_day) == ground.queries.scope.today():
        return answer.text
    then = ask(spoken(proposal.name) + (f" in {day:%B %Y}" if proposal.parts else f" on {day}"))
    return then.text if then.status == "answered" else answer.text


def _end_date(ground: Ground, proposal: Proposal) -> str:
    end = proposal.entry.get("active", [""])[-1]
    if not (end and ground.view.column(proposal.table, end)):
        return ""
    reply = f"{proposal.words[0]} includes its end date"
    return f"A row does not count on the day of its {end}. If it should, add “{reply}”."


def _split(ground: Ground, ask: Ask, proposal: Proposal) -> str:
    """Returns a total's or a count's parts by status, since not all of them may be meant."""
    thing = ground.things.get(proposal.table)
    holder = thing if not thing or status_of(thing) else thing.document
    status = holder and status_of(holder)
    text = proposal.entry.get("sql", "").lower() if "table" in proposal.entry else ""
    if (
        not (holder and status and text.startswith(("sum(", "count(*)")))
        or "active" in proposal.entry
    ):
        return ""
    name = status.column.name
    groups = (Field(table=holder.name, name=name),)
    answer = ask(Query(measures=(Measure(metric=proposal.name),), groups=groups))
    rows = answer.evidence[0].rows if answer.status == "answered" and answer.evidence else ()
    if len(rows) < 2 or not all(isinstance(row[1], int | float | Decimal) for row in rows):
        return ""
    parts = (
        f"{status.labels.get(value, value or 'empty')} {figure:,.0f}" for value, figure, *_ in rows
    )
    column = sql.column(name, "" if holder is thing else holder.name)
    example = sql.among(column, [rows[0][0]]).sql(ground.view.dialect)
    return (
        f"It counts each {name}: {', '.join(parts)}. "
        f"To count fewer, add “{proposal.words[0]} also where {example}”."
    )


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
