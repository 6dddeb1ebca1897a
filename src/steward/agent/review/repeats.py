"""Aggregates over rows that a join repeats.

The catalog's keys clear most joins. For the others, a probe takes the query's own FROM, WHERE and
GROUP BY, and looks for a row that enters one group more than once.
"""

from collections.abc import Iterator
from itertools import count

from sqlglot import exp
from sqlglot.optimizer.scope import Scope

from steward.agent.compile.spelling import identifier
from steward.agent.review.finding import Finding
from steward.agent.review.links import Links, group_keys, is_aggregated, window_of
from steward.agent.review.probes import Probes
from steward.agent.review.statement import Statement, and_parts, output, own
from steward.catalog.model import Table
from steward.catalog.words import identifier_key, name_key, name_words

_TOTALS = (exp.Sum, exp.Count)
# These stay the same if all rows of a group are repeated equally often.
_AVERAGES = (exp.Avg, exp.Median, exp.Quantile, exp.PercentileCont, exp.PercentileDisc)
_COUNT_WORDS = ("count", "cnt", "n", "num", "number", "of", "total")


def check_repeats(probes: Probes, links: Links) -> Iterator[Finding]:
    """A repeated sum is a problem. A repeated count may be meant to count pairs, so is a doubt."""
    for call in own(links.select, *_TOTALS, *_AVERAGES):
        if window_of(call) and is_aggregated(links.select):
            continue
        columns = value_columns(links, call)
        if isinstance(call.this, exp.Distinct):
            yield from _check_distinct(probes, links, call, columns)
        elif isinstance(call, exp.Count):
            yield from _check_count(probes, links, call, columns)
        elif columns and (repeater := _repeater(links, columns)):
            is_changed = _is_changed(probes, links, call, columns)
            if is_changed is not False:
                yield Finding(
                    "fan_out",
                    f"{call.sql()} {'takes' if is_changed else 'may take'} a row once for each "
                    f"matching row of {repeater}. Drop that join, use IN or EXISTS, or aggregate "
                    "before joining. If each match is meant to count, multiply by their count.",
                )


def _check_distinct(
    probes: Probes, links: Links, call: exp.Expr, columns: list[exp.Column]
) -> Iterator[Finding]:
    """DISTINCT undoes a join's repeats, but also drops another row that has an equal value."""
    if isinstance(call, exp.Count) or not columns:
        return
    if _is_changed(probes, links, call, columns) is not False:
        yield Finding(
            "equal_values",
            f"{call.sql()} takes different rows with an equal value only once. Drop DISTINCT, and "
            "use IN or EXISTS for a join that repeats rows. If each value is meant to count once, "
            "SELECT DISTINCT in a subquery.",
        )


def _check_count(
    probes: Probes, links: Links, call: exp.Expr, columns: list[exp.Column]
) -> Iterator[Finding]:
    """Doubts a count of a repeated column or table, or of rows that are no one source's rows."""
    owners = set(map(links.alias_of, columns))
    keys = [column for key in group_keys(links.select) for column in key.find_all(exp.Column)]
    if named := _named_table(links, call):
        choices = [[_whole_row(links, named)]]
    elif columns and owners.isdisjoint(map(links.alias_of, keys)):
        choices = [columns]
    else:  # with a group for each row of a table, counting its key is a way to write count(*)
        choices = [[_whole_row(links, alias)] for alias in links.sources]
    repeaters = [_repeater(links, choice) for choice in choices]
    if not (choices and all(repeaters)):
        return
    if all(_is_changed(probes, links, call, choice) is not False for choice in choices):
        message = (
            f"{call.sql()} counts a row once for each matching row of {repeaters[0]}. "
            "Unless that is meant, drop that join or count distinct keys."
        )
        yield Finding("recounted", message, probes.queries.wording.say("warning_recounted"))


def _named_table(links: Links, call: exp.Expr) -> str:
    """The source that the query says it counts, by a name like `user_count` or a metric's."""
    name = call.parent.alias if isinstance(call.parent, exp.Alias) else ""
    metric = links.statement.view.metric(name) if name else None
    subject = name_key(word for word in name_words(name) if word not in _COUNT_WORDS)
    aliases = [
        alias
        for alias, source in links.sources.items()
        if isinstance(source, Table)
        if (metric.table == source.name if metric else subject == identifier_key(source.path[-1]))
    ]
    return aliases[0] if len(aliases) == 1 else ""


