"""Reads "how many parcels did we ship" as "how many parcels shipped", which the catalog names."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from steward.agent.parse.parser import Parsed
from steward.agent.scope.definitions import Definitions
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.query import Query
from steward.catalog.terms import Fit
from steward.catalog.words import name_words
from steward.core.documents import parse_yaml, read_text

if TYPE_CHECKING:
    from steward.agent.parse.message import Message


class _Rewording(NamedTuple):
    text: str
    place: int | None  # of the word that the catalog must know
    end: int | None = None  # if any, all up to here is one metric's name
    metric_words: frozenset[str] = frozenset()  # if any, that word's metric has one in its name
    done_by: str = ""  # the participle, where the question says who did it
    doer: str = ""  # if any, these words are a value


def read_with_deeds(message: "Message", read: Callable[["Message"], Parsed]) -> Parsed:
    """Returns what `read` makes of the message, or else of it in the catalog's words."""
    try:
        return read(message)
    except NotUnderstood:
        definitions = message.parser.queries.definitions
        others = chain(_reworded(message.text), _with_values_first(message))
        for said in others if message.is_whole else ():
            other = type(message)(message.parser, said.text)
            values = (token.text for token in message.tokens().of_kind("value"))
            if (said.doer and said.doer not in values) or not _has_its_name(other, said):
                continue
            with suppress(NotUnderstood):
                parsed = read(other.copy())
                is_named = said.place is None or _names_the_deed(other, said, parsed.query)
                if is_named and not _has_other_doer(definitions, parsed.query, said.done_by):
                    return parsed
        raise


def _reworded(text: str) -> Iterator[_Rewording]:
    for rule in _patterns()["rewordings"]:
        if not (found := re.fullmatch(rule["asked"], text.rstrip("?. "), re.I | re.DOTALL)):
            continue
        parts = found.groupdict()
        forms = _participles(parts["verb"].lower()) if "verb" in parts else [parts.get("done", "")]
        for done in forms:
            for template in rule["means"]:
                start, mark, marked = template.partition("^")
                name, closing, rest = marked.partition("$")
                start, name, rest = (
                    piece.format_map(parts | {"done": done}) for piece in (start, name, rest)
                )
                yield _Rewording(
                    start + name + rest,
                    len(start) if mark else None,
                    len(start + name) if closing else None,
                    frozenset(rule.get("of", ())),
                    done if parts.keys() & {"who", "doer"} else "",
                    parts.get("doer", ""),
                )


def _with_values_first(message: "Message") -> Iterator[_Rewording]:
    """Yields "garden on-loan tools" for "on-loan garden tools", where a value parts a name."""
    text, tokens = message.text, message.tokens()
    for value in tokens.of_kind("value"):
        noun, index = tokens.after(value), tokens.index(value)
        for first in tokens[max(index - 3, 0) : index] if noun.kind == "name" else ():
            start = f"{text[: first.start]}{value.text} "
            name = text[first.start : value.start] + noun.text
            yield _Rewording(start + name + text[noun.end :], len(start), len(start + name))


def _has_its_name(message: "Message", said: _Rewording) -> bool:
    """Whether the words that must be one metric's name are that."""
    return said.end is None or any(
        term.kind == "metric" and term.fit <= Fit.WHOLE
        for token in message.tokens().of_kind("name")
        if (token.start, token.end) == (said.place, said.end)
        for term in token.terms
    )


def _participles(verb: str) -> list[str]:
    if verb in _patterns()["irregular"]:
        return [_patterns()["irregular"][verb]]
    if verb.endswith("e"):
        return [f"{verb}d"]
    if re.search("[^aeiou]y$", verb):
        return [f"{verb[:-1]}ied"]
    may_double = re.search("[^aeiou][aeiou][^aeiouwxy]$", verb)
    return [f"{verb}ed", *([f"{verb}{verb[-1]}ed"] if may_double else [])]


def _names_the_deed(message: "Message", said: _Rewording, query: Query) -> bool:
    """Whether the word is in a metric's name, or is a status or a date of the counted rows.

    Another table's status would make "customers lost" those who have a deal that was lost.
    """
    definitions = message.parser.queries.definitions
    homes = {table for measure in query.measures for table in definitions.tables(measure)}
    for token in (t for t in message.tokens() if t.start <= (said.place or 0) < t.end):
        metrics = [t.name for t in token.terms if t.kind == "metric" and t.fit <= Fit.WHOLE]
        if said.metric_words:
            return any(said.metric_words.intersection(name_words(name)) for name in metrics)
        if token.kind == "value":
            return any(definitions.home(value.field) in homes for value in token.values)
        if said.done_by and query.dated_by and not metrics:
            is_its_date = said.done_by in name_words(definitions.head(query.dated_by))
            return is_its_date and bool(query.period) and definitions.home(query.dated_by) in homes
        return bool(metrics)
    return False


def _has_other_doer(definitions: Definitions, query: Query, done: str) -> bool:
    """Whether a column such as `closed_by` says who did it, and the groups may not go by it."""
    tables = (table for measure in query.measures for table in definitions.tables(measure))
    columns = (c for name in tables if (t := definitions.view.whole_table(name)) for c in t.columns)
    return any({done, "by"} <= set(name_words(c.plain_name or c.name)) for c in columns)


@cache
def _patterns() -> dict[str, Any]:
    path = Path(__file__).with_name("en.patterns.yaml")
    return dict(parse_yaml(read_text(path), str(path)))
