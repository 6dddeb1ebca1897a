"""Ways and dates that a question names, over files that no one has described."""

import pytest

from steward.bot.service.setup import init_project
from tests.support.metrics import Business, business

FILES = {
    "countries": ["country_id,country_name", "1,France", "2,Spain", "3,Italy"],
    "employees": [
        "employee_id,full_name,manager_id,city,salary",
        *("1,Ann Lee,,Oslo,900", "2,Bob Ray,1,Rome,500", "3,Cat Poe,2,Rome,300"),
        "4,Dan Fox,2,Oslo,100",
    ],
    "accounts": [
        "account_id,account_name,owner_id,billing_country_id,shipping_country_id",
        *("1,Acme,2,1,2", "2,Bolt,3,2,2", "3,Core,4,1,3"),
    ],
    "tickets": [
        "ticket_id,account_id,assignee_id,status,opened_at,closed_at,hours",
        *("1,1,4,resolved,2025-04-01,2025-05-02,1", "2,2,4,open,2025-05-01,,2"),
        *("3,3,2,resolved,2025-05-03,2025-06-01,4", "4,3,2,escalated,2025-05-04,,8"),
    ],
}
ROWS = {
    "total hours by billing country": [("France", 13), ("Spain", 2)],
    "total hours where shipping country is not Spain": [(12,)],
    "total hours by assignee": [("Bob Ray", 12), ("Dan Fox", 3)],
    "total hours by owner": [("Dan Fox", 12), ("Cat Poe", 2), ("Bob Ray", 1)],
    "total hours by owner city": [("Oslo", 12), ("Rome", 3)],
    "total hours for owners in Rome": [(3,)],
    "total hours for owners not in Rome": [(12,)],
    "total hours for accounts in Rome": [(3,)],
    "total salary by manager name": [(None, 900), ("Ann Lee", 500), ("Bob Ray", 400)],
    "how many employees report to Bob Ray": [(2,)],
    "number of accounts for owner Cat Poe": [(1,)],
    "which assignee accounts for the most hours": [("Bob Ray", 12)],
    "total hours of tickets resolved in May": [(1,)],
}


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("desk")
    (folder / "data").mkdir()
    for name, lines in FILES.items():
        (folder / "data" / f"{name}.csv").write_text("\n".join(lines))
    init_project(folder / "project", folder / "data")
    with Business(folder / "project", "2025-06-15") as chat:
        yield chat


@pytest.mark.parametrize("question", ROWS)
def test_the_words_choose_the_way_or_the_date(desk, question):
    assert desk.rows(question) == ROWS[question]


def test_a_status_before_its_noun_leaves_the_date_open(desk):
    question = "total hours of resolved tickets in May"
    assert desk(question).options == ("closed at", "opened at")
    assert desk.rows(question, "opened at") == [(4,)]


def test_a_status_without_a_date_of_its_own_says_which_is_used(desk):
    notices = desk("how many tickets were escalated in May").notices
    assert "The period goes by opened at, and not by when they were “escalated”." in notices


def test_a_dimension_with_a_role_does_not_take_the_value_of_another_way(tmp_path):
    setup = """
    CREATE TABLE staff AS FROM (VALUES (1, 'Ann', NULL), (2, 'Bob', 1), (3, 'Cy', 1))
        t(id, name, boss_id);
    CREATE TABLE clients AS SELECT 1 AS id, 1 AS rep_id
    """
    catalog = """
    tables: {staff: {key: id, label: name}}
    joins:
      - {many: staff.boss_id, one: staff.id, as: manager}
      - {many: clients.rep_id, one: staff.id, as: owner}
    dimensions: {seller: {sql: owner.name}}
    """
    with business(tmp_path, setup, catalog, "2025-06-15") as firm:
        assert firm.rows("how many staff report to Ann") == [(2,)]
        assert firm.rows("how many clients for owner Ann") == [(1,)]
