"""One table and the many-to-one joins that its expressions need. No join can repeat a row."""

from collections import defaultdict
from typing import TypeVar

from sqlglot import exp

from steward.agent.compile.calendar.fields import Calendar, calendar_field, in_asked_zone
from steward.agent.compile.calendar.parts import by_numbers
from steward.agent.compile.calendar.stored import as_time, stored_date, without_stand_ins
from steward.agent.compile.cells import Cells
from steward.agent.compile.compilation import Compilation, Selection, Use
from steward.agent.compile.joins.versions import Moment, Versions
from steward.agent.compile.row_dates import kind_of_fragment, own_time
from steward.agent.compile.spelling import column, grouped, literal, table_node
from steward.agent.scope.definitions import UnknownName, own_columns
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Comparator, Field, Filter, Measure, Scalar
from steward.catalog.metric_calls import metric_calls
from steward.catalog.model import ColumnRef, Join, Kind
from steward.catalog.routes import Route, via_of
from steward.catalog.versions import takes_current
from steward.catalog.words import spoken

T = TypeVar("T")
_COMPARISONS = {"gt": exp.GT, "gte": exp.GTE, "lt": exp.LT, "lte": exp.LTE, "eq": exp.EQ}


def compared(
    operand: exp.Expr, test: Comparator, values: tuple[Scalar, ...], kind: Kind | None = None
) -> exp.Expr:
    first, *others = (literal(value, kind) for value in values)
    if test == "between":
        return exp.Between(this=grouped(operand), low=first, high=others[0])
    return _COMPARISONS[test](this=grouped(operand), expression=first)


