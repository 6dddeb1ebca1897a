"""How a message relates to the thread before it."""

from steward.agent.analyses.dispatch import is_request, requests_in
from steward.agent.memory.corrections import looks_like_lesson, read_lessons
from steward.agent.parse.parser import Parser
from steward.agent.queries.dates import intent_of
from steward.agent.tasks.asking import AskBack, NotUnderstood
from steward.agent.tasks.task import Last
from steward.agent.tasks.thread import Asked, Context

MAX_QUESTION_LENGTH = 1_000
MAX_FILLING_WORDS = 4
MAX_REPLY_WORDS = 12


class Listener:
    def __init__(self, parser: Parser, before: Context, last: Last) -> None:
        self._earlier = intent_of(parser.queries.wording, last.query) if last.query else None
        self._parser, self._before = parser, before

    def understands(self, text: str) -> bool:
        """Whether a message that does not mention Steward is meant for it."""
        pending = self._before.pending
        if self._before.awaits_correction or (pending and pending.resumed(text)):
            return True
        if len(text) > MAX_QUESTION_LENGTH:
            return False
        try:
            if is_request(text, self._before.analysis):
                tokens = self._parser.tokens(text, search=False)
                is_brief = len(tokens) <= MAX_FILLING_WORDS and self._before.asked
                return bool(self._before.state or is_brief or tokens.of_kind("name", "value"))
            if looks_like_lesson(text) and read_lessons(self._parser, text, self._earlier, False):
                return True
            # Talk between people is not looked up in the warehouse.
            tokens = self._parser.tokens(text, search=False)
            is_edit = tokens.words("only", "not", "again") or (tokens and tokens[0].has("and"))
            self._parser.draft(text, has_measures=True, search=bool(is_edit))
        except NotUnderstood:
            return False
        except AskBack:
            return True
        return True

    def filling(self, text: str) -> Asked | None:
        """A short reply to "I do not know X" stands in for X."""
        pending = self._before.pending
        if pending and pending.is_open:
            return None if self._stands_alone(text) else pending.filled(text)
        filled = (
            pending.filled(text) if pending and len(text.split()) <= MAX_FILLING_WORDS else None
        )
        if filled is None or looks_like_lesson(text):
            return None
        tokens = self._parser.tokens(text, search=False)
        if tokens.words("by", "each", "prep"):
            return None
        if any(requests_in(filled.text)) and tokens.of_kind("name", "value", "date"):
            return filled
        try:
            self._parser.intent(filled.text, self._earlier)
        except NotUnderstood:
            return None
        except AskBack:
            return filled
        return filled

    def _stands_alone(self, text: str) -> bool:
        try:
            return bool(self._parser.intent(text).measures) and len(text.split()) > 2
        except AskBack:
            return len(text.split()) > MAX_REPLY_WORDS
