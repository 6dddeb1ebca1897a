"""Keeps rows that are hidden from the asker from being read as none, or as zero."""

from collections.abc import Iterable

from steward.agent.compile.compilation import Compilation, Selection
from steward.agent.compile.roster import measures_met_by_zero, roster_of
from steward.agent.queries.hidden_cells import partly_hidden_reads
from steward.agent.queries.hidden_members import check_memberships
from steward.agent.queries.row_limits import (
    cuts_across,
    filter_tests,
    hides_chosen_rows,
    row_conditions,
    tables_hiding,
    tables_in,
    tests_any,
)
from steward.agent.queries.row_sets import row_sets
from steward.agent.scope.definitions import own_columns
from steward.agent.scope.scope import Scope
from steward.agent.tasks.asking import Declined
from steward.agent.tasks.intent import Intent, Measure, Threshold
from steward.agent.wording.wording import Wording
from steward.policy.request import Result


def limit_to_groups_with_rows(wording: Wording, intent: Intent) -> str:
    """Returns a phrase for the sentence if groups without visible rows must be left out.

    "Bottom 3 staff by pay" lists the unpaid as 0, but not for someone from whom their pay may be
    hidden. A question about just those without rows is declined.
    """
    if not (intent.measures and intent.groups):
        return ""
    _check_absence(wording, intent)
    _check_other_tables(wording, intent)
    measures = measures_met_by_zero(wording.definitions, intent)
    roster = roster_of(Compilation(wording), intent, measures) if measures else None
    if roster is None:
        return ""
    things = roster.rows.table
    hiding = _hiding(wording.scope, intent, things, [*intent.measures, *measures])
    hiding |= {read.table for read in partly_hidden_reads(wording, intent)} - {things}
    if not hiding:
        return ""
    if any(_is_met_only_by_none(wording.scope, threshold) for threshold in intent.thresholds):
        raise _declined(wording, hiding, things)
    names = {"things": wording.table(things), "tables": _listed(wording, hiding)}
    wording.note("hidden_rows_left_out", **names)
    return wording.say("scope_with_rows", **names)


def _is_met_only_by_none(scope: Scope, threshold: Threshold) -> bool:
    function = scope.definitions.function(scope.definitions.metric(threshold.measure))
    highest, is_count = threshold.values[-1], function in ("count", "distinct")
    if threshold.test in ("gt", "gte"):
        return False
    return highest == 0 or (is_count and threshold.test == "lt" and highest <= 1)


def _check_absence(wording: Wording, intent: Intent) -> None:
    """Someone who sees only some dates cannot tell who had no rows in another period."""
    definitions = wording.definitions
    for metric in definitions.aggregates(intent.measures[0]) if intent.absent_in else ():
        time = definitions.dimension(intent.dated_by).sql if intent.dated_by else metric.time
        check_every_date(wording, metric.table or "", time)


def check_every_date(wording: Wording, table: str, time: str | None) -> None:
    """Declines if the policy limits the table's rows by that date, or else by its own."""
    dates = [node.name for node in own_columns(wording.definitions.tree(time))]
    if tests_any(wording.scope, table, dates or [wording.definitions.table(table).time or ""]):
        raise Declined("partial_rows", _as_none(wording, [table]))


def _check_other_tables(wording: Wording, intent: Intent) -> None:
    """A group that only one table has counts as 0 in another's thresholds and changes."""
    definitions = wording.definitions
    alone = (Intent(thresholds=(threshold,)) for threshold in intent.thresholds)
    tested = [measure for each in alone for measure in measures_met_by_zero(definitions, each)]
    zero_filled = [*tested, *(intent.measures if intent.compare else ())]
    measures = (*intent.measures, *(threshold.measure for threshold in intent.thresholds))
    for things in sorted({table for measure in measures for table in definitions.tables(measure)}):
        if hiding := _hiding(wording.scope, intent, things, zero_filled):
            raise _declined(wording, hiding, things)


