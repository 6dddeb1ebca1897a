"""Understands a question by vocabulary alone, and only if every word is accounted for."""

from collections.abc import Callable, Mapping

from steward.agent.parse.binding import Binding
from steward.agent.parse.clauses import left_over, read_clauses
from steward.agent.parse.draft import Draft
from steward.agent.parse.lookup import Lookup
from steward.agent.parse.meanings import Meanings
from steward.agent.parse.offers import ask_about_unknown, ask_for_measure
from steward.agent.parse.segments import Segmenter, Taught
from steward.agent.parse.settle import maybe_values, read_verbs_as_dates, settle
from steward.agent.parse.shape import NoMeasure
from steward.agent.parse.tokens import Token, Tokens, Value
from steward.agent.parse.values import ValueFinder
from steward.agent.queries.queries import Queries
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Intent
from steward.catalog.words import value_key


class Parser:
    def __init__(self, queries: Queries) -> None:
        self.queries = queries
        self.meanings = Meanings(queries.scope)
        self.finder = ValueFinder(queries, self.meanings)
        # The names from memory that occur in a text.
        self.taught: Callable[[str], Mapping[str, Taught]] = lambda text: {}

    def intent(self, text: str, last: Intent | None = None, *, as_figure: bool = False) -> Intent:
        """With `as_figure`, a table's name alone counts its rows instead of listing them."""
        draft = self.draft(text, has_measures=bool(last and last.measures))
        if as_figure:
            draft.marks.add("figure")
        try:
            intent = Binding(self.queries, self.meanings, draft, last).intent()
        except NoMeasure:
            raise ask_for_measure(self.queries.wording, text) from None
        self._confirm_guesses(intent)
        return intent

    def draft(self, text: str, *, has_measures: bool = False, search: bool = True) -> Draft:
        tokens = self.tokens(text, search=search)
        if tokens.of_kind("unknown"):
            raise ask_about_unknown(self.queries.wording, text, tokens)
        for word in maybe_values(tokens):
            self._ask_if_value(word)
        draft = read_clauses(tokens, text, self.meanings, has_measures)
        if left := left_over(draft, self.meanings):
            words = self.queries.wording.listed(
                self.queries.wording.say("quoted", text=t.text) for t in left
            )
            raise NotUnderstood(self.queries.wording.say("not_placed", words=words))
        if not (tokens.of_kind("name", "value", "grain") or _says_something(draft)):
            raise ask_for_measure(self.queries.wording, "")
        return draft

    def tokens(self, text: str, *, search: bool = True) -> Tokens:
        """`search` also looks in the warehouse for values that the index lacks."""
        segmenter = Segmenter(text, self.queries.view, self.finder, self.taught(text))
        tokens = self._settled(segmenter)
        if search and Lookup(self.queries, self.meanings, self.finder).extend(segmenter, tokens):
            return self._settled(segmenter)
        return tokens

    def _settled(self, segmenter: Segmenter) -> Tokens:
        tokens = segmenter.tokens()
        settle(tokens, segmenter.text, self.meanings)
        read_verbs_as_dates(tokens, self.meanings)
        return tokens

    def _confirm_guesses(self, intent: Intent) -> None:
        queries = self.queries
        wording = queries.wording
        tables = [
            table for measure in intent.measures for table in queries.definitions.tables(measure)
        ]
        tables = tables or [
            intent.rows_of or queries.definitions.home(f) for f in intent.groups[:1]
        ]
        for table in filter(queries.view.is_guess, filter(None, tables or [intent.rows_of])):
            if not any(table in label for label in wording.choices.made.values()):
                wording.cite(table)
                text = wording.say("which_of_many", table=table)
                wording.choices.pick(f"table:{table}", text, {table: True}, confirm=True)

    def _ask_if_value(self, word: Token) -> None:
        queries = self.queries
        wording = queries.wording
        # Titles and people's names hold every word there is; only categories are worth asking.
        options: dict[str, Value | None] = {
            wording.say("is_in", name=wording.field(value.field), values=value.values[0]): value
            for value in word.values
            if not self.meanings.is_label(value.field)
        }
        if options:
            options[wording.say("ordinary_word")] = None
            key, text = f"word:{value_key(word.text)}", wording.say("which", text=word.text)
            if value := wording.choices.pick(key, text, options):
                word.kind, word.values = "value", (value,)


def _says_something(draft: Draft) -> bool:
    marks = draft.marks & {"share", "change", "running", "trend", "target"}
    return bool(draft.windows or draft.zone or draft.grain or draft.rank or marks)
