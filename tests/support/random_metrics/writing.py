"""Writes a random business as SQL, a catalog and a policy, and a question as a task."""

from calendar import day_name
from dataclasses import replace
from datetime import date

from tests.support.evaluator.dates import Days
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
    TotalOver,
    Window,
    tables_of,
)

TYPES = {"int": "INTEGER", "text": "TEXT", "date": "DATE", "timestamp": "TIMESTAMP"}
TYPES["instant"] = "TIMESTAMPTZ"
SIGNS = {"gt": ">", "gte": ">=", "lt": "<", "lte": "<="}
# Keywords, and names that a compiler is likely to give to things of its own.
AWKWARD = "order group end user value period day rows first last total n place entity key".split()


class Names(dict):
    """Gives everything a random name, so that nothing depends on what it is called."""

    def __init__(self, chance):
        self._chance = chance
        self._awkward = chance.sample(AWKWARD, 6)

    def __missing__(self, thing):
        chance = self._chance
        if isinstance(thing, tuple) and self._awkward and chance.random() < 0.15:
            name = self._awkward.pop()
        else:
            name = "".join(chance.choice("bdgkvz") + chance.choice("aiou") for _ in range(3))
            name += chance.choice("bdgkvz")
        return self[thing] if name in self.values() else self.setdefault(thing, name)


