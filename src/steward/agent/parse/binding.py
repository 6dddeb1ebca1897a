"""Binds a question's clauses to the catalog, as a new query or as an edit of the last one."""

from collections.abc import Sequence
from typing import Literal

from steward.agent.compile.clock import own_time
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.listing import listed_table
from steward.agent.parse.attachment import (
    check_events,
    check_functions,
    check_measures,
    check_range,
    has_its_period,
)
from steward.agent.parse.draft import Draft
from steward.agent.parse.everyday.lasting import counted_while_active
from steward.agent.parse.fields import Conditions, FieldPicker
from steward.agent.parse.meanings import Meanings, best
from steward.agent.parse.measures import MeasurePicker
from steward.agent.parse.offers import Unplaced
from steward.agent.parse.periods import ALL_TIME, PeriodReader, Timing, fiscal_first_month, in_step
from steward.agent.parse.populations.averages import with_average_per
from steward.agent.parse.populations.filters import SetFilters, with_set_periods
from steward.agent.parse.populations.limits import settle_limits
from steward.agent.parse.ranking import bind_ranking, check_nesting
from steward.agent.parse.shape import shape
from steward.agent.parse.tokens import Token
from steward.agent.parse.units.converting import threshold_as_meant
from steward.agent.parse.verbs.dating import dated_by_status, is_date_of_status
from steward.agent.queries.queries import Queries
from steward.agent.scope.definitions import own_columns
from steward.agent.scope.over_time import is_closing
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Comparator, Field, Filter, Intent, Measure, Threshold
from steward.agent.tasks.period_specs import PeriodSpec, Range
from steward.agent.tasks.periods import Span, Unit, overlap
from steward.agent.tasks.query import Query
from steward.agent.tasks.task import parts_of
from steward.catalog.model import Table
from steward.catalog.terms import Fit
from steward.catalog.words import value_key

_OPPOSITE: dict[Comparator, Comparator] = {"gt": "lte", "gte": "lt", "lt": "gte", "lte": "gt"}


