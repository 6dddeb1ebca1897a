"""Catches intents whose SQL would run and give a wrong number."""

from collections.abc import Iterator

from sqlglot import exp

from steward.agent.compile.blocks import conjuncts, tests_only
from steward.agent.compile.clock import DATED
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.joins.links import can_split
from steward.agent.compile.listing import listed_table
from steward.agent.compile.lookups import admits_sql
from steward.agent.queries.dates import ask_for_period
from steward.agent.queries.guesses.mandatory import check_not_removed
from steward.agent.queries.hidden_cells import BLANK
from steward.agent.queries.hidden_rows import check_matched_rows
from steward.agent.queries.queries import Queries
from steward.agent.queries.snapshots import check_levels
from steward.agent.queries.totals_only import check_totals_only
from steward.agent.queries.ways import check_measured_ways
from steward.agent.scope.known import known_measures
from steward.agent.scope.scope import Scope
from steward.agent.tasks.asking import AskBack, Declined, NotUnderstood
from steward.agent.tasks.intent import Field, Filter, Intent, Measure, swap_measure
from steward.agent.tasks.periods import HOLDS_WHOLE, Period, start_of
from steward.agent.wording.wording import Wording
from steward.catalog.model import ColumnRef, Metric
from steward.policy.access import Treatment


def checked(queries: Queries, intent: Intent) -> Intent:
    """The intent as it is, or as the person has chosen to mend it."""
    intent = _without_trivial_counts(intent)
    _check_dates(queries.wording, intent)
    check_totals_only(queries.wording, intent)
    check_levels(queries.wording, intent)
    check_measured_ways(queries.wording, intent)
    check_not_removed(queries, intent)
    for check in (_reachable, _targeted, _whole_periods, _compatible, _shareable, _consistent):
        intent = check(queries, intent)
    return intent


def _without_trivial_counts(intent: Intent) -> Intent:
    """In "the different colours and the cars of each colour", the colours are not counted."""
    needed = [t.measure for t in intent.thresholds] + [intent.ranking and intent.ranking.by]
    kept = tuple(
        measure
        for measure in intent.measures
        if measure.function != "count" or measure.of not in intent.groups or measure in needed
    )
    return intent.model_copy(update={"measures": kept or intent.measures})


def _check_dates(wording: Wording, intent: Intent) -> None:
    """Only a date can date rows, and a date such as the latest sale has no change."""
    definitions = wording.definitions
    column = definitions.column(intent.dated_by) if intent.dated_by else None
    if intent.dated_by and column and column.kind not in DATED and column.role != "time":
        raise AskBack(wording.say("not_a_date", name=wording.field(intent.dated_by)))
    for measure in intent.measures if intent.compare else ():
        call = definitions.tree(definitions.metric(measure).sql)
        if not (isinstance(call, exp.Min | exp.Max) and isinstance(call.this, exp.Column)):
            continue
        if definitions.column_at(ColumnRef(call.this.table, call.this.name)).kind in DATED:
            raise NotUnderstood(wording.say("date_has_no_change", name=wording.measure(measure)))


def _fields(intent: Intent) -> list[Field]:
    dated = [intent.dated_by] if intent.dated_by and (intent.period or intent.grain) else []
    return [*intent.groups, *(condition.field for condition in intent.filters), *dated]


def _reachable(queries: Queries, intent: Intent) -> Intent:
    """Along any other join, a sum would count a row's whole amount once for each match."""
    definitions, wording = queries.definitions, queries.wording

    def missed(tables: list[str], fields: list[Field]) -> Field | None:
        return next((f for f in fields for t in tables if not definitions.reaches(t, f)), None)

    fields = _fields(intent)
    if not intent.measures:
        table = listed_table(definitions, intent)
        if field := missed([table], fields):
            raise NotUnderstood(wording.cannot_split(wording.table(table), [table], field))
    for measure in intent.measures:
        tables = definitions.tables(measure)
        needed = [*fields, *(f.field for f in measure.filters)]
        needed = [f for f in needed if not can_split(definitions, intent, measure, f)]
        if field := missed(tables, needed):
            others = [*known_measures(queries.view), Measure(rows_of=definitions.home(field))]
            able = [m for m in others if not missed(definitions.tables(m), fields)]
            text = wording.cannot_split(wording.measure(measure), tables, field)
            if not able:
                raise NotUnderstood(text)
            options = {wording.measure(other): other for other in able[:4]}
            text += wording.say("these_can", names=wording.listed(options, "or"))
            key = f"instead:{definitions.metric(measure).name}"
            # Nobody has defined a bare count or sum, so a model's SQL may split it another way.
            is_bare = not measure.metric
            other = wording.choices.pick(key, text, options, confirm=True, model_first=is_bare)
            intent = swap_measure(intent, measure, other)
    return intent


