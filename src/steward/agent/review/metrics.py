"""A metric's figure, computed without the conditions that belong to the metric."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from sqlglot import exp

from steward.agent.compile.blocks import conjuncts
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.source import Source
from steward.agent.queries.queries import Queries
from steward.agent.review.finding import Finding
from steward.agent.review.links import Links
from steward.agent.review.probes import Probes
from steward.agent.review.selection import Selection, literals, only_value
from steward.agent.review.statement import Statement, own
from steward.agent.scope.definitions import UnknownName, own_columns
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.intent import Field, Filter, Function, Intent, Measure
from steward.catalog.model import ColumnRef, Metric, Table
from steward.catalog.timing import Timing
from steward.catalog.words import identifier_key, name_words

_FUNCTIONS: dict[type, Function] = {exp.Sum: "sum", exp.Avg: "avg", exp.Median: "median"}
_WRAPPERS = (exp.Paren, exp.Round, exp.Cast, exp.Coalesce)


class Kept(NamedTuple):
    """What a metric's filter does to the data."""

    share: float  # of the rows of the metric's table
    is_all_selected: bool  # it keeps every row that the query selects


def check_metric_filters(probes: Probes, links: Links) -> Iterator[Finding]:
    """Finds a metric's figure that takes in rows which the metric's filter leaves out.

    A query may choose those rows: by testing or grouping by the filter's columns, or by naming the
    figure `…_any_COLUMN`. Then it is no problem, but the asker is told that it is not the metric.
    """
    queries = probes.queries
    for figure, metrics, name in _figures(queries, links):
        filtered = [(metric, *_unstated(queries, links, figure, metric)) for metric in metrics]
        if not all(conditions for _, _, conditions in filtered):
            continue  # it is this metric, or another with the same aggregate
        for metric, selection, conditions in filtered:
            kept = _kept(probes, metric, conditions, selection)
            # A metric of a few special rows, such as refunds, is not what a plain sum means.
            if kept and (kept.is_all_selected or (not name and kept.share < 0.5)):
                continue
            lacking = _undecided(conditions, selection.decided(), _alias(figure))
            # A count of another table's rows only shares the metric's name.
            if lacking and metric.table in links.statement.tables_under(links.select):
                yield _lacks_filter(name or metric.name, lacking, queries.view.dialect)
            elif kept or not lacking:
                said = queries.wording.measure(Measure(metric=name or metric.name))
                notice = queries.wording.say("not_the_metric", metric=said)
                if notice not in queries.wording.notices:
                    queries.wording.notices.append(notice)
            break


def check_corrections(queries: Queries, statement: Statement) -> Iterator[Finding]:
    """Finds the aggregates that lack a condition that the asker has given their metric."""
    for links in (Links(statement, scope) for scope in statement.scopes):
        figures = [
            (n, Measure(metric=m.name)) for n, found in _computed(queries, links) for m in found
        ]
        for figure, measure in (*figures, *_plain_measures(links)):
            metric = queries.definitions.metric(measure)
            # The metric's own filter may test the same column, which decides nothing more.
            own_tests = queries.definitions.tree(metric.filter).find_all(exp.Predicate)
            ignored = list(map(literals, own_tests))
            for taught in _corrections(queries, measure):
                reads = queries.definitions.dimension(taught.field).reads
                selection = Selection(links, figure, reads)
                if not selection.decided(ignored).issuperset(reads):
                    yield _missing(metric.name, _told(queries, taught))


def tables_of_metrics(queries: Queries, links: Links) -> set[str]:
    """Returns the tables of the metrics that the query's figures stand for."""
    return {metric.table or "" for _, metrics, _ in _figures(queries, links) for metric in metrics}


def _figures(queries: Queries, links: Links) -> Iterator[tuple[exp.Expr, list[Metric], str]]:
    """Each figure that stands for some metrics, and the metric that it is named after, if any."""
    named = []
    for part in links.select.expressions:
        metric = _named_metric(queries, part.alias)
        if metric and (parts := _parts_behind(queries, links, part, metric)):
            named.append(part)
            yield part.this, parts, metric.name
    for node, metrics in _computed(queries, links):
        # Counting a table's rows is too common to stand for a metric, unless it takes its name.
        if not (_counted_table(links, node) or node.find_ancestor(exp.Alias) in named):
            yield node, metrics, ""


