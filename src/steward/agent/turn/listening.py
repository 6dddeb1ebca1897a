"""How a message relates to the thread before it: a reply, small talk, or talk between people."""

import re
from collections.abc import Collection

from steward.agent.analyses.runner import Runner
from steward.agent.language import ATOM, function_words, meanings
from steward.agent.memory.reading import looks_like_lesson
from steward.agent.parse.cues import Cues
from steward.agent.parse.message import Message
from steward.agent.parse.parser import Parser
from steward.agent.parse.segments import Segmenter
from steward.agent.parse.tokens import Tokens
from steward.agent.tasks.asking import AskBack, NotUnderstood
from steward.agent.tasks.query import Query
from steward.agent.tasks.task import Last
from steward.agent.tasks.thread import Asked, Context, Pending
from steward.catalog.words import fold, value_key

MAX_QUESTION_LENGTH = 1_000
MAX_FILLING_WORDS = 4
MAX_REPLY_WORDS = 12
# People ask each other for these just as often: "what do you mean?", "send me it every Monday".
_NEED_A_MENTION = ("define", "cookbook", "search_documents", "digest")
_CUES = Cues(__file__)


class _IndexParser(Parser):
    """Knows the values of the index, and searches the warehouse for no others."""

    def tokens_of(self, segmenter: Segmenter, free: Collection[int], *, search: bool) -> Tokens:
        return super().tokens_of(segmenter, free, search=False)


class Listener:
    def __init__(self, parser: Parser, runner: Runner, before: Context, last: Last) -> None:
        self._parser, self._runner, self._before, self._last = parser, runner, before, last

    def understands(self, text: str) -> bool:
        """Whether a message that does not mention Steward is meant for it."""
        if self._before.awaits_correction or self.resumed(text) or self.declines(text):
            return True
        if len(text) > MAX_QUESTION_LENGTH:
            return False
        message = Message(self._parser, text)
        if message.is_spent or small_talk(message):
            return False
        tokens = message.tokens()
        # Talk between people is not looked up in the warehouse.
        is_edit = tokens.words("only", "not", "again") or tokens[0].has("and")
        if not (is_edit or looks_like_lesson(message)):
            parser = _IndexParser(self._parser.queries)
            parser.taught = self._parser.taught
            message = Message(parser, text)
        try:
            task = self._runner.read(message, self._last)
        except NotUnderstood:
            return False
        except AskBack:
            return True
        is_to_anyone = task.kind == "alert" and message.find(_CUES["to_a_colleague"])
        if task.kind in _NEED_A_MENTION or is_to_anyone:
            return False
        is_follow_up = isinstance(task, Query) or type(task) is type(self._last.task)
        is_brief = len(tokens) <= MAX_FILLING_WORDS and self._last.task is not None
        return is_follow_up or is_brief or bool(tokens.of_kind("name", "value"))

    def resumed(self, text: str) -> Asked | None:
        """Returns the question to go on with, if the message picks one of the options."""
        pending = self._before.pending
        option = pending and _picked(pending, text)
        return pending.choosing(option) if pending and option else None

    def declines(self, text: str) -> bool:
        """Whether the message only says no to a confirmation, or to all of a choice's options."""
        pending = self._before.pending
        if pending is None or pending.is_open or not pending.options:
            return False
        return tuple(atom for atom in ATOM.findall(fold(text)) if atom != ",") in _CUES["declining"]

    def filling(self, text: str) -> Asked | None:
        """Returns the question with a short reply to "I do not know X" in the place of X."""
        pending = self._before.pending
        if pending and pending.is_open:
            return None if self._stands_alone(text) else pending.filled(text)
        is_short = len(text.split()) <= MAX_FILLING_WORDS
        filled = pending.filled(text) if pending and is_short else None
        if filled is None:
            return None
        reply = Message(self._parser, text)
        if reply.is_spent or looks_like_lesson(reply) or reply.tokens().words("by", "each", "prep"):
            return None
        try:
            self._runner.read(Message(self._parser, filled.text), self._last)
        except NotUnderstood:
            return None
        except AskBack:  # it is read, though there is a choice to make
            return filled
        return filled

    def _stands_alone(self, text: str) -> bool:
        """Whether a reply to an open question is a new question instead."""
        try:
            query = self._runner.read(Message(self._parser, text), Last()).main_query()
        except AskBack:
            return len(text.split()) > MAX_REPLY_WORDS
        return bool(query and query.measures) and len(text.split()) > 2


def looks_long(text: str) -> bool:
    """Whether a message may ask for slow work, by its words alone and before any look-up."""
    said = f" {' '.join(ATOM.findall(fold(text[:MAX_QUESTION_LENGTH])))} "
    return any(f" {' '.join(phrase)} " in said for phrase in _CUES["long_work"])


def asks_to_write(message: Message, *, may_edit: bool) -> bool:
    """Whether a message that no reader knows asks to change the warehouse's data.

    With `may_edit`, "remove the small ones" may be about the last answer, which a model can tell.
    """
    words = (t for t in message.tokens() if not t.has("filler", "again", "and", "until"))
    first = next(words, None)
    if first is None or "write" not in first.classes or message.find(_CUES["no_write"]):
        return False
    return not (may_edit and message.part(first.start, first.end).find(_CUES["edit_of_answer"]))


def small_talk(message: Message) -> str:
    """Returns the reply to a message that only greets or thanks, else nothing."""
    for kind in ("thanks", "greeting"):
        rest = message.copy()
        if rest.take(_CUES[kind]) and rest.is_spent:
            return message.wording.say(f"reply_to_{kind}")
    return ""


def _picked(pending: Pending, reply: str) -> str | None:
    """Returns the option that the reply names by its label, its number or words of its own."""
    options, said = pending.options, value_key(reply)
    exact = [option for option in options if option == reply]
    exact = exact or [option for option in options if value_key(option) == said]
    if len(exact) == 1:
        return exact[0]
    if len(options) == 1 and "yes" in function_words().get(said, ()):
        return options[0]
    words = [word for word in said.split() if not _frames_a_choice(word)]
    if number := re.fullmatch(r"(?:option |第 )?(\S+)(?: one| 个)?", " ".join(words)):
        place = int(number[1]) if number[1].isdecimal() else meanings("ordinals").get(number[1])
        if place and place <= len(options):
            return options[place - 1]
    named = set(words) - {"one"}
    holding = [each for each in pending.choices if named and named <= set(value_key(each).split())]
    return holding[0] if len(holding) == 1 else None


def _frames_a_choice(word: str) -> bool:
    classes = function_words().get(word, frozenset())
    return (word,) in _CUES["choosing"] or not classes.isdisjoint({"filler", "by"})
