"""Spells out every name in a condition, so that no name in a person's query can capture one."""

from collections.abc import Iterator

from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.scope import Scope, traverse_scope

from steward.catalog.model import Table
from steward.catalog.snapshot import Snapshot
from steward.core.errors import did_you_mean
from steward.policy.conditions.template import BadCondition, Template, is_marker

_SEES_ALIASES = (exp.Order, exp.Group, exp.Having, exp.Qualify)

# The name that a source goes by, and its columns by their names in lower case.
_Source = tuple[exp.Identifier, dict[str, list[exp.Identifier]]]


def resolve_condition(template: Template, table: Table, catalog: Snapshot) -> exp.Expr:
    """A new tree, to stand in the WHERE of `SELECT … FROM <path> AS <the table's last name>`."""
    home = exp.Table(this=_quoted(table.path[-1]))
    query = exp.select("1").from_(home, copy=False).where(template.tree.copy(), copy=False)
    try:
        _Resolver(catalog, home, table).run(query)
    except SqlglotError as error:
        raise BadCondition(f"{str(error).splitlines()[0]}.") from error
    condition: exp.Expr = query.args["where"].this.pop()
    return condition


class _Resolver:
    def __init__(self, catalog: Snapshot, home: exp.Table, table: Table) -> None:
        self._catalog = catalog
        self._tables = {id(home): table}

    def run(self, query: exp.Select) -> None:
        scopes = traverse_scope(query)
        for scope in scopes:
            for node in scope.tables:
                if id(node) not in self._tables and not _is_cte(node, scope):
                    self._tables[id(node)] = self._table(node)
        # Inner scopes come first, so a derived table's columns are settled before they are used.
        for scope in scopes:
            for column in [node for node in scope.walk() if isinstance(node, exp.Column)]:
                if not is_marker(column) and not column.is_star:
                    self._column(column, scope)
        for node in query.find_all(exp.Table):
            if table := self._tables.get(id(node)):
                _write_path(node, table)

    def _table(self, node: exp.Table) -> Table:
        if not isinstance(node.this, exp.Identifier):
            raise BadCondition("a subquery may read only tables of the catalog.")
        parts = [part.name.lower() for part in node.parts]
        name = ".".join(part.name for part in node.parts)
        alike = self._catalog.tables_called(node.name) if len(parts) > 1 else ()
        by_path = (t for t in alike if [p.lower() for p in t.path[-len(parts) :]] == parts)
        table = self._catalog.table(name) or next(by_path, None)
        if table is None:
            hint = did_you_mean(name, self._catalog.table_names())
            raise BadCondition(f"unknown table '{name}'.{hint}")
        return table

    def _column(self, column: exp.Column, scope: Scope) -> None:
        name, qualifier = column.name, column.table.lower()
        known: list[str] = []
        for level in _outwards(scope):
            sources = [s for s in self._sources(level) if qualifier in ("", s[0].name.lower())]
            holders = [
                (alias, found[name.lower()]) for alias, found in sources if name.lower() in found
            ]
            if len(holders) > 1 and any(
                map(_merges_columns, level.expression.args.get("joins", ()))
            ):
                return
            if len(holders) > 1:
                raise BadCondition(f"the column '{name}' is ambiguous. Write it as table.column.")
            for alias, spellings in holders:
                spelling = next((s for s in spellings if s.name == name), spellings[0])
                column.replace(exp.Column(this=spelling.copy(), table=alias.copy()))
                return
            if level is scope and not qualifier and _names_an_output(column, scope):
                return
            known += [s.name for _, found in sources for alike in found.values() for s in alike]
        if qualifier and not known:
            self._field(column, scope)
            return
        raise BadCondition(f"unknown column '{name}'.{did_you_mean(name, known)}")

    def _field(self, column: exp.Column, scope: Scope) -> None:
        """`a.b`, where `a` is no table: a field of the column `a`."""
        *path, field = column.parts
        owner = exp.Column(this=path[-1].copy(), table=path[-2].copy() if path[1:] else None)
        column.replace(exp.Dot(this=owner, expression=field.copy()))
        try:
            self._column(owner, scope)
        except BadCondition:
            names = [alias.name for level in _outwards(scope) for alias, _ in self._sources(level)]
            hint = did_you_mean(path[-1].name, names)
            raise BadCondition(
                f"'{path[-1].name}' is not a table of this condition.{hint} "
                "Another table needs a subquery."
            ) from None

    def _sources(self, scope: Scope) -> Iterator[_Source]:
        for node, source in scope.selected_sources.values():
            holder = node.parent if isinstance(node.parent, exp.Subquery) else node
            alias = holder.args.get("alias")
            named = alias.this if alias and alias.this else None
            if table := self._tables.get(id(node)):
                named = named or _quoted(table.path[-1])
                columns = [_quoted(column.name) for column in table.columns]
            else:
                named = named or (node.this if isinstance(node, exp.Table) else None)
                columns = self._outputs(source) if isinstance(source, Scope) else []
            renamed = list(alias.columns) if alias else []
            found: dict[str, list[exp.Identifier]] = {}
            for column in renamed + columns[len(renamed) :]:
                found.setdefault(column.name.lower(), []).append(column)
            if named is None:
                raise BadCondition("give each subquery after FROM or JOIN an alias.")
            yield named, found

    def _outputs(self, scope: Scope) -> list[exp.Identifier]:
        query = scope.expression
        cte = query.find_ancestor(exp.CTE, exp.Select)
        listed = list(cte.args["alias"].columns) if isinstance(cte, exp.CTE) else []
        outputs: list[exp.Identifier] = []
        for select in query.selects if isinstance(query, exp.Query) else ():
            if select.is_star:
                raise BadCondition("name the columns of a subquery after FROM or WITH, not *.")
            named = select.args.get("alias") or select.this
            outputs.append(named if isinstance(named, exp.Identifier) else _quoted(""))
        return listed + outputs[len(listed) :]


def _outwards(scope: Scope) -> Iterator[Scope]:
    level: Scope | None = scope
    while level is not None:
        yield level
        # A derived table or a CTE sees the queries around its parent, but not its parent.
        while level is not None and (level.is_derived_table or level.is_cte):
            level = level.parent
        level = level.parent if level is not None else None


def _is_cte(node: exp.Table, scope: Scope) -> bool:
    return not node.db and node.name in scope.cte_sources


def _merges_columns(join: exp.Join) -> bool:
    return bool(join.args.get("using")) or join.method == "NATURAL"


def _names_an_output(column: exp.Column, scope: Scope) -> bool:
    query = scope.expression
    outputs = query.named_selects if isinstance(query, exp.Query) else []
    clause = column.find_ancestor(*_SEES_ALIASES, exp.Select)
    return isinstance(clause, _SEES_ALIASES) and column.name.lower() in map(str.lower, outputs)


def _write_path(node: exp.Table, table: Table) -> None:
    for key, name in zip(("this", "db", "catalog"), (*table.path[::-1], None, None), strict=False):
        node.set(key, _quoted(name) if name else None)
    if not node.alias:
        node.set("alias", exp.TableAlias(this=_quoted(table.path[-1])))


def _quoted(name: str) -> exp.Identifier:
    return exp.to_identifier(name, quoted=True)
