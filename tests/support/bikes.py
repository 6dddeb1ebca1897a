"""A seeded bike hire firm, for analyses that follow one rider over time."""

import random
from collections import namedtuple
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import duckdb

from steward.bot.service.setup import init_project
from tests.support.hotels import TODAY

OPENING = datetime(2024, 5, 6)
CLOSING = datetime.combine(TODAY, datetime.min.time()) + timedelta(hours=14)

Rider = namedtuple("Rider", "id zone joined_on")
Hire = namedtuple("Hire", "id rider_id dock status booked_at unlocked_at parked_at due_at")
Fee = namedtuple("Fee", "hire_id line amount")
Tap = namedtuple("Tap", "id rider_id action device tapped_at")
Ping = namedtuple("Ping", "id rider_id seen_at")

COLUMNS = {
    "riders": "id INT, zone VARCHAR(9), joined_on DATE",
    # Not in the order in which they happen.
    "hires": "id INT, rider_id INT, dock VARCHAR(20), status VARCHAR(9), booked_at TIMESTAMP, "
    "parked_at TIMESTAMP, unlocked_at TIMESTAMP, due_at TIMESTAMP",
    "fees": "hire_id INT, line INT, amount DECIMAL(8, 2)",
    "taps": "id INT, rider_id INT, action VARCHAR(20), device VARCHAR(9), tapped_at TIMESTAMP",
    "pings": "id INT, rider_id INT, seen_at TIMESTAMPTZ",
}

CATALOG = """
timezone: America/New_York
currency: USD
tables:
  hires: {time: booked_at}
joins:
  - {many: hires.rider_id, one: riders.id}
  - {many: taps.rider_id, one: riders.id}
  - {many: pings.rider_id, one: riders.id}
  - {many: fees.hire_id, one: hires.id}
metrics:
  takings:
    table: fees
    sql: sum(fees.amount)
    filter: &kept hires.status <> 'void'
    time: hires.booked_at
    format: currency
    synonyms: [营业额]
  trips: {table: hires, sql: count(*), filter: *kept, time: hires.booked_at}
  fare: {formula: takings / trips}
dimensions:
  zone: {sql: riders.zone, synonyms: [区域]}
  device: {sql: taps.device, synonyms: [设备]}
entities:
  rider:
    key: [hires.rider_id, taps.rider_id]
    metric: takings
    funnel: [open_map, pick_bike, pay]
    window: 2 days
    synonyms: [customer, 骑手]
events:
  open_map: {time: taps.tapped_at, filter: action = 'map', synonyms: [看地图]}
  pick_bike: {time: taps.tapped_at, filter: action = 'pick', synonyms: [选车]}
  pay: {time: taps.tapped_at, filter: action = 'pay', synonyms: [付款]}
  ping: {time: pings.seen_at}
  ride: {time: hires.booked_at, filter: *kept}
"""

POLICY = """
roles:
  owner: {grants: [{tables: ["*"], pii: clear}]}
  zonal:
    grants:
      - {tables: [riders], rows: "zone IN :zones"}
      - tables: [hires, taps]
        rows: rider_id IN (SELECT id FROM riders WHERE zone IN :zones)
      - tables: [fees]
        rows: >
          hire_id IN (SELECT h.id FROM hires h JOIN riders r ON r.id = h.rider_id
                      WHERE r.zone IN :zones)
  hashed: {grants: [{tables: [hires, taps], columns: {rider_id: hash}}, {tables: [fees]}]}
  half_hashed: {grants: [{tables: [hires], columns: {rider_id: hash}}, {tables: [fees, taps]}]}
  redacted: {grants: [{tables: [hires, taps], columns: {rider_id: redact}}, {tables: [fees]}]}
  yearly:
    grants:
      - {tables: [hires], columns: {booked_at: year}}
      - {tables: [taps], columns: {tapped_at: year}}
      - {tables: [fees]}
  counter: {metrics_only: true, grants: [{tables: ["*"]}]}
  no_actions: {grants: [{tables: [taps], columns: {action: hidden}}, {tables: [riders]}]}
users:
  admin: {roles: [owner]}
  east: {roles: [zonal], attributes: {zones: [East]}}
  hashed: {roles: [hashed]}
  half_hashed: {roles: [half_hashed]}
  redacted: {roles: [redacted]}
  yearly: {roles: [yearly]}
  counter: {roles: [counter]}
  no_actions: {roles: [no_actions]}
"""


