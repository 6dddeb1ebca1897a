"""Tells whether a statement's result rests on a premise."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import sqlglot
from sqlglot import exp
from sqlglot.optimizer.scope import traverse_scope

from steward.catalog.carried import carries
from steward.catalog.drift.model import REPEATS, Premise, Verdict
from steward.catalog.drift.premises import ARITHMETIC, ORDERING, about, may_hide_order, unwrapped
from steward.catalog.drift.watch import TESTED_AT_FIRST_USE, Watch
from steward.catalog.model import ColumnRef, Join, Table
from steward.catalog.routes import routes_from
from steward.catalog.snapshot import Snapshot
from steward.catalog.table_nodes import table_at


class Uses:
    """What a statement does with each table. Where its SQL leaves a doubt, it counts as using."""

    def __init__(self, sql: str, catalog: Snapshot) -> None:
        self._catalog = catalog
        try:
            self._tree = sqlglot.parse_one(sql, dialect=catalog.dialect)
        except (sqlglot.errors.SqlglotError, RecursionError):
            self._tree = exp.select()  # the gateway refuses it
        nodes = ((node, table_at(node, catalog)) for node in self._tree.find_all(exp.Table))
        self._sources = [(node, table) for node, table in nodes if table and not self._is_cte(node)]
        self.tables = {table.name: table for _, table in self._sources}

    def rest_on(self, fault: Verdict) -> bool:
        return self.need(fault.premise, fault.shown) or self._inherit(fault.premise)

    def need(self, premise: Premise, shown: tuple[str, ...] = ()) -> bool:
        """`shown` are the values that have come in place of the one that a premise is about."""
        if premise.is_lost_join and self._misses(premise):
            return True
        if not self.tables.keys() >= set(premise.tables):
            return False
        if premise.kind in REPEATS:
            return not self._ignores_repeats
        if premise.one:
            return self._join(premise)
        nodes = self._nodes(ColumnRef(premise.table, premise.columns[0]))
        match premise.kind:
            case "value":
                is_mended = shown and self._texts >= {text.lower() for text in shown}
                return bool(nodes) and premise.texts[0].lower() in self._texts and not is_mended
            case "filled":
                return not all(map(_shows_empties, nodes))
            case "text":
                return any(map(self._is_ordered, nodes))
            case "type" | "undated" if premise.dated_rows and self._takes_other_date(premise):
                return True
            case "type":
                is_number = premise.texts[0] == "number"
                unread = (n for n in nodes if not (is_number and n.find_ancestor(exp.TryCast)))
                return not all(map(self._is_only_listed, unread))
        return not all(map(self._is_only_listed, nodes))

    def premises(self, watch: Watch) -> Iterator[Premise]:
        """Yields those that it needs, and that can be tested without an earlier reading."""
        for table in self.tables.values():
            known = watch.premises(table.name)
            yield from (p for p in known if p.kind in TESTED_AT_FIRST_USE and self.need(p))
            for column in filter(may_hide_order, table.columns):
                if any(map(self._is_ordered, self._nodes(ColumnRef(table.name, column.name)))):
                    yield about(table, "text", [column.name])

    def _join(self, premise: Premise) -> bool:
        homes = [node for node, table in self._sources if table.name == premise.one]
        if premise.table == premise.one and len(homes) < 2:
            return False
        if premise.is_lost_join:  # another way between them would stand in for it unseen
            return True
        if premise.is_backwards and all(isinstance(node.parent, exp.From) for node in homes):
            return False
        is_implicit = any(j.method or j.args.get("using") for j in self._tree.find_all(exp.Join))
        keys = (ColumnRef(premise.one, name) for name in premise.one_columns)
        own = (ColumnRef(premise.table, name) for name in premise.columns)
        return is_implicit or all(map(self._nodes, (*keys, *own)))

    def _misses(self, lost: Premise) -> bool:
        """Whether the join would have brought a filter to it, or led it to a table beyond."""
        if not any(lost.table in self._reached(name) for name in self.tables):
            return False
        beyond = self._reached(lost.one)
        if lost.table in self.tables:
            others = {lost.table, lost.one, *(join.one for join in self._joins_of(lost.table))}
            if (beyond & self.tables.keys()) - others:
                return True
        return any(map(_limits_others, filter(None, map(self._catalog.table, beyond))))

    def _reached(self, name: str) -> set[str]:
        return set(routes_from(name, self._joins_of))

    def _joins_of(self, name: str) -> tuple[Join, ...]:
        table = self._catalog.table(name)
        return table.joins if table else ()

    def _inherit(self, premise: Premise) -> bool:
        """Whether it reads a table that is built from the faulty one, and has its fault."""
        if premise.kind == "matches":  # a view or a model that is built from both joins them
            built = (table.name for table in self.tables.values() if table.lineage)
            return any({*self._catalog.upstream(n)}.issuperset(premise.tables) for n in built)
        if premise.kind not in (*REPEATS, "scale"):
            return False
        for table in self.tables.values():
            if not (table.lineage and premise.table in self._catalog.upstream(table.name)):
                continue
            faulty = {ColumnRef(premise.table, name) for name in premise.columns}
            heirs = {c.name for c in table.columns if faulty & self._origins(table, c.name)}
            if premise.kind == "scale":
                if any(self._nodes(ColumnRef(table.name, name)) for name in heirs):
                    return True
            # One that is keyed by the same columns has left the copies out, or has its own fault.
            elif not (table.key and heirs.issuperset(table.key)) and not self._ignores_repeats:
                return True
        return False

    def _origins(self, table: Table, name: str) -> set[ColumnRef]:
        found: set[ColumnRef] = set()
        waiting = [ColumnRef(table.name, name)]
        while waiting:
            holder, name = self._catalog.table(waiting[-1].table), waiting.pop().column
            column = holder.column(name) if holder else None
            waiting += (further := set(column.lineage if column else ()) - found)
            found |= further
        return found

    def _takes_other_date(self, premise: Premise) -> bool:
        """Whether another date may be standing in for the one that dated the table's rows."""
        own = self.tables[premise.table].time
        metrics = (m for m in self._catalog.metrics() if m.table == premise.table)
        named = " ".join(metric.time or "" for metric in metrics if metric.curated)
        for table in [self.tables[premise.table]] if own else self.tables.values():
            is_named = table.name != premise.table and f'"{table.name}"."{table.time}"' in named
            nodes = self._nodes(ColumnRef(table.name, table.time or ""))
            if not is_named and not all(map(self._is_only_listed, nodes)):
                return True
        return False

    def _nodes(self, column: ColumnRef) -> list[exp.Column]:
        """Returns the mentions of a column, also where a subquery passes it on."""
        if column.table not in self.tables:
            return []
        own = {n.alias_or_name.lower() for n, table in self._sources if table.name == column.table}
        others = {node.alias_or_name.lower() for node, _ in self._sources} - own
        found = [
            n for n in self._named.get(column.column.lower(), ()) if n.table.lower() not in others
        ]
        for node in found:  # it grows
            if isinstance(node.parent, exp.Alias) and node.parent.parent is not self._tree:
                renamed = self._named.get(node.parent.alias.lower(), ())
                found += [n for n in renamed if not any(n is known for known in found)]
        return found

    def _is_ordered(self, node: exp.Column) -> bool:
        operand = unwrapped(node)
        if isinstance(operand.parent, ORDERING + ARITHMETIC):
            return True
        select = node.parent_select
        if not select or (select.args.get("distinct") and not select.args.get("order")):
            return False
        # Groups and different values are sorted by their labels just to be tidy.
        is_label = select.args.get("group") or select.args.get("distinct")
        order = operand.parent.parent if isinstance(operand.parent, exp.Ordered) else None
        if order and order.expressions[0] is operand.parent:
            return not is_label or bool(operand.parent.args.get("desc"))
        return not is_label and _sorts_by(select, operand, first_only=True)

    def _is_only_listed(self, node: exp.Column) -> bool:
        """Whether its cells are just shown as they are, in a list of rows."""
        shown = node.parent if isinstance(node.parent, exp.Alias) else node
        select = self._tree
        is_shown = shown.parent is select and shown.arg_key == "expressions"
        return is_shown and not (select.args.get("group") or _sorts_by(select, node))

    def _is_cte(self, node: exp.Table) -> bool:
        return id(node) in self._cte_nodes

    @cached_property
    def _cte_nodes(self) -> set[int]:
        if not self._tree.find(exp.CTE):
            return set()
        try:
            sources = [
                s for scope in traverse_scope(self._tree) for s in scope.selected_sources.values()
            ]
        except sqlglot.errors.SqlglotError:
            return set()
        return {id(node) for node, source in sources if not isinstance(source, exp.Table)}

    @cached_property
    def _named(self) -> dict[str, list[exp.Column]]:
        found = defaultdict(list)
        for node in self._tree.find_all(exp.Column):
            found[node.name.lower()].append(node)
        return found

    @cached_property
    def _texts(self) -> set[str]:
        return {node.name.lower() for node in self._tree.find_all(exp.Literal) if node.is_string}

    @cached_property
    def _ignores_repeats(self) -> bool:
        """Whether it takes from one table only what a second copy of a row cannot change."""
        calls = list(self._tree.find_all(exp.AggFunc, exp.Window, exp.Anonymous))
        is_blind = all(
            isinstance(call, exp.Min | exp.Max) or isinstance(call.this, exp.Distinct)
            for call in calls
        )
        [*selects] = self._tree.find_all(exp.Select)
        is_merged = all(s.args.get("distinct") or s.args.get("group") or calls for s in selects)
        return len(self.tables) == len(selects) == 1 and is_blind and is_merged


