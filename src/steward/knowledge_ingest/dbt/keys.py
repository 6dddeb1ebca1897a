"""The columns on which two entities are equal, when they are written as expressions."""

from itertools import pairwise

from sqlglot import exp

from steward.catalog.model import Table
from steward.knowledge_ingest.imported import Untranslatable

NOT_ON_COLUMNS = "Steward joins on columns, and this expression changes their values"


def key_columns(tree: exp.Expr) -> list[str]:
    """Returns the columns that tell the expression's values apart, as `a || '-' || b` has two."""
    return [piece.name for piece in _pieces(tree) if isinstance(piece, exp.Column)]


def equal_columns(
    many: Table, ours: exp.Expr, one: Table, theirs: exp.Expr
) -> tuple[list[str], list[str]]:
    """Returns each side's columns, which are pairwise equal just when the expressions are."""
    if not (isinstance(ours, exp.Column) and isinstance(theirs, exp.Column)):
        is_hashed_alike = bool(ours.find(exp.MD5)) == bool(theirs.find(exp.MD5))
        if not is_hashed_alike or _shape(many, ours) != _shape(one, theirs):
            raise Untranslatable(NOT_ON_COLUMNS)
    return key_columns(ours), key_columns(theirs)


def _shape(table: Table, tree: exp.Expr) -> list[tuple[str, str]]:
    """Returns each separator, and each column's kind: as text, 7 and '07' are not equal."""
    kinds = {column.name: column.kind for column in table.columns}
    return [
        ("column", kinds[piece.name]) if isinstance(piece, exp.Column) else ("text", piece.name)
        for piece in _pieces(tree)
    ]


def _pieces(tree: exp.Expr) -> list[exp.Expr]:
    tree = tree.unnest()
    is_to_text = isinstance(tree, exp.Cast) and tree.to.is_type(*exp.DataType.TEXT_TYPES)
    if isinstance(tree, exp.MD5) or is_to_text:
        return _pieces(tree.this)
    if isinstance(tree, exp.Column) or tree.is_string:
        return [tree]
    if not isinstance(tree, exp.DPipe | exp.Concat):
        raise Untranslatable(NOT_ON_COLUMNS)
    parts = tree.expressions if isinstance(tree, exp.Concat) else [tree.left, tree.right]
    pieces = [piece for part in parts for piece in _pieces(part)]
    # With nothing between them, 1 and 23 would equal 12 and 3.
    if any(not (a.is_string or b.is_string) for a, b in pairwise(pieces)):
        raise Untranslatable(NOT_ON_COLUMNS)
    return pieces
