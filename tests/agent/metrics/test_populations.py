"""Metrics as sets of entities, against figures worked out from the rows below."""

import re

import pytest

from steward.bot.service.setup import init_project
from steward.core.errors import ConfigError
from tests.support.metrics import Business, business

SETUP = """
CREATE TABLE members (id INTEGER, name TEXT, town TEXT, joined_on DATE, credit INTEGER);
INSERT INTO members VALUES
  (1, 'Ann', 'Ely', '2024-01-05', 10), (2, 'Bob', 'Ely', '2024-02-06', 20),
  (3, 'Cat', 'Rye', '2026-05-07', 40), (4, 'Dan', 'Rye', '2026-04-02', 80),
  (5, 'Ann', 'Rye', '2025-03-03', 160);
CREATE TABLE passes (id INTEGER, member_id INTEGER, state TEXT, kind TEXT, ended_on DATE);
INSERT INTO passes VALUES
  (1, 1, 'ended', 'gym', '2026-05-10'), (2, 1, 'ended', 'pool', '2026-05-20'),
  (3, 2, 'ended', 'pool', '2026-04-11'), (4, 3, 'running', 'gym', NULL),
  (5, 4, 'ended', 'gym', '2026-05-30'), (6, NULL, 'ended', 'gym', '2026-05-30');
CREATE TABLE bills (id INTEGER, member_id INTEGER, billed_on DATE);
INSERT INTO bills VALUES
  (1, 1, '2026-04-01'), (2, 1, '2026-05-01'), (3, 1, '2026-05-15'), (4, 2, '2026-04-02'),
  (5, 2, '2026-05-02'), (6, 3, '2026-05-08'), (7, 4, '2026-04-09'), (8, NULL, '2026-05-09');
CREATE TABLE charges (id INTEGER, bill_id INTEGER, price INTEGER);
INSERT INTO charges VALUES
  (1, 1, 1), (2, 2, 2), (3, 3, 4), (4, 4, 8), (5, 5, 16), (6, 6, 32), (7, 6, 64), (8, 7, 128),
  (9, 8, 256);
CREATE TABLE dues (member_id INTEGER, month DATE, fee INTEGER);
INSERT INTO dues VALUES
  (1, '2025-04-01', 10), (2, '2025-04-01', 30), (1, '2025-05-01', 10), (2, '2025-05-01', 30),
  (5, '2025-05-01', 60), (1, '2026-04-01', 15), (2, '2026-04-01', 35), (4, '2026-04-01', 100),
  (5, '2026-04-01', 70), (1, '2026-05-01', 20), (3, '2026-05-01', 200), (5, '2026-05-01', 70);
CREATE TABLE swipes (door TEXT, worked BOOLEAN);
INSERT INTO swipes VALUES ('front', true), ('back', false);
"""
CATALOG = """
currency: USD
tables:
  members: {key: id, label: name, time: joined_on, synonyms: [会员]}
  passes: {key: id}
  bills: {key: id, time: billed_on}
  charges: {key: id}
joins:
  - {many: passes.member_id, one: members.id}
  - {many: bills.member_id, one: members.id}
  - {many: charges.bill_id, one: bills.id}
  - {many: dues.member_id, one: members.id}
dimensions:
  town: {sql: members.town}
metrics:
  takings:
    {table: charges, sql: sum(price), time: bills.billed_on, format: currency, synonyms: [收入]}
  bill_count: {table: bills, sql: count(*), time: billed_on}
  bill_size: {formula: takings / bill_count}
  lapsed_members:
    table: passes
    sql: count(distinct member_id)
    filter: state = 'ended'
    time: ended_on
    synonyms: [流失会员]
  new_members: {table: members, sql: count(*), time: joined_on}
  failed_swipes: {table: swipes, sql: count(*), filter: not worked}
  big_spenders: {table: members, sql: count(*), filter: "metric('takings', id) > 20"}
  small_spenders: {table: members, sql: count(*), filter: "metric('takings', id) < 20"}
  large_billers: {of: bill_count, filter: "metric('bill_size', member_id) >= 12"}
  lapsing_takings: {of: takings, among: lapsed_members}
  earlier_lapsing_takings: {of: lapsing_takings, offset: 1 month}
  mrr: {table: dues, sql: sum(fee), time: month, grain: month, over_time: last, synonyms: [fee]}
  paying_members:
    {table: dues, sql: count(distinct member_id), time: month, grain: month, over_time: last}
  members_a_year_ago: {of: paying_members, offset: 1 year}
  retained_mrr: {of: mrr, among: members_a_year_ago}
  mrr_a_year_ago: {of: mrr, offset: 1 year}
  nrr: {formula: retained_mrr / mrr_a_year_ago}
  recent_takings: {of: takings, window: 2 months}
"""
POLICY = """
roles:
  admin: {grants: [{tables: ["*"]}]}
  ely:
    grants:
      - {tables: [members], rows: town = 'Ely'}
      - {tables: [passes, bills, charges, dues], follows: members}
  clerk:
    grants:
      - {tables: [members], rows: town = 'Ely'}
      - {tables: [passes], follows: members}
      - {tables: [bills, charges]}
  gym: {grants: [{tables: [members, bills, charges]}, {tables: [passes], rows: kind = 'gym'}]}
  recent: {grants: [{tables: [members, charges]}, {tables: [bills], rows: id > 2}]}
  hashed:
    grants:
      - {tables: [members], columns: {id: hash}}
      - {tables: [passes, bills], columns: {member_id: hash}}
      - {tables: [charges]}
  half_hashed:
    grants: [{tables: [members, bills, charges]}, {tables: [passes], columns: {member_id: hash}}]
  blank:
    grants: [{tables: [members, bills, charges]}, {tables: [passes], columns: {state: nullify}}]
  open: {grants: [{tables: [members, bills, charges]}]}
  board: {grants: [{tables: [passes]}], metrics_only: true, min_group_size: 2}
users:
  admin: {roles: [admin]}
  ely: {roles: [ely]}
  clerk: {roles: [clerk]}
  gym: {roles: [gym]}
  recent: {roles: [recent]}
  hashed: {roles: [hashed]}
  half_hashed: {roles: [half_hashed]}
  blank: {roles: [blank]}
  board: {roles: [open, board]}
"""
TAKINGS = [{"metric": "takings"}]
MAY = {"start": "2026-05-01", "end": "2026-05-31"}
SPRING = {"start": "2026-04-01", "end": "2026-05-31"}


