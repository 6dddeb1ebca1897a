"""Puts each table's mandatory filter into a query, wherever the query reads that table."""

from collections.abc import Callable, Iterable, Iterator

import sqlglot
from sqlglot import exp
from sqlglot.optimizer.scope import traverse_scope

from steward.agent.compile.spelling import identifier
from steward.agent.language import say
from steward.catalog.disclosure import Disclosure
from steward.catalog.model import Table
from steward.catalog.snapshot import Snapshot
from steward.catalog.view import CatalogView
from steward.policy.access import Access


def with_mandatory_filters(
    sql: str, catalog: Snapshot, sees: Callable[[str], bool]
) -> tuple[str, list[Table]]:
    """Returns the tables that have one too. SQL that cannot be read is left for the gateway."""
    try:
        [tree] = sqlglot.parse(sql, dialect=catalog.dialect)
        found = [
            (node, table)
            for node in (tree.find_all(exp.Table) if tree else ())
            if (table := _table(node, catalog)) and table.mandatory_filter and sees(table.name)
        ]
        if not (tree and found):
            return sql, []
        folded = tree.copy()  # a name in another letter case still means the CTE
        for name in folded.find_all(exp.Identifier):
            name.set("this", name.name if name.quoted else name.name.lower())
        real = {
            id(s) for scope in traverse_scope(folded) for _, s in scope.selected_sources.values()
        }
        pairs = zip(tree.find_all(exp.Table), folded.find_all(exp.Table), strict=True)
        stored = {id(node) for node, twin in pairs if id(twin) in real}
    except (sqlglot.errors.SqlglotError, ValueError, RecursionError):
        return sql, []
    found = [(node, table) for node, table in found if id(node) in stored]
    changed = [_limit(node, table, catalog.dialect) for node, table in found]
    limited = tree.sql(catalog.dialect, pretty="\n" in sql) if any(changed) else sql
    return limited, [table for _, table in found]


def skipped_filters(read: Iterable[str], access: Access) -> Iterator[str]:
    """Warnings for SQL that ran as written, outside a conversation."""
    catalog = access.catalog
    for table in filter(None, map(catalog.table, read)):
        if table.mandatory_filter:
            shown = Disclosure(catalog, CatalogView(catalog, access)).mandatory_filter(table)
            condition = bare_condition(shown, catalog.dialect) if shown else "…"
            yield say("mandatory_left_out", "en", table=table.name, condition=condition)


def bare_condition(sql: str, dialect: str) -> str:
    tree = sqlglot.parse_one(sql, dialect=dialect)
    bare = tree.transform(lambda n: exp.column(n.name) if isinstance(n, exp.Column) else n)
    return bare.sql(dialect)


def _table(node: exp.Table, catalog: Snapshot) -> Table | None:
    parts = [part.name.lower() for part in node.parts]
    alike = [
        table
        for table in (catalog.tables_called(node.name) if node.name else ())
        if table.name.lower() == ".".join(parts)
        or (parts[1:] and [part.lower() for part in table.path[-len(parts) :]] == parts)
    ]
    return next((table for table in alike if table.path[-1] == node.name), next(iter(alike), None))


def _limit(node: exp.Table, table: Table, dialect: str) -> bool:
    """As if the other rows were not there. False if the query says so already."""
    alias = node.args.get("alias") or exp.TableAlias(this=node.this.copy())

    def condition(owner: exp.Expr) -> exp.Expr:
        return sqlglot.parse_one(table.mandatory_filter or "", dialect=dialect).transform(
            lambda part: (
                exp.Column(this=identifier(part.name, dialect), table=owner.copy())
                if isinstance(part, exp.Column)
                else part
            )
        )

    holder, select = node.parent, node.parent and node.parent.parent
    joins = (select.args.get("joins") or ()) if isinstance(select, exp.Select) else None
    is_plain = not (alias.columns or node.args.get("pivots"))
    if is_plain and joins is not None and all(join.side in ("", "LEFT") for join in joins):
        test = condition(alias.this)
        if isinstance(holder, exp.Join) and holder.args.get("on") and not holder.method:
            return _added(holder, "on", test)
        if isinstance(select, exp.Select) and isinstance(holder, exp.From):
            if where := select.args.get("where"):
                return _added(where, "this", test)
            select.where(test, copy=False)
            return True
    rows = exp.select("*").from_(
        exp.Table(**{k: node.args.get(k) for k in ("this", "db", "catalog")}).copy()
    )
    others = {key: node.args.get(key) for key in ("pivots", "joins", "sample")}
    node.replace(exp.Subquery(this=rows.where(condition(node.this)), alias=alias, **others))
    return True


def _added(holder: exp.Expr, key: str, test: exp.Expr) -> bool:
    def terms(node: exp.Expr) -> set[exp.Expr]:
        return set(node.flatten()) if isinstance(node := node.unnest(), exp.And) else {node}

    is_new = not terms(test) <= terms(holder.args[key])
    if is_new:
        holder.set(key, exp.and_(holder.args[key], test, copy=False))
    return is_new
