"""Holds a task that the parser did not make to the catalog and the rows that the asker sees."""

from collections.abc import Iterable
from datetime import date
from difflib import get_close_matches
from typing import TypeVar

from steward.agent.parse.parser import Parser
from steward.agent.parse.skipped.declining import decline_skipped_measure
from steward.agent.parse.tokens import Value
from steward.agent.parse.units.converting import in_shown_unit, in_stored_unit
from steward.agent.queries.ways import spelt_way
from steward.agent.scope.definitions import UnknownName
from steward.agent.scope.known import MAX_TABLES
from steward.agent.tasks.asking import AskBack, choice_id
from steward.agent.tasks.intent import (
    Field,
    Figures,
    Filter,
    Measure,
    Population,
    Scalar,
    Threshold,
)
from steward.agent.tasks.periods import Span
from steward.agent.tasks.task import Task, parts_of, with_parts
from steward.catalog.model import ColumnRef
from steward.catalog.routes import start_of_way
from steward.catalog.terms import Fit
from steward.catalog.words import fold, identifier_key, value_key
from steward.core.zones import is_zone

T = TypeVar("T", bound=Task)
MAX_VALUES = 200  # of one filter
MAX_SETS = 8  # of one query, those inside others included
LONGEST_SPAN = 9_999  # units
_NUMBERS = ("integer", "decimal")


class InvalidTask(AskBack):
    """The task names what does not exist for this person, or has parts that do not fit together.

    The text says which part, and what would do instead.
    """


def validated(task: T, parser: Parser) -> T:
    """Returns the task with each name and value as the catalog and the rows spell it.

    Something that the asker may not see is treated exactly as something that does not exist.
    """
    validation = _Validation(parser)
    validation.check_size(task)
    task = with_parts(task, Field, validation.field)
    task = with_parts(task, Measure, validation.measure)
    task = with_parts(task, Filter, validation.filter)
    task = with_parts(task, Span, validation.span)
    task = with_parts(task, Threshold, validation.threshold)
    return with_parts(task, Figures, validation.figures)


