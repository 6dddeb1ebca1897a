"""Whether an asker went on to settle a question in its thread."""

from steward.agent.language import function_words
from steward.bot.service.turns import Turn
from steward.catalog.words import name_key, value_key

LONGEST_NAME = 4  # words
# The classes of the words that frame a question, and say nothing of what it asks for.
_FRAMING = {"filler", "opening", "pronoun", "show", "which", "verb", "auxiliary", "we", "prep"}


def settles(later: Turn, earlier: Turn, *, is_next: bool) -> bool:
    """Whether the later turn replies to the earlier one, or answers it in other words."""
    gap, answer = earlier.answer.gap, later.answer
    if gap is None or not (answer.gap or answer.evidence or answer.task):  # a "no", or thanks
        return False
    if is_next and answer.trace and answer.trace.message == "reply":
        return True  # if the reply is asked back too, the question lives on in that turn
    if not answer.evidence:
        return False
    asked, answered = _words(gap.asked["text"]), _words(question_answered(later))
    if asked <= answered:
        return asked == answered or (is_next and not gap.words)
    # Another name stands for the unknown word, and all else is as it was.
    kept, added = asked - _words(" ".join(gap.words)), answered - asked
    is_name = 0 < len(added) <= LONGEST_NAME and added.isdisjoint(function_words())
    return bool(kept) and kept <= answered and is_name


def question_answered(turn: Turn) -> str:
    """Returns the question that the turn dealt with: after a reply, more than its own message."""
    if turn.answer.gap:
        return str(turn.answer.gap.asked["text"])
    return str((turn.answer.context or {}).get("asked", {}).get("text", turn.question))


def _words(text: str) -> set[str]:
    words = value_key(text).split()
    return {name_key([w]) for w in words if _FRAMING.isdisjoint(function_words().get(w, ()))}
