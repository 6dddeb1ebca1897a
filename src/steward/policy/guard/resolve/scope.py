"""What a name can refer to at one place in a query."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from sqlglot import exp

from steward.policy.guard.copy import TableCopy
from steward.policy.guard.governed import Scan

_PLAIN_NAME = re.compile(r"(?!_c\d+$)[^\W\d]\w*")  # not one that an engine makes up


@dataclass(eq=False)
class Reference:
    """One mention of a warehouse table."""

    node: exp.Table
    copy: TableCopy
    select: exp.Expr  # the query in whose FROM it stands
    read: set[str] = field(default_factory=set)
    whole: bool = False  # its columns are taken all together, or by position
    by_name: bool = False  # a NATURAL join looks at every column that it has
    # The names that start with it, and how many of their parts are its name.
    qualified: list[tuple[exp.Column, int]] = field(default_factory=list)
    min_rows: int | None = None  # a group with fewer of its rows is left out
    shadowed: bool = False  # only its schema tells it from another source of the same name


@dataclass(eq=False, slots=True)
class Field:
    key: str | None  # None: an expression that the engine names
    scan: Scan = Scan.NONE
    reference: Reference | None = None
    column: str = ""  # of the reference

    def use(self) -> Scan:
        if self.reference:
            self.reference.read.add(self.column)
        return self.scan


@dataclass(eq=False)
class Source:
    """Something in a FROM clause, or the result of a query."""

    fields: list[Field]
    key: str | None = None
    is_open: bool = False  # it may have columns that only the engine knows
    reference: Reference | None = None
    _by_key: dict[str | None, list[Field]] | None = None  # built by the first look-up

    def named(self, key: str) -> list[Field]:
        if self._by_key is None:
            self._by_key = {}
            for each in self.fields:
                self._by_key.setdefault(each.key, []).append(each)
        if key in self._by_key:
            return self._by_key[key]
        unnamed = self._by_key.get(None)
        return unnamed if unnamed and not _PLAIN_NAME.fullmatch(key) else []

    def use_all(self) -> Scan:
        if self.reference:
            self.reference.whole = True
        return widest(f.use() for f in self.fields)

    @property
    def scan(self) -> Scan:
        return widest(f.scan for f in self.fields)


@dataclass(frozen=True)
class Cte:
    name: str  # the one it runs under
    result: Source


@dataclass(eq=False)
class Scope:
    parent: "Scope | None" = None
    ctes: dict[str, Cte] = field(default_factory=dict)
    sources: list[Source] = field(default_factory=list)
    star: list[Field] = field(default_factory=list)  # what `*` gives
    aliases: dict[str, Scan] = field(default_factory=dict)  # of the select list, or lambda's

    def outwards(self) -> Iterator["Scope"]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    def cte(self, key: str) -> Cte | None:
        return next((scope.ctes[key] for scope in self.outwards() if key in scope.ctes), None)


def widest(scans: Iterable[Scan]) -> Scan:
    return max(scans, default=Scan.NONE)
