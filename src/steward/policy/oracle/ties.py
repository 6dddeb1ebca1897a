"""What SQL leaves to the engine: the order of tied rows, and which of them a LIMIT keeps.

Masks make ties common, and two plans may break them differently. This runs only after two
results have differed, and only on the copy. It breaks every tie both ways, which shows exactly
which rows may stand at each position.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress

import sqlglot
from sqlglot import exp

from steward.policy.oracle.compare import Row, contained, exact, same_bag
from steward.policy.oracle.reference.engines import Engine, Rejected, Rows

_FLOAT_DIGITS = 9


def fits(engine: Engine, sql: str, expected: Rows, got: Sequence[Row]) -> bool:
    """Whether `got` is the start of a result that the engine might also have given."""
    query = _parse(sql, engine.dialect)
    if query is None:
        return False
    if not (query.args.get("order") or query.args.get("limit") or query.args.get("offset")):
        return contained(got, expected.rows)
    offset = query.args.get("offset")
    query.set("limit", None)
    query.set("offset", None)
    try:
        skipped = (
            engine.run(f"SELECT {offset.expression.sql(engine.dialect)}").rows[0][0]
            if offset
            else 0
        )
        up, down = (
            engine.run(_tie_broken(query, len(expected.columns), way).sql(engine.dialect)).rows
            for way in (False, True)
        )
    except Rejected:
        return False
    return len(up) == len(down) and all(
        contained(got[max(start - skipped, 0) : max(end - skipped, 0)], up[start:end])
        for start, end in _runs_of_ties(up, down)
    )


def inner_tie_matters(engine: Engine, sql: str) -> bool:
    """Whether the result depends on the order of tied rows under a subquery's LIMIT or in a
    window that counts rows."""
    results = []
    for descending in (False, True):
        query = _parse(sql, engine.dialect)
        if query is None:
            return False
        inner = [q for q in query.find_all(exp.Select) if q is not query and q.args.get("limit")]
        windows = [window for window in query.find_all(exp.Window) if _counts_rows(window)]
        if not (inner or windows):
            return False
        for window in windows:
            key = exp.Ordered(this=window.this.this.copy(), desc=descending, nulls_first=descending)
            window.args["order"].append("expressions", key)
        for select in inner:
            keys = _tie_broken(select, len(select.selects), descending).args["order"]
            select.set("order", keys)
        try:
            results.append(engine.run(query.sql(engine.dialect)).rows)
        except Rejected:
            return False
    return not same_bag(*results)


def has_ambiguous_subquery(engine: Engine, sql: str) -> bool:
    """Whether a subquery that stands for one value has several. Only some plans get to see that."""
    query = _parse(sql, engine.dialect)
    for subquery in query.find_all(exp.Subquery) if query else ():
        if isinstance(subquery.parent, exp.Binary | exp.Between):
            with suppress(Rejected):  # it needs the outer query
                if len(engine.run(subquery.this.sql(engine.dialect)).rows) > 1:
                    return True
    return False


def _counts_rows(window: exp.Window) -> bool:
    spec = window.args.get("spec")
    by_rows = spec is not None and spec.text("kind").upper() == "ROWS"
    return (
        by_rows
        and bool(window.args.get("order"))
        and isinstance(window.this.this, exp.Column | exp.Func)
    )


def _parse(sql: str, dialect: str) -> exp.Query | None:
    try:
        tree = next(iter(sqlglot.parse(sql, dialect)))
    except sqlglot.errors.SqlglotError:
        return None
    while isinstance(tree, exp.Subquery) and tree.is_wrapper:
        tree = tree.this
    return tree if isinstance(tree, exp.Query) else None


def _tie_broken(query: exp.Query, width: int, descending: bool) -> exp.Query:
    order = query.args.get("order")
    if order and order.expressions[0].this.name.upper() == "ALL":
        return query
    keys = (
        exp.Ordered(this=exp.Literal.number(n + 1), desc=descending, nulls_first=descending)
        for n in range(width)
    )
    return query.order_by(*keys)


def _runs_of_ties(up: Sequence[Row], down: Sequence[Row]) -> Iterator[tuple[int, int]]:
    """A run of ties ends where both orders have listed the same rows."""
    balance: Counter[Hashable] = Counter()
    start = 0
    for end, pair in enumerate(zip(up, down, strict=True), 1):
        for row, weight in zip(pair, (1, -1), strict=True):
            key = exact([f"{c:.{_FLOAT_DIGITS}g}" if isinstance(c, float) else c for c in row])
            balance[key] += weight
            if not balance[key]:
                del balance[key]
        if not balance or end == len(up):
            yield start, end
            start = end
