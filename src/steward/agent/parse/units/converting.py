"""Puts the numbers of a filter into its column's unit, and a threshold's into its measure's."""

from collections.abc import Sequence
from decimal import Decimal

from steward.agent.compile.compilation import Compilation
from steward.agent.compile.lookups import extremes_sql
from steward.agent.parse.numbers import Number
from steward.agent.queries.queries import Queries
from steward.agent.tasks.asking import AskBack, NotUnderstood
from steward.agent.tasks.intent import Comparator, Field, Filter, Measure, Threshold
from steward.agent.wording.quantities import quantity, unit_of_field
from steward.agent.wording.unit_names import with_unit
from steward.agent.wording.wording import Wording
from steward.catalog.units import UnitOfMeasure, converted, unit_named
from steward.catalog.words import name_words

Figure = int | float


def filter_as_meant(
    queries: Queries, condition: Filter, said: str, numbers: Sequence[Number]
) -> Filter:
    """Returns the filter with the numbers of a question, which called its field `said`."""
    wording, field = queries.wording, condition.field
    units = _units(numbers)
    if not any(units):
        units = [_meant_by_bare(wording, field, said, numbers)] * len(numbers)
    each = [
        in_stored_unit(queries, condition.model_copy(update={"values": (n.value,), "unit": unit}))
        for n, unit in zip(numbers, units, strict=True)
    ]
    values = tuple(sorted(one.values[0] for one in each))
    return each[-1].model_copy(update={"values": values})


def threshold_as_meant(
    wording: Wording, measure: Measure, test: Comparator, said: str, numbers: Sequence[Number]
) -> Threshold:
    """Returns the threshold for the numbers of a question, which called its measure `said`."""
    units = _units(numbers)
    if not any(units) and wording.definitions.metric(measure).is_rescaled:
        units = [_scale_named_in(said)] * len(numbers)
    each = [
        in_shown_unit(wording, Threshold(measure=measure, test=test, values=(n.value,), unit=unit))
        for n, unit in zip(numbers, units, strict=True)
    ]
    return each[-1].model_copy(update={"values": tuple(sorted(one.values[0] for one in each))})


def limit_as_meant(wording: Wording, measure: Measure, number: Number) -> Number:
    """Returns an alert's limit in its measure's unit. A currency that it names is chosen."""
    limit = threshold_as_meant(wording, measure, "gt", "", [number])
    given, currencies = unit_named(limit.unit), wording.scope.currencies
    if given and currencies.rates(currencies.columns_of(measure)):
        own = wording.view.conventions.currency or ""
        if own.upper() not in given.currencies:
            names = {"name": wording.measure(measure), "own": own, "unit": limit.unit}
            raise AskBack(wording.say("units_misfit", **names))
    elif given and given.currency:
        for column in currencies.columns_of(measure):
            wording.choices.restore({f"currency:{column.table}": given.currency})
    return Number(limit.values[0])


def in_stored_unit(queries: Queries, condition: Filter) -> Filter:
    """Returns the filter with its numbers as the column stores them.

    It keeps its unit only if that is a currency and the rows each have their own.
    """
    if not condition.unit:
        return condition
    wording, field = queries.wording, condition.field
    stored = unit_of_field(queries.scope, field)
    if stored is None and (given := unit_named(condition.unit)) and given.kind == "ratio":
        stored = _kind_of_ratio(queries, field)
    numbers = [value for value in condition.values if not isinstance(value, str)]
    values, unit = _converted(wording, field, numbers, condition.unit, stored)
    return condition.model_copy(update={"values": values, "unit": unit})


def in_shown_unit(wording: Wording, threshold: Threshold) -> Threshold:
    """Returns the threshold with its numbers in the unit of its measure's figures."""
    if not threshold.unit:
        return threshold
    metric = wording.definitions.metric(threshold.measure)
    shown = unit_named("fraction" if metric.format == "percent" else metric.unit)
    values, unit = _converted(wording, threshold.measure, threshold.values, threshold.unit, shown)
    return threshold.model_copy(update={"values": values, "unit": unit})


