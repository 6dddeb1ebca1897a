"""The model chooses, and code checks. The model here is scripted."""

import pytest

from tests.support import hotels
from tests.support.model import Raw, scripted_model
from tests.support.postgres import free_port

WORDY = "how well did each territory do in 2024"
NEEDS_SQL = "which weekday is busiest"


def form(**fields):
    empty = {"needs": "form", "metrics": [], "group_by": [], "conditions": [], "period": ""}
    empty |= {"grain": "none", "order": "none", "limit": 0, "share": False, "compare": "none"}
    return empty | {"unknown": []} | fields


@pytest.fixture
def model():
    with scripted_model() as scripted:
        yield scripted


@pytest.fixture
def chat(own_root, model):
    settings = f"model: {{name: scripted, base_url: '{model.url}', retries: 0, timeout_seconds: 1}}"
    (own_root / "steward.yaml").write_text(settings)
    with hotels.Chat(own_root) as opened:
        yield opened


def test_the_vocabulary_goes_first(chat, model):
    assert chat("takings by region").model_calls == 0
    assert chat("takings by town").status == "clarify"
    assert chat("delete the void stays").status == "refused"
    assert model.requests == []


def test_a_form_is_compiled_and_its_dates_are_read_by_code(chat, model, matches):
    model.replies = [form(metrics=["takings"], group_by=["region"], period="2023")]
    answer = chat(WORDY)
    matches(answer, "SELECT region, sum(amount) FROM paid WHERE year(day) = 2024 GROUP BY 1")
    assert (answer.model_calls, answer.basis) == (1, "model_intent")


def test_a_follow_up_edits_the_models_reading_at_no_cost(chat, model, matches):
    model.replies = [form(metrics=["takings"], group_by=["region"])]
    answer = chat(WORDY, "only web")
    sql = (
        "SELECT region, sum(amount) FROM paid WHERE year(day) = 2024 AND channel = 'web' GROUP BY 1"
    )
    matches(answer, sql)
    assert len(model.requests) == 1


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        (WORDY, form(metrics=["profit"])),
        (WORDY, form(metrics=["takings"], group_by=["territory"])),
        (WORDY, form(metrics=["takings"], unknown=["well"])),
        (WORDY, form(needs="clarification")),
        (
            WORDY,
            form(
                metrics=["takings"],
                conditions=[{"field": "region", "test": "is", "values": ["Mars"]}],
            ),
        ),
        ("income from web", form(metrics=["takings"])),
        (
            "income excluding web",
            form(
                metrics=["takings"],
                conditions=[{"field": "channel", "test": "is", "values": ["web"]}],
            ),
        ),
        ("takings from loyal guests", form(metrics=["takings"])),
        (WORDY, Raw(content="Takings were 5.")),
        (WORDY, Raw(content='{"needs": "form"', finish_reason="length")),
    ],
)
def test_an_unsound_reading_gives_no_number(chat, model, question, reply):
    model.replies = [reply]
    answer = chat(question)
    assert (answer.status, answer.evidence, answer.model_calls) == ("clarify", (), 1)


def test_sql_is_repaired_once(chat, model, matches):
    sql = "SELECT dayname(booked_at) AS day, count(*) AS n FROM stays GROUP BY 1"
    model.replies = [form(needs="sql"), {"sql": "SELECT nope FROM stays"}, {"sql": sql}]
    answer = chat(NEEDS_SQL)
    matches(answer, sql)
    assert (answer.route, answer.model_calls) == ("agent", 3)
    assert "A model wrote this SQL" in answer.notices[0]


@pytest.mark.parametrize(
    ("sql", "status"),
    [
        ("SELECT email FROM guests", "clarify"),
        ("SELECT 42", "clarify"),
        ("DELETE FROM stays", "refused"),
    ],
)
def test_the_gateway_holds_whatever_the_model_writes(chat, model, sql, status):
    model.replies = [form(needs="sql"), {"sql": sql}, {"sql": sql}]
    answer = chat(NEEDS_SQL, asker="north")
    assert (answer.status, answer.evidence) == (status, ())


def test_the_prompt_holds_only_what_the_asker_sees(chat, model):
    model.replies = [form(needs="sql"), {"sql": ""}]
    chat("which weekday is busiest in Braga", asker="north")
    assert "Braga" in model.prompts
    for hidden in ("guests", "email", "home_town", "Faro", "Sul", "A chain of hotels"):
        assert hidden not in model.prompts


def test_a_lookup_by_email_works_without_the_model_seeing_it(chat, model, matches):
    sql = "SELECT count(*) FROM stays JOIN guests ON guests.id = guest_id WHERE email = '{}'"
    model.replies = [form(needs="sql"), {"sql": sql.format("<EMAIL_1>")}]
    matches(chat("how often did guest7@example.com drop by"), sql.format("guest7@example.com"))
    assert "guest7" not in model.prompts


@pytest.mark.parametrize(
    ("reply", "fix"),
    [
        (Raw(401), "OPENAI_API_KEY"),
        (Raw(404), "STEWARD_MODEL"),
        (Raw(delay=1.5), "timeout_seconds"),
    ],
)
def test_a_failing_model_names_the_fix(chat, model, reply, fix):
    model.replies = [reply]
    answer = chat(WORDY)
    assert (answer.status, fix in answer.text) == ("failed", True)


def test_an_unreachable_model_names_its_address_and_not_its_password(own_root):
    address = f"127.0.0.1:{free_port()}/v1"
    settings = f"model: {{name: m, base_url: 'http://me:secret@{address}', retries: 0}}"
    (own_root / "steward.yaml").write_text(settings)
    with hotels.Chat(own_root) as chat:
        answer = chat(WORDY)
    assert (answer.status, address in answer.text, "secret" in answer.text) == (
        "failed",
        True,
        False,
    )
