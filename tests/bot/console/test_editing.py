"""Stewards change definitions in the console, and see first what that would change."""

import pytest

from steward.audit.entry import Entry
from steward.bot.service.project import Project
from steward.catalog.changes import roll_back
from tests.support import clinic as support
from tests.support.console import Console
from tests.support.console_pages import MARKUP, Page

EDIT = "/knowledge/edit"
GOLDEN = """
- {question: fees, as: plain, sql: SELECT 123}
- {question: visit count, as: plain, sql: SELECT 3}
- {question: fees by town, as: leeds, expect: answered}
- {question: bonus pool, as: plain, sql: SELECT 2000}
"""
SCOUTED = "joins: [{many: claims.visit_id, one: visits.id}]"
NOTED = """
metrics:
  refunds:
    table: claims
    sql: sum(refund)
  desks:
    table: vets
    sql: count(DISTINCT desk)
    description: Set against secret_bonus.
    target: bonus_pool
"""


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    clinic = support.clinic(tmp_path_factory.mktemp("clinic"))
    with clinic.project as project:
        (project.root / "evals").mkdir()
        (project.catalog_folder / "generated.yaml").write_text(SCOUTED)
        (project.catalog_folder / "noted.yaml").write_text(NOTED)
        project.refresh()
        console = Console(project)
        people = ("ana", "front", "leeds", "board", "plain")
        clinic.clients = {person: console.client(person) for person in people}
        yield clinic, project.catalogs.current().version


@pytest.fixture
def clinic(shared):
    clinic, first = shared
    yield clinic
    roll_back(clinic.project.catalogs, clinic.project.audit, Entry("", "admin"), first)


@pytest.fixture
def golden(clinic):
    path = clinic.project.root / "evals/golden.yaml"
    path.write_text(GOLDEN)
    yield
    path.unlink()


def form(client, kind, name=""):
    return Page(client.get(EDIT, params={"kind": kind, "name": name}))


def preview(client, kind, name="", **fields):
    return form(client, kind, name).submit(client, EDIT, **fields)


def confirm(client, page, action="save"):
    path, fields = next(each for each in page.forms if each[0].startswith(EDIT))
    return client.post(path, data=fields | {"action": action})


def test_a_preview_has_the_sql_the_figure_and_the_golden_answers_that_change(clinic, golden):
    ana = clinic.clients["ana"]
    page = preview(ana, "metric", "fees", filter="state = 'paid'", description=MARKUP)
    for part in ("123", "103", "34.33", "'paid'", "Changed: 2. Unchanged: 2.", "not as expected"):
        assert part in page.text
    assert "blink" not in page.tags
    assert clinic.rows("fees") == [(123,)]
    assert "Saved, as version" in confirm(ana, page).text
    assert clinic.rows("takings") == [(103,)]


def test_a_preview_shows_a_steward_only_what_they_may_see(clinic, golden):
    page = preview(clinic.clients["leeds"], "metric", "fees", filter="state = 'paid'")
    assert ("120" in page.text, "100" in page.text) == (True, True)
    assert "Changed: 1. Unchanged: 0." in page.text
    for hidden in ("123", "103", "York", "bonus", "plain"):
        assert hidden not in page.text


def test_pages_hold_nothing_hidden_and_an_edit_keeps_it(clinic):
    front = clinic.clients["front"]
    changed = preview(front, "metric", "desks", sql="count(*)")
    for page in (
        Page(front.get("/knowledge/definitions")),
        form(front, "metric", "desks"),
        changed,
    ):
        assert page.status == 200
        for hidden in ("bonus", "payslips", "claims"):
            assert hidden not in page.text + str(page.forms)
    confirm(front, changed)
    saved = clinic.project.catalogs.current().metric("desks")
    assert (saved.sql, saved.target) == ("COUNT(*)", "bonus_pool")
    assert "secret_bonus" in saved.description
    for kind, name in [("metric", "bonus_pool"), ("filter", "payslips"), ("metric", "nothing")]:
        assert form(front, kind, name).status == 404
    assert form(clinic.clients["board"], "metric", "wages").status == 403
    assert form(clinic.clients["plain"], "metric", "fees").status == 403
    assert "bonus" not in front.send_form("/knowledge/definitions/export").text


def test_a_new_join_is_checked_and_keeps_those_that_ingest_found(clinic):
    ana = clinic.clients["ana"]
    repeating = preview(ana, "join", many="visits.desk", one="vets.desk")
    assert (repeating.status, "twice" in repeating.text) == (400, True)
    page = preview(ana, "join", many="visits.referrer_id", one="claims.id", **{"as": "appeal"})
    assert "Of the 3 rows of visits that have a key, 1 have a match" in page.text
    confirm(ana, page)
    catalog = clinic.project.catalogs
    assert [join.one for join in catalog.current().table("claims").joins] == ["visits"]
    confirm(ana, preview(ana, "join", "claims.visit_id>visits.id", remove="on"))
    assert catalog.current().table("claims").joins == ()


