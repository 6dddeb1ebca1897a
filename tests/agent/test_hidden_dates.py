"""A period that a row rule hides is never compared as if it were zero."""

from datetime import date, timedelta

import pytest
import yaml

from steward.bot.service.conversations import Conversations
from tests.support.projects import make_project

TABLES = """
CREATE TABLE orders AS
SELECT i AS id, DATE '2023-01-01' + i::INT AS placed_on, placed_on + 2 AS shipped_on,
       placed_on + INTERVAL 12 HOUR AS paid_at, ['east', 'west'][1 + i % 2] AS area
FROM range(3000) t(i);
CREATE TABLE order_lines AS SELECT id, id AS order_id, 10 AS price FROM orders
"""
CATALOG = """
joins: [{many: order_lines.order_id, one: orders.id}]
metrics:
  sales: {table: order_lines, sql: sum(price), time: orders.placed_on}
  takings: {table: order_lines, sql: sum(price), time: orders.paid_at}
dimensions:
  area: {sql: orders.area}
"""
# Whether March 2025 may be set against February.
RULES = {
    "placed_on >= '2025-02-01'": True,
    "placed_on >= '2024-03-01'": True,
    "placed_on > DATE '2025-01-31'": True,
    "placed_on BETWEEN '2025-02-01' AND '2025-03-31'": True,
    "area = 'east' AND shipped_on IS NOT NULL": True,
    "placed_on >= '2025-02-02'": False,
    "placed_on > '2025-02-01'": False,
    "'2025-03-01' <= placed_on": False,
    "placed_on < '2025-03-31'": False,
    "area = 'east' OR placed_on >= '2025-03-01'": False,
    "shipped_on >= '2025-03-01'": False,
    "month(placed_on) = 3": False,
    "paid_at <= '2025-03-31'": False,
}
ROLLING = "placed_on >= current_date - INTERVAL '40 days'"
ASKERS = {rule: f"asker{number}" for number, rule in enumerate([*RULES, ROLLING])}


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    lines = {"tables": ["order_lines"], "follows": "orders"}
    roles = {
        name: {"grants": [{"tables": ["orders"], "rows": rule}, lines]}
        for rule, name in ASKERS.items()
    }
    policy = yaml.safe_dump({"roles": roles, "users": {name: {"roles": [name]} for name in roles}})
    root = tmp_path_factory.mktemp("dates") / "p"
    with make_project(root, TABLES, CATALOG, policy) as project:
        conversations = Conversations(project)

        def answer(rule, *messages, today=date(2025, 4, 10)):
            for text in messages:
                last = conversations.ask(text, ASKERS[rule], thread=messages[0], today=today)
            return last

        yield answer


@pytest.mark.parametrize(("rule", "is_allowed"), RULES.items())
@pytest.mark.parametrize(
    "question", ["sales in March 2025 vs February 2025", "why did sales rise in March 2025"]
)
def test_periods_are_compared_only_if_the_rule_covers_them_alike(ask, rule, is_allowed, question):
    answer = ask(rule, question)
    assert answer.status == ("answered" if is_allowed else "refused"), answer.text
    assert ("limited by date" in answer.text) != is_allowed


def test_one_period_is_still_answered_within_the_rule(ask):
    assert ask("placed_on >= '2025-02-02'", "sales in February 2025").evidence[0].rows == ((270,),)


def test_a_series_of_changes_does_not_begin_with_a_rise_from_nothing(ask):
    assert ask("placed_on >= '2025-02-01'", "sales month over month").status == "refused"


def test_a_rule_that_moves_with_the_clock_is_worked_out(ask):
    yesterday = date.today() - timedelta(days=1)
    short, long = (
        ask(ROLLING, f"sales in the last {days} days vs the previous period", today=yesterday)
        for days in (10, 30)
    )
    assert (short.status, long.status) == ("answered", "refused")


def test_an_investigation_says_that_it_could_not_see_the_year_before(ask):
    answer = ask("placed_on >= '2024-03-01'", "investigate sales in March 2025", "run")
    assert any("The year before was not compared" in notice for notice in answer.notices)
    assert "last year" not in answer.text
