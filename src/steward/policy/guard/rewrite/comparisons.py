"""Which comparisons need no cast that can fail."""

import re
from datetime import datetime

from sqlglot import exp

from steward.policy.guard.copy import Cell

_WIDENING = ("tinyint", "smallint", "int", "integer", "bigint")
_CASTS = {
    "date": (exp.DType.DATE,),
    "timestamp": (exp.DType.DATE, exp.DType.TIMESTAMP, exp.DType.TIMESTAMPNTZ),
    "instant": (exp.DType.DATE, exp.DType.TIMESTAMPTZ),
}
# Years and offsets that every engine's narrowest timestamp can hold.
_MOMENT = re.compile(r"(19|20|21)\d\d-\d\d-\d\d([ T]\d\d:\d\d:\d\d([+-](0\d|1[0-4]):\d\d)?)?", re.A)
_LONG_FRACTION = re.compile(r",\s*[23]\d\s*\)")  # such a DECIMAL has no room for a whole number


def are_alike(one: Cell, other: Cell) -> bool:
    kinds = {_kind(one), _kind(other)}
    if len(kinds) > 1 or "other" in kinds:
        return False
    types = {one.column.type.lower(), other.column.type.lower()}
    return kinds == {"text"} or len(types) == 1 or types.issubset(_WIDENING)


def fits(constant: exp.Expr, cell: Cell) -> bool:
    """A bad constant counts too: an engine may find it bad only when a row gets that far."""
    kind = _kind(cell)
    if isinstance(constant, exp.Cast):
        return constant.to.this in _CASTS.get(kind, ()) and is_moment(constant.this)
    if isinstance(constant, exp.Boolean):
        return kind == "boolean"
    if constant.is_string:
        return kind == "text" or (kind in _CASTS and is_moment(constant))
    digits = constant.this if isinstance(constant, exp.Neg) else constant
    is_short = isinstance(digits, exp.Literal) and digits.is_int and len(digits.name) < 10
    is_number = kind in ("integer", "decimal") and not _LONG_FRACTION.search(cell.column.type)
    return is_short and is_number


def is_moment(constant: exp.Expr) -> bool:
    if not (constant.is_string and _MOMENT.fullmatch(constant.name)):
        return False
    try:
        datetime.fromisoformat(constant.name)
    except ValueError:
        return False
    return True


def _kind(cell: Cell) -> str:
    return "text" if cell.as_text else cell.column.kind
