"""A small hotel chain, in SQL that every engine accepts, with the gaps that real data has."""

import random
from datetime import date, datetime, timedelta

import duckdb

from steward.bot.service.conversations import Conversations
from steward.bot.service.project import Project
from steward.bot.service.setup import init_project

TODAY = date(2025, 3, 12)  # a Wednesday

CATALOG = """
timezone: Europe/Lisbon
currency: EUR
fiscal_year_start: 4
overview: A chain of hotels.
metrics:
  takings:
    description: All charges of stays that were not void.
    table: stay_charges
    sql: sum(stay_charges.amount)
    filter: stays.status <> 'void'
    time: stays.booked_at
    synonyms: [turnover, 营业额]
    format: currency
  bookings:
    table: stays
    sql: count(*)
    filter: stays.status <> 'void'
    time: stays.booked_at
    synonyms: [预订数]
  nights_sold:
    table: stays
    sql: sum(stays.nights)
    filter: stays.status <> 'void'
    time: stays.booked_at
  visitors:
    table: stays
    sql: count(DISTINCT stays.guest_id)
    time: stays.booked_at
    synonyms: [访客数]
  spend_per_booking: {formula: takings / bookings, format: currency, synonyms: [average spend]}
  stay_length: {formula: nights_sold / bookings}
  void_rate:
    table: stays
    sql: avg(CASE WHEN stays.status = 'void' THEN 1.0 ELSE 0.0 END)
    time: stays.booked_at
    format: percent
dimensions:
  region: {sql: hotels.region, synonyms: [地区], values: {N: [Norte], S: [Sul]}}
  hotel_town: {sql: hotels.town}
  home_town: {sql: guests.town}
  channel: {sql: stays.channel, synonyms: [渠道]}
  charge_kind: {sql: stay_charges.kind}
  duration: {sql: "CASE WHEN stays.nights > 4 THEN 'extended' ELSE 'brief' END"}
"""

POLICY = """
roles:
  owner: {grants: [{tables: ["*"], pii: clear}]}
  manager:
    grants:
      - {tables: [hotels], rows: "region IN :regions"}
      - tables: [stays]
        rows: hotel_id IN (SELECT id FROM hotels WHERE region IN :regions)
      - tables: [stay_charges]
        rows: >
          stay_id IN (SELECT s.id FROM stays s JOIN hotels h ON h.id = s.hotel_id
                      WHERE h.region IN :regions)
  desk:
    grants:
      - {tables: [hotels, guests]}
      - {tables: [stays], columns: {nights: nullify, channel: redact}}
  counter: {metrics_only: true, min_group_size: 5, grants: [{tables: ["*"]}]}
users:
  admin: {roles: [owner]}
  second: {roles: [owner]}
  north: {roles: [manager], attributes: {regions: [N]}}
  desk: {roles: [desk]}
  counter: {roles: [counter]}
channels:
  "slack:NORTH": {roles: [manager], attributes: {regions: [N]}}
"""


def _rows():
    chance = random.Random(7)
    hotels = [
        (1, "Douro Lodge", "N", "Porto", "A+"),
        (2, "Minho Inn", "N", "Braga", "A"),
        (3, "Sal House", "S", "Faro", "A-"),
        (4, "O'Neil Suites", "S", "Évora", "A"),
        (5, "Harbour Rooms", None, "Funchal", "B"),
        (6, "Harbour Rooms", "C", "Aveiro", "B"),
    ]
    towns = ["Porto", "Lyon", "São Tomé", "Leeds", None]
    guests = [(i, f"guest{i}@example.com", chance.choice(towns), i % 4 == 0) for i in range(1, 61)]
    stays, charges = [], []
    for number in range(1, 701):
        booked = datetime(2023, 1, 1) + timedelta(minutes=chance.randrange(801 * 24 * 60))
        stays.append(
            (
                number,
                f"BK-{number * 7919:07d}",
                chance.choice([1, 1, 1, 2, 3, 3, 4, 5, 6, None]),
                chance.randint(1, 60),
                chance.choice(["web", "web", "phone", "walk_in", None]),
                chance.choice(["settled"] * 5 + ["void", "arrived"]),
                chance.randint(1, 7),
                booked,
                (booked + timedelta(days=chance.randint(1, 40))).date(),
            )
        )
        for line in range(chance.choice([0, 1, 1, 2, 3])):
            kind = chance.choice(["room", "room", "spa", "mini bar"])
            charges.append((number, line + 1, kind, chance.randint(500, 30_000) / 100))
    return {"hotels": hotels, "guests": guests, "stays": stays, "stay_charges": charges}


