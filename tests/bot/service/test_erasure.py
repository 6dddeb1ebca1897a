"""One erasure reaches every store, and leaves alone what other people own."""

import logging
import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest
import yaml
from typer.testing import CliRunner

from steward.audit.entry import Entry
from steward.bot.cli.main import app
from steward.bot.service.backups import move
from steward.bot.service.catalog import annotate
from steward.bot.service.erasure import People, Target, run
from steward.bot.service.erasure.inventory import ERASED_COLUMNS, KEPT_COLUMNS
from steward.bot.service.project import Project
from steward.core.errors import StewardError
from steward.core.redis_link import link_of
from steward.policy.definitions import Person
from steward.policy.directory.sync import sync_people
from tests.support.erasure import (
    ANA,
    ANAS_OLD_ID,
    BEN,
    GOLDEN,
    KIM,
    columns_with,
    files_with,
    policy,
    reopened,
    text_columns,
    workplace,
)
from tests.support.model import finish, query
from tests.support.projects import make_project
from tests.support.redis_server import Redis, require_redis
from tests.support.reviewing import text_of

MARKER = "quaggazork"
ERASED = {(table, column) for table, columns in ERASED_COLUMNS.items() for column in columns}
KEPT = {(table, column) for table, (_, columns) in KEPT_COLUMNS.items() for column in columns}


@pytest.fixture(autouse=True)
def _own_logging(monkeypatch):
    monkeypatch.setattr(logging.getLogger(), "handlers", [])


@pytest.fixture
def place(tmp_path):
    with workplace(tmp_path / "shop") as opened:
        yield opened


def ask_the_model(place, thread=None):
    place.model.replies += [
        query(f"SELECT max(amount) AS {MARKER} FROM orders"),
        finish(),
    ]
    return place.ask(f"how lopsided is our {MARKER.title()} index", thread=thread)


