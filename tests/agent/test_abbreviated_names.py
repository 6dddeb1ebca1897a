"""Everyday wordings on a warehouse whose names are abbreviated, and answers in plain names."""

import duckdb
import pytest

from steward.bot.service.setup import init_project
from tests.support.metrics import Business

SQL = """
CREATE TABLE PRTMST AS FROM (VALUES ('OSL', 'Oslo', 'Norway'), ('BGO', 'Bergen', 'Norway'),
  ('KEL', 'Kiel', 'Germany')) t(prtCd, prtNm, prtCtry);
CREATE TABLE crew AS FROM (VALUES (1, 'Ann', 'Captain', 'OSL'), (2, 'Bo', 'Captain', 'OSL'),
  (3, 'Cy', 'Captain', 'KEL'), (4, 'Di', 'Cook', 'BGO')) t(id, name, job_title, crwHomePrt);
CREATE TABLE fares AS FROM (VALUES (1, 'Deck', 1500), (2, 'Cabin', 9950)) t(id, name, price_cents);
CREATE TABLE sailings AS FROM (VALUES
  (1, 'OSL', 'KEL', 1, 4, 'Delayed', 'Ferry', DATE '2025-06-02', DATE '2025-06-03'),
  (2, 'OSL', 'BGO', 1, 4, 'Cancelled', 'Ferry', DATE '2025-06-05', NULL),
  (3, 'KEL', 'OSL', 2, 4, 'Delayed', 'Barge', DATE '2025-05-30', DATE '2025-06-01'),
  (4, 'OSL', 'KEL', 2, 1, 'Arrived', 'Ferry', DATE '2025-05-01', DATE '2025-05-02')
) t(id, orgPrt, dstPrt, skipper_id, host_id, status, vessel, sailDt, docked_on);
CREATE TABLE tickets AS FROM (VALUES (1, 1, 1, 1400, 'Meal', false, DATE '2025-06-01'),
  (2, 2, 2, 9000, 'Seat', true, DATE '2025-06-01'), (3, 2, 1, 1000, 'Meal', true, DATE '2025-06-02')
) t(id, sailing_id, fare_id, price_cents, kind, is_owed, sold_on);
"""
CATALOG = """
currency: USD
tables:
  PRTMST:
    synonyms: [ports]
    key: prtCd
    label: prtNm
    columns:
      prtCd: {role: dimension, plain_name: port code}
      prtNm: {role: dimension, plain_name: port name}
      prtCtry: {role: dimension, plain_name: country}
  crew:
    key: id
    label: name
    columns:
      job_title: {role: dimension}
      crwHomePrt: {role: dimension, plain_name: home port}
  fares: {key: id, label: name, columns: {price_cents: {role: measure, unit: cents}}}
  sailings:
    key: id
    time: sailDt
    columns:
      orgPrt: {role: dimension, plain_name: origin port, synonyms: [port]}
      dstPrt: {role: dimension, plain_name: destination port}
      skipper_id: {role: key, synonyms: [captain]}
      status: {role: dimension}
      vessel: {role: dimension}
      sailDt: {role: time, plain_name: sailing date}
      docked_on: {role: time}
  tickets: {key: id, time: sold_on, columns: {price_cents: {role: measure, unit: cents}}}
joins:
  - {many: crew.crwHomePrt, one: PRTMST.prtCd}
  - {many: sailings.orgPrt, one: PRTMST.prtCd, as: origin}
  - {many: sailings.dstPrt, one: PRTMST.prtCd, as: destination}
  - {many: sailings.skipper_id, one: crew.id, as: skipper}
  - {many: sailings.host_id, one: crew.id, as: host}
  - {many: tickets.sailing_id, one: sailings.id}
  - {many: tickets.fare_id, one: fares.id}
metrics:
  revenue: {table: tickets, sql: sum(price_cents)}
  meal_revenue: {table: tickets, sql: sum(price_cents), filter: kind = 'Meal', synonyms: [food]}
  seat_cost: {table: tickets, sql: sum(price_cents), filter: kind = 'Seat', synonyms: [seats]}
  unpaid_amount: {table: tickets, sql: sum(price_cents), filter: is_owed}
  skippers_seen: {table: sailings, sql: count(distinct skipper_id)}
"""


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    """The values are indexed, and the catalog holds only what is written above."""
    folder = tmp_path_factory.mktemp("ferries")
    with duckdb.connect(folder / "ferries.duckdb") as database:
        database.execute(SQL)
    init_project(root := folder / "project", folder / "ferries.duckdb")
    (root / "catalog" / "generated.yaml").unlink()
    (root / "catalog" / "catalog.yaml").write_text(CATALOG)
    return Business(root, "2025-07-01")


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("number of crew by home port", [("Oslo", 2), ("Bergen", 1), ("Kiel", 1)]),
        ("number of crew by port", [("Oslo", 2), ("Bergen", 1), ("Kiel", 1)]),
        ("number of sailings by port", [("Oslo", 3), ("Kiel", 1)]),
        ("number of sailings by orgPrt", [("OSL", 3), ("KEL", 1)]),
        ("how many ports do we have", [(3,)]),
        ("how many ports do we have in Norway", [(2,)]),
        ("how many ports do we have at the moment", [(3,)]),
        ("how many captains do we have", [(3,)]),
        ("how many skippers do we have", [(3,)]),
        ("how many cooks are there", [(1,)]),
        ("number of sailings for barges", [(1,)]),
        ("how many sailings are delayed right now", [(2,)]),
        ("what is the unpaid amount currently", [(100,)]),
        ("how many sailings did each skipper dock last month", [("Ann", 1), ("Bo", 1)]),
        ("how many sailings did each host work last month", [("Di", 2)]),
        ("how many skippers did we see in May", [(1,)]),
        ("how much did we make on food last month", [(24,)]),
        ("how much did we spend on seats", [(90,)]),
        ("what's the price of each fare", [("Deck", 15), ("Cabin", 99.5)]),
        ("what is the price of a Cabin", [(99.5,)]),
        ("list fares", [(1, "Deck", 15), (2, "Cabin", 99.5)]),
    ],
)
def test_everyday_wording_gives_the_right_rows(ask, question, rows):
    assert sorted(ask.rows(question)) == sorted(rows)


@pytest.mark.parametrize(
    "question",
    [
        "revenue right now",
        "how many sailings do we have right now",
        "revenue of arrived sailings right now",
        "number of sailings to Kiel",
        "how many hosts do we have",
        "how many barges do we have",
        "number of sailings for Barges",
        "how many tickets were cancelled last month",
        "how many sailings did each skipper miss last month",
        "how many sailings did each skipper not work last month",
        "how much did we spend on food",
        "how much did we lose on food",
    ],
)
def test_wording_that_may_mean_something_else_is_asked_back(ask, question):
    assert ask(question).status == "clarify"


def test_a_confirmed_reading_is_answered(ask):
    assert ask.rows("how many tickets were cancelled last month", "1") == [(2,)]
    assert ask.rows("how many hosts do we have", "1") == [(2,)]


def test_sentences_and_heads_have_plain_names(ask):
    answer = ask("number of crew by home port")
    assert "top home port by" in answer.text
    assert answer.evidence[0].columns[0] == "ports"
    assert "port name is Oslo" in ask("number of crew in Oslo").reading
    assert ask("list ports").evidence[0].columns == ("port_code", "port_name", "country")
    prices = ask("what is the price of a Cabin")
    assert prices.evidence[0].columns == ("price",)
    assert "$99.50" in prices.text
