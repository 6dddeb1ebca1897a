"""Joins that are unknown or serve nothing, and sums over rows that a join repeats."""

from collections import defaultdict
from collections.abc import Iterator

from sqlglot import exp
from sqlglot.optimizer.scope import Scope

from steward.agent.review.finding import Finding
from steward.agent.review.statement import Origin, Source, Statement, output
from steward.catalog.model import Join, Table

# For each two aliases, the pairs of their columns that must be equal.
Links = dict[tuple[str, str], list[tuple[exp.Column, exp.Column]]]


def check_joins(statement: Statement, spoken_of: set[str]) -> Iterator[Finding]:
    for scope in statement.scopes:
        sources = statement.sources(scope)
        if len(sources) > 1:
            links = _links(statement, scope)
            yield from _unknown_joins(statement, links)
            yield from _unlinked(scope, sources, links)
            yield from _idle(statement, scope, links, spoken_of)
            yield from _fan_out(statement, scope, links)


def _links(statement: Statement, scope: Scope) -> Links:
    select, sources = scope.expression, statement.sources(scope)
    links: Links = defaultdict(list)

    def alias_of(node: exp.Expr) -> str:
        holders = statement.holders(node) if isinstance(node, exp.Column) else []
        return holders[0][0] if len(holders) == 1 and holders[0][0] in sources else ""

    for equal in select.find_all(exp.EQ, exp.NullSafeEQ):
        clause = equal.find_ancestor(exp.Join, exp.Where, exp.Select)
        one, other = alias_of(equal.this), alias_of(equal.expression)
        if clause and clause.parent is select and one and other and one != other:
            links[one, other].append((equal.this, equal.expression))
            links[other, one].append((equal.expression, equal.this))
    for join in select.args.get("joins") or ():
        joined = join.this.alias_or_name.lower()
        for name in (node.name for node in join.args.get("using") or ()):
            first = next((alias for alias, s in sources.items() if _has(s, name)), joined)
            for pair in ((first, joined), (joined, first)) if first != joined else ():
                left, right = (exp.column(name, alias) for alias in pair)
                left.parent = right.parent = join
                links[pair].append((left, right))
    return links


def _has(source: Source, name: str) -> bool:
    if isinstance(source, Table):
        return source.column(name) is not None
    return bool(source and output(source, name))


def _unknown_joins(statement: Statement, links: Links) -> Iterator[Finding]:
    for (alias, other), pairs in links.items():
        origins = [(statement.origin(left), statement.origin(right)) for left, right in pairs]
        known = [(left, right) for left, right in origins if left and right]
        if alias > other or len(known) < len(pairs):
            continue
        if any(_targets(statement, left) & _targets(statement, right) for left, right in known):
            continue
        left, right = known[0]
        ways = _ways(left.table, right.table) + _ways(right.table, left.table)
        advice = f" Its join is {' or '.join(ways)}." if ways else " Use the listed joins."
        message = f"The catalog has no join {left} = {right}.{advice}"
        yield Finding("unknown_join", message, is_doubt=True)


def _targets(statement: Statement, origin: Origin) -> set[tuple[str, str]]:
    """The column, and every key that it refers to."""
    found, waiting = set(), [(origin.table.name, origin.column.name)]
    while waiting:
        name, column = here = waiting.pop()
        table = statement.view.table(name)
        if table and here not in found:
            found.add(here)
            for join in (join for join in table.joins if column in join.many_columns):
                waiting.append((join.one, join.one_columns[join.many_columns.index(column)]))
    return found


def _ways(many: Table, one: Table) -> list[str]:
    return [join.condition for join in many.joins if join.one == one.name and not join.backwards]


