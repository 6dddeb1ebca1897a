"""A catalog with no entities or events, over public data whose last days are nearly empty."""

import shutil

import duckdb
import pytest

from steward.bot.service.setup import init_project
from tests.support.hotels import Chat

BUYERS = """
SELECT c.customer_unique_id AS who, o.order_id, o.order_purchase_timestamp AS bought
FROM orders o JOIN customers c USING (customer_id)
WHERE o.order_status IN ('delivered', 'shipped', 'approved', 'invoiced')
"""


@pytest.fixture(scope="module")
def market(shared_data, tmp_path_factory):
    """The answer to a question, and the first row of some SQL over the same files."""
    folder, example = tmp_path_factory.mktemp("market"), shared_data.parent / "examples" / "olist"
    init_project(folder / "project", shared_data / "olist")
    shutil.copy(example / "catalog.yaml", folder / "project" / "catalog")
    with Chat(folder / "project") as chat, duckdb.connect() as database:
        for name in ("orders", "customers"):
            [file] = (shared_data / "olist").glob(f"olist_{name}_dataset.*")
            database.execute(f"CREATE VIEW {name} AS FROM '{file}'")
        yield (
            lambda text: chat.conversations.ask(text, "admin"),
            lambda sql: database.execute(sql).fetchone(),
        )


def test_a_row_of_dates_is_a_funnel_and_an_estimate_is_no_step(market):
    ask, query = market
    approved = "order_approved_at >= order_purchase_timestamp"
    carried = f"{approved} AND order_delivered_carrier_date >= order_approved_at"
    arrived = f"{carried} AND order_delivered_customer_date >= order_delivered_carrier_date"
    counts = ", ".join(f"count_if({test})" for test in ("true", approved, carried, arrived))
    found = tuple(step["count"] for step in ask("order funnel").analysis["steps"])
    assert found == query(f"SELECT {counts} FROM orders")


def test_months_with_a_handful_of_entrants_are_in_the_table_and_not_the_chart(market):
    answer = market[0]("order funnel by month in 2018")
    assert len(answer.analysis["segments"]) == 10
    assert max(point["segment"] for point in answer.chart["data"]["values"]) == "2018-08-01"
    assert answer.chart["title"]["text"].endswith("(8 of 10)")


def test_cohorts_follow_people_and_a_month_that_thins_out_is_unfinished(market):
    ask, query = market
    cells = {row[:2]: row[2:5] for row in ask("customer retention").evidence[0].rows}
    size, active = query(
        f"""SELECT count(*), count_if(is_back) FROM (
              SELECT bool_or(strftime(bought, '%Y-%m') = '2018-07') AS is_back FROM ({BUYERS})
              GROUP BY who HAVING strftime(min(bought), '%Y-%m') = '2018-06')"""
    )
    assert cells["2018-06-01", 1] == (True, size, active)
    assert cells["2018-07-01", 1][0] is False
