"""Answers "how do we define X?" with the passage that says so."""

from contextlib import suppress

from steward.agent.analyses.dispatch import analyse
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.analyses.prose.defining import SURE, strength
from steward.agent.answer import Answer
from steward.agent.asking import AskBack
from steward.agent.prose.shelf import candidates, fitting, read
from steward.agent.understand.segments import QUOTES
from steward.agent.work import Work
from steward.catalog.documents import Excerpt
from steward.catalog.words import spoken

MAX_RIVALS = 2
MAX_OTHER_NAMES = 4
LONGEST_RIVAL = 300
_CUES = "defined means definition"  # among hundreds of mentions, these bring up the definition


def answer(inquiry: Inquiry, request: str, parts: dict[str, str]) -> Answer | None:
    work, topic = inquiry.work, parts["topic"].strip(QUOTES + " ")
    is_explicit = request in ("about", "define")
    if not (is_explicit or work.access.documents):
        return None
    if request == "unknown" and not inquiry.parser.tokens(topic, search=False).of_kind("unknown"):
        return None
    names = _names(inquiry, topic)
    defining = _defining(work, names)
    if not (defining or is_explicit):
        return None
    # The catalog may define it too.
    other = None
    with suppress(AskBack):
        other = analyse(inquiry, "", skipping=("prose",)) if request != "about" else None
    lines = [other[1].text] if other and other[1].status == "answered" else []
    if defining:
        rivals = [excerpt for excerpt, points in defining[1:] if points >= SURE][:MAX_RIVALS]
        lines.append(_quoted(work, [defining[0][0], *rivals]))
    elif near := next(filter(None, (fitting(work, name) for name in names)), None):
        lines += [work.say("prose_closest", topic=topic)] if request == "define" else []
        lines.append(_quoted(work, near[:1]))
    inquiry.intent, inquiry.state, inquiry.is_command = inquiry.last, {}, True
    if not lines:
        return work.answer(work.say("prose_nothing", topic=topic), "clarify")
    return work.answer("\n\n".join(lines), steps=(work.say("prose_step"),))


def _names(inquiry: Inquiry, topic: str) -> list[str]:
    """A metric's other names let a question find a document in another language."""
    work, tokens = inquiry.work, inquiry.parser.tokens(topic, search=False)
    named = [token for token in tokens if not token.has("filler")]
    measures = inquiry.parser.meanings.metrics(named[0]) if len(named) == 1 else []
    metrics = [work.definitions.metric(measure) for measure in measures if measure.metric]
    others = [spoken(name) for metric in metrics for name in (metric.name, *metric.synonyms)]
    return list(dict.fromkeys([topic, *others[:MAX_OTHER_NAMES]]))


def _defining(work: Work, names: list[str]) -> list[tuple[Excerpt, int]]:
    """Surest first, under the first name that any passage defines."""
    for name in names:
        near = [*candidates(work, name), *candidates(work, f"{name} {_CUES}")]
        points = {found.excerpt: strength(found.excerpt.passage, name) for found in near}
        if found := [(excerpt, each) for excerpt, each in points.items() if each]:
            return sorted(found, key=lambda pair: -pair[1])
    return []


def _quoted(work: Work, excerpts: list[Excerpt]) -> str:
    best, *rivals = read(work, excerpts, "quote")
    for rival in rivals:
        text = rival.text[:LONGEST_RIVAL] + "…" * (len(rival.text) > LONGEST_RIVAL)
        work.note("prose_also", citation=rival.citation, text=text)
    return work.say("prose_passage", text=best.text, citation=best.citation)
