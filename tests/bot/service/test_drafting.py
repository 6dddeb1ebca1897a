"""A draft from `init` to answers, on a garden centre. Figures are worked out from the rows here."""

import html
import json
import re
import shutil
import subprocess

import duckdb
import pytest
from typer.testing import CliRunner

from steward.agent.tasks.answer import Question
from steward.bot.cli.main import app
from steward.bot.service.drafting.replies import NotAReply, read_reply
from steward.bot.service.drafting.steps import Item, Step
from steward.bot.service.project import Project
from steward.bot.service.setup import init_project
from tests.support.console import Console
from tests.support.model import scripted_model

SETUP = """
CREATE TABLE customers AS SELECT i AS customer_id, 'Garden ' || i AS customer_name,
    ['T', 'R'][1 + i % 2] AS kind, i = 20 AS is_test FROM range(1, 21) t(i);
COMMENT ON COLUMN customers.kind IS 'T = trade, R = retail';
CREATE TABLE orders AS SELECT i AS order_id, 1 + i % 20 AS customer_id,
    DATE '2025-01-01' + i::INT AS order_date,
    CASE WHEN i % 7 = 0 THEN DATE '2025-01-01' + i::INT + 20 END AS cancelled_on,
    CASE WHEN i % 7 = 0 THEN 'cancelled' ELSE 'complete' END AS status FROM range(1, 141) t(i);
CREATE TABLE order_lines AS SELECT i AS line_id, 1 + i % 140 AS order_id, 1 + i % 3 AS quantity,
    (10 + i % 4)::DECIMAL(8, 2) AS unit_price, 10 * (i % 3) AS discount_pct FROM range(280) t(i);
"""
POLICY = """
roles:
  owner: {grants: [{tables: ["*"], pii: clear}]}
  clerk: {grants: [{tables: [orders, order_lines]}]}
users:
  admin: {roles: [owner], duties: [admin, steward]}
  clerk: {roles: [clerk], duties: [steward]}
  reader: {roles: [owner]}
"""
OWN = "today: 2025-06-30\nmetrics:\n  units_sold: {table: order_lines, sql: sum(quantity * 2)}\n"
REAL = [order for order in range(1, 141) if 1 + order % 20 != 20]
KEPT = [order for order in REAL if order % 7]
REVENUE = sum(
    (1 + i % 3) * (10 + i % 4) * (1 - i % 3 / 10) for i in range(280) if 1 + i % 140 in KEPT
)


@pytest.fixture(scope="module")
def scouted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("garden")
    with duckdb.connect(folder / "garden.duckdb") as database:
        database.execute(SETUP)
    init_project(folder / "project", folder / "garden.duckdb")
    (folder / "project/policy.yaml").write_text(POLICY)
    (folder / "project/catalog/own.yaml").write_text(OWN)
    return folder / "project"


@pytest.fixture
def root(scouted, tmp_path):
    return shutil.copytree(scouted, tmp_path / "project")


def draft(root, *options, lines="", status=0):
    command = ["catalog", "draft", "--json", "--project", str(root), *options]
    ran = CliRunner().invoke(app, command, input=lines)
    assert (getattr(ran.exception, "exit_status", ran.exit_code)) == status, ran.exception
    return [json.loads(line) for line in ran.stdout.splitlines()]


def number_of(step, title):
    return next(item["number"] for item in step["items"] if item["title"] == title)


@pytest.fixture(scope="module")
def drafted(scouted, tmp_path_factory):
    """It is stopped after the findings and taken up again, with a person's comment in the file."""
    root = shutil.copytree(scouted, tmp_path_factory.mktemp("drafted") / "project")
    step = draft(root, lines="all\nall\nall\n")[-1]
    file = root / "catalog/drafted.yaml"
    file.write_text(f"{file.read_text()}# Checked with finance.\n")
    net, gross = number_of(step, "order revenue"), number_of(step, "gross sales")
    first = (
        f"all but {gross}; {net} is called takings; "
        "add bulk lines: count(*) from order_lines where quantity = 3; "
        "orders.customer_id is also called patron"
    )
    steps = draft(root, lines=f"{first}\n1\nall\nall\nall\nall\n")
    assert steps[0] == step and steps[-1]["kind"] == "done"
    with Project(root) as project:
        project.refresh()
        yield project


