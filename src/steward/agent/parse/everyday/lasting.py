"""Reads a count of things that last, with a time: those that began then, or those active then."""

from steward.agent.language import ATOM
from steward.agent.parse.cues import Cues
from steward.agent.scope.lifetimes import holds_people, lifetime_of, standing_findings
from steward.agent.tasks.intent import Field, Filter, Measure, swap_measure
from steward.agent.tasks.query import Query
from steward.agent.wording.dates import dates_of
from steward.agent.wording.wording import Wording
from steward.catalog.words import fold

CUES = Cues(__file__)


def counted_while_active(wording: Wording, query: Query, *, has_names: bool) -> Query | None:
    """Returns the query as it is meant, or asks. None if ingest found no span for it to count."""
    if query.dated_by or not (query.period or query.grain) or len(query.measures) != 1:
        return None
    [measure] = query.measures
    table = wording.view.whole_table(measure.rows_of) if measure.rows_of else None
    lifetime = table and standing_findings(table, "span") and lifetime_of(wording.view, table.name)
    if not (table and lifetime) or measure != Measure(rows_of=table.name):
        return None
    if _says(wording, "new"):
        return query
    # A status is today's, and says nothing of that time.
    others = tuple(each for each in query.filters if not _asks_for_active(each, table.name))
    active = swap_measure(query, measure, Measure(rows_of=table.name, over_time="last"))
    active = active.model_copy(update={"filters": others})
    if _says(wording, "active"):
        return active if not _says(wording, "inactive") else None
    dates = dates_of(wording, query.period, query.zone) if query.period else None
    is_one_day = bool(dates and dates.start and dates.start == dates.end)
    is_level = holds_people(table, lifetime[1].name) or is_one_day
    if is_level and _says(wording, "holding"):
        return active
    if not (is_level or has_names):
        return None
    date = wording.field(Field(table=table.name, name=table.time or lifetime[0].name))
    options = {
        wording.say("counted_within", date=date): query,
        wording.say("present_then"): active,
    }
    text = wording.say("counted_when", name=wording.table(table.name))
    return wording.choices.pick("counted", text, options)


def _asks_for_active(condition: Filter, table: str) -> bool:
    field, values = condition.field, {str(value).casefold() for value in condition.values}
    words = values if values != {"true"} else set(ATOM.findall(fold(field.name.replace("_", " "))))
    is_active = any((word,) in CUES["active"] for word in words)
    return field.table in (table, "") and is_active and not condition.negated


def _says(wording: Wording, cue: str) -> bool:
    said = f" {' '.join(ATOM.findall(fold(wording.typed)))} "
    return any(f" {' '.join(phrase)} " in said for phrase in CUES[cue])
