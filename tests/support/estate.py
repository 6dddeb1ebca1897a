"""A warehouse with too many tables to list, some of them restricted. Secrets contain `zq`."""

import json
from datetime import date

from steward.agent.tasks.answer import Question
from tests.support.projects import make_project

FILLERS = 330
SQL = """
CREATE SCHEMA shop; CREATE SCHEMA vault; CREATE SCHEMA misc;
CREATE TABLE shop.buyers AS FROM (VALUES (1, 'Ana', 'North', 9), (2, 'Bo', 'Zqsouth', 7))
  t(buyer_id, name, region, zqscore);
CREATE TABLE shop.orders AS FROM (VALUES (1, 1, 10, 'open', DATE '2024-01-05'),
  (2, 2, 30, 'zqheld', DATE '2024-03-09')) t(order_id, buyer_id, amount, status, placed_on);
CREATE TABLE shop.order_goods (order_id INT, goods_id INT);
CREATE TABLE shop.goods (goods_id INT, flavour TEXT);
CREATE TABLE shop.credit_notes (order_id INT, refund_amount INT);
CREATE TABLE shop.credit_notes_old (order_id INT, refund_amount INT);
CREATE TABLE shop.发票 (编号 INT, 退款金额 INT);
CREATE TABLE vault.zqrefunds AS SELECT 1 AS order_id, 'Zqvalue' AS zqreason;
""" + "".join(
    f"CREATE TABLE misc.log_{n} (name TEXT, amount INT, region TEXT, part_{n} INT);"
    for n in range(FILLERS)
)
CATALOG = """
tables:
  shop.orders:
    description: One row for each checkout. Compare it with vault.zqrefunds before closing.
    time: placed_on
    pitfalls: [Amounts include tax., Join zqrefunds to net them.]
    usage: 120
    trust: 0.9
    notes: [{text: "Half of the rows are on hold (zqnote).", from_data: true}]
    columns:
      amount: {definition: price * quantity, unit: euros}
      status: {definition: "max(zqreason)", lineage: [vault.zqrefunds.zqreason]}
  shop.credit_notes: {usage: 300, trust: 0.9, purpose: Money paid back.}
  shop.credit_notes_old: {trust: 0, avoid: It stopped in 2020.}
joins:
  - {many: shop.orders.buyer_id, one: shop.buyers.buyer_id}
  - {many: shop.order_goods.order_id, one: shop.orders.order_id}
  - {many: shop.order_goods.goods_id, one: shop.goods.goods_id}
  - {many: shop.credit_notes.order_id, one: shop.orders.order_id}
  - {many: vault.zqrefunds.order_id, one: shop.orders.order_id}
metrics:
  takings: {table: shop.orders, sql: sum(amount), synonyms: [营业额]}
  zqrefund_count: {table: vault.zqrefunds, sql: count(*), synonyms: [refunds]}
glossary:
  whale: A buyer with over ten checkouts.
  leakage: {definition: Money lost to zqfraud., about: [vault.zqrefunds]}
cookbooks:
  sales: {background: Start from checkouts., tables: [shop.orders], experts: [the sales desk]}
  zqaudit: {background: Secret., tables: [vault.zqrefunds], synonyms: [refunds]}
"""
POLICY = """
roles:
  owner: {grants: [{tables: ["*"], pii: clear}]}
  clerk:
    grants:
      - {tables: [misc.*, shop.goods, shop.order_goods, shop.credit*, shop.发票]}
      - {tables: [shop.buyers], rows: "region = 'North'", columns: {zqscore: hidden}}
      - {tables: [shop.orders], rows: buyer_id = 1}
  denied: {inherits: [owner], deny: [{tables: [VAULT.*, "misc.log_1?"]}]}
  small: {grants: [{tables: [shop.goods, misc.log_7]}]}
users:
  admin: {roles: [owner]}
  clerk: {roles: [clerk]}
  denied: {roles: [denied]}
  small: {roles: [small]}
"""
VALUES = {
    ("shop.buyers", "region"): ["North", "Zqsouth"],
    ("shop.goods", "flavour"): ["Liquorice"],
    ("vault.zqrefunds", "zqreason"): ["Zqvalue"],
}


def build(folder, **settings):
    project = make_project(folder, SQL, CATALOG, POLICY, json.dumps(settings))
    for (table, column), values in VALUES.items():
        project.catalogs.values.replace(table, column, values)
    return project


def ask(project, text, asker="admin", after=None):
    context = after.context if after else None
    return project.analyst.answer(Question(text, asker, today=date(2024, 4, 2), context=context))
