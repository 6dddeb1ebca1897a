"""Turns a question and its SQL into a pattern with slots for dates, values and numbers."""

import re
from datetime import date
from typing import NamedTuple

from inflection import singularize
from sqlglot import exp

from steward.agent.language import ATOM, function_words
from steward.agent.memory.lessons import Template
from steward.agent.parse.clauses import read_years_as_numbers, take_windows
from steward.agent.parse.draft import Draft
from steward.agent.parse.message import Message
from steward.agent.parse.parser import Parser
from steward.agent.parse.periods import PeriodReader
from steward.agent.parse.tokens import Token
from steward.agent.review.statement import Statement
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.periods import DAY, Period
from steward.catalog.words import fold, name_key

_DAY = re.compile(r"(\d{4}-\d\d-\d\d)(.*)")
_RANGES = (exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between)
_POSITIONS = (exp.Group, exp.Ordered, exp.Func)  # where a number is not the question's


class Parts(NamedTuple):
    wording: tuple[str, ...]  # its words, with a mark where each slot is
    slots: list[Token]
    period: Period | None


def parts_of(parser: Parser, text: str) -> Parts | None:
    """None if it names dates that are not one closed period."""
    tokens = Message(parser, text).tokens(search=True)
    read_years_as_numbers(tokens, parser.meanings)
    draft = Draft(tokens)
    take_windows(draft, text)
    reader = PeriodReader(parser.queries.wording, None)
    try:
        found = [reader.dates(reader.window(window)) for window in draft.windows]
    except AskBack:
        return None
    if found[1:] or draft.absent or draft.zone or any(not (p.start and p.end) for p in found):
        return None
    slots = tokens.of_kind("value", "number")
    words = (
        "<period>" if t.kind == "used" else "<slot>" if t in slots else name_key([fold(t.text)])
        for t in tokens
        if not (t.has("article") or (t.has("prep") and tokens.after(t).kind == "used"))
    )
    return Parts(tuple(words), slots, found[0] if found else None)


def template_of(parser: Parser, text: str, sql: str) -> Template | None:
    """None unless each slot's place in the SQL is certain, and no other date is left in it."""
    parts, statement = parts_of(parser, text), Statement.parsed(sql, parser.queries.view)
    if parts is None or statement is None or not _mark_period(statement, parts.period):
        return None
    columns = []
    for position, token in enumerate(parts.slots):
        places = _places(parser, statement, token)
        is_certain = len({column for column, _ in places}) == 1
        if not is_certain or (token.kind == "number" and len(places) > 1):
            return None
        columns.append(places[0][0])
        for _, literal in places:
            literal.replace(exp.Literal.string(f"<slot_{position}>"))
    marked = statement.tree.sql(parser.queries.view.dialect)
    return Template(wording=parts.wording, columns=tuple(columns), sql=marked)


def _mark_period(statement: Statement, period: Period | None) -> bool:
    marks = {}
    if period and period.start and period.end:
        marks = {str(period.end): "end", str(period.start): "start", str(period.end + DAY): "after"}
    used = set()
    for literal in statement.tree.find_all(exp.Literal):
        if literal.is_string and (found := _DAY.fullmatch(literal.name)):
            mark = marks.get(found[1])
            is_test = isinstance(literal.find_ancestor(exp.Predicate), _RANGES)
            if mark is None or not is_test or len(marks) < 3:
                return False
            used.add(mark)
            literal.set("this", f"<{mark}>{found[2]}")
    return not period or ("start" in used and len(used) == 2)


def _places(parser: Parser, statement: Statement, token: Token) -> list[tuple[str, exp.Literal]]:
    """Each literal that stands for the token, with the column that it is compared with."""
    literals = list(statement.tree.find_all(exp.Literal))
    if token.kind == "number":
        number = token.number.value if token.number and token.number.is_bare else None
        free = (n for n in literals if n.is_number and not isinstance(n.parent, _POSITIONS))
        return [("", node) for node in free if float(node.name) == number]
    stored = {
        (str(parser.queries.definitions.dimension(value.field).column), str(each))
        for value in token.values
        for each in value.values
    }
    tests = ((n, n.parent) for n in literals if isinstance(n.parent, exp.EQ | exp.NEQ | exp.In))
    compared = ((str(statement.origin(test.this)), node) for node, test in tests)
    return [(column, node) for column, node in compared if (column, node.name) in stored]


def _words(wording: tuple[str, ...]) -> list[str]:
    """Returns the wording word by word, since how it is cut into phrases changes over time."""
    words: list[str] = []
    for phrase in wording:
        atoms = [phrase] if phrase in ("<period>", "<slot>") else ATOM.findall(phrase)
        words += [singularize(a) for a in atoms if "article" not in function_words().get(a, ())]
    return words


def filled(parser: Parser, template: Template, parts: Parts) -> str | None:
    """The SQL for another question of the same wording, if its values are of the same columns."""
    queries = parser.queries
    statement = Statement.parsed(template.sql, queries.view)
    if statement is None or _words(parts.wording) != _words(template.wording):
        return None
    values = {}
    for position, (token, column) in enumerate(zip(parts.slots, template.columns, strict=True)):
        fitting = [
            each
            for value in token.values
            if str(queries.definitions.dimension(value.field).column) == column
            for each in value.values
        ]
        if not column and token.number and token.number.is_bare:
            fitting = [token.number.value]
        if len(fitting) != 1:
            return None
        values[f"<slot_{position}>"] = exp.convert(fitting[0])
    days: dict[str, date] = {}
    if (period := parts.period) and period.start and period.end:
        days = {"<start>": period.start, "<end>": period.end, "<after>": period.end + DAY}
    for literal in list(statement.tree.find_all(exp.Literal)):
        mark = next((mark for mark in days if literal.name.startswith(mark)), None)
        if mark:
            literal.set("this", literal.name.replace(mark, str(days[mark])))
        elif literal.name in values:
            literal.replace(values[literal.name].copy())
    return statement.tree.sql(queries.view.dialect)