def _named_metric(queries: Queries, alias: str) -> Metric | None:
    """The metric that an alias such as `sales`, `total_sales` or `sales_any_status` names."""
    key = identifier_key(alias).partition(" any ")[0]
    for metric in queries.view.metrics() if key else ():
        names = set(map(identifier_key, (metric.name, *metric.synonyms)))
        if key in names or key.removeprefix("total ") in names:
            return metric
    return None


def _parts_behind(queries: Queries, links: Links, figure: exp.Expr, metric: Metric) -> list[Metric]:
    """The aggregates of the metric that a figure with its name reads the data of."""
    calls = [call for call in figure.find_all(exp.AggFunc) if call.parent_select is links.select]
    reads = {origin.reference for call in calls for origin in links.statement.origins_behind(call)}
    counted = {_counted_table(links, call) for call in calls}
    parts = queries.definitions.aggregates(Measure(metric=metric.name))
    if len({part.filter for part in parts}) > 1:
        return []  # no one filter belongs to the whole formula
    found = []
    for part in parts:
        tree = _unwrapped(queries.definitions.tree(part.sql))
        tables = {part.table, *(read.table for read in part.reads)}
        if reads & _columns(tree) or (isinstance(tree, exp.Count) and counted & tables):
            found.append(part)
    return found


def _computed(queries: Queries, links: Links) -> Iterator[tuple[exp.Expr, list[Metric]]]:
    """Each expression of the query that is the aggregate of some metrics, with those metrics."""
    if not own(links.select, exp.AggFunc):
        return
    tables = links.statement.tables_under(links.select)
    metrics = [m for m in queries.view.metrics() if m.table in tables and _is_its_aggregate(m)]
    trees = [(metric, _unwrapped(queries.definitions.tree(metric.sql))) for metric in metrics]
    for node in own(links.select, *{type(tree) for _, tree in trees}):
        if counted := _counted_table(links, node):
            table = queries.definitions.table(counted)
            found = [m for m, tree in trees if m.table == counted and _counts_rows(table, tree)]
        else:
            found = _alike(links.statement.in_catalog_names(node), trees)
        if found:
            yield node, found


def _is_its_aggregate(metric: Metric) -> bool:
    """Whether its SQL over one period's or one date's rows is the metric, as a window's is not."""
    level = metric.timing.level
    is_snapshot = level and not level.active and metric.timing == Timing(level=level)
    return bool(metric.timing.is_plain or is_snapshot) and not metric.among


def check_timed_names(queries: Queries, links: Links) -> Iterator[Finding]:
    """Doubts a figure that is named after a metric whose dates no plain aggregate gives."""
    for part in links.select.expressions:
        metric = _named_metric(queries, part.alias) if part.find(exp.AggFunc) else None
        measure = Measure(metric=metric.name) if metric else None
        if measure and not all(map(_is_its_aggregate, queries.definitions.aggregates(measure))):
            message = (
                f"{measure.metric} has its own rule for dates or entities, which this SQL may not "
                "follow. Give a query task with that metric, or name the figure otherwise."
            )
            name = queries.wording.measure(measure)
            yield Finding(
                "timed_metric", message, queries.wording.say("warning_timed", metric=name)
            )


def _unwrapped(tree: exp.Expr) -> exp.Expr:
    while isinstance(tree, _WRAPPERS):
        tree = tree.this
    return tree


def _alike(written: exp.Expr, trees: list[tuple[Metric, exp.Expr]]) -> list[Metric]:
    """The metrics whose SQL is closest: the same, or the same but for what `_bare` drops."""
    trees = [(metric, tree) for metric, tree in trees if tree.find(exp.Column)]
    same = [metric for metric, tree in trees if _comparable(tree) == _comparable(written)]
    # A CASE in the query may be the metric's own, or a filter on top of the metric.
    forms = [_comparable(_bare(form)) for form in (written, _unfiltered(written))]
    return same or [metric for metric, tree in trees if _comparable(_bare(tree)) in forms]


def _unfiltered(tree: exp.Expr) -> exp.Expr:
    """A copy without each CASE that only picks rows."""
    tree = tree.copy()
    for branch in reversed(list(tree.find_all(exp.If))):
        if value := only_value(branch):
            (branch.parent if branch.parent and branch.arg_key == "ifs" else branch).replace(value)
    return tree


