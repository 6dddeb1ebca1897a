"""Decides, from its neighbours, what a piece is when it could be several things."""

from typing import get_args

from steward.agent import language
from steward.agent.parse.dates import AHEAD
from steward.agent.parse.meanings import Meanings, best
from steward.agent.parse.segments import is_quoted
from steward.agent.parse.tokens import NOTHING, Token, TokenKind, Tokens
from steward.agent.parse.verbs.reporting import read_reporting
from steward.agent.tasks.intent import Field
from steward.agent.tasks.periods import Unit
from steward.catalog.terms import Fit, Term
from steward.catalog.words import WORD, has_han, name_key, name_words, value_key

UNITS: tuple[Unit, ...] = get_args(Unit)
_STRUCTURE = frozenset(
    {"prep", "of", "with", "is", "and", "or", "by", "each", "not", "only", "which", "article"}
    | {"gt", "gte", "lt", "lte", "between", "until", "versus"}
)
# A question reads as well without these, so one that was meant as a value would go unnoticed.
_DISPENSABLE = ("filler", "and", "also", "again", "prep", "show", "list", "split", "whole")
_BEFORE_DATE = "prep between since after before until filler by each is".split()


def settle(tokens: Tokens, text: str, meanings: Meanings) -> None:
    for token in tokens:
        token.kind = _plain_kind(token)
    for token in tokens:
        if token.values and token.kind != "value" and _is_value(tokens, token, text, meanings):
            token.kind = "value"
    for token in reversed(tokens):
        if token.kind == "word" and _is_name(tokens, token, meanings):
            token.kind = "name"
    read_reporting(tokens, meanings)


def maybe_values(tokens: Tokens) -> list[Token]:
    """Words that may describe the name after them, as in "check payments" or "plus sales"."""

    def is_idle(word: Token) -> bool:
        before = tokens.before(word, "article")
        has_no_left = before is NOTHING or before.has("prep", "count", "only", "is", "show")
        return has_no_left or before.has("filler") or not word.has("and", "prep")

    return [
        word
        for word in tokens.words(*_DISPENSABLE)
        if word.values and _is_long(word) and tokens.after(word).kind == "name" and is_idle(word)
    ]


def _is_long(word: Token) -> bool:
    """Short words meet codes, such as IN and OR, by chance."""
    return len(word.text) > (1 if has_han(word.text) else 2) and not word.has("article")


def read_verbs_as_dates(tokens: Tokens, meanings: Meanings) -> None:
    """In "shipped last week" or "by signup month", a word picks one of a table's dates."""
    for token in tokens.of_kind("unknown", "value", "name"):
        word, owner = value_key(token.text), tokens.before(token, "is")
        is_verb = word.endswith("ed")
        is_grain = tokens.after(token).has(*UNITS) or (is_verb and owner.has(*UNITS))
        is_dated = tokens.after(token, *_BEFORE_DATE).kind == "date"
        if not (is_dated or is_grain) or meanings.fit(token) <= Fit.WHOLE:
            continue
        is_owned = _owns(owner, token, meanings) and not meanings.names_table(owner)
        if meanings.metrics(token) or is_owned or (token.values and not (is_grain or is_verb)):
            continue
        if terms := dates_named(word, meanings):
            token.kind, token.role, token.terms = "name", "date", terms


def read_own_verbs(tokens: Tokens, meanings: Meanings) -> None:
    """Reads the "placed" of "bids placed in May", unless the data has a meaning for that word."""
    for verb in tokens.of_kind("unknown"):
        things = [name for name in tokens.of_kind("name") if _is_its_verb(name, verb, meanings)]
        before, after = tokens.before(verb), tokens.after(verb, "article")
        if not things:
            continue
        if before.has("we"):
            verb.kind, verb.classes = "word", frozenset({"light"})
        elif before.has("verb") or before in things:
            verb.kind, verb.classes = "word", frozenset({"filler"})
        elif after.has("high", "low", "gt", "gte", "lt", "lte"):  # "who placed the most bids"
            verb.kind, verb.classes = "word", frozenset({"yields"})


def _is_its_verb(name: Token, verb: Token, meanings: Meanings) -> bool:
    """Whether the verb is that of such things, and they are dated by when it happened."""
    noun, tables = name_key(value_key(name.text).split()[-1:]), meanings.rows_named(name)
    if language.meanings("own_verbs").get(noun) != value_key(verb.text) or len(tables) != 1:
        return False
    table = meanings.definitions.table(tables[0])
    if sum(meanings.is_time(Field(table=table.name, name=c.name)) for c in table.columns) < 2:
        return True
    # A table that goes by `shipped_at` does not say when its bids were placed.
    times = [table.time, *(m.time for m in meanings.view.metrics() if m.table == table.name)]
    columns = (name_words(time.rpartition(".")[2]) for time in times if time)
    return all(any(word.startswith((noun[:4], "creat")) for word in words) for words in columns)


