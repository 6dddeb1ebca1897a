"""Resolves every name in an expression."""

from collections.abc import Callable, Iterator

from sqlglot import exp

from steward.policy.guard.denial import quoted, unsupported
from steward.policy.guard.governed import Scan
from steward.policy.guard.resolve import columns
from steward.policy.guard.resolve.findings import Findings
from steward.policy.guard.resolve.scope import Scope, Source, widest
from steward.policy.guard.syntax.functions import called, is_call

QUERIES = (exp.Select, exp.SetOperation, exp.Subquery, exp.Values, exp.Pivot)

_OPERATORS = (exp.Literal, exp.Binary, exp.Predicate, exp.Unary, exp.Alias)
_WITH_LABELS = (exp.Dot, exp.Kwarg, exp.PropertyEQ, exp.Collate)  # not every part is a value
_UNITS = frozenset(
    """year y yy yyy yyyy yr years yrs quarter q qtr qtrs quarters month mm mon mons months week w
    wk weeks weekofyear woy wy weekiso isoweek day d dd days dayofmonth dayofweek weekday dow dw
    dayofweekiso dayofyear yearday doy dy yearofweek yearofweekiso hour h hh hr hours hrs minute m
    mi min minutes mins second s sec seconds secs millisecond ms milliseconds microsecond us
    microseconds nanosecond ns nanoseconds epoch epoch_second epoch_millisecond""".split()
)


class Expressions:
    def __init__(self, found: Findings, query: Callable[[exp.Expr, Scope], Source]) -> None:
        self._found = found
        self._query = query

    def resolve(self, root: exp.Expr, scope: Scope) -> Scan:
        """The widest scan of the columns that it reads."""
        scan = Scan.NONE
        pending = [root]
        while pending:
            node = pending.pop()
            if isinstance(node, exp.Column) and type(node.this) is exp.Identifier:
                scan = max(scan, columns.resolve_column(node, scope, self._found))
            elif isinstance(node, _OPERATORS) and not isinstance(node, _WITH_LABELS):
                pending.extend(node.iter_expressions(reverse=True))
            elif (special := self._special(node, scope)) is not None:
                scan = max(scan, special)
            else:
                pending.extend(reversed(list(self._operands(node, scope))))
        return scan

    def star_sources(self, node: exp.Expr, scope: Scope) -> list[Source]:
        """Reads the columns of `*` or `t.*`, and resolves its EXCLUDE and RENAME."""
        star, sources = node, scope.sources
        if isinstance(node, exp.Column):
            star, sources = node.this, columns.sources_called(node, scope, self._found)
        for source in sources:
            source.use_all()
        own = Scope(sources=sources)
        for excluded in star.args.get("except_") or ():
            self.resolve(excluded, own)
        for renamed in star.args.get("rename") or ():
            self.resolve(renamed.this, own)
        for replaced in star.args.get("replace") or ():
            columns.resolve_name(replaced.args.get("alias") or replaced, own, self._found)
        return sources

    def _special(self, node: exp.Expr, scope: Scope) -> Scan | None:
        if isinstance(node, QUERIES):
            return self._query(node, scope).scan
        if isinstance(node, exp.Star | exp.Column):
            return self._inner_star(node, scope)
        if isinstance(node, exp.Lambda):
            return self._lambda(node, scope)
        if isinstance(node, exp.Comprehension):
            names = filter(None, (node.expression, node.args.get("position")))
            listed = self.resolve(node.args["iterator"], scope)
            inner = Scope(
                scope, aliases={self._found.key(n.find(exp.Identifier)): listed for n in names}
            )
            return widest(self.resolve(part, inner) for part in node.iter_expressions())
        if isinstance(node, exp.Table | exp.Lateral | exp.Join | exp.With):
            raise unsupported("A table in the place of a value")
        return None

    def _operands(self, node: exp.Expr, scope: Scope) -> Iterator[exp.Expr]:
        if isinstance(node, exp.Kwarg | exp.PropertyEQ) and _is_label(node.this):
            yield node.expression
        elif isinstance(node, exp.Collate) and isinstance(node.expression, exp.Column):
            yield node.this
        elif isinstance(node, exp.Dot):
            yield from self._dot_operands(node)
        elif isinstance(node, exp.Columns):
            for source in scope.sources:
                source.use_all()
            yield from node.iter_expressions()
        elif isinstance(node, exp.Anonymous) and called(node) in self._found.functions.with_unit:
            for argument in node.expressions:
                if _is_bare(argument) and argument.name.lower() in _UNITS:
                    columns.try_name(argument.this, scope, self._found)
                else:
                    yield argument
        elif not (_is_bare(node) or isinstance(node, exp.DataType)):
            yield from node.iter_expressions()

    def _dot_operands(self, dot: exp.Dot) -> Iterator[exp.Expr]:
        member, owner = dot.expression, dot.this
        if isinstance(member, exp.Anonymous) and self._found.functions.is_added(member):
            yield member
            return
        # Postgres may read `(x).f` as the call `f(x)`. json_each's fields name no function.
        is_safe = isinstance(member, exp.Star) or member.name.lower() in ("key", "value")
        if self._found.dialect == "postgres" and not is_safe:
            raise unsupported(f"The field {quoted(member.name)} of a value")
        if isinstance(member, exp.Anonymous) and (names := _dotted_names(owner)):
            keys = ("this", "table", "db", "catalog")
            parts = (name.copy() for name in reversed(names))
            owner = exp.Column(**dict(zip(keys, parts, strict=False)))
        yield owner
        if not isinstance(member, exp.Star):
            yield member

    def _inner_star(self, node: exp.Expr, scope: Scope) -> Scan:
        """A star that is not an item of the select list."""
        is_plain = isinstance(node, exp.Star) and not any(node.args.values())
        if is_plain and is_call(node.parent, "count"):
            return Scan.NONE
        if isinstance(node, exp.Column) and not isinstance(node.this, exp.Star):
            raise unsupported(quoted(node.sql(self._found.dialect, comments=False)))
        sources = self.star_sources(node, scope)
        if isinstance(node, exp.Column) and self._found.dialect == "postgres":
            return columns.whole_rows(sources, node.table)
        star = node.this if isinstance(node, exp.Column) else node
        replaced = [self.resolve(item, scope) for item in star.args.get("replace") or ()]
        return widest([*replaced, *(source.scan for source in sources)])

    def _lambda(self, node: exp.Lambda, scope: Scope) -> Scan:
        found = self._found
        is_lambda = found.functions.takes_as_lambda(node)
        resolve = columns.try_name if is_lambda else columns.resolve_name
        names = [name.find(exp.Identifier) or name for name in node.expressions]
        scans = [resolve(name, scope, found) or Scan.NONE for name in names]
        inner = Scope(scope, aliases={found.key(name): Scan.NONE for name in names})
        return widest([*scans, self.resolve(node.this, inner)])


def _is_bare(node: exp.Expr) -> bool:
    return isinstance(node, exp.Column) and not node.table


def _is_label(key: exp.Expr) -> bool:
    """Whether it only names an argument or a field. A map's keys are values."""
    is_word = isinstance(key, exp.Identifier | exp.Var) or _is_bare(key)
    entries = key.parent and key.parent.parent
    return is_word and not (entries and isinstance(entries.parent, exp.ToMap))


def _dotted_names(node: exp.Expr) -> list[exp.Expr]:
    parts = list(node.flatten()) if isinstance(node, exp.Dot) else [node]
    return parts if all(isinstance(part, exp.Identifier) for part in parts) else []
