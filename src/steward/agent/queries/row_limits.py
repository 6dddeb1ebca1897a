"""Whether the asker's row conditions on one table hide rows that belong to another's.

A manager who sees all staff, but payroll only for one team, has staff whose payroll is hidden. One
who sees a region's customers and those customers' orders has no such customers. The conditions are
compared as written, without reading data, and what cannot be shown to match counts as hidden.
"""

from collections.abc import Iterable, Iterator, Sequence

import sqlglot
from sqlglot import exp

from steward.agent.compile.compilation import Selection
from steward.agent.compile.spelling import literal
from steward.agent.scope.scope import Scope
from steward.agent.tasks.intent import Filter
from steward.catalog.model import ColumnRef, Table
from steward.policy.access import RowCondition
from steward.policy.conditions.implication import implies
from steward.policy.follows import reachable_from

_PLAIN_CLAUSES = {"expressions", "from_", "joins", "where", "distinct"}


def row_conditions(scope: Scope, table: str) -> list[RowCondition]:
    """Returns the conditions of which a visible row meets one; none if all rows are visible."""
    access = scope.access.table(table)
    conditions = [grant.condition for grant in access.grants] if access else []
    return [] if None in conditions else [condition for condition in conditions if condition]


def tables_hiding(scope: Scope, things: Selection, rows: Selection) -> list[str]:
    """Returns the tables of `rows` whose conditions may hide rows of the selected `things`."""
    return [
        table
        for table in sorted({rows.table, *rows.joined} - {things.table, *things.joined})
        if row_conditions(scope, table) and not _is_covered(scope, table, things, rows)
    ]


def hides_chosen_rows(scope: Scope, things: Selection, rows: Selection) -> bool:
    """Whether two selections from one table differ in a column that its row conditions test.

    Someone who may not see the events of one kind would find that nobody reached that step.
    """
    own = [condition for condition in rows.conditions if condition not in things.conditions]
    columns = {node.name for condition in own for node in condition.find_all(exp.Column)}
    if rows.table != things.table or not tests_any(scope, rows.table, columns):
        return False
    return not always_meet(scope, rows.conditions, row_conditions(scope, rows.table))


def hides_whole_entities(scope: Scope, table: str, key: ColumnRef) -> bool:
    """Whether the asker sees either all of an entity's rows of the table, or none of them."""
    found, home = scope.access.catalog.table(table), scope.definitions.table(key.table)
    is_key = home.key == (key.column,)
    if is_key and scope.view.routes(key.table, table):  # an entity has one row of it
        return True
    routes = scope.view.routes(table, key.table)
    if is_key and routes and row_conditions(scope, key.table):
        # So it is if the table's rule is the entities' own, on a copy of their column.
        rows = Selection(table, joins=set(routes[0]))
        if not tables_hiding(scope, Selection(key.table), rows):
            return True
    joins = (join for join in (found.joins if found else ()) if join.one == key.table)
    links = [join.many_columns for join in joins if join.one_columns == (key.column,)]
    own = {key.column} if table == key.table else set(links[0]) if len(links) == 1 else set()
    for condition in row_conditions(scope, table):
        columns = _parsed(scope, condition).find_all(exp.Column)
        tested = {node.name for node in columns if _is_of(node, found)}
        if not tested or not tested <= own:
            return False
    return True


def tests_any(scope: Scope, table: str, columns: Iterable[str]) -> bool:
    """Whether the table's row conditions test a column that has one of these names."""
    tests = (_flattened(scope, condition) for condition in row_conditions(scope, table))
    return not {node.name for test in tests for node in test.find_all(exp.Column)}.isdisjoint(
        columns
    )


def cuts_across(scope: Scope, table: str, things: str) -> bool:
    """Whether the table's rows are limited only through tables that say nothing of `things`.

    Sales that follow a region's customers cut across products: a product with none did sell
    nothing in that region.
    """
    catalog, found = scope.access.catalog, scope.access.catalog.table(table)
    about_things = set(reachable_from(things, catalog))
    joins = found.joins if found else ()
    other_keys = {name for j in joins if j.one not in about_things for name in j.many_columns}
    for condition in row_conditions(scope, table):
        tree = _parsed(scope, condition)
        own = {node.name for node in tree.find_all(exp.Column) if _is_of(node, found)}
        if not own or not own <= other_keys or about_things & set(tables_in(scope, tree)):
            return False
    return True


def always_meet(scope: Scope, tests: Sequence[exp.Expr], conditions: list[RowCondition]) -> bool:
    """Whether each row that passes all of the question's `tests` meets one of the conditions."""
    wanted = [_flattened(scope, condition) for condition in conditions]
    return bool(tests) and _implies(scope, exp.and_(*tests), wanted)


def filter_tests(scope: Scope, filters: Iterable[Filter]) -> list[exp.Expr]:
    """Returns the SQL of those filters that keep only some listed values of a column."""
    return [
        exp.column(column.name).isin(*(literal(value, column.kind) for value in each.values))
        for each in filters
        if each.test == "in" and each.values and not each.negated
        if (column := scope.definitions.column(each.field))
    ]


def tables_in(scope: Scope, tree: exp.Expr) -> Iterator[str]:
    """Yields the catalog's name for each table that the tree's subqueries read."""
    for node in tree.find_all(exp.Table):
        parts = [part.name.lower() for part in node.parts]
        for table in scope.access.catalog.tables_called(node.name) if node.name else ():
            if [part.lower() for part in table.path[-len(parts) :]] == parts[-len(table.path) :]:
                yield table.name


