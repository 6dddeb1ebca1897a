"""Projects with the data that the docs' examples speak of, each built when first asked for."""

import shutil
from datetime import date

import duckdb

from steward.bot.demo import build_demo
from steward.bot.service.ingest import ingest
from steward.bot.service.setup import init_project
from steward.core.settings.ingest import Source
from tests.support import hotels, subscribers

SHOP_TODAY = date(2026, 6, 15)  # a Monday

ANNOTATIONS = """
tables:
  orders: {owner: Finance}
dimensions:
  weekday: {sql: dayname(orders.ordered_at), synonyms: [day of week]}
glossary:
  churn: {definition: No order for 90 days., synonyms: [流失], about: [customers]}
cookbooks:
  sales:
    background: Orders are booked when they are paid.
    tables: [orders, order_items]
    metrics: [revenue, aov]
    experts: [Finance]
"""
HANDBOOK = """\
# Churn

Churn is defined as a quarter without a purchase.

流失是指一个季度没有购买。

# Refunds

Refunds are paid within 14 days.

退款在14天内完成。
"""

# What the shop lacks: targets, a second date, reviews, an experiment and partly hidden rows.
SUNDRY_DATA = """
CREATE TABLE orders AS
SELECT n AS id, ['North', 'South'][n % 2 + 1] AS region, 20 + n % 37 AS price, n % 7 AS weight,
    ['placed', 'completed', 'returned'][n % 3 + 1] AS status, n % 11 AS delay,
    5 - n % 11 // 3 - (n % 13 = 0)::INT AS score, DATE '2024-10-01' + (n % 160)::INT AS ordered_on,
    DATE '2024-10-03' + (n % 160)::INT AS shipped_on
FROM range(1200) t(n);
CREATE TABLE raw_orders AS SELECT id, weight AS grams FROM orders;
CREATE TABLE plans AS
SELECT (DATE '2024-10-01' + INTERVAL (m) MONTH)::DATE AS first_day, 8000 + 100 * m AS goal
FROM range(6) t(m);
CREATE TABLE payments AS
SELECT id, id AS order_id, ['card', 'coupon'][id % 5 // 4 + 1] AS payment_method, price AS amount
FROM orders;
CREATE TABLE refunds AS SELECT id, id AS order_id FROM orders WHERE status = 'returned';
CREATE TABLE tracks AS SELECT n AS id FROM range(35) t(n);
CREATE TABLE players AS
SELECT n AS userid, ['gate_30', 'gate_40'][n % 2 + 1] AS version, n % 9 < 4 AS retention_1,
    n // 2 % 100 < 20 - 5 * (n % 2) AS retention_7
FROM range(4000) t(n);
CREATE TABLE staff AS
SELECT n AS id, CASE WHEN n < 40 THEN 'red' ELSE 'blue' END AS team,
    CASE WHEN n = 2 THEN NULL WHEN n % 4 = 0 THEN 'stellar' ELSE 'fair' END AS rating
FROM range(120) t(n);
CREATE TABLE payroll AS
SELECT id * 3 + m AS id, id AS staff_id, 1000 + id AS net_pay
FROM staff, range(3) t(m) WHERE id > m
"""
SUNDRY_CATALOG = """
tables:
  orders:
    key: [id]
    time: ordered_on
    lineage: [raw_orders]
    columns:
      delay: {role: measure}
      price: {role: measure}
      weight: {lineage: [raw_orders.grams]}
  refunds: {synonyms: [退款]}
  players: {key: [userid]}
  staff: {key: [id]}
joins:
  - {many: payments.order_id, one: orders.id}
  - {many: payroll.staff_id, one: staff.id}
metrics:
  revenue: {table: orders, sql: sum(price), time: ordered_on, target: planned_revenue}
  planned_revenue: {table: plans, sql: sum(goal), time: first_day, grain: month}
  review_score: {table: orders, sql: avg(score), time: ordered_on, synonyms: [评分]}
  payslips: {table: payroll, sql: count(*)}
dimensions:
  region: {sql: orders.region}
  team: {sql: staff.team}
  rating: {sql: staff.rating}
"""
SUNDRY_POLICY = """
roles:
  owner: {grants: [{tables: ["*"], pii: clear}]}
  colleague: {grants: [{tables: [staff], columns: {rating: hidden}}]}
  manager: {grants: [{tables: [staff], rows: team = :team}, {tables: [payroll], follows: staff}]}
users:
  admin: {roles: [owner]}
  max: {roles: [colleague, manager], attributes: {team: red}}
"""


class Projects:
    def __init__(self, folder):
        self._folder = folder

    def root(self, name):
        root = self._folder / name
        if not root.exists():
            getattr(self, f"_{name}")(root)
            with hotels.Chat(root):  # imports the files, so that no copy has to
                pass
        return root

    @staticmethod
    def today(name):
        return SHOP_TODAY if name.endswith("shop") else hotels.TODAY

    def _shop(self, root):
        build_demo(root, SHOP_TODAY)

    def _annotated_shop(self, root):
        shutil.copytree(self.root("shop"), root)
        (root / "catalog" / "annotations.yaml").write_text(ANNOTATIONS, encoding="utf-8")
        (root / "handbook.md").write_text(HANDBOOK, encoding="utf-8")
        ingest(root, Source(path=str(root / "handbook.md")))

    def _hotels(self, root):
        hotels.build(root)

    def _subscribers(self, root):
        subscribers.build(root)

    def _sundry(self, root):
        source = root.with_suffix(".duckdb")
        with duckdb.connect(source) as database:
            database.execute(SUNDRY_DATA)
        init_project(root, source)
        (root / "catalog" / "sundry.yaml").write_text(SUNDRY_CATALOG, encoding="utf-8")
        (root / "policy.yaml").write_text(SUNDRY_POLICY)
