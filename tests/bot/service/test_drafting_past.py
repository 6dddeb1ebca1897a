"""A draft of a marina, by someone who says yes to all. Figures are worked out here."""

from datetime import date, timedelta

import duckdb
import pytest

from steward.agent.tasks.answer import Question
from steward.bot.cli.common import by_person
from steward.bot.service.curation import Curator
from steward.bot.service.drafting.interview import Interview
from steward.bot.service.drafting.keeping import InFiles
from steward.bot.service.drafting.replies import understood
from steward.bot.service.project import Project
from steward.bot.service.setup import init_project

SETUP = """
CREATE TABLE sales_reps AS SELECT i AS sales_rep_id, 'Rep ' || i AS rep_name FROM range(1, 7) t(i);
CREATE TABLE leases AS SELECT i AS lease_id, DATE '2024-01-01' + i::INT AS start_date,
    CASE WHEN i % 5 < 2 THEN DATE '2024-04-01' + i::INT END AS end_date,
    CASE WHEN i % 5 < 2 THEN 'ended' WHEN i % 10 = 2 THEN 'cancelled' WHEN i % 10 = 7 THEN 'paused'
    ELSE 'active' END AS status FROM range(1, 61) t(i);
CREATE TABLE berth_terms AS SELECT 2 * i + v AS berth_term_id, i AS berth_id, 10 + v AS metres,
    DATE '2024-01-01' + 100 * v::INT AS valid_from,
    CASE WHEN v = 0 THEN DATE '2024-04-10' END AS valid_to FROM range(1, 31) t(i), range(2) u(v);
CREATE TABLE charges AS SELECT i AS charge_id, i AS amount, i % 7 = 0 AS is_waived,
    DATE '2024-02-01' + i::INT AS due_date,
    CASE WHEN i % 10 = 0 THEN TIMESTAMP '2024-06-05' END AS voided_at FROM range(1, 61) t(i);
CREATE TABLE quotes AS SELECT i AS quote_id, 1 + i % 6 AS sales_rep, i * 1.5 AS quote_amount,
    ['USD', 'EUR'][1 + i % 2] AS currency FROM range(1, 61) t(i);
CREATE TABLE repairs AS SELECT i AS repair_id, i AS cost,
    CASE WHEN i % 5 = 0 THEN DATE '2024-02-01' + i::INT END AS inspected_on FROM range(1, 61) t(i);
CREATE TABLE orders AS SELECT i AS order_id, DATE '2024-02-01' + i::INT AS order_date,
    DATE '2024-02-03' + i::INT AS shipped_on, DATE '2024-02-09' + i::INT AS promised_on
    FROM range(1, 61) t(i);
"""
ADDED = "; add let length: sum(metres) from berth_terms while active from valid_from until valid_to"


@pytest.fixture(scope="module")
def marina(tmp_path_factory):
    """The project, and the titles of all that its draft showed."""
    folder = tmp_path_factory.mktemp("marina")
    with duckdb.connect(folder / "marina.duckdb") as database:
        database.execute(SETUP)
    init_project(folder / "project", folder / "marina.duckdb")
    with Project(folder / "project") as project:
        project.refresh()
        who, shown, is_last = by_person("admin"), [], False
        curator = Curator(project, who, ("steward",))
        interview = Interview(project, who, curator, InFiles(project, curator, who), ())
        while not is_last:
            step = interview.step()
            assert step.kind != "done"
            shown += (item.title for item in step.items)
            is_last = step.title == "Counts"
            reply = "none" if step.kind == "choice" else "all" + ADDED * is_last
            interview.reply(step, understood(reply, step))
        yield project, shown


def leases_on(day):
    rows = (i for i in range(1, 61) if i % 5 != 2 and date(2024, 1, 1) + timedelta(i) <= day)
    return sum(i % 5 > 2 or date(2024, 4, 1) + timedelta(i) > day for i in rows)


@pytest.mark.parametrize(
    ("question", "figure"),
    [
        ("charge amount in February 2024", sum(i for i in range(1, 29) if i % 10 and i % 7)),
        ("voided charges in June 2024", 6),
        ("active leases on 2024-03-15", leases_on(date(2024, 3, 15))),
        ("active leases on 2024-05-01", leases_on(date(2024, 5, 1))),
        ("new leases in 2024", 54),
        ("let length on 2024-02-01", 300),
        ("let length on 2024-05-01", 330),
    ],
)
def test_a_past_figure_is_right(marina, question, figure):
    answer = marina[0].analyst.answer(Question(question, "admin"))
    assert answer.status == "answered", answer.text
    assert answer.evidence[0].rows[0][-1] == figure


def test_nothing_is_offered_without_rows_or_without_their_date(marina):
    assert {"shipped orders", "inspected repairs"} <= set(marina[1])
    assert not {"late orders", "repair cost", "repair count"} & set(marina[1])


def test_a_void_stamp_dates_no_table_and_a_key_is_no_amount(marina):
    catalog = marina[0].catalogs.current()
    assert catalog.table("charges").time != "voided_at"
    [currency] = (each for each in catalog.table("quotes").findings if each.kind == "currency")
    assert currency.columns == ("currency", "quote_amount")
