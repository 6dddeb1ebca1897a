"""Finds the test, the variants, the control and the outcomes that a message names."""

import re
from collections import Counter
from typing import NamedTuple

from steward.agent.analyses.experiment.variants import chosen_column, is_variant
from steward.agent.analyses.outcomes.outcome import measures_named
from steward.agent.parse.cues import Cues
from steward.agent.parse.meanings import best
from steward.agent.parse.message import Message
from steward.agent.parse.tokens import Token
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Field, Measure
from steward.catalog.words import name_words

CUES = Cues(__file__)
# The words that lead up to a variant, as in "between A and B" or "by version".
_VARIANT_LEADS = ("or", "by", "each", "between", "versus", "compare", "with", "which", "only")
_COMPARATORS = ("gt", "gte", "lt", "lte", "eq", "between")


class Mention(NamedTuple):
    """Where a message names a test of the catalog, or the column of a test's variants."""

    start: int
    end: int
    name: str = ""
    field: Field | None = None


def take_with_lead(message: Message, start: int, end: int, leads: tuple[str, ...] = ()) -> None:
    """Takes out these characters, and the "of the" or "and" that leads up to them."""
    for token in reversed(message.part(end=start).tokens()):
        if not token.has("article", "prep", "and", *leads):
            break
        start = token.start
    message.remove(start, end)


def mention_of_test(message: Message) -> Mention | None:
    """Finds the longest name of a catalog experiment, even if it is a table's or a value's too."""
    tests = message.wording.view.experiments()
    names = [(name, test.name) for test in tests for name in (test.name, *test.synonyms)]
    for name, test in sorted(names, key=lambda pair: -len(pair[0])):
        spelling = r"[\W_]*".join(map(re.escape, name_words(name)))
        match = re.search(rf"(?<![a-z0-9]){spelling}(?![a-z0-9_])", message.text, re.IGNORECASE)
        if match is None or not message.part(*match.span()).written():
            continue
        # Its name may also begin a variant's, as "banner" does "banner 2".
        is_part = any(
            token.start <= match.start() < token.end and len(token.text) > len(match[0])
            for token in message.tokens().of_kind("value", "name")
        )
        if not is_part:
            return Mention(*match.span(), name=test)
    return None


def named_variant(message: Message, is_explicit: bool) -> Mention | None:
    """Finds the column of variants by its name or its values.

    Unless the message says that it is about a test, only a column that is plainly a test's will
    do. Otherwise so will one with two values named, or one that follows "by".
    """
    wording, tokens = message.wording, message.tokens(search=is_explicit)
    values = [(token, value.field) for token in tokens.of_kind("value") for value in token.values]
    names = [
        (token, field)
        for token in tokens.of_kind("name")
        for field in best(message.parser.meanings.fields(token))
    ]
    found = [
        (token, field) for token, field in (*values, *names) if is_variant(wording.scope, field)
    ]
    if is_explicit and not found:
        counts = Counter(field for _, field in values)
        found = [(token, field) for token, field in values if counts[field] > 1] or [
            (token, field)
            for token, field in names
            if tokens.before(token, "article").has("by", "each", "between")
        ]
    if not found:
        return None
    first = min((token for token, _ in found), key=lambda token: token.start)
    column = chosen_column(wording, [field for _, field in found])
    return Mention(first.start, first.end, field=column)


def take_control(message: Message, variant: Field) -> str | None:
    """Takes out "with A as control" or "than A", and returns that value."""
    for token in message.tokens().of_kind("value"):
        values = _values_of(message, token, variant)
        if not values:
            continue
        earlier = message.part(end=token.start)
        if after := message.part(token.end).find(CUES["control_after"], "start"):
            opening = earlier.find(CUES["control_opening"], "end")
            take_with_lead(message, (opening or token).start, after.end, ("with",))
            return values[0]
        if before := earlier.find(CUES["control_before"], "end"):
            take_with_lead(message, before.start, token.end, ("with",))
            return values[0]
    return None


def take_variants(message: Message, variant: Field) -> tuple[str, ...]:
    """Takes out the column's name and its values, and returns those values."""
    wording, tokens = message.wording, message.tokens(search=True)
    found: list[str] = []
    for token in tokens.of_kind("value", "name"):
        values = _values_of(message, token, variant)
        fields = (field for _, field in message.parser.meanings.fields(token))
        if not (values or any(wording.definitions.same(field, variant) for field in fields)):
            continue
        if tokens.before(token, "article", "prep", "is").has("not"):
            raise NotUnderstood(wording.say("experiment_name_variants"))
        take_with_lead(message, token.start, token.end, (*_VARIANT_LEADS, "is"))
        found += values
    return tuple(dict.fromkeys(found))


def _values_of(message: Message, token: Token, variant: Field) -> list[str]:
    same = message.wording.definitions.same
    return [str(each) for hit in token.values if same(hit.field, variant) for each in hit.values]


def take_outcomes(message: Message, table: str) -> tuple[Measure, ...]:
    """Takes out the figures to compare. A name that is tested or set as a condition is left."""
    wording, meanings = message.wording, message.parser.meanings
    found = _take_numbered(message)
    tokens = message.tokens()
    for token in tokens.of_kind("name"):
        before, after = tokens.before(token, "article"), tokens.after(token, "is")
        is_tested = after.has(*_COMPARATORS, "missing", "not") or after.kind in ("number", "value")
        is_condition = is_tested and not meanings.metrics(token)
        if is_condition or before.has("with", "only", "not", "by", "each"):
            continue
        measures = measures_named(message.parser, token, is_averaged=before.has("avg"))
        measures = [m for m in measures if wording.definitions.tables(m) == [table]] or measures
        if not measures and meanings.names_table(token):
            measures = [Measure(rows_of=name) for name in meanings.tables(token) if name != table]
        if not measures:
            continue
        if before.has("median", "min", "max", "distinct"):
            name = wording.say("quoted", text=message.text[before.start : token.end])
            raise NotUnderstood(wording.say("experiment_not_a_mean", name=name))
        first = before if all(_is_said_by(before, measure) for measure in measures) else token
        _take_outcome(message, first.start, token.end, measures)
        found += measures
    return tuple(dict.fromkeys(found))


def _is_said_by(word: Token, measure: Measure) -> bool:
    """Whether the word before a name, such as "total", fits the measure that it is taken for."""
    if measure.function:
        return word.has(measure.function)
    return word.has("count") if measure.rows_of else word.has("sum", "avg")


def _take_outcome(message: Message, start: int, end: int, measures: list[Measure]) -> None:
    """Takes out its name, and the "rate" after a column that is averaged."""
    if all(measure.function == "avg" for measure in measures):
        rate = message.part(end).find(CUES["rate"], "start")
        end = rate.end if rate else end
    take_with_lead(message, start, end)


def _take_numbered(message: Message) -> list[Measure]:
    """Takes out "day 7 retention" or "7-day retention", if a column is called retention_7."""
    tokens, found = message.tokens(), []
    for one, other, name in zip(tokens, tokens[1:], tokens[2:], strict=False):
        day, number = (other, one) if one.number else (one, other)
        if not ("day" in day.classes and number.number):
            continue
        column, *rest = Message(message.parser, f"{name.text} {number.text}").tokens()
        if not rest and (measures := measures_named(message.parser, column)):
            _take_outcome(message, one.start, name.end, measures)
            found += measures
    return found
