"""The table that answers a question: which values each of its cells may have."""

from dataclasses import dataclass, replace

from tests.support.evaluator.dates import DAY, Days
from tests.support.evaluator.figures import Asked, Figures, counts_as_zero, fill_of, is_snapshot
from tests.support.evaluator.model import (
    Among,
    DatePart,
    Flow,
    Formula,
    InSet,
    Level,
    MovingAverage,
    Unspecified,
    has,
    parts,
    tables_of,
)
from tests.support.evaluator.rows import Rows


@dataclass
class Cells:
    """One column's cells in one step, by group. None is an empty cell, or no row."""

    figures: dict
    otherwise: tuple | None = (None,)  # what a group with no figure may show; None for anything
    zeros: frozenset = frozenset()  # the groups that must be listed all the same

    def allowed(self, group):
        if group in self.figures:
            return (self.figures[group],)
        return self.otherwise[:1] if group in self.zeros else self.otherwise


def expected(business, question):
    """Returns the cells by measure and kind of column, then by the first day of their step."""
    rows = Rows(business, question)
    figures = Figures(rows)
    _check_sets_are_specified(business, question)
    table = {}
    for measure in question.measures:
        steps = _steps(rows, question)
        values = table[measure, "value"] = _series(figures, question, measure, steps)
        if question.compare:
            earlier = {s: _earlier(business, question, measure, a) for s, a in steps.items()}
            table[measure, "previous"] = _series(figures, question, measure, earlier)
        else:
            _require_zeros(rows, question, measure, values)
        _leave_out_late_snapshots(rows, question, measure, steps, table)
        if question.share:
            ungrouped = {start: replace(asked, groups=()) for start, asked in steps.items()}
            totals = _series(figures, _of_all_groups(question), measure, ungrouped)
            table[measure, "share"] = _shares(values, totals)
        if question.running:
            table[measure, "running"] = _running(values)
    return table


def _check_sets_are_specified(business, question):
    has_sets = any(isinstance(each, InSet) for each in question.filters)
    has_sets |= any(has(measure, Among) for measure in question.measures)
    tables = (business.tables[name] for m in question.measures for name in tables_of(m))
    first, last = question.days.first, question.days.last
    is_cut = (first and first.day > 1) or (last and (last + DAY).day > 1)
    if has_sets and any(has(measure, MovingAverage) for measure in question.measures):
        raise Unspecified("which period's set a moving average takes")
    if has_sets and is_cut and any(table.monthly for table in tables):
        raise Unspecified("the set for a part of a month whose rows count whole")


def _steps(rows, question):
    whole = Asked(question.days, question.days, question.length, question.grain, question.groups)
    if not question.grain:
        return {None: whole}
    calendar = rows.business.calendar
    extents = [rows.extent(table) for m in question.measures for table in tables_of(m)]
    days = Days(
        question.days.first or min(extent.first for extent in extents),
        question.days.last or max(calendar.today, *(extent.last for extent in extents)),
    )
    return {
        step.first: replace(whole, days=step.within(question.days))
        for step in calendar.steps(days, question.grain)
    }


def _earlier(business, question, measure, asked):
    today, days = business.calendar.today, asked.days
    if is_snapshot(measure) and (question.days.last >= today or days.first == days.last):
        raise Unspecified("the snapshot that an unfinished period is compared with")
    back = question.compare
    return replace(asked, days=days.earlier(back), period=asked.period.earlier(back))


def _series(figures, question, measure, steps):
    series = {}
    for start, asked in steps.items():
        asked = figures.limited(asked, *question.filters)
        if fill_of(measure) is not None:
            otherwise = (fill_of(measure), None)
        elif _may_be_zero(measure) and figures.is_known(measure, asked):
            otherwise = (0, None)
        else:
            otherwise = (None,)
        series[start] = Cells(figures.of(measure, asked), otherwise)
    return series


def _leave_out_late_snapshots(rows, question, measure, steps, table):
    """Beside a snapshot that is still to come, other parts may stop early. That is not judged."""
    has_sets = has(measure, Among) or any(isinstance(each, InSet) for each in question.filters)
    if not (has_sets or isinstance(measure, Formula)):
        return
    today = rows.business.calendar.today
    for part in parts(measure):
        if isinstance(part, Level) and is_snapshot(part) and part.over_time == "last":
            latest = max(day for day, _ in rows.dated(part.base.table) if day and day <= today)
            late = [start for start, asked in steps.items() if (asked.days.last or today) > latest]
            for kind in ("value", "previous"):
                table.get((measure, kind), {}).update(dict.fromkeys(late, Cells({}, None)))


def _may_be_zero(measure):
    if isinstance(measure, Formula) and measure.operator == "*":
        return counts_as_zero(measure.left) and counts_as_zero(measure.right)
    return counts_as_zero(measure)


def _require_zeros(rows, question, measure, series):
    """Has a flow's series list its empty steps, as far as its table's dates go."""
    calendar = rows.business.calendar
    fields = (*question.groups, *(getattr(each, "field", None) for each in question.filters))
    is_plain = len(question.measures) == 1 and not any(isinstance(f, DatePart) for f in fields)
    if not (question.grain and is_plain and isinstance(measure, Flow) and counts_as_zero(measure)):
        return
    listed = [start for start, cells in series.items() if cells.figures]
    if not listed or question.asker != "admin":
        return
    known = rows.extent(measure.table).until(calendar.today)
    known = Days(calendar.whole(known.first, question.grain).first, known.last)
    covered = Days(
        None if question.days.first else min(listed), None if question.days.last else max(listed)
    )
    groups = frozenset(group for cells in series.values() for group in cells.figures)
    for start, cells in series.items():
        if start in known and start in covered:
            cells.zeros = groups
        elif start not in known and fill_of(measure) is None and not cells.figures:
            cells.otherwise = (None,)


def _of_all_groups(question):
    """A filter that picks some of the groups does not limit the total that they are shares of."""
    kept = [
        each
        for each in question.filters
        if each.negated or getattr(each, "field", None) not in question.groups
    ]
    return replace(question, filters=tuple(kept))


def _shares(values, totals):
    shares = {}
    for start, cells in values.items():
        total = totals[start].figures.get(())
        found = {group: value / total for group, value in cells.figures.items()} if total else {}
        shares[start] = Cells(found, cells.otherwise and (0, None))
    return shares


def _running(values):
    running, totals = {}, {}
    for start, cells in values.items():
        for group, value in cells.figures.items():
            totals[group] = totals.get(group, 0) + value
        running[start] = Cells({group: totals[group] for group in cells.figures}, None)
    return running