def _targeted(queries: Queries, intent: Intent) -> Intent:
    definitions, wording = queries.definitions, queries.wording
    for measure in intent.measures if intent.against_target else ():
        target = definitions.target(measure)
        if target is None:
            raise NotUnderstood(wording.say("no_target", name=wording.measure(measure)))
        for field in _fields(intent):
            if not all(definitions.reaches(table, field) for table in definitions.tables(target)):
                raise AskBack(wording.say("no_target_by", field=wording.field(field)))
        if not (intent.period or intent.grain):
            raise ask_for_period(wording)
    return intent


def _whole_periods(queries: Queries, intent: Intent) -> Intent:
    """A row that stands for a whole month cannot be given to some of its days."""
    wording = queries.wording
    definitions = queries.definitions
    targets = map(definitions.target, intent.measures if intent.against_target else ())
    start = intent.period.start if intent.period else None
    for measure in (*intent.measures, *filter(None, targets)):
        for part in definitions.aggregates(measure):
            if not (grain := part.grain):
                continue
            is_cut = start and start != start_of(start, grain, queries.view.conventions.week_start)
            is_cut = is_cut and not part.timing.level  # it stands at that value all month
            if is_cut or (intent.grain and intent.grain not in HOLDS_WHOLE[grain]):
                name = wording.measure(measure)
                raise AskBack(wording.say("only_whole", name=name, unit=wording.say(grain)))
    return intent


def _compatible(queries: Queries, intent: Intent) -> Intent:
    extras = (intent.share, intent.compare, intent.running, intent.against_target)
    amounts = (
        queries.definitions.is_additive(queries.definitions.metric(m)) for m in intent.measures
    )
    is_ranked = bool(intent.ranking and intent.ranking.limit)
    splits = len(intent.groups) + bool(intent.grain)
    problems = {
        "figures_only": not intent.measures
        and (any(extras) or intent.grain or intent.across or intent.absent_in),
        "threshold_of_what": intent.thresholds and not splits,
        "too_much_at_once": intent.across
        and (
            splits != 1
            or any(extras)
            or is_ranked
            or (intent.across == "avg" and intent.measures[1:])
        ),
        "needs_every_group": (intent.across or intent.running or intent.absent_in)
        and queries.suppresses(intent),
        "absent_what": intent.absent_in and (not intent.groups or intent.grain or any(extras)),
        "compare_one_way": isinstance(intent.compare, Period) and intent.grain,
        "running_over_what": intent.running and not intent.grain,
        "not_additive": intent.running and (not all(amounts) or intent.thresholds or is_ranked),
    }
    for problem, is_found in problems.items():
        if is_found:
            raise NotUnderstood(queries.wording.say(problem))
    return intent


def _shareable(queries: Queries, intent: Intent) -> Intent:
    if not intent.share:
        return intent
    wording = queries.wording
    for measure in intent.measures:
        if not queries.definitions.is_amount(queries.definitions.metric(measure)):
            raise NotUnderstood(wording.say("no_share", name=wording.measure(measure)))
    if intent.groups or (intent.grain and not intent.filters):
        return intent
    if not intent.filters:
        raise AskBack(wording.say("share_of_what"))
    options = {wording.filter(condition): condition for condition in intent.filters}
    part = wording.choices.pick("share", wording.say("share_of_which"), options)
    filters = (part, *(condition for condition in intent.filters if condition != part))
    return intent.model_copy(update={"filters": filters})


