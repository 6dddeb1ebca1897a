"""A fitting passage is in a model's opening prompt, for those who may read it."""

from tests.support.model import GIVE_UP

RULE = "# Heron\nA lapsed guest is one with no stay for 400 days."


def test_a_passage_is_told_and_traced_only_with_access(with_model, model):
    with_model.ingest(with_model.write("rule.md", RULE), "user:admin")
    for asker, is_told in (("admin", True), ("second", False)):
        model.requests.clear()
        model.replies = [GIVE_UP]
        answer = with_model("count lapsed guests", asker=asker)
        step = [step for step in answer.trace.steps if step.kind == "context"][-1]
        assert ("400 days" in model.requests[0]["messages"][1]["content"]) == is_told
        assert ("Heron" in answer.model_dump_json(), bool(step.detail["documents"])) == (
            is_told,
        ) * 2