class Source:
    def __init__(self, compilation: Compilation, table: str, time: str | None = None) -> None:
        """`time` is the fragment that dates rows for as-of joins, if not the table's own date."""
        self.compilation = compilation
        self.table = compilation.definitions.table(table)
        self.selection = Selection(self.table.name)
        self.moment: Moment | None = None  # set it first to take versions at another time
        self.lookups: list[exp.Join] = []  # to queries with one row for each entity
        self._time, self._is_dating, self._is_undated = time, False, False
        self._has_own_moment = False
        self.calendar: Calendar | None = None  # the first `Clock` over these rows sets it
        self.cells = Cells(self)
        self._aliases: dict[Route, str] = {(): self.table.path[-1]}
        self._read: dict[Route, list[str]] = defaultdict(list)

    def fragment(self, sql: str | None, use: Use = "value", via: str = "") -> exp.Expr:
        return self.bound(self.compilation.definitions.tree(sql), use, via)

    def bound(self, tree: exp.Expr, use: Use = "value", via: str = "") -> exp.Expr:
        """The catalog fragment with each column taken from the table that joins it in."""
        if metric_calls(tree):
            # Imported late, since another metric is compiled on a source of its own.
            from steward.agent.compile.populations.members import with_metric_values

            return with_metric_values(self, tree, via)
        self.compilation.subqueries += [
            (self.selection, q.copy()) for q in tree.find_all(exp.Select)
        ]
        tree = self.cells.read(tree, use)
        for node in own_columns(tree):
            reference = ColumnRef(node.table, node.name)
            self.compilation.definitions.column_at(reference)
            is_counted = isinstance(node.parent, exp.Count | exp.Distinct) and isinstance(
                node.find_ancestor(exp.AggFunc), exp.Count
            )
            part_use: Use = "value" if use == "label" and node is not tree else use
            self.compilation.uses.add((reference, "identity" if is_counted else part_use))
            joined = self.key(self._route(node.table, via_of(via, node.db)), node.name)
            value = self.cells.value(node, joined)
            tree = value if node is tree else tree
            node.replace(value)
        return tree

    def key(self, route: Route, name: str) -> exp.Column:
        """Returns a column of the table at the route's end. The caller records its use."""
        alias = self._alias(route)
        self._read[route].append(name)
        return column(name, alias, self.compilation.dialect)

    def field(self, field: Field, use: Use = "value") -> exp.Expr:
        definitions = self.compilation.definitions
        if definitions.is_calendar(field):
            return calendar_field(self.compilation, self.calendar, field)
        field = definitions.seen_from(self.table.name, field)
        tree = in_asked_zone(self.compilation, definitions.tree(definitions.dimension(field).sql))
        return self.bound(tree, use, field.via)

    def condition(self, condition: Filter) -> exp.Expr:
        if self.compilation.definitions.is_calendar(condition.field):
            condition = by_numbers(self.compilation.wording, condition)
        if condition.test == "among":
            from steward.agent.compile.populations.members import member_condition

            return member_condition(self, condition)
        condition = self.cells.with_every_spelling(condition)
        operand = grouped(self.field(condition.field))
        found = self.compilation.definitions.column(condition.field)
        kind = found.kind if found else None
        reference = self.compilation.definitions.dimension(condition.field).column
        if reference and condition.negated == (condition.test == "missing"):
            self.compilation.filled.add(reference)
        missing = operand.copy().is_(exp.null())
        if condition.test == "missing":
            missing = without_stand_ins(operand, found).is_(exp.null())
            return exp.not_(missing) if condition.negated else missing
        values = [literal(value, kind) for value in condition.values]
        test: exp.Expr
        if condition.test != "in":
            assert condition.test != "among"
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
            pairs: list[exp.Expr] = [
                column(many, previous, dialect).eq(column(one, alias, dialect))
                for many, one in zip(join.many_columns, join.one_columns, strict=True)
            ]
            joined: exp.Expr
            if join.valid:
                versions = Versions(self.compilation, join, alias)
                joined = versions.node(self._read[route])
                pairs += versions.hold_at(self._moment(join))
            else:
                joined = table_node(self.compilation.definitions.table(join.one), alias, dialect)
            kind = {"kind": "INNER"} if self.narrows(route) else {"side": "LEFT"}
            query.append("joins", exp.Join(this=joined, on=exp.and_(*pairs), **kind))
        for lookup in self.lookups:
            query.append("joins", lookup.copy())
        return self.cells.exchange.join_to(query)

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

    def way_in_words(self, route: Route) -> str:
        wording = self.compilation.wording
        keys = [wording.join(str(join)) for join in route]  # naming them cites them
        return " > ".join(spoken(j.role or key) for j, key in zip(route, keys, strict=True))

    def asked_way(self, table: str, options: dict[str, T], via: str = "") -> T:
        """Returns the way to the table that the person picks, and says which it is."""
        wording = self.compilation.wording
        name, key = wording.table(table), ":".join(filter(None, (self.table.name, table, via)))
        text = wording.say("which_route", table=name)
        chosen = self.compilation.choices.pick(f"route:{key}", text, options)
        way = next(label for label, option in options.items() if option == chosen)
        self.compilation.note("route_taken", table=name, way=way)
        return chosen

    def _alias(self, route: Route) -> str:
        if route not in self._aliases:
            join = route[-1]
            for key in join.many_columns:
                self.key(route[:-1], key)
            if join.valid:
                self._note_version(join)
            self.compilation.joins.add(join)
            self.selection.joins.add(join)
            if self.narrows(route):
                self.selection.narrowing.add(join.one)
                self.compilation.narrowing_joins.add(join)
            name = join.role or self.compilation.definitions.table(join.one).path[-1]
            while name.lower() in map(str.lower, self._aliases.values()):
                name = f"{join.many_columns[0]}_{name}"
            self._aliases[route] = name
        return self._aliases[route]

    def _note_version(self, join: Join) -> None:
        """Also joins the table that dates the rows, which must come before the versions."""
        wording, table = self.compilation.wording, join.one
        if self._takes_current(join):
            day = wording.day(wording.today())
            self.compilation.note("version_of_now", table=wording.table(table), day=day)
        elif self._moment(join).time.find(exp.Column):
            self.compilation.note("version_at_date", table=wording.table(table))
        elif self._is_undated:
            names = {"table": wording.table(table), "rows": wording.table(self.table.name)}
            self.compilation.note("version_of_today", day=wording.day(wording.today()), **names)

    def _takes_current(self, join: Join) -> bool:
        """Whether a steward ruled so, or it is an implied join from these very things."""
        whole = self.compilation.definitions.view.whole_table
        if takes_current(join.one, map(whole, (self.table.name, join.many, join.one))):
            return True
        is_given = self.moment and not self._has_own_moment
        return join.backwards and join.many == self.table.name and not is_given

    def _moment(self, join: Join) -> Moment:
        """Returns the time at which each row takes its version of a table."""
        definitions, wording = self.compilation.definitions, self.compilation.wording
        if self._is_dating:
            raise NotUnderstood(wording.say("version_dates_itself", table=wording.table(join.one)))
        if self._takes_current(join):
            return Moment.end_of(wording.today())
        if self.moment:
            return self.moment
        self._has_own_moment = True
        rows = definitions.metric(Measure(rows_of=self.table.name))
        if time := self._time or own_time(self.compilation, rows):
            self._is_dating = True
            kind, stored = kind_of_fragment(definitions, time), stored_date(definitions, time)
            value = grouped(self.fragment(time))
            self.moment = Moment(*as_time(wording, self.table.name, value, kind, stored))
            self._is_dating = False
        elif definitions.view.outline(self.table.name).time:
            raise UnknownName  # a date that is hidden must not pass for none
        else:
            self.moment, self._is_undated = Moment.end_of(wording.today()), True
        return self.moment

    def _route(self, table: str, via: str) -> Route:
        view = self.compilation.definitions.view
        routes = view.ways(self.table.name, table, via)
        visible = [route for route in routes if view.sees_route(route)]
        if not visible:
            raise UnknownName
        if len(routes) == 1:
            return visible[0]
        return self.asked_way(table, {self.way_in_words(route): route for route in visible}, via)