def _hiding(scope: Scope, intent: Intent, things: str, measures: Iterable[Measure]) -> set[str]:
    """Returns the measures' tables in which some of the `things` may have hidden rows."""
    selected = Selection(things, conditions=filter_tests(scope, intent.filters))
    selected.narrowing = {
        read.table
        for field in (*intent.groups, *(condition.field for condition in intent.filters))
        for read in scope.definitions.dimension(field).reads
        if scope.view.routes(things, read.table) and not row_conditions(scope, things)
    }
    via = intent.groups[0].via
    hiding = set()
    for table in {table for measure in measures for table in scope.definitions.tables(measure)}:
        routes = [r for r in scope.view.routes(table, things) if not via or via in map(str, r)]
        rows = Selection(table, joins=set(routes[0]) if routes else set())
        hiding.update(tables_hiding(scope, selected, rows))
    return {table for table in hiding if not cuts_across(scope, table, things)}


def check_matched_rows(wording: Wording, compilation: Compilation) -> None:
    """Declines a statement that looks for each thing's rows where some of them may be hidden."""
    check_memberships(wording, compilation)
    for things, rows in compilation.matches:
        if hiding := tables_hiding(wording.scope, things, rows):
            raise _declined(wording, hiding, things.table)
        if hides_chosen_rows(wording.scope, things, rows):
            raise Declined("partial_rows", _as_none(wording, [rows.table]))
    for things, subquery in compilation.subqueries:
        for table in tables_in(wording.scope, subquery):
            is_hiding = tables_hiding(wording.scope, things, Selection(table))
            if is_hiding and not cuts_across(wording.scope, table, things.table):
                raise _declined(wording, [table], things.table)


def check_partial_rows(wording: Wording, intent: Intent, result: Result) -> None:
    """Declines a ratio or a target whose two sides the policy does not limit alike."""
    definitions = wording.definitions
    measures = (*intent.measures, *(threshold.measure for threshold in intent.thresholds))
    for measure in measures if result.row_filters else ():
        target = definitions.target(measure) if intent.against_target else None
        homes = {*definitions.tables(measure), *(definitions.tables(target) if target else ())}
        if len(homes) < 2:
            continue
        sets, tests = (
            row_sets(result, wording.access.catalog),
            filter_tests(wording.scope, intent.filters),
        )
        sides = []
        for home in sorted(homes):
            # The side's own rows, and not those of another side that joins its table in.
            own = min((tables for tables in sets if home in tables), key=len, default=())
            sides.append(Selection(home, narrowing=set(own), conditions=tests))
        check_sides(wording, measure, sides)


def check_sides(wording: Wording, measure: Measure, sides: list[Selection]) -> None:
    """Declines a measure that is made of several tables' figures, unless they cover the same."""
    for wider in sides:
        tables = {table for side in sides for table in (side.table, *side.narrowing)}
        hiding = [t for t in sorted(tables) if tables_hiding(wording.scope, wider, Selection(t))]
        if hiding:
            is_whole = not any(
                row_conditions(wording.scope, t) for t in (wider.table, *wider.narrowing)
            )
            text = wording.say(
                "partly_filtered" if is_whole else "unevenly_filtered",
                name=wording.measure(measure),
                tables=_listed(wording, hiding),
                others=wording.table(wider.table),
            )
            raise Declined("partial_rows", text)


def _declined(wording: Wording, hiding: Iterable[str], things: str) -> Declined:
    names = {"tables": _listed(wording, hiding), "things": wording.table(things)}
    return Declined("partial_rows", wording.say("hidden_rows_of", **names))


def _as_none(wording: Wording, tables: Iterable[str]) -> str:
    return wording.say("hidden_rows", tables=_listed(wording, tables))


def _listed(wording: Wording, tables: Iterable[str]) -> str:
    return wording.listed(map(wording.table, sorted(tables)))
