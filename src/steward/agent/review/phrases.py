"""Whether a statement does what the question's words say: its columns, bounds and negations."""

from collections.abc import Iterator

from sqlglot import exp

from steward.agent.parse.meanings import Meanings
from steward.agent.parse.tokens import NOTHING, Token, Tokens
from steward.agent.review.finding import Finding
from steward.agent.review.statement import Statement
from steward.catalog.terms import Fit
from steward.catalog.words import name_key, name_words

_SIGNS = {"gt": ">", "gte": ">=", "lt": "<", "lte": "<="}
_TESTS: dict[type, str] = {exp.GT: "gt", exp.GTE: "gte", exp.LT: "lt", exp.LTE: "lte"}
_MIRRORED = {"gt": "lt", "gte": "lte", "lt": "gt", "lte": "gte"}
_OPPOSITE = {"gt": "lte", "gte": "lt", "lt": "gte", "lte": "gt"}
_AGGREGATES: dict[str, type[exp.Expr]] = {"avg": exp.Avg, "sum": exp.Sum, "median": exp.Median}
_NEGATIONS = (exp.Not, exp.NEQ, exp.NullSafeNEQ, exp.Except, exp.Is, exp.If, exp.Filter, exp.Having)
_BETWEEN_WORDS = ("filler", "article", "prep", "with", "is", "all")


def check_phrases(statement: Statement, tokens: Tokens, meanings: Meanings) -> Iterator[Finding]:
    yield from _unread(statement, tokens, meanings)
    yield from _bounds(statement.tree, tokens)
    yield from _tests_of_rows(statement.tree, tokens)
    yield from _negations(statement, tokens, meanings)
    yield from _extremes(statement.tree, tokens)


def _unread(statement: Statement, tokens: Tokens, meanings: Meanings) -> Iterator[Finding]:
    """A column of the query's own tables is named in full, and nothing like it is read."""
    tree = statement.tree
    if any(not isinstance(star.parent, exp.Count) for star in tree.find_all(exp.Star)):
        return
    tables = {table.name for node in tree.find_all(exp.Table) if (table := statement.table(node))}
    read = {node.name.lower(): node.name for node in tree.find_all(exp.Identifier)}
    keys = [f" {name_key(name_words(name))} " for name in read.values()]
    for token in tokens.of_kind("name"):
        if token.values or meanings.metrics(token) or meanings.tables(token):
            continue
        is_counted = tree.find(exp.Count) and _is_counted(tokens, token)
        # It may be the end of a longer name, or have taken the "at" of "at most".
        is_part = tokens.before(token).kind == "name" or tokens.after(token).has("high", "low")
        if is_counted or is_part:
            continue
        terms = [term for term in token.terms if term.kind == "column"]
        named = [term for term in terms if term.fit <= Fit.WHOLE and term.owner in tables]
        is_read = any(term.name.lower() in read for term in terms)
        if named and not is_read and not any(f" {named[0].key} " in key for key in keys):
            column = f"{named[0].owner}.{named[0].name}"
            message = f"The question says '{token.text}', and the query does not use {column}."
            yield Finding("unread", message, "doubt")


def _is_counted(tokens: Tokens, name: Token) -> bool:
    """Rows may be counted for it, as in "how many spare parts"."""
    words = [token for token in tokens[: tokens.index(name)] if token.kind == "word"]
    return bool(words) and words[-1].has("count")


def _bounds(tree: exp.Expr, tokens: Tokens) -> Iterator[Finding]:
    """'At least 3' is not `> 3`. A query that negates may hold the opposite test."""
    may_invert = bool(tokens.words("not") or tree.find(exp.Not, exp.Except, exp.If, exp.Filter))
    numbers = tokens.of_kind("number")
    for token in numbers:
        word = tokens.before(token)
        said = [test for test in _SIGNS if word.has(test)]
        written = {test for _, test in _tests_of(tree, token)}
        is_repeated = [number.text for number in numbers].count(token.text) > 1
        if len(said) != 1 or not written or is_repeated or tokens.before(word).has("or"):
            continue
        if not written & {said[0], _OPPOSITE[said[0]] if may_invert else said[0]}:
            message = f"'{word.text} {token.text}' means {_SIGNS[said[0]]}; the query differs."
            yield Finding("bound", message, "doubt")