def _consistent(queries: Queries, intent: Intent) -> Intent:
    """A question about rows that a metric leaves out by definition is not answered with zero."""
    wording = queries.wording
    for measure in intent.measures:
        mended = measure
        wanted = [
            f for f in (*intent.filters, *measure.filters) if f.test == "in" and not f.negated
        ]
        for condition in (f for f in wanted if f.field not in measure.waived):
            left_out, can_waive = _left_out(queries, measure, condition)
            if not left_out:
                continue
            name, field = wording.measure(measure), wording.field(condition.field)
            text = wording.say(
                "left_out", name=name, field=field, values=wording.listed(left_out, "or")
            )
            if not can_waive:
                raise AskBack(text)
            option = {wording.say("count_anyway"): True}
            wording.choices.pick(
                f"waive:{queries.definitions.metric(measure).name}",
                text + wording.say("anyway"),
                option,
                confirm=True,
            )
            mended = mended.model_copy(update={"waived": (*mended.waived, condition.field)})
        intent = swap_measure(intent, measure, mended)
    return intent


def _left_out(queries: Queries, measure: Measure, wanted: Filter) -> tuple[list[str], bool]:
    """The wanted values that the definition rejects, and whether its `filter` does so."""
    definitions = queries.definitions
    parts = definitions.aggregates(measure)
    in_filters = [definitions.tree(part.filter) for part in parts if part.filter]
    in_sql = list(_inner_conditions(queries.scope, parts[0])) if len(parts) == 1 else []
    for trees in (in_filters, in_sql):
        tests = [c for t in trees for c in conjuncts(t) if tests_only(definitions, c, wanted.field)]
        if tests:
            sql = admits_sql(
                Compilation(queries.wording), exp.and_(*tests), wanted.field, wanted.values
            )
            verdicts = zip(wanted.values, queries.run(sql).rows[0], strict=True)
            if rejected := [queries.wording.value(value) for value, ok in verdicts if not ok]:
                return rejected, trees is in_filters
    return [], False


def _inner_conditions(scope: Scope, metric: Metric) -> Iterator[exp.Expr]:
    """As in sum(x) FILTER (WHERE …) and sum(CASE WHEN … THEN x END)."""
    calls = list(scope.definitions.tree(metric.sql).find_all(exp.AggFunc))
    if len(calls) != 1 or not scope.definitions.is_amount(metric):
        return
    if isinstance(calls[0].parent, exp.Filter):
        yield calls[0].parent.expression.this
    case = calls[0].find(exp.Case)
    if case and not case.this and len(case.args["ifs"]) == 1:
        default = case.args.get("default")
        if default is None or default.sql() in ("0", "NULL"):
            yield case.args["ifs"][0].this


def check_access(wording: Wording, compilation: Compilation) -> None:
    """Declines a compiled statement that the asker's masks or row conditions would make wrong."""
    _check_masks(wording, compilation)
    check_matched_rows(wording, compilation)


def _check_masks(wording: Wording, compilation: Compilation) -> None:
    """Arithmetic, a filter or a join on a mask gives a number that only looks right."""

    def treatments(column: ColumnRef) -> set[Treatment]:
        table = wording.access.table(column.table)
        return {grant.treatments[column.column] for grant in table.grants} if table else set()

    def decline(column: ColumnRef) -> Declined:
        name = wording.field(Field(table=column.table, name=column.column))
        return Declined("masked", wording.say("masked", name=name))

    for column, use in sorted(compilation.uses):
        shown = treatments(column) - BLANK
        is_fit = shown == {Treatment.CLEAR} or (use == "identity" and shown == {Treatment.HASH})
        if not (use == "label" or is_fit or wording.access.sees_clear(*column)):
            raise decline(column)
    for join in compilation.joins:
        for many, one in zip(join.many_columns, join.one_columns, strict=True):
            sides = ColumnRef(join.many, many), ColumnRef(join.one, one)
            masked = [side for side in sides if not wording.access.sees_clear(*side)]
            if masked and not all(treatments(side) == {Treatment.HASH} for side in sides):
                raise decline(masked[0])
