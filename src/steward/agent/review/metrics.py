"""A metric's own aggregate, computed without the conditions that belong to the metric."""

from collections.abc import Collection, Iterator
from contextlib import suppress

from sqlglot import exp

from steward.agent.compile.blocks import conjuncts
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.source import Source
from steward.agent.queries.queries import Queries
from steward.agent.review.finding import Finding
from steward.agent.review.links import Links, group_keys
from steward.agent.review.probes import Probes
from steward.agent.review.statement import Statement, own
from steward.agent.scope.definitions import UnknownName, own_columns
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.intent import Field, Filter, Function, Intent, Measure
from steward.catalog.model import ColumnRef, Metric, Table
from steward.catalog.words import identifier_key

_FUNCTIONS: dict[type, Function] = {exp.Sum: "sum", exp.Avg: "avg", exp.Median: "median"}
_WRAPPERS = (exp.Paren, exp.Round, exp.Cast, exp.Coalesce)


def check_metric_filters(probes: Probes, links: Links) -> Iterator[Finding]:
    """Finds a metric's aggregate without its filter, where that filter leaves out some rows.

    A query that tests or groups by the filter's columns has decided which rows it wants.
    """
    queries = probes.queries
    for node, metrics in _computed(queries, links):
        decided = _decided_columns(links)
        named = [metric for metric in metrics if _is_named(node, metric)]
        # Counting a table's rows is too common to stand for a metric, unless it takes its name.
        meant = named or ([] if _counted_table(links, node) else metrics)
        lacking = [(metric, _lacking(queries, metric, decided)) for metric in meant]
        if not all(conditions for _, conditions in lacking):
            continue  # it is another metric with the same aggregate
        for metric, conditions in lacking:
            share = _share_kept(probes, metric, conditions)
            # A metric of a few special rows, such as refunds, is not what a plain sum means.
            if share is None or (share < 1 and (named or share >= 0.5)):
                dialect = queries.view.dialect
                yield _missing(metric.name, exp.and_(*conditions).sql(dialect))
                break


def check_corrections(queries: Queries, statement: Statement) -> Iterator[Finding]:
    """Finds the aggregates that lack a condition that the asker has given their metric."""
    for links in (Links(statement, scope) for scope in statement.scopes):
        measures = [Measure(metric=m.name) for _, found in _computed(queries, links) for m in found]
        for measure in dict.fromkeys([*measures, *_plain_measures(links)]):
            metric = queries.definitions.metric(measure)
            # The metric's own filter may test the same column, which decides nothing more.
            own_tests = queries.definitions.tree(metric.filter).find_all(exp.Predicate)
            ignored = list(map(_literals, own_tests))
            for taught in _corrections(queries, measure):
                reads = queries.definitions.dimension(taught.field).reads
                if not _decided_columns(links, ignored).issuperset(reads):
                    yield _missing(metric.name, _told(queries, taught))


def _computed(queries: Queries, links: Links) -> Iterator[tuple[exp.Expr, list[Metric]]]:
    """Each expression of the query that is the aggregate of some metrics, with those metrics."""
    if not own(links.select, exp.AggFunc):
        return
    tables = links.statement.tables_under(links.select)
    metrics = [metric for metric in queries.view.metrics() if metric.table in tables]
    trees = [(metric, _unwrapped(queries.definitions.tree(metric.sql))) for metric in metrics]
    for node in own(links.select, *{type(tree) for _, tree in trees}):
        if counted := _counted_table(links, node):
            table = queries.definitions.table(counted)
            found = [m for m, tree in trees if m.table == counted and _counts_rows(table, tree)]
        else:
            written = _in_catalog_names(links.statement, node)
            found = [
                metric
                for metric, tree in trees
                if tree.find(exp.Column) and _comparable(tree) == written
            ]
        if found:
            yield node, found


def _unwrapped(tree: exp.Expr) -> exp.Expr:
    while isinstance(tree, _WRAPPERS):
        tree = tree.this
    return tree


def _in_catalog_names(statement: Statement, node: exp.Expr) -> str:
    """The expression with each column as `table.column`, so that two can be compared."""

    copy = node.copy()
    pairs = list(zip(node.find_all(exp.Column), copy.find_all(exp.Column), strict=True))
    for column, twin in pairs:
        if origin := statement.origin(column):
            twin.replace(exp.column(origin.column.name, origin.table.name))
    return _comparable(copy)


def _comparable(tree: exp.Expr) -> str:
    """Its SQL with the two sides of each sum and product in one order. It edits the tree."""
    for node in reversed(list(tree.find_all(exp.Add, exp.Mul))):
        left, right = sorted((node.this, node.expression), key=lambda side: side.sql(identify=True))
        node.set("this", left)
        node.set("expression", right)
    return tree.sql(identify=True)