def among(metric, negated=False, **parts):
    chosen = {"measure": {"metric": metric}, **parts}
    return {"field": {"table": "members", "name": "id"}, "among": chosen, "negated": negated}


def figures(rows):
    return [row[-1] for row in rows]


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    return business(tmp_path_factory.mktemp("club"), SETUP, CATALOG, "2026-06-17", POLICY)


@pytest.mark.parametrize(
    ("metric", "parts", "expected"),
    [
        ("big_spenders", {}, [3]),
        ("small_spenders", {}, [1]),  # the member with no bills has no figure to test
        ("large_billers", {}, [4]),
        ("large_billers", {"period": MAY}, [2]),  # the test is still over all time
        ("lapsing_takings", {"period": MAY}, [6]),
        ("lapsing_takings", {"period": SPRING}, [159]),
        ("lapsing_takings", {"period": SPRING, "grain": "month"}, [8, 6]),
        ("earlier_lapsing_takings", {"period": MAY}, [8]),
        ("retained_mrr", {"period": MAY}, [90]),
        ("nrr", {"period": MAY}, [0.9]),
        ("nrr", {}, [0.9]),
        ("nrr", {"period": SPRING, "grain": "month"}, [1.25, 0.9]),
        ("nrr", {"period": MAY, "groups": [{"name": "town"}]}, [pytest.approx(7 / 6, 1e-3), 0.5]),
    ],
)
def test_a_metric_rests_on_other_metrics(club, metric, parts, expected):
    assert figures(club.rows({"measures": [{"metric": metric}], **parts})) == expected


@pytest.mark.parametrize(
    ("condition", "parts", "expected"),
    [
        (among("lapsed_members"), {}, [159]),
        (among("lapsed_members", negated=True), {"period": MAY}, [368]),
        (among("lapsed_members", period={"month": 4}), {"period": MAY}, [16]),
        (among("lapsed_members", period={}), {"period": SPRING, "grain": "month"}, [137, 22]),
        (among("new_members", negated=True), {"period": SPRING, "grain": "month"}, [9, 278]),
        (among("paying_members"), {"period": SPRING, "grain": "month"}, [137, 102]),
        (among("big_spenders"), {"period": MAY}, [112]),
        (among("bill_count", test="gt", values=[1]), {}, [31]),
        (among("bill_count", test="lt", values=[1], period=MAY), {}, [128]),
        (among("bill_count", True, test="lt", values=[1], period=MAY), {}, [383]),
        (among("bill_size", test="between", values=[10, 100]), {}, [120]),
    ],
)
def test_a_task_filters_by_a_set(club, condition, parts, expected):
    assert figures(club.rows({"measures": TAKINGS, "filters": [condition], **parts})) == expected


