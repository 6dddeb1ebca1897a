"""The model client: providers, failures and budgets. The model here is scripted."""

import json

import pytest

from tests.support import hotels
from tests.support.model import Raw, run
from tests.support.postgres import free_port

WORDY = "how well did each territory do in 2024"
BY_REGION = run(
    {"kind": "query", "measures": [{"metric": "takings"}], "groups": [{"name": "region"}]}
)


def test_the_vocabulary_goes_first(chat, model):
    assert chat("takings by region").model_calls == 0
    assert chat("delete the void stays").status == "refused"
    assert model.requests == []


def test_a_malformed_reply_is_repaired(chat, model):
    model.replies = [
        Raw(content='{"plan": "'),
        BY_REGION,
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
    model.replies = [failure, BY_REGION]
    answer = chat_with(fallback={"name": "spare", "base_url": model.url})(WORDY)
    assert (answer.status, answer.trace.model) == ("answered", "spare")
    assert [request["model"] for request in model.requests] == ["scripted", "spare"]


def test_a_busy_server_is_tried_again(chat_with, model):
    model.replies = [Raw(429), BY_REGION]
    assert chat_with(retries=1)(WORDY).status == "answered"


def test_the_daily_budget_holds_across_processes_and_spares_the_vocabulary(chat_with, model):
    settings = {"prices": {"input": 1_000, "output": 10_000}, "budget": {"daily_cost": 0.2}}
    model.replies = [BY_REGION]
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
    reply = json.dumps(BY_REGION)
    model.replies = [Raw(content=f"<think>{{secret}}</think>Here:\n```json\n{reply}\n```")]
    answer = chat_with(provider=provider)(WORDY)
    (sent,) = model.requests
    assert sent.pop("response_format", {}).get("type") == json_mode
    assert set(sent) == {"model", "messages", *options}
    assert answer.status == "answered"
    assert "secret" not in answer.trace.model_dump_json()
