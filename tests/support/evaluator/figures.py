"""A metric's figure for each group in one period. A group with no figure has no entry."""

import operator
from dataclasses import dataclass, replace
from datetime import datetime
from statistics import fmean, median

from tests.support.evaluator.dates import (
    DAY,
    MONTHS,
    Days,
    Length,
    after,
    before,
    divides,
    is_finer,
)
from tests.support.evaluator.model import (
    Among,
    Average,
    Column,
    Conversion,
    DatePart,
    Filtered,
    Flow,
    Formula,
    InSet,
    Level,
    MovingAverage,
    Offset,
    Test,
    TotalOver,
    Unspecified,
    Window,
    has,
    parts,
    tables_of,
)
from tests.support.evaluator.rows import DATE_PARTS, holds, passes

FUNCTIONS = {
    "sum": sum,
    "count": len,
    "distinct": lambda values: len(set(values)),
    "avg": fmean,
    "min": min,
    "max": max,
    "median": median,
}
OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


@dataclass(frozen=True)
class Asked:
    """What a figure is wanted for."""

    days: Days
    period: Days  # the whole question's, of which `days` may be one step
    length: Length | None = None
    grain: str | None = None
    groups: tuple = ()
    tests: tuple[Test, ...] = ()

    def alone(self, days):
        """Returns the same groups and tests, for days that are a question of their own."""
        return Asked(days, days, groups=self.groups, tests=self.tests)


def counts_as_zero(metric):
    """Whether the metric is a sum or a count, of which no rows make 0."""
    match metric:
        case Flow():
            return metric.function in ("sum", "count", "distinct")
        case Conversion():
            return counts_as_zero(metric.to)
        case Formula():
            both = counts_as_zero(metric.left) and counts_as_zero(metric.right)
            return both and metric.operator in "+-"
    return counts_as_zero(metric.base)


def fill_of(metric):
    if isinstance(metric, Window | Average | MovingAverage):
        return fill_of(metric.base)
    return metric.fill if isinstance(metric, Flow) else None


def is_snapshot(metric):
    return any(isinstance(p, Level) and p.kind in ("snapshot", "uncarried") for p in parts(metric))


