"""Answers "how do we define X?" from the catalog, and with the passage that says so."""

from dataclasses import replace

from steward.agent.analyses.dispatch import analyse
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.documents.shelf import candidates, fitting, read
from steward.agent.parse.parser import Parser
from steward.agent.parse.segments import QUOTES
from steward.agent.queries.queries import Queries
from steward.agent.reference.passages.defining import SURE, entry_for, strength
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.asking import AskBack
from steward.catalog.documents import Excerpt
from steward.catalog.words import spoken

MAX_WEIGHED = 60
MAX_RIVALS = 2
MAX_OTHER_NAMES = 4
LONGEST_RIVAL = 300
_CUES = "defined means definition"  # among hundreds of mentions, these bring up the definition


def answer(inquiry: Inquiry, request: str, parts: dict[str, str]) -> Answer | None:
    queries, topic = inquiry.queries, parts["topic"].strip(QUOTES + " ")
    wording = queries.wording
    is_explicit = request in ("about", "define")
    if not (is_explicit or queries.access.documents):
        return None
    if request == "unknown" and not inquiry.parser.tokens(topic, search=False).of_kind("unknown"):
        return None
    names = _names(inquiry.parser, topic)
    found = _defining(queries, names)
    if not (found or is_explicit):
        return None
    own = None if request == "about" else _from_catalog(inquiry, may_ask_back=not found)
    lines = [own.text] if own else []
    if not (found or own):
        found = next(filter(None, (fitting(queries, name) for name in names)), [])[:1]
        lines += [wording.say("prose_closest", topic=topic)] if request == "define" else []
    inquiry.intent, inquiry.state, inquiry.is_command = inquiry.last, {}, True
    if not found:
        return own or wording.answer(wording.say("prose_nothing", topic=topic), "clarify")
    text, whole = "\n\n".join([*lines, _quoted(queries, found)]), own or wording.answer("")
    return whole.model_copy(
        update={"text": text, "steps": (*whole.steps, wording.say("prose_step"))}
    )


def _from_catalog(inquiry: Inquiry, may_ask_back: bool) -> Answer | None:
    try:
        found = analyse(inquiry, "", skipping=("prose",))
    except AskBack:
        if may_ask_back:
            raise
        return None
    return found[1] if found and found[1].status == "answered" else None


def _names(parser: Parser, topic: str) -> list[str]:
    """A metric's other names let a question find a document in another language."""
    named = [token for token in parser.tokens(topic, search=False) if not token.has("filler")]
    measures = parser.meanings.metrics(named[0]) if len(named) == 1 else []
    metrics = [parser.queries.definitions.metric(measure) for measure in measures if measure.metric]
    others = [spoken(name) for metric in metrics for name in (metric.name, *metric.synonyms)]
    return list(dict.fromkeys([topic, *others[:MAX_OTHER_NAMES]]))


def _defining(queries: Queries, names: list[str]) -> list[Excerpt]:
    """The surest, then its rivals, under the first name that any passage defines."""
    for name in names:
        near = [
            c
            for query in (name, f"{name} {_CUES}")
            for c in candidates(queries, query, 0, MAX_WEIGHED)
        ]
        points = {found.excerpt: strength(found.excerpt.passage, name) for found in near}
        if found := sorted(filter(points.get, points), key=lambda excerpt: -points[excerpt]):
            rivals = [excerpt for excerpt in found[1:] if points[excerpt] >= SURE][:MAX_RIVALS]
            return [replace(e, passage=entry_for(e.passage, name)) for e in (found[0], *rivals)]
    return []


def _quoted(queries: Queries, excerpts: list[Excerpt]) -> str:
    best, *rivals = read(queries, excerpts, "quote")
    for rival in rivals:
        text = rival.text[:LONGEST_RIVAL] + "…" * (len(rival.text) > LONGEST_RIVAL)
        queries.wording.note("prose_also", citation=rival.citation, text=text)
    return queries.wording.say("prose_passage", text=best.text, citation=best.citation)
