"""How a source reads its columns: amounts in one currency, and a value under one spelling."""

from typing import TYPE_CHECKING

from sqlglot import exp

from steward.agent.compile.arithmetic import with_safe_arithmetic
from steward.agent.compile.calendar.stored import without_stand_ins
from steward.agent.compile.compilation import Use
from steward.agent.compile.exchange import Exchange
from steward.agent.scope.definitions import own_columns
from steward.agent.tasks.intent import Filter
from steward.catalog.model import ColumnRef
from steward.catalog.units import unit_named
from steward.catalog.words import spelling_key

if TYPE_CHECKING:
    from steward.agent.compile.source import Source

_STORED = "stored"
_PASS_OVER_EMPTY = (exp.Is, exp.Count, exp.Distinct, exp.Min, exp.Max, exp.Coalesce)


class Cells:
    def __init__(self, source: "Source") -> None:
        self._compilation = source.compilation
        self._scope = source.compilation.wording.scope
        self.exchange = Exchange(source)

    def read(self, tree: exp.Expr, use: Use) -> exp.Expr:
        """Returns a catalog fragment as it is to be computed. Its columns keep their names."""
        tree = self._scope.spellings.matched_in(tree)
        holder = exp.paren(with_safe_arithmetic(tree, self._scope.view), copy=False)
        currencies = self._scope.currencies
        is_label = use == "label" and isinstance(tree, exp.Column)
        for amount in currencies.amounts(holder) if not is_label else ():
            currency = currencies.column_for(ColumnRef(amount.table, amount.name))
            amount.meta["currency"] = currency
        for node in own_columns(holder) if not is_label else ():
            column = self._scope.view.column(node.table, node.name)
            unit = unit_named(column.unit) if column else None
            node.meta["minor"] = bool(unit and unit.name == "minor units")
        for distinct in holder.find_all(exp.Distinct):
            for node in distinct.expressions if not distinct.find_ancestor(exp.Query) else ():
                node.meta["merged"] = True
        if is_label:
            tree.meta["merged"] = True
        read: exp.Expr = holder.this.pop()
        return read

    def value(self, node: exp.Column, joined: exp.Column) -> exp.Expr:
        """Returns what stands for a column of a fragment that `read` gave, once it is joined in."""
        reference = ColumnRef(node.table, node.name)
        if isinstance(node.parent, _PASS_OVER_EMPTY):
            joined_or_empty = without_stand_ins(joined, self._scope.view.column(*reference))
            if joined_or_empty is not joined:
                return joined_or_empty
        amount = (
            self.exchange.in_hundredths(joined, reference) if node.meta.get("minor") else joined
        )
        if currency := node.meta.get("currency"):
            return self.exchange.converted(amount, currency)
        variants = self._scope.spellings.of(reference) if node.meta.get("merged") else {}
        if not variants:
            return amount
        case = exp.case()
        for shown, others in variants.items():
            case.when(joined.isin(*map(exp.convert, others)), exp.convert(shown), copy=False)
        case.meta[_STORED] = True
        return case.else_(joined, copy=False)

    def with_every_spelling(self, condition: Filter) -> Filter:
        """Returns a filter that keeps all the rows of the groups that its values name."""
        reference = self._compilation.definitions.dimension(condition.field).column
        if not (reference and condition.test == "in"):
            return condition
        keys = {spelling_key(value) for value in condition.values if isinstance(value, str)}
        variants = self._scope.spellings.of(reference) if keys else {}
        more = [
            spelling
            for shown, others in variants.items()
            if spelling_key(shown) in keys
            for spelling in (shown, *others)
        ]
        values = tuple(dict.fromkeys((*condition.values, *more)))
        return condition.model_copy(update={"values": values})


def as_stored(label: exp.Expr) -> exp.Expr:
    """Returns a label in each row's own spelling."""
    stored: exp.Expr = label.args["default"] if label.meta.get(_STORED) else label
    return stored
