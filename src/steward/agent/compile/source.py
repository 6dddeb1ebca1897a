"""One table and the many-to-one joins that its expressions need. No join can repeat a row."""

from sqlglot import exp

from steward.agent.compile.compilation import Compilation, Selection, Use
from steward.agent.compile.spelling import column, grouped, literal, table_node
from steward.agent.scope.definitions import UnknownName, own_columns
from steward.agent.tasks.intent import Comparator, Field, Filter, Scalar
from steward.catalog.model import ColumnRef, Kind
from steward.catalog.routes import Route, best_routes

_COMPARISONS = {"gt": exp.GT, "gte": exp.GTE, "lt": exp.LT, "lte": exp.LTE, "eq": exp.EQ}


def compared(
    operand: exp.Expr, test: Comparator, values: tuple[Scalar, ...], kind: Kind | None = None
) -> exp.Expr:
    first, *others = (literal(value, kind) for value in values)
    if test == "between":
        return exp.Between(this=grouped(operand), low=first, high=others[0])
    return _COMPARISONS[test](this=grouped(operand), expression=first)


class Source:
    def __init__(self, compilation: Compilation, table: str) -> None:
        self.compilation = compilation
        self.table = compilation.definitions.table(table)
        self.selection = Selection(self.table.name)
        self._aliases: dict[Route, str] = {(): self.table.path[-1]}

    def fragment(self, sql: str | None, use: Use = "value", via: str = "") -> exp.Expr:
        return self.bound(self.compilation.definitions.tree(sql), use, via)

    def bound(self, tree: exp.Expr, use: Use = "value", via: str = "") -> exp.Expr:
        """The catalog fragment with each column taken from the table that joins it in."""
        self.compilation.subqueries += [
            (self.selection, q.copy()) for q in tree.find_all(exp.Select)
        ]
        for node in own_columns(tree):
            reference = ColumnRef(node.table, node.name)
            self.compilation.definitions.column_at(reference)
            is_counted = isinstance(node.parent, exp.Count | exp.Distinct) and isinstance(
                node.find_ancestor(exp.AggFunc), exp.Count
            )
            part_use: Use = "value" if use == "label" and node is not tree else use
            self.compilation.uses.add((reference, "identity" if is_counted else part_use))
            joined = column(
                node.name, self._alias(self._route(node.table, via)), self.compilation.dialect
            )
            tree = joined if node is tree else tree
            node.replace(joined)
        return tree

    def field(self, field: Field, use: Use = "value") -> exp.Expr:
        field = self.compilation.definitions.seen_from(self.table.name, field)
        return self.fragment(self.compilation.definitions.dimension(field).sql, use, field.via)

    def condition(self, condition: Filter) -> exp.Expr:
        operand = grouped(self.field(condition.field))
        found = self.compilation.definitions.column(condition.field)
        kind = found.kind if found else None
        reference = self.compilation.definitions.dimension(condition.field).column
        if reference and condition.negated == (condition.test == "missing"):
            self.compilation.filled.add(reference)
        missing = operand.copy().is_(exp.null())
        if condition.test == "missing":
            return exp.not_(missing) if condition.negated else missing
        values = [literal(value, kind) for value in condition.values]
        test: exp.Expr
        if condition.test != "in":
            test = compared(operand, condition.test, condition.values, kind)
        elif len(values) == 1:
            test = (exp.NEQ if condition.negated else exp.EQ)(this=operand, expression=values[0])
            return exp.or_(test, missing) if condition.negated else test
        else:
            test = exp.In(this=operand, expressions=values)
        # Leaving something out must not also leave out the rows that have no value.
        return exp.or_(exp.not_(test), missing) if condition.negated else test

    def select(self, *columns: exp.Expr) -> exp.Select:
        """Call it last: it joins what has been asked for so far."""
        dialect = self.compilation.dialect
        query = exp.select(*columns, copy=False)
        query.from_(table_node(self.table, self._aliases[()], dialect), copy=False)
        for route, alias in list(self._aliases.items())[1:]:
            join, previous = route[-1], self._aliases[route[:-1]]
            pairs = [
                column(many, previous, dialect).eq(column(one, alias, dialect))
                for many, one in zip(join.many_columns, join.one_columns, strict=True)
            ]
            joined = table_node(self.compilation.definitions.table(join.one), alias, dialect)
            kind = "inner" if self.narrows(route) else "left"
            query.join(joined, on=exp.and_(*pairs), join_type=kind, copy=False)
        return query

    def narrows(self, route: Route) -> bool:
        """Whether the route's last join is the first to meet a table that the policy filters.

        Someone who sees all orders but only their own customers would find everyone else's orders
        under "no region". So such a join keeps only the rows whose parent they see.
        """
        sees_all_rows = self.compilation.definitions.view.visibility.sees_all_rows
        return (
            not self.compilation.is_suppressed
            and all(sees_all_rows(join.many) for join in route)
            and not sees_all_rows(route[-1].one)
        )

    def _alias(self, route: Route) -> str:
        if route not in self._aliases:
            self._alias(route[:-1])
            self.compilation.joins.add(route[-1])
            self.selection.joins.add(route[-1])
            if self.narrows(route):
                self.selection.narrowing.add(route[-1].one)
                self.compilation.narrowing_joins.add(route[-1])
            name = self.compilation.definitions.table(route[-1].one).path[-1]
            while name.lower() in map(str.lower, self._aliases.values()):
                name = f"{route[-1].many_columns[0]}_{name}"
            self._aliases[route] = name
        return self._aliases[route]

    def _route(self, table: str, via: str) -> Route:
        view, wording = self.compilation.definitions.view, self.compilation.wording
        routes = [r for r in view.routes(self.table.name, table) if not via or via in map(str, r)]
        routes = best_routes(routes)
        visible = [route for route in routes if view.sees_route(route)]
        if not visible:
            raise UnknownName
        if len(routes) == 1:
            return visible[0]
        options = {" > ".join(wording.join(str(join)) for join in r): r for r in visible}
        name = wording.table(table)
        text = wording.say("which_route", table=name)
        route = self.compilation.choices.pick(f"route:{self.table.name}:{table}", text, options)
        way = next(label for label, option in options.items() if option == route)
        self.compilation.note("route_taken", table=name, way=way)
        return route