def _tests_of(tree: exp.Expr, number: Token) -> Iterator[tuple[exp.Expr, str]]:
    for node in tree.find_all(exp.GT, exp.GTE, exp.LT, exp.LTE):
        test = _TESTS[type(node)]
        for side, kind in ((node.expression, test), (node.this, _MIRRORED[test])):
            if side.is_number and number.number and float(side.to_py()) == number.number.value:
                yield node, kind


def _tests_of_rows(tree: exp.Expr, tokens: Tokens) -> Iterator[Finding]:
    """'An average score over 7' keeps groups; `WHERE score > 7` changes their averages."""
    for number in tokens.of_kind("number"):
        name = tokens.before(tokens.before(number), "is", "of")
        function = tokens.before(name, "of", "article")
        kind = next((kind for word, kind in _AGGREGATES.items() if function.has(word)), None)
        if not (kind and name.kind == "name" and tokens.before(number).has(*_SIGNS)):
            continue
        named = {term.name.lower() for term in name.terms}
        for test, _ in _tests_of(tree, number):
            clause, column = test.find_ancestor(exp.Where, exp.Select), test.find(exp.Column)
            select = clause.parent if isinstance(clause, exp.Where) else None
            if not (select and select.args.get("group") and column) or test.find(exp.Query):
                continue
            inputs = (c for node in select.find_all(kind) for c in node.find_all(exp.Column))
            if column.name.lower() in named & {c.name.lower() for c in inputs}:
                said = f"{function.text} {name.text}"
                message = f"The question tests the '{said}' of groups: use HAVING, not WHERE."
                yield Finding("bound", message, "doubt")


def _negations(statement: Statement, tokens: Tokens, meanings: Meanings) -> Iterator[Finding]:
    """Only before a value that the query holds, or a table: 'not open' may rightly be 'closed'."""
    tree = statement.tree
    is_outer = any(join.side or join.kind == "ANTI" for join in tree.find_all(exp.Join))
    is_split = any(test.find_ancestor(exp.Alias, exp.Group) for test in statement.conditions())
    if tree.find(*_NEGATIONS) or is_outer or is_split:
        return
    literals = {node.name for node in tree.find_all(exp.Literal)}
    for word in tokens.words("not"):
        subject = tokens.after(word, *_BETWEEN_WORDS)
        is_held = any(str(one) in literals for value in subject.values for one in value.values)
        is_table = subject.kind == "name" and meanings.names_table(subject) and "0" not in literals
        is_reply = word.has("again") and tokens.before(word) is NOTHING  # "No, in the north"
        if (is_held or is_table) and not is_reply:
            yield Finding("negation", f"The question says '{word.text}'; the query does not.", True)


def _extremes(tree: exp.Expr, tokens: Tokens) -> Iterator[Finding]:
    """A sorted list shows the largest of all, but not the largest of each group."""
    words = [w for w in tokens.words("high", "low", "max", "min") if not _is_bound(tokens, w)]
    if not words or tokens.words("sort", "ranked", "descending", "ascending"):
        return
    picks = tree.find(exp.Max, exp.Min, exp.ArgMax, exp.ArgMin, exp.Window, exp.Subquery, exp.Mode)
    is_grouped = any(not word.has("per") for word in tokens.words("each"))
    is_sorted = tree.find(exp.Order) and (tree.find(exp.Distinct) or not is_grouped)
    if not (picks or is_sorted or tree.find(exp.Exists, exp.Greatest, exp.Least)):
        each = " of each group" if is_grouped else ""
        message = f"The question says '{words[0].text}', and the query does not pick that{each}."
        yield Finding("extreme", message, "doubt")


def _is_bound(tokens: Tokens, word: Token) -> bool:
    """As in "a minimum of 6", or "6 days minimum"."""
    at = tokens.index(word)
    earlier = tokens[max(at - 2, 0) : at] if word.has("max", "min") else []
    return any(token.kind == "number" for token in [*earlier, *tokens[at + 1 : at + 3]])
