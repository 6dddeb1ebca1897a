"""The model chooses, and code checks. The model here is scripted."""

import json

import pytest

from tests.support import hotels
from tests.support.model import GIVE_UP, Raw, form
from tests.support.postgres import free_port

WORDY = "how well did each territory do in 2024"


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
    model.replies = [reply, *[GIVE_UP] * 3]
    answer = chat(question)
    assert (answer.status, answer.evidence) == ("clarify", ())


def test_a_malformed_form_is_repaired(chat, model):
    model.replies = [
        Raw(content='{"needs": "form"'),
        form(metrics=["takings"], group_by=["region"]),
    ]
    assert (chat(WORDY).status, len(model.requests)) == ("answered", 2)


@pytest.mark.parametrize(
    ("reply", "fix"),
    [
        (Raw(401), "OPENAI_API_KEY"),
        (Raw(404), "STEWARD_MODEL"),
        (Raw(delay=1.5), "timeout_seconds"),
    ],
)
def test_a_failing_model_names_the_fix(chat_with, model, reply, fix):
    model.replies = [reply]
    answer = chat_with(timeout_seconds=1 if reply.delay else 20)(WORDY)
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


@pytest.mark.parametrize("failure", [Raw(503), Raw(finish_reason="content_filter")])
def test_the_fallback_answers_when_the_first_model_does_not(chat_with, model, failure):
    model.replies = [failure, form(metrics=["takings"], group_by=["region"])]
    answer = chat_with(fallback={"name": "spare", "base_url": model.url})(WORDY)
    assert (answer.status, answer.trace.model) == ("answered", "spare")
    assert [request["model"] for request in model.requests] == ["scripted", "spare"]


def test_a_busy_server_is_tried_again(chat_with, model):
    model.replies = [Raw(429), form(metrics=["takings"], group_by=["region"])]
    assert chat_with(retries=1)(WORDY).status == "answered"


def test_the_daily_budget_holds_across_processes_and_spares_the_vocabulary(chat_with, model):
    settings = {"prices": {"input": 1_000, "output": 10_000}, "budget": {"daily_cost": 0.2}}
    model.replies = [form(metrics=["takings"], group_by=["region"])]
    assert chat_with(**settings)(WORDY).trace.usage.cost == pytest.approx(0.2)
    restarted = chat_with(**settings)
    assert "daily_cost" in restarted(WORDY).text
    assert (restarted("takings by region").status, len(model.requests)) == ("answered", 1)


@pytest.mark.parametrize(
    ("provider", "options", "json_mode"),
    [
        ("openai", {"max_completion_tokens", "store"}, "json_schema"),
        ("azure", {"max_completion_tokens", "store"}, "json_schema"),
        ("claude", {"max_completion_tokens"}, None),
        ("gemini", {"max_completion_tokens"}, "json_schema"),
        ("deepseek", {"max_tokens"}, "json_object"),
        ("qwen", {"max_tokens"}, "json_object"),
    ],
)
def test_each_provider_is_sent_only_what_it_takes(chat_with, model, provider, options, json_mode):
    reply = json.dumps(form(metrics=["takings"], group_by=["region"]))
    model.replies = [Raw(content=f"<think>{{secret}}</think>Here:\n```json\n{reply}\n```")]
    answer = chat_with(provider=provider)(WORDY)
    (sent,) = model.requests
    assert sent.pop("response_format", {}).get("type") == json_mode
    assert set(sent) == {"model", "messages", *options}
    assert answer.status == "answered"
    assert "secret" not in answer.trace.model_dump_json()
