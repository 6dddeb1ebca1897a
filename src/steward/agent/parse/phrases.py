"""Joins neighbouring pieces: a table and its column, a field and its value, a function, a test."""

from collections.abc import Callable, Sequence

from steward.agent.parse.meanings import Meanings, best, is_quantity
from steward.agent.parse.settle import UNITS
from steward.agent.parse.tokens import Token, Tokens, Value
from steward.agent.parse.ways import join_ways_to_values
from steward.agent.tasks.intent import Comparator, Field, Function
from steward.catalog.model import ColumnRef
from steward.catalog.terms import Fit, Term
from steward.catalog.words import identifier_key, name_words

_FUNCTIONS: tuple[Function, ...] = ("count", "sum", "avg", "median", "min", "max")
STATISTICS: tuple[Function, ...] = ("avg", "median", "min", "max")
_COMPARATORS: tuple[Comparator, ...] = ("gt", "gte", "lt", "lte", "eq")


def join_names(tokens: Tokens, meanings: Meanings) -> None:
    """ "Customer country", "origin city" and "country of the customer" each name one column."""
    joined: dict[Token, list[str]] = {}  # the tables that a name took over from the word before
    for token in tokens.of_kind("name"):
        left = tokens.before(token)
        is_metric = any(term.kind == "metric" and term.fit <= Fit.WHOLE for term in token.terms)
        if left.kind != "name" or is_metric or left.role or token.role or token.is_apart:
            continue
        tables, via = meanings.subjects(left), left.via
        if not tables or not _terms_in(token, tables, meanings):
            tables, via = _along(left, token, meanings)
        if terms := _terms_in(token, tables, meanings) or _far_names(token, via, meanings):
            if meanings.names_event(token) and not via:  # "parcels shipped" are parcels, not dates
                token.terms = tuple(term._replace(fit=meanings.fit(token)) for term in terms)
                continue
            token.terms, token.via = terms, via
            token.start, token.text = left.start, f"{left.text} {token.text}"
            joined[token] = meanings.subjects(left)
            tokens.drop(left)
    for token in reversed(tokens.of_kind("name")):
        _take_way(tokens, token, meanings)
    for token in tokens.of_kind("name"):
        owner = tokens.after(token, "of", "each", "all")
        tables = meanings.subjects(owner) or joined.get(owner, [])
        is_column = not (meanings.metrics(token) or meanings.names_table(token))
        if not (tokens.after(token).has("of") and tables and is_column):
            continue
        own = _terms_in(token, tables, meanings)
        if not own:
            token.terms = tuple(t for t in token.terms if _is_lent(t, token, tables, meanings))
        elif meanings.subjects(owner):
            token.terms = own


def _along(way: Token, token: Token, meanings: Meanings) -> tuple[list[str], tuple[str, ...]]:
    """Returns the tables in which to look for the token along a named way, and that way."""
    vias = meanings.ways(way)
    ends = list(dict.fromkeys(map(meanings.end_of, vias)))
    onward = [table for end in ends for table in meanings.view.reachable(end)]
    tables = ends if _terms_in(token, ends, meanings) else onward
    found = {_table_of(term, meanings) for term in _terms_in(token, tables, meanings)}
    leading = (v for v in vias if found.intersection(meanings.view.reachable(meanings.end_of(v))))
    return tables, tuple(leading) or tuple(vias)


def _far_names(token: Token, vias: Sequence[str], meanings: Meanings) -> tuple[Term, ...]:
    """Reads a table's name as one that lies along the ways, and "name" as their end's label."""
    ends = {meanings.end_of(via) for via in vias}
    onward = {table for end in ends for table in meanings.view.reachable(end)}
    if meanings.metrics(token):
        return ()
    if tables := [t for t in token.terms if t.kind == "table" and t.name in onward]:
        return tuple(tables)
    labels = ((end, meanings.definitions.table(end).label) for end in sorted(ends))
    key = identifier_key(token.text)
    return tuple(
        Term(key, "column", end, label, Fit.WHOLE)
        for end, label in labels
        if label and key in name_words(label)[-1:]
    )


def _take_way(tokens: Tokens, token: Token, meanings: Meanings) -> None:
    """Reads "city of the owner" as "owner city"."""
    way = tokens.after(token, "of")
    if way.kind != "name" or not tokens.after(token).has("of") or meanings.can_measure(token):
        return
    if meanings.subjects(way) or meanings.metrics(way):
        return
    tables, via = _along(way, token, meanings)
    if terms := _terms_in(token, tables, meanings) or _far_names(token, via, meanings):
        token.terms, token.via = terms, via
        token.end, token.text = way.end, f"{way.text} {token.text}"
        tokens.drop(tokens.after(token), way)


def _is_lent(term: Term, token: Token, tables: list[str], meanings: Meanings) -> bool:
    """Whether another table's column can be meant as one of these tables.

    "Names of films" are not their studios' names, if films have titles of their own.
    """
    is_label = term.kind == "column" and meanings.is_label(Field(table=term.owner, name=term.name))
    has_label = any(meanings.definitions.table(table).label for table in tables)
    is_bare = term.fit > Fit.CURATED and len(token.text.split()) == 1
    return term.fit < Fit.PART and not (is_label and has_label and is_bare)