def _bare(tree: exp.Expr) -> exp.Expr:
    """A copy without the casts, roundings, defaults and constant factors inside it."""
    tree = tree.copy()
    for node in reversed(list(tree.walk())[1:]):
        if isinstance(node, _WRAPPERS):
            node.replace(node.this)
        elif isinstance(node, exp.Mul | exp.Div) and node.right.is_number:
            node.replace(node.left)
        elif isinstance(node, exp.Mul) and node.left.is_number:
            node.replace(node.right)
    return tree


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


def _plain_measures(links: Links) -> Iterator[tuple[exp.Expr, Measure]]:
    """The query's aggregates of one column or of rows, which people can correct as well."""
    for call in own(links.select, exp.Count, *_FUNCTIONS):
        if table := _counted_table(links, call):
            yield call, Measure(rows_of=table)
        elif type(call) in _FUNCTIONS and (origin := links.statement.origin(call.this)):
            field = Field(table=origin.table.name, name=origin.column.name)
            yield call, Measure(function=_FUNCTIONS[type(call)], of=field)


def _alias(figure: exp.Expr) -> str:
    holder = figure.find_ancestor(exp.Alias, exp.Select)
    return holder.alias if holder else ""


def _columns(tree: exp.Expr) -> set[ColumnRef]:
    return {ColumnRef(column.table, column.name) for column in own_columns(tree)}


def _unstated(
    queries: Queries, links: Links, figure: exp.Expr, metric: Metric
) -> tuple[Selection, list[exp.Expr]]:
    """The figure's rows, and the metric's conditions that the query lacks word for word."""
    whole = queries.definitions.tree(metric.filter)
    selection = Selection(links, figure, _columns(whole))
    stated = {test.sql(identify=True) for test in selection.conditions()}
    conditions = conjuncts(whole) if metric.filter else ()
    return selection, [each for each in conditions if each.sql(identify=True) not in stated]


def _undecided(conditions: list[exp.Expr], decided: set[ColumnRef], alias: str) -> list[exp.Expr]:
    """The conditions on a column that neither the query nor the figure's name decides on."""
    return [
        condition
        for condition in conditions
        if any(_waiver(column) not in alias.lower() for column in _columns(condition) - decided)
    ]


def _waiver(column: ColumnRef) -> str:
    return "_".join(["any", *name_words(column.column)])


def _kept(
    probes: Probes, metric: Metric, conditions: list[exp.Expr], selection: Selection
) -> Kept | None:
    """Tries the metric's conditions, and the query's own, on the data. None if it cannot."""
    queries, table = probes.queries, metric.table or ""
    reached = {table, *queries.view.reachable(table)}
    certain = {end for end in reached if len(queries.view.routes(table, end)) <= 1}
    tests = [
        test
        for test in selection.conditions()
        if all(
            c.table in certain and not queries.definitions.column_at(c).pii for c in _columns(test)
        )
    ]
    with suppress(UnknownName, AskBack):
        source = Source(Compilation(queries.wording), table)
        counts = [
            exp.Count(this=exp.case().when(source.bound(exp.and_("1 = 1", *each)), "1"))
            for each in ([], conditions, tests, [*tests, *conditions])
        ]
        if rows := probes.rows(source.select(*counts)):
            [(whole, kept, selected, selected_and_kept)] = rows
            is_all_selected = kept == whole or 0 < selected == selected_and_kept
            return Kept(float(kept / whole) if whole else 1.0, is_all_selected)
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


def _lacks_filter(metric: str, conditions: list[exp.Expr], dialect: str) -> Finding:
    whole = exp.and_(*conditions)
    finding = _missing(metric, whole.sql(dialect))
    ending = "_".join(map(_waiver, sorted(_columns(whole))))
    advice = f"If it asks for all rows, end the figure's alias with _{ending}."
    return finding._replace(message=f"{finding.message} {advice}")


def _missing(metric: str, condition: str) -> Finding:
    return Finding(
        "missing_filter",
        f"{metric} counts only rows where {condition}. Add that. If the question asks for other "
        "rows, say which with a condition on the same column.",
    )
