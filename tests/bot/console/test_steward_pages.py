"""The catalog, the review queue and the quality pages show each steward only their own data."""

import pytest
import yaml

from steward.agent.evals.cases import Case
from steward.agent.tasks.trace import Step
from steward.bot.service.help_requests import file_request, open_requests
from steward.bot.service.ingest import ingest
from steward.bot.service.quality.clearance import Clearance
from steward.bot.service.quality.grading import Grader
from steward.bot.service.quality.runs import Run, RunStore
from steward.core.settings.ingest import Source
from tests.agent.conftest import hotel_root, reference  # noqa: F401
from tests.support.reviewing import MARKUP, office, text_of

TAKINGS = "SELECT sum(amount) FROM stay_charges JOIN stays ON id = stay_id WHERE status <> 'void'"
HIDDEN = "you may not see"
LINEAGE = """
tables:
  stay_charges: {lineage: [stays]}
  stays: {lineage: [hotels, guests], description: One for each visit. See guests for who came.}
"""


@pytest.fixture(scope="module")
def site(hotel_root, tmp_path_factory):  # noqa: F811
    with office(hotel_root, tmp_path_factory.mktemp("stewards")) as console:
        (console.project.catalog_folder / "lineage.yaml").write_text(LINEAGE)
        console.project.refresh()
        yield console


@pytest.fixture(scope="module")
def get(site):
    clients = {person: site.client(person) for person in ("second", "north", "desk", "keeper")}
    return lambda person, path, status=200: text_of(clients[person].get(path), status)


def test_the_catalog_and_its_lineage_hold_only_what_the_viewer_may_see(get):
    for path in ("", "?q=guests+email+member", "/table?name=stays", "/table?name=stay_charges"):
        assert "name=guests" in get("second", f"/knowledge{path}")
        assert "name=guests" not in get("north", f"/knowledge{path}")
    page = get("north", "/knowledge/table?name=stays")
    assert ("One for each visit." in page, "who came" in page) == (True, False)
    assert "name=stay_charges" in page
    assert "stay_charges" not in get("desk", "/knowledge/table?name=stays")
    assert "name=takings" in get("north", "/knowledge?q=turnover")
    assert "'void'" in get("north", "/knowledge/metric?name=takings")
    get("desk", "/knowledge/metric?name=takings", 404)
    get("north", "/knowledge/annotate?kind=column&name=guests.email", 404)
    assert "may see no tables" in get("keeper", "/knowledge")


def test_an_annotation_is_saved_unless_it_would_lose_what_another_wrote(site, get):
    def save(person, target, status, **fields):
        return text_of(
            site.client(person).send_form(f"/knowledge/annotate?{target}", **fields), status
        )

    grade = "kind=column&name=hotels.grade"
    assert MARKUP in save("second", grade, 200, description=MARKUP, synonyms="stars\nrank")
    assert site.ask("bookings by stars").status == "answered"
    assert "just changed" in save("north", grade, 400, description="Mine")
    seen = {"description": "New", "was_description": "One for each visit."}
    assert "would be lost" in save("north", "kind=table&name=stays", 400, **seen)
    save("north", "kind=table&name=guests", 404, description="Mine")
    assert MARKUP in get("north", "/knowledge/table?name=hotels")


def test_a_traces_data_is_shown_only_to_someone_who_sees_all_that_the_asker_saw(site, get):
    def shown_to(answer):
        people = ("second", "north", "desk", "keeper")
        pages = {person: get(person, f"/quality/trace?answer={answer.id}") for person in people}
        for page in pages.values():
            assert (
                (answer.text in page) == (HIDDEN not in page) == ("Sul" in page or "Norte" in page)
            )
        return {person for person, page in pages.items() if HIDDEN not in page}

    wide, narrow = site.ask("takings in Sul"), site.ask("takings in Norte", asker="north")
    assert shown_to(wide) == {"second"}
    assert shown_to(narrow) == {"second", "north"}
    unread = site.ask("frobnicate is_member")
    assert "is_member" in get("second", f"/quality/trace?answer={unread.id}")
    assert "is_member" not in get("north", f"/quality/trace?answer={unread.id}")
    site.ask.conversations.feedback(wide.id, "admin", False)
    assert "takings in Sul" in get("second", "/quality/cases")
    assert "takings in Sul" not in get("north", "/quality/cases")
    assert site.project.audit.records(kind="trace_read", subject="north", answer_id=wide.id)


@pytest.mark.parametrize(
    ("told", "readers"),
    [
        ({"tables": ["hotels"]}, {"second", "north"}),
        ({"tables": ["guests"]}, {"second"}),
        ({"documents": ["document:1"]}, set()),
    ],
)
def test_what_the_model_was_told_counts_and_a_prompt_is_its_askers_alone(site, get, told, readers):
    turns = site.ask.conversations.turns
    turn = turns.get(site.ask("takings", asker="north").id)
    turn.answer.trace.steps += [
        Step(kind="context", name="tables", detail=told),
        Step(kind="prompt", name="Move", detail={"messages": [{"content": "own notes"}]}),
        Step(kind="call", name="sql", detail={"plan": MARKUP}),
    ]
    turns.discard(turn.answer.id)
    turns.add(turn)
    for person in ("second", "north"):
        page = get(person, f"/quality/trace?answer={turn.answer.id}")
        assert (MARKUP in page) == (person in readers)
        assert ("own notes" in page) == (person == "north" and person in readers)