def write_everywhere(place):
    """Ana uses each feature that stores what a person says, and colleagues build on it."""
    office, root = place.office, place.root
    word, shouted = MARKER.title(), MARKER.upper()

    # Under an id that she no longer has.
    place.ask(f"SELECT '{word}' AS old FROM orders", ANAS_OLD_ID)
    (root / "policy.yaml").write_text(policy())
    place.run(f"policy import {root / 'policy.yaml'}")

    # Statements: run, refused, failed, and checked along with someone else's.
    place.run(f"sql \"SELECT '{shouted}'\" --as staff:17")
    place.run(f"sql 'SELECT {word} FROM orders' --as {ANA}", status=3)
    place.run(f"sql \"SELECT CAST('{word}' AS INTEGER)\" --as {ANA}", status=1)
    batch = root.parent / "batch.jsonl"
    batch.write_text(
        f'{{"sql": "SELECT 1 AS {word}", "as": "{ANA}"}}\n{{"sql": "SELECT 2", "as": "{BEN}"}}\n'
    )
    place.run(f"sql --batch {batch} --dry-run --json")

    # A model's answer with its trace, confirmed, proposed, tried, approved, and used by Kim.
    modelled = ask_the_model(place)
    place.run(f"feedback {modelled['id']} --as {ANA} --up")
    example = place.newest_memory()
    place.run(f"improve propose {example}")
    place.post(KIM, f"/knowledge/queue/memory/{example}", action="try")
    place.post(KIM, f"/knowledge/queue/memory/{example}", action="approve", reason="It is right")
    place.run(f"eval {root / 'evals' / f'memory-{example}.yaml'}")

    assert "approved SQL" in str(place.ask(f"how lopsided is our {word} index", KIM)["notices"])

    # A name, shared with everyone. A bad case with a note, which Kim's next prompt holds.
    place.ask(f"by {word} I mean North", thread=word)
    place.run(f"memory approve {place.newest_memory()}")
    wrong = place.ask("revenue by product")
    place.model.replies += [query("SELECT sum(amount) AS total FROM orders"), finish(2)]
    place.run(f"feedback {wrong['id']} --as {ANA} --down --correction 'the {word} crew disagree'")
    place.run(f"memory approve {place.newest_memory()}")
    place.model.replies[:] = [query("SELECT min(cost) AS low FROM orders"), finish()]
    assert (
        word in place.stored(place.ask("does the crew disagree on orders", KIM)).model_dump_json()
    )
    place.run(f"memory forget {place.newest_memory()}")

    # What she took back is still in the log, and in answers that Kim had meanwhile.
    place.ask(f"a dashboard for all time with margin by product called Old {word}")
    assert word in place.ask("list dashboards", KIM)["text"]
    assert "eleted" in place.ask(f"delete the Old {word} dashboard")["text"]
    place.ask(f"by little {word} I mean South", thread="names")
    place.post(KIM, f"/knowledge/queue/memory/{place.newest_memory()}", action="approve")
    place.run(f"memory forget {place.newest_memory()}")

    # A recipe, a dashboard and its report, and a digest.
    recipe = root.parent / "recipe.yaml"
    recipe.write_text(f"name: weekly\nsteps: [{{sql: \"SELECT '{word}' AS w FROM orders\"}}]")
    place.run(f"recipes add {recipe} --as {ANA}")
    place.ask("revenue by status", thread="recipe")
    place.ask(f"save this as a recipe called {word} check", thread="recipe")
    for saved in place.project.analyst.stores.recipes.every():
        place.post(KIM, f"/knowledge/queue/recipe/{saved.id}", action="approve")
    assert word in str(place.ask("run recipe weekly", KIM))
    assert word in place.ask("list saved recipes", KIM)["text"]
    board = place.ask(f"a dashboard for all time with revenue by region called {word}")
    place.run(f"download {board['id']} --as {ANA} --out {root}")
    assert word in place.ask("list dashboards", KIM)["text"]
    place.ask(f"every Monday send me all time revenue for {word}")
    place.run("schedules run 1")

    # In Slack, Ben runs her question as himself, and another colleague follows it up.
    thread = office.mention(office.analyst, office.cleared, f"revenue for {word}")
    office.mention(office.south, office.cleared, "by product", thread)
    office.mention(office.analyst, office.uncleared, f"SELECT count(*) AS {word} FROM orders")
    office.press(office.north, office.public(office.uncleared)[-1], "Run it as me")
    place.leave_waiting("17", f"{shouted} later")

    # The console: a thread, a handed-over question, a token, and policy changes.
    chat = "/chat/0123456789ab"
    place.post(ANA, chat, text=f"DELETE FROM {word}")
    [asked] = place.project.audit.records(kind="answer", newest_first=True, limit=1)
    place.post(ANA, f"{chat}/request", answer=asked.answer_id, kind="question")
    token = place.console.passes.new_token(ANA, f"{word} script", ["policy:write"], 1)
    api = place.console.client(headers={"Authorization": f"Bearer {token}"})
    for number in (1, 2):
        policies = place.project.policies
        change = {"text": f"{policies.text()}# {number}\n", "reason": f"For {word}"}
        sent = api.put("/api/v1/policy", json=change | {"base_version": policies.head().version})
        assert sent.status_code == 202, sent.text
        if number == 1:
            place.post(KIM, "/policy/requests/changes/1", action="approve")


