"""Notes why a question got no answer, so that it can be asked again once that is mended."""

from contextlib import suppress

from steward.agent.tasks.answer import Answer, Gap
from steward.agent.tasks.thread import Asked
from steward.agent.turn.dialogue import Dialogue
from steward.policy.request import Request


def with_gap(
    answer: Answer, text: str, request: Request, dialogue: Dialogue | None, rule: str
) -> Answer:
    """Adds the gap to a question's answer that is none. Thumbs and corrections get no gap."""
    if answer.status == "answered" or not answer.trace or answer.trace.message == "other":
        return answer
    asked = (dialogue and dialogue.asked) or Asked(text=text)
    stored = asked.model_dump(mode="json", exclude_defaults=True)
    gap = Gap(asked=stored, question=request.question, rule=rule)
    if dialogue and not answer.interrupted:
        queries = dialogue.parser.queries
        if dialogue.asked:
            gap = gap.model_copy(update={"question": queries.protected(asked.text)})
        if unknown := dialogue.unknown:
            words = tuple(map(queries.protected, unknown.words))
            gap = gap.model_copy(update={"words": words, "stands_for": unknown.stands_for})
        # Finding the catalog's today may be what failed. Then the day of its asking has to do.
        with suppress(Exception):
            gap = gap.model_copy(update={"today": queries.scope.today()})
    return answer.model_copy(update={"gap": gap})