def test_a_window_takes_the_set_of_the_period_that_it_ends_in(club):
    task = {"measures": [{"metric": "recent_takings"}], "filters": [among("lapsed_members")]}
    assert figures(club.rows({**task, "period": SPRING, "grain": "month"})) == [8, 135]
    assert figures(club.rows({**task, "period": MAY})) == [135]


def test_a_compared_period_has_its_own_set(club):
    task = {"measures": TAKINGS, "filters": [among("lapsed_members")], "period": MAY}
    assert club.rows({**task, "compare": {"unit": "month"}})[0][:2] == (6, 8)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("takings from lapsed members in May", [6]),
        ("lapsed member takings in May", [6]),
        ("how much takings did lapsed members generate in May", [6]),
        ("takings from members who lapsed in April", [24]),
        ("takings in May from members who lapsed in April", [16]),
        ("takings excluding new members by month", [9, 278]),
        ("takings excluding lapsed members and new members in May", [272]),
        ("takings from members who have not lapsed", [96]),
        ("takings excluding paying members in May", [272]),
        ("takings by town > only bills over 20", [256, 224]),
        ("takings from big spenders in May", [112]),
        ("5月不含流失会员的收入", [368]),
        ("how many members lapsed in May", [2]),
        ("how many bills from paying members in May", [3]),
        ("how many members excluding lapsed members", [2]),
        ("how many lapsed members have more than 1 bill", [2]),
        ("average takings per lapsed member", [53]),
        ("average credit of lapsed members in May", [45]),
        ("top 5 new members by takings in 2026", [128, 96]),
        ("takings by town > excluding lapsed members", [256, 96]),
        ("takings in May > only lapsed members > what about new members", [96]),
        ("how many members with fee over 25", [2]),  # now, and not in any month ever
        ("bills over 20", [256, 128, 96]),
        ("how many bills over 20 in May", [2]),
        ("how many bills over $20 by month", [1, 2]),
        ("how many charges over 50", [3]),
        ("takings excluding bills over 20", [31]),
        ("takings excluding charges over 50", [63]),
        ("members over 50 > each one's takings", [128, 96]),
        ("how many members over 50 > the credit of each", [2]),
        ("members who spent over 20 last month", [96]),
        ("how many members spent under 20", [2]),
        ("takings from members with more than 1 bill", [31]),
        ("takings from members with more than 1 bill in May", [7]),
        ("how many members with more than 1 bill by town", [2]),
        ("takings per member > the average per member", [63.75]),
        ("takings per member > each member", [256, 128, 96, 24, 7]),
        ("takings per town", [256, 224, 31]),
    ],
)
def test_words_name_a_set(club, question, expected):
    assert figures(club.rows(*question.split(" > "))) == expected


@pytest.mark.parametrize(
    ("question", "names"),
    [
        ("list lapsed members in May", "Ann Dan"),
        ("list lapsed members in May > what about April", "Bob"),
        ("which members lapsed", "Ann Bob Dan"),
        ("names of lapsed members in May", "Ann Dan"),
        ("list big spenders", "Bob Cat Dan"),
        ("which members are new in 2026", "Cat Dan"),
        ("list paying members", "Ann Cat Ann"),
    ],
)
def test_a_set_is_listed_with_its_labels(club, question, names):
    rows = club.rows(*question.split(" > "))
    assert [row[min(1, len(row) - 1)] for row in rows] == names.split()


@pytest.mark.parametrize(
    "question",
    [
        "takings from lapsed members and new members",
        "takings from lapsed members vs new members",
        "takings excluding lapsed members in Ely",
        "takings excluding Ely lapsed members",
        "takings from members with more than 1 bill in Ely",
        "average credit of lapsed members by month",
        "takings from failed swipes",
        "takings from paying members by day",
        "takings excluding paying members in March",
        "members over 50",
        "takings per member",
    ],
)
def test_what_could_be_read_two_ways_is_asked_back(club, question):
    assert club(question).status == "clarify"


def test_a_set_needs_no_label_and_keeps_to_the_counted_one_of_two_joins(tmp_path):
    setup = f"{SETUP}ALTER TABLE dues ADD COLUMN sponsor_id INTEGER DEFAULT 4;"
    catalog = CATALOG.replace("label: name, ", "").replace(
        "joins:\n", "joins:\n  - {many: dues.sponsor_id, one: members.id, as: sponsor}\n"
    )
    club = business(tmp_path, setup, catalog, "2026-06-17")
    assert figures(club.rows("nrr in May")) == [(20 + 70) / (10 + 30 + 60)]
    assert figures(club.rows("top 2 lapsed members by takings")) == [128, 24]


