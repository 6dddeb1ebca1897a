"""Later replies change what a draft saved, on a boatyard. Figures are worked out here."""

import json

import duckdb
import pytest
import yaml
from typer.testing import CliRunner

from steward.agent.tasks.answer import Question
from steward.bot.cli.main import app
from steward.bot.service.drafting.replies import Change, read_reply
from steward.bot.service.drafting.steps import Item, Step
from steward.bot.service.project import Project
from steward.bot.service.setup import init_project

SETUP = """
CREATE TABLE harbours AS SELECT i AS harbour_id, 'Harbour ' || i AS harbour_name
    FROM range(1, 4) t(i);
CREATE TABLE customers AS SELECT i AS customer_id, 'Sailor ' || i AS customer_name,
    i = 10 AS is_test FROM range(1, 11) t(i);
CREATE TABLE customer_grade_history AS SELECT i AS customer_id, grade, valid_from, valid_to
    FROM range(1, 11) t(i), (VALUES ('bronze', DATE '2023-01-01', DATE '2024-03-01'),
    ('gold', DATE '2024-03-01', NULL)) v(grade, valid_from, valid_to);
CREATE TABLE voyages AS SELECT i AS voyage_id, 1 + i % 10 AS customer_id, 10 - i % 4 AS x7,
    1 + i % 3 AS origin_harbour_id, 1 + i % 2 AS destination_harbour_id,
    DATE '2024-01-01' + i::INT AS voyage_date, 1000 * i AS amount_cents,
    CASE WHEN i % 4 = 0 THEN DATE '2024-02-01' + i::INT ELSE DATE '9999-12-31' END AS paid_on,
    i % 11 = 0 AS is_deleted FROM range(1, 121) t(i);
CREATE TABLE berths AS SELECT 10 - i % 3 AS z3, i AS metres FROM range(30) t(i);
CREATE TABLE extras AS SELECT 1 + i // 2 AS voyage_id, 1 + i % 2 AS seq, 5 + i % 7 AS amount,
    i % 9 = 0 AS is_deleted FROM range(240) t(i);
"""
VOYAGES = [i for i in range(1, 121) if i % 11 and 1 + i % 10 != 10]
EXTRAS = [i for i in range(240) if i % 9 and 1 + i // 2 in VOYAGES]


def draft(root, *replies, status=0):
    options = [part for reply in replies for part in ("--reply", reply)]
    command = ["catalog", "draft", "--json", "--project", str(root), *options]
    ran = CliRunner().invoke(app, command, input="")
    assert getattr(ran.exception, "exit_status", ran.exit_code) == status, ran.exception
    return str(ran.exception) if status else list(map(json.loads, ran.stdout.splitlines()))


@pytest.fixture(scope="module")
def yard(tmp_path_factory):
    """The project, and all that its draft showed."""
    folder = tmp_path_factory.mktemp("yard")
    with duckdb.connect(folder / "yard.duckdb") as database:
        database.execute(SETUP)
    root = folder / "project"
    init_project(root, folder / "yard.duckdb")
    shown = draft(root)
    while shown[-1]["kind"] == "findings":
        step = shown[-1]
        versions = [item["number"] for item in step["items"] if "own date" in item["title"]]
        reply = f"all but {versions[0]}" if versions else "all"
        shown += draft(root, "none" if "belong to" in step["title"] else reply)[1:]
    shown += draft(
        root,
        "all; add takings, income: sum(amount_cents) from voyages as money; "
        "add mean fare: avg(amount_cents) from voyages as money; "
        "add upsell: sum(amount) from extras where not is_deleted dated by voyages.voyage_date; "
        "add trips: count(*) from voyages; add yield: income / trips; "
        "add quay: sum(metres) from berths; 1 is not called quay; "
        "add scrap, junk: count(*) from extras; fiscal year starts in April",
        "1; takings also where amount_cents > 50000; takings is called turnover; drop junk; "
        "add trips: count(*) from voyages where voyage_id > 100; upsell is also called income; "
        "voyages.x7 joins to customers as guarantor; voyages.x7 is also called backer, surety; "
        "berths.z3 joins to customers; "
        "harbour means origin harbour",
        "all",
    )[1:]
    with Project(root) as project:
        project.refresh()
        yield project, shown


def rows_of(project, question):
    answer = project.analyst.answer(Question(question, "admin"))
    assert answer.status == "answered", answer.text
    return answer.evidence[0].rows


LARGE = [10 * i for i in VOYAGES if i > 50]
LATE = [i for i in VOYAGES if i > 100]


@pytest.mark.parametrize(
    ("question", "figure"),
    [
        ("upsell", sum(5 + i % 7 for i in EXTRAS)),  # the parent's column has the same name
        ("number of extras", len(EXTRAS)),
        ("turnover", sum(LARGE)),
        ("takings", sum(LARGE)),
        ("mean fare", sum(LARGE) / len(LARGE)),
        ("income", sum(5 + i % 7 for i in EXTRAS)),
        ("quay", sum(i for i in range(30) if i % 3)),  # a later join leads to a test customer
        ("trips", len(LATE)),
        ("yield", sum(LARGE) / len(LATE)),
        ("paid voyages", sum(i % 4 == 0 for i in VOYAGES)),
    ],
)
def test_a_later_reply_changes_what_was_saved(yard, question, figure):
    assert rows_of(yard[0], question)[0][-1] == pytest.approx(figure)


@pytest.mark.parametrize(
    ("word", "group"),
    [
        ("harbour", lambda i: f"Harbour {1 + i % 3}"),
        ("destination", lambda i: f"Harbour {1 + i % 2}"),
        ("customer", lambda i: f"Sailor {1 + i % 10}"),
        ("guarantor", lambda i: f"Sailor {10 - i % 4}"),
        ("surety", lambda i: f"Sailor {10 - i % 4}"),
        ("grade", lambda i: "gold"),  # the current one, though some sailed as bronze
    ],
)
def test_a_word_takes_the_way_that_was_said(yard, word, group):
    groups = list(map(group, VOYAGES))
    rows = rows_of(yard[0], f"number of voyages by {word}")
    assert {row[-2]: row[-1] for row in rows} == {name: groups.count(name) for name in groups}


def test_what_was_saved_is_shown_back_and_written_briefly(yard):
    project, shown = yard
    told = json.dumps([step for step in shown if step["kind"] == "saved"])
    assert "amount_cents is converted from cents" in told and "runs from 1 April" in told
    assert f"amount {10 * sum(range(1, 121)):,.2f}" in json.dumps(shown)
    text = (project.root / "catalog/drafted.yaml").read_text()
    written = yaml.safe_load(text)
    assert {"scrap", "takings"}.isdisjoint(written["metrics"])
    entries = sum(len(written[key]) for key in ("metrics", "dimensions", "joins", "tables"))
    assert len(text.splitlines()) <= 2 * entries + 15


def test_a_confirmed_deletion_is_asked_about_for_the_rows_that_belong_to_it(yard):
    titles = [item["title"] for step in yard[1] for item in step["items"]]
    assert "Does a row of extras count though its row of voyages is deleted?" in titles


def test_every_mistake_is_told_at_once(yard):
    reply = (
        "add a: sum(first_lack) from voyages; add b: sum(second_lack) from voyages; "
        "add c: count(*) from nowhere; hum; voyages.x9 joins to customers"
    )
    told = draft(yard[0].root, reply, status=2)
    assert all(word in told for word in ("first_lack", "second_lack", "nowhere", "hum", "x9"))


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("rename net sales to turnover", [("net sales", "called", "turnover")]),
        ("1 and 2 dated by paid_on", [(1, "time", "paid_on"), (2, "time", "paid_on")]),
        (
            "x where a = ' dated by ' dated by b",
            [("x", "where", "a = ' dated by '"), ("x", "time", "b")],
        ),
        ("t.c 'means well' is also called kind", [("t.c 'means well'", "also_called", "kind")]),
    ],
)
def test_a_plain_meaning_is_understood(text, changes):
    step = Step("proposals", "", (Item("", "", ""),) * 2)
    assert read_reply(text, step).changes == [Change(*each) for each in changes]