def test_filters_and_dimensions_are_made_and_removed(clinic):
    ana = clinic.clients["ana"]
    confirm(ana, preview(ana, "filter", "claims", mandatory_filter="refund > 7"))
    assert clinic.rows("refunds") == [(11,)]
    page = preview(ana, "filter", "claims", remove="on")
    assert "policy admin" in page.text
    assert confirm(ana, page).status_code == 400
    size = "CASE WHEN visits.fee > 50 THEN 'large' ELSE 'small' END"
    confirm(ana, preview(ana, "dimension", new_name="band", sql=size, values="large: [big]"))
    assert sorted(clinic.rows("fees by band")) == [("large", 100), ("small", 23)]
    confirm(ana, preview(ana, "dimension", "band", remove="on"))
    assert clinic("fees by band").status != "answered"


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"new_name": "a b"}, "letters, digits"),
        ({"new_name": "FEES"}, "already"),
        ({"synonyms": "Visit counts"}, "already means the metric visit_count"),
        ({"sql": ""}, "how it is computed"),
        ({"sql": "sum(fee); DROP TABLE visits"}, "one SQL expression"),
        ({"more": "- a"}, "key: value"),
        ({"more": "removed: true"}, "place of its own"),
        ({"more": "1: 2"}, "unknown key"),
        ({"format": "pounds"}, "currency"),
        ({"sql": "sum(state)"}, "cannot be saved"),
    ],
)
def test_a_mistake_is_shown_with_the_form_as_it_was_filled(clinic, fields, message):
    given = {"new_name": "top", "table": "visits", "sql": "max(fee)"} | fields
    page = preview(clinic.clients["ana"], "metric", **given)
    assert message in page.text
    assert page.forms[-1][1]["new_name"] == [given["new_name"]]


def test_a_change_that_came_between_is_shown_before_it_is_replaced(clinic):
    ana, front = clinic.clients["ana"], clinic.clients["front"]
    hers = preview(ana, "metric", "fees", sql="max(fee)")
    confirm(front, preview(front, "metric", "fees", filter="state = 'waived'"))
    again = Page(confirm(ana, hers))
    assert (again.status, "- filter: state = 'waived'" in again.text) == (409, True)
    assert clinic.rows("fees") == [(20,)]
    confirm(ana, again)
    assert clinic.rows("fees") == [(100,)]


def test_managed_in_git_it_gives_a_patch_and_saves_nothing(clinic):
    settings = clinic.project.root / "steward.yaml"
    settings.write_text("console: {managed: git}")
    with Project(clinic.project.root) as project:
        settings.write_text("")
        ana = Console(project).client("ana")
        page = preview(ana, "metric", "fees", filter="state = 'paid'")
        assert ("103" in page.text, "managed in git" in page.text) == (True, True)
        assert confirm(ana, page).status_code == 400
        changed = [n for n in confirm(ana, page, "patch").text.splitlines()[2:] if n[0] in "+-"]
    assert changed == ["+    filter: state = 'paid'"]
    assert clinic.rows("fees") == [(123,)]


def test_a_preview_says_when_there_is_no_patch(clinic):
    front = clinic.clients["front"]
    page = preview(front, "metric", "fee_per_visit", synonyms="yield")  # above a hidden metric
    assert ("no patch" in page.text, "Download a patch" in page.text) == (True, False)
    page = preview(front, "metric", "fees", filter="state = 'paid'")
    assert ("no patch" in page.text, "Download a patch" in page.text) == (False, True)


def test_a_restricted_steward_annotates_with_no_new_synonym(clinic):
    for word in ("bonus pool", "bonus puddle"):
        path = "/knowledge/annotate?kind=column&name=visits.fee"
        page = Page(clinic.clients["front"].send_form(path, synonyms=word))
        assert (page.status, "sees all the data" in page.text) == (400, True)


def test_a_new_metric_starts_with_its_tables_conditions_which_can_be_taken_out(clinic):
    ana = clinic.clients["ana"]
    confirm(ana, preview(ana, "filter", "visits", default_filter="state <> 'waived'"))
    page = preview(ana, "metric", new_name="billed", table="visits", sql="sum(fee)")
    assert "filter: state <> 'waived'" in page.text
    path, fields = page.forms[-1]
    assert "123" in Page(ana.post(path, data=fields | {"filter": ""})).text
    confirm(ana, page)
    assert clinic.rows("billed") == [(103,)]
    waived = "sum(CASE WHEN state = 'waived' THEN fee END)"
    confirm(ana, preview(ana, "metric", new_name="forgone", table="visits", sql=waived))
    assert clinic.rows("forgone") == [(20,)]