def dates_named(word: str, meanings: Meanings) -> tuple[Term, ...]:
    found = Token(0, 0, word, terms=tuple(meanings.view.terms(_forms(word))))
    times = {(meanings.definitions.dimension(f).column) for _, f in meanings.times(found)}
    return tuple(term for term in found.terms if (term.owner, term.name) in times)


def _forms(word: str) -> set[str]:
    """A verb and its noun, as in "arrived" and "arrival", may name the same date."""
    stems = [word[: len(word) - cut] for cut in range(4 if word.endswith("ed") else 3)]
    endings = ("", "y", "al") if word.endswith("ed") else ("ed",)
    forms = {word, *(stem + ending for stem in stems if len(stem) > 2 for ending in endings)}
    return {name_key([form]) for form in forms}


def _plain_kind(token: Token) -> TokenKind:
    is_whole = any(term.fit <= Fit.WHOLE for term in token.terms)
    # "Next Day" is sooner a kind of delivery, and "month end" a column, than a day to come.
    is_date = token.date and not (token.date.rule in AHEAD and (is_whole or token.values))
    readings: tuple[tuple[object, TokenKind], ...] = (
        (is_date, "date"),
        (token.zone, "zone"),
        (token.number, "number"),
        (token.classes, "word"),
        (is_whole, "name"),
        (token.values, "value"),
        (token.terms, "name"),
    )
    return next((kind for reading, kind in readings if reading), "unknown")


def _owns(name: Token, token: Token, meanings: Meanings) -> bool:
    fields = [f for f in best(meanings.fields(name)) if not meanings.is_time(f)]
    owned = any(meanings.definitions.same(f, value.field) for f in fields for value in token.values)
    return name.kind == "name" and owned


def _is_value(tokens: Tokens, token: Token, text: str, meanings: Meanings) -> bool:
    before, after = tokens.before(token, "article"), tokens.after(token)
    is_owned = _owns(tokens.before(token, "is", "not"), token, meanings)
    is_exact = any(token.text in value.values for value in token.values)
    if is_quoted(text, token):
        return True
    if token.kind in ("date", "number", "zone"):
        is_listed = before.has("and", "or") and tokens.before(before).kind == "value"
        is_code = is_exact and token.text.isupper() and not token.text.isdecimal()
        return (
            is_owned or (is_listed and token.kind == "number") or (is_code and token.kind == "zone")
        )
    if token.kind == "name":
        is_second = any(other.kind == "name" for other in tokens[: tokens.index(token)])
        is_object = before.has("prep", "not", "only") and not before.has("of")
        return is_owned or (is_object and is_second and not meanings.names_table(token))
    if (
        is_exact
        and token.text.isupper()
        and not text.isupper()
        and (len(token.text) > 1 or is_owned)
    ):
        return True
    if token.has("pronoun", "this"):  # "show us", but "sales in the us"
        return not before.has("show", "opening", "split", "is")
    ends = after is NOTHING or after.kind == "date" or after.has("prep", "by", "and", "or")
    listed = before.has("and", "or") and tokens.before(before).kind == "value"
    capitalised = is_exact and token.text.istitle() and before is not NOTHING and token.text != "I"
    if token.classes & _STRUCTURE:
        if capitalised and _is_long(token) and not text.istitle():
            return True
        if token.has("prep") and after.kind == "date" and not is_exact:  # "not in June"
            return False
        is_last = after is NOTHING and (is_owned or before.has("only"))
        return is_last or (ends and (listed or before.has("prep", "not")))
    return is_owned or capitalised or (ends and (listed or before.has("prep", "not", "only")))


def _is_name(tokens: Tokens, token: Token, meanings: Meanings) -> bool:
    """For a function word that is also the whole name of something, such as a column `total`."""
    if meanings.fit(token) > Fit.WHOLE or token.classes & _STRUCTURE or token.has(*UNITS):
        return False
    if not WORD.search(token.text):
        return False
    before, after = (
        tokens.before(token, "article"),
        tokens.after(token, "article", "distinct", "is"),
    )
    if before.has("by", "each"):
        return after.kind != "name" or not token.has("sum", "avg", "count", "median")
    return after.kind not in ("name", "number") and not after.has(
        "count", "sum", "which", "filler", "pronoun", "this"
    )
