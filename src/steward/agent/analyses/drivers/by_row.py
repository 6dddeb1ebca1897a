"""Cells of a table's rows. The warehouse groups them, so no row leaves it and every row counts."""

import math

import numpy as np
from sqlglot import exp

from steward.agent.analyses.drivers.bins import Bin, Cut, cut_of
from steward.agent.analyses.drivers.features import Feature, features_for
from steward.agent.analyses.drivers.model import Binned, Cells
from steward.agent.analyses.drivers.query import DriverQueries
from steward.agent.analyses.outcomes.fraction import Fraction
from steward.agent.compile.plan import Aliases
from steward.agent.queries.evidence import evidence_of
from steward.agent.queries.queries import Queries
from steward.agent.scope.definitions import own_columns
from steward.agent.scope.scope import Scope
from steward.agent.tasks.asking import Declined
from steward.agent.tasks.intent import Field, Intent
from steward.agent.wording.wording import Wording
from steward.catalog.model import ColumnRef
from steward.policy.request import Result

LEAST_ROWS = 150  # to learn from
MOST_LEVELS = 6
MOST_MODELLED = 10
MOST_GAPS = 2  # gaps between the same few dates say much the same
MOST_CELLS = 10_000


def cells_by_row(queries: Queries, intent: Intent, fraction: Fraction, named: list[Field]) -> Cells:
    if queries.suppresses(intent):
        raise Declined("metrics_only", queries.wording.say("drivers_needs_rows"))
    home, first = fraction.top[0].metric.table or "", fraction.top[0]
    if not fraction.bottom and len(fraction.top) == 1 and first.function == "sum":
        # A row with no amount is unknown, not zero.
        fraction = Fraction(fraction.top, (first._replace(function="count", factor=1),))
    features = features_for(
        queries.wording, intent, home, _own_columns(queries.scope, fraction), named
    )
    if not features:
        raise Declined("no_features", queries.wording.say("drivers_no_features"))
    statements = DriverQueries(queries.wording, intent, fraction)
    screened = _run(queries, statements.screen(features))
    cuts = _chosen(queries.wording, features, screened)
    if not cuts:
        raise Declined("no_features", queries.wording.say("drivers_no_features"))

    aliases = Aliases()
    for reserved in ("held_out", "row_count", "base", "amount", "squares"):
        aliases.new(reserved)
    codes = {
        place: (
            aliases.new(f"{features[place].field.name}_level"),
            cut.code(exp.column(f"feature_{place}")),
        )
        for place, cut in cuts.items()
    }
    result = _run(queries, statements.cells(features, codes))
    table = np.array(result.rows, dtype=float)
    held_out, rows, base, amount, squares = table[:, len(cuts) :].T
    if not (np.isfinite(table).all() and held_out.any()):
        raise Declined("no_features", queries.wording.say("drivers_no_features"))
    wording = queries.wording
    return Cells(
        [
            Binned(each.key, each.name(wording), cut.levels(wording), each.is_named, each.is_number)
            for place, cut in cuts.items()
            for each in [features[place]]
        ],
        table[:, : len(cuts)].astype(np.int64),
        held_out == 1,
        rows,
        base,
        amount / base,
        np.maximum(squares - amount**2 / base, 0),
        [each.name(wording) for place, each in enumerate(features) if place not in cuts],
        (result,),
        (evidence_of(result), evidence_of(screened)),
        tuple(features[place].field for place in cuts),
    )


def _own_columns(scope: Scope, fraction: Fraction) -> set[ColumnRef]:
    trees = [tree for term in fraction.terms for tree in (term.argument, term.condition) if tree]
    filters = {term.metric.filter for term in fraction.terms}
    trees += map(scope.definitions.tree, filters) if len(filters) > 1 else ()
    return {ColumnRef(node.table, node.name) for tree in trees for node in own_columns(tree)}


def _run(queries: Queries, sql: str) -> Result:
    result = queries.run(sql)
    if result.truncated:
        raise Declined("too_large", queries.wording.say("drivers_too_large"))
    queries.cite(result)
    return result


def _chosen(wording: Wording, features: list[Feature], screened: Result) -> dict[int, Cut]:
    """The strongest on their own, for as long as all their combinations fit in a result."""
    [(rows, base, amount)] = [row[4:] for row in screened.rows if row[0] == -1]
    if rows < LEAST_ROWS:
        raise Declined("short_history", wording.say("drivers_few_rows", need=LEAST_ROWS * 4 // 3))
    whole, mean = Bin(None, 0, 0, rows, float(base), 0), float(amount) / float(base)
    bins: dict[int, list[Bin]] = {place: [] for place in range(len(features))}
    for place, label, least, most, count, weight, part in screened.rows:
        if place >= 0 and math.isfinite((least or 0) + (most or 0)):
            gap = float(part) - mean * float(weight)
            bins[place].append(Bin(label, least or 0, most or 0, count, float(weight), gap))

    def cut(place: int, most: int) -> Cut:
        return cut_of(features[place].is_number, bins[place], whole, min(most, MOST_LEVELS))

    gains = {place: cut(place, MOST_LEVELS).gain for place in bins}
    cap = min(wording.scope.settings.guard.max_rows, MOST_CELLS)
    room = math.inf if rows * 1.5 < cap else cap * 0.45  # each combination is there twice
    cuts: dict[int, Cut] = {}
    for place in sorted(gains, key=lambda place: (not features[place].is_named, -gains[place])):
        found, is_named = cut(place, int(min(room, MOST_LEVELS))), features[place].is_named
        is_repeat = (
            features[place].since and sum(bool(features[p].since) for p in cuts) >= MOST_GAPS
        )
        # Such as a code and its name.
        is_repeat = is_repeat or any(math.isclose(gains[place], gains[p]) for p in cuts)
        if 2 <= found.size <= room and len(cuts) < MOST_MODELLED and (is_named or not is_repeat):
            cuts[place], room = found, room / found.size
    return cuts
