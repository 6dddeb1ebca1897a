"""The project behind the chat tests. Each total is different, so a leak changes what is shown."""

import yaml

from tests.support.chat.slack import Slack
from tests.support.chat.teams import Teams
from tests.support.projects import make_project

MARKUP = "<!channel> <@UBOSS> <https://example.com|x> `y` [z](https://example.com)"

TABLES = f"""
CREATE TABLE orders AS SELECT * FROM (VALUES
    (1, 'North', 'Tea',    'paid',     111, 20, DATE '2024-01-05'),
    (2, 'North', 'Coffee', 'paid',     222, 30, DATE '2024-01-06'),
    (3, 'North', 'Tea',    'canceled',  40, 10, DATE '2024-02-07'),
    (4, 'South', 'Cocoa',  'paid',     505, 70, DATE '2024-02-08')
) AS t(id, region, product, status, amount, cost, ordered_on);
CREATE TABLE notes AS SELECT * FROM (VALUES
    (1, '{MARKUP}'), (2, '=SUM(A1)'), (3, ''), (4, NULL), (5, repeat('long ', 900))
) AS t(id, body);
CREATE TABLE readings AS SELECT range AS id, range * 7 AS level FROM range(250);
"""

CATALOG = """
tables:
  orders: {key: [id]}
metrics:
  revenue:
    {table: orders, sql: sum(orders.amount), time: orders.ordered_on, synonyms: [result, 收入]}
  margin:
    table: orders
    sql: sum(orders.amount - orders.cost)
    time: orders.ordered_on
    synonyms: [result]
dimensions:
  region: {sql: orders.region}
  product: {sql: orders.product}
  status: {sql: orders.status}
"""


def policy():
    everything = {"roles": ["analyst"]}
    north = {"roles": ["regional"], "attributes": {"regions": ["North"]}}
    cleared = {"cleared": everything, "north": north}
    return {
        "roles": {
            "analyst": {"download": True, "grants": [{"tables": ["*"], "pii": "clear"}]},
            "regional": {"grants": [{"tables": ["orders"], "rows": "region IN :regions"}]},
        },
        "users": {
            "analyst@example.com": everything,
            "north@example.com": north,
            "south@example.com": {"roles": ["regional"], "attributes": {"regions": ["South"]}},
        },
        "channels": {
            f"{platform.name}:{platform.channel_id(name)}": clearance
            for platform in (Slack, Teams)
            for name, clearance in cleared.items()
        },
    }


def make_shop(folder, settings=""):
    with make_project(folder, TABLES, CATALOG, yaml.safe_dump(policy()), settings):
        return folder