def _limits_others(table: Table) -> bool:
    """Whether rows that join to the table may be left out by what it says."""
    guesses = (table.settled.get(each.name, each.supported) for each in table.findings if each.keep)
    return carries(table) or bool(table.default_filter) or any(guesses)


def _shows_empties(node: exp.Column) -> bool:
    """Whether the result has the empty cells as they are: listed, as a group, or asked for."""
    holder = unwrapped(node).parent
    if isinstance(holder, exp.Is) and isinstance(holder.expression, exp.Null):
        return not (holder.args.get("negate") or isinstance(unwrapped(holder).parent, exp.Not))
    return isinstance(holder, exp.Alias | exp.Select | exp.Group | exp.Ordered)


def _sorts_by(select: exp.Expr, node: exp.Expr, *, first_only: bool = False) -> bool:
    """Whether the node is a column of the result, which is sorted by its name or its place."""
    shown = node.parent if isinstance(node.parent, exp.Alias) else node
    order = select.args.get("order")
    if not (order and shown.parent is select and shown.index is not None):
        return False
    keys = [each.this for each in order.expressions[: 1 if first_only else None]]
    names = (shown.alias_or_name.lower(), str(shown.index + 1))
    return any(key.name.lower() in names or key.name.upper() == "ALL" for key in keys)
