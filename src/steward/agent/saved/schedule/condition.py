"""Reads what an alert is to watch for, and says it back."""

import re

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.parse.numbers import Number, number_at
from steward.agent.saved.grammar import trimmed, without
from steward.agent.saved.replay import is_dated, reading_part
from steward.agent.saved.schedule.spec import Watch
from steward.agent.saved.schedule.timing import GRAMMAR
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.intent import Intent, Unit
from steward.agent.wording.cells import format_cell
from steward.agent.wording.wording import Wording

RELATIVE = ("falls", "rises", "moves")
_TESTS = ("unusual", *RELATIVE, "at_most", "at_least", "below", "above")
_UNITS: tuple[Unit, ...] = ("day", "week", "month")


def find_test(text: str) -> tuple[str, str, Number] | None:
    """The rest of the text, the test and its limit. The last one is the alert's: an earlier one,
    as in "orders over 50 fall below 10", belongs to what is watched."""
    found = []
    for test in _TESTS:
        for match in (m for pattern in GRAMMAR.every(test) for m in pattern.finditer(text)):
            read = (match.end(), Number(0)) if test == "unusual" else _limit_at(text, match.end())
            if read and (read[1].percent or test not in RELATIVE):
                found.append((read[0], -match.start(), test, read[1]))
    if not found:
        return None
    end, start, test, limit = max(found, key=lambda each: each[:2])
    return f"{text[:-start]} {text[end:]}", test, limit


def read_watch(inquiry: Inquiry, text: str, test: str, limit: Number) -> Watch:
    queries = inquiry.queries
    wording = queries.wording
    unit: Unit | None = None
    is_day_on_day = GRAMMAR.search("day_on_day", text) is not None
    for each in _UNITS:
        if found := GRAMMAR.search(f"per_{each}", text):
            text, unit = without(text, found), each
    text = trimmed(re.sub(GRAMMAR.every("spare")[0], " ", text))
    last = inquiry.last and Intent(measures=inquiry.last.measures, filters=inquiry.last.filters)
    with reading_part(inquiry, text):
        is_last = last and GRAMMAR.whole("this", text) is not None
        intent = last if last and is_last else inquiry.parser.intent(text, as_figure=True)
    watched = Intent(**intent.model_dump(include={"measures", "filters", "dated_by", "zone"}))
    is_plain = watched == intent.model_copy(update={"grain": None})
    if len(intent.measures) != 1 or not is_plain or intent.grain not in (None, *_UNITS):
        raise AskBack(wording.say("schedule_one_metric"))
    if not is_dated(wording, watched):
        raise AskBack(wording.say("schedule_undated", name=wording.measure(intent.measures[0])))
    unit = unit or intent.grain or ("day" if test in ("unusual", *RELATIVE) else _ask_unit(wording))
    lag = 7 if unit == "day" and not is_day_on_day else 1  # weekdays differ
    value = _value_of(wording, watched, test, limit)
    return Watch.model_validate(
        {"intent": watched, "unit": unit, "test": test, "limit": value, "lag": lag}
    )


def describe(wording: Wording, watch: Watch, form: str) -> str:
    """`form` is the format of the metric's values."""
    name = wording.measure(watch.intent.measures[0])
    if conditions := wording.listed(map(wording.filter, watch.intent.filters)):
        name = wording.say("aside", main=name, aside=conditions)
    limit = format_cell(
        watch.limit, "percent" if watch.test in RELATIVE else form, wording.language
    )
    before = "schedule_week_before" if watch.lag > 1 else f"schedule_{watch.unit}_before"
    return wording.say(
        f"schedule_{watch.test}",
        name=name,
        unit=wording.say(f"schedule_{watch.unit}"),
        limit=limit,
        before=wording.say(before),
    )


def _limit_at(text: str, start: int) -> tuple[int, Number] | None:
    read = number_at(text, start)
    if read is None:
        return None
    counter = GRAMMAR.every("counter")[0].match(text, read[0])
    return counter.end() if counter else read[0], read[1]


def _ask_unit(wording: Wording) -> Unit:
    options = {wording.say(f"schedule_per_{unit}"): unit for unit in _UNITS}
    return wording.choices.pick("unit", wording.say("schedule_which_unit"), options)


def _value_of(wording: Wording, intent: Intent, test: str, limit: Number) -> float:
    measure = intent.measures[0]
    is_share = wording.definitions.metric(measure).format == "percent"
    if test in RELATIVE and limit.value <= 0:
        raise AskBack(wording.say("schedule_how_alerts_go"))
    if test not in ("unusual", *RELATIVE) and limit.percent != is_share and limit.value:
        key = "schedule_needs_percent" if is_share else "schedule_no_percent"
        raise AskBack(wording.say(key, name=wording.measure(measure)))
    return limit.value / 100 if limit.percent else limit.value