def _table_of(term: Term, meanings: Meanings) -> str:
    is_dimension = term.kind == "dimension"
    return meanings.definitions.home(Field(name=term.name)) if is_dimension else term.owner


def _terms_in(token: Token, tables: list[str], meanings: Meanings) -> tuple[Term, ...]:
    inside = best((t.fit, t) for t in token.terms if _table_of(t, meanings) in tables)
    return tuple(term._replace(fit=min(term.fit, Fit.WHOLE)) for term in inside)


def join_values(tokens: Tokens, meanings: Meanings) -> None:
    """A value takes over the name beside it, and so do the values listed with it."""
    _join_named_values(tokens, meanings)
    join_ways_to_values(tokens, meanings)
    _join_described_values(tokens, meanings)
    _mark_missing(tokens)


def _join_named_values(tokens: Tokens, meanings: Meanings) -> None:
    for token in tokens.of_kind("value", "number"):
        if tokens.after(token).has("gte_after", "lte_after", "until"):
            continue
        before = tokens.before(token, "is", "not", "of", "only")
        listed_with = tokens.before(token, "and", "or", "not")
        is_listed = listed_with.owner and tokens.before(token, "not").has("and", "or")
        name = listed_with.owner if is_listed and listed_with.owner else before
        is_number_of = token.kind == "number" and tokens.before(token).has("of")
        if name.kind == "name" and not is_number_of and _adopt(token, name, meanings):
            is_group = name in tokens and tokens.before(name).has("by", "each")
            if name in tokens and not is_group:
                tokens.drop(*(t for t in [tokens.after(name)] if t.has("is", "of")), name)


def _join_described_values(tokens: Tokens, meanings: Meanings) -> None:
    for token in reversed(tokens.of_kind("value")):
        name = tokens.after(token)
        listed_with = tokens.after(token, "and", "or")
        if token.owner is None and listed_with.owner and name.has("and", "or"):
            _adopt(token, listed_with.owner, meanings)
        elif token.owner is None and name.kind == "name" and not meanings.metrics(name):
            others = [t for t in tokens.of_kind("name") if t is not name]
            if (others or not meanings.names_table(name)) and _adopt(token, name, meanings):
                tokens.drop(name)


def _mark_missing(tokens: Tokens) -> None:
    for token in tokens.of_kind("name"):
        mark = tokens.after(token, "is", "not")
        # "Late visits are missing" complains of an answer. "Visits where guest is missing" asks.
        if token is tokens.of_kind("name")[0] and not tokens.words("with", "not", "only"):
            continue
        if mark.has("missing") or (mark := tokens.before(token)).has("missing"):
            token.missing, token.negated = True, tokens.before(mark).has("not")
            tokens.drop(mark, *(t for t in [tokens.before(mark)] if t.has("not")))


def _adopt(token: Token, name: Token, meanings: Meanings) -> bool:
    """Keep only the token's readings as a value of that name, if it has any."""
    fields = _fields_owned(name, token, meanings)
    owned = [
        (fit, value._replace(field=field))
        for fit, field in fields
        for value in token.values
        if meanings.definitions.same(field.model_copy(update={"via": ""}), value.field)
        or meanings.root(value.field) == meanings.definitions.dimension(field).column
    ]
    if not owned and token.kind == "number" and token.number and not token.number.percent:
        owned = [(fit, v) for fit, f in fields if (v := _as_number(token, name, f, meanings))]
    if owned:
        token.kind, token.values, token.owner = "value", tuple(best(owned)), name
    return bool(owned)


def _fields_owned(name: Token, token: Token, meanings: Meanings) -> list[tuple[Fit, Field]]:
    """A field's name means that field; a table's means the columns that pick out a row."""
    fields = meanings.fields(name)
    if meanings.names_table(name) and all(fit > Fit.CURATED for fit, _ in fields):
        fields = []
    for table in map(meanings.definitions.table, meanings.subjects(name)):
        columns = [table.label, *(table.key if len(table.key) == 1 else ())]
        columns += [column.name for column in table.columns if column.pii and token.kind == "value"]
        fields += [(Fit.WHOLE, meanings.field_of(ColumnRef(table.name, c))) for c in columns if c]
    return fields


def _as_number(token: Token, name: Token, field: Field, meanings: Meanings) -> Value | None:
    column = meanings.definitions.column(field)
    if token.number is None or meanings.is_time(field):
        return None
    table = meanings.definitions.table(meanings.definitions.home(field))
    is_named = column is None or column.role == "key" or not meanings.names_table(name)
    if not (is_named or (column and column.name in table.key)):
        return None
    if column and column.kind in ("integer", "decimal"):
        return Value(field, (token.number.value,))
    return Value(field, (token.text,)) if column and token.text.isdecimal() else None


