"""A subscription business as Python values, from which tests work figures out apart."""

from datetime import date, timedelta
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

TODAY = date(2025, 11, 20)
MONTHS = [date(2023, 1, 1) + relativedelta(months=n) for n in range(34)]  # to October 2025
LOST_MONTH = date(2024, 4, 1)  # its snapshot was never taken
SHOCK = date(2025, 6, 1)  # every duo account in the west left
ACCOUNTS = range(60)
DAYS = [TODAY - timedelta(days=n) for n in range(200, 0, -1)]
LOST_DAY = date(2025, 10, 8)


def plan(account):
    return ("solo", "duo", "firm")[account % 3]


def region(account):
    return ("east", "west")[account % 2]


class Fee(NamedTuple):
    month: date
    account: int
    cents: int


def _has_left(account, month):
    return month >= SHOCK and (plan(account), region(account)) == ("duo", "west")


FEES = [
    Fee(month, account, 100 * (100 + 100 * (account % 3) + 3 * number + (account + number) % 7))
    for number, month in enumerate(MONTHS)
    for account in ACCOUNTS
    if month != LOST_MONTH and not _has_left(account, month)
]
# Hired on, left on, team.
STAFF = [
    (
        date(2022, 1, 3) + timedelta(days=23 * n),
        date(2025, 9, 10) if n % 4 == 1 and n < 40 else None,
        "sales" if n % 4 == 1 else "support" if n % 4 == 2 else "product",
    )
    for n in range(60)
]
# Day, account, seats. The newest snapshot is only half loaded.
SEATS = [
    (day, account, 50 + number // 10 + (account + number) % 3)
    for number, day in enumerate(DAYS)
    for account in ACCOUNTS[: 10 if day == DAYS[-1] else 20]
    if day != LOST_DAY
]
# Day, account, balance: a row only when it changes.
CREDITS = [
    (day, account, 1_000 + number * (5 if region(account) == "east" else 1))
    for number, day in enumerate(DAYS)
    for account in ACCOUNTS[:12]
    if (number + account) % 40 == 0
]
LOGINS = [
    (day, account)
    for number, day in enumerate(DAYS)
    for account in ACCOUNTS
    if (number + account) % 5 == 0 and not (region(account) == "west" and day >= date(2025, 10, 1))
]
AWARDS = [(account, 1) for account in ACCOUNTS[:40]]
AWARDS += [(account, 2) for account in ACCOUNTS[20:]]


def _table(name, columns, rows):
    def cell(value):
        return "NULL" if value is None else f"'{value}'"

    values = ", ".join(f"({', '.join(map(cell, row))})" for row in rows)
    return f"CREATE TABLE {name} ({columns}); INSERT INTO {name} VALUES {values};"


SETUP = "".join(
    [
        _table(
            "accounts",
            "id INT PRIMARY KEY, plan TEXT, region TEXT",
            [(account, plan(account), region(account)) for account in ACCOUNTS],
        ),
        _table("fees", "month DATE, account_id INT, cents INT", FEES),
        _table(
            "departures",
            "left_on DATE, account_id INT",
            [(SHOCK, account) for account in ACCOUNTS if _has_left(account, SHOCK)]
            + [(date(2025, 5, 12), 0)],
        ),
        _table("staff", "hired_on DATE, left_on DATE, team TEXT", STAFF),
        _table("seat_days", "day DATE, account_id INT, taken INT", SEATS),
        _table("credits", "day DATE, account_id INT, amount INT", CREDITS),
        _table("badges", "id INT PRIMARY KEY, name TEXT", [(1, "early"), (2, "loyal")]),
        _table("awards", "account_id INT, badge_id INT", AWARDS),
        _table("logins", "day DATE, account_id INT", LOGINS),
    ]
)
CATALOG = """
tables:
  accounts: {key: id}
  badges: {key: id}
  awards: {key: [account_id, badge_id]}
joins:
  - {many: fees.account_id, one: accounts.id}
  - {many: departures.account_id, one: accounts.id}
  - {many: seat_days.account_id, one: accounts.id}
  - {many: credits.account_id, one: accounts.id}
  - {many: logins.account_id, one: accounts.id}
  - {many: awards.account_id, one: accounts.id}
  - {many: awards.badge_id, one: badges.id}
dimensions:
  plan: {sql: accounts.plan}
  region: {sql: accounts.region}
  badge: {sql: badges.name}
  department: {sql: staff.team}
metrics:
  mrr: {table: fees, sql: sum(cents), unit: cents, time: month, grain: month, over_time: last}
  arr: {formula: 12 * mrr}
  customers:
    {table: fees, sql: count(distinct account_id), time: month, grain: month, over_time: last}
  arpa: {formula: mrr / customers}
  opening_customers: {of: customers, offset: 1 period}
  leavers: {table: departures, sql: count(*), time: left_on}
  churn: {formula: leavers / opening_customers, format: percent}
  headcount: {table: staff, sql: count(*), active: [hired_on, left_on]}
  seats: {table: seat_days, sql: sum(taken), time: day, over_time: last}
  licences: {of: seats, filter: "dayofweek(day) = 0"}
  credit: {table: credits, sql: sum(amount), time: day, over_time: last, per: account_id}
  visitors: {table: logins, sql: count(distinct account_id), time: day}
  mau: {of: visitors, window: 28 days}
  visits: {table: logins, sql: count(*), time: day}
  newcomers: {table: logins, sql: count(distinct account_id), time: day, first_per: account_id}
  comebacks: {of: visits, converts: {to: visitors, by: account_id, within: 7 days}}
  visit_tally: {of: visits, to_date: month}
"""
POLICY = """
roles:
  owner: {grants: [{tables: ["*"]}]}
  east:
    grants:
      - {tables: [accounts], rows: "region = 'east'"}
      - {tables: [fees], rows: "account_id IN (SELECT id FROM accounts WHERE region = 'east')"}
  counter: {metrics_only: true, min_group_size: 15, grants: [{tables: ["*"]}]}
users: {admin: {roles: [owner]}, east: {roles: [east]}, counter: {roles: [counter]}}
"""


def mrr(month, keep=lambda account: True):
    return sum(fee.cents for fee in FEES if fee.month == month and keep(fee.account)) / 100


def headcount(day, team=None):
    return sum(
        hired <= day and not (left and left <= day) and team in (None, own)
        for hired, left, own in STAFF
    )


def credit(day, keep=lambda account: True):
    latest = {account: amount for on, account, amount in CREDITS if on <= day and keep(account)}
    return sum(latest.values())


def mau(day, keep=lambda account: True):
    return len({account for on, account in LOGINS if 0 <= (day - on).days < 28 and keep(account)})


def visits(month, accounts=ACCOUNTS):
    return sum(day.replace(day=1) == month and account in accounts for day, account in LOGINS)