def write_into_knowledge(place):
    """The organisation's own texts, which an erasure reaches by text and not by author."""
    word = MARKER.title()
    # Only a library of over a hundred passages gets an index.
    filler = "".join(f"## Part {n}\n\nShelf {n} holds tea.\n\n" for n in range(110))
    handbook = place.root.parent / "handbook.md"
    handbook.write_text(
        f"# The {word} handbook\n\n## On {word}\n\nCocoa is sold in the South. {word} buys it.\n\n"
        f"## Rules\n\n{word} sales is defined as revenue excluding canceled.\n\n{filler}"
    )
    place.run(f"ingest {handbook} --access everyone")
    assert word in str(place.ask("what do the documents say about cocoa", BEN))
    for kind, name in (("table", "orders"), ("column", "orders.cost"), ("metric", "margin")):
        path = f"/knowledge/annotate?kind={kind}&name={name}"
        synonyms = "result" if kind == "metric" else ""
        fields = {"description": f"Ask {word}.", "synonyms": f"{word} {kind}\nour {kind}"}
        place.post(KIM, path, **fields, was_synonyms=synonyms)
    with (place.root / "evals" / "golden.yaml").open("a") as golden:
        golden.write(f"- {{question: delete {word}, as: {BEN}, expect: refused}}\n")


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """The folder of a project in which Ana has written everywhere."""
    root = tmp_path_factory.mktemp("written") / "shop"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(logging.getLogger(), "handlers", [])
        with workplace(root, ana=ANAS_OLD_ID) as place:
            write_everywhere(place)
    assert MARKER not in place.logs.getvalue().lower()
    return root


@pytest.fixture(params=["sqlite", "postgres"])
def root(request, written, tmp_path, monkeypatch):
    copy = shutil.copytree(written, tmp_path / "shop")
    if request.param == "postgres":
        private = copy / ".steward"
        monkeypatch.setenv("STEWARD_DATABASE_URL", request.getfixturevalue("postgres_url"))
        for name in ("mask", "audit"):
            monkeypatch.setenv(f"STEWARD_{name.upper()}_KEY", (private / f"{name}.key").read_text())
        with Project(copy) as project:
            move(project, Entry("", KIM))
        for embedded in private.glob("state.db*"):  # it is a backup now, which no erasure reaches
            embedded.unlink()
    return copy


@pytest.mark.parametrize("by", ["person", "text"])
def test_a_marker_in_every_store_is_gone_after_one_erasure(tmp_path, root, by):
    with reopened(root) as place:
        project = place.project
        bens = place.ask("revenue by product", BEN)
        if by == "text":
            write_into_knowledge(place)
            assert ERASED - columns_with(project, MARKER) == set()
        assert text_columns(project.state) == ERASED | KEPT, "List it in erasure/inventory.py."
        assert ERASED.isdisjoint(KEPT)
        (tmp_path / "pins").write_text(place.run("audit checkpoint"))
        policy_before = project.policies.text()
        target = f"--user {ANA}" if by == "person" else f"--containing {MARKER.upper()}"

        preview = place.json(f"audit erase {target} --dry-run")
        assert columns_with(project, MARKER)
        done = place.json(f"audit erase {target} --reason 'Request 7'")

        assert done["counts"] == preview["counts"]
        assert columns_with(project, MARKER) == set()
        assert files_with(project, MARKER) == set()
        assert MARKER not in place.logs.getvalue().lower()
        assert "intact" in place.run(f"audit verify --checkpoint {tmp_path / 'pins'}")
        assert place.json(f"audit erase {target} --dry-run")["counts"] == {}

        assert project.policies.text() == policy_before
        assert place.stored(bens).question == "revenue by product"
        assert project.audit.records(answer_id=bens["id"])[-1].question == "revenue by product"
        assert (place.root / "evals" / "golden.yaml").read_text() == GOLDEN

        # Nothing that still runs writes it back.
        for memory in project.analyst.memory.every():
            place.post(KIM, f"/knowledge/queue/memory/{memory.id}", action="try")
        for path in ("/quality/cases", "/knowledge/queue", "/chat", "/policy/history"):
            assert MARKER not in place.console.client(KIM).get(path).text.lower()
        assert "Cocoa" in place.office.write(place.office.analyst, "revenue by product").text
        assert columns_with(project, MARKER) == set()


def questions_of(place, person):
    return [each.question for each in place.project.audit.records(subject=person, kind="answer")]


