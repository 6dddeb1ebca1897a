"""A metric's name is found when it is said in another form, and only where it is sure."""

import pytest

from tests.support.metrics import business

SQL = """
CREATE TABLE people AS SELECT i AS id, 'P' || i AS name, DATE '2020-01-01' AS hired_on
  FROM range(1, 41) t(i);
CREATE TABLE hires AS FROM (VALUES
  (1, 1, 'Oslo', 'Garden', 100, 60, true, DATE '2025-06-02', DATE '2025-05-02'),
  (2, 1, 'Oslo', 'Power', 300, 240, true, DATE '2025-06-03', DATE '2025-06-09'),
  (3, 2, 'Kiel', 'Garden', 600, 300, false, DATE '2025-05-30', DATE '2025-06-09')
) t(id, fitter_id, yard, line, fee, cost, is_out, booked_on, start_on);
CREATE TABLE gift_cards AS FROM (VALUES (1, 20), (2, 25)) t(id, face);
CREATE TABLE shelves AS FROM (VALUES (DATE '2025-05-31', 'drill', 9),
  (DATE '2025-06-30', 'drill', 7), (DATE '2025-06-30', 'saw', 4)) t(counted_on, kind, units);
"""
CATALOG = """
tables:
  people: {key: id, label: name, time: hired_on}
  hires: {key: id, time: booked_on, columns: {yard: {role: dimension}, line: {role: dimension}}}
  gift_cards: {key: id}
  shelves:
    time: counted_on
    columns: {kind: {role: dimension}, units: {role: measure, over_time: last}}
joins:
  - {many: hires.fitter_id, one: people.id, as: fitter}
dimensions:
  tool_kind: {sql: shelves.kind, values: {drill: [drills]}}
metrics:
  takings: {table: hires, sql: SUM(fee), time: booked_on, synonyms: [billed fees]}
  markup: {table: hires, sql: SUM(fee - cost)}
  markup_percentage: {formula: markup / takings, format: percent}
  takings_rate: {table: hires, sql: AVG(fee)}
  starts: {table: hires, sql: COUNT(*), time: start_on, synonyms: [started hires]}
  on_loan_hires: {table: hires, sql: COUNT(*), filter: is_out}
  gift_card_amount: {table: gift_cards, sql: SUM(face), synonyms: [owed, holders owe]}
  hire_value: {table: hires, sql: SUM(cost)}
  stock: {table: shelves, sql: SUM(units), over_time: last, synonyms: [units on hand]}
"""


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    return business(tmp_path_factory.mktemp("hire"), SQL, CATALOG, "2025-07-01")


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("markup % by yard", [("Kiel", 0.5), ("Oslo", 0.25)]),
        ("markup pct", [(0.4,)]),
        ("markup percentage % in Oslo", [(0.25,)]),
        ("starts last month", [(2,)]),
        ("starts per fitter", [("P1", 2), ("P2", 1)]),
        ("how many drills do we have", [(7,)]),
        ("value of gift cards", [(45,)]),
        ("how many units of drill were on hand at the end of May", [(9,)]),
        ("average fee of on-loan Garden hires", [(100,)]),
        ("how much fees did we bill in June", [(400,)]),
        ("how many hires did Oslo start in June", [(1,)]),
        ("how many hires did we do in June", [(2,)]),
        ("how much do holders owe us", [(45,)]),
    ],
)
def test_the_figure_is_the_named_one(ask, question, rows):
    assert sorted(ask.rows(question)) == rows


@pytest.mark.parametrize(
    "question",
    [
        "takings % by yard",
        "takings per fitter",
        "starts per person",
        "how much did we owe",
        "how much do we owe",
        "how much do suppliers owe us",
        "how many hires did Oslo lose in June",
        "how many hires did people start in June",
    ],
)
def test_a_form_that_the_catalog_does_not_confirm_is_asked_about(ask, question):
    assert ask(question).status == "clarify"


def test_a_percentage_is_a_share_once_that_is_said(ask):
    shares = [("Kiel", 600, 0.6), ("Oslo", 400, 0.4)]
    assert ask.rows("takings % by yard", "1") == shares
    assert ask.rows("takings % of total by yard") == shares


def test_a_part_of_a_name_is_not_dropped(ask):
    answer = ask("average fee, on loan Garden hires")
    assert answer.status == "clarify" or answer.evidence[0].rows[0][0] == 100
