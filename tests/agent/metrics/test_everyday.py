"""Everyday questions whose plainest reading is not the one that people mean."""

import pytest

from tests.support.metrics import business

SETUP = """
CREATE TABLE tills (day DATE, shop TEXT, takings INT, price INT, amount INT);
INSERT INTO tills VALUES
  ('2025-01-01', 'Ely', 10, 2, 1), ('2025-01-01', 'Rye', 30, 4, 3), ('2025-02-28', 'Ely', 80, 9, 8);
CREATE TABLE vault_balances (day DATE, vault TEXT, closing_balance INT);
INSERT INTO vault_balances VALUES
  ('2025-06-01', 'a', 5), ('2025-06-01', 'b', 6), ('2025-06-02', 'a', 7), ('2025-06-02', 'b', 9);
CREATE TABLE stock_levels (day DATE, item TEXT, qty INT);
INSERT INTO stock_levels VALUES ('2025-06-01', 'x', 50), ('2025-06-02', 'x', 40);
CREATE TABLE shop_budgets (budget_month DATE, budget_gbp INT);
INSERT INTO shop_budgets VALUES
  ('2024-07-01', 1), ('2025-01-01', 100), ('2025-07-01', 200), ('2025-12-01', 400);
CREATE TABLE crew (id INT, team TEXT, hire_date DATE, leave_date DATE, pay INT);
INSERT INTO crew VALUES
  (1, 'Deck', '2024-01-01', NULL, 10), (2, 'Deck', '2024-01-01', '2025-03-01', 20),
  (3, 'Galley', '2024-01-01', '2025-09-01', 40), (4, 'Galley', '2025-08-01', NULL, 80);
CREATE TABLE leases (id INT, status TEXT, start_date DATE, end_date DATE);
INSERT INTO leases VALUES
  (1, 'Running', '2025-01-01', NULL), (2, 'Void', '2024-01-01', '2024-06-01');
CREATE TABLE trips (id INT, start_date DATE, end_date DATE);
INSERT INTO trips VALUES (1, '2025-01-01', '2025-01-02');
CREATE TABLE bids (id INT, crew_id INT, expected_close_date DATE, worth INT);
INSERT INTO bids VALUES (1, 1, '2025-04-02', 1), (2, 1, '2025-06-29', 2), (3, 1, '2025-07-09', 4);
CREATE TABLE bills (issued DATE, due_date DATE, paid DATE, owed INT);
INSERT INTO bills VALUES
  ('2025-06-01', '2025-07-01', NULL, 3), ('2025-06-01', '2025-07-02', '2025-06-05', 5);
"""
TABLES = """
tables:
  tills: {time: day}
  vault_balances: {time: day, key: [day, vault]}
  stock_levels: {time: day, key: [day, item]}
  shop_budgets:
    time: budget_month
    columns: {budget_month: {role: time}, budget_gbp: {role: measure}}
  crew: {time: hire_date, key: [id]}
  bids: {columns: {expected_close_date: {role: time}}}
  bills: {columns: {due_date: {role: time}}}
joins:
  - {many: bids.crew_id, one: crew.id}
dimensions:
  team: {sql: crew.team}
"""
METRICS = """
metrics:
  sales: {table: tills, sql: sum(takings), time: day, target: aim}
  weekly_sales: {of: sales, window: 7 days}
  aim: {table: shop_budgets, sql: sum(budget_gbp), time: budget_month, grain: month}
  gold:
    table: vault_balances
    sql: sum(closing_balance)
    time: day
    over_time: last
    synonyms: [vault balance]
  hands: {table: crew, sql: count(*), active: [hire_date, leave_date]}
  wages: {table: crew, sql: sum(pay)}
  unpaid: {table: bills, sql: sum(owed), active: [issued, paid]}
"""
POLICY = """
roles:
  owner: {grants: [{tables: ["*"], pii: clear}]}
  bosun:
    grants:
      - {tables: [crew], columns: {pay: nullify, leave_date: nullify}}
      - {tables: [crew], rows: "team = 'Deck'"}
users:
  admin: {roles: [owner], duties: [admin]}
  bosun: {roles: [bosun]}
"""


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    return business(tmp_path_factory.mktemp("bare"), SETUP, TABLES, "2025-06-17", POLICY)


