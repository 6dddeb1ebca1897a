"""A question and the edits that followed it in the thread, read afresh for each answer."""

import re
from collections.abc import Callable

from steward.agent.analyses.dispatch import requests_in
from steward.agent.analyses.entity_events.phrase import Phrase
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.parse.offers import unknown_phrases, without_unknown
from steward.agent.scope.known import known_fields
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.asking import AskBack, NotUnderstood
from steward.agent.tasks.intent import Intent, Measure

MAX_EDITS = 12
_USED = {"measures", "groups", "filters", "period", "zone", "grain", "fiscal"}


class Reading:
    def __init__(self, inquiry: Inquiry, texts: list[str]) -> None:
        self.inquiry, self.queries, self.parser = inquiry, inquiry.queries, inquiry.parser
        self._phrases = [Phrase(self.parser, text) for text in texts]
        self.phrase = self._phrases[0]

    def is_ordinary(self) -> bool:
        """Where the catalog knows every word, as with a column called "tier", its meaning wins."""
        return not self.parser.tokens(self.phrase.typed, search=False).of_kind("unknown")

    def option(self, name: str) -> re.Match[str] | None:
        """As it was last said."""
        found = [match for phrase in self._phrases for match in phrase.take(name)]
        return found[-1] if found else None

    def intent(self, measure: Measure) -> Intent:
        """The period, conditions and split that the remaining words put on the measure's rows."""
        intent = Intent(measures=(measure,))
        self.require_known()
        for phrase in self._phrases:
            if not _is_blank(self.inquiry, phrase.rest):
                intent = self._edited(intent, phrase)
        self.queries.is_follow_up = len(self._phrases) > 1
        is_split_twice = len(intent.groups) > 1
        if set(intent.model_dump(exclude_defaults=True)) - _USED or is_split_twice:
            raise NotUnderstood(self.queries.wording.say("journey_too_much"))
        self.inquiry.state = {
            "texts": [phrase.typed for phrase in self._phrases],
            "chosen": self.queries.wording.choices.made,
            "intent": intent.model_dump(mode="json", exclude_defaults=True),
        }
        return intent

    def checked(self, intent: Intent, measure: Measure, name: str) -> Intent:
        """For an analysis of this measure's rows, called `name`, and of no other."""
        queries, definitions = self.queries, self.queries.definitions
        wording = queries.wording
        if intent.measures != (measure,):
            others = wording.listed(map(wording.measure, intent.measures))
            raise NotUnderstood(wording.say("not_placed", words=others))
        [table] = definitions.tables(measure)
        for field in (*intent.groups, *(condition.field for condition in intent.filters)):
            if not definitions.reaches(table, field):
                able = [f for f in known_fields(queries.view) if definitions.reaches(table, f)][:6]
                text = wording.say("cannot_split", name=name, field=wording.field(field))
                names = wording.listed(map(wording.field, able), "or")
                raise AskBack(
                    text + (wording.say("journey_can_split", names=names) if able else "")
                )
        return self.inquiry.prepared(intent)

    def require_known(self) -> None:
        """Before any other question is asked, so that a model may take over what is not ours."""
        queries, phrase = self.queries, self.phrase
        wording = queries.wording
        phrase.take_filler("filler")
        tokens = self.parser.tokens(phrase.rest)
        if unknown := unknown_phrases(phrase.rest, tokens):
            words = wording.listed(wording.say("quoted", text=each.text) for each in unknown)
            without = {wording.say("leave_out", words=words): without_unknown(phrase.typed, tokens)}
            raise NotUnderstood(wording.say("journey_unknown", words=words), questions=without)

    def _edited(self, intent: Intent, phrase: Phrase) -> Intent:
        try:
            return self.parser.intent(phrase.rest, intent)
        except AskBack as back:
            back.questions, back.blank = {}, None  # they lack the words that were taken
            raise


Respond = Callable[[Reading], Answer | None]


def carry_on(inquiry: Inquiry, respond: Respond, *options: str) -> Answer | None:
    """For a message that only edits the last one, such as "by region" or one of the `options`."""
    state, queries = inquiry.state, inquiry.queries
    phrase = Phrase(inquiry.parser, inquiry.text)
    has_option = [match for name in options for match in phrase.take(name)]
    if any(requests_in(inquiry.text)) or len(state["texts"]) > MAX_EDITS:
        return None
    queries.wording.choices.made = state["chosen"] | queries.wording.choices.made
    if not _is_blank(inquiry, phrase.rest):
        last = Intent.model_validate(state["intent"])
        try:
            edited = inquiry.parser.intent(phrase.rest, last)
        except NotUnderstood:
            return None
        if not queries.is_follow_up or edited.measures != last.measures:
            return None
    elif not has_option:
        return None
    return respond(Reading(inquiry, [*state["texts"], inquiry.text]))


def _is_blank(inquiry: Inquiry, text: str) -> bool:
    empty = ("filler", "prep", "and", "by", "each", "show", "is", "with", "which", "all", "again")
    return all(token.has(*empty) for token in inquiry.parser.tokens(text, search=False))