def test_the_answer_says_when_the_set_is_taken(club):
    for question, words in {
        "takings from lapsed members": "over all time",
        "takings from lapsed members in May": "for May 2026",
        "takings from lapsed members by month": "anew for each month",
        "takings from paying members": "as of today",
    }.items():
        assert f"members is taken {words}." in " ".join(club(question).notices)


def test_a_sets_own_period_stays_relative_in_the_task(club):
    [condition] = club("takings from members who lapsed last month").task["filters"]
    assert condition["among"]["period"] == {"unit": "month", "offset": -1}


@pytest.mark.parametrize(
    ("question", "asker", "expected"),
    [
        ("takings excluding lapsed members in May", "ely", [16]),
        ("takings from members with more than 1 bill", "ely", [31]),
        ("big spenders", "ely", [1]),
        ("nrr in May", "ely", [0.5]),
        # Of all the bills, those of members whose passes are hidden are left out, not kept.
        ("takings excluding lapsed members in May", "clerk", [16]),
        ("takings from lapsed members in May", "hashed", [6]),
    ],
)
def test_a_set_is_right_where_whole_entities_are_hidden(club, question, asker, expected):
    assert figures(club.rows(question, asker=asker)) == expected


@pytest.mark.parametrize(
    ("question", "asker"),
    [
        ("takings excluding lapsed members", "gym"),
        ("list lapsed members", "gym"),
        ("lapsing takings by month", "gym"),
        ("how many bills from members with fewer than 2 bills", "recent"),
        ("small spenders", "recent"),
        ("takings excluding lapsed members", "half_hashed"),
        ("takings excluding lapsed members", "blank"),
        ("list lapsed members", "board"),
        ("takings from lapsed members", "board"),
        ("takings excluding lapsed members by month", "board"),
    ],
)
def test_a_set_is_declined_where_access_would_make_it_wrong(club, question, asker):
    answer = club(question, asker=asker)
    assert (answer.status, answer.evidence) == ("refused", ()), answer.text


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("filter: \"metric('takngs', id) > 1\"", "unknown metric 'takngs'"),
        ("filter: \"metric('takings') > 1\"", "write metric('name', column)"),
        ('filter: "metric(credit, id) > 1"', "write metric('name', column)"),
        ("filter: \"metric('failed_swipes', id) > 1\"", "no many-to-one join leads from swipes"),
        ("filter: \"metric('wrong', id) > 1\"", "needs itself"),
        ("among: takings", "names no set"),
        ("among: failed_swipes", "names no set"),
        ("among: bill_count", "no many-to-one join leads from members"),
    ],
)
def test_a_miswritten_set_is_refused_with_its_cause(tmp_path, entry, cause):
    catalog = f"{CATALOG}  wrong: {{table: members, sql: count(*), {entry}}}\n"
    with pytest.raises(ConfigError, match=re.escape(cause)):
        business(tmp_path, SETUP, catalog, "2026-06-17")


ORDERS = """
tables:
  customers: {key: id}
joins:
  - {many: orders.customer_id, one: customers.id}
metrics:
  spend: {table: orders, sql: sum(amount), time: placed_at}
  buyers: {table: orders, sql: count(distinct customer_id), time: placed_at}
  earlier_buyers: {of: buyers, offset: 1 month}
  repeat_spend: {of: spend, among: earlier_buyers}
  recent_spend: {of: spend, window: 2 months}
  large_buyers: {table: customers, sql: count(*), filter: "metric('spend', id) > 30"}
"""


def test_every_engine_gives_the_same_figures(engine, tmp_path):
    init_project(tmp_path / "project", engine.url)
    (tmp_path / "project" / "catalog" / "orders.yaml").write_text(ORDERS)
    expected = {
        "large buyers": 2,
        "repeat spend by month": 20.2,
        "spend excluding earlier buyers in February": 905,
        "recent spend from earlier buyers by month in February": 30.3,
        "spend from customers with fewer than 2 orders": 905,
    }
    with Business(tmp_path / "project", "2024-03-10") as ask:
        for question, figure in expected.items():
            assert list(filter(None, figures(ask.rows(question)))) == [figure], question


def test_sets_nested_past_the_limit_are_refused(club):
    condition = among("new_members")
    for _ in range(8):
        condition = among("", measure={"metric": "new_members", "filters": [condition]})
    answer = club({"measures": [{"metric": "takings"}], "filters": [condition]})
    assert answer.status != "answered" and "at most 8 sets" in answer.text
