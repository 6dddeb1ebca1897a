"""Puts a subject's values into a condition, as literal nodes and never as pasted text."""

from collections.abc import Mapping

from sqlglot import exp

from steward.catalog.model import Table
from steward.catalog.snapshot import Snapshot
from steward.policy.access import Attribute, RowCondition, Scalar
from steward.policy.conditions.names import resolve_condition
from steward.policy.conditions.template import BadCondition, markers, parse_condition

NO_ROWS = "FALSE"


def bind_condition(
    text: str, attributes: Mapping[str, Attribute], table: Table, catalog: Snapshot
) -> RowCondition:
    try:
        template = parse_condition(text, catalog.dialect)
        tree = exp.paren(resolve_condition(template, table, catalog), copy=False)
    except BadCondition:  # the warehouse has changed since the policy was imported
        return RowCondition(text, {}, NO_ROWS, is_broken=True)
    values = {name: attributes.get(name, ()) for name in sorted(template.names)}
    for name, marker in markers(tree):
        given = values_of(values[name])
        if not given or (len(given) > 1 and name in template.single):
            return RowCondition(text, values, NO_ROWS)
        literals = [_literal(value) for value in given]
        marker.replace(literals if len(literals) > 1 else literals[0])
    return RowCondition(text, values, tree.this.sql(catalog.dialect, comments=False))


def values_of(attribute: Attribute) -> tuple[Scalar, ...]:
    """Empty for an attribute that counts as missing."""
    values = attribute if isinstance(attribute, tuple) else (attribute,)
    return values if any(value != "" for value in values) else ()


def _literal(value: Scalar) -> exp.Expr:
    literal = exp.convert(value)
    return exp.paren(literal) if isinstance(literal, exp.Neg) else literal