class Figures:
    def __init__(self, rows):
        self.rows = rows
        self._tables = rows.business.tables
        self._calendar = rows.business.calendar
        self._today = self._calendar.today
        self._entity = Column(rows.business.entity)
        self._known = {}

    def of(self, metric, asked):
        if (metric, asked) not in self._known:
            work_out = {
                Flow: self._flow,
                Level: self._level,
                Window: self._window,
                Average: self._average,
                MovingAverage: self._moving_average,
                Offset: lambda m, asked: self.of(m.base, self._offset(m, asked)),
                Filtered: lambda m, asked: self.of(m.base, self.limited(asked, m.filter)),
                Among: lambda m, asked: self.of(m.base, self.limited(asked, InSet(m.members))),
                Conversion: self._conversion,
                Formula: self._formula,
            }[type(metric)]
            self._known[metric, asked] = work_out(metric, asked)
        return self._known[metric, asked]

    def limited(self, asked, *filters):
        """Adds filters. One on a set becomes a test of the entity, for the days asked about."""
        tests = (f if isinstance(f, Test) else self._set_test(f, asked) for f in filters if f)
        return replace(asked, tests=(*asked.tests, *tests))

    def _set_test(self, wanted, asked):
        if isinstance(wanted, TotalOver):
            asked, test, values = Asked(Days(), Days()), "gt", (wanted.limit,)
            empty, negated = fill_of(wanted.metric), False
        else:
            asked = Asked(wanted.days, wanted.days) if wanted.days else asked
            test, values = (wanted.test, wanted.values) if wanted.test else ("gt", (0,))
            empty, negated = 0 if counts_as_zero(wanted.metric) else None, wanted.negated
        if is_snapshot(wanted.metric) and not self.is_known(wanted.metric, asked):
            raise Unspecified("a set in a period with no snapshot of it")
        figures = self.of(wanted.metric, replace(asked, groups=(self._entity,), tests=()))
        everyone = {
            row.get(self._entity.name) for table in self._tables.values() for row in table.rows
        }
        members = [e for e in everyone - {None} if holds(figures.get((e,), empty), test, values)]
        return Test(self._entity, "in", frozenset(members), negated)

    def _aggregate(self, flow, rows, asked, read_on=None):
        tests = self.limited(asked, flow.filter).tests
        grouped = {}
        for row in rows:
            for group in self.rows.groups_of(flow.table, row, asked.groups, tests, read_on):
                grouped.setdefault(group, []).append(row)
        return self._summarize(flow, grouped)

    def _summarize(self, flow, grouped):
        is_count = flow.function in ("count", "distinct")
        scale = 100 if flow.column in self._tables[flow.table].cents and not is_count else 1
        figures = {}
        for group, rows in grouped.items():
            values = [row[flow.column] if flow.column else 1 for row in rows]
            values = [value for value in values if value is not None]
            if values or is_count:
                figures[group] = FUNCTIONS[flow.function](values) / scale
        return figures

    def _flow(self, flow, asked):
        dated = self._first_rows(flow) if flow.first_per else self.rows.dated(flow.table)
        return self._aggregate(flow, [row for day, row in dated if day in asked.days], asked)

    def _first_rows(self, flow):
        table = self._tables[flow.table]
        tests = self.limited(Asked(Days(), Days()), flow.filter).tests
        candidates = [
            row
            for row in self.rows.of(flow.table)
            if row[flow.first_per] is not None and row[table.time] is not None
            if self.rows.groups_of(flow.table, row, (), tests)
        ]
        firsts = _extremes(candidates, flow.first_per, (table.time, *table.key), min)
        return [(day, row) for day, row in self.rows.dated(flow.table) if row in firsts]

    def _level(self, level, asked):
        days = asked.days.until(self._today)
        if days.is_empty:
            return {}
        if level.kind in ("snapshot", "uncarried"):
            readings = [(rows, None) for rows in self._snapshots(level, asked)]
        else:
            if asked.period.first is None:
                days = days.within(Days(self.rows.extent(level.base.table).first))
            read = {"last": [days.last], "first": [days.first], "average": days}[level.over_time]
            readings = [] if days.is_empty else [(self._standing(level, d), d) for d in read]
        figures = [self._aggregate(level.base, rows, asked, day) for rows, day in readings]
        return _mean(figures, 0 if counts_as_zero(level) else None)

    def _standing(self, level, day):
        """Returns the rows that are active on the day, or each entity's latest by then."""
        table = self._tables[level.base.table]
        begun = [row for start, row in self.rows.dated(level.base.table) if start and start <= day]
        if level.kind == "carried":
            return _extremes(begun, self._entity.name, (table.time,), max)
        return [r for r in begun if not r[table.until] or self.rows.day(r[table.until]) > day]

    def _snapshots(self, level, asked):
        """Returns the rows of each date that the level reads."""
        table = self._tables[level.base.table]
        days = asked.days.until(self._today)
        if table.monthly and days.first:
            days = Days(days.first.replace(day=1), days.last)
        dated = [(day, row) for day, row in self.rows.dated(level.base.table) if day]
        inside = [(day, row) for day, row in dated if day in days]
        reaches_back = asked.days.first == asked.days.last or self._today in asked.days
        if reaches_back and not inside and level.over_time == "last" and not asked.grain:
            if level.kind == "uncarried":
                raise Unspecified("an entity's last row in a running period that has none")
            inside = [(day, row) for day, row in dated if day <= days.last]
        pick = min if level.over_time == "first" else max
        dates = {day for day, _ in inside}
        if level.over_time == "average":
            readings = [[row for day, row in inside if day == each] for each in dates]
        elif level.kind == "uncarried":
            readings = [[row for _, row in inside]]
        else:
            readings = [[row for day, row in inside if day == pick(dates)]]
        return [_extremes(rows, self._entity.name, (table.time,), pick) for rows in readings]

    def _window(self, window, asked):
        days = asked.days.until(self._today)
        if days.is_empty:
            return {}
        with_data = days.within(Days(self._extent(window).first))
        if window.over_time == "last" or asked.days == Days():
            read = [days.last]
        elif window.over_time == "first":
            read = [days.first] if asked.period.first else list(with_data)[:1]
        else:
            read = with_data
        figures = [self.of(window.base, asked.alone(self._reach(window, day))) for day in read]
        return _mean(figures, self._empty(window.base))

    def _reach(self, window, day):
        if window.to_date:
            return self._calendar.whole(day, window.to_date).until(day)
        return Days(window.length and before(day + DAY, window.length), day)

    def _extent(self, metric):
        extents = [self.rows.extent(table) for table in tables_of(metric)]
        if len(extents) > 1:
            raise Unspecified("the first day of several tables")
        return extents[0]

    def _counted(self, metric, asked, unit):
        """Returns the units that an average over the days counts."""
        extent = self._extent(metric)
        days = asked.days.within(Days(self._calendar.whole(extent.first, unit).first, self._today))
        days = days.until(extent.last)
        steps = self._calendar.steps(days, unit)
        return [step for step in steps if step.first in days and step.last <= self._today]

    def _empty(self, metric):
        """Returns what a unit with no rows counts as in an average, or None to leave it out."""
        if fill_of(metric) is not None:
            return fill_of(metric)
        return 0 if counts_as_zero(metric) and not is_snapshot(metric) else None

    def _average(self, average, asked):
        steps = self._counted(average, asked, average.per)
        for test in asked.tests:
            if isinstance(test.field, DatePart):
                steps = [s for s in steps if passes(DATE_PARTS[test.field.name](s.first), test)]
        alike = {}  # a weekday's average is over the days that are that weekday
        for step in steps:
            kind = [DATE_PARTS[g.name](step.first) for g in asked.groups if isinstance(g, DatePart)]
            alike.setdefault(tuple(kind), []).append(self.of(average.base, asked.alone(step)))
        empty = self._empty(average.base)
        return {g: mean for figures in alike.values() for g, mean in _mean(figures, empty).items()}

    def _moving_average(self, average, asked):
        days, unit = asked.days.until(self._today), average.length.unit
        if days.is_empty:
            return {}
        last = self._calendar.whole(days.last, unit)
        reach = Days(before(last.last + DAY, average.length), days.last)
        steps = self._calendar.steps(reach.within(Days(self._extent(average).first)), unit)
        each = [replace(asked.alone(step.until(days.last)), grain=unit) for step in steps]
        return _mean([self.of(average.base, step) for step in each], self._empty(average.base))

    def _offset(self, offset, asked):
        """Returns what the offset's base is asked for."""
        stands = has(offset.base, Level, Window)
        days = asked.days
        if has(offset.base, Among) and (days.last or self._today) > self._today:
            raise Unspecified("an earlier set, for a period that runs past today")
        if stands or asked.period.last is None:
            days = days.until(self._today)
        if days.is_empty:
            return replace(asked, days=days)
        if offset.to:
            days = self._start_of_unit(offset, asked, days)
            return replace(asked, days=days, period=days)
        length = offset.length
        if length.unit == "period":
            step = Length(1, asked.grain) if asked.grain else asked.length
            if step is None:
                raise Unspecified("the period before one with no length")
            length = step.times(length.count)
            if stands:
                start = days.first
                if asked.grain:
                    start = self._calendar.whole(start, asked.grain).first
                days = Days(before(start, length), after(before(start, length), step) - DAY)
                return replace(asked, days=days, period=days)
        earlier = days.earlier(length)
        if not stands and asked.grain not in (None, "day") and not divides(asked.grain, length):
            earlier = Days(earlier.first, before(days.last + DAY, length) - DAY)
        return replace(asked, days=earlier, period=asked.period.earlier(length))

    def _start_of_unit(self, offset, asked, days):
        whole = self._calendar.whole
        if has(offset.base, Level, Window) and not is_snapshot(offset.base):
            takes_first = any(getattr(p, "over_time", "") == "first" for p in parts(offset))
            start = whole(days.first if takes_first else days.last, offset.to).first
            return Days(start, start)
        if days.first is None:
            raise Unspecified("the start of a period with no start")
        is_one = (u for u in MONTHS if asked.length in (Length(1, u), Length(MONTHS[u], "month")))
        unit = asked.grain or next(is_one, None)
        if unit in MONTHS and not is_finer(offset.to, unit):
            return whole(whole(days.first, offset.to).first, unit)
        start = whole(whole(days.first, asked.grain or "day").first, offset.to).first
        return Days(start, start)

    def _conversion(self, conversion, asked):
        base, later = conversion.base, conversion.to
        began, ended = self._tables[base.table].time, self._tables[later.table].time
        tests = self.limited(asked, base.filter).tests
        chances = [
            (day, row, group)
            for day, row in self.rows.dated(base.table)
            if day and day in asked.period
            for group in self.rows.groups_of(base.table, row, asked.groups, tests)
        ]
        shared = [self._entity.name, *filter(None, [conversion.same])]
        later_tests = self.limited(Asked(Days(), Days()), later.filter).tests
        grouped = {}
        for event in self.rows.of(later.table):
            if not event[ended] or not self.rows.groups_of(later.table, event, (), later_tests):
                continue
            leads = [
                (lead, [(value is None, value) for value in group], day, group)
                for day, row, group in chances
                if all(row[c] is not None and row[c] == event[c] for c in shared)
                if (lead := self._lead(row[began], event[ended], conversion.within)) is not None
            ]
            if leads:
                _, _, day, group = min(leads)
                if day in asked.days:
                    grouped.setdefault(group, []).append(event)
        return self._summarize(later, grouped)

    def _lead(self, chance, event, within):
        """Returns how long before the event the chance came, or None if it does not count."""
        if isinstance(chance, datetime) and isinstance(event, datetime):
            chance, event = self.rows.clock(chance), self.rows.clock(event)
        else:
            chance, event = self.rows.day(chance), self.rows.day(event)
        is_in_time = chance <= event and (not within or before(event, within) < chance)
        return event - chance if is_in_time else None

    def _formula(self, formula, asked):
        sides = (formula.left, formula.right)
        figures = [self.of(side, asked) for side in sides]
        takes_zero = formula.operator in "+-" or _rows_read(sides[0]) != _rows_read(sides[1])
        empties = [self._empty_part(side, asked, takes_zero) for side in sides]
        results = {}
        for group in {*figures[0], *figures[1]}:
            left, right = (f.get(group, empty) for f, empty in zip(figures, empties, strict=True))
            if left is not None and right is not None and (right or formula.operator != "/"):
                results[group] = OPERATORS[formula.operator](left, right)
        return results

    def _empty_part(self, metric, asked, takes_zero):
        if fill_of(metric) is not None:
            return fill_of(metric)
        return 0 if takes_zero and counts_as_zero(metric) and self.is_known(metric, asked) else None

    def is_known(self, metric, asked):
        """Whether no rows mean that there were none, rather than that nobody recorded them."""
        match metric:
            case Formula():
                return self.is_known(metric.left, asked) and self.is_known(metric.right, asked)
            case Offset():
                earlier = self._offset(metric, asked)
                first = max(self.rows.extent(table).first for table in tables_of(metric))
                has_begun = not earlier.days.within(Days(first)).is_empty
                has_begun |= any(getattr(part, "kind", "") == "active" for part in parts(metric))
                return has_begun and self.is_known(metric.base, earlier)
            case Level() if is_snapshot(metric):
                return any(self._snapshots(metric, asked))
            case Level() | Window() | MovingAverage():
                return not asked.days.until(self._today).is_empty
            case Average():
                return bool(self._counted(metric, asked, metric.per))
            case Filtered() | Among():
                return self.is_known(metric.base, asked)
        return True


def _rows_read(metric):
    """Returns the metric without its aggregate, which leaves what decides its rows."""
    if isinstance(metric, Flow):
        return replace(metric, function="", column=None, fill=None)
    if isinstance(metric, Formula):
        return metric
    return replace(metric, base=_rows_read(metric.base))


def _extremes(rows, entity, order, pick):
    """Returns each entity's first or last rows."""
    places = {}
    for row in rows:
        places.setdefault(row[entity], []).append([row[column] for column in order])
    best = {each: pick(found) for each, found in places.items()}
    return [row for row in rows if [row[column] for column in order] == best[row[entity]]]


def _mean(readings, empty):
    """Returns each group's mean. A reading without it counts as `empty`, or not if that is None."""
    groups = {group for figures in readings for group in figures}
    values = {group: [figures.get(group, empty) for figures in readings] for group in groups}
    return {group: fmean(v for v in found if v is not None) for group, found in values.items()}