@pytest.fixture(scope="module")
def defined(tmp_path_factory):
    folder = tmp_path_factory.mktemp("defined")
    return business(folder, SETUP, TABLES + METRICS, "2025-06-17", POLICY)


@pytest.mark.parametrize(
    ("question", "figure"),
    [
        ("average takings per month in 2025", 60),
        ("average daily takings in January 2025", 40 / 31),
        ("What is our vault balance?", 16),
        ("How much stock do we have?", 40),
        ("how much stock do we have now", 40),
        ("shop budget for Q3", 200),
        ("total budget for this year", 700),
        ("shop budget next quarter", 200),
        ("total worth this quarter", 3),
        ("total worth expected to close next quarter", 4),
        ("how many crew do we have?", 2),
        ("how many crew do we have all time", 4),
        ("how many leases are there currently", 1),
        ("how many trips are there", 1),
    ],
)
def test_with_no_metrics(bare, question, figure):
    assert bare.rows(question) == [(pytest.approx(figure, abs=0.01),)]


@pytest.mark.parametrize(
    ("question", "row"),
    [
        ("what's our vault balance", (16,)),
        ("aim for Q3", (200,)),
        ("aim this year", (700,)),
        ("aim year to date", (100,)),
        ("sales vs target this year", (120, 100, 1.2)),
        ("unpaid due next month", (3,)),
    ],
)
def test_with_metrics(defined, question, row):
    assert defined.rows(question) == [row]


def test_a_price_is_averaged_over_its_rows(bare):
    assert [row[1] for row in bare.rows("average price per month in 2025")] == [3, 9]


def test_a_column_that_does_not_say_which_average_is_asked_about(bare):
    question = "average amount per month in 2025"
    assert bare.rows(question, "one average of each month's total") == [(6,)]
    of_rows = bare.rows(question, "the average of the rows, for each month")
    assert [row[1] for row in of_rows] == [2, 8]


def test_a_table_in_the_plural_is_still_listed(bare):
    assert len(bare.rows("show vault balances")) == 4


def test_a_present_count_takes_the_active_metric_and_says_so(defined):
    answer = defined("how many crew are there")
    assert "hands came to 2" in answer.text
    assert any("only crew active today" in notice for notice in answer.notices)


def test_a_follow_up_keeps_counting_those_who_are_active(bare):
    assert sorted(bare.rows("how many crew do we have", "by team")) == [("Deck", 1), ("Galley", 1)]


def test_things_that_end_are_asked_about_unless_a_status_is_named(bare):
    question = "how many leases do we have"
    assert bare.rows(question, "those active now, by start date and end date") == [(1,)]
    assert bare.rows(question, "all, with those that have ended") == [(2,)]
    assert len(bare.rows("how many leases are there by status")) == 2


@pytest.mark.parametrize(
    ("question", "asker"), [("number of crew", "admin"), ("how many crew do we have", "bosun")]
)
def test_a_count_with_leavers_says_so(bare, question, asker):
    answer = bare(question, asker=asker)
    assert "umber of crew came to 4" in answer.text
    assert "This also counts crew whose leave date has passed." in answer.notices


def test_masked_values_are_not_called_missing_rows(defined):
    text = defined("wages where team is Galley", asker="bosun").text
    assert "masks pay" in text
    assert "no matching rows" not in text


def test_an_empty_window_says_how_far_the_data_goes(defined):
    text = defined("weekly_sales").text
    assert "ends on 17 Jun 2025" in text
    assert "to 28 Feb 2025" in text
    assert "may be empty" not in text
