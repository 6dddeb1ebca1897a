"""Tells "average sales per month", of the months' totals, from "average price per month"."""

from steward.agent.language import ATOM, word_list
from steward.agent.parse.cues import Cues
from steward.agent.tasks.intent import Field
from steward.agent.tasks.periods import Unit
from steward.agent.tasks.query import Query
from steward.agent.wording.wording import Wording
from steward.catalog.levels import names_a_rate
from steward.catalog.words import fold, name_words

CUES = Cues(__file__)


def averaged_column(query: Query, unit: Unit) -> Field | None:
    """Returns the column if the query is just the mean of its rows, for each such unit."""
    if query.grain != unit or query.across or len(query.measures) != 1:
        return None
    [measure] = query.measures
    return measure.of if measure.function == "avg" else None


def means_totals(wording: Wording, field: Field, unit: Unit) -> bool:
    """Whether the periods' totals are to be averaged. It asks if the column does not say."""
    definitions = wording.definitions
    column = definitions.column(field)
    if column is None:
        return False
    names = (column.name, *column.synonyms)
    is_rate = column.unit in ("percent", "fraction") or any(
        names_a_rate(name) or word_list("levels").intersection(name_words(name)) for name in names
    )
    if is_rate or column.over_time == "last":
        return False
    is_of_row, is_of_period = (_has(names, cue) for cue in ("of_each_row", "of_each_period"))
    if is_of_row != is_of_period:
        return is_of_period
    options = {
        wording.say("column_average_totals", unit=wording.say(unit)): True,
        wording.say("column_average_rows", unit=wording.say(unit)): False,
    }
    text = wording.say("column_average_how", name=wording.field(field))
    return wording.choices.pick("column_average", text, options)


def _has(names: tuple[str, ...], cue: str) -> bool:
    spelt = (" ".join(ATOM.findall(fold(" ".join(name_words(name))))) for name in names)
    return any(f" {' '.join(phrase)} " in f" {name} " for name in spelt for phrase in CUES[cue])
