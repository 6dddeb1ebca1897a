"""Input just past each limit is refused, and docs/limits.md states the limits that the code has."""

import re
from importlib import import_module
from operator import attrgetter
from pathlib import Path

import pytest

from steward.core.settings import Settings
from tests.support.limits import LIMITS, USUAL, open_office, said

PAGE = Path(__file__).parents[1] / "docs" / "limits.md"


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    with open_office(tmp_path_factory.mktemp("limits") / "shop") as opened:
        yield opened


@pytest.mark.parametrize("name", LIMITS)
def test_input_past_a_limit_is_refused(office, name):
    case = LIMITS[name]
    assert case.says in said(case.prepare(office, case.size + 1))


@pytest.mark.parametrize("name", ["question", "chat message", "SQL nesting", "request body"])
def test_input_at_a_limit_is_not(office, name):
    case = LIMITS[name]
    assert case.says not in said(case.prepare(office, case.size))


def test_a_statement_is_never_cut_to_fit(office):
    sql = f"SELECT count(*) FROM orders{' ' * 100_000}WHERE region = 'South'"
    answer = office.service.conversations.ask(sql, "analyst@example.com")
    assert (answer.status, answer.evidence) == ("refused", ())


def test_none_of_many_addresses_reaches_the_audit_log(office):
    assert said(USUAL["SQL with addresses"].prepare(office, 600)) == "The result is 0."
    query = office.audited("query")[-1]
    assert "'<EMAIL_600>')" in query.proposed_sql
    assert "@" not in query.question + query.proposed_sql + query.executed_sql


def stated():
    return re.findall(r"^\|[^|]+\| ([\d,.]+)( [MG]B)?[^|]*\| `([\w.]+)` \|", PAGE.read_text(), re.M)


def test_the_page_states_what_the_code_has():
    assert len(stated()) == len(re.findall(r"^\|.*` \|", PAGE.read_text(), re.M)) > 30
    for number, unit, source in stated():
        module, _, name = source.rpartition(".")
        if name.isupper():
            actual = getattr(import_module(f"steward.{module}"), name)
        else:
            actual = attrgetter(source)(Settings())
        scale = {"": 1, " MB": 10**6, " GB": 10**9}[unit]
        assert float(number.replace(",", "")) * scale == actual, source
