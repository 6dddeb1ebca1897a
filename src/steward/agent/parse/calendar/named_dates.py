"""Reads which date a weekday or an hour is of: "by delivery weekday", "shipped on Mondays"."""

from steward.agent.parse.calendar.words import is_calendar_word
from steward.agent.parse.meanings import Meanings
from steward.agent.parse.settle import dates_named
from steward.agent.parse.tokens import Token, Tokens
from steward.catalog.terms import Fit
from steward.catalog.words import value_key


def read_dates_of_parts(tokens: Tokens, meanings: Meanings) -> None:
    """Gives the role of the query's date to a word that names one beside a part of a date."""
    for part in filter(is_calendar_word, tokens.of_kind("name", "value")):
        following = tokens.after(part, "of", "article")
        if part.kind == "name" and tokens.after(part).has("of") and _take(following, meanings):
            continue
        name = tokens.before(part, "prep") if part.kind == "value" else tokens.before(part)
        if _take(name, meanings) and part.kind == "name":
            # The word that leads the date leads the part.
            tokens.remove(name)
            tokens.insert(tokens.index(part) + 1, name)


def _take(token: Token, meanings: Meanings) -> bool:
    """Makes the token the query's date, if it names one."""
    if token.kind not in ("unknown", "name", "value") or meanings.metrics(token):
        return False
    word = value_key(token.text)
    is_free = meanings.fit(token) > Fit.WHOLE and (not token.values or word.endswith("ed"))
    if token.kind == "name" and meanings.names_date(token):
        token.role = "date"
    elif is_free and (terms := dates_named(word, meanings)):
        token.kind, token.role, token.terms = "name", "date", terms
    return token.role == "date"
