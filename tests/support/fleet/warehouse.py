"""A Postgres warehouse whose every query takes as long as it is told to, and is in its own log."""

import re
from datetime import date, timedelta
from functools import cache

import psycopg

REGIONS = ("North", "South", "East", "West")
PRODUCTS = [f"{a} {b}" for a in ("Red", "Green", "Black", "White") for b in ("Tea", "Rice", "Wine")]
# id, region, product, amount, day
ORDERS = [
    (
        n,
        REGIONS[n % 4],
        PRODUCTS[n // 4 % 12],
        100 + n * n % 977,
        date(2024, 1, 1) + timedelta(n % 91),
    )
    for n in range(2400)
]

SCHEMA = """
CREATE SCHEMA hidden;
CREATE TABLE hidden.orders (id int, region text, product text, amount int, ordered_on date);
CREATE TABLE hidden.pace AS SELECT 0::float AS seconds;
CREATE FUNCTION hidden.wait() RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    RAISE LOG 'ran for: %', current_setting('application_name');
    PERFORM pg_sleep(seconds) FROM hidden.pace;
    RETURN true;
END $$;
CREATE VIEW orders AS SELECT * FROM hidden.orders WHERE (SELECT hidden.wait());
"""

CATALOG = """
tables:
  orders: {key: [id]}
metrics:
  revenue: {table: orders, sql: sum(orders.amount), time: orders.ordered_on}
dimensions:
  region: {sql: orders.region}
  product: {sql: orders.product}
"""


@cache
def revenue(region=None, product=None, day=None):
    wanted = (region, product, day)
    return sum(
        amount
        for _, *facts, amount, on in ORDERS
        if all(want in (None, fact) for want, fact in zip(wanted, (*facts, on), strict=True))
    )


class SlowWarehouse:
    def __init__(self, server):
        self._server = server
        self.url = f"{server.url}/postgres"
        with psycopg.connect(self.url) as connection:
            connection.execute(SCHEMA)
            add = "INSERT INTO hidden.orders VALUES (%s, %s, %s, %s, %s)"
            connection.cursor().executemany(add, ORDERS)

    def take(self, seconds):
        with psycopg.connect(self.url) as connection:
            connection.execute("UPDATE hidden.pace SET seconds = %s", [seconds])

    def queries(self):
        """The audit record that each query it began named; None if it named none."""
        tags = re.findall(r"LOG:  ran for: (.*)", self._server.log.read_text())
        return [
            int(found[1]) if (found := re.search(r"audit (\d+)", tag)) else None for tag in tags
        ]
