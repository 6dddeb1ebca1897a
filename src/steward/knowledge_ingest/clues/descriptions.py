"""What a column's description says that it refers to."""

import re
from functools import cache
from itertools import dropwhile, takewhile
from typing import NamedTuple

from steward.knowledge_ingest.clues.words import listed, pattern
from steward.knowledge_ingest.scout.names import CODE_WORDS, ID_WORDS, Words, singular, words

LONGEST_READ = 500  # characters
_MARKS = ID_WORDS | CODE_WORDS | {"identifier"}
_QUOTES = re.compile(r"[\"`\[\]“”]|(?<!\w)'|'(?!\w)")
# `sales.customers.id`, `customers(id)` or `the customers table`
_TARGET = r"[\s:(]*(?P<path>\w+(?:[ .]\w+)*)(?:\s*\((?P<column>\w+)\))?"


class Mention(NamedTuple):
    path: tuple[Words, ...]  # the dotted parts of a name: of a table, and perhaps its column
    column: str = ""  # given in brackets


def referenced(description: str) -> list[Mention]:
    """Returns the names that follow words such as "references" and "FK to"."""
    text = _QUOTES.sub("", description[:LONGEST_READ])
    found = []
    for match in _cue("references").finditer(text):
        if not _is_denied(text[: match.start()]):
            name = " ".join(_phrase(match["path"].split()))
            path = tuple(words(part) for part in name.split(".") if part)
            found += [Mention(path, match["column"] or "")] if path else []
    return found


def identified(description: str) -> Words:
    """Returns the thing that "the id of the customer who paid" or "Customer number" names."""
    text = _QUOTES.sub("", description[:LONGEST_READ])
    if match := _cue("identifies").search(text):
        # "The id of the order's customer" is not the order's.
        is_owner = text[match.end("path") :].startswith(("'", "’"))
        phrase = _phrase(match["path"].split())
        if is_owner and len(phrase) + 1 >= len(match["path"].split()):
            return ()
        is_certain = phrase and not _is_denied(text[: match.start()])
        return singular(words(" ".join(phrase))) if is_certain else ()
    *thing, mark = words(re.split(r"[.,;:(]", text)[0]) if text else ("",)
    phrase = _phrase(thing)
    is_whole = phrase and phrase[-1] == thing[-1] and not _is_denied(text)
    return singular(tuple(phrase)) if is_whole and mark in _MARKS else ()


@cache
def _cue(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){pattern(name)}(?:(?<!\w)|(?!\w))(?={_TARGET})", re.IGNORECASE)


def _phrase(tokens: list[str]) -> list[str]:
    skipped = listed("articles") | {"to", "table"}
    start = dropwhile(lambda token: token.lower() in skipped, tokens)
    return list(takewhile(lambda token: token.lower() not in listed("stops"), start))


def _is_denied(before: str) -> bool:
    clause = re.split(r"[.;]\s", before.lower().replace("n't", " not"))[-1]
    return not listed("negations").isdisjoint(clause.replace("not null", "").split())
