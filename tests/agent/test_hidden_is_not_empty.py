"""Rows and cells that are hidden from the asker never count as none, zero or empty."""

import pytest

from tests.support.hotels import Chat, plain
from tests.support.projects import make_project

# Red has staff 0 to 39, and blue the other 80. Staff 0 was never paid, and only 2 has no rating.
DATA = """
CREATE TABLE desks AS FROM (VALUES (1, 'East'), (2, 'West'), (3, 'Attic')) t(id, name);
CREATE TABLE staff AS
SELECT n AS id, CASE WHEN n < 40 THEN 'red' ELSE 'blue' END AS team,
    CASE WHEN n = 2 THEN NULL WHEN n % 4 = 0 THEN 'stellar' ELSE 'fair' END AS rating,
    100 + n AS bonus, CASE WHEN n % 2 = 0 THEN 'old' ELSE 'new' END AS arm,
    CASE WHEN n < 40 THEN 1 ELSE 2 END AS desk_id, DATE '2024-01-01' AS hired_on,
    DATE '2024-02-01' AS confirmed_on
FROM range(120) t(n);
CREATE TABLE funds AS FROM (VALUES (1, 'main'), (2, 'spare')) t(id, name);
CREATE TABLE payroll AS
SELECT id * 3 + m AS id, id AS staff_id, 1 AS fund_id, team AS unit, 1000 + id AS net_pay,
    (DATE '2024-01-28' + INTERVAL (m) MONTH)::DATE AS paid_on
FROM staff, range(3) t(m) WHERE id > 0;
CREATE TABLE shifts AS
SELECT id * 2 + d AS id, id AS staff_id, 8 AS hours, DATE '2024-01-10' + d::INT AS worked_on,
    CASE WHEN d = 0 THEN 'trial' ELSE 'full' END AS kind
FROM staff, range(2) t(d)
"""
CATALOG = """
tables:
  staff: {key: [id]}
  funds: {key: [id], label: name}
  desks: {key: [id], label: name}
joins:
  - {many: payroll.staff_id, one: staff.id}
  - {many: payroll.fund_id, one: funds.id}
  - {many: shifts.staff_id, one: staff.id}
  - {many: staff.desk_id, one: desks.id}
metrics:
  wages: {table: payroll, sql: sum(net_pay), time: paid_on}
  payslips: {table: payroll, sql: count(*), time: paid_on}
  effort: {table: shifts, sql: sum(hours), time: worked_on}
  headcount: {table: staff, sql: count(*)}
  bonuses: {table: staff, sql: sum(bonus)}
  hourly: {formula: wages / effort}
  unpaid: {table: staff, sql: count(*), filter: id NOT IN (SELECT staff_id FROM payroll)}
  unrated: {table: staff, sql: count(*), filter: rating IS NULL}
  excellence: {table: staff, sql: "avg(CASE WHEN rating = 'stellar' THEN 1 ELSE 0 END)"}
dimensions:
  team: {sql: staff.team}
  rating: {sql: staff.rating}
  bracket: {sql: "CASE WHEN staff.bonus >= 130 THEN 'high' ELSE 'low' END"}
entities:
  worker: {key: [shifts.staff_id, payroll.staff_id, staff.id], metric: effort}
events:
  hire: {time: staff.hired_on}
  confirm: {time: staff.confirmed_on}
  audition: {time: shifts.worked_on, filter: kind = 'trial'}
  work: {time: shifts.worked_on, filter: kind = 'full'}
  payday: {time: payroll.paid_on}
experiments:
  onboarding: {variant: staff.arm, unit: staff.id, control: old, metrics: [wages]}
"""
POLICY = """
roles:
  colleague:
    grants:
      - {tables: [staff], columns: {rating: hidden, bonus: hidden, confirmed_on: hidden}}
      - {tables: [shifts, desks, funds]}
  manager:
    grants:
      - {tables: [staff], rows: team = :team}
      - {tables: [payroll, shifts], follows: staff}
      - {tables: [funds]}
  repeater:
    grants:
      - {tables: [staff], rows: team = :team}
      - tables: [payroll, shifts]
        rows: EXISTS (SELECT 1 FROM staff s WHERE s.id = staff_id AND s.team = :team)
  both_teams: {grants: [{tables: [staff], rows: "team IN ('red', 'blue')"}]}
  by_unit: {grants: [{tables: [staff, shifts]}, {tables: [payroll], rows: unit = :team}]}
  recent:
    grants:
      - {tables: [staff], columns: {rating: nullify}}
      - {tables: [payroll], rows: paid_on >= '2024-02-01'}
      - {tables: [shifts], rows: kind = 'trial'}
users:
  max: {roles: [colleague, manager], attributes: &red {team: red}}
  follower: {roles: [manager], attributes: *red}
  repeater: {roles: [repeater], attributes: *red}
  wider: {roles: [both_teams, manager], attributes: *red}
  by_unit: {roles: [by_unit], attributes: *red}
  recent: {roles: [recent]}
"""
WITH_ROWS = "counting only staff for which you can see payroll"


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hidden")
    with make_project(folder, DATA, CATALOG, POLICY), Chat(folder) as chat:
        yield chat


