"""What code is sure that a question says, and whether a statement says it too."""

from collections.abc import Iterator
from copy import copy
from typing import NamedTuple

from sqlglot import exp

from steward.agent.compile.blocks import conjuncts
from steward.agent.memory.recall import Recall
from steward.agent.parse.draft import Draft
from steward.agent.parse.parser import Parser
from steward.agent.parse.time_clauses import read_years_as_numbers, take_windows
from steward.agent.parse.timing import Calendar
from steward.agent.parse.tokens import Token, Tokens
from steward.agent.queries.queries import Queries
from steward.agent.review.finding import Finding
from steward.agent.review.statement import Statement
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.intent import Filter, Intent, Measure, Period
from steward.agent.wording.wording import Wording
from steward.catalog.terms import Fit
from steward.catalog.words import value_key


class Demands(NamedTuple):
    period: Period | None
    literals: list[Token]  # values and numbers
    measures: list[Measure]  # certified ones, with the asker's own corrections
    tables: set[str]  # those that it speaks of
    counted: set[str]  # those whose rows it counts
    tokens: Tokens


def demands_of(parser: Parser, recall: Recall, text: str) -> Demands:
    tokens, meanings = parser.tokens(text), parser.meanings
    read_years_as_numbers(tokens, meanings)
    literals = [
        token
        for token in tokens
        if (token.kind == "value" and not token.terms)
        or (token.kind == "number" and any(map(str.isdecimal, token.text)))
    ]
    named = [
        measure
        for token in tokens.of_kind("name")
        if meanings.fit(token) is Fit.CURATED and not meanings.names_table(token)
        for measure in meanings.metrics(token)
    ]
    draft = Draft(Tokens(map(copy, tokens)))  # reading the period uses its words up
    take_windows(draft, text)
    try:
        is_single = len(draft.windows) == 1
        period = Calendar(parser.queries).window(draft.windows[0]) if is_single else None
    except AskBack:
        period = None
    measures = recall.with_rules(Intent(measures=tuple(named))).measures
    tables = {table for token in tokens for table in meanings.tables(token)}
    tables.update(
        table for measure in named for table in parser.queries.definitions.tables(measure)
    )
    subjects = (tokens.after(word, "article", "all", "distinct") for word in tokens.words("count"))
    # In "how many shop visits", the shops are not what is counted.
    names = [n for n in subjects if meanings.names_table(n) and not _is_modifier(tokens, n)]
    counted = {table for name in names for table in meanings.tables(name)}
    period = period if period != Period() else None
    return Demands(period, literals, list(measures), tables, counted, tokens)


def _is_modifier(tokens: Tokens, name: Token) -> bool:
    is_plural = name.text.lower().endswith("s")
    return not is_plural and tokens.after(name).kind in ("name", "unknown")


def check_literals(queries: Queries, statement: Statement, demands: Demands) -> Iterator[Finding]:
    written = [node.name for node in statement.tree.find_all(exp.Literal)]
    texts = " | ".join(map(value_key, written))
    numbers = {float(node.name) for node in statement.tree.find_all(exp.Literal) if node.is_number}
    for token in demands.literals:
        spellings = [token.text, *(str(v) for value in token.values for v in value.values)]
        number = token.number.value if token.number else None
        near = () if number is None else (number, number / 100, number - 1, number + 1)
        if not (any(value_key(s) in texts for s in spellings) or numbers.intersection(near)):
            message = (
                f"The question says '{queries.protected(token.text)}', and the query does not."
            )
            yield Finding("dropped", message, "doubt")


def check_definitions(
    wording: Wording, statement: Statement, demands: Demands
) -> Iterator[Finding]:
    """A named metric's conditions are mandatory, where its table is read."""
    definitions = wording.definitions
    tested = {str(origin) for test in statement.conditions() for origin in statement.origins(test)}
    tested |= {
        str(origin)
        for clause in statement.tree.find_all(exp.Where)
        for origin in statement.origins(clause)
    }
    tables = {t.name for n in statement.tree.find_all(exp.Table) if (t := statement.table(n))}
    for measure in demands.measures:
        parts = [part for part in definitions.aggregates(measure) if part.table in tables]
        filters = [definitions.tree(part.filter) for part in parts if part.filter]
        for condition in (found for tree in filters for found in conjuncts(tree)):
            needed = {f"{c.table}.{c.name}" for c in condition.find_all(exp.Column)}
            if not needed <= tested and not condition.find(exp.Query):
                yield _missing(measure, condition.sql(wording.view.dialect))
        for taught in measure.filters if parts else ():
            if not set(map(str, definitions.dimension(taught.field).reads)) <= tested:
                yield _missing(measure, told(wording, taught))


def told(wording: Wording, condition: Filter) -> str:
    """Without its values, if none may be shared."""
    is_shared = wording.scope.settings.model.share_rows
    return wording.filter(condition) if is_shared else wording.field(condition.field)


def _missing(measure: Measure, condition: str) -> Finding:
    return Finding(
        "missing_filter", f"{measure.metric} counts only rows where {condition}. Add it."
    )
