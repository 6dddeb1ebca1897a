"""Keeps a period from going by a date that the rows which were asked about do not have."""

from collections.abc import Sequence
from datetime import date

from sqlglot import exp

from steward.agent.compile.clock import DATED, Clock
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.row_dates import own_time
from steward.agent.compile.source import Source
from steward.agent.language import word_list
from steward.agent.queries.guesses.asking import is_included
from steward.agent.queries.guesses.probes import counts_of, simple_tests
from steward.agent.queries.guesses.rules import is_readable, rules_for
from steward.agent.queries.guesses.subjects import is_about
from steward.agent.queries.queries import Queries
from steward.agent.scope.definitions import own_columns
from steward.agent.scope.lifetimes import is_end
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.intent import Field, Intent, Measure
from steward.agent.tasks.periods import Period
from steward.agent.wording.wording import Reading
from steward.catalog.words import name_words

MOSTLY, HARDLY = 0.9, 0.05  # of the rows have the date
_REAL_DAYS = Period(start=date(1902, 1, 1), end=date(2200, 1, 1))  # the others stand for none


def with_filled_date(queries: Queries, intent: Intent) -> Intent:
    """Returns the intent with a date that its rows have, if the usual one is empty. It may ask."""
    if intent.dated_by or not (intent.period or intent.grain):
        return intent
    measures = intent.measures or ([Measure(rows_of=intent.rows_of)] if intent.rows_of else [])
    usual = {measure: _usual_date(queries, measure) for measure in measures}
    for measure, own in usual.items():
        if own and (chosen := _Dating(queries, intent, measure, own).date()) != own:
            if set(usual.values()) != {own}:
                wording = queries.wording
                raise AskBack(wording.say("guess_one_date", date=wording.field(chosen)))
            return intent.model_copy(update={"dated_by": chosen})
    return intent


def _usual_date(queries: Queries, measure: Measure) -> Field | None:
    if measure.metric:
        return None
    definitions = queries.definitions
    metric = definitions.aggregates(measure)[0]
    time = own_time(Compilation(queries.wording), metric) if metric.timing.is_plain else None
    columns = own_columns(definitions.tree(time)) if time else []
    own = Field(table=columns[0].table, name=columns[0].name) if len(columns) == 1 else None
    return own if own and _is_clear(queries, own) else None


def _is_clear(queries: Queries, field: Field) -> bool:
    is_seen = queries.view.column(field.table, field.name) is not None
    return is_seen and queries.access.sees_clear(field.table, field.name)


class _Dating:
    def __init__(self, queries: Queries, intent: Intent, measure: Measure, own: Field) -> None:
        self._queries, self._intent, self._measure, self._own = queries, intent, measure, own
        self._wording, self._home = queries.wording, queries.definitions.tables(measure)[0]

    def date(self) -> Field:
        wording, own = self._wording, self._own
        if self._shares([own])[own] >= MOSTLY:
            return own
        shares = self._shares([own, *self._other_dates()], self._doubts())
        others = [each for each, share in shares.items() if share >= MOSTLY and each != own]
        parts = {"things": wording.plural(wording.table(self._home)), "date": wording.field(own)}
        is_empty = shares[own] <= HARDLY
        if is_empty and not others:
            raise AskBack(wording.say("undated_all", **parts))
        chosen = own
        if is_empty and len(others) == 1 and self._may_date_rows(others[0]):
            [chosen] = others
        elif others and shares[own] < MOSTLY:
            dates = others if is_empty else [*others, own]
            options = {wording.say("guess_go_by", date=wording.field(each)): each for each in dates}
            text = wording.say("undated_ask", **parts)
            chosen = wording.choices.pick(
                f"guess:{self._home}.undated", text, options, confirm=True
            )
        if chosen == own:
            rows = wording.say("undated_rows", **parts)
            wording.readings[self._home, "undated"] = Reading(self._home, "leaving_out", rows)
        else:
            wording.note("undated_taken", other=wording.field(chosen), **parts)
        return chosen

    def _shares(self, dates: Sequence[Field], tests: Sequence[exp.Expr] = ()) -> dict[Field, float]:
        """Returns the share of the question's rows that has each date. With no rows, all do."""
        queries, source = self._queries, Source(Compilation(self._wording), self._home)
        # Under a minimum group size, a count may hold no condition of its own.
        is_plain = queries.suppresses(Intent(measures=(self._measure,)))
        cells: list[exp.Expr] = [exp.Count(this=exp.Star())]
        for each in dates:
            if is_plain:
                cells.append(exp.Count(this=source.field(each)))
            else:
                clock = Clock(source, queries.definitions.dimension(each).sql, self._intent.zone)
                is_real = exp.and_(*clock.within(_REAL_DAYS))
                cells.append(exp.Count(this=exp.case().when(is_real, exp.convert(1))))
        # A share is of a total that its filters do not limit.
        filters = () if self._intent.share else self._intent.filters
        kept = simple_tests(source, (*filters, *self._measure.filters))
        kept += [source.bound(test.copy()) for test in tests]
        if self._measure.of:  # a row without the value adds nothing to the figure
            kept.append(exp.not_(source.field(self._measure.of, "identity").is_(exp.null())))
        rows, *filled = counts_of(queries, source, cells, kept) or [0]
        return {each: filled[n] / rows if rows else 1 for n, each in enumerate(dates)}

    def _doubts(self) -> list[exp.Expr]:
        """Returns what keeps out the rows that may not count anyway, and that nobody asked for."""
        queries = self._queries
        return [
            rule.condition()
            for rule in rules_for(queries.scope, self._home)
            if rule.standing != "counted" and not rule.keep.find(exp.Query)
            if is_readable(queries.scope, rule) and not is_included(queries, rule)
            if not is_about(queries.definitions, self._intent, self._measure, rule)
        ]

    def _other_dates(self) -> list[Field]:
        dates = (
            Field(table=name, name=column.name)
            for name in dict.fromkeys((self._home, self._own.table))
            for column in self._queries.definitions.table(name).columns
            if (column.kind in DATED or column.role == "time") and not column.pii
        )
        return [each for each in dates if each != self._own and _is_clear(self._queries, each)]

    def _may_date_rows(self, field: Field) -> bool:
        """A due date, an end or the stamp of an edit is taken only on the asker's word."""
        column = self._queries.definitions.column(field)
        name = (column and column.plain_name) or field.name
        doubtful = word_list("ahead") | word_list("stamps")
        return doubtful.isdisjoint(name_words(name)) and not is_end(name)