def _whole_row(links: Links, alias: str) -> exp.Column:
    column = exp.Column(this=exp.Star(), table=exp.to_identifier(alias))
    column.parent = links.select
    return column


def _owner(links: Links, column: exp.Column) -> str:
    return column.table.lower() if column.is_star else links.alias_of(column)


def _value(call: exp.Expr) -> exp.Expr:
    """What the call aggregates."""
    if isinstance(call.parent, exp.WithinGroup):
        ordered: exp.Expr = call.parent.expression.expressions[0].this
        return ordered
    if isinstance(call.this, exp.Distinct):
        distinct: exp.Expr = call.this.expressions[0]
        return distinct
    return call.this if call.this and not call.this.is_star else exp.convert(1)


def value_columns(links: Links, node: exp.Expr) -> list[exp.Column]:
    """The columns that give it its value, and not those that only decide which rows count."""
    value = _value(node) if isinstance(node, exp.AggFunc) else node
    walked = value.walk(prune=lambda part: isinstance(part, exp.Predicate | exp.Query))
    return [part for part in walked if isinstance(part, exp.Column) and links.alias_of(part)]


def _passed_through(
    links: Links, alias: str, columns: list[exp.Column]
) -> tuple[Links, list[exp.Column]] | None:
    """For a subquery that only joins and filters, the columns inside it that these come from."""
    source = links.sources[alias]
    if not (isinstance(source, Scope) and isinstance(source.expression, exp.Select)):
        return None
    select = source.expression
    if is_aggregated(select) or select.args.get("distinct") or source.outer_columns:
        return None
    inner = Links(links.statement, source)
    outputs = [
        output(source, c.name) for c in columns if not c.is_star and _owner(links, c) == alias
    ]
    if any(part is None or part.find(exp.Window, exp.Query) for part in outputs):
        return None
    found = [column for part in outputs if part for column in value_columns(inner, part)]
    return (inner, found) if found else None


def _repeater(links: Links, columns: list[exp.Column]) -> str:
    """A source that the catalog cannot clear of repeating the columns' rows; else empty."""
    owners = {_owner(links, column) for column in columns}
    if repeaters := links.repeaters(owners):
        return repeaters[0] or "a subquery"
    inside = filter(None, (_passed_through(links, alias, columns) for alias in sorted(owners)))
    return next(filter(None, (_repeater(*found) for found in inside)), "")


def _is_changed(
    probes: Probes, links: Links, call: exp.Expr, columns: list[exp.Column]
) -> bool | None:
    """Whether the data has a repeated row that changes the call; None if that is not known."""
    # The probe adds columns to subqueries, so it is cut from a copy.
    original = links.statement
    statement = Statement(original.tree.copy(), original.view)
    twins = dict(zip(map(id, original.tree.walk()), statement.tree.walk(), strict=True))
    scope = statement.scope_of(twins[id(call)])
    assert scope
    links, call = Links(statement, scope), twins[id(call)]
    if columns[0].is_star:
        columns = [_whole_row(links, columns[0].table)]
    else:
        columns = value_columns(links, call)
    probe = _probe(links, call, columns)
    rows = probes.rows(probe) if probe else None
    return None if rows is None else bool(rows)


