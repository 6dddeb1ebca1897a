"""Values in conditions that match no row, and figures that rest on a mask."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher, get_close_matches

from sqlglot import exp

from steward.agent.compile.compilation import Compilation
from steward.agent.compile.lookups import values_sql
from steward.agent.queries.queries import Queries
from steward.agent.review.finding import Finding
from steward.agent.review.probes import Probes
from steward.agent.review.statement import Origin, Statement
from steward.agent.tasks.intent import Field
from steward.catalog.model import ColumnRef
from steward.catalog.words import fold, value_key
from steward.policy.access import Treatment
from steward.policy.request import Result

MAX_VALUES_COMPARED = 5_000
MAX_VALUES_TOLD = 12
LONGEST_VALUE_TOLD = 60
LEAST_LIKENESS = 0.9  # "canceled" is that like "cancelled", and "Austria" not like "Australia"
# Values that differ in these are other values, however alike the rest is: B and B+.
_SIGNS = re.compile(r"\d+|[+#%<>=*]|(?<!\w)-|-(?!\w)")


def check_values(probes: Probes, statement: Statement) -> Iterator[Finding]:
    """A value that the data spells otherwise is a problem. One that it just lacks is a doubt.

    It looks only in the asker's own rows, so a finding tells nothing of the others. If some rows
    are hidden from them, any value that it does not find is a problem.
    """
    queries = probes.queries
    compared = {(o.reference, text): (o, side) for o, side, text in _compared_texts(statement)}
    for (reference, text), (origin, side) in compared.items():
        if (cased := _in_case_of(side, text)) != text:
            if (reference, cased) not in compared:
                yield Finding("unknown_value", f"{side.sql()} is never '{text}': write '{cased}'.")
            continue
        if not _may_probe(queries, origin, text) or _is_in_metric(queries, reference, text):
            continue
        if (reference, text) in _indexed(queries, text):
            continue
        tested = exp.paren(side)
        _inside(tested.this).replace(probes.column(origin))
        if probes.any_row(origin, tested.this.eq(exp.convert(text))) is not False:
            continue
        values = _values(probes, origin, text)
        spellings = _spellings(queries, reference, text, values)
        if spellings and all((reference, spelling) in compared for spelling in spellings):
            continue  # the query allows for each spelling
        message = f"No row has {origin} = '{text}'."
        may_tell = queries.scope.settings.model.share_rows and not origin.column.pii
        if spellings:
            advice = f"Did you mean {_quoted(spellings)}?" if may_tell else "Try ignoring case."
            yield Finding("unknown_value", f"{message} {advice}")
            continue
        if may_tell:
            message += _hints(queries, reference, text, values)
        if not queries.access.sees_all_rows(reference.table):
            yield Finding("unknown_value", message)  # hidden rows may have it, so 0 may be wrong
            continue
        name = queries.wording.field(Field(table=reference.table, name=reference.column))
        warning = queries.wording.say("warning_no_such_value", name=name, value=text)
        yield Finding("unknown_value", message, warning)


def check_patterns(probes: Probes, statement: Statement) -> Iterator[Finding]:
    """Finds a LIKE that matches no row, but would if it ignored case."""
    for test in statement.tree.find_all(exp.Like):
        origin, pattern = statement.origin(test.this), test.expression
        if pattern.is_string and _in_case_of(test.this, pattern.name) != pattern.name:
            yield Finding("unknown_value", f"{test.sql()} never holds: give both sides one case.")
        if not (origin and pattern.is_string and _may_probe(probes.queries, origin, pattern.name)):
            continue
        column = probes.column(origin)
        if probes.any_row(origin, column.like(pattern)) is False:
            lowered = exp.Lower(this=column).like(exp.convert(pattern.name.lower()))
            if probes.any_row(origin, lowered):
                message = f"{origin} matches {pattern.sql()} only if case is ignored: use LOWER."
                yield Finding("unknown_value", message)


def check_masked(statement: Statement, result: Result) -> Iterator[Finding]:
    """A mask may be shown, and a hash counted or matched. Any other use only looks right."""
    for node in statement.tree.find_all(exp.Column) if result.masks else ():
        origin, parent = statement.origin(node), node.parent
        treatment = result.masks.get(str(origin))
        is_shown = isinstance(parent, exp.Select | exp.Alias | exp.Group)
        is_matched = isinstance(parent, exp.Distinct | exp.Count) or (
            isinstance(parent, exp.EQ) and not parent.find(exp.Literal)
        )
        if treatment and not (is_shown or (treatment is Treatment.HASH and is_matched)):
            yield Finding("masked", f"{origin} is masked for this person: do not compute with it.")


def _compared_texts(statement: Statement) -> Iterator[tuple[Origin, exp.Expr, str]]:
    """Each text that is compared with a column, with that column and its side of the test."""
    for test in statement.tree.find_all(exp.EQ, exp.NEQ, exp.NullSafeEQ, exp.NullSafeNEQ, exp.In):
        sides = [test.this, *(test.expressions or filter(None, [test.args.get("expression")]))]
        texts = [side.name for side in sides if side.is_string and side.name]
        for side in sides:
            if origin := statement.origin(_inside(side)):
                yield from ((origin, side, text) for text in texts)


def _inside(node: exp.Expr) -> exp.Expr:
    """What is left without LOWER, UPPER and TRIM."""
    while isinstance(node, exp.Lower | exp.Upper | exp.Trim) and not node.expression:
        node = node.this
    return node


def _in_case_of(side: exp.Expr, text: str) -> str:
    """The text in the case that the other side of its test is put in, if any."""
    while isinstance(side, exp.Trim):
        side = side.this
    # Some warehouses change the case of ASCII letters only.
    if isinstance(side, exp.Lower):
        return text.encode().lower().decode()
    return text.encode().upper().decode() if isinstance(side, exp.Upper) else text


def _may_probe(queries: Queries, origin: Origin, text: str) -> bool:
    """A personal value from the question is the asker's own spelling, and is left alone."""
    is_clear = queries.access.sees_clear(*origin.reference)
    return origin.column.kind == "text" and is_clear and queries.protected(text) == text