class Binding:
    def __init__(
        self, queries: Queries, meanings: Meanings, draft: Draft, last: Query | None
    ) -> None:
        self.queries, self.meanings, self.draft = queries, meanings, draft
        self.definitions = queries.definitions
        settle_limits(queries.wording, meanings, draft)
        self.shape = shape(queries.wording, meanings, draft, last)
        self.base = last if last and self.shape.is_edit else Query()
        self.periods = PeriodReader(queries.wording, draft.zone or self.base.zone, self.base.period)
        self.bound: dict[Token, Measure | Field] = {}

    def query(self) -> Query:
        draft, base = self.draft, self.base
        check_events(self.queries.wording, self.meanings, draft)
        check_functions(self.queries.wording, self.meanings, draft, base.measures)
        measures, thresholds = self._measures()
        rows_of = self.shape.rows_of or ("" if measures else base.rows_of)
        tables = [t for measure in measures for t in self.definitions.tables(measure)]
        if not tables and (rows_of or base.groups):
            listing = Intent(rows_of=rows_of, groups=base.groups, filters=base.filters)
            tables = [listed_table(self.definitions, listing)]
        self.picker = FieldPicker(self.queries.wording, self.meanings, list(dict.fromkeys(tables)))

        grain = self._grain(measures)
        dated_by = self._dated_by()
        groups = self._groups(listing=not measures)
        if measures:
            check_nesting(self.queries.wording, self.meanings, draft, self.bound)
        used = [*groups, *(condition.field for condition in base.filters)]
        filters = Conditions(self.queries, self.meanings, self.picker, draft).filters(used)
        groups += self._compared_fields(filters, groups) if measures else ()
        check_measures(self.queries.wording, draft, self.bound, self._is_paired(filters))
        sets = SetFilters(self.queries.wording, self.meanings, draft, self.periods, self._limit)
        filters += tuple(sets.filters(self.picker, tables, measures, self.bound))
        is_by_date = any(t.lead & {"by", "each"} for t in draft.names("date"))
        if (
            dated_by
            and is_by_date
            and not (grain or any(map(self.definitions.is_calendar, groups)))
        ):
            grain = "day"
        dated = measures or ((Measure(rows_of=rows_of),) if rows_of else ())
        ahead = self.queries.wording.lies_ahead
        self.periods.so_far = bool(draft.tokens.words("so_far"))
        closes = bool(measures) and all(is_closing(self.definitions, m) for m in measures)
        # An analysis looks at what happened in the month, and not at one of its days.
        self.periods.stands = closes and "figure" not in draft.marks
        self.periods.lies_ahead = lambda: bool(dated) and all(ahead(m, dated_by) for m in dated)

        is_baseline = bool(draft.marks & {"versus", "compare", "baseline"})
        compares = self._compares(measures, groups)
        if compares and not grain:
            check_range(self.queries.wording, draft)
        timing = self.periods.timing(draft.windows, compares, grain, is_baseline)
        period = timing.period if timing.period != ALL_TIME else None
        grain = grain or timing.grain or self._implied_grain(period)
        query = Query(
            measures=measures,
            groups=tuple(groups),
            rows_of=rows_of,
            filters=self._kept_filters(filters) + filters,
            thresholds=thresholds or (() if draft.names("group") else base.thresholds),
            period=period,
            dated_by=dated_by,
            zone=draft.zone or base.zone,
            grain=grain,
            share="share" in draft.marks or base.share,
            compare=self._comparison(timing, period, grain),
            fiscal=self._is_fiscal(),
            absent_in=self._absent_in(period),
            against_target="target" in draft.marks or base.against_target,
            running="running" in draft.marks or base.running,
            across=self.shape.across
            or (None if draft.names("group") or draft.grain else base.across),
        )
        query = bind_ranking(
            self.queries.wording, self.meanings, draft, query, base, self.bound, self._sort_field
        )
        query = self._qualified(query, tables)
        query = with_set_periods(self.queries.wording, draft, query)
        query = with_average_per(self.queries, draft, query, self.bound)
        query = self._without_repeats(query)
        self._check_requests(query)
        self._check_one_date(query)
        query = dated_by_status(self.queries.wording, self.meanings, draft, query)
        query = self._with_counted_period(query)
        self.queries.tracer.lessons_used += [
            token.lesson for token in draft.tokens.of_kind("name") if token.lesson
        ]
        return self._with_year_column(query)

    def _comparison(
        self, timing: Timing, period: PeriodSpec | None, grain: Unit | None
    ) -> Literal["previous"] | Span | PeriodSpec | None:
        base, compare, is_previous = self.base, timing.compare, timing.is_previous
        if compare is None:
            if period is None or base.compare is None:
                return None
            if base.compare != "previous":
                is_kept = isinstance(base.compare, Span) or period == base.period
                return base.compare if is_kept else None
            # A new period brings its own previous one. A new grain alone keeps the distance.
            if period != base.period:
                return "previous" if self._previous(period, grain) else None
            compare, is_previous = self._previous(base.period, base.grain), True
        return "previous" if is_previous and compare == self._previous(period, grain) else compare

    def _previous(self, period: PeriodSpec | None, grain: Unit | None) -> Span | None:
        """Returns how far back a query with `compare="previous"` looks today."""
        if grain:
            return Span(unit=grain)
        return self.periods.dates(period).length if period else None

    def _is_fiscal(self) -> bool:
        if self.draft.grain is None:
            return self.base.fiscal
        if self.draft.grain.unit not in ("quarter", "year"):
            return False
        dates = (phrase for w in self.draft.windows for phrase in (w.first, w.last) if phrase)
        is_fiscal = "fiscal" in self.draft.marks or any("fiscal" in d.rule for d in dates)
        return is_fiscal and bool(fiscal_first_month(self.queries.wording))

    def _absent_in(self, period: PeriodSpec | None) -> PeriodSpec | None:
        window = self.draft.absent
        if window is None:
            return self.base.absent_in
        other = self.periods.beside(window, period) if period else None
        # "Sales by shop in May but not May 5" leaves a day out; it asks for no lapsed shops.
        is_split = any(token.lead & {"by", "each"} for token in self.draft.names("group"))
        if not (period and other) or is_split or overlap(*map(self.periods.dates, (period, other))):
            raise NotUnderstood(self.queries.wording.say("absent_what"))
        return in_step(other, window, period)

    def _measures(self) -> tuple[tuple[Measure, ...], tuple[Threshold, ...]]:
        draft, meanings = self.draft, self.meanings
        needs = [[field for _, field in meanings.groups(t)] for t in draft.names("group")]
        needs += [[value.field for value in t.values] for t in draft.tokens.of_kind("value")]
        near = [table for token in draft.names("qualifier") for table in meanings.subjects(token)]
        picker = MeasurePicker(self.queries.wording, meanings, needs, near)
        # "The wages of all players" may ask for each one's, and no word asks for a total.
        is_summary = draft.names("group") or draft.grain or draft.windows or self.base.measures
        asked, thresholds = [], []
        for token in draft.names("measure"):
            is_total = token.function or "sum" in token.classes  # a column that is called total
            is_bare = bool(near) and not (is_summary or is_total or meanings.metrics(token))
            measure = self.bound[token] = picker.pick(token, confirm=is_bare)
            asked.append(measure)
            thresholds += [self._threshold(token, measure)] if token.test else []
        only_qualify = all(
            token.test or (draft.rank and token is draft.rank.by and "sort" in token.lead)
            for token in draft.names("measure")
        )
        keeps = only_qualify or "also" in draft.marks
        measures = [*self.base.measures, *asked] if keeps else asked
        return tuple(dict.fromkeys(measures)), tuple(thresholds)

    def _limit(self, token: Token) -> Threshold:
        """Returns the test that each of a set's things must pass."""
        picker = MeasurePicker(self.queries.wording, self.meanings, (), ())
        return self._threshold(token, picker.pick(token))

    def _threshold(self, token: Token, measure: Measure) -> Threshold:
        test, numbers = token.test or ("eq", ())
        if token.negated and test not in _OPPOSITE:
            raise NotUnderstood(self.queries.wording.say("not_comparable", text=token.text))
        test = _OPPOSITE[test] if token.negated else test
        return threshold_as_meant(self.queries.wording, measure, test, token.text, numbers)

    def _without_repeats(self, query: Query) -> Query:
        """ "The distinct colours of cars" lists each colour once, and not once for each car."""
        distinct = [token for token in self.draft.names("group") if token.distinct]
        if not (distinct and query.rows_of):
            return query
        values = Intent(groups=query.groups, filters=query.filters)
        if query.ranking or listed_table(self.definitions, values) != query.rows_of:
            raise Unplaced(self.queries.wording, distinct)
        return query.model_copy(update={"rows_of": ""})

    def _check_requests(self, query: Query) -> None:
        """Stops at a word such as "list" or "compare", if the query does no such thing.

        One that opens the request only asks.
        """
        tokens = self.draft.tokens
        if query.measures:
            picks = query.ranking or query.thresholds  # so "which are they" has an answer
            unmet = [w for w in tokens.words("list") if not (picks and w.has("lists_groups"))]
        else:
            unmet = [*tokens.words("split"), *(t for t in tokens if t.function)]
            unmet += tokens.words("separately") if query.rows_of else []
        has_pair = len(query.measures) > 1 or len(tokens.of_kind("value")) > 1
        if not (query.compare or query.against_target or has_pair):
            unmet += tokens.words("compare")
        if late := [word for word in unmet if not word.has("opens")]:
            raise Unplaced(self.queries.wording, late)

    def _is_paired(self, filters: Sequence[Filter]) -> bool:
        """Whether two values or two periods are set against each other."""
        if not self.draft.marks & {"versus", "compare"}:
            return False
        values = self.draft.tokens.of_kind("value")
        return len(self.draft.windows) == 2 or (len(values) > 1 and len(filters) == 1)

    def _check_one_date(self, query: Query) -> None:
        """ "Takings in May by joined year" needs two dates. A query has one."""
        draft, base, wording = self.draft, self.base, self.queries.wording
        if not (query.dated_by and query.period):
            return
        named = next(iter(draft.names("date")), None)
        was_borrowed = any(self._borrows(measure, base.dated_by) for measure in base.measures)
        # The last period was said of the last date, and does not move to a new one.
        is_redated = base.period and base.dated_by != query.dated_by
        if base.dated_by and is_redated and (was_borrowed or not draft.windows):
            raise NotUnderstood(wording.say("own_period", name=wording.field(base.dated_by)))
        borrowing = [m for m in query.measures if self._borrows(m, query.dated_by)]
        if not borrowing:
            return
        is_said_of_it = named is not None and has_its_period(draft.tokens, named)
        is_clear = is_said_of_it and not is_redated if draft.windows else was_borrowed
        is_its_grain = draft.grain and draft.tokens.after(draft.grain) is named
        is_kept = base.dated_by and query.grain == base.grain
        has_own_grain = query.grain and not (is_its_grain or is_kept)
        if not is_clear or has_own_grain or len(borrowing) < len(query.measures):
            raise NotUnderstood(wording.say("own_period", name=wording.field(query.dated_by)))

    def _borrows(self, measure: Measure, date: Field | None) -> bool:
        """Whether the date is another table's, though the measure has one of its own."""
        compilation, definitions = Compilation(self.queries.wording), self.definitions
        times = filter(None, (own_time(compilation, p) for p in definitions.aggregates(measure)))
        homes = {node.table for time in times for node in own_columns(definitions.tree(time))}
        return bool(date and homes - {definitions.home(date)})

    def _with_counted_period(self, query: Query) -> Query:
        """ "How many members last year" may count those who joined then, or all by its end.

        It asks only of things that last, which are told from events by having a name.
        """
        wording, period = self.queries.wording, query.period
        counted = [self.definitions.table(m.rows_of) for m in query.measures if m.rows_of]
        table = next(filter(_has_names, counted), None)
        is_timed = self.draft.windows or self.draft.grain
        if is_timed and (meant := counted_while_active(wording, query, has_names=bool(table))):
            return meant
        is_plain = not (query.dated_by or query.grain or query.compare or query.absent_in)
        if not (is_plain and self.draft.windows and period) or isinstance(period, Range):
            return query
        if not (table and table.time):
            return query
        if len(query.measures) > 1:
            raise NotUnderstood(wording.say("own_conditions"))
        date = wording.field(Field(table=table.name, name=table.time))
        options: dict[str, PeriodSpec] = {
            wording.say("counted_within", date=date): period,
            wording.say("counted_by_end"): Range(until=period),
        }
        text = wording.say("counted_when", name=wording.table(table.name))
        return query.model_copy(update={"period": wording.choices.pick("counted", text, options)})

    def _qualified(self, query: Query, tables: Sequence[str]) -> Query:
        """Heeds the names that say what the rows belong to.

        "Takings from vouchers" are those of the rows that have a voucher. Such a name adds nothing
        where the query reads that table already.
        """
        rank, routes = self.draft.rank, self.queries.view.routes
        metrics = (m for measure in query.measures for m in self.definitions.aggregates(measure))
        read = {*tables, *(column.table for metric in metrics for column in metric.reads)}
        # Leaving a set out keeps the rows that have no such thing at all.
        kept = tuple(f for f in query.filters if not (f.among and f.negated))
        fields = parts_of(query.model_copy(update={"filters": kept}), Field)
        read |= set(map(self.definitions.home, fields))
        filters = list(query.filters)
        for token in self.draft.names("qualifier"):
            if token in self.draft.cleared or (rank and token is rank.by):
                continue
            subjects = self.meanings.rows_named(token)
            if not all(any(routes(t, s) for s in subjects) for t in tables):
                raise Unplaced(self.queries.wording, [token])
            if not tables or any(routes(s, t) for s in subjects for t in read):
                continue
            key = self.definitions.table(subjects[0]).key
            if len(subjects) > 1 or len(key) != 1 or not (token.is_apart or "prep" in token.lead):
                raise Unplaced(self.queries.wording, [token])
            field = Field(table=subjects[0], name=key[0])
            filters.append(Filter(field=field, test="missing", negated=True))
        return query.model_copy(update={"filters": tuple(filters)})

    def _grain(self, measures: Sequence[Measure]) -> Unit | None:
        """A dimension or column called `month` is a plain group, where dates would not serve."""
        token = self.draft.grain
        if token is None:
            return self.base.grain
        named = [
            (fit, f)
            for fit, f in self.meanings.fields(token)
            if fit <= Fit.WHOLE and self.picker.reaches(f)
        ]
        is_curated = any(fit is Fit.CURATED for fit, _ in named)
        if (
            token.kind == "grain"
            and named
            and (is_curated or not measures or not self._is_dated(measures))
        ):
            token.kind, token.role = "name", "group"
            self.draft.grain = None
            return self.base.grain
        if not measures:
            raise Unplaced(self.queries.wording, [token])
        return token.unit

    def _is_dated(self, measures: Sequence[Measure]) -> bool:
        parts = (part for measure in measures for part in self.definitions.aggregates(measure))
        return bool(self.draft.names("date")) or all(
            own_time(Compilation(self.queries.wording), p) for p in parts
        )

    def _dated_by(self) -> Field | None:
        tokens = self.draft.names("date")
        if len(tokens) > 1:
            raise Unplaced(self.queries.wording, tokens[1:])
        for token in tokens:
            times = [hit for hit in self.meanings.times(token) if self.picker.reaches(hit[1])]
            values = [value for value in token.values if self.picker.reaches(value.field)]
            if values and (not times or self._means_value(token, times, values[0].field)):
                token.kind, token.role = "value", ""
                return self.base.dated_by
            return self.picker.named(token, times or self.meanings.times(token))
        return self.base.dated_by

    def _means_value(self, token: Token, times: list[tuple[Fit, Field]], field: Field) -> bool:
        """ "Shipped in May" may be a status or a date."""
        wording = self.queries.wording
        if len(times) == 1 and is_date_of_status(wording, times[0][1], token):
            return False
        as_value = wording.say("is_in", name=wording.field(field), values=token.text)
        options: dict[str, Field | None] = {as_value: None}
        options |= {wording.say("dated_by", name=wording.field(time)): time for _, time in times}
        key, text = f"date:{value_key(token.text)}", wording.say("which", text=token.text)
        chosen = self.queries.wording.choices.pick(key, text, options)
        times[:] = [hit for hit in times if hit[1] == chosen]
        return chosen is None

    def _groups(self, listing: bool) -> list[Field]:
        groups = []
        named = {
            t: self.picker.named(t, self.meanings.groups(t)) for t in self.draft.names("group")
        }
        things = [field for field in named.values() if field.entity]
        for token, field in named.items():
            # "Names of teams" are the teams.
            field = next((thing for thing in things if self.definitions.same(thing, field)), field)
            self.bound[token] = field
            groups.append(field.model_copy(update={"entity": False}) if listing else field)
        is_regrouped = (
            self.draft.grain and self.draft.rank and self.draft.rank.subject is self.draft.grain
        )
        keeps = (not groups and not is_regrouped) or "also" in self.draft.marks
        return list(dict.fromkeys([*self.base.groups, *groups] if keeps else groups))

    def _compared_fields(self, filters: Sequence[Filter], groups: list[Field]) -> list[Field]:
        """ "North versus South" shows each, not their sum."""
        if not self.draft.marks & {"versus", "compare", "separately"}:
            return []
        listed = (
            f.field for f in filters if f.test == "in" and len(f.values) > 1 and not f.negated
        )
        return [
            field for field in listed if not any(self.definitions.same(field, g) for g in groups)
        ]

    def _compares(self, measures: Sequence[Measure], groups: Sequence[Field]) -> bool:
        """Whether it is periods that are compared, rather than values or measures."""
        draft = self.draft
        if "change" in draft.marks:
            return True
        followers = [draft.tokens.after(word, "prep") for word in draft.tokens.words("versus")]
        if any(token.kind == "used" and token.text for token in followers):
            return True
        is_versus = bool(draft.marks & {"versus", "compare"})
        if (
            is_versus
            and len(measures) < 2
            and not groups
            and len(draft.windows) < 2
            and not draft.grain
        ):
            if len(draft.tokens.of_kind("value")) > 1 or (followers and followers[0].text):
                raise Unplaced(self.queries.wording, draft.tokens.words("versus", "compare"))
            return True
        return False

    def _implied_grain(self, spec: PeriodSpec | None) -> Unit | None:
        if not self.draft.marks & {"trend", "running"}:
            return None
        period = self.periods.dates(spec) if spec else None
        days = (period.end - period.start).days if period and period.start and period.end else 999
        return "day" if days <= 62 else "week" if days <= 150 else "month"

    def _kept_filters(self, new: Sequence[Filter]) -> tuple[Filter, ...]:
        cleared = [
            field for token in self.draft.cleared for _, field in self.meanings.groups(token)
        ]

        def is_kept(old: Filter) -> bool:
            alike = (f for f in new if bool(f.among) == bool(old.among))
            rivals = [f for f in alike if self.definitions.same(f.field, old.field)]
            if any(self.definitions.same(field, old.field) for field in cleared):
                return False
            if old.among and any(rival.among == old.among for rival in rivals):
                return False
            return all(rival.negated for rival in rivals)

        return tuple(filter(is_kept, self.base.filters))

    def _sort_field(self, token: Token) -> Field:
        return self.picker.named(token, self.meanings.fields(token) or self.meanings.groups(token))

    def _with_year_column(self, query: Query) -> Query:
        """A table with no dates may still have a column of years."""
        period = self.periods.dates(query.period) if query.period else None
        measures = query.measures or ([Measure(rows_of=query.rows_of)] if query.rows_of else [])
        if not period or not measures or query.compare or query.grain or self._is_dated(measures):
            return query
        start, end = period.start, period.end
        if (start and (start.month, start.day) != (1, 1)) or (
            end and (end.month, end.day) != (12, 31)
        ):
            return query
        token = Token(
            0,
            0,
            self.queries.wording.say("year"),
            "name",
            terms=tuple(self.queries.view.terms(["year", "年", "年 份"])),
        )
        years = [hit for hit in self.meanings.fields(token) if self.picker.reaches(hit[1])]
        years = [
            hit for hit in years if (c := self.definitions.column(hit[1])) and c.kind == "integer"
        ]
        if len(best(years)) != 1:
            return query
        values = tuple(day.year for day in (start, end) if day)
        test = "between" if start and end else "gte" if start else "lte"
        condition = Filter(field=best(years)[0], test=test, values=values)
        if start and end and start.year == end.year:
            condition = Filter(field=condition.field, values=values[:1])
        kept = tuple(f for f in query.filters if f.field != condition.field)
        return query.model_copy(update={"period": None, "filters": (*kept, condition)})


def _has_names(table: Table) -> bool:
    return bool(table.label) or any("name" in column.pii for column in table.columns)
