"""The kinds of node that a query may hold. Anything else is refused."""

import re

from sqlglot import exp

from steward.policy.guard.denial import Denial, quoted, too_complex, unsupported
from steward.policy.guard.syntax.functions import Functions

MAX_DEPTH = 250

_MODIFIERS = "with_ order limit offset"
# For these, the clauses are listed too: time travel, locks and hints are all clauses.
_CLAUSES = {
    "Select": f"{_MODIFIERS} expressions distinct from_ joins laterals pivots where group having "
    "qualify windows distribute sort cluster sample",
    "Subquery": f"{_MODIFIERS} this alias joins laterals pivots sample",
    "Union": f"{_MODIFIERS} this expression distinct by_name",
    "Intersect": f"{_MODIFIERS} this expression distinct",
    "Except": f"{_MODIFIERS} this expression distinct",
    "With": "expressions recursive",
    "CTE": "this alias materialized key_expressions",
    "Table": "this db catalog alias joins laterals pivots sample ordinality",
    "Join": "this on using side kind method match_condition pivots",
    "Column": "this table db catalog",
}
_ANY_CLAUSES = """
    From Where Group Having Qualify Order Ordered Limit LimitOptions Offset Fetch Distinct
    Distribute Sort Cluster Cube Rollup GroupingSets Window WindowSpec Filter WithinGroup
    IgnoreNulls RespectNulls TableAlias TableSample TableFromRows Lateral Unnest Values
    Pivot PivotAlias PivotAny UnpivotColumns
    Identifier Star Alias Aliases Var Dot Bracket Slice Paren Tuple ColumnDef
    Literal RawString ByteString UnicodeString HexString BitString National Boolean Null
    Interval IntervalSpan Array Struct ToMap PropertyEQ Kwarg Lambda Comprehension
    And Or Not EQ NEQ GT GTE LT LTE NullSafeEQ NullSafeNEQ Is In Between Exists Any All
    Like ILike Glob SimilarTo Escape RegexpLike RegexpILike RegexpFullMatch StartsWith Overlaps
    Add Sub Mul Div IntDiv Mod Pow Neg Abs Sqrt Cbrt DPipe Collate AtTimeZone
    BitwiseAnd BitwiseOr BitwiseXor BitwiseNot BitwiseLeftShift BitwiseRightShift
    ArrayContainsAll ArrayContainedBy ArrayOverlaps Adjacent Distance MatchAgainst
    JSONExtract JSONExtractScalar JSONBExtract JSONBExtractScalar JSONBContains JSONBPathExists
    JSONBContainsTopKey JSONBContainsAllTopKeys JSONBContainsAnyTopKeys JSONBDeleteAtPath
    JSONPath JSONPathRoot JSONPathKey JSONPathSubscript JSONPathWildcard ParseJSON
    Anonymous Case If Cast TryCast DataType DataTypeParam Columns
    Extract Substring Trim StrPosition Overlay Chr Concat
    CurrentDate CurrentTime CurrentTimestamp Localtime Localtimestamp
"""
_ALLOWED: dict[type, frozenset[str] | None] = {
    **{getattr(exp, name): None for name in _ANY_CLAUSES.split()},
    **{getattr(exp, name): frozenset(clauses.split()) for name, clauses in _CLAUSES.items()},
}
_WRITES = (exp.DML, exp.DDL, exp.Into, exp.Lock, exp.Command)
_LEAVES = {exp.Identifier, exp.Literal}
_CHAINS = {exp.And, exp.Or, exp.Union}  # generated in a loop, so their length is not depth

# These are written out unquoted, so an engine must read each as sqlglot does.
_NAME = re.compile(r"[^\W\d][\w$]* ?")
_WORDS = re.compile(r"[A-Za-z_][A-Za-z0-9_ ]*")
_NUMBER = re.compile(r"-?[\d_]*\.?[\d_]*(?:[eE][-+]?\d+)?", re.ASCII)


def check_nodes(tree: exp.Expr, functions: Functions) -> list[exp.Expr]:
    """Every node of an acceptable tree, parents first."""
    nodes = _walk(tree)
    if strangers := [node for node in nodes if type(node) not in _ALLOWED]:
        if any(isinstance(node, _WRITES) for node in strangers):
            raise Denial(
                "read_only", "I can only run SELECT queries, and this would write or lock."
            )
        raise unsupported(_describe(strangers[0], functions.dialect))
    for node in nodes:
        kind = type(node)
        if clauses := _ALLOWED[kind]:
            for clause, value in node.args.items():
                if value and clause not in clauses:
                    raise unsupported(_describe(value, functions.dialect, clause))
        if kind is exp.Identifier:
            _check_identifier(node)
        elif kind is exp.Anonymous:
            functions.check(node)
        elif kind is exp.Var:
            _check_text(node.name, _WORDS)
        elif kind is exp.Literal and not node.args["is_string"]:
            _check_text(node.name, _NUMBER)
        elif kind is exp.DataType and node.this == exp.DType.USERDEFINED:
            raise unsupported(f"The type {_describe(node, functions.dialect)}")
    return nodes


def _walk(tree: exp.Expr) -> list[exp.Expr]:
    nodes, depths = [tree], [0]
    for node, depth in zip(nodes, depths, strict=True):  # both grow on the way
        kind = type(node)
        if kind in _LEAVES and isinstance(node.args["this"], str):
            continue
        if depth > MAX_DEPTH:
            raise too_complex(f"has an expression more than {MAX_DEPTH} levels deep")
        for child in node.iter_expressions():
            nodes.append(child)
            depths.append(depth if kind in _CHAINS and type(child) is kind else depth + 1)
    return nodes


def _check_identifier(identifier: exp.Expr) -> None:
    name = identifier.args["this"]
    if not (identifier.args.get("quoted") or (name.isascii() and name.isidentifier())):
        _check_text(name, _NAME)
        identifier.set("this", name.rstrip())  # `as_written` marks calls with a space


def _check_text(text: str, pattern: re.Pattern[str]) -> None:
    if not pattern.fullmatch(text):
        raise Denial("syntax", f"I cannot read {quoted(text)}. If it is a name, quote it.")


def _describe(value: object, dialect: str, clause: str = "") -> str:
    first = value[0] if isinstance(value, list) else value
    if isinstance(first, exp.Expr):
        return quoted(first.sql(dialect, comments=False).strip() or first.key.upper())
    return quoted(clause.strip("_").upper())