def test_an_answer_goes_with_all_that_came_of_it_and_nothing_else(place):
    kept = place.ask("revenue by region", thread="t")
    place.ask("save this as a recipe called regions", thread="t")
    erased = ask_the_model(place, thread="u")
    place.run(f"feedback {erased['id']} --as {ANA} --up")
    place.run(f"improve propose {place.newest_memory()}")
    place.post(KIM, f"/knowledge/queue/memory/{place.newest_memory()}", action="try")
    place.post(ANA, "/chat/0123456789ab/request", answer=erased["id"], kind="question")
    later = place.ask("margin by product", thread="u")
    assert MARKER in place.stored(later).model_dump_json()

    counts = place.json(f"audit erase --answer {erased['id']}")["counts"]

    assert columns_with(place.project, MARKER) == files_with(place.project, MARKER) == set()
    assert (counts["memories"], counts["cases"], counts["requests"]) == (1, 1, 1)
    assert place.stored(kept).question == "revenue by region"
    assert place.stored(later).answer.text == later["text"]
    assert "regions" in place.run("recipes list")
    assert {"revenue by region", "margin by product"} <= set(questions_of(place, ANA))


def test_a_corrected_question_is_not_written_back_by_a_trial(place):
    wrong = place.ask("revenue by product")
    again = place.ask("revenue by product", thread="t")
    follow_up = place.ask("only North", thread="t")
    place.run(f"feedback {wrong['id']} --as {ANA} --down --correction 'always exclude canceled'")
    rule = place.newest_memory()
    place.run(f"improve propose {rule}")
    place.run(f"memory approve {rule}")
    record = place.project.audit.records(answer_id=wrong["id"], kind="query")[-1]

    place.run(f"audit erase --record {record.id}")
    place.post(KIM, f"/knowledge/queue/memory/{rule}", action="try")

    asked = place.project.audit.records()
    assert {each.answer_id for each in asked if "by product" in each.question} == {again["id"]}
    assert place.stored(follow_up).answer.context
    assert list(place.root.glob("evals/**/memory-*.yaml")) == []


def test_colleagues_keep_their_figures_their_words_and_their_things(place):
    office = place.office
    place.ask("revenue should leave out canceled")
    place.run(f"memory approve {place.newest_memory()}")
    place.ask("by uplands I mean North", BEN)
    place.post(ANA, f"/knowledge/queue/memory/{place.newest_memory()}", action="approve")
    place.ask("a dashboard for all time with revenue by region called Sales")
    place.ask("a dashboard for all time with revenue by product called Teas", BEN)
    place.ask("a dashboard for all time with margin by product called Teas")
    bens_board = place.ask("open the Teas dashboard", BEN)
    thread = office.mention(office.analyst, office.cleared, "revenue by region")
    office.mention(office.north, office.cleared, "only Tea", thread)
    follow_up = place.project.audit.records(subject=BEN, kind="answer")[-1]
    same_words = place.ask("revenue by region", BEN)

    done = place.json(f"audit erase --user {ANA}")

    assert "It stays, with no owner" in done["notes"][0]
    assert place.ask("revenue for uplands", KIM)["evidence"][0]["rows"] == [[333]]
    assert "Teas" in place.ask("list dashboards", BEN)["text"]
    assert place.stored(bens_board).answer.files
    assert "Sales" not in place.ask("list dashboards", KIM)["text"]
    assert place.stored(same_words).question == "revenue by region"
    assert questions_of(place, BEN).count("revenue by region") == 1
    turn = place.stored({"id": follow_up.answer_id})
    assert (turn.question, turn.script, "111" in turn.answer.text) == ("only Tea", (), True)
    assert set(questions_of(place, ANA)) == {""}