def _literal(value):
    if isinstance(value, date):
        return f"{'TIMESTAMP' if isinstance(value, datetime) else 'DATE'} '{value}'"
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    return "NULL" if value is None else str(value)


COLUMNS = {
    "hotels": "id INT, name VARCHAR(40), region VARCHAR(9), town VARCHAR(40), grade VARCHAR(9)",
    "guests": "id INT, email VARCHAR(40), town VARCHAR(40), is_member BOOLEAN",
    "stays": "id INT, voucher VARCHAR(20), hotel_id INT, guest_id INT, channel VARCHAR(20), "
    "status VARCHAR(20), nights INT, booked_at TIMESTAMP, arrived_on DATE",
    "stay_charges": "stay_id INT, line INT, kind VARCHAR(20), amount DECIMAL(10, 2)",
}
STATEMENTS = [f"CREATE TABLE {name} ({columns})" for name, columns in COLUMNS.items()] + [
    f"INSERT INTO {name} VALUES " + ", ".join(f"({', '.join(map(_literal, row))})" for row in rows)
    for name, rows in _rows().items()
]
# What hand-written reference SQL reads.
_VIEWS = """
CREATE VIEW every AS
  SELECT s.*, h.name AS hotel, h.region, h.town AS hotel_town, h.grade, g.town AS home_town,
         g.is_member, booked_at::DATE AS day, date_trunc('month', booked_at)::DATE AS month
  FROM stays s LEFT JOIN hotels h ON h.id = s.hotel_id LEFT JOIN guests g ON g.id = s.guest_id;
CREATE VIEW kept AS SELECT * FROM every WHERE status <> 'void';
CREATE VIEW paid AS SELECT * FROM kept JOIN stay_charges ON stay_id = id
"""


def reference():
    database = duckdb.connect()
    database.execute(";".join([*STATEMENTS, _VIEWS]))
    return database


def build(root, source=None, catalog=CATALOG):
    """A scouted project; over a DuckDB file unless a warehouse URL is given."""
    if source is None:
        source = root.with_suffix(".duckdb")
        with duckdb.connect(source) as database:
            database.execute(";".join(STATEMENTS))
    init_project(root, source)
    (root / "catalog" / "hotels.yaml").write_text(catalog)
    (root / "policy.yaml").write_text(POLICY)
    return root


class Chat:
    """Talks to a project as `steward ask` does."""

    def __init__(self, root):
        self.project = Project(root)
        self.project.refresh()
        self.conversations = Conversations(self.project)
        self._threads = 0

    def __call__(self, *messages, asker="admin", channel=""):
        """The answer to the last message of a new thread."""
        self._threads += 1
        for text in messages:
            answer = self.conversations.ask(
                text, asker, thread=f"{id(self)}-{self._threads}", channel=channel, today=TODAY
            )
        return answer

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.project.__exit__()


def plain(rows, ordered=False):
    """Rows in a form that compares by value."""

    def cell(value):
        if value is None or isinstance(value, bool | str):
            return value
        return value.isoformat() if isinstance(value, date) else round(float(value), 5)

    cells = [tuple(map(cell, row)) for row in rows]
    return cells if ordered else sorted(cells, key=repr)
