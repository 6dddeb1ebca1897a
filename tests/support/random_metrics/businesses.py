"""A random schema with a few awkward rows: NULLs, gaps, ties, unmatched keys and month ends."""

from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

from tests.support.evaluator.dates import DAY, Calendar, Days
from tests.support.evaluator.model import Business, Column, Join, Rule, Table, Test

ZONES = ("UTC", "America/New_York", "Asia/Kolkata", "Pacific/Auckland")
TODAYS = (date(2024, 3, 31), date(2024, 4, 1), date(2024, 5, 15), date(2024, 6, 12))
EDGES = tuple(
    map(date.fromisoformat, "2023-12-31 2024-01-01 2024-01-31 2024-02-29 2024-03-01".split())
)
FACTS = ("events", "orders", "snapshots", "changes", "spans")
VALUES = {
    "kind": ("oak", "elm", "fir"),
    "area": ("coast", "hills"),
    "team": ("red", "blue", "green"),
    "tier": ("gold", "iron", "tin"),
    "tag": ("salt", "lime", "mint"),
    "state": ("calm", "busy", "idle"),
}

AREA = Join("clients", "area_id", "areas")
OWNER = Join("clients", "owner_id", "staff", role="owner")
CREATOR = Join("clients", "creator_id", "staff", role="creator")
MANAGER = Join("staff", "manager_id", "staff", role="manager")
LINK = Join("links", "event_id", "events")
TAG = Join("links", "tag_id", "tags")
CLIENT = {table: Join(table, "client_id", "clients") for table in (*FACTS, "versions")}
VERSION = {
    table: Join(table, "client_id", "versions", "client_id", valid=("since", "until"))
    for table in FACTS
}


def random_business(chance):
    calendar = Calendar(chance.choice(TODAYS), chance.choice([0, 0, 6, 2]))
    tables = _Tables(chance, calendar.today).all()
    return Business(
        tables,
        [AREA, OWNER, CREATOR, MANAGER, LINK, TAG, *CLIENT.values(), *VERSION.values()],
        _dimensions(),
        "client_id",
        calendar,
        ZoneInfo(chance.choice(ZONES)),
        _people(chance, tables),
    )


def _dimensions():
    def of_client(column, *joins):
        return {table: Column(column, (CLIENT[table], *joins)) for table in FACTS}

    return {
        "kind": of_client("kind"),
        "area": of_client("area", AREA),
        "owner_team": of_client("team", OWNER),
        "creator_team": of_client("team", CREATOR),
        "manager_team": of_client("team", OWNER, MANAGER),
        "tier": {table: Column("tier", (VERSION[table],)) for table in FACTS},
        "state": {table: Column("state") for table in FACTS},
        "tag": {"events": Column("tag", (TAG,), bridge=LINK)},
    }


def _people(chance, tables):
    def some(column):
        return Rule(Test(Column(column), "in", tuple(chance.sample(VALUES[column], 2))))

    def recent(table):
        moments = sorted(filter(None, (row["at"] for row in tables[table].rows)))
        return Rule(Test(Column("at"), "gte", (moments[10],)))

    links = {"links": Rule(follows=LINK)}
    followers = {table: Rule(follows=join) for table, join in CLIENT.items()}
    return {
        "admin": {},
        "some_clients": {"clients": some("kind")} | followers | links,
        "some_states": dict.fromkeys(FACTS, some("state")) | links,
        "recent_rows": {"events": recent("events"), "orders": recent("orders")} | links,
    }