@pytest.mark.parametrize(
    ("question", "figure"),
    [
        ("What were our sales?", REVENUE),
        ("takings", REVENUE),
        ("How big is our turnover?", REVENUE),
        ("How much money did we make?", REVENUE),
        ("average order value", REVENUE / len(KEPT)),
        ("How many orders?", len(KEPT)),
        ("How many orders were cancelled?", len(REAL) - len(KEPT)),
        # Days 31 to 58 of the year, by the date of cancelling.
        ("How many orders did we cancel in February?", len([14, 21, 28, 35])),
        ("cancellation rate", 1 - len(KEPT) / len(REAL)),
        ("number of orders for patron Garden 2", sum(1 + order % 20 == 2 for order in KEPT)),
        ("number of trade customers", 9),
        ("bulk lines", sum(i % 3 == 2 and 1 + i % 140 in KEPT for i in range(280))),
        ("units sold", sum(2 * (1 + i % 3) for i in range(280))),  # the person's own
    ],
)
def test_everyday_questions_get_the_business_figure(drafted, question, figure):
    answer = drafted.analyst.answer(Question(question, "admin"))
    assert answer.status == "answered", answer.text
    assert answer.evidence[0].rows[0][-1] == pytest.approx(figure)


def test_a_finished_draft_asks_nothing_and_its_golden_questions_pass(drafted):
    root = drafted.root
    assert [step["kind"] for step in draft(root)] == ["done"]
    assert drafted.catalogs.current().metric("gross_sales") is None
    assert "# Checked with finance." in (root / "catalog/drafted.yaml").read_text()
    assert (root / "catalog/own.yaml").read_text() == OWN
    command = ["eval", str(root / "evals/drafted.yaml"), "--project", str(root)]
    assert CliRunner().invoke(app, command).exit_code == 0


@pytest.mark.parametrize(
    "mistake", ["add units sold: count(*) from orders", "add x: sum(nothing) from orders"]
)
def test_a_reply_with_a_mistake_keeps_nothing(drafted, mistake):
    file = drafted.root / "catalog/drafted.yaml"
    before = file.read_text()
    draft(drafted.root, "--reply", f"add fine: count(*) from orders; {mistake}", status=2)
    assert file.read_text() == before


def test_nobody_drafts_beyond_their_duty_or_access(root):
    draft(root, "--as", "reader", status=2)
    shown = json.dumps(draft(root, "--as", "clerk", lines="all\nall\n"))
    assert "cancelled" in shown
    assert "is_test" not in shown and "customers" not in shown


@pytest.mark.parametrize(
    ("text", "kept"),
    [("all but 3 and 5", {1, 2, 4}), ("only 1-2, 5", {1, 2, 5}), ("none", set()), ("4", {4})],
)
def test_a_reply_picks_by_number(text, kept):
    step = Step("proposals", "", (Item("", "", ""),) * 5)
    assert read_reply(text, step).kept == kept
    assert read_reply(f"{text}; 4 where note = 'a; b'", step).changes[0].text == "note = 'a; b'"
    with pytest.raises(NotAReply):
        read_reply(f"{text}; drop 6", step)


def test_a_model_is_checked_and_sees_no_values_if_so_set(root):
    good = {
        "name": "big lines",
        "table": "order_lines",
        "sql": "count(*)",
        "filter": "quantity > 2",
    }
    bad = {"name": "sneaky", "table": "orders", "sql": "(SELECT count(*) FROM customers)"}
    with scripted_model() as model:
        model.replies += [{"metrics": [good, bad]}] * 2
        with (root / "steward.yaml").open("a") as settings:
            settings.write(f"model: {{name: m, base_url: '{model.url}', share_rows: false}}\n")
        step = draft(root, lines="A big line has over two units.\nall\nall\nall\n")[-1]
        assert draft(root)[-1] == step
    assert [item["title"] for item in step["items"]] == ["big lines"]
    assert str(sum(i % 3 == 2 and 1 + i % 140 in KEPT for i in range(280))) in str(step["items"])
    assert len(model.requests) == 2 and "over two units" in model.prompts
    assert "complete" not in model.prompts


@pytest.mark.parametrize("managed", ["console", "git"])
def test_the_console_saves_a_step_or_gives_a_patch(root, managed):
    with (root / "steward.yaml").open("a") as settings:
        settings.write(f"console: {{managed: {managed}}}\n")
    with Project(root) as project:
        client = Console(project).client("admin")
        assert client.get("/knowledge/draft").status_code == 200
        page = client.send_form("/knowledge/draft").text
        mark = re.search(r'name="mark" value="(\w+)"', page)[1]
        yes = dict.fromkeys(re.findall(r'name="(keep_\d+)"', page), "yes")
        assert client.send_form("/knowledge/draft", mark="stale", **yes).status_code == 400
        page = client.send_form("/knowledge/draft", mark=mark, **yes).text
        if managed == "git":
            assert project.catalogs.current().table("order_lines").open_findings
            unsaved = html.unescape(re.search(r'name="unsaved" value="([^"]+)"', page)[1])
            patch = client.send_form("/knowledge/draft/patch", unsaved=unsaved).content
            subprocess.run(["git", "apply"], input=patch, cwd=root, check=True)
            project.refresh()
        assert not project.catalogs.current().table("order_lines").open_findings
