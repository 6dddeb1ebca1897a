"""The SQL of a funnel. Each entity enters once, at its first step in the period."""

from datetime import date

from sqlglot import exp

from steward.agent.analyses.entity_events.activity import Stream
from steward.agent.analyses.funnel.question import Funnel
from steward.agent.compile.clock import Clock
from steward.agent.compile.compilation import Compilation
from steward.agent.queries.queries import Queries
from steward.agent.queries.statements import Statement, day_literal, parsed, stacked
from steward.agent.tasks.asking import AskBack


class FunnelQuery:
    """Its last part has a row for each entrant: `at_1` and on, `is_open` and `got_there`."""

    def __init__(self, queries: Queries, funnel: Funnel, complete: date) -> None:
        self._queries, self._funnel, self._complete = queries, funnel, complete
        self.statement = Statement(Compilation(queries.wording))
        scope, zone = self.statement.compilation, funnel.intent.zone
        self._streams = [
            Stream(queries, scope, step, funnel.subject, zone) for step in funnel.steps
        ]
        self._kinds = {stream.clock.kind for stream in self._streams}
        if "date" in self._kinds and funnel.window and funnel.window.unit in ("minute", "hour"):
            raise AskBack(queries.wording.say("funnel_days_only"))
        self._is_split = bool(funnel.intent.groups or funnel.intent.grain)
        self._entrants = self._chained() if funnel.subject else self._in_one_row()

    def overview(self) -> exp.Select:
        """Those whose window has closed, those still open, and those who arrived uncounted."""
        last = f"at_{len(self._streams)}"
        return exp.select(
            "COUNT(CASE WHEN is_open = 0 THEN 1 END) AS closed",
            "COUNT(CASE WHEN is_open = 1 THEN 1 END) AS still_open",
            f"COUNT(CASE WHEN is_open = 1 THEN {last} END) AS open_and_converted",
            f"COUNT(CASE WHEN is_open = 0 AND {last} IS NULL THEN got_there END) AS out_of_turn",
        ).from_(self._entrants)

    def table(self, with_open: bool) -> exp.Select:
        numbers, segment = range(1, len(self._streams) + 1), ["segment"] * self._is_split
        totals = exp.select(*segment, *(f"COUNT(at_{n}) AS reached_{n}" for n in numbers))
        totals = totals.from_(self._entrants).group_by(*segment)
        counted = self.statement.add("totals", totals if with_open else totals.where("is_open = 0"))
        names = (
            exp.select(f"{n} AS step_number", exp.convert(step.name).as_("step"))
            for n, step in enumerate(self._funnel.steps, 1)
        )
        listed = self.statement.add("steps", stacked(names))

        def reached(back: int) -> str:
            cases = " ".join(f"WHEN {n} THEN reached_{n - back}" for n in numbers[back:])
            return f"CASE step_number {cases} END"

        order = ["reached_1 DESC"] * bool(self._funnel.intent.groups)
        return (
            exp.select(
                *segment,
                "step",
                f"{reached(0)} AS reached",
                f"{reached(0)} / NULLIF({reached(1)}, 0) AS of_step_before",
                f"{reached(0)} / NULLIF(reached_1, 0) AS of_first_step",
            )
            .from_(counted)
            .join(listed, join_type="cross")
            .order_by(*order, *(f"{name} NULLS LAST" for name in (*segment, "step_number")))
        )

    def _chained(self) -> str:
        first, *later = self._streams
        groups = self._funnel.intent.groups
        entered = first.first_rows(self._entry(first), groups[0] if groups else None)
        so_far, kept = self.statement.add("step_1", entered), entered.named_selects
        for number, stream in enumerate(later, 2):
            first.match(stream)
            rows = stream.select({"entity": stream.entity(), "happened": self._time(stream.clock)})
            times = [exp.column(f"at_{n}", "earlier") for n in range(1, number)]
            happened = exp.column("happened", "later")
            reached = exp.Min(this=exp.case().when(self._in_turn(times, happened), happened))
            columns = [f"earlier.{name}" for name in kept]
            query = exp.select(*columns, reached.as_(f"at_{number}"))
            if stream is later[-1]:
                query = query.select("MAX(CASE WHEN happened >= at_1 THEN 1 END) AS got_there")
            query = query.from_(f"{so_far} AS earlier").group_by(*columns)
            on = parsed("later.entity = earlier.entity")
            query = query.join(rows.subquery("later"), on=on, join_type="left")
            so_far, kept = self.statement.add(f"step_{number}", query), query.named_selects
        return so_far

    def _in_one_row(self) -> str:
        first, funnel = self._streams[0], self._funnel
        columns = self._entry(first)
        if funnel.intent.groups:
            columns["segment"] = first.source.field(funnel.intent.groups[0], "label")
        times, tests = [columns["at_1"]], list[exp.Expr]()
        for number, step in enumerate(funnel.steps[1:], 2):
            time = self._time(Clock(first.source, step.rows.time or "", funnel.intent.zone))
            own = [first.source.fragment(step.rows.filter)] if step.rows.filter else []
            tests += [*own, self._in_turn(times, time)]
            columns[f"at_{number}"] = exp.case().when(exp.and_(*tests), time)
            is_dated = exp.and_(*own, exp.not_(time.is_(exp.null())))
            columns["got_there"] = exp.case().when(is_dated, exp.convert(1))
            times.append(time)
        return self.statement.add("entrants", first.select(columns))

    def _entry(self, stream: Stream) -> dict[str, exp.Expr]:
        clock, intent = stream.clock, self._funnel.intent
        columns = {"at_1": self._time(clock), "is_open": parsed("0")}
        if self._funnel.window:
            closes = clock.bucket("day", exp.paren(self._deadline(clock.time())))
            columns["is_open"] = (
                exp.case().when(closes > day_literal(self._complete), "1").else_("0")
            )
        if intent.grain:
            columns["segment"] = clock.bucket(intent.grain, fiscal=intent.fiscal)
        return columns

    def _in_turn(self, earlier: list[exp.Expr] | list[exp.Column], time: exp.Expr) -> exp.Expr:
        """Whether the step that follows the `earlier` ones counts at that time."""
        funnel = self._funnel
        before = len(earlier) - 1 if funnel.is_ordered else 0
        names = [step.name for step in funnel.steps]
        # One row cannot be both a step and its repeat.
        is_repeat = names[len(earlier)] in names[: len(earlier)]
        tests: list[exp.Expr] = [time > earlier[-1] if is_repeat else time >= earlier[before]]
        if not funnel.is_ordered and len(earlier) > 1:
            tests.append(exp.not_(earlier[-1].is_(exp.null())))
        return exp.and_(*tests, *([time <= self._deadline(earlier[0])] if funnel.window else []))

    def _deadline(self, start: exp.Expr) -> exp.Expr:
        size, unit = self._funnel.window or (0, "day")
        size, unit = (size * 7, "day") if unit == "week" else (size, unit)
        if unit == "day" and self._kinds == {"instant"}:  # a day would follow the session's zone
            size, unit = size * 24, "hour"
        length = exp.Interval(this=exp.Literal.string(size), unit=exp.var(unit.upper()))
        return exp.Add(this=start.copy(), expression=length)

    def _time(self, clock: Clock) -> exp.Expr:
        """In a form that compares with every other step's."""
        if len(self._kinds) > 1 and "date" in self._kinds:
            return clock.bucket("day")
        if len(self._kinds) > 1 and clock.kind == "instant":
            zone = exp.Literal.string(self._queries.view.conventions.timezone)
            return exp.paren(exp.AtTimeZone(this=clock.time(), zone=zone))
        return clock.time()
