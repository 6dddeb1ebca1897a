"""How the sources of one query are joined, and which joins are sure to repeat no rows."""

from collections import defaultdict

from sqlglot import exp
from sqlglot.optimizer.scope import Scope

from steward.agent.review.statement import Source, Statement, and_parts, output, own
from steward.catalog.model import Table


class Links:
    def __init__(self, statement: Statement, scope: Scope) -> None:
        self.statement, self.select = statement, scope.expression
        self.sources = statement.sources(scope)
        self.joins: list[exp.Join] = self.select.args.get("joins") or []
        # For each two aliases, the pairs of their columns that must be equal.
        self.pairs: dict[tuple[str, str], list[tuple[exp.Column, exp.Column]]] = defaultdict(list)
        self._read_equalities()
        self._read_using()

    def alias_of(self, node: exp.Expr) -> str:
        """Empty unless the node is a column of one of these sources."""
        holders = self.statement.holders(node) if isinstance(node, exp.Column) else []
        if not holders:
            return ""
        # A column of USING is in two of them. A subquery with a star only may hold the name.
        alias, source = next((h for h in holders if _has(h[1], node.name, True)), holders[0])
        return alias if alias in self.sources and self.sources[alias] is source else ""

    def repeaters(self, aliases: set[str]) -> list[str]:
        """The other sources that, by the catalog, may have several rows for one row of these."""
        reached = set(aliases)
        while True:
            others = [alias for alias in self.sources if alias not in reached]
            single = {alias for alias in others if self._has_one_match(alias, reached)}
            if not single:
                return others
            reached |= single

    def _has_one_match(self, alias: str, reached: set[str]) -> bool:
        if any(join.kind in ("SEMI", "ANTI") for join in self.joins if joined(join) == alias):
            return True
        pairs = (pair for other in reached for pair in self.pairs.get((alias, other), ()))
        fixed = {column.name.lower() for column, _ in pairs} | self._pinned(alias)
        source = self.sources[alias]
        if not isinstance(source, Table):
            return source is not None and _is_unique(source, fixed)
        tables = [table for table in self.sources.values() if isinstance(table, Table)]
        keys = [source.key]
        keys += [j.one_columns for table in tables for j in table.joins if j.one == source.name]
        return any(key and set(map(str.lower, key)) <= fixed for key in keys)

    def _pinned(self, alias: str) -> set[str]:
        """The source's columns that a condition holds to one value."""
        tests = and_parts(self.select.args.get("where"))
        for join in self.joins:
            if not join.side or (join.side, joined(join)) == ("LEFT", alias):
                tests += and_parts(join.args.get("on"))
        return {
            column.name.lower()
            for test in tests
            if isinstance(test, exp.EQ)
            for column, value in ((test.this, test.expression), (test.expression, test.this))
            if isinstance(value, exp.Literal | exp.Boolean) and self.alias_of(column) == alias
        }

    def _read_equalities(self) -> None:
        clauses = [self.select.args.get("where"), *(join.args.get("on") for join in self.joins)]
        for test in (part for clause in clauses for part in and_parts(clause)):
            if isinstance(test, exp.EQ):
                one, other = self.alias_of(test.this), self.alias_of(test.expression)
                if one and other and one != other:
                    self.pairs[one, other].append((test.this, test.expression))
                    self.pairs[other, one].append((test.expression, test.this))

    def _read_using(self) -> None:
        for join in self.joins:
            last = joined(join)
            for name in (node.name for node in join.args.get("using") or ()):
                first = next((a for a, source in self.sources.items() if _has(source, name)), last)
                for pair in ((first, last), (last, first)) if first != last else ():
                    left, right = (exp.column(name, alias) for alias in pair)
                    left.parent = right.parent = join
                    self.pairs[pair].append((left, right))


def joined(join: exp.Join) -> str:
    """The alias of the source that the join adds."""
    return str(join.this.alias_or_name).lower()


def group_keys(select: exp.Expr) -> list[exp.Expr]:
    """What GROUP BY means, with positions and ALL spelt out, and without ROLLUP's keys."""
    group = select.args.get("group")
    if group is None:
        return []
    shown = [part.unalias() for part in select.expressions]
    if group.args.get("all"):
        return [part for part in shown if not part.find(exp.AggFunc)]
    keys = [
        k for k in group.expressions if not isinstance(k, exp.Rollup | exp.Cube | exp.GroupingSets)
    ]
    return [shown[int(k.name) - 1] if k.is_int and int(k.name) <= len(shown) else k for k in keys]


def is_aggregated(select: exp.Expr) -> bool:
    calls = (call for call in own(select, exp.AggFunc) if not window_of(call))
    return bool(select.args.get("group")) or any(calls)


def window_of(call: exp.Expr) -> exp.Window | None:
    """The OVER clause that belongs to this very call."""
    node = call.parent if isinstance(call.parent, exp.Filter) else call
    return node.parent if isinstance(node.parent, exp.Window) and node.arg_key == "this" else None


def _is_unique(source: Scope, columns: set[str]) -> bool:
    """Whether a subquery has at most one row for each value of these of its columns."""
    select = source.expression
    if not isinstance(select, exp.Select) or select.is_star:
        return False
    if select.args.get("distinct"):
        keys = [part.unalias() for part in select.expressions]
    elif is_aggregated(select) and not own(select, exp.Rollup, exp.Cube, exp.GroupingSets):
        keys = group_keys(select)
    else:
        return False
    fixed = [output(source, name) for name in columns]
    return all(key in fixed for key in keys)


def _has(source: Source, name: str, by_name: bool = False) -> bool:
    if isinstance(source, Table):
        return source.column(name) is not None
    if source is None or (by_name and source.expression.is_star):
        return False
    return output(source, name) is not None
