"""Seeded gym visits and a trial of a welcome offer, with known answers planted in them.

Visits follow the weekday, and the north club's surge on one day. A visit's spend depends on its
minutes and its room, and on nothing else. The offer makes members more likely to renew.
"""

import csv
from datetime import date, timedelta

import duckdb
import numpy as np

from steward.bot.service.setup import init_project
from tests.support.hotels import TODAY

FIRST_DAY = TODAY - timedelta(days=150)
SURGE = TODAY - timedelta(days=20)
CLUBS = ("north", "south", "west")
VISITS_BY_WEEKDAY = (40, 40, 40, 40, 30, 20, 20)  # expected, in each club
MEMBERS = 3_000

CATALOG = """
currency: USD
joins: [{many: visits.member_id, one: members.member_id}]
tables: {members: {key: [member_id]}, visits: {key: [visit_id]}}
metrics:
  footfall: {table: visits, sql: count(*), time: visits.visited_on, synonyms: [客流]}
  takings:
    {table: visits, sql: sum(visits.spend), time: visits.visited_on, format: currency}
  basket: {formula: takings / footfall, format: currency, synonyms: [单次消费]}
  complaint_rate:
    {table: visits, sql: avg(visits.complaints), time: visits.visited_on, format: percent}
  renewal_rate:
    {table: members, sql: avg(members.renewals), format: percent, synonyms: [续费率]}
  typical_stay: {table: visits, sql: median(visits.minutes), time: visits.visited_on}
dimensions:
  club: {sql: visits.club}
  room: {sql: visits.room, synonyms: [场地]}
  towel: {sql: visits.towel}
  home: {sql: members.home}
experiments:
  welcome_offer:
    variant: members.arm
    unit: members.member_id
    control: plain
    metrics: [renewal_rate]
    synonyms: [迎新优惠]
  reminder: {variant: members.wave, control: early, metrics: [renewal_rate]}
  staged_launch:
    {variant: members.stage, control: early, split: {early: 3, late: 2}, metrics: [renewal_rate]}
"""

POLICY = """
roles:
  owner: {grants: [{tables: ["*"], pii: clear}]}
  local:
    grants:
      - {tables: [visits], rows: "club IN :clubs"}
      - {tables: [members], rows: "home IN :clubs"}
  outsider:
    grants:
      - {tables: [visits], columns: {minutes: hidden, room: redact}}
      - {tables: [members], columns: {arm: hidden}}
  masked: {grants: [{tables: [members], columns: {arm: redact}}, {tables: [visits]}]}
  counter: {metrics_only: true, min_group_size: 5, grants: [{tables: ["*"]}]}
users:
  admin: {roles: [owner]}
  south: {roles: [local], attributes: {clubs: [south]}}
  outsider: {roles: [outsider]}
  masked: {roles: [masked]}
  counter: {roles: [counter]}
"""


def _tables():
    chance = np.random.default_rng(3)
    members = []
    for number in range(MEMBERS):
        arm = str(chance.choice(["plain", "offer"]))
        wave = "early" if chance.random() < 0.6 else "late"
        renewals = int(chance.random() < (0.5 if arm == "offer" else 0.4))
        members.append(
            {"member_id": number, "home": CLUBS[number % 3], "arm": arm}
            | {"wave": wave, "stage": wave, "renewals": renewals}
        )
    visits = []
    for offset in range((TODAY - FIRST_DAY).days + 1):
        day = FIRST_DAY + timedelta(days=offset)
        for place, club in enumerate(CLUBS):
            usual = VISITS_BY_WEEKDAY[day.weekday()] * (0.3 if day == TODAY else 1)
            for _ in range(chance.poisson(usual * (5 if (day, club) == (SURGE, "north") else 1))):
                minutes, is_pool = int(chance.integers(20, 120)), chance.random() < 0.3
                visits.append(
                    {
                        "visit_id": len(visits),
                        "member_id": 3 * int(chance.integers(MEMBERS // 3)) + place,
                        "visited_on": day,
                        "club": club,
                        "room": "pool" if is_pool else "weights",
                        "towel": "own" if chance.random() < 0.5 else "hired",
                        "minutes": minutes,
                        "spend": round(10 + 0.2 * minutes + 5 * is_pool + chance.normal(0, 2), 2),
                        "complaints": int(chance.random() < 0.01),
                    }
                )
    return {"members": members, "visits": visits}


TABLES = _tables()


def visits(day: date | None = None, **values):
    wanted = (values | ({"visited_on": day} if day else {})).items()
    return [row for row in TABLES["visits"] if all(row[key] == value for key, value in wanted)]


def members(**values):
    return [row for row in TABLES["members"] if values.items() <= row.items()]


def build(root, then=""):
    """`then` is SQL that spoils the tables."""
    source = root.with_suffix(".duckdb")
    with duckdb.connect(source) as database:
        for name, rows in TABLES.items():
            path = root.with_name(f"{name}.csv")
            with path.open("w", newline="") as file:
                writer = csv.DictWriter(file, rows[0])
                writer.writeheader()
                writer.writerows(rows)
            database.execute(f"CREATE TABLE {name} AS FROM read_csv(?)", [str(path)])
        database.execute(then)
    init_project(root, source)
    (root / "catalog" / "gyms.yaml").write_text(CATALOG)
    (root / "policy.yaml").write_text(POLICY)
    return root
