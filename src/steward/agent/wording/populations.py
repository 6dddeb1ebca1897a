"""Puts a set of entities into words, with the period that it is taken in."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from steward.agent.scope.populations import counted_key, is_dated, is_table_key, key_from, root_key
from steward.agent.tasks.intent import Field, Filter, Intent, Measure, Population, Threshold
from steward.agent.tasks.periods import Period
from steward.agent.tasks.task import parts_of
from steward.agent.wording.dates import dates_of

if TYPE_CHECKING:
    from steward.agent.wording.wording import Wording


def own_period(wording: Wording, among: Population) -> Period | None:
    """Returns the days of the set's own period. None if it has none, or that is all time."""
    spec = among.period
    return None if spec is None or spec == Period() else dates_of(wording, spec)


def describe_membership(wording: Wording, condition: Filter) -> str:
    """Returns, for example, "customers are among new customers (May 2026)"."""
    among, prefix = condition.among, "set_not" if condition.negated else "set"
    assert among
    things = things_of(wording, condition.field)
    if thing := _active_thing(wording, among):
        text = wording.say(f"{prefix}_with_active", things=things, thing=thing)
    elif among.test or not _counts_them(wording, condition):
        text = wording.say(f"{prefix}_passing", things=things, test=_test(wording, among))
    else:
        text = wording.say(f"{prefix}_in", things=things, name=wording.measure(among.measure))
    period = own_period(wording, among)
    return wording.say("set_when", condition=text, when=wording.period(period)) if period else text


def set_notices(wording: Wording, intent: Intent) -> Iterator[str]:
    """Says when each set is taken: those that are asked for, and those of a metric's `among`."""
    definitions = wording.definitions
    conditions = [each for each in parts_of(intent, Filter) if each.among]
    for part in (part for m in intent.measures for part in definitions.aggregates(m)):
        for measure in (Measure(metric=name) for name in part.among):
            if key := counted_key(definitions, measure):
                among = Population(measure=measure)
                conditions.append(Filter(field=key, test="among", among=among))
    for condition in dict.fromkeys(conditions):
        yield _when_taken(wording, intent, condition)
        if condition.negated and intent.measures:
            thing = wording.singular(things_of(wording, condition.field))
            yield wording.say("set_keeps_empty", thing=thing)


def things_of(wording: Wording, entity: Field) -> str:
    """Returns the name of the table that the key belongs to, or else of the field's values."""
    root = root_key(wording.definitions, entity)
    if is_table_key(wording.definitions, root):
        return wording.plural(wording.table(root.table))
    return wording.plural(wording.field(root))


def _when_taken(wording: Wording, intent: Intent, condition: Filter) -> str:
    definitions, among = wording.definitions, condition.among
    assert among
    name = wording.measure(among.measure)
    if among.test or not _counts_them(wording, condition):
        things = things_of(wording, condition.field)
        name = wording.say("set_of_passing", things=things, test=_test(wording, among))
        if thing := _active_thing(wording, among):
            name = wording.say("set_of_active", things=things, thing=thing)
    has_dates = is_dated(definitions, among.measure, condition.field)
    period = own_period(wording, among)
    if among.period is None and has_dates:
        averaged = (each.average_per for each in intent.measures if each.average_per)
        if unit := next(averaged, intent.grain):
            return wording.say("set_taken_each", name=name, unit=wording.say(unit))
        if intent.compare or intent.absent_in:
            return wording.say("set_taken_compared", name=name)
        period = intent.period
    if period:
        return wording.say("set_taken_in", name=name, period=wording.period(period))
    is_timed = any(part.timing.spans_periods for part in definitions.aggregates(among.measure))
    is_of_now = is_timed or not has_dates
    return wording.say("set_taken_now" if is_of_now else "set_taken_ever", name=name)


def _counts_them(wording: Wording, condition: Filter) -> bool:
    definitions = wording.definitions
    key = condition.among and counted_key(definitions, condition.among.measure)
    own = key and key_from(definitions, key.table, condition.field)
    return bool(key and own and root_key(definitions, key) == root_key(definitions, own))


def _active_thing(wording: Wording, among: Population) -> str:
    """Returns "lease" if the set is those with at least one active lease, else nothing."""
    table = among.measure.rows_of
    is_any = (among.test, among.values) == ("gt", (0,))
    as_asked = among.measure.model_copy(update={"kept": None})
    if table and is_any and as_asked == Measure(rows_of=table, over_time="last"):
        return wording.singular(wording.table(table))
    return ""


def _test(wording: Wording, among: Population) -> str:
    test, values = among.test or "gt", among.values or (0,)
    return wording.threshold(Threshold(measure=among.measure, test=test, values=values))