def _unlinked(scope: Scope, sources: dict[str, Source], links: Links) -> Iterator[Finding]:
    linked = {alias for alias, _ in links}
    tables = [alias for alias, source in sources.items() if isinstance(source, Table)]
    for join in scope.expression.args.get("joins") or ():
        alias = join.this.alias_or_name.lower()
        is_bare = not (join.args.get("on") or join.method or join.kind == "CROSS")
        if is_bare and alias in tables[1:] and alias not in linked:
            message = f"{alias} is joined with no condition, so every row meets every other."
            yield Finding("unknown_join", message, is_doubt=True)


def _idle(
    statement: Statement, scope: Scope, links: Links, spoken_of: set[str]
) -> Iterator[Finding]:
    """A table with no part in the result or the question, which still drops or repeats rows."""
    select, sources = scope.expression, statement.sources(scope)
    if select.find(exp.Star):
        return
    linking = {id(column) for pairs in links.values() for pair in pairs for column in pair}
    columns = (column for column in select.find_all(exp.Column) if id(column) not in linking)
    used = {alias for column in columns for alias, _ in statement.holders(column)}
    tables = {a: s for a, s in sources.items() if isinstance(s, Table) and a not in used}
    idle, left = {a for a, table in tables.items() if table.name not in spoken_of}, dict(links)
    # From the ends inwards, since an unused table between two used ones is their bridge.
    while ends := [(a, b) for a, b in left if a in idle and sum(a == x for x, _ in left) == 1]:
        alias, other = ends[0]
        if _repeats(statement, tables[alias], {own.name.lower() for own, _ in left[alias, other]}):
            message = f"The join to {tables[alias].name} only drops or repeats rows. Is it needed?"
            yield Finding("idle_join", message, is_doubt=True)
        del left[alias, other], left[other, alias]


def _fan_out(statement: Statement, scope: Scope, links: Links) -> Iterator[Finding]:
    select, sources = scope.expression, statement.sources(scope)

    def repeater(reached: set[str]) -> str:
        """A source that has several rows for one row of these."""
        beside = sorted({b for a, b in links if a in reached} - reached)
        for other in beside:
            pairs = (pair for alias in reached for pair in links.get((alias, other), ()))
            if not _repeats(statement, sources[other], {b.name.lower() for _, b in pairs}):
                return repeater(reached | {other})
        return beside[0] if beside else ""

    for call in select.find_all(exp.Sum, exp.Avg, exp.Median):
        if call.find_ancestor(exp.Select) is not select:
            continue
        tested = {id(c) for test in call.find_all(exp.Predicate) for c in test.find_all(exp.Column)}
        columns = [c for c in call.find_all(exp.Column) if id(c) not in tested]
        owners = {alias for c in columns for alias, _ in statement.holders(c)[:1]} & set(sources)
        if owners and all(repeaters := [repeater({alias}) for alias in sorted(owners)]):
            yield Finding(
                "fan_out",
                f"{call.sql()} counts a row of {min(owners)} once for each matching row of "
                f"{repeaters[0]}. Drop that join, use IN or EXISTS, or aggregate before joining.",
            )


def _repeats(statement: Statement, source: Source, columns: set[str]) -> bool:
    """Whether these columns are known not to tell the source's rows apart."""
    if isinstance(source, Table):
        key = {name.lower() for name in source.key}
        joins = [j for j in source.joins if {c.lower() for c in j.many_columns} == columns]
        is_many_side = any(_is_one_way(statement, join) for join in joins)
        return not (key and key <= columns) and (is_many_side or columns < key)
    select = source.expression if source else None
    group = select.args.get("group") if isinstance(select, exp.Select) else None
    if source is None or group is None or not isinstance(select, exp.Select):
        return False
    joined = [output(source, name) for name in columns]
    keys = [select.selects[int(k.name) - 1].unalias() if k.is_int else k for k in group.expressions]
    return any(key not in joined and key.name.lower() not in columns for key in keys)


def _is_one_way(statement: Statement, join: Join) -> bool:
    other = statement.view.table(join.one)
    return not join.backwards and not (other and join.reversed() in other.joins)
