"""Seeded renewals of a subscription. From 17 February, Android users in the east stop renewing."""

import random
from datetime import date, timedelta

import duckdb

from steward.bot.service.setup import init_project
from tests.support.hotels import TODAY

ONSET = date(2025, 2, 17)
FIRST_DAY = date(2024, 11, 1)
ODD_TIER = "<b>gold</b> | [x](http://example.com) ```"

CATALOG = """
currency: USD
metrics:
  invoices: {table: renewals, sql: count(*), time: renewals.due_on}
  renewed: {table: renewals, sql: sum(renewals.kept), time: renewals.due_on}
  retention:
    {formula: renewed / invoices, format: percent, min: 0, max: 1, synonyms: [留存率]}
  income:
    table: renewals
    sql: sum(renewals.paid)
    time: renewals.due_on
    format: currency
    factors: [renewed, fee]
    synonyms: [收入]
  fee: {formula: income / renewed, format: currency}
  crashes: {table: renewals, sql: sum(renewals.crashed), time: renewals.due_on}
dimensions:
  area: {sql: renewals.area, synonyms: [地区]}
  device: {sql: renewals.device}
  tier: {sql: renewals.tier}
"""

POLICY = """
roles:
  owner: {grants: [{tables: ["*"], pii: clear}], download: true}
  local: {grants: [{tables: [renewals], rows: "area IN :areas"}]}
  outsider: {grants: [{tables: [renewals], columns: {device: hidden, crashed: hidden}}]}
  masked: {grants: [{tables: [renewals], columns: {device: redact, crashed: nullify}}]}
  counter: {metrics_only: true, min_group_size: 5, grants: [{tables: ["*"]}]}
users:
  admin: {roles: [owner]}
  west: {roles: [local], attributes: {areas: [west]}}
  outsider: {roles: [outsider]}
  masked: {roles: [masked]}
  counter: {roles: [counter]}
channels:
  "slack:WEST": {roles: [local], attributes: {areas: [west]}}
"""


def _rows():
    chance = random.Random(5)
    for offset in range((TODAY - FIRST_DAY).days + 1):
        day = FIRST_DAY + timedelta(days=offset)
        for _ in range(chance.randint(190, 210)):
            area = chance.choice(["east", "west", "centre"])
            device = chance.choice(["android", "iphone"])
            is_hit = day >= ONSET and (area, device) == ("east", "android")
            kept = int(chance.random() < (0.2 if is_hit else 0.8))
            crashed = int(chance.random() < (0.6 if is_hit else 0.1))
            tier = chance.choice(["basic", "family", ODD_TIER])
            yield day.isoformat(), area, device, tier, kept, kept * chance.randint(8, 12), crashed


def build(root, then="", catalog=CATALOG):
    """`then` is SQL that spoils the table."""
    names = ("due_on", "area", "device", "tier", "kept", "paid", "crashed")
    source, rows = root.with_suffix(".duckdb"), root.with_suffix(".csv")
    rows.write_text("\n".join(",".join(map(str, row)) for row in (names, *_rows())))
    with duckdb.connect(source) as database:
        database.execute("CREATE TABLE renewals AS FROM read_csv(?)", [str(rows)])
        database.execute(then)
    init_project(root, source)
    (root / "catalog" / "renewals.yaml").write_text(catalog)
    (root / "policy.yaml").write_text(POLICY)
    return root
