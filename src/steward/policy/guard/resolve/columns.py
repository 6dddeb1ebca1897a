"""Resolves the name of a column, and notes what it reads.

A table's subquery lists only the columns noted here. So a name that is resolved wrongly makes the
query fail, and cannot read a column that the audit record leaves out.
"""

from collections.abc import Sequence

from sqlglot import exp

from steward.policy.guard.denial import Denial, quoted, unknown_name, unsupported
from steward.policy.guard.governed import Scan
from steward.policy.guard.resolve.findings import Findings
from steward.policy.guard.resolve.scope import Field, Scope, Source, widest

# Engines call these without brackets, when no column has the name.
_SESSION_VALUES = frozenset(
    """user current_user session_user system_user current_role current_schema current_catalog
    current_database current_path""".split()
)
_CLOCK_VALUES = {"current_date", "current_time", "current_timestamp", "localtime", "localtimestamp"}
_HAS_STRUCTS = ("duckdb", "hive", "spark")
_HAS_WHOLE_ROWS = ("duckdb", "postgres")


def resolve_column(node: exp.Column, scope: Scope, found: Findings) -> Scan:
    if node.args.get("table") is None:
        return resolve_name(node.this, scope, found, node)
    parts = node.parts
    scan = _qualified(node, [found.key(part) for part in parts], scope, found)
    if scan is None and found.dialect in _HAS_STRUCTS:
        scan = try_name(parts[0], scope, found)
    if scan is None:
        raise unknown_column(parts, scope, found)
    return scan


def resolve_name(
    name: exp.Expr, scope: Scope, found: Findings, node: exp.Expr | None = None
) -> Scan:
    scan = try_name(name, scope, found, node)
    if scan is None:
        raise unknown_column([name], scope, found)
    return scan


def try_name(
    name: exp.Expr, scope: Scope, found: Findings, node: exp.Expr | None = None
) -> Scan | None:
    """Engines differ on whether an alias or an outer column wins, so both count as read."""
    key = found.key(name)
    found.unqualified.add(key)
    is_session_value = key.lower() in _SESSION_VALUES
    if is_session_value and found.dialect == "postgres" and not name.args.get("quoted"):
        raise unsupported(quoted(name.name))
    maybe: list[Scan] = []
    for level in scope.outwards():
        if key in level.aliases and not is_session_value:
            maybe.append(level.aliases[key])
        if fields := [f for source in level.sources for f in source.named(key)]:
            if node and not maybe:
                _bind(node, fields, found)
            return max(maybe + [f.use() for f in fields])
        if not is_session_value:
            maybe += [source.scan for source in level.sources if source.is_open]
        if not maybe and found.dialect == "duckdb" and _named(level, key):
            break
    if found.dialect in _HAS_WHOLE_ROWS:
        rows = next(filter(None, (_named(level, key) for level in scope.outwards())), [])
        if rows and not (maybe and _hides_columns(rows)):
            return widest([*maybe, whole_rows(rows, name.name)])
    if maybe or key in _CLOCK_VALUES:
        return widest(maybe)
    return None


def whole_rows(sources: Sequence[Source], name: str) -> Scan:
    if _hides_columns(sources):
        raise Denial(
            "whole_row",
            f"{quoted(name)} stands for a whole row, which you may not see. Name the columns.",
        )
    return widest(source.use_all() for source in sources)


def sources_called(node: exp.Column, scope: Scope, found: Findings) -> list[Source]:
    """The sources before the `.*`."""
    parts = node.parts[:-1]
    keys = [found.key(part) for part in parts]
    for level in scope.outwards():
        if sources := _called(level, keys, found):
            _note_qualifier(node, sources, len(keys), scope, level)
            return sources
    if found.dialect not in _HAS_STRUCTS:
        raise unknown_name("table", ".".join(p.name for p in parts), "Nothing in FROM has it.")
    struct = exp.Column(
        **dict(zip(("this", "table", "db"), reversed(node.copy().parts[:-1]), strict=False))
    )
    return [Source([Field(None, resolve_column(struct, scope, found))], is_open=True)]


def unknown_column(parts: Sequence[exp.Expr], scope: Scope, found: Findings) -> Denial:
    written = ".".join(part.name for part in parts)
    references = (source.reference for level in scope.outwards() for source in level.sources)
    for copy in (reference.copy for reference in references if reference):
        for column in filter(None, (copy.table.column(part.name) for part in parts)):
            if column.name not in copy.cells:
                reason = found.tables.access.why(copy.table.name, column.name)
                return unknown_name("column", written, reason, {copy.table.name: [column.name]})
    return unknown_name("column", written, "No table in scope has such a column.")


def _qualified(node: exp.Column, keys: list[str], scope: Scope, found: Findings) -> Scan | None:
    shortest = 1 if found.dialect in _HAS_STRUCTS else len(keys) - 1
    for level in scope.outwards():
        for length in range(len(keys) - 1, shortest - 1, -1):
            sources = _called(level, keys[:length], found)
            if fields := [f for source in sources for f in source.named(keys[length])]:
                found.qualified.append((keys[length - 1], keys[length]))
                _note_qualifier(node, sources, length, scope, level)
                if length == len(keys) - 1:
                    _bind(node, fields, found)
                return max([f.use() for f in fields])
            if any(source.is_open for source in sources):
                return widest(source.scan for source in sources)
            if sources and found.dialect == "postgres":
                return None
    sources = [source for level in scope.outwards() for source in level.sources]
    if any(s.key == keys[0] for s in sources) and not any(s.named(keys[0]) for s in sources):
        raise unknown_column(node.parts, scope, found)  # not a field of a whole row
    return None


def _called(level: Scope, keys: list[str], found: Findings) -> list[Source]:
    sources = _named(level, keys[-1])
    if len(keys) == 1:
        return sources
    return [
        source
        for source in sources
        if source.reference
        and not source.reference.node.alias
        and found.tables.is_called(source.reference.copy.table, keys)
    ]


def _named(level: Scope, key: str) -> list[Source]:
    return [source for source in level.sources if source.key == key]


def _note_qualifier(
    node: exp.Column, sources: Sequence[Source], length: int, scope: Scope, level: Scope
) -> None:
    reference = sources[0].reference
    if reference is None or len(sources) > 1:
        return
    reference.qualified.append((node, length))
    if length > 1:
        key = sources[0].key or ""
        nearest = next(inner for inner in scope.outwards() if _named(inner, key))
        reference.shadowed |= nearest is not level


def _bind(node: exp.Expr, fields: Sequence[Field], found: Findings) -> None:
    if len(fields) == 1:
        found.bound[id(node)] = fields[0]


def _hides_columns(sources: Sequence[Source]) -> bool:
    return any(source.reference and source.reference.copy.hides_columns for source in sources)
