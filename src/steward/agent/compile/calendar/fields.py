"""A field of a question as SQL, where the calendar or the question's time zone bears on it."""

from collections.abc import Callable

from sqlglot import exp

from steward.agent.compile.calendar.instants import Localiser
from steward.agent.compile.compilation import Compilation
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Field

# Gives a part of the date by which a source's rows go.
Calendar = Callable[[str], exp.Expr]


def calendar_field(compilation: Compilation, calendar: Calendar | None, field: Field) -> exp.Expr:
    """Returns a weekday or the like as a number. It stops where rows go by no date."""
    if calendar is None:
        name = compilation.wording.field(field)
        raise NotUnderstood(compilation.wording.say("calendar_not_here", name=name))
    return calendar(field.name)


def in_asked_zone(compilation: Compilation, dimension: exp.Expr) -> exp.Expr:
    """Returns a dimension with its instants in the zone that the question names, if any."""
    if compilation.zone is None:
        return dimension
    localiser = Localiser(compilation.zone, compilation.dialect, compilation.definitions.kind_at)
    return localiser.expression(dimension)[0]