def test_a_text_takes_only_the_tile_or_sentence_that_holds_it_and_opens_nothing(place):
    place.ask(f"by {MARKER} I mean North", BEN)
    place.ask("a dashboard for all time with revenue by product called Teas", BEN, thread="d")
    [before] = place.project.analyst.stores.dashboards.of(BEN)
    place.ask(f"add revenue for {MARKER} in January 2024 to the Teas dashboard", BEN, thread="d")
    note = place.root / "note.md"
    note.write_text(f"Cocoa is sold in the South. {MARKER} buys it.")
    place.run(f"ingest {note} --access {KIM}")
    changes = {"pii": "other", "description": f"Other costs of {MARKER}"}
    annotate(place.project, Entry("", KIM), "column", "orders.product", changes)

    done = place.json(f"audit erase --containing {MARKER} --reason 'About {MARKER.title()}'")
    place.run("audit erase --containing other")

    assert (done["counts"]["tiles"], done["counts"]["passages"]) == (1, 1)
    assert "yours to edit: note.md" in done["notes"][-1]
    assert columns_with(place.project, MARKER) == set()
    assert place.project.audit.records(kind="erasure")[0].note == "About [erased]"
    assert place.project.analyst.stores.dashboards.of(BEN) == [before]
    about_cocoa = "what do the documents say about cocoa"
    assert "sold in the South" in str(place.ask(about_cocoa, KIM))
    assert "sold in the South" not in str(place.ask(about_cocoa, BEN))
    assert "Tea" not in str(place.json(f"sql 'SELECT product FROM orders' --as {BEN}")["evidence"])


def test_a_period_takes_what_was_asked_and_leaves_what_was_saved(place):
    board = place.ask("a dashboard for all time with revenue by region called Sales")

    assert place.json("audit erase --until 2000-01-01")["counts"] == {}
    place.run("audit erase --until 2999-01-01")

    assert (place.stored(board), set(questions_of(place, ANA))) == (None, {""})
    assert "Sales" in place.ask("list dashboards")["text"]


@pytest.mark.parametrize("step", ["replace_file", "erase_records", "_empty_result_cache"])
def test_an_interrupted_erasure_leaves_a_valid_log_and_finishes_when_repeated(
    place, monkeypatch, step
):
    asked = ask_the_model(place)
    place.run(f"feedback {asked['id']} --as {ANA} --up")
    place.run(f"improve propose {place.newest_memory()}")
    place.post(
        KIM, f"/knowledge/queue/memory/{place.newest_memory()}", action="approve", reason="ok"
    )

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patched:
        patched.setattr(run, step, interrupt)
        place.run(f"audit erase --answer {asked['id']}", status=130)
    assert "intact" in place.run("audit verify")
    assert "has not finished" in place.console.client(KIM).get("/audit/erase").text

    form = {"answer": asked["id"], "reason": "7"}
    assert "Erase for good" in place.post(KIM, "/audit/erase", **form).text
    assert "has not finished" not in place.post(KIM, "/audit/erase", **form, confirmed="yes").text
    assert columns_with(place.project, MARKER) == files_with(place.project, MARKER) == set()


def test_the_console_counts_before_it_erases_and_tells_no_admin_what_they_may_not_read(place):
    place.ask(f"by {MARKER} I mean North", BEN)
    ana, kim = place.console.client(ANA), place.console.client(KIM)

    for text in (MARKER, "no such words"):
        refused = text_of(ana.send_form("/audit/erase", text=text, reason="7"), 400)
        assert "reviewer duty" in refused
    assert "Give one of" in text_of(
        kim.send_form("/audit/erase", text="a", user="b", reason="7"), 400
    )
    assert "Nothing matches" in text_of(kim.send_form("/audit/erase", answer="x", reason="7"), 400)
    for target in ({"text": MARKER}, {"user": BEN}):
        preview = text_of(kim.send_form("/audit/erase", **target, reason="7"))
        assert "<li>1 memory</li>" in preview and "<li>1 stored answer" in preview
    assert columns_with(place.project, MARKER)

    done = text_of(kim.send_form("/audit/erase", text=MARKER, reason="7", confirmed="yes"))
    assert "1 memory" in done and columns_with(place.project, MARKER) == set()
    place.ask("revenue by product", KIM)
    own = kim.send_form("/audit/erase", text="by product", reason="7", confirmed="yes")
    assert "your own" in text_of(own, 400)


