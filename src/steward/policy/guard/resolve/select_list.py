"""Resolves a select list, and works out the names of its columns."""

from sqlglot import exp

from steward.policy.guard.resolve.expressions import QUERIES, Expressions
from steward.policy.guard.resolve.findings import Findings
from steward.policy.guard.resolve.scope import Field, Scope, Source
from steward.policy.guard.syntax.functions import called, is_call

# What Postgres calls a column that is one of these.
_POSTGRES_NAMES: dict[type, str] = {
    exp.Array: "array",
    exp.Case: "case",
    exp.CurrentDate: "current_date",
    exp.Exists: "exists",
    exp.Extract: "extract",
    exp.Substring: "substring",
}
_WRAPPERS = (exp.Cast, exp.Window, exp.Filter, exp.WithinGroup, exp.Collate, exp.Bracket)


def select_list(
    select: exp.Select, scope: Scope, found: Findings, expressions: Expressions
) -> Source:
    result = Source([])
    for item in select.expressions:
        if isinstance(item, exp.Star) or (isinstance(item, exp.Column) and item.is_star):
            _expand_star(item, result, scope, found, expressions)
            continue
        scan = expressions.resolve(item, scope)
        names = item.expressions if isinstance(item, exp.Aliases) else [item.args.get("alias")]
        if isinstance(item, exp.Alias | exp.Aliases):
            for name in names:
                result.fields.append(Field(found.key(name), scan))
                scope.aliases[found.key(name)] = scan
        else:
            result.fields.append(Field(_given_name(item, found), scan))
        if found.dialect != "postgres" and expands(item, found):
            result.is_open = True
            result.fields.append(Field(None, max([scan, *(s.scan for s in scope.sources)])))
    return result


def expands(item: exp.Expr, found: Findings) -> bool:
    """Whether one item of a select list may become several columns."""
    if isinstance(item, exp.Alias) and found.dialect != "duckdb":
        return False
    for node in item.walk(prune=lambda node: isinstance(node, QUERIES)):
        if isinstance(node, exp.Anonymous):
            if called(node) in found.functions.tables and not isinstance(item, exp.Alias):
                return True
        elif isinstance(node, exp.Columns) or (
            isinstance(node, exp.Star) and not is_call(node.parent, "count")
        ):
            return True
    return False


def _expand_star(
    item: exp.Expr, result: Source, scope: Scope, found: Findings, expressions: Expressions
) -> None:
    sources = expressions.star_sources(item, scope)
    star = item.this if isinstance(item, exp.Column) else item
    fields = scope.star if star is item else [f for source in sources for f in source.fields]
    found.count_columns(len(fields))
    excluded = star.args.get("except_") or ()
    gone = {found.key(column.this) for column in excluded if not column.args.get("table")}
    gone_fields = [found.bound.get(id(column)) for column in excluded]
    new_names = {
        found.key(rename.this.this): found.key(rename.args["alias"])
        for rename in star.args.get("rename") or ()
    }
    new_scans = {
        found.key(replaced.args["alias"]): expressions.resolve(replaced, scope)
        for replaced in star.args.get("replace") or ()
    }
    for field in fields:
        if field.key not in gone and not any(field is other for other in gone_fields):
            key = field.key or ""
            result.fields.append(
                Field(new_names.get(key, field.key), new_scans.get(key, field.scan))
            )
    scope.aliases |= dict.fromkeys(new_names.values(), result.scan)
    result.is_open |= any(source.is_open for source in sources) or bool(star.args.get("ilike"))


def _given_name(item: exp.Expr, found: Findings) -> str | None:
    while isinstance(item, exp.Paren) or (
        found.dialect == "postgres" and isinstance(item, _WRAPPERS)
    ):
        item = item.this
    if isinstance(item, exp.Column) and not item.is_star:
        return found.key(item.this)
    if isinstance(item, exp.Dot) and isinstance(item.expression, exp.Identifier):
        return found.key(item.expression)
    if found.dialect != "postgres":
        return None
    if isinstance(item, exp.Anonymous):
        return called(item)
    if isinstance(item, exp.Subquery) and item.selects:
        first = item.selects[0]
        return found.key(first.args["alias"]) if first.alias else _given_name(first, found)
    return _POSTGRES_NAMES.get(type(item), "?column?")