def _probe(links: Links, call: exp.Expr, columns: list[exp.Column]) -> exp.Select | None:
    """Builds a query that has a row only if a repeat, or DISTINCT, changes the call in a group."""
    select, window = links.select, window_of(call)
    keys = (window.args.get("partition_by") or []) if window else group_keys(select)
    keys = [unaliased(links, key) for key in keys]
    value = _value(call)
    # Leaving out a condition on an outer query can only find more repeats.
    tests = [test for test in and_parts(select.args.get("where")) if is_local(links, test)]
    holder = call.parent if isinstance(call.parent, exp.WithinGroup) else call
    if holder and isinstance(holder.parent, exp.Filter):
        tests += and_parts(holder.parent.expression)
    if not all(is_local(links, part) for part in (value, *keys, *links.joins)):
        return None
    tests.append(exp.not_(exp.paren(value).is_(exp.null())))
    if isinstance(call, exp.Sum) and value.find(exp.Case, exp.If):
        tests.append(exp.paren(value).neq(0))
    ids = _row_ids(links, columns, count(1))
    if ids is None:
        return None
    rows = exp.Select(from_=select.args["from_"].copy(), joins=[j.copy() for j in links.joins])
    rows = rows.where(*tests).group_by(*(part.copy() for part in (*keys, *ids)))
    times = exp.Count(this=exp.Star())
    is_distinct = isinstance(call.this, exp.Distinct)
    if isinstance(call, _TOTALS) and not is_distinct:
        probe = rows.select("1").having(times > 1)
    else:
        names = [f"probe_key_{number}" for number in range(len(keys))]
        rows = rows.select(*map(exp.alias_, keys, names), times.as_("probe_times"))
        rows = rows.select(exp.Max(this=value.copy()).as_("probe_value"))
        probe = exp.select("COUNT(*)").from_(rows.subquery("probe_rows")).group_by(*names)
        probe = probe.having(
            "COUNT(*) > COUNT(DISTINCT probe_value)"
            if is_distinct
            else "MAX(probe_times) > MIN(probe_times) AND MAX(probe_value) > MIN(probe_value)"
        )
    probe.set("with_", ctes_of(select))
    return probe.limit(1)


def unaliased(links: Links, key: exp.Expr) -> exp.Expr:
    """GROUP BY may name a selected column by its alias."""
    if isinstance(key, exp.Column) and not key.table and not links.alias_of(key):
        for part in links.select.expressions:
            if part.alias.lower() == key.name.lower():
                aliased: exp.Expr = part.this
                return aliased
    return key


def is_local(links: Links, node: exp.Expr) -> bool:
    """Whether it can stand without an outer query and the selected columns' aliases."""
    return all(
        links.alias_of(column)
        for column in node.find_all(exp.Column)
        if column.find_ancestor(exp.Select) is links.select
    )


def _row_ids(
    links: Links, columns: list[exp.Column], numbers: Iterator[int]
) -> list[exp.Column] | None:
    """Returns columns that tell apart the rows that these come from, adding them where needed."""
    view = links.statement.view
    nodes = [links.select.args["from_"].this, *(join.this for join in links.joins)]
    ids: list[exp.Column] = []
    for alias in sorted({_owner(links, column) for column in columns}):
        source = links.sources[alias]
        node = next((node for node in nodes if node.alias_or_name.lower() == alias), None)
        if node is None or source is None:
            return None
        name = node.args["alias"].this if node.alias else node.this if alias else None
        if isinstance(source, Table) and _has_clear_key(links, source):
            ids += [exp.column(identifier(key, view.dialect), name) for key in source.key]
        elif inside := _passed_through(links, alias, columns):
            inner_ids = _row_ids(*inside, numbers)
            if inner_ids is None:
                return None
            for inner_id in inner_ids:
                added = f"probe_row_{next(numbers)}"
                inside[0].select.append("expressions", inner_id.as_(added))
                ids.append(exp.column(added, name))
        else:
            added = f"probe_row_{next(numbers)}"
            numbered = exp.select("*", f"ROW_NUMBER() OVER (ORDER BY 1) AS {added}")
            node.replace(numbered.from_(node.copy()).subquery(name and name.copy()))
            ids.append(exp.column(added, name))
    return ids


def _has_clear_key(links: Links, table: Table) -> bool:
    sees_clear = links.statement.view.visibility.sees_clear
    return bool(table.key) and all(sees_clear(table.name, name) for name in table.key)


def ctes_of(select: exp.Expr) -> exp.With | None:
    """Copies the CTEs that the query can read."""
    ctes: list[exp.Expr] = []
    is_recursive = False
    node: exp.Expr | None = select
    came_from: exp.Expr | None = None
    while node:
        clause = node if isinstance(node, exp.With) else node.args.get("with_")
        if clause and clause is not came_from:
            end = came_from.index if came_from and clause is node else None
            ctes[:0] = clause.expressions[:end]
            is_recursive |= bool(clause.args.get("recursive"))
        node, came_from = node.parent, node
    copies = [cte.copy() for cte in ctes]
    return exp.With(expressions=copies, recursive=is_recursive) if copies else None
