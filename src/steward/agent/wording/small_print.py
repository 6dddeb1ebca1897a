"""The lines that every surface shows below an answer."""

from steward.agent.language import say
from steward.agent.tasks.answer import Answer


def small_print(answer: Answer) -> tuple[str, ...]:
    """Returns how the question was read, then the answer's notices."""
    if not answer.reading:
        return answer.notices
    return (say("read_as", answer.language, reading=answer.reading), *answer.notices)
