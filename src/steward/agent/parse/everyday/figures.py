"""Reads "what is our balance" as a figure, though a table has that name too."""

from inflection import singularize

from steward.agent.parse.cues import Cues
from steward.agent.parse.meanings import Meanings, is_quantity
from steward.agent.parse.settle import UNITS
from steward.agent.parse.tokens import Token, Tokens
from steward.catalog.levels import is_level, names_a_level, names_a_plan, names_a_rate
from steward.catalog.terms import Fit, Term
from steward.catalog.words import name_key, value_key

CUES = Cues(__file__)


def asks_for_metric(tokens: Tokens, meanings: Meanings) -> bool:
    """Whether the only name after "what is" or "how much" is a metric's, and no row is named."""
    names = tokens.of_kind("name")
    if len(names) != 1 or tokens.words("list", "newest", "oldest") or tokens.of_kind("number"):
        return False
    metrics = meanings.metrics(names[0])
    has_row = any(
        meanings.is_label(value.field) or meanings.definitions.is_personal(value.field)
        for token in tokens.of_kind("value")
        for value in token.values
        if meanings.counts_rows(names[0])
    )
    return bool(metrics) and not (has_row or tokens.after(names[0]).kind == "value")


def read_tables_as_amounts(tokens: Tokens, meanings: Meanings, *, is_how_much: bool) -> None:
    """Makes "the bank balance" the amount in `bank_balances`. "Bank balances" stay its rows."""
    if tokens.words("list", "count", "count_after", "newest", "oldest"):
        return
    for token in tokens.of_kind("name", "unknown"):
        if token.taught or meanings.metrics(token) or not _is_bare(tokens, token):
            continue
        if token.role and not _is_mistaken_for_date(tokens, token, meanings):
            continue
        is_amount = is_how_much or names_a_level(token.text) or names_a_plan(token.text)
        if not is_amount or (meanings.fit(token) <= Fit.WHOLE and not meanings.names_table(token)):
            continue
        terms = [term for table in _tables(token, meanings) for term in _amounts(table, meanings)]
        if terms:
            token.kind, token.role, token.terms = "name", "", tuple(terms)


def _is_bare(tokens: Tokens, token: Token) -> bool:
    """Whether it is in the singular, and neither splits the figure nor picks out a row."""
    word = value_key(token.text)
    if not word.isascii() or singularize(word) != word:
        return False
    before, after = tokens.before(token, "article"), tokens.after(token)
    is_led = before.has("by", "each", "which") or before.kind == "name"
    is_owner = before.has("prep", "with") and not before.has("predicate")
    is_owner = is_owner and tokens.before(before).kind == "name"
    return not (is_led or is_owner or after.kind in ("name", "number", "value"))


def _is_mistaken_for_date(tokens: Tokens, token: Token, meanings: Meanings) -> bool:
    """In "budget for May" it is no name for `budget_month`, since nothing else is measured."""
    is_alone = not any(
        meanings.can_measure(other) or meanings.names_table(other)
        for other in tokens.of_kind("name")
        if other is not token and not tokens.before(other).has("by", "each")
    )
    return token.role == "date" and is_alone and not tokens.after(token).has(*UNITS)


def _tables(token: Token, meanings: Meanings) -> list[str]:
    if token.role == "date":
        return list(dict.fromkeys(t.owner for t in token.terms if names_a_plan(t.owner)))
    if meanings.names_table(token):
        return meanings.tables(token)
    if token.terms or not names_a_level(token.text):
        return []
    words = value_key(token.text).split()
    keys = sorted(name_key([*words, *ending]) for ending in CUES["level_tables"])
    return list(dict.fromkeys(t.name for t in meanings.view.terms(keys) if t.kind == "table"))


def _amounts(name: str, meanings: Meanings) -> list[Term]:
    """Returns the table's levels, or else all that it has to add up."""
    table = meanings.definitions.table(name)
    columns = [c for c in table.columns if is_quantity(c) and not names_a_rate(c.name)]
    columns = [column for column in columns if is_level(table, column)] or columns
    return [Term(name_key([c.name]), "column", table.name, c.name, Fit.WHOLE) for c in columns]