class _Validation:
    def __init__(self, parser: Parser) -> None:
        self._parser, self._wording = parser, parser.queries.wording
        self._view, self._definitions = self._wording.view, self._wording.definitions

    def table(self, name: str) -> str:
        if table := self._view.table(name):
            return table.name
        likely = self._view.likely_tables(MAX_TABLES, name)
        near = [self._cited(each) for each in _nearest(name, likely)]
        raise self._unknown("table", name, near)

    def field(self, field: Field) -> Field:
        table_name, name = field.table, field.name
        if self._definitions.is_calendar(field):
            return Field(name=name)
        if not table_name:
            if dimension := self._view.dimension(name) or self._view.dimension(self._meant(name)):
                return self._checked_via(Field(name=dimension.name, via=field.via))
            table_name, _, name = name.rpartition(".")
        if not table_name:
            near = _nearest(name, (each.name for each in self._view.dimensions()))
            for each in near:
                self._wording.field(Field(name=each))  # to name it is to cite it
            raise self._unknown("dimension", name, near)
        table = self._definitions.table(self.table(table_name))
        column = table.column(name)
        if column is None:
            near = _nearest(name, (each.name for each in table.columns))
            self._wording.cite(table.name, near)
            raise self._unknown("column", f"{table.name}.{name}", near)
        # Two things with one name stay apart, as when a person names them.
        if field.entity and column.name == table.label:
            found = Field(table=table.name, name=column.name, entity=True)
        else:
            found = self._parser.meanings.field_of(ColumnRef(table.name, column.name))
        return self._checked_via(found.model_copy(update={"via": field.via}))

    def measure(self, measure: Measure) -> Measure:
        ways = (measure.metric, measure.of, measure.rows_of)
        if sum(map(bool, ways)) != 1 or bool(measure.of) != bool(measure.function):
            raise self._invalid("measure")
        decline_skipped_measure(self._parser.queries, measure)
        if measure.unit:
            return self._in_unit(
                self.measure(measure.model_copy(update={"unit": None})), measure.unit
            )
        if measure.rows_of:
            return measure.model_copy(update={"rows_of": self.table(measure.rows_of)})
        if measure.of:
            column = self._definitions.column(measure.of)
            is_text = column is not None and column.kind in ("text", "other")
            is_number = column is None or column.kind in (*_NUMBERS, "boolean")
            if measure.function in ("sum", "avg", "median") and not is_number:
                raise self._invalid("not_number", name=self._wording.field(measure.of))
            if measure.function in ("min", "max") and is_text:
                raise self._invalid("not_number", name=self._wording.field(measure.of))
            return measure
        name = measure.metric
        if metric := self._view.metric(name) or self._view.metric(self._meant(name)):
            return measure.model_copy(update={"metric": metric.name})
        near = _nearest(name, (each.name for each in self._view.metrics()))
        for each in near:
            self._wording.measure(Measure(metric=each))  # to name it is to cite it
        raise self._unknown("metric", name, near)

    def _in_unit(self, measure: Measure, unit: str) -> Measure:
        name, wanted = self._wording.measure(measure), measure.model_copy(update={"unit": unit})
        try:
            self._definitions.metric(wanted)
        except UnknownName:
            raise self._invalid("unit", name=name) from None
        return wanted

    def filter(self, condition: Filter) -> Filter:
        if condition.among or condition.test == "among":
            return self._membership(condition)
        if condition.test == "eq":
            condition = condition.model_copy(update={"test": "in"})
        self._check_count(condition.test, len(condition.values))
        if self._definitions.is_calendar(condition.field):
            return condition  # the compiler checks its values
        column = self._definitions.column(condition.field)
        is_dated = self._parser.meanings.is_time(condition.field)
        name = self._wording.field(condition.field)
        if column and column.kind in ("text", "other") and condition.test not in ("in", "missing"):
            raise self._invalid("not_number", name=name)  # as text, 9 would come after 10
        is_moment = column and column.kind not in _NUMBERS and not column.stored_as
        if is_dated and column and is_moment and condition.test != "missing":
            # A comparison with a day would cut that day off at midnight, in no time zone.
            if column.kind != "date" or not all(map(_is_day, condition.values)):
                raise self._invalid("date_filter", name=name)
            return condition
        values = [found for each in condition.values for found in self._values(condition, each)]
        condition = condition.model_copy(update={"values": tuple(dict.fromkeys(values))})
        return in_stored_unit(self._parser.queries, condition)

    def _membership(self, condition: Filter) -> Filter:
        among, field = condition.among, condition.field
        if among is None or condition.values or condition.test not in ("in", "among"):
            raise self._invalid("among")
        if among.test or among.values:
            self._check_count(among.test or "missing", len(among.values))
        if field.table and self._parser.meanings.is_label(field):  # two may share a name
            key = self._definitions.table(field.table).key
            field = Field(table=field.table, name=key[0], via=field.via) if len(key) == 1 else field
        return condition.model_copy(update={"test": "among", "field": field})

    def span(self, span: Span) -> Span:
        if not 1 <= span.count <= LONGEST_SPAN:
            raise self._invalid("span", limit=LONGEST_SPAN)
        return span

    def threshold(self, threshold: Threshold) -> Threshold:
        self._check_count(threshold.test, len(threshold.values))
        return in_shown_unit(self._wording, threshold)

    def figures(self, figures: Figures) -> Figures:
        if figures.zone and not is_zone(figures.zone):
            raise self._invalid("zone", zone=figures.zone)
        if figures.fiscal and figures.grain not in ("quarter", "year"):
            raise self._invalid("fiscal")
        if figures.fiscal and not self._view.conventions.fiscal_year_start:
            raise InvalidTask(self._wording.say("no_fiscal_year"))
        # What a query tests or ranks by is also shown.
        measures = [*figures.measures, *(each.measure for each in figures.thresholds)]
        if ranking := figures.ranking:
            measures += [ranking.by] if isinstance(ranking.by, Measure) else []
            self._check_ranking(figures)
        if measures and figures.rows_of:
            raise self._invalid("rows_or_measures")
        update: dict[str, object] = {
            "measures": tuple(dict.fromkeys(measures)),
            "groups": tuple(dict.fromkeys(map(self._as_group, figures.groups)))
            if measures
            else figures.groups,
            "rows_of": figures.rows_of and self.table(figures.rows_of),
        }
        if isinstance(figures, Task) and figures.share and figures.filters[1:]:
            # Words leave open which filter is the part. A task says so by their order.
            update["choices"] = {"share": choice_id(figures.filters[0]), **figures.choices}
        return figures.model_copy(update=update)

    def _as_group(self, field: Field) -> Field:
        """Two customers with one name are two groups."""
        is_label = self._parser.meanings.is_label(field)
        return field.model_copy(update={"entity": True}) if is_label else field

    def _check_ranking(self, figures: Figures) -> None:
        ranking = figures.ranking
        assert ranking
        by_field = isinstance(ranking.by, Field)
        problems = (
            ranking.limit is not None and ranking.limit < 1,
            ranking.on != "value" and not getattr(figures, "compare", None),
            not set(ranking.within) <= set(figures.groups),
            ranking.within_period and not figures.grain,
            ranking.by_date and not figures.rows_of,
            bool(figures.measures) and not (figures.groups or figures.grain),
            bool(figures.measures) and by_field and ranking.by not in figures.groups,
        )
        if any(problems):
            raise self._invalid("ranking")

    def _check_count(self, test: str, count: int) -> None:
        least, most = {"in": (1, MAX_VALUES), "missing": (0, 0), "between": (2, 2)}.get(
            test, (1, 1)
        )
        if not least <= count <= most:
            counts = str(least) if least == most else f"{least}–{most}"
            raise self._invalid("value_count", test=test, count=counts)

    def _values(self, condition: Filter, value: Scalar) -> tuple[Scalar, ...]:
        """Returns the value as it is stored, in each of its spellings."""
        field, column = condition.field, self._definitions.column(condition.field)
        is_text = column.kind in ("text", "other") if column else isinstance(value, str)
        if is_text and condition.test == "in":
            return self._stored(field, str(value))
        if isinstance(value, str) and column:
            raise self._invalid("not_text", name=self._wording.field(field))
        return (value,)

    def _stored(self, field: Field, text: str) -> tuple[Scalar, ...]:
        finder, key = self._parser.finder, value_key(text)
        if not finder.is_clear(field):
            return (text,)  # the check of masks refuses it, with the reason
        plain = field.model_copy(update={"via": ""})
        known = [
            each
            for token in self._parser.segmenter(text).whole()
            for each in token.values
            if self._definitions.same(each.field, plain)
        ]
        found: list[Value] = known or finder.search(plain, [text]).get(key, [])
        if not found:
            name = self._wording.field(field)
            raise self._invalid("no_value", name=name, value=text)
        # As for a typed value, case and accents do not tell values apart, but punctuation does.
        exact = [each for each in found[0].values if fold(str(each)).strip() == fold(text).strip()]
        return tuple(exact) or found[0].values

    def _checked_via(self, field: Field) -> Field:
        if not field.via:
            return field
        via = spelt_way(self._view, field.via, self._definitions.home(field))
        spelt = field.model_copy(update={"via": via})
        if not (via and self._definitions.reaches(start_of_way(via), spelt)):
            raise self._unknown("join", field.via, [])
        return spelt

    def _meant(self, name: str) -> str:
        """Returns the one metric or dimension of which this is a synonym, or else nothing."""
        terms = self._view.terms([identifier_key(name)])
        names = {t.name for t in terms if t.kind in ("metric", "dimension") and t.fit <= Fit.WHOLE}
        return names.pop() if len(names) == 1 else ""

    def _cited(self, table: str) -> str:
        self._wording.cite(table)
        return table

    def _unknown(self, kind: str, name: str, near: list[str]) -> InvalidTask:
        text = self._wording.say(f"invalid_{kind}", name=name)
        if near:
            text += self._wording.say("invalid_nearest", names=self._wording.listed(near, "or"))
        return InvalidTask(text)

    def check_size(self, task: Task) -> None:
        for figures in parts_of(task, Figures):
            if sum(1 for _ in parts_of(figures, Population)) > MAX_SETS:
                raise self._invalid("sets", limit=MAX_SETS)

    def _invalid(self, key: str, **parts: object) -> InvalidTask:
        return InvalidTask(self._wording.say(f"invalid_{key}", **parts))


def _nearest(name: str, names: Iterable[str]) -> list[str]:
    return get_close_matches(name.lower(), list(names), n=3, cutoff=0.6)


def _is_day(value: Scalar) -> bool:
    try:
        return date.fromisoformat(str(value)).isoformat() == value
    except ValueError:
        return False
