"""Random metrics of every kind, and random questions about them."""

from dataclasses import replace
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from tests.support.evaluator.dates import DAY, MONTHS, Days, Length, after, divides
from tests.support.evaluator.figures import counts_as_zero, fill_of
from tests.support.evaluator.model import (
    Among,
    Average,
    Column,
    Conversion,
    DatePart,
    Dimension,
    Filtered,
    Flow,
    Formula,
    InSet,
    Level,
    MovingAverage,
    Offset,
    Question,
    Test,
    TotalOver,
    Window,
    has,
    parts,
    tables_of,
)
from tests.support.evaluator.rows import DATE_PARTS, Rows
from tests.support.random_metrics.businesses import CLIENT, EDGES, VALUES, ZONES

AGGREGATES = (
    *[("sum", "amount"), ("sum", "units"), ("count", None), ("distinct", "client_id")] * 3,
    *[(function, "amount") for function in ("avg", "min", "max", "median", "count")],
    ("distinct", "units"),
)
EARLIEST = date(2023, 11, 10)  # about when the data begins
PEOPLE = ("distinct", "client_id")
LENGTHS = (Length(7, "day"), Length(10, "day"), Length(2, "week"), Length(1, "month"))
LENGTHS += (Length(2, "month"), Length(1, "quarter"))


class Metrics:
    """Draws a catalog's metrics: a few of each kind."""

    def __init__(self, chance, each=3):
        self._chance = chance
        self.sets = [self.flow(PEOPLE), self.flow(PEOPLE), self.level(PEOPLE)]
        self.sets += [self.window(PEOPLE), self.first_rows(PEOPLE)]
        self.totals = [self.flow(("sum", "units")), self.flow(("count", None)), self.flow()]
        kinds = {
            "flow": self.flow,
            "fill": lambda: replace(self.flow(), fill=chance.choice([0, 5])),
            "filtered": self.filtered,
            "formula": lambda: self.formula(self.flow, self.flow),
            **{
                kind: lambda kind=kind: self.level(kind=kind)
                for kind in ("snapshot", "carried", "uncarried", "active")
            },
            "window": self.window,
            "average": self.average,
            "offset": lambda: self.offset(self.flow()),
            "offset level": lambda: self.offset(chance.choice([self.level, self.window])()),
            "first_per": self.first_rows,
            "conversion": self.conversion,
            "among": self.among,
            "metric filter": self.by_total,
            "mixed formula": lambda: self.formula(self.any, self.any),
        }
        self.by_kind = {kind: [draw() for _ in range(each)] for kind, draw in kinds.items()}

    def all(self):
        return [*self.sets, *self.totals, *(m for each in self.by_kind.values() for m in each)]

    def flow(self, aggregate=None, table=None):
        table = table or self._chance.choice(["events", "events", "orders"])
        condition = self._condition(table) if self._chance.random() < 0.35 else None
        return Flow(table, *(aggregate or self._chance.choice(AGGREGATES)), condition)

    def _condition(self, table):
        return self._chance.choice(
            [
                Test(Column("state"), "in", tuple(self._chance.sample(VALUES["state"], 2))),
                Test(Column("units"), "gt", (self._chance.randint(1, 5),)),
                Test(Column("kind", (CLIENT[table],)), "in", VALUES["kind"][:2]),
            ]
        )

    def filtered(self):
        base = self._chance.choice([self.flow, self.level, self.window, self.first_rows])()
        return Filtered(base, self._condition(*tables_of(base)))

    def level(self, aggregate=None, kind=None):
        kind = kind or self._chance.choice(["snapshot", "carried", "uncarried", "active"])
        table = {"snapshot": "snapshots", "active": "spans"}.get(kind, "changes")
        over_time = self._chance.choice(["last", "last", "first", "average"])
        return Level(self.flow(aggregate, table), kind, "last" if aggregate else over_time)

    def window(self, aggregate=None):
        chance = self._chance
        base = chance.choice([self.flow, self.flow, self.flow, self.first_rows])(aggregate)
        over_time = "last" if aggregate else chance.choice(["last"] * 4 + ["first", "average"])
        reach = chance.choice(
            [
                {"length": chance.choice(LENGTHS)},
                {"length": chance.choice(LENGTHS)},
                {"to_date": chance.choice(["week", *MONTHS])},
                {},
            ]
        )
        return Window(base, **reach, over_time=over_time)

    def average(self):
        return Average(self.flow(), self._chance.choice(["day", "day", "week", "month"]))

    def offset(self, base):
        chance = self._chance
        if chance.random() < 0.2:
            return Offset(base, to=chance.choice(list(MONTHS)))
        periods = [Length(1, "period")] * 3 + [Length(2, "period")]
        return Offset(base, chance.choice([*LENGTHS, *periods]))

    def first_rows(self, aggregate=None):
        return replace(self.flow(aggregate), first_per="client_id")

    def conversion(self):
        chance = self._chance
        return Conversion(
            self.flow(("count", None), "events"),
            self.flow(table="orders"),
            chance.choice([None, *LENGTHS]),
            chance.choice([None, None, "state"]),
        )

    def among(self):
        chance = self._chance
        members = chance.choice(self.sets)
        if chance.random() < 0.4:
            members = Offset(members, Length(1, chance.choice(["month", "period"])))
        among = Among(chance.choice([self.flow, self.flow, self.level])(), members)
        return Offset(among, Length(1, "month")) if chance.random() < 0.15 else among

    def by_total(self):
        wanted = TotalOver(self._chance.choice(self.totals), self._chance.choice([2, 4, 15]))
        return replace(self.flow(), filter=wanted)

    def any(self):
        draws = [self.flow, self.level, self.window, self.average, self.first_rows]
        metric = self._chance.choice(draws)()
        return self.offset(metric) if self._chance.random() < 0.2 else metric

    def formula(self, left, right):
        return Formula(left(), self._chance.choice("+-//*"), right())


