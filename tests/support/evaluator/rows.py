"""The rows that a person's question reads, and what each row joins to."""

import operator
from calendar import day_name, month_name
from datetime import datetime, time

from tests.support.evaluator.dates import Days
from tests.support.evaluator.model import Column, DatePart, Dimension

COMPARISONS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}
DATE_PARTS = {
    "day_of_week": lambda moment: day_name[moment.weekday()],
    "day_type": lambda moment: "Weekend" if moment.weekday() > 4 else "Weekday",
    "hour_of_day": lambda moment: moment.hour,
    "day_of_month": lambda moment: moment.day,
    "week_of_year": lambda moment: moment.isocalendar().week,
    "month_of_year": lambda moment: month_name[moment.month],
    "quarter_of_year": lambda moment: (moment.month + 2) // 3,
}


def holds(value, test, values):
    if test == "missing":
        return value is None
    if value is None:
        return False
    if test == "in":
        return value in values
    if test == "between":
        return values[0] <= value <= values[1]
    return COMPARISONS[test](value, values[0])


def passes(value, test):
    return holds(value, test.test, test.values) != test.negated


class Rows:
    """The business's tables as one person has them, after the mandatory filters."""

    def __init__(self, business, question):
        self.business = business
        self._rules = business.people[question.asker]
        self._zone = question.zone or business.zone
        self._dated_by = question.dated_by
        self._tables, self._keyed, self._dated = {}, {}, {}

    def of(self, table):
        if table not in self._tables:
            self._tables[table] = [
                row
                for row in self.business.tables[table].rows
                if self._is_visible(table, row) and self._is_kept(table, row)
            ]
        return self._tables[table]

    def dated(self, table):
        """Returns each row with its day, which is None for one that has no date."""
        if table not in self._dated:
            column = self._dated_by or self.business.tables[table].time
            days = [(self.day(row[column]), row) for row in self.of(table)]
            if self.business.tables[table].monthly:
                days = [(day and day.replace(day=1), row) for day, row in days]
            self._dated[table] = days
        return self._dated[table]

    def extent(self, table):
        """Returns the days from the table's first row to its last."""
        days = [day for day, _ in self.dated(table) if day]
        return Days(min(days), max(days))

    def day(self, value):
        return value and self.clock(value).date()

    def clock(self, value, zone=None):
        """Returns what a clock in the zone, by default the question's, showed at that time."""
        if not isinstance(value, datetime):
            return datetime.combine(value, time())
        instant = value if value.tzinfo else value.replace(tzinfo=self.business.zone)
        return instant.astimezone(zone or self._zone).replace(tzinfo=None)

    def groups_of(self, table, row, groups, tests, read_on=None):
        """Returns the groups that the row counts in: none if it fails a test.

        `read_on` is the day whose versions it meets, if that is not its own date.
        """
        groups = [self._resolve(table, group) for group in groups]
        bridged = []
        for test in tests:
            field = self._resolve(table, test.field)
            if getattr(field, "bridge", None):
                bridged.append((field, test))
            elif not passes(self._value(table, row, field, read_on), test):
                return set()
        fields = [*groups, *(field for field, _ in bridged)]
        bridge = next((f.bridge for f in fields if getattr(f, "bridge", None)), None)
        links = self._links(row, bridge, groups, bridged) if bridge else [None]
        return {
            tuple(
                self._follow(link, group)
                if getattr(group, "bridge", None)
                else self._value(table, row, group, read_on)
                for group in groups
            )
            for link in links
        }

    def _links(self, row, bridge, groups, tests):
        """Returns the row's bridge rows that pass. A row with none has one empty one."""
        every = self._matching(bridge.many, bridge.column, row[bridge.key]) or [None]
        kept = every
        for field, test in tests:
            asks_for_none = test.negated != (test.test == "missing")
            if asks_for_none and field not in groups:
                if not all(passes(self._follow(link, field), test) for link in every):
                    return []
            else:
                kept = [link for link in kept if passes(self._follow(link, field), test)]
        return kept

    def _resolve(self, table, field):
        if isinstance(field, Dimension):
            return self.business.dimensions[field.name][table]
        return field

    def _value(self, table, row, field, read_on):
        own_time = self.business.tables[table].time
        if isinstance(field, DatePart):
            value = row[self._dated_by or own_time]
            return value and DATE_PARTS[field.name](self.clock(value))
        if not any(join.valid for join in field.joins):
            return self._follow(row, field)
        moment = read_on or row[own_time]
        return self._follow(row, field, moment and self.clock(moment, self.business.zone))

    def _follow(self, row, column: Column, moment=None):
        for join in column.joins:
            found = self._matching(join.one, join.key, row[join.column]) if row else []
            row = self._version(found, join, moment) if join.valid else next(iter(found), None)
        return row[column.name] if row else None

    def _version(self, versions, join, moment):
        """Returns the last version to have started by then, unless it has ended."""
        if moment is None:
            return None
        start, end = join.valid

        def validity(version):
            return (
                self.clock(version[start]) if version[start] else datetime.min,
                self.clock(version[end]) if version[end] else datetime.max,
            )

        started = [version for version in versions if validity(version)[0] <= moment]
        latest = max(started, key=validity, default=None)
        return latest if latest and moment < validity(latest)[1] else None

    def _matching(self, table, column, value):
        if (table, column) not in self._keyed:
            keyed = self._keyed[table, column] = {}
            for row in self.of(table):
                keyed.setdefault(row[column], []).append(row)
        return [] if value is None else self._keyed[table, column].get(value, [])

    def _stored_parent(self, row, join):
        stored = self.business.tables[join.one].rows
        return next((parent for parent in stored if parent[join.key] == row[join.column]), None)

    def _is_visible(self, table, row):
        rule = self._rules.get(table)
        if rule is None:
            return True
        if rule.test:
            return passes(row[rule.test.field.name], rule.test)
        parent = self._stored_parent(row, rule.follows)
        return parent is not None and self._is_visible(rule.follows.one, parent)

    def _is_kept(self, table, row, is_parent=False):
        """Whether the row passes its table's mandatory filter, and those that carry to it."""
        entry = self.business.tables[table]
        test = entry.mandatory if entry.carries or not is_parent else None
        if test and not passes(row[test.field.name], test):
            return False
        return all(
            self._is_kept(join.one, parent, is_parent=True)
            for join in self.business.joins
            if join.many == table and join.one != table and not join.valid
            if (parent := self._stored_parent(row, join))
        )
