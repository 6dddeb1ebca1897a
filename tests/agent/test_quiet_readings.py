"""Questions whose easiest reading gives a plausible wrong number."""

import duckdb
import pytest

from steward.bot.service.setup import init_project
from tests.support import hotels

PLANS = ["Basic", "Plus", "Plus", "Max", "Basic", "Plus"]
# Members 5 and 6 never paid, and 6 is a trial account.
PAYMENTS = [
    (1, 1, "check", "IN", "no_show", 1, "2025-01-05"),
    (2, 2, "card", "OR", "attended", 20, "2025-01-06"),
    (3, 2, "card", "IN", "attended", 300, "2025-02-07"),
    (4, 3, "check", "OR", "no_show", 4000, "2025-02-08"),
    (5, 4, "card", "IN", "attended", 50000, "2025-01-09"),
]
CATALOG = """
joins: [{many: payments.member_id, one: members.id}]
tables:
  members: {key: [id], label: handle}
  payments: {key: [id], settled: {"void_rows:outcome:taken_back": false}}
metrics:
  revenue: {table: payments, sql: sum(payments.amount), time: payments.paid_on}
  real_revenue:
    {table: payments, sql: sum(payments.amount), filter: members.id <> 6, synonyms: [income]}
dimensions:
  plan: {sql: members.plan}
  method: {sql: payments.method}
  state: {sql: payments.state}
  outcome: {sql: payments.outcome}
"""


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    root = tmp_path_factory.mktemp("club") / "project"
    source = root.with_suffix(".duckdb")
    with duckdb.connect(source) as database:
        database.execute(
            "CREATE TABLE members (id INT, handle TEXT, plan TEXT);"
            "CREATE TABLE payments (id INT, member_id INT, method TEXT, state TEXT, outcome TEXT,"
            " amount INT, paid_on DATE)"
        )
        members = [(n, f"m{n}", plan) for n, plan in enumerate(PLANS, 1)]
        database.executemany("INSERT INTO members VALUES (?, ?, ?)", members)
        database.executemany("INSERT INTO payments VALUES (?, ?, ?, ?, ?, ?, ?)", PAYMENTS)
    init_project(root, source)
    (root / "catalog" / "club.yaml").write_text(CATALOG)
    with hotels.Chat(root) as chat:
        yield chat


@pytest.mark.parametrize(
    ("messages", "rows"),
    [
        ("number of members on the Plus plan", [[3]]),
        ("how many Plus members", [[3]]),
        ("revenue > only Plus", [[4320]]),
        ("revenue > only plus", [[4320]]),
        ("Plus revenue last month > 1", [[4300]]),
        ("revenue of plus members > 1", [[4320]]),
        ("check revenue > 1", [[4001]]),
        ("check revenue > 2", [[54321]]),
        ("revenue plus number of payments", [[54321, 5]]),
        ("revenue for no_show", [[4001]]),
        ("revenue in IN", [[50301]]),
        ("members with revenue in January but not in February", [["m4", 50000], ["m1", 1]]),
    ],
)
def test_a_value_that_is_also_a_word(club, messages, rows):
    answer = club(*messages.split(" > "))
    assert answer.status == "answered", answer.text
    assert hotels.plain(answer.evidence[0].rows) == hotels.plain(rows)


def test_a_word_that_may_be_a_value_is_asked_about(club):
    answer = club("Plus revenue last month")
    assert answer.status == "clarify"
    assert list(answer.options) == ["plan is Plus", "Just an ordinary word"]


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("how many members have fewer than 2 payments", [[5]]),
        ("how many Plus members have fewer than 2 payments", [[2]]),
        ("how many members have fewer than 1 card payments", [[4]]),
        ("bottom 3 members by revenue", [["m5", 0], ["m6", 0], ["m1", 1]]),
        ("members with income under 5", [["m5", 0], ["m1", 1]]),
        ("members with revenue between 0 and 5", [["m5", 0], ["m6", 0], ["m1", 1]]),
    ],
)
def test_things_with_no_rows_count_as_zero(club, question, rows):
    answer = club(question)
    assert answer.status == "answered", answer.text
    assert hotels.plain(answer.evidence[0].rows) == hotels.plain(rows)
    assert any("as 0" in notice for notice in answer.notices)


def test_a_limit_that_zero_fails_reads_no_roster(club):
    answer = club("members with revenue between 1 and 5")
    assert hotels.plain(answer.evidence[0].rows) == hotels.plain([["m1", 1]])
    assert not any("as 0" in notice for notice in answer.notices)


def test_groups_that_no_table_lists_are_said_to_be_left_out(club):
    answer = club("bottom 2 outcomes by revenue in January")
    assert any("left out" in notice for notice in answer.notices)


def test_a_suppressed_group_is_never_shown_as_zero(ask):
    answer = ask("bottom 3 hotels by bookings this year", asker="counter")
    assert all(row[-1] >= 5 for row in answer.evidence[0].rows)
    assert any("left out" in notice for notice in answer.notices)


def test_a_roster_holds_only_the_askers_rows(ask):
    answer = ask("hotels with fewer than 1000 bookings", asker="north")
    assert {row[0] for row in answer.evidence[0].rows} == {"Douro Lodge", "Minho Inn"}


@pytest.mark.parametrize(
    "question",
    [
        "methods of members with more than 1 payments",
        "outcomes of plans with revenue over 4100",
        "methods of the plan with the most revenue",
    ],
)
def test_a_test_of_one_group_is_not_applied_to_pairs(club, question):
    answer = club(question)
    assert (answer.status, answer.evidence, answer.options) == ("clarify", (), ())


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("plans of members with revenue over 3000", {("Plus", "m3", 4000), ("Max", "m4", 50000)}),
        (
            "plans and methods with revenue over 3000",
            {("Plus", "check", 4000), ("Max", "card", 50000)},
        ),
    ],
)
def test_a_test_may_be_of_pairs(club, question, rows):
    assert set(map(tuple, club(question).evidence[0].rows)) == rows


def test_a_test_of_keys_may_show_their_other_columns(ask, matches):
    matches(
        ask("home towns of guests with more than 12 bookings"),
        "SELECT g.town, g.id, count(*) FROM stays s JOIN guests g ON g.id = s.guest_id "
        "WHERE status <> 'void' GROUP BY 1, 2 HAVING count(*) > 12 ORDER BY 3 DESC, 1, 2",
    )