def join_functions(tokens: Tokens, meanings: Meanings) -> None:
    # "Unique visitors by day" counts them, but "list the distinct colours" does not.
    is_listing = tokens.words("list", "show", "all", "which") and not tokens.words(
        "count", "count_after", "by", "each", *UNITS
    )
    for token in tokens.of_kind("name"):
        after = tokens.after(token)
        postfix = next((f for f in _FUNCTIONS if after.has(f"{f}_after")), None)
        if postfix and not (after.has(*_FUNCTIONS) and tokens.after(after).kind == "name"):
            token.function = postfix
            tokens.drop(after)
            _share_function(token, tokens.before, tokens, meanings)
        while word := _function_before(tokens, token):
            function = next((f for f in _FUNCTIONS if word.has(f)), None) or "count"
            if word.has("distinct"):
                token.distinct = True
                if is_listing and not meanings.metrics(token):
                    tokens.drop(word)
                    continue
            if token.function is None or token.function == function:
                token.function = function
            elif function == "avg" and token.function in ("count", "sum"):
                token.averaged = True
            elif not ((function, token.function) == ("sum", "count") or word.has("optional")):
                break
            tokens.drop(word)
    for token in tokens.of_kind("name"):
        _share_function(token, tokens.after, tokens, meanings)


def _share_function(
    token: Token, step: Callable[..., Token], tokens: Tokens, meanings: Meanings
) -> None:
    """In "median price and weight", both columns are medians."""
    while token.function in STATISTICS and step(token).has("and", "versus"):
        other = step(token, "and", "versus")
        is_column = meanings.can_measure(other) and not (other.taught or meanings.metrics(other))
        following = tokens.after(other, "is", "not")
        is_tested = following.kind == "number" or following.has(*_COMPARATORS, "between", "missing")
        if not is_column or is_tested or meanings.names_table(other):
            return
        # In "the median price and the weight", the article starts afresh.
        if other.function or other.is_apart or _function_before(tokens, other):
            return
        other.function, token = token.function, other


def _function_before(tokens: Tokens, token: Token) -> Token | None:
    """Values may stand between, as in "how many open tickets"."""
    for word in reversed(tokens[: tokens.index(token)]):
        if word.has(*_FUNCTIONS, "distinct"):
            return word
        is_adjective = word.kind == "value" or word.role == "condition" or word.has("not")
        if not (is_adjective or word.has("of", "all") or word.kind == "used"):
            return None
    return None


def join_tests(tokens: Tokens, meanings: Meanings) -> None:
    """ "Price over 5", "more than 5 visits", "price between 5 and 9", "5 or more visits"."""
    for number in tokens.of_kind("number"):
        if number not in tokens or number.number is None:
            continue
        before, after = tokens.before(number), tokens.after(number)
        upper = tokens.after(after) if after.has("and", "until") else after
        words, numbers = [before, number], [number.number]
        test = next((c for c in _COMPARATORS if before.has(c)), None)
        if upper is not after and upper.number and (before.has("between") or after.has("until")):
            test, numbers = "between", sorted([number.number, upper.number])
            words = [*(w for w in [before] if w.has("between", "from")), number, after, upper]
        elif test is None and after.has("gte_after", "lte_after"):
            test, words = "gte" if after.has("gte_after") else "lte", [number, after]
        elif test is None and before.has("with") and after.kind == "name":
            test, words = "eq", [number]
        elif test is None and before.has("of"):
            test = "eq"
        if test is None:
            continue
        name = _tested_name(tokens, words[0], words[-1], meanings)
        if name is None:
            continue
        negation = tokens.before(words[0])
        is_negated = negation.has("not") and name is not tokens.after(words[-1])
        if name.test:  # "over 5 and under 9"
            twin = Token(name.start, name.end, name.text, "name", terms=name.terms, via=name.via)
            twin.function = name.function
            tokens.insert(tokens.index(number), twin)
            name = twin
        if is_negated:
            name.negated = True
            words.append(negation)
        name.test = (test, tuple(numbers))
        tokens.drop(*words)


def _tested_name(tokens: Tokens, first: Token, last: Token, meanings: Meanings) -> Token | None:
    before = tokens.before(first, "is", "of", "not")
    after = tokens.after(last)
    while after.kind == "value" and tokens.after(after).kind in ("value", "name"):
        after = tokens.after(after)  # "more than 5 late visits"
    if before.has("and") and tokens.before(before, "is").test and after.kind != "name":
        return tokens.before(before, "is")
    columns = map(meanings.definitions.column, best(meanings.fields(before)))
    is_numeric = any(column and column.kind in ("integer", "decimal") for column in columns)
    # In "clients over 5 visits" the number belongs to what follows.
    is_subject = meanings.can_measure(after) and meanings.subjects(before) and not before.function
    if (meanings.can_measure(before) or is_numeric or before.function) and not is_subject:
        return before
    if after.has("prep") and not after.has("gt"):
        after = tokens.after(after)
    is_quantity_after = any(
        is_quantity(meanings.definitions.column(f)) for _, f in meanings.fields(after)
    )
    is_countable = meanings.can_measure(after) or meanings.names_table(after) or is_quantity_after
    return after if after.kind == "name" and (is_countable or after.function) else None
