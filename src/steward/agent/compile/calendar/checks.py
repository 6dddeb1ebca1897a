"""Stops a weekday or an hour from putting together dates that do not add up."""

from steward.agent.compile.clock import time_of
from steward.agent.compile.compilation import Compilation
from steward.agent.scope.calendar_fields import fields_of
from steward.agent.scope.definitions import own_columns
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.intent import Field, Intent

# The parts that all the days of such a period share.
_SHARED = {
    "day": (
        *("day_of_week", "day_type", "day_of_month"),
        *("week_of_year", "month_of_year", "quarter_of_year"),
    ),
    "month": ("month_of_year", "quarter_of_year"),
    "quarter": ("quarter_of_year",),
}


def check_calendar_fields(compilation: Compilation, intent: Intent) -> None:
    """Asks back unless every measure is a flow that has those parts, and says whose they are."""
    definitions, wording = compilation.definitions, compilation.wording
    measures = (*intent.measures, *(threshold.measure for threshold in intent.thresholds))
    for field in dict.fromkeys(filter(definitions.is_calendar, fields_of(intent))):
        name = wording.field(field)
        dates: list[Field] = []
        for measure in measures:
            for part in definitions.aggregates(measure):
                is_cut = part.grain and field.name not in _SHARED.get(part.grain, ())
                if part.timing.spans_periods or part.timing.offsets or is_cut:
                    label = wording.measure(measure)
                    raise AskBack(wording.say("calendar_not_a_flow", name=label, part=name))
                time = definitions.tree(time_of(compilation, part, intent.dated_by))
                dates += [Field(table=node.table, name=node.name) for node in own_columns(time)]
        zone = intent.zone or definitions.view.conventions.timezone
        named = wording.listed(dict.fromkeys(map(wording.field, dates)))
        compilation.note("calendar_by", name=name, dates=named, zone=zone)
        if field in intent.groups and not intent.grain and field.name != "hour_of_day":
            compilation.note("calendar_together", name=name)
