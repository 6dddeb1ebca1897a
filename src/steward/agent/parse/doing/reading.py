"""Reads "how many parcels did we ship" as "how many parcels shipped", which the catalog names."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from steward.agent.parse.parser import Parsed
from steward.agent.tasks.asking import NotUnderstood
from steward.catalog.terms import Fit
from steward.core.documents import parse_yaml, read_text

if TYPE_CHECKING:
    from steward.agent.parse.message import Message

_DEED = re.compile(
    r"(?P<opening>how much|how many|what)(?P<things>(?: [\w-]+){0,4}?) (?P<tense>did|have) we"
    r" (?P<verb>[a-z]+)\b(?P<rest>.*)",
    re.IGNORECASE | re.DOTALL,
)
_STILL = re.compile(r"(?P<start>.* (?:are|is) )still (?P<rest>.+)", re.IGNORECASE | re.DOTALL)
_HOW_BIG = re.compile(r"how (?:big|large) (?:is|was) (?:the|our) (?P<rest>.+)", re.IGNORECASE)
_HOW_LONG = re.compile(
    r"(?:on average,? )?how long (?:does|did) it (?:usually )?take(?: us)?(?: on average)? to "
    r"(?P<verb>[a-z]+)(?: an?)? (?P<rest>.+?)(?:,? on average)?\??",
    re.IGNORECASE | re.DOTALL,
)


def read_with_deeds(message: "Message", read: Callable[["Message"], Parsed]) -> Parsed:
    """Returns what `read` makes of the message, or else of it with its verb as a participle."""
    try:
        return read(message)
    except NotUnderstood:
        for text, place in _reworded(message.text) if message.is_whole else ():
            other = type(message)(message.parser, text)
            with suppress(NotUnderstood):
                if _names_the_deed(other, place, parsed := read(other.copy())):
                    return parsed
        raise


def _reworded(text: str) -> Iterator[tuple[str, int]]:
    """Yields the question in other words, and where its participle starts."""
    if found := _STILL.fullmatch(text):
        yield found["start"] + found["rest"], len(found["start"])
    if found := _HOW_BIG.fullmatch(text):
        yield f"what is {found['rest']}", len("what is ")
    if found := _HOW_LONG.fullmatch(text):
        yield f"average time to {found['verb']} for {found['rest']}", len("average time to ")
    if not (found := _DEED.fullmatch(text)):
        return
    opening, things, verb = found["opening"].lower(), found["things"], found["verb"].lower()
    if opening == "what" and things:
        return
    starts = [f"{opening}{things} "] if things else ["how much ", "how much amount "]
    for participle in _participles(verb) if found["tense"].lower() == "did" else [verb]:
        yield from ((f"{start}{participle}{found['rest']}", len(start)) for start in starts)


def _participles(verb: str) -> list[str]:
    if verb in _irregular():
        return [_irregular()[verb]]
    if verb.endswith("e"):
        return [f"{verb}d"]
    if re.search("[^aeiou]y$", verb):
        return [f"{verb[:-1]}ied"]
    may_double = re.search("[^aeiou][aeiou][^aeiouwxy]$", verb)
    return [f"{verb}ed", *([f"{verb}{verb[-1]}ed"] if may_double else [])]


def _names_the_deed(message: "Message", place: int, parsed: Parsed) -> bool:
    """Whether the participle is in a metric's name, or is a status of the rows that are counted.

    Another table's status would make "customers lost" those who have a deal that was lost.
    """
    definitions = message.parser.queries.definitions
    homes = {table for measure in parsed.query.measures for table in definitions.tables(measure)}
    for token in (token for token in message.tokens() if token.start <= place < token.end):
        if token.kind == "value":
            return any(definitions.home(value.field) in homes for value in token.values)
        return any(term.kind == "metric" and term.fit <= Fit.WHOLE for term in token.terms)
    return False


@cache
def _irregular() -> dict[str, str]:
    path = Path(__file__).with_name("irregular.yaml")
    return dict(parse_yaml(read_text(path), str(path)))