def _counts_rows(table: Table, call: exp.Expr) -> bool:
    """Whether it is COUNT(*), or a count of the table's key."""
    names = tuple(column.name for column in call.find_all(exp.Column))
    is_plain = isinstance(call, exp.Count) and not call.find(exp.Case, exp.If)
    return is_plain and names in ((), table.key)


def _counted_table(links: Links, node: exp.Expr) -> str:
    """The table whose rows the node counts; empty if it is no such count."""
    if not isinstance(node, exp.Count) or node.find(exp.Case, exp.If):
        return ""
    if node.find(exp.Column):
        origins = list(links.statement.origins(node))
        is_key = len(origins) == 1 and origins[0].table.key == (origins[0].column.name,)
        return origins[0].table.name if is_key else ""
    for alias, source in links.sources.items():
        if isinstance(source, Table) and not links.repeaters({alias}):
            return source.name
    return ""


def _plain_measures(links: Links) -> Iterator[Measure]:
    """The query's aggregates of one column or of rows, which people can correct as well."""
    for call in own(links.select, exp.Count, *_FUNCTIONS):
        if table := _counted_table(links, call):
            yield Measure(rows_of=table)
        elif type(call) in _FUNCTIONS and (origin := links.statement.origin(call.this)):
            field = Field(table=origin.table.name, name=origin.column.name)
            yield Measure(function=_FUNCTIONS[type(call)], of=field)


def _is_named(node: exp.Expr, metric: Metric) -> bool:
    """Whether the query itself calls the figure by one of the metric's names."""
    while isinstance(node.parent, _WRAPPERS):
        node = node.parent
    alias = node.parent.alias if isinstance(node.parent, exp.Alias) else ""
    names = map(identifier_key, (metric.name, *metric.synonyms))
    return bool(alias) and identifier_key(alias) in names


def _decided_columns(links: Links, ignored: Collection[set[str]] = ()) -> set[ColumnRef]:
    """The columns that the query, or one that it reads from, tests or groups by.

    A test against just one of the `ignored` sets of values does not count.
    """
    decided = set()
    for select in links.statement.selects_under(links.select):
        for part in (*own(select, exp.Predicate, exp.Where, exp.Case), *group_keys(select)):
            for column in part.find_all(exp.Column):
                test, origin = column.find_ancestor(exp.Predicate), links.statement.origin(column)
                if origin and not (test and _literals(test) in ignored):
                    decided.add(origin.reference)
    return decided


def _literals(test: exp.Expr) -> set[str]:
    return {node.name for node in test.find_all(exp.Literal, exp.Null, exp.Boolean)}


def _lacking(queries: Queries, metric: Metric, decided: set[ColumnRef]) -> list[exp.Expr]:
    """The conditions of the metric's filter whose columns the query has not decided on."""
    conditions = conjuncts(queries.definitions.tree(metric.filter)) if metric.filter else ()
    return [
        condition
        for condition in conditions
        if not decided.issuperset(ColumnRef(c.table, c.name) for c in own_columns(condition))
    ]


def _share_kept(probes: Probes, metric: Metric, conditions: list[exp.Expr]) -> float | None:
    """The share of the metric's table that meets the conditions; None if it is not known."""
    with suppress(UnknownName, AskBack):
        source = Source(Compilation(probes.queries.wording), metric.table or "")
        kept = exp.case().when(source.bound(exp.and_(*conditions)), exp.convert(1))
        if rows := probes.rows(source.select(exp.Count(this=kept), exp.Count(this=exp.Star()))):
            [(part, whole)] = rows
            return float(part / whole) if whole else 1.0
    return None


def _corrections(queries: Queries, measure: Measure) -> tuple[Filter, ...]:
    """Looks the corrections up without telling the asker that they were applied."""
    notices, used = list(queries.wording.notices), list(queries.tracer.lessons_used)
    corrected = queries.with_corrections(Intent(measures=(measure,)))
    queries.wording.notices[:], queries.tracer.lessons_used[:] = notices, used
    return corrected.measures[0].filters


def _told(queries: Queries, condition: Filter) -> str:
    """The condition for the model, without its values if none may be shared."""
    if queries.scope.settings.model.share_rows:
        return queries.wording.filter(condition)
    return f"{queries.wording.field(condition.field)} passes the person's own condition"


def _missing(metric: str, condition: str) -> Finding:
    return Finding(
        "missing_filter",
        f"{metric} counts only rows where {condition}. Add that. If the question asks for other "
        "rows, say which with a condition on the same column.",
    )