class Questions:
    def __init__(self, chance, business, metrics):
        self._chance = chance
        self._business = business
        self._calendar = business.calendar
        self._metrics = metrics
        self._asker = chance.choice(["admin", "admin", "some_clients", *business.people])

    def about(self, kind):
        """Returns a question whose first measure is of that kind."""
        chance, by_kind = self._chance, self._metrics.by_kind
        measures = [chance.choice(by_kind[kind])]
        if chance.random() < 0.25:
            measures.append(chance.choice(by_kind[chance.choice(list(by_kind))]))
        grain = chance.choice([None] * 4 + ["day", "week", "month", "month", "month", "quarter"])
        if kind in ("flow", "fill") and chance.random() < 0.4:
            measures[0] = self._timed(measures[0], grain)
        measures = tuple(dict.fromkeys(measures))
        if grain in ("day", "week") and self._is_coarse(measures) and chance.random() < 0.9:
            grain = "month"
        days, length = self._period(grain, needed=any(has(m, Offset, Formula) for m in measures))
        question = Question(
            measures,
            groups=tuple({self._field(measures): 0 for _ in range(chance.choice([0, 0, 1, 1, 2]))}),
            filters=self._filters(measures),
            days=days,
            length=length,
            grain=grain,
            asker=self._asker,
        )
        return self._with_extras(question)

    def _is_coarse(self, measures):
        """Whether a measure is likely to have no figure for a day or a week."""
        tables = (self._business.tables[name] for m in measures for name in tables_of(m))
        averages = (p for m in measures for p in parts(m) if isinstance(p, Average))
        return any(table.monthly for table in tables) or any(a.per != "day" for a in averages)

    def _timed(self, flow, grain):
        """Returns a measure that a task can make of a flow, with no catalog entry."""
        chance = self._chance
        unit = chance.choice([grain or "day", "day"])
        return chance.choice(
            [
                MovingAverage(flow, Length(chance.randint(2, 4), unit)),
                MovingAverage(flow, Length(7, "day")),
                Window(flow, chance.choice(LENGTHS)),
                Average(flow, "day"),
            ]
        )

    def _day(self):
        chance, today = self._chance, self._calendar.today
        anywhere = EARLIEST + DAY * chance.randrange((today - EARLIEST).days)
        return chance.choice([anywhere, anywhere, anywhere, chance.choice(EDGES), today])

    def _period(self, grain, needed=False):
        chance, today = self._chance, self._calendar.today
        shape = chance.choice(["none", "open", "days", "days", "months", "months", "so far"])
        day = self._day()
        if shape in ("none", "open") and not needed and grain != "day":
            ends = chance.choice([Days(day, None), Days(None, day)])
            return Days() if shape == "none" else ends, None
        if shape == "so far":
            unit = chance.choice(["week", "month", "quarter", "year"][: 2 if grain == "day" else 4])
            return self._calendar.whole(today, unit).until(today), Length(1, unit)
        if shape == "months":
            day, length = day.replace(day=1), Length(chance.choice([1, 1, 2, 3]), "month")
        else:
            length = Length(chance.choice([1, 20, 45, 7 if grain == "day" else 99]), "day")
        return Days(day, after(day, length) - DAY), length

    def _field(self, measures):
        chance = self._chance
        tables = {table for measure in measures for table in tables_of(measure)}
        if self._are_flows(measures, Average) and chance.random() < 0.2:
            is_daily = any(has(measure, Average) for measure in measures)
            return DatePart(chance.choice(list(DATE_PARTS)[: 2 if is_daily else None]))
        if tables == {"events"} and chance.random() < 0.3:
            can_bridge = all(isinstance(m, Flow) and m.function != "sum" for m in measures)
            if can_bridge or chance.random() < 0.1:
                return Dimension("tag")
        return Dimension(chance.choice([d for d in self._business.dimensions if d != "tag"]))

    def _are_flows(self, measures, *also):
        timed = {Level, Window, Average, MovingAverage, Offset, Conversion, Among} - set(also)
        return not any(has(measure, *timed) for measure in measures)

    def _filters(self, measures):
        chance = self._chance
        fields = {self._field(measures): 0 for _ in range(chance.choice([0, 0, 0, 1, 1, 2]))}
        filters = [self._test(field) for field in fields]
        if len({table for m in measures for table in tables_of(m)}) == 1 and chance.random() < 0.1:
            test, values = chance.choice([("gt", (3,)), ("lte", (6,)), ("between", (2, 7))])
            filters.append(Test(Column("units"), test, values))
        if chance.random() < 0.15:
            filters.append(self._set())
        return tuple(filters)

    def _test(self, field):
        chance = self._chance
        negated = chance.random() < 0.35
        if isinstance(field, DatePart):
            moments = [self._midday(self._day()) for _ in range(3)]
            values = dict.fromkeys(DATE_PARTS[field.name](moment) for moment in moments)
            return Test(field, "in", tuple(values)[: 1 if field.name == "day_type" else 3], negated)
        values = self._seen(field)
        if chance.random() < 0.15 or not values:
            return Test(field, "missing", (), chance.random() < 0.6)
        count = min(len(values), 1 if negated else chance.choice([1, 2, 2]))
        return Test(field, "in", tuple(chance.sample(values, count)), negated)

    def _seen(self, dimension):
        """Returns the values that the asker can see. Steward asks back about any other."""
        rows = Rows(self._business, Question((), asker=self._asker))
        found = (rows.groups_of("events", row, (dimension,), ()) for row in rows.of("events"))
        return sorted({value for groups in found for (value,) in groups} - {None})

    def _midday(self, day):
        return datetime.combine(day, time(12))

    def _set(self):
        chance = self._chance
        days = chance.choice([None, None, Days(), self._calendar.whole(self._day(), "month")])
        wanted = InSet(chance.choice(self._metrics.sets), days=days, negated=chance.random() < 0.3)
        if chance.random() < 0.6:
            return wanted
        test, values = chance.choice([("gt", (2,)), ("lt", (3,)), ("between", (1, 12))])
        return replace(wanted, metric=chance.choice(self._metrics.totals), test=test, values=values)

    def _with_extras(self, question):
        chance, measures, grain = self._chance, question.measures, question.grain
        are_amounts = all(counts_as_zero(m) and not has(m, Formula) for m in measures)
        extra = chance.choice(["compare", "compare", "share", "running", "zone", "dated_by", None])
        if extra == "compare" and question.length:
            back = chance.choice([question.length, Length(1, "month"), Length(1, "week")])
            if not grain or divides(grain, back):
                return replace(question, compare=back)
        if extra == "share" and question.groups and are_amounts:
            return replace(question, share=all(fill_of(m) is None for m in measures))
        if extra == "running" and grain and all(map(_adds_up, measures)):
            return replace(question, running=True)
        if extra == "zone":
            return replace(question, zone=ZoneInfo(chance.choice(ZONES)))
        is_of_events = all(tables_of(measure) == {"events"} for measure in measures)
        tests = (
            *question.filters,
            *(getattr(p, "filter", None) for m in measures for p in parts(m)),
        )
        has_set = any(isinstance(each, InSet | TotalOver) for each in tests)
        if extra == "dated_by" and is_of_events and self._are_flows(measures) and not has_set:
            return replace(question, dated_by="other")
        return question


def _adds_up(metric):
    return isinstance(metric, Flow) and metric.function in ("sum", "count") and not metric.fill
