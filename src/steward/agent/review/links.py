"""How the sources of one query are joined, and which of them repeats another's rows."""

from collections import defaultdict

from sqlglot import exp
from sqlglot.optimizer.scope import Scope

from steward.agent.review.statement import Source, Statement, output
from steward.catalog.model import Join, Table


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
        """Empty unless the node is a column of exactly one of these sources."""
        holders = self.statement.holders(node) if isinstance(node, exp.Column) else []
        return holders[0][0] if len(holders) == 1 and holders[0][0] in self.sources else ""

    def own(self, *kinds: type[exp.Expr]) -> list[exp.Expr]:
        """Those of this query, not of its subqueries."""
        found = self.select.find_all(*kinds)
        return [node for node in found if node.find_ancestor(exp.Select) is self.select]

    def repeater(self, reached: set[str]) -> str:
        """A source that has several rows for one row of these; empty if none is known to."""
        beside = sorted({b for a, b in self.pairs if a in reached} - reached)
        for other in beside:
            pairs = (pair for alias in reached for pair in self.pairs.get((alias, other), ()))
            if not self.repeats(other, {theirs.name.lower() for _, theirs in pairs}):
                return self.repeater(reached | {other})
        return beside[0] if beside else ""

    def repeats(self, alias: str, columns: set[str]) -> bool:
        """Whether these columns are known not to tell the source's rows apart."""
        source = self.sources.get(alias)
        if self._only_filters(alias):
            return False
        if isinstance(source, Table):
            key = {name.lower() for name in source.key}
            if key and key <= columns | self._pinned(alias):
                return False
            joins = [j for j in source.joins if {c.lower() for c in j.many_columns} == columns]
            return any(map(self._is_one_way, joins)) or columns < key
        select = source.expression if source else None
        group = select.args.get("group") if isinstance(select, exp.Select) else None
        if source is None or group is None or not isinstance(select, exp.Select) or select.is_star:
            return False
        columns = columns | self._pinned(alias)
        joined = [output(source, name) for name in columns]
        keys = [
            select.selects[int(k.name) - 1].unalias() if k.is_int else k for k in group.expressions
        ]
        return any(key not in joined and key.name.lower() not in columns for key in keys)

    def _only_filters(self, alias: str) -> bool:
        """A semi-join or an anti-join, by name or as an outer join whose match must be NULL."""
        join = next((join for join in self.joins if _alias(join) == alias), None)
        if join is None or join.kind in ("SEMI", "ANTI"):
            return join is not None
        source = self.sources.get(alias)
        filled = {name.lower() for name in source.key} if isinstance(source, Table) else set()
        pairs = (pair for (own, _), found in self.pairs.items() if own == alias for pair in found)
        filled |= {column.name.lower() for column, _ in pairs}
        return join.side == "LEFT" and any(
            isinstance(test, exp.Is)
            and isinstance(test.expression, exp.Null)
            and not test.args.get("negate")
            and self.alias_of(test.this) == alias
            and test.this.name.lower() in filled
            for test in self._where()
        )

    def _where(self) -> list[exp.Expr]:
        where = self.select.args.get("where")
        return _parts(where.this) if where else []

    def _pinned(self, alias: str) -> set[str]:
        """The source's columns that a condition holds to one value."""
        conditions = self._where() + [
            join.args["on"]
            for join in self.joins
            if join.args.get("on")
            and (not join.side or (join.side, _alias(join)) == ("LEFT", alias))
        ]
        return {
            column.name.lower()
            for test in (part for condition in conditions for part in _parts(condition))
            if isinstance(test, exp.EQ)
            for column, value in ((test.this, test.expression), (test.expression, test.this))
            if self.alias_of(column) == alias and isinstance(value, exp.Literal | exp.Boolean)
        }

    def _is_one_way(self, join: Join) -> bool:
        other = self.statement.view.table(join.one)
        return not join.backwards and not (other and join.reversed() in other.joins)

    def _read_equalities(self) -> None:
        for equal in self.select.find_all(exp.EQ, exp.NullSafeEQ):
            clause = equal.find_ancestor(exp.Join, exp.Where, exp.Select)
            one, other = self.alias_of(equal.this), self.alias_of(equal.expression)
            if clause and clause.parent is self.select and one and other and one != other:
                self.pairs[one, other].append((equal.this, equal.expression))
                self.pairs[other, one].append((equal.expression, equal.this))

    def _read_using(self) -> None:
        for join in self.joins:
            joined = _alias(join)
            for name in (node.name for node in join.args.get("using") or ()):
                first = next(
                    (a for a, source in self.sources.items() if _has(source, name)), joined
                )
                for pair in ((first, joined), (joined, first)) if first != joined else ():
                    left, right = (exp.column(name, alias) for alias in pair)
                    left.parent = right.parent = join
                    self.pairs[pair].append((left, right))


def _parts(condition: exp.Expr) -> list[exp.Expr]:
    """Those that must all hold. They stay in their tree, so their columns can be followed."""
    node = condition.unnest()
    return [*_parts(node.left), *_parts(node.right)] if isinstance(node, exp.And) else [node]


def _alias(join: exp.Join) -> str:
    return str(join.this.alias_or_name).lower()


def _has(source: Source, name: str) -> bool:
    if isinstance(source, Table):
        return source.column(name) is not None
    return bool(source and output(source, name))