def test_runs_are_compared_without_showing_hidden_figures(site, get):
    for sql in (TAKINGS, f"{TAKINGS} AND line = 1"):
        grade = Grader(site.project).grade(Case(question="turnover", sql=sql, **{"as": "admin"}))
        RunStore(site.project).add(Run.of(site.project, "golden.yaml", 1, [grade]))
    trace = f"/quality/trace?answer={grade.answer_id}&run=2"
    for path in ("/quality/runs/2", "/quality/runs/compare?old=1&new=2", trace):
        assert grade.detail in get("second", path)
        assert not {"turnover", "€"} & set(get("north", path).replace("€", " € ").split())
    assert "-100 points" in get("north", "/quality/runs/compare?old=1&new=2")
    assert "Run 2" in get("north", "/quality/runs")
    assert "no eval run" in get("north", "/quality/runs/9", 400)
    assert get("keeper", "/quality").count('class="chart"') >= 2


def test_a_correction_that_breaks_a_golden_question_needs_a_reason(site, get):
    golden = site.project.root / "evals" / "golden.yaml"
    golden.parent.mkdir(exist_ok=True)
    golden.write_text(yaml.safe_dump([{"question": "takings", "as": "admin", "sql": TAKINGS}]))
    site.ask("takings", "takings should leave out room")
    store, steward = site.project.analyst.memory, site.client("second")
    number = store.every()[-1].id
    path = f"/knowledge/queue/memory/{number}"
    assert path in get("second", "/knowledge/queue")
    assert path not in get("north", "/knowledge/queue")
    get("north", path, 403)
    text_of(site.client("north").send_form(path, action="approve", reason="Trust me"), 403)

    assert "the rows differ" in text_of(steward.send_form(path, action="approve"), 400)
    assert "checks object" in get("second", "/knowledge/queue")
    assert store.get(number).approved_by is None
    text_of(steward.send_form(path, action="approve", reason="The case is old", share="10"))
    assert (store.get(number).approved_by, store.get(number).share) == ("second", 10)

    assert path not in text_of(steward.send_form(path, action="decline"))
    assert store.get(number).approved_by is None
    changes = site.project.audit.records(kind="memory_change", subject="second")
    assert [c.details["action"] for c in changes] == ["overrule", "approve", "withdraw", "decline"]
    site.project.analyst.forget("admin", number)
    golden.unlink()


def test_a_recipe_is_reviewed_by_a_steward_who_sees_its_data(site, get):
    site.ask("takings in Sul", "save this as a recipe called southern check")
    store, path = site.project.analyst.stores.recipes, "/knowledge/queue/recipe/1"
    assert "southern check" in get("second", "/knowledge/queue?kind=recipe")
    assert "southern check" not in get("north", "/knowledge/queue")
    assert "A value, by default S" in get("second", path)
    text_of(site.client("north").send_form(path, action="approve"), 403)
    for action, status in (("approve", "shared"), ("decline", "rejected")):
        text_of(site.client("second").send_form(path, action=action))
        assert store.get(1).status == status


def test_a_documents_rule_is_shown_in_its_passage_to_its_readers(site, get, tmp_path):
    (paper := tmp_path / "rules.md").write_text("This is a draft. Takings exclude room.")
    ingest(site.project.root, Source(path=str(paper), access=("second",)))
    number = site.project.analyst.memory.every()[-1].id
    path = f"/knowledge/queue/memory/{number}"
    assert "This is a draft." in get("second", path)
    [reading] = site.project.audit.records(kind="document_read", subject="second")
    assert (reading.surface, reading.details["purpose"]) == ("console", "review")
    assert not Clearance(site.project, "admin").sees_memory(site.project.analyst.memory.get(number))
    text_of(site.client("second").send_form(path, action="try"))
    text_of(site.client("second").send_form(path, action="decline"))
    get("second", path, 400)


def test_a_steward_closes_a_handed_over_question_but_no_request_for_access(site, get):
    turn = site.ask.conversations.turns.get(site.ask(f"what is {MARKUP}").id)
    asked, access = (
        file_request(site.project, k, turn, "slack")[0] for k in ("question", "access")
    )
    assert MARKUP in get("second", "/knowledge/queue")
    steward = site.client("second")
    text_of(steward.send_form(f"/knowledge/queue/question/{access}"), 400)
    text_of(steward.send_form(f"/knowledge/queue/question/{asked}"))
    assert [request.id for request in open_requests(site.project)] == [access]


def test_a_steward_approves_a_correction_and_another_persons_answer_improves(
    site,
    browser,
    reference,  # noqa: F811
):
    def reply(page, button):
        count = page.locator("article.answer").count()
        page.get_by_role("button", name=button, exact=True).last.click()
        return page.locator("article.answer").nth(count).inner_text()

    def takings(page):
        page.goto("/chat")
        page.get_by_label("Your question").fill("takings")
        return reply(page, "Ask")

    north = "SELECT sum(amount) FROM paid WHERE region = 'N'"
    sqls = (north, f"{north} AND kind <> 'spa'")
    before, after = (f"€{reference.execute(sql).fetchone()[0]:,.2f}" for sql in sqls)
    with site.page(browser, "admin") as page:
        takings(page)
        page.get_by_text("Not right").last.click()
        page.get_by_label("What should be different?").last.fill("takings should leave out spa")
        assert "Noted" in reply(page, "Send correction")
    with site.page(browser, "north") as other, site.page(browser, "second") as steward:
        assert before in takings(other)
        steward.goto("/knowledge/queue")
        steward.get_by_role("link", name="is not spa").click()
        steward.get_by_role("button", name="Try it").click()
        steward.get_by_text("1 of 1").wait_for()
        steward.get_by_role("button", name="Approve").click()
        steward.get_by_text("applies to everyone").wait_for()
        assert after in takings(other)