def _is_in_metric(queries: Queries, column: ColumnRef, text: str) -> bool:
    """A metric's definition may list a value that no row has yet, or none of the asker's."""
    metrics = (metric for metric in queries.view.metrics() if column in metric.reads)
    trees = (queries.definitions.tree(sql) for m in metrics for sql in (m.sql, m.filter))
    return any(node.name == text for tree in trees for node in tree.find_all(exp.Literal))


def _indexed(queries: Queries, text: str) -> list[tuple[ColumnRef, str]]:
    """The columns that hold the text in some spelling, in tables that the asker sees whole."""
    hits = queries.view.indexed_values([value_key(text)])
    return [(at, value) for _, at, value in hits if queries.access.sees_all_rows(at.table)]


def _values(probes: Probes, origin: Origin, text: str) -> list[str]:
    """All of a column's values if they are few and name nobody, else those spelt like the text."""
    field = Field(table=origin.table.name, name=origin.column.name)
    wording = probes.queries.wording
    rows = None
    if not origin.column.pii:
        rows = probes.rows(values_sql(Compilation(wording), field, limit=MAX_VALUES_COMPARED))
    if rows is None or len(rows) >= min(MAX_VALUES_COMPARED, wording.scope.settings.guard.max_rows):
        sql = values_sql(Compilation(wording), field, spelt=[text, fold(text)])
        rows = probes.rows(sql, hiding=[text, fold(text)] if origin.column.pii else ())
    return sorted(value for (value,) in rows or () if isinstance(value, str))


def _spellings(queries: Queries, column: ColumnRef, text: str, values: list[str]) -> list[str]:
    """The values that the text means: by their letters, the catalog's names for them, or a typo."""
    key = value_key(text)
    meant = {
        value
        for dimension in queries.view.dimensions()
        if dimension.column == column
        for value, names in dimension.values.items()
        if key in map(value_key, names)
    }
    alike = [value for value in values if _SIGNS.findall(value) == _SIGNS.findall(text)]
    return (
        [value for value in values if value in meant]
        or [value for value in alike if value_key(value) == key]
        or [value for value in alike if _is_typo(key, value_key(value))][:1]
    )


def _is_typo(text: str, value: str) -> bool:
    """Compares word by word, since "plan a" and "plan b" differ little but mean other things."""
    ours, theirs = text.split(), value.split()
    return len(ours) == len(theirs) and all(
        one[0] == other[0] and SequenceMatcher(None, one, other).ratio() >= LEAST_LIKENESS
        for one, other in zip(ours, theirs, strict=True)
    )


def _hints(queries: Queries, column: ColumnRef, text: str, values: list[str]) -> str:
    """Tells the model of the values that the column has, and of other columns with the text."""
    if len(values) > MAX_VALUES_TOLD:
        values = get_close_matches(text, values)
    hints = f" It has {_quoted(values)}." if values else ""
    for other, value in _indexed(queries, text)[:3]:
        if other != column and not queries.definitions.column_at(other).pii:
            queries.wording.cite(other.table, [other.column])
            hints += f" The data has {other} = {_quoted([value])}."
    return hints


def _quoted(values: list[str]) -> str:
    """On one line, so that no value can pass for a line of Steward's own."""
    short = (" ".join(value[:LONGEST_VALUE_TOLD].splitlines()) for value in values)
    return ", ".join(exp.convert(value).sql() for value in short)