def _is_covered(scope: Scope, table: str, things: Selection, rows: Selection) -> bool:
    """Whether the conditions that limit the things imply those on `table`."""
    conditions = row_conditions(scope, table)
    if any(_takes_another_join(scope, condition, table, rows) for condition in conditions):
        return False
    limits = [row_conditions(scope, name) for name in sorted({things.table, *things.narrowing})]
    known = [exp.or_(*(_flattened(scope, each) for each in limit)) for limit in limits if limit]
    parents = set(reachable_from(table, scope.access.catalog))
    wanted = [_flattened(scope, condition, parents) for condition in conditions]
    if _implies(scope, exp.and_(exp.true(), *known, *things.conditions), wanted):
        return True
    # `home IN :clubs` and `club IN :clubs` are one rule, though their columns' names differ.
    attributes = {name for limit in limits for each in limit for name in each.values}
    if not known or not all(c.values and set(c.values) <= attributes for c in conditions):
        return False
    return _implies(scope, _nameless(exp.and_(*known)), list(map(_nameless, wanted)))


def _takes_another_join(scope: Scope, condition: RowCondition, table: str, rows: Selection) -> bool:
    """Transfers that follow the paying account say nothing of what an account received."""
    tree, found = _parsed(scope, condition), scope.access.catalog.table(table)
    own = {node.name for node in tree.find_all(exp.Column) if _is_of(node, found)}
    tested = [j for j in (found.joins if found else ()) if own.issuperset(j.many_columns)]
    return any(
        taken.many == table and taken not in tested and any(j.one == taken.one for j in tested)
        for taken in rows.joins
    )


def _is_of(node: exp.Column, table: Table | None) -> bool:
    return table is not None and node.table == table.path[-1]


def _parsed(scope: Scope, condition: RowCondition) -> exp.Expr:
    return sqlglot.parse_one(condition.sql, dialect=scope.view.dialect)


def _flattened(scope: Scope, condition: RowCondition, parents: Iterable[str] = ()) -> exp.Expr:
    """Returns what a condition tests, without the subqueries and joins that lead there.

    `id IN (SELECT id FROM t WHERE x = 1)` becomes `EXISTS t AND x = 1`. Having a row in one of
    the `parents` is taken for granted.
    """
    tree, granted = _parsed(scope, condition), set(parents)
    # A key of several columns is also tested for NULL, which no joined row has.
    keys = {node for several in tree.find_all(exp.Tuple) for node in several.expressions}

    def flat(node: exp.Expr) -> exp.Expr:
        node = node.unnest() if isinstance(node, exp.Paren) else node
        if isinstance(node, exp.And | exp.Or):
            combine = exp.and_ if isinstance(node, exp.And) else exp.or_
            return combine(flat(node.left), flat(node.right))
        is_link = isinstance(node, exp.EQ) and all(
            isinstance(side, exp.Column) for side in (node.left, node.right)
        )
        if is_link and len({side.table for side in node.find_all(exp.Column)}) == 2:
            return exp.true()
        if (
            isinstance(node, exp.Not | exp.Is)
            and node.find(exp.Is)
            and node.find(exp.Column) in keys
        ):
            return exp.true()
        select = _semi_join(node)
        if select is None:
            return node.copy()
        joins, where = select.args.get("joins") or [], select.args.get("where")
        sources = [select.args["from_"].this, *(join.this for join in joins)]
        tables = {name for source in sources for name in tables_in(scope, source)} - granted
        tests = [*(join.args.get("on") for join in joins), where and where.this]
        has_rows = [exp.Exists(this=exp.select("1").from_(_as_table(t))) for t in sorted(tables)]
        return exp.and_(exp.true(), *has_rows, *(flat(test) for test in tests if test))

    return flat(tree)


def _as_table(name: str) -> exp.Table:
    return exp.Table(this=exp.to_identifier(name, quoted=True))


def _semi_join(node: exp.Expr) -> exp.Select | None:
    """Returns the subquery of `IN` or `EXISTS`, if it only joins and filters tables."""
    query = node.this if isinstance(node, exp.Exists) else None
    query = node.args.get("query") if isinstance(node, exp.In) else query
    select = query.unnest() if query else None
    if not isinstance(select, exp.Select) or not select.args.get("from_"):
        return None
    joins = select.args.get("joins") or []
    sources = [select.args["from_"].this, *(join.this for join in joins)]
    is_plain = {name for name, value in select.args.items() if value} <= _PLAIN_CLAUSES
    is_inner = all(not join.side and join.kind in ("", "INNER") for join in joins)
    are_tables = all(isinstance(source, exp.Table) for source in sources)
    has_aggregate = any(item.find(exp.AggFunc) for item in select.expressions)
    return select if is_plain and is_inner and are_tables and not has_aggregate else None


def _nameless(test: exp.Expr) -> exp.Expr:
    return test.transform(lambda node: exp.column("x") if isinstance(node, exp.Column) else node)


def _implies(scope: Scope, known: exp.Expr, wanted: list[exp.Expr]) -> bool:
    """Compares columns by name alone, so that a child's copy of its parent's column matches."""
    dialect = scope.view.dialect

    def bare(node: exp.Expr) -> exp.Expr:
        return exp.column(node.name.lower(), quoted=True) if isinstance(node, exp.Column) else node

    premise = exp.and_(exp.true(), known).transform(bare).sql(dialect)
    return implies(premise, [test.transform(bare).sql(dialect) for test in wanted], dialect)
