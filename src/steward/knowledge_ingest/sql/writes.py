"""Puts each statement that fills a table as a query."""

from typing import NamedTuple

from sqlglot import exp


class Write(NamedTuple):
    target: exp.Table | None  # None for a query that only reads
    query: exp.Query
    columns: tuple[str, ...] | None = ()  # by place; () if by name, None if all in stored order
    is_whole: bool = True  # the query's rows are all of the table's


def write_of(statement: exp.Expr) -> Write | None:
    if isinstance(statement, exp.Query):
        into = statement.args.get("into")
        return Write(into.pop().this if into else None, _bare(statement))
    if isinstance(statement, exp.Merge | exp.Update):
        return _assignments(statement)
    if not isinstance(statement, exp.Create | exp.Insert):
        return None
    target, query = statement.this, statement.expression
    columns: tuple[str, ...] = ()
    if isinstance(target, exp.Schema):
        target, columns = target.this, tuple(column.name for column in target.expressions)
    if not isinstance(target, exp.Table):
        return None
    if clone := statement.args.get("clone"):
        query = exp.select("*").from_(clone.this)
    if not isinstance(query, exp.Query):
        return None
    query = _with_ctes(_bare(query), statement)
    if isinstance(statement, exp.Create):
        return Write(target, query, columns)
    columns = columns or tuple(target.alias_column_names)
    by_name = statement.args.get("by_name")
    is_whole = bool(statement.args.get("overwrite")) and not target.args.get("partition")
    return Write(target, query, () if by_name else columns or None, is_whole)


def _assignments(statement: exp.Merge | exp.Update) -> Write | None:
    pairs: list[tuple[str, exp.Expr]] = []
    takes_all = False
    for action in statement.find_all(exp.Update, exp.Insert):
        if isinstance(action, exp.Insert) and isinstance(action.this, exp.Tuple):
            names = (column.name for column in action.this.expressions)
            pairs += zip(names, action.expression.expressions, strict=False)
        elif equalities := [each for each in action.expressions if isinstance(each, exp.EQ)]:
            pairs += [(equality.left.name, equality.right) for equality in equalities]
        else:
            takes_all = True
    origin = statement.args.get("from_")
    source = statement.args.get("using") or (origin.this if origin else None)
    if takes_all and source:
        return Write(
            statement.this, _with_ctes(exp.select("*").from_(source), statement), (), False
        )
    if not pairs:
        return None
    query = exp.select(*(value for _, value in pairs)).from_(statement.this.copy())
    if source:
        joins = source.args.pop("joins", None) or []
        query.set("joins", [exp.Join(this=source, on=statement.args.get("on")), *joins])
    query.set("where", statement.args.get("where"))
    return Write(statement.this, _with_ctes(query, statement), tuple(n for n, _ in pairs), False)


def _bare(query: exp.Query) -> exp.Query:
    inner = query.unnest()
    return inner if isinstance(inner, exp.Query) else query


def _with_ctes(query: exp.Query, statement: exp.Expr) -> exp.Query:
    if outer := statement.args.get("with_"):
        outer.set("expressions", [*outer.expressions, *query.ctes])
        query.set("with_", outer)
    return query