def test_cached_results_go_and_an_unreachable_redis_is_reported(tmp_path, monkeypatch):
    require_redis()
    with Redis() as redis:
        monkeypatch.setenv("STEWARD_REDIS_URL", redis.url)
        with workplace(tmp_path / "shop") as place:
            place.ask(f"SELECT count(*) AS {MARKER} FROM orders")
            client = link_of(place.project.settings).client
            client.set("other:result:1", "kept")
            assert client.keys("steward:result:*")

            place.run(f"audit erase --user {ANA}")
            assert client.keys("*:result:*") == [b"other:result:1"]

            redis.crash()
            with pytest.raises(StewardError, match="Redis cannot be reached"):
                place.run(f"audit erase --user {ANA}")


def test_what_the_first_release_stored_is_erased(tmp_path, monkeypatch):
    release = Path(__file__).parents[2] / "compatibility" / "0.1.0"
    monkeypatch.chdir(shutil.copytree(release, tmp_path / "project"))
    with ZipFile("private.zip") as archive:
        archive.extractall()
    Path("private.zip").unlink()
    Path("checks.yaml").unlink()
    phrases = ("region check", "delete from orders", "a new colleague", "every monday")
    with Project(Path()) as project:
        assert all(columns_with(project, phrase) for phrase in phrases)

        for command in ("erase --user admin", "verify --checkpoint checkpoints.jsonl"):
            ran = CliRunner().invoke(app, ["audit", *command.split()], catch_exceptions=False)
            assert ran.exit_code == 0, ran.output

        for phrase in phrases:
            assert columns_with(project, phrase) == files_with(project, phrase) == set()
        assert ("policy_proposals", "source") not in columns_with(project, "compatibility")
        assert [memory.owner for memory in project.analyst.memory.every()] == ["north@example.com"]


def test_a_person_is_found_under_past_ids_but_not_through_an_alias_that_moved(tmp_path):
    def users(**aliases):
        listed = {name: {"roles": ["all"], "aliases": each} for name, each in aliases.items()}
        return yaml.safe_dump({"roles": {"all": {"grants": [{"tables": ["t"]}]}}, "users": listed})

    first = users(ann=["slack:U1", "ann@x.org"], bob=["slack:U2", "desk"], Bob=[])
    with make_project(tmp_path, "CREATE TABLE t AS SELECT 1 AS n", policy=first) as project:
        second = users(anna=["ann@x.org", "desk"], Bob=[])
        project.policies.import_text(second, "test", "admin", "")
        for aliases in (("teams:29-a",), ()):
            sync_people(
                project.policies, [Person(id="ANN@x.org", aliases=aliases)], "test", "admin"
            )
        people = People(project.state)

    anna, bob = people.called("Anna"), people.called("bob")
    assert anna.ids == {"ann", "anna", "ann@x.org", "slack:U1", "teams:29-a", "desk"}
    assert people.called("teams:29-a").ids >= {"teams:29-a", "ann@x.org"}
    assert bob.ids == {"bob", "slack:U2"} and "Bob" not in bob
    assert (anna.doubtful, bob.doubtful) == ({"bob"}, {"anna"})
    assert "STRANGER" in people.called("stranger")


@pytest.mark.parametrize(
    "stored",
    [
        "ZOË O'NEIL",
        "WHERE name = 'Zoë O''Neil'",
        "WHERE name = 'Zoë O\\'Neil'",
        '{"asked": "Zo\\u00eb\\nO\\u0027Neil"}',
        "<h1>Zo&euml; O&#x27;Neil</h1>",
        "Zoe\u0308  O\u2019Ne\u200bil",
    ],
)
def test_a_text_is_found_however_it_was_spelt_or_escaped(stored):
    target = Target(text="Zoë O'Neil")
    assert target.is_in({"steps": [{"detail": stored}]})
    assert not target.is_in({"Zoë O'Neil": "Zoë O'Hara"})
