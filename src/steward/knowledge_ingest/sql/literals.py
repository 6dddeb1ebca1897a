"""Prints SQL without the values in it, which may be personal or restricted."""

from sqlglot import exp

_VALUES = (
    *(exp.Literal, exp.RawString, exp.National, exp.UnicodeString, exp.Heredoc, exp.JSONPath),
    *(exp.HexString, exp.BitString, exp.ByteString, exp.Placeholder, exp.Parameter, exp.Interval),
    exp.SessionParameter,
)
_UNITS = frozenset("second minute hour day week month quarter year".split())
_DATE_FUNCTIONS = (exp.DateTrunc, exp.TimestampTrunc, exp.DateDiff, exp.Extract, exp.DateAdd)
_SCALES = frozenset(str(n) for n in (0, 1, 2, 7, 10, 12, 24, 60, 100, 365, 1000, 1024, 3600, 86400))


def without_literals(tree: exp.Expr, dialect: str) -> str:
    """Each value becomes `?`. Units of time stay, and so do factors such as 100."""
    root = exp.Paren(this=tree.copy())
    for node in list(root.walk(prune=lambda node: isinstance(node, _VALUES))):
        if isinstance(node, _VALUES) and not _is_structure(node):
            node.replace(exp.var("?"))
    for node in root.find_all(exp.In):
        if node.expressions and not any(item.find(exp.Column) for item in node.expressions):
            node.set("expressions", [exp.var("?")])
    for column in root.find_all(exp.Column):  # the catalog's name of a table may hold its schema
        for key, part in zip(
            ("table", "db", "catalog"), column.table.split(".")[::-1], strict=False
        ):
            column.set(key, exp.to_identifier(part))
    return str(root.this.sql(dialect, comments=False))


def _is_structure(node: exp.Expr) -> bool:
    if not isinstance(node, exp.Literal):
        return False
    if node.is_string:
        return isinstance(node.parent, _DATE_FUNCTIONS) and node.name.lower() in _UNITS
    computes = (exp.Mul, exp.Div, exp.Add, exp.Sub, exp.Round, exp.Count, exp.Coalesce, exp.Nullif)
    is_outcome = node.arg_key in ("true", "false", "default")
    is_plain = isinstance(node.parent, computes) or is_outcome
    is_scale = is_plain and node.name.removesuffix(".0") in _SCALES
    return is_scale or isinstance(node.parent, exp.DataTypeParam)