class Writer:
    def __init__(self, business, names):
        self._business = business
        self.names = names
        self.metrics = {}

    def tables(self):
        statements = []
        for name, table in self._business.tables.items():
            columns = (f'"{self.names[name, c]}" {TYPES[kind]}' for c, kind in table.types.items())
            rows = (", ".join(_literal(row[c]) for c in table.types) for row in table.rows)
            statements.append(f"CREATE TABLE {self.names[name]} ({', '.join(columns)})")
            statements.append(f"INSERT INTO {self.names[name]} VALUES ({'), ('.join(rows)})")
        return ";\n".join(statements)

    def catalog(self, metrics):
        business = self._business
        for metric in metrics:
            self._metric(metric)
        return {
            "timezone": business.zone.key,
            "week_start": day_name[business.calendar.week_start].lower(),
            "tables": {self.names[name]: self._table(name) for name in business.tables},
            "joins": [self._join(join) for join in business.joins],
            "dimensions": {self.names[d]: self._dimension(d) for d in business.dimensions},
            "metrics": {self.names[metric]: entry for metric, entry in self.metrics.items()},
        }

    def policy(self):
        people = self._business.people
        return {
            "roles": {
                f"{person}_role": {"grants": [self._grant(t, rules) for t in self._business.tables]}
                for person, rules in people.items()
            },
            "users": {person: {"roles": [f"{person}_role"]} for person in people},
        }

    def _grant(self, table, rules):
        grant = {"tables": [self.names[table]], "pii": "clear"}
        if rule := rules.get(table):
            if rule.test:
                grant["rows"] = self._condition(table, rule.test)
            else:
                grant["follows"] = self.names[rule.follows.one]
        return grant

    def _table(self, name):
        table = self._business.tables[name]
        columns = {self.names[name, column]: {"unit": "cents"} for column in table.cents}
        for column in {table.time, "other"} & set(table.types):
            columns[self.names[name, column]] = {"ahead": False}
        entry = {"key": [self.names[name, column] for column in table.key], "columns": columns}
        if table.time:
            entry["time"] = self.names[name, table.time]
        if table.mandatory:
            entry["mandatory_filter"] = self._condition(name, table.mandatory)
            entry["filter_carries"] = table.carries
        return entry

    def _join(self, join):
        entry = {
            "many": f"{self.names[join.many]}.{self.names[join.many, join.column]}",
            "one": f"{self.names[join.one]}.{self.names[join.one, join.key]}",
        }
        if join.role:
            entry["as"] = self.names[join.role]
        if join.valid:
            entry["valid"] = [self.names[join.one, column] for column in join.valid]
        return entry

    def _dimension(self, name):
        columns = self._business.dimensions[name]
        first, *others = dict.fromkeys(self._sql(table, each) for table, each in columns.items())
        return {"sql": first, "also": [other.replace('"', "") for other in others]}

    def _sql(self, table, column):
        owner = column.joins[-1].one if column.joins else table
        roles = [join for join in column.joins if join.role]
        path = [roles[0].many, *(join.role for join in roles)] if roles else [owner]
        return ".".join([*(self.names[n] for n in path), f'"{self.names[owner, column.name]}"'])

    def _condition(self, table, test):
        if isinstance(test, TotalOver):
            entity = self.names[table, self._business.entity]
            return f"""metric('{self._metric(test.metric)}', "{entity}") > {test.limit}"""
        column = self._sql(table, test.field)
        if not test.field.joins:
            column = column.partition(".")[2]
        if test.test == "in":
            return f"{column} IN ({', '.join(map(_literal, test.values))})"
        return f"{column} {SIGNS[test.test]} {_literal(test.values[0])}"

    def _metric(self, metric):
        """Returns the metric's name, and adds it to the catalog."""
        if metric not in self.metrics:
            entry = self._entry(metric)
            self.metrics[metric] = {key: v for key, v in entry.items() if v is not None}
        return self.names[metric]

    def _entry(self, metric):
        match metric:
            case Flow():
                return self._flow(metric)
            case Level(kind="carried" | "uncarried", over_time="average"):
                last = self._metric(replace(metric, over_time="last"))
                return {"of": last, "over_time": "average"}
            case Level():
                return self._flow(metric.base) | self._level(metric)
            case Formula(left, operator, right):
                return {"formula": f"{self._metric(left)} {operator} {self._metric(right)}"}
            case Window(_, length, to_date, over_time):
                keys = {"to_date": to_date} if to_date else {"window": _length(length) or "all"}
                keys["over_time"] = None if over_time == "last" else over_time
            case Average():
                keys = {"average_per": metric.per}
            case Offset():
                keys = {"offset": _length(metric.length), "offset_to": metric.to}
            case Filtered():
                keys = {"filter": self._condition(*tables_of(metric), metric.filter)}
            case Among():
                keys = {"among": self._metric(metric.members)}
            case Conversion():
                keys = {"converts": self._conversion(metric)}
        return {"of": self._metric(metric.base)} | keys

    def _flow(self, flow):
        table, names = flow.table, self.names
        column = f'"{names[table, flow.column]}"' if flow.column else "*"
        opening = "count(distinct " if flow.function == "distinct" else f"{flow.function}("
        return {
            "table": names[table],
            "sql": f"{opening}{column})",
            "time": f'"{names[table, self._business.tables[table].time]}"',
            "filter": flow.filter and self._condition(table, flow.filter),
            "first_per": flow.first_per and f'"{names[table, flow.first_per]}"',
            "fill": flow.fill,
        }

    def _level(self, level):
        name, table = level.base.table, self._business.tables[level.base.table]
        keys = {"over_time": level.over_time, "grain": "month" if table.monthly else None}
        if level.kind == "active":
            ends = [f'"{self.names[name, column]}"' for column in (table.time, table.until)]
            keys |= {"time": None, "active": ends}
        elif level.kind != "snapshot":
            entity = f'"{self.names[name, self._business.entity]}"'
            keys |= {"per": entity, "carry": level.kind == "carried"}
        return keys

    def _conversion(self, conversion):
        def pair(column):
            sides = (conversion.base.table, conversion.to.table)
            return " = ".join(f'"{self.names[table, column]}"' for table in sides)

        return {
            "to": self._metric(conversion.to),
            "by": pair(self._business.entity),
            "within": _length(conversion.within),
            "same": [pair(conversion.same)] if conversion.same else [],
        }

    def task(self, question):
        table = min(tables_of(question.measures[0]))
        task = {
            "measures": [self._measure(measure) for measure in question.measures],
            "groups": [self._field(table, group) for group in question.groups],
            "filters": [self._filter(table, each) for each in question.filters],
            "grain": question.grain,
            "zone": question.zone and question.zone.key,
            "dated_by": question.dated_by and self._field(table, Column(question.dated_by)),
            "compare": question.compare and _span(question.compare),
            "share": question.share,
            "running": question.running,
        }
        if question.days != Days():
            length = question.length and _span(question.length)
            task["period"] = _period(question.days) | {"length": length}
            if self._is_so_far(question):
                task["period"] = {"unit": question.length.unit, "offset": 0}
        return {key: value for key, value in task.items() if value}

    def _is_so_far(self, question):
        calendar, length = self._business.calendar, question.length
        if not length or length.count > 1:
            return False
        return question.days == calendar.whole(calendar.today, length.unit).until(calendar.today)

    def _measure(self, metric):
        if metric in self.metrics:
            return {"metric": self.names[metric]}
        match metric:
            case MovingAverage():
                keys = {"moving_average": _span(metric.length)}
            case Window():
                keys = {"trailing": _span(metric.length)}
            case Average():
                keys = {"average_per": metric.per}
        return self._measure(metric.base) | keys

    def _field(self, table, field):
        if isinstance(field, Column):
            return {"table": self.names[table], "name": self.names[table, field.name]}
        return {"name": field.name if isinstance(field, DatePart) else self.names[field.name]}

    def _filter(self, table, test):
        if not isinstance(test, InSet):
            asked = {"test": test.test, "values": test.values, "negated": test.negated}
            return {"field": self._field(table, test.field)} | asked
        among = {"measure": self._measure(test.metric), "test": test.test, "values": test.values}
        if test.days:
            among["period"] = _period(test.days)
        key = self._field("clients", Column("id"))
        return {"field": key, "test": "among", "among": among, "negated": test.negated}


def _literal(value):
    if value is None:
        return "NULL"
    return f"'{value}'" if isinstance(value, str | date) else str(value)


def _length(length):
    return length and f"{length.count} {length.unit}"


def _span(length):
    return {"unit": length.unit, "count": length.count}


def _period(days):
    ends = {"start": days.first, "end": days.last}
    return {key: str(day) for key, day in ends.items() if day}