class _Tables:
    def __init__(self, chance, today):
        self._chance = chance
        self._today = today

    def all(self):
        chance = self._chance
        tables = {
            "areas": self._keyed(3, area="text"),
            "tags": self._keyed(5, tag="text"),
            "staff": self._keyed(6, team="text", manager_id=6),
            "clients": self._keyed(9, kind="text", area_id=3, owner_id=6, creator_id=6, real="int"),
            "links": self._keyed(70, event_id=60, tag_id=5),
            "versions": self._versions(),
            "events": self._fact(60, other=self._time_type()),
            "orders": self._fact(45),
            "changes": self._fact(30),
            "spans": self._spans(),
            "snapshots": self._snapshots(),
        }
        if chance.random() < 0.6:
            tables["clients"].mandatory = Test(Column("real"), "gt", (0,))
            tables["clients"].carries = chance.random() < 0.6
        for name in FACTS:
            if chance.random() < 0.25:
                tables[name].mandatory = Test(Column("units"), "lt", (8,))
            if chance.random() < 0.3:
                tables[name].cents = ("amount",)
        return tables

    def _time_type(self):
        return self._chance.choice(["date", "timestamp", "instant"])

    def _busy_days(self):
        """Returns days to draw from: few enough to tie, and with weeks that have none."""
        chance = self._chance
        first = date(2023, 10, 1) + DAY * chance.randrange(75)
        days = list(Days(first, self._today + DAY * chance.choice([-20, 0, 0, 9])))
        gap = chance.randrange(len(days))
        del days[gap : gap + chance.choice([0, 20, 45])]
        near_the_end = [day for day in days[-4:] if chance.random() < 0.5]
        return [*chance.sample(days, 24), *chance.sample(EDGES, 3), *near_the_end]

    def _moment(self, kind, day):
        if kind == "date":
            return day
        clock = self._chance.choice([time(0), time(4, 30), time(12), time(23, 30)])
        return datetime.combine(day, clock, UTC if kind == "instant" else None)

    def _cell(self, column, kind, days):
        """A number as `kind` is a key of a table with that many rows. One more matches none."""
        chance = self._chance
        if chance.random() < 0.07:
            return None
        if isinstance(kind, int):
            return chance.randint(1, kind + 1)
        if kind == "text":
            return chance.choice(VALUES[column])
        if kind == "int":
            return chance.randint(-9, 60) if column == "amount" else chance.randint(0, 9)
        return self._moment(kind, chance.choice(days))

    def _keyed(self, count, **kinds):
        days = self._busy_days()
        rows = [
            {"id": id_} | {column: self._cell(column, kind, days) for column, kind in kinds.items()}
            for id_ in range(1, count + 1)
        ]
        self._chance.shuffle(rows)
        types = {column: "int" if isinstance(k, int) else k for column, k in kinds.items()}
        return Table({"id": "int"} | types, rows, key=("id",))

    def _fact(self, count, **more):
        kinds = {"client_id": 9, "state": "text", "amount": "int", "units": "int"}
        table = self._keyed(count, **kinds, at=self._time_type(), **more)
        table.time = "at"
        for row, twin in zip(table.rows[:4], table.rows[4:], strict=False):
            row.update(client_id=twin["client_id"], at=twin["at"])
        if "other" not in more and self._chance.random() < 0.4:
            table.key = ()
        return table

    def _spans(self):
        table = self._fact(25)
        table.until = "until"
        table.types["until"] = table.types["at"]
        for row in table.rows:
            lasts = self._chance.choice([None, None, 0, 1, 29, 31, 60, 100])
            row["until"] = None if lasts is None or not row["at"] else row["at"] + DAY * lasts
        return table

    def _versions(self):
        chance, rows = self._chance, []
        for client in range(1, 9):
            starts = sorted(chance.sample(sorted(set(self._busy_days())), chance.randint(1, 3)))
            for since, until in zip(starts, [*starts[1:], None], strict=True):
                if until and chance.random() < 0.3:  # a gap, or an overlap
                    until = chance.choice([None, until + DAY * 9, max(since, until - DAY * 9)])
                since = None if since == starts[0] and chance.random() < 0.5 else since
                tier = self._cell("tier", "text", ())
                rows.append({"client_id": client, "tier": tier, "since": since, "until": until})
        return Table({"client_id": "int", "tier": "text", "since": "date", "until": "date"}, rows)

    def _snapshots(self):
        chance = self._chance
        monthly = chance.random() < 0.4
        kind = "date" if monthly else self._time_type()
        days = sorted(set(chance.sample(self._busy_days(), 12)))
        if monthly:
            months = sorted({Calendar(self._today).whole(day, "month").first for day in days})
            bears_last_day = chance.random() < 0.5
            ends = [Calendar(self._today).whole(month, "month").last for month in months]
            days = [end for end in ends if end <= self._today] if bears_last_day else months
        kinds = {"state": "text", "amount": "int", "units": "int"}
        rows = [
            {"client_id": client, "at": moment}
            | {column: self._cell(column, each, ()) for column, each in kinds.items()}
            for day in days
            for moment in sorted({self._moment(kind, day) for _ in range(chance.choice([1, 1, 2]))})
            for client in chance.sample(range(1, 11), 7)
        ]
        types = {"client_id": "int", "at": kind} | kinds
        return Table(types, rows, key=("client_id", "at"), time="at", monthly=monthly)