def _units(numbers: Sequence[Number]) -> list[str]:
    """In "between 2 and 5 kg", both have the one unit."""
    units = ["percent" if number.percent else number.unit for number in numbers]
    return [unit or max(units) for unit in units]


def _scale_named_in(said: str) -> str:
    units = filter(None, map(unit_named, name_words(said)))
    return next((unit.name for unit in units if unit.is_scaled), "")


def _meant_by_bare(wording: Wording, field: Field, said: str, numbers: Sequence[Number]) -> str:
    """Returns the unit of a number that was given none, or nothing if it is the column's own."""
    stored = unit_of_field(wording.scope, field)
    largest = max(abs(number.value) for number in numbers)
    if stored is None or not largest or _scale_named_in(said):
        return ""
    name, number = wording.field(field), wording.value(largest)
    if stored.name == "fraction" and largest > 1:
        wording.note("units_bare_percent", name=name, number=number)
        return "percent"
    if stored.is_scaled and stored.size < 1:
        wording.note("units_bare_whole", name=name, number=number, unit=stored.name)
        return stored.whole().name
    if stored.is_scaled:
        scaled = wording.value(converted(largest, stored.size, Decimal(1)))
        text = wording.say("units_bare_which", name=name, unit=stored.name)
        options = {number: stored.whole().name, scaled: ""}
        return wording.choices.pick(f"unit:{field.name}:{largest}", text, options)
    return ""


def _kind_of_ratio(queries: Queries, field: Field) -> UnitOfMeasure | None:
    """Tells a fraction from a percentage by the asker's rows, where the catalog does not say."""
    column = queries.definitions.column(field)
    reads = queries.definitions.dimension(field).reads
    if not all(queries.access.sees_clear(*read) for read in reads):
        return None
    rows = queries.run(extremes_sql(Compilation(queries.wording), field)).rows
    ends = [
        abs(float(end)) for row in rows for end in row if isinstance(end, int | float | Decimal)
    ]
    if ends and 0 < max(ends) <= 1 and not (column and column.kind == "integer"):
        queries.wording.note("units_fraction", name=queries.wording.field(field))
        return unit_named("fraction")
    return None


def _converted(
    wording: Wording,
    subject: Field | Measure,
    numbers: Sequence[Figure],
    said: str,
    own: UnitOfMeasure | None,
) -> tuple[tuple[Figure, ...], str]:
    """Returns the numbers in the subject's own unit, and the currency that is left to check."""
    name = wording.field(subject) if isinstance(subject, Field) else wording.measure(subject)
    given = unit_named(said)
    if given is None:
        raise AskBack(wording.say("units_unknown", unit=said))
    is_amount = given.kind in ("money", "scale", "number")
    if own is None and not (is_amount and _may_be_money(wording, subject, given)):
        raise NotUnderstood(wording.say("units_not_stated", name=name, unit=said))
    if own and own.kind != given.kind and not (is_amount and own.kind in ("money", "scale")):
        key = "units_is_money" if own.name == "money" else "units_misfit"
        raise AskBack(wording.say(key, name=name, own=own.name, unit=said))
    values = tuple(converted(each, given.size, own.size if own else Decimal(1)) for each in numbers)
    if own and own.is_physical and own != given:
        for number, value in zip(numbers, values, strict=True):
            before = with_unit(wording.value(number), given.name, wording.language)
            after = quantity(value, own, "", wording.language)
            wording.note("units_converted", before=before, after=after)
    if not given.currencies:
        return values, ""
    if wording.scope.currencies.columns_of(subject):
        return values, given.currency or said
    code = (own and own.currency) or wording.view.conventions.currency
    if code and code.upper() not in given.currencies:
        raise AskBack(wording.say("units_misfit", name=name, own=code, unit=said))
    return values, ""


def _may_be_money(wording: Wording, subject: Field | Measure, given: UnitOfMeasure) -> bool:
    """A count is not. Nor can cents be compared with a number whose scale is not known."""
    definitions = wording.definitions
    if isinstance(subject, Measure):
        metric = definitions.metric(subject)
        is_count = definitions.function(metric) in ("count", "distinct")
        return not (is_count and given.currencies) and (
            given.size >= 1 or metric.format == "currency"
        )
    return given.size >= 1
