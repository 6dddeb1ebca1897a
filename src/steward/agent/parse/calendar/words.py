"""Finds the phrases that name a part of a date, or one of its values."""

from collections.abc import Iterator, Sequence
from functools import cache

from steward.agent.language import function_words
from steward.agent.parse.cues import Cues, Phrase
from steward.agent.parse.tokens import Token, Value
from steward.agent.scope.calendar_fields import VALUES
from steward.agent.tasks.intent import Field
from steward.catalog.terms import Fit, Term

CUES = Cues(__file__)
_RANKS = frozenset({"high", "low", "top", "bottom", "which"})
_SPLITS = _RANKS | {"by", "each", "sort"}
_NAMES = {
    "": tuple(VALUES),
    "_as_group": ("day_of_week", "hour_of_day", "day_type"),
    "_as_ranked": ("day_of_week", "hour_of_day"),
}

Bounds = tuple[int, int]


def calendar_phrases(words: Sequence[str]) -> Iterator[tuple[Bounds, Term | Value]]:
    """Yields each such phrase among a message's folded atoms, with what it means there."""
    for start, word in enumerate(words):
        found: dict[Bounds, Term | Value] = {}
        for phrase, place, meaning in _phrases().get(word, ()):
            end = start + len(phrase)
            if tuple(words[start:end]) != phrase or (place == "value" and _runs_on(words[end:])):
                continue
            if _fits(place, words[:start], phrase):
                found.setdefault((start, end), meaning)
        yield from found.items()


def add_meaning(token: Token, meaning: Term | Value) -> None:
    """Gives the token that meaning, unless the catalog or the data has one of its own for it."""
    whole = [term for term in token.terms if term.fit <= Fit.WHOLE]
    if token.values or token.lesson:
        return
    if isinstance(meaning, Value):
        token.values = () if whole else (meaning,)
    elif all(term.kind == "column" and term.fit > Fit.CURATED for term in whole):
        # A column of `hours` holds lengths of time. Another wins where the measure reaches it.
        plural = f"{token.text.lower()}s"
        token.terms = (*(term for term in token.terms if term.name.lower() != plural), meaning)


def is_calendar_word(token: Token) -> bool:
    """Whether the token means nothing but a part of a date."""
    own = token.values or [term for term in token.terms if term.fit <= Fit.WHOLE]
    return bool(own) and all(each in _meanings() for each in own)


@cache
def _meanings() -> frozenset[Term | Value]:
    return frozenset(meaning for entries in _phrases().values() for *_, meaning in entries)


def _runs_on(after: Sequence[str]) -> bool:
    """Whether a range follows, as in "Tuesdays to Thursdays", which are more than two days."""
    is_linked = bool(after[1:]) and "until" in function_words().get(after[0], ())
    return is_linked and after[1] in _phrases()


def _fits(place: str, before: Sequence[str], phrase: Phrase) -> bool:
    if place == "value":
        return not any(tuple(before[-len(each) :]) == each for each in CUES["one_of_them"])
    if not place:
        return True
    if before and before[-1].isdecimal():  # "top 3 hours", but not "over 3 hours"
        return bool(_classes(before[:-1]) & {"top", "bottom"})
    lead = _classes(before)
    if place == "_as_ranked":
        return bool(lead & (_RANKS - {"high", "low"}))  # "the most hours" are an amount
    if "per" in lead and phrase in CUES["hour_of_day_as_group"]:
        return False  # "sales per hour" is a rate
    # Further on in a split: "by region and weekday", "by order weekday".
    earlier = (_classes(before[:-back]) for back in range(1, 2 + 2 * ("and" in lead)))
    is_in_split = (not lead or "and" in lead) and any(each & {"by", "each"} for each in earlier)
    return bool(lead & _SPLITS) or is_in_split


def _classes(before: Sequence[str]) -> frozenset[str]:
    """Returns the classes of the function word that ends here."""
    phrases = (" ".join(before[-size:]) for size in (2, 1))
    return next(filter(None, map(function_words().get, phrases)), frozenset())


@cache
def _phrases() -> dict[str, list[tuple[Phrase, str, Term | Value]]]:
    """Returns each phrase, where it may stand and what it means, by its first word."""
    meanings: list[tuple[str, str, Term | Value]] = [
        (f"{name}{place}", place, Term("", "dimension", "", name, Fit.WHOLE))
        for place, names in _NAMES.items()
        for name in names
    ]
    meanings += [
        (str(value), "value", Value(Field(name=name), (value,)))
        for name in ("day_of_week", "day_type")
        for value in VALUES[name]
    ]
    phrases: dict[str, list[tuple[Phrase, str, Term | Value]]] = {}
    for cue, place, meaning in meanings:
        for phrase in CUES[cue]:
            phrases.setdefault(phrase[0], []).append((phrase, place, meaning))
    return phrases
