"""Reads a query whose figures are wanted in another unit of time, mass or the like."""

from collections.abc import Callable
from functools import cache

from steward.agent.language import ATOM
from steward.agent.parse.cues import Cues, Phrase
from steward.agent.parse.message import Message
from steward.agent.scope.definitions import Definitions, UnknownName
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.intent import Measure
from steward.agent.tasks.query import Query
from steward.catalog.units import UnitOfMeasure, unit_named, unit_words
from steward.catalog.words import fold

CUES = Cues(__file__)


def read_with_unit(
    message: Message, last: Query | None, read: Callable[[Message, Query | None], Query]
) -> Query:
    """Takes "in hours" as a unit only if a figure is a length of time. Else `read` gets it all."""
    rest, notices = message.copy(), list(message.wording.notices)
    cue = rest.take(_phrases(), among_names=True)
    unit = cue and _phrases().get(tuple(ATOM.findall(fold(message.text[cue.start : cue.end]))))
    if cue and unit and not _is_in_a_name(message, cue.start, cue.end):
        try:
            query = last if last and rest.is_spent else read(rest, last)
            if wanted := _in_unit(message.wording.definitions, query, unit):
                return wanted
        except AskBack as back:
            if back.key:
                raise
        message.wording.notices[:] = notices
    return read(message, last)


@cache
def _phrases() -> dict[Phrase, UnitOfMeasure]:
    units = {word: unit for word in unit_words() if (unit := unit_named(word)) and unit.is_physical}
    return {
        tuple(
            ATOM.findall(fold(" ".join(word if atom == "unit" else atom for atom in frame)))
        ): unit
        for frame in CUES["around_unit"]
        for word, unit in units.items()
    }


def _is_in_a_name(message: Message, start: int, end: int) -> bool:
    """Whether the catalog has the words, as with a metric that is called "time in hours"."""
    named = message.tokens().of_kind("name", "value")
    return any(token.start <= start and end <= token.end for token in named)


def _in_unit(definitions: Definitions, query: Query, unit: UnitOfMeasure) -> Query | None:
    def changed(measure: Measure) -> Measure:
        wanted = measure.model_copy(update={"unit": unit.name})
        try:
            definitions.metric(wanted)
        except UnknownName:
            return measure
        return wanted

    measures = tuple(map(changed, query.measures))
    # In "over 5, in hours" the limit's own unit would be open.
    if (
        query.thresholds
        or query.against_target
        or not any(measure.unit == unit.name for measure in measures)
    ):
        return None
    ranking = query.ranking
    if ranking and isinstance(ranking.by, Measure):
        ranking = ranking.model_copy(update={"by": changed(ranking.by)})
    return query.model_copy(update={"measures": measures, "ranking": ranking})
