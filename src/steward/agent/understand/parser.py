"""Understands a question by vocabulary alone, and only if every word is accounted for."""

from collections.abc import Callable, Mapping

from steward.agent.asking import NotUnderstood
from steward.agent.intent import Intent
from steward.agent.understand.binding import Binding
from steward.agent.understand.clauses import left_over, read_clauses
from steward.agent.understand.draft import Draft
from steward.agent.understand.lookup import Lookup
from steward.agent.understand.meanings import Meanings
from steward.agent.understand.offers import ask_about_unknown, ask_for_measure
from steward.agent.understand.segments import Segmenter, Taught
from steward.agent.understand.settle import maybe_values, read_verbs_as_dates, settle
from steward.agent.understand.shape import NoMeasure
from steward.agent.understand.tokens import Token, Tokens, Value
from steward.agent.understand.values import ValueFinder
from steward.agent.work import Work
from steward.catalog.words import value_key


class Parser:
    def __init__(self, work: Work) -> None:
        self.work = work
        self.meanings = Meanings(work)
        self.finder = ValueFinder(work, self.meanings)
        # The names from memory that occur in a text.
        self.taught: Callable[[str], Mapping[str, Taught]] = lambda text: {}

    def intent(self, text: str, last: Intent | None = None, *, as_figure: bool = False) -> Intent:
        """With `as_figure`, a table's name alone counts its rows instead of listing them."""
        draft = self.draft(text, has_measures=bool(last and last.measures))
        if as_figure:
            draft.marks.add("figure")
        try:
            intent = Binding(self.work, self.meanings, draft, last).intent()
        except NoMeasure:
            raise ask_for_measure(self.work, text) from None
        self._confirm_guesses(intent)
        return intent

    def draft(self, text: str, *, has_measures: bool = False, search: bool = True) -> Draft:
        tokens = self.tokens(text, search=search)
        if tokens.of_kind("unknown"):
            raise ask_about_unknown(self.work, text, tokens)
        for word in maybe_values(tokens):
            self._ask_if_value(word)
        draft = read_clauses(tokens, text, self.meanings, has_measures)
        if left := left_over(draft, self.meanings):
            words = self.work.naming.listed(self.work.say("quoted", text=t.text) for t in left)
            raise NotUnderstood(self.work.say("not_placed", words=words))
        if not (tokens.of_kind("name", "value", "grain") or _says_something(draft)):
            raise ask_for_measure(self.work, "")
        return draft

    def tokens(self, text: str, *, search: bool = True) -> Tokens:
        """`search` also looks in the warehouse for values that the index lacks."""
        segmenter = Segmenter(text, self.work.view, self.finder, self.taught(text))
        tokens = self._settled(segmenter)
        if search and Lookup(self.work, self.meanings, self.finder).extend(segmenter, tokens):
            return self._settled(segmenter)
        return tokens

    def _settled(self, segmenter: Segmenter) -> Tokens:
        tokens = segmenter.tokens()
        settle(tokens, segmenter.text, self.meanings)
        read_verbs_as_dates(tokens, self.meanings)
        return tokens

    def _confirm_guesses(self, intent: Intent) -> None:
        work = self.work
        tables = [
            table for measure in intent.measures for table in work.definitions.tables(measure)
        ]
        tables = tables or [intent.rows_of or work.definitions.home(f) for f in intent.groups[:1]]
        for table in filter(work.view.is_guess, filter(None, tables or [intent.rows_of])):
            if not any(table in label for label in work.choices.made.values()):
                work.naming.cite(table)
                text = work.say("which_of_many", table=table)
                work.choices.pick(f"table:{table}", text, {table: True}, confirm=True)

    def _ask_if_value(self, word: Token) -> None:
        work = self.work
        # Titles and people's names hold every word there is; only categories are worth asking.
        options: dict[str, Value | None] = {
            work.say("is_in", name=work.naming.field(value.field), values=value.values[0]): value
            for value in word.values
            if not self.meanings.is_label(value.field)
        }
        if options:
            options[work.say("ordinary_word")] = None
            key, text = f"word:{value_key(word.text)}", work.say("which", text=word.text)
            if value := work.choices.pick(key, text, options):
                word.kind, word.values = "value", (value,)


def _says_something(draft: Draft) -> bool:
    marks = draft.marks & {"share", "change", "running", "trend", "target"}
    return bool(draft.windows or draft.zone or draft.grain or draft.rank or marks)
