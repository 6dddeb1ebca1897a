"""Bare nouns, averages and everyday wordings, against figures worked out from the rows below."""

import pytest

from tests.support.metrics import business

SETUP = """
CREATE TABLE firms (id INTEGER, name TEXT, town TEXT, opened_on DATE, kind TEXT);
INSERT INTO firms VALUES
  (1, 'Ash', 'Ely', '2024-01-05', 'client'), (2, 'Birch', 'Ely', '2024-02-06', 'client'),
  (3, 'Cedar', 'Rye', '2024-05-07', 'client'), (4, 'Damson', 'Rye', '2024-04-02', 'lead');
CREATE TABLE dues (firm_id INTEGER, month DATE, tier TEXT, fee INTEGER);
INSERT INTO dues VALUES
  (1, '2026-03-01', 'Gold', 10), (2, '2026-03-01', 'Gold', 20), (3, '2026-03-01', 'Tin', 30),
  (1, '2026-04-01', 'Gold', 10), (3, '2026-04-01', 'Tin', 30), (3, '2026-05-01', 'Gold', 50);
CREATE TABLE leases (id INTEGER, firm_id INTEGER, started_on DATE, ended_on DATE);
INSERT INTO leases VALUES
  (1, 1, '2026-03-01', '2026-05-10'), (2, 2, '2026-03-01', '2026-04-10'),
  (3, 3, '2026-03-01', NULL);
CREATE TABLE memberships (id INTEGER, firm_id INTEGER, is_running BOOLEAN);
INSERT INTO memberships VALUES (1, 1, true), (2, 2, false);
CREATE TABLE bills (id INTEGER, buyer_id INTEGER, billed_on DATE, price INTEGER);
INSERT INTO bills VALUES
  (1, 1, '2026-04-01', 1), (2, 2, '2026-04-02', 64), (3, 3, '2026-04-03', 4),
  (4, 3, '2026-05-04', 8), (5, 1, '2026-05-05', 16);
"""
CATALOG = """
tables:
  firms: {key: id, label: name, time: opened_on}
  bills: {key: id, time: billed_on}
  leases: {key: id, time: started_on}
  memberships: {key: id}
joins:
  - {many: dues.firm_id, one: firms.id}
  - {many: leases.firm_id, one: firms.id}
  - {many: memberships.firm_id, one: firms.id}
  - {many: bills.buyer_id, one: firms.id}
dimensions:
  town: {sql: firms.town}
  tier: {sql: dues.tier}
metrics:
  takings: {table: bills, sql: sum(price)}
  bill_count: {table: bills, sql: count(*)}
  bill_size: {formula: takings / bill_count}
  worst_dozens: {table: bills, sql: max(price) / 12}
  mrr: {table: dues, sql: sum(fee), time: month, grain: month, over_time: last}
  active_customers:
    table: dues
    sql: count(distinct firm_id)
    time: month
    grain: month
    over_time: last
    synonyms: [customers, 客户]
  active_members:
    {table: memberships, sql: count(distinct firm_id), filter: is_running, synonyms: [members]}
  buyers: {table: bills, sql: count(distinct buyer_id)}
  clients: {table: firms, sql: count(*), filter: kind = 'client'}
  lost_customers: {table: leases, sql: count(distinct firm_id), time: ended_on}
  opening_customers: {of: active_customers, offset: 1 period, hidden: true}
  loss_rate: {formula: lost_customers / opening_customers, format: percent}
"""


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    return business(tmp_path_factory.mktemp("plain"), SETUP, CATALOG, "2026-06-17")


@pytest.mark.parametrize(
    ("question", "names"),
    [
        ("takings by customer", "Birch Ash Cedar"),
        ("top 2 customers by takings", "Birch Ash"),
        ("list customers", "Ash Birch Cedar Damson"),
        ("names of customers in Ely", "Ash Birch"),
        ("top 2 active customers by takings", "Cedar"),
        ("top 3 lost customers by takings in 2026", "Birch Ash"),
        ("takings by member", "Birch Ash"),
        ("takings by active member", "Ash"),
        ("list buyers", "Ash Birch Cedar"),
        ("list clients", "Ash Birch Cedar"),
        ("list Gold customers", "Cedar"),
        ("list Gold customers in April", "Ash"),
        ("customers with no bills in May", "Birch Damson"),
        ("which firms had no takings in May", "Birch Damson"),
        ("firms without bills", "Damson"),
        ("lost customers with no bills in April", ""),
    ],
)
def test_a_noun_names_these_things(ask, question, names):
    rows = ask.rows(question)
    assert [next(c for c in row if isinstance(c, str)) for row in rows] == names.split()


@pytest.mark.parametrize(
    ("question", "figure"),
    [
        ("how many customers", 1),
        ("takings from customers in Ely", 1 + 64 + 16),
        ("how many firms have no bills in May", 2),
        ("average monthly loss rate from April to May", (1 / 3 + 1 / 2) / 2),
        ("average bill size per month from April to May", (69 / 3 + 24 / 2) / 2),
        ("average bill size from April to May", 93 / 5),
        ("average loss rate from April to May > the average of each month's", (1 / 3 + 1 / 2) / 2),
        ("average loss rate in May", 1 / 2),
        ("average takings per customer last month", 12),
        ("average MRR per customer in April", 20),
        ("takings/bill count in May", 12),
        ("takings divided by bill count in April", 23),
    ],
)
def test_words_give_one_figure(ask, question, figure):
    assert ask.rows(*question.split(" > ")) == [(pytest.approx(figure, abs=0.001),)]


@pytest.mark.parametrize(
    "question",
    [
        "how much did MRR grow last month",
        "by how much has MRR fallen last month",
        "MRR growth rate last month",
    ],
)
def test_growth_is_the_change(ask, question):
    assert ask.rows(question) == [(50, 40, 10, 0.25)]


def test_the_answer_says_what_a_noun_stood_for(ask):
    assert "is taken for all firms" in " ".join(ask("takings by customer").notices)
    assert "is taken for all" not in " ".join(ask("customers by town").notices)


@pytest.mark.parametrize(
    "question",
    [
        "average loss rate from April to May",
        "average worst dozens",
        "bill count/takings",
        "which towns did takings grow in",
        "firms with no bills and leases",
        "firms with no dues in Gold",
    ],
)
def test_what_is_not_certain_is_asked_back(ask, question):
    assert ask(question).status == "clarify"


def test_active_rows_are_those_that_have_not_ended(ask):
    assert ask.rows("how many active leases") == [(1,)]


def test_an_average_per_thing_says_which_are_counted(ask):
    answer = ask("average bills per firm in May")
    assert "per firm that has any came to 1" in answer.text
