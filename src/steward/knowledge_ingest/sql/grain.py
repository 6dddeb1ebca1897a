"""The output columns that a query's own shape makes unique."""

from sqlglot import exp
from sqlglot.optimizer.scope import Scope

from steward.knowledge_ingest.sql.hints import conjuncts


def grain_of(scope: Scope) -> list[int]:
    """Their places; none if the shape promises nothing, or drops one of them."""
    query = scope.expression
    if not isinstance(query, exp.Select):
        return []
    outputs = [select.unalias() for select in query.selects]
    names = query.named_selects
    places = []
    for key in _keys(query, scope):
        if key in outputs:
            places.append(outputs.index(key))
        elif isinstance(key, exp.Column) and not key.table and key.name in names:
            places.append(names.index(key.name))
        else:
            return []
    return list(dict.fromkeys(places))


def _keys(query: exp.Select, scope: Scope) -> list[exp.Expr]:
    outputs = [select.unalias() for select in query.selects]
    if any(output.find(exp.Explode, exp.Unnest) for output in outputs):
        return []
    if qualify := query.args.get("qualify"):
        for first in _firsts(qualify.this):
            if keys := _numbered_by(first):
                return keys
    if group := query.args.get("group"):
        if group.find(exp.Rollup, exp.Cube, exp.GroupingSets):
            return []
        everything = [output for output in outputs if not output.find(exp.AggFunc, exp.Window)]
        return everything if group.args.get("all") else group.expressions
    if distinct := query.args.get("distinct"):
        return distinct.args["on"].expressions if distinct.args.get("on") else outputs
    if len(scope.selected_sources) != 1 or query.args.get("laterals"):
        return []  # a join may repeat rows
    [(alias, (_, inner))] = scope.selected_sources.items()
    if not (isinstance(inner, Scope) and isinstance(inner.expression, exp.Select)):
        return []
    selects = inner.expression.selects
    names = [selects[place].alias_or_name for place in grain_of(inner)]
    for first in _firsts(query.args["where"].this) if query.args.get("where") else ():
        for keys in (_numbered_by(s.unalias()) for s in selects if s.alias_or_name == first.name):
            kept = [s.alias_or_name for s in selects if s.unalias() in keys]
            names = kept if keys and len(kept) == len(keys) else names
    return [exp.column(name, alias, quoted=True) for name in names]


def _firsts(condition: exp.Expr) -> list[exp.Expr]:
    """Whatever must equal 1."""
    equalities = (part for part in conjuncts(condition) if isinstance(part, exp.EQ))
    return [part.left.unnest() for part in equalities if part.right == exp.Literal.number(1)]


def _numbered_by(node: exp.Expr) -> list[exp.Expr]:
    is_numbering = isinstance(node, exp.Window) and isinstance(node.this, exp.RowNumber)
    return node.args.get("partition_by") or [] if is_numbering else []