def _rows():
    chance = random.Random(11)
    riders, hires, fees, taps, pings = [], [], [], [], []

    def after(start):
        """On the hour, so that times tie with each other and with the ends of windows."""
        return start + timedelta(
            hours=chance.randrange((CLOSING - start) // timedelta(hours=1) + 1)
        )

    def later(time, *hours):
        moved = (
            time and (delay := chance.choice(hours)) is not None and time + timedelta(hours=delay)
        )
        return moved if moved and moved <= CLOSING else None

    for number in range(1, 161):
        joined = after(OPENING if number % 8 else CLOSING - timedelta(days=4))
        zone = chance.choice(["East", "East", "West", "O'Hare", None])
        riders.append(Rider(number, zone, joined.date()))
        for _ in range(chance.choice([0, 1, 1, 1, 1, 1, 1, 2, 3, 7])):
            booked, who = after(joined), number if chance.random() > 0.03 else None
            unlocked = later(booked, 0, 1, 1, 5, 30, None)
            parked = later(unlocked or booked, -1, 2, 2, 24, 60, None)
            dock = chance.choice(["Pier", "Mill", None])
            status = chance.choice(["done"] * 5 + ["void"])
            due = booked + timedelta(days=3)
            hires.append(Hire(len(hires) + 1, who, dock, status, booked, unlocked, parked, due))
            for line in range(chance.choice([1, 1, 2])):
                fees.append(Fee(len(hires), line + 1, Decimal(chance.choice(["4.5", "9", "30"]))))
        for _ in range(chance.choice([1, 1, 2, 4])):
            opened, device = after(joined), chance.choice(["ios", "android", None])
            picked = later(opened, -2, 0, 1, 1, 24, 50, None)
            paid = later(picked or opened, -1, 0, 1, 24, 47, 100, None)
            for action, time in (("map", opened), ("pick", picked), ("pay", paid)):
                taps += [Tap(len(taps) + 1, number, action, device, time)] if time else []
        for _ in range(3):  # at night in UTC, which is still the day before in New York
            seen = after(joined).replace(hour=2, tzinfo=UTC)
            pings.append(Ping(len(pings) + 1, number, seen))
    return riders, hires, fees, taps, pings


RIDERS, HIRES, FEES, TAPS, PINGS = _rows()
ZONES = {rider.id: rider.zone for rider in RIDERS}


def _literal(value):
    if isinstance(value, datetime):
        return f"CAST('{value}' AS {'TIMESTAMPTZ' if value.tzinfo else 'TIMESTAMP'})"
    if isinstance(value, date):
        return f"DATE '{value}'"
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    return "NULL" if value is None else str(value)


STATEMENTS = [f"CREATE TABLE {name} ({columns})" for name, columns in COLUMNS.items()] + [
    f"INSERT INTO {name} ({', '.join(rows[0]._fields)}) VALUES "
    + ", ".join(f"({', '.join(map(_literal, row))})" for row in rows)
    for name, rows in zip(COLUMNS, (RIDERS, HIRES, FEES, TAPS, PINGS), strict=True)
]


def scouted(root, source=None):
    """As `steward init` leaves it; over a DuckDB file unless a warehouse URL is given."""
    if source is None:
        source = root.with_suffix(".duckdb")
        with duckdb.connect(source) as database:
            database.execute(";".join(STATEMENTS))
    init_project(root, source)
    return root


def curated(root):
    (root / "catalog" / "bikes.yaml").write_text(CATALOG, encoding="utf-8")
    (root / "policy.yaml").write_text(POLICY)
    return root
