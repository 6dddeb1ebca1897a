"""Reads "customer tiers", "revenue by tier" and "repeat purchase rate" into a tiers task."""

from collections.abc import Sequence

from steward.agent.analyses.entity_events.entities import entity_name
from steward.agent.analyses.entity_events.mentions import CUES as SHARED
from steward.agent.analyses.entity_events.mentions import (
    Mention,
    has_unknown,
    is_beside,
    just_after,
    just_before,
    measure_tokens,
    read_follow_up,
    read_rest,
    take_all,
    take_entity,
    take_measure,
    take_opening_and_closing,
    take_span,
)
from steward.agent.analyses.entity_events.wording import describe_with
from steward.agent.analyses.handler import Analysis
from steward.agent.analyses.tiers.present import present
from steward.agent.analyses.tiers.run import entity_and_value, run
from steward.agent.analyses.tiers.task import Tiers
from steward.agent.parse.cues import Cues
from steward.agent.parse.message import Cue, Message
from steward.agent.tasks.intent import Measure
from steward.agent.tasks.task import Last
from steward.agent.wording.wording import Wording

CUES = Cues(__file__)


def read(message: Message, last: Last) -> Tiers | None:
    task = _read_request(message.copy())
    if task is None and isinstance(last.subject, Tiers):
        return read_follow_up(message, last.subject, _take_new_value(message), _value_of)
    return task


def describe(task: Tiers, wording: Wording) -> str:
    key = "tiers_reading_repeats" if task.repeat_rate else "tiers_reading"
    name = wording.say(key, who=entity_name(wording, task.entity)).strip()
    if task.query.measures:
        measures = wording.listed(map(wording.measure, task.query.measures))
        name = wording.say("split_by", name=measures, groups=name)
    parts = []
    if task.value:
        parts.append(wording.say("tiers_reading_value", name=wording.measure(task.value)))
    return describe_with(wording, name, parts, task.query)


def _read_request(message: Message) -> Tiers | None:
    names = CUES["tiers"] | CUES["tier"] | CUES["segments"]
    # Where the catalog knows every word, even as part of a name, its meaning wins.
    if not (message.find(names | CUES["repeat_rate"]) and has_unknown(message)):
        return None
    whole = message.copy()
    repeats = take_all(message, CUES["repeat_rate"])
    cues = repeats or take_all(message, names)
    if repeats:
        message.take(CUES["share_of"], "start")
    take_opening_and_closing(message)
    entity = take_entity(message, cues)
    if not (repeats or _asks_for_tiers(whole, entity, cues)):
        return None
    for cue in cues:
        take_span(message, cue.start, cue.end, SHARED["split"], CUES["before_tiers"])
    if not repeats:
        message.take(CUES["key_figures"])
    if entity and whole.find(CUES["tiers"]):  # with "into tiers", "segment" is no column's name
        take_span(message, entity.start, entity.end, CUES["segment_our"])
    task = Tiers(
        entity=entity.meanings[0] if entity else "",
        value=_take_value(message, whole, cues),
        repeat_rate=bool(repeats),
    )
    if measure_tokens(message):
        query = message.query(as_figure=True).query
    else:
        query = read_rest(message, lambda: _value_of(task, message.wording))
    return task.model_copy(update={"query": query})


def _take_new_value(message: Message) -> dict[str, Measure]:
    """Returns the task's `value`, if a follow-up such as "based on profit" gives one."""
    is_revalued = message.find(CUES["revalue"], "start") and not has_unknown(message)
    value = _take_value(message, message, ()) if is_revalued else None
    return {"value": value} if value else {}


def _value_of(task: Tiers, wording: Wording) -> Measure:
    return entity_and_value(task, wording)[1]


def _asks_for_tiers(whole: Message, entity: Mention[str] | None, cues: Sequence[Cue]) -> bool:
    """ "Tier" and "segment" alone may mean anything, as in "gold tier"."""
    tier = whole.find(CUES["tier"])
    if whole.find(CUES["tiers"]) or (tier and just_before(whole, tier.start, SHARED["split"])):
        return True
    if entity is None:
        return False
    is_order = whole.find(CUES["segment_them"], "start") is not None
    return is_order or any(is_beside(whole, entity.end, cue) for cue in cues)


def _take_value(message: Message, whole: Message, cues: Sequence[Cue]) -> Measure | None:
    """Takes out the measure in "based on profit" or "profit tiers"."""
    for token in measure_tokens(message):
        names_tiers = just_after(whole, token.end, CUES["tiers"] | CUES["tier"]) in cues
        if names_tiers or just_before(message, token.start, SHARED["based_on"]):
            return take_measure(message, token)
    return None


TIERS = Analysis(Tiers, read, describe, run, present)
