"""The functions that a query may call, by the name that the engine sees."""

import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from sqlglot import exp

from steward.policy.guard.denial import Denial, quoted


class Functions:
    def __init__(self, dialect: str, added: Iterable[str] = ()) -> None:
        self.dialect = dialect
        self.added = frozenset(name.lower() for name in added)
        self.aggregates = _listed(dialect, "aggregate")
        self._with_lambda = _listed(dialect, "with_lambda")
        self.with_unit = _listed(dialect, "with_unit")
        self.tables = _listed(dialect, "table")
        self._allowed = self.added.union(
            _listed(dialect, "scalar"),
            self.aggregates,
            self._with_lambda,
            self.with_unit,
            self.tables,
        )

    def check(self, call: exp.Expr) -> None:
        name = called(call)
        if self.is_added(call):
            return
        # Where quoted names are exact, "LOWER" is not the built-in function.
        is_other = isinstance(call.this, exp.Identifier) and self.dialect != "duckdb"
        if name not in self._allowed or is_other:
            raise not_allowed(name)
        # DuckDB's `value.lower()` is a plain call, whose `value` must then resolve as a column.
        if (prefix := _prefix(call)) and (self.dialect != "duckdb" or _is_source(call)):
            raise not_allowed(f"{prefix}.{name}")

    def is_added(self, call: exp.Expr) -> bool:
        prefix = _prefix(call)
        return (f"{prefix}.{called(call)}" if prefix else called(call)) in self.added

    def takes_as_lambda(self, arrow: exp.Expr) -> bool:
        """The parser takes `f(document -> 'key')` for a lambda too."""
        call, first = arrow.parent, arrow.this
        while isinstance(first, exp.Binary):
            first = first.this
        takes_one = isinstance(call, exp.Anonymous) and called(call) in self._with_lambda
        return (takes_one or isinstance(call, exp.Columns)) and not isinstance(first, exp.RawString)


def is_call(node: exp.Expr | None, name: str) -> bool:
    return isinstance(node, exp.Anonymous) and called(node) == name


def called(call: exp.Expr) -> str:
    return (call.name if isinstance(call.this, exp.Identifier) else call.name.rstrip()).lower()


def not_allowed(name: str) -> Denial:
    return Denial(
        "function",
        f"The function {quoted(name)} is not on the list of allowed functions. Use another, "
        "or ask an admin to add it to guard.functions.",
    )


def _prefix(call: exp.Expr) -> str:
    parent = call.parent
    if isinstance(parent, exp.Dot) and call.arg_key == "expression":
        owner = parent.this
        parts = owner.flatten() if isinstance(owner, exp.Dot) else getattr(owner, "parts", [owner])
        is_name = (exp.Identifier, exp.Column)
        return ".".join(p.name.lower() if isinstance(p, is_name) else "…" for p in parts)
    if isinstance(parent, exp.Table) and call.arg_key == "this":
        return ".".join(part.lower() for part in (parent.catalog, parent.db) if part)
    return ""


def _is_source(call: exp.Expr) -> bool:
    parent = call.parent
    holder = parent.parent if isinstance(parent, exp.Dot) else parent
    return isinstance(holder, exp.Table | exp.Lateral)


@cache
def _listed(dialect: str, kind: str) -> frozenset[str]:
    lists = _lists()
    sections = ("all", "hive", "spark") if dialect == "spark" else ("all", dialect)
    return frozenset(name for section in sections for name in lists[section].get(kind, "").split())


@cache
def _lists() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("functions.toml").read_text("utf-8"))