def rows(answer):
    assert answer.status == "answered", answer.text
    return plain(answer.evidence[0].rows, ordered=True)


@pytest.mark.parametrize("asker", ["max", "wider", "by_unit"])
def test_a_ranking_from_the_bottom_leaves_out_those_whose_rows_may_be_hidden(ask, asker):
    answer = ask("bottom 3 staff by wages", asker=asker)

    assert rows(answer) == [(1, 3003), (2, 3006), (3, 3009)]
    assert WITH_ROWS in answer.text


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("how many staff have fewer than 3 payslips", []),
        ("how many staff have wages under 3010", [(3,)]),
    ],
)
def test_a_threshold_counts_only_those_with_visible_rows(ask, question, expected):
    answer = ask(question, asker="max")

    assert rows(answer) == expected
    assert WITH_ROWS in answer.text


@pytest.mark.parametrize(
    ("asker", "question"),
    [
        ("follower", "bottom 2 staff by wages"),
        ("repeater", "bottom 2 staff by wages"),
        ("max", "bottom 2 staff by wages for team red"),
    ],
)
def test_a_true_zero_is_kept(ask, asker, question):
    answer = ask(question, asker=asker)

    assert rows(answer) == [(0, 0), (1, 3003)]
    assert "counting only" not in answer.text


def test_a_limit_that_cuts_across_the_groups_keeps_their_zeros(ask):
    assert rows(ask("bottom 1 funds by wages", asker="follower")) == [("spare", 0)]


NEED_EVERY_ROW = [
    "how many staff have fewer than 1 payslips",
    "unpaid",
    "teams with headcount over 3 and wages under 1000",
    "hourly",
    "what drives hourly",
    "funnel from work to payday",
    "retention from hire to payday",
    "wages by worker tier",
    "hourly by worker tier",
    "results of the onboarding experiment",
]


@pytest.mark.parametrize("question", NEED_EVERY_ROW)
def test_a_figure_that_needs_the_hidden_rows_is_declined(ask, question):
    answer = ask(question, asker="max")

    assert answer.status == "refused", answer.text
    assert "payroll" in answer.text and "be wrong" in answer.text


@pytest.mark.parametrize("asker", ["follower", "repeater"])
@pytest.mark.parametrize("question", [q for q in NEED_EVERY_ROW if "drives" not in q])
def test_children_that_follow_or_repeat_the_rule_are_answered(ask, asker, question):
    answer = ask(question, asker=asker)

    assert answer.status == "answered", answer.text


def test_the_figures_of_someone_who_sees_all_of_their_team(ask):
    assert rows(ask("unpaid", asker="follower")) == [(1,)]
    assert [row[1] for row in rows(ask("funnel from work to payday", asker="follower"))] == [40, 39]
    assert rows(ask("hourly for team red", asker="max")) == [(round(3 * 39 * 1020 / 640, 5),)]


@pytest.mark.parametrize(
    ("asker", "question"),
    [
        ("wider", "unpaid"),
        ("recent", "funnel from audition to work"),
        ("recent", "staff with wages in March 2024 but not in January 2024"),
        ("recent", "hourly"),
        ("recent", "retention from payday to payday"),
        ("recent", "headcount by rating"),
        ("max", "unrated"),
        ("max", "funnel from hire to confirm"),
    ],
)
def test_other_ways_to_take_hidden_for_none_are_declined(ask, asker, question):
    answer = ask(question, asker=asker)

    assert answer.status == "refused" and "be wrong" in answer.text, answer.text


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("number of staff by rating", [("fair", 29), ("stellar", 10)]),
        ("headcount by bracket", [("low", 30), ("high", 10)]),
        ("share of headcount where bonus is over 129", [(10, 0.25)]),
        ("excellence", [(round(10 / 39, 5),)]),
        ("bottom 1 desks by bonuses", [("East", 4780)]),
    ],
)
def test_hidden_cells_are_left_out_and_the_sentence_says_so(ask, question, expected):
    answer = ask(question, asker="max")

    assert rows(answer) == expected
    assert "visible to you in only some rows (team: red)" in answer.text
    assert "is not empty" in answer.text or "counting only" in answer.text


def test_a_cell_that_is_really_empty_still_counts(ask):
    assert (None, 1) in rows(ask("headcount by rating", asker="follower"))
    assert rows(ask("unrated for team red", asker="max")) == [(1,)]


def test_a_follow_up_does_not_inherit_the_added_filter(ask):
    answer = ask("headcount by rating", "by team instead", asker="max")

    assert rows(answer) == [("blue", 80), ("red", 40)]
