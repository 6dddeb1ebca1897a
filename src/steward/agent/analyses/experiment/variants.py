"""Finds the test that a question is about, and the column that holds its variants."""

import re
from collections import defaultdict
from typing import NamedTuple

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.analyses.series.phrases import blanked, words_of
from steward.agent.parse.meanings import best
from steward.agent.parse.tokens import Token, Tokens
from steward.agent.scope.known import MAX_TABLES
from steward.agent.scope.scope import Scope
from steward.agent.tasks.asking import MAX_OPTIONS, AskBack
from steward.agent.tasks.intent import Field
from steward.agent.wording.wording import Wording
from steward.catalog.model import ColumnRef, Experiment
from steward.catalog.words import name_words, spoken


class Variant(NamedTuple):
    field: Field
    table: str
    arms: tuple[str, ...]  # the values that the question names
    tokens: list[Token]  # all that said so


def take_experiment(inquiry: Inquiry, text: str) -> tuple[str, Experiment | None]:
    tests = inquiry.queries.view.experiments()
    names = [(name, test) for test in tests for name in (test.name, *test.synonyms)]
    for name, test in sorted(names, key=lambda pair: -len(pair[0])):
        spelling = r"[\W_]*".join(map(re.escape, name_words(name)))
        if match := re.search(rf"(?<![a-z0-9]){spelling}(?![a-z0-9_])", text, re.IGNORECASE):
            # Its name may also begin a variant's, as "banner" does "banner 2".
            values = inquiry.parser.tokens(text, search=False).of_kind("value", "name")
            is_part = any(
                t.start <= match.start() < t.end and t.end - t.start > len(match[0]) for t in values
            )
            if not is_part:
                return blanked(text, match.span()), test
    return text, None


def experiment_for(wording: Wording, variant: Field) -> Experiment | None:
    column = wording.definitions.dimension(variant).column
    tests = [test for test in wording.view.experiments() if test.variant == column]
    return _picked(wording, tests) if tests else None


def variant_for(
    inquiry: Inquiry, tokens: Tokens, test: Experiment | None, is_explicit: bool
) -> Variant | None:
    queries, definitions = inquiry.queries, inquiry.queries.definitions
    field = _of(inquiry, test) if test else _named(inquiry, tokens, is_explicit)
    if field is None and not is_explicit:
        return None
    field = field or _unnamed(inquiry, tokens)
    meanings = inquiry.parser.meanings
    values = [
        (t, v)
        for t in tokens.of_kind("value")
        for v in t.values
        if definitions.same(v.field, field)
    ]
    names = [
        token
        for token in tokens.of_kind("name")
        if any(definitions.same(other, field) for _, other in meanings.fields(token))
    ]
    if any(tokens.before(token).has("not") for token, _ in values):
        raise AskBack(queries.wording.say("experiment_name_variants"))
    arms = tuple(dict.fromkeys(str(each) for _, value in values for each in value.values))
    return Variant(field, definitions.home(field), arms, [*(t for t, _ in values), *names])


def _named(inquiry: Inquiry, tokens: Tokens, is_explicit: bool) -> Field | None:
    """Without the words for a test, only a column that is plainly a test's will do."""
    queries, meanings = inquiry.queries, inquiry.parser.meanings
    values: dict[Field, int] = defaultdict(int)
    for token in tokens.of_kind("value"):
        for value in token.values:
            values[value.field] += 1
    names = {token: best(meanings.fields(token)) for token in tokens.of_kind("name")}
    led = [
        f
        for t, fields in names.items()
        for f in fields
        if tokens.before(t, "article").has("by", "each", "between")
    ]
    said = [*values, *(field for fields in names.values() for field in fields)]
    ways = [[field for field in said if _is_variant(queries.scope, field)]]
    if is_explicit:
        ways += [[field for field, count in values.items() if count > 1], led]
    fields = next(filter(None, ways), [])
    return _chosen(queries.wording, fields) if fields else None


def _unnamed(inquiry: Inquiry, tokens: Tokens) -> Field:
    queries, meanings = inquiry.queries, inquiry.parser.meanings
    wording = queries.wording
    if tests := queries.view.experiments():
        return _of(inquiry, _picked(wording, tests))
    named = [table for token in tokens for table in meanings.tables(token)]
    fields = [Field(name=dimension.name) for dimension in queries.view.dimensions()] + [
        meanings.field_of(ColumnRef(table.name, column.name))
        for table in map(queries.definitions.table, [*named, *queries.view.table_names(MAX_TABLES)])
        for column in table.columns
        if column.role in ("dimension", None) and not column.pii
    ]
    likely = [field for field in fields if _is_variant(queries.scope, field)]
    if not fields:
        raise AskBack(wording.say("experiment_none"))
    return _chosen(wording, likely or fields[:MAX_OPTIONS], confirm=not likely)


def _is_variant(scope: Scope, field: Field) -> bool:
    dimension = scope.definitions.dimension(field)
    if any(test.variant == dimension.column for test in scope.view.experiments()):
        return True
    words, usual = " ".join(name_words(dimension.name)), words_of("experiment")["variant_names"]
    # An age group is no test's, but a test group is.
    *first, last = words.removesuffix(" id").removesuffix(" name").split() or [""]
    is_plain = not first or not set(first).isdisjoint(words_of("experiment")["test_names"])
    return words in usual or (last in usual and is_plain) or last == "variant"


def _chosen(wording: Wording, fields: list[Field], confirm: bool = False) -> Field:
    in_full = len({wording.definitions.home(field) for field in fields}) > 1
    options = {wording.field(field, in_full=in_full): field for field in fields}
    text = wording.say("experiment_which_column")
    return wording.choices.pick("variant", text, options, confirm=confirm)


def _picked(wording: Wording, tests: list[Experiment]) -> Experiment:
    for test in tests:
        for table, column in test.reads:
            wording.cite(table, [column])
    options = {spoken(test.name): test for test in tests}
    return wording.choices.pick("experiment", wording.say("experiment_which"), options)


def _of(inquiry: Inquiry, test: Experiment) -> Field:
    return inquiry.parser.meanings.field_of(test.variant)
